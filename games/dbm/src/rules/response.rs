//! The Roman response: alarms, smoke, messengers, and forts joining their cohorts.

use pbem_ruleset::{Dice, Line, Story};

use super::morale::in_wholes;
use super::sequence::two_dice;
use crate::scenario::geometry::{Base, PACE};
use crate::scenario::{CommandId, Errand, Role, Side, WorksId, WorksKind};
use crate::state::{Battle, Place};

impl Battle {
    pub fn activate(&mut self, command: CommandId, why: &str, story: &mut Story) {
        let was_asleep = !self.command(command).active;
        self.stand_to(command, why, story);
        if was_asleep && self.is_fit(command) && self.listed(command).role.is_legion() {
            self.turn_out(command, story);
        }
    }

    fn stand_to(&mut self, command: CommandId, why: &str, story: &mut Story) {
        if self.command(command).active || self.command(command).broken {
            return;
        }
        self.state.commands[command].active = true;
        story.tell(|| format!("{} stand to arms, {why}.", self.men_of(command)));
        match self.listed(command).role {
            Role::Magister => {
                self.state.alerted = true;
                for militia in self.with_role(Role::Militia) {
                    self.activate(militia, "with the Magister", story);
                }
            }
            Role::Militia => {
                let whole = !self.command(self.scenario.magister).broken;
                (self.state.commands[command].united, self.state.commands[command].merged) =
                    (true, whole);
            }
            _ => {}
        }
    }

    pub fn rouse_by_attack(&mut self, command: CommandId, story: &mut Story) {
        self.state.commands[command].wavering = false;
        self.stand_to(command, "being attacked", story);
    }

    /// Whether a Barbarian on the Roman side of the river, within `reach` of walls, is seen.
    fn is_menaced(&self, works: WorksId, reach: i64, lookouts: &[Base]) -> bool {
        let walls = self.walls(works);
        let mut near = self.index.near(
            Side::Barbarians,
            walls.centre,
            reach * PACE + walls.half + walls.depth / 2,
        );
        let is_seen = |base: &Base| {
            base.corners().iter().any(|corner| corner.1 > self.scenario.map.bank + PACE)
                && base.gap(walls) <= reach * PACE
                && lookouts.iter().any(|from| self.sees(from, base))
        };
        !self.index.inside(Side::Barbarians, works).is_empty()
            || near.any(|(_, base)| is_seen(base))
    }

    /// Wakes whoever has seen the enemy close by, and tells the Magister what he can see for himself.
    pub fn raise_alarms(&mut self, story: &mut Story) {
        let scenario = self.scenario.clone();
        let response = &scenario.file.response;
        for command in scenario.commands_of(Side::Romans) {
            let reach = match scenario.commands[command].role {
                Role::Garrison => response.garrison_alarm,
                Role::Militia => response.legion_alarm,
                _ => continue,
            };
            let home = scenario.commands[command].home.filter(|_| !self.command(command).active);
            if home.is_some_and(|home| self.is_menaced(home, reach, &self.lookouts(command))) {
                self.activate(command, "at the sight of the enemy", story);
            }
        }
        if self.state.alerted {
            return;
        }
        let mut inland =
            self.all_works().filter(|&works| scenario.map.works[works].kind != WorksKind::Fort);
        let post = self.listed(scenario.magister).general.and_then(|id| self.footprint(id));
        if inland.any(|works| self.is_menaced(works, response.legion_alarm, &[*self.walls(works)]))
        {
            self.alert("the enemy is seen near the town or the camp", story);
        } else if post.is_some_and(|post| {
            self.in_field(Side::Barbarians).any(|(_, base)| self.sees(post, base))
        }) {
            self.alert("he sees the enemy", story);
        }
    }

    fn alert(&mut self, why: &str, story: &mut Story) {
        if !std::mem::replace(&mut self.state.alerted, true) {
            story.tell(|| format!("The Magister is alerted: {why}."));
        }
    }

    /// The start of a Roman bound.
    pub fn respond(&mut self, dice: &mut Dice, story: &mut Story) {
        for command in 0..self.scenario.commands.len() {
            if std::mem::take(&mut self.state.commands[command].sees_smoke) {
                self.activate(command, "seeing the smoke", story);
            }
        }
        for garrison in self.with_role(Role::Garrison) {
            let (state, cohort) = (self.command(garrison), self.listed(garrison).senior);
            let wanted = state.active
                && !state.broken
                && !state.messenger.delivered
                && !self.command(cohort).active;
            self.run_errand(garrison, Some(cohort).filter(|_| wanted), dice, story);
        }
        let magister = self.scenario.magister;
        let able = self.state.alerted && self.magister_lives() && !self.command(magister).broken;
        if able && !self.command(magister).standing.sleeps_on {
            self.activate(magister, "by the Magister's order", story);
        }
        self.run_errand(magister, self.next_summons().filter(|_| able), dice, story);
    }

    /// Whom the Magister sends for next.
    fn next_summons(&self) -> Option<CommandId> {
        let garrisons = self.with_role(Role::Garrison);
        let asked = garrisons
            .iter()
            .filter(|&&it| self.command(it).messenger.delivered)
            .map(|&it| self.listed(it).senior);
        let usual: Vec<CommandId> =
            asked.chain(self.with_role(Role::Cohort)).chain(garrisons.iter().copied()).collect();
        let chosen = &self.command(self.scenario.magister).standing.summon;
        let order = if chosen.is_empty() { &usual } else { chosen };
        order.iter().copied().find(|&it| !self.command(it).active && !self.command(it).broken)
    }

    /// One sender's bound: a late messenger arrives, a lost one is missed, or a new one is diced for.
    fn run_errand(
        &mut self,
        sender: CommandId,
        target: Option<CommandId>,
        dice: &mut Dice,
        story: &mut Story,
    ) {
        let messenger = &mut self.state.commands[sender].messenger;
        if let Some(target) = messenger.due.take() {
            return self.deliver(sender, target, story);
        }
        let missed = std::mem::take(&mut messenger.astray);
        let Some(target) =
            target.filter(|_| !missed && !self.command(sender).standing.no_messengers)
        else {
            return;
        };
        if self.command(sender).messenger.killed && !self.decimate(sender, story) {
            return;
        }
        let response = &self.scenario.file.response;
        let (table, title) = match self.listed(sender).role {
            Role::Magister => (response.magister_messenger, "Messenger, C-in-C"),
            _ => (response.garrison_messenger, "Messenger, castra"),
        };
        let errand = |score: i64| table[(score.clamp(2, 12) - 2) as usize];
        let throw =
            dice.roll(Side::Romans.key(), format!("messenger {}", self.listed(sender).key), 2, 6);
        let fate = errand(throw.total().into());
        story.tell(|| {
            let result = match fate {
                Errand::Lost => "he is lost, and the next test is missed",
                Errand::Struggling => "he struggles in the snow",
                Errand::Arrives => "he gets through",
                Errand::Late => "he will get through next bound",
                Errand::Killed => "he is killed, and another will cost an element",
            };
            let (from, to) = (&self.listed(sender).name, &self.listed(target).name);
            let the = if self.listed(target).role == Role::Cohort { "" } else { "the " };
            let text =
                format!("A messenger rides from the {from} to call out {the}{to}: {result}.");
            let odds = (two_dice(|score| errand(score) == fate), 36);
            Line::new(text).detail(format!("{throw}.")).working(throw.working(title, result, odds))
        });
        let messenger = &mut self.state.commands[sender].messenger;
        match fate {
            Errand::Lost => messenger.astray = true,
            Errand::Struggling => {}
            Errand::Arrives => self.deliver(sender, target, story),
            Errand::Late => messenger.due = Some(target),
            Errand::Killed => messenger.killed = true,
        }
    }

    fn decimate(&mut self, sender: CommandId, story: &mut Story) -> bool {
        let Some(id) =
            self.expendable(sender).filter(|_| !self.command(sender).standing.no_decimation)
        else {
            return false;
        };
        self.put(id, Place::Lost);
        self.state.commands[sender].messenger.killed = false;
        story.tell(|| self.line_of(&[id], "are given up, to replace the dead messenger", ""));
        true
    }

    /// A fort's message wakes its cohort unless the Magister is away from the camp, when it goes
    /// to him, to be passed on.
    fn deliver(&mut self, sender: CommandId, target: CommandId, story: &mut Story) {
        let magister = self.listed(self.scenario.magister);
        let in_camp = magister.general.map(|id| self.place(id)) == magister.home.map(Place::Inside);
        let from_fort = sender != self.scenario.magister;
        if from_fort && self.magister_lives() {
            self.state.commands[sender].messenger.delivered = true;
            self.alert("a messenger has reached him", story);
        }
        if from_fort && self.magister_lives() && !in_camp {
            story.tell(|| {
                format!(
                    "The Magister, away from the camp, must pass on the call for {}.",
                    self.listed(target).name
                )
            });
        } else {
            self.activate(target, "roused by a messenger", story);
        }
    }

    /// The command whose morale a fort would now share, if it sees help.
    fn relief(&self, garrison: CommandId) -> Option<CommandId> {
        let (revision, cohort) = (&self.scenario.revision, self.listed(garrison).senior);
        let is_strict = revision.relief_comes_close;
        let reach = self.scenario.file.response.relief_sight.filter(|_| is_strict);
        let magister =
            Some(self.scenario.magister).filter(|&it| is_strict && !self.command(it).broken);
        let watch = self.lookouts(garrison);
        let is_seen = |&helper: &CommandId| {
            self.elements_of(helper).filter_map(|id| self.base(id)).any(|base| {
                watch.iter().any(|from| {
                    reach.is_none_or(|reach| from.gap(base) <= reach * PACE)
                        && self.sees(from, base)
                })
            })
        };
        let mut helpers = [cohort].into_iter().chain(magister);
        match revision.morale_joins_the_seen {
            true => helpers.filter(|&it| self.is_fit(it)).find(is_seen),
            false => (self.is_fit(cohort) && helpers.any(|it| is_seen(&it))).then_some(cohort),
        }
    }

    /// An active fort and its active cohort take one general's orders once a Roman bound has ended.
    /// The fort stands or falls with the help that it sees.
    pub fn join_forces(&mut self, story: &mut Story) {
        for garrison in self.with_role(Role::Garrison) {
            if !self.is_fit(garrison) {
                continue;
            }
            let (scenario, cohort) = (self.scenario.clone(), self.listed(garrison).senior);
            let name = |command: CommandId| &scenario.commands[command].name;
            if !self.command(garrison).united && self.is_fit(cohort) && self.mover() == Side::Romans
            {
                self.state.commands[garrison].united = true;
                story.tell(|| {
                    format!("The {} now takes its orders from {}.", name(garrison), name(cohort))
                });
            }
            if !self.command(garrison).merged
                && scenario.file.options.merge_morale
                && let Some(helper) = self.relief(garrison)
            {
                let fort = &mut self.state.commands[garrison];
                (fort.merged, fort.merged_with) = (true, Some(helper).filter(|&it| it != cohort));
                story.tell(|| {
                    let (fort, helper, the) =
                        (name(garrison), name(helper), if helper == cohort { "" } else { "the " });
                    let breaks_at = in_wholes(self.strength(garrison).breaks_at);
                    Line::new(format!(
                        "The {fort} sees help coming, and will stand or break with {the}{helper}."
                    ))
                    .detail(format!("Together they break at {breaks_at} equivalents lost."))
                });
            }
        }
    }
}

//! Losses, break points, lost generals, and the fall of forts and the town.

use pbem_ruleset::{Line, Story};

use crate::scenario::{CommandId, Id, Role, Side, WorksId, WorksKind};
use crate::state::{Battle, Place};

/// In halves of an element equivalent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strength {
    pub size: i64,
    pub lost: i64,
    pub breaks_at: i64,
}

/// "3" or "3.5".
pub fn in_wholes(halves: i64) -> String {
    let sign = if halves < 0 { "-" } else { "" };
    format!("{sign}{}{}", halves.abs() / 2, if halves % 2 == 0 { "" } else { ".5" })
}

impl Battle {
    /// The commands that stand or fall together with this one.
    pub fn body(&self, command: CommandId) -> Vec<CommandId> {
        let head = |it: CommandId| match self.command(it) {
            state if state.merged => state.merged_with.unwrap_or(self.listed(it).senior),
            _ => it,
        };
        (0..self.scenario.commands.len()).filter(|&other| head(other) == head(command)).collect()
    }

    pub fn strength(&self, command: CommandId) -> Strength {
        let (mut size, mut lost) = (0, 0);
        for id in self.body(command).into_iter().flat_map(|it| self.elements_of(it)) {
            size += self.scenario.roll[id].halves;
            lost += if self.place(id) == Place::Lost { self.scenario.roll[id].halves } else { 0 };
        }
        let fraction = self.scenario.file.combat.break_fraction;
        Strength { size, lost, breaks_at: ((size + fraction - 1) / fraction).max(1) }
    }

    pub fn magister_lives(&self) -> bool {
        self.listed(self.scenario.magister).general.is_some_and(|id| self.is_in_play(id))
    }

    /// Takes an element that has run off the table out of play.
    pub fn lose_in_flight(&mut self, id: Id) {
        self.put(id, Place::Lost);
        self.state.elements[id].fled = self.scenario.revision.flight_is_not_death;
    }

    pub fn check_morale(&mut self, story: &mut Story) {
        for command in 0..self.scenario.commands.len() {
            let Strength { size, lost, breaks_at } = self.strength(command);
            if !self.command(command).broken && lost >= breaks_at {
                let sum = format!("{} of {} equivalents lost.", in_wholes(lost), in_wholes(size));
                self.demoralise(command, "by their losses", &sum, story);
            } else if self.command(command).broken && !self.scenario.revision.forts_fall_unattacked
            {
                self.give_up_fort(command, story);
            }
        }
        for works in self.all_works() {
            let is_fort = self.scenario.map.works[works].kind == WorksKind::Fort;
            if is_fort
                && !self.is_manned(works)
                && !self.index.inside(Side::Barbarians, works).is_empty()
            {
                self.fall(works, story);
            }
        }
    }

    pub(super) fn demoralise(
        &mut self,
        command: CommandId,
        why: &str,
        sum: &str,
        story: &mut Story,
    ) {
        for command in self.body(command) {
            self.state.commands[command].broken = true;
            story.tell(|| {
                Line::new(format!("{} break, demoralised {why}.", self.men_of(command))).detail(sum)
            });
            self.give_up_fort(command, story);
            if self.listed(command).side == Side::Romans {
                self.state.commands.iter_mut().for_each(|ally| ally.wavering = false);
            }
        }
    }

    /// A broken garrison is lost with its fort, once there is someone at the walls to take it.
    fn give_up_fort(&mut self, command: CommandId, story: &mut Story) {
        let listed = self.listed(command);
        if let Some(fort) = listed.home.filter(|_| listed.role == Role::Garrison)
            && (self.scenario.revision.forts_fall_unattacked || self.is_attacked(fort))
        {
            for id in listed.elements.clone() {
                if self.place(id) == Place::Inside(fort) {
                    self.put(id, Place::Lost);
                }
            }
            self.fall(fort, story);
        }
    }

    pub(super) fn is_attacked(&self, works: WorksId) -> bool {
        !self.index.inside(Side::Barbarians, works).is_empty() || !self.stormers(works).is_empty()
    }

    /// A fort burns, and its smoke will be seen by its cohort and the other forts.
    fn fall(&mut self, fort: WorksId, story: &mut Story) {
        if std::mem::replace(&mut self.state.fallen[fort], true) {
            return;
        }
        story
            .tell(|| format!("{} falls, and its smoke rises.", self.scenario.map.works[fort].name));
        for garrison in self.with_role(Role::Garrison) {
            let listed = self.listed(garrison);
            let warned = if listed.home == Some(fort) { listed.senior } else { garrison };
            self.state.commands[warned].sees_smoke = true;
        }
    }

    /// At the end of a turn, the town goes to Barbarians who have it to themselves.
    pub fn check_town(&mut self, story: &mut Story) {
        for works in self.all_works() {
            let holds = |side| self.index.inside(side, works).iter().any(|&id| !self.is_broken(id));
            let town = &self.scenario.map.works[works];
            if town.kind == WorksKind::Town
                && !self.state.fallen[works]
                && holds(Side::Barbarians)
                && !holds(Side::Romans)
            {
                story.tell(|| format!("{} is captured.", town.name));
                self.state.fallen[works] = true;
            }
        }
    }

    /// The first PIP die after a general is lost must beat his command's losses.
    pub fn mourn(&mut self, command: CommandId, story: &mut Story) {
        let lost_general = self
            .listed(command)
            .general
            .is_some_and(|id| self.place(id) == Place::Lost && self.is_general(id));
        if !lost_general || self.command(command).mourned || self.command(command).broken {
            return;
        }
        self.state.commands[command].mourned = true;
        let (die, lost) =
            (self.command(self.listed(command).senior).die, self.strength(command).lost);
        let sum = format!("A PIP die of {die}, against {} equivalents lost.", in_wholes(lost));
        if 2 * die <= lost {
            self.demoralise(command, "by their general's death", &sum, story);
        } else {
            story.tell(|| {
                let men = self.men_of(command);
                Line::new(format!("{men} hold together, though their general is dead.")).detail(sum)
            });
        }
    }

    /// Whether a side can no longer fight.
    pub fn is_beaten(&self, side: Side) -> bool {
        let ids = || self.scenario.commands_of(side).flat_map(|it| self.elements_of(it));
        let gone = ids().filter(|&id| self.place(id) == Place::Lost || self.is_broken(id));
        let weigh = |id: usize| self.scenario.roll[id].halves;
        let halved = 2 * gone.map(weigh).sum::<i64>() >= ids().map(weigh).sum();
        (self.scenario.file.options.army_break && halved)
            || !ids().any(|id| self.is_in_play(id) && !self.is_broken(id))
    }
}

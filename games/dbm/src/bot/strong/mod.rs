//! The opponent that plays to win. `worth` prices a position in victory points, `goals` says where
//! troops should be heading, `options` lists what they might do, and this file picks among that.

mod goals;
mod hiding;
mod options;
mod stations;
mod worth;

use std::cmp::Reverse;

use pbem_ruleset::{Chance, Rules, Secrets, Story, Waiting};

use self::options::Plan;
use self::worth::Worth;
use crate::scenario::geometry::Pose;
use crate::scenario::{CommandId, Id, Side};
use crate::state::{Battle, Mails, Phase, Place};

/// The most plans that are tried for one command in one bound.
const BUDGET: usize = 160;
/// How often a command's options are listed afresh, to follow up what it has just done.
const ROUNDS: usize = 3;
/// A plan that gains less is not worth an order.
const LEAST_GAIN: i64 = 4;
/// One that gains less for each PIP is not worth keeping team-mates waiting for.
const WORTH_A_MAIL: i64 = 50;

struct Bot<'a> {
    battle: Battle,
    secrets: &'a Secrets,
    worth: Worth,
    /// Where each of the impetuous would be after their advance, if nobody gave an order.
    surged: Battle,
    /// Those of them that it would bring into a fight.
    rushes: Vec<(Id, Pose)>,
    /// The worth of the combats as things stand.
    combats: i64,
    orders: Vec<String>,
    /// The commands with a die of their own that have found something worth a mail to do.
    busy: Vec<CommandId>,
}

pub fn orders(battle: &Battle, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
    let mut bot = Bot {
        battle: battle.clone(),
        secrets,
        worth: Worth::new(battle, secrets),
        surged: battle.clone(),
        rushes: Vec::new(),
        combats: 0,
        orders: Vec::new(),
        busy: Vec::new(),
    };
    match (battle.waiting(), battle.state.phase) {
        (Waiting::Orders { .. }, Phase::SetUp(Side::Barbarians)) => bot.set_up(chance),
        (Waiting::Orders { .. }, Phase::Bound(_)) => bot.play_bound(),
        _ => {}
    }
    bot.orders
}

impl Bot<'_> {
    fn order(&mut self, order: String) -> bool {
        let Ok(draft) = self.battle.draft(&order) else { return false };
        self.battle = draft.battle;
        self.orders.push(order);
        true
    }

    fn play_bound(&mut self) {
        let mut commands = self.battle.own_commands();
        if self.battle.mover() == Side::Barbarians {
            self.lead_the_hidden();
            if self.battle.counter_to_reveal().is_some() {
                return;
            }
            self.foresee_the_surge();
        } else if self.battle.check_may_allot().is_ok()
            && let Some(order) = super::allotment(&self.battle, &self.by_need())
        {
            self.order(order);
        }
        self.combats = self.combats_after(&mut self.battle.clone());
        let magister = self.battle.scenario.magister;
        commands.sort_by_cached_key(|&it| (it != magister, self.battle.listed(it).senior != it));
        for command in commands {
            if self.battle.is_fit(command) {
                self.lead(command);
            }
            if command == magister
                && let Some(neediest) = self.by_need().into_iter().find(|&it| it != magister)
            {
                let (pips, key) = (self.battle.pips(magister), &self.battle.listed(neediest).key);
                self.order(format!("give {pips} to {key}"));
            }
        }
        self.ask_for_mails();
        self.order("done".to_owned());
    }

    /// A player with little to do spares his team-mates the wait for him.
    fn ask_for_mails(&mut self) {
        for senior in self.battle.own_commands() {
            let battle = &self.battle;
            let has_duty = battle.patience(senior).is_some() && battle.holds_back(senior);
            let is_still =
                battle.command(senior).active && !has_duty && !self.busy.contains(&senior);
            let (wanted, word) =
                if is_still { (Mails::Seldom, "seldom") } else { (Mails::Needed, "needed") };
            if battle.command(senior).standing.mails != wanted {
                self.order(format!("standing {} mails {word}", battle.listed(senior).key));
            }
        }
    }

    /// The legion's commands that can act, those with most to do first.
    fn by_need(&self) -> Vec<CommandId> {
        let battle = &self.battle;
        let is_fit = |&it: &CommandId| battle.is_fit(it);
        let mut legion: Vec<_> = battle.scenario.seniors(Side::Romans).filter(is_fit).collect();
        legion.sort_by_cached_key(|&command| {
            let parties = battle.parties(command);
            let need = |party: &Vec<Id>| {
                let goal = self.goal(party);
                let way =
                    goal.map_or(0, |goal| goal.worth_of(goal.distance(battle, party).min(800)));
                way - self.worth.exposure(battle, party)
            };
            Reverse(parties.iter().map(need).sum::<i64>())
        });
        legion
    }

    fn foresee_the_surge(&mut self) {
        self.surged = self.battle.clone();
        self.surged.move_spontaneously(Side::Barbarians, &mut Story::untold());
        let moved = self
            .surged
            .in_field(Side::Barbarians)
            .filter(|&(id, base)| self.battle.base(id) != Some(base) && self.surged.is_busy(id));
        self.rushes = moved.map(|(id, base)| (id, base.pose)).collect();
    }

    /// Gives the plans that gain most for their PIPs, each tried again after those before it.
    fn lead(&mut self, command: CommandId) {
        let mut budget = BUDGET;
        for _ in 0..ROUNDS {
            if !self.battle.can_order(command) {
                return;
            }
            let plans: Vec<Plan> = self.options(command).into_iter().take(budget).collect();
            budget -= plans.len();
            let mut tried: Vec<(i64, Plan)> = plans
                .into_iter()
                .filter_map(|plan| Some((self.try_plan(&plan)?.0, plan)))
                .collect();
            tried.sort_by_cached_key(|(rate, _)| -rate);
            let given = self.orders.len();
            let mut used: Vec<Id> = Vec::new();
            for (rate, plan) in tried {
                if !self.battle.can_order(command) || plan.troops.iter().any(|id| used.contains(id))
                {
                    continue;
                }
                if let Some((_, after)) = self.try_plan(&plan).filter(|(now, _)| 2 * now >= rate) {
                    self.battle = after;
                    self.combats = self.combats_after(&mut self.battle.clone());
                    self.orders.extend(plan.orders);
                    used.extend(plan.troops);
                    self.busy.extend(
                        (rate >= WORTH_A_MAIL).then_some(self.battle.listed(command).senior),
                    );
                }
            }
            if self.orders.len() == given {
                return;
            }
        }
    }

    /// What a plan gains for each PIP, and the position after it, if it is legal and gains enough.
    fn try_plan(&self, plan: &Plan) -> Option<(i64, Battle)> {
        let (before, troops) = (&self.battle, &plan.troops[..]);
        let (first, rest) = plan.orders.split_first()?;
        let mut after = before.draft(first).ok()?.battle;
        for order in rest {
            after = after.draft(order).ok()?.battle;
        }
        let mut gain = self.worth.exposure(&after, troops) - self.worth.exposure(before, troops);
        gain += self.worth.readiness(&after, troops) - self.worth.readiness(before, troops);
        gain += self.worth.banked(&after, troops);
        if let Some(goal) = plan.goal {
            let in_column =
                after.is_column(troops) || before.is_column(troops) && !first.contains(" form ");
            let (start, end) =
                (goal.distance(before, troops), goal.distance_of(&after, troops, in_column));
            gain += goal.worth_of(start - end - self.free_ground(troops, &goal));
        }
        let is_close = |battle: &Battle| {
            troops.iter().any(|&id| battle.is_busy(id) || battle.backs_a_fight(id))
        };
        if is_close(before)
            || is_close(&after)
            || self.rushes.iter().any(|it| troops.contains(&it.0))
        {
            gain += self.combats_after(&mut after.clone()) - self.combats;
        }
        let command = before.command_of(troops[0]);
        let cost = before.pips(command) - after.pips(command);
        (gain >= LEAST_GAIN).then(|| (4 * gain / (1 + 3 * cost), after))
    }

    /// The worth of the combats that would follow from a position.
    fn combats_after(&self, battle: &mut Battle) -> i64 {
        for &(id, pose) in &self.rushes {
            if battle.would_stray(id) && battle.has_room(&battle.base_at(id, pose), |it| it == id) {
                battle.put(id, Place::Field(pose));
            }
        }
        battle.turn_to_face(&mut Story::untold());
        battle.prospects(|_| true).iter().map(|contest| self.worth.contest(battle, contest)).sum()
    }
}

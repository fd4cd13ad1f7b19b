//! The tribes before they are seen: where they cross, how the counters move, and how they form up.

use pbem_ruleset::Chance;

use super::Bot;
use crate::bot::coordinates;
use crate::scenario::geometry::{PACE, Point};
use crate::scenario::{Class, CommandId, Id, WorksKind};

/// A hidden tribe this near its goal comes into the open.
const ARRIVING: i64 = 250 * PACE;

impl Bot<'_> {
    /// The tribe with most foot crosses opposite the town, whatever the objective.
    pub(super) fn set_up(&mut self, chance: &mut Chance) {
        let (battle, scenario) = (self.battle.clone(), self.battle.scenario.clone());
        let punch = |tribe: CommandId| {
            let warbands =
                battle.elements_of(tribe).filter(|&id| battle.class(id) == Class::Warband);
            warbands.map(|id| 2 - (battle.kind(id).grade as i64).min(1)).sum::<i64>()
        };
        let tribe = scenario.tribes.iter().copied().max_by_key(|&it| punch(it));
        let town = scenario.map.works.iter().find(|it| it.kind == WorksKind::Town);
        let is_unsealed =
            battle.own_commands().iter().all(|&it| battle.counter_to_seal(it).is_some());
        if let (Some(tribe), Some(town), true) = (tribe, town, is_unsealed) {
            self.order(format!("cross {} at {}", battle.listed(tribe).key, town.key));
        }
        // By lot: whoever knew how it chose could tell its real counters from the dummies.
        self.orders.extend(self.battle.usual_orders(chance));
    }

    fn hidden_goal(&self, from: Point) -> Point {
        let prize = self.best_prize(from, true).filter(|_| !self.worth.is_migrating());
        prize.unwrap_or_else(|| self.way_off(from))
    }

    /// Stops as soon as a counter has to be revealed.
    pub(super) fn lead_the_hidden(&mut self) {
        for tribe in self.battle.tribes_to_form() {
            let key = self.battle.listed(tribe).key.clone();
            let _ = self.order(format!("deploy {key} {}", self.files(tribe)))
                || self.order(format!("deploy {key}"));
        }
        for counter in self.battle.all_counters() {
            let state = self.battle.state.counters[counter].clone();
            if !self.battle.is_counter_on_table(counter)
                || self.battle.counter_to_reveal().is_some()
            {
                continue;
            }
            let is_real = self.battle.is_known_real(counter, self.secrets);
            let goal = self.hidden_goal(state.at);
            let has_shown = is_real
                && goal.within(
                    if self.worth.is_migrating() { ARRIVING / 5 } else { ARRIVING },
                    state.at,
                )
                && self.order(format!("show {}", self.battle.listed(state.tribe).key));
            if !has_shown {
                self.order(format!(
                    "{} march to {}",
                    self.battle.counter_name(counter),
                    coordinates(goal)
                ));
            }
        }
    }

    /// The impetuous across the whole front, the fastest first; and baggage that may have to
    /// get away straight behind the general.
    fn files(&self, tribe: CommandId) -> String {
        let battle = &self.battle;
        let mut files: Vec<Vec<Id>> = vec![Vec::new(); battle.scenario.file.hidden.files];
        let middle = files.len() / 2;
        let living = || battle.living(tribe).filter(|&id| !battle.is_general(id));
        let wagons = living().filter(|&id| battle.class(id) == Class::Baggage);
        if self.worth.is_migrating() {
            files[middle].extend(wagons);
        } else {
            files[middle].extend(wagons.take(usize::from(battle.scenario.revision.camp_is_scored)));
            let mut front: Vec<Id> = living().filter(|&id| battle.is_impetuous(id)).collect();
            front.sort_by_cached_key(|&id| -battle.kind(id).moves[1]);
            for (id, file) in front.into_iter().zip((0..files.len()).cycle()) {
                files[file].push(id);
            }
        }
        files
            .iter()
            .map(|file| battle.scenario.each_name(file).join(" "))
            .collect::<Vec<_>>()
            .join(" / ")
    }
}

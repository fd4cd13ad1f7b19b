//! Opponents for either side. They type orders as a player would, and know only what their seat knows.

mod easy;
mod strong;

use pbem_ruleset::{Chance, Level, Secrets};

use crate::scenario::CommandId;
use crate::scenario::geometry::{Point, paces};
use crate::state::Battle;

fn coordinates(point: Point) -> String {
    format!("{} {}", paces(point.0), paces(point.1))
}

/// The order that gives the best dice to the first of these commands, unless they have them.
fn allotment(battle: &Battle, legion: &[CommandId]) -> Option<String> {
    let mut dice = battle.roman_dice();
    dice.sort_by_cached_key(|die| -die);
    let shares = || legion.iter().zip(&dice);
    let words = shares().map(|(&it, die)| format!(" {} {die}", battle.listed(it).key));
    let is_change = shares().any(|(&it, &die)| battle.command(it).die != die);
    is_change.then(|| format!("allot{}", words.collect::<String>()))
}

impl pbem_ruleset::Bot for Battle {
    fn orders_at(&self, level: Level, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        match level {
            Level::Idle => Vec::new(),
            _ if self.state.melee.is_some() => vec!["fight all".to_owned()],
            Level::Easy => easy::orders(self, secrets, chance),
            Level::Strong => strong::orders(self, secrets, chance),
        }
    }
}

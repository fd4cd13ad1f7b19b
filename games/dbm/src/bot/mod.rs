//! Opponents for either side. They type orders as a player would, and know only what their seat knows.

mod easy;
mod strong;

use pbem_ruleset::{Chance, Secrets};

use crate::scenario::geometry::{Point, paces};
use crate::state::Battle;

fn coordinates(point: Point) -> String {
    format!("{} {}", paces(point.0), paces(point.1))
}

impl pbem_ruleset::Bot for Battle {
    fn bot_orders(&self, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        easy::orders(self, secrets, chance)
    }

    fn strong_orders(&self, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        strong::orders(self, secrets, chance)
    }
}

//! Opponents for either side. They type orders as a player would, and know only what their seat knows.

mod easy;
mod strong;

use crate::rules::dbm::scenario::geometry::{Point, paces};
use crate::rules::dbm::state::Battle;
use crate::ruleset::{self, Chance, Secrets};

fn coordinates(point: Point) -> String {
    format!("{} {}", paces(point.0), paces(point.1))
}

impl ruleset::Bot for Battle {
    fn bot_orders(&self, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        easy::orders(self, secrets, chance)
    }

    fn strong_orders(&self, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        strong::orders(self, secrets, chance)
    }
}

//! The story of the acts that put units down or declare attacks.

use pbem_ruleset::Line;
use pbem_ruleset::prose::{count, list};

use super::act::{Stack, Strike};
use super::combat::odds::ratio;
use crate::scenario::{Side, UnitId};
use crate::state::Siege;

/// More hexes than this are counted, and named only in the detail.
const MOST_NAMED: usize = 3;

impl Siege {
    pub(super) fn placed_line(&self, opening: &str, stacks: &[Stack]) -> Line {
        let units = self.known(stacks.iter().flat_map(|stack| &stack.units));
        let what = if stacks.len() > MOST_NAMED {
            format!("{} in {} hexes", self.troops(&units), stacks.len())
        } else {
            let each = |it: &Stack| {
                format!("{} {}", self.troops(&self.known(&it.units)), self.at_place(it.hex))
            };
            stacks.iter().map(each).collect::<Vec<_>>().join("; ")
        };
        let detail = stacks.iter().map(|it| format!("{} at {}", it.units.join(", "), it.hex));
        Line::new(format!("{opening} {what}."))
            .detail(detail.collect::<Vec<_>>().join("; "))
            .units(self.names(&units))
    }

    pub(super) fn declared_line(&self, side: Side, strikes: &[Strike], is_fire: bool) -> Line {
        let weight = |hex| match is_fire {
            true => format!(
                "with {}",
                count(self.aim(&self.volley_with(side, hex, &[])).factors, "factor")
            ),
            false => {
                let odds = self.odds(&self.attack_with(side, hex, &[]));
                format!("at {}", ratio(odds.map_or(0, |odds| odds.steps)))
            }
        };
        let targets = if strikes.len() > MOST_NAMED {
            format!("{} hexes", strikes.len())
        } else {
            list(
                strikes.iter().map(|it| format!("{} {}", self.whereabouts(it.hex), weight(it.hex))),
            )
        };
        let detail = strikes
            .iter()
            .map(|it| format!("{} {}, by {}", it.hex, weight(it.hex), list(&it.units)));
        Line::new(format!(
            "The {side} declare {} on {targets}.",
            if is_fire { "fire" } else { "melee" }
        ))
        .detail(detail.collect::<Vec<_>>().join("; "))
        .units(strikes.iter().flat_map(|strike| &strike.units))
    }

    pub fn known<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Vec<UnitId> {
        names.into_iter().filter_map(|name| self.unit_named(name).ok()).collect()
    }
}

//! Where a turn shows everyone something that they had not seen.

use pbem_ruleset::Planned;

use super::draft::Step;
use super::{CardOrder, Turn};

impl Turn {
    /// For each new open piece, and each card that goes face up onto a pile, the map that it is put on.
    #[doc(hidden)]
    pub fn maps_exposed_on(&self) -> Vec<&str> {
        let scenario = &self.game.scenario().0;
        let of_cards = |order: &CardOrder| match order {
            CardOrder::Play { face_down: false, to, .. }
            | CardOrder::Discard { face_down: false, to, .. }
            | CardOrder::TakeAtRandom { to, .. }
            | CardOrder::TurnUp { to, .. } => {
                scenario["piles"][to.as_deref()?.to_lowercase()]["map"].as_str()
            }
            _ => None,
        };
        let of_plan = |planned: &Planned| match planned {
            Planned::Act(act) if act["do"] == "place" => {
                scenario["maps"][(act["to"][0].as_u64()? as usize).checked_sub(1)?]["name"].as_str()
            }
            Planned::Cards(order) => of_cards(&serde_json::from_value(order.clone()).ok()?),
            _ => None,
        };
        let of_step = |step: &Step| match step {
            Step::Order { planned, .. } => planned.iter().filter_map(of_plan).collect(),
            Step::Cards { order } => Vec::from_iter(of_cards(order)),
            _ => Vec::new(),
        };
        self.steps.iter().flat_map(of_step).collect()
    }
}

//! Which rolls can be asked for, and what a draw takes from its cup.

mod results;

use std::collections::BTreeMap;

use pbem_ruleset::rolls::{Handful, MOST_DICE, MOST_SIDES, Roll};
use pbem_ruleset::{Hint, Line, Refusal, Rules, Setup, Waiting, advice, data};
use serde_json::{Value, json};

use crate::open::scenario::Scenario;
use crate::open::state::OpenTable;

impl Rules for OpenTable {
    fn waiting(&self) -> Waiting {
        Waiting::Anything
    }

    fn check_rolls(&self, rolls: &[Roll]) -> Result<(), Refusal> {
        let dice: u64 = rolls.iter().map(|roll| u64::from(roll.count)).sum();
        data::within("the number of dice in one ask", dice, 1..=MOST_DICE)?;
        let mut cups = BTreeMap::new();
        for roll in rolls {
            data::within("the number of dice in a roll", u64::from(roll.count), 1..=MOST_DICE)?;
            if roll.faces.is_some() {
                return Err(Refusal::new("an ask cannot list faces"));
            }
            match (&roll.cup, &roll.table) {
                (Some(cup), None) if roll.count == 1 && roll.seal.is_none() => {
                    let left = self.count_draw(cup, roll.refill == Some(true), &mut cups)?;
                    data::within("the number of sides in that draw", roll.sides, left..=left)?;
                }
                (Some(_), _) => {
                    return Err(Refusal::new(
                        "a draw from a cup is one chit, on no table, and never secret",
                    ));
                }
                (None, _) if roll.refill.is_some() => {
                    return Err(Refusal::new("only a cup can be refilled"));
                }
                (None, Some(table)) if self.scenario.column(table).is_none() => {
                    return Err(Refusal::new(format!("the scenario has no table `{table:.80}`")));
                }
                (None, _) => {
                    data::within("the number of sides on a die", roll.sides, 2..=MOST_SIDES)?
                }
            }
        }
        Ok(())
    }

    fn rolled(&mut self, roll: &Roll) {
        if let Some((place, _)) = self.chit(roll)
            && let Some(left) = roll.cup.as_ref().and_then(|cup| self.left.get_mut(cup))
        {
            if roll.refill == Some(true) {
                *left = (0..roll.sides as usize).collect();
            }
            left.remove(place);
        }
    }

    fn tell_roll(&self, handful: &Handful) -> Line {
        Line { working: self.working(handful), ..Line::new(self.tell(handful)) }
    }

    fn save(&self) -> Value {
        json!(self.left)
    }

    fn restore(&mut self, saved: Value) -> Result<(), serde_json::Error> {
        serde_json::from_value(saved).map(|left| self.left = left)
    }
}

impl OpenTable {
    pub fn start(setup: &Setup) -> Result<Self, Refusal> {
        if setup.players.iter().any(|player| !player.commands.is_empty()) {
            return Err(Refusal::new("the open table has no commands to deal out"));
        }
        Scenario::read(setup.scenario).map(Self::new)
    }

    /// The chits that a draw has to choose from, after the earlier draws that `counts` remembers.
    pub fn count_draw(
        &self,
        cup: &str,
        refill: bool,
        counts: &mut BTreeMap<String, usize>,
    ) -> Result<u32, Refusal> {
        let (Some(full), Some(left)) = (self.scenario.cups.get(cup), self.left.get(cup)) else {
            return Err(Refusal::new(format!("the scenario has no cup `{cup:.80}`")));
        };
        let left =
            if refill { full.chits.len() } else { counts.get(cup).copied().unwrap_or(left.len()) };
        if left == 0 {
            return Err(Refusal::new(format!("the cup `{cup}` is empty"))
                .hint(advice!(Hint::Refill, " puts every chit back first.")));
        }
        counts.insert(cup.to_owned(), left - 1);
        Ok(left as u32)
    }

    /// The chit that a checked draw takes, by its place among those left and in the full cup.
    fn chit(&self, roll: &Roll) -> Option<(usize, usize)> {
        let place = (*roll.faces.as_ref()?.first()? as usize).checked_sub(1)?;
        let left = self.left.get(roll.cup.as_ref()?)?;
        Some((place, if roll.refill == Some(true) { place } else { *left.get(place)? }))
    }
}

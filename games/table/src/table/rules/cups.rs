//! Pieces in cups. A die draws one in the open.

use std::collections::BTreeMap;

use pbem_ruleset::deck::check_name;
use pbem_ruleset::rolls::{Handful, Roll};
use pbem_ruleset::{Line, Refusal, Story, Working};

use super::acts::units;
use crate::table::state::{Id, Table};

impl Table {
    pub(super) fn check_cup(&self, cup: &str) -> Result<(), Refusal> {
        check_name(cup)?;
        match self.open.scenario.cups.contains_key(cup) {
            true => {
                Err(Refusal::new(format!("`{cup}` holds only the chits that the scenario lists")))
            }
            false => Ok(()),
        }
    }

    pub(super) fn put_in_cup(
        &mut self,
        ids: &[Id],
        cup: String,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.check_cup(&cup).and(self.check_touch(ids))?;
        ids.iter().try_for_each(|&id| self.open_piece(id).and(self.check_mobile(id)).map(drop))?;
        self.tell(ids, story, || format!("put in {cup}"));
        let spot = self.scenario.pile_spot(&cup);
        for &id in ids {
            self.alter(id, |piece| {
                (piece.spot, piece.cup) = (spot.unwrap_or(piece.spot), Some(cup.clone()))
            });
        }
        Ok(())
    }

    /// The cup that a roll draws a piece from, and not a chit.
    pub fn cup_of<'r>(&self, roll: &'r Roll) -> Option<&'r str> {
        roll.cup
            .as_deref()
            .filter(|cup| self.revision > 1 && !self.open.scenario.cups.contains_key(*cup))
    }

    /// Gives each draw a side for every piece that earlier ones have left.
    pub fn size_piece_draws(&self, rolls: &mut [Roll]) {
        let mut left = BTreeMap::new();
        for roll in rolls {
            let Some(cup) = self.cup_of(roll).map(str::to_owned) else { continue };
            let left = left.entry(cup).or_insert_with_key(|cup| self.in_cup(cup).len() as u32);
            (roll.sides, *left) = (*left, left.saturating_sub(1));
        }
    }

    /// Checks the draws of pieces, and gives all as the open table can check them.
    pub(super) fn check_piece_draws(&self, rolls: &[Roll]) -> Result<Vec<Roll>, Refusal> {
        let mut sized = rolls.to_vec();
        self.size_piece_draws(&mut sized);
        for (roll, sized) in rolls.iter().zip(&mut sized) {
            let Some(cup) = self.cup_of(roll) else { continue };
            let plain = Roll {
                purpose: roll.purpose.clone(),
                count: 1,
                sides: sized.sides,
                ..Roll::default()
            };
            if plain.sides == 0 {
                return Err(Refusal::new(format!(
                    "there is nothing left to draw from `{cup:.80}`"
                )));
            } else if *roll != (Roll { cup: roll.cup.clone(), ..plain.clone() }) {
                return Err(Refusal::new(
                    "a piece is drawn by one plain die, with a side for each in the cup",
                ));
            }
            *sized = Roll { sides: 2, ..plain };
        }
        Ok(sized)
    }

    fn piece_drawn(&self, roll: &Roll) -> Option<Id> {
        let place = (*roll.faces.as_ref()?.first()? as usize).checked_sub(1)?;
        self.in_cup(self.cup_of(roll)?).get(place).copied()
    }

    pub(super) fn tell_draw(&self, handful: &Handful) -> Option<Line> {
        let roll = &handful.rolls[0];
        let seen = self.in_sight(self.piece_drawn(roll)?)?;
        let (table, odds) = (roll.cup.clone()?, Some((1, roll.sides.into())));
        let working = Working {
            rolls: vec![handful.place],
            table,
            result: seen.name(),
            odds,
            ..Working::default()
        };
        Some(Line::new(seen.name()).units(units(&[seen.id])).working(working))
    }

    pub(super) fn take_drawn(&mut self, roll: &Roll) {
        self.piece_drawn(roll).into_iter().for_each(|id| self.take_out(id));
    }

    pub(super) fn take_out(&mut self, id: Id) {
        let height = self.next_height();
        self.alter(id, |piece| (piece.cup, piece.is_tied, piece.height) = (None, false, height));
    }
}

//! Orders given by pointing at the picture.

use super::Turn;
use crate::Refusal;
use crate::game::pointing::{Aim, Hand, Handling, Pointer};

/// More than any table holds.
const MOST_IN_HAND: usize = 1000;

/// Far beyond any picture, and small enough to be squared.
const FURTHEST: u32 = 100_000;

impl Turn {
    /// What the player can do with what he has in hand.
    #[doc(hidden)]
    pub fn handle(&self, hand: &Hand) -> Result<Handling, Refusal> {
        check_hand(hand)?;
        Ok(self.deciding()?.handle(hand, &self.game.known_secrets(&self.viewer))?)
    }

    /// The legal order that comes nearest to what the player points at.
    #[doc(hidden)]
    pub fn point(&self, hand: &Hand, pointer: &Pointer) -> Result<Aim, Refusal> {
        check_hand(hand)?;
        let mut spots = pointer.from.into_iter().chain([pointer.to]);
        if hand.units.is_empty() {
            return Err(Refusal::new("pick something up first"));
        } else if spots.any(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) > FURTHEST) {
            return Err(Refusal::new("that is off the table"));
        }
        Ok(self.deciding()?.point(hand, pointer, &self.game.known_secrets(&self.viewer))?)
    }
}

fn check_hand(hand: &Hand) -> Result<(), Refusal> {
    match hand.units.len() {
        ..=MOST_IN_HAND => Ok(()),
        _ => Err(Refusal::new("that is more pieces than the game has")),
    }
}

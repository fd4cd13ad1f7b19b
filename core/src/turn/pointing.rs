//! Orders given by pointing at the picture.

use pbem_ruleset::pointing::{Aim, Hand, Handling, Pointer};

use super::Turn;
use super::draft::Step;
use crate::Refusal;

/// More than any table holds.
const MOST_IN_HAND: usize = 1000;

/// Far beyond any picture, and small enough to be squared.
const FURTHEST: u32 = 100_000;

impl Turn {
    /// What the player can do with what he has in hand.
    #[doc(hidden)]
    pub fn handle(&self, hand: &Hand) -> Result<Handling, Refusal> {
        let hand = self.take_up(hand)?;
        Ok(self.taking_orders()?.handle(&hand, &self.outlook())?)
    }

    /// The legal order that comes nearest to what the player points at.
    #[doc(hidden)]
    pub fn point(&self, hand: &Hand, pointer: &Pointer) -> Result<Aim, Refusal> {
        let hand = self.take_up(hand)?;
        let mut spots = pointer.from.into_iter().chain([pointer.to]);
        if hand.units.is_empty() {
            return Err(Refusal::new("pick something up first"));
        } else if spots.any(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) > FURTHEST) {
            return Err(Refusal::new("that is off the table"));
        }
        Ok(self.taking_orders()?.point(&hand, pointer, &self.outlook())?)
    }

    /// Keeps an order that further gestures may yet change, as a step that plans no event. If no
    /// other order follows, closing the turn gives it.
    #[doc(hidden)]
    pub fn sketch(&mut self, order: &str) -> Result<(), Refusal> {
        self.deciding()?;
        self.game.position.rules.plan(order, &self.outlook(), &mut self.chance)?;
        self.take(Step::Order { text: order.to_owned(), planned: Vec::new() })
    }

    /// The order that is kept, and not yet given.
    #[doc(hidden)]
    pub fn sketched(&self) -> Option<&str> {
        match self.steps.iter().rfind(|step| matches!(step, Step::Order { .. }))? {
            Step::Order { text, planned } if planned.is_empty() && self.deciding().is_ok() => {
                Some(text)
            }
            _ => None,
        }
    }

    fn take_up(&self, hand: &Hand) -> Result<Hand, Refusal> {
        if hand.units.len() > MOST_IN_HAND {
            return Err(Refusal::new("that is more pieces than the game has"));
        }
        Ok(Hand { sketch: self.sketched().unwrap_or(&hand.sketch).to_owned(), ..hand.clone() })
    }
}

//! Orders given by pointing at the picture.

use pbem_ruleset::pointing::{Aim, Handling, NamedRoll, Pointer, Selection};

use super::Turn;
use super::draft::Step;
use crate::Refusal;

/// More than any table holds.
const MOST_SELECTED: usize = 1000;

/// Far beyond any picture, and small enough to be squared.
const FURTHEST: u32 = 100_000;

impl Turn {
    /// What the player can do with what he has selected.
    #[doc(hidden)]
    pub fn handle(&self, selection: &Selection) -> Result<Handling, Refusal> {
        let selection = self.take_up(selection)?;
        Ok(self.taking_orders()?.handle(&selection, &self.outlook())?)
    }

    /// The legal order that comes nearest to what the player points at.
    #[doc(hidden)]
    pub fn point(&self, selection: &Selection, pointer: &Pointer) -> Result<Aim, Refusal> {
        let selection = self.take_up(selection)?;
        let mut spots = pointer.from.into_iter().chain([pointer.to]);
        if selection.units.is_empty() {
            return Err(Refusal::new("pick something up first"));
        } else if spots.any(|(x, y)| x.unsigned_abs().max(y.unsigned_abs()) > FURTHEST) {
            return Err(Refusal::new("that is off the table"));
        }
        Ok(self.taking_orders()?.point(&selection, pointer, &self.outlook())?)
    }

    /// The dice, tables and cups that the scenario names.
    #[doc(hidden)]
    pub fn named_rolls(&self) -> Vec<NamedRoll> {
        self.game.position.rules.named_rolls()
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

    fn take_up(&self, selection: &Selection) -> Result<Selection, Refusal> {
        if selection.units.len() > MOST_SELECTED {
            return Err(Refusal::new("that is more pieces than the game has"));
        }
        Ok(Selection {
            sketch: self.sketched().unwrap_or(&selection.sketch).to_owned(),
            ..selection.clone()
        })
    }
}

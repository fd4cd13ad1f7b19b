//! Keeping a player from taking a map for the private window that it was in VASSAL.

use std::collections::BTreeSet;

use pbem_core::Turn;

use crate::failure::{Failure, Result};
use crate::records::{Home, MyGame};

impl Home {
    /// Refuses a turn that shows something on such a map. What was in the stored draft is let be.
    pub(super) fn check_windows(&self, game: &MyGame, turn: &Turn) -> Result<()> {
        let uses =
            |turn: &Turn, map| turn.maps_exposed_on().iter().filter(|it| **it == map).count();
        for map in BTreeSet::from_iter(turn.maps_exposed_on()) {
            if self.is_private_window(turn.game().scenario(), map)
                && uses(turn, map) > uses(&self.turn(game)?, map)
            {
                return Err(Failure::new(format!(
                    "\"{map}\" is private in VASSAL, but here everyone would see what you put there"
                ))
                .hint("Keep a card in your own hand, and place a piece concealed or hidden. To show one, put it on another map."));
            }
        }
        Ok(())
    }
}

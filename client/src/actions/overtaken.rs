//! Keeping what a player has drafted, when the game moves on before he sends it.

use crate::failure::Result;
use crate::records::{LockedHome, MyGame};

impl LockedHome<'_> {
    /// Answers for dice and stores `game`. A draft on `before` moves with it if it still applies, and
    /// else its words are kept. Gives what to tell of that.
    pub(super) fn move_on(
        &self,
        before: &MyGame,
        game: MyGame,
    ) -> Result<(MyGame, Option<String>)> {
        let Some(draft) = self.drafted(before)? else {
            return Ok((self.answer_and_store(game)?, None));
        };
        // The words go first, so that no crash can lose them.
        let earlier = self.words_set_aside(before)?;
        self.store_words_set_aside(before, &[earlier.clone(), draft.words()].concat())?;
        let game = self.answer_and_store(game)?;
        let steps = draft.steps().join("; ");
        let mut note = None;
        if game.log.head() != before.log.head() {
            let moved = draft.moved(&game.record.seat, &before.log, &game.log).filter(|moved| {
                self.begin_turn(&game).is_ok_and(|mut turn| turn.resume(moved.clone()).is_ok())
            });
            let Some(moved) = moved else {
                let note = format!(
                    "The game has moved on, so your unsent turn is set aside. Its words are kept until you send your next turn. It was: {steps}."
                );
                return Ok((game, Some(note)));
            };
            self.store_draft(&game, &moved)?;
            note =
                Some(format!("The game has moved on, and your unsent turn still stands: {steps}."));
        }
        self.store_words_set_aside(&game, &earlier)?;
        Ok((game, note))
    }
}

//! Signing a turn, and keeping count of what has been sent.

use pbem_core::Turn;

use crate::failure::Result;
use crate::parcels::letter::{Letter, Written};
use crate::records::{Address, Berth, LockedHome, MyGame, Outgoing};

impl LockedHome<'_> {
    /// Puts the game as it stands in the outbox, unless it is there already.
    pub fn put_in_outbox(
        &self,
        game: &MyGame,
        letter: Letter,
        me: Option<&Address>,
    ) -> Result<Vec<String>> {
        self.check_addressed(game)?;
        let message = Outgoing::of(game, game.log.entries().len() - 1);
        // A slip changes the message, and not its last event.
        if self.has(&message.file) && !game.record.has_unsent_slip {
            return Ok(Vec::new());
        }
        let Written { bytes, notes } = letter.write(self, game, me)?;
        self.commit([(message.reached_file(), None), (message.file, Some(&bytes[..]))])?;
        Ok(notes)
    }

    /// Notes that the server has taken a message. The game may have moved on meanwhile.
    pub fn mark_mailed(&self, name: &str, message: &Outgoing) -> Result<()> {
        let mut game = self.game(name)?;
        if self.outbox(&game).contains(message) {
            game.record.sent = game.record.sent.max(message.last + 1);
            game.record.has_unsent_slip &= game.since_last_turn() > game.record.sent;
            self.store_record(&game)?;
        }
        self.remove([message.file.clone()])?;
        if self.outbox(&game).is_empty() { self.empty_outbox(name) } else { Ok(()) }
    }

    /// Signs the player's turn if one is due, and stores it. Otherwise it signs nothing, so that
    /// what is sent again is the same bytes.
    pub fn sign(&self, game: MyGame, to: Option<&str>) -> Result<MyGame> {
        let drafted = self.drafted(&game)?.is_some();
        // A turn that kept the move, and then failed to go out, must not be followed by a pass.
        let undelivered = game.since_last_turn() > game.record.sent;
        let is_due = drafted
            || game.unsettled_race().is_some()
            || game.has_move() && !undelivered
            || game.owes_slip()
            || game.owes_deck_key();
        if !is_due {
            return game.check_club_heard().map(|()| game);
        }
        let turn = self.turn(&game)?;
        if !turn.is_aside() && turn.is_waiting() && to.is_none() {
            return Ok(game);
        }
        let turn = self.with_deputy_due(&game, turn)?;
        let had_deputy = game.deputy().is_some();
        let game = match turn.is_aside() {
            true => self.sign_slips(game, turn)?,
            false => self.sign_events(game, turn, to)?,
        };
        if drafted {
            self.store_words_set_aside(&game, &[])?;
        }
        // One who ends his deputy does not want another named for him.
        if let Some(berth) =
            game.berth.clone().filter(|it| it.is_chosen && had_deputy && game.deputy().is_none())
        {
            self.store_berth(&Berth { is_chosen: false, ..berth })?;
        }
        Ok(game)
    }

    fn sign_events(&self, mut game: MyGame, turn: Turn, to: Option<&str>) -> Result<MyGame> {
        self.note_vassal_steps(&game, game.log.entries().len(), &turn.draft())?;
        game = self.sign_turn(game, turn, to)?;
        // Once he has no deputy, there is none that he has left.
        game.record.has_left_club &= game.deputy().is_some();
        self.store(&game)?;
        // Only now, since a record is stored before its log, and a crash must lose no slip.
        if !game.record.slips.is_empty() {
            game.sift_slips();
            self.store_record(&game)?;
        }
        Ok(game)
    }

    /// Notes that the log has been handed on.
    pub fn mark_sent(&self, game: &mut MyGame) -> Result<()> {
        (game.record.sent, game.record.has_unsent_slip) = (game.log.entries().len(), false);
        self.store_record(game)
    }
}

//! Drafting a turn, and answering for dice.

use pbem_core::{Draft, Game, Hex, Hint, Line, Player, Turn, Viewer, advice};
use sha2::{Digest, Sha256};

use crate::failure::{Failure, Result};
use crate::records::{Home, LockedHome, MyGame};

impl Home {
    /// What `seat` may see. The key is unlocked only if there is a box to open.
    pub fn viewer(&self, game: &Game, seat: &str) -> Result<Viewer> {
        let key = (game.has_secrets(seat) && self.has_key()).then(|| self.key()).transpose()?;
        Ok(game.viewer(seat, key).having(self.kit(game.scenario())))
    }

    /// The player's turn as his draft has it.
    pub fn turn(&self, game: &MyGame) -> Result<Turn> {
        self.with_secrets_entered(game, self.turn_from(game, self.draft(game)?)?)
    }

    pub(super) fn turn_from(&self, game: &MyGame, draft: Option<Draft>) -> Result<Turn> {
        let mut turn = self.begin_turn(game)?;
        if let Some(draft) = draft {
            turn.resume(draft).map_err(|refusal| {
                let undo = advice!("Step back with ", Hint::Undo, ".");
                Failure::from(refusal).about("your unsent turn no longer fits the game").hint(undo)
            })?;
        }
        Ok(turn)
    }

    pub(super) fn begin_turn(&self, game: &MyGame) -> Result<Turn> {
        let MyGame { record, log, .. } = game;
        game.check_whole()?;
        if !game.is_referee() {
            game.check_club_heard()?;
        }
        // A referee who has proved the foul himself may still have a note or a waiver to give.
        let may_rule = record.proof.is_some() && game.is_referee();
        if let Some(foul) = record.foul.as_ref().filter(|_| !may_rule) {
            return Err(Failure::new(format!("the game is over: {foul}")));
        }
        if record.deputy.is_some() {
            return Err(Failure::new(format!(
                "this home is only {}'s deputy, and can do nothing but answer for dice",
                record.seat
            )));
        }
        // Orders that a slip brings may be in a box for the player.
        let viewer = match game.slips().next() {
            Some(_) => log
                .game()
                .viewer(&record.seat, Some(self.key()?))
                .having(self.kit(log.game().scenario())),
            None => self.viewer(log.game(), &record.seat)?,
        };
        let mut player = Player::new(&record.seat, self.me()?.card, viewer);
        player.display.clone_from(&record.display);
        player.dropped = game.unsettled_race().cloned();
        let slips = Vec::from_iter(game.slips().cloned());
        Ok(Turn::begin_with(log, player, self.chance()?, &slips)?)
    }
}

impl LockedHome<'_> {
    /// Loads a game to act in, first answering for any dice that the player owes.
    pub fn game_to_play(&self, name: &str) -> Result<MyGame> {
        let game = self.game(name)?;
        game.check_whole()?;
        self.answer_if_owed(game)
    }

    pub fn answer_if_owed(&self, mut game: MyGame) -> Result<MyGame> {
        // A game against bots never goes to the club.
        game.record.has_left_club |= game.awaits_club() && self.is_solo(&game);
        match game.owes_dice() {
            true => self.move_on(&game.clone(), game).map(|(game, _)| game),
            false => Ok(game),
        }
    }

    pub(super) fn answer_and_store(&self, mut game: MyGame) -> Result<MyGame> {
        let (seat, is_own) = (&game.record.seat, !game.record.replaced && game.is_whole());
        let publishes = is_own && game.log.owes_deck_key_alone(seat);
        game.log = match &game.record.deputy {
            Some(deputy) if game.owes_dice() => game.log.answer_as_deputy(deputy)?,
            None if game.owes_dice() => game.log.answer(self.key()?, 0)?,
            None if publishes => game.log.publish_deck_key(seat, self.key()?)?,
            _ => game.log,
        };
        self.store(&game)?;
        Ok(game)
    }

    /// Signs a turn onto the log, which the caller stores. The proof of a foul is kept beside that.
    pub(super) fn sign_turn(
        &self,
        mut game: MyGame,
        turn: Turn,
        to: Option<&str>,
    ) -> Result<MyGame> {
        let (log, proof) = turn.sign_and_prove(game.log, self.key()?, to, self.now())?;
        game.log = log;
        if let Some(proof) = proof {
            // Not under its log's head, where that log would replace it if the referee left the branch.
            let file = game.log.text() + &proof.line;
            self.keep_evidence(&game.name, Hex(Sha256::digest(&file).into()), file.as_bytes())?;
            game.record.foul =
                Some(format!("{}, which loses the game for that side", proof.finding));
            game.record.fouler = Some(proof.by.clone());
            game.record.proof = Some(proof);
        }
        Ok(game)
    }

    /// Adds to the draft, all or nothing. Gives the turn, and what the additions do.
    pub fn add_to_draft(
        &self,
        game: &MyGame,
        add: impl FnOnce(&mut Turn) -> Result<()>,
    ) -> Result<(Turn, Vec<Line>)> {
        let mut turn = self.turn(game)?;
        let before = turn.lines().len();
        add(&mut turn)?;
        self.keep_turn(game, &turn)?;
        let added = turn.lines()[before..].to_vec();
        Ok((turn, added))
    }

    /// Stores the turn as the draft, which must come before anyone sees it.
    pub fn keep_turn(&self, game: &MyGame, turn: &Turn) -> Result<()> {
        self.check_windows(game, turn)?;
        self.store_draft(game, &turn.draft())
    }

    /// Takes back the draft's last steps, and says what they were.
    pub fn undo(&self, game: &MyGame, steps: usize) -> Result<Vec<String>> {
        let mut draft = self.drafted(game)?.ok_or_else(|| {
            Failure::new("there is nothing to undo").hint(advice!(
                "What has been sent is final. ",
                Hint::OfferTakeback,
                " asks the others to go back."
            ))
        })?;
        let undone = std::iter::from_fn(|| draft.undo()).take(steps).collect();
        self.store_draft(game, &draft)?;
        Ok(undone)
    }

    /// Takes again what was undone, and says what it is.
    pub fn redo(&self, game: &MyGame, steps: usize) -> Result<Vec<String>> {
        let draft = self.draft(game)?.filter(|draft| !draft.redoable().is_empty());
        let mut draft = draft.ok_or_else(|| {
            Failure::new("there is nothing to redo")
                .hint("What you undo can be done again only until you add something else.")
        })?;
        let redone = std::iter::from_fn(|| draft.redo()).take(steps).collect();
        self.store_draft(game, &draft)?;
        Ok(redone)
    }
}

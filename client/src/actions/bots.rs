//! Bots that sit at a player's own computer, for solo practice.

use pbem_core::Turn;

use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::{Home, LockedHome, MyGame};

impl Home {
    /// Whether a bot in this home has `seat`, or could take it.
    fn is_for_a_bot(&self, game: &MyGame, seat: &str) -> bool {
        let card = game.log.game().seat(seat).and_then(|seat| seat.card);
        let bot = self.bot_home(seat).identity().ok().flatten().map(|bot| bot.card);
        seat != game.record.seat && (card.is_none() || card == bot)
    }

    /// Whether every other seat is a bot's, so that there is nobody to send to.
    pub fn is_solo(&self, game: &MyGame) -> bool {
        game.others().all(|seat| seat.card.is_some() && self.is_for_a_bot(game, &seat.name))
    }
}

impl LockedHome<'_> {
    /// Drafts the turn that is due, signs it, and notes it as sent.
    pub fn play_turn(
        &self,
        game: MyGame,
        play: impl FnOnce(&mut Turn) -> Result<()>,
    ) -> Result<MyGame> {
        if game.has_move() {
            self.add_to_draft(&game, play)?;
        }
        let mut game = self.sign(game, None)?;
        self.mark_sent(&mut game)?;
        Ok(game)
    }

    /// Has bots play until a person is to move. They take any open seat, or `only` that one.
    pub fn let_bots_play(&self, mut game: MyGame, only: Option<&str>) -> Result<MyGame> {
        let is_due = |game: &MyGame, seat: &str| {
            only.is_none_or(|only| only == seat) && self.is_for_a_bot(game, seat)
        };
        game.check_whole()?;
        while game.log.game().next().is_some_and(|seat| is_due(&game, seat)) {
            game = self.pass_to_bot(game)?;
        }
        Ok(game)
    }

    /// Hands the log to the bot that has the move, and takes in its reply. The bot has a home and a
    /// key of its own, so it sees what a player in that seat would.
    fn pass_to_bot(&self, mut game: MyGame) -> Result<MyGame> {
        let seat =
            game.log.game().next().ok_or_else(|| Failure::new("the game is over"))?.to_owned();
        if game.log.game().is_open_table() {
            return Err(Failure::new("a bot needs rules to play by, and the open table has none"));
        }
        let home = self.bot_home(&seat);
        let reply = {
            let locked = home.lock()?;
            locked
                .play_turn(locked.take_up(&game, &seat)?, |it| Ok(it.play_at(game.record.bots)?))?
        };
        self.mark_sent(&mut game)?;
        self.take_up(&reply, &game.record.seat)
    }

    /// Joins or receives another home's copy of a game.
    pub fn take_up(&self, theirs: &MyGame, seat: &str) -> Result<MyGame> {
        let file = theirs.text_from(0).into_bytes();
        let Some(name) = self.game_with_id(theirs.record.game) else {
            return Ok(self.join(&file, Some(seat), None)?.game);
        };
        let mut received = self.receive(vec![Parcel::named(&theirs.record.seat, file)], false);
        match (received.failures.pop(), received.arrivals.pop()) {
            (Some(failure), _) => Err(failure),
            (_, Some(arrival)) => Ok(arrival.game),
            (None, None) => self.game_to_play(&name),
        }
    }
}

//! Bots that sit at a player's own computer, for solo practice.

use super::{Desk, Parcel};
use crate::failure::{Failure, Result};
use crate::home::{Home, Sitting, files};

impl Desk<'_> {
    /// Has a bot play the turn that is due, signs it, and notes it as sent.
    pub fn play_as_bot(&self, game: Sitting) -> Result<Sitting> {
        if game.has_move() {
            self.draft(&game, |turn| Ok(turn.play_as_bot()?))?;
        }
        let mut game = self.sign(game, None)?;
        self.mark_sent(&mut game)?;
        Ok(game)
    }

    /// Whether a bot in this home has `seat`, or could take it.
    pub fn is_for_a_bot(&self, game: &Sitting, seat: &str) -> bool {
        let card = game.log.game().seat(seat).and_then(|seat| seat.card);
        let bot = self.bot_home(seat).identity().ok().flatten().map(|bot| bot.card);
        seat != game.record.seat && (card.is_none() || card == bot)
    }

    /// Hands the log to the bot that has the move, and takes in its reply. The bot has a home and a
    /// key of its own, so it sees what a player in that seat would.
    pub fn pass_to_bot(&self, mut game: Sitting) -> Result<Sitting> {
        let seat =
            game.log.game().next().ok_or_else(|| Failure::new("the game is over"))?.to_owned();
        if game.log.game().is_open_table() {
            return Err(Failure::new("a bot needs rules to play by, and the open table has none"));
        }
        let home = self.bot_home(&seat);
        let reply = {
            let desk = Desk::open(&home)?;
            desk.play_as_bot(desk.take_up(&game, &seat)?)?
        };
        self.mark_sent(&mut game)?;
        self.take_up(&reply, &game.record.seat)
    }

    /// Joins or receives another home's copy of a game.
    pub fn take_up(&self, theirs: &Sitting, seat: &str) -> Result<Sitting> {
        let file = theirs.log.text().into_bytes();
        let Some(name) = self.home.game_with_id(theirs.record.game) else {
            return Ok(self.join(&file, Some(seat), None)?.game);
        };
        let mut post = self.receive(vec![Parcel::named(&theirs.record.seat, file)], false);
        match (post.failures.pop(), post.arrivals.pop()) {
            (Some(failure), _) => Err(failure),
            (_, Some(arrival)) => Ok(arrival.game),
            (None, None) => self.sitting(&name),
        }
    }

    fn bot_home(&self, seat: &str) -> Home {
        Home::at(self.home.root().join("bots").join(files::portable(seat)))
    }
}

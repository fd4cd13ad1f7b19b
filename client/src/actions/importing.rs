//! Bringing in another home's key, cards and games.

use pbem_core::Slip;

use super::{Arrival, Received};
use crate::failure::Result;
use crate::parcels::Parcel;
use crate::records::{Home, LockedHome, MyGame};

impl LockedHome<'_> {
    pub(crate) fn import_games(&self, theirs: &Home) -> Result<Received> {
        let card = theirs.me()?.card;
        if self.identity()?.is_none_or(|me| me.card != card) {
            self.make_way_for(card)?;
            self.copy_key(theirs)?;
        }
        let (mut received, friends) = (Received::default(), self.friends()?);
        let cards = theirs.friends().unwrap_or_else(|failure| {
            received.fail(failure);
            Vec::new()
        });
        for friend in cards.iter().filter(|it| friends.iter().all(|own| own.name != it.name)) {
            self.store_friend(friend)?;
        }
        self.copy_clubs(theirs)?;
        let (names, _work) = (theirs.all_game_names(), self.begin_work());
        for name in &names {
            self.advance("Bringing in the games", names.len())?;
            match self.import_game(theirs, name) {
                Ok(more) => received.absorb(more),
                Err(failure) => received.fail(failure.about(name)),
            }
        }
        // Links that came early may be later than the games that have just come.
        received.absorb(self.receive(Vec::new(), false));
        for seat in theirs.bots() {
            if self.bot_home(&seat).lock()?.import_games(&theirs.bot_home(&seat)).is_err() {
                received.note(format!("Another bot is called {seat} here, so the imported games against {seat} cannot go on."));
            }
        }
        Ok(received)
    }

    fn import_game(&self, theirs: &Home, name: &str) -> Result<Received> {
        let copy = theirs.game(name)?;
        let Some(own) = self.game_with_id(copy.record.game) else {
            let game = MyGame { name: self.free_name(name), ..copy.clone() };
            self.store(&game)?;
            let failures = Vec::from_iter(self.copy_papers(&game, theirs, &copy).err());
            let arrivals = vec![Arrival { game, fresh: true }];
            return Ok(Received { arrivals, failures, ..Received::default() });
        };
        let text = copy.log.text() + &copy.slips().map(Slip::line).collect::<String>();
        let received = self.receive(vec![Parcel::named(name, text.into_bytes())], false);
        let mut game = self.game(&own)?;
        if received.failures.is_empty() {
            game.record.sent = game.record.sent.max(copy.record.sent);
            self.store_record(&game)?;
        }
        self.copy_papers(&game, theirs, &copy).map(|()| received)
    }
}

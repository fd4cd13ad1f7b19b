//! Leaving a club. It may have answered for the player's dice, so it is still looked at afterwards.

use pbem_core::Hash;

use super::calling::{Errand, call, call_for, reading};
use super::hearing::Hearing;
use super::wire::{News, Posting};
use crate::actions::Received;
use crate::failure::Result;
use crate::records::{Berth, Home, LockedHome, MyGame};
use crate::views::clock::DAY;

/// How long a club that never answers again is still tried.
const LAST_TRY: i64 = 90 * DAY;

impl Home {
    /// Takes one game away from its club, or all. It does not wait for a club that is down to agree.
    pub fn leave_club(&self, game: Option<Hash>) -> Result<Received> {
        let is_meant = |id: &Hash| game.is_none_or(|game| game == *id);
        let games = Vec::from_iter(self.names_by_id().into_iter().filter(|(id, _)| is_meant(id)));
        {
            let locked = self.lock()?;
            for (_, name) in &games {
                self.game(name).map_or(Ok(()), |game| locked.note_left(game))?;
            }
            for berth in self.berths().into_iter().filter(|berth| is_meant(&berth.game)) {
                locked.store_left_berth(&Berth { leaving: Some(self.now()), ..berth })?;
            }
            if game.is_none() {
                locked.store_club(None)?;
            }
        }
        let mut received = self.look_back(game)?;
        let locked = self.lock()?;
        for game in games.iter().filter_map(|(_, name)| self.game(name).ok()) {
            Hearing { home: &locked, received: &mut received }.answer_now(game)?;
        }
        Ok(received)
    }

    /// Tells each club that the player has left, and takes in any turn that it has and he lacks.
    /// One that is down is no news.
    pub(super) fn look_back(&self, game: Option<Hash>) -> Result<Received> {
        let (mut received, mut down) = (Received::default(), Vec::new());
        for berth in self.left_berths().into_iter().filter(|it| game.is_none_or(|id| id == it.game))
        {
            let mine = self.game_by_id(berth.game).filter(|_| !down.contains(&berth.club.id()));
            let Some(mine) = mine.filter(|it| !it.record.away) else { continue };
            let is_told = berth.leaving.is_none_or(|at| self.now() > at + LAST_TRY);
            let may_answer = mine.record.has_left_club && mine.log.game().next().is_some();
            if is_told && !may_answer {
                continue;
            }
            let leaves = berth.leaving.is_some() && !mine.is_joining();
            let games = vec![Posting { leaves, version: 0, ..reading(&mine, &berth) }];
            let signed = call_for(self, &berth.club, games, None, Errand::default())?;
            match signed.map(|signed| call(self, &berth.club.address, &signed, 0)) {
                Some(Ok(mut reply)) => {
                    let news = reply.games.pop().filter(|news| news.game == berth.game);
                    let mut hearing = Hearing { home: &self.lock()?, received: &mut received };
                    hearing.after_leaving(berth, &mine, news)?;
                }
                Some(Err(_)) => down.push(berth.club.id()),
                None => {}
            }
        }
        Ok(received)
    }
}

impl LockedHome<'_> {
    pub(super) fn note_left(&self, mut game: MyGame) -> Result<()> {
        if !game.has_club_as_deputy() {
            return Ok(());
        }
        game.record.has_left_club = true;
        self.store_record(&game)
    }
}

impl Hearing<'_> {
    fn after_leaving(&mut self, mut berth: Berth, game: &MyGame, news: Option<News>) -> Result<()> {
        let is_there = |news: &News| news.is_deputy || news.present.contains_key(&game.record.seat);
        // A club that has been restored must be told again.
        let since = berth.leaving.unwrap_or(self.home.now());
        berth.leaving = news.as_ref().is_some_and(is_there).then_some(since);
        if let Some(mut news) = news {
            let last = game.log.entries().get(news.events.wrapping_sub(1));
            if last.is_some_and(|it| it.id == news.head) || berth.head == Some(news.head) {
                news.lines.clear();
            }
            if !self.take_in_news(&news, &berth)? {
                return Ok(());
            }
            (berth.head, berth.slips) = (Some(news.head), news.slips);
        }
        self.home.store_left_berth(&berth)
    }
}

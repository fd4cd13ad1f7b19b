//! Taking in a club's reply. It may be to an earlier call, so only what it says itself counts.

use pbem_core::{Log, Skim};

use super::wire::{News, Reply};
use crate::actions::{Arrival, CLUBS_BRANCH, CLUBS_COPY, Received};
use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::{Berth, KnownClub, LockedHome, MyGame};

pub(super) struct Hearing<'a> {
    pub home: &'a LockedHome<'a>,
    pub received: &'a mut Received,
}

impl Hearing<'_> {
    pub fn hear(&mut self, club: &KnownClub, reply: Reply) -> Result<()> {
        self.home.store_run(club, reply.run)?;
        for (game, reason) in reply.refusals {
            let name = game.and_then(|game| self.home.game_with_id(game));
            let name = name.map(|name| format!(" {name}")).unwrap_or_default();
            self.received.fail(Failure::new(format!("the club refused{name}: {reason:.500}")));
        }
        for game in reply.lacks {
            // The next call gives it the whole log.
            if let Some(berth) = self.home.berth(game)?.filter(|berth| berth.club.id() == club.id())
            {
                let empty = Berth::new(game, club.clone());
                self.home.store_berth(&Berth { is_chosen: berth.is_chosen, ..empty })?;
            }
        }
        for news in reply.games {
            let berth = match self.home.berth(news.game)? {
                None if self.home.has_left(news.game, club) => continue,
                berth => berth.unwrap_or(Berth::new(news.game, club.clone())),
            };
            if berth.club.id() == club.id() {
                self.hear_of(Berth { run: reply.run, ..berth }, news)?;
            }
        }
        Ok(())
    }

    pub fn mine(&self, news: &News) -> Result<Option<MyGame>> {
        self.home.game_with_id(news.game).map(|name| self.home.game(&name)).transpose()
    }

    fn hear_of(&mut self, mut berth: Berth, news: News) -> Result<()> {
        let me = self.home.identity()?.map(|me| me.card);
        let is_new = self.home.game_with_id(news.game).is_none();
        let invitation = is_new.then(|| Log::verify(news.lines.as_bytes()).ok()).flatten();
        let invitation = invitation.filter(|log| {
            log.game().id() == news.game
                && log.game().seats().iter().any(|it| !it.joined && it.card == me)
        });
        berth.invited = invitation.map(|log| log.game().title().to_owned());
        if berth.invited.is_none() && !self.take_in_news(&news, &berth)? {
            return Ok(());
        }
        self.home.keep_receipts(&news)?;
        let game = self.mine(&news)?;
        let has_left = game.as_ref().is_some_and(|it| news.left.contains(&it.record.seat));
        let News { link, version, head, slips, is_deputy, present, .. } = news;
        let (link, head) = (Some(link), Some(head));
        let berth = Berth { link, version, head, slips, is_deputy, present, ..berth };
        let Some(mut game) = game else { return self.home.store_berth(&berth) };
        if has_left {
            // He did it on another computer.
            self.home.note_left(game)?;
            return self.home.store_left_berth(&berth);
        }
        self.home.store_berth(&berth)?;
        if game.has_unsent() && berth.has_all_of(&game) && berth.absent(&game).is_empty() {
            (game.record.sent, game.record.has_unsent_slip) =
                (game.record.sent.max(berth.held(&game)), false);
            self.home.store_record(&game)?;
            self.received.add(Arrival { game: game.clone(), fresh: false });
        }
        game.berth = Some(berth);
        self.answer_now(game)
    }

    /// Answers for dice that waited for word from the club.
    pub fn answer_now(&mut self, game: MyGame) -> Result<()> {
        self.received.update(&game);
        if game.owes_dice() {
            self.received.add(Arrival { game: self.home.answer_if_owed(game)?, fresh: true });
        }
        Ok(())
    }

    /// Receives the logs and slips that `berth` has not had. Says whether the home could store them.
    pub fn take_in_news(&mut self, news: &News, berth: &Berth) -> Result<bool> {
        let before = self.mine(news)?;
        let Some(log) = whole_log(before.as_ref(), news) else { return Ok(false) };
        let has_news =
            !news.lines.is_empty() || news.slips.iter().any(|it| !berth.slips.contains(it));
        // The branches come after the club's own log, so that play goes on from that.
        let own = has_news.then(|| (CLUBS_COPY, log + &news.slips.concat()));
        let is_kept = |branch: &&String| {
            before.as_ref().is_some_and(|it| self.home.has_evidence(&it.name, branch.as_bytes()))
        };
        let branches = news.branches.iter().filter(|it| !is_kept(it));
        let branches = branches.map(|it| (CLUBS_BRANCH, it.clone()));
        for (label, log) in own.into_iter().chain(branches) {
            let heard = self.home.receive(vec![Parcel::named(label, log.into_bytes())], false);
            let is_stored = !heard.unfinished;
            self.received.absorb(heard);
            if !is_stored {
                return Ok(false);
            }
        }
        let Some(mut game) = self.mine(news)? else { return Ok(true) };
        // A club knows nothing of what went by mail while it was down, or after the player left it.
        let is_doubtful = !news.is_vouched || news.left.contains(&game.record.seat);
        let is_in_question = before.is_none() || game.is_doubted();
        let doubted = (is_doubtful && game.log.game().next().is_some()).then_some(news.head);
        if is_in_question && doubted != game.record.doubted {
            game.record.doubted = doubted;
            self.home.store_record(&game)?;
            self.received.add(Arrival { game, fresh: true });
        }
        Ok(true)
    }
}

/// `None` if the news follows nothing that the player has, or is of some other game than it says.
fn whole_log(mine: Option<&MyGame>, news: &News) -> Option<String> {
    let Some(after) = news.after else {
        let is_of_it = |skim: Skim| skim.game == news.game;
        let holds = news.lines.is_empty() || Skim::of(news.lines.as_bytes()).is_some_and(is_of_it);
        return holds.then(|| news.lines.clone());
    };
    let log = &mine?.log;
    let shared = log.entries().iter().rposition(|entry| entry.id == after)? + 1;
    Some(log.text().split_inclusive('\n').take(shared).chain([&*news.lines]).collect())
}

//! Taking in a club's reply. It may be to an earlier call, so only what it says itself counts.

use pbem_core::{Log, Skim};

use super::wire::{News, Reply};
use crate::actions::{Arrival, CLUBS_COPY, Received};
use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::{Club, LockedHome, MyGame, Post};

impl LockedHome<'_> {
    pub(super) fn hear(&self, club: &Club, reply: Reply) -> Result<Received> {
        let mut received = Received::default();
        self.store_run(club, reply.run)?;
        for (game, reason) in reply.refusals {
            let game = game.and_then(|game| self.game_with_id(game)).map(|name| format!(" {name}"));
            received.failures.push(Failure::new(format!(
                "the club refused{}: {reason:.500}",
                game.unwrap_or_default()
            )));
        }
        for game in reply.lacks {
            // The next call gives it the whole log.
            if let Some(post) = self.post(game)?.filter(|post| post.club.id() == club.id()) {
                self.store_post(&Post {
                    is_chosen: post.is_chosen,
                    ..Post::new(game, club.clone())
                })?;
            }
        }
        for news in reply.games {
            let post = match self.post(news.game)? {
                None if self.has_left(news.game, club) => continue,
                post => post.unwrap_or(Post::new(news.game, club.clone())),
            };
            if post.club.id() == club.id() {
                self.hear_of(Post { run: reply.run, ..post }, news, &mut received)?;
            }
        }
        Ok(received)
    }

    fn mine(&self, news: &News) -> Result<Option<MyGame>> {
        self.game_with_id(news.game).map(|name| self.game(&name)).transpose()
    }

    fn hear_of(&self, mut post: Post, news: News, received: &mut Received) -> Result<()> {
        let me = self.identity()?.map(|me| me.card);
        let is_new = self.game_with_id(news.game).is_none();
        let invitation = is_new.then(|| Log::verify(news.lines.as_bytes()).ok()).flatten();
        let invitation = invitation.filter(|log| {
            log.game().id() == news.game
                && log.game().seats().iter().any(|it| !it.joined && it.card == me)
        });
        post.invited = invitation.map(|log| log.game().title().to_owned());
        if post.invited.is_none() && !self.take_in_news(&news, &post, received)? {
            return Ok(());
        }
        self.keep_receipts(&news)?;
        let game = self.mine(&news)?;
        let has_left = game.as_ref().is_some_and(|it| news.left.contains(&it.record.seat));
        let News { link, version, head, slips, is_deputy, present, .. } = news;
        let (link, head) = (Some(link), Some(head));
        let post = Post { link, version, head, slips, is_deputy, present, ..post };
        let Some(mut game) = game else { return self.store_post(&post) };
        if has_left {
            // He did it on another computer.
            self.note_left(game)?;
            return self.store_left_post(&post);
        }
        self.store_post(&post)?;
        if game.has_unsent() && post.has_all_of(&game) && post.absent(&game).is_empty() {
            (game.record.sent, game.record.has_unsent_slip) =
                (game.record.sent.max(post.held(&game)), false);
            self.store_record(&game)?;
            received.add(Arrival { game: game.clone(), fresh: false });
        }
        game.post = Some(post);
        received.update(&game);
        self.answer_now(game)?.into_iter().for_each(|arrival| received.add(arrival));
        Ok(())
    }

    /// Answers for dice that waited for word from the club.
    pub(super) fn answer_now(&self, game: MyGame) -> Result<Option<Arrival>> {
        let answered = game.owes_dice().then(|| self.answer_if_owed(game)).transpose()?;
        Ok(answered.map(|game| Arrival { game, fresh: true }))
    }

    /// Receives the logs and slips that `post` has not had. Says whether the home could store them.
    pub(super) fn take_in_news(
        &self,
        news: &News,
        post: &Post,
        received: &mut Received,
    ) -> Result<bool> {
        let before = self.mine(news)?;
        let Some(log) = whole_log(before.as_ref(), news) else { return Ok(false) };
        let has_news =
            !news.lines.is_empty() || news.slips.iter().any(|it| !post.slips.contains(it));
        // The branches come after the club's own log, so that play goes on from that.
        let own = has_news.then(|| (CLUBS_COPY, log + &news.slips.concat()));
        let is_kept = |branch: &&String| {
            before.as_ref().is_some_and(|it| self.has_evidence(&it.name, branch.as_bytes()))
        };
        let branches = news.branches.iter().filter(|it| !is_kept(it));
        let branches = branches.map(|it| ("a branch that the club was sent", it.clone()));
        for (label, log) in own.into_iter().chain(branches) {
            let heard = self.receive(vec![Parcel::named(label, log.into_bytes())], false);
            let is_stored = !heard.unfinished;
            received.absorb(heard);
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
            self.store_record(&game)?;
            received.add(Arrival { game, fresh: true });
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

//! Taking in a club's reply. It may be to an earlier call, so only what it says itself counts.

use pbem_core::{Log, Skim};

use super::wire::{News, Reply};
use crate::actions::{Arrival, Received};
use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::{Club, LockedHome, MyGame, Post};

const LABEL: &str = "the club's copy";

impl LockedHome<'_> {
    pub(super) fn hear(&self, club: &Club, reply: Reply) -> Result<Received> {
        let mut received = Received::default();
        for (game, reason) in reply.refusals {
            let game = game.and_then(|game| self.game_with_id(game)).map(|name| format!(" {name}"));
            received.failures.push(Failure::new(format!(
                "the club refused{}: {reason:.500}",
                game.unwrap_or_default()
            )));
        }
        for game in reply.lacks {
            // The next call gives it the whole log.
            if self.post(game)?.is_some_and(|post| post.club.address == club.address) {
                self.store_post(&Post::new(game, club.clone()))?;
            }
        }
        for news in reply.games {
            let post = self.post(news.game)?.unwrap_or(Post::new(news.game, club.clone()));
            if post.club.address == club.address {
                self.hear_of(post, news, &mut received)?;
            }
        }
        Ok(received)
    }

    fn hear_of(&self, mut post: Post, news: News, received: &mut Received) -> Result<()> {
        let mine = || self.game_with_id(news.game).map(|name| self.game(&name)).transpose();
        let before = mine()?;
        let Some(log) = whole_log(before.as_ref(), &news) else { return Ok(()) };
        let me = self.identity()?.map(|me| me.card);
        let invitation = before.is_none().then(|| Log::verify(log.as_bytes()).ok()).flatten();
        let invitation = invitation
            .filter(|log| log.game().seats().iter().any(|it| !it.joined && it.card == me));
        post.invited = invitation.map(|log| log.game().title().to_owned());
        if post.invited.is_none() {
            // The branches come after the club's own log, so that play goes on from that.
            let has_news =
                !news.lines.is_empty() || news.slips.iter().any(|it| !post.slips.contains(it));
            let own = has_news.then(|| log + &news.slips.concat());
            let branches = news
                .branches
                .iter()
                .map(|branch| ("a branch that the club was sent", branch.clone()));
            for (label, log) in own.map(|log| (LABEL, log)).into_iter().chain(branches) {
                let heard = self.receive(vec![Parcel::named(label, log.into_bytes())], false);
                let is_stored = !heard.unfinished;
                received.absorb(heard);
                if !is_stored {
                    return Ok(());
                }
            }
        }
        self.keep_receipts(&news)?;
        let (game, News { link, version, head, branches, slips, is_deputy, present, .. }) =
            (mine()?, news);
        let (link, head, branches) = (Some(link), Some(head), post.branches + branches.len());
        let post = Post { link, version, head, branches, slips, is_deputy, present, ..post };
        if let Some(mut game) = game.filter(|game| {
            game.has_unsent() && post.has_all_of(game) && post.absent(game).is_empty()
        }) {
            (game.record.sent, game.record.has_unsent_slip) =
                (game.record.sent.max(post.held(&game)), false);
            self.store_record(&game)?;
            let arrivals = vec![Arrival { game, fresh: false }];
            received.absorb(Received { arrivals, ..Received::default() });
        }
        self.store_post(&post)
    }
}

/// `None` if the news follows nothing that the player has, or is of some other game than it says.
fn whole_log(mine: Option<&MyGame>, news: &News) -> Option<String> {
    let Some(after) = news.after else {
        return Skim::of(news.lines.as_bytes())
            .filter(|it| it.game == news.game)
            .map(|_| news.lines.clone());
    };
    let log = &mine?.log;
    let shared = log.entries().iter().rposition(|entry| entry.id == after)? + 1;
    Some(log.text().split_inclusive('\n').take(shared).chain([&*news.lines]).collect())
}

//! Calling a club: with all that it lacks of the player's games, and for all that he lacks.

use std::collections::BTreeMap;

use pbem_core::{Hash, Hint, Slip, advice};
use serde_json::json;

use super::wire::{Call, Posting, ROUTE, Reply, Signed};
use crate::actions::Received;
use crate::failure::{Failure, Result};
use crate::records::{Club, Home, MyGame, Post, Token};

/// What a call is for, besides bringing both sides up to date.
#[derive(Clone, Copy, Default)]
pub struct Errand<'a> {
    /// Just this game, and not all the player's.
    pub game: Option<Hash>,
    /// How many seconds to wait for news.
    pub wait: u32,
    /// Where he wants notices. Empty stops them.
    pub notify: Option<&'a str>,
    pub holiday: Option<i64>,
    pub leaves: bool,
    /// Whether to be told how things stand, even if nothing has changed.
    pub afresh: bool,
}

pub fn is_link(text: &str) -> bool {
    let text = text.trim().trim_start_matches('<');
    text.starts_with("http")
        && !text.contains('\n')
        && ["#club=", "#game=", "#sign-up="].iter().any(|it| text.contains(it))
}

#[derive(PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Club,
    Game,
    SignUp,
}

/// The club's address, and what follows it.
pub(super) fn read_link(typed: &str) -> Result<(String, Kind, Token)> {
    let read = || {
        let link = typed.trim().trim_matches(['<', '>', '"', '.', ',']);
        let (address, fragment) = link.split_once('#').filter(|_| is_link(link))?;
        let (kind, token) = fragment.split_once('=')?;
        Some((
            format!("{}/", address.trim_end_matches('/')),
            serde_json::from_value(json!(kind)).ok()?,
            serde_json::from_value(json!(token)).ok()?,
        ))
    };
    read().ok_or_else(|| {
        Failure::new(format!("`{typed:.200}` is not a club's link, or is cut short"))
            .hint("Copy all of it. It ends with = and 32 letters and digits.")
    })
}

impl Home {
    /// A club's link makes it the player's own. A game's link gives its log.
    pub fn follow(&self, link: &str) -> Result<Option<Vec<u8>>> {
        let (address, kind, token) = read_link(link)?;
        let call = match kind {
            Kind::SignUp => {
                return Err(Failure::new("that link is to sign up for a tournament")
                    .hint(advice!("Give it to ", Hint::Typed.with("pbem club use"), ".")));
            }
            Kind::Game => Call {
                games: vec![Posting { link: Some(token), ..Posting::default() }],
                ..Call::default()
            },
            Kind::Club => Call { code: Some(token), ..Call::default() },
        };
        let mut reply = self.call(&address, &Signed::new(Call::PURPOSE, &call, None))?;
        let (locked, club) = (self.lock()?, Club { address, card: reply.club, code: call.code });
        match reply.games.pop() {
            _ if reply.is_member => locked.store_club(Some(&club)).map(|()| None),
            Some(news) => {
                // A link cannot take a game away from where the player has it.
                if self.game_with_id(news.game).is_none() || self.post(news.game)?.is_none() {
                    locked.store_post(&Post { link: Some(token), ..Post::new(news.game, club) })?;
                }
                Ok(Some(news.lines.into_bytes()))
            }
            None => {
                Err(Failure::new(format!("the club at {} does not know that link", club.address))
                    .hint("Ask whoever sent it for a new one."))
            }
        }
    }

    /// Calls each club that has any of the games. One that cannot be reached is among the failures.
    pub fn sync(&self, errand: Errand) -> Result<Received> {
        let mut clubs: BTreeMap<String, (Club, Vec<Post>)> = BTreeMap::new();
        let own = self.club()?;
        clubs.extend(
            own.iter()
                .filter(|_| errand.game.is_none())
                .map(|it| (it.address.clone(), (it.clone(), vec![]))),
        );
        let posts = errand
            .game
            .map_or_else(|| Ok(self.posts()), |game| self.post(game).map(Vec::from_iter))?;
        for post in posts {
            let club =
                own.as_ref().filter(|it| it.address == post.club.address).unwrap_or(&post.club);
            clubs.entry(club.address.clone()).or_insert((club.clone(), vec![])).1.push(post);
        }
        let mut received = Received::default();
        let errand =
            Errand { wait: errand.wait.div_ceil(clubs.len().max(1).pow(2) as u32), ..errand };
        for (club, posts) in clubs.into_values() {
            let Some(call) = self.call_for(&club, &posts, errand)? else { continue };
            match self.call(&club.address, &call) {
                Ok(reply) => received.absorb(self.lock()?.hear(&club, reply)?),
                Err(failure) => {
                    received.failures.push(failure);
                    received.unfinished = true;
                }
            }
        }
        Ok(received)
    }

    /// What a writer does before he answers or signs. He goes on if it fails, but is told.
    pub fn catch_up(&self, game: Option<Hash>) -> Result<Received> {
        let mut received = self.sync(Errand { game, ..Errand::default() })?;
        if std::mem::take(&mut received.unfinished) {
            let unchecked = received
                .failures
                .drain(..)
                .map(|it| format!("Not checked against the club: {}.", it.reason));
            received.notes.extend(unchecked.map(Into::into));
        }
        Ok(received)
    }

    /// Takes one game away from its club, or all. It does not wait for a club that is down to agree.
    pub fn leave_club(&self, game: Option<Hash>) -> Result<Received> {
        let mut received = self.sync(Errand { game, leaves: true, ..Errand::default() })?;
        received.failures.retain(|_| !received.unfinished);
        let locked = self.lock()?;
        let games = self
            .posts()
            .into_iter()
            .map(|post| post.game)
            .filter(|it| game.is_none_or(|game| game == *it));
        games.into_iter().try_for_each(|game| locked.remove_post(game))?;
        if game.is_none() {
            locked.store_club(None)?;
        }
        Ok(received)
    }

    /// A file of the game's receipts, which run up to now if the club can be reached.
    pub fn latest_receipts(&self, game: &MyGame) -> Result<String> {
        self.sync(Errand { game: Some(game.record.game), afresh: true, ..Errand::default() })?;
        let receipts = self.receipts(&self.game(&game.name)?.log)?;
        match receipts.is_empty() {
            true => Err(Failure::new(format!(
                "{} has not been through a club, so it has no receipts",
                game.name
            ))),
            false => Ok(json!(receipts).to_string() + "\n"),
        }
    }

    /// `None` if there is nothing to say or ask. Only a write is worth asking for a passphrase.
    fn call_for(&self, club: &Club, posts: &[Post], errand: Errand) -> Result<Option<Signed>> {
        let names = self.game_names();
        let mut games = Vec::new();
        for post in posts {
            let name = self.game_with_id(post.game).filter(|name| names.contains(name));
            let Some(game) = name.and_then(|name| self.game(&name).ok()) else { continue };
            let is_done = game.log.game().next().is_none() && post.head == Some(game.log.head());
            if (!is_done || errand.game.is_some()) && !self.is_solo(&game) {
                games.push(self.posting(&game, post, errand)?);
            }
        }
        let must_sign =
            errand.notify.is_some() || games.iter().any(|it| it.is_a_write() || it.link.is_none());
        let key =
            (must_sign || self.has_key() && !self.is_locked()).then(|| self.key()).transpose()?;
        let all_but = (errand.game.is_none() && key.is_some())
            .then(|| posts.iter().map(|it| it.game).collect());
        let is_needed = all_but.is_some() || !games.is_empty() || errand.notify.is_some();
        let (notify, wait) = (errand.notify.map(str::to_owned), errand.wait);
        let call = Call {
            club: Some(club.card),
            at: self.now(),
            code: club.code,
            games,
            all_but,
            wait,
            notify,
            sheet: None,
        };
        Ok(is_needed.then(|| Signed::new(Call::PURPOSE, &call, key)))
    }

    fn posting(&self, game: &MyGame, post: &Post, errand: Errand) -> Result<Posting> {
        let slips =
            game.own_slips().map(Slip::line).filter(|slip| !post.slips.contains(slip)).collect();
        // Until he has signed something, the club would not know him for a seat.
        let is_seated = !game.is_joining();
        let is_present = post.present.contains_key(&game.record.seat);
        let has_deputy =
            game.log.game().seat(&game.record.seat).is_some_and(|seat| seat.deputy().is_some())
                || game.own_slips().any(|slip| slip.deputy().is_some());
        Ok(Posting {
            game: Some(post.game),
            link: post.link,
            version: if errand.afresh { 0 } else { post.version },
            branches: post.branches,
            events: game.log.entries().len(),
            head: Some(game.log.head()),
            lines: if is_seated { game.log.text_from(post.held(game)) } else { String::new() },
            slips,
            deputy: (has_deputy && !post.is_deputy && !errand.leaves)
                .then(|| self.deputy(game))
                .transpose()?,
            arrives: is_seated && !errand.leaves && !is_present,
            holiday: errand.holiday,
            leaves: errand.leaves && is_present,
            vouches: true,
        })
    }

    pub(super) fn call(&self, address: &str, call: &Signed) -> Result<Reply> {
        let answer = self.host().call(&format!("{address}{ROUTE}"), &json!(call).to_string());
        let reply = answer.and_then(|text| {
            serde_json::from_str(&text).map_err(|_| "it does not answer as a club does".to_owned())
        });
        reply.map_err(|cause| {
            Failure::new(format!("the club at {address} cannot be used just now: {cause:.300}"))
                .hint(advice!(
                    "Nothing is lost. ",
                    Hint::Send,
                    " can pass the same turn on by mail."
                ))
        })
    }
}

//! Calling a club: with all that it lacks of the player's games, and for all that he lacks.

use std::collections::{BTreeMap, BTreeSet};

use pbem_core::{Hash, Hint, Seat, Slip, advice};
use serde_json::json;

use super::Linked;
use super::hearing::Hearing;
use super::wire::{Call, Posting, ROUTE, Reply, Signed};
use crate::actions::Received;
use crate::failure::{Exit, Failure, Result};
use crate::records::{Berth, Home, KnownClub, LockedHome, MyGame};
use crate::views::clock::DAY;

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
    /// Whether to be told how things stand, even if nothing has changed.
    pub afresh: bool,
}

impl Errand<'_> {
    pub fn about(game: Hash) -> Self {
        Self { game: Some(game), ..Self::default() }
    }
}

/// In seconds, besides any wait: how long a club has to begin its answer.
const PATIENCE: u32 = 6;
/// How long a club is asked for what may follow the end of a game.
const AFTERMATH: i64 = 90 * DAY;

impl Home {
    /// Calls each club that has any of the games. One that cannot be reached is among the failures.
    pub fn sync(&self, errand: Errand) -> Result<Received> {
        let mut received =
            if errand.wait == 0 { self.look_back(errand.game)? } else { Received::default() };
        let mut clubs: BTreeMap<Hash, (KnownClub, Vec<Berth>)> = BTreeMap::new();
        let own = self.club()?;
        let berths = match errand.game {
            Some(game) => Vec::from_iter(self.berth(game)?),
            None => {
                clubs.extend(own.iter().map(|it| (it.id(), (it.clone(), vec![]))));
                self.berths()
            }
        };
        for berth in berths {
            let club = own.as_ref().filter(|it| it.id() == berth.club.id()).unwrap_or(&berth.club);
            clubs.entry(club.id()).or_insert((club.clone(), vec![])).1.push(berth);
        }
        let wait = errand.wait.div_ceil(clubs.len().max(1).pow(2) as u32);
        for (club, berths) in clubs.into_values() {
            received.absorb(sync_with(self, &club, berths, Errand { wait, ..errand })?);
        }
        Ok(received)
    }

    /// What a writer does before he answers or signs. If it fails he is told, and only dice wait.
    pub fn catch_up(&self, game: Option<Hash>) -> Result<Received> {
        let mut received = self.sync(Errand { game, ..Errand::default() })?;
        if std::mem::take(&mut received.unfinished) {
            let (passing, evidence): (Vec<_>, _) =
                received.failures.into_iter().partition(|it| it.exit != Exit::Evidence);
            let unchecked =
                passing.iter().map(|it| format!("Not checked against the club: {}.", it.reason));
            received.notes.extend(unchecked.map(Into::into));
            received.failures = evidence;
        }
        Ok(received)
    }

    /// Takes in links and mail between two calls: one to learn what the club has, and one to give it what came.
    pub fn take_in(
        &self,
        links: Vec<Linked>,
        mail: impl FnOnce(&LockedHome) -> Received,
    ) -> Result<Received> {
        let mut received = self.catch_up(None)?;
        let locked = self.lock()?;
        for linked in links {
            Hearing { home: &locked, received: &mut received }.receive_link(linked)?;
        }
        received.absorb(mail(&locked));
        drop(locked);
        if !received.is_club_down && self.uses_a_club() && !self.host().defers_commits() {
            let mut later = self.catch_up(None)?;
            later
                .failures
                .retain(|it| received.failures.iter().all(|told| told.reason != it.reason));
            received.absorb(later);
        }
        Ok(received)
    }

    /// A file of the game's receipts, which run up to now if the club can be reached.
    pub fn latest_receipts(&self, game: &MyGame) -> Result<String> {
        self.sync(Errand { afresh: true, ..Errand::about(game.record.game) })?;
        let receipts = self.receipts(&self.game(&game.name)?.log)?;
        match receipts.is_empty() {
            true => Err(Failure::new(format!(
                "{} has not been through a club, so it has no receipts",
                game.name
            ))),
            false => Ok(json!(receipts).to_string() + "\n"),
        }
    }
}

fn sync_with(
    home: &Home,
    club: &KnownClub,
    berths: Vec<Berth>,
    errand: Errand,
) -> Result<Received> {
    let mut known = errand.game.is_none().then(|| {
        let left = home.left_berths().into_iter().filter(|it| it.club.id() == club.id());
        berths.iter().map(|it| it.game).chain(left.map(|it| it.game)).collect()
    });
    let (mut games, mut errand) = (postings(home, &berths, errand)?, errand);
    let mut received = Received::default();
    // An answer may show that the club lacks more than it was sent, or call for dice.
    for _ in 0..if home.host().defers_commits() { 1 } else { 3 } {
        let Some(signed) = call_for(home, club, games, known.take(), errand)? else { break };
        let reply = match call(home, &club.address, &signed, errand.wait) {
            Ok(reply) => reply,
            Err(failure) => {
                received.cut_short(failure);
                received.is_club_down = true;
                break;
            }
        };
        let has_restarted = home.run_of(club) != reply.run;
        let unsure = berths.iter().map(|berth| berth.game).filter(|_| has_restarted);
        let heard = reply.games.iter().map(|news| news.game).chain(reply.lacks.iter().copied());
        let mut heard = BTreeSet::from_iter(heard.chain(unsure));
        heard.retain(|game| reply.refusals.iter().all(|it| it.0 != Some(*game)));
        Hearing { home: &home.lock()?, received: &mut received }.hear(club, reply)?;
        if received.failures.iter().any(|it| it.exit == Exit::Evidence) {
            break;
        }
        let berths = heard.into_iter().filter_map(|game| home.berth(game).ok()?);
        let berths: Vec<_> = berths.filter(|it| it.club.id() == club.id()).collect();
        errand = Errand::default();
        games = postings(home, &berths, errand)?;
        games.retain(|it| it.is_a_write() || has_restarted && it.version == 0);
    }
    Ok(received)
}

/// `None` if there is nothing to say or ask. Only a write is worth asking for a passphrase.
pub(super) fn call_for(
    home: &Home,
    club: &KnownClub,
    games: Vec<Posting>,
    known: Option<Vec<Hash>>,
    errand: Errand,
) -> Result<Option<Signed>> {
    let must_sign =
        errand.notify.is_some() || games.iter().any(|it| it.is_a_write() || it.link.is_none());
    let key = (must_sign || home.has_key() && !home.is_locked()).then(|| home.key()).transpose()?;
    let all_but = known.filter(|_| key.is_some());
    let is_needed = all_but.is_some() || !games.is_empty() || errand.notify.is_some();
    let (wait, notify) = (errand.wait, errand.notify.map(str::to_owned));
    let call = Call { games, all_but, wait, notify, ..addressed_to(club, home.now()) };
    Ok(is_needed.then(|| Signed::new(Call::PURPOSE, &call, key)))
}

fn postings(home: &Home, berths: &[Berth], errand: Errand) -> Result<Vec<Posting>> {
    let names = if berths.is_empty() { BTreeMap::new() } else { home.names_by_id() };
    let mut postings = Vec::new();
    for berth in berths {
        let game = names.get(&berth.game).and_then(|name| home.game(name).ok());
        let Some(game) = game.filter(|game| !game.record.away) else { continue };
        let is_done = !may_go_on(&game, home.now()) && berth.head == Some(game.log.head());
        // A club that has started again may have been restored to a time before the end.
        let is_unsure = is_done && berth.run != home.run_of(&berth.club);
        if (!is_done || is_unsure || errand.game.is_some()) && !home.is_solo(&game) {
            let afresh = errand.afresh || is_unsure;
            postings.push(posting(home, &game, berth, Errand { afresh, ..errand })?);
        }
    }
    Ok(postings)
}

/// Even a finished game is given its deck keys, and its referee's last word, for a while.
fn may_go_on(game: &MyGame, now: i64) -> bool {
    let played = game.log.game();
    let has_referee = !game.is_referee() && played.seats().iter().any(Seat::is_referee);
    let is_recent = game.log.entries().last().is_some_and(|last| now - last.time() < AFTERMATH);
    played.next().is_some() || is_recent && (has_referee || played.next_to_publish().is_some())
}

fn posting(home: &Home, game: &MyGame, berth: &Berth, errand: Errand) -> Result<Posting> {
    let slips =
        game.own_slips().map(Slip::line).filter(|slip| !berth.slips.contains(slip)).collect();
    // Until he has signed something, the club would not know him for a seat.
    let is_seated = !game.is_joining();
    let is_its_deputy = game.deputy().is_some_and(|card| card.is_for(berth.club.id()));

    let gives_deputy = is_its_deputy && !berth.is_deputy && home.may_give_deputy(berth)?;

    Ok(Posting {
        version: if errand.afresh || game.is_doubted() && errand.wait == 0 {
            0
        } else {
            berth.version
        },
        lines: if is_seated { game.log.text_from(berth.held(game)) } else { String::new() },
        slips,
        deputy: gives_deputy.then(|| home.deputy(game)).transpose()?,
        arrives: is_seated && !berth.present.contains_key(&game.record.seat),
        holiday: errand.holiday,
        vouches: game.is_whole(),
        ..reading(game, berth)
    })
}

pub(super) fn call(home: &Home, address: &str, call: &Signed, wait: u32) -> Result<Reply> {
    let body = json!(call).to_string();
    // A long log takes a while to carry and to check.
    let seconds = PATIENCE + wait + u32::try_from(body.len() / 20_000).unwrap_or_default();
    let answer = home.host().call(&format!("{address}{ROUTE}"), &body, seconds);
    let reply = answer.and_then(|text| {
        serde_json::from_str(&text).map_err(|_| "it does not answer as a club does".to_owned())
    });
    reply.map_err(|cause| {
        Failure::new(format!("the club at {address} cannot be used just now: {cause:.300}"))
            .hint(advice!("Nothing is lost. ", Hint::Send, " can pass the same turn on by mail."))
    })
}

/// A call that is not signed, and waits for nothing.
pub(super) fn enquire(home: &Home, address: &str, asked: &Call) -> Result<Reply> {
    call(home, address, &Signed::new(Call::PURPOSE, asked, None), 0)
}

pub(super) fn addressed_to(club: &KnownClub, now: i64) -> Call {
    Call { club: Some(club.card), at: now, code: club.code, ..Call::default() }
}

/// A posting that only asks for news.
pub(super) fn reading(game: &MyGame, berth: &Berth) -> Posting {
    Posting {
        game: Some(berth.game),
        link: berth.link,
        version: berth.version,
        events: game.log.entries().len(),
        head: Some(game.log.head()),
        ..Posting::default()
    }
}

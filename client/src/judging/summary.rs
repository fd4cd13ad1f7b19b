//! What one file of a folder is found to be.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pbem_core::{Fault, Game, Hash, Kind, Log, Outcome, Replay, Seat, Verdict, Viewer, judge};

use crate::failure::{Failure, Result};

use crate::parcels::unread::Hides;
use crate::parcels::wrapping::{self, Contents};
use crate::views::{finding, status};

/// As much of a sound log as is kept, so that a thousand fit in memory.
pub struct Summary {
    pub file: PathBuf,
    pub game: Hash,
    pub title: String,
    /// Half of each event's id, which is enough to tell whether one copy extends another.
    pub ids: Vec<[u8; 16]>,
    pub seats: Vec<Seat>,
    pub state: String,
    pub finished: bool,
    pub outcome: Option<Outcome>,
    /// Once play has ended, the sides that have a seal which is neither revealed nor waived.
    sealed: BTreeSet<String>,
    /// The seat whose foul secret ended the game just after this.
    pub fouled: Option<String>,
    /// The seats that have done more than join, or answer for dice.
    pub movers: BTreeSet<String>,
    /// When its last event says that it was signed.
    pub date: String,
    /// Each seat's [`role`].
    roles: Vec<(String, String)>,
}

pub enum Found {
    Sound(Summary),
    /// With the game up to it, if the fault is one that ends a game.
    Fault(Failure, Verdict, Option<Summary>),
    /// An archive or the like that pbem does not open, which may have a game in it.
    Unopened(Failure),
    NotALog,
}

impl Found {
    /// For a file that is not worth reading in full.
    pub fn passed_over(start: &[u8], name: &str) -> Self {
        match Contents::passed_over(start, name).and_then(|mut it| it.damage.pop()) {
            Some(unread) if unread.hides > Hides::Nothing => Self::Unopened(unread.failure),
            _ => Self::NotALog,
        }
    }

    /// A file that `is_named_so` is at fault if it is no log.
    pub fn of(file: &Path, bytes: Result<Vec<u8>>, is_named_so: bool) -> Self {
        // A zip of a whole round is a backup, and no fault.
        let is_zip = bytes.as_ref().is_ok_and(|bytes| bytes.starts_with(b"PK"));
        let harmless = &[wrapping::NO_TURN, wrapping::SEVERAL_GAMES][..1 + usize::from(is_zip)];
        let bytes = match bytes.map(|bytes| wrapping::one_log(bytes, None, &|_| true)) {
            Ok(Ok(carried)) => carried.proof_of_a_fork().unwrap_or(carried.log),
            Ok(Err(failure)) if !is_named_so && harmless.contains(&&*failure.reason) => {
                return Self::NotALog;
            }
            Ok(Err(failure)) | Err(failure) => {
                return Self::Fault(failure, Verdict::Unreadable, None);
            }
        };
        match judge(&bytes, Replay::default()) {
            Ok(log) => Self::Sound(summarise(file, &log)),
            Err(Fault { verdict: Verdict::Unreadable, at: Some(0), .. }) if !is_named_so => {
                Self::NotALog
            }
            Err(fault) => {
                let before = fault.ends_game.then(|| finding::before(&fault, &bytes)).flatten();
                let before = before.map(|log| Summary {
                    fouled: fault.seat().map(str::to_owned),
                    state: "A foul secret ended it, as a loss for its sealer's side.".to_owned(),
                    finished: true,
                    ..summarise(file, &log)
                });
                Self::Fault(fault.clone().into(), fault.verdict, before)
            }
        }
    }
}

impl Summary {
    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.name == name)
    }

    pub fn role(&self, name: &str) -> (String, String) {
        let place = self.seats.iter().position(|seat| seat.name == name);
        place.map(|place| self.roles[place].clone()).unwrap_or_default()
    }

    /// Or lost by a foul.
    pub fn is_forfeit(&self) -> bool {
        self.fouled.is_some() || self.seats.iter().any(|seat| seat.forfeited)
    }

    /// What the result gives a seat, in halves of a point. A foul secret loses the game for its
    /// sealer's side, whatever else happened, and a referee's leaves it with no result.
    pub fn halves(&self, seat: &Seat) -> Option<u32> {
        let fouler = self.seats.iter().find(|other| Some(&other.name) == self.fouled.as_ref());
        if let Some(fouler) = fouler {
            return (!fouler.is_referee()).then_some(2 * u32::from(fouler.side != seat.side));
        }
        Some(match &self.outcome.as_ref()?.winner {
            _ if seat.resigned => 0,
            None => 1,
            Some(side) => 2 * u32::from(*side == seat.side),
        })
    }

    /// A player who would score, but whose side has a secret still sealed. That could be a foul,
    /// so the result does not count yet.
    pub fn unchecked(&self) -> Option<&Seat> {
        let is_unchecked = |seat: &&Seat| {
            !seat.is_referee() && self.halves(seat) > Some(0) && self.sealed.contains(&seat.side)
        };
        self.seats.iter().find(is_unchecked).filter(|_| self.fouled.is_none())
    }
}

/// The scenario's side that a seat plays, and what it bid for that. Either may be empty.
pub fn role(game: &Game, name: &str) -> (String, String) {
    let side = game.seat(name).map(|seat| &*seat.side).filter(|side| *side != name);
    // Whoever loses the bidding has the side that is left, though he may never say so.
    let left = || {
        let taken =
            Vec::from_iter(game.seats().iter().filter_map(|seat| Some(game.role(&seat.name)?.0)));
        let mut sides = taken.first().and_then(|_| game.scenario().usual_sides(2).ok())?;
        sides.retain(|side| !taken.contains(&&**side));
        sides.pop().filter(|_| sides.is_empty())
    };
    match game.role(name) {
        Some((side, bid)) => (side.to_owned(), bid.to_owned()),
        None => (side.map(str::to_owned).or_else(left).unwrap_or_default(), String::new()),
    }
}

pub fn summarise(file: &Path, log: &Log) -> Summary {
    let game = log.game();
    let secrets = if game.has_ended() { game.secrets(&Viewer::default()) } else { Vec::new() };
    // One that is lost went with a key that the others agreed to replace, and cannot be waived.
    let unchecked = secrets.iter().filter(|it| it.revealed.or(it.waived).is_none() && !it.lost);
    let moves = log.entries().iter().filter(|it| !matches!(it.kind, Kind::Join | Kind::Dice));
    Summary {
        movers: BTreeSet::from_iter(moves.map(|it| &it.by)).into_iter().cloned().collect(),
        date: log.entries().last().map(|last| last.at.clone()).unwrap_or_default(),
        roles: game.seats().iter().map(|seat| role(game, &seat.name)).collect(),
        file: file.to_owned(),
        game: game.id(),
        title: game.title().to_owned(),
        ids: log.entries().iter().map(|entry| std::array::from_fn(|i| entry.id.0[i])).collect(),
        seats: game.seats().to_vec(),
        state: status::state(game),
        finished: game.next().is_none(),
        outcome: game.outcome(),
        sealed: unchecked.filter_map(|it| Some(game.seat(&it.by)?.side.clone())).collect(),
        fouled: None,
    }
}

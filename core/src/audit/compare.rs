//! How two sound logs stand to each other.

use std::cmp::Ordering;

use super::branch::Branch;
use crate::format::body::Dropped;
use crate::{Kind, Log};

/// How log A stands to log B.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// They have the same events.
    Same,
    /// A extends B.
    Ahead,
    /// B extends A.
    Behind,
    /// They part at events by different seats, and no player signed on both branches.
    Raced(Race),
    /// They part, and one seat signed on both branches.
    Forked(Fork),
    /// They have different starts, or different people took one open seat.
    DifferentGames,
}

/// One seat's two versions of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fork {
    /// The first place where the ids differ.
    pub at: usize,
    /// The seat that signed on both branches.
    pub by: String,
    /// Its events in A and in B that show it.
    #[doc(hidden)]
    pub signed: [usize; 2],
    /// The race that made the branches, unless the seat made them itself.
    #[doc(hidden)]
    pub race: Option<Race>,
}

/// The referee and the seat that had the move wrote on one `prev`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Race {
    /// The first place where the ids differ.
    pub at: usize,
    /// Whether a ruling on one branch has dropped the other.
    pub settled: bool,
    /// Whether A is the branch that was kept, or else the one that the referee should keep.
    pub keep_a: bool,
    /// The other branch.
    pub dropped: Dropped,
    /// What the other branch has that the ruling does not own to dropping, such as "dice".
    #[doc(hidden)]
    pub left_out: Vec<&'static str>,
}

impl Relation {
    /// The race at which the logs part, whether or not somebody then forked.
    #[doc(hidden)]
    pub fn race(&self) -> Option<&Race> {
        match self {
            Self::Raced(race) | Self::Forked(Fork { race: Some(race), .. }) => Some(race),
            _ => None,
        }
    }
}

/// Finds where two copies part, if they do, and who is at fault there.
pub fn compare(a: &Log, b: &Log) -> Relation {
    let Some([a, b]) = Branch::both(a, b) else {
        return match a.entries().len().cmp(&b.entries().len()) {
            Ordering::Equal => Relation::Same,
            Ordering::Greater => Relation::Ahead,
            Ordering::Less => Relation::Behind,
        };
    };
    let (at, by) = (a.first().seq, &a.first().by);
    let is_one_seat = *by == b.first().by;
    if at == 0 || is_one_seat && a.signing_key(by, at) != b.signing_key(by, at) {
        return Relation::DifferentGames;
    }
    // A referee's ruling can cross his own deputy's answer.
    if is_one_seat && a.first().by_deputy == b.first().by_deputy {
        return Relation::Forked(Fork { at, by: by.clone(), signed: [at, at], race: None });
    }
    let race = race(a, b);
    match forker(a, b) {
        Some((by, signed)) => Relation::Forked(Fork { at, by, signed, race: Some(race) }),
        None => Relation::Raced(race),
    }
}

fn race(a: Branch, b: Branch) -> Race {
    let ruled = match (a.settlement(), b.settlement()) {
        // The referee changed his mind. A ruling names the head that the other branch had then.
        (Some(on_a), Some(on_b)) => match (a.place(on_b.1.head), b.place(on_a.1.head)) {
            (Some(head), _) => Some(head < on_a.0),
            (_, Some(head)) => Some(head >= on_b.0),
            _ => None,
        },
        (on_a, on_b) => on_a.or(on_b).map(|_| on_a.is_some()),
    };
    // A ruling is easier to make again than a move.
    let weight = |it: Branch| (!it.dropped().holds.is_empty(), it.has("dice"), it.is_players());
    let keep_a = ruled.unwrap_or_else(|| weight(a) > weight(b));
    let (kept, other) = if keep_a { (a, b) } else { (b, a) };
    let ruling = kept.settlement().filter(|_| ruled.is_some());
    Race {
        at: a.first().seq,
        settled: ruled.is_some(),
        keep_a,
        dropped: other.dropped(),
        left_out: ruling.map(|(_, ruling)| other.left_out_of(ruling)).unwrap_or_default(),
    }
}

/// The player who was first to sign on both branches with no ruling to allow it, and those events.
fn forker(a: Branch, b: Branch) -> Option<(String, [usize; 2])> {
    let pairs = a.players().flat_map(|seat| {
        let on_b = b.decisions(seat);
        a.decisions(seat)
            .into_iter()
            .flat_map(move |x| on_b.clone().into_iter().map(move |y| (x, y)))
    });
    pairs
        .filter(|(x, y)| a.signing_key(&x.by, x.seq) == b.signing_key(&y.by, y.seq))
        .filter(|(x, y)| !a.frees(x.seq, b, y) && !b.frees(y.seq, a, x))
        .min_by_key(|(x, y)| x.seq.max(y.seq))
        .map(|(x, y)| (x.by.clone(), [x.seq, y.seq]))
}

impl Log {
    /// Whether `seat`, by signing next on this log, would fork a race that it has with `other`.
    #[doc(hidden)]
    pub fn would_fork(&self, other: &Self, seat: &str) -> bool {
        Branch::both(self, other).is_some_and(|[here, there]| {
            let is_bound = |event| !here.frees(self.entries().len(), there, event);
            here.first().by != there.first().by
                && here.players().any(|player| player == seat)
                && there.decisions(seat).into_iter().any(is_bound)
        })
    }

    /// The events from `seq` on, as a ruling that drops them must describe them.
    #[doc(hidden)]
    pub fn dropped_from(&self, seq: usize) -> Dropped {
        let has = |kind: &&str| self.entries().iter().skip(seq).any(|entry| entry.counts_as(kind));
        let holds = Dropped::KINDS.into_iter().filter(has).map(str::to_owned).collect();
        Dropped { head: self.head(), from: seq, holds }
    }

    /// Whether dice were answered, a secret revealed or play ended, in event `seq` or after it.
    #[doc(hidden)]
    pub fn decided_from(&self, seq: usize) -> bool {
        let mut since = self.entries().iter().skip(seq);
        since.any(|entry| entry.kind == Kind::Dice || entry.counts_as("reveal"))
            || self.game().ended.is_some_and(|end| end >= seq)
    }
}

//! How two sound logs stand to each other.

use std::cmp::Ordering;

use crate::game::Remark;
use crate::log::body::Dropped;
use crate::{Entry, Log};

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
    /// They part at events by different seats.
    Raced(Race),
    /// They part at events by one seat.
    Forked(Fork),
    /// They have different starts, or different people took one open seat.
    DifferentGames,
}

/// Two events with one `prev` and one signer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fork {
    /// The first place where the ids differ.
    pub at: usize,
    /// The seat that signed both.
    pub by: String,
}

/// The referee and the seat that had the move wrote on one `prev`. Nobody is at fault.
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
}

/// Finds where two copies part, if they do, and who signed there.
pub fn compare(a: &Log, b: &Log) -> Relation {
    let parting = a.entries().iter().zip(b.entries()).find(|(a, b)| a.id != b.id);
    let Some((ours, theirs)) = parting else {
        return match a.entries().len().cmp(&b.entries().len()) {
            Ordering::Equal => Relation::Same,
            Ordering::Greater => Relation::Ahead,
            Ordering::Less => Relation::Behind,
        };
    };
    let signing_key = |log: &Log| Some(log.game().seat(&ours.by)?.card_at(ours.seq)?.sign);
    if ours.seq == 0 || signing_key(a) != signing_key(b) {
        Relation::DifferentGames
    } else if ours.by == theirs.by {
        Relation::Forked(Fork { at: ours.seq, by: ours.by.clone() })
    } else {
        Relation::Raced(race(a, b, ours))
    }
}

fn race(a: &Log, b: &Log, parting: &Entry) -> Race {
    let at = parting.seq;
    let branch = |log: &Log| {
        let held = Dropped::KINDS
            .iter()
            .filter(|kind| log.entries()[at..].iter().any(|entry| entry.kind == **kind));
        Dropped { head: log.head(), from: at, holds: held.map(|kind| kind.to_string()).collect() }
    };
    let settles = |log: &Log| {
        log.game()
            .remarks()
            .iter()
            .any(|remark| matches!(remark, Remark::Dropped { branch, .. } if branch.from == at))
    };
    let (branch_a, branch_b, settled) = (branch(a), branch(b), settles(a) != settles(b));
    let keep_a = match (branch_a.holds.is_empty(), branch_b.holds.is_empty()) {
        _ if settled => settles(a),
        (false, true) => true,
        (true, false) => false,
        // A ruling is easier to make again than a move.
        _ => a.game().seat(&parting.by).is_some_and(|seat| !seat.is_referee()),
    };
    Race { at, settled, keep_a, dropped: if keep_a { branch_b } else { branch_a } }
}

//! How two sound logs stand to each other.

use crate::Log;

/// How log A stands to log B.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    Same,
    /// A extends B.
    Ahead,
    /// B extends A.
    Behind,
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

pub fn compare(a: &Log, b: &Log) -> Relation {
    let parting = a.entries().iter().zip(b.entries()).find(|(a, b)| a.id != b.id);
    let Some((ours, _)) = parting else {
        return match a.entries().len().cmp(&b.entries().len()) {
            std::cmp::Ordering::Equal => Relation::Same,
            std::cmp::Ordering::Greater => Relation::Ahead,
            std::cmp::Ordering::Less => Relation::Behind,
        };
    };
    let signing_key = |log: &Log| Some(log.game().seat(&ours.by)?.card?.sign);
    if ours.seq == 0 || signing_key(a) != signing_key(b) {
        return Relation::DifferentGames;
    }
    Relation::Forked(Fork { at: ours.seq, by: ours.by.clone() })
}

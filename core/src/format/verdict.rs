//! What a verifier finds.

use std::fmt;

use serde::Serialize;

use crate::Refusal;
use crate::crypto::{Hash, KeyCard};

/// What a file is found to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Event 0 names a format, rules or revision that this version does not know.
    TooNew,
    /// Not a log, a line that is not an event, or past a size limit.
    Unreadable,
    /// Changed after signing, by accident or not. It names nobody.
    Altered,
    /// A properly signed event that breaks the format or the rules.
    Foul,
    /// A proof that one seat signed two versions of a game.
    Forked,
    /// Every event holds.
    Sound,
}

/// The first thing wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Fault {
    /// Never [`Verdict::Sound`].
    pub verdict: Verdict,
    /// The faulty event's place, from 0.
    pub at: Option<usize>,
    /// The seat at fault and its card, in a foul or a fork.
    pub by: Option<Box<(String, KeyCard)>>,
    /// What is wrong, as a clause.
    pub reason: String,
    /// Whether it is a sealer's foul, found at the reveal: it cannot be replaced, and his side loses.
    pub ends_game: bool,
    /// The game's id, if event 0 holds.
    pub game: Option<Hash>,
}

impl Fault {
    pub(crate) fn unreadable(reason: &str) -> Self {
        Self { at: None, ..Self::at(Verdict::Unreadable, 0, reason.to_owned()) }
    }

    pub(crate) fn at(verdict: Verdict, seq: usize, reason: String) -> Self {
        Self { verdict, at: Some(seq), by: None, reason, ends_game: false, game: None }
    }

    pub(crate) fn foul(seq: usize, seat: &str, card: KeyCard, refusal: Refusal) -> Self {
        Self::at(Verdict::Foul, seq, refusal.reason).naming(seat, card)
    }

    pub(crate) fn naming(self, seat: &str, card: KeyCard) -> Self {
        Self { by: Some(Box::new((seat.to_owned(), card))), ..self }
    }

    pub(crate) fn in_game(self, game: Hash) -> Self {
        Self { game: Some(game), ..self }
    }

    /// The seat at fault, if the verdict names one.
    pub fn seat(&self) -> Option<&str> {
        self.by.as_ref().map(|by| by.0.as_str())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reason, seat) = (&self.reason, self.seat().unwrap_or_default());
        match (self.verdict, self.at) {
            (Verdict::Unreadable, Some(at)) if at > 0 => {
                write!(f, "event {at} cannot be read: {reason}")
            }
            (Verdict::Altered, Some(at)) => {
                write!(f, "the log was changed after signing, at event {at}: {reason}")
            }
            (Verdict::Foul, Some(at)) => write!(f, "event {at} shows a foul by {seat}: {reason}"),
            (Verdict::Forked, _) => f.write_str(reason),
            _ => write!(f, "the log cannot be read: {reason}"),
        }
    }
}

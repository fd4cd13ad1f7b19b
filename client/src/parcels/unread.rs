//! The parts of a file that gave no turn, and how much each matters.

use pbem_core::{Hash, Skim};

use crate::failure::Failure;

/// Something damaged, or left unopened.
#[derive(Clone)]
pub struct Unread {
    pub failure: Failure,
    pub hides: Hides,
    pub claim: Option<Claim>,
}

/// What a part that was not read may have in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hides {
    /// A picture or a document.
    Nothing,
    /// An archive, or damage to what seems to be a quotation.
    PerhapsATurn,
    ATurn,
}

/// What the line above a damaged block says that it held. Anyone can write anything there.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    /// The start of the game's id.
    pub game: String,
    pub last: usize,
}

impl Claim {
    pub fn is_of(&self, game: Hash) -> bool {
        game.to_string().starts_with(&self.game)
    }
}

impl Unread {
    pub fn new(hides: Hides, failure: Failure) -> Self {
        Self { failure, hides, claim: None }
    }

    /// Whether one of these logs has all that it held.
    pub fn is_outrun_by(&self, logs: &[Skim]) -> bool {
        let has_it =
            |claim: &Claim| logs.iter().any(|log| claim.is_of(log.game) && claim.last < log.events);
        self.claim.as_ref().is_some_and(has_it)
    }

    /// For when a sound turn stands where the latest would. A claim speaks for itself.
    pub fn play_down(&mut self) {
        if self.claim.is_none() {
            self.hides = self.hides.min(Hides::PerhapsATurn);
        }
    }
}

/// The reason and the advice on one line, for what is no error.
pub fn note(label: &str, failure: &Failure) -> String {
    let advice = failure.hints.first().map(ToString::to_string).unwrap_or_default();
    format!("{label}: {}. {advice}", failure.reason)
}

//! One of VASSAL's pieces, at one moment.

use std::sync::Arc;

use pbem_table::table::stage::Cover;

use crate::module::kind::Kind;
use crate::module::traits::{Nature, id_of};

pub type Id = Arc<str>;

/// What our stand-ins have for a slot's number, and what the ids of our markers start with.
pub const OURS: &str = "pbem";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub window: usize,
    pub at: [i32; 2],
    /// Its deck, among the layout's.
    pub pile: Option<usize>,
}

#[derive(Clone)]
pub struct Piece {
    pub kind: Arc<Kind>,
    /// One for each trait. The innermost has only what `place` says, so it is left empty.
    pub states: Arc<[String]>,
    pub place: Option<Place>,
    /// Which of the traits that VASSAL spells are the kind's, and not comments.
    pub(super) spelt: Arc<[bool]>,
    /// The stack or deck that it moves with.
    pub(super) holder: Option<Id>,
    /// It lies over any piece with a lower one.
    pub(super) tick: usize,
}

/// Whether such a trait's state starts with a password, or else with `null`.
pub fn has_an_owner(id: &str) -> bool {
    matches!(id, "obs" | "conceal" | "hide")
}

impl Piece {
    pub fn is_a_stand_in(&self) -> bool {
        self.kind.slot.is_empty()
    }

    pub fn name(&self) -> &str {
        self.kind.name()
    }

    fn owner(&self, is_hidden: bool) -> Option<&str> {
        let traits = self.kind.traits.iter().map(|it| it.id()).zip(&*self.states);
        let those = traits.filter(|&(id, _)| has_an_owner(id) && (id == "hide") == is_hidden);
        those.map(|it| if is_hidden { it.1 } else { id_of(it.1) }).find(|it| *it != "null")
    }

    pub fn is_masked(&self) -> bool {
        self.owner(false).is_some()
    }

    /// The password or side of whoever has hidden or masked it.
    pub fn keeper(&self) -> Option<&str> {
        self.owner(true).or(self.owner(false))
    }

    pub fn cover(&self) -> Cover {
        match self.owner(true) {
            Some(_) => Cover::Hidden,
            None if self.is_masked() => Cover::Concealed,
            None => Cover::Open,
        }
    }

    /// Whether it differs in more than its place and the marks that a move leaves.
    pub fn is_altered(&self, was: &Self) -> bool {
        let mut traits = self.kind.natures().zip(self.states.iter().zip(&*was.states));
        let is_kept = |nature: &Nature| {
            matches!(
                nature,
                Nature::Layer(_) | Nature::Rotator { .. } | Nature::Label(_) | Nature::Variable(_)
            )
        };
        self.cover() != was.cover() || traits.any(|(nature, (a, b))| a != b && is_kept(nature))
    }
}

//! What came of taking something in, for a front end to tell.

use std::collections::BTreeSet;

use pbem_core::{Advice, Hash};

use crate::failure::Failure;
use crate::records::MyGame;

/// All that came of some parcels.
#[derive(Default)]
pub struct Received {
    pub arrivals: Vec<Arrival>,
    /// The games of which the player should ask for the rest.
    pub lacking: BTreeSet<Hash>,
    /// The names of the games whose whole log another player asks for.
    pub asked_for: BTreeSet<String>,
    pub notes: Vec<Advice>,
    pub failures: Vec<Failure>,
    /// Whether the home itself failed, so that the same parcels are worth another try.
    pub unfinished: bool,
    /// Whether a club that the player uses could not be reached.
    pub is_club_down: bool,
}

impl Received {
    pub fn note(&mut self, note: impl Into<Advice>) {
        self.notes.push(note.into());
    }

    pub fn fail(&mut self, failure: Failure) {
        self.failures.push(failure);
    }

    /// Tells of a failure after which the same is worth another try.
    pub(crate) fn cut_short(&mut self, failure: Failure) {
        self.failures.push(failure);
        self.unfinished = true;
    }

    /// Keeps one arrival a game.
    pub fn add(&mut self, mut arrival: Arrival) {
        let same = |earlier: &mut Arrival| earlier.game.name == arrival.game.name;
        arrival.fresh |= self.arrivals.extract_if(.., same).any(|earlier| earlier.fresh);
        self.arrivals.push(arrival);
    }

    /// Has any arrival of this game tell of it as it now is.
    pub fn update(&mut self, game: &MyGame) {
        let same = self.arrivals.iter_mut().filter(|it| it.game.name == game.name);
        same.for_each(|arrival| arrival.game = game.clone());
    }

    /// Adds what came of later parcels.
    pub fn absorb(&mut self, later: Self) {
        later.arrivals.into_iter().for_each(|arrival| self.add(arrival));
        self.lacking.extend(later.lacking);
        self.asked_for.extend(later.asked_for);
        self.notes.extend(later.notes);
        self.failures.extend(later.failures);
        self.unfinished |= later.unfinished;
        self.is_club_down |= later.is_club_down;
    }
}

/// One game, after its parcels.
pub struct Arrival {
    pub game: MyGame,
    /// Whether any of them moved it on.
    pub fresh: bool,
}

//! The changing part of a game, as a snapshot keeps it.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::SeatId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::asks::OpenAsk;
use super::decks::Decks;
use super::ending::Ending;
use super::history::History;
use super::ledger::Seals;
use super::offers::OpenOffer;
use super::position::Position;
use super::rounds::Rounds;
use super::seats::Seats;
use super::{Game, Remark};
use crate::crypto::Hash;

/// Takes the members that are kept just as they are, so that each is listed once.
macro_rules! saved {
    ($($member:ident: $type:ty),+) => {
        #[derive(Serialize, Deserialize)]
        pub(crate) struct Saved {
            $($member: $type,)+
            position: Value,
            hidden: BTreeMap<String, usize>,
            public: BTreeSet<String>,
        }

        impl Game {
            pub(crate) fn save(&self) -> Saved {
                // Every member is named, so that a new one cannot be forgotten.
                let Self {
                    $($member,)+ position, fresh: _, title: _, scenario: _, dice_from: _, days_per_move: _,
                    format: _, pack: _,
                } = self.clone();
                let Position { rules, hidden, public } = position;
                Saved { $($member,)+ position: rules.save(), hidden, public }
            }

            /// Brings a game that has just started to where `saved` was taken.
            pub(crate) fn restore(mut self, saved: Saved) -> Option<Self> {
                self.position.rules.restore(saved.position).ok()?;
                (self.position.hidden, self.position.public) = (saved.hidden, saved.public);
                Some(Self { $($member: saved.$member,)+ ..self })
            }
        }
    };
}

saved! {
    id: Hash, seats: Seats, events: usize, mover: Option<SeatId>, ask: Option<OpenAsk>,
    offer: Option<OpenOffer>, seals: Seals, ending: Option<Ending>, ended: Option<usize>,
    history: History, rolled: usize, remarks: Vec<Remark>, together: bool, rounds: Rounds,
    carried: BTreeSet<Hash>, decks: Decks
}

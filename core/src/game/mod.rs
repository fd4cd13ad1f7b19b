//! Replay: seats, the move, asks, seals and offers.

mod asks;
pub(crate) mod decks;
mod ending;
mod history;
mod joining;
mod ledger;
mod naming;
mod offers;
mod play;
mod position;
mod rounds;
mod rulings;
mod saved;
mod seals;
mod seats;
mod showing;
mod slips;
mod start;
mod substitutes;
mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use naming::Names;
use pbem_ruleset::{SeatId, Waiting};
pub(crate) use play::{Breach, GameEvent};
pub(crate) use rounds::orders_label;
pub use rulings::Remark;
pub(crate) use saved::Saved;
pub(crate) use seats::REFEREE;
pub use seats::Seat;
pub(crate) use showing::showing;
pub(crate) use substitutes::MOST_BOXES;

pub use view::{Awaited, SecretView, Sight, Viewer};

use crate::Scenario;
use crate::crypto::Hash;
use crate::format::body::DiceFrom;

/// The public state of a game after some event.
#[derive(Clone)]
pub struct Game {
    id: Hash,
    format: i64,
    /// Whether the seats join by slips, all at once.
    together: bool,
    title: String,
    scenario: Arc<Scenario>,
    dice_from: DiceFrom,
    days_per_move: Option<u16>,
    pub(crate) seats: seats::Seats,
    /// How many events have been played, which is the next one's `seq`.
    pub(crate) events: usize,
    pub(crate) mover: Option<SeatId>,
    ask: Option<asks::OpenAsk>,
    offer: Option<offers::OpenOffer>,
    pub(crate) seals: ledger::Seals,
    ending: Option<ending::Ending>,
    /// The event that ended play.
    pub(crate) ended: Option<usize>,
    pub(crate) position: position::Position,
    /// The position as it was laid out.
    fresh: Arc<position::Position>,
    history: history::History,
    rolled: usize,
    remarks: Vec<Remark>,
    rounds: rounds::Rounds,
    /// The ids of the slips that have been carried.
    carried: BTreeSet<Hash>,
    pub(crate) pack: Arc<decks::Pack>,
    pub(crate) decks: decks::Decks,
}

impl Game {
    /// The id of event 0.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The format of its log.
    pub fn format(&self) -> i64 {
        self.format
    }

    /// What its creator called it.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The scenario that event 0 embeds.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Who answers an ask.
    pub fn dice_from(&self) -> DiceFrom {
        self.dice_from
    }

    /// The time allowed for a move, which nothing enforces.
    pub fn days_per_move(&self) -> Option<u16> {
        self.days_per_move
    }

    /// All that a judge should know happened outside ordinary play.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// In the order of event 0.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The seat of that name.
    pub fn seat(&self, name: &str) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.name == name)
    }

    /// The seat that must write the next event, or `None` once the game is finished.
    pub fn next(&self) -> Option<&str> {
        self.mover.map(|seat| self.seats.name(seat))
    }

    /// Whether no rules are enforced.
    pub fn is_open_table(&self) -> bool {
        self.position.waiting() == Waiting::Anything
    }

    /// Whether it has pieces that the players handle as they like.
    #[doc(hidden)]
    pub fn has_pieces(&self) -> bool {
        self.position.rules.has_pieces()
    }

    /// How many rolls have been derived from their proofs. A secret one counts once revealed.
    pub fn rolls(&self) -> usize {
        self.rolled
    }
}

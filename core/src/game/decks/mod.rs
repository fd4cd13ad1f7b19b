//! Cards with no dealer. Where they lie can be taken back; what has been unlocked cannot.

mod consent;
mod dealing;
mod debts;
mod keys;
mod layout;
mod requests;
mod searches;
mod shuffling;
mod unlocking;
mod view;

use std::collections::BTreeMap;

pub(crate) use consent::{allowance_words, refusal_words};
pub(crate) use debts::Debt;
pub(crate) use layout::{DISCARD, FACE_DOWN, hand_of};
use layout::{Layout, Shift};
use pbem_ruleset::SeatId;
use pbem_ruleset::deck::Deck;
pub(crate) use requests::SEARCH;
pub use requests::{Leave, UnlockRequest};
pub(crate) use searches::{BROUGHT, Search};
use serde::{Deserialize, Serialize};
pub(crate) use view::Eyes;
pub use view::{CardRecord, CardTable};

use crate::crypto::Hex;
use crate::crypto::deck::{self, Locked, Word};

/// The cards as the scenario lists them.
pub(crate) struct Pack {
    pub decks: BTreeMap<String, Deck>,
    /// The name and text of each face.
    faces: Vec<(String, Option<String>)>,
    by_point: BTreeMap<Word, usize>,
    /// Whether the players keep their deck keys from the referee.
    private_hands: bool,
}

impl Pack {
    pub fn new(decks: BTreeMap<String, Deck>, private_hands: bool) -> Self {
        let faces: Vec<_> = (decks.values())
            .flat_map(|deck| deck.cards.iter().map(|it| (it.clone(), deck.text.get(it).cloned())))
            .collect();
        let by_point = (0..faces.len()).map(|face| (deck::face(face), face)).collect();
        Self { decks, faces, by_point, private_hands }
    }

    /// The deck that lists a face.
    pub fn deck_of(&self, face: usize) -> Option<&str> {
        let mut end = 0;
        self.decks.iter().find_map(|(name, deck)| {
            end += deck.cards.len();
            (face < end).then_some(&**name)
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.faces.iter().map(|(name, _)| &**name)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Decks {
    locks: BTreeMap<SeatId, Lock>,
    /// By number. Each whole shuffle makes new ones, and no number is used again.
    cards: Vec<PlayingCard>,
    pub layout: Layout,
    /// All that has changed the layout and still stands, each with its event.
    shifts: Vec<(usize, Shift)>,
    /// For each pile that is being shuffled, who has added his shuffle, and what the last made.
    passes: BTreeMap<String, (Vec<SeatId>, Vec<Locked>)>,
    consent: consent::Consent,
}

/// One player's lock on every card.
#[derive(Clone, Serialize, Deserialize)]
struct Lock {
    nonce: Hex<16>,
    key: Word,
    /// The event that published its secret, and that secret.
    published: Option<(usize, Word)>,
    /// The event that sealed its secret for the referee.
    lodged: Option<usize>,
}

/// A card between two shuffles.
#[derive(Clone, Serialize, Deserialize)]
struct PlayingCard {
    locked: Locked,
    /// The public unlocks: the event of each, and its share.
    shares: BTreeMap<SeatId, (usize, Word)>,
    /// The event from which each seat's unlock has been owed, and so could have been put in a slip.
    owed: BTreeMap<SeatId, usize>,
    /// The first to have it in hand. His unlock is what keeps it from everyone else.
    keeper: Option<SeatId>,
    /// The seats that have been given that unlock, each with the seal that holds it.
    told: BTreeMap<SeatId, usize>,
    /// The last event that put it in a hand, or face up.
    seen: Option<usize>,
    /// The events that moved, unlocked or showed it.
    events: Vec<usize>,
    /// Once everyone can read it: the event from which they can, and its face.
    face: Option<(usize, usize)>,
}

impl PlayingCard {
    fn new(locked: Locked) -> Self {
        let (shares, owed, told, events) = Default::default();
        Self { locked, shares, owed, keeper: None, told, seen: None, events, face: None }
    }
}

impl Decks {
    pub fn new(pack: &Pack) -> Self {
        let mut points: Vec<_> =
            pack.by_point.iter().map(|(point, face)| (*face, *point)).collect();
        points.sort_unstable();
        let known = |(face, point)| PlayingCard {
            face: Some((0, face)),
            ..PlayingCard::new(Locked::known(point))
        };
        let (cards, (locks, shifts, passes, consent)) =
            (points.into_iter().map(known).collect(), Default::default());
        Self { locks, cards, layout: Layout::new(pack), shifts, passes, consent }
    }

    fn shift(&mut self, seq: usize, shift: Shift) {
        self.layout.take(&shift);
        self.shifts.push((seq, shift));
    }

    fn ends_a_shuffle(&self, event: usize) -> bool {
        let first = self.shifts.partition_point(|(at, _)| *at < event);
        let mut shifts = self.shifts[first..].iter().take_while(|(at, _)| *at == event);
        shifts.any(|(_, shift)| matches!(shift, Shift::Shuffled(..)))
    }

    /// Whether the seat has a deck key that is not yet published.
    pub fn is_secret(&self, seat: SeatId) -> bool {
        self.locks.get(&seat).is_some_and(|lock| lock.published.is_none())
    }

    /// The seats whose locks still keep a card from the public.
    pub fn lacking(&self, card: usize) -> Vec<SeatId> {
        let card = &self.cards[card];
        let is_lacking = |seat: &SeatId| self.is_secret(*seat) && !card.shares.contains_key(seat);
        self.locks.keys().copied().filter(|seat| card.face.is_none() && is_lacking(seat)).collect()
    }

    /// Whether there is such a card, and the log has no unlock of it by that seat.
    pub fn lacks(&self, card: usize, seat: SeatId) -> bool {
        self.cards.get(card).is_some_and(|card| !card.shares.contains_key(&seat))
    }

    /// Whether a seat has the unlock that the card's keeper holds back.
    pub fn has_last_unlock(&self, card: usize, seat: SeatId) -> bool {
        self.cards[card].keeper == Some(seat) || self.cards[card].told.contains_key(&seat)
    }

    pub fn keeper(&self, card: usize) -> Option<SeatId> {
        self.cards[card].keeper
    }
}

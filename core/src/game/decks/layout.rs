//! Where the cards lie.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::SeatId;
use serde::{Deserialize, Serialize};

use super::Pack;
use crate::format::cards::Route;

/// Where a writer puts a card that is played or discarded, unless the player names a pile.
pub(crate) const DISCARD: &str = "discard";
/// Where cards wait to be turned up together.
pub(crate) const FACE_DOWN: &str = "face-down";

pub(crate) fn hand_of(seat: &str) -> String {
    format!("@{seat}")
}

/// The seat whose hand a pile is.
pub(super) fn owner_of(pile: &str) -> Option<&str> {
    pile.strip_prefix('@')
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub piles: BTreeMap<String, Pile>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pile {
    /// From the top.
    pub cards: Vec<Lying>,
    pub is_shuffling: bool,
    /// The deals that wait for its shuffle, each with its number of cards.
    pub waiting: Vec<(Order, usize)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lying {
    pub card: usize,
    pub is_up: bool,
    /// `None` if it has lain here since a shuffle.
    pub came: Option<Came>,
    pub meddling: Meddling,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Came {
    pub by: SeatId,
    pub from: String,
    /// The event that dealt it.
    pub at: usize,
    pub way: Way,
    /// As it was before this deal.
    pub meddling: Meddling,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Way {
    /// From the top of a pile, where it had lain since a shuffle.
    Drawn,
    /// Played face down by this seat, and turned up with one from every other.
    Shown(SeatId),
    Picked,
}

/// The seats that have moved a card unseen, or any that was shuffled with it. For all that the
/// others know, it is one of their own secrets.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Meddling {
    /// A bit for each.
    seats: u32,
    /// The last event in which one did.
    pub last: usize,
}

impl Meddling {
    pub fn by(seat: SeatId, event: usize) -> Self {
        Self { seats: 1 << seat, last: event }
    }

    pub fn and(self, other: Self) -> Self {
        Self { seats: self.seats | other.seats, last: self.last.max(other.last) }
    }

    pub fn has(self, seat: SeatId) -> bool {
        self.seats & 1 << seat != 0
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Order {
    pub by: SeatId,
    pub route: Route,
}

/// A change to the layout. A takeback makes the earlier ones again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Shift {
    /// Each card as it comes to lie.
    Dealt(Order, Vec<Lying>),
    /// Cards have been taken unseen out of a shuffled pile, and not drawn.
    Stripped(String, Meddling),
    Waits(Order, usize),
    Shuffling(String),
    /// The pile's cards give way to new ones, numbered from this.
    Shuffled(String, usize),
}

fn afresh(cards: std::ops::Range<usize>, is_up: bool, meddling: Meddling) -> Vec<Lying> {
    cards.map(|card| Lying { card, is_up, came: None, meddling }).collect()
}

impl Layout {
    pub fn new(pack: &Pack) -> Self {
        let mut end = 0;
        let piles = pack.decks.iter().map(|(name, deck)| {
            end += deck.cards.len();
            let cards = afresh(end - deck.cards.len()..end, deck.aside, Meddling::default());
            (name.clone(), Pile { cards, is_shuffling: !deck.aside, waiting: Vec::new() })
        });
        Self { piles: piles.collect() }
    }

    /// A pile that has yet to be made has none.
    pub fn cards_in(&self, pile: &str) -> &[Lying] {
        self.piles.get(pile).map_or(&[], |pile| &pile.cards)
    }

    pub fn is_shuffling(&self, pile: &str) -> bool {
        self.piles.get(pile).is_some_and(|pile| pile.is_shuffling)
    }

    pub fn find(&self, card: usize) -> Option<(&str, &Lying)> {
        let mut piles = self.piles.iter();
        piles.find_map(|(name, it)| Some((&**name, it.cards.iter().find(|it| it.card == card)?)))
    }

    fn pile(&mut self, name: &str) -> &mut Pile {
        self.piles.entry(name.to_owned()).or_default()
    }

    pub(super) fn take(&mut self, shift: &Shift) {
        match shift {
            Shift::Dealt(Order { route: Route { from, to, .. }, .. }, cards) => {
                let gone: BTreeSet<_> = cards.iter().map(|lying| lying.card).collect();
                self.pile(from).cards.retain(|lying| !gone.contains(&lying.card));
                let pile = &mut self.pile(to).cards;
                let at = if owner_of(to).is_some() { pile.len() } else { 0 };
                pile.splice(at..at, cards.iter().cloned());
            }
            Shift::Stripped(pile, meddling) => {
                for lying in self.pile(pile).cards.iter_mut().filter(|it| it.came.is_none()) {
                    lying.meddling = lying.meddling.and(*meddling);
                }
            }
            Shift::Waits(order, count) => {
                self.pile(&order.route.to);
                self.pile(&order.route.from).waiting.push((order.clone(), *count));
            }
            Shift::Shuffling(pile) => self.pile(pile).is_shuffling = true,
            Shift::Shuffled(pile, first) => {
                let pile = self.pile(pile);
                let each = pile.cards.iter().map(|lying| lying.meddling);
                let meddling = each.fold(Meddling::default(), Meddling::and);
                let cards = afresh(*first..first + pile.cards.len(), false, meddling);
                *pile = Pile { cards, ..Pile::default() };
            }
        }
    }
}

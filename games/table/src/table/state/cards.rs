//! What the table knows of the cards. The game deals them, and tells it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pbem_ruleset::deck::is_on_a_map;
use pbem_ruleset::{CardView, Outlook};
use serde::{Deserialize, Serialize};

use super::{Id, Showing, Table, is_default};
use crate::table::scenario::{Spot, Values};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cards {
    /// How many numbers have been used.
    pub numbers: usize,
    /// By number.
    pub each: BTreeMap<usize, CardState>,
    /// The faces of the tokens, and the numbers of those that stand for nothing.
    pub tokens: Range<usize>,
    pub blank: BTreeSet<usize>,
    /// The piece that each other token stands for, by its face.
    pub ties: BTreeMap<usize, Id>,
    /// For the first number of each deck and each shuffle, the faces of the decks that went into it.
    pub mixtures: BTreeMap<usize, Vec<Range<usize>>>,
}

/// It lasts until the card is shuffled.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CardState {
    #[serde(skip_serializing_if = "is_default")]
    pub is_on_a_map: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub spot: Option<Spot>,
    /// If it was public when it was last dealt.
    pub face: Option<usize>,
    pub height: u64,
    pub facing: i32,
    pub faces: Vec<u8>,
    pub values: Values,
    /// The last pile that it came from which has a back.
    pub back: Option<String>,
}

/// A card that has a place on a map.
#[derive(Clone, Copy)]
pub struct LaidCard<'a> {
    pub card: &'a CardView,
    pub state: &'a CardState,
    pub spot: Spot,
}

impl Table {
    /// From the bottom up.
    pub fn cards_on_maps<'a>(&'a self, outlook: &'a Outlook) -> Vec<LaidCard<'a>> {
        let cards =
            outlook.piles.iter().filter(|it| is_on_a_map(&it.name)).flat_map(|it| &it.cards);
        let laid = cards.filter_map(|card| {
            let state = self.now.cards.each.get(&card.number)?;
            Some(LaidCard { card, state, spot: state.spot? })
        });
        let mut laid = Vec::from_iter(laid);
        laid.sort_by_key(|it| it.state.height);
        laid
    }

    /// The faces of the decks that a card may be of, for all that everyone knows.
    pub fn decks_of(&self, card: usize) -> &[Range<usize>] {
        let cards = &self.now.cards;
        let known = cards.each.get(&card).and_then(|it| it.face);
        cards.mixtures.range(..=known.unwrap_or(card)).next_back().map_or(&[], |it| it.1)
    }

    /// The piece that a token stands for, if the viewer can read it.
    pub fn tied_to(&self, card: &CardView) -> Option<Id> {
        self.now.cards.ties.get(&card.face?).copied()
    }

    /// How a card looks, if the viewer can read it and it has a counter.
    pub fn card_showing<'a>(
        &'a self,
        card: &CardView,
        outlook: &'a Outlook,
    ) -> Option<Showing<'a>> {
        if let Some(piece) = self.tied_to(card).and_then(|id| self.now.pieces.get(&id)) {
            let counter = self.counter(piece.look.counter, outlook)?;
            return Some(self.showing(counter, &piece.look.faces, &piece.values));
        }
        let (counter, usual) =
            (self.scenario.counter(self.counter_of(card)?), CardState::default());
        let state = self.now.cards.each.get(&card.number).unwrap_or(&usual);
        Some(self.showing(counter, &state.faces, &state.values))
    }

    /// The number of the counter that a card looks like, if the viewer can read it.
    pub fn counter_of(&self, card: &CardView) -> Option<usize> {
        self.scenario.number(self.scenario.cards.get(card.name.as_ref()?)?).ok()
    }
}

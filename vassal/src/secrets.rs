//! Keeping a saved game's secrets out of its scenario, which everyone reads.

use std::collections::BTreeMap;

use crate::counters::Look;
use crate::saved::Deck;
use crate::scenario::Lot;

/// What was kept out. Not how much, since whoever imports a game is one of its players.
#[derive(Default)]
pub struct Withheld {
    pieces: bool,
    /// Whether any card went into another pile than it lay in.
    cards: bool,
}

impl Withheld {
    pub fn sentences(&self, title: &str) -> impl Iterator<Item = String> {
        let pieces = self.pieces.then(|| format!(
            "\"{title}\" has secrets, and they are LEFT OUT, since everyone reads a scenario: masked, concealed \
            and invisible pieces, the hands, and all in private windows. Each player puts his own pieces back \
            from the tray, concealed or hidden."
        ));
        let cards = self.cards.then(|| format!(
            "In \"{title}\", the cards in hand and face down are shuffled into one deck for each back, or the deck \
            would show which are missing from it. Deal again, or finish those hands in VASSAL first."
        ));
        pieces.into_iter().chain(cards)
    }
}

fn back(look: &Look) -> Option<String> {
    look.counter["back"].as_str().map(str::to_owned)
}

fn is_face_down(lot: &Lot) -> bool {
    lot.deck.as_ref().is_some_and(|deck| deck.is_face_down)
}

/// Takes every secret out of the lots. `start` has the module's own decks.
///
/// A scenario lists each deck's cards, and the whole pack is no secret. So a card that is merely
/// dropped is given away by its absence, and so is which of two face-down piles has it.
pub fn withhold(lots: &mut [Lot], start: &[(&Deck, Vec<Look>)]) -> Withheld {
    let pack = |looks: &[Look]| {
        let mut pack = Vec::from_iter(looks.iter().map(|look| look.counter["layers"].to_string()));
        pack.sort();
        pack
    };
    let is_untouched = |lot: &Lot| {
        let is_named = |deck: &Deck| lot.deck.as_ref().is_some_and(|it| it.name == deck.name);
        start.iter().any(|(deck, looks)| is_named(deck) && pack(looks) == pack(&lot.looks))
    };
    // For each back, the largest face-down pile that has it. Its size is plain to all.
    let (mut decks, mut secret) = (BTreeMap::<String, (usize, usize)>::new(), Vec::new());
    for (place, lot) in lots.iter_mut().enumerate() {
        let (is_down, is_private, size) = (is_face_down(lot), lot.is_private, lot.looks.len());
        if is_down && is_untouched(lot) {
            continue;
        }
        for back in lot.looks.iter().filter(|_| is_down).filter_map(back) {
            let deck = decks.entry(back).or_insert((size, place));
            *deck = (size, place).max(*deck);
        }
        let is_secret = |look: &mut Look| {
            is_private || if is_down { back(look).is_some() } else { look.was_secret }
        };
        secret.extend(lot.looks.extract_if(.., is_secret).map(|look| (place, is_down, look)));
    }
    let mut withheld = Withheld::default();
    for (from, was_down, mut look) in secret {
        let to = back(&look).and_then(|back| decks.get(&back)).map(|(_, place)| *place);
        withheld.pieces |= !(was_down && to.is_some()) && look.counter["fixed"] != true;
        let Some(to) = to else { continue };
        if to != from {
            withheld.cards = true;
            // How it lay would tell it from the rest.
            look.faces.fill(0);
        }
        lots[to].looks.push(look);
    }
    for lot in lots.iter_mut().filter(|lot| is_face_down(lot)) {
        lot.looks.sort_by_cached_key(|look| (look.counter.to_string(), look.faces.clone()));
    }
    withheld
}

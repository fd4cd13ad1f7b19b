//! Keeping a saved game's secrets out of its scenario, which everyone reads.

use std::collections::BTreeMap;

use pbem_table::table::stage::{Cover, Lies, Thing};

use super::boards::Map;
use super::position::Position;
use crate::module::Module;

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

/// The slots of the things in each pile that lies face down, in order.
fn face_down(position: &Position) -> BTreeMap<String, Vec<String>> {
    let mut piles = BTreeMap::<_, Vec<_>>::new();
    for thing in
        position.things.iter().filter(|it| position.pile_of(it).is_some_and(|it| it.is_face_down))
    {
        if let Lies::InPile(pile) = &thing.lies {
            piles.entry(pile.clone()).or_default().push(thing.slot.clone());
        }
    }
    piles.values_mut().for_each(|slots| slots.sort());
    piles
}

/// Takes every secret out of a position. `start` is the module's own.
///
/// A scenario lists each deck's cards, and the whole pack is no secret. So a card that is merely
/// dropped is given away by its absence, and so is which of two face-down piles has it.
pub fn withhold(
    position: &mut Position,
    start: &Position,
    module: &Module,
    maps: &[Map],
) -> Withheld {
    let (piles, first_piles) = (face_down(position), face_down(start));
    // Cards are alike if they have one back, or with none, if they started in one deck.
    let family = |slot: &String| {
        let back = module.library.kind(slot)?.back().map(str::to_owned);
        back.or_else(|| {
            Some(first_piles.iter().find(|it| it.1.binary_search(slot).is_ok())?.0.clone())
        })
    };
    let is_touched = |pile: &String| piles.get(pile) != first_piles.get(pile);
    // For each family, the largest pile that has it. Its size is plain to all.
    let mut decks = BTreeMap::new();
    for (pile, slots) in piles.iter().filter(|it| is_touched(it.0)) {
        for family in slots.iter().filter_map(family) {
            let deck = decks.entry(family).or_insert((slots.len(), pile));
            *deck = (slots.len(), pile).max(*deck);
        }
    }
    let (mut withheld, mut shuffled) = (Withheld::default(), Vec::new());
    for thing in std::mem::take(&mut position.things) {
        let Some(kind) = module.library.kind(&thing.slot) else { continue };
        let is_private = position
            .spot_of(&thing)
            .is_some_and(|it| module.windows[maps[it.0 - 1].window].owners.is_some());
        let deck =
            family(&thing.slot).and_then(|it| decks.get(&it)).map(|it| Lies::InPile(it.1.clone()));
        let is_furniture = || {
            kind.never_moves()
                && start.things.iter().any(|it| it.slot == thing.slot && it.lies == thing.lies)
        };
        let lies = match &thing.lies {
            Lies::InPile(pile) if piles.contains_key(pile) => {
                deck.filter(|_| is_touched(pile)).or(Some(thing.lies.clone()))
            }
            _ if !is_private && thing.cover == Cover::Open => {
                position.things.push(thing);
                continue;
            }
            _ if is_furniture() => Some(thing.lies.clone()),
            _ => {
                withheld.pieces = true;
                deck
            }
        };
        withheld.cards |= lies.as_ref().is_some_and(|it| *it != thing.lies);
        // How it lay, or what VASSAL called it, would tell it from the rest.
        shuffled.extend(lies.map(|lies| Thing { lies, ..kind.fresh() }));
    }
    shuffled.sort_by(|a, b| (&a.slot, &a.lies).cmp(&(&b.slot, &b.lies)));
    position.things.extend(shuffled);
    withheld
}

//! Which of a position's pieces are cards, and the decks and piles that they make.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::deck::{ON_MAP, TOKENS};
use pbem_table::table::stage::{Lies, Thing};
use serde_json::{Value, json};

use super::Remarks;
use super::boards::Map;
use super::position::Position;
use super::scenario::Listing;
use crate::module::effects::Effect;
use crate::module::library::Origin;
use crate::module::windows::{kept_pile_names, pile_name};
use crate::module::{Module, unique};

/// With room for the blank tokens.
const MOST_CARDS: usize = 950;
const MOST_DECKS: usize = 80;
const MOST_PILES: usize = 200;
const BLANK_TOKENS: usize = 50;

/// All in a face-down pile are cards. Elsewhere those are that the module made as cards.
pub fn tell_apart(position: &mut Position, start: &Position, module: &Module) {
    let is_down =
        |position: &Position, it: &Thing| position.pile_of(it).is_some_and(|it| it.is_face_down);
    let drawn =
        BTreeSet::from_iter(start.things.iter().filter(|it| is_down(start, it)).map(|it| &it.slot));
    let back = |it: &Thing| module.library.kind(&it.slot)?.back().map(str::to_owned);
    let in_piles = position.things.iter().filter(|it| position.pile_of(it).is_some());
    let backs = BTreeSet::from_iter(in_piles.filter_map(back));
    let is_card = |thing: &Thing| {
        let origin = module.library.slot(&thing.slot).map(|it| it.origin);
        let is_free = module.library.kind(&thing.slot).is_some_and(|it| !it.never_moves());
        is_down(position, thing)
            || is_free
                && match back(thing) {
                    Some(_)
                        if origin == Some(Origin::CardSlot)
                            || position.pile_of(thing).is_some() =>
                    {
                        true
                    }
                    Some(back) => origin == Some(Origin::Stray) && backs.contains(&back),
                    None => drawn.contains(&thing.slot),
                }
    };
    let cards = Vec::from_iter(position.things.iter().map(is_card));
    position.things.iter_mut().zip(cards).for_each(|(thing, is_card)| thing.is_card = is_card);
}

/// The pile that a card's own commands discard it to, or else the one that is shuffled back into its deck.
fn discard_pile<'m>(module: &'m Module, position: &Position, card: &Thing) -> Option<&'m str> {
    let kind = module.library.kind(&card.slot)?;
    let is_discard = |name: &str| name.to_lowercase().contains("discard");
    let returns = kind.actions().filter_map(|it| match &it.effect {
        Effect::Return { deck: Some(deck), .. } => {
            Some((&module.decks[module.deck(&deck.raw)?], &it.name))
        }
        _ => None,
    });
    let own = returns
        .filter(|(deck, command)| is_discard(&deck.title) || is_discard(command))
        .map(|it| it.0);
    let home = module.decks.iter().find(|it| card.lies == Lies::InPile(it.pile.clone()));
    let feeding = module.decks.iter().filter(|it| {
        home.is_some_and(|home| it.feeds == home.title)
            && (!it.is_face_down || is_discard(&it.title))
    });
    let mut named = module.decks.iter().filter(|it| is_discard(&it.title));
    let only = named.next().filter(|_| named.next().is_none());
    own.chain(feeding).chain(only).map(|it| &*it.pile).find(|it| position.piles.contains_key(*it))
}

/// Makes pieces of the cards that there is no room for, and gives the scenario's members for the rest.
pub fn deal_out(
    position: &mut Position,
    module: &Module,
    maps: &[Map],
    listing: &mut Listing,
    remarks: &mut Remarks,
) -> Value {
    let window = |map: usize| &module.windows[maps[map - 1].window];
    let (mut decks, mut count, mut hands) =
        (BTreeMap::<String, Vec<usize>>::new(), 0, BTreeMap::new());
    let mut taken = kept_pile_names();
    taken.extend(position.piles.keys().map(|it| (it.clone(), 1)));
    for (at, thing) in position.things.iter_mut().enumerate().filter(|it| it.1.is_card) {
        let mut hand = |title: &str| {
            remarks.leave_out("The secrecy of cards that start in a hand, since everyone reads a scenario. They start face up, in a pile named for that hand, for their owner to take.");
            hands.entry(title.to_owned()).or_insert_with(|| pile_name(&mut taken, title)).clone()
        };
        let deck = match &thing.lies {
            Lies::InPile(pile) => pile.clone(),
            Lies::At(spot) if window(spot.0).owners.is_some() => hand(&window(spot.0).name),
            Lies::At(_) => ON_MAP.to_owned(),
            Lies::InHand(_) | Lies::Gone => continue,
        };
        thing.is_card =
            count < MOST_CARDS && (decks.len() < MOST_DECKS || decks.contains_key(&deck));
        match thing.is_card {
            true => decks.entry(deck).or_default().push(at),
            false => remarks.leave_out("Decks past the limit of 80 decks and 950 cards. Their cards are pieces, in a cup or a stack."),
        }
        count += 1;
    }

    let mut all = json!({"decks": {}, "cards": {}, "piles": {}, "discards": {}, "laid": []});
    let (mut names, mut taken) = (BTreeMap::new(), BTreeMap::new());
    for (deck, cards) in &mut decks {
        if deck != ON_MAP {
            cards.reverse();
        }
        let cards = Vec::from_iter(cards.iter().map(|&at| &position.things[at]));
        let mut name = |card: &&Thing| {
            let counter = listing.as_it_lies(module, card);
            let title = listing.counters[counter - 1]["name"].as_str().unwrap_or("Card");
            let name: &String =
                names.entry(counter).or_insert_with(|| unique(&mut taken, title, " no. "));
            all["cards"][name] = json!(counter);
            name.clone()
        };
        let listed = Vec::from_iter(cards.iter().map(&mut name));
        all["decks"][deck] = json!({"cards": listed, "aside": position.piles.get(deck).is_none_or(|it| !it.is_face_down)});
        let discards =
            BTreeSet::from_iter(cards.iter().filter_map(|it| discard_pile(module, position, it)));
        if let [only] = Vec::from_iter(discards)[..] {
            all["discards"][deck] = json!(only);
        }
        if deck == ON_MAP {
            let spots = cards.iter().filter_map(|it| position.spot_of(it));
            all["laid"] =
                spots.map(|it| json!({"map": window(it.0).name, "at": it.point()})).collect();
        }
    }

    let holds_pieces = |name: &String| {
        position.things.iter().any(|it| !it.is_card && it.lies == Lies::InPile(name.clone()))
    };
    let piles = position.piles.iter().filter(|(name, pile)| {
        pile.is_face_down || decks.contains_key(*name) || !holds_pieces(name)
    });
    let mut piles = Vec::from_iter(piles);
    piles.sort_by_key(|it| !decks.contains_key(it.0));
    for (name, pile) in piles.into_iter().take(MOST_PILES) {
        let fed = || decks.iter().find(|it| all["discards"][it.0] == **name).map(|it| it.1);
        let top = decks
            .get(name)
            .or_else(fed)
            .map(|cards| listing.as_it_lies(module, &position.things[cards[0]]));
        let top = top.map_or(&Value::Null, |it| &listing.counters[it - 1]);
        let size = top
            .get("size")
            .cloned()
            .or((pile.size[0].min(pile.size[1]) > 40).then(|| json!(pile.size)));
        let is_face_down = pile.is_face_down || window(pile.spot.0).owners.is_some();
        all["piles"][name] = json!({"map": window(pile.spot.0).name, "at": pile.spot.point(), "size": size, "back": top["back"], "face_down": is_face_down});
    }
    if position.piles.iter().any(|(name, pile)| pile.is_face_down && !decks.contains_key(name)) {
        all["decks"][TOKENS] = json!({"cards": vec!["Token"; BLANK_TOKENS], "aside": true});
    }
    all
}

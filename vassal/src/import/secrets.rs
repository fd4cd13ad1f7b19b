//! Keeping a saved game's secrets out of its scenario, which everyone reads.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::hash;
use pbem_table::table::stage::{Cover, Lies, Thing};
use pbem_table::table::values::{SECRETS_DUE, WITH_CARDS};
use serde_json::Value;

use super::boards::Map;
use super::brought::{Block, Brought, Card, Owner, SOURCE};
use super::cards;
use super::position::Position;
use crate::game::{Game, Piece};
use crate::module::Module;
use crate::module::windows::Window;

/// What was kept out.
#[derive(Default)]
pub struct Withheld {
    pub brought: Brought,
    /// What the scenario knows its saved game by.
    pub source: String,
    /// The maps that pieces are to be entered on.
    pub maps: BTreeSet<usize>,
    has_secrets: bool,
}

impl Withheld {
    /// Not how much, since whoever imports a game is one of its players.
    pub fn sentence(&self, title: &str) -> Option<String> {
        self.has_secrets.then(|| format!(
            "\"{title}\" has secrets, which are in no scenario, since everyone reads that. Each player imports his \
            own copy of this file, and his program enters his masked and invisible pieces and his hand. The decks \
            are shuffled afresh. With cards, that takes a few turns each."
        ))
    }

    /// By the scenario's members for its cards.
    pub fn name_cards(&mut self, data: &Value, counters: &[Value]) {
        for card in self.brought.owners.iter_mut().flat_map(|it| &mut it.cards) {
            let counter = |name: &str| counters.get(data["cards"][name].as_u64()? as usize - 1);
            let names = data["decks"][&card.from]["cards"].as_array().into_iter().flatten();
            let mut names = names.filter_map(Value::as_str);
            let name = names.find(|it| counter(it).is_some_and(|it| it["slot"] == *card.slot));
            card.name = name.unwrap_or_default().to_owned();
        }
    }

    /// In a private window, all is its side's. What is nobody's goes to the first side, to be put back.
    fn owner(&mut self, module: &Module, game: &Game, of: Option<(&Window, &Piece)>) -> &mut Owner {
        let keeper = of.and_then(|it| it.1.keeper());
        let kept_by = keeper.and_then(|it| game.side_of(module, it));
        let sides = of.and_then(|it| it.0.owners.as_ref()).into_iter().flatten();
        let side = sides.min_by_key(|it| Some(*it) != kept_by.as_ref()).cloned().or(kept_by);
        let side =
            side.or(module.sides.first().map(|it| it.0.clone()).filter(|_| keeper.is_none()));
        let owners = &mut self.brought.owners;
        let is_it = |it: &Owner| match &side {
            Some(side) => it.side == *side,
            None => keeper.is_none_or(|password| it.password == password),
        };
        let at = owners.iter().position(is_it).unwrap_or_else(|| {
            let password = keeper.filter(|_| side.is_none()).unwrap_or_default().to_owned();
            owners.push(Owner {
                side: side.clone().unwrap_or_default(),
                password,
                ..Owner::default()
            });
            owners.len() - 1
        });
        &mut owners[at]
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
    game: &Game,
) -> Withheld {
    cards::tell_apart(position, start, module);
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
    let first_pile = |slot: &String| {
        let is_down = |pile: &String| position.piles.get(pile).is_some_and(|it| it.is_face_down);
        first_piles
            .iter()
            .find(|it| it.1.binary_search(slot).is_ok() && is_down(it.0))
            .map(|it| it.0)
    };
    let (mut withheld, mut open, mut shuffled) = (Withheld::default(), Vec::new(), Vec::new());
    withheld.brought.owners.extend(game.roster.iter().map(|it| Owner {
        side: game.side_of(module, &it.password).unwrap_or_default(),
        name: it.name.clone(),
        password: it.password.clone(),
        ..Owner::default()
    }));
    for (at, thing) in position.things.iter().enumerate() {
        let (Some(piece), Some(spot)) = (game.end.pieces.get(&*thing.tag), position.spot_of(thing))
        else {
            continue;
        };
        let (kind, window) = (&piece.kind, &module.windows[maps[spot.0 - 1].window]);
        let deck = family(&thing.slot).and_then(|it| decks.get(&it)).map(|it| it.1);
        let card = |from: &String| Card {
            slot: thing.slot.clone(),
            from: from.clone(),
            ..Card::default()
        };
        let place = format!("{},{} {}", spot.1, spot.2, window.name);
        let is_furniture = || {
            let is_as_set_up = |it: &Thing| it.slot == thing.slot && it.lies == thing.lies;
            let is_a_players = piece.keeper().is_some_and(|it| game.side_of(module, it).is_some());
            kind.never_moves()
                && (start.things.iter().any(is_as_set_up)
                    || !is_a_players && window.owners.is_none())
        };
        let lies = match &thing.lies {
            Lies::InPile(pile) if piles.contains_key(pile) => {
                let deck = deck.filter(|_| is_touched(pile)).unwrap_or(pile);
                if deck != pile {
                    let card = Card { pile: Some(pile.clone()), ..card(deck) };
                    withheld.owner(module, game, None).cards.push(card);
                }
                Lies::InPile(deck.clone())
            }
            _ if !game.is_secret(module, piece) => {
                open.push(Thing { cover: Cover::Open, ..thing.clone() });
                continue;
            }
            _ if is_furniture() => thing.lies.clone(),
            _ if kind.never_moves() => continue,
            _ => {
                let deck = deck.or_else(|| first_pile(&thing.slot)).filter(|_| thing.is_card);
                withheld.maps.extend((deck.is_none() && window.is_hand).then_some(spot.0));
                let owner = withheld.owner(module, game, Some((window, piece)));
                let Some(deck) = deck else {
                    let mut above = position.things[at..].iter().filter(|it| it.lies == thing.lies);
                    let under = above.find(|it| it.cover == Cover::Open).map(|it| it.tag.clone());
                    let Thing { slot, tag, faces, facing, label, values, cover, .. } =
                        thing.clone();
                    let (under, is_masked) = (under.unwrap_or_default(), piece.is_masked());
                    let is_hidden = cover == Cover::Hidden;
                    owner.blocks.push(Block {
                        slot,
                        tag,
                        place,
                        under,
                        is_masked,
                        is_hidden,
                        faces,
                        facing,
                        label,
                        values,
                    });
                    continue;
                };
                let place = if window.owners.is_some() { String::new() } else { place };
                owner.cards.push(Card { place, ..card(deck) });
                Lies::InPile(deck.clone())
            }
        };
        // How it lay, or what VASSAL called it, would tell it from the rest.
        shuffled.push(Thing { lies, ..kind.fresh() });
    }
    shuffled.sort_by(|a, b| (&a.slot, &a.lies).cmp(&(&b.slot, &b.lies)));
    position.things = [open, shuffled].concat();
    let public = position.things.iter().map(|it| format!("{} {:?}", it.tag, it.lies));
    let public = format!("{:?}{:?}", BTreeSet::from_iter(public), position.values);
    withheld.source = format!("{:.16}", hash(&public).to_string());
    withheld.has_secrets =
        withheld.brought.owners.iter().any(|it| it.blocks.len() + it.cards.len() > 0);
    position.values.insert(SOURCE.to_owned(), withheld.source.clone());
    let has_cards = withheld.brought.owners.iter().any(|it| !it.cards.is_empty());
    let due = if has_cards { WITH_CARDS } else { "pieces" };
    position.values.extend(withheld.has_secrets.then(|| (SECRETS_DUE.to_owned(), due.to_owned())));
    withheld
}

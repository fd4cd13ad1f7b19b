//! One position of a module, as a scenario file.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::boards::Map;
use crate::counters::{Look, look};
use crate::module::{Module, unique};
use crate::picture::Picture;
use crate::saved::{Deck, Heap, MOST_PIECES, Placed, Saved, too_many_pieces};
use crate::secrets::{self, Withheld};
use crate::xml::{Component, plain, slug};
use crate::{Refusal, Result};

const MOST_CARDS: usize = 1000;
const MOST_PILES: usize = 100;

pub struct Made {
    /// Fit for a file's name.
    pub name: String,
    pub title: String,
    pub toml: String,
    /// Cards included.
    pub pieces: usize,
    pub pictures: BTreeMap<String, Picture>,
}

/// A heap as it looks.
pub struct Lot {
    /// Its map, by its place among the module's.
    pub map: usize,
    pub is_private: bool,
    pub at: [i32; 2],
    pub deck: Option<Deck>,
    pub looks: Vec<Look>,
}

#[derive(Default)]
struct Table {
    counters: Vec<Value>,
    /// The place of each counter, by its JSON.
    known: BTreeMap<String, usize>,
    pieces: Vec<Value>,
    /// Each compartment's name and counters.
    tray: Vec<(String, Vec<usize>)>,
    decks: BTreeMap<String, Value>,
    piles: BTreeMap<String, Value>,
    cards: usize,
    /// The counter of each card's name, and the reverse.
    card_counters: BTreeMap<String, usize>,
    card_names: BTreeMap<usize, String>,
    taken_cards: BTreeMap<String, usize>,
    taken_piles: BTreeMap<String, usize>,
}

impl Table {
    /// Counters are numbered from 1.
    fn counter(&mut self, counter: &Value) -> usize {
        *self.known.entry(counter.to_string()).or_insert_with(|| {
            self.counters.push(counter.clone());
            self.counters.len()
        })
    }

    /// A card or a piece of the tray has no state of its own, so its counter says how it starts.
    fn counter_as_it_lies(&mut self, look: &Look) -> usize {
        let mut counter = look.counter.clone();
        for (layer, &face) in look.faces.iter().enumerate().filter(|(_, face)| **face > 0) {
            counter["layers"][layer]["start"] = json!(face + 1);
        }
        self.counter(&counter)
    }

    /// A private window is no map of the table, so what starts in one waits in the tray.
    fn put(&mut self, look: &Look, map: &Map, at: [i32; 2], is_first_map: bool) {
        if map.is_private() {
            if look.counter["fixed"] != true {
                self.stock(&map.name, look);
            }
            return;
        }
        let faces: Vec<_> = look.faces.iter().map(|face| face + 1).collect();
        let piece = json!({
            "counter": self.counter(&look.counter),
            "map": (!is_first_map).then_some(&map.name),
            "at": at,
            "faces": faces.iter().any(|&face| face > 1).then_some(faces),
            "facing": (look.facing != 0).then_some(look.facing),
            "label": look.label,
        });
        self.pieces.push(piece);
    }

    fn stock(&mut self, compartment: &str, look: &Look) {
        let counter = self.counter_as_it_lies(look);
        match self.tray.last_mut().filter(|last| last.0 == compartment) {
            Some((_, counters)) => counters.push(counter),
            None => self.tray.push((compartment.to_owned(), vec![counter])),
        }
    }

    fn has_room(&self, cards: usize) -> bool {
        self.cards + cards <= MOST_CARDS && self.taken_piles.len() < MOST_PILES
    }

    fn pile(&mut self, deck: &Deck, looks: &[Look], map: &Map, at: [i32; 2]) {
        let name = Some(slug(&deck.name)).filter(|name| !name.is_empty());
        let name = unique(
            &mut self.taken_piles,
            &format!("{:.50}", name.as_deref().unwrap_or("deck")),
            "-",
        );
        let mut cards = Vec::new();
        for look in looks.iter().rev() {
            let counter = self.counter_as_it_lies(look);
            let named = || {
                unique(
                    &mut self.taken_cards,
                    look.counter["name"].as_str().unwrap_or("Card"),
                    " no. ",
                )
            };
            cards.push(self.card_names.entry(counter).or_insert_with(named).clone());
            self.card_counters.insert(cards[cards.len() - 1].clone(), counter);
        }
        self.cards += cards.len();
        if !cards.is_empty() {
            self.decks.insert(name.clone(), json!({"cards": cards, "aside": !deck.is_face_down}));
        }
        if map.is_private() {
            return;
        }
        let top = looks.last().map_or(&Value::Null, |look| &look.counter);
        let size = top
            .get("size")
            .cloned()
            .or((deck.size[0].min(deck.size[1]) > 40).then(|| json!(deck.size)));
        self.piles
            .insert(name, json!({"map": map.name, "at": at, "size": size, "back": top["back"]}));
    }
}

impl Module<'_> {
    fn look(&self, (piece, name, size): &Placed) -> Option<Look> {
        look(piece, (name, *size), self.gallery, &self.properties)
    }

    /// From a saved game, or else from the module's own start.
    pub fn scenario(
        &mut self,
        name: String,
        title: &str,
        saved: Option<&Saved>,
    ) -> Result<(Made, Withheld)> {
        let mut maps = self.maps(saved);
        if maps.iter().all(Map::is_private) {
            return Err(Refusal::new("it has no map"));
        }
        let heaps = match saved {
            Some(saved) => saved.heaps(&mut self.reader)?,
            None => self.own_start(&maps)?,
        };
        if heaps.iter().map(|heap| heap.pieces.len()).sum::<usize>() > MOST_PIECES {
            return Err(too_many_pieces());
        }
        let (mut lots, mut withheld) =
            (self.lots(&mut maps, heaps, saved.is_some()), Withheld::default());
        let mut spares = Vec::new();
        if saved.is_some_and(|saved| saved.is_played) {
            let start = self.own_start(&maps)?;
            let decks = start.iter().filter_map(|it| Some((it.deck.as_ref()?, self.looks(it))));
            withheld = secrets::withhold(&mut lots, &decks.collect::<Vec<_>>());
            // A secret piece may be in no palette. All are offered, so that the tray betrays none.
            spares.extend(start.iter().flat_map(|heap| self.looks(heap)));
        }
        let mut table = self.lay(&maps, &lots);
        for (tabs, look) in self.tray.iter().filter_map(|(tabs, it)| Some((tabs, self.look(it)?))) {
            table.stock(tabs, &look);
        }
        let mut stocked = BTreeSet::from_iter(table.tray.iter().flat_map(|it| it.1.clone()));
        for look in spares.iter().filter(|look| look.counter["fixed"] != true) {
            if stocked.insert(table.counter_as_it_lies(look)) {
                table.stock("From the set-up", look);
            }
        }
        maps.retain(|map| !map.is_private());
        let (module, version, (dice, tables)) =
            (self.name(), plain(self.root.word("version")), self.dice());
        let title =
            plain(&if title.is_empty() { module.clone() } else { format!("{module}: {title}") });
        let pieces = table.pieces.len() + table.cards;
        let mut data = json!({
            "rules": "table",
            "name": name,
            "title": title,
            "about": "A table with the pieces of a VASSAL module. The players keep the rules.",
            "credits": format!("From the VASSAL module \"{module}\", version {version}. Its art stays with its makers."),
            "module": {"name": module, "version": version},
            "sides": self.sides(),
            "dice": dice,
            "tables": tables,
            "maps": maps.iter().map(|map| map.json(self.gallery)).collect::<Value>(),
            "counters": table.counters,
            "pieces": table.pieces,
            "tray": table.tray.iter().map(|(name, counters)| json!({"name": name, "counters": counters})).collect::<Value>(),
            "decks": table.decks,
            "piles": table.piles,
            "cards": table.card_counters,
        });
        let mut named = BTreeSet::new();
        tidy(&mut data, &mut named);
        let pictures =
            named.into_iter().filter_map(|it| Some((it.clone(), *self.gallery.pictures.get(&it)?)));
        let pictures: BTreeMap<_, _> = pictures.collect();
        data["art"] = json!(pictures);
        let toml = toml::to_string(&data).map_err(|error| Refusal::new(error.to_string()))?;

        Ok((Made { name, title, toml, pieces, pictures }, withheld))
    }

    fn looks(&self, heap: &Heap) -> Vec<Look> {
        heap.pieces.iter().filter_map(|it| self.look(it)).collect()
    }

    fn lots(&mut self, maps: &mut [Map], heaps: Vec<Heap>, is_saved: bool) -> Vec<Lot> {
        let mut lots = Vec::new();
        for heap in heaps {
            let looks = self.looks(&heap);
            let mut note = |text: &str| _ = self.left_out.insert(text.to_owned());
            let named =
                maps.iter().position(|map| is_saved && map.window.word("mapName") == heap.map);
            let numbered = || maps.iter().position(|map| map.id == heap.map);
            let Some(map) = named.or_else(numbered) else {
                note("Pieces on a map that the module lacks, such as an extension's.");
                continue;
            };
            if looks.len() < heap.pieces.len() {
                note("Fixed pieces that show nothing, and only serve the module's scripts.");
            }
            let (at, is_private) = (maps[map].admit(heap.at), maps[map].is_private());
            lots.push(Lot { map, is_private, at, deck: heap.deck, looks });
        }
        lots
    }

    fn lay(&mut self, maps: &[Map], lots: &[Lot]) -> Table {
        let mut table = Table::default();
        let in_decks = lots.iter().filter(|lot| lot.deck.is_some()).flat_map(|lot| &lot.looks);
        let backs: BTreeSet<_> =
            in_decks.filter_map(|look| look.counter["back"].as_str()).collect();
        let mut hands = BTreeMap::<usize, ([i32; 2], Vec<Look>)>::new();
        let mut note = |text: &str| _ = self.left_out.insert(text.to_owned());
        for &Lot { map: place, is_private, at, ref deck, ref looks } in lots {
            if let Some(deck) = deck {
                // A face-up pile of counters is only a handy stack.
                let is_deck = deck.is_face_down || looks.iter().all(|look| look.can_be_masked);
                if is_private && looks.is_empty() {
                    continue;
                } else if is_deck && table.has_room(looks.len()) {
                    table.pile(deck, looks, &maps[place], at);
                    continue;
                } else if is_deck {
                    note(
                        "Decks past the limit of 100 piles and 1,000 cards. They lie as open stacks.",
                    );
                }
            }
            for look in looks {
                let is_card =
                    look.counter["back"].as_str().is_some_and(|back| backs.contains(back));
                if is_private && is_card && look.counter["fixed"] != true {
                    hands.entry(place).or_insert((at, Vec::new())).1.push(look.clone());
                    continue;
                } else if is_private {
                    note(
                        "The places of pieces that start in a private window. They are in the tray, under that window's name.",
                    );
                } else if look.was_secret {
                    note(
                        "The masks on pieces in the module's own set-ups, which everyone who has it can read. They start face up, for their owners to `conceal` or `hide`.",
                    );
                }
                table.put(look, &maps[place], at, place == 0);
            }
        }
        for (place, (at, looks)) in hands {
            note(
                "The secrecy of cards that start in a hand, since everyone reads a scenario. They start face up, in a pile named for that hand, for their owner to take.",
            );
            let deck = Deck { name: maps[place].name.clone(), size: [40, 40], is_face_down: false };
            match table.has_room(looks.len()) {
                true => table.pile(&deck, &looks, &maps[place], at),
                false => {
                    looks.iter().for_each(|look| table.put(look, &maps[place], at, place == 0))
                }
            }
        }
        table
    }
}

/// Drops each member that says nothing, and gathers the names of pictures.
fn tidy(value: &mut Value, pictures: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, pictures)),
        Value::Object(members) => members.retain(|name, member| {
            tidy(member, pictures);
            if let ("picture" | "back", Some(picture)) = (name.as_str(), member.as_str()) {
                pictures.insert(picture.to_owned());
            }
            match member {
                Value::Null | Value::Bool(false) => false,
                Value::String(text) => !text.is_empty(),
                Value::Array(items) => !items.is_empty(),
                Value::Object(members) => !members.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}

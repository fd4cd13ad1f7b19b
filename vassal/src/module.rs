//! What a `buildFile` says of the whole module: its maps, sides, dice, palettes and own start.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::Result;
use crate::boards::Map;
use crate::gallery::Gallery;
use crate::pieces::Reader;
use crate::saved::{Deck, Heap, MOST_PIECES, Placed, Saved, too_many_pieces};
use crate::xml::{Component, Element, plain, slug};

const MOST_MAPS: usize = 100;

pub struct Module<'a> {
    pub root: Element<'a>,
    pub gallery: &'a Gallery,
    pub reader: Reader,
    pub properties: BTreeMap<String, String>,
    /// Each piece of the palettes, and the tabs that it is under.
    pub tray: Vec<(String, Placed)>,
    pub left_out: BTreeSet<String>,
}

/// `wanted`, or that with the lowest number after it that makes it new, in any case.
pub fn unique(taken: &mut BTreeMap<String, usize>, wanted: &str, between: &str) -> String {
    let mut name = wanted.to_owned();
    while taken.contains_key(&name.to_lowercase()) {
        let uses = taken.entry(wanted.to_lowercase()).or_default();
        *uses += 1;
        name = format!("{wanted}{between}{uses}");
    }
    taken.insert(name.to_lowercase(), 1);
    name
}

fn is_slot(element: &Element) -> bool {
    matches!(element.class(), "PieceSlot" | "CardSlot")
}

impl<'a> Module<'a> {
    pub fn read(root: Element<'a>, gallery: &'a Gallery) -> Result<Self> {
        let property =
            |it: Element| (it.word("name").to_owned(), it.word("initialValue").to_owned());
        let mut module = Self {
            root,
            gallery,
            reader: Reader::new(root),
            properties: root.within("GlobalProperty").map(property).collect(),
            tray: Vec::new(),
            left_out: BTreeSet::new(),
        };
        if root.descendants().filter(is_slot).count() > 2 * MOST_PIECES {
            return Err(too_many_pieces());
        }
        for slot in root.descendants().filter(is_slot) {
            if slot.ancestors().any(|it| it.class() == "PieceWindow") {
                let mut tabs: Vec<_> =
                    slot.ancestors().skip(1).map(|it| plain(it.word("entryName"))).collect();
                tabs.retain(|tab| !tab.is_empty());
                tabs.truncate(2);
                tabs.reverse();
                let tabs =
                    if tabs.is_empty() { "Pieces".to_owned() } else { plain(&tabs.join(": ")) };
                let placed = module.slot(slot)?;
                module.tray.push((tabs, placed));
            }
        }
        Ok(module)
    }

    fn slot(&mut self, slot: Element) -> Result<Placed> {
        let size = ["width", "height"].map(|name| slot.number(name).unwrap_or(0));
        let size = Some(size).filter(|size| size[0] > 4 && size[1] > 4);
        Ok((self.reader.slot(slot)?, slot.word("entryName").to_owned(), size))
    }

    pub fn name(&self) -> String {
        plain(self.root.word("name"))
    }

    /// The seats that watch, or play both sides, are no sides.
    pub fn sides(&self) -> Vec<String> {
        let entries = self.root.within("PlayerRoster").flat_map(|it| it.within("entry"));
        let mut sides: Vec<String> = Vec::new();
        for side in entries.take(100).map(|entry| slug(entry.text().unwrap_or_default())) {
            let others = ["solitaire", "solo", "observer", "referee", "moderator", "umpire"];
            let is_side = !others.iter().any(|it| side.contains(it));
            let side = format!("{:.32}", side.trim_matches('-')).trim_end_matches('-').to_owned();
            if is_side && !side.is_empty() && !sides.contains(&side) && sides.len() < 16 {
                sides.push(side);
            }
        }
        sides
    }

    /// The buttons for plain dice, and a table for each die with symbols on it.
    pub fn dice(&self) -> (Value, Value) {
        let (mut dice, mut tables, mut taken) = (Vec::new(), json!({}), BTreeMap::new());
        for button in self.root.within("DiceButton").take(40) {
            let number = |name, usual| button.number(name).unwrap_or(usual);
            let (count, sides) = (number("nDice", 2).clamp(1, 100), number("nSides", 6).max(2));
            let add = number("plus", 0) * count + number("addToTotal", 0);
            let add = if add == 0 { String::new() } else { format!("{add:+}") };
            dice.push(json!({"name": plain(button.word("name")), "roll": format!("{count}d{sides}{add}")}));
        }
        for button in self.root.within("SpecialDiceButton").take(40) {
            let mut rolled = Vec::new();
            for die in button.within("SpecialDie").take(20) {
                let face = |(face, up_to): (Element, usize)| {
                    let texts = [face.word("text"), face.word("value"), "blank"].map(plain);
                    json!({"up_to": up_to, "result": texts.iter().find(|it| !it.is_empty())})
                };
                let rows: Vec<_> = die.within("SpecialDieFace").zip(1..=1000).map(face).collect();
                let table = json!({"dice": format!("1d{}", rows.len()), "rows": rows});
                let like = tables.as_object().into_iter().flatten().find(|it| *it.1 == table);
                let is_plain = rows
                    .iter()
                    .all(|row| row["result"].as_str() == Some(&row["up_to"].to_string()));
                if is_plain && rows.len() > 1 {
                    rolled.push(format!("1d{}", rows.len()));
                } else if let Some((name, _)) = like {
                    rolled.push(name.clone());
                } else if rows.len() > 1 && taken.len() < 100 {
                    let name = format!("die-{:.40}", slug(button.word("name")));
                    rolled.push(unique(&mut taken, name.trim_end_matches('-'), "-"));
                    tables[&rolled[rolled.len() - 1]] = table;
                }
            }
            let roll = Some(rolled.join(", ")).filter(|it| (1..=200).contains(&it.len()));
            dice.extend(roll.map(|roll| json!({"name": plain(button.word("name")), "roll": roll})));
        }
        let mut rolls = BTreeSet::new();
        // A table has a button of its own.
        dice.retain(|it| {
            it["roll"]
                .as_str()
                .is_some_and(|roll| tables.get(roll).is_none() && rolls.insert(roll.to_owned()))
        });
        (dice.into(), tables)
    }

    pub fn maps(&self, saved: Option<&Saved>) -> Vec<Map<'a>> {
        let chosen = saved.map(Saved::boards).unwrap_or_default();
        let windows = self.root.descendants().filter(|it| it.class().ends_with("BoardPicker"));
        let mut taken = BTreeMap::new();
        let lay = |(place, window): (usize, Element<'a>)| {
            let name = window.word("mapName");
            let chosen = chosen.get(name).or(chosen.get(&*format!("Map{place}")));
            let name = Some(plain(&name.replace(':', " "))).filter(|name| !name.is_empty());
            let name = unique(&mut taken, name.as_deref().unwrap_or("Map"), " ");
            Map {
                id: format!("Map{place}"),
                ..Map::lay(window, name, chosen.copied(), self.gallery)
            }
        };
        let windows = windows.filter_map(|picker| picker.parent()).take(MOST_MAPS);
        let mut maps: Vec<_> = windows.enumerate().map(lay).collect();
        // The main map goes first: the first that is public, and not small beside the others.
        let area = |map: &Map| {
            if map.is_private() { 0 } else { map.size[0] * map.size[1] }
        };
        let largest = maps.iter().map(area).max().unwrap_or(0);
        if let Some(main) =
            maps.iter().position(|map| !map.is_private() && area(map) >= largest / 4)
        {
            maps[..=main].rotate_right(1);
        }
        maps
    }

    /// The set-up stacks and draw piles of the boards in use.
    pub fn own_start(&mut self, maps: &[Map]) -> Result<Vec<Heap>> {
        let mut heaps = Vec::new();
        for map in maps {
            let stacks = map.window.descendants();
            for stack in stacks.filter(|it| matches!(it.class(), "SetupStack" | "DrawPile")) {
                let owner = stack.word("owningBoard");
                let board = map.boards.iter().find(|it| it.element.word("name") == owner);
                if board.is_none() && !matches!(owner, "" | "<any>") {
                    continue;
                }
                let (corner, spot) =
                    (board.map_or(map.edge, |it| it.at), ["x", "y"].map(|it| stack.number(it)));
                let named = board.or(map.boards.first()).filter(|_| stack.is("useGridLocation"));
                let at = named.and_then(|board| board.region(stack.word("location")));
                let deck = (stack.class() == "DrawPile").then(|| Deck {
                    name: stack.word("name").to_owned(),
                    size: ["width", "height"].map(|name| stack.number(name).unwrap_or(40)),
                    is_face_down: !matches!(stack.word("faceDown"), "Never" | "MenuDefaultUp"),
                });
                heaps.push(Heap {
                    map: map.id.clone(),
                    at: at.unwrap_or([0, 1].map(|axis| corner[axis] + spot[axis].unwrap_or(0))),
                    pieces: stack
                        .descendants()
                        .filter(is_slot)
                        .map(|it| self.slot(it))
                        .collect::<Result<_>>()?,
                    deck,
                });
            }
        }
        Ok(heaps)
    }
}

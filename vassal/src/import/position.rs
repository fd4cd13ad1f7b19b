//! Where a module's own start, or a saved game, has each piece.

use std::collections::{BTreeMap, BTreeSet};

use pbem_table::table::stage::{Cover, Lies, Thing};
use pbem_table::table::values::LONGEST;
use pbem_table::table::{Scenario, Spot, Values};

use super::Remarks;
use super::boards::Map;
use crate::Result;
use crate::files::saved::Saved;
use crate::files::sequence::{Fields, list};
use crate::files::xml::{Element, plain, short};
use crate::module::Module;
use crate::module::library::{MOST_PIECES, is_slot, spelt, too_many_pieces};
use crate::module::traits::id_of;
use crate::module::windows::{board_of, kept_pile_names, pile_name};

/// A spot's map is its place in the list of maps, from 1. It may be off that map.
#[derive(Default)]
pub struct Position {
    /// From the bottom up.
    pub things: Vec<Thing>,
    pub piles: BTreeMap<String, Pile>,
    pub values: Values,
}

pub struct Pile {
    pub spot: Spot,
    pub size: [i32; 2],
    pub is_face_down: bool,
}

/// A saved game's pieces at one point of the window with this id, from the bottom up.
pub struct Heap {
    window: String,
    at: [i32; 2],
    /// Its deck's title, size, and whether that lies face down.
    deck: Option<(String, [i32; 2], bool)>,
    things: Vec<Thing>,
}

impl Position {
    /// The set-up stacks and decks of the boards in use.
    pub fn at_the_start(
        module: &Module,
        maps: &[Map],
        ground: &Scenario,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let mut position = Self { values: module.values.clone(), ..Self::default() };
        for (number, map) in (1..).zip(maps) {
            let mut decks = module.decks.iter().filter(|it| it.window == map.window);
            for stack in map
                .element
                .descendants()
                .filter(|it| matches!(it.class(), "SetupStack" | "DrawPile"))
            {
                let deck = if stack.class() == "DrawPile" { decks.next() } else { None };
                let Some([x, y]) = point_of(stack, module, map, &ground.maps[number - 1], remarks)
                else {
                    continue;
                };
                let spot = Spot(number, x, y);
                let lies = deck.map_or(Lies::At(spot), |it| Lies::InPile(it.pile.clone()));
                position.piles.extend(deck.map(|it| {
                    (it.pile.clone(), Pile { spot, size: it.size, is_face_down: it.is_face_down })
                }));
                let kinds =
                    stack.descendants().filter(is_slot).filter_map(|it| module.library.kind_of(it));
                position
                    .things
                    .extend(kinds.map(|kind| Thing { lies: lies.clone(), ..kind.fresh() }));
            }
        }
        if position.things.len() > MOST_PIECES { Err(too_many_pieces()) } else { Ok(position) }
    }

    pub fn saved(
        module: &Module,
        maps: &[Map],
        saved: &Saved,
        heaps: Vec<Heap>,
        remarks: &mut Remarks,
    ) -> Self {
        let mut position = Self { values: saved_values(module, saved), ..Self::default() };
        let mut taken = kept_pile_names();
        taken.extend(module.decks.iter().map(|it| (it.pile.clone(), 1)));
        for Heap { window, at: [x, y], deck, things } in heaps {
            let Some(map) = module
                .window(&window)
                .and_then(|window| maps.iter().position(|it| it.window == window))
            else {
                if !things.is_empty() {
                    remarks.doubt(format!("The pieces on \"{}\" are left out, since the module has no such map. It may be an extension's.", plain(&window)));
                }
                continue;
            };
            let spot = Spot(map + 1, x, y);
            let lies = deck.map_or(Lies::At(spot), |(title, size, is_face_down)| {
                let known = module
                    .decks
                    .iter()
                    .find(|it| it.title == title && !position.piles.contains_key(&it.pile));
                let name =
                    known.map_or_else(|| pile_name(&mut taken, &title), |it| it.pile.clone());
                position.piles.insert(name.clone(), Pile { spot, size, is_face_down });
                Lies::InPile(name)
            });
            position.things.extend(things.into_iter().map(|it| Thing { lies: lies.clone(), ..it }));
        }
        position
    }

    pub fn pile_of(&self, thing: &Thing) -> Option<&Pile> {
        if let Lies::InPile(name) = &thing.lies { self.piles.get(name) } else { None }
    }

    pub fn spot_of(&self, thing: &Thing) -> Option<Spot> {
        if let Lies::At(spot) = thing.lies { Some(spot) } else { Some(self.pile_of(thing)?.spot) }
    }

    /// Makes each map large enough for all that is on it.
    pub fn fit(&mut self, maps: &mut [Map]) {
        let of_things = self
            .things
            .iter_mut()
            .filter_map(|it| if let Lies::At(spot) = &mut it.lies { Some(spot) } else { None });
        for spot in of_things.chain(self.piles.values_mut().map(|it| &mut it.spot)) {
            [spot.1, spot.2] = maps[spot.0 - 1].admit(spot.point());
        }
    }
}

/// `None` if its board is not in use.
fn point_of(
    stack: &Element,
    module: &Module,
    map: &Map,
    named: &pbem_table::table::Map,
    remarks: &mut Remarks,
) -> Option<[i32; 2]> {
    let board = match board_of(stack) {
        Some(owner) => Some(map.boards.iter().find(|it| it.element.word("name") == owner)?),
        None => None,
    };
    let (corner, window) =
        (board.map_or(module.windows[map.window].edge, |it| it.at), &module.windows[map.window]);
    let stated =
        [(0, "x"), (1, "y")].map(|(axis, name)| corner[axis] + stack.number(name).unwrap_or(0));
    let name =
        Some(stack.word("location")).filter(|it| stack.is("useGridLocation") && !it.is_empty());
    let Some(name) = name else { return Some(stated) };
    let found = named.find(board.or(map.boards.first()).map_or("", |it| &it.name), &short(name));
    if found.is_none() {
        remarks.doubt(format!(
            "Some pieces start at \"{}\", which is no place on {}. They may be in the wrong place.",
            plain(name),
            window.name
        ));
    }
    // The module may have VASSAL's own rounding of the same point.
    Some(
        found.filter(|it| (0..2).any(|axis| (it[axis] - stated[axis]).abs() > 1)).unwrap_or(stated),
    )
}

/// Only what the module declares is taken.
fn saved_values(module: &Module, saved: &Saved) -> Values {
    let mut values = module.values.clone();
    for fields in saved.after("GlobalProperty\t").map(|it| Fields::of(it, ';')) {
        let (name, holder) = (fields.text(1), fields.text(3));
        let of_window =
            module.windows.iter().find_map(|window| match holder.strip_prefix(&window.title)? {
                "" => window.properties.get(name),
                zone => window.zones.get(zone.strip_prefix(':')?)?.get(name),
            });
        if let Some(value) =
            of_window.or(module.properties.get(name)).and_then(|it| values.get_mut(it))
        {
            *value = fields.text(2).chars().take(LONGEST).collect();
        }
    }
    for (id, state) in saved.after("TURN").filter_map(|it| it.split_once('\t')) {
        let trackers = module.toolbars.trackers.iter().enumerate();
        let named =
            trackers.filter(|(number, it)| id == it.title || id == format!("TurnTracker{number}"));
        named.for_each(|(_, tracker)| tracker.restore(state, &mut values));
    }
    values
}

/// The module's library learns any kind that it lacks.
pub fn heaps(module: &mut Module, saved: &Saved) -> Result<Vec<Heap>> {
    let (mut things, mut heaps, mut held) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
    for command in saved.position().filter(|command| command.starts_with("+/")) {
        let command = Fields::of(command, '/');
        let (id, kind, state) = (command.text(1), command.text(2), command.text(3));
        let (spot, deck, ids);
        if kind == "stack" {
            (spot, deck) = (Fields::of(state, ';'), None);
            ids = Some(spot.0.iter().skip(3).cloned().collect());
        } else if kind.starts_with("deck;") {
            let kind = Fields::of(kind, ';');
            spot = Fields::of(state, ';');
            deck = Some((
                kind.text(13).to_owned(),
                [3, 4].map(|place| kind.number(place).unwrap_or(40)),
                spot.is(3),
            ));
            ids = Some(list(spot.text(4)));
        } else {
            let (kind, states) = module.library.recognise(spelt(kind, state))?;
            let mut thing = Thing { tag: short(id), ..kind.fresh() };
            for (place, (it, state)) in kind.traits.iter().zip(&states).enumerate() {
                kind.restore(&mut thing, place, state);
                if matches!(id_of(&it.text), "obs" | "conceal" | "hide")
                    && !matches!(id_of(state), "" | "null")
                {
                    thing.cover = if it.id() == "hide" {
                        Cover::Hidden
                    } else if thing.cover == Cover::Open {
                        Cover::Concealed
                    } else {
                        thing.cover
                    };
                }
            }
            things.insert(id.to_owned(), thing);
            (spot, deck, ids) =
                (Fields::of(states.last().map_or("", String::as_str), ';'), None, None);
        }
        if things.len() > MOST_PIECES || heaps.len() > 10 * MOST_PIECES {
            return Err(too_many_pieces());
        }
        held.extend(ids.iter().flatten().cloned());
        let at = [1, 2].map(|place| spot.number(place).unwrap_or(0));
        heaps.push((
            Heap { window: spot.text(0).to_owned(), at, deck, things: Vec::new() },
            id.to_owned(),
            ids,
        ));
    }
    let filled = heaps.into_iter().filter(|it| it.0.window != "null").map(|(heap, id, ids)| {
        let ids = ids.unwrap_or_else(|| Vec::from_iter(Some(id).filter(|id| !held.contains(id))));
        Heap { things: ids.iter().filter_map(|id| things.remove(id)).collect(), ..heap }
    });
    Ok(filled.collect())
}

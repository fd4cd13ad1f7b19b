//! Where a module's own start, or a saved game, has each piece.

use std::collections::BTreeMap;

use pbem_table::table::stage::{Lies, Thing};
use pbem_table::table::{Scenario, Spot, Values};

use super::Remarks;
use super::boards::Map;
use crate::Result;
use crate::files::xml::{Element, plain, short};
use crate::game::{Game, Place};
use crate::module::Module;
use crate::module::library::{MOST_PIECES, is_slot, too_many_pieces};
use crate::module::windows::board_of;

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

    /// As a saved game ends. It has all that game's secrets.
    pub fn saved(module: &Module, maps: &[Map], game: &Game, remarks: &mut Remarks) -> Self {
        let values =
            game.end.values.iter().map(|(name, it)| (name.clone(), game.passwords.in_value(it)));
        let mut position = Self { values: values.collect(), ..Self::default() };
        for window in &game.lost {
            remarks.doubt(format!("The pieces on \"{window}\" are left out, since the module has no such map. It may be an extension's."));
        }
        let spot = |place: Option<Place>| {
            let Place { window, at: [x, y], .. } = place?;
            Some(Spot(maps.iter().position(|it| it.window == window)? + 1, x, y))
        };
        for it in &game.end.piles {
            let pile = |spot| Pile { spot, size: it.size, is_face_down: it.is_face_down };
            position.piles.extend(spot(it.place).map(|spot| (it.name.clone(), pile(spot))));
        }
        for (id, piece) in game.end.in_order(|it| !game.is_secret(module, it)) {
            let pile = game.pile(piece).map(|it| Lies::InPile(it.name.clone()));
            let lies = pile.or(spot(piece.place).map(Lies::At)).filter(|_| !piece.is_a_stand_in());
            position.things.extend(lies.map(|lies| Thing { lies, ..game.thing(id, piece) }));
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

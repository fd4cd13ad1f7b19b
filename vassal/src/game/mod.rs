//! A game as VASSAL has it: where a saved file starts, what each of its steps does, and where it ends.
//! It has everyone's secrets and passwords, so only what has been sifted may leave it.

mod chat;
mod layout;
mod passwords;
mod piece;
mod reading;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use pbem_table::table::stage::{Cover, Thing};

pub use self::chat::Said;
pub use self::layout::{Layout, Pile};
use self::passwords::Passwords;
pub use self::piece::{Id, OURS, Piece, Place};
pub use self::steps::{Change, Step};
use crate::files::xml::short;
use crate::module::attachment::Attachment;
use crate::module::kind::MOVED;
use crate::module::traits::Nature;
use crate::module::{Module, side_name};

/// One who has taken a side.
pub struct Seated {
    pub password: String,
    pub name: String,
    /// As the module spells it.
    pub side: String,
}

#[derive(Default)]
pub struct Game {
    pub start: Layout,
    pub steps: Vec<Step>,
    pub end: Layout,
    pub roster: Vec<Seated>,
    /// If it began as one of our exports, what that says of its game.
    pub marker: Option<String>,
    /// The maps that have pieces, and that the module lacks.
    pub lost: BTreeSet<String>,
    pub passwords: Passwords,
    /// The pieces that are at no time secret.
    open: BTreeSet<Id>,
}

impl Game {
    /// The table's name for the side of whoever has masked a piece, or made a move. A trait may
    /// have a side's title in place of a password.
    pub fn side_of(&self, module: &Module, owner: &str) -> Option<String> {
        let seated = self.roster.iter().find(|it| it.password == owner);
        let side = side_name(seated.map_or(owner, |it| &it.side))?;
        module.sides.iter().any(|it| it.0 == side).then_some(side)
    }

    pub fn pile(&self, piece: &Piece) -> Option<&Pile> {
        Some(&self.end.piles[piece.place?.pile?])
    }

    /// A card in a deck keeps the mask of whoever last held it, which means nothing there.
    pub fn is_secret(&self, module: &Module, piece: &Piece) -> bool {
        let is_private = piece.place.is_some_and(|it| module.windows[it.window].owners.is_some());
        is_private || self.pile(piece).map_or(piece.cover() != Cover::Open, |it| it.is_face_down)
    }

    /// Gives a thing the states of `now`: all of them, or those that are not as they `were`.
    pub fn restore(&self, thing: &mut Thing, were: Option<&Piece>, now: &Piece) {
        let kind = &now.kind;
        for (place, (it, state)) in kind.traits.iter().zip(&*now.states).enumerate() {
            match it.nature {
                _ if were.is_some_and(|it| it.states.get(place) == Some(state)) => {}
                Nature::MovedMark if state != "true" => _ = thing.values.remove(MOVED),
                Nature::Label(_) if state.trim() == it.start.trim() => {
                    kind.set_state(thing, place, &it.start);
                    thing.label = thing.label.trim().to_owned();
                }
                Nature::Label(_) | Nature::Variable(_) => {
                    kind.restore(thing, place, &self.passwords.in_value(state))
                }
                // The id of a secret piece would say what it is.
                Nature::Attachment(Attachment { is_automatic: false, .. }) => {
                    let mut ids = Attachment::ids(state);
                    ids.retain(|it| self.open.contains(&**it));
                    kind.set_state(thing, place, &Attachment::state(&ids))
                }
                _ => kind.restore(thing, place, state),
            }
        }
    }

    /// It has yet to be put anywhere.
    pub fn thing(&self, id: &str, piece: &Piece) -> Thing {
        let mut thing = Thing { tag: short(id), cover: piece.cover(), ..piece.kind.fresh() };
        self.restore(&mut thing, None, piece);
        thing
    }

    /// The pieces that are on the maps after so many steps.
    pub fn pieces_after(&self, steps: usize) -> BTreeMap<&Id, &Piece> {
        let mut pieces = BTreeMap::from_iter(&self.start.pieces);
        for Change { id, now, .. } in self.steps[..steps].iter().flat_map(|it| &it.changes) {
            match now {
                Some(now) => pieces.insert(id, now),
                None => pieces.remove(id),
            };
        }
        pieces.retain(|_, it| it.place.is_some());
        pieces
    }

    /// Each piece as it starts, and after each change.
    fn all_pieces(&self) -> impl Iterator<Item = (&Id, &Piece)> {
        let changed = self.steps.iter().flat_map(|it| &it.changes);
        let changed = changed.filter_map(|it| Some((&it.id, it.now.as_ref()?)));
        self.start.pieces.iter().chain(changed).filter(|it| it.1.place.is_some())
    }

    fn never_secret(&self, module: &Module) -> BTreeSet<Id> {
        let ids = |are_secret: bool| {
            let those = self.all_pieces().filter(|it| self.is_secret(module, it.1) == are_secret);
            BTreeSet::from_iter(those.map(|it| it.0.clone()))
        };
        &ids(false) - &ids(true)
    }

    /// What a module's reports must not say.
    pub fn secret_names(&self) -> BTreeSet<&str> {
        let names = |are_open: bool| {
            let those = self.all_pieces().filter(|it| self.open.contains(it.0) == are_open);
            BTreeSet::from_iter(those.map(|it| it.1.name()).filter(|it| it.len() > 2))
        };
        &names(false) - &names(true)
    }
}

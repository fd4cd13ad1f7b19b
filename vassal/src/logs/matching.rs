//! Which of the table's things each of VASSAL's pieces is.

use std::collections::{BTreeMap, HashMap, HashSet};

use pbem_table::table::stage::{Cover, Lies, Sight, Stage, Thing, Unit};

use super::Logged;
use crate::game::{Id, Piece};
use crate::world::{Ground, unit_in};

/// What is known from one step to the next.
#[derive(Default)]
pub struct Matches {
    units: HashMap<Id, Unit>,
    ids: BTreeMap<Unit, Id>,
    /// Those that have gone where nothing at the table followed.
    pub lost: HashSet<Id>,
}

impl Matches {
    pub fn bind(&mut self, id: Id, unit: Unit) {
        self.ids.insert(unit, id.clone());
        self.units.insert(id, unit);
    }
}

/// Things go by their places on a stage that nothing has yet been done to.
pub struct Finder<'a> {
    logged: &'a Logged,
    matches: &'a Matches,
    pub stage: &'a Stage<'a>,
    pub ground: Ground<'a>,
    by_unit: BTreeMap<Unit, usize>,
    by_tag: HashMap<&'a str, usize>,
    /// Those found so far.
    pub found: BTreeMap<usize, Id>,
}

impl<'a> Finder<'a> {
    pub fn new(logged: &'a Logged, matches: &'a Matches, stage: &'a Stage<'a>) -> Self {
        let by_unit = BTreeMap::from_iter((0..).zip(&stage.things).map(|(at, it)| (it.unit, at)));
        // A copy of a piece has its tag, and the older keeps it.
        let by_tag = by_unit.values().rev().map(|&at| (&*stage.things[at].tag, at)).collect();
        let ground = Ground::new(&logged.module, stage.scenario);
        Self { logged, matches, stage, ground, by_unit, by_tag, found: BTreeMap::new() }
    }

    /// Where a piece would lie at the table. `None` if that has no such place.
    pub fn lies(&self, piece: &Piece, is_card: bool) -> Option<Lies> {
        let (place, Logged { module, game }) = (piece.place?, self.logged);
        let owners = module.windows[place.window].owners.iter().flatten().filter(|_| is_card);
        match (game.pile(piece), owners.min_by_key(|it| **it != self.stage.side)) {
            (Some(pile), _) if is_card || pile.is_face_down => {
                Some(Lies::InPile(pile.name.clone()))
            }
            (_, Some(owner)) => Some(Lies::InHand(owner.clone())),
            _ => self.ground.spot(place.window, place.at).map(Lies::At),
        }
    }

    /// Whether VASSAL would keep it from this player.
    pub fn is_theirs(&self, piece: &Piece) -> bool {
        let (Logged { module, game }, side) = (self.logged, &self.stage.side);
        let has_a_side = module.sides.iter().any(|it| it.0 == *side);
        let owners = piece.place.and_then(|it| module.windows[it.window].owners.as_ref());
        let keeper = piece.keeper().filter(|_| game.pile(piece).is_none());
        has_a_side
            && match owners {
                Some(owners) => !owners.contains(side),
                None => {
                    keeper.and_then(|it| game.side_of(module, it)).is_some_and(|it| it != *side)
                }
            }
    }

    /// One that an earlier step has found, or that has this id.
    pub fn by_id(&self, id: &str) -> Option<usize> {
        let at = |unit: Option<Unit>| self.by_unit.get(&unit?).copied();
        let tagged = || self.by_tag.get(id).copied().filter(|_| !id.is_empty());
        let numbered = || at(unit_in(id)).filter(|&it| self.is_free(it));
        let found = at(self.matches.units.get(id).copied()).or_else(tagged).or_else(numbered);
        found.filter(|_| !self.matches.lost.contains(id))
    }

    fn is_free(&self, at: usize) -> bool {
        let Thing { unit, tag, .. } = &self.stage.things[at];
        !self.found.contains_key(&at)
            && !self.matches.ids.contains_key(unit)
            && !self.logged.game.start.pieces.contains_key(&**tag)
    }

    /// A card's deck and its hand's are dealt afresh here, so one that is played must be the very card.
    pub fn find(&mut self, id: &Id, piece: &Piece) -> Option<usize> {
        let things = &self.stage.things;
        let is_alike = |at: &usize| piece.is_a_stand_in() || things[*at].slot == piece.kind.slot;
        let is_held = |at: usize| matches!(things[at].lies, Lies::InHand(_));
        let known = self.by_id(id).filter(|at| !is_held(*at) || is_alike(at));
        let lies = [false, true].map(|is_card| self.lies(piece, is_card));
        let is_there =
            |at: &usize| Some(&things[*at].lies) == lies[usize::from(things[*at].is_card)].as_ref();
        let all = || {
            let is_sought = !self.matches.lost.contains(id) && !piece.is_a_stand_in();
            (0..things.len()).filter(move |&at| is_sought && things[at].sight != Sight::Theirs)
        };
        let here = || all().filter(is_there).filter(is_alike).find(|&at| self.is_free(at));
        let held = || {
            let mut held = all().filter(|&at| is_held(at) && !self.found.contains_key(&at));
            held.find(|at| is_there(at) && is_alike(at))
        };
        let dealt_for_it = || {
            let laid = all().filter(|&at| matches!(things[at].lies, Lies::At(_)));
            laid.filter(|&at| things[at].is_card && is_there(&at)).find(|&at| self.is_free(at))
        };
        let elsewhere = || {
            let is_open = |at: &usize| things[*at].cover == Cover::Open && !is_held(*at);
            let mut alike = all().filter(is_alike).filter(is_open).filter(|&at| self.is_free(at));
            let only = alike.next().filter(|_| alike.next().is_none());
            only.filter(|_| !self.logged.game.is_secret(&self.logged.module, piece))
        };
        let at = known.or_else(here).or_else(held).or_else(dealt_for_it).or_else(elsewhere)?;
        self.found.insert(at, id.clone());
        Some(at)
    }

    /// From the top.
    pub fn in_pile(&self, pile: &str) -> Vec<usize> {
        let things = &self.stage.things;
        let is_in = |at: &usize| matches!(&things[*at].lies, Lies::InPile(it) if it == pile);
        let mut all = Vec::from_iter((0..things.len()).filter(is_in));
        all.sort_by_key(|&at| -things[at].height);
        all
    }
}

//! What both the drawing and the pointer go by: usual sizes, the windows' names, and the piles.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::deck::is_on_a_map;
use pbem_ruleset::{CardView, Outlook, PileView};

use super::Table;
use crate::table::scenario::{Point, Scenario, Spot};

/// The window of the piles that have no place on a map. A map's window goes by its number.
pub const PILES: &str = "piles";

pub fn hand_window(seat: &str) -> String {
    format!("@{seat}")
}

pub fn card_unit(card: &CardView) -> String {
    format!("c{}", card.number)
}

/// It is also the window of what is in it.
pub fn pile_unit(name: &str) -> String {
    format!("pile-{name}")
}

#[derive(Clone, Copy, Default)]
pub struct Region {
    pub at: Point,
    pub size: Point,
}

impl Region {
    pub fn around(middle: Point, size: Point) -> Self {
        Self { at: [0, 1].map(|axis| middle[axis] - size[axis] / 2), size }
    }

    pub fn holds(self, point: Point) -> bool {
        (0..2).all(|axis| (0..=self.size[axis]).contains(&(point[axis] - self.at[axis])))
    }

    pub fn end(self, axis: usize) -> i32 {
        self.at[axis] + self.size[axis]
    }
}

pub struct Layout {
    /// The width of a usual counter, and the size of a usual card.
    pub unit: i32,
    pub card: Point,
    /// The numbers of the counters that are cards' faces.
    pub card_faces: BTreeSet<usize>,
}

/// A pile of cards, a cup of pieces, or the place for either.
pub struct Heap<'a> {
    pub name: &'a str,
    /// `None` if it has had no card yet.
    pub pile: Option<&'a PileView>,
    /// How many pieces a die could draw from it.
    pub pieces: usize,
    pub spot: Option<Spot>,
    pub size: Point,
}

impl<'a> Heap<'a> {
    /// From the top.
    pub fn cards(&self) -> &'a [CardView] {
        self.pile.map_or(&[], |pile| &pile.cards)
    }
}

fn median(sizes: impl Iterator<Item = Point>) -> Option<Point> {
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort_unstable();
    sizes.get(sizes.len() / 2).copied()
}

impl Layout {
    fn new(scenario: &Scenario) -> Self {
        let faces = scenario.cards.values().filter_map(|which| scenario.number(which).ok());
        let card_faces = BTreeSet::from_iter(faces);
        let counters = (1..).zip(&scenario.counters);
        let movers = counters.filter(|(number, it)| !it.fixed && !card_faces.contains(number));
        let unit = median(movers.map(|(_, it)| it.size)).map_or(60, |it| it[0].clamp(20, 200));
        let card = median(card_faces.iter().map(|&it| scenario.counter(it).size));
        let card = card.map_or([unit * 3 / 2, unit * 2], |size| size.map(|it| it.clamp(20, 1000)));
        Self { unit, card, card_faces }
    }
}

impl Table {
    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(&self.scenario))
    }

    pub fn is_laid_out(&self, pile: &PileView) -> bool {
        self.revision > 1 && is_on_a_map(&pile.name)
    }

    /// By name. A hand is none, and nor are the cards that lie on the maps.
    pub fn heaps<'a>(&'a self, outlook: &'a Outlook) -> Vec<Heap<'a>> {
        let (scenario, cups) = (&self.scenario, self.cups());
        let piles = outlook.piles.iter().filter(|it| it.owner.is_none() && !self.is_laid_out(it));
        let piles = BTreeMap::from_iter(piles.map(|pile| (&*pile.name, pile)));
        let places = scenario.piles.keys().filter(|_| self.has_decks || self.revision > 1);
        let names = places.map(String::as_str).chain(piles.keys().chain(cups.keys()).copied());
        let heap = |name: &'a str| Heap {
            name,
            pile: piles.get(name).copied(),
            pieces: cups.get(name).copied().unwrap_or(0),
            spot: scenario.pile_spot(name),
            size: scenario.piles.get(name).and_then(|it| it.size).unwrap_or(self.layout().card),
        };
        BTreeSet::from_iter(names).into_iter().map(heap).collect()
    }
}

//! Finding units by where they stand. It is derived from the state, and never saved.

use super::{Place, Siege, State};
use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Scenario, Terrain, UnitId};

const NOBODY: u16 = u16::MAX;

/// An index of the state by hex. Each stack is a chain of units in roster order.
#[derive(Clone)]
pub struct Index {
    first: Grid<u16>,
    next: Vec<u16>,
    /// As it now stands, breaches included.
    pub terrain: Grid<Terrain>,
}

impl Index {
    pub fn new(scenario: &Scenario, state: &State) -> Self {
        let mut index = Self {
            first: Grid::filled(NOBODY),
            next: vec![NOBODY; state.units.len()],
            terrain: Grid::filled(Terrain::Clear),
        };
        for &hex in &scenario.map.hexes {
            index.terrain[hex] = scenario.map.cells[hex].terrain;
        }
        for (&hex, &damage) in &state.damage {
            if damage >= scenario.going[index.terrain[hex] as usize].breach.into() {
                index.terrain[hex] = Terrain::Breach;
            }
        }
        for (unit, status) in state.units.iter().enumerate() {
            if let Place::Map(hex) = status.place {
                index.add(unit as u16, hex);
            }
        }
        index
    }

    /// The link that leads to `unit`, or would if it were in the stack.
    fn link_to(&mut self, unit: u16, hex: Hex) -> &mut u16 {
        let (mut before, mut at) = (None, self.first[hex]);
        while at < unit {
            (before, at) = (Some(usize::from(at)), self.next[usize::from(at)]);
        }
        match before {
            Some(before) => &mut self.next[before],
            None => &mut self.first[hex],
        }
    }

    pub fn add(&mut self, unit: u16, hex: Hex) {
        self.next[usize::from(unit)] = std::mem::replace(self.link_to(unit, hex), unit);
    }

    pub fn remove(&mut self, unit: u16, hex: Hex) {
        *self.link_to(unit, hex) = self.next[usize::from(unit)];
    }
}

impl Siege {
    pub fn stack(&self, hex: Hex) -> impl Iterator<Item = UnitId> + Clone {
        let unit = |link: u16| (link != NOBODY).then_some(usize::from(link));
        std::iter::successors(unit(self.index.first[hex]), move |&at| unit(self.index.next[at]))
    }
}

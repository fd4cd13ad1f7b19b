//! The hexes that the Judeans must hold, which guide their ready-made placings and the bot.

use crate::scenario::hex::Hex;
use crate::scenario::{Side, Test};
use crate::state::Siege;

impl Siege {
    /// The hexes that count toward an area's control.
    pub fn key_hexes(&self, area: usize) -> impl Iterator<Item = Hex> {
        let control = self.scenario.control[area];
        let counts = move |&hex: &Hex| {
            control.is_some_and(|it| it.needs().any(|need| need.0 == self.terrain(hex)))
        };
        self.map().areas[area].hexes.iter().copied().filter(counts)
    }

    pub fn areas_held_by(&self, test: Test) -> impl Iterator<Item = usize> {
        (0..self.map().areas.len())
            .filter(move |&at| self.scenario.control[at].is_some_and(|it| it.by == test))
    }

    /// Citadel hexes not yet taken, Romans loose in the city, and outer walls that are threatened.
    pub fn judean_objectives(&self) -> Vec<Hex> {
        let map = self.map();
        let held = self.areas_held_by(Test::Denial).filter(|&area| self.romans_control(area));
        let mut goals: Vec<Hex> = held.flat_map(|area| self.key_hexes(area)).collect();
        goals.retain(|&hex| self.holder(hex) == Side::Romans);
        let (outside, inside): (Vec<Hex>, Vec<Hex>) =
            self.occupied_hexes(Side::Romans).into_iter().partition(|&hex| map.is_outside(hex));
        let quiet = goals.is_empty();
        let loose = |&hex: &Hex| {
            map.area_at(hex)
                .is_some_and(|at| self.scenario.releases[at].is_some() || at == map.temple)
        };
        goals.extend(inside.into_iter().filter(|hex| quiet || loose(hex)));
        let threatened =
            |&hex: &Hex| map.is_outer_wall(hex) && outside.iter().any(|it| it.distance(hex) <= 5);
        goals.extend(map.hexes.iter().copied().filter(threatened));
        goals
    }
}

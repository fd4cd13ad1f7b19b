//! Command control, which is fixed at the start of each phase.

use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, FAR, Side, Terrain, UnitId};
use crate::state::{Gait, Siege};

impl Siege {
    /// Heavy Infantry who lead themselves and others.
    pub fn is_centurion(&self, unit: UnitId) -> bool {
        self.class(unit) == Class::Heavy && self.formation(unit).centurions
    }

    fn gives_command(&self, unit: UnitId) -> bool {
        self.class(unit).is_headquarters()
            || self.counter(unit).acting_leader
            || self.is_centurion(unit)
    }

    /// Whether `unit` answers to `chief`, distance apart.
    pub fn answers_to(&self, unit: UnitId, chief: UnitId) -> bool {
        if self.is_centurion(chief) {
            return self.class(unit) != Class::Heavy;
        }
        self.class(chief) == Class::Commander
            || self.counter(chief).acting_leader
            || self.counter(unit).formation == self.counter(chief).formation
            || self.formation(unit).independent
            || matches!(self.class(unit), Class::Artillery | Class::Cauldron)
    }

    pub fn fix_command(&mut self, side: Side) {
        let mut commanded = vec![false; self.state.units.len()];
        let mut unled = Vec::new();
        for unit in self.units_of(side) {
            match self.hex_of(unit) {
                Some(hex) if !self.gives_command(unit) => unled.push((unit, hex)),
                _ => commanded[unit] = true,
            }
        }
        if side == Side::Judeans {
            let forts = self.fort_command();
            unled.iter().for_each(|&(unit, hex)| commanded[unit] = forts[hex] < FAR);
        }
        for (chief, post) in self.on_map(side) {
            if !self.gives_command(chief) || self.is_inactive(chief) {
                continue;
            }
            let range = self.command_range(chief);
            let wanting = |&&(unit, hex): &&(UnitId, Hex)| {
                !commanded[unit] && post.distance(hex) <= range && self.answers_to(unit, chief)
            };
            let wanting: Vec<_> = unled.iter().filter(wanting).collect();
            if !wanting.is_empty() {
                let reached = self.map().steps_from([post], |from, to, steps| {
                    range >= steps.into() && self.can_walk(side, from, to)
                });
                wanting.into_iter().for_each(|&(unit, hex)| commanded[unit] = reached[hex] < FAR);
            }
        }
        for unit in self.units_of(side).collect::<Vec<_>>() {
            self.state.units[unit].commanded = commanded[unit];
        }
    }

    fn command_range(&self, chief: UnitId) -> i32 {
        let rules = &self.scenario.file.organisation;
        let night = if self.is_night() { rules.command_at_night } else { 0 };
        let shaken = if self.is_fresh(chief) { 0 } else { rules.command_when_shaken };
        i32::from(rules.command_range) + i32::from(night) + i32::from(shaken)
    }

    /// The forts and fortresses that the Judeans hold, and the walls that lead to them.
    fn fort_command(&self) -> Grid<u8> {
        let held = self.map().hexes.iter().copied().filter(|&hex| {
            matches!(self.terrain(hex), Terrain::Fort | Terrain::Fortress)
                && self.holder(hex) == Side::Judeans
        });
        self.map().steps_from(held, |from, to, _| {
            self.is_elevated(to) && self.can_walk(Side::Judeans, from, to)
        })
    }

    fn can_walk(&self, side: Side, from: Hex, to: Hex) -> bool {
        !self.has_enemy(to, side) && self.link(Gait::Foot, side, from, to).is_some()
    }
}

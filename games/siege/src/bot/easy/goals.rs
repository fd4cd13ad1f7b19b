//! The hexes worth fighting for, read from the scenario's rules of control.

use crate::scenario::hex::Hex;
use crate::scenario::{Side, Terrain, Test, UnitId};
use crate::state::Siege;

/// How many more houses than it needs a legion takes before it moves on.
const MARGIN: usize = 3;

impl Siege {
    /// The hexes of the citadels that the Romans keep by denying them to the Judeans.
    pub(super) fn citadel_hexes(&self) -> Vec<Hex> {
        self.areas_held_by(Test::Denial).flat_map(|area| self.key_hexes(area)).collect()
    }

    /// Empty houses in the nearest area that is not yet safely Roman.
    pub(super) fn legion_objectives(&self) -> Vec<Hex> {
        let romans = self.occupied_hexes(Side::Romans);
        let wanted = self.areas_held_by(Test::FreshUnits).filter(|&area| {
            self.scenario.control[area].is_some_and(|control| {
                control.needs().any(|(terrain, hexes)| {
                    self.counted_hexes(area, control, terrain) < hexes + MARGIN
                })
            })
        });
        let distance = |&area: &usize| {
            romans.iter().map(|hex| hex.distance(self.map().areas[area].label)).sum::<i32>()
        };
        let mut wanted: Vec<usize> = wanted.filter(|&area| area != self.map().temple).collect();
        let first = |area: usize| {
            let name = &self.map().areas[area].name;
            self.scenario
                .file
                .victory
                .levels
                .iter()
                .any(|level| level.including.as_ref() == Some(name))
        };
        let outermost = |area: usize| {
            self.map().areas[area].hexes.iter().any(|&it| self.terrain(it) == Terrain::NorthWall)
        };
        wanted.sort_by_cached_key(|area| (!first(*area), !outermost(*area), distance(area)));
        let area = wanted.first().copied().unwrap_or(self.map().temple);
        self.key_hexes(area).filter(|&hex| self.occupant(hex) != Some(Side::Romans)).collect()
    }

    /// What a garrison's legionaries make for: a citadel's edifice with room for them, or the Temple.
    pub(super) fn centurion_objectives(&self) -> Vec<Hex> {
        let mut goals = self.citadel_hexes();
        let guards = |hex| self.stack(hex).filter(|&it| self.is_fresh_heavy(it)).count();
        goals.retain(|&hex| self.terrain(hex) == Terrain::Edifice && guards(hex) < 2);
        let temple = self.key_hexes(self.map().temple);
        goals.extend(temple.filter(|&hex| !self.is_barred(Side::Romans, hex)));
        goals
    }

    /// The citadels' walls that face the city, which a garrison's light troops man.
    pub(super) fn ramparts(&self) -> Vec<Hex> {
        let hexes = self.areas_held_by(Test::Denial).flat_map(|area| &self.map().areas[area].hexes);
        let inner = |&hex: &Hex| self.terrain(hex).height() > 1 || !self.map().is_outer_wall(hex);
        hexes.copied().filter(|&hex| self.is_elevated(hex)).filter(inner).collect()
    }

    /// Whether a unit is what keeps a hex that counts.
    pub(super) fn holds_key_hex(&self, unit: UnitId, hex: Hex) -> bool {
        let Some(area) = self.map().area_at(hex) else {
            return self.citadel_hexes().contains(&hex);
        };
        let Some(control) =
            self.scenario.control[area].filter(|_| self.key_hexes(area).any(|it| it == hex))
        else {
            return false;
        };
        let first = self.stack(hex).find(|&it| self.is_fresh(it) && self.class(it).is_combat())
            == Some(unit);
        match control.by {
            Test::FreshUnits => {
                first && (self.side_of(unit) == Side::Romans || area == self.map().temple)
            }
            _ => true,
        }
    }
}

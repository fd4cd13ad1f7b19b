//! Questions about the position: counters, stacks, terrain and zones of control.

use pbem_ruleset::prose::list;

use crate::scenario::hex::Hex;
use crate::scenario::{Class, Counter, Formation, Going, Kind, Map, Side, Terrain, UnitId};
use crate::state::{Morale, Place, Siege, Stance};

impl Siege {
    pub fn map(&self) -> &Map {
        &self.scenario.map
    }

    pub fn counter(&self, unit: UnitId) -> &Counter {
        &self.scenario.roster.counters[unit]
    }

    pub fn class(&self, unit: UnitId) -> Class {
        self.counter(unit).class
    }

    pub fn side_of(&self, unit: UnitId) -> Side {
        self.counter(unit).side
    }

    pub fn name(&self, unit: UnitId) -> &str {
        &self.counter(unit).name
    }

    pub fn names(&self, units: &[UnitId]) -> Vec<String> {
        units.iter().map(|&unit| self.name(unit).to_owned()).collect()
    }

    /// "a, b and c".
    pub fn listed(&self, units: &[UnitId]) -> String {
        list(self.names(units))
    }

    pub fn kind(&self, unit: UnitId) -> &Kind {
        &self.scenario.kinds[self.counter(unit).kind]
    }

    pub fn formations(&self) -> &[Formation] {
        &self.scenario.roster.formations
    }

    pub fn formation(&self, unit: UnitId) -> &Formation {
        &self.formations()[self.counter(unit).formation]
    }

    pub fn are_twins(&self, unit: UnitId, other: UnitId) -> bool {
        let (one, other) = (self.counter(unit), self.counter(other));
        (one.formation, one.kind) == (other.formation, other.kind)
    }

    /// The same for two units between which their owner has no reason to choose.
    pub fn likeness(&self, unit: UnitId) -> impl Ord + use<> {
        let counter = self.counter(unit);
        (
            counter.formation,
            counter.kind,
            counter.cohort,
            self.morale(unit),
            self.stance(unit) as u8,
        )
    }

    pub fn share_cohort(&self, unit: UnitId, other: UnitId) -> bool {
        let (one, other) = (self.counter(unit), self.counter(other));
        one.cohort.is_some() && (one.formation, one.cohort) == (other.formation, other.cohort)
    }

    pub fn place(&self, unit: UnitId) -> Place {
        self.state.units[unit].place
    }

    pub fn hex_of(&self, unit: UnitId) -> Option<Hex> {
        match self.place(unit) {
            Place::Map(hex) => Some(hex),
            _ => None,
        }
    }

    pub fn morale(&self, unit: UnitId) -> Morale {
        self.state.units[unit].morale
    }

    pub fn stance(&self, unit: UnitId) -> Stance {
        self.state.units[unit].stance
    }

    pub fn is_inactive(&self, unit: UnitId) -> bool {
        self.state.inactive.contains(&self.counter(unit).formation)
    }

    /// Showing its front: in good order, and not of an inactive faction.
    pub fn is_fresh(&self, unit: UnitId) -> bool {
        self.morale(unit) == Morale::Fresh && !self.is_inactive(unit)
    }

    pub fn is_fresh_heavy(&self, unit: UnitId) -> bool {
        self.class(unit) == Class::Heavy && self.is_fresh(unit)
    }

    /// Artillery that is ready to fire, and would have to limber to move.
    pub fn is_emplaced(&self, unit: UnitId) -> bool {
        self.class(unit) == Class::Artillery && self.is_fresh(unit) && self.hex_of(unit).is_some()
    }

    pub fn strength(&self, unit: UnitId) -> i32 {
        self.kind(unit).melee[usize::from(!self.is_fresh(unit))].into()
    }

    pub fn units_of(&self, side: Side) -> impl Iterator<Item = UnitId> {
        (0..self.state.units.len()).filter(move |&unit| self.side_of(unit) == side)
    }

    pub fn on_map(&self, side: Side) -> impl Iterator<Item = (UnitId, Hex)> {
        self.units_of(side).filter_map(|unit| Some((unit, self.hex_of(unit)?)))
    }

    /// In hex order.
    pub fn occupied_hexes(&self, side: Side) -> Vec<Hex> {
        let mut hexes: Vec<Hex> = self.on_map(side).map(|(_, hex)| hex).collect();
        hexes.sort();
        hexes.dedup();
        hexes
    }

    pub fn occupant(&self, hex: Hex) -> Option<Side> {
        self.stack(hex).next().map(|unit| self.side_of(unit))
    }

    pub fn has_enemy(&self, hex: Hex, side: Side) -> bool {
        self.occupant(hex) == Some(side.enemy())
    }

    /// A hex belongs to its last occupant.
    pub fn holder(&self, hex: Hex) -> Side {
        if self.state.roman_hexes.contains(&hex) { Side::Romans } else { Side::Judeans }
    }

    pub fn terrain(&self, hex: Hex) -> Terrain {
        self.index.terrain[hex]
    }

    pub fn going(&self, hex: Hex) -> &Going {
        &self.scenario.going[self.terrain(hex) as usize]
    }

    pub fn damage_at(&self, hex: Hex) -> i32 {
        self.state.damage.get(&hex).copied().unwrap_or(0)
    }

    pub fn is_elevated(&self, hex: Hex) -> bool {
        self.terrain(hex).is_elevated()
    }

    pub fn is_gate(&self, hex: Hex) -> bool {
        self.map().is_gate(hex) && self.is_elevated(hex)
    }

    pub fn is_entrance(&self, gate: Hex, hex: Hex) -> bool {
        let entrances = self.map().cells[gate].entrances;
        self.is_gate(gate) && gate.facing(hex).is_some_and(|way| entrances.has(way))
    }

    pub fn is_night(&self) -> bool {
        self.scenario.file.sequence.night.is_some_and(|first| self.state.turn >= first)
    }

    pub fn engine_at(&self, hex: Hex) -> Option<UnitId> {
        self.stack(hex).find(|&unit| self.class(unit).is_engine())
    }

    pub fn has_tower(&self, hex: Hex) -> bool {
        self.stack(hex).any(|unit| self.class(unit).is_tower())
    }

    /// An engine with nobody to guard it.
    pub fn is_unescorted(&self, hex: Hex) -> bool {
        self.occupant(hex).is_some() && self.stack(hex).all(|unit| self.class(unit).is_engine())
    }

    pub fn has_stance(&self, hex: Hex, stance: Stance) -> bool {
        self.stack(hex).any(|unit| self.stance(unit) == stance)
    }

    pub fn has_morale(&self, hex: Hex, morale: Morale) -> bool {
        self.stack(hex).any(|unit| self.morale(unit) == morale)
    }

    /// Infantry on the ground in an engine's hex.
    pub fn is_pusher(&self, unit: UnitId) -> bool {
        self.class(unit).is_infantry()
            && self.stance(unit) != Stance::Aloft
            && self.hex_of(unit).is_some_and(|hex| self.engine_at(hex).is_some())
    }

    /// Heavy Infantry with Foederatti or Archers, who get in each other's way.
    pub fn is_mixed_stack(&self, hex: Hex) -> bool {
        let has = |class| self.stack(hex).any(|unit| self.class(unit) == class);
        has(Class::Heavy) && has(Class::Auxiliary)
    }

    /// Moves a counter, with no other consequence.
    pub fn put(&mut self, unit: UnitId, place: Place) {
        if let Some(hex) = self.hex_of(unit) {
            self.index.remove(unit as u16, hex);
        }
        self.state.units[unit].place = place;
        if let Place::Map(hex) = place {
            self.index.add(unit as u16, hex);
        }
    }

    /// Whether a zone of control could reach from one hex to the next.
    fn zoc_reaches(&self, from: Hex, to: Hex) -> bool {
        match (self.is_elevated(from), self.is_elevated(to)) {
            (true, true) => true,
            (true, false) => self.is_entrance(from, to),
            (false, true) => false,
            (false, false) => !self.terrain(to).is_built(),
        }
    }

    /// Whether a unit in `from` has the adjacent hex `to` in its zone of control.
    pub fn exerts_zoc(&self, unit: UnitId, from: Hex, to: Hex) -> bool {
        let busy = || self.engine_at(from).is_some() || self.has_stance(from, Stance::Base);
        self.class(unit).is_combat()
            && self.zoc_reaches(from, to)
            && self.is_fresh(unit)
            && !self.is_night()
            && self.stance(unit) != Stance::Testudo
            && !(self.side_of(unit) == Side::Romans && busy())
    }

    pub fn stack_exerts_zoc(&self, from: Hex, to: Hex) -> bool {
        self.stack(from).any(|unit| self.exerts_zoc(unit, from, to))
    }

    pub fn adjacent_enemies(&self, hex: Hex, side: Side) -> impl Iterator<Item = Hex> {
        self.map().around(hex).filter(move |&next| self.has_enemy(next, side))
    }

    pub fn in_enemy_zoc(&self, hex: Hex, side: Side) -> bool {
        self.adjacent_enemies(hex, side).any(|next| self.stack_exerts_zoc(next, hex))
    }

    /// Heavy Infantry on the ground, with the adjacent `hex` in its zone of control.
    pub fn pins(&self, unit: UnitId, hex: Hex) -> bool {
        let reaches = |from| !self.is_elevated(from) && self.exerts_zoc(unit, from, hex);
        self.class(unit) == Class::Heavy && self.hex_of(unit).is_some_and(reaches)
    }

    /// Whether Heavy Infantry pin a hex, so that no Judean can walk out of it.
    pub fn is_pinned(&self, hex: Hex) -> bool {
        let mut beside = self.adjacent_enemies(hex, Side::Judeans).flat_map(|it| self.stack(it));
        beside.any(|unit| self.pins(unit, hex))
    }
}

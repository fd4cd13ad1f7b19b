//! Setting up: zones, compulsory garrisons, and the factions' choice of zone.

use std::collections::BTreeMap;

use pbem_ruleset::Refusal;
use pbem_ruleset::prose::list;

use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Class, Side, UnitId, Zone};
use crate::state::{Gait, Morale, Place, Siege, Stance};

impl Siege {
    /// The zone that a unit sets up in, if it does.
    pub fn zone_of(&self, unit: UnitId) -> Option<usize> {
        let counter = self.counter(unit);
        match self.state.faction_zones.get(&counter.formation) {
            Some(&zone) if counter.zone.is_some() && !self.is_sited_in_secret(unit) => Some(zone),
            _ => counter.zone,
        }
    }

    pub fn is_sited_in_secret(&self, unit: UnitId) -> bool {
        self.scenario.sealed_zone.is_some() && self.counter(unit).zone == self.scenario.sealed_zone
    }

    /// Whether its owner may put it down, or move it, during his set-up.
    pub fn is_deployable(&self, unit: UnitId) -> bool {
        matches!(self.place(unit), Place::Unplaced | Place::Map(_))
            && self.zone_of(unit).is_some()
            && !self.is_sited_in_secret(unit)
    }

    /// Whether a unit's zone and the terrain let it set up in a hex, stacking apart.
    pub fn may_set_up(&self, unit: UnitId, hex: Hex) -> bool {
        self.suits_zone(unit, hex) && !self.full_areas(unit).contains(&self.map().area_at(hex))
    }

    fn suits_zone(&self, unit: UnitId, hex: Hex) -> bool {
        let Some(at) = self.zone_of(unit) else { return false };
        let (zone, side) = (&self.scenario.zones[at], self.side_of(unit));
        let passable = match Gait::of(self.class(unit)) {
            Gait::Foot | Gait::Artillery => true,
            Gait::Cauldron => self.is_elevated(hex),
            gait => self.ground_cost(gait, side, false, hex).is_ok(),
        };
        let fellows = self.stack(hex).filter(|&it| it != unit && self.zone_of(it) == Some(at));
        passable && !self.has_enemy(hex, side) && fellows.count() < zone.most[hex].into()
    }

    /// The areas that hold all that they may of a unit's zone. `None` is the walls and the outside.
    fn full_areas(&self, unit: UnitId) -> Vec<Option<usize>> {
        let zone = self.zone_of(unit);
        let Some(most) = zone.and_then(|at| self.scenario.zones[at].most_an_area) else {
            return Vec::new();
        };
        let mut counts: BTreeMap<Option<usize>, usize> = BTreeMap::new();
        for (other, hex) in self.on_map(self.side_of(unit)) {
            if other != unit && self.zone_of(other) == zone {
                *counts.entry(self.map().area_at(hex)).or_default() += 1;
            }
        }
        counts.into_iter().filter(|it| it.1 >= most.into()).map(|it| it.0).collect()
    }

    /// Every hex where a unit may set up and has room, in hex order.
    pub fn open_hexes(&self, unit: UnitId) -> Vec<Hex> {
        let Some(zone) = self.zone_of(unit) else { return Vec::new() };
        let full = self.full_areas(unit);
        let open = |&hex: &Hex| {
            self.suits_zone(unit, hex)
                && !full.contains(&self.map().area_at(hex))
                && (self.occupant(hex).is_none() || self.has_room(hex, &[unit], false))
        };
        self.scenario.zones[zone].hexes.iter().copied().filter(open).collect()
    }

    pub fn check_set_up(&self, unit: UnitId, hex: Hex) -> Result<(), Refusal> {
        match self.zone_of(unit).map(|zone| &self.scenario.zones[zone]) {
            Some(zone) if !self.may_set_up(unit, hex) => {
                let why = format!("{} cannot set up at {hex}", self.name(unit));
                Err(zone.refusal(why).hint(format!("its place is: {}", zone.title)))
            }
            _ => Ok(()),
        }
    }

    pub fn lift(&mut self, units: &[UnitId]) -> Result<(), Refusal> {
        for &unit in units {
            if !self.is_deployable(unit) {
                return Err(Refusal::rule(
                    "Set-up",
                    format!("{} is not set up at this point", self.name(unit)),
                ));
            }
            self.take_up(unit);
        }
        Ok(())
    }

    pub fn take_up(&mut self, unit: UnitId) {
        // What is left of its testudo may no longer be one.
        for fellow in self.body_of(unit) {
            self.state.units[fellow].stance = Stance::Free;
        }
        self.state.units[unit].morale = Morale::Fresh;
        self.put(unit, Place::Unplaced);
    }

    pub fn set_up(
        &mut self,
        unit: UnitId,
        hex: Hex,
        facing: Option<Facing>,
    ) -> Result<(), Refusal> {
        self.check_set_up(unit, hex)?;
        self.put(unit, Place::Map(hex));
        self.state.units[unit].facing = facing.unwrap_or_default();
        Ok(())
    }

    pub fn start_in_testudo(&mut self, units: &[UnitId], hex: Hex) -> Result<(), Refusal> {
        self.check_testudo(units, hex)?;
        units.iter().for_each(|&unit| self.state.units[unit].stance = Stance::Testudo);
        Ok(())
    }

    /// Turns the artillery among `units` to its moving side.
    pub fn start_limbered(&mut self, units: &[UnitId]) -> Result<(), Refusal> {
        let mut pieces = units.to_vec();
        pieces.retain(|&unit| self.class(unit) == Class::Artillery && !self.is_immobile(unit));
        if pieces.is_empty() {
            return Err(Refusal::rule("Artillery", "only Roman artillery is limbered"));
        }
        pieces.into_iter().for_each(|unit| self.state.units[unit].morale = Morale::Disrupted);
        Ok(())
    }

    /// Gives a faction a zone. Whoever had that zone takes the faction's, and both are lifted.
    pub fn assign_zone(&mut self, faction: usize, zone: &str) -> Result<(), Refusal> {
        let zones = &self.state.faction_zones;
        let holder = zones.iter().find(|(_, at)| *self.scenario.zones[**at].name == *zone);
        let (Some(&old), Some((&other, &new))) = (zones.get(&faction), holder) else {
            let names = zones.values().map(|&at| &self.scenario.zones[at].name);
            return Err(Refusal::rule(
                "Set-up 4",
                "each faction takes one of the deployment zones",
            )
            .hint(format!("the zones are: {}", list(names))));
        };
        self.state.faction_zones.extend([(other, old), (faction, new)]);
        let units = [faction, other].into_iter().flat_map(|at| self.formations()[at].units.clone());
        self.lift(&units.filter(|&unit| self.is_deployable(unit)).collect::<Vec<_>>())
    }

    /// Whether a unit counts as the garrison that a zone calls for.
    pub fn garrisons(&self, unit: UnitId, zone: &Zone) -> bool {
        zone.garrison.as_ref().is_some_and(|(side, from)| {
            *side == self.side_of(unit)
                && (from.is_empty() || self.zone_of(unit).is_some_and(|it| from.contains(&it)))
        })
    }

    /// The hexes that a side must garrison and has not, each with the zone that says so.
    pub fn ungarrisoned(&self, side: Side) -> Vec<(Hex, &Zone)> {
        let duties = self
            .scenario
            .zones
            .iter()
            .filter(|zone| zone.garrison.as_ref().is_some_and(|it| it.0 == side));
        let hexes = duties.flat_map(|zone| zone.hexes.iter().map(move |&hex| (hex, zone)));
        let standing = |hex| self.terrain(hex) == self.map().cells[hex].terrain;
        hexes
            .filter(|&(hex, zone)| {
                standing(hex) && !self.stack(hex).any(|it| self.garrisons(it, zone))
            })
            .collect()
    }

    /// Whether a unit could be moved without leaving a compulsory garrison empty.
    pub fn is_spare(&self, unit: UnitId) -> bool {
        let needed = |hex| {
            self.scenario.zones.iter().any(|zone| {
                zone.contains(hex)
                    && self.stack(hex).filter(|&it| self.garrisons(it, zone)).eq([unit])
            })
        };
        self.is_deployable(unit) && !self.hex_of(unit).is_some_and(needed)
    }

    /// A unit that could fill an empty garrison: one not yet placed if possible, and a weak one.
    /// Filling the hex with units that do not count is no excuse, since those could be moved.
    pub fn spare_for(&self, side: Side, hex: Hex, zone: &Zone) -> Option<UnitId> {
        let able = |&unit: &UnitId| {
            self.garrisons(unit, zone)
                && self.is_spare(unit)
                && self.may_set_up(unit, hex)
                && self.would_have_room(hex, unit, |other| !self.is_spare(other))
        };
        self.units_of(side).filter(able).min_by_key(|&unit| {
            let (class, kind) = (self.class(unit), self.kind(unit));
            (
                self.hex_of(unit).is_some(),
                !class.is_infantry(),
                class == Class::Heavy,
                kind.fire.is_empty(),
                kind.melee[0],
            )
        })
    }

    /// Every unit is down and every garrison is in place, so far as that is possible.
    pub fn check_deployed(&self, side: Side) -> Result<(), Refusal> {
        for unit in self
            .units_of(side)
            .filter(|&it| self.place(it) == Place::Unplaced && self.is_deployable(it))
        {
            let Some(zone) = self.zone_of(unit).map(|zone| &self.scenario.zones[zone]) else {
                continue;
            };
            if !self.open_hexes(unit).is_empty() {
                return Err(zone
                    .refusal(format!("{} is not set up", self.name(unit)))
                    .hint("place it, or `deploy` whatever is left in the usual way"));
            }
        }
        match self
            .ungarrisoned(side)
            .into_iter()
            .find(|&(hex, zone)| self.spare_for(side, hex, zone).is_some())
        {
            Some((hex, zone)) => Err(zone
                .refusal(format!("{} must be garrisoned", self.whereabouts(hex)))
                .hint(format!("you must occupy {}; `deploy` fills the gaps", zone.title))),
            None => Ok(()),
        }
    }

    pub fn end_setup(&mut self, side: Side) -> Result<(), Refusal> {
        self.check_deployed(side)?;
        let homeless = self.units_of(side).filter(|&it| self.place(it) == Place::Unplaced);
        for unit in homeless.collect::<Vec<_>>() {
            self.put(unit, Place::Eliminated);
        }
        match side {
            Side::Romans => self.claim_roman_setup(),
            Side::Judeans => self
                .occupied_hexes(side)
                .iter()
                .for_each(|hex| _ = self.state.roman_hexes.remove(hex)),
        }
        Ok(())
    }
}

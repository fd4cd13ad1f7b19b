//! How many units, and of what kinds, may share a hex.

use pbem_ruleset::Refusal;

use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, Terrain, UnitId};
use crate::state::{Siege, Stance};

/// What a stack is made of.
#[derive(Default)]
struct Load {
    foot: u8,
    horse: u8,
    aloft: u8,
    headquarters: u8,
    artillery: u8,
    cauldrons: u8,
    engines: u8,
    tower: bool,
    /// Ladders or a testudo stand in the hex.
    works: bool,
}

impl Siege {
    /// Why a side's units could not stand together in a hex. Each comes with whether it is aloft.
    fn stacking_fault(
        &self,
        hex: Hex,
        units: impl Iterator<Item = (UnitId, bool)>,
    ) -> Option<&'static str> {
        let (mut load, mut side) = (Load::default(), Side::Romans);
        for (unit, aloft) in units {
            let class = self.class(unit);
            let count = match class {
                Class::Cavalry => &mut load.horse,
                Class::Artillery => &mut load.artillery,
                Class::Cauldron => &mut load.cauldrons,
                _ if class.is_engine() => &mut load.engines,
                _ if class.is_headquarters() => &mut load.headquarters,
                _ if aloft => &mut load.aloft,
                _ => &mut load.foot,
            };
            *count = (*count + 1).min(50);
            load.tower |= class.is_tower();
            load.works |= matches!(self.stance(unit), Stance::Base | Stance::Testudo)
                && self.hex_of(unit) == Some(hex);
            side = self.side_of(unit);
        }
        let rules = &self.scenario.file.organisation;
        let limit = self.stacking_limit(hex, side);
        let troops = load.foot + load.horse + load.headquarters.saturating_sub(1);
        let paired = self.terrain(hex) == Terrain::Fortress && load.artillery == load.cauldrons;
        let most_aloft = if load.tower { rules.riders } else { rules.climbers };
        if load.horse > 0 && load.foot + load.aloft > 0 {
            Some("infantry and cavalry never share a hex")
        } else if load.artillery + load.cauldrons > 1 + u8::from(paired) {
            Some("a hex takes one artillery unit, and a fortress a cauldron besides")
        } else if load.engines > 1 || load.engines == 1 && self.state.wrecks.contains(&hex) {
            Some("a hex takes one engine or wreck")
        } else if load.engines > 0 && load.works {
            Some("an engine never shares a hex with ladders or a testudo")
        } else if load.engines > 0 && load.foot > rules.pushers {
            Some("an engine has no room for more pushers")
        } else if load.aloft > most_aloft {
            Some("there is no room for more on the ladders or the tower")
        } else if troops > limit || troops + load.aloft > limit.max(1 + most_aloft) {
            Some("it would hold too many units")
        } else {
            None
        }
    }

    pub fn stacking_limit(&self, hex: Hex, side: Side) -> u8 {
        if self.is_gate(hex) {
            self.scenario.file.organisation.gate_stack
        } else {
            self.going(hex).stack[side as usize]
        }
    }

    fn standing_in(&self, hex: Hex) -> impl Iterator<Item = (UnitId, bool)> {
        self.stack(hex).map(|unit| (unit, self.stance(unit) == Stance::Aloft))
    }

    pub fn overstacking(&self, hex: Hex) -> Option<&'static str> {
        self.stacking_fault(hex, self.standing_in(hex))
    }

    /// Whether `units` could join the friends in a hex, on the ground or aloft.
    pub fn has_room(&self, hex: Hex, units: &[UnitId], aloft: bool) -> bool {
        let friends = self.standing_in(hex).filter(|(other, _)| {
            !units.contains(other) && self.side_of(*other) == self.side_of(units[0])
        });
        let riding = |unit| units.len() > 1 && self.stance(unit) == Stance::Aloft;
        let comers = units.iter().map(|&unit| (unit, aloft || riding(unit)));
        self.stacking_fault(hex, friends.chain(comers)).is_none()
    }

    /// Whether a unit could stand in a hex if only the units that `stay` were left in it.
    pub fn would_have_room(&self, hex: Hex, unit: UnitId, stays: impl Fn(UnitId) -> bool) -> bool {
        let others = self.standing_in(hex).filter(|&(other, _)| other != unit && stays(other));
        self.stacking_fault(hex, others.chain([(unit, false)])).is_none()
    }

    pub fn check_stacking(&self, hexes: &[Hex]) -> Result<(), Refusal> {
        let Some((hex, fault)) = hexes.iter().find_map(|&hex| Some((hex, self.overstacking(hex)?)))
        else {
            return Ok(());
        };
        let limit = self.stacking_limit(hex, self.occupant(hex).unwrap_or(Side::Romans));
        Err(Refusal::rule("Stacking", format!("{hex} is overstacked: {fault}"))
            .hint(format!("its limit is {limit}, besides one leader and one artillery unit")))
    }

    /// An engine carries off whoever is aloft in its hex, so it may not even pause by ladders or
    /// another engine, as other units may in a full hex.
    pub fn check_pause(&self, hex: Hex) -> Result<(), Refusal> {
        let engines = self.stack(hex).filter(|&unit| self.class(unit).is_engine()).count();
        let ladders = usize::from(self.has_stance(hex, Stance::Base));
        if engines + ladders > 1 { self.check_stacking(&[hex]) } else { Ok(()) }
    }
}

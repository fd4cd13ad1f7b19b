//! One step of a move: what the terrain costs, and what the enemy and the scenario forbid.

use std::fmt;

use pbem_ruleset::Refusal;
use serde::{Deserialize, Serialize};

use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Side, Terrain, UnitId};
use crate::state::{Gait, Morale, Siege, Stance};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// On the ground, or on top of a wall.
    Plain,
    /// In the passage beneath a gate.
    Under,
    /// On a ladder or a tower.
    Aloft,
}

/// A hex and a level in it, written "V10", "V10-" (under a gate) or "V10+" (aloft).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spot {
    pub hex: Hex,
    pub level: Level,
}

impl Spot {
    pub fn plain(hex: Hex) -> Self {
        Self { hex, level: Level::Plain }
    }

    pub fn under(hex: Hex) -> Self {
        Self { hex, level: Level::Under }
    }

    pub fn aloft(hex: Hex) -> Self {
        Self { hex, level: Level::Aloft }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.hex, ["", "-", "+"][self.level as usize])
    }
}

impl TryFrom<String> for Spot {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match (name.strip_suffix('-'), name.strip_suffix('+')) {
            (Some(hex), _) => Hex::try_from(hex.to_owned()).map(Self::under),
            (_, Some(hex)) => Hex::try_from(hex.to_owned()).map(Self::aloft),
            _ => Hex::try_from(name).map(Self::plain),
        }
    }
}

impl From<Spot> for String {
    fn from(spot: Spot) -> Self {
        spot.to_string()
    }
}

/// Why a step cannot be taken. It is cheap to make, since searches meet many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    NotAdjacent,
    Terrain,
    Height,
    Gate,
    Ladder,
    Enemy,
    ZocToZoc,
    ZocShaken,
    OutOfCommand,
    Testudo,
    Temple,
    Confined,
    Garrison,
}

impl Bar {
    pub fn refusal(self, who: &str, to: Hex) -> Refusal {
        let (rule, why) = match self {
            Self::NotAdjacent => ("Movement", "a path goes from hex to adjacent hex"),
            Self::Terrain => ("Terrain", "the ground is barred to it"),
            Self::Height => {
                ("Elevation", "only infantry change level, by stairs, breach, ladder or tower")
            }
            Self::Gate => {
                ("Gates", "a gate opens only at its entrances, to its holder, and never to a tower")
            }
            Self::Ladder => {
                ("Escalade", "only fresh units climb, by a base or a tower, and few in a phase")
            }
            Self::Enemy => ("Movement", "the enemy is there"),
            Self::ZocToZoc => {
                ("Zones of control", "the first hex on leaving one must be free of them")
            }
            Self::ZocShaken => ("Zones of control", "only fresh units may enter one"),
            Self::OutOfCommand => (
                "Command control",
                "out of command, it may not enter a zone of control or go next to an enemy on a wall",
            ),
            Self::Testudo => ("Testudo", "a testudo cannot enter an occupied hex"),
            Self::Temple => {
                ("Special rule 6", "the Temple Quarter and its walls are still barred to Romans")
            }
            Self::Confined => {
                ("Special rule 1.2", "nobody may leave the city until the legion arrives")
            }
            Self::Garrison => ("Garrisons", "a garrison stays within its own walls"),
        };
        Refusal::rule(rule, format!("{who} cannot enter {to}: {why}"))
    }
}

/// A unit, or an engine or testudo with those who go with it, about to move.
pub struct Mover {
    /// The engine first, if there is one.
    pub units: Vec<UnitId>,
    pub side: Side,
    pub gait: Gait,
    /// Half points left.
    pub left: i32,
    /// It has not yet taken a step in this phase.
    pub unmoved: bool,
    pub fresh: bool,
    pub commanded: bool,
    /// Leaders and cavalry pay to leave a zone of control instead of stopping in it.
    pub nimble: bool,
}

pub struct Toll {
    pub cost: i32,
    /// The move ends here.
    pub halts: bool,
}

impl Siege {
    pub fn spot_of(&self, unit: UnitId) -> Option<Spot> {
        let aloft = self.stance(unit) == Stance::Aloft;
        self.hex_of(unit).map(if aloft { Spot::aloft } else { Spot::plain })
    }

    /// The cost of a step by terrain alone.
    pub fn crossing(&self, gait: Gait, side: Side, from: Spot, to: Spot) -> Result<i32, Bar> {
        if from.hex == to.hex {
            return self.change_level(gait, side, from, to.level);
        }
        let way = from.hex.facing(to.hex).ok_or(Bar::NotAdjacent)?;
        let costs = &self.scenario.file.costs;
        match (from.level, to.level) {
            (Level::Plain, Level::Plain) => self.cross_hexside(gait, side, from.hex, way, to.hex),
            (Level::Plain, Level::Under) => {
                let open = self.is_entrance(to.hex, from.hex)
                    && self.holder(to.hex) == side
                    && !matches!(gait, Gait::Tower | Gait::Cauldron);
                if open { Ok(costs.gate.into()) } else { Err(Bar::Gate) }
            }
            (Level::Under, Level::Plain) if self.is_entrance(from.hex, to.hex) => {
                self.ground_cost(gait, side, self.map().cells[from.hex].roads.has(way), to.hex)
            }
            (Level::Under, _) => Err(Bar::Gate),
            (Level::Aloft, Level::Plain) if self.is_elevated(to.hex) => {
                let askew = self
                    .engine_at(from.hex)
                    .is_some_and(|tower| self.state.units[tower].facing != way);
                if askew { Err(Bar::Height) } else { Ok(costs.onto_wall.into()) }
            }
            _ => Err(Bar::Height),
        }
    }

    fn change_level(&self, gait: Gait, side: Side, from: Spot, to: Level) -> Result<i32, Bar> {
        let costs = &self.scenario.file.costs;
        let friendly = self.occupant(from.hex) == Some(side);
        match (from.level, to) {
            _ if gait != Gait::Foot => Err(Bar::Height),
            (Level::Under | Level::Aloft, Level::Plain) => Ok(costs.stairs.into()),
            (Level::Plain, Level::Aloft) if friendly && self.has_tower(from.hex) => {
                Ok(costs.stairs.into())
            }
            (Level::Plain, Level::Aloft) if friendly && self.has_stance(from.hex, Stance::Base) => {
                Ok(costs.climb.into())
            }
            (_, Level::Aloft) => Err(Bar::Ladder),
            _ => Err(Bar::NotAdjacent),
        }
    }

    fn cross_hexside(
        &self,
        gait: Gait,
        side: Side,
        from: Hex,
        way: Facing,
        to: Hex,
    ) -> Result<i32, Bar> {
        let costs = &self.scenario.file.costs;
        let (here, there) = (self.terrain(from), self.terrain(to));
        let (wall, ground) = match (here.is_elevated(), there.is_elevated()) {
            (false, false) => {
                // Only men on foot can scramble through a breach one hex wide.
                let wide =
                    || self.map().around(to).any(|next| self.terrain(next) == Terrain::Breach);
                if there == Terrain::Breach && gait != Gait::Foot && !wide() {
                    return Err(Bar::Terrain);
                }
                let rubble = there == Terrain::Breach;
                return self.ground_cost(
                    gait,
                    side,
                    self.map().cells[from].roads.has(way) && !rubble,
                    to,
                );
            }
            (true, true) if matches!(gait, Gait::Foot | Gait::Cauldron) => {
                let battered = self.damage_at(to) * 2 >= self.going(to).breach.into();
                return Ok(
                    if battered { costs.along_damaged_wall } else { costs.along_wall }.into()
                );
            }
            (true, _) => (from, to),
            (false, true) => (to, from),
        };
        let stairs =
            wall.facing(ground).is_some_and(|down| self.map().cells[wall].stairs.has(down));
        let joined =
            stairs || self.terrain(ground) == Terrain::Breach || self.is_entrance(from, to);
        if gait == Gait::Foot && joined {
            Ok(costs.stairs.into())
        } else {
            Err(if self.is_entrance(to, from) { Bar::Gate } else { Bar::Height })
        }
    }

    pub fn ground_cost(&self, gait: Gait, side: Side, road: bool, to: Hex) -> Result<i32, Bar> {
        let cost = self.going(to).cost[gait.column(side)];
        let takes_road = cost > 0 || matches!(gait, Gait::Horse | Gait::Artillery);
        match cost {
            _ if gait == Gait::Cauldron || self.is_elevated(to) => Err(Bar::Terrain),
            _ if road && takes_road => Ok(self.scenario.file.costs.road.into()),
            0 => Err(Bar::Terrain),
            cost => Ok(cost.into()),
        }
    }

    /// The cost from hex to hex at whichever level serves, ladders and towers apart.
    pub fn link(&self, gait: Gait, side: Side, from: Hex, to: Hex) -> Option<i32> {
        let cross = |from, to| self.crossing(gait, side, from, to).ok();
        let through = match (self.is_gate(from), self.is_gate(to)) {
            (true, false) => cross(Spot::under(from), Spot::plain(to)),
            (false, true) => cross(Spot::plain(from), Spot::under(to)),
            _ => None,
        };
        through.or_else(|| cross(Spot::plain(from), Spot::plain(to)))
    }

    /// Whether the Temple is still closed to a side at this hex.
    pub fn is_barred(&self, side: Side, hex: Hex) -> bool {
        let ((barred, except), areas) = (self.scenario.barred, self.map().cells[hex].areas);
        let bar = self.scenario.file.special.barred.as_ref();
        side == Side::Romans
            && areas.meets(barred)
            && !areas.meets(except)
            && bar.is_some_and(|bar| self.state.turn < bar.until)
    }

    /// Whether a step would take a garrison out of its own walls.
    pub fn strays(&self, unit: UnitId, from: Hex, to: Hex) -> bool {
        let (home, cells) = (self.formation(unit).keeps_to, &self.map().cells);
        cells[from].areas.meets(home) && !cells[to].areas.meets(home)
    }

    /// A step with every rule applied. `first` is the first of the move.
    pub fn step(&self, mover: &Mover, from: Spot, to: Spot, first: bool) -> Result<Toll, Bar> {
        let mut cost = self.crossing(mover.gait, mover.side, from, to)?;
        let lead = mover.units[0];
        if from.hex != to.hex {
            if self.strays(lead, from.hex, to.hex) {
                return Err(Bar::Garrison);
            }
            if !self.state.relieved
                && self.map().is_outside(to.hex)
                && !self.map().is_outside(from.hex)
            {
                return Err(Bar::Confined);
            }
            if self
                .stack(from.hex)
                .any(|other| other != lead && self.morale(other) == Morale::Panicked)
            {
                cost *= 2;
            }
        } else if to.level == Level::Aloft && !self.may_climb(mover, to.hex) {
            return Err(Bar::Ladder);
        }
        let leaves_zoc = from.level == Level::Plain && self.in_enemy_zoc(from.hex, mover.side);
        let enters_zoc = to.level == Level::Plain && self.in_enemy_zoc(to.hex, mover.side);
        let mut step = self.arrival(mover, to, cost, enters_zoc, from.hex != to.hex)?;
        if leaves_zoc && !mover.nimble && enters_zoc {
            return Err(Bar::ZocToZoc);
        }
        if leaves_zoc && mover.nimble && (enters_zoc || !first) {
            step.cost += i32::from(self.scenario.file.costs.leave_zoc);
        }
        Ok(step)
    }

    /// The first step onto the map.
    pub fn entry(&self, mover: &Mover, to: Hex) -> Result<Toll, Bar> {
        let cost =
            self.ground_cost(mover.gait, mover.side, self.map().cells[to].roads.any(), to)?;
        self.arrival(mover, Spot::plain(to), cost, self.in_enemy_zoc(to, mover.side), true)
    }

    fn may_climb(&self, mover: &Mover, hex: Hex) -> bool {
        let climbed = self.state.climbed.get(&hex).copied().unwrap_or(0);
        let free = self.class(mover.units[0]).is_headquarters() || self.has_tower(hex);
        mover.fresh && (free || climbed < self.scenario.file.organisation.climbers)
    }

    fn arrival(
        &self,
        mover: &Mover,
        to: Spot,
        cost: i32,
        zoc: bool,
        new_hex: bool,
    ) -> Result<Toll, Bar> {
        let (side, hex) = (mover.side, to.hex);
        let wrecks = side == Side::Judeans && self.is_unescorted(hex);
        let below_enemy = || self.adjacent_enemies(hex, side).any(|next| self.is_elevated(next));
        let others = || self.stack(hex).filter(|other| !mover.units.contains(other));
        if self.has_enemy(hex, side) && !wrecks {
            return Err(Bar::Enemy);
        } else if self.is_barred(side, hex) {
            return Err(Bar::Temple);
        } else if zoc && !mover.fresh {
            return Err(Bar::ZocShaken);
        } else if !mover.commanded && (zoc || new_hex && below_enemy()) {
            return Err(Bar::OutOfCommand);
        }
        let among_others = new_hex && to.level == Level::Plain && others().next().is_some();
        if among_others && mover.gait == Gait::Testudo {
            return Err(Bar::Testudo);
        }
        let full =
            among_others && !self.has_room(hex, &mover.units, false) && !self.has_way_up(hex);
        let panic = among_others && others().any(|other| self.morale(other) == Morale::Panicked);
        Ok(Toll { cost: if full { cost * 2 } else { cost }, halts: zoc && !mover.nimble || panic })
    }

    pub fn has_way_up(&self, hex: Hex) -> bool {
        self.has_tower(hex) || self.has_stance(hex, Stance::Base)
    }
}

//! Everything that changes during a game.

mod agenda;
mod atlas;
mod index;
mod standing;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use pbem_ruleset::SeatId;
use serde::{Deserialize, Serialize};

pub use self::agenda::{
    Attack, Blow, Impetus, Levy, Need, Opening, Struck, Task, Volley, Withdrawal,
};
pub use self::atlas::{Atlas, Distances, Gait, Question};
pub use self::index::Index;
use self::standing::StandingOrders;
pub use self::standing::{Advances, DefensiveFire, Limbered, Losses, Pace, Pressing, Retreats};
use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Edge, Phase, Scenario, Side, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Morale {
    Fresh,
    Disrupted,
    Routed,
    Panicked,
}

impl Morale {
    pub fn name(self) -> &'static str {
        ["fresh", "disrupted", "routed", "panicked"][self as usize]
    }

    pub fn better(self) -> Self {
        [Self::Fresh, Self::Fresh, Self::Disrupted, Self::Routed][self as usize]
    }

    /// `None` is elimination.
    pub fn worse(self) -> Option<Self> {
        [Some(Self::Disrupted), Some(Self::Routed), Some(Self::Panicked), None][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Map(Hex),
    /// Still to be set up.
    Unplaced,
    /// Judeans who may yet be raised.
    Pool,
    /// On the march, with its edge not yet chosen or not yet known.
    Away,
    /// Just off the map, and free to enter.
    Edge(Edge),
    /// Judeans who left the map.
    Fled,
    Eliminated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stance {
    Free,
    /// Holding the ladders of an escalade.
    Base,
    /// On a ladder or on top of a tower.
    Aloft,
    Testudo,
    BrokenTestudo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub place: Place,
    pub morale: Morale,
    pub stance: Stance,
    /// Only an engine's matters.
    pub facing: Facing,
    /// Half points used in this Movement Phase.
    pub spent: i32,
    /// Its move is over for this phase.
    pub halted: bool,
    /// In command when the phase began.
    pub commanded: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// 0 during set-up.
    pub turn: u8,
    pub side: Side,
    pub phase: Phase,
    /// What is left of the sequence of play, the present step first.
    pub agenda: VecDeque<Task>,
    /// What the present step waits for.
    pub need: Need,
    /// The side that made the last decision, and so asks for the next dice.
    pub last_to_decide: Side,
    pub standing: [StandingOrders; 2],
    pub units: Vec<Unit>,
    /// The hexes whose last occupant was Roman. The rest are Judean.
    pub roman_hexes: BTreeSet<Hex>,
    pub damage: BTreeMap<Hex, i32>,
    pub wrecks: BTreeSet<Hex>,
    /// The units whose move may still go on.
    pub moving: Vec<UnitId>,
    /// How many have gone up each escalade in this phase.
    pub climbed: BTreeMap<Hex, u8>,
    pub volleys: Vec<Volley>,
    pub attacks: Vec<Attack>,
    /// Those of this phase that have been rolled, if their side declares a few at a time.
    pub fought: Vec<Attack>,
    /// Gates whose garrisons attacked outward in this phase, with the hex attacked.
    pub sorties: Vec<(Hex, Hex)>,
    pub levies: Vec<Levy>,
    /// The regular reserves released so far, by area.
    pub released: Vec<u32>,
    /// Each formation's deployment zone, where the Judean assigns them.
    pub faction_zones: BTreeMap<usize, usize>,
    pub inactive: BTreeSet<usize>,
    /// Formations with a sealed arrival, each with the turn on which it was called in, if it was.
    pub sealed_arrivals: BTreeMap<usize, Option<u8>>,
    /// The last turn whose Roman Movement Phase has ended.
    pub romans_last_moved: u8,
    /// The formation that the city waits for has come.
    pub relieved: bool,
    pub mine: Option<Hex>,
    pub roman_losses: u32,
    /// The winner and the result in words.
    pub result: Option<(Option<Side>, String)>,
    #[cfg(test)]
    pub tally: BTreeMap<String, u32>,
}

impl State {
    pub fn new(scenario: &Scenario) -> Self {
        let (roster, special) = (&scenario.roster, &scenario.file.special);
        let units = roster.counters.iter().map(|counter| Unit {
            place: match (counter.zone, counter.side) {
                (Some(_), _) => Place::Unplaced,
                (None, Side::Romans) => Place::Away,
                (None, Side::Judeans) => Place::Pool,
            },
            morale: Morale::Fresh,
            stance: Stance::Free,
            facing: Facing::default(),
            spent: 0,
            halted: false,
            commanded: true,
        });
        let factions = roster.counters.iter().filter(|counter| {
            counter.side == Side::Judeans && !roster.formations[counter.formation].independent
        });
        let zoned = factions
            .clone()
            .filter(|unit| special.faction_zones && unit.zone != scenario.sealed_zone);
        let asleep = factions.filter(|_| special.inactive_factions);
        Self {
            agenda: Task::opening(scenario),
            units: units.collect(),
            released: vec![0; scenario.map.areas.len()],
            faction_zones: zoned.filter_map(|unit| Some((unit.formation, unit.zone?))).collect(),
            inactive: asleep.map(|unit| unit.formation).collect(),
            relieved: scenario.confined_until.is_none(),
            ..Self::default()
        }
    }
}

#[derive(Clone)]
pub struct Siege {
    pub scenario: Arc<Scenario>,
    /// By side.
    pub seats: [SeatId; 2],
    pub state: State,
    pub index: Index,
    pub atlas: Atlas,
}

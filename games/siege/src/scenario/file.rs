//! A scenario as it is written, before its parts are checked against each other.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::charts::{
    BreachChart, Costs, FireChart, Going, Kind, MeleeChart, Organisation, RallyChart,
};
use super::map::{MapFile, Terrain};
use super::roster::Formation;
use super::side::{Phase, Side};
use super::{Hexes, Name, Title};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(dead_code, reason = "other readers take the members that are ignored here")]
pub struct File {
    rules: String,
    name: String,
    about: String,
    credits: String,
    pub title: Title,
    pub sequence: Sequence,
    pub special: Special,
    pub control: BTreeMap<Name, Control>,
    pub victory: Victory,
    pub reserves: Reserves,
    pub formations: BTreeMap<Name, Formation>,
    pub zones: BTreeMap<Name, ZoneFile>,
    pub setups: BTreeMap<Name, Deployment>,
    pub kinds: BTreeMap<Name, Kind>,
    pub organisation: Organisation,
    pub terrain: BTreeMap<Terrain, Going>,
    pub costs: Costs,
    pub fire: FireChart,
    pub melee: MeleeChart,
    pub rally: RallyChart,
    pub breach: BreachChart,
    pub map: MapFile,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    pub turns: u8,
    /// The first turn of night.
    pub night: Option<u8>,
    pub first_side: Side,
    pub first_phase: Phase,
}

impl Sequence {
    /// The first turn that has a Roman Movement Phase.
    pub fn first_roman_move(&self) -> u8 {
        if self.first_side == Side::Romans && self.first_phase != Phase::Melee { 1 } else { 2 }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Special {
    pub outside_roads: bool,
    pub roman_refuge_in_city: bool,
    /// Kinds that are eliminated when disrupted.
    pub brittle: Vec<Name>,
    pub judean_escalade: bool,
    pub barred: Option<Barred>,
    /// Kinds that command any faction, but help nobody to rally.
    pub acting_leaders: Vec<Name>,
    /// Nobody leaves the city until this formation has come.
    pub confined_until: Option<Name>,
    /// The zone whose units are sited in secret before the Romans set up.
    pub sealed_zone: Option<Name>,
    pub sealed_arrivals: bool,
    pub mine: bool,
    /// The Judean chooses which faction takes which of their zones.
    pub faction_zones: bool,
    pub inactive_factions: bool,
    /// The board tells a newcomer what to do in the first turns.
    pub guided: bool,
}

/// An area and its walls that Romans may not enter before a turn.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Barred {
    pub area: Name,
    pub except: Option<Name>,
    pub until: u8,
}

/// How the Romans control an area: by so many of its hexes of each sort.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    pub by: Test,
    #[serde(default)]
    pub built_up: u8,
    #[serde(default)]
    pub edifices: u8,
    #[serde(default)]
    pub fortresses: u8,
}

impl Control {
    pub fn needs(self) -> impl Iterator<Item = (Terrain, usize)> {
        let all = [
            (Terrain::BuiltUp, self.built_up),
            (Terrain::Edifice, self.edifices),
            (Terrain::Fortress, self.fortresses),
        ];
        all.into_iter().filter(|need| need.1 > 0).map(|(terrain, hexes)| (terrain, hexes.into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// A fresh Roman stands in each.
    FreshUnits,
    /// A Roman was the last to occupy each.
    Occupation,
    /// The area is Roman unless a Judean was the last to occupy each.
    Denial,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Victory {
    /// The area whose control at a turn's end wins for the Romans.
    pub sudden: Option<Name>,
    /// The points of Roman losses that win for the Judeans.
    roman_losses: Option<u16>,
    /// Whether that rule is in force, as it is unless this says not.
    losses_decide: Option<bool>,
    /// The first that the Romans' areas reach is the result.
    pub levels: Vec<Level>,
}

impl Victory {
    pub fn fatal_losses(&self) -> Option<u32> {
        self.roman_losses.filter(|_| self.losses_decide != Some(false)).map(u32::from)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub areas: u8,
    pub including: Option<Name>,
    pub winner: Option<Side>,
    pub title: Title,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reserves {
    /// Whether there is a release before turn 1.
    pub opening: bool,
    pub table: [Name; 6],
    pub leader_dice: u8,
    pub leaders_an_area: u8,
    /// The last turn in which Roman control does not stop a leader.
    pub leaders_unchecked_until: u8,
    /// Any Roman's line of fire stops a leader, and not only that of one who could shoot at him.
    #[serde(default)]
    pub any_line_of_fire: bool,
    pub areas: BTreeMap<Name, Release>,
    #[serde(default)]
    pub modifiers: ReserveModifiers,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub dice: u8,
    pub limit: Option<u8>,
    #[serde(default)]
    pub modifier: i8,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ReserveModifiers {
    pub night: i8,
    pub temple_clear: i8,
    pub temple_lost: i8,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Force {
    /// Each person's name, with his kind.
    pub named: BTreeMap<Name, Name>,
    pub cohorts: u8,
    pub units: BTreeMap<Name, u8>,
    pub zone: Option<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZoneFile {
    pub rule: Title,
    pub title: Title,
    pub hexes: Vec<Patch>,
    pub most_an_area: Option<u8>,
    pub garrison: Option<GarrisonFile>,
}

/// The hexes that meet every condition given.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Patch {
    #[serde(rename = "in")]
    pub inside: Vec<Name>,
    pub on: Vec<Name>,
    pub not: Vec<Name>,
    pub terrain: Vec<Terrain>,
    pub gates: bool,
    pub from_walls: u8,
    pub most: Option<u8>,
}

/// Every hex of the zone must be occupied, by units of the zones `from` if any are given.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GarrisonFile {
    pub side: Side,
    #[serde(default)]
    pub from: Vec<Name>,
}

/// A ready-made set-up: where each formation, or the units of each zone, gather.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deployment {
    pub side: Side,
    pub about: Title,
    pub near: BTreeMap<Name, Hexes>,
}

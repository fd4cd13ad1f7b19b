//! Reading and checking a scenario. What comes out never changes during play.

mod charts;
mod departures;
mod file;
pub mod hex;
mod map;
mod revision;
mod roster;
mod side;
mod text;
mod zone;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use pbem_ruleset::Refusal;
use pbem_ruleset::data::{read, within};
use pbem_ruleset::scene::Shape;
use serde_json::Value;

pub use self::charts::{Class, Effect, Going, Kind, Results, Row};
pub use self::departures::departures;
use self::file::File;
pub use self::file::{Control, Deployment, Release, Test};
pub use self::map::{Areas, Edge, FAR, Map, Terrain};
pub use self::revision::Revision;
use self::roster::Roster;
pub use self::roster::{Counter, Formation, MOST_UNITS, UnitId};
pub use self::side::{Phase, Side};
use self::text::{Hexes, Name, Title};
pub use self::zone::Zone;

pub struct Scenario {
    pub revision: Revision,
    pub file: File,
    pub map: Map,
    pub roster: Roster,
    pub zones: Vec<Zone>,
    pub kinds: Vec<Kind>,
    /// By `Terrain as usize`.
    pub going: Vec<Going>,
    /// These two are by area.
    pub control: Vec<Option<Control>>,
    pub releases: Vec<Option<Release>>,
    /// The kind of unit for each face of the activation die.
    pub reserve_kinds: Vec<usize>,
    /// The areas closed to the Romans for a time, and those whose walls stay open.
    pub barred: (Areas, Areas),
    pub confined_until: Option<usize>,
    pub sealed_zone: Option<usize>,
    /// The city as it was built, once it has been drawn.
    pub picture: OnceLock<Shape>,
}

/// The place of `name` in a table of `what`s.
fn place_of<T>(what: &str, table: &BTreeMap<Name, T>, name: &str) -> Result<usize, Refusal> {
    let place = table.keys().position(|key| **key == *name);
    place.ok_or_else(|| Refusal::new(format!("the scenario has no {what} `{name}`")))
}

fn by_area<T: Copy>(map: &Map, table: &BTreeMap<Name, T>) -> Result<Vec<Option<T>>, Refusal> {
    table.keys().try_for_each(|name| map.area(name).map(drop))?;
    Ok(map.areas.iter().map(|area| table.get(&area.name).copied()).collect())
}

impl Scenario {
    pub fn load(data: &Value, revision: i64) -> Result<Self, Refusal> {
        let file: File = read("the scenario", data)?;
        check_figures(&file)?;
        let map = Map::load(&file.map, file.special.outside_roads)?;
        let special = &file.special;
        let kind = |name: &Name| place_of("kind", &file.kinds, name);
        special
            .brittle
            .iter()
            .chain(&special.acting_leaders)
            .try_for_each(|n| kind(n).map(drop))?;
        let barred = match &special.barred {
            Some(bar) => (map.areas_named([&bar.area])?, map.areas_named(&bar.except)?),
            None => Default::default(),
        };
        let formation = |name| place_of("formation", &file.formations, name);
        let zone = |name| place_of("zone", &file.zones, name);
        let scenario = Self {
            picture: OnceLock::new(),
            revision: Revision::numbered(revision),
            roster: Roster::load(&file, &map)?,
            zones: zone::load(&file.zones, &map)?,
            kinds: file.kinds.values().cloned().collect(),
            going: file.terrain.values().cloned().collect(),
            control: by_area(&map, &file.control)?,
            releases: by_area(&map, &file.reserves.areas)?,
            reserve_kinds: file.reserves.table.iter().map(kind).collect::<Result<_, _>>()?,
            confined_until: special.confined_until.as_deref().map(formation).transpose()?,
            sealed_zone: special.sealed_zone.as_deref().map(zone).transpose()?,
            barred,
            map,
            file,
        };
        scenario.check_victory()?;
        scenario.check_setups()?;
        Ok(scenario)
    }

    fn check_victory(&self) -> Result<(), Refusal> {
        for (area, control) in self.map.areas.iter().zip(&self.control) {
            for (terrain, needed) in control.iter().flat_map(|control| control.needs()) {
                let hexes =
                    area.hexes.iter().filter(|&&hex| self.map.cells[hex].terrain == terrain);
                let (found, name, terrain) = (hexes.count(), &area.name, terrain.title());
                if found < needed {
                    let fault = format!(
                        "control of `{name}` takes {needed} {terrain} hexes, and it has {found}"
                    );
                    return Err(Refusal::rule("Map", fault));
                }
            }
        }
        let victory = &self.file.victory;
        let including = victory.levels.iter().filter_map(|level| level.including.as_ref());
        for area in including.chain(&victory.sudden) {
            place_of("control rule for", &self.file.control, area)?;
        }
        match victory.levels.last() {
            Some(level) if level.areas == 0 && level.including.is_none() => Ok(()),
            _ => Err(Refusal::new("the last victory level must be for 0 areas")),
        }
    }

    fn check_setups(&self) -> Result<(), Refusal> {
        for (name, setup) in &self.file.setups {
            for (who, hexes) in &setup.near {
                if !self.file.formations.contains_key(who) && !self.file.zones.contains_key(who) {
                    let fault =
                        format!("set-up `{name}` names `{who}`, which is no formation or zone");
                    return Err(Refusal::new(fault));
                }
                hexes.iter().try_for_each(|&hex| self.map.check_hex(hex))?;
            }
        }
        let counters = self.roster.counters.iter();
        let sealed: Vec<&Counter> =
            counters.filter(|unit| unit.zone.is_some() && unit.zone == self.sealed_zone).collect();
        let room = self.sealed_zone.map_or(0, |zone| self.zones[zone].hexes.len());
        within("the number of units sited in secret", sealed.len(), 0..=room.min(100))?;
        if sealed.iter().any(|unit| unit.side == Side::Romans) {
            return Err(Refusal::new("only Judean units may be sited in secret"));
        }
        let judean = |formation: &&Formation| formation.side == Side::Judeans;
        match self.roster.formations.iter().filter(judean).find(|f| !f.arrives.is_empty()) {
            Some(late) => Err(Refusal::new(format!("`{}` is Judean, so cannot arrive", late.name))),
            None => Ok(()),
        }
    }
}

/// Bounds whatever sets the length of a loop or the number of dice.
fn check_figures(file: &File) -> Result<(), Refusal> {
    within("the number of turns", file.sequence.turns, 1..=50)?;
    within("the number of kinds", file.kinds.len(), 1..=64)?;
    within("the number of set-ups", file.setups.len(), 0..=16)?;
    within("the number of victory levels", file.victory.levels.len(), 1..=12)?;
    within("the number of brittle kinds", file.special.brittle.len(), 0..=64)?;
    within("the number of acting leaders", file.special.acting_leaders.len(), 0..=64)?;
    let terrains = Terrain::ALL.len();
    within("the number of terrains charted", file.terrain.len(), terrains..=terrains)?;
    within("`organisation.command_range`", file.organisation.command_range, 0..=20)?;
    within("`organisation.command_at_night`", file.organisation.command_at_night, -20..=0)?;
    within("`organisation.command_when_shaken`", file.organisation.command_when_shaken, -20..=0)?;
    within("`organisation.gate_stack`", file.organisation.gate_stack, 1..=6)?;
    within("`organisation.climbers`", file.organisation.climbers, 0..=4)?;
    within("`organisation.riders`", file.organisation.riders, 0..=4)?;
    within("`melee.most_rounds`", file.melee.most_rounds, 1..=8)?;
    within("`melee.worst_odds`", file.melee.worst_odds.into(), 1..=file.melee.results.columns())?;
    within("`breach.mine_dice`", file.breach.mine_dice, 1..=4)?;
    for [hexes, _] in file.breach.mine {
        within("the number of hexes that a mine affects", hexes, 1..=9)?;
    }
    within("`reserves.leader_dice`", file.reserves.leader_dice, 0..=3)?;
    within("`reserves.leaders_an_area`", file.reserves.leaders_an_area, 0..=3)?;
    for (name, release) in &file.reserves.areas {
        within(&format!("the number of reserve dice of `{name}`"), release.dice, 1..=4)?;
    }
    for (terrain, going) in &file.terrain {
        let title = terrain.title();
        going
            .stack
            .iter()
            .try_for_each(|&most| within(&format!("a {title} stack"), most, 1..=6))?;
        within(&format!("the melee defence of {title}"), going.defence.unwrap_or(1), 1..=10)?;
        if terrain.is_elevated() {
            within(&format!("the breach defence of a {title}"), going.breach, 1..=100)?;
        }
    }
    file.kinds.iter().try_for_each(|(name, kind)| kind.check(name))?;
    file.costs.check()?;
    file.fire.check()
}

/// An untrusted word, made short and safe to print.
pub fn shown(word: &str) -> String {
    word.chars().take(30).flat_map(char::escape_debug).collect()
}

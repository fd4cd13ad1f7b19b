//! Every counter in the game, with its name.

use std::collections::BTreeMap;

use pbem_ruleset::Refusal;
use pbem_ruleset::data::within;
use serde::Deserialize;

use super::charts::Class;
use super::file::{File, Force};
use super::map::{Areas, Edge, Map};
use super::side::Side;
use super::{Name, Title, place_of};

pub const MOST_UNITS: usize = 700;

/// A legion, a faction, or a body of troops that belongs to neither.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Formation {
    pub title: Title,
    pub side: Side,
    forces: Vec<Force>,
    /// Of no legion or faction.
    #[serde(default)]
    pub independent: bool,
    /// Its Heavy Infantry lead others, need no leader, and each counts as a whole cohort.
    #[serde(default)]
    pub centurions: bool,
    #[serde(default)]
    pub cohort_shift: u8,
    /// The first turn on which it may come by each edge.
    #[serde(default)]
    pub arrives: BTreeMap<Edge, u8>,
    /// The areas that it may not leave.
    #[serde(default, rename = "keeps_to")]
    area_names: Vec<Name>,
    #[serde(skip)]
    pub keeps_to: Areas,
    #[serde(skip)]
    pub name: Name,
    #[serde(skip)]
    pub units: std::ops::Range<UnitId>,
}

/// What is printed on a counter.
pub struct Counter {
    pub name: String,
    pub kind: usize,
    pub class: Class,
    pub side: Side,
    pub formation: usize,
    /// Its cohort's number within the formation.
    pub cohort: Option<usize>,
    /// Where it sets up, unless it begins in the pool or arrives later.
    pub zone: Option<usize>,
    pub brittle: bool,
    pub acting_leader: bool,
}

#[derive(Default)]
pub struct Roster {
    pub formations: Vec<Formation>,
    pub counters: Vec<Counter>,
    pub by_name: BTreeMap<String, UnitId>,
}

impl Roster {
    pub(super) fn load(file: &File, map: &Map) -> Result<Self, Refusal> {
        within("the number of formations", file.formations.len(), 2..=24)?;
        let mut roster = Self::default();
        for (name, formation) in &file.formations {
            within(&format!("the number of forces of `{name}`"), formation.forces.len(), 0..=20)?;
            let first = roster.counters.len();
            roster.formations.push(Formation {
                name: name.clone(),
                keeps_to: map.areas_named(&formation.area_names)?,
                units: first..first,
                ..formation.clone()
            });
            let mut numbers = BTreeMap::new();
            for force in &formation.forces {
                roster.enlist(file, force, &mut numbers)?;
            }
        }
        Ok(roster)
    }

    /// Adds a force to the last formation. `numbers` counts the names used so far, by code.
    fn enlist(
        &mut self,
        file: &File,
        force: &Force,
        numbers: &mut BTreeMap<String, usize>,
    ) -> Result<(), Refusal> {
        let zone =
            force.zone.as_ref().map(|zone| place_of("zone", &file.zones, zone)).transpose()?;
        let prefix = self.formations[self.formations.len() - 1].name.to_string();
        let mut numbered = |kind: &Name| {
            place_of("kind", &file.kinds, kind)?;
            let code = &file.kinds[kind].code;
            let number = numbers.entry(code.to_string()).or_default();
            *number += 1;
            let name = Name::try_from(format!("{prefix}-{code}{number}")).map_err(Refusal::new)?;
            Ok::<_, Refusal>((name, *number))
        };
        for (name, kind) in &force.named {
            self.add(file, name, kind, zone, None)?;
        }
        for _ in 0..force.cohorts {
            let mut cohort = None;
            for kind in &file.organisation.cohort {
                let (name, number) = numbered(kind)?;
                self.add(file, &name, kind, zone, Some(*cohort.get_or_insert(number)))?;
            }
        }
        for (kind, &count) in &force.units {
            for _ in 0..count {
                self.add(file, &numbered(kind)?.0, kind, zone, None)?;
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        file: &File,
        name: &Name,
        kind: &Name,
        zone: Option<usize>,
        cohort: Option<usize>,
    ) -> Result<(), Refusal> {
        let (unit, formation) = (self.counters.len(), self.formations.len() - 1);
        within("the number of units", unit + 1, 1..=MOST_UNITS)?;
        if self.by_name.insert(name.to_string(), unit).is_some() {
            return Err(Refusal::new(format!("two units are named `{name}`")));
        }
        self.counters.push(Counter {
            name: name.to_string(),
            kind: place_of("kind", &file.kinds, kind)?,
            class: file.kinds[kind].class,
            side: self.formations[formation].side,
            formation,
            cohort,
            zone,
            brittle: file.special.brittle.contains(kind),
            acting_leader: file.special.acting_leaders.contains(kind),
        });
        self.formations[formation].units.end = unit + 1;
        Ok(())
    }
}

/// A unit's place in the roster.
pub type UnitId = usize;

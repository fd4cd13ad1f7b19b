//! Judean reserves: released by areas and leaders, drawn from a finite pool.

use std::collections::BTreeMap;

use pbem_ruleset::prose::list;
use pbem_ruleset::{Dice, Line, Refusal, Story, Working};

use super::combat::roll::Modifiers;
use super::wording::capital;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Release, Side, Terrain, UnitId};
use crate::state::{Levy, Place, Siege};

/// An area's own release, or a leader's in that area.
pub struct Source {
    area: usize,
    leader: Option<UnitId>,
    release: Release,
}

impl Siege {
    pub fn reserve_sources(&self) -> Vec<Source> {
        let rules = &self.scenario.file.reserves;
        let mut sources = Vec::new();
        if !self.units_of(Side::Judeans).any(|unit| self.place(unit) == Place::Pool) {
            return sources;
        }
        for (area, release) in self.scenario.releases.iter().enumerate() {
            let Some(release) = *release else { continue };
            let spent =
                release.limit.is_some_and(|limit| self.state.released[area] >= limit.into());
            let roman = self.romans_control(area);
            if self.romans_at(area) && !roman && !spent {
                sources.push(Source { area, leader: None, release });
            }
            if rules.leader_dice == 0 || roman && self.state.turn > rules.leaders_unchecked_until {
                continue;
            }
            let leaders = self.on_map(Side::Judeans).filter(|&(unit, hex)| {
                self.class(unit) == Class::Leader
                    && self.map().area_at(hex) == Some(area)
                    && self.can_recruit(unit, hex)
            });
            let release = Release { dice: rules.leader_dice, limit: None, modifier: 0 };
            let leaders = leaders.take(rules.leaders_an_area.into());
            sources.extend(leaders.map(|(leader, _)| Source {
                area,
                leader: Some(leader),
                release,
            }));
        }
        sources
    }

    /// Among houses, and neither next to a Roman nor in a Roman's line of fire.
    pub fn can_recruit(&self, leader: UnitId, hex: Hex) -> bool {
        self.terrain(hex) == Terrain::BuiltUp
            && !self.is_inactive(leader)
            && self.adjacent_enemies(hex, Side::Judeans).next().is_none()
            && !self.is_watched(hex)
    }

    fn is_watched(&self, hex: Hex) -> bool {
        match self.scenario.file.reserves.any_line_of_fire {
            true => self
                .occupied_hexes(Side::Romans)
                .into_iter()
                .any(|post| self.sight(post, hex).is_some()),
            false => self.covering(hex, Side::Judeans).next().is_some(),
        }
    }

    fn activation_modifiers(&self, release: Release) -> Modifiers {
        let (values, temple) = (&self.scenario.file.reserves.modifiers, self.map().temple);
        let profaned =
            self.on_map(Side::Romans).any(|(_, hex)| self.map().area_at(hex) == Some(temple));
        let mut modifiers = Modifiers::default();
        modifiers.add("for the area", release.modifier, 1);
        modifiers.add("night", values.night, self.is_night());
        modifiers.add("Temple inviolate", values.temple_clear, !profaned);
        modifiers.add("Temple lost", values.temple_lost, self.romans_control(temple));
        modifiers
    }

    pub fn roll_reserves(&mut self, dice: &mut Dice, story: &mut Story) {
        for Source { area, leader, release } in self.reserve_sources() {
            let (side, place) = (Side::Judeans.name(), &self.scenario.map.areas[area]);
            let label = leader.map_or(&*place.name, |leader| self.name(leader));
            let number = dice.roll(side, format!("reserves {label}"), release.dice.into(), 6);
            let allowed = release
                .limit
                .map_or(u32::MAX, |limit| u32::from(limit) - self.state.released[area]);
            let count = number.total().unsigned_abs().min(allowed);
            let types = dice.roll(side, format!("types {label}"), count, 6);
            let modifiers = self.activation_modifiers(release);
            let kind = |&face: &u32| {
                self.scenario.reserve_kinds
                    [(face as i32 + modifiers.total() - 1).clamp(0, 5) as usize]
            };
            let faction = leader.map(|leader| self.counter(leader).formation);
            let levies: Vec<Levy> =
                types.faces.iter().map(|face| Levy { area, kind: kind(face), faction }).collect();
            story.tell(|| {
                let by = leader.map_or(String::new(), |_| format!(" raised by {label}"));
                let faces: Vec<String> = types.faces.iter().map(u32::to_string).collect();
                let result = self.levies_in_words(&levies);
                let text = match (leader, self.area_in_words(area)) {
                    (Some(_), area) => format!("{label} raises {result} in {area}."),
                    (None, area) => format!("{area} rises, with {result}."),
                };
                let detail = format!(
                    "Reserves{by} in {}: rolls {number}, then {}{}: {result}.",
                    place.title,
                    faces.join(" "),
                    modifiers.in_words()
                );
                let rolls = vec![number.place, types.place];
                Line::new(capital(&text)).detail(detail).working(Working {
                    rolls,
                    table: "Reserve activation".into(),
                    modifiers: modifiers.listed(),
                    result,
                    ..Working::default()
                })
            });
            self.state.released[area] += if leader.is_none() { count } else { 0 };
            self.state.levies.extend(levies);
        }
    }

    /// "3 Militia and 1 Regular".
    pub fn levies_in_words(&self, levies: &[Levy]) -> String {
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        levies.iter().for_each(|levy| *counts.entry(levy.kind).or_default() += 1);
        list(counts.iter().map(|(&kind, &count)| {
            let title = &*self.scenario.kinds[kind].title;
            format!("{count} {}", title.strip_suffix('s').filter(|_| count == 1).unwrap_or(title))
        }))
    }

    /// What is left to place in an area.
    pub fn quota(&self, area: usize) -> Option<String> {
        let mut levies = self.levies_to_meet(Some(area));
        levies.sort_by_cached_key(|levy| levy.faction);
        let each = levies.chunk_by(|one, other| one.faction == other.faction).map(|group| {
            let whose = group[0].faction.map_or("any faction", |at| &self.formations()[at].title);
            format!("{} for {whose}", self.levies_in_words(group))
        });
        (!levies.is_empty()).then(|| each.collect::<Vec<_>>().join("; "))
    }

    /// A line for each area that has reserves to place.
    pub fn quotas(&self) -> Vec<String> {
        let areas = self.map().areas.iter().enumerate();
        let unmet = self.state.levies.len() - self.levies_to_meet(None).len();
        let unmet = (unmet > 0).then(|| {
            format!(
                "Of those raised, {unmet} cannot come, for want of counters in the pool or of room."
            )
        });
        areas
            .filter_map(|(at, area)| Some(format!("{}: {}.", area.title, self.quota(at)?)))
            .chain(unmet)
            .collect()
    }

    pub fn answers_levy(&self, unit: UnitId, levy: &Levy) -> bool {
        let own =
            |faction| self.counter(unit).formation == faction || self.formation(unit).independent;
        self.counter(unit).kind == levy.kind
            && self.place(unit) == Place::Pool
            && levy.faction.is_none_or(own)
    }

    pub fn is_mustering_ground(&self, hex: Hex) -> bool {
        self.terrain(hex) == Terrain::BuiltUp && self.holder(hex) == Side::Judeans
    }

    /// The hexes where a unit from the pool could appear in an area.
    pub fn mustering_hexes(&self, area: usize, unit: UnitId) -> impl Iterator<Item = Hex> {
        let hexes = self.map().areas[area].hexes.iter().copied();
        hexes
            .filter(move |&hex| self.is_mustering_ground(hex) && self.has_room(hex, &[unit], false))
    }

    /// Whether the pool has a unit for a levy, and its area has room.
    pub fn can_meet(&self, levy: &Levy) -> bool {
        let unit = self.units_of(Side::Judeans).find(|&unit| self.answers_levy(unit, levy));
        unit.is_some_and(|unit| self.mustering_hexes(levy.area, unit).next().is_some())
    }

    pub fn can_muster(&self) -> bool {
        self.state.levies.iter().any(|levy| self.can_meet(levy))
    }

    /// The levies of one area, or of all, for which the pool has units enough and there is room.
    pub fn levies_to_meet(&self, area: Option<usize>) -> Vec<Levy> {
        let mut levies = self.state.levies.clone();
        levies.retain(|levy| area.is_none_or(|area| levy.area == area));
        // A leader's are met first, as they are narrower.
        levies.sort_by_cached_key(|levy| levy.faction.is_none());
        let mut pool: Vec<UnitId> = self.units_of(Side::Judeans).collect();
        levies.retain(|levy| {
            let place = pool.iter().position(|&unit| self.answers_levy(unit, levy));
            place.filter(|_| self.can_meet(levy)).map(|place| pool.remove(place)).is_some()
        });
        levies
    }

    /// Brings a unit from the pool, against a leader's levy if one fits, as those are narrower.
    pub fn muster(&mut self, unit: UnitId, hex: Hex) -> Result<(), Refusal> {
        let name = self.name(unit);
        if self.place(unit) != Place::Pool {
            return Err(Refusal::rule("Reserves", format!("{name} is not in the pool")));
        }
        if !self.is_mustering_ground(hex) {
            return Err(Refusal::rule(
                "Reserves",
                format!("{hex} is not a built-up hex that the Judeans control"),
            ));
        }
        let fits = |(_, levy): &(usize, &Levy)| {
            Some(levy.area) == self.map().area_at(hex) && self.answers_levy(unit, levy)
        };
        let levy = self
            .state
            .levies
            .iter()
            .enumerate()
            .filter(fits)
            .min_by_key(|(_, levy)| levy.faction.is_none());
        let (at, _) = levy.ok_or_else(|| {
            Refusal::rule(
                "Reserves",
                format!("no reserve released in the area of {hex} can be {name}"),
            )
            .hint("a leader raises only his own faction and Zealots")
        })?;
        self.state.levies.remove(at);
        self.put(unit, Place::Map(hex));
        Ok(())
    }
}

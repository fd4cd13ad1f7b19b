//! Who holds each hex and area, which factions are active, and who wins.

use pbem_ruleset::prose::list;
use pbem_ruleset::{Dice, Line, Story};

use super::wording::{capital, spelt};
use crate::scenario::hex::Hex;
use crate::scenario::{Areas, Control, Side, Terrain, Test, UnitId};
use crate::state::Siege;

impl Siege {
    /// Records that a unit has entered a hex.
    pub fn occupy(&mut self, unit: UnitId, hex: Hex, story: &mut Story) {
        let side = self.side_of(unit);
        if side == Side::Romans {
            self.alarm_zones(hex, story);
            self.state.relieved |=
                self.scenario.confined_until == Some(self.counter(unit).formation);
        }
        let matters = self.is_elevated(hex) || self.terrain(hex).is_built();
        if !matters || self.holder(hex) == side {
            return;
        }
        match side {
            Side::Romans => self.state.roman_hexes.insert(hex),
            Side::Judeans => self.state.roman_hexes.remove(&hex),
        };
        if self.is_gate(hex) && self.state.turn > 0 {
            self.count("gates taken");
            story.tell(|| format!("The {side} take {}.", self.whereabouts(hex)));
        }
    }

    /// How many of an area's hexes of one terrain count toward its control test.
    pub fn counted_hexes(&self, area: usize, control: Control, terrain: Terrain) -> usize {
        let counts = |&&hex: &&Hex| match control.by {
            Test::FreshUnits => self
                .stack(hex)
                .any(|unit| self.side_of(unit) == Side::Romans && self.is_fresh(unit)),
            Test::Occupation => self.holder(hex) == Side::Romans,
            Test::Denial => self.holder(hex) == Side::Judeans,
        };
        let hexes = self.map().areas[area].hexes.iter();
        hexes.filter(|&&hex| self.terrain(hex) == terrain).filter(counts).count()
    }

    /// Gives the Romans the hexes that they stand on, and the areas that they hold by denial.
    pub fn claim_roman_setup(&mut self) {
        let denied = self.map().areas.iter().zip(&self.scenario.control);
        let denied = denied.filter(|(_, control)| control.is_some_and(|it| it.by == Test::Denial));
        let mut hexes: Vec<Hex> = denied.flat_map(|(area, _)| area.hexes.clone()).collect();
        hexes.extend(self.occupied_hexes(Side::Romans));
        hexes.retain(|&hex| self.is_elevated(hex) || self.terrain(hex).is_built());
        self.state.roman_hexes.extend(hexes);
    }

    pub fn romans_control(&self, area: usize) -> bool {
        self.scenario.control[area].is_some_and(|control| {
            let met = control
                .needs()
                .all(|(terrain, needed)| self.counted_hexes(area, control, terrain) >= needed);
            met != (control.by == Test::Denial)
        })
    }

    pub fn roman_areas(&self) -> Vec<usize> {
        (0..self.map().areas.len()).filter(|&area| self.romans_control(area)).collect()
    }

    /// Whether any Roman is in an area or on its walls.
    pub fn romans_at(&self, area: usize) -> bool {
        self.map().areas[area].hexes.iter().any(|&hex| self.occupant(hex) == Some(Side::Romans))
    }

    pub fn is_in_temple(&self, hex: Hex) -> bool {
        self.map().cells[hex].areas.meets(Areas::only(self.map().temple))
    }

    /// The result as things stand, if it is decided already or this is the `last` chance.
    pub fn result(&self, last: bool) -> Option<(Option<Side>, String)> {
        let (victory, losses) = (&self.scenario.file.victory, self.state.roman_losses);
        let areas: Vec<_> =
            self.roman_areas().into_iter().map(|at| &self.map().areas[at]).collect();
        let held = |name: &str| areas.iter().find(|area| *area.name == *name);
        if victory.fatal_losses().is_some_and(|most| losses >= most) {
            let text = format!("Judean victory: the Romans have lost {losses} points.");
            return Some((Some(Side::Judeans), text));
        }
        if let Some(area) = victory.sudden.as_deref().and_then(held) {
            let text = format!("Roman victory: they hold the {}.", area.title);
            return Some((Some(Side::Romans), text));
        }
        if !last {
            return None;
        }
        let level = victory.levels.iter().find(|level| {
            areas.len() >= level.areas.into()
                && level.including.as_deref().is_none_or(|name| held(name).is_some())
        })?;
        let held = match areas.len() {
            0 => "no area".to_owned(),
            _ => list(areas.iter().map(|area| &area.title)),
        };
        Some((level.winner, format!("{}: the Romans control {held}.", level.title)))
    }

    /// "The Romans are ahead: they hold Antonia and Herod's Palace".
    pub fn who_is_ahead(&self) -> String {
        let (winner, areas) = (self.result(true).and_then(|it| it.0), self.roman_areas());
        let held = match areas.len() {
            0 => "no area".to_owned(),
            1 | 2 => list(areas.into_iter().map(|area| self.area_in_words(area))),
            many => format!("{} areas", spelt(many)),
        };
        match winner {
            Some(Side::Romans) => format!("The Romans are ahead: they hold {held}"),
            Some(Side::Judeans) => format!("The Judeans are ahead: the Romans hold {held}"),
            None => format!("It stands as a draw: the Romans hold {held}"),
        }
    }

    /// A Roman has entered or breached a hex, which rouses the factions deployed there.
    pub fn alarm_zones(&mut self, hex: Hex, story: &mut Story) {
        let roused = self.state.inactive.iter().filter(|&&faction| {
            let units = self.formations()[faction].units.clone();
            let mut zones =
                units.filter(|&it| !self.is_sited_in_secret(it)).filter_map(|it| self.zone_of(it));
            zones.next().is_some_and(|zone| self.scenario.zones[zone].contains(hex))
        });
        for faction in roused.copied().collect::<Vec<_>>() {
            self.activate(faction, story);
        }
    }

    /// Units have been attacked, which rouses their factions.
    pub fn alarm_units(&mut self, hex: Hex, story: &mut Story) {
        for unit in self.stack(hex).collect::<Vec<_>>() {
            self.activate(self.counter(unit).formation, story);
        }
    }

    fn activate(&mut self, faction: usize, story: &mut Story) {
        if self.state.inactive.remove(&faction) {
            self.count("factions activated");
            story.tell(|| {
                format!("The alarm is raised: {} takes up arms.", self.formations()[faction].title)
            });
        }
    }

    pub fn active_factions(&self) -> usize {
        let factions = self.formations().iter().filter(|formation| {
            formation.side == Side::Judeans && !formation.independent && !formation.units.is_empty()
        });
        factions.count().saturating_sub(self.state.inactive.len())
    }

    /// Each inactive faction wakes on a die no higher than the number that were already active.
    pub fn roll_activation(&mut self, dice: &mut Dice, story: &mut Story) {
        let active = self.active_factions() as i32;
        for faction in self.state.inactive.clone() {
            let formation = &self.formations()[faction];
            let throw =
                dice.roll(Side::Judeans.name(), format!("activate {}", formation.name), 1, 6);
            let wakes = throw.total() <= active;
            story.tell(|| {
                let result = if wakes { "it rises" } else { "it stays inactive" };
                let chances = active.min(6) as u64;
                let deed = if wakes { "takes up arms" } else { "does not stir" };
                let detail = format!(
                    "Activation of {}: needs {active} or less, rolls {throw}: {result}.",
                    formation.title
                );
                let odds = (if wakes { chances } else { 6 - chances }, 6);
                let working = throw.working(format!("Activation, {active} or less"), result, odds);
                Line::new(format!("{} {deed}.", capital(&formation.title)))
                    .detail(detail)
                    .working(working)
            });
            if wakes {
                self.activate(faction, &mut Story::untold());
            }
        }
    }
}

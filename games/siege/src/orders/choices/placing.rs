//! The choices of a set-up, and of placing reserves.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::Choice;
use pbem_ruleset::pointing::Gesture;

use crate::scenario::hex::Hex;
use crate::scenario::{Side, UnitId};
use crate::state::{Siege, Task};

impl Siege {
    pub(super) fn mine_choice(&self, hex: Hex) -> Choice {
        let about = format!(
            "drive the mine under this {}, of breach defence {}",
            self.terrain(hex).title(),
            self.going(hex).breach
        );
        self.aimed(format!("mine {hex}"), about, &[], hex).by(Gesture::Elsewhere)
    }

    pub(super) fn setup_overview(&self, side: Side) -> Vec<Choice> {
        let units: Vec<UnitId> =
            self.units_of(side).filter(|&unit| self.is_deployable(unit)).collect();
        let mut choices = Vec::new();
        if self.check_deployed(side).is_err() {
            choices.push(Choice::new(
                "deploy",
                "set up what is left for me, and fill the compulsory garrisons",
            ));
        }
        for (name, setup) in self.setups(side).filter(|_| !units.is_empty()) {
            choices.push(Choice {
                units: self.names(&units),
                ..Choice::new(format!("deploy {name}"), &*setup.about)
                    .labelled(|about| format!("Ready-made: {about}"))
            });
        }
        if side == Side::Romans {
            choices.extend(self.likely_mines().into_iter().map(|hex| self.mine_choice(hex)));
            for formation in (0..self.formations().len())
                .filter(|&at| self.may_hold_back(at))
                .map(|at| &self.formations()[at])
            {
                let about =
                    format!("keep {} off the map, with any turn and edge sealed", formation.title);
                let turn = self.scenario.file.sequence.turns.min(2);
                choices.push(
                    Choice::new(format!("hold {} turn {turn} north", formation.name), about)
                        .by(Gesture::Elsewhere),
                );
            }
            return choices;
        }
        for (&faction, &own) in &self.state.faction_zones {
            for zone in self
                .state
                .faction_zones
                .values()
                .filter(|&&it| it != own)
                .map(|&it| &self.scenario.zones[it])
            {
                let faction = &self.formations()[faction];
                choices.push(
                    Choice::new(
                        format!("assign {} {}", faction.name, zone.name),
                        format!("{} takes {}", faction.title, zone.title),
                    )
                    .by(Gesture::Elsewhere),
                );
            }
        }
        choices
    }

    pub(super) fn reserves_overview(&self) -> Vec<Choice> {
        let pool: Vec<UnitId> = self.units_of(Side::Judeans).collect();
        let mut levies = BTreeMap::new();
        (0..self.map().areas.len())
            .flat_map(|area| self.levies_to_meet(Some(area)))
            .for_each(|levy| *levies.entry(levy).or_insert(0) += 1);
        let ranges = self.map().ranges_from(self.judean_objectives());
        let mut choices = Vec::new();
        for (levy, number) in levies {
            let Some(unit) = self.recruit(&levy, &pool) else { continue };
            let hexes = self.mustering_hexes(levy.area, unit);
            if let Some(hex) = hexes.min_by_key(|&hex| ranges[hex]) {
                let whose = levy.faction.map_or("any faction", |at| &self.formations()[at].title);
                let about = format!(
                    "one of {number} {} in {}, for {whose}",
                    self.kind(unit).title,
                    self.map().areas[levy.area].title
                );
                choices.push(
                    self.aimed(format!("place {} at {hex}", self.name(unit)), about, &[unit], hex)
                        .by(Gesture::Elsewhere),
                );
            }
        }
        if !choices.is_empty() {
            choices.insert(
                0,
                Choice::new("place all", "place every reserve near the fighting")
                    .by(Gesture::Elsewhere),
            );
        }
        choices
    }

    pub(super) fn placings(&self, unit: UnitId) -> Vec<Choice> {
        let mut hexes: Vec<Hex> = Vec::new();
        if matches!(self.task(), Some(Task::Muster)) {
            let levies = self.state.levies.iter().filter(|levy| self.answers_levy(unit, levy));
            let areas: BTreeSet<usize> = levies.map(|levy| levy.area).collect();
            hexes.extend(areas.into_iter().flat_map(|area| self.mustering_hexes(area, unit)));
        } else if self.is_deployable(unit) {
            hexes = self.open_hexes(unit);
            hexes.retain(|&hex| self.hex_of(unit) != Some(hex));
        }
        hexes.sort();
        let order = |hex| {
            self.aimed(
                format!("place {} at {hex}", self.name(unit)),
                self.ground_in_words(hex),
                &[unit],
                hex,
            )
            .by(Gesture::Elsewhere)
        };
        hexes.into_iter().map(order).collect()
    }
}

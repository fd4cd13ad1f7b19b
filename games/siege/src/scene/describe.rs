//! The game in words.

use pbem_ruleset::prose::{count, list};
use pbem_ruleset::{Scenery, Secrets, Section};

use crate::rules::wording::capital;
use crate::scenario::{Side, Terrain};
use crate::state::{Place, Siege, Task};

impl Siege {
    pub fn sections(&self, secrets: &Secrets) -> Vec<Section> {
        let secrets = secrets
            .iter()
            .map(|(label, it)| format!("{label}: {}", self.describe_secret(label, it)));
        let sections = [
            ("Victory", self.victory_in_words()),
            ("Situation", self.situation()),
            ("Walls and gates", self.walls_in_words()),
            ("Reserves to place", self.quotas()),
            ("Declared", self.declared_in_words()),
            ("Romans", self.army_in_words(Side::Romans)),
            ("Judeans", self.army_in_words(Side::Judeans)),
            ("Your secrets", secrets.collect()),
        ];
        let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        filled.map(|(title, lines)| Section { title: title.to_owned(), lines }).collect()
    }

    /// "Turn 8 of 10, night: Roman Fire Phase".
    pub fn headline(&self) -> String {
        let (turn, turns) = (self.state.turn, self.scenario.file.sequence.turns);
        match (&self.state.result, turn) {
            (Some((_, text)), _) => text.clone(),
            (None, 0) => format!("Set-up, before {}", count(turns, "turn")),
            _ => format!(
                "Turn {turn} of {turns}{}: {}",
                if self.is_night() { ", night" } else { "" },
                self.stage()
            ),
        }
    }

    fn situation(&self) -> Vec<String> {
        let file = &self.scenario.file;
        let mut lines = vec![self.headline()];
        if let Some(bar) = file.special.barred.as_ref().filter(|bar| self.state.turn < bar.until) {
            let area =
                self.map().area(&bar.area).map(|at| self.area_in_words(at)).unwrap_or_default();
            lines.push(format!("Romans may not enter {area} until turn {}.", bar.until));
        }
        if !self.state.relieved {
            lines.push("Nobody may leave the city until the legion is on the map.".to_owned());
        }
        lines.extend(
            self.state
                .mine
                .filter(|_| self.state.turn == 0)
                .map(|hex| format!("The mine is under {hex}.")),
        );
        lines
    }

    fn walls_in_words(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for side in Side::BOTH.into_iter().filter(|_| self.state.turn > 0) {
            let gates = self
                .scenario
                .file
                .map
                .gates
                .iter()
                .filter(|(_, it)| self.is_gate(it.hex) && self.holder(it.hex) == side);
            lines.push(format!(
                "{} gates: {}",
                side.adjective(),
                list(gates.map(|(_, gate)| match &gate.title {
                    Some(title) => format!("{title} ({})", gate.hex),
                    None => gate.hex.to_string(),
                }))
            ));
        }
        for (&hex, damage) in self.state.damage.iter().filter(|it| *it.1 > 0) {
            lines.push(match self.terrain(hex) {
                Terrain::Breach => format!("{hex}: a breach"),
                terrain => format!(
                    "{hex}: {}, damage {damage} of {}",
                    terrain.title(),
                    self.going(hex).breach
                ),
            });
        }
        lines
    }

    fn declared_in_words(&self) -> Vec<String> {
        let queued = self.state.agenda.iter();
        let volleys = queued
            .clone()
            .filter_map(|task| if let Task::Volley(it) = task { Some(it) } else { None });
        let attacks =
            queued.filter_map(|task| if let Task::Attack(it) = task { Some(it) } else { None });
        let volleys = volleys.chain(&self.state.volleys).map(|it| {
            format!(
                "Fire on {} by {}: {}",
                it.target,
                self.listed(&it.firers),
                self.aim(it).in_words()
            )
        });
        let attacks = attacks.chain(&self.state.attacks).filter_map(|it| {
            Some(format!(
                "Melee on {} by {}: {}",
                it.target,
                self.listed(&it.units),
                self.odds(it)?.in_words()
            ))
        });
        volleys.chain(attacks).collect()
    }

    fn army_in_words(&self, side: Side) -> Vec<String> {
        let mut lines = Vec::new();
        for formation in
            self.formations().iter().filter(|it| it.side == side && !it.units.is_empty())
        {
            let mut counts: Vec<(String, usize)> = Vec::new();
            for unit in formation.units.clone() {
                let place = match self.place(unit) {
                    Place::Map(_) => "on the map".to_owned(),
                    Place::Unplaced => "to set up".to_owned(),
                    Place::Pool => "in the pool".to_owned(),
                    Place::Away => "on the march".to_owned(),
                    Place::Edge(edge) => format!("at the {} edge", edge.name()),
                    Place::Fled => "fled".to_owned(),
                    Place::Eliminated => "eliminated".to_owned(),
                };
                match counts.iter_mut().find(|it| it.0 == place) {
                    Some(known) => known.1 += 1,
                    None => counts.push((place, 1)),
                }
            }
            let counts = list(counts.iter().map(|(place, number)| format!("{number} {place}")));
            lines.push(format!("{} ({}): {counts}", capital(&formation.title), formation.name));
        }
        for hex in self.occupied_hexes(side) {
            let units: Vec<String> = self.stack(hex).map(|unit| self.unit_in_words(unit)).collect();
            lines.push(format!("{hex} ({}): {}", self.ground_in_words(hex), units.join(", ")));
        }
        lines
    }
}

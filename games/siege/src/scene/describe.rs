//! The game in words.

use pbem_ruleset::prose::{count, grouped, list};

use crate::rules::wording::capital;
use crate::scenario::{Side, Terrain};
use crate::state::{Attack, Place, Siege, Task, Volley};

impl Siege {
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

    pub(super) fn situation(&self) -> Vec<String> {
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

    pub(super) fn walls_in_words(&self) -> Vec<String> {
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

    pub(super) fn declared_in_words(&self) -> Vec<String> {
        let (volleys, attacks) = self.declared();
        let volleys = volleys.into_iter().map(|it| {
            format!(
                "Fire on {} by {}: {}",
                it.target,
                self.listed(&it.firers),
                self.aim(it).in_words()
            )
        });
        let attacks = attacks.into_iter().filter_map(|it| {
            Some(format!(
                "Melee on {} by {}: {}",
                it.target,
                self.listed(&it.units),
                self.odds(it)?.in_words()
            ))
        });
        volleys.chain(attacks).collect()
    }

    /// Those that have yet to be rolled, the next first.
    pub(super) fn declared(&self) -> (Vec<&Volley>, Vec<&Attack>) {
        let queued = || self.state.agenda.iter();
        let volleys =
            queued().filter_map(|it| if let Task::Volley(it) = it { Some(it) } else { None });
        let attacks =
            queued().filter_map(|it| if let Task::Attack(it) = it { Some(it) } else { None });
        (volleys.chain(&self.state.volleys).collect(), attacks.chain(&self.state.attacks).collect())
    }

    pub(super) fn army_in_words(&self, side: Side) -> Vec<String> {
        let mut lines = Vec::new();
        for formation in
            self.formations().iter().filter(|it| it.side == side && !it.units.is_empty())
        {
            let place = |unit| match self.place(unit) {
                Place::Map(_) => "on the map".to_owned(),
                Place::Unplaced => "to set up".to_owned(),
                Place::Pool => "in the pool".to_owned(),
                Place::Away => "on the march".to_owned(),
                Place::Edge(edge) => format!("at the {} edge", edge.word()),
                Place::Fled => "fled".to_owned(),
                Place::Eliminated => "eliminated".to_owned(),
            };
            let places = grouped(formation.units.clone().map(|unit| (place(unit), unit)));
            let counts =
                list(places.iter().map(|(place, units)| format!("{} {place}", units.len())));
            lines.push(format!("{} ({}): {counts}", capital(&formation.title), formation.name));
        }
        for hex in self.occupied_hexes(side) {
            let units: Vec<String> = self.stack(hex).map(|unit| self.unit_in_words(unit)).collect();
            lines.push(format!("{hex} ({}): {}", self.ground_in_words(hex), units.join(", ")));
        }
        lines
    }
}

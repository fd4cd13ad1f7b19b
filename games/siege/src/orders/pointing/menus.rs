//! The orders that are chosen from a list, and not by pointing.

use pbem_ruleset::pointing::{Gesture, Menu};
use pbem_ruleset::prose::count;
use pbem_ruleset::{Choice, Secrets};
use serde_json::json;

use crate::rules::secrets::Arrival;
use crate::scenario::hex::Facing;
use crate::scenario::{Edge, Side, UnitId};
use crate::state::{Need, Siege, Task};

impl Siege {
    /// The rules' own overview. In the Movement Phase that costs much and the board needs little.
    pub fn buttons(&self, secrets: &Secrets) -> Vec<Choice> {
        if !matches!(self.task(), Some(Task::Move)) {
            return self.overview(secrets);
        }
        let call = |at: usize| {
            let name = &self.formations()[at].name;
            Choice::new(
                format!("arrive {name}"),
                format!("Legio {} is due: call it in", name.to_uppercase()),
            )
        };
        let due = self.legions_due(secrets).into_iter().filter(|_| self.awaited() == Side::Romans);
        let own =
            (0..self.formations().len()).filter(|&at| self.formations()[at].side == self.awaited());
        due.map(call).chain(own.flat_map(|at| self.arrivals(at))).collect()
    }

    /// Ends the phase, where that leads to another of the player's own or is a choice in itself.
    pub(super) fn onward(&self) -> Option<Choice> {
        if self.has_reserves_to_place() {
            return Some(Choice::new("place all", "Place the rest near the fighting"));
        }
        let after = self.after("done").ok()?;
        let about = match (self.task()?, after.state.need == self.state.need) {
            (task, _) if task.is_question() => "Do the usual".to_owned(),
            (_, true) if after.state.side == self.awaited() && after.state.turn > 0 => {
                format!("On to {:?}", after.state.phase)
            }
            (_, true) => format!("On to the {}", after.stage()),
            (Task::Move, false) => "End movement".to_owned(),
            _ => return None,
        };
        Some(Choice::new("done", about))
    }

    /// Ending the phase would lose them, so that must not be the obvious thing to press.
    fn has_reserves_to_place(&self) -> bool {
        matches!(self.task(), Some(Task::Muster)) && self.can_muster()
    }

    pub(super) fn decisions(&self, listed: Vec<Choice>) -> Vec<Menu> {
        let task = self.task();
        let listed = listed.into_iter().filter(|choice| choice.gesture != Gesture::Elsewhere);
        let warned = |choice: Choice| match matches!(task, Some(Task::Deploy(_)))
            && !choice.units.is_empty()
        {
            true => Choice { about: choice.about + &self.lifting(|_| true), ..choice },
            false => choice,
        };
        let (attacks, general): (Vec<_>, Vec<_>) = (listed.map(Choice::on_a_button).map(warned))
            .partition(|it| it.gesture == Gesture::Attack && !matches!(task, Some(Task::Press(_))));
        let mut menus = vec![Menu::new("", general), Menu::new("Targets", attacks)];
        match task {
            Some(Task::Deploy(Side::Romans)) => menus.extend(self.legions_held_back()),
            Some(Task::Deploy(Side::Judeans)) => menus.extend(self.faction_zones()),
            _ if self.has_reserves_to_place() => {
                menus.push(Menu::new(
                    "",
                    vec![Choice::new("done", "Place no more, and lose the rest")],
                ));
            }
            _ => {}
        }
        if matches!(self.state.need, Need::Orders(_)) {
            let standing = &self.state.standing[self.awaited() as usize];
            menus.extend(standing.menus(&self.scenario.revision));
        }
        menus
    }

    /// What to add to the words of an order that takes up all that some formations have set up.
    fn lifting(&self, is_lifted: impl Fn(usize) -> bool) -> String {
        let placed = self.on_map(self.awaited()).filter(|&(unit, _)| {
            self.is_deployable(unit) && is_lifted(self.counter(unit).formation)
        });
        match placed.count() {
            0 => String::new(),
            placed => format!(" (takes up {})", count(placed, "placed counter")),
        }
    }

    fn legions_held_back(&self) -> Vec<Menu> {
        let legions = (0..self.formations().len()).filter(|&at| self.may_hold_back(at));
        let menu = |at: usize| {
            let (legion, mut choices) =
                (&self.formations()[at], vec![Choice::new("", "Sets up on the map")]);
            let lifting = self.lifting(|formation| formation == at);
            for turn in 1..=self.scenario.file.sequence.turns {
                let edges = Edge::ALL
                    .into_iter()
                    .filter(|&edge| self.check_arrival(&json!(Arrival { turn, edge })).is_ok());
                choices.extend(edges.map(Edge::word).map(|edge| {
                    Choice::new(
                        format!("hold {} turn {turn} {edge}", legion.name),
                        format!("In secret: turn {turn}, {edge} edge{lifting}"),
                    )
                }));
            }
            Menu::setting(&*legion.title, choices, "")
        };
        legions.map(menu).collect()
    }

    fn faction_zones(&self) -> Vec<Menu> {
        let mut zones: Vec<usize> = self.state.faction_zones.values().copied().collect();
        zones.sort_unstable();
        let menu = |(&at, &own): (&usize, &usize)| {
            let faction = &self.formations()[at];
            let choice = |zone: usize| {
                let swaps = |it| it == at || self.state.faction_zones.get(&it) == Some(&zone);
                let lifting = self.lifting(|it| zone != own && swaps(it));
                let zone = &self.scenario.zones[zone];
                let order = format!("assign {} {}", faction.name, zone.name);
                Choice::new(order, format!("{}{lifting}", zone.title))
            };
            Menu::setting(
                &*faction.title,
                zones.iter().copied().map(choice).collect(),
                &choice(own).order,
            )
        };
        self.state.faction_zones.iter().map(menu).collect()
    }

    /// What can be changed about units that are already set up.
    pub(super) fn adjustments(&self, units: &[UnitId]) -> Vec<Choice> {
        let names = self.names(units).join(" ");
        let hex = self.hex_of(units[0]).filter(|_| matches!(self.task(), Some(Task::Deploy(_))));
        let Some(hex) = hex else { return Vec::new() };
        let mut choices = vec![Choice::new(format!("lift {names}"), "Take off the map")];
        if units.iter().all(|&unit| self.hex_of(unit) == Some(hex)) {
            let has_engine = units.iter().any(|&unit| self.class(unit).is_engine());
            let ways = Facing::ALL.into_iter().filter(|_| has_engine).map(Facing::name);
            let place = format!("place {names} at {hex}");
            choices.extend(ways.map(|way| {
                Choice::new(format!("{place} face {way}"), format!("Face {}", way.to_uppercase()))
            }));
            choices.push(Choice::new(format!("{place} testudo"), "Start in testudo"));
        }
        choices.retain(|choice| self.after(&choice.order).is_ok());
        choices
    }

    /// The answers, in the middle of a combat, that name just these units.
    pub(super) fn answers_for(&self, units: &[UnitId]) -> Vec<Choice> {
        let names = self.names(units).join(" ");
        let mut choices = vec![
            Choice::new(format!("lose {names} stand"), "These take the worst, and the rest stand"),
            Choice::new(
                format!("lose {names} yield"),
                "These take the worst, and the rest give ground",
            ),
            Choice::new(format!("advance {names}"), "Advance with just these"),
        ];
        if let Some(Task::Advance(opening)) = self.task() {
            let beyond = self.map().around(opening.attack.target);
            choices.extend(beyond.map(|hex| {
                Choice::new(
                    format!("advance {names} to {hex}"),
                    format!("Advance, and on to {hex}"),
                )
            }));
        }
        choices.extend(
            self.walls_before(units[0])
                .into_iter()
                .map(|wall| {
                    Choice::new(
                        format!("advance {names} to {wall}"),
                        format!("Step onto {}", self.whereabouts(wall)),
                    )
                })
                .filter(|_| matches!(self.task(), Some(Task::GainWalls))),
        );
        choices.retain(|choice| self.after(&choice.order).is_ok());
        choices
    }
}

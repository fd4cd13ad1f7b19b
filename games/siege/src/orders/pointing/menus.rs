//! The orders that are chosen from a list, and not by pointing.

use pbem_ruleset::Choice;
use pbem_ruleset::pointing::{Gesture, Menu};
use pbem_ruleset::prose::count;
use serde_json::json;

use super::Pointing;
use crate::rules::secrets::Arrival;
use crate::scenario::hex::Facing;
use crate::scenario::{Edge, Side, UnitId};
use crate::state::{Need, Siege, Task};

impl Pointing<'_> {
    /// The rules' own overview. In the Movement Phase that costs much and the board needs little.
    pub(super) fn listed(&self) -> Vec<Choice> {
        let game = self.game;
        if !matches!(game.task(), Some(Task::Move)) {
            return game.overview(self.secrets);
        }
        let call = |at: usize| {
            let name = &game.formations()[at].name;
            Choice::new(
                format!("arrive {name}"),
                format!("Legio {} is due: call it in", name.to_uppercase()),
            )
        };
        let due =
            game.legions_due(self.secrets).into_iter().filter(|_| self.side() == Side::Romans);
        let mut choices: Vec<Choice> = due.map(call).collect();
        for (at, formation) in
            game.formations().iter().enumerate().filter(|it| it.1.side == self.side())
        {
            choices.extend(game.open_edges(at).into_iter().map(|edge| {
                let (order, about) = (
                    format!("arrive {} {}", formation.name, edge.name()),
                    format!("{} arrives at the {} edge", formation.title, edge.name()),
                );
                Choice::new(order, about)
            }));
        }
        choices
    }

    /// Ends the phase, where that leads to another of the player's own or is a choice in itself.
    pub(super) fn onward(&self) -> Option<Choice> {
        if self.has_reserves_to_place() {
            return Some(Choice::new("place all", "Place the rest near the fighting"));
        }
        let (game, after) = (self.game, self.after("done").ok()?);
        let about = match (game.task()?, after.state.need == game.state.need) {
            (task, _) if task.is_question() => "Do the usual".to_owned(),
            (_, true) => format!("On to the {}", after.stage()),
            (Task::Move, false) => "End movement".to_owned(),
            _ => return None,
        };
        Some(Choice::new("done", about))
    }

    /// Ending the phase would lose them, so that must not be the obvious thing to press.
    pub(super) fn has_reserves_to_place(&self) -> bool {
        let game = self.game;
        let places_any =
            |after: Siege| game.units_of(self.side()).any(|it| after.place(it) != game.place(it));
        matches!(game.task(), Some(Task::Muster)) && self.after("place all").is_ok_and(places_any)
    }

    pub(super) fn decisions(&self, listed: Vec<Choice>) -> Vec<Menu> {
        let task = self.game.task();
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
        if matches!(self.game.state.need, Need::Orders(_)) {
            let standing = &self.game.state.standing[self.side() as usize];
            menus.extend(standing.decisions(&self.game.scenario.revision).into_iter().map(|it| {
                Menu { chosen: Some(it.chosen), ..Menu::new(it.title, it.choices()) }.standing()
            }));
        }
        menus
    }

    /// What to add to the words of an order that takes up all that some formations have set up.
    fn lifting(&self, is_lifted: impl Fn(usize) -> bool) -> String {
        let game = self.game;
        let placed = game.on_map(self.side()).filter(|&(unit, _)| {
            game.is_deployable(unit) && is_lifted(game.counter(unit).formation)
        });
        match placed.count() {
            0 => String::new(),
            placed => format!(" (takes up {})", count(placed, "placed counter")),
        }
    }

    fn legions_held_back(&self) -> Vec<Menu> {
        let game = self.game;
        let legions = (0..game.formations().len()).filter(|&at| game.may_hold_back(at));
        let menu = |at: usize| {
            let (legion, mut choices) =
                (&game.formations()[at], vec![Choice::new("", "Sets up on the map")]);
            let lifting = self.lifting(|formation| formation == at);
            for turn in 1..=game.scenario.file.sequence.turns {
                let edges = Edge::ALL
                    .into_iter()
                    .filter(|&edge| game.check_arrival(&json!(Arrival { turn, edge })).is_ok());
                choices.extend(edges.map(Edge::name).map(|edge| {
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
        let game = self.game;
        let mut zones: Vec<usize> = game.state.faction_zones.values().copied().collect();
        zones.sort_unstable();
        let menu = |(&at, &own): (&usize, &usize)| {
            let faction = &game.formations()[at];
            let choice = |zone: usize| {
                let swaps = |it| it == at || game.state.faction_zones.get(&it) == Some(&zone);
                let lifting = self.lifting(|it| zone != own && swaps(it));
                let zone = &game.scenario.zones[zone];
                let order = format!("assign {} {}", faction.name, zone.name);
                Choice::new(order, format!("{}{lifting}", zone.title))
            };
            Menu::setting(
                &*faction.title,
                zones.iter().copied().map(choice).collect(),
                &choice(own).order,
            )
        };
        game.state.faction_zones.iter().map(menu).collect()
    }

    /// What can be changed about units that are already set up.
    pub(super) fn adjustments(&self, units: &[UnitId]) -> Vec<Choice> {
        let (game, names) = (self.game, self.game.names(units).join(" "));
        let hex = game.hex_of(units[0]).filter(|_| matches!(game.task(), Some(Task::Deploy(_))));
        let Some(hex) = hex else { return Vec::new() };
        let mut choices = vec![Choice::new(format!("lift {names}"), "Take off the map")];
        if units.iter().all(|&unit| game.hex_of(unit) == Some(hex)) {
            let has_engine = units.iter().any(|&unit| game.class(unit).is_engine());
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
        let (game, names) = (self.game, self.game.names(units).join(" "));
        let mut choices = vec![
            Choice::new(format!("lose {names} stand"), "These take the worst, and the rest stand"),
            Choice::new(
                format!("lose {names} yield"),
                "These take the worst, and the rest give ground",
            ),
            Choice::new(format!("advance {names}"), "Advance with just these"),
        ];
        if let Some(Task::Advance(opening)) = game.task() {
            let beyond = game.map().around(opening.attack.target);
            choices.extend(beyond.map(|hex| {
                Choice::new(
                    format!("advance {names} to {hex}"),
                    format!("Advance, and on to {hex}"),
                )
            }));
        }
        choices.extend(
            game.walls_before(units[0])
                .into_iter()
                .map(|wall| {
                    Choice::new(
                        format!("advance {names} to {wall}"),
                        format!("Step onto {}", game.whereabouts(wall)),
                    )
                })
                .filter(|_| matches!(game.task(), Some(Task::GainWalls))),
        );
        choices.retain(|choice| self.after(&choice.order).is_ok());
        choices
    }
}

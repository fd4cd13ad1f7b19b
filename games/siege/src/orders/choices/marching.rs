//! The choices of a Movement Phase.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use pbem_ruleset::Choice;
use pbem_ruleset::pointing::Gesture;
use pbem_ruleset::prose::count;

use crate::rules::movement::route::Reach;
use crate::rules::movement::step::{Level, Spot};
use crate::rules::movement::{Work, points};
use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Edge, Formation, Side, UnitId};
use crate::state::{Morale, Place, Siege};

const MOST_AREAS_TRIED: usize = 8;

fn cost(halves: i32) -> Option<String> {
    Some(format!("{} MF", points(halves)))
}

impl Siege {
    pub(super) fn movement_overview(&self, side: Side) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (at, formation) in self.formations().iter().enumerate().filter(|it| it.1.side == side) {
            choices.extend(self.arrivals(at));
            choices.extend(
                self.marches(&formation.name, &formation.units.clone().collect::<Vec<_>>()),
            );
        }
        let works = self.on_map(side).flat_map(|(unit, _)| self.works(unit, false));
        let mut works: Vec<Choice> = works.collect();
        works.dedup_by_key(|work| (work.spot, work.about.clone()));
        choices.extend(works.into_iter().take(12));
        choices
    }

    /// Each edge by which a formation on the march may come now.
    pub fn arrivals(&self, at: usize) -> impl Iterator<Item = Choice> {
        let Formation { name, title, .. } = &self.formations()[at];
        self.open_edges(at).into_iter().map(Edge::word).map(move |edge| {
            let about = format!("{title} comes to the {edge} edge, and may then move on");
            Choice::new(format!("arrive {name} {edge}"), about)
                .labelled(|_| format!("{title} arrives at the {edge} edge"))
        })
    }

    /// A formation's marches on the three nearest areas that count toward victory.
    pub(super) fn marches(&self, name: &str, units: &[UnitId]) -> Vec<Choice> {
        let marches = |&unit: &UnitId| !self.is_emplaced(unit) && !self.is_with_engine(unit);
        let movers: Vec<_> =
            units.iter().copied().filter_map(|unit| self.mover(&self.body_of(unit)).ok()).collect();
        let leads: Vec<UnitId> = movers.iter().map(|mover| mover.units[0]).collect();
        let areas =
            self.map().areas.iter().enumerate().filter(|it| self.scenario.control[it.0].is_some());
        let mut areas: Vec<_> = areas.collect();
        areas.sort_by_cached_key(|(_, area)| {
            leads.iter().filter_map(|&it| Some(self.hex_of(it)?.distance(area.label))).sum::<i32>()
        });
        let reaches: Vec<OnceCell<Reach>> = movers.iter().map(|_| OnceCell::new()).collect();
        let useful = areas.into_iter().take(MOST_AREAS_TRIED).filter(|&(at, _)| {
            let goals: Vec<Hex> = self.map().ground_of(at).collect();
            movers.iter().zip(&reaches).filter(|it| marches(&it.0.units[0])).any(
                |(mover, reach)| {
                    let reach = reach.get_or_init(|| self.reach(mover));
                    self.path_toward(mover, reach, &goals, &[]).is_some()
                },
            )
        });
        let each = useful.take(3).map(|(_, area)| {
            let about = format!(
                "{} can still move; any hex, gate or area will do as the goal",
                count(leads.len(), "unit")
            );
            self.aimed(format!("move {name} toward {}", area.name), about, &leads, area.label)
                .by(Gesture::Elsewhere)
        });
        each.collect()
    }

    /// Every spot where a unit, with those who must go with it, can end its move.
    pub fn destinations(&self, unit: UnitId) -> Vec<(Spot, i32)> {
        let Ok(mover) = self.mover(&self.body_of(unit)) else { return Vec::new() };
        let reach = self.reach(&mover);
        let flights = (self.morale(unit) == Morale::Routed).then(|| self.flights(&mover, &reach));
        let allowed = |spot: Spot| match &flights {
            Some(flights) => flights.iter().any(|flight| flight.last() == Some(&spot)),
            None => self.morale(unit) != Morale::Panicked && self.may_stop(&mover, spot),
        };
        reach
            .0
            .iter()
            .filter(|stop| allowed(stop.spot))
            .map(|stop| (stop.spot, stop.cost))
            .collect()
    }

    fn move_choice(&self, who: &str, units: &[UnitId], spot: Spot, halves: i32) -> Choice {
        let (hex, aloft) = (spot.hex, spot.level == Level::Aloft);
        let mut about = if aloft {
            "up the ladders or the tower".to_owned()
        } else {
            self.ground_in_words(hex)
        };
        if self.in_enemy_zoc(hex, self.side_of(units[0])) {
            about += ", in an enemy zone of control";
        }
        let order = format!("move {who} to {hex}{}", if aloft { " up" } else { "" });
        let choice = Choice { cost: cost(halves), ..self.aimed(order, about, units, hex) };
        match aloft {
            true => choice.labelled(|_| format!("{who} climbs at {hex}")),
            false => choice.by(Gesture::Elsewhere),
        }
    }

    pub(super) fn moves(&self, unit: UnitId) -> Vec<Choice> {
        let (name, body) = (self.name(unit), self.body_of(unit));
        let mut choices = self.works(unit, true);
        if let Some(hex) =
            self.hex_of(unit).filter(|_| self.class(unit).is_engine() && self.mover(&body).is_ok())
        {
            let ways = Facing::ALL.into_iter().filter(|&way| way != self.state.units[unit].facing);
            choices.extend(ways.map(|way| {
                self.aimed(
                    format!("face {name} {}", way.name()),
                    "turn where it stands".into(),
                    &body,
                    hex,
                )
                .labelled(|_| format!("Turn {name} to face {}", way.name().to_uppercase()))
            }));
        }
        choices.extend(
            self.destinations(unit)
                .into_iter()
                .map(|(spot, halves)| self.move_choice(name, &body, spot, halves)),
        );
        choices
    }

    /// Where a stack or a cohort can go and stay together.
    pub(super) fn moves_together(&self, who: &str, units: &[UnitId]) -> Vec<Choice> {
        if self.bodies(units).len() < 2
            || units.iter().any(|&unit| self.is_emplaced(unit))
            || units.iter().any(|&unit| self.body_of(unit).len() > 1)
        {
            return Vec::new();
        }
        let all: Vec<BTreeMap<Spot, i32>> =
            units.iter().map(|&it| self.destinations(it).into_iter().collect()).collect();
        let common = all[0]
            .keys()
            .filter(|spot| spot.level == Level::Plain && self.has_room(spot.hex, units, false));
        let each = common.filter_map(|spot| {
            let costs: Option<Vec<i32>> =
                all.iter().map(|reach| reach.get(spot).copied()).collect();
            Some(self.move_choice(who, units, *spot, costs?.into_iter().max()?))
        });
        each.collect()
    }

    pub fn works(&self, unit: UnitId, may_leave: bool) -> Vec<Choice> {
        let Place::Map(hex) = self.place(unit) else { return Vec::new() };
        let shields: Vec<UnitId> =
            self.stack(hex).filter(|&it| self.class(it).is_legionary()).collect();
        let body = self.body_of(unit);
        let all = [
            (Work::Ladder, "ladder", &[unit][..], "become the base of an escalade"),
            (Work::Unladder, "unladder", &[unit], "take the ladders down"),
            (Work::Testudo, "testudo", &shields, "form a testudo"),
            (Work::Disband, "disband", &body, "break up the testudo"),
            (Work::Leave, "leave", &body, "leave the map"),
        ];
        let legal = all
            .into_iter()
            .filter(|it| may_leave || !matches!(it.0, Work::Leave))
            .filter(|it| it.2.contains(&unit) && self.check_work(it.2, it.0).is_ok());
        let each = legal.map(|(work, verb, units, about)| {
            let order = format!("{verb} {}", self.names(units).join(" "));
            let choice = self.aimed(order, format!("{about} at {hex}"), units, hex);
            let label =
                (units.len() == 1).then(|| format!("{}: {}", self.name(unit), choice.about));
            Choice { cost: cost(self.work_cost(work)), label, ..choice }
        });
        each.collect()
    }
}

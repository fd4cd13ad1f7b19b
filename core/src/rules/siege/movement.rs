//! The Movement Phase: who may move, playing a written path, and flight to refuge.

use serde::{Deserialize, Serialize};

use super::Siege;
use super::hex::{Facing, Hex};
use super::route::Reach;
use super::scenario::Class;
use super::state::{Morale, Place, Side, Stance, UnitId};
use super::step::{Bar, Gait, Level, Mover, Spot};
use crate::Refusal;
use crate::game::{Line, Story};
use crate::rules::kit::data::within;

/// Units that take one path: each for itself, or as one body if they are an engine or a testudo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    pub units: Vec<String>,
    /// Without the hex that it starts in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Spot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub face: Option<Facing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub then: Option<Work>,
}

/// What a unit spends points on when it has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Work {
    Ladder,
    Unladder,
    Testudo,
    Disband,
    Leave,
}

/// Half points as "3½".
pub(super) fn points(halves: i32) -> String {
    match (halves / 2, halves % 2) {
        (0, 1) => "½".to_owned(),
        (whole, 1) => format!("{whole}½"),
        (whole, _) => whole.to_string(),
    }
}

impl Siege {
    /// Half points that a unit has left. Artillery is limbered, so shows its back, to move.
    pub(super) fn points_left(&self, unit: UnitId) -> i32 {
        let back = !self.is_fresh(unit) || self.class(unit) == Class::Artillery;
        i32::from(self.kind(unit).movement[usize::from(back)]) * 2 - self.state.units[unit].spent
    }

    pub(super) fn is_immobile(&self, unit: UnitId) -> bool {
        self.class(unit) == Class::Artillery && self.side_of(unit) == Side::Judeans
    }

    /// Refuses a unit that can do nothing more in this Movement Phase.
    pub(super) fn check_free(&self, unit: UnitId) -> Result<(), Refusal> {
        let refuse =
            |rule, why: &str| Err(Refusal::rule(rule, format!("{} {why}", self.name(unit))));
        if !matches!(self.place(unit), Place::Map(_) | Place::Edge(_)) {
            refuse("Movement", "is not on the map")
        } else if self.is_inactive(unit) {
            refuse("Special rule 5", "is of an inactive faction")
        } else if self.state.units[unit].halted {
            refuse("Movement", "has finished its move")
        } else if self.is_immobile(unit) {
            refuse("Artillery", "is Judean, and never moves")
        } else {
            Ok(())
        }
    }

    /// The units that must go wherever `unit` goes, itself first.
    pub(super) fn body_of(&self, unit: UnitId) -> Vec<UnitId> {
        let mut body = vec![unit];
        let fellows = self.units_with(unit).into_iter();
        if self.class(unit).is_engine() {
            let (riders, others): (Vec<_>, Vec<_>) =
                fellows.partition(|&other| self.stance(other) == Stance::Aloft);
            let mut pushers: Vec<_> =
                others.into_iter().filter(|&it| self.can_push(it, unit)).collect();
            pushers
                .sort_by_key(|&pusher| (self.class(pusher) == Class::Heavy, self.strength(pusher)));
            pushers.truncate(self.scenario.file.organisation.pushers.into());
            body.extend(pushers.into_iter().chain(riders));
        } else if self.stance(unit) == Stance::Testudo {
            body.extend(fellows.filter(|&other| self.stance(other) == Stance::Testudo));
        }
        body
    }

    /// The other units in its hex, or waiting with it at the edge.
    fn units_with(&self, unit: UnitId) -> Vec<UnitId> {
        let mut fellows: Vec<UnitId> = match self.place(unit) {
            Place::Map(hex) => self.stack(hex).collect(),
            place => {
                self.formation(unit).units.clone().filter(|&it| self.place(it) == place).collect()
            }
        };
        fellows.retain(|&other| other != unit);
        fellows
    }

    pub(super) fn is_crew(&self, unit: UnitId, engine: UnitId) -> bool {
        self.class(unit).is_legionary()
            && self.is_fresh(unit)
            && self.stance(unit) != Stance::Aloft
            && self.counter(unit).formation == self.counter(engine).formation
    }

    /// A pusher must have been with the engine since the phase began.
    fn can_push(&self, unit: UnitId, engine: UnitId) -> bool {
        let (pusher, pushed) = (&self.state.units[unit], &self.state.units[engine]);
        self.is_crew(unit, engine) && !pusher.halted && pusher.spent == pushed.spent
    }

    /// Checks that one unit, or one body, may set off.
    pub(super) fn mover(&self, units: &[UnitId]) -> Result<Mover, Refusal> {
        let (lead, name) = (units[0], self.name(units[0]));
        self.check_free(lead)?;
        let mut mover = self.lone_mover(lead);
        mover.units = units.to_vec();
        if self.class(lead).is_engine() {
            self.check_crew(units)?;
        } else if self.stance(lead) == Stance::Testudo {
            self.check_whole_testudo(units)?;
            units.iter().try_for_each(|&unit| self.check_free(unit))?;
            let spent = units.iter().map(|&unit| self.state.units[unit].spent).max().unwrap_or(0);
            mover.left = i32::from(self.scenario.file.costs.testudo_allowance) - spent;
            (mover.gait, mover.nimble) = (Gait::Testudo, false);
        } else if self.stance(lead) == Stance::Base {
            return Err(Refusal::rule("Escalade", format!("{name} is holding ladders"))
                .hint(format!("`unladder {name}` takes them down")));
        }
        if self.is_held_fast(lead) {
            let why = format!("{name} cannot move out of the zone of Heavy Infantry");
            return Err(Refusal::rule("Zones of control", why));
        }
        Ok(mover)
    }

    fn lone_mover(&self, unit: UnitId) -> Mover {
        let (status, class) = (&self.state.units[unit], self.class(unit));
        Mover {
            units: vec![unit],
            side: self.side_of(unit),
            gait: Gait::of(class),
            left: self.points_left(unit),
            unmoved: status.spent == 0,
            fresh: self.is_fresh(unit) && class != Class::Artillery,
            commanded: status.commanded,
            nimble: class.is_headquarters() || class == Class::Cavalry,
        }
    }

    fn is_held_fast(&self, unit: UnitId) -> bool {
        self.side_of(unit) == Side::Judeans
            && !self.class(unit).is_headquarters()
            && self.hex_of(unit).is_some_and(|hex| self.is_pinned(hex))
    }

    fn check_crew(&self, units: &[UnitId]) -> Result<(), Refusal> {
        let (engine, crew) = (units[0], &units[1..]);
        let riding = |&unit: &UnitId| self.stance(unit) == Stance::Aloft;
        let belongs = |unit: &UnitId| {
            self.place(*unit) == self.place(engine)
                && (riding(unit) || self.can_push(*unit, engine))
        };
        let left_behind =
            self.units_with(engine).into_iter().filter(riding).any(|it| !crew.contains(&it));
        if crew.iter().all(belongs) && !crew.iter().all(riding) && !left_behind {
            return Ok(());
        }
        let why = format!(
            "{} moves only with its riders, pushed from the start by fresh Heavy Infantry or Velitae of its legion",
            self.name(engine)
        );
        Err(Refusal::rule("Engines", why))
    }

    pub(super) fn check_whole_testudo(&self, units: &[UnitId]) -> Result<(), Refusal> {
        let body = self.body_of(units[0]);
        if body.len() == units.len() && body.iter().all(|unit| units.contains(unit)) {
            return Ok(());
        }
        Err(Refusal::rule("Testudo", format!("{} act as one body", self.listed(&body))))
    }

    /// Plays a `move` act. Stacking is judged at its end, so that units can change places.
    pub(super) fn play_moves(
        &mut self,
        side: Side,
        moves: &[Move],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        within("the number of moves", moves.len(), 1..=1400)?;
        let mut ends = Vec::new();
        let mut news = Story::told();
        for order in moves {
            let units = self.own_units(side, &order.units)?;
            self.play_move(&units, order, &mut news)?;
            ends.extend(self.hex_of(units[0]));
        }
        self.check_stacking(&ends)?;
        self.tell_moves(side, moves, story);
        news.into_lines().into_iter().for_each(|line| story.tell(|| line));
        Ok(())
    }

    pub(super) fn check_stacking(&self, hexes: &[Hex]) -> Result<(), Refusal> {
        let Some((hex, fault)) = hexes.iter().find_map(|&hex| Some((hex, self.overstacking(hex)?)))
        else {
            return Ok(());
        };
        let limit = self.stacking_limit(hex, self.occupant(hex).unwrap_or(Side::Romans));
        Err(Refusal::rule("Stacking", format!("{hex} is overstacked: {fault}"))
            .hint(format!("its limit is {limit}, besides one leader and one artillery unit")))
    }

    pub(super) fn play_move(
        &mut self,
        units: &[UnitId],
        order: &Move,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        within("the length of a path", order.path.len(), 0..=120)?;
        if order.path.is_empty() && order.face.is_none() && order.then.is_none() {
            return Err(Refusal::rule(
                "Movement",
                "a move needs a path, a facing or something to do",
            ));
        }
        for earlier in std::mem::replace(&mut self.state.moving, units.to_vec()) {
            self.state.units[earlier].halted |= !units.contains(&earlier);
        }
        let engine = self.class(units[0]).is_engine();
        let as_one = engine || self.stance(units[0]) == Stance::Testudo;
        if order.face.is_some() && !engine {
            return Err(Refusal::rule("Engines", "only an engine has a facing"));
        }
        if !order.path.is_empty() || order.face.is_some() {
            for body in units.chunks(if as_one { units.len() } else { 1 }) {
                let mover = self.mover(body)?;
                self.check_flight(&mover, order)?;
                self.walk_path(&mover, &order.path, story)?;
            }
        }
        if let Some(facing) = order.face {
            self.state.units[units[0]].facing = facing;
        }
        order.then.map_or(Ok(()), |work| self.work(units, work))
    }

    /// Checks a path step by step. Returns its cost and whether it ends the move.
    pub(super) fn measure(&self, mover: &Mover, path: &[Spot]) -> Result<(i32, bool), Refusal> {
        let (name, mut at) = (self.name(mover.units[0]), self.spot_of(mover.units[0]));
        let (mut spent, mut halted) = (0, false);
        for &to in path {
            self.map().check_hex(to.hex)?;
            if let (true, Some(at)) = (halted, at) {
                let why = format!(
                    "{name} must stop at {}, for an enemy zone or a panicked friend",
                    at.hex
                );
                return Err(Refusal::rule("Zones of control", why));
            }
            let step = match (at, self.place(mover.units[0])) {
                (Some(from), _) => self.step(mover, from, to, mover.unmoved && spent == 0),
                (_, Place::Edge(edge))
                    if self.map().is_on_edge(to.hex, edge) && to.level == Level::Plain =>
                {
                    self.entry(mover, to.hex)
                }
                _ => {
                    return Err(Refusal::rule(
                        "Arrival",
                        format!("{name} must enter by its own edge"),
                    ));
                }
            };
            let step = step.map_err(|bar| bar.refusal(name, to.hex))?;
            (at, spent, halted) = (Some(to), spent + step.cost, step.halts);
        }
        if let Some(end) = at.filter(|end| end.level == Level::Under) {
            return Err(Bar::Gate
                .refusal(name, end.hex)
                .hint("climb the gate, or pass right through"));
        }
        if spent > mover.left.max(0) {
            let (cost, left) = (points(spent), points(mover.left.max(0)));
            return Err(Refusal::rule(
                "Movement",
                format!("that way costs {cost} and {name} has {left}"),
            ));
        }
        Ok((spent, halted))
    }

    fn walk_path(
        &mut self,
        mover: &Mover,
        path: &[Spot],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (cost, halts) = self.measure(mover, path)?;
        let (lead, Some(&end)) = (mover.units[0], path.last()) else { return Ok(()) };
        let start = self.spot_of(lead);
        self.note_path(lead, start, path, story);
        for &unit in &mover.units {
            let rides = unit != lead && self.stance(unit) == Stance::Aloft;
            let limbers = self.class(unit) == Class::Artillery;
            let status = &mut self.state.units[unit];
            status.spent += if rides { 2 * cost } else { cost };
            status.halted |= halts && !rides;
            if limbers {
                status.morale = status.morale.max(Morale::Disrupted);
            }
            if mover.gait == Gait::Foot {
                status.stance =
                    if end.level == Level::Aloft { Stance::Aloft } else { Stance::Free };
            }
            self.put(unit, Place::Map(end.hex));
        }
        Ok(())
    }

    /// What passing along a path does to the hexes on it.
    fn note_path(
        &mut self,
        unit: UnitId,
        mut from: Option<Spot>,
        path: &[Spot],
        story: &mut Story,
    ) {
        for &to in path {
            if self.has_enemy(to.hex, self.side_of(unit)) {
                self.wreck_engine(to.hex, story);
            }
            if to.level == Level::Aloft && !self.class(unit).is_headquarters() {
                let climbed = self.state.climbed.entry(to.hex).or_default();
                *climbed = climbed.saturating_add(1);
            }
            if from.is_some_and(|from| from.level == Level::Aloft && from.hex != to.hex) {
                self.count("walls climbed");
            }
            self.occupy(unit, to.hex, story);
            from = Some(to);
        }
    }

    /// The stops that take a routed or panicked unit nearest to refuge. Empty if it gets no nearer.
    pub(super) fn flights(&self, mover: &Mover, reach: &Reach) -> Vec<Vec<Spot>> {
        let Some(start) = self.hex_of(mover.units[0]) else { return Vec::new() };
        let refuge = self.refuge_distances(mover.gait, mover.side);
        let ends: Vec<_> = reach.0.iter().filter(|stop| self.may_stop(mover, stop.spot)).collect();
        let best =
            ends.iter().map(|stop| refuge[stop.spot.hex]).min().filter(|&it| it < refuge[start]);
        let nearest = ends.into_iter().filter(|stop| Some(refuge[stop.spot.hex]) == best);
        nearest.map(|stop| reach.path(stop)).collect()
    }

    /// A routed unit's owner may only choose among equally good flights.
    fn check_flight(&self, mover: &Mover, order: &Move) -> Result<(), Refusal> {
        let unit = mover.units[0];
        if self.morale(unit) < Morale::Routed {
            return Ok(());
        }
        let flights = self.flights(mover, &self.reach(mover));
        let flees = flights.iter().any(|flight| flight.last() == order.path.last());
        if flees && self.morale(unit) == Morale::Routed {
            return Ok(());
        }
        let why =
            format!("{} is {}, and must run for refuge", self.name(unit), self.morale(unit).name());
        Err(Refusal::rule("Refuge", why).hint("it will do so by itself when the phase ends"))
    }

    /// Ends the phase: the routed run, and then the panicked.
    pub(super) fn end_movement(&mut self, side: Side, story: &mut Story) {
        let mut fleeing: Vec<UnitId> = self.on_map(side).map(|(unit, _)| unit).collect();
        fleeing.retain(|&unit| {
            self.morale(unit) >= Morale::Routed && self.state.units[unit].spent == 0
        });
        fleeing.sort_by_key(|&unit| self.morale(unit));
        for unit in fleeing {
            let Ok(mover) = self.mover(&[unit]) else { continue };
            let Some(path) = self.flights(&mover, &self.reach(&mover)).into_iter().next() else {
                continue;
            };
            if let (Ok(()), Some(end)) = (self.walk_path(&mover, &path, story), path.last()) {
                let (name, morale) = (self.name(unit), self.morale(unit).name());
                story.tell(|| Line::new(format!("{name}, {morale}, runs to {end}.")).units([name]));
            }
        }
        for unit in self.units_of(side).collect::<Vec<_>>() {
            let status = &mut self.state.units[unit];
            (status.spent, status.halted) = (0, false);
            if status.stance == Stance::BrokenTestudo {
                status.stance = Stance::Free;
            }
        }
        self.state.moving.clear();
        self.state.climbed.clear();
        if side == Side::Romans {
            self.state.romans_last_moved = self.state.turn;
        }
    }

    /// The survivors of a broken testudo spend most of their move sorting themselves out.
    pub(super) fn begin_movement(&mut self, side: Side) {
        for unit in self.units_of(side).collect::<Vec<_>>() {
            if self.stance(unit) == Stance::BrokenTestudo {
                self.state.units[unit].spent = self.scenario.file.costs.testudo.into();
            }
        }
    }

    /// One line for each formation that moved.
    fn tell_moves(&self, side: Side, moves: &[Move], story: &mut Story) {
        let by_name = &self.scenario.roster.by_name;
        for formation in self.formations().iter().filter(|formation| formation.side == side) {
            let own = |order: &&Move| formation.units.contains(&by_name[&order.units[0]]);
            if !moves.iter().any(|order| own(&order)) {
                continue;
            }
            story.tell(|| {
                let parts: Vec<String> = moves.iter().filter(own).map(Move::in_words).collect();
                let units = moves.iter().filter(own).flat_map(|order| &order.units);
                Line::new(format!("Moves of {}: {}.", formation.title, parts.join("; ")))
                    .units(units)
            });
        }
    }
}

impl Move {
    fn in_words(&self) -> String {
        let mut words = self.units.join(", ");
        if let Some(end) = self.path.last() {
            let way = if end.level == Level::Aloft { "aloft at" } else { "to" };
            words += &format!(" {way} {}", end.hex);
        }
        if let Some(facing) = self.face {
            words += &format!(" facing {}", facing.name().to_uppercase());
        }
        words
            + match self.then {
                None => "",
                Some(Work::Ladder) => " raising ladders",
                Some(Work::Unladder) => " lowering ladders",
                Some(Work::Testudo) => " forming testudo",
                Some(Work::Disband) => " leaving testudo",
                Some(Work::Leave) => " leaving the map",
            }
    }
}

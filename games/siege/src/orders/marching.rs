//! Movement orders: a unit, a stack or a formation by destination, with the path found for it.

use pbem_ruleset::data::read;
use pbem_ruleset::words::Words;
use pbem_ruleset::{Hint, OrderError, Refusal, Story, advice};

use crate::rules::act::Act;
use crate::rules::movement::route::{BARRIER, Reach};
use crate::rules::movement::step::{Bar, Level, Mover, Spot};
use crate::rules::movement::{Move, Work, points};
use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Side, UnitId};
use crate::state::{Gait, Morale, Siege, Stance};

const FORM: &str = "move UNITS [via HEXES] to HEX [up] [face DIRECTION] [ladder], or move UNITS \
    toward PLACE; join more with `and`";

/// Moves tried out on a copy of the game, so that each sees those before it.
pub struct March {
    pub game: Siege,
    moves: Vec<Move>,
}

impl March {
    pub fn new(game: &Siege) -> Self {
        Self { game: game.clone(), moves: Vec::new() }
    }

    pub fn go(
        &mut self,
        body: &[UnitId],
        path: Vec<Spot>,
        face: Option<Facing>,
        then: Option<Work>,
    ) -> Result<(), Refusal> {
        let order = Move { units: self.game.names(body), path, face, then };
        let alone =
            |game: &Siege, unit| game.body_of(unit).len() == 1 && !game.class(unit).is_engine();
        let joins = self.moves.last().is_some_and(|last| {
            let lead =
                self.game.unit_named(&last.units[0]).is_ok_and(|lead| alone(&self.game, lead));
            let plain = [last, &order].iter().all(|it| it.face.is_none() && it.then.is_none());
            lead && plain
                && alone(&self.game, body[0])
                && last.path == order.path
                && !last.units.contains(&order.units[0])
        });
        self.game.play_move(body, &order, &mut Story::untold())?;
        match self.moves.last_mut() {
            Some(last) if joins => last.units.extend(order.units),
            _ => self.moves.push(order),
        }
        Ok(())
    }

    /// Moves a body to exactly one spot, by its cheapest path.
    fn go_to(
        &mut self,
        body: &[UnitId],
        to: Spot,
        face: Option<Facing>,
        then: Option<Work>,
    ) -> Result<(), Refusal> {
        let game = &self.game;
        if game.spot_of(body[0]) == Some(to) && (face.is_some() || then.is_some()) {
            return self.go(body, Vec::new(), face, then);
        }
        let mover = game.mover(body)?;
        let reach = game.reach(&mover);
        let stop =
            reach.0.iter().find(|stop| stop.spot == to).ok_or_else(|| game.why_not(mover, to))?;
        let face = face.or_else(|| game.natural_facing(body[0], to.hex));
        self.go(body, reach.path(stop), face, then)
    }

    /// Moves each unit that can get nearer to the goals, the nearest first and the leaders last.
    fn go_toward(&mut self, units: &[UnitId], goals: &[Hex], broad: bool) -> Result<(), Refusal> {
        let game = &self.game;
        let is_stack = units
            .iter()
            .all(|&it| game.hex_of(it).is_some() && game.place(it) == game.place(units[0]));
        if let Some(end) = is_stack.then(|| game.stop_together(units, goals)).flatten() {
            return game
                .bodies(units)
                .iter()
                .try_for_each(|body| self.go_to(body, end, None, None));
        }
        let distances = game.distances(goals.to_vec(), Gait::Foot, game.side_of(units[0]), BARRIER);
        // Those with an engine go when it goes, unless they alone were told to.
        let leaves_engine =
            is_stack && !broad && !units.iter().any(|&it| game.class(it).is_engine());
        let mut units = units.to_vec();
        units.retain(|&unit| leaves_engine || !game.is_with_engine(unit));
        units.sort_by_cached_key(|&unit| {
            let (class, distance) =
                (game.class(unit), game.hex_of(unit).map_or(i32::MAX, |hex| distances[hex]));
            (
                !class.is_engine(),
                class.is_headquarters(),
                distance,
                game.counter(unit).cohort.is_none(),
            )
        });
        let (mut refusal, mut gone) = (None, Vec::new());
        for unit in units {
            let escorts = is_stack
                && !leaves_engine
                && self
                    .game
                    .hex_of(unit)
                    .is_some_and(|hex| self.game.engine_at(hex).is_some_and(|it| it != unit));
            if gone.contains(&unit) || escorts {
                continue;
            }
            let body = self.game.body_of(unit);
            let game = &self.game;
            match game.mover(&body).map(|it| game.path_toward(&it, &game.reach(&it), goals, &gone))
            {
                Ok(Some(path)) => {
                    let face = path.last().and_then(|end| self.game.natural_facing(unit, end.hex));
                    self.go(&body, path, face, None)?;
                    gone.extend(body);
                }
                Ok(None) => {}
                Err(fault) => refusal = refusal.or(Some(fault).filter(|_| !broad)),
            }
        }
        if gone.is_empty() {
            return Err(refusal
                .unwrap_or(Refusal::rule("Movement", "none of those units can get any nearer")));
        }
        Ok(())
    }

    fn read_clause(&mut self, side: Side, words: &mut Words) -> Result<(), OrderError> {
        let game = &self.game;
        let selection = game.select_thinned(side, words, true)?;
        let mut waypoints = Vec::new();
        if words.take("via") {
            while words.peek().is_some_and(|word| word != "to") {
                waypoints.push(game.read_hex(words)?);
            }
        }
        let exact = words.take("to");
        if !exact && !words.take("toward") {
            return Err(words.unexpected("`to` or `toward`"));
        }
        let goals = game.read_place(words)?;
        if waypoints.is_empty() && (!exact || selection.broad || goals.len() > 1) {
            return Ok(self.go_toward(&selection.units, &goals, selection.broad)?);
        }
        let end = if words.take("up") { Spot::aloft(goals[0]) } else { Spot::plain(goals[0]) };
        let face = words.take("face").then(|| game.read_facing(end.hex, words)).transpose()?;
        let mut then = words.take("ladder").then_some(Work::Ladder);
        for body in game.bodies(&selection.units) {
            waypoints
                .iter()
                .try_for_each(|&hex| self.go_to(&body, Spot::plain(hex), None, None))?;
            self.go_to(
                &body,
                end,
                face.filter(|_| self.game.class(body[0]).is_engine()),
                then.take(),
            )?;
        }
        Ok(())
    }
}

impl Siege {
    pub(super) fn plan_moves(
        &self,
        side: Side,
        verb: &str,
        words: &mut Words,
    ) -> Result<Act, OrderError> {
        let mut march = March::new(self);
        match verb {
            "move" => {
                words.form(FORM);
                march.read_clause(side, words)?;
                while words.take("and") {
                    march.read_clause(side, words)?;
                }
            }
            "swap" => {
                words.form("swap UNIT UNIT");
                let units = self.select(side, words)?.units;
                let spots: Vec<Spot> =
                    units.iter().filter_map(|&unit| self.spot_of(unit)).collect();
                let (&[first, second], &[here, there]) = (&units[..], &spots[..]) else {
                    return Err(Refusal::rule(
                        "Movement",
                        "two units on the map can change places",
                    )
                    .into());
                };
                march.go_to(&[first], there, None, None)?;
                march.go_to(&[second], here, None, None)?;
            }
            "face" => {
                words.form("face ENGINE n|ne|se|s|sw|nw|HEX");
                let engine = self.own_units(side, &[words.word("an engine")?])?[0];
                let hex = self
                    .hex_of(engine)
                    .ok_or_else(|| Refusal::rule("Engines", "it is not on the map"))?;
                march.go(
                    &self.body_of(engine),
                    Vec::new(),
                    Some(self.read_facing(hex, words)?),
                    None,
                )?;
            }
            _ => {
                words
                    .form("ladder UNIT, unladder UNIT, testudo UNITS, disband UNIT or leave UNITS");
                let work: Work = read("the order", &verb.into())?;
                let units = self.select(side, words)?.units;
                let bodies = if work == Work::Testudo { vec![units] } else { self.bodies(&units) };
                bodies.iter().try_for_each(|body| march.go(body, Vec::new(), None, Some(work)))?;
            }
        }
        Ok(Act::Move { moves: march.moves })
    }

    /// Units grouped as they move: engines and testudos with their people, the rest alone.
    pub(super) fn bodies(&self, units: &[UnitId]) -> Vec<Vec<UnitId>> {
        let mut units = units.to_vec();
        units.sort_by_cached_key(|&unit| !self.class(unit).is_engine());
        let mut bodies: Vec<Vec<UnitId>> = Vec::new();
        for unit in units {
            if !bodies.iter().any(|body| body.contains(&unit)) {
                bodies.push(self.body_of(unit));
            }
        }
        bodies
    }

    /// An engine that stops beside a wall faces the weakest part of it.
    pub fn natural_facing(&self, unit: UnitId, hex: Hex) -> Option<Facing> {
        let walls = self
            .map()
            .around(hex)
            .filter(|&it| self.class(unit).is_engine() && self.is_elevated(it));
        let left = |wall| i32::from(self.going(wall).breach) - self.damage_at(wall);
        hex.facing(walls.min_by_key(|&wall| left(wall))?)
    }

    /// A pusher or a rider.
    pub(super) fn is_with_engine(&self, unit: UnitId) -> bool {
        self.class(unit).is_infantry()
            && self.hex_of(unit).is_some_and(|hex| self.engine_at(hex).is_some())
    }

    /// The nearest to the goals that a stack can get without splitting up, if it can get nearer.
    fn stop_together(&self, units: &[UnitId], goals: &[Hex]) -> Option<Spot> {
        let bodies = self.bodies(units);
        let movers: Vec<Mover> =
            bodies.iter().map(|body| self.mover(body).ok()).collect::<Option<_>>()?;
        if movers.len() < 2 || units.iter().any(|&unit| self.morale(unit) >= Morale::Routed) {
            return None;
        }
        // A testudo enters no occupied hex, so it must be first there.
        let is_orderly = movers[1..].iter().all(|mover| mover.gait != Gait::Testudo);
        let distances = self.distances(goals.to_vec(), movers[0].gait, movers[0].side, BARRIER);
        let (reaches, all) =
            (movers.iter().map(|it| self.reach(it)).collect::<Vec<_>>(), bodies.concat());
        let now = distances[self.hex_of(units[0])?];
        let stops = reaches[0].0.iter().filter(|stop| {
            stop.spot.level == Level::Plain
                && distances[stop.spot.hex] < now
                && self.has_room(stop.spot.hex, &all, false)
                && reaches[1..].iter().all(|reach| reach.0.iter().any(|it| it.spot == stop.spot))
        });
        stops
            .min_by_key(|stop| (distances[stop.spot.hex], stop.cost))
            .map(|stop| stop.spot)
            .filter(|_| is_orderly)
    }

    /// The path that gets nearest to the goals. A cohort keeps with those of it that have `gone`,
    /// and a leader with any troops that have.
    pub(super) fn path_toward(
        &self,
        mover: &Mover,
        reach: &Reach,
        goals: &[Hex],
        gone: &[UnitId],
    ) -> Option<Vec<Spot>> {
        let unit = mover.units[0];
        if self.morale(unit) >= Morale::Routed {
            return None;
        }
        let distances = self.distances(goals.to_vec(), mover.gait, mover.side, BARRIER);
        let now = self.hex_of(unit).map_or(i32::MAX, |hex| distances[hex]);
        let keeps_with = |other| {
            self.share_cohort(unit, other)
                || self.class(unit).is_headquarters() && self.class(other).is_combat()
        };
        let mates = |hex| self.stack(hex).any(|it| keeps_with(it) && gone.contains(&it));
        let crowds = |hex| self.counter(unit).cohort.is_some() && self.occupant(hex).is_some();
        let stops = reach.0.iter().filter(|stop| {
            stop.spot.level == Level::Plain
                && distances[stop.spot.hex] < now
                && self.may_stop(mover, stop.spot)
        });
        let best = stops.min_by_key(|stop| {
            let hex = stop.spot.hex;
            (
                !mates(hex),
                distances[hex] + 6 * i32::from(self.is_bad_company(unit, hex) || crowds(hex)),
                stop.cost,
            )
        });
        best.map(|stop| reach.path(stop))
    }

    /// Why a spot is out of reach, as nearly as can be told.
    fn why_not(&self, mut mover: Mover, to: Spot) -> Refusal {
        let (name, left) = (self.name(mover.units[0]), std::mem::replace(&mut mover.left, 4000));
        let start = self.spot_of(mover.units[0]);
        if start == Some(to) {
            return Refusal::rule("Movement", format!("{name} is there already"));
        }
        let reach = self.reach(&mover);
        if let Some(stop) = reach.0.iter().find(|stop| stop.spot == to) {
            let why = format!(
                "the best way to {} costs {} and {name} has {}",
                to.hex,
                points(stop.cost),
                points(left.max(0))
            );
            return Refusal::rule("Movement", why)
                .hint(format!("`move {name} toward {}` takes it as far as it can go", to.hex));
        }
        let spots = start
            .into_iter()
            .chain(reach.0.iter().filter(|stop| !stop.halts).map(|stop| stop.spot));
        let last_steps =
            spots.filter(|from| from.hex.distance(to.hex) == i32::from(to.level == Level::Plain));
        let bars = last_steps.filter_map(|from| self.step(&mover, from, to, false).err());
        let bar = match bars.min_by_key(|&bar| bar == Bar::Height) {
            _ if self.is_barred(mover.side, to.hex) => Some(Bar::Temple),
            None if !self.state.relieved && self.map().is_outside(to.hex) => Some(Bar::Confined),
            None if self.stance(mover.units[0]) == Stance::Aloft => Some(Bar::Height),
            bar => bar,
        };
        let closed = || {
            Refusal::rule(
                "Movement",
                format!("walls, enemies or their zones of control keep {name} from {}", to.hex),
            )
        };
        bar.map_or_else(closed, |bar| bar.refusal(name, to.hex))
            .hint(advice!(Hint::ListMoves.with(name), " lists where it can go."))
    }
}

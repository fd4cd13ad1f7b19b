//! From a pointer to an order. Each gesture has a few readings, and the first legal one is taken.

use pbem_ruleset::pointing::{Aim, Pointer, Selection, outline};
use pbem_ruleset::prose::count;
use pbem_ruleset::{Choice, OrderError, first_that_works};

use super::{TURN, WHEEL_LEFT, footprint, spot};
use crate::rules::contact::Edge;
use crate::rules::telling::compass;
use crate::scenario::Id;
use crate::scenario::geometry::{Base, HALF, PACE, Point, WIDTH, paces, turn};
use crate::state::{Battle, Place};

/// A pointer this near an enemy means a charge, and an element this near a friend falls in on him.
const SNAP: i64 = 30 * PACE;

/// Turns go in steps of so many degrees, unless they come this near to a neighbour's facing.
const TURN_STEP: i64 = 5;

const ODDS_SHOWN: usize = 4;

fn point((x, y): (i32, i32)) -> Point {
    Point::paces([x.into(), y.into()])
}

fn circle(centre: Point, radius: i64) -> String {
    outline((0..24).map(|step| spot(centre.moved(15 * step, radius))))
}

impl Battle {
    pub fn aim_at(&self, selection: &Selection, pointer: &Pointer) -> Result<Aim, OrderError> {
        if let Some(counter) = selection.units.first().and_then(|it| self.counter_named(it)) {
            return self.point_counter(counter, point(pointer.to));
        }
        let ids = self.ids(&selection.units)?;
        self.check_muster(&ids)?;
        let first = |readings: Vec<String>| {
            first_that_works(readings, "they are there already", |action| {
                self.measure(&ids, &action)
            })
        };
        let charges = self.charges(&ids, pointer);
        let aim = match (&pointer.grip, self.base(ids[0])) {
            (Some(grip), Some(base)) => first(self.turns(&ids, base, grip, point(pointer.to))),
            _ if charges.is_empty() => first(self.moves(&ids, pointer)),
            _ => first(charges.clone()).or_else(|refusal| {
                self.approach(&ids, &charges, first(self.moves(&ids, pointer))).ok_or(refusal)
            }),
        };
        aim.map_err(|error| self.advise_pointer(error, &ids, !charges.is_empty()))
    }

    /// The march that stands for a charge that cannot be made. It must never pass for one, so
    /// there is none on an enemy who is within reach.
    fn approach(
        &self,
        ids: &[Id],
        charges: &[String],
        march: Result<Aim, OrderError>,
    ) -> Option<Aim> {
        let (mut march, target) = (march.ok()?, charges[0].split(' ').nth(1)?);
        let is_enemy = self
            .scenario
            .works(target)
            .is_none_or(|works| ids.iter().any(|&id| self.may_storm(id, works)));
        if self.within_reach(ids).iter().any(|it| it == target) {
            return None;
        }
        if is_enemy && !march.is_attack {
            march.choice.about.insert_str(0, "Too far to charge. A move only: ");
        }
        Some(march)
    }

    fn point_counter(&self, counter: usize, to: Point) -> Result<Aim, OrderError> {
        let name = self.counter_name(counter);
        let (west, east) = self.stretch(self.state.counters[counter].tribe);
        let order = match self.is_counter_on_table(counter) {
            true => format!("{name} march to {}", self.on_table(to)),
            false => format!("{name} at {}", paces(to.0).clamp(west, east)),
        };
        let after = self.draft(&order)?.battle.state.counters.swap_remove(counter);
        let moves = after.moves - self.state.counters[counter].moves;
        let (about, at) = match (moves, after.sighted) {
            (0, _) => ("cross here".to_owned(), Point(after.at.0, -130 * PACE)),
            (_, true) => ("move here, where the Romans sight it".to_owned(), after.at),
            (_, false) => ("move here, unseen".to_owned(), after.at),
        };
        let cost = (moves > 0).then(|| count(moves, "move"));
        let choice =
            Choice { cost, units: vec![name], spot: Some(spot(at)), ..Choice::new(order, about) };
        Ok(Aim { choice, outline: circle(at, 52 * PACE), ..Aim::default() })
    }

    /// A charge on the enemy or the walls pointed at: for one element, on the nearest edge first.
    fn charges(&self, ids: &[Id], pointer: &Pointer) -> Vec<String> {
        let to = point(pointer.to);
        let enemy = self.side(ids[0]).enemy();
        let near = self.in_field(enemy).map(|(id, base)| (base.distance_to(to), id));
        let near = near.min().filter(|(gap, _)| *gap <= SNAP).map(|(_, id)| id);
        let over = pointer.over.as_deref().and_then(|name| self.scenario.element(name));
        let mut actions = Vec::new();
        if let Some(id) = over.filter(|&id| self.side(id) == enemy).or(near) {
            if let (Some(base), [_]) = (self.base(id), ids) {
                let nearest = Edge::ALL.into_iter().min_by_key(|edge| edge.of(base).at.squared(to));
                let edge = nearest.filter(|_| base.distance_to(to) > 0);
                actions
                    .extend(edge.map(|edge| format!("charge {} {}", self.name(id), edge.word())));
            }
            actions.push(format!("charge {}", self.name(id)));
        }
        for works in self.scenario.map.works.iter().filter(|it| it.walls.distance_to(to) == 0) {
            actions.extend(["charge", "enter"].map(|verb| format!("{verb} {}", works.key)));
        }
        actions
    }

    /// The exact move if there is one, and else a march that way.
    fn moves(&self, ids: &[Id], pointer: &Pointer) -> Vec<String> {
        let to = point(pointer.to);
        let Some(base) = self.base(ids[0]) else {
            let gates = self.gates_towards(ids[0], to).into_iter();
            let march = format!("march to {}", self.on_table(to));
            return [march].into_iter().chain(gates.map(|gate| format!("patrol {gate}"))).collect();
        };
        let (front, half) = self.frontage(ids);
        let dragged = pointer.from.map(point);
        let goal = dragged
            .map_or(to, |from| Point(front.at.0 + to.0 - from.0, front.at.1 + to.1 - from.1));
        let (right, ahead) = front.local(goal);
        let mut actions = Vec::new();
        if let [id] = ids {
            let facing = (base.pose.facing + i64::from(pointer.twist)).rem_euclid(360);
            if dragged == Some(to) && pointer.twist != 0 {
                return vec![format!("face {facing}")];
            }
            actions.extend(self.fall_ins(*id, if dragged.is_some() { goal } else { to }));
            if dragged.is_some() || pointer.twist != 0 {
                actions.push(format!("to {} facing {facing}", self.on_table(goal)));
            }
        }
        if right.abs() <= if dragged.is_some() { HALF.max(ahead.abs() / 5) } else { half } {
            let verb = if ahead > 0 { "ahead" } else { "back" };
            let length = paces(ahead.abs()) / 5 * 5;
            // A click behind them, and not a drag, means to turn and march there.
            actions.extend(
                (length > 0 && (ahead > 0 || dragged.is_some()))
                    .then(|| format!("{verb} {length}")),
            );
        }
        actions.push(format!("march to {}", self.on_table(goal)));
        actions
    }

    fn gates_towards(&self, id: Id, to: Point) -> Vec<&'static str> {
        let Place::Inside(works) = self.place(id) else { return Vec::new() };
        let works = &self.scenario.map.works[works];
        let mut gates = works.gates.clone();
        gates.sort_by_cached_key(|&gate| works.gate(gate).at.squared(to));
        gates.into_iter().map(|gate| gate.word()).collect()
    }

    /// The places beside or behind a friend that the middle of an element's front has come near.
    fn fall_ins(&self, id: Id, front: Point) -> Vec<String> {
        let mut places = Vec::new();
        for (friend, base) in self.in_field(self.side(id)).filter(|(other, _)| *other != id) {
            let name = self.name(friend);
            let poses = [base.behind(), base.pose.shifted(-WIDTH, 0), base.pose.shifted(WIDTH, 0)];
            let actions = [("support", ""), ("beside", " left"), ("beside", " right")];
            let near =
                poses.into_iter().zip(actions).filter(|(pose, _)| pose.at.within(SNAP, front));
            places.extend(near.map(|(pose, (verb, side))| {
                (pose.at.squared(front), format!("{verb} {name}{side}"))
            }));
        }
        places.sort();
        places.into_iter().map(|(_, action)| action).collect()
    }

    /// The turn that follows the grip, and then ever smaller ones.
    fn turns(&self, ids: &[Id], base: &Base, grip: &str, to: Point) -> Vec<String> {
        let (front, half) = self.frontage(ids);
        let (pivot, held) = match grip {
            TURN => (base.centre, front.point(half, 25 * PACE)),
            WHEEL_LEFT => (front.point(-half, 0), front.point(half, 25 * PACE)),
            _ => (front.point(half, 0), front.point(-half, 25 * PACE)),
        };
        let degrees =
            self.snapped(front.at, front.facing, turn(pivot.bearing(held), pivot.bearing(to)));
        if grip == TURN {
            return vec![format!("face {}", (front.facing + degrees).rem_euclid(360))];
        }
        let forward = if grip == WHEEL_LEFT { -degrees } else { degrees };
        let smaller = (1..=(forward - 1) / TURN_STEP).rev().map(|steps| steps * TURN_STEP);
        let wheels = Some(forward).filter(|&degrees| degrees > 0).into_iter().chain(smaller);
        let grip = if grip == WHEEL_LEFT { "left" } else { "right" };
        wheels.map(|degrees| format!("wheel {grip} {degrees}")).collect()
    }

    /// Rounds a turn so that it ends square with the nearest enemy or the table, if it nearly does.
    fn snapped(&self, from: Point, facing: i64, degrees: i64) -> i64 {
        let enemies = self.in_field(self.mover().enemy());
        let enemy = enemies.min_by_key(|(_, base)| base.centre.squared(from));
        let squares = enemy.map(|(_, base)| base.pose.facing).into_iter().chain([0]);
        let square =
            squares.flat_map(|square| (0..4).map(move |side| turn(facing, square + 90 * side)));
        let mut near = square.filter(|exact| (exact - degrees).abs() < TURN_STEP);
        near.next().unwrap_or((degrees + TURN_STEP / 2 * degrees.signum()) / TURN_STEP * TURN_STEP)
    }

    /// To charge an element behind walls is to charge the walls, which any defender may meet.
    fn works_holding(&self, element: &str) -> Option<usize> {
        let Place::Inside(works) = self.place(self.scenario.element(element)?) else { return None };
        Some(works)
    }

    fn order_for(&self, ids: &[Id], action: &str) -> String {
        format!("{} {action}", self.scenario.each_name(ids).join(" "))
    }

    pub(super) fn attempt(&self, ids: &[Id], action: &str) -> Result<Battle, OrderError> {
        Ok(self.draft(&self.order_for(ids, action))?.battle)
    }

    /// An order with its cost, where it leaves the troops, and the odds of any fight.
    pub(super) fn measure(&self, ids: &[Id], action: &str) -> Result<Aim, OrderError> {
        let mut after = self.attempt(ids, action)?;

        let outline = ids
            .iter()
            .filter_map(|&id| after.footprint(id).filter(|_| after.place(id) != self.place(id)));
        let outline = outline.map(footprint).collect();
        let (choice, end) = self.priced(&after, ids, self.order_for(ids, action));
        let mut about = match (action.split_once(' '), end) {
            (Some(("march" | "to", _)), Some(end)) => {
                format!("march here, facing {}", compass(end.facing))
            }
            (Some(("ahead" | "back", _)), _) => format!("{action} paces"),
            (Some(("face", _)), Some(end)) => format!("turn to face {}", compass(end.facing)),
            (Some(("wheel", _)), _) => format!("{action}°"),
            (Some((verb @ ("charge" | "enter"), key)), _)
                if let Some(works) =
                    self.scenario.works(key).or_else(|| self.works_holding(key)) =>
            {
                format!("{verb} {}", self.scenario.map.works[works].name)
            }
            (Some(("patrol", gate)), _) => format!("out by the {gate} gate"),
            _ => action.to_owned(),
        };
        let out = ids.iter().filter(|&&id| after.base(id).is_some()).count();
        if (1..ids.len()).contains(&out) {
            about += &format!(". Only {out} of the {} get out of the gate so far", ids.len());
        }
        let combats = after.combats_of(ids);
        about.extend(
            combats.iter().take(ODDS_SHOWN).map(|it| format!("\n{}", after.odds_in_words(it))),
        );
        if combats.len() > ODDS_SHOWN {
            about += &format!("\nand {} more", combats.len() - ODDS_SHOWN);
        }
        let choice = Choice { about, ..choice };
        Ok(Aim { choice, outline, is_attack: !combats.is_empty(), ..Aim::default() })
    }
}

//! Finding the longest legal move that goes ahead, or towards a goal.

use pbem_ruleset::{Refusal, first_that_works};

use super::route::shortened;
use crate::rules::movement::Path;
use crate::scenario::geometry::{PACE, Point, Pose, RADIUS, arc, turn};
use crate::scenario::{Compass, Going, Id};
use crate::state::{Battle, Place};

/// A move shorter than this is not worth a PIP unless it is asked for by length.
const SHORTEST: i64 = 5 * PACE;
/// A column needs this much room to turn back.
const TURNING: i64 = 200 * PACE;
/// Troops this near their goal have arrived.
pub const ARRIVED: i64 = 30 * PACE;

pub const NO_ROOM: &str = "Blocked: there is no room there";

/// The longest legal move of some shape, and what kept it from being longer.
pub struct Stride {
    pub path: Path,
    pub length: i64,
    pub limit: Option<Refusal>,
}

impl Battle {
    /// The longest move up to `most` that `shape` gives and the rules allow.
    pub(super) fn longest(
        &self,
        ids: &[Id],
        most: i64,
        shape: impl Fn(i64) -> Path,
    ) -> Result<Stride, Refusal> {
        let attempt = |length| self.judge(ids, &shape(length)).map(|_| ());
        let Err(mut limit) = attempt(most) else {
            return Ok(Stride { path: shape(most), length: most, limit: None });
        };
        let (mut legal, mut illegal) = (0, most);
        // The going usually decides, so its allowances are tried first.
        let mut likely: Vec<i64> = [Going::Difficult, Going::Rough, Going::Good]
            .map(|it| self.group_allowance(ids, it))
            .into();
        while illegal - legal > PACE && illegal > SHORTEST {
            likely.retain(|&length| legal < length && length < illegal);
            let usual = likely.pop();
            let length = usual.unwrap_or((legal + illegal) / 2 / PACE * PACE).max(legal + PACE);
            match attempt(length) {
                Ok(()) => legal = length,
                // If no length is legal, the reason to give is the first that is not about length.
                Err(_) if legal == 0 && !limit.reason.starts_with("Move distance") => {
                    illegal = length
                }
                Err(refusal) => (illegal, limit) = (length, refusal),
            }
            likely.extend(
                usual
                    .filter(|_| legal == length)
                    .map(|_| legal + PACE)
                    .filter(|next| next % (10 * PACE) == PACE),
            );
        }
        if legal < SHORTEST {
            Err(limit)
        } else {
            Ok(Stride { path: shape(legal), length: legal, limit: Some(limit) })
        }
    }

    /// The gates by which a column could be leaving; `None` for one that is wholly in the open.
    fn gates_for(&self, ids: &[Id], wanted: Option<Compass>) -> Vec<Option<Compass>> {
        let Place::Inside(works) = self.place(ids[ids.len() - 1]) else { return vec![None] };
        let tail = ids.iter().rev().find(|&&id| self.base(id).is_some());
        match tail.and_then(|&tail| self.gate_behind(tail, works)).or(wanted) {
            Some(gate) => vec![Some(gate)],
            None => self.scenario.map.works[works].gates.iter().copied().map(Some).collect(),
        }
    }

    pub(super) fn stride_ahead(
        &self,
        ids: &[Id],
        most: i64,
        gate: Option<Compass>,
    ) -> Result<Stride, Refusal> {
        let by_road = self.scenario.map.is_on_road(self.head(ids, gate).at);
        if !self.is_column(ids) || (ids.len() == 1 && self.base(ids[0]).is_some() && !by_road) {
            let most = most.min(self.group_allowance(ids, Going::Good));
            return self.longest(ids, most, |ahead| Path::Line { wheel: 0, slide: 0, ahead });
        }
        let most = most.min(
            self.group_allowance(ids, Going::Road).max(self.group_allowance(ids, Going::Good)),
        );
        first_that_works(self.gates_for(ids, gate), NO_ROOM, |gate| {
            let facing = self.head(ids, gate).facing;
            self.longest(ids, most, |length| Path::Column { gate, legs: vec![(facing, length)] })
        })
    }

    pub(super) fn stride_to(
        &self,
        ids: &[Id],
        goal: Point,
        gate: Option<Compass>,
    ) -> Result<Stride, Refusal> {
        if !self.is_column(ids) {
            return self.stride_in_line(ids, goal);
        }
        let speeds =
            [Going::Road, Going::Good].map(|going| self.group_allowance(ids, going).max(1));
        let mut routes: Vec<_> = self
            .gates_for(ids, gate)
            .into_iter()
            .map(|gate| {
                let head = self.head(ids, gate);
                // A column comes well clear of its gate before it turns.
                let clear = self.base(ids[0]).is_none().then(|| head.point(0, 100 * PACE));
                let mut route = self.scenario.map.route(clear.unwrap_or(head.at), goal, speeds);
                let is_passed = |point: &Point| {
                    self.scenario.revision.marches_cut_corners
                        && clear.is_none()
                        && head.local(*point).1 < 0
                        && point.within(TURNING, head.at)
                };
                let passed = route.points[..route.points.len() - 1]
                    .iter()
                    .copied()
                    .take_while(is_passed)
                    .count();
                route.points.splice(..passed, clear);
                (gate, head, route)
            })
            .collect();
        routes.sort_by_cached_key(|(.., route)| route.time);
        first_that_works(routes, NO_ROOM, |(gate, head, route)| {
            self.stride_in_column(ids, gate, head, &route.points)
        })
    }

    fn stride_in_column(
        &self,
        ids: &[Id],
        gate: Option<Compass>,
        head: Pose,
        points: &[Point],
    ) -> Result<Stride, Refusal> {
        let good = self.group_allowance(ids, Going::Good);
        let next =
            points.iter().copied().find(|point| !point.within(ARRIVED, head.at)).unwrap_or(head.at);
        let wanted = turn(head.facing, head.at.bearing(next));
        if let ([id], None, 100..) = (ids, gate, wanted.abs()) {
            return self.stride_alone(*id, next, head.facing + wanted);
        }
        let legs =
            self.scenario.map.legs(head, points, good.max(self.group_allowance(ids, Going::Road)));
        let whole: i64 = legs.iter().map(|leg| leg.1).sum();
        let direct = self
            .longest(ids, whole, |length| Path::Column { gate, legs: shortened(&legs, length) });
        let limit = direct
            .as_ref()
            .map_or_else(Some, |stride| stride.limit.as_ref().filter(|_| stride.length < good / 2));
        if !limit.is_some_and(|limit| limit.reason.starts_with("Blocked"))
            || next.within(good, head.at)
        {
            return direct;
        }
        let veers = [30, -30, 60, -60, 90, -90]
            .into_iter()
            .map(|veer| wanted + veer)
            .filter(|change| change.abs() <= 90);
        let mut paths = veers
            .map(|change| Path::Column { gate, legs: vec![(head.turned(change).facing, good)] });
        paths
            .find(|path| self.judge(ids, path).is_ok())
            .map_or(direct, |path| Ok(Stride { path, length: good, limit: None }))
    }

    fn stride_alone(&self, id: Id, goal: Point, facing: i64) -> Result<Stride, Refusal> {
        let from = self.footprint(id).map_or(goal, |base| base.centre);
        let (heading, half) = (from.bearing(goal), self.depth(id) / 2);
        let most = (from.distance(goal) - half)
            .clamp(SHORTEST, self.allowance(id, Going::Good).max(SHORTEST));
        self.longest(&[id], most, |length| {
            Path::Single(Pose::new(from.moved(heading, length), facing).shifted(0, half))
        })
    }

    /// A line wheels towards its goal, or towards the corner of what it must go round.
    fn stride_in_line(&self, ids: &[Id], goal: Point) -> Result<Stride, Refusal> {
        let (front, half) = self.frontage(ids);
        let aim = self.scenario.map.steer(front.at, goal, half + RADIUS / 2, true);
        let wanted = turn(front.facing, front.at.bearing(aim));
        let (right, ahead) = front.local(aim);
        if wanted.abs() > 135 {
            self.judge(ids, &Path::About {})?;
            return Ok(Stride { path: Path::About {}, length: 0, limit: None });
        }
        let straight = || self.stride_ahead(ids, ahead.max(SHORTEST), None);
        if ahead > 0 && right.abs() <= (ahead / 5).max(if aim == goal { half } else { 0 }) {
            return straight();
        }
        let degree = arc(2 * half, 1);
        let shape = |length: i64| {
            let wheel = (length / degree).min(wanted.abs()).min(90);
            Path::Line {
                wheel: wheel * wanted.signum(),
                slide: 0,
                ahead: (length - arc(2 * half, wheel)).max(0),
            }
        };
        let wheeled = self.longest(ids, self.group_allowance(ids, Going::Good), shape);
        match wheeled {
            Ok(stride) if stride.length >= ARRIVED || wanted.abs() > 60 => Ok(stride),
            _ if wanted.abs() <= 60 => straight(),
            wheeled => wheeled,
        }
    }
}

//! Finding the quickest way for a column, by road where that helps.

use std::collections::BTreeMap;

use crate::scenario::geometry::{PACE, Point, Pose, RADIUS, turn};
use crate::scenario::{Map, ROAD_REACH};

/// The points to pass, and the time that it takes, in no particular unit.
pub struct Route {
    pub points: Vec<Point>,
    pub time: i64,
}

impl Map {
    /// `speeds` are by road and across country.
    pub fn route(&self, from: Point, goal: Point, [by_road, off_road]: [i64; 2]) -> Route {
        let road = |a: Point, b: Point| a.distance(b) * off_road;
        let country = |a: Point, b: Point| {
            let walls = self.works.iter().filter(|works| works.walls.blocks(a, b));
            (a.distance(b) + walls.map(|works| works.walls.depth).sum::<i64>()) * by_road
        };
        // For each junction: the time to it, the point before it, and whether that is off the road.
        let mut reached: BTreeMap<Point, (i64, Point, bool)> = BTreeMap::new();
        let improve =
            |reached: &mut BTreeMap<_, (i64, Point, bool)>, point, way: (i64, Point, bool)| {
                let better = reached.get(&point).is_none_or(|known| way.0 < known.0);
                if better {
                    reached.insert(point, way);
                }
                better
            };
        let mut best = Route { points: vec![goal], time: country(from, goal) };
        for &(a, b) in &self.roads {
            let (on, off) = (from.onto(a, b), goal.onto(a, b));
            for end in [a, b] {
                improve(&mut reached, end, (country(from, on) + road(on, end), on, true));
            }
            let time = country(from, on) + road(on, off) + country(off, goal);
            if time < best.time {
                best = Route { points: vec![on, off, goal], time };
            }
        }
        let ways = || self.roads.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (a, b) in ways() {
                let time = reached[&a].0 + road(a, b);
                changed |= improve(&mut reached, b, (time, a, false));
            }
        }
        for (a, b) in ways() {
            let off = goal.onto(a, b);
            let time = reached[&a].0 + road(a, off) + country(off, goal);
            if time < best.time {
                let back = std::iter::successors(Some((a, false)), |&(point, first)| {
                    (!first).then(|| (reached[&point].1, reached[&point].2))
                });
                let mut points: Vec<Point> =
                    [goal, off].into_iter().chain(back.map(|it| it.0)).collect();
                points.reverse();
                best = Route { points, time };
            }
        }
        best
    }

    /// Legs from `head` through `points`, up to `most` long in all. A column turns only when its
    /// heading would miss the next point, and never by more than a right angle.
    pub fn legs(&self, mut head: Pose, points: &[Point], mut most: i64) -> Vec<(i64, i64)> {
        let mut legs: Vec<(i64, i64)> = Vec::new();
        let mut points = points.iter().copied().peekable();
        for _ in 0..12 {
            while points.next_if(|point| point.within(ROAD_REACH, head.at)).is_some() {}
            let Some(&point) = points.peek().filter(|_| most >= 2 * PACE && legs.len() < 5) else {
                break;
            };
            let aim = self.steer(head.at, point, RADIUS, false);
            let ((right, ahead), wanted) =
                (head.local(aim), turn(head.facing, head.at.bearing(aim)));
            let allowed =
                if self.is_on_road(head.at) && self.is_on_road(aim) { 0 } else { ahead / 8 };
            let (change, length) = match wanted {
                _ if ahead > 0 && right.abs() <= allowed.max(ROAD_REACH / 2) => (0, ahead),
                -90..=90 => (wanted, head.at.distance(aim)),
                _ => (90 * wanted.signum(), 100 * PACE),
            };
            let length = length.clamp(2 * PACE, most);
            head = head.turned(change).shifted(0, length);
            most -= length;
            match legs.last_mut() {
                Some(last) if change == 0 => last.1 += length,
                _ => legs.push((head.facing, length)),
            }
        }
        legs
    }
}

/// The first `length` of some legs.
pub fn shortened(legs: &[(i64, i64)], mut length: i64) -> Vec<(i64, i64)> {
    let cut = |&(facing, whole): &(i64, i64)| {
        let part = whole.min(length);
        length -= part;
        (part >= 2 * PACE).then_some((facing, part))
    };
    legs.iter().map_while(cut).collect()
}

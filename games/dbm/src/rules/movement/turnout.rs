//! A legion command that is activated appears outside a gate of its camp, in column.

use pbem_ruleset::Story;

use super::column::Trail;
use crate::scenario::geometry::{Base, PACE, Point, Pose};
use crate::scenario::{CommandId, Compass, Id, Role, Side, WorksId};
use crate::state::{Battle, Place};

/// In paces to the right of a gate: where a column may stand if the roads are taken.
const LANES: [i64; 5] = [0, 100, -100, 200, -200];

/// The first `length` of the way through `points`, unless that is shorter.
fn trail_along(points: &[Point], mut length: i64) -> Option<Trail> {
    let (mut legs, mut at) = (Vec::new(), *points.first()?);
    for &next in &points[1..] {
        let part = at.distance(next).min(length);
        if part > 0 {
            let end = Pose::new(at, at.bearing(next)).shifted(0, part);
            legs.push((end, part));
            (at, length) = (end.at, length - part);
        }
    }
    (length == 0).then_some(Trail(legs))
}

impl Battle {
    /// With the enemy at the walls, or no room clear of him, it stays inside and must file out.
    pub fn turn_out(&mut self, command: CommandId, story: &mut Story) {
        let camp = self
            .listed(command)
            .home
            .filter(|&it| self.scenario.revision.legion_turns_out && !self.is_attacked(it));
        let Some(camp) = camp else { return };
        let mut ids: Vec<Id> =
            self.elements_of(command).filter(|&id| self.place(id) == Place::Inside(camp)).collect();
        ids.sort_by_cached_key(|&id| self.is_general(id));
        let mut ways = self.ways_from(camp, command).into_iter().filter(|_| !ids.is_empty());
        let found = ways.find_map(|(gate, points)| Some((gate, self.column_along(&ids, &points)?)));
        let Some((gate, column)) = found else { return };
        column.into_iter().for_each(|(id, base)| self.put(id, Place::Field(base.pose)));
        story.tell(|| {
            self.line_of(&ids, &format!("form column outside the {} gate", gate.word()), "")
        });
        self.look_for_counters(story);
    }

    /// The road from each gate, and then straight lines out from it and beside it. A cohort tries
    /// first the road on the side of its own fort.
    fn ways_from(&self, camp: WorksId, command: CommandId) -> Vec<(Compass, Vec<Point>)> {
        let (map, mut ways) = (&self.scenario.map, Vec::new());
        let gates = || map.works[camp].gates.iter().map(|&gate| (gate, map.works[camp].gate(gate)));
        for (gate, pose) in gates() {
            ways.extend(self.roads_from(pose.at).map(|road| (gate, self.up_to_a_fork(road))));
        }
        let garrison =
            self.scenario.sector(command).find(|&it| self.listed(it).role == Role::Garrison);
        if let Some(fort) = garrison.and_then(|it| self.listed(it).home) {
            ways.sort_by_cached_key(|(_, points)| (points[0].0 - self.walls(fort).centre.0).abs());
        }
        for (gate, pose) in gates() {
            let lane =
                |right| [0, map.width + map.depth].map(|ahead| pose.point(right * PACE, ahead));
            ways.extend(LANES.map(|right| (gate, lane(right).to_vec())));
        }
        ways
    }

    /// Each road that starts or ends at a point, listed from there.
    fn roads_from(&self, start: Point) -> impl Iterator<Item = Vec<Point>> {
        self.scenario.file.table.roads.iter().filter_map(move |road| {
            let mut points: Vec<Point> = road.iter().copied().map(Point::paces).collect();
            if points.last() == Some(&start) {
                points.reverse();
            }
            (points.len() > 1 && points[0] == start).then_some(points)
        })
    }

    /// A road as far as the first that forks from it, and one stretch of that. Ours runs on only to
    /// the town's gate, where a column would have to turn back.
    fn up_to_a_fork(&self, road: Vec<Point>) -> Vec<Point> {
        let fork = (1..road.len() - 1).find_map(|at| Some((at, self.roads_from(road[at]).next()?)));
        fork.map_or(road.clone(), |(at, branch)| [&road[..at], &branch[..2]].concat())
    }

    /// The column with its tail as near the gate as its bends allow, if it has room.
    fn column_along(&self, ids: &[Id], points: &[Point]) -> Option<Vec<(Id, Base)>> {
        let length: i64 = ids.iter().map(|&id| self.depth(id)).sum();
        let trails = (1..=10).map_while(|slack| trail_along(points, length + slack * 30 * PACE));
        let mut columns = trails.filter_map(|trail| self.string_out(ids, trail).ok());
        let gap = self.scenario.file.movement.march_gap * PACE;
        let is_free = |(_, base): &(Id, Base)| {
            self.has_room(base, |_| false) && !self.is_enemy_within(Side::Romans, base, gap)
        };
        let is_whole = |column: &Vec<(Id, Base)>| {
            column.len() == ids.len()
                && column.windows(2).all(|pair| self.follows(&pair[1].1, &pair[0].1))
        };
        columns.find(is_whole).filter(|column| column.iter().all(is_free))
    }
}

//! The moves that nobody orders: impetuous advances, routs, and turning to face.

use pbem_ruleset::Story;

use crate::rules::contact::Edge;
use crate::scenario::geometry::{Base, HALF, PACE, Point, Pose, RADIUS, TOUCH, WIDTH, turn};
use crate::scenario::{Class, CommandId, Compass, Going, Id, Side, WorksId};
use crate::state::{Battle, Place};

/// Troops who cannot line up stop this far from an enemy.
const STAND_OFF: i64 = 10 * PACE;

impl Battle {
    /// Whether an element will move of itself at the end of the bound, unless it is in a fight.
    pub fn would_stray(&self, id: Id) -> bool {
        let element = &self.state.elements[id];
        element.moves == 0
            && !element.spent
            && !self.command(self.command_of(id)).wavering
            && (self.is_impetuous(id) || self.is_broken(id))
    }

    pub fn move_spontaneously(&mut self, side: Side, story: &mut Story) {
        let scenario = self.scenario.clone();
        for command in scenario.commands_of(side) {
            if self.command(command).broken {
                self.rout(command, story);
            } else {
                self.surge(command, story);
            }
        }
    }

    /// Fighting, overlapping or giving rear support.
    pub fn is_busy(&self, id: Id) -> bool {
        let backs = |ahead| {
            self.is_fighting(ahead)
                && self.class(ahead) == self.class(id)
                && self.class(id) == Class::Warband
        };
        self.is_engaged(id) || self.is_overlapping(id) || self.rank_ahead(id).is_some_and(backs)
    }

    /// The impetuous go for the nearest enemy in sight, nearest first. Warbands keep two deep.
    fn surge(&mut self, command: CommandId, story: &mut Story) {
        let ids: Vec<Id> = self.elements_of(command).filter(|&id| self.would_stray(id)).collect();
        let mut movers: Vec<(i64, Id, Point, Option<Id>)> = ids
            .iter()
            .filter_map(|&id| {
                let from = self.base(id)?.centre;
                let goal =
                    self.quarry(id).unwrap_or(Point(from.0, self.homeward(self.side(id).enemy())));
                Some((from.squared(goal), id, goal, self.rank_ahead(id)))
            })
            .collect();
        movers.sort_unstable();
        let (mut moved, mut is_leader) = (Vec::new(), vec![false; self.scenario.roll.len()]);
        for (_, id, goal, ahead) in movers {
            if self.is_busy(id) {
                continue;
            }
            let follow = ahead
                .filter(|&ahead| is_leader[ahead])
                .and_then(|ahead| self.step_behind(id, ahead));
            let pose = follow
                .or_else(|| self.rush(id))
                .or_else(|| self.back_up(id))
                .or_else(|| self.drift(id, goal, false));
            if let Some(pose) = pose {
                self.put(id, Place::Field(pose));
                is_leader[id] = follow.is_none() && self.class(id) == Class::Warband;
                moved.push(id);
            }
        }
        for &id in &ids {
            if let Some(pose) = self.way_out(id) {
                self.put(id, Place::Field(pose));
                moved.push(id);
            }
        }
        if story.is_told() {
            let (charged, rest): (Vec<Id>, Vec<Id>) =
                moved.iter().partition(|&&id| self.is_fighting(id));
            for (ids, deed) in [(rest, "surge forward unbidden"), (charged, "charge unbidden")] {
                if !ids.is_empty() {
                    story.tell(|| self.line_of(&ids, deed, ""));
                }
            }
        }
    }

    /// The y of a side's own edge.
    fn homeward(&self, side: Side) -> i64 {
        if side == Side::Barbarians { 0 } else { self.scenario.map.depth }
    }

    /// The nearest enemy in sight, or the nearest free place at walls in sight. Horsemen are not
    /// drawn by walls.
    fn quarry(&self, id: Id) -> Option<Point> {
        let base = self.base(id)?;
        let table = &self.scenario.map;
        // The search widens, and skips those within the squared distance that it has searched.
        let (mut searched, mut reach) = (-1, 300 * PACE);
        let limit = self.visibility().map_or(table.width + table.depth, |limit| limit + RADIUS);
        let walls = self.all_works().filter(|&works| {
            self.class(id).is_foot()
                && self.may_storm(id, works)
                && self.sees(base, self.walls(works))
        });
        let walls = walls.map(|works| (self.walls(works).distance_to(base.centre), works)).min();
        let limit = walls.map_or(limit, |(distance, _)| distance);
        loop {
            let mut best: Option<(i64, Point)> = None;
            for (_, theirs) in self.index.near(self.side(id).enemy(), base.centre, reach.min(limit))
            {
                let squared = theirs.centre.squared(base.centre);
                let nearer = best.is_none_or(|(least, _)| squared < least);
                if squared > searched && nearer && self.sees(base, theirs) {
                    best = Some((squared, theirs.centre));
                }
            }
            if best.is_some() || reach >= limit {
                return best
                    .map(|(_, at)| at)
                    .or_else(|| Some(self.place_to_storm(base, walls?.1)));
            }
            (searched, reach) = (reach * reach, reach * 3);
        }
    }

    fn place_to_storm(&self, base: &Base, works: WorksId) -> Point {
        let walls = self.walls(works);
        let close = walls.distance_to(base.centre) < 300 * PACE;
        let places = self.scenario.map.works[works].assault_places();
        let free =
            places.filter(|&pose| close && self.has_room(&Base::new(pose, base.depth), |_| false));
        let fronts = free.map(|pose| pose.point(0, -HALF));
        fronts
            .min_by_key(|at| at.squared(base.centre))
            .unwrap_or_else(|| walls.nearest(base.centre))
    }

    /// Whether an element can get to `end` unbidden. Only its centre is measured, and it pushes
    /// through any friends who are not fighting.
    fn can_reach(&self, id: Id, end: &Base, extra: i64) -> bool {
        let Some(start) = self.base(id) else { return false };
        let jostled = |other, _: &Base| {
            other == id || (self.side(other) == self.side(id) && !self.is_fighting(other))
        };
        start.centre.within(self.allowance(id, Going::Good) + extra, end.centre)
            && self.has_room(end, |other| other == id)
            && start
                .centre
                .within(self.allowance(id, self.going_between(start, end)) + extra, end.centre)
            && self.has_lane(start.centre, end.centre, jostled)
    }

    fn step_behind(&self, id: Id, leader: Id) -> Option<Pose> {
        let pose = self.base(leader)?.behind();
        (self.class(id) == self.class(leader) && self.can_reach(id, &self.base_at(id, pose), HALF))
            .then_some(pose)
    }

    /// The nearest contact that it can make.
    fn rush(&self, id: Id) -> Option<Pose> {
        let start = self.base(id)?;
        let reach = self.allowance(id, Going::Good) + WIDTH;
        let shuns =
            self.command(self.command_of(id)).standing.shuns_mounted && self.class(id).is_foot();
        let enemies = self.index.near(self.side(id).enemy(), start.centre, reach);
        let enemies = enemies.filter(|&(enemy, _)| !(shuns && self.class(enemy).is_mounted()));
        let mut poses: Vec<Pose> =
            enemies.flat_map(|(_, base)| Edge::ALL.map(|edge| edge.of(base))).collect();
        for works in
            self.all_works().filter(|&works| self.class(id).is_foot() && self.may_storm(id, works))
        {
            if self.walls(works).distance_to(start.centre) <= reach {
                poses.extend(self.scenario.map.works[works].assault_places());
            }
        }
        poses.sort_by_cached_key(|&pose| start.travel(&self.base_at(id, pose)));
        poses.into_iter().find(|&pose| {
            let end = self.base_at(id, pose);
            self.can_reach(id, &end, TOUCH)
                && self.heeds_threats(id, Some(&end)).is_none_or(|it| it.is_ok())
        })
    }

    /// A warband falls in behind one that is fighting without support.
    fn back_up(&self, id: Id) -> Option<Pose> {
        let start = self.base(id).filter(|_| self.class(id) == Class::Warband)?;
        let mut near =
            self.index.near(self.side(id), start.centre, self.allowance(id, Going::Good));
        near.find_map(|(friend, base)| {
            let wanting = friend != id
                && self.friend_at(self.side(id), base.behind()).is_none()
                && self.is_fighting(friend);
            if wanting { self.step_behind(id, friend) } else { None }
        })
    }

    /// As far towards `goal` as there is room for: straight on if that is near enough the way, or
    /// else on a heading in steps of 15°.
    fn drift(&self, id: Id, goal: Point, routing: bool) -> Option<Pose> {
        let start = self.base(id)?;
        let aim = self.scenario.map.steer(start.centre, goal, RADIUS, false);
        let wanted = start.centre.bearing(aim);
        let keeps_on = turn(start.pose.facing, wanted).abs() <= 25;
        let first = if keeps_on { start.pose.facing } else { (wanted + 7) / 15 * 15 };
        let full = self.allowance(id, Going::Good);
        let lengths = [full, full * 3 / 4, full / 2, full / 4];
        let tries = [0, 30, -30, 60, -60]
            .into_iter()
            .flat_map(|veer| lengths.map(|length| (first + veer, length)));
        let mut ends = tries.map(|(heading, length)| {
            self.base_at(id, Pose::new(start.centre, heading).shifted(0, length + start.depth / 2))
        });
        let end = ends.find(|end| {
            end.centre.squared(aim) < start.centre.squared(aim)
                && self.can_reach(id, end, TOUCH)
                && !self.is_enemy_within(self.side(id), end, STAND_OFF)
                && (routing || self.heeds_threats(id, Some(end)).is_none_or(|it| it.is_ok()))
        });
        end.map(|end| end.pose)
    }

    /// Those who have sacked a place pour out over its walls, southwards first.
    fn way_out(&self, id: Id) -> Option<Pose> {
        let Place::Inside(works) = self.place(id) else { return None };
        let walled = &self.scenario.map.works[works];
        let sides = [Compass::South, Compass::East, Compass::West, Compass::North];
        let places = sides
            .into_iter()
            .filter(|_| !self.is_hostile(works))
            .flat_map(|side| walled.places(side));
        places.map(|pose| pose.shifted(0, self.depth(id))).find(|&pose| {
            let base = self.base_at(id, pose);
            self.has_room(&base, |_| false)
                && !self.is_enemy_within(self.side(id), &base, STAND_OFF)
        })
    }

    /// The demoralised make for their own edge, and are lost when they reach it.
    fn rout(&mut self, command: CommandId, story: &mut Story) {
        let side = self.listed(command).side;
        let home = self.homeward(side);
        let mut ids: Vec<Id> = self
            .elements_of(command)
            .filter(|&id| self.would_stray(id) && !self.is_engaged(id))
            .collect();
        ids.sort_by_cached_key(|&id| self.base(id).map(|base| (base.centre.1 - home).abs()));
        let (mut fled, mut gone) = (Vec::new(), Vec::new());
        for id in ids {
            let off = match (self.place(id), self.base(id)) {
                (_, Some(base)) => (base.centre.1 - home).abs() <= self.allowance(id, Going::Good),
                (Place::Inside(_), _) => side == Side::Barbarians,
                (place, _) => place == Place::Following,
            };
            if off {
                self.lose_in_flight(id);
                gone.push(id);
            } else if let Some(pose) =
                self.base(id).and_then(|base| self.drift(id, Point(base.centre.0, home), true))
            {
                self.put(id, Place::Field(pose));
                fled.push(id);
            }
        }
        for (ids, deed) in [(fled, "retreat in disorder"), (gone, "flee the field for good")] {
            if !ids.is_empty() {
                story.tell(|| self.line_of(&ids, deed, ""));
            }
        }
    }

    /// An element attacked only in flank or rear turns to face, if it has room.
    pub fn turn_to_face(&mut self, story: &mut Story) {
        for id in 0..self.scenario.roll.len() {
            let Some((_, enemy)) = self.flankers(id).next() else { continue };
            let Some(theirs) = self.base(enemy) else { continue };
            let supports = self.backs_a_fight(id);
            let turned = self.base_at(id, Edge::Front.of(theirs));
            if !self.is_fighting(id) && !supports && self.has_room(&turned, |other| other == id) {
                self.put(id, Place::Field(turned.pose));
                story.tell(|| {
                    let deed = format!("turn to face {}", self.who(&[enemy]));
                    self.line_of(&[id], &deed, &format!("against {}", self.name(enemy)))
                });
            }
        }
    }
}

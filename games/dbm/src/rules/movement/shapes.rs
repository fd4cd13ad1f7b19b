//! The geometry of each kind of move but the column.

use std::collections::BTreeMap;

use pbem_ruleset::Refusal;
use pbem_ruleset::prose::grouped;

use super::{Manner, Path, Trace};
use crate::scenario::geometry::{
    Base, HALF, PACE, Point, Pose, SLACK, TOUCH, WIDTH, arc, paces, turn,
};
use crate::scenario::{Class, Going, Id, Side, require_switch};
use crate::state::{Battle, Place};

/// No move is longer, so a longer one is refused before it is traced.
pub const LONGEST: i64 = 600 * PACE;

/// A group turns by at most so many degrees as it squares up to the enemy.
pub const MOST_SQUARED: i64 = 30;

/// A test of whether an element is one of `ids`.
pub fn among(ids: &[Id]) -> impl Fn(Id) -> bool + use<> {
    let mut sorted = ids.to_vec();
    sorted.sort_unstable();
    move |id| sorted.binary_search(&id).is_ok()
}

pub fn placed(ends: &[(Id, Base)]) -> Vec<(Id, Place)> {
    ends.iter().map(|&(id, base)| (id, Place::Field(base.pose))).collect()
}

fn check_unbent(starts: &[(Id, Base)]) -> Result<(), Refusal> {
    if starts.iter().all(|(_, base)| base.pose.facing == starts[0].1.pose.facing) {
        return Ok(());
    }
    Err(Refusal::rule("Groups", "a bent column can only follow its leader")
        .hint("use `ahead`, `march` or `form`"))
}

impl Battle {
    pub(super) fn trace(&self, ids: &[Id], path: &Path) -> Result<Trace, Refusal> {
        let starts = || self.bases_of(ids);
        match *path {
            Path::Line { wheel, slide, ahead } => self.trace_line(&starts()?, wheel, slide, ahead),
            Path::Column { gate, ref legs } => self.trace_column(ids, gate, legs),
            Path::Single(pose) => self.trace_single(&starts()?, pose),
            Path::Square(pose) => self.trace_square(&starts()?, pose),
            Path::About {} => Ok(self.trace_about(&starts()?)),
            Path::Form { files, facing } => self.trace_form(&starts()?, files, facing),
            Path::Enter { ref works } => self.trace_entry(&starts()?, works),
            Path::Exit {} => self.trace_exit(&starts()?),
        }
    }

    pub fn bases_of(&self, ids: &[Id]) -> Result<Vec<(Id, Base)>, Refusal> {
        let base = |&id: &Id| {
            let name = self.name(id);
            let inside = || {
                Refusal::rule(
                    "Gates",
                    format!("{name} is inside walls, and comes out in column by a gate"),
                )
                .hint(format!("order `{name} sally` or `{name} march to PLACE`"))
            };
            self.base(id).map(|base| (id, *base)).ok_or_else(inside)
        };
        ids.iter().map(base).collect()
    }

    /// A formation after a wheel on a front corner, and how far its outer corner has gone.
    pub fn wheeled(starts: &[(Id, Base)], wheel: i64) -> (Vec<(Id, Base)>, i64) {
        let frame = starts[0].1.pose;
        let (mut left, mut right, mut front) = (0, 0, 0);
        for (across, ahead) in starts.iter().map(|(_, base)| frame.local(base.pose.at)) {
            (left, right, front) = (left.min(across), right.max(across), front.max(ahead));
        }
        let pivot = frame.point(if wheel < 0 { left - HALF } else { right + HALF }, front);
        let swung = |base: &Base| {
            if wheel == 0 { *base } else { Base::new(base.pose.wheeled(pivot, wheel), base.depth) }
        };
        (
            starts.iter().map(|(id, base)| (*id, swung(base))).collect(),
            arc(right - left + WIDTH, wheel),
        )
    }

    fn trace_line(
        &self,
        starts: &[(Id, Base)],
        wheel: i64,
        slide: i64,
        ahead: i64,
    ) -> Result<Trace, Refusal> {
        let ids: Vec<Id> = starts.iter().map(|start| start.0).collect();
        check_unbent(starts)?;
        if wheel.abs() > 90
            || slide.abs() > HALF
            || (ahead < 0 && (wheel, slide) != (0, 0))
            || (wheel, slide, ahead) == (0, 0, 0)
        {
            return Err(Refusal::rule(
                "Groups",
                "a group wheels up to 90°, slides up to half a base and goes ahead, or else goes straight back",
            ));
        }
        let (wheeled, swing) = Self::wheeled(starts, wheel);
        let distance = swing + ahead.abs();
        if distance > LONGEST {
            return Err(self.too_far(&ids, distance, self.group_allowance(&ids, Going::Good)));
        }
        let is_member = among(&ids);
        let steps = (wheel.abs() + 9) / 10;
        for step in 1..=steps {
            for (id, base) in Self::wheeled(starts, wheel * step / steps).0 {
                self.check_room(id, &base, |other| {
                    is_member(other) || self.may_pass(id, &base, other)
                })?;
            }
        }
        let (mut ends, mut going) = (Vec::new(), Going::Good);

        for (&(id, base), (_, start)) in wheeled.iter().zip(starts) {
            let from = Base::new(base.pose.shifted(slide, 0), base.depth);
            let end = Base::new(from.pose.shifted(0, ahead), base.depth);
            let heading = from.pose.facing + if ahead < 0 { 180 } else { 0 };
            self.check_run(id, &from, heading, ahead.abs(), &is_member)?;
            self.check_room(id, &end, &is_member)?;
            going = going.max(self.going_in_group(starts, id, start, &end)?);
            ends.push((id, end));
        }
        let manner = match (wheel, ahead) {
            (_, ..0) => Manner::Reverse,
            (0, _) => Manner::Straight,
            _ => Manner::Turning,
        };
        Ok(Trace {
            ends: placed(&ends),
            distance,
            allowance: self.group_allowance(&ids, going),
            manner,
            moves: 1,
        })
    }

    /// The going that one of a group crosses, unless only a column could.
    fn going_in_group(
        &self,
        starts: &[(Id, Base)],
        id: Id,
        start: &Base,
        end: &Base,
    ) -> Result<Going, Refusal> {
        let crossed = self.going_between(start, end);
        let is_file =
            || starts.iter().all(|(_, base)| starts[0].1.pose.local(base.pose.at).0.abs() <= TOUCH);
        if crossed < Going::Difficult || self.class(id) == Class::Psiloi || is_file() {
            return Ok(crossed);
        }
        let reason = format!(
            "{} would be in difficult going, where a group must be a column",
            self.name(id)
        );
        Err(Refusal::rule("Difficult going", reason)
            .hint("go round, `form column`, or move elements one at a time"))
    }

    /// A formation with its first element at `pose`. Any other file that would run into something
    /// stops short, by the least even number of paces up to `most`.
    fn squared(&self, starts: &[(Id, Base)], pose: Pose, most: i64) -> Vec<(Id, Base)> {
        let is_member = among(&starts.iter().map(|start| start.0).collect::<Vec<_>>());
        let places = starts.iter().map(|(id, base)| (*id, starts[0].1.pose.local(base.pose.at)));
        let file = |(_, (right, _)): (Id, (i64, i64))| (right + HALF).div_euclid(WIDTH);
        let end = |(id, (right, ahead)): (Id, (i64, i64)), short: i64| {
            (id, self.base_at(id, pose.shifted(right, ahead - short)))
        };
        let files = grouped(places.clone().map(|place| (file(place), place))).into_iter();
        let shortfalls: BTreeMap<i64, i64> = files
            .map(|(number, places)| {
                let has_room = |&short: &i64| {
                    places.iter().all(|&it| self.has_room(&end(it, short).1, &is_member))
                };
                let mut shorts = (0..=most).step_by(2 * PACE as usize).filter(|_| number != 0);
                (number, shorts.find(has_room).unwrap_or(0))
            })
            .collect();
        places.map(|place| end(place, shortfalls[&file(place)])).collect()
    }

    /// The first element is measured in full. The rest have half a base extra, to line up.
    fn trace_square(&self, starts: &[(Id, Base)], pose: Pose) -> Result<Trace, Refusal> {
        require_switch(self.scenario.revision.groups_square_up)?;
        check_unbent(starts)?;
        let (ids, lead): (Vec<Id>, _) =
            (starts.iter().map(|start| start.0).collect(), starts[0].1.pose);
        let (degrees, (right, ahead)) = (turn(lead.facing, pose.facing), lead.local(pose.at));
        if !(0..360).contains(&pose.facing)
            || degrees.abs() > MOST_SQUARED
            || ahead < 0
            || right.abs() > HALF + arc(ahead, degrees)
        {
            let reason = format!(
                "a group squares up to an enemy who is ahead of it, and by at most {MOST_SQUARED}°"
            );
            return Err(Refusal::rule("Groups", reason));
        }
        let ends = self.squared(starts, pose, ahead.min(LONGEST) + HALF);
        let travels = starts.iter().zip(&ends).map(|(start, end)| start.1.travel(&end.1) - HALF);
        let distance = travels.fold(ahead, i64::max);
        if distance > LONGEST {
            return Err(self.too_far(&ids, distance, self.group_allowance(&ids, Going::Good)));
        }
        let (is_member, mut going) = (among(&ids), Going::Good);
        for (&(id, start), (_, end)) in starts.iter().zip(&ends) {
            self.check_room(id, end, &is_member)?;
            let ignored = |other, _: &Base| is_member(other) || self.may_pass(id, &start, other);
            if !self.has_lane(start.centre, end.centre, ignored) {
                return Err(self.no_way_through(id));
            }
            going = going.max(self.going_in_group(starts, id, &start, end)?);
        }
        let allowance = self.group_allowance(&ids, going);
        Ok(Trace { ends: placed(&ends), distance, allowance, manner: Manner::Turning, moves: 1 })
    }

    fn no_way_through(&self, id: Id) -> Refusal {
        Refusal::rule("Blocked", format!("{} has no way through to there", self.name(id)))
    }

    /// The move of the slowest.
    pub fn group_allowance(&self, ids: &[Id], going: Going) -> i64 {
        ids.iter().map(|&id| self.allowance(id, going)).min().unwrap_or(0)
    }

    fn may_pass(&self, id: Id, base: &Base, other: Id) -> bool {
        self.base(other)
            .is_some_and(|theirs| self.passes_through(id, base.pose.facing, other, theirs))
    }

    pub(super) fn check_run(
        &self,
        id: Id,
        from: &Base,
        heading: i64,
        length: i64,
        is_member: impl Fn(Id) -> bool,
    ) -> Result<(), Refusal> {
        let ignored = |other| is_member(other) || self.may_pass(id, from, other);
        let clear = self.run(from, heading, length, |other, _| ignored(other));
        if clear + SLACK >= length {
            return Ok(());
        }
        self.check_room(id, &from.slid(heading, clear + TOUCH), ignored)?;
        Err(Refusal::rule(
            "Blocked",
            format!("{} has room for only {} paces", self.name(id), paces(clear)),
        ))
    }

    pub(super) fn check_room(
        &self,
        id: Id,
        base: &Base,
        ignored: impl Fn(Id) -> bool,
    ) -> Result<(), Refusal> {
        let obstacle = if let Some(other) = self.obstruction(base, ignored) {
            self.name(other)
        } else if let Some(works) = self.wall_in_the_way(base) {
            &self.scenario.map.works[works].name
        } else if !self.scenario.map.holds(base) {
            "the table's edge"
        } else {
            return Ok(());
        };
        Err(Refusal::rule("Blocked", format!("{} would run into {obstacle}", self.name(id))))
    }

    /// Whether a lone element can thread its way between two points: its middle needs a lane of
    /// 20 paces past walls and every element that is not `ignored`.
    pub fn has_lane(&self, from: Point, to: Point, ignored: impl Fn(Id, &Base) -> bool) -> bool {
        let heading = from.bearing(to);
        let probe =
            Base::sized(Pose::new(from, heading).shifted(0, 10 * PACE), 10 * PACE, 10 * PACE);
        let length = (from.distance(to) - 10 * PACE).max(0);
        self.run(&probe, heading, length, ignored) >= length
    }

    fn trace_single(&self, starts: &[(Id, Base)], pose: Pose) -> Result<Trace, Refusal> {
        let (&[(id, start)], 0..360) = (starts, pose.facing) else {
            return Err(Refusal::rule(
                "Groups",
                "only a lone element moves freely, to a facing of 0 to 359",
            ));
        };
        let end = self.base_at(id, pose);
        let (distance, allowance) =
            (start.travel(&end), self.allowance(id, self.going_between(&start, &end)));
        if distance > allowance + HALF + SLACK {
            return Err(self.too_far(&[id], distance, allowance));
        }
        self.check_room(id, &end, |other| other == id)?;
        let lane = |from, to| {
            self.has_lane(from, to, |other, _| other == id || self.may_pass(id, &start, other))
        };
        let middle = Pose { at: start.centre, ..start.pose };
        let (across, along) = middle.local(end.centre);
        let turns = [middle.point(0, along), middle.point(across, 0)];
        if !lane(start.centre, end.centre)
            && !turns.into_iter().any(|turn| lane(start.centre, turn) && lane(turn, end.centre))
        {
            return Err(self.no_way_through(id));
        }
        let (right, ahead) = start.pose.local(pose.at);
        let manner = match (pose.facing == start.pose.facing && right.abs() <= SLACK, ahead) {
            (true, ..0) => Manner::Reverse,
            (true, _) => Manner::Straight,
            (false, _) => Manner::Turning,
        };
        Ok(Trace { ends: vec![(id, Place::Field(pose))], distance, allowance, manner, moves: 1 })
    }

    fn trace_about(&self, starts: &[(Id, Base)]) -> Trace {
        let ends = starts.iter().map(|(id, base)| (*id, Place::Field(base.behind().turned(180))));
        Trace { ends: ends.collect(), distance: 0, allowance: 0, manner: Manner::Turning, moves: 1 }
    }

    fn trace_form(
        &self,
        starts: &[(Id, Base)],
        files: usize,
        facing: i64,
    ) -> Result<Trace, Refusal> {
        let ids: Vec<Id> = starts.iter().map(|start| start.0).collect();
        let anchor = starts[0].1.pose;
        if !(1..=ids.len()).contains(&files) || turn(anchor.facing, facing).abs() > 90 {
            return Err(Refusal::rule(
                "Formation",
                format!(
                    "this group can form 1 to {} files, facing up to 90° from its leader",
                    ids.len()
                ),
            ));
        }
        let (is_member, mut depths) = (among(&ids), vec![0; files]);
        let (mut ends, mut distance, mut going) = (Vec::new(), 0, Going::Good);
        for (place, &(id, start)) in starts.iter().enumerate() {
            let file = place % files;
            let across = (file as i64 + 1) / 2 * if file % 2 == 1 { WIDTH } else { -WIDTH };
            let end = self.base_at(id, Pose::new(anchor.at, facing).shifted(across, -depths[file]));
            depths[file] += end.depth;
            self.check_room(id, &end, &is_member)?;
            self.check_unopposed(id, start.centre, end.centre)?;
            distance = distance.max(start.travel(&end));
            going = going.max(self.scenario.map.going(&end));
            ends.push((id, end));
        }
        let allowance = self.group_allowance(&ids, going);
        if distance <= TOUCH || allowance == 0 {
            return Err(Refusal::rule(
                "Formation",
                "the group is in that formation already, or cannot move",
            ));
        }
        let moves =
            ((distance - 1) / allowance + 1).min(self.scenario.file.movement.most_reform_moves);
        Ok(Trace { ends: placed(&ends), distance, allowance, manner: Manner::Turning, moves })
    }

    fn check_unopposed(&self, id: Id, from: Point, to: Point) -> Result<(), Refusal> {
        let mut near = self.index.near(self.side(id).enemy(), from, from.distance(to));
        match near.find(|(_, base)| base.blocks(from, to)) {
            Some((enemy, _)) => Err(Refusal::rule(
                "Blocked",
                format!("{} is in the way of {}", self.name(enemy), self.name(id)),
            )),
            None => Ok(()),
        }
    }

    fn trace_entry(&self, starts: &[(Id, Base)], key: &str) -> Result<Trace, Refusal> {
        let roman = self.side(starts[0].0) == Side::Romans;
        let Some(works) = self.scenario.works(key) else {
            return Err(Refusal::new(format!("there is no walled place `{key}`")));
        };
        if !roman || self.state.fallen[works] {
            return Err(Refusal::rule(
                "Gates",
                "gates open only to Romans, and only while they hold the place",
            )
            .hint("Barbarians `charge` the walls"));
        }
        let walled = &self.scenario.map.works[works];
        let gates = || walled.gates.iter().map(|&gate| walled.gate(gate).at);
        self.trace_leaving(starts, Place::Inside(works), |from| {
            gates().min_by_key(|gate| gate.squared(from)).unwrap_or(from)
        })
    }

    fn trace_exit(&self, starts: &[(Id, Base)]) -> Result<Trace, Refusal> {
        if self.side(starts[0].0) == Side::Romans || self.is_broken(starts[0].0) {
            return Err(Refusal::rule(
                "Leaving the table",
                "only Barbarians who are not demoralised may leave",
            ));
        }
        self.trace_leaving(starts, Place::Exited, |from| self.nearest_exit(from))
    }

    /// The nearest point of the far table's side and rear edges.
    pub fn nearest_exit(&self, from: Point) -> Point {
        let table = &self.scenario.map;
        let y = from.1.max(table.far);
        let exits = [Point(0, y), Point(table.width, y), Point(from.0, table.depth)];
        exits.into_iter().min_by_key(|exit| exit.squared(from)).unwrap_or(from)
    }

    /// Each element must have its `door` within a move of its front.
    fn trace_leaving(
        &self,
        starts: &[(Id, Base)],
        place: Place,
        door: impl Fn(Point) -> Point,
    ) -> Result<Trace, Refusal> {
        let ids: Vec<Id> = starts.iter().map(|start| start.0).collect();
        if ids.len() > 1 {
            self.check_group(&ids)?;
        }
        let (mut distance, mut going) = (0, Going::Good);
        for &(id, base) in starts {
            let door = door(base.pose.at);
            self.check_unopposed(id, base.centre, door)?;
            distance = distance.max(base.pose.at.distance(door));
            going = going.max(self.scenario.map.going(&base));
        }
        let ends = ids.iter().map(|&id| (id, place)).collect();
        Ok(Trace {
            ends,
            distance,
            allowance: self.group_allowance(&ids, going),
            manner: if place == Place::Exited { Manner::Straight } else { Manner::Road },
            moves: 1,
        })
    }
}

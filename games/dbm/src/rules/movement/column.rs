//! Columns: every element follows in the leader's tracks, and wheels where he did.

use pbem_ruleset::Refusal;

use super::shapes::{LONGEST, among, placed};
use super::{Manner, Trace};
use crate::scenario::geometry::{Base, HALF, PACE, Pose, RADIUS, WIDTH, turn};
use crate::scenario::{Compass, Going, Id, WorksId};
use crate::state::{Battle, Place};

const MOST_LEGS: usize = 6;
/// A column whose tail is this near a gate is still coming out of it.
const GATE_REACH: i64 = 120 * PACE;

/// Straight stretches from tail to head: where each ends, and its length.
pub(super) struct Trail(pub Vec<(Pose, i64)>);

impl Trail {
    fn join(&mut self, from: Pose, to: Pose) {
        let near = 0..=2 * WIDTH;
        match from.bend(to).filter(|(ahead, behind)| near.contains(ahead) && near.contains(behind))
        {
            Some((ahead, behind)) => self.0.extend([(from.shifted(0, ahead), ahead), (to, behind)]),
            None => self.0.push((to, from.at.distance(to.at))),
        }
    }

    /// Walks `back` from the head, forgetting what it passes.
    fn retrace(&mut self, mut back: i64) -> Option<Pose> {
        loop {
            let (end, length) = self.0.last_mut()?;
            // A sliver of a stretch would swing an element round for nothing.
            if back + PACE < *length {
                (*end, *length) = (end.shifted(0, -back), *length - back);
                return Some(*end);
            }
            back = (back - *length).max(0);
            self.0.pop();
        }
    }
}

impl Battle {
    /// The gate of `works` that a column with this tail is still coming out of.
    pub fn gate_behind(&self, tail: Id, works: WorksId) -> Option<Compass> {
        let (walled, rear) = (&self.scenario.map.works[works], self.base(tail)?.behind());
        walled.gates.iter().copied().find(|&gate| {
            let gate = walled.gate(gate);
            gate.at.within(GATE_REACH, rear.at) && turn(gate.facing, rear.facing).abs() <= 90
        })
    }

    pub(super) fn trace_column(
        &self,
        ids: &[Id],
        gate: Option<Compass>,
        legs: &[(i64, i64)],
    ) -> Result<Trace, Refusal> {
        let (mut trail, mut head) = self.trail(ids, gate)?;
        let distance = legs.iter().map(|leg| leg.1).sum();
        if distance > LONGEST {
            return Err(self.too_far(ids, distance, self.group_allowance(ids, Going::Good)));
        }
        if !(1..=MOST_LEGS).contains(&legs.len()) {
            return Err(Refusal::rule(
                "Columns",
                format!("a column's move has 1 to {MOST_LEGS} legs"),
            ));
        }
        let is_member = among(ids);
        let (mut going, mut on_road, mut straight) = (Going::Good, true, true);
        for &(facing, length) in legs {
            if length < 2 * PACE || turn(head.facing, facing).abs() > 90 {
                return Err(Refusal::rule(
                    "Columns",
                    "each leg goes forward at least 2 paces, and turns at most 90°",
                ));
            }
            straight &= turn(head.facing, facing) == 0;
            let start = Pose::new(head.at, facing);
            head = start.shifted(0, length);
            let edge = Base::sized(start.shifted(0, 2 * PACE), HALF, 2 * PACE);
            self.check_run(ids[0], &edge, facing, length - 2 * PACE, &is_member)?;
            on_road &=
                (0..=4).all(|part| self.scenario.map.is_on_road(start.point(0, length * part / 4)));
            going = going.max(self.going_between(&edge, &self.base_at(ids[0], head)));
            trail.0.push((head, length));
        }
        let ends = self.string_out(ids, trail)?;
        for (id, end) in &ends {
            self.check_room(*id, end, &is_member)?;
            going = going.max(self.scenario.map.going(end));
        }
        let (going, manner) = match (on_road, straight) {
            (true, _) => (Going::Road, Manner::Road),
            (false, true) => (going, Manner::Straight),
            (false, false) => (going, Manner::Turning),
        };
        let ends = placed(&ends);
        Ok(Trace { ends, distance, allowance: self.group_allowance(ids, going), manner, moves: 1 })
    }

    /// The ground that the column stands on, and its head.
    fn trail(&self, ids: &[Id], gate: Option<Compass>) -> Result<(Trail, Pose), Refusal> {
        let outside: Vec<&Base> = ids.iter().map_while(|&id| self.base(id)).collect();
        if let Some(place) = outside.windows(2).position(|pair| !self.follows(pair[1], pair[0])) {
            let (front, rear) = (self.name(ids[place]), self.name(ids[place + 1]));
            return Err(Refusal::rule("Columns", format!("{rear} is not directly behind {front}"))
                .hint("`form column` makes one"));
        }
        let mut last = match (&ids[outside.len()..], outside.last(), gate) {
            ([], Some(tail), None) => tail.behind().shifted(0, -HALF),
            (inside @ [_, ..], _, Some(gate)) => {
                self.check_gate(&ids[..outside.len()], inside, gate)?
            }
            _ => {
                return Err(Refusal::rule(
                    "Gates",
                    "a column names a gate if, and only if, its tail is inside walls",
                ));
            }
        };
        let mut trail = Trail(Vec::new());
        for base in outside.iter().rev() {
            trail.join(last, base.pose);
            last = base.pose;
        }
        Ok((trail, last))
    }

    fn check_gate(&self, outside: &[Id], inside: &[Id], gate: Compass) -> Result<Pose, Refusal> {
        let together = |works| inside.iter().all(|&id| self.place(id) == Place::Inside(works));
        let Some(works) = self.all_works().find(|&works| together(works)) else {
            return Err(Refusal::rule(
                "Gates",
                "those inside come last in the column, and from one place",
            ));
        };
        let walled = &self.scenario.map.works[works];
        if !walled.gates.contains(&gate) {
            return Err(Refusal::rule(
                "Gates",
                format!("{} has no {} gate", walled.name, gate.word()),
            ));
        }
        if outside.last().is_some_and(|&tail| self.gate_behind(tail, works) != Some(gate)) {
            return Err(Refusal::rule(
                "Gates",
                "those inside can only follow a column whose tail is at the gate",
            ));
        }
        if !self.index.inside(self.side(inside[0]).enemy(), works).is_empty() {
            return Err(Refusal::rule(
                "Gates",
                format!("nobody leaves {} while there is fighting inside", walled.name),
            ));
        }
        Ok(walled.gate(gate))
    }

    /// Lays the elements along the trail, opening out at the bends. Those who have not yet cleared
    /// the gate are left out.
    pub(super) fn string_out(
        &self,
        ids: &[Id],
        mut trail: Trail,
    ) -> Result<Vec<(Id, Base)>, Refusal> {
        let mut ends: Vec<(Id, Base)> = Vec::new();
        for &id in ids {
            let is_clear = |base: &Base| {
                !ends.iter().rev().any(|(_, placed)| {
                    placed.centre.within(2 * RADIUS, base.centre) && placed.cut(base) > PACE / 2
                })
            };
            let first = ends.last().map_or(0, |(_, ahead)| ahead.depth);
            let steps = std::iter::once(first).chain(std::iter::repeat_n(2 * PACE, 80));
            let mut tried =
                steps.map_while(|back| trail.retrace(back)).map(|pose| self.base_at(id, pose));
            let end = tried.find(is_clear);
            match (end, self.base(id)) {
                (Some(end), start) if start.is_some() || self.wall_in_the_way(&end).is_none() => {
                    ends.push((id, end))
                }
                (_, None) if !ends.is_empty() => break,
                _ => {
                    return Err(Refusal::rule(
                        "Columns",
                        format!("{} has no room to follow in so short a move", self.name(id)),
                    ));
                }
            }
        }
        Ok(ends)
    }
}

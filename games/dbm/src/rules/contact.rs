//! How bases touch: groups and files among friends; line-ups, overlaps and threats among enemies.

use crate::scenario::geometry::{Base, HALF, PACE, Pose, RADIUS, TOUCH, WIDTH, turn};
use crate::scenario::{Class, Compass, Id, Side, WorksId, WorksKind};
use crate::state::Battle;

/// The edge of an enemy on which a front edge is lined up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Front,
    Left,
    Right,
    Rear,
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::Front, Self::Left, Self::Right, Self::Rear];

    /// Where an attacker stands. On a flank the two front corners touch.
    pub fn of(self, base: &Base) -> Pose {
        match self {
            Self::Front => base.pose.turned(180),
            Self::Left => base.pose.shifted(-HALF, -HALF).turned(90),
            Self::Right => base.pose.shifted(HALF, -HALF).turned(-90),
            Self::Rear => base.behind(),
        }
    }

    pub fn word(self) -> &'static str {
        ["front", "left", "right", "rear"][self as usize]
    }
}

/// Whether two bases face the same way, edge to edge and corner to corner.
fn are_formed(a: &Base, b: &Base) -> bool {
    let beside = |right| a.pose.shifted(right, 0).matches(b.pose);
    a.pose.facing == b.pose.facing
        && (beside(WIDTH)
            || beside(-WIDTH)
            || a.behind().matches(b.pose)
            || b.behind().matches(a.pose))
}

impl Battle {
    /// Whether `rear` is the next in a column, which may bend between them.
    pub fn follows(&self, rear: &Base, front: &Base) -> bool {
        if rear.pose.facing == front.pose.facing {
            return rear.pose.matches(front.behind());
        }
        let (right, ahead) = front.pose.local(rear.pose.at);
        let swing = if self.scenario.revision.columns_hold_at_bends { front.depth / 3 } else { 0 };
        turn(rear.pose.facing, front.pose.facing).abs() <= 100
            && ahead <= TOUCH
            && right.abs() <= HALF + 2 * TOUCH + swing
            && rear.pose.local(front.pose.at).1 > 0
            && rear.cut(front) >= -2 * TOUCH
    }

    /// The elements formed up with `id` that `wanted` picks, itself first.
    pub fn formation(&self, id: Id, wanted: impl Fn(Id) -> bool) -> Vec<Id> {
        let mut found = vec![id];
        let mut seen = vec![false; self.scenario.roll.len()];
        seen[id] = true;
        let mut next = 0;
        while let Some(base) = found.get(next).and_then(|&member| self.base(member)) {
            for (other, theirs) in self.index.near(self.side(id), base.centre, HALF) {
                if !seen[other]
                    && are_formed(base, theirs)
                    && self.are_comrades(id, other)
                    && wanted(other)
                {
                    seen[other] = true;
                    found.push(other);
                }
            }
            next += 1;
        }
        found
    }

    /// The column that `id` is in, from its head.
    pub fn file(&self, id: Id, wanted: impl Fn(Id) -> bool) -> Vec<Id> {
        let mut file = vec![id];
        for forwards in [false, true] {
            while let Some(base) = file.last().and_then(|&end| self.base(end)) {
                let next = self.index.near(self.side(id), base.centre, WIDTH).filter(
                    |&(other, theirs)| {
                        (if forwards {
                            self.follows(base, theirs)
                        } else {
                            self.follows(theirs, base)
                        }) && self.are_comrades(id, other)
                            && wanted(other)
                            && !file.contains(&other)
                    },
                );
                let straightest = next.min_by_key(|(_, theirs)| {
                    (theirs.pose.facing != base.pose.facing, theirs.pose.at.squared(base.pose.at))
                });
                let Some((next, _)) = straightest else { break };
                file.push(next);
            }
            file.reverse();
        }
        file
    }

    /// The whole group that `id` is in: a formation, or a column that may bend.
    pub fn group(&self, id: Id, wanted: impl Fn(Id) -> bool) -> Vec<Id> {
        let (formation, file) = (self.formation(id, &wanted), self.file(id, &wanted));
        if formation.iter().all(|member| file.contains(member)) { file } else { formation }
    }

    /// The friend who stands at `pose`.
    pub fn friend_at(&self, side: Side, pose: Pose) -> Option<Id> {
        self.index
            .near(side, pose.at, 0)
            .find(|(_, base)| base.pose.matches(pose))
            .map(|(id, _)| id)
    }

    pub fn rank_behind(&self, id: Id) -> Option<Id> {
        self.friend_at(self.side(id), self.base(id)?.behind())
    }

    pub fn rank_ahead(&self, id: Id) -> Option<Id> {
        let pose = self.base(id)?.pose;
        let mut near = self.index.near(self.side(id), pose.at, 0);
        near.find(|(_, base)| base.behind().matches(pose)).map(|(ahead, _)| ahead)
    }

    /// The enemy on whom a front edge of `side` at `pose` is lined up.
    pub fn lined_up(&self, side: Side, pose: Pose) -> Option<(Id, Edge)> {
        self.index.near(side.enemy(), pose.at, HALF).find_map(|(enemy, base)| {
            let edge = Edge::ALL.into_iter().find(|edge| edge.of(base).matches(pose))?;
            Some((enemy, edge))
        })
    }

    /// The enemy whom this element's front edge touches.
    pub fn target(&self, id: Id) -> Option<(Id, Edge)> {
        self.lined_up(self.side(id), self.base(id)?.pose)
    }

    /// The enemy whose front edge is on this edge of an element.
    pub fn assailant(&self, id: Id, edge: Edge) -> Option<Id> {
        self.friend_at(self.side(id).enemy(), edge.of(self.base(id)?))
    }

    /// The enemies on an element's flanks and rear.
    pub fn flankers(&self, id: Id) -> impl Iterator<Item = (Edge, Id)> {
        let edges = [Edge::Left, Edge::Right, Edge::Rear].into_iter();
        edges.filter_map(move |edge| Some((edge, self.assailant(id, edge)?)))
    }

    /// The walls that an element at `pose` would be storming.
    pub fn stormed_from(&self, id: Id, pose: Pose) -> Option<WorksId> {
        if self.side(id) == Side::Romans || pose.facing % 90 != 0 {
            return None;
        }
        let side = Compass::ALL[((pose.facing / 90 + 2) % 4) as usize];
        self.all_works().find(|&works| {
            let (wall, half) = self.scenario.map.works[works].wall(side);
            let (along, out) = wall.local(pose.at);
            out.abs() <= TOUCH && along.abs() <= half - HALF / 2 && self.may_storm(id, works)
        })
    }

    pub fn may_storm(&self, id: Id, works: WorksId) -> bool {
        let permanent = self.scenario.map.works[works].kind == WorksKind::Town;
        let class = self.class(id);
        self.side(id) == Side::Barbarians
            && (class.is_foot() || (class.is_mounted() && !permanent))
            && self.is_hostile(works)
    }

    pub fn storming(&self, id: Id) -> Option<WorksId> {
        self.stormed_from(id, self.base(id)?.pose)
    }

    /// Whether its own front edge is in contact.
    pub fn is_fighting(&self, id: Id) -> bool {
        self.target(id).is_some() || self.storming(id).is_some()
    }

    pub fn backs_a_fight(&self, id: Id) -> bool {
        self.rank_ahead(id).is_some_and(|ahead| self.is_fighting(ahead))
    }

    pub fn is_flanked(&self, id: Id) -> bool {
        self.flankers(id).next().is_some()
    }

    pub fn is_engaged(&self, id: Id) -> bool {
        self.is_fighting(id) || self.is_flanked(id)
    }

    /// Whether the element `by` at `theirs` overlaps a flank of `base`; `side` is 1 for the right.
    fn flanks(&self, by: Id, theirs: &Base, base: &Base, side: i64) -> bool {
        let (right, ahead) = base.pose.local(theirs.centre);
        let (front, back) = (ahead + theirs.depth / 2, ahead - theirs.depth / 2);
        let abreast = match turn(base.pose.facing, theirs.pose.facing) {
            180 => back <= TOUCH && front > TOUCH - base.depth,
            0 => back < -TOUCH && front > TOUCH - base.depth,
            _ => false,
        };
        abreast && (right - side * WIDTH).abs() <= TOUCH && self.class(by) != Class::Baggage
    }

    /// Whether a free enemy overlaps this flank of an element.
    pub fn is_overlapped(&self, id: Id, side: i64) -> bool {
        let Some(base) = self.base(id) else { return false };
        let mut near = self.index.near(self.side(id).enemy(), base.centre, WIDTH);
        near.any(|(enemy, theirs)| {
            self.flanks(enemy, theirs, base, side) && !self.is_fighting(enemy)
        })
    }

    /// Whether it overlaps an enemy who is fighting.
    pub fn is_overlapping(&self, id: Id) -> bool {
        let Some(base) = self.base(id) else { return false };
        self.index.near(self.side(id).enemy(), base.centre, WIDTH).any(|(enemy, theirs)| {
            [-1, 1].into_iter().any(|side| self.flanks(id, base, theirs, side))
                && self.is_fighting(enemy)
        })
    }

    /// An enemy whom this front edge touches, lined up or not.
    pub fn touched(&self, side: Side, base: &Base) -> Option<Id> {
        let edge = Base::sized(base.pose.shifted(0, 2 * PACE), HALF - TOUCH, 2 * PACE);
        let mut near = self.index.near(side.enemy(), base.pose.at, HALF);
        near.find(|(_, theirs)| edge.cut(theirs) > 0).map(|(enemy, _)| enemy)
    }

    /// The enemies in whose threat zones `id` would be at `base`.
    pub fn threats(&self, id: Id, base: &Base) -> impl Iterator<Item = (Id, &Base)> {
        let near = self.index.near(self.side(id).enemy(), base.centre, WIDTH + RADIUS);
        near.filter(move |&(enemy, theirs)| {
            let zone = Base::new(theirs.pose.shifted(0, WIDTH), WIDTH);
            let exposed = || {
                let to = base.nearest(theirs.pose.at);
                let from = theirs.nearest(to);
                let mut between = self.index.all_near(from, WIDTH);
                !between
                    .any(|(other, screen)| other != id && other != enemy && screen.blocks(from, to))
            };
            zone.cut(base) > TOUCH
                && self.class(enemy) != Class::Baggage
                && self.target(enemy).is_none_or(|(fought, _)| fought == id)
                && exposed()
        })
    }
}

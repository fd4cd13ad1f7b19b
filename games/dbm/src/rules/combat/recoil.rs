//! The moves that follow a combat: recoil, flight and pursuit.

use super::Footing;
use crate::scenario::geometry::{Base, RADIUS, SLACK, turn};
use crate::scenario::{Fate, Going, Id, Side};
use crate::state::{Battle, Place};

/// Friends who face within this many degrees of a recoiling element are pushed back by it.
const PUSHED_WITHIN: i64 = 60;
/// A recoil that has to shove more often than this is blocked.
const MOST_SHOVES: usize = 200;

impl Battle {
    pub(super) fn footing(&self, id: Id) -> Footing {
        match self.base(id) {
            None => Footing::Walled,
            Some(_) if self.recoil(id).is_some() => Footing::Open,
            Some(_) if self.is_in_the_crush(id) && !self.is_flanked(id) => Footing::Walled,
            Some(_) => Footing::Cornered,
        }
    }

    fn is_in_the_crush(&self, id: Id) -> bool {
        self.scenario.revision.crowds_give_way && self.storming(id).is_some()
    }

    /// Where a recoil puts an element and the friends it pushes, unless it is blocked.
    fn recoil(&self, id: Id) -> Option<Vec<(Id, Base)>> {
        let start = self.base(id).filter(|_| !self.is_flanked(id))?;
        let within = if self.is_in_the_crush(id) { 180 } else { PUSHED_WITHIN };
        self.shove(id, start, start.depth, within)
    }

    /// Where a recoil back over the wall puts an intruder, his rank behind and the friends outside.
    pub(super) fn way_back(&self, id: Id) -> Option<Vec<(Id, Base)>> {
        let way_in = self.state.elements[id].foothold?.way_in;
        let front = self.base_at(id, way_in.shifted(0, -self.depth(id)));
        let rear = self.rank_inside(id).map(|rear| (rear, self.base_at(rear, front.behind())));
        let room = 2 * front.depth + rear.map_or(0, |(_, base)| base.depth);
        let mut moves = self.shove(id, &Base::new(way_in, 0), room, 180)?;
        moves.retain(|&(pushed, _)| pushed != id);
        moves.extend([(id, front)].into_iter().chain(rear));
        Some(moves)
    }

    /// Slides `id` back from `start`, with the friends in the way who face `within` so many degrees.
    fn shove(&self, id: Id, start: &Base, length: i64, within: i64) -> Option<Vec<(Id, Base)>> {
        let heading = start.pose.facing + 180;
        let base_of = |other: Id| if other == id { Some(start) } else { self.base(other) };
        let mut pushes = vec![(id, length)];
        let mut pending = pushes.clone();
        for _ in 0..MOST_SHOVES {
            let Some((pusher, length)) = pending.pop() else {
                return pushes
                    .into_iter()
                    .map(|(id, length)| Some((id, base_of(id)?.slid(heading, length))))
                    .collect();
            };
            let base = base_of(pusher)?;
            if self.run(base, heading, length, |_, _| true) + SLACK < length {
                return None;
            }
            for (other, theirs) in
                self.index.all_near(base.centre, length + RADIUS).filter(|it| it.0 != pusher)
            {
                let shove = length - base.clearance(heading, theirs).unwrap_or(length);
                if shove <= SLACK / 2
                    || pushes.iter().any(|&(pushed, length)| pushed == other && length >= shove)
                {
                    continue;
                }
                let alike = turn(start.pose.facing, theirs.pose.facing).abs() <= within;
                if self.side(other) != self.side(id) || !alike || self.is_engaged(other) {
                    return None;
                }
                pushes.retain(|&(pushed, _)| pushed != other);
                pushes.push((other, shove));
                pending.push((other, shove));
            }
        }
        None
    }

    /// Carries out a recoil or a flight, if there is room for the recoil.
    pub(super) fn give_ground(&mut self, id: Id, fate: Fate) {
        if !matches!(fate, Fate::Recoils | Fate::Flees) {
            return;
        }
        let Some(pushes) = self.recoil(id).or_else(|| self.way_back(id)) else { return };
        for (pushed, base) in pushes {
            self.displace(pushed, &base);
        }
        if let (Fate::Flees, Some(base)) = (fate, self.base(id)) {
            let end = self.flight(id, &self.base_at(id, base.behind().turned(180)));
            self.displace(id, &end);
        }
    }

    /// A full move straight on, through friends if it can clear them.
    fn flight(&self, id: Id, start: &Base) -> Base {
        let facing = start.pose.facing;
        let far = start.slid(facing, self.allowance(id, Going::Good));
        let full = self.allowance(id, self.going_between(start, &far));
        let through = self.run(start, facing, full, |other, _| self.side(other) == self.side(id));
        let end = start.slid(facing, through);
        if self.obstruction(&end, |other| other == id).is_none() {
            return end;
        }
        start.slid(facing, self.run(start, facing, full, |other, _| other == id))
    }

    /// Whoever is driven off the table is lost, but for tribesmen pushed back over the river.
    fn displace(&mut self, id: Id, base: &Base) {
        let over_river = base.corners().iter().any(|corner| corner.1 < 0);
        let place = if self.scenario.map.holds(base) {
            Place::Field(base.pose)
        } else if over_river && self.side(id) == Side::Barbarians {
            let tribe = self.command_of(id);
            self.state.commands[tribe].following.insert(0, (id, 0));
            Place::Following
        } else {
            return self.lose_in_flight(id);
        };
        self.put(id, place);
    }

    /// The winner follows up by its own depth, with the rank that supports it.
    pub(super) fn pursue(&mut self, id: Id, loser: Id) {
        let Some(&start) = self.base(id) else { return };
        let length = self.run(&start, start.pose.facing, start.depth, |other, _| other == id);
        let end = start.slid(start.pose.facing, length);
        let follows = |&rear: &Id| {
            self.class(rear) == self.class(id)
                || self.support(id, rear, loser, Going::Good).is_some()
        };
        let rear = self.rank_behind(id).filter(follows).filter(|&rear| !self.is_engaged(rear));
        if !self.scenario.map.holds(&end) {
            return;
        }
        self.put(id, Place::Field(end.pose));
        if let Some(rear) = rear
            .filter(|&rear| self.has_room(&self.base_at(rear, end.behind()), |other| other == rear))
        {
            self.put(rear, Place::Field(end.behind()));
        }
    }
}

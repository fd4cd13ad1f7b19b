//! Where troops should be heading, and how much each pace of the way is worth.

use super::Bot;
use crate::scenario::geometry::{Base, PACE, Point, turn};
use crate::scenario::{Class, Going, Id, Role, Side, WorksKind};
use crate::state::{Battle, Place};

/// In paces: the handicap of a column that is still inside walls, and of one nosed up to a friend.
const GATE: i64 = 300;
const JAM: i64 = 250;

#[derive(Clone, Copy)]
pub struct Goal {
    pub at: Point,
    /// The worth of coming 100 paces nearer.
    pub pull: i64,
}

impl Goal {
    /// In paces across country, with something for having to turn or to get out of a gate.
    pub fn distance(&self, battle: &Battle, troops: &[Id]) -> i64 {
        let (map, (front, half)) = (&battle.scenario.map, battle.frontage(troops));
        let tail = 20
            * troops.iter().filter(|&&id| matches!(battle.place(id), Place::Inside(_))).count()
                as i64;
        let speeds =
            [Going::Road, Going::Good].map(|going| battle.group_allowance(troops, going).max(1));
        let by_road = |from| map.route(from, self.at, speeds).time / speeds[0] / PACE;
        match battle.place(troops[0]) {
            Place::Inside(works) => by_road(battle.walls(works).centre) + GATE + tail,
            Place::Field(_) if troops.len() > 3 && battle.is_column(troops) => {
                by_road(front.at) + JAM * i64::from(is_blocked(battle, troops, 90 * PACE)) + tail
            }
            Place::Field(_) => {
                let aim = map.steer(front.at, self.at, half, false);
                let way = front.at.distance(aim) + aim.distance(self.at);
                let degrees = turn(front.facing, front.at.bearing(aim)).abs().min(100);
                (way + degrees * half.min(way / 4) / 50) / PACE + tail
            }
            _ => 0,
        }
    }

    pub fn worth_of(&self, paces: i64) -> i64 {
        self.pull * paces / 100
    }
}

/// Whether a friend stands within `room` ahead of a column.
pub fn is_blocked(battle: &Battle, troops: &[Id], room: i64) -> bool {
    battle.base(troops[0]).is_some_and(|head| {
        let zone = Base::new(head.pose.shifted(0, room), room);
        let mut near = battle.index.near(battle.side(troops[0]), zone.centre, room);
        near.any(|(id, base)| base.overlaps(&zone) && !troops.contains(&id))
    })
}

impl Bot<'_> {
    pub(super) fn goal(&self, troops: &[Id]) -> Option<Goal> {
        let from = self.battle.footprint(troops[0])?.centre;
        match self.worth.side {
            Side::Barbarians => self.barbarian_goal(troops, from),
            Side::Romans => self.roman_goal(troops, from),
        }
    }

    /// The ground that impetuous troops would gain for nothing, less a share for staying formed.
    pub(super) fn free_ground(&self, troops: &[Id], goal: &Goal) -> i64 {
        let gains = troops.iter().filter(|&&id| self.battle.would_stray(id)).filter_map(|&id| {
            let [now, then] = [self.battle.base(id)?, self.surged.base(id)?];
            Some(now.centre.distance(goal.at) - then.centre.distance(goal.at))
        });
        gains.sum::<i64>() / troops.len() as i64 / PACE * 7 / 10
    }

    fn barbarian_goal(&self, troops: &[Id], from: Point) -> Option<Goal> {
        let battle = &self.battle;
        let wagons = troops.iter().filter(|&&id| battle.class(id) == Class::Baggage).count() as i64;
        if wagons > 0 && self.worth.is_migrating() {
            return Some(Goal {
                at: self.way_off(from),
                pull: wagons * self.worth.prizes.baggage / 4,
            });
        }
        let punch = |&id: &Id| match battle.class(id) {
            Class::Baggage => 0,
            Class::Psiloi | Class::Bows => 2,
            Class::Knights => 10,
            _ => 6,
        };
        let leader = *troops.iter().find(|&&id| !battle.is_general(id)).unwrap_or(&troops[0]);
        let at = self.best_prize(from, battle.class(leader).is_foot())?;
        Some(Goal { at, pull: troops.iter().map(punch).sum() })
    }

    /// Just inside the nearest edge that baggage may leave by, where a base still fits.
    pub(super) fn way_off(&self, from: Point) -> Point {
        let (map, exit) = (&self.battle.scenario.map, self.battle.nearest_exit(from));
        let y = exit.1.max(map.far + 100 * PACE).min(map.depth - 60 * PACE);
        Point(exit.0.clamp(90 * PACE, map.width - 70 * PACE), y)
    }

    /// The walls or the legion command that offer most for the way there.
    pub(super) fn best_prize(&self, from: Point, on_foot: bool) -> Option<Point> {
        let (battle, prizes) = (&self.battle, &self.worth.prizes);
        let is_scoring = |&id: &Id| {
            let body = battle.body(battle.command_of(id));
            !battle.is_broken(id) && body.iter().any(|&it| battle.listed(it).role.is_legion())
        };
        let walls =
            battle.all_works().filter(|&works| on_foot && battle.is_hostile(works)).map(|works| {
                let prize = match battle.scenario.map.works[works].kind {
                    WorksKind::Fort if !battle.state.fallen[works] => prizes.fort,
                    WorksKind::Town if !battle.state.fallen[works] => prizes.town,
                    _ => 0,
                };
                let legion =
                    battle.index.inside(Side::Romans, works).first().is_some_and(is_scoring);
                let at = battle.walls(works).grown(20 * PACE).nearest(from);
                (2 * prize + i64::from(legion) * prizes.legion / 2, at)
            });
        let legion = battle.scenario.seniors(Side::Romans).filter(|&it| !battle.command(it).broken);
        let legion = legion.filter_map(|command| {
            let bases = battle.elements_of(command).filter_map(|id| battle.base(id));
            let nearest = bases.map(|base| base.centre).min_by_key(|at| at.squared(from))?;
            // Horse can ride away, and the nearer a command is to breaking the better.
            let slow = if battle.listed(command).role == Role::Magister { 1 } else { 2 };
            let strength = battle.strength(command);
            Some((
                prizes.legion * slow * 8 / (8 + strength.breaks_at - strength.lost).max(8),
                nearest,
            ))
        });
        let rate = |&(prize, at): &(i64, Point)| 1000 * prize / (500 + at.distance(from) / PACE);
        walls.chain(legion).filter(|it| it.0 > 0).max_by_key(rate).map(|it| it.1)
    }

    /// A legion command wins by staying whole, so only runaway baggage draws it from a good position.
    fn roman_goal(&self, troops: &[Id], from: Point) -> Option<Goal> {
        let (battle, command) = (&self.battle, self.battle.command_of(troops[0]));
        let (role, strength, size) =
            (battle.listed(command).role, battle.strength(command), troops.len() as i64);
        let may_hunt = role == Role::Magister
            && battle.class(troops[0]).is_mounted()
            && 2 * strength.lost < strength.breaks_at;
        if may_hunt && let Some(at) = self.cut_off_baggage(from) {
            return Some(Goal { at, pull: 5 * size.min(6) + size });
        }
        let late = self.duty(command).filter(|_| battle.holds_back(command));
        let haste = late.map_or(1, |left| 1 + 16 / i64::from(left.max(2)));
        let at = role.is_legion().then(|| self.station(troops))??;
        Some(Goal { at, pull: 4 * size * haste })
    }

    /// Where horse at `from` would meet the nearest baggage that is making off, if they can.
    fn cut_off_baggage(&self, from: Point) -> Option<Point> {
        let battle = &self.battle;
        let wagons = battle.in_field(Side::Barbarians).filter(|&(id, base)| {
            battle.class(id) == Class::Baggage
                && !battle.is_broken(id)
                && 2 * base.centre.1 > battle.scenario.map.far
        });
        let meetings = wagons.filter_map(|(_, base)| {
            let exit = battle.nearest_exit(base.centre);
            let (way, gap) = (base.centre.distance(exit), base.centre.distance(from));
            let at = base.centre.towards(exit, (gap / 2 - 150 * PACE).clamp(0, way), way);
            (from.distance(exit) < 2 * way + 500 * PACE).then_some(at)
        });
        meetings.min_by_key(|at| at.squared(from))
    }
}

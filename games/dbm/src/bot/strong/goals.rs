//! Where troops should be heading, and how much each pace of the way is worth.

use super::Bot;
use crate::scenario::geometry::{Base, PACE, Point, turn};
use crate::scenario::{Class, CommandId, Going, Id, Role, Side, WorksKind};
use crate::state::{Battle, Place};

/// In paces: the handicap of a column that is still inside walls, and of one nosed up to a friend.
const GATE: i64 = 300;
const JAM: i64 = 250;
/// The least that a wagon is worth at the end of its journey.
const INLAND: i64 = 1000;
/// Barbarians this near a fort are besieging it.
const SIEGE: i64 = 600 * PACE;

#[derive(Clone, Copy)]
pub struct Goal {
    pub at: Point,
    /// The worth of coming 100 paces nearer.
    pub pull: i64,
}

impl Goal {
    /// In paces across country, with something for having to turn or to get out of a gate.
    pub fn distance(&self, battle: &Battle, troops: &[Id]) -> i64 {
        self.distance_of(battle, troops, battle.is_column(troops))
    }

    /// The same for troops that set out `in_column`, though a sharp bend may since have parted it.
    pub fn distance_of(&self, battle: &Battle, troops: &[Id], in_column: bool) -> i64 {
        let (map, (front, half)) = (&battle.scenario.map, battle.frontage(troops));
        let tail = 20
            * troops.iter().filter(|&&id| matches!(battle.place(id), Place::Inside(_))).count()
                as i64;
        let speeds =
            [Going::Road, Going::Good].map(|going| battle.group_allowance(troops, going).max(1));
        let by_road = |from| map.route(from, self.at, speeds).time / speeds[0] / PACE;
        match battle.place(troops[0]) {
            Place::Inside(works) => by_road(battle.walls(works).centre) + GATE + tail,
            Place::Field(head) if troops.len() > 3 && in_column => {
                by_road(head.at) + JAM * i64::from(is_jammed(battle, troops)) + tail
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

/// The friends who stand within `room` ahead of a column, each by how far he faces from its way.
pub fn blockers(battle: &Battle, troops: &[Id], room: i64) -> Vec<i64> {
    let Some(head) = battle.base(troops[0]) else { return Vec::new() };
    let zone = Base::new(head.pose.shifted(0, room), room);
    let near = battle.index.near(battle.side(troops[0]), zone.centre, room);
    let ahead = near.filter(|(id, base)| base.overlaps(&zone) && !troops.contains(id));
    ahead.map(|(_, base)| turn(head.pose.facing, base.pose.facing).abs()).collect()
}

/// Whether a column is nosed up to a friend, or near one who is not going its way.
fn is_jammed(battle: &Battle, troops: &[Id]) -> bool {
    !blockers(battle, troops, 90 * PACE).is_empty()
        || blockers(battle, troops, 300 * PACE).iter().any(|&degrees| degrees > 60)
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
        if wagons > 0 && self.worth.moves_wagons() {
            return Some(Goal {
                at: if self.worth.is_migrating() {
                    self.way_off(from)
                } else {
                    self.way_inland(from)
                },
                pull: wagons * self.worth.prizes.baggage.max(INLAND) / 4,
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

    /// The nearest of the far table that is well to one side of its middle, where the town is.
    fn way_inland(&self, from: Point) -> Point {
        let map = &self.battle.scenario.map;
        let x = if 2 * from.0 < map.width {
            from.0.min(map.width / 6)
        } else {
            from.0.max(map.width * 5 / 6)
        };
        Point(x.clamp(90 * PACE, map.width - 90 * PACE), map.far + 200 * PACE)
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

    /// A legion command wins by staying whole, so only runaway baggage or a fort that can still be
    /// saved draws it from a good position.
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
        if role.is_legion()
            && 2 * strength.lost < strength.breaks_at
            && let Some(at) = self.fort_to_relieve(command, from)
        {
            return Some(Goal { at, pull: 6 * size });
        }
        let late = self.duty(command).filter(|_| battle.holds_back(command));
        let haste = late.map_or(1, |left| 1 + 16 / i64::from(left.max(2)));
        let at = role.is_legion().then(|| self.station(troops))??;
        Some(Goal { at, pull: 4 * size * haste })
    }

    /// Just behind the nearest besieged fort that is holding out, unless the besiegers are too many.
    /// A cohort answers only its own fort, and the Magister's horse any that it need not cross the
    /// other columns to reach.
    fn fort_to_relieve(&self, command: CommandId, from: Point) -> Option<Point> {
        let battle = &self.battle;
        let is_horse = command == battle.scenario.magister;
        let middle = battle.scenario.map.width / 2;
        let is_on_its_side = |walls: &Base| {
            from.1 < battle.scenario.map.far
                || (walls.centre.0 - middle) / PACE * (from.0 - middle) >= 0
        };
        let weigh = |id: Id| battle.scenario.roll[id].halves;
        let own: i64 = battle.living(command).map(weigh).sum();
        let posts = battle.with_role(Role::Garrison).into_iter().filter_map(|garrison| {
            let (listed, left): (_, i64) =
                (battle.listed(garrison), battle.living(garrison).map(weigh).sum());
            let fort =
                listed.home.filter(|&it| !battle.state.fallen[it] && battle.is_fit(garrison))?;
            let walls = battle.walls(fort);
            let near = battle.index.near(Side::Barbarians, walls.centre, SIEGE).map(|it| it.0);
            let besiegers: i64 = near.filter(|&id| !battle.is_broken(id)).map(weigh).sum();
            let is_holding = 6 * left >= 5 * listed.elements.clone().map(weigh).sum::<i64>();
            let can_save = is_holding && (1..=2 * (own + left)).contains(&besiegers);
            (can_save && (is_horse && is_on_its_side(walls) || listed.senior == command))
                .then(|| walls.behind().point(0, -300 * PACE))
        });
        posts.min_by_key(|at| at.squared(from))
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

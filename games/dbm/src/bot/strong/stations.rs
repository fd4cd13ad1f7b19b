//! Where the legion takes its stand: out of harm's way or in bad going, and not holding back.

use super::Bot;
use crate::scenario::geometry::{Base, PACE, Point, Pose};
use crate::scenario::{Class, CommandId, Going, Id, Map, Side};

/// A place's merit is counted as a distance from the enemy. Further than this is no safer.
const SAFE: i64 = 1000 * PACE;
/// What difficult going adds for foot, and costs horse who must cross it.
const COVER: i64 = 400 * PACE;
/// A column needs to go this far from a road to clear it.
const VERGE: i64 = 350 * PACE;
/// In eighths of the table's width: each command keeps to its own part, so as not to block another.
const LANES: [i64; 4] = [2, 3, 6, 5];

fn going_at(map: &Map, at: Point) -> Going {
    map.going(&Base::new(Pose::new(at, 0), 100 * PACE))
}

/// In hundredths.
fn shelter(going: Going) -> i64 {
    match going {
        Going::Difficult => 100,
        Going::Rough => 60,
        _ => 0,
    }
}

impl Bot<'_> {
    /// The bounds that a command may still hold back, unless the game will be over first.
    pub(super) fn duty(&self, command: CommandId) -> Option<u32> {
        let bounds = self.battle.scenario.file.turns.saturating_sub(self.battle.state.turn) + 1;
        self.battle.patience(command).filter(|&left| left <= bounds)
    }

    /// The best place for these troops, unless they are in it.
    pub(super) fn station(&self, troops: &[Id]) -> Option<Point> {
        let (battle, map) = (&self.battle, &self.battle.scenario.map);
        let (command, enemies) = (battle.command_of(troops[0]), self.threats());
        let from =
            battle.base(troops[0]).map_or(battle.footprint(troops[0])?.centre, |it| it.pose.at);
        let (has_duty, is_serving) = (self.duty(command).is_some(), !battle.holds_back(command));
        let is_foot = troops.iter().any(|&id| battle.class(id).is_foot());
        let bases = troops.iter().filter_map(|&id| battle.base(id)).filter(|_| is_foot);
        let sheltered =
            bases.map(|base| shelter(map.going(base))).sum::<i64>() / troops.len() as i64;
        let is_settled = match battle.base(troops[0]) {
            None => !has_duty,
            Some(_) => sheltered >= 70 && (is_serving || !has_duty),
        };
        if is_settled || enemies.is_empty() {
            return None;
        }
        // Half of a column is this far behind its head.
        let trail = troops.iter().map(|&id| battle.depth(id)).sum::<i64>() / 2 + 100 * PACE;
        let range =
            battle.scenario.file.response.idle_range.map_or(i64::MAX, |it| it * PACE - trail);
        let reach = battle.scenario.file.response.camp_reach.unwrap_or(0) * PACE;
        let camp = battle
            .listed(command)
            .home
            .filter(|_| battle.scenario.revision.camp_is_scored)
            .map(|it| (battle.walls(it), reach));
        let place = battle.scenario.seniors(Side::Romans).position(|it| it == command).unwrap_or(0);
        let lane = map.width * LANES[place % LANES.len()] / 8;
        // One that has come out on the other side of the camp stays on that side.
        let is_across = (2 * lane - map.width).signum() * (2 * from.0 - map.width) < -600 * PACE;
        let lane = if is_across { map.width - lane } else { lane };
        let merit = |&at: &Point| {
            let gaps = || enemies.iter().map(|&(enemy, pace)| (enemy.distance(at), pace));
            let room = gaps().map(|(gap, pace)| gap - 2 * pace).fold(SAFE, i64::min);
            let cover = if at == from {
                sheltered
            } else {
                shelter(going_at(map, at)) * i64::from(is_foot)
            };
            let serves = match camp {
                Some((walls, reach)) => {
                    if at == from {
                        is_serving
                    } else {
                        walls.distance_to(at) > reach + trail
                    }
                }
                None => {
                    at.1 < map.far - trail
                        || gaps().any(|(gap, _)| gap < range)
                        || if at == from {
                            is_serving
                        } else {
                            cover > 0 && at.1 < map.far - 150 * PACE
                        }
                }
            };
            let halfway = from.towards(at, 1, 2);
            let is_barred = at != from
                && enemies.iter().any(|&(enemy, pace)| enemy.within(pace + 150 * PACE, halfway));
            let is_bogged = at != from
                && !is_foot
                && (2..=6).any(|part| going_at(map, from.towards(at, part, 6)) == Going::Difficult);
            room + (SAFE - room + COVER) * cover / 100
                - at.distance(from) / 5
                - (at.0 - lane).abs() / 6
                - COVER * i64::from(is_bogged)
                - SAFE * (i64::from(has_duty && !serves) + i64::from(is_barred))
        };
        self.sites(troops, from, is_foot).into_iter().max_by_key(merit).filter(|&at| at != from)
    }

    /// Where the enemy stands, thinned out, each with the length of its move if it can attack.
    fn threats(&self) -> Vec<(Point, i64)> {
        let battle = &self.battle;
        let pace = |id| {
            if battle.class(id) == Class::Baggage { 0 } else { battle.allowance(id, Going::Good) }
        };
        let unbroken = battle.in_field(Side::Barbarians).filter(|&(id, _)| !battle.is_broken(id));
        let mut threats: Vec<_> = unbroken.map(|(id, base)| (base.centre, pace(id))).collect();
        threats.dedup_by(|a, b| a.1 == b.1 && a.0.within(150 * PACE, b.0));
        threats
    }

    /// Open ground off the roads, vacant cover for foot, and where they are unless they block a road.
    fn sites(&self, troops: &[Id], from: Point, is_foot: bool) -> Vec<Point> {
        let (battle, map) = (&self.battle, &self.battle.scenario.map);
        let command = battle.command_of(troops[0]);
        let is_awaited =
            |other| other != command && self.duty(other).is_some() && battle.holds_back(other);
        let is_in_the_way = battle.scenario.seniors(Side::Romans).any(is_awaited)
            && troops
                .iter()
                .filter_map(|&id| battle.base(id))
                .any(|base| map.is_on_road(base.centre));
        let must_move = is_in_the_way || battle.base(troops[0]).is_none();
        let grid =
            (1..9).flat_map(|x| (3..16).map(move |y| Point(map.width * x / 9, map.depth * y / 16)));
        let open = grid.filter(|&at| {
            map.works.iter().all(|it| it.walls.distance_to(at) > 100 * PACE)
                && map.roads.iter().all(|&(a, b)| !at.onto(a, b).within(VERGE, at))
                && !(must_move && at.within(150 * PACE, from))
        });
        let thickets = map.features.iter().filter(|it| is_foot && it.going() > Going::Good);
        let cover = thickets
            .flat_map(|it| [-110, 110].map(|x| it.bounds.pose.point(x * PACE, -100 * PACE)));
        let vacant = cover.filter(|&at| {
            battle
                .index
                .near(Side::Romans, at, 100 * PACE)
                .all(|(id, _)| battle.command_of(id) == command)
        });
        open.chain(vacant).chain((!must_move).then_some(from)).collect()
    }
}

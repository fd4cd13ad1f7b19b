//! Bows and ballistae: who shoots at whom, and with what factors.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::{Dice, Story};

use super::{Contest, Fighter, Footing};
use crate::scenario::geometry::{Base, HALF, PACE, Point, RADIUS, WIDTH};
use crate::scenario::{Class, Id, Side, WorksKind};
use crate::state::{Battle, Place, Quarry, Weather};

/// No more than this many shooters can aid the first.
const MOST_AIDING: usize = 2;

impl Battle {
    /// Each shooter's target.
    pub(super) fn shots(&self) -> BTreeMap<Id, Id> {
        let bouts = self.all_works().flat_map(|works| self.sieges(works).bouts);
        let besieged: BTreeSet<Id> = bouts
            .flat_map(|it| [Some(it.attacker), Some(it.defender), it.support])
            .flatten()
            .collect();
        let is_free = |id: Id| !besieged.contains(&id) && !self.is_engaged(id);
        let shooters = (0..self.scenario.roll.len()).filter(|&id| {
            let in_turn = self.class(id) != Class::Artillery || self.side(id) == self.mover();
            self.kind(id).range > 0 && in_turn && self.state.elements[id].moves <= 1 && is_free(id)
        });
        shooters.filter_map(|id| Some((id, self.pick_target(id, is_free)?))).collect()
    }

    fn pick_target(&self, id: Id, is_free: impl Fn(Id) -> bool) -> Option<Id> {
        let post = self.footprint(id)?;
        let in_field = self.base(id).is_some();
        if !in_field && self.side(id) == Side::Barbarians {
            return None;
        }
        // Bows in the open shoot from their front edge; those on walls shoot all round.
        let from = if in_field { Base::new(post.pose, 0) } else { *post };
        let range = self.kind(id).range * PACE;
        let enemy = self.side(id).enemy();
        let near = self.index.near(enemy, from.centre, range + from.half + from.depth / 2);
        let garrisons = self.all_works().filter(|&works| {
            enemy == Side::Romans && self.walls(works).distance_to(from.centre) <= range + HALF
        });
        let garrisons = garrisons.filter_map(|works| {
            let on_wall = self
                .defenders(works)
                .into_iter()
                .find(|&it| self.class(it).is_foot() && is_free(it))?;
            Some((on_wall, self.walls(works)))
        });
        let mut targets: Vec<_> = near
            .chain(garrisons)
            .filter_map(|(target, base)| {
                let mark = base.nearest(from.nearest(base.nearest(from.centre)));
                let distance = from.distance_to(mark);
                let rank = if in_field {
                    Self::how_far_off_line(&from, mark)?
                } else {
                    self.priority(id, target)
                };
                (distance <= range).then_some((rank, distance, target, mark))
            })
            .collect();
        targets.sort_unstable();
        let is_clear =
            |target, mark| !in_field || self.has_line_of_fire(id, target, from.pose.at, mark);
        let chosen = targets.into_iter().find(|&(_, _, target, mark)| {
            is_free(target) && self.sees_point(&from, mark) && is_clear(target, mark)
        });
        chosen.map(|(_, _, target, _)| target)
    }

    /// 0 for a mark straight ahead, more to either side, and nothing beyond a base width.
    fn how_far_off_line(edge: &Base, mark: Point) -> Option<i64> {
        let (right, ahead) = edge.pose.local(mark);
        let aside = (right.abs() - HALF + PACE).max(0);
        (ahead > 0 && aside < WIDTH).then_some(aside)
    }

    fn priority(&self, id: Id, target: Id) -> i64 {
        match self.command(self.command_of(id)).standing.aim {
            Quarry::Nearest => 0,
            Quarry::Weakest => self.kind(target).factors[0],
            Quarry::General => i64::from(!self.is_general(target)),
        }
    }

    fn has_line_of_fire(&self, id: Id, target: Id, from: Point, mark: Point) -> bool {
        let mut between =
            self.index.all_near(from.towards(mark, 1, 2), from.distance(mark) / 2 + RADIUS);
        !between.any(|(other, base)| other != id && other != target && base.blocks(from, mark))
    }

    /// One side of an exchange, shot at by `incoming` elements.
    fn under_fire(&self, id: Id, enemy: Id, incoming: usize, shoots: bool) -> Fighter {
        let combat = &self.scenario.file.combat;
        let mut fighter = self.fighter(id, enemy, true);
        fighter.add(shoots && self.state.weather == Weather::Snow, "snow", combat.snow_shooting);
        if incoming == 0 {
            fighter.footing = Footing::Safe;
            return fighter;
        }
        fighter.add(self.is_general(id), "general", combat.general);
        fighter.add(
            true,
            "more shooters",
            (incoming - 1).min(MOST_AIDING) as i64 * combat.extra_shooter,
        );
        if let Place::Inside(works) = self.place(id) {
            let permanent = self.scenario.map.works[works].kind == WorksKind::Town;
            fighter.add(
                permanent || self.class(enemy) != Class::Artillery,
                "behind walls",
                combat.fortified,
            );
        }
        fighter
    }

    /// Targets are all picked first. Two who shoot at each other settle it in one roll.
    pub(super) fn shoot(&mut self, dice: &mut Dice, story: &mut Story) {
        let shots = self.shots();
        let mut volleys: BTreeMap<Id, Vec<Id>> = BTreeMap::new();
        for (&shooter, &target) in &shots {
            volleys.entry(target).or_default().push(shooter);
        }
        let mut targets: Vec<Id> = volleys.keys().copied().collect();
        targets.sort_by_cached_key(|&target| self.side(target) == self.mover());
        for target in targets {
            let Some(mut shooters) = volleys.remove(&target) else { continue };
            shooters.retain(|&id| self.footprint(id).is_some());
            let answered = shots
                .get(&target)
                .copied()
                .filter(|it| shooters.contains(it) && volleys.contains_key(it));
            let strongest =
                shooters.iter().copied().min_by_key(|&id| self.class(id) != Class::Artillery);
            let Some(main) = answered.or(strongest).filter(|_| self.footprint(target).is_some())
            else {
                continue;
            };
            let replies =
                answered.and_then(|main| volleys.remove(&main)).map_or(0, |replies| replies.len());
            let fighters = [
                self.under_fire(main, target, replies, true),
                self.under_fire(target, main, shooters.len(), replies > 0),
            ];
            let verdict = self.settle(&Contest { fighters, shooting: true }, dice, story);
            if let Some(loser) = verdict.loser {
                self.give_ground([main, target][loser], verdict.fate);
            }
        }
    }
}

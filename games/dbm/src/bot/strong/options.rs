//! What a command might do: marches for its groups, and blows for its single elements.

use std::cmp::Reverse;

use super::Bot;
use super::goals::{Goal, blockers};
use super::worth::CLOSE;
use crate::bot::coordinates;
use crate::rules::contact::Edge;
use crate::scenario::geometry::{HALF, PACE, Pose, WIDTH, turn};
use crate::scenario::{Class, CommandId, Compass, Going, Id, Side, WorksId};
use crate::state::Place;

/// Of a command's groups, only so many are marched.
const MOST_GROUPS: usize = 5;
/// A Roman column stays whole until the enemy is this near.
const SPLITS_AT: i64 = 1200 * PACE;
/// Of single elements' blows, only so many are tried.
const MOST_BLOWS: usize = 30;

/// One order, or two that only pay together.
pub struct Plan {
    pub troops: Vec<Id>,
    pub orders: Vec<String>,
    pub goal: Option<Goal>,
}

impl Bot<'_> {
    /// The likeliest first, as the budget may not stretch to all.
    pub(super) fn options(&self, command: CommandId) -> Vec<Plan> {
        let mut groups: Vec<_> =
            self.groups(command).into_iter().map(|it| (self.goal(&it), it)).collect();
        groups.sort_by_cached_key(|(goal, troops)| {
            Reverse((goal.map_or(0, |it| it.pull), troops.len()))
        });
        let mut plans = Vec::new();
        for (place, (goal, troops)) in groups.into_iter().enumerate() {
            if place < MOST_GROUPS || self.worth.exposure(&self.battle, &troops) < 0 {
                self.marches(&troops, goal, &mut plans);
            }
        }
        self.blows(command, &mut plans);
        plans
    }

    /// Whole parties, and the parts of them that have work of their own.
    fn groups(&self, command: CommandId) -> Vec<Vec<Id>> {
        let battle = &self.battle;
        let moves_wagons = self.worth.moves_wagons();
        let arm = |id: Id| match battle.class(id) {
            Class::Baggage => 0,
            Class::LightHorse => 1,
            class if class.is_mounted() => 2,
            _ => 3,
        };
        let mut groups = Vec::new();
        for party in battle.parties(command) {
            let has_wagons = party.iter().any(|&id| arm(id) == 0);
            let mut left: Vec<Id> = party
                .iter()
                .copied()
                .filter(|&id| battle.base(id).is_some() && !battle.is_general(id))
                .collect();
            let head = battle.frontage(&party).0.at;
            if self.worth.side == Side::Romans
                && battle.index.near(Side::Barbarians, head, SPLITS_AT).next().is_none()
            {
                left.clear();
            }
            while let Some(&first) = left.first() {
                let takes_general = (arm(first) == 0) == (moves_wagons && has_wagons);
                let part = battle.group(first, |id| {
                    party.contains(&id)
                        && if battle.is_general(id) { takes_general } else { arm(id) == arm(first) }
                });
                left.retain(|id| !part.contains(id));
                let is_whole =
                    party.iter().all(|&id| battle.base(id).is_none() || part.contains(&id));
                groups.extend((!is_whole || (moves_wagons && has_wagons)).then_some(part));
            }
            // Another command in the gate may have cut a column off from its tail.
            let outside: Vec<Id> =
                party.iter().copied().filter(|&id| battle.base(id).is_some()).collect();
            groups.extend((1..party.len()).contains(&outside.len()).then_some(outside));
            if !(moves_wagons && has_wagons) {
                groups.push(party);
            }
        }
        groups.retain(|troops| battle.leash(troops[0]).is_none());
        groups
    }

    /// Those that no column is still coming out of.
    fn free_gates(&self, works: WorksId) -> Vec<Compass> {
        let (battle, side) = (&self.battle, self.worth.side);
        let inside = battle.index.inside(side, works);
        let mut gates = battle.scenario.map.works[works].gates.clone();
        for (id, _) in battle.in_field(side).filter(|_| side == Side::Romans) {
            if inside.iter().any(|&other| battle.are_comrades(id, other)) {
                gates.retain(|&gate| battle.gate_behind(id, works) != Some(gate));
            }
        }
        gates
    }

    fn marches(&self, troops: &[Id], goal: Option<Goal>, plans: &mut Vec<Plan>) {
        let battle = &self.battle;
        let names = battle.scenario.each_name(troops).join(" ");
        let mut actions = Vec::new();
        let mut add = |troops: &[Id], orders, goal| {
            plans.push(Plan { troops: troops.to_vec(), orders, goal })
        };
        if let Some(goal) = goal {
            let most = battle.pips(battle.command_of(troops[0])) + 1;
            let mut lengths = vec![1, most.min(3), most];
            lengths.dedup();
            let march = format!("march to {}", coordinates(goal.at));
            match battle.place(troops[0]) {
                Place::Inside(works) => {
                    let gates = self.free_gates(works).into_iter();
                    actions
                        .extend(gates.map(|gate| format!("{march} for {most} by {}", gate.word())));
                }
                _ => actions.extend(lengths.iter().map(|moves| format!("{march} for {moves}"))),
            }
            if battle.is_column(troops)
                && troops.len() > 3
                && !blockers(battle, troops, 300 * PACE).is_empty()
            {
                let head = battle.frontage(troops).0;
                for (veer, paces) in [(-80, 180), (80, 180), (-50, 400), (50, 400)] {
                    let aside = coordinates(head.turned(veer).point(0, paces * PACE));
                    let orders =
                        vec![format!("{names} march to {aside} for 2"), format!("{names} {march}")];
                    add(troops, orders[..1].to_vec(), Some(goal));
                    add(troops, orders, Some(goal));
                }
            }
        }
        let (front, _) = battle.frontage(troops);
        let enemies = battle.index.near(self.worth.side.enemy(), front.at, CLOSE);
        let enemy = enemies
            .filter(|it| !battle.is_broken(it.0))
            .map(|it| it.1.centre)
            .min_by_key(|at| at.squared(front.at));
        if battle.base(troops[0]).is_some() {
            actions.push("ahead".to_owned());
            if troops.len() > 1 {
                actions.extend(
                    battle
                        .within_reach(troops)
                        .into_iter()
                        .take(3)
                        .map(|it| format!("charge {it}")),
                );
            }
            if let Some(enemy) = enemy.filter(|_| self.worth.exposure(battle, troops) < 0) {
                let away = front.at.moved(enemy.bearing(front.at), CLOSE);
                actions.extend(["back".to_owned(), format!("march to {}", coordinates(away))]);
                actions.push("about".to_owned());
            }
            let has_arrived = goal.is_some_and(|goal| goal.at.within(150 * PACE, front.at));
            if self.worth.side == Side::Romans && (has_arrived || enemy.is_some()) {
                let wanted = enemy.map_or(0, |enemy| front.at.bearing(enemy));
                let facing =
                    front.turned(turn(front.facing, wanted).clamp(-90, 90) / 15 * 15).facing;
                let files = [2, 3, 5].map(|ranks| troops.len().div_ceil(ranks));
                actions.extend(
                    files
                        .iter()
                        .filter(|&&it| it > 1)
                        .map(|files| format!("form {files} facing {facing}")),
                );
            }
        }
        actions.iter().for_each(|action| add(troops, vec![format!("{names} {action}")], goal));
        let wagons: Vec<Id> =
            troops.iter().copied().filter(|&id| battle.class(id) == Class::Baggage).collect();
        let whole = troops.len();
        for troops in
            wagons.chunks(1).chain(wagons.chunks_exact(2)).filter(|_| self.worth.moves_wagons())
        {
            let names = battle.scenario.names(troops);
            add(troops, vec![format!("{names} exit")], None);
            if let Some(goal) = self.goal(troops).filter(|_| troops.len() < whole) {
                add(troops, vec![format!("{names} march to {}", coordinates(goal.at))], Some(goal));
            }
        }
    }

    /// Single elements' charges, overlaps, rear supports and retreats, and charges from two sides at once.
    fn blows(&self, command: CommandId, plans: &mut Vec<Plan>) {
        let (battle, side) = (&self.battle, self.worth.side);
        let mut blows: Vec<(i64, Plan)> = Vec::new();
        let mut charges: Vec<(Id, Edge, Id, String)> = Vec::new();
        let single =
            |id: Id, order: String| Plan { troops: vec![id], orders: vec![order], goal: None };
        for id in battle.elements_of(command).filter(|&id| battle.is_fresh(id)) {
            let (Some(base), name) = (battle.base(id), battle.name(id)) else { continue };
            if let Some((enemy, _)) = battle.target(id) {
                let meeting = self.worth.meeting(battle, id, enemy);
                blows.extend((meeting < 0).then(|| (-meeting, single(id, format!("{name} back")))));
                continue;
            }
            if battle.class(id) == Class::Baggage || battle.is_engaged(id) {
                continue;
            }
            let reach = battle.allowance(id, Going::Good);
            let can_reach = |pose: Pose, extra: i64| {
                let end = battle.base_at(id, pose);
                base.travel(&end) <= reach + extra && battle.has_room(&end, |other| other == id)
            };
            let step =
                |pose: Pose| format!("{name} to {} facing {}", coordinates(pose.at), pose.facing);
            for (enemy, theirs) in battle.index.near(side.enemy(), base.centre, reach + WIDTH) {
                if battle.is_broken(enemy) {
                    continue;
                }
                let is_held = self.surged.is_fighting(enemy) || battle.is_fighting(enemy);
                let meeting = self.worth.meeting(battle, id, enemy);
                for edge in Edge::ALL.into_iter().filter(|edge| can_reach(edge.of(theirs), HALF)) {
                    let order = format!("{name} charge {} {}", battle.name(enemy), edge.word());
                    charges.push((enemy, edge, id, order.clone()));
                    if is_held || meeting > -20 {
                        blows.push((meeting + 100 * i64::from(is_held), single(id, order)));
                    }
                }
                let overlaps =
                    [-WIDTH, WIDTH].map(|right| Edge::Front.of(theirs).shifted(right, 0));
                let overlaps = overlaps.into_iter().filter(|&pose| is_held && can_reach(pose, 0));
                blows.extend(overlaps.map(|pose| (30, single(id, step(pose)))));
            }
            for (friend, theirs) in battle.index.near(side, base.centre, reach) {
                let helps = matches!(battle.class(id), Class::Warband | Class::Psiloi)
                    && !battle.would_stray(id);
                if helps
                    && friend != id
                    && battle.is_fighting(friend)
                    && can_reach(theirs.behind(), 0)
                {
                    blows.push((40, single(id, format!("{name} support {}", battle.name(friend)))));
                }
            }
            for works in battle.all_works().filter(|&it| {
                battle.may_storm(id, it) && battle.walls(it).distance_to(base.centre) <= reach
            }) {
                blows.push((
                    20,
                    single(id, format!("{name} charge {}", battle.scenario.map.works[works].key)),
                ));
            }
        }
        for (enemy, _, id, order) in charges.iter().filter(|it| it.1 == Edge::Front) {
            let mut others =
                charges.iter().filter(|it| it.0 == *enemy && it.1 != Edge::Front && it.2 != *id);
            blows.extend(others.next().map(|(.., helper, second)| {
                let plan = Plan {
                    troops: vec![*id, *helper],
                    orders: vec![order.clone(), second.clone()],
                    goal: None,
                };
                (self.worth.meeting(battle, *id, *enemy) + 60, plan)
            }));
        }
        blows.sort_by_cached_key(|(promise, _)| -promise);
        plans.extend(blows.into_iter().take(MOST_BLOWS).map(|(_, plan)| plan));
    }
}

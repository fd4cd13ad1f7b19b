//! A plain opponent, which follows a few habits.

use pbem_ruleset::{Chance, Rules, Secrets, Waiting};

use super::{allotment, coordinates};
use crate::rules::combat::Contest;
use crate::scenario::geometry::{PACE, Point, turn};
use crate::scenario::{Class, CommandId, Going, Id, Objective, Role, Side, WorksKind};
use crate::state::{Battle, Phase};

/// A legion column this near the enemy forms line.
const DEPLOY_AT: i64 = 700 * PACE;
/// Generals and skirmishers keep this far from the enemy.
const CAUTION: i64 = 300 * PACE;

struct Bot {
    battle: Battle,

    orders: Vec<String>,
}

pub fn orders(battle: &Battle, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
    let mut bot = Bot { battle: battle.clone(), orders: Vec::new() };
    match (battle.waiting(), battle.state.phase) {
        (Waiting::Orders { .. }, Phase::Bound(Side::Romans)) => bot.defend(),
        (Waiting::Orders { .. }, Phase::Bound(Side::Barbarians)) => {
            let objective = battle
                .known_objective(secrets)
                .or(chance.pick(&battle.scenario.file.scoring.objectives));
            objective.into_iter().for_each(|objective| bot.invade(objective));
        }
        _ => {}
    }
    bot.orders
}

impl Bot {
    fn order(&mut self, order: String) -> bool {
        self.order_if(order, |_| true)
    }

    /// Gives an order if it is legal and the position after it is `good`.
    fn order_if(&mut self, order: String, good: impl FnOnce(&Battle) -> bool) -> bool {
        let Some(draft) = self.battle.draft(&order).ok().filter(|draft| good(&draft.battle)) else {
            return false;
        };
        self.battle = draft.battle;
        self.orders.push(order);
        true
    }

    /// The nearest enemy in the open, preferring those who can still fight.
    fn nearest_enemy(&self, side: Side, from: Point) -> Option<Point> {
        let enemies =
            self.battle.in_field(side.enemy()).filter(|&(id, _)| !self.battle.is_broken(id));
        enemies.map(|(_, base)| base.centre).min_by_key(|at| at.squared(from))
    }

    fn front(&self, party: &[Id]) -> Point {
        self.battle.frontage(party).0.at
    }

    fn is_free(&self, party: &[Id]) -> bool {
        party.iter().all(|&id| self.battle.is_fresh(id))
            && self.battle.can_order(self.battle.command_of(party[0]))
    }

    /// Charges wherever the odds are at least `edge` in 36 better than even.
    fn attack(&mut self, command: CommandId, edge: i64) {
        for party in self.battle.parties(command) {
            let singles = party.chunks(1).filter(|one| {
                let backs = self.battle.rank_ahead(one[0]).is_some();
                !backs && !self.battle.would_stray(one[0])
            });
            let group = Some(party.as_slice()).filter(|party| party.len() > 1);
            for troops in group.into_iter().chain(singles).collect::<Vec<_>>() {
                if !self.is_free(troops) {
                    continue;
                }
                let address = self.battle.address(troops);
                let tries = if troops.len() > 1 { 4 } else { 2 };
                for target in self.battle.within_reach(troops).into_iter().take(tries) {
                    if self.order_if(format!("{address} charge {target}"), |after| {
                        is_promising(after, troops, edge)
                    }) {
                        break;
                    }
                }
            }
        }
    }

    fn invade(&mut self, objective: &Objective) {
        for tribe in self.battle.tribes_to_form() {
            let listed = self.battle.listed(tribe);
            // Baggage that has to get away starts on the outside.
            let baggage: Vec<Id> = listed
                .elements
                .clone()
                .filter(|&id| objective.baggage > 0 && self.battle.class(id) == Class::Baggage)
                .collect();
            let eastern = self.battle.command(tribe).forming.is_some_and(|it| {
                2 * self.battle.state.counters[it].at.0 > self.battle.scenario.map.width
            });
            let skipped = if eastern { 0 } else { self.battle.scenario.file.hidden.files - 1 };
            self.order(format!(
                "deploy {} {}{}",
                listed.key,
                "/ ".repeat(skipped),
                self.battle.scenario.names(&baggage)
            ));
        }
        for tribe in self.battle.own_commands() {
            for counter in self.battle.counters_of(tribe).collect::<Vec<_>>() {
                let goal = self.goal(objective, self.battle.state.counters[counter].at);
                self.order(format!(
                    "{} march to {}",
                    self.battle.counter_name(counter),
                    coordinates(goal)
                ));
            }
            if self.battle.counter_to_reveal().is_some() {
                return;
            }
            if !self.battle.command(tribe).broken {
                self.lead_tribe(tribe, objective);
            }
        }
    }

    /// Where Barbarians at `from` should be heading.
    fn goal(&self, objective: &Objective, from: Point) -> Point {
        let battle = &self.battle;
        let prizes =
            battle.all_works().filter(|&works| match battle.scenario.map.works[works].kind {
                WorksKind::Fort => objective.fort > 0 && !battle.state.fallen[works],
                WorksKind::Town => objective.town > 0 && !battle.state.fallen[works],
                WorksKind::Camp => false,
            });
        let prizes = prizes.map(|works| battle.walls(works).grown(20 * PACE).nearest(from));
        let enemy = self.nearest_enemy(Side::Barbarians, from);
        let near = enemy.filter(|at| at.within(DEPLOY_AT, from));
        let goal = prizes.chain(near).min_by_key(|at| at.squared(from));
        let south = Point(from.0, battle.scenario.map.depth - CAUTION);
        goal.or(enemy.filter(|_| objective.baggage == 0)).unwrap_or(south)
    }

    fn lead_tribe(&mut self, tribe: CommandId, objective: &Objective) {
        let ids = self.battle.elements_of(tribe);
        let baggage: Vec<Id> = ids
            .filter(|&id| self.battle.class(id) == Class::Baggage && self.battle.base(id).is_some())
            .collect();
        if objective.baggage > 0 {
            for train in [baggage.as_slice()]
                .into_iter()
                .chain(baggage.chunks(1))
                .filter(|train| !train.is_empty())
            {
                let names = self.battle.scenario.names(train);
                let _ = self.order(format!("{names} exit"))
                    || self.order(format!("{names} march to edge"))
                        && self.order(format!("{names} exit"));
            }
        }
        self.attack(tribe, 0);
        let mut parties = self.battle.parties(tribe);
        parties.sort_by_cached_key(|party| !party.iter().any(|&id| self.battle.is_general(id)));
        for party in parties {
            let idle = party.iter().all(|id| baggage.contains(id));
            if idle || !self.is_free(&party) || self.battle.base(party[0]).is_none() {
                continue;
            }
            let from = self.front(&party);
            let goal = self.goal(objective, from);
            if party.iter().any(|&id| self.battle.would_stray(id)) {
                self.urge_on(&party, goal);
                continue;
            }
            // Walls are warbands' work. The rest pass by, and screen them from the legion.
            let walls = self
                .battle
                .all_works()
                .map(|it| self.battle.walls(it))
                .find(|it| it.distance_to(goal) < CAUTION / 2);
            let screen = walls.map(|walls| {
                let aside = if from.0 < walls.centre.0 { -1 } else { 1 };
                walls.pose.point(aside * (walls.half + CAUTION), -walls.depth)
            });
            let (goal, short) = match screen {
                Some(screen) => (screen, CAUTION / 3),
                None => (goal, if self.is_timid(&party) { CAUTION } else { 0 }),
            };
            if !goal.within(short + short / 2, from) {
                self.advance(&party, goal, short);
            }
        }
    }

    fn is_timid(&self, party: &[Id]) -> bool {
        party.iter().all(|&id| self.battle.is_general(id) || self.battle.class(id) == Class::Psiloi)
    }

    /// The impetuous get one move for nothing, so they are ordered only to gain more ground.
    fn urge_on(&mut self, party: &[Id], goal: Point) {
        let distance = self.front(party).distance(goal);
        let least = self.battle.group_allowance(party, Going::Good) * 4 / 5;
        let gains = |after: &Battle| after.frontage(party).0.at.distance(goal) + least <= distance;
        let address = self.battle.address(party);
        if distance > CAUTION
            && !self.order_if(format!("{address} march to {}", coordinates(goal)), gains)
        {
            while self.order_if(format!("{address} ahead"), gains) {}
        }
    }

    /// Marches until about `short` of the goal, unless that gets the troops no nearer or no better faced.
    fn advance(&mut self, party: &[Id], goal: Point, short: i64) {
        let (front, _) = self.battle.frontage(party);
        let pace = self.battle.group_allowance(
            party,
            if self.battle.is_column(party) { Going::Road } else { Going::Good },
        );
        let moves = ((front.at.distance(goal) - short) / pace.max(1)).max(1);
        let order = format!(
            "{} march to {} for {moves} moves",
            self.battle.address(party),
            coordinates(goal)
        );
        self.order_if(order, |after| {
            let end = after.frontage(party).0;
            !end.at.within(20 * PACE, front.at) || turn(end.facing, front.facing).abs() >= 5
        });
    }

    fn defend(&mut self) {
        let magister = self.battle.scenario.magister;
        let is_marching =
            |&it: &CommandId| self.battle.listed(it).role.is_legion() && self.battle.is_fit(it);
        let mut legion: Vec<_> =
            self.battle.scenario.commands_of(Side::Romans).filter(is_marching).collect();
        if let Some(order) = allotment(&self.battle, &legion) {
            self.order(order);
        }
        legion.sort_by_cached_key(|&it| it != magister);
        for &command in &legion {
            if self.battle.own(command).is_ok() {
                self.lead_legion(command);
            }
            let poorest = legion
                .iter()
                .copied()
                .filter(|&it| it != magister)
                .min_by_key(|&it| self.battle.pips(it));
            if let Some(poorest) = poorest.filter(|_| command == magister) {
                self.order(format!(
                    "give {} to {}",
                    self.battle.pips(magister),
                    self.battle.listed(poorest).key
                ));
            }
        }
    }

    fn lead_legion(&mut self, command: CommandId) {
        self.attack(
            command,
            if self.battle.listed(command).role == Role::Magister { 4 } else { -6 },
        );
        for party in self.battle.parties(command) {
            if !self.is_free(&party)
                || party.iter().any(|&id| self.battle.is_busy(id) || self.battle.backs_a_fight(id))
            {
                continue;
            }
            let from = self.front(&party);
            let counters = self
                .battle
                .all_counters()
                .filter(|&it| self.battle.is_counter_on_table(it))
                .map(|it| self.battle.state.counters[it].at);
            let Some(enemy) = self
                .nearest_enemy(Side::Romans, from)
                .or_else(|| counters.min_by_key(|at| at.squared(from)))
            else {
                return;
            };
            let in_column = party.len() > 3 && self.battle.is_column(&party);
            let timid = self.is_timid(&party);
            if in_column && enemy.within(DEPLOY_AT, from) && self.form_line(&party, enemy) {
                let line = self.battle.party(party[0]);
                self.advance(&line, enemy, 0);
            } else if !timid || !enemy.within(CAUTION, from) {
                self.advance(
                    &party,
                    enemy,
                    if in_column || timid { DEPLOY_AT - CAUTION / 2 } else { 0 },
                );
            }
        }
    }

    fn form_line(&mut self, party: &[Id], enemy: Point) -> bool {
        let outside: Vec<Id> =
            party.iter().copied().filter(|&id| self.battle.base(id).is_some()).collect();
        let front = self.battle.frontage(party).0;
        let facing = front
            .turned(turn(front.facing, front.at.bearing(enemy)).clamp(-90, 90) / 15 * 15)
            .facing;
        let names = self.battle.scenario.names(&outside);
        [9, 8, 6, 4]
            .into_iter()
            .any(|files| self.order(format!("{names} form {files} facing {facing}")))
    }
}

/// Whether a charge's combats favour the charger, counting a death as three defeats and a general's
/// as nine.
fn is_promising(after: &Battle, troops: &[Id], edge: i64) -> bool {
    let mut after = after.clone();
    let combats = after.combats_of(troops);
    let worth = |contest: &Contest| {
        let odds = after.odds(contest);
        let harm = |place: usize| {
            let weight = if after.is_general(contest.fighters[place].id) { 9 } else { 3 };
            (odds.loses[place] + weight * odds.dies[place]) as i64
        };
        harm(1) - harm(0) - edge
    };
    combats.iter().map(worth).sum::<i64>() >= 0
}

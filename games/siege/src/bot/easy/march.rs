//! The bot's Movement Phase: every unit flows toward its goals, with ladders where a wall is in the way.

use std::sync::Arc;

use pbem_ruleset::Chance;

use crate::bot::marching::gain_over_wall;
use crate::orders::March;
use crate::rules::movement::route::BARRIER;
use crate::rules::movement::step::{Level, Mover, Spot};
use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Distances, Gait, Morale, Siege, Stance};

/// What a wall is reckoned to cost those who can scale it, in half points.
const SCALING: i32 = 22;

struct Plan {
    side: Side,
    scaling: i32,
    goals: Vec<Hex>,
    /// These two are for a garrison's Heavy Infantry and for the rest of it.
    centurion_goals: Vec<Hex>,
    ramparts: Vec<Hex>,
    /// The missile factors that the enemy could bring to bear on each hex.
    danger: Grid<i32>,
}

impl Plan {
    fn new(game: &Siege, side: Side) -> Self {
        let mut danger = Grid::filled(0);
        for (enemy, post) in game.on_map(side.enemy()).filter(|it| game.is_fresh(it.0)) {
            let range = game.kind(enemy).range();
            for &hex in
                game.map().hexes.iter().filter(|hex| (1..=range).contains(&hex.distance(post)))
            {
                danger[hex] += game.shot(enemy, post, hex).map_or(0, |shot| shot.0);
            }
        }
        let (goals, climbs) = match side {
            Side::Romans => (game.legion_objectives(), true),
            Side::Judeans => (game.judean_objectives(), game.scenario.file.special.judean_escalade),
        };
        let scaling = if climbs { SCALING } else { BARRIER };
        let (centurion_goals, ramparts) = (game.centurion_objectives(), game.ramparts());
        Self { side, scaling, goals, centurion_goals, ramparts, danger }
    }

    fn distances(&self, game: &Siege, mover: &Mover) -> Arc<Distances> {
        let unit = mover.units[0];
        let (goals, scaling) = match game.class(unit) {
            _ if game.is_centurion(unit) => (&self.centurion_goals, 2 * SCALING),
            _ if game.formation(unit).centurions => (&self.ramparts, BARRIER),
            Class::Cavalry => (&self.goals, BARRIER),
            _ => (&self.goals, self.scaling),
        };
        let own_way = matches!(mover.gait, Gait::Horse | Gait::Cauldron);
        let gait = if own_way { mover.gait } else { Gait::Foot };
        game.distances(goals.clone(), gait, self.side, scaling)
    }

    /// How much a unit dislikes the fire that a hex is under. The Judeans' losses come back.
    fn fear(&self, game: &Siege, unit: UnitId, hex: Hex) -> i32 {
        let needed = &game.scenario.file.fire.rows[&game.going(hex).row];
        let column =
            needed.iter().filter(|&&least| self.danger[hex] >= 2 * i32::from(least)).count();
        let weight = match game.class(unit) {
            _ if !game.is_fresh(unit) && game.class(unit) != Class::Artillery => 12,
            class if class.is_headquarters() => return 10 * self.danger[hex],
            class if class.is_engine() || self.side == Side::Judeans => 0,
            Class::Heavy | Class::Light => 2,
            Class::Cavalry => 12,
            _ => 6,
        };
        weight * column as i32
    }
}

pub(super) fn orders(game: &Siege, side: Side, chance: &mut Chance) -> Vec<String> {
    let plan = Plan::new(game, side);
    let distances = game.distances(plan.goals.clone(), Gait::Foot, side, plan.scaling);
    let mut units: Vec<UnitId> =
        game.units_of(side).filter(|&unit| game.check_free(unit).is_ok()).collect();
    units.sort_by_cached_key(|&unit| {
        let (class, distance) =
            (game.class(unit), game.hex_of(unit).map_or(i32::MAX, |hex| distances[hex]));
        (!class.is_engine(), class.is_headquarters(), distance)
    });
    let mut march = March::new(game);
    let mut orders = Vec::new();
    for &unit in &units {
        let spent = game.stance(unit) == Stance::Base
            && game.hex_of(unit).is_some_and(|hex| gain_over_wall(game, hex, &distances) <= 0);
        orders.extend(spent.then(|| march.unladder(unit)).flatten());
    }
    let clauses: Vec<String> =
        units.into_iter().filter_map(|unit| advance(&mut march, &plan, unit, chance)).collect();
    orders.extend((!clauses.is_empty()).then(|| format!("move {}", clauses.join(" and "))));
    orders.push("done".to_owned());
    orders
}

/// Whether a unit does more good where it is.
fn stays(game: &Siege, unit: UnitId) -> bool {
    let (class, side) = (game.class(unit), game.side_of(unit));
    let Some(hex) = game.hex_of(unit) else { return false };
    let enemy_within = |range| game.on_map(side.enemy()).any(|it| it.1.distance(hex) <= range);
    match class {
        _ if game.state.units[unit].spent > 0 => true,
        _ if class.is_engine() => {
            game.natural_facing(unit, hex) == Some(game.state.units[unit].facing)
        }
        Class::Artillery => {
            game.is_elevated(hex) || !game.is_fresh(unit) || enemy_within(game.kind(unit).range())
        }
        _ if game.morale(unit) >= Morale::Routed || game.holds_key_hex(unit, hex) => true,
        _ if game.is_pusher(unit) => game.engine_at(hex).is_some_and(|it| {
            game.battered_by(it).is_some()
                || game.natural_facing(it, hex).is_none() && game.is_crew(unit, it)
        }),
        _ if game.is_centurion(unit) => false,
        _ if game.formation(unit).centurions => {
            game.map().is_outer_wall(hex) && game.is_gate(hex) || game.ramparts().contains(&hex)
        }
        Class::Leader if side == Side::Judeans => {
            game.scenario.file.reserves.leader_dice > 0 && game.can_recruit(unit, hex)
        }
        _ => {
            side == Side::Judeans
                && game.map().is_outer_wall(hex)
                && game.is_elevated(hex)
                && game
                    .on_map(Side::Romans)
                    .any(|it| game.map().is_outside(it.1) && it.1.distance(hex) <= 4)
        }
    }
}

/// Moves one unit, and returns its part of the order.
fn advance(march: &mut March, plan: &Plan, unit: UnitId, chance: &mut Chance) -> Option<String> {
    let game = &march.game;
    if stays(game, unit) {
        return None;
    }
    let body = game.body_of(unit);
    let mover = game.mover(&body).ok()?;
    let distances = plan.distances(game, &mover);
    let (best, clause) =
        game.best_move(&mover, &game.reach(&mover), |spot, is_move, may_ladder| {
            let ladder = may_ladder && wants_ladders(game, spot.hex, &distances);
            let whim = if is_move { chance.below(2) as i32 } else { 0 };
            let burden = burden(game, &mover, spot, &distances) + plan.fear(game, unit, spot.hex);
            (burden - 8 * i32::from(ladder) + whim, ladder)
        })?;
    march.go(&body, best.path, best.face, best.then).ok()?;
    Some(clause)
}

fn wants_ladders(game: &Siege, hex: Hex, distances: &Distances) -> bool {
    gain_over_wall(game, hex, distances) >= SCALING - 8
        && game.map().around(hex).filter(|&it| game.has_stance(it, Stance::Base)).count() < 2
}

/// How bad a spot is to end in: mostly how far it is from the goals.
fn burden(game: &Siege, mover: &Mover, spot: Spot, distances: &Distances) -> i32 {
    let (unit, side, hex) = (mover.units[0], mover.side, spot.hex);
    let class = game.class(unit);
    let mut burden = distances[hex];
    if spot.level == Level::Aloft {
        let walls = game
            .map()
            .around(hex)
            .filter(|&wall| game.approach(unit, spot, wall).is_ok() && game.is_elevated(wall));
        burden = walls.map(|wall| distances[wall] + 6).min().unwrap_or(burden + 6);
    } else if game.is_bad_company(unit, hex) {
        burden += 6;
    }
    let friends = || game.stack(hex).filter(|&it| it != unit && game.side_of(it) == side);
    let fights =
        game.adjacent_enemies(hex, side).any(|enemy| game.approach(unit, spot, enemy).is_ok());
    if class.is_headquarters() {
        burden += 99 * i32::from(spot.level == Level::Aloft);
        burden += 30 * i32::from(!friends().any(|it| game.class(it).is_combat()));
        burden += 30
            * i32::from(game.adjacent_enemies(hex, side).next().is_some() || game.is_elevated(hex));
    } else if class.is_engine() {
        burden -= 4 * i32::from(game.natural_facing(unit, hex).is_some());
    } else if class == Class::Artillery {
        burden += 99
            * i32::from(
                game.terrain(hex).is_built() || game.adjacent_enemies(hex, side).next().is_some(),
            );
    } else if fights {
        burden -= game.strength(unit) + 1;
    }
    if side == Side::Romans && distances[hex] == 0 {
        burden += if friends().next().is_none() { -10 } else { 4 };
    }
    burden + 999 * i32::from(side == Side::Judeans && game.map().is_outside(hex))
}

//! The Movement Phase: each unit in turn tries every spot in its reach, and takes the best.

use pbem_ruleset::Chance;

use super::aims::Aims;
use super::temper::{GARRISON, JUDEANS, LEGION, Temper};
use super::ways::Ways;
use super::weighing::Scales;
use crate::bot::marching::gain_over_wall;
use crate::orders::March;
use crate::rules::movement::step::{Level, Spot};
use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, Side, Terrain, UnitId};
use crate::state::{Distances, Morale, Place, Siege, Stance};

/// The budget: after so many spots in one phase, the remaining units go by distance alone.
const MOST_WEIGHED: usize = 100_000;

/// For each of his units near a leader, and for each hex that a unit strays from its own.
const LEADING: i32 = 2;
const STRAYING: i32 = 8;
/// A Judean leader with Romans this near must not be alone, and that is what it is worth to join him.
const PERIL: u8 = 9;
const ESCORT: i32 = 250;

struct Search<'a> {
    aims: &'a Aims,
    scales: Scales<'a>,
    march: March,
    weighed: usize,
    /// How far each hex is from fresh enemy troops.
    ranges: Grid<u8>,
}

pub fn orders(game: &Siege, aims: &Aims, chance: &mut Chance) -> Vec<String> {
    let side = aims.side;
    let ways = Ways::new(game, side, if side == Side::Romans { &LEGION } else { &JUDEANS });
    let mut fields: Vec<Distances> =
        aims.duties.iter().map(|duty| ways.to(game, &duty.goals)).collect();
    if !aims.citadels.is_empty() {
        fields.push(Ways::new(game, side, &GARRISON).to(game, &aims.citadels));
    }
    let mut units = assign(game, aims, &fields);
    units.sort_by_cached_key(|&(unit, duty)| {
        let (class, distance) =
            (game.class(unit), game.hex_of(unit).map_or(0, |hex| fields[duty][hex]));
        let rank = match class {
            _ if class.is_engine() => 0,
            _ if class.is_headquarters() => 4,
            Class::Cavalry | Class::Artillery => 3,
            _ if game.is_centurion(unit) => 1,
            _ => 2,
        };
        (rank, distance)
    });
    let enemies =
        game.on_map(side.enemy()).filter(|it| game.is_fresh(it.0) && game.class(it.0).is_combat());
    let (scales, ranges) =
        (Scales::new(game, aims), game.map().ranges_from(enemies.map(|it| it.1)));
    let mut search = Search { aims, scales, march: March::new(game), weighed: 0, ranges };
    let (mut orders, mut clauses) = (Vec::new(), Vec::new());
    for &(unit, duty) in &units {
        let is_spent = game.stance(unit) == Stance::Base
            && game.hex_of(unit).is_some_and(|hex| !is_wanted(game, side, hex, &fields[duty]));
        orders.extend(is_spent.then(|| search.march.unladder(unit)).flatten());
    }
    for (unit, duty) in units {
        clauses.extend(search.advance(unit, &fields[duty], chance));
        search.scales.commit(&search.march.game, unit);
    }
    orders.extend((!clauses.is_empty()).then(|| format!("move {}", clauses.join(" and "))));
    orders.push("done".to_owned());
    orders
}

/// Gives each duty the units nearest to it. Returns each unit with the place of its field.
fn assign(game: &Siege, aims: &Aims, fields: &[Distances]) -> Vec<(UnitId, usize)> {
    let free = game.units_of(aims.side).filter(|&unit| game.check_free(unit).is_ok());
    let (garrison, mut rest): (Vec<UnitId>, Vec<UnitId>) =
        free.partition(|&it| game.formation(it).centurions && !aims.citadels.is_empty());
    let mut assigned: Vec<_> = garrison.into_iter().map(|unit| (unit, aims.duties.len())).collect();
    let last = aims.duties.len() - 1;
    for (at, duty) in aims.duties[..last].iter().enumerate() {
        rest.sort_by_cached_key(|&unit| {
            let is_fit = game.class(unit).is_infantry() && game.is_fresh(unit);
            let distance = game.hex_of(unit).map_or(0, |hex| fields[at][hex]);
            let is_holding = aims.side == Side::Romans
                && game.hex_of(unit).is_some_and(|it| game.terrain(it) == Terrain::BuiltUp);
            (!is_fit || is_holding, distance + 2 * game.strength(unit))
        });
        assigned.extend(rest.drain(..duty.units.min(rest.len())).map(|unit| (unit, at)));
    }
    assigned.extend(rest.into_iter().map(|unit| (unit, last)));
    assigned
}

/// Whether ladders still lead anywhere, and anyone is near to climb them.
fn is_wanted(game: &Siege, side: Side, hex: Hex, field: &Distances) -> bool {
    let may_climb = |(unit, at): (UnitId, Hex)| {
        at.distance(hex) <= 4
            && game.class(unit).is_infantry()
            && game.stance(unit) != Stance::Base
            && field[at] >= field[hex] - 6
    };
    gain_over_wall(game, hex, field) > 0 && game.on_map(side).any(may_climb)
}

impl Search<'_> {
    /// Whether a unit's place is settled without a search.
    fn stays(&self, unit: UnitId) -> bool {
        let game = &self.march.game;
        let Some(hex) = game.hex_of(unit) else { return false };
        match game.class(unit) {
            _ if game.state.units[unit].spent > 0 || game.morale(unit) >= Morale::Routed => true,
            class if class.is_engine() => {
                game.natural_facing(unit, hex) == Some(game.state.units[unit].facing)
            }
            Class::Artillery => {
                let has_target = || {
                    game.on_map(Side::Judeans).any(|it| game.shot_in_sight(unit, hex, it.1).is_ok())
                };
                game.is_elevated(hex)
                    || !game.is_fresh(unit)
                    || self.aims.turns_left < 4
                    || has_target()
            }
            _ if game.is_pusher(unit) => game
                .engine_at(hex)
                .is_some_and(|it| game.battered_by(it).is_some() && game.is_crew(unit, it)),
            Class::Leader => {
                let has_pool = game.units_of(Side::Judeans).any(|it| game.place(it) == Place::Pool);
                self.aims.side == Side::Judeans
                    && game.scenario.file.reserves.leader_dice > 0
                    && has_pool
                    && self.aims.turns_left > 1
                    && game.can_recruit(unit, hex)
                    && !self.is_unguarded(unit, hex)
            }
            _ => false,
        }
    }

    /// Whether a Judean leader in a hex would have Romans near, and no troops with him but `unit`.
    fn is_unguarded(&self, unit: UnitId, hex: Hex) -> bool {
        let game = &self.march.game;
        self.aims.side == Side::Judeans
            && !self.aims.has_last_word()
            && self.ranges[hex] <= PERIL
            && !game.stack(hex).any(|it| it != unit && game.class(it).is_combat())
    }

    /// Moves one unit, and returns its part of the order.
    fn advance(&mut self, unit: UnitId, field: &Distances, chance: &mut Chance) -> Option<String> {
        if self.stays(unit) {
            return None;
        }
        let game = &self.march.game;
        let body = game.body_of(unit);
        let mover = game.mover(&body).ok()?;
        let (reach, short, led) =
            (game.reach(&mover), self.short_of_houses(unit), self.led_by(unit));
        let chiefs = self.chiefs_of(unit);
        let temper = Temper::of(game, unit);
        let (has_budget, whim) = (self.weighed < MOST_WEIGHED, chance.below(64) as i32);
        let best = game.best_move(&mover, &reach, |spot, _, may_ladder| {
            let tiebreak = (whim * spot.hex.column() + spot.hex.row()) % 3;
            let mut value = self.progress(unit, spot, field) + tiebreak;
            if !has_budget {
                return (-value, false);
            }
            value += LEADING * led.iter().filter(|it| it.distance(spot.hex) <= 6).count() as i32;
            let leash = chiefs.iter().map(|it| it.distance(spot.hex)).min().unwrap_or(0);
            value -= STRAYING * (leash - 7).max(0);
            value += self.scales.weigh(game, unit, spot, &short);
            let ladder = may_ladder
                && temper.scaling.is_some()
                && gain_over_wall(game, spot.hex, field) >= temper.shortcut;
            (-value - i32::from(ladder) * (temper.ladder - 2 * game.strength(unit)), ladder)
        });
        self.weighed += reach.0.len();
        let (best, clause) = best?;
        self.march.go(&body, best.path, best.face, best.then).ok()?;
        Some(clause)
    }

    /// The areas that would have too few Roman houses without this unit.
    fn short_of_houses(&self, unit: UnitId) -> Vec<usize> {
        let game = &self.march.game;
        let is_held = |&hex: &Hex| {
            game.stack(hex)
                .any(|it| it != unit && game.side_of(it) == Side::Romans && game.is_fresh(it))
        };
        // A garrison has its citadels to keep.
        let houses = self
            .aims
            .houses
            .iter()
            .filter(|_| self.aims.citadels.is_empty() || !game.formation(unit).centurions);
        let short =
            houses.filter(|&&(area, want)| game.key_hexes(area).filter(is_held).count() < want);
        short.map(|it| it.0).collect()
    }

    /// Where the leaders are whose command a legion's unit needs.
    fn chiefs_of(&self, unit: UnitId) -> Vec<Hex> {
        let game = &self.march.game;
        if self.aims.side == Side::Judeans
            || game.formation(unit).centurions
            || !game.class(unit).is_combat()
        {
            return Vec::new();
        }
        let chiefs = game.on_map(Side::Romans).filter(|&(chief, _)| {
            game.class(chief).is_headquarters() && game.answers_to(unit, chief)
        });
        chiefs.map(|it| it.1).collect()
    }

    /// Where a leader's troops are.
    fn led_by(&self, chief: UnitId) -> Vec<Hex> {
        let game = &self.march.game;
        if !game.class(chief).is_headquarters() {
            return Vec::new();
        }
        let led = game
            .on_map(self.aims.side)
            .filter(|&(unit, _)| game.class(unit).is_infantry() && game.answers_to(unit, chief));
        led.map(|it| it.1).collect()
    }

    /// The worth of a spot by its distance from the goals, and by how it suits the unit's arm.
    fn progress(&self, unit: UnitId, spot: Spot, field: &Distances) -> i32 {
        let (game, hex) = (&self.march.game, spot.hex);
        let class = game.class(unit);
        let mut distance = field[hex];
        if spot.level == Level::Aloft {
            let walls = game
                .map()
                .around(hex)
                .filter(|&wall| game.is_elevated(wall) && game.approach(unit, spot, wall).is_ok());
            distance = walls.map(|wall| field[wall] + 4).min().unwrap_or(distance + 6);
        }
        let is_alone = || !game.stack(hex).any(|it| game.class(it).is_combat());
        let suits = match class {
            _ if class.is_headquarters() => {
                -40 * i32::from(is_alone()) - 200 * i32::from(spot.level == Level::Aloft)
            }
            _ if class.is_engine() => 30 * i32::from(game.natural_facing(unit, hex).is_some()),
            Class::Artillery => -300 * i32::from(game.terrain(hex).is_built()),
            // Horsemen cannot climb, and would block the foot of a wall.
            Class::Cavalry => {
                -60 * i32::from(game.map().around(hex).any(|it| game.is_elevated(it)))
            }
            _ => 0,
        };
        let has_leader = || game.stack(hex).any(|it| game.class(it).is_headquarters());
        let escort = match self.is_unguarded(unit, hex) && spot.level == Level::Plain {
            true if class.is_headquarters() => -ESCORT,
            true if class.is_combat() && has_leader() => ESCORT,
            _ => 0,
        };
        let is_garrison = game.formation(unit).centurions;
        let pull = match class {
            Class::Cavalry if game.hex_of(unit).is_some() => 0,
            Class::Artillery => Temper::of(game, unit).pull,
            // These follow where others have cleared the way.
            Class::Auxiliary if !is_garrison => 1,
            _ if class.is_headquarters() || !game.is_fresh(unit) => 1,
            _ => Temper::of(game, unit).pull,
        };
        suits + escort
            - pull * distance
            - 200 * i32::from(self.aims.side == Side::Judeans && game.map().is_outside(hex))
    }
}

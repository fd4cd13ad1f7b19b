//! What it is worth for one unit to end its move in a spot.

use std::cell::OnceCell;

use super::aims::{Aims, SUDDEN, worth};
use super::danger::{Danger, within};
use super::temper::Temper;
use crate::rules::combat::melee::Approach;
use crate::rules::movement::step::{Level, Spot};
use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, Terrain, UnitId};
use crate::state::{Siege, Stance};

/// How far bows and javelins are reckoned to carry.
const BOWSHOT: i32 = 4;

/// For being the first fresh Roman in a house that is wanted, and the same as the end nears.
const HOUSE: i32 = 140;
const LAST_HOUSE: i32 = 200;

pub struct Scales<'a> {
    aims: &'a Aims,
    danger: Danger,
    /// The melee strength, in halves, and the fire factors already brought to bear on each enemy hex.
    pressed: Grid<[i32; 2]>,
    /// What the enemy in each hex is worth, with the hex.
    prize: Grid<i32>,
    /// The enemy hexes in sight of each hex.
    views: Grid<OnceCell<Vec<Hex>>>,
}

/// The target that a unit would have from a spot, the weight that it would add, and the gain.
#[derive(Clone, Copy)]
struct Threat {
    target: Hex,
    weight: i32,
    gain: i32,
}

/// What a unit adds to the holding of a post: most if it is the first there.
pub fn post_worth(game: &Siege, aims: &Aims, unit: UnitId, hex: Hex) -> i32 {
    if aims.hold[hex] == 0 || !game.class(unit).is_combat() {
        return 0;
    }
    let others = game.stack(hex).filter(|&it| it != unit && game.class(it).is_combat());
    let held: i32 = others.map(|it| 3 + game.strength(it)).sum();
    let own = 3 + game.strength(unit);
    let share = |strength: i32| 140 * strength / (strength + 6);
    aims.hold[hex] * (share(held + own) - share(held)) / 100
}

impl<'a> Scales<'a> {
    pub fn new(game: &Siege, aims: &'a Aims) -> Self {
        let (side, mut prize) = (aims.side, Grid::filled(0));
        for hex in game.occupied_hexes(side.enemy()) {
            prize[hex] =
                aims.stake[hex] + game.stack(hex).map(|unit| worth(game, unit)).sum::<i32>();
        }
        Self {
            aims,
            danger: Danger::new(game, side),
            pressed: Grid::filled([0; 2]),
            prize,
            views: Grid::filled(OnceCell::new()),
        }
    }

    /// `short` are the areas that want more Roman houses, if this unit holds none.
    pub fn weigh(&self, game: &Siege, unit: UnitId, spot: Spot, short: &[usize]) -> i32 {
        let (hex, is_aloft, class) = (spot.hex, spot.level == Level::Aloft, game.class(unit));
        let friends = || game.stack(hex).filter(|&it| it != unit && game.class(it).is_combat());
        let strength = game.strength(unit) + friends().map(|it| game.strength(it)).sum::<i32>();
        let shared = 1 + friends().count() as i32;
        let temper = Temper::of(game, unit);
        let risk = temper.fear_of_fire * self.danger.of_fire(game, unit, hex, is_aloft) * 2
            / (1 + shared)
            + temper.fear_of_melee * self.danger.of_melee(game, hex, strength);
        let mut value =
            if self.aims.has_last_word() { 0 } else { -worth(game, unit) * risk / 10_000 };
        if !is_aloft && game.is_bad_company(unit, hex) {
            value -= temper.clash;
        }
        if !game.is_fresh(unit) {
            let helps = |it: UnitId| {
                it != unit
                    && game.is_fresh(it)
                    && (game.is_centurion(it) || game.class(it).is_headquarters())
            };
            let posted = if self.aims.hold[hex] < SUDDEN {
                post_worth(game, self.aims, unit, hex) / 2
            } else {
                0
            };
            return 2 * value + posted + 30 * i32::from(game.stack(hex).any(helps));
        }
        value += post_worth(game, self.aims, unit, hex);
        let is_wanted = game.terrain(hex) == Terrain::BuiltUp
            && game.map().area_at(hex).is_some_and(|it| short.contains(&it));
        if is_wanted && !is_aloft && !friends().any(|it| game.is_fresh(it)) {
            value += if self.aims.turns_left <= 1 { LAST_HOUSE } else { HOUSE };
        }
        if class.is_combat() {
            value +=
                self.melee(game, unit, spot).map_or(0, |it| it.gain * temper.love_of_melee / 100);
        }
        let will_fire = !self.aims.has_last_word();
        value
            + self
                .shot(game, unit, spot)
                .filter(|_| will_fire)
                .map_or(0, |it| it.gain * temper.love_of_fire / 100)
    }

    /// Notes what a unit that has moved will attack, so that others do not pile on to no purpose.
    pub fn commit(&mut self, game: &Siege, unit: UnitId) {
        let Some(spot) =
            game.spot_of(unit).filter(|_| game.is_fresh(unit) && game.stance(unit) != Stance::Base)
        else {
            return;
        };
        for (arm, threat) in
            [self.melee(game, unit, spot), self.shot(game, unit, spot)].into_iter().enumerate()
        {
            if let Some(Threat { target, weight, .. }) = threat {
                self.pressed[target][arm] += weight;
            }
        }
    }

    /// A share of the prize, by how much of what would make sure of it this `weight` brings.
    fn share(&self, target: Hex, arm: usize, weight: i32, enough: i32) -> Threat {
        let (pressed, enough) = (self.pressed[target][arm], enough.max(1));
        let useful = weight.min(enough - pressed).max(weight / 8);
        Threat { target, weight, gain: self.prize[target] * useful / enough }
    }

    fn melee(&self, game: &Siege, unit: UnitId, spot: Spot) -> Option<Threat> {
        let threat = |target| {
            let halves = match game.approach(unit, spot, target).ok()? {
                Approach::Level | Approach::Above => 2,
                Approach::Ramp => 4,
                _ => 1,
            };
            let defence: i32 = game.stack(target).map(|it| game.strength(it)).sum();
            let odds = 5 + i32::from(game.stack(target).any(|it| game.is_fresh_heavy(it)))
                - i32::from(game.is_centurion(unit));
            let enough = 2 * odds * defence * i32::from(game.going(target).defence.unwrap_or(1));
            Some(self.share(target, 0, halves * game.strength(unit), enough))
        };
        game.adjacent_enemies(spot.hex, self.aims.side).filter_map(threat).max_by_key(|it| it.gain)
    }

    fn shot(&self, game: &Siege, unit: UnitId, spot: Spot) -> Option<Threat> {
        let (kind, from, side) = (game.kind(unit), spot.hex, self.aims.side);
        if kind.range() == 0 || spot.level == Level::Aloft || game.class(unit) == Class::Artillery {
            return None;
        }
        let view = self.views[from].get_or_init(|| {
            let range = if game.is_night() { 1 } else { BOWSHOT };
            within(game, from, range)
                .filter(|&hex| game.is_target(hex, side) && game.sight(from, hex).is_some())
                .collect()
        });
        let threat = |&target: &Hex| {
            let range = from.distance(target);
            let rocks = (range == 1 && game.terrain(from).height() > game.terrain(target).height())
                .then_some(kind.rocks);
            let factors = kind
                .fire
                .iter()
                .find(|band| range <= band[0].into())
                .map(|band| band[1])
                .or(rocks)?;
            let enough = game.scenario.file.fire.rows[&game.going(target).row].last()?;
            Some(self.share(target, 1, factors.into(), i32::from(*enough) + 2))
        };
        view.iter().filter_map(threat).max_by_key(|it| it.gain)
    }
}

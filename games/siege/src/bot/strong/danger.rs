//! What the enemy could do to a unit in each hex before it moves again.

use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, Row, Side, UnitId};
use crate::state::Siege;

/// How far off, in hexes, troops are reckoned to threaten a melee.
const CHARGE: i32 = 3;

pub struct Danger {
    /// In quarters of a factor. A firer with many targets counts for less against each.
    fire: Grid<i32>,
    /// The melee strength nearby.
    troops: Grid<i32>,
}

/// The hexes of the map within `range` of `centre`, without it.
pub fn within(game: &Siege, centre: Hex, range: i32) -> impl Iterator<Item = Hex> {
    let near = (-range..=range).flat_map(move |across| {
        (-range..=range)
            .filter_map(move |down| Hex::new(centre.column() + across, centre.row() + down))
    });
    near.filter(move |&hex| (1..=range).contains(&hex.distance(centre)) && game.map().has(hex))
}

impl Danger {
    pub fn new(game: &Siege, side: Side) -> Self {
        let (mut fire, mut troops) = (Grid::filled(0), Grid::filled(0));
        for (enemy, post) in game.on_map(side.enemy()).filter(|it| game.is_fresh(it.0)) {
            let range =
                if game.fire_bar(enemy, post).is_none() { game.kind(enemy).range() } else { 0 };
            let shots = within(game, post, range)
                .filter_map(|hex| Some((hex, game.shot(enemy, post, hex).ok()?.0)));
            let shots: Vec<(Hex, i32)> = shots.collect();
            let targets =
                shots.iter().filter(|it| game.occupant(it.0) == Some(side)).count() as i32;
            shots
                .into_iter()
                .for_each(|(hex, factors)| fire[hex] += 12 * factors / (3 + targets.min(6)));
            if game.class(enemy).is_combat() {
                within(game, post, CHARGE).for_each(|hex| troops[hex] += game.strength(enemy));
            }
        }
        Self { fire, troops }
    }

    /// In hundredths of the unit.
    pub fn of_fire(&self, game: &Siege, unit: UnitId, hex: Hex, is_aloft: bool) -> i32 {
        if self.fire[hex] == 0 {
            return 0;
        }
        let chart = &game.scenario.file.fire;
        let row = match game.engine_at(hex) {
            Some(_) => Row::BuiltUp,
            None if is_aloft => Row::Clear,
            None => game.going(hex).row,
        };
        let column = chart.rows[&row]
            .iter()
            .filter(|&&least| self.fire[hex] >= 4 * i32::from(least))
            .count() as i32;
        let modifier = match game.class(unit) {
            Class::Heavy => chart.modifiers.heavy_infantry,
            Class::Militia => chart.modifiers.militia,
            _ => 0,
        };
        let disruption = if game.is_fresh(unit) && !game.counter(unit).brittle { 45 } else { 100 };
        let harm = |face: i32| {
            let effect = chart
                .results
                .read(face + i32::from(modifier) - i32::from(chart.lowest_roll), column - 1);
            (disruption * effect.disrupted + 100 * effect.eliminated).min(100) as i32
        };
        if column == 0 { 2 } else { (1..=6).map(harm).sum::<i32>() / 6 }
    }

    /// The same, where `strength` would defend the hex.
    pub fn of_melee(&self, game: &Siege, hex: Hex, strength: i32) -> i32 {
        let height = if game.is_elevated(hex) { 2 } else { 1 };
        let defence = strength.max(1) * i32::from(game.going(hex).defence.unwrap_or(1)) * height;
        (6 * self.troops[hex] / defence).min(70)
    }
}

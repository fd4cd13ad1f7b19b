//! How each kind of army weighs ground, danger and the chance of a blow. The figures were tuned in
//! games between bots.

use crate::scenario::{Side, UnitId};
use crate::state::Siege;

pub struct Temper {
    /// For each half point nearer the goals.
    pub pull: i32,
    /// These four are in hundredths of the loss or the gain expected.
    pub fear_of_fire: i32,
    pub fear_of_melee: i32,
    pub love_of_fire: i32,
    pub love_of_melee: i32,
    /// Against stacking with those who spoil its fighting.
    pub clash: i32,
    /// For raising ladders, where the wall saves at least `shortcut` half points.
    pub ladder: i32,
    pub shortcut: i32,
    /// What a wall is reckoned to cost, in half points, if it will use ladders.
    pub scaling: Option<i32>,
    /// In half points: for passing friends, and for each four points of an enemy's defence.
    pub crowd: i32,
    pub enemy: i32,
}

pub const LEGION: Temper = Temper {
    pull: 3,
    fear_of_fire: 140,
    fear_of_melee: 90,
    love_of_fire: 100,
    love_of_melee: 100,
    clash: 40,
    ladder: 28,
    shortcut: 7,
    scaling: Some(12),
    crowd: 2,
    enemy: 5,
};

pub const GARRISON: Temper = Temper {
    pull: 5,
    fear_of_fire: 60,
    fear_of_melee: 40,
    love_of_fire: 80,
    love_of_melee: 80,
    clash: 60,
    ladder: 0,
    shortcut: 0,
    scaling: None,
    crowd: 1,
    enemy: 2,
};

pub const JUDEANS: Temper = Temper {
    pull: 2,
    fear_of_fire: 60,
    fear_of_melee: 40,
    love_of_fire: 200,
    love_of_melee: 200,
    clash: 30,
    ladder: 18,
    shortcut: 10,
    scaling: Some(18),
    crowd: 3,
    enemy: 1,
};

impl Temper {
    pub fn of(game: &Siege, unit: UnitId) -> &'static Self {
        match game.side_of(unit) {
            Side::Judeans => &JUDEANS,
            Side::Romans if game.formation(unit).centurions => &GARRISON,
            Side::Romans => &LEGION,
        }
    }
}

//! The four sides of a map or a wall.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compass {
    North,
    East,
    South,
    West,
}

impl Compass {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn facing(self) -> i64 {
        self as i64 * 90
    }

    pub fn word(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

//! The two sides.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Barbarians,
    Romans,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Barbarians, Self::Romans];

    /// Its name in the log.
    pub fn key(self) -> &'static str {
        ["barbarians", "romans"][self as usize]
    }

    pub fn adjective(self) -> &'static str {
        ["Barbarian", "Roman"][self as usize]
    }

    pub fn enemy(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}s", self.adjective())
    }
}

//! The two sides, and the phases of each one's turn.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Romans,
    Judeans,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Romans, Self::Judeans];

    pub fn enemy(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// As a seat names it.
    pub fn name(self) -> &'static str {
        ["romans", "judeans"][self as usize]
    }

    pub fn adjective(self) -> &'static str {
        ["Roman", "Judean"][self as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}s", self.adjective())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Rally,
    Fire,
    Movement,
    Melee,
}

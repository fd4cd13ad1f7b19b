//! Two rulesets that leave the game's own rules to its players: dice and cards alone, and the same with pieces.

pub mod open;
pub mod table;

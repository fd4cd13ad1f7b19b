//! Replay: seats, the move, asks, seals and offers.

mod chance;
mod dice;
pub(crate) mod ruleset;
mod story;

pub use chance::Chance;
pub(crate) use dice::{Dice, Throw};
pub(crate) use story::Story;
pub use story::{Line, Losses, Working};

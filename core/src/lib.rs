//! The core of pbem.

mod game;
mod refusal;
mod rules;

pub use game::Chance;
pub use refusal::Refusal;
pub use rules::scenario::Scenario;

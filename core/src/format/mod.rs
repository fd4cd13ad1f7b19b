//! The format as `docs/format.md` has it: lines, events, their bodies, and the verdicts on them.

pub(crate) mod body;
pub(crate) mod cards;
pub(crate) mod event;
mod kinds;
pub(crate) mod note;
mod slip;
pub(crate) mod text;
pub(crate) mod time;
mod verdict;

pub use kinds::Kind;
pub use slip::Slip;
pub use verdict::{Fault, Verdict};

//! Judging logs: verdicts, and how two copies stand to each other.

mod compare;
mod proof;
mod verdict;

pub use compare::{Fork, Relation, compare};
pub use proof::{judge, proof};
pub use verdict::{Fault, Verdict};

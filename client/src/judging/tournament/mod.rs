//! A tournament: the director's signed decisions, and the games that they start.

pub mod checking;
mod decisions;
mod directing;
mod following;
mod pairing;
pub mod progress;
pub mod ratings;
mod record;
mod restoring;
mod results;
pub mod roster;
mod rounds;
mod site;
pub mod standings;
#[cfg(test)]
mod tests;
mod watching;

pub use decisions::{Award, Bids, Decision, Entry, Round, Terms, end_of_day};
pub use directing::Papers;
pub use pairing::Wishes;
pub use pbem_pairing::System;
pub use record::{RECORD, Tournament};
pub use restoring::Remains;

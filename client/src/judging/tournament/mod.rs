//! A tournament: the director's signed decisions, and the games that they start.

pub mod addresses;
pub mod checking;
mod directing;
mod pairing;
pub mod progress;
pub mod ratings;
mod record;
mod restoring;
mod rounds;
mod site;
pub mod standings;
#[cfg(test)]
mod tests;

pub use directing::{Papers, Wishes};
pub use record::{Decision, RECORD, Round, System, Terms, Tournament};
pub use restoring::Remains;

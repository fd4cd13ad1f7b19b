//! What a player does, each written once for the commands, the page and the demo.
//!
//! Whatever changes a home is a method of a [`LockedHome`](crate::records::LockedHome).

mod addresses;
mod bots;
mod branches;
mod deputies;
mod drafting;
mod enclosures;
mod gaps;
mod importing;
mod inviting;
mod keys;
mod moving_over;
mod overtaken;
mod races;
mod received;
mod receiving;
mod seats;
mod sending;
mod slips;
mod spare;
mod starting;
#[cfg(test)]
mod tests;
mod unpacking;
mod vlogs;
mod windows;

pub use deputies::Commission;
pub use inviting::{Conditions, invite};
pub use received::{Arrival, Received};
pub(crate) use receiving::{CLUBS_BRANCH, CLUBS_COPY};
pub use seats::Taken;
pub use starting::Started;
pub use vlogs::LogTaken;

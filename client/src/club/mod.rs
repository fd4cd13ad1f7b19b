//! A player's dealings with a club: an optional server that keeps logs and answers for dice.
//!
//! Nothing that it says is believed. Its logs are received like any that come by mail.

mod calling;
mod hearing;
mod leaving;
mod links;
pub mod receipts;
mod sheets;
mod silence;
pub mod wire;

pub use calling::Errand;
pub use links::Linked;

pub use crate::parcels::club_link::is_alone as is_link;

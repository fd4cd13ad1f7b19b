//! Bytes to logs and back: files, saved mail, zips and pasted text.
//!
//! [`wrapping::unwrap`] finds the logs in a file of any kind. [`letter::Letter`] and [`block::write`]
//! wrap one to go.

pub mod archived;
pub mod block;
pub mod club_link;
mod containers;
mod envelope;
mod kinds;
pub mod letter;
pub mod link;
pub mod mime;
mod parcel;
mod pasted_log;
pub mod plain;
mod readings;
pub mod request;
mod scanners;
pub mod stitch;
pub mod unread;
mod unzip;
mod walk;
pub mod wording;
pub mod wrapping;

pub use parcel::{Parcel, Unwrapped};

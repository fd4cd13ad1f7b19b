//! The chain of events, and replaying it.

mod chain;
mod precheck;
mod replay;
mod sequels;
mod sighting;
mod signing;
mod snapshot;
mod timeline;

pub(crate) use chain::OLDEST_SLIP;
pub use chain::{Entry, Log};
pub use replay::{Replay, Skim};
pub use timeline::Timeline;

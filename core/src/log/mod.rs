//! The file: its lines, their canonical form, and the chain that joins them.

pub(crate) mod body;
mod chain;
pub(crate) mod event;
pub(crate) mod json;
mod precheck;
mod replay;
mod snapshot;
pub(crate) mod text;
pub(crate) mod time;
mod timeline;

pub use chain::{Entry, Log};
pub use replay::{Replay, Skim};
pub use timeline::Timeline;

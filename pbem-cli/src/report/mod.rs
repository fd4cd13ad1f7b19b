//! Games in words, as lines of text.

pub mod clock;
pub mod explanation;
pub mod finding;
pub mod luck;
pub mod parting;
pub mod position;
pub mod printable;
pub mod standing;
pub mod story;

//! Games in words, as lines of text.

pub mod finding;
pub mod position;
pub mod standing;
pub mod story;

//! Games as a player or a judge is shown them: in words, and as data for a page.

pub mod cards;
pub mod clock;
pub mod explanation;
pub mod finding;
pub mod gathering;
pub mod luck;
pub mod parting;
pub mod parts;
pub mod position;
pub mod printable;
pub mod shown;
pub mod status;
pub mod story;

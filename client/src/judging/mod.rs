//! Many games at once: a folder's logs, an archive's pages, a tournament's pairings and standings.

pub mod archive;
pub mod beside;
pub mod inquiry;

pub mod standings;
pub mod starter;
pub mod summary;
pub mod survey;
pub mod tournament;

pub use pbem_pairing::lists as pairings;

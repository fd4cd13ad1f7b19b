//! VASSAL's files as they are stored, before anything in them has a meaning.

pub mod gallery;
pub mod html;
pub mod package;
pub mod picture;
pub mod saved;
pub mod sequence;
pub mod symbols;
pub mod xml;

//! Fire, melee and battering, and what follows from their results.

mod advance;
mod aim;
mod breach;
mod fire;
mod losses;
pub mod melee;
pub mod odds;
pub mod retreat;
pub mod roll;
mod sight;

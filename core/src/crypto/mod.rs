//! Keys and cards, dice and seals: the format's formulas over other people's primitives.

pub(crate) mod deck;
mod deputy;
pub(crate) mod faces;

mod keys;
mod notes;
pub(crate) mod seal;
pub(crate) mod vrf;
mod words;

pub use deputy::{Deputy, DeputyCard};
pub(crate) use keys::Signatory;
pub use keys::{Key, KeyCard};
pub(crate) use pbem_ruleset::hash;
pub use pbem_ruleset::{Chance, Hash, Hex};

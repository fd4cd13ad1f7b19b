//! The open table: no rules, only dice, named tables and cups. The players do the rest.

mod orders;
mod rules;
mod scenario;
mod scene;
mod state;
#[cfg(test)]
mod tests;

use pbem_ruleset::{Bot, Rulebook, Shipped};

pub use self::scenario::Scenario;
pub(crate) use self::scenario::{read_decks, translate};
pub use self::state::OpenTable;

pub const RULEBOOK: Rulebook = Rulebook {
    first_format: 1,
    is_enforced: false,
    decks: Some(read_decks),
    read_file: scenario::read_file,
    doubts: |data| Scenario::read(data).map(|scenario| scenario.doubts()).unwrap_or_default(),
    shipped: &[
        Shipped {
            name: "snow-tables",
            text: include_str!("scenario/snow-tables.toml"),
            hashes: &["05e08093e3d006f9cd03b178e3b2127af68495e08cb164be0aa2de08a70f9320"],
        },
        Shipped {
            name: "siege-tables",
            text: include_str!("scenario/siege-tables.toml"),
            hashes: &["6100a12cf276f6de492f41bd7ee35934509b67a5b5c804e702781d9b3507dd8c"],
        },
    ],
    ..Rulebook::new("open", 1, |setup| Ok(Box::new(OpenTable::start(setup)?)))
};

/// A bot needs rules to play by.
impl Bot for OpenTable {}

//! The table: maps, pieces and cards for any game, with the open table's dice. It enforces only
//! who may see and touch what.

mod orders;
mod rules;
mod scenario;
mod scene;
mod state;

use pbem_ruleset::{Bot, Rulebook, Shipped};

pub use self::scenario::{Definition, Kit, Map, Scenario, Spot, Values, values};
use self::state::Table;

/// The way between the table and a module's commands.
pub mod stage {
    pub use super::orders::{Heading, Player};
    pub use super::scenario::stage::*;
}

pub const RULEBOOK: Rulebook = Rulebook {
    is_enforced: false,
    decks: Some(super::open::read_decks),
    pictures: scenario::pictures,
    sides: |data, players| {
        Ok(Scenario::read(data)?.sides.iter().cycle().take(players).cloned().collect())
    },
    read_file: scenario::read_file,
    manual: Some(include_str!(concat!("../../", env!("CARGO_PKG_README")))),
    shipped: &[Shipped {
        name: "mill-ford",
        text: include_str!("scenario/mill-ford.toml"),
        hashes: &[
            "cf7c5be01a97608968ad7d1a2fd8db7eb8ad277e5f4d10e98211219a7f6e1540",
            "c2006bc2e81d4633db48365cab17bbfdaf2b2a8e4531dfad1bec76a0526a7fd2",
            "64ecc2f758b39f1cbecd637153cb7abf68167391b85fd664deb0e9ad4c1e04f7",
        ],
    }],
    ..Rulebook::new("table", 2, |setup| Ok(Box::new(Table::start(setup)?)))
};

/// A bot needs rules to play by.
impl Bot for Table {}

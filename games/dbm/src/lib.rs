//! De Bellis Multitudinis, with the special rules of Blood on the Snow.

mod bot;
mod orders;
mod rules;
mod scenario;
mod scene;
mod state;
#[cfg(test)]
mod tests;

use pbem_ruleset::{Rulebook, Shipped};

use self::scenario::{departures, sides};
use self::state::Battle;

pub const RULEBOOK: Rulebook = Rulebook {
    first_format: 1,
    sides,
    departures,
    manual: Some(include_str!(concat!("../", env!("CARGO_PKG_README")))),
    lesson: Some(("barbarians", include_str!("scenario/lesson.toml"))),
    shipped: &[Shipped {
        name: "blood-on-the-snow",
        text: include_str!("scenario/blood-on-the-snow.toml"),
        hashes: &[
            "61fbb7617d14b252b45cd36d444edb8c1ad304504cd1bba1af57dcb2cf80af32",
            "86337eebfb5bdba553bbcfee7620d9b9bc3d804a9c09ef72fb122c189259bb57",
            // The same, with `legion` and `relief` chosen as they are now by default.
            "c9383bf7cc18d83607bc5a24ff8ed2f2a9a6b13630d90e0520bb0cebc42602d1",
            "6a4043375e8fb1f1e6439bb892010d5145768f2c4681cf2ab3c58f2eea753fa1",
        ],
    }],
    ..Rulebook::new("dbm", 3, |setup| Ok(Box::new(Battle::new(setup)?)))
};

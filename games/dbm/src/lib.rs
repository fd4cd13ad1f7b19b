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
            // The same, with each choice made as it now is by default.
            "346624976cc981df57c231cc5b48c61a70e2d8a864ee23f380f2e0050ce1c022",
            "f3be3d12042c07e7c75e9efa0970db080dbdafbe002d845243a465f2cf1a8abc",
        ],
    }],
    ..Rulebook::new("dbm", 3, |setup| Ok(Box::new(Battle::new(setup)?)))
};

//! The Siege of Jerusalem: a hex-and-counter game for two, Romans against Judeans.

mod bot;
mod orders;
mod rules;
mod scenario;
mod scene;
mod state;
#[cfg(test)]
mod tests;

use pbem_ruleset::{Rulebook, Shipped};

use self::rules::two_players;
use self::scenario::Side;
use self::state::Siege;

pub const RULEBOOK: Rulebook = Rulebook {
    first_format: 1,
    sides: |_, players| match players {
        2 => Ok(Side::BOTH.map(|side| side.name().to_owned()).to_vec()),
        _ => Err(two_players()),
    },
    departures: scenario::departures,
    manual: Some(include_str!(concat!("../", env!("CARGO_PKG_README")))),
    lesson: Some(("romans", include_str!("scenario/lesson.toml"))),
    shipped: &[
        Shipped {
            name: "rebellion",
            text: include_str!("scenario/rebellion.toml"),
            hashes: &[
                "47b51d52bc7be9d92bdf5f0db728c677378d57e1b4723114da31c75e6be4e019",
                "79ec123093980de6e70a92ae6cc3c2653fc4d403439743cee2cc26508b4ef7f3",
                "03b029c96f0ace981dcb9dcbf76c5a94e53fcbf23aa37e9877f81a16159dd3db",
            ],
        },
        Shipped {
            name: "delayed-rebellion",
            text: include_str!("scenario/delayed-rebellion.toml"),
            hashes: &[
                "70f11090424205b78fba2bec0d8db6321205521870a370bcd521767d58c408af",
                "fc1929c8b0d9152851895221b491c7436eb0a53ef0ae39f9cc9bdb0b52d11d1e",
                "267c349e63dbf03cc8a90851c6f6a3f7d4540071d453bb7d45a24dcfd0b47c40",
            ],
        },
        Shipped {
            name: "first-assault",
            text: include_str!("scenario/first-assault.toml"),
            hashes: &[
                "e2f48bdec5aa7d97cbdb03958a07ad281eaf195fa2bf29874f747048b3eda35f",
                "463056eaa000483cefc7e62f74c71e2909724bf7424dbc85d0cafd53484ad924",
                // The same, with `forts` chosen as it is now by default.
                "ee11b31fb01ff706e033a1fe5a95eab48bf35cfb28267c7b7a11253d89f8705e",
                "975d67a0a8d33210d0cc10e5cf21b5de516c8fb4b1c58a98d449bf90b25c099a",
            ],
        },
    ],
    ..Rulebook::new("siege", 3, |setup| Ok(Box::new(Siege::start(setup)?)))
};

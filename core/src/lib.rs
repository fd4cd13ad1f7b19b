//! The signed log, the dice and the secrets of pbem, a play-by-email wargame engine.
//!
//! This crate touches no file, network or clock, and has no randomness of its own.
//!
//! | To | Start from |
//! |---|---|
//! | Check a file | [`Log::verify`]; [`judge`] takes proof files too, and [`Replay`] tells the story |
//! | Read a game | [`Log::game`] and [`Log::entries`] |
//! | Settle a dispute | [`compare`], [`explain`] and [`luck`] |
//! | Play | [`Invitation::sign`], [`Turn::begin`] and [`Log::answer`] |
//!
//! What is documented here keeps working in every later version, though sentences meant for people
//! may be reworded. Hidden items serve the `pbem` program of the same version, and may change.
//!
//! ```
//! use pbem_core::{Chance, Invitation, Invited, Key, Log, Player, Scenario, Turn, Viewer};
//!
//! // A real program takes each `Chance` from the operating system.
//! let mut chance = Chance::new([1; 32]);
//! let (alice, bob) = (Key::generate(&mut chance), Key::generate(&mut chance));
//! let now = 1_800_000_000;
//!
//! let mut seats = vec![Invited::new("alice"), Invited::new("bob")];
//! seats[0].card = Some(alice.card());
//! let log = Invitation::new("Ice", Scenario::bare(), seats).sign(&alice, now, &mut chance)?;
//!
//! // Bob joins and asks for a roll, which only Alice's key can answer.
//! let mut turn = Turn::begin(&log, Player::new("bob", bob.card(), Viewer::default()), chance)?;
//! turn.roll("2d6", Some("ice test"), false, false)?;
//! let log = turn.sign(log, &bob, None, now)?.answer(&alice, now)?;
//!
//! // Anyone can check the file, with no key.
//! let checked = Log::verify(log.text().as_bytes())?;
//! assert_eq!((checked.game().rolls(), checked.game().next()), (1, Some("alice")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod audit;
mod crypto;
mod format;
mod game;
mod json;
mod log;
mod scenarios;
#[cfg(test)]
mod tests;
mod turn;

pub use audit::{
    ExplainedRoll, Explanation, Fork, Hidden, Luck, Race, Relation, compare, explain, judge, luck,
    proof,
};
pub use crypto::{Chance, Hash, Hex, Key, KeyCard};
pub use format::body::{Attachment, Decision, DiceFrom, Dropped, Substitute, Terms};
pub use format::{Fault, Kind, Verdict};
pub use game::{Awaited, Game, Remark, Seat, SecretView, Viewer};
pub use log::{Entry, Log, Replay};
#[doc(hidden)]
pub use pbem_ruleset::Lack;
pub use pbem_ruleset::{
    Advice, Choice, Clock, Hint, Level, Line, Losses, Outcome, Refusal, Section, Working,
};
pub use scenarios::file::{Provenance, Scenario};
pub use turn::{Invitation, Invited, Player, Turn};
#[doc(hidden)]
pub use {
    crypto::{Deputy, DeputyCard},
    format::{Slip, text::decode, time::spell as spell_time},
    game::decks::{CardRecord, CardTable, Leave, UnlockRequest},
    game::{Names, Sight},
    log::{Skim, Timeline},
    pbem_ruleset::pointing::{Aim, Handling, Menu, NamedRoll, Pieces, Pointer, Selection},
    pbem_ruleset::{CardView, OwnCopy, PileView, advice, scene},
    scenarios::departures::HouseRule,
    turn::{CardOrder, Draft, FoulProof},
};

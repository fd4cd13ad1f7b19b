//! All that the rest of the program knows of a ruleset before a game has been laid out.

use std::collections::BTreeMap;

use serde_json::Value;

use super::deck::Deck;
use super::{Ruleset, Setup};
use crate::{Hash, Refusal};

type Start = fn(&Setup) -> Result<Box<dyn Ruleset>, Refusal>;
type ReadDecks = fn(scenario: &Value) -> Result<BTreeMap<String, Deck>, Refusal>;
type ListPictures = fn(scenario: &Value) -> Vec<(String, Option<Hash>)>;

/// A ruleset as this version has it.
pub struct Rulebook {
    /// Its name in event 0.
    pub rules: &'static str,
    /// The revision that a new game takes. Every earlier one replays and plays on.
    pub revision: i64,
    /// Validates and bounds the set-up, then lays out the game.
    pub start: Start,
    /// The earliest log format that can hold it.
    pub first_format: i64,
    /// Unless they are, its games wait for anything, and no bot can play them.
    pub is_enforced: bool,
    /// The usual side of each of `players` seats, or why the scenario does not seat so many.
    pub sides: fn(scenario: &Value, players: usize) -> Result<Vec<String>, Refusal>,
    /// Turns a scenario file into what a log embeds. Only TOML `is_typed`: JSON came from a log.
    pub read_file: fn(scenario: &mut Value, is_typed: bool) -> Result<(), Refusal>,
    /// What in a scenario is allowed, but most likely not what its author meant.
    pub doubts: fn(scenario: &Value) -> Vec<String>,
    /// Where a scenario may follow either the printed text or us.
    pub departures: fn(scenario: &Value) -> Vec<Departure>,
    /// The format has decks only where no rules are enforced.
    pub decks: Option<ReadDecks>,
    /// The name of each picture that a scenario uses, and the hash if it lists one.
    pub pictures: ListPictures,
    pub shipped: &'static [Shipped],
    /// Its page of the manual, in Markdown, which the board shows too.
    pub manual: Option<&'static str>,
    /// The guided opening: the newcomer's side, and a scenario file.
    pub lesson: Option<(&'static str, &'static str)>,
}

impl Rulebook {
    /// Enforced rules, with nothing that they can do without.
    pub const fn new(rules: &'static str, revision: i64, start: Start) -> Self {
        Self {
            rules,
            revision,
            start,
            first_format: 2,
            is_enforced: true,
            sides: |_, _| Ok(Vec::new()),
            read_file: |_, _| Ok(()),
            doubts: |_| Vec::new(),
            departures: |_| Vec::new(),
            decks: None,
            pictures: |_| Vec::new(),
            shipped: &[],
            manual: None,
            lesson: None,
        }
    }
}

/// A rule of ours that departs from the printed text. Players choose between the two at the start.
pub struct Departure {
    /// What a player types, such as `game-length`.
    pub name: &'static str,
    /// The member of the scenario that it sets, as a JSON pointer. A shipped scenario has it.
    pub member: &'static str,
    /// Each way in a short sentence, with that member's value.
    pub ours: (&'static str, Value),
    pub printed: (&'static str, Value),
}

/// A scenario that comes with the program.
pub struct Shipped {
    pub name: &'static str,
    pub text: &'static str,
    /// The hash of each of its editions, oldest first, so that a log of an earlier one is not called
    /// changed. A correction adds one, and none is ever removed.
    pub hashes: &'static [&'static str],
}

//! A deck as a scenario lists it. The game deals it, and no ruleset does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Refusal;

/// A deck that the rules may keep for themselves, and that players are then not shown.
pub const TOKENS: &str = "blank-tokens";

/// The two piles whose cards lie on the maps. A takeback may have the second shuffled.
pub const ON_MAP: &str = "on-map";
pub const ON_MAP_DOWN: &str = "on-map-down";

pub fn is_on_a_map(pile: &str) -> bool {
    [ON_MAP, ON_MAP_DOWN].contains(&pile)
}

/// What the game tells the rules of the cards.
#[derive(Clone, Serialize, Deserialize)]
pub enum CardNews {
    /// Each card's number, and its face if that is public.
    Dealt { from: String, to: String, cards: Vec<(usize, Option<usize>)> },
    /// These cards have given way to as many new ones, which are numbered from `first`.
    Shuffled { pile: String, cards: Vec<usize>, first: usize },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deck {
    pub cards: Vec<String>,
    /// What a card says, by its name.
    #[serde(default)]
    pub text: BTreeMap<String, String>,
    /// The most cards a turn that a program unlocks for one hand without asking its player.
    pub draw: Option<usize>,
    /// Whether it starts face up, and is not shuffled.
    #[serde(default)]
    pub aside: bool,
}

/// A deck is a pile, and these are typed just where tables and cups are.
pub fn check_name(name: &str) -> Result<(), Refusal> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if (1..=64).contains(&name.len()) && name.chars().all(allowed) {
        return Ok(());
    }
    Err(Refusal::new(format!("`{name:.80}` cannot name a table, a cup or a pile"))
        .hint("Use up to 64 letters, digits, `-` and `_`, with no spaces."))
}

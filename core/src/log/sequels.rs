//! At a table with pieces, one order may be several events. Replay shows them as one step.

use pbem_ruleset::deck::{TOKENS, is_on_a_map};
use serde_json::Value;

use super::{Entry, Log};
use crate::Kind;
use crate::game::decks::SEARCH;

fn member(entry: &Entry, name: &str) -> String {
    let body = entry.body::<Value>().unwrap_or_default();
    body[name].as_str().unwrap_or_default().to_owned()
}

impl Log {
    /// Whether an event only finishes what the one before it began. The story must have been told.
    #[doc(hidden)]
    pub fn is_sequel(&self, entry: &Entry) -> bool {
        let before = entry.seq.checked_sub(1).map(|seq| &self.entries[seq]);
        let Some(before) = before.filter(|it| it.by == entry.by && self.game.has_pieces()) else {
            return false;
        };
        match (before.kind, entry.kind) {
            (_, Kind::Seal | Kind::Reveal) => entry.lines.first().is_some_and(|it| it.routine),
            (Kind::Deal, Kind::Act) => {
                let pile = member(before, "to");
                let placing = if is_on_a_map(&pile) { "card" } else { "move" };
                (is_on_a_map(&pile) || pile == TOKENS) && member(entry, "do") == placing
            }
            // A card goes under a pile by having the rest dealt back over it.
            (Kind::Deal, Kind::Deal) => {
                ["from", "to"].iter().all(|end| member(entry, end) == member(before, "to"))
            }
            (Kind::Deal, Kind::Shuffle) => member(before, "to") == member(entry, "pile"),
            (Kind::Seal, Kind::Deal) => member(before, "label").starts_with(SEARCH),
            (Kind::Shuffle, Kind::Shuffle) | (Kind::Unlock, Kind::Unlock) => true,
            _ => false,
        }
    }
}

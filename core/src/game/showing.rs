//! Showing one more seat a secret that the rules called for: its opening goes in a note for him,
//! which his program checks. No verdict depends on it.

use serde_json::{Value, json};

use super::Game;
use super::ledger::Seal;
use crate::crypto::seal::Opening;
use crate::json;

const SHOWN_TO: &str = " shown to ";

/// A note that does not open the seal that it names.
pub(super) struct Untrue;

/// The label and the text of such a note.
pub(crate) fn showing(seal: &Seal, opening: &Opening, to: &str) -> (String, String) {
    (format!("{}{SHOWN_TO}{to}", seal.label), json::canonical(&json!([seal.seq, opening])))
}

impl Game {
    /// If this is such a note, the seal that it shows and what that holds.
    pub(super) fn shown_in(
        &self,
        note: &Seal,
        opening: &Opening,
    ) -> Option<Result<(usize, Opening), Untrue>> {
        let (label, _) = note.label.split_once(SHOWN_TO).filter(|_| self.has_pieces())?;
        let (text, is_of_a_block) = (Value::from(opening.value.clone()), label.contains('/'));
        let read = || serde_json::from_value(json::parse(text.as_str()?.as_bytes()).ok()?).ok();
        let is_true = |(seq, shown): &(usize, Opening)| {
            self.seals.ruled.contains(seq) && {
                let seal = &self.seals[*seq];
                seal.label == label
                    && shown.commit(self.id, self.seats.name(seal.by), label) == seal.commit
            }
        };
        is_of_a_block.then(|| read().filter(is_true).ok_or(Untrue))
    }
}

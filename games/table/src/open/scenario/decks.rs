//! An open-table scenario's decks of cards.

use std::collections::BTreeMap;

use pbem_ruleset::deck::{Deck, check_name};
use pbem_ruleset::{Refusal, data};
use serde_json::Value;

use super::{MOST_NAMES, check_headings, check_texts};

const MOST_CARDS: usize = 1000;

/// Format 1 ignores a scenario's `decks`, so they are read apart from the rest.
pub fn read_decks(scenario: &Value) -> Result<BTreeMap<String, Deck>, Refusal> {
    let Some(decks) = scenario.get("decks") else { return Ok(BTreeMap::new()) };
    let decks: BTreeMap<String, Deck> = data::read("the scenario's `decks`", decks)?;
    data::within("the number of decks", decks.len(), 0..=MOST_NAMES)?;
    check_headings("decks", decks.keys())?;
    let cards = decks.values().map(|deck| deck.cards.len()).sum();
    data::within("the number of cards in all the decks", cards, 0..=MOST_CARDS)?;
    for (name, Deck { cards, text, draw, .. }) in &decks {
        check_name(name)?;
        data::within(&format!("the number of cards in `{name}`"), cards.len(), 1..=MOST_CARDS)?;
        data::within(&format!("the usual draw from `{name}`"), draw.unwrap_or(0), 0..=MOST_CARDS)?;
        check_texts(&format!("a card in `{name}`"), cards.iter().chain(text.values()))?;
        if let Some(stray) = text.keys().find(|card| !cards.contains(card)) {
            return Err(Refusal::new(format!(
                "`{name}` has text for `{stray:.80}`, but no such card"
            )));
        }
    }
    Ok(decks)
}

//! Hands and piles, and who could read each card.

use pbem_core::{CardRecord, CardTable, Entry, Game, Kind, PileView, Slip};

use super::story;
use crate::text::count;

/// The names that the viewer can read.
pub fn names(pile: &PileView) -> Vec<&str> {
    pile.cards.iter().filter_map(|card| card.name.as_deref()).collect()
}

pub fn piles(table: &CardTable) -> Vec<String> {
    let line = |pile: &PileView| {
        let title = pile.owner.as_ref().map_or(pile.name.clone(), |seat| format!("{seat}'s hand"));
        let (names, all) = (names(pile), count(pile.cards.len(), "card"));
        match pile.cards.len() - names.len() {
            _ if pile.is_shuffling => format!("  {title}: {all}, being shuffled"),
            _ if names.is_empty() => format!("  {title}: {all}"),
            0 => format!("  {title}: {}", names.join(", ")),
            unread => format!("  {title}: {}, and {unread} face down", names.join(", ")),
        }
    };
    table.piles.iter().map(line).collect()
}

/// One seat's own cards, each with its number and text.
pub fn hand(pile: &PileView) -> Vec<String> {
    let lines = pile.cards.iter().map(|card| {
        let name = card.name.as_deref().unwrap_or("(not yet unlocked for you)");
        let text = card.text.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
        format!("  #{} {name}{text}", card.number)
    });
    lines.collect()
}

pub fn record(card: &CardRecord) -> String {
    let readers = card.readers.iter().map(|(seat, from)| format!("by {seat} from event {from}"));
    let readers: Vec<_> =
        readers.chain(card.public.map(|from| format!("by everyone from event {from}"))).collect();
    let name = card.name.as_deref().unwrap_or("(face down)");
    let readers = match readers.is_empty() {
        true => "by nobody yet, as far as the log shows".to_owned(),
        false => readers.join("; "),
    };
    let perhaps = card.perhaps.iter().map(|(seat, from)| {
        format!("; and by {seat} from event {from}, if it was unlocked in a slip")
    });
    format!("  #{} {name}: readable {readers}{}", card.number, String::from_iter(perhaps))
}

/// What its signer must be told of a slip that can no longer be carried, if it unlocked anything.
pub fn dropped_unlock(game: &Game, slip: &Slip) -> Option<String> {
    let numbers = game.unlocked_only_in(slip);
    let cards = game.card_records().into_iter().filter(|card| numbers.contains(&card.number));
    let told: Vec<_> = cards.map(|card| record(&card).trim().to_owned()).collect();
    let heading = "The cards that you unlocked out of turn were never added to the game, and now cannot be. Whoever had your slip could read them all the same:";
    (!told.is_empty()).then(|| format!("{heading} {}.", told.join(". ")))
}

/// For a verifier's finding.
pub fn records(game: &Game) -> Vec<String> {
    let heading = "Every shuffle and unlock was proved. Who could read each card that was dealt:";
    let records = game.card_records();
    let heading = [String::new(), heading.to_owned()].into_iter().filter(|_| !records.is_empty());
    heading.chain(records.iter().map(record)).collect()
}

/// The cards that an event moved, unlocked or showed.
pub fn records_of(game: &Game, seq: usize) -> Vec<CardRecord> {
    game.card_records().into_iter().filter(|card| card.events.contains(&seq)).collect()
}

/// `None` unless the event has to do with cards.
pub fn explanation(game: &Game, entry: &Entry) -> Option<Vec<String>> {
    let records = records_of(game, entry.seq);
    let why = match entry.kind {
        Kind::Shuffle => {
            "Its proof shows that the pile holds the same cards as before, each once, and shows nothing of their order. One honest shuffle is enough to make that fair."
        }
        Kind::Deal => {
            "Every move of a card is public. Nobody can read a card until every other player has unlocked it."
        }
        _ if records.is_empty() => return None,
        _ => {
            "Each unlock comes with a proof that the right key made it, so a card cannot be changed for another."
        }
    };
    let told = story::numbered(std::slice::from_ref(entry)).into_iter();
    Some(told.chain([why.to_owned()]).chain(records.iter().map(record)).collect())
}

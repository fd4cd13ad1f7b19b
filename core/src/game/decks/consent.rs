//! What each player has agreed to unlock: the turns that a usual draw is counted in, and what he has
//! said that he refuses or always allows. It is read from the log, so all his computers agree on it.
//! No verdict depends on it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use pbem_ruleset::SeatId;
use serde::{Deserialize, Serialize};

use crate::format::body::Body;
use crate::game::Game;

const REFUSES: &str = "I refuse to unlock ";
const ALLOWS: &str = "I will unlock unasked up to ";
const FROM: &str = " a turn from ";

pub(crate) fn refusal_words(what: &str, cards: &[usize]) -> String {
    let numbers: String = cards.iter().map(|card| format!(" #{card}")).collect();
    format!("{REFUSES}{what}:{numbers}")
}

pub(crate) fn allowance_words(pile: &str, count: usize) -> String {
    format!("{ALLOWS}{count}{FROM}{pile}.")
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Consent {
    seats: BTreeMap<SeatId, Terms>,
    /// The last event that closed a round.
    closed: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Terms {
    /// The last event of each of the seat's turns.
    turns: Vec<usize>,
    /// By card, the last event in which he refused to unlock it.
    refused: BTreeMap<usize, usize>,
    /// By pile.
    allowed: BTreeMap<String, Allowance>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Allowance {
    pub count: usize,
    /// The event that gave it. It accepts the pile as it then was.
    pub at: usize,
}

impl Consent {
    fn turns(&self, seat: SeatId) -> &[usize] {
        self.seats.get(&seat).map_or(&[], |terms| &terms.turns)
    }

    /// The events that count as one turn with `event`: from one of the seat's turns to the end of his next.
    pub fn turn_around(&self, seat: SeatId, event: usize) -> RangeInclusive<usize> {
        let turns = self.turns(seat);
        let (earlier, later) = turns.split_at(turns.partition_point(|&end| end < event));
        earlier.last().map_or(0, |end| end + 1)..=later.first().copied().unwrap_or(usize::MAX)
    }

    pub fn has_refused(&self, seat: SeatId, card: usize, since: usize) -> bool {
        self.seats.get(&seat).and_then(|it| it.refused.get(&card)).is_some_and(|&at| at > since)
    }

    pub fn allowance(&self, seat: SeatId, pile: &str) -> Option<Allowance> {
        self.seats.get(&seat)?.allowed.get(pile).copied()
    }
}

impl Game {
    /// Takes note of an event that is about to be played.
    pub(in crate::game) fn note_consent(&mut self, by: SeatId, body: &Body) {
        if !self.has_cards() {
            return;
        }
        // Another player can call for these as often as he likes, so they make no turn.
        let is_prompted = self.awaits_an_answer() || matches!(body, Body::Offer(_));
        let (at, consent) = (self.events, &mut self.decks.consent);
        if let Body::Close(_) = body {
            // For one who plays only by slips, a round is a turn.
            for seat in self.seats.playing() {
                let turns = &mut consent.seats.entry(seat).or_default().turns;
                turns.extend(turns.last().is_none_or(|&end| end <= consent.closed).then_some(at));
            }
            consent.closed = at;
        }
        let terms = consent.seats.entry(by).or_default();
        if !is_prompted {
            terms.turns.pop_if(|end| *end + 1 >= at);
            terms.turns.push(at);
        }
        let Body::Say(say) = body else { return };
        if let Some(words) = say.text.strip_prefix(REFUSES) {
            let cards = words.split(' ').filter_map(|word| word.strip_prefix('#')?.parse().ok());
            let cards = cards.filter(|&card| card < self.decks.cards.len());
            terms.refused.extend(cards.map(|card| (card, at)));
        } else if let Some((pile, count)) = read_allowance(&say.text)
            && self.decks.layout.piles.contains_key(pile)
        {
            terms.allowed.insert(pile.to_owned(), Allowance { count, at });
        }
    }
}

fn read_allowance(text: &str) -> Option<(&str, usize)> {
    let (count, pile) = text.strip_prefix(ALLOWS)?.strip_suffix('.')?.split_once(FROM)?;
    Some((pile, count.parse().ok()?))
}

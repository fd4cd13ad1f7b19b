//! Writing event 0.

use std::collections::BTreeMap;

use pbem_ruleset::Chance;
use serde_json::json;

use crate::crypto::deck::DeckKey;
use crate::crypto::{Deputy, Hex, Key, KeyCard};
use crate::format::body::{DiceFrom, FORMAT, Listed, Options, Start};
use crate::format::event::Members;
use crate::format::time;
use crate::game::{Game, REFEREE};
use crate::{Log, Refusal, Scenario, scenarios};

/// A game that is yet to be started.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invitation {
    /// What everyone sees it called.
    pub title: String,
    /// What is to be played.
    pub scenario: Scenario,
    /// In the order of joining. The creator's has his card.
    pub seats: Vec<Invited>,
    /// Left out, it is the opponent.
    pub dice: Option<DiceFrom>,
    /// The time allowed for a move.
    pub days_per_move: Option<u16>,
    /// Whether the others join all at once, by slips that the creator carries.
    #[doc(hidden)]
    pub together: bool,
    /// Whether the creator names a deputy.
    #[doc(hidden)]
    pub deputy: bool,
    /// The id of the club that is to be that deputy.
    #[doc(hidden)]
    pub club: Option<crate::Hash>,
    /// Whether the players keep their deck keys from the referee.
    #[doc(hidden)]
    pub private_hands: bool,
}

/// A seat in an invitation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Invited {
    /// Up to 64 of `a` to `z`, digits, `-` and `_`.
    pub name: String,
    /// Left out, it is the seat's own name at the open table, and else the scenario's usual one.
    pub side: Option<String>,
    /// Keeps the seat for one key. Without it, whoever answers takes the seat.
    pub card: Option<KeyCard>,
    /// The player's own spelling of his name.
    pub display: Option<String>,
    /// Left empty, commands are dealt as usual.
    pub commands: Vec<String>,
}

impl Invited {
    /// An open seat on its usual side.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

impl Invitation {
    /// A game with dice from the opponent, and no time limit.
    pub fn new(title: &str, scenario: Scenario, seats: Vec<Invited>) -> Self {
        Self {
            title: title.to_owned(),
            scenario,
            seats,
            dice: None,
            days_per_move: None,
            together: false,
            deputy: false,
            club: None,
            private_hands: false,
        }
    }

    /// Writes event 0 as the seat that has `key`'s card. `now` is in seconds since 1970.
    pub fn sign(self, key: &Key, now: i64, chance: &mut Chance) -> Result<Log, Refusal> {
        let creator = self.seats.iter().find(|seat| seat.card == Some(key.card()));
        let by =
            creator.ok_or_else(|| Refusal::new("no seat has the creator's card"))?.name.clone();
        let rulebook = scenarios::rulebook(self.scenario.rules())?;
        let dealt = self.seats.iter().filter(|seat| !seat.commands.is_empty());
        let commands: BTreeMap<_, _> =
            dealt.map(|seat| (seat.name.clone(), seat.commands.clone())).collect();
        let commands = Some(commands).filter(|commands| !commands.is_empty());
        let options = Options {
            commands,
            days_per_move: self.days_per_move,
            private_hands: self.private_hands,
        };
        let decks = self.scenario.0["decks"].as_object().filter(|_| rulebook.decks.is_some());
        let has_decks = decks.is_some_and(|decks| !decks.is_empty());
        let (nonce, mut seats) = (Hex(chance.bytes()), self.listed()?);
        for seat in seats.iter_mut().filter(|seat| seat.name == by) {
            seat.deputy = self.deputy.then(|| match self.club {
                Some(club) => Deputy::for_club(key, club, chance).card(),
                None => Deputy::generate(key, chance).card(),
            });
            seat.deck = (has_decks && seat.side != REFEREE)
                .then(|| DeckKey::new(key, Hex(chance.bytes()), &by));
        }
        let start = Start {
            format: FORMAT,
            nonce,
            rules: rulebook.rules.to_owned(),
            revision: rulebook.revision,
            dice: self.dice.unwrap_or(DiceFrom::Opponent),
            seats,
            options: Some(options).filter(|options| *options != Options::default()),
            title: self.title,
            scenario: self.scenario.0,
        };
        // Laid out first for its refusal, which has a hint that a verdict lacks.
        let game = Game::lay_out(start.clone(), Hex([0; 32]), &by)?;
        let next = game.seats.next_to_join().map(|seat| game.seats.name(seat).to_owned());
        let next = if self.together { Some(by.clone()) } else { next };
        let (kind, body, at) = ("start".to_owned(), json!(start), time::spell(now));
        let (line, _) =
            Members { seq: 0, by, kind, body, next, at, prev: None, sig: String::new() }.sign(key);
        Log::verify(line.as_bytes())
            .map_err(|fault| Refusal::new(format!("the start cannot be written: {}", fault.reason)))
    }

    /// Gives each seat without a side one of the usual sides that no other seat has claimed.
    fn listed(&self) -> Result<Vec<Listed>, Refusal> {
        let players = self.seats.iter().filter(|seat| seat.side.as_deref() != Some(REFEREE));
        let mut usual = self.scenario.usual_sides(players.count())?;
        for side in self.seats.iter().filter_map(|seat| seat.side.as_ref()) {
            if let Some(place) = usual.iter().position(|usual| usual == side) {
                usual.remove(place);
            }
        }
        let mut usual = usual.into_iter();
        let listed =
            self.seats.iter().cloned().map(|Invited { name, side, card, display, .. }| {
                let side = side.or_else(|| usual.next()).unwrap_or_else(|| name.clone());
                Listed { name, side, card, display, deputy: None, deck: None }
            });
        Ok(listed.collect())
    }
}

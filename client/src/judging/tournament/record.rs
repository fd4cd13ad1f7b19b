//! The director's record. Each decision is a line that he signs, and that names the line before it.

use std::collections::BTreeMap;

use pbem_core::{Hash, Key, KeyCard, Names};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::decisions::{Award, Decision, Edition, Round, Sides, Terms, names_or_none};
use crate::club::wire::Signed;
use crate::failure::{Failure, Result};
use crate::records::versions;

/// What the record is called on a published site.
pub const RECORD: &str = "tournament.jsonl";
const PURPOSE: &str = "tournament";

#[derive(Serialize, Deserialize)]
struct Line {
    pbem_tournament: Option<u64>,
    prev: Option<Hash>,
    at: i64,
    decision: Decision,
}

fn sign(prev: Option<Hash>, decision: Decision, key: &Key, at: i64) -> Signed {
    let line = Line { pbem_tournament: Some(versions::TOURNAMENT), prev, at, decision };
    Signed::new(PURPOSE, &line, Some(key))
}

pub struct Entrant {
    pub name: String,
    /// As he spells it.
    pub typed_name: String,
    /// The one that he entered with, and then each new one.
    pub cards: Vec<KeyCard>,
    pub rating: Option<i32>,
    pub has_withdrawn: bool,
}

impl Entrant {
    pub fn card(&self) -> KeyCard {
        self.cards[self.cards.len() - 1]
    }
}

/// A record whose every line holds.
pub struct Tournament {
    pub director: KeyCard,
    pub terms: Terms,
    pub opened: i64,
    /// Whether it was opened in version 1, and so keeps that one's lots, pairing and tie-breaks.
    pub has_first_rules: bool,
    pub entrants: Vec<Entrant>,
    pub rounds: Vec<Round>,
    /// The last for each game, and when it was made.
    pub awards: BTreeMap<Hash, (Award, i64)>,
    /// By the game that each started.
    pub sides: BTreeMap<Hash, Sides>,
    /// Whatever the director decided by himself, in order, as sentences.
    pub overrides: Vec<String>,
    /// Unless something has been decided since.
    pub edition: Option<Edition>,
    /// The hash of each line but those that only publish. The first tells it from any other tournament.
    pub decisions: Vec<Hash>,
    pub head: Hash,
    pub text: String,
}

/// Is shown each decision after the first, with the tournament as it stood before that.
type Onlooker<'a> = &'a mut dyn FnMut(&Tournament, &Decision);

/// Line ends do not count, since a host may change them.
pub fn hash(text: &str) -> Hash {
    pbem_ruleset::hash(&text.replace('\r', ""))
}

impl Tournament {
    pub fn open(terms: Terms, key: &Key, at: i64) -> Result<Self> {
        Self::extend(None, &sign(None, Decision::Open(terms), key, at), &mut |_, _| {})
    }

    pub fn in_file(file: &[u8]) -> Result<Self> {
        Self::read(&String::from_utf8_lossy(&pbem_core::decode(file)), &mut |_, _| {})
    }

    /// Whether a file starts as a record does, sound or not.
    pub fn is_record(file: &[u8]) -> bool {
        let text = pbem_core::decode(file);
        let first = serde_json::Deserializer::from_slice(&text).into_iter::<Signed>().next();
        first.and_then(|it| it.ok()).is_some_and(|it| it.text.contains("\"decision\":"))
    }

    /// Whether it has every decision of the other.
    pub fn holds(&self, other: &Self) -> bool {
        self.decisions.starts_with(&other.decisions)
    }

    pub(super) fn read(text: &str, onlooker: Onlooker) -> Result<Self> {
        let mut read: Option<Self> = None;
        for (place, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let at_line = |failure: Failure| {
                failure.about(format!("line {} of the director's record", place + 1))
            };
            let signed =
                serde_json::from_str(line).map_err(|_| at_line(Failure::new("it is damaged")))?;
            read = Some(Self::extend(read, &signed, onlooker).map_err(at_line)?);
        }
        read.ok_or_else(|| Failure::new("the director's record is empty"))
    }

    pub fn decide(self, decision: Decision, key: &Key, at: i64) -> Result<Self> {
        let signed = sign(Some(self.head), decision, key, at);
        Self::extend(Some(self), &signed, &mut |_, _| {})
    }

    fn extend(before: Option<Self>, signed: &Signed, onlooker: Onlooker) -> Result<Self> {
        let opened = signed.open::<Value>(PURPOSE);
        let follows = |prev: &Value, by| match &before {
            Some(before) => *prev == json!(before.head) && by == before.director,
            None => prev.is_null(),
        };
        let altered = || {
            Failure::evidence("it is not what the director signed, or a line before it is missing")
        };
        let (line, by) = match opened {
            Some((line, Some(by))) if follows(&line["prev"], by) => (line, by),
            _ => return Err(altered()),
        };
        // He did sign it, so what cannot be read in it is a later pbem's.
        versions::check(signed.text.as_bytes())?;
        let Line { pbem_tournament, at, mut decision, .. } =
            Line::deserialize(line).map_err(|_| versions::too_new())?;
        if let Decision::Publish(edition) = &mut decision {
            edition.is_version_1 = pbem_tournament.is_none();
        }
        let (head, decides) = (hash(&signed.text), !matches!(decision, Decision::Publish(_)));
        let mut tournament = match (before, decision) {
            (Some(mut before), decision) => {
                onlooker(&before, &decision);
                let remark = before.take(decision, at)?;
                before.overrides.extend(remark);
                before
            }
            (None, Decision::Open(terms)) => Self {
                director: by,
                terms,
                opened: at,
                has_first_rules: pbem_tournament.is_none(),
                entrants: Vec::new(),
                rounds: Vec::new(),
                awards: BTreeMap::new(),
                sides: BTreeMap::new(),
                overrides: Vec::new(),
                edition: None,
                decisions: Vec::new(),
                head,
                text: String::new(),
            },
            (None, _) => return Err(altered()),
        };
        tournament.decisions.extend(decides.then_some(head));
        tournament.text += &(json!(signed).to_string() + "\n");
        Ok(Self { head, ..tournament })
    }

    /// Those that are scored.
    pub fn games(&self) -> impl Iterator<Item = &(Hash, [String; 2])> {
        self.rounds.iter().flat_map(|round| &round.games)
    }

    /// The id of each of those, and of each game of bids that came before one.
    pub fn logs(&self) -> impl Iterator<Item = Hash> {
        self.games().map(|(id, _)| *id).chain(self.sides.values().map(|sides| sides.bidding))
    }

    /// Each game's title and id.
    pub fn titles(&self) -> impl Iterator<Item = (String, Hash)> {
        (1..).zip(&self.rounds).flat_map(move |(number, round)| {
            (1..).zip(&round.games).map(move |(board, (id, _))| (self.title(number, board), *id))
        })
    }

    pub(super) fn title(&self, round: usize, board: usize) -> String {
        format!("{}-r{round}-{board}", self.terms.name())
    }

    pub fn place_of(&self, name: &str) -> Result<usize> {
        self.entrants.iter().position(|it| it.name == name).ok_or_else(|| {
            let names = Vec::from_iter(self.entrants.iter().map(|it| it.name.clone()));
            Failure::new(format!("nobody called `{name:.64}` has entered"))
                .hint(format!("The players are: {}.", names_or_none(&names)))
        })
    }

    /// For putting the players' names into a sentence as they spell them.
    pub fn spelling(&self) -> Names {
        Names::of(self.entrants.iter().map(|it| (&*it.name, &*it.typed_name)))
    }

    pub fn names(&self, players: [usize; 2]) -> [String; 2] {
        players.map(|player| self.entrants[player].name.clone())
    }
}

//! The director's decisions. Each is a line that he signs, and that names the line before it.

use std::collections::BTreeMap;

use pbem_core::{Hash, Hex, Key, KeyCard, Scenario};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::club::wire::Signed;
use crate::failure::{Failure, Result};
use crate::records::cards::NamedCard;
use crate::records::versions;
use crate::text::{portable, slug};

/// What the record is called on a published site.
pub const RECORD: &str = "tournament.jsonl";
const PURPOSE: &str = "tournament";
const MOST_PLAYERS: usize = 1000;
const MOST_ROUNDS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum System {
    Swiss,
    RoundRobin,
    Knockout,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub title: String,
    pub system: System,
    /// Of a Swiss. Left out, it is enough to find one winner.
    pub rounds: Option<usize>,
    pub days: Option<u16>,
    /// Whether each pairing is two games, with the sides swapped.
    pub both_sides: bool,
    /// A shipped scenario's name, or a scenario file's text.
    pub scenario: String,
    /// For each house rule that is named, whether the printed one is played instead.
    pub as_printed: Vec<(String, bool)>,
    /// Who referees the director's own games.
    pub assistant: Option<NamedCard>,
}

impl Terms {
    /// What the tournament is called in a home, and its games after it.
    pub fn name(&self) -> String {
        format!("{:.30}", portable(&slug(&self.title)))
    }

    pub fn scenario(&self) -> Result<Scenario> {
        let shipped = Scenario::named(&self.scenario);
        let mut scenario = shipped.map_or_else(|| Scenario::parse(&self.scenario), Ok)?;
        self.as_printed
            .iter()
            .try_for_each(|(rule, as_printed)| scenario.follow(rule, *as_printed))?;
        Ok(scenario)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Round {
    /// Each game's id, and its players in the order of the scenario's sides.
    pub games: Vec<(Hash, [String; 2])>,
    pub byes: Vec<String>,
    /// The players whose pairing or bye the director chose himself.
    pub chosen: Vec<String>,
}

/// What a site held when it was published.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Edition {
    /// How far each game had gone: the first half of its last event's id.
    pub heads: BTreeMap<Hash, Hex<16>>,
    /// The hash of its front page.
    pub page: Hash,
    /// Whether a result counted there even if he who scored had a secret still sealed, as in version 1.
    #[serde(skip)]
    pub counts_unchecked: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Open(Terms),
    Enter(NamedCard),
    Withdraw(String),
    Round(Round),
    /// A result that the game's log cannot give. With no winner, neither player scores.
    Award {
        game: Hash,
        winner: Option<String>,
        why: String,
    },
    Publish(Edition),
}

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
    pub card: KeyCard,
    pub has_withdrawn: bool,
}

/// A record whose every line holds.
pub struct Tournament {
    pub director: KeyCard,
    pub terms: Terms,
    pub opened: i64,
    pub entrants: Vec<Entrant>,
    pub rounds: Vec<Round>,
    pub awards: BTreeMap<Hash, (Option<String>, String)>,
    /// Unless something has been decided since.
    pub edition: Option<Edition>,
    /// The hash of each line but those that only publish. The first tells it from any other tournament.
    pub decisions: Vec<Hash>,
    pub head: Hash,
    pub text: String,
}

/// Line ends do not count, since a host may change them.
pub fn hash(text: &str) -> Hash {
    Hex(Sha256::digest(text.replace('\r', "")).into())
}

impl Tournament {
    pub fn open(terms: Terms, key: &Key, at: i64) -> Result<Self> {
        Self::extend(None, &sign(None, Decision::Open(terms), key, at))
    }

    pub fn in_file(file: &[u8]) -> Result<Self> {
        Self::read(&String::from_utf8_lossy(&pbem_core::decode(file)))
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

    pub fn read(text: &str) -> Result<Self> {
        let mut read: Option<Self> = None;
        for (place, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let at_line = |failure: Failure| {
                failure.about(format!("line {} of the director's record", place + 1))
            };
            let signed =
                serde_json::from_str(line).map_err(|_| at_line(Failure::new("it is damaged")))?;
            read = Some(Self::extend(read, &signed).map_err(at_line)?);
        }
        read.ok_or_else(|| Failure::new("the director's record is empty"))
    }

    pub fn decide(self, decision: Decision, key: &Key, at: i64) -> Result<Self> {
        let signed = sign(Some(self.head), decision, key, at);
        Self::extend(Some(self), &signed)
    }

    fn extend(before: Option<Self>, signed: &Signed) -> Result<Self> {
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
            edition.counts_unchecked = pbem_tournament.is_none();
        }
        let (head, decides) = (hash(&signed.text), !matches!(decision, Decision::Publish(_)));
        let mut tournament = match (before, decision) {
            (Some(before), decision) => before.take(decision)?,
            (None, Decision::Open(terms)) => {
                let (entrants, rounds, awards, edition, decisions, text) = Default::default();
                let (director, opened) = (by, at);
                Self {
                    director,
                    terms,
                    opened,
                    entrants,
                    rounds,
                    awards,
                    edition,
                    decisions,
                    head,
                    text,
                }
            }
            (None, _) => return Err(altered()),
        };
        tournament.decisions.extend(decides.then_some(head));
        tournament.text += &(json!(signed).to_string() + "\n");
        Ok(Self { head, ..tournament })
    }

    fn take(mut self, decision: Decision) -> Result<Self> {
        self.edition = None;
        match decision {
            Decision::Open(_) => return Err(Failure::new("a tournament is opened only once")),
            Decision::Enter(NamedCard { name, card, .. }) => {
                let same = self.entrants.iter().position(|it| it.name == name || it.card == card);
                let is_full = self.entrants.len() >= MOST_PLAYERS;
                match same.map(|place| &mut self.entrants[place]) {
                    Some(old) if old.has_withdrawn && old.name == name && old.card == card => {
                        old.has_withdrawn = false
                    }
                    Some(old) => {
                        return Err(Failure::new(format!(
                            "{} has entered with that name or that key already",
                            old.name
                        )));
                    }
                    None if is_full => {
                        return Err(Failure::new(format!(
                            "a tournament has {MOST_PLAYERS} players at most"
                        )));
                    }
                    None => self.entrants.push(Entrant { name, card, has_withdrawn: false }),
                }
            }
            Decision::Withdraw(name) => {
                let place = self.place_of(&name)?;
                self.entrants[place].has_withdrawn = true;
            }
            Decision::Round(_) if self.rounds.len() >= MOST_ROUNDS => {
                return Err(Failure::new("it has too many rounds"));
            }
            Decision::Round(round) => {
                let mut named =
                    round.games.iter().flat_map(|(_, players)| players).chain(&round.byes);
                named.try_for_each(|name| self.place_of(name).map(drop))?;
                self.rounds.push(round);
            }
            Decision::Award { game, winner, why } => {
                let (_, players) = self
                    .games()
                    .find(|(id, _)| *id == game)
                    .ok_or_else(|| Failure::new("that game is no part of the tournament"))?;
                if winner.as_ref().is_some_and(|winner| !players.contains(winner)) {
                    return Err(Failure::new(format!(
                        "that game is between {}",
                        players.join(" and ")
                    )));
                }
                self.awards.insert(game, (winner, why));
            }
            Decision::Publish(edition) => self.edition = Some(edition),
        }
        Ok(self)
    }

    pub fn games(&self) -> impl Iterator<Item = &(Hash, [String; 2])> {
        self.rounds.iter().flat_map(|round| &round.games)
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
            let names: Vec<_> = self.entrants.iter().map(|it| it.name.as_str()).collect();
            Failure::new(format!("nobody called `{name:.64}` has entered"))
                .hint(format!("The players are: {:.500}.", names.join(", ")))
        })
    }
}

//! What a director can decide, and what each decision does to his tournament.

use std::collections::BTreeMap;

use pbem_core::{Hash, Hex, Scenario};
use pbem_pairing::System;
use serde::{Deserialize, Serialize};

use super::record::{Entrant, Tournament};
use crate::failure::{Failure, Result};
use crate::records::cards::NamedCard;
use crate::text::{portable, slug};
use crate::views::clock::{DAY, date};

const MOST_PLAYERS: usize = 1000;
const MOST_ROUNDS: usize = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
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
    pub bids: Option<Bids>,
    /// The side for which a draw counts as a win.
    pub draws_to: Option<String>,
}

/// How the players bid for sides.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Bids {
    Open,
    Sealed,
}

impl Terms {
    /// What the tournament is called in a home, and its games after it.
    pub fn name(&self) -> String {
        format!("{:.30}", portable(&slug(&self.title)))
    }

    /// The tournament's, or else a round's `own`, which follows such of the rules as it has.
    pub fn scenario(&self, own: Option<&str>) -> Result<Scenario> {
        let text = own.unwrap_or(&self.scenario);
        let mut scenario = Scenario::named(text).map_or_else(|| Scenario::parse(text), Ok)?;
        for (rule, as_printed) in &self.as_printed {
            let followed = scenario.follow(rule, *as_printed);
            followed.or_else(|refusal| own.map(drop).ok_or(refusal))?;
        }
        if scenario.usual_sides(2)?.is_empty() && self.bids.is_some() {
            return Err(Failure::new("the scenario has no sides to bid for")
                .hint("Choose one that has, or name them in its file, under `sides`."));
        }
        Ok(scenario)
    }

    pub(super) fn check(&self) -> Result<()> {
        let sides = self.scenario(None)?.usual_sides(2)?;
        if self.bids.is_some() && self.both_sides {
            return Err(Failure::new("players who take both sides have none to bid for"));
        }
        match self.draws_to.as_ref().filter(|side| !sides.contains(side)) {
            Some(side) => Err(Failure::new(format!("a draw cannot count for `{side:.64}`"))
                .hint(format!("The scenario's sides are: {}.", names_or_none(&sides)))),
            None => Ok(()),
        }
    }
}

pub(super) fn names_or_none(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { format!("{:.500}", names.join(", ")) }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub player: NamedCard,
    /// What he is seeded by.
    pub rating: Option<i32>,
}

impl From<NamedCard> for Entry {
    fn from(player: NamedCard) -> Self {
        Self { player, rating: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// Each game's id, and its players in the order of the scenario's sides.
    pub games: Vec<(Hash, [String; 2])>,
    pub byes: Vec<String>,
    /// The players whose pairing or bye the director chose himself.
    pub chosen: Vec<String>,
    /// Whether it is all from his own list.
    pub is_listed: bool,
    /// In place of the tournament's.
    pub scenario: Option<String>,
    /// When its open games fall due for adjudication. A later decision sets that.
    #[serde(skip)]
    pub closes: Option<i64>,
}

/// A result on the director's word. With no winner and no draw, neither player scores.
#[derive(Clone, Serialize, Deserialize)]
pub struct Award {
    pub game: Hash,
    pub winner: Option<String>,
    #[serde(default)]
    pub is_draw: bool,
    /// Whether the game was played elsewhere, and he only reports it.
    #[serde(default)]
    pub is_report: bool,
    pub why: String,
}

impl Award {
    /// What the game was: "awarded to ann".
    pub fn words(&self) -> String {
        match (self.is_report, self.winner.as_deref(), self.is_draw) {
            (true, Some(winner), _) => format!("won elsewhere by {winner}, on the director's word"),
            (true, None, _) => "drawn elsewhere, on the director's word".to_owned(),
            (false, None, true) => "awarded as a draw".to_owned(),
            (false, winner, _) => format!("awarded to {}", winner.unwrap_or("nobody")),
        }
    }

    /// The same with his reasons, as a sentence's end.
    pub fn explained(&self) -> String {
        let why = format!("{:.300}", self.why.trim().trim_end_matches('.'));
        format!("{}{}{why}.", self.words(), if why.is_empty() { "" } else { ": " })
    }
}

/// The end of a game of bids, whose place is taken by a game on the sides that it settled.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sides {
    pub bidding: Hash,
    pub game: Hash,
    /// In the order of the scenario's sides, each with what he bid, or nothing.
    pub players: [String; 2],
    pub bids: [String; 2],
}

/// What a site held when it was published.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Edition {
    /// How far each game had gone: the first half of its last event's id.
    pub heads: BTreeMap<Hash, Hex<16>>,
    /// The hash of its front page.
    pub page: Hash,
    /// That of each other file, but for the record and the art. Version 1 has none.
    #[serde(default)]
    pub files: BTreeMap<String, Hash>,
    /// Whether it is version 1's, which scored a game even if he who scored had a secret still sealed.
    #[serde(skip)]
    pub is_version_1: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Open(Terms),
    Enter(Entry),
    Withdraw(String),
    /// An entrant's new key.
    Key(NamedCard),
    Round(Round),
    /// The end of the last round's time.
    Closes(i64),
    Sides(Sides),
    Award(Award),
    Publish(Edition),
}

/// The last second of a day, in UTC.
pub fn end_of_day(typed: &str) -> Result<i64> {
    let day: jiff::civil::Date = typed.trim().parse().map_err(|_| {
        Failure::new(format!("`{typed:.40}` is not a date"))
            .hint("Write the year, the month and the day, like 2027-03-31.")
    })?;
    Ok(day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs() + DAY - 1)
}

impl Tournament {
    /// Gives a sentence for a decision that a stranger should know of.
    pub(super) fn take(&mut self, decision: Decision, at: i64) -> Result<Option<String>> {
        let number = self.rounds.len();
        let next = number + 1;
        self.edition = None;
        Ok(match decision {
            Decision::Open(_) => return Err(Failure::new("a tournament is opened only once")),
            Decision::Enter(entry) => self.enter(entry)?,
            Decision::Withdraw(name) => {
                let place = self.place_of(&name)?;
                self.entrants[place].has_withdrawn = true;
                Some(format!("{name} was withdrawn before round {next}."))
            }
            Decision::Key(NamedCard { name, card, .. }) => {
                if let Some(holder) = self.entrants.iter().find(|it| it.card() == card) {
                    return Err(Failure::new(format!("{} has that key already", holder.name)));
                }
                let place = self.place_of(&name)?;
                self.entrants[place].cards.push(card);
                Some(format!("{name} has had a new key since round {number}: {}.", card.words()))
            }
            Decision::Round(_) if number >= MOST_ROUNDS => {
                return Err(Failure::new("it has too many rounds"));
            }
            Decision::Round(round) => {
                let mut named = round.games.iter().flat_map(|it| &it.1).chain(&round.byes);
                named.try_for_each(|name| self.place_of(name).map(drop))?;
                let chosen = match round.is_listed {
                    true => "everyone, from his own list".to_owned(),
                    false => round.chosen.join(", "),
                };
                self.rounds.push(round);
                (!chosen.is_empty())
                    .then(|| format!("In round {next} the director himself paired {chosen}."))
            }
            Decision::Closes(end) => {
                let round = self.rounds.last_mut();
                let round = round.ok_or_else(|| Failure::new("no round has begun"))?;
                let (day, today) = (date(end), date(at));
                (round.closes.replace(end).is_some() || end < at)
                    .then(|| format!("On {today} the closing date of round {number} became {day}."))
            }
            Decision::Sides(sides) => {
                let (round, board) = self.board_of(sides.bidding, &sides.players)?;
                self.rounds[round].games[board] = (sides.game, sides.players.clone());
                self.sides.insert(sides.game, sides);
                None
            }
            Decision::Award(award) => {
                let (round, board) = self.board_of(award.game, award.winner.as_slice())?;
                let (players, words) =
                    (self.rounds[round].games[board].1.join(" v "), award.explained());
                let then = if self.awards.contains_key(&award.game) { "then " } else { "" };
                self.awards.insert(award.game, (award, at));
                Some(format!("Round {}, {players}, was {then}{words}", round + 1))
            }
            Decision::Publish(edition) => {
                self.edition = Some(edition);
                None
            }
        })
    }

    fn enter(&mut self, Entry { player, rating }: Entry) -> Result<Option<String>> {
        let typed_name = format!("{:.64}", player.typed_name());
        let (NamedCard { name, card, .. }, next) = (player, self.rounds.len() + 1);
        let same = self.entrants.iter().position(|it| it.name == name || it.card() == card);
        let is_full = self.entrants.len() >= MOST_PLAYERS;
        match same.map(|place| &mut self.entrants[place]) {
            Some(old) if old.has_withdrawn && old.name == name && old.card() == card => {
                old.has_withdrawn = false;
                Ok(Some(format!("{name} was entered again before round {next}.")))
            }
            Some(old) => {
                let name = &old.name;
                Err(Failure::new(format!("{name} has entered with that name or that key already")))
            }
            None if is_full => {
                Err(Failure::new(format!("a tournament has {MOST_PLAYERS} players at most")))
            }
            None => {
                let late = format!("{name} was entered late, before round {next}.");
                self.entrants.push(Entrant {
                    name,
                    typed_name,
                    cards: vec![card],
                    rating,
                    has_withdrawn: false,
                });
                Ok((next > 1).then_some(late))
            }
        }
    }

    /// Where a game is among the rounds, if those who are `named` play in it.
    fn board_of(&self, game: Hash, named: &[String]) -> Result<(usize, usize)> {
        for (round, Round { games, .. }) in self.rounds.iter().enumerate() {
            let Some(board) = games.iter().position(|(id, _)| *id == game) else { continue };
            let players = &games[board].1;
            return match named.iter().all(|name| players.contains(name)) {
                true => Ok((round, board)),
                false => {
                    Err(Failure::new(format!("that game is between {}", players.join(" and "))))
                }
            };
        }
        Err(Failure::new("that game is no part of the tournament"))
    }
}

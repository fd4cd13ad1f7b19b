//! What a director does. His record is kept in his home, beside the games.

use pbem_core::{Hash, Hint, Key, advice};
use serde::{Deserialize, Serialize};

use super::roster::Addresses;
use super::standings::Meeting;
use super::{Decision, Entry, Terms, Tournament};
use crate::failure::{Failure, Result};
use crate::judging::summary::{Summary, summarise};
use crate::records::cards::NamedCard;
use crate::records::{Home, LockedHome, MyGame, Token};
use crate::text::{portable, slug};

/// What only the director keeps.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Papers {
    pub addresses: Addresses,
    /// Of a sheet at his club, on which players sign up.
    pub sign_up: Option<Token>,
}

pub(super) fn record_of(name: &str) -> String {
    format!("tournaments/{name}.jsonl")
}

impl Home {
    pub fn tournament_names(&self) -> Vec<String> {
        let name = |file: String| {
            Some(slug(file.strip_prefix("tournaments/")?.strip_suffix(".jsonl")?))
                .filter(|it| record_of(it) == file)
        };
        self.list("tournaments").into_iter().filter_map(name).collect()
    }

    /// The one named, or the only one.
    pub(super) fn pick_tournament(&self, typed: Option<&str>) -> Result<String> {
        let names = self.tournament_names();
        let listed = format!("Your tournaments are: {}.", names.join(", "));
        match (typed.map(|typed| portable(&slug(typed))), &names[..]) {
            (_, []) => Err(Failure::new("you direct no tournament").hint(advice!(
                "Open one with ",
                Hint::Typed.with("pbem tournament new"),
                "."
            ))),
            (Some(name), _) if names.contains(&name) => Ok(name),
            (Some(name), _) => {
                Err(Failure::new(format!("you direct no tournament called `{name}`")).hint(listed))
            }
            (None, [only]) => Ok(only.clone()),
            (None, _) => Err(Failure::new("you direct more than one tournament")
                .hint(advice!("Say which with ", Hint::Typed.with("--name"), "."))
                .hint(listed)),
        }
    }

    pub fn tournament(&self, name: &str) -> Result<Tournament> {
        let file = self.read(&record_of(name))?.unwrap_or_default();
        Tournament::in_file(&file).map_err(|it| it.about(self.place(&record_of(name)).display()))
    }

    pub fn papers(&self, name: &str) -> Result<Papers> {
        Ok(self
            .read_json(
                &format!("tournaments/{name}.json"),
                "Delete it, and give the addresses again.",
            )?
            .unwrap_or_default())
    }

    /// Those of its games that are here.
    pub fn games_of(&self, tournament: &Tournament) -> Result<Vec<MyGame>> {
        self.games_by_id(tournament.logs())
    }

    pub fn tournament_with_meetings(&self, name: &str) -> Result<(Tournament, Vec<Meeting>)> {
        let tournament = self.tournament(name)?;
        let meetings = tournament.meetings_in(&self.games_of(&tournament)?);
        Ok((tournament, meetings))
    }

    /// The game that the director means, though its log may be lost.
    pub fn pick_game_of(&self, tournament: &Tournament, typed: Option<&str>) -> Result<Hash> {
        let here = self.pick(typed).and_then(|name| self.game(&name)).map(|it| it.record.game);
        let is_ours = |id: &Hash| tournament.games().any(|(game, _)| game == id);
        match tournament.titles().find(|(title, _)| Some(title) == typed.map(slug).as_ref()) {
            Some((_, id)) if !here.as_ref().is_ok_and(is_ours) => Ok(id),
            _ => here,
        }
    }
}

impl Tournament {
    pub fn meetings_in(&self, games: &[MyGame]) -> Vec<Meeting> {
        let summary = |game: &MyGame| {
            let mut summary = summarise(game.name.as_ref(), &game.log);
            summary.fouled.clone_from(&game.record.fouler);
            summary
        };
        let summaries: Vec<Summary> = games.iter().map(summary).collect();
        self.meetings(&summaries.iter().map(|it| (it.game, it)).collect())
    }

    fn check_entry(&self, player: &NamedCard) -> Result<()> {
        let assistant = self.terms.assistant.as_ref();
        if assistant.is_some_and(|it| it.card == player.card)
            || assistant.is_none() && player.card == self.director
        {
            return Err(Failure::new(format!("{} referees, and so cannot play", player.name))
                .hint("A director who plays names an assistant when he opens the tournament."));
        }
        Ok(())
    }
}

impl LockedHome<'_> {
    /// Gives its name in this home.
    pub fn open_tournament(
        &self,
        terms: Terms,
        roster: Vec<Entry>,
        papers: &Papers,
    ) -> Result<String> {
        let name = Some(terms.name()).filter(|name| !name.is_empty());
        let name =
            name.ok_or_else(|| Failure::new("a tournament's name needs a letter or a digit"))?;
        if self.has(&record_of(&name)) {
            return Err(Failure::new(format!("you already direct a tournament called `{name}`"))
                .hint("Choose another name."));
        }
        terms.check()?;
        let key = self.key_or_new()?;
        let tournament = roster
            .into_iter()
            .try_fold(Tournament::open(terms, &key, self.now())?, |it, player| {
                self.decided(it, Decision::Enter(player), &key)
            })?;
        self.keep_key("director", &key)?;
        self.store_papers(&name, papers)?;
        self.write(&record_of(&name), tournament.text.as_bytes()).map(|()| name)
    }

    pub fn store_papers(&self, name: &str, papers: &Papers) -> Result<()> {
        self.write_json(&format!("tournaments/{name}.json"), papers)
    }

    /// Keeps more addresses, for the games that have begun as well.
    pub fn add_addresses(&self, name: &str, addresses: Addresses) -> Result<()> {
        let mut papers = self.papers(name)?;
        papers.addresses.extend(addresses.clone());
        self.store_papers(name, &papers)?;
        let games = self.games_of(&self.tournament(name)?)?;
        games.iter().try_for_each(|game| self.address_players(game, &addresses))
    }

    fn decided(&self, tournament: Tournament, decision: Decision, key: &Key) -> Result<Tournament> {
        if let Decision::Enter(Entry { player, .. }) | Decision::Key(player) = &decision {
            tournament.check_entry(player)?;
        }
        tournament.decide(decision, key, self.now())
    }

    pub fn decide(&self, name: &str, decision: Decision) -> Result<Tournament> {
        let tournament = self.decided(self.tournament(name)?, decision, self.key()?)?;
        self.write(&record_of(name), tournament.text.as_bytes()).map(|()| tournament)
    }
}

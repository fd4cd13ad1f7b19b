//! Starting a round, so that a crash at any point leaves it either unpaired or sure to be completed.
//!
//! Every start is signed and put by in one file, where nothing sends it. The record then names them,
//! which is the step that counts. Only after that do they become the home's games.

use pbem_core::{Decision as Ruling, Hash, Invited, Log, Scenario};
use rayon::prelude::*;
use serde_json::json;

use super::directing::record_of;
use super::roster::Addresses;
use super::{Bids, Decision, Round, Tournament, Wishes, end_of_day};
use crate::actions::Conditions;
use crate::failure::Result;
use crate::judging::starter::Starter;
use crate::records::{Home, LockedHome, MyGame};
use crate::text::slug;
use crate::views::clock::date;

/// How the title of a game of bids ends.
pub(super) const BIDDING: &str = "-bids";

/// The last round's starts, until its invitations have gone.
pub(super) fn starts_of(name: &str) -> String {
    format!("tournaments/{name}.starts")
}

impl Home {
    /// Gives the name of the tournament meant. It makes any game that the record names, and that a
    /// crash kept from being stored.
    pub fn take_up_tournament(&self, typed: Option<&str>) -> Result<String> {
        let name = self.pick_tournament(typed)?;
        if self.has(&starts_of(&name)) {
            self.lock()?.store_starts(&name)?;
        }
        Ok(name)
    }

    /// Whether the last round was cut short while it was being started, and somebody may lack his invitation.
    pub fn is_half_started(&self, name: &str) -> Result<bool> {
        if !self.has(&starts_of(name)) {
            return Ok(false);
        }
        let tournament = self.tournament(name)?;
        let (starts, names) = (self.starts(name, &tournament)?, self.names_by_id());
        for id in starts.iter().map(|log| log.game().id()) {
            let Some(name) = names.get(&id) else { return Ok(true) };
            let log = self.game(name)?.log;
            let is_open = !log.game().has_ended() && !tournament.awards.contains_key(&id);
            if is_open && log.game().seats().iter().any(|seat| !seat.joined) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Those put by that the record names.
    fn starts(&self, name: &str, tournament: &Tournament) -> Result<Vec<Log>> {
        let texts: Option<Vec<String>> = self.read_json(&starts_of(name), "Delete it.")?;
        let logs = texts.unwrap_or_default().into_par_iter().map(|it| Log::told(it.as_bytes()));
        let mut logs = logs.collect::<std::result::Result<Vec<_>, _>>()?;
        logs.retain(|log| tournament.games().any(|(id, _)| *id == log.game().id()));
        Ok(logs)
    }
}

impl LockedHome<'_> {
    /// Pairs a round, unless the last is half started, and gives its games.
    /// [`Self::note_round_sent`] follows, once their invitations have gone.
    pub fn start_round(&self, name: &str, wishes: &Wishes) -> Result<(Tournament, Vec<MyGame>)> {
        match self.is_half_started(name)? {
            true => self.store_starts(name)?,
            false => self.pair_round(name, wishes)?,
        }
        let tournament = self.tournament(name)?;
        let paired = tournament.rounds.last().into_iter().flat_map(|round| &round.games);
        let games = self.games_by_id(paired.map(|(id, _)| *id))?;
        Ok((tournament, games))
    }

    pub fn note_round_sent(&self, name: &str) -> Result<()> {
        if self.has(&starts_of(name)) { self.remove([starts_of(name)]) } else { Ok(()) }
    }

    fn pair_round(&self, name: &str, wishes: &Wishes) -> Result<()> {
        let closes = wishes.closes.as_deref().map(end_of_day).transpose()?;
        let (mut tournament, games) = self.learn_from_games(name)?;
        let (pairs, byes) = tournament.next_round(&tournament.meetings_in(&games), wishes)?;
        let mut scenario = tournament.terms.scenario(wishes.scenario.as_deref())?;
        let (mut sides, mut ending, mut logs) = (scenario.usual_sides(2)?, "", Vec::new());
        if tournament.terms.bids.is_some() {
            // Enforced rules must know the sides from the start, so those are settled in a game apart.
            if scenario.is_enforced() {
                (scenario, ending) = (bidding_for(&scenario, &sides)?, BIDDING);
            }
            sides.clear();
        }
        for (board, players) in (1..).zip(&pairs) {
            let title = tournament.title(tournament.rounds.len() + 1, board) + ending;
            logs.push(self.sign_start(&tournament, &title, &scenario, players, sides.clone())?);
        }
        let round = Round {
            games: logs.iter().map(|log| log.game().id()).zip(pairs).collect(),
            byes,
            chosen: wishes.pairs.iter().flatten().chain(&wishes.byes).map(|it| slug(it)).collect(),
            is_listed: wishes.is_listed,
            scenario: wishes.scenario.clone(),
            closes: None,
        };
        for decision in [Decision::Round(round)].into_iter().chain(closes.map(Decision::Closes)) {
            tournament = tournament.decide(decision, self.key()?, self.now())?;
        }
        self.commit_starts(name, &tournament, &logs)
    }

    /// With no `sides`, each player is a side of his own.
    pub(super) fn sign_start(
        &self,
        tournament: &Tournament,
        title: &str,
        scenario: &Scenario,
        players: &[String; 2],
        sides: Vec<String>,
    ) -> Result<Log> {
        let (me, mut sides, mut seats) = (self.me()?, sides.into_iter(), Vec::new());
        for name in players {
            let (mut seat, entrant) =
                (Invited::new(name), &tournament.entrants[tournament.place_of(name)?]);
            seat.card = Some(entrant.card());
            seat.display = Some(entrant.typed_name.clone()).filter(|typed| typed != name);
            seat.side = sides.next().or(Some(name.clone()));
            seats.push(seat);
        }
        let is_playing = seats.iter().any(|it| it.card == Some(me.card));
        let holder = tournament.terms.assistant.as_ref().filter(|_| is_playing).unwrap_or(&me);
        let mut referee =
            Invited::new(if players.contains(&holder.name) { "referee" } else { &holder.name });
        referee.card = Some(holder.card);
        let days = tournament.terms.days;
        let conditions = Conditions { days, together: true, ..Conditions::default() };
        let starter =
            Starter { home: self, key: self.key()?, conditions, roster: &[], is_by_post: true };
        starter.sign(title, scenario.clone(), referee, &seats)
    }

    /// Stores a record with the new games that it names.
    pub(super) fn commit_starts(
        &self,
        name: &str,
        tournament: &Tournament,
        logs: &[Log],
    ) -> Result<()> {
        self.write_json(&starts_of(name), &Vec::from_iter(logs.iter().map(Log::text)))?;
        self.write(&record_of(name), tournament.text.as_bytes())?;
        self.store_starts(name)
    }

    /// Gives a game the addresses of those who have seats in it.
    pub fn address_players(&self, game: &MyGame, addresses: &Addresses) -> Result<()> {
        let seats = game.log.game().seats().iter();
        let known =
            seats.filter_map(|it| Some((it.name.clone(), Some(addresses.get(&it.name)?.clone()))));
        self.note_addresses(game, known).map(drop)
    }

    fn store_starts(&self, name: &str) -> Result<()> {
        let (tournament, names) = (self.tournament(name)?, self.names_by_id());
        let addresses = self.papers(name)?.addresses;
        for log in self.starts(name, &tournament)? {
            if names.contains_key(&log.game().id()) {
                continue;
            }
            let game = self.sit_at_start(log);
            self.address_players(&game, &addresses)?;
            self.enrol(game.record.game)?;
            self.store(&game)?;
            if let Some(note) = tournament.first_note(&game).filter(|_| game.is_referee()) {
                self.add_to_draft(&game, |turn| Ok(turn.rule(Ruling::Note, &note)?))?;
            }
        }
        Ok(())
    }
}

impl Tournament {
    /// What a game's players must know of the terms, which its start cannot say.
    fn first_note(&self, game: &MyGame) -> Option<String> {
        let mut sentences = Vec::new();
        if let Some(sides) = self.sides.get(&game.record.game) {
            let bids = sides.players.iter().zip(&sides.bids).filter(|(_, bid)| !bid.is_empty());
            sentences.extend(bids.map(|(name, bid)| format!("{name} has his side for {bid}.")));
        } else if let Some(bids) = self.terms.bids {
            let how = match bids {
                Bids::Open => "by turns, each putting his bid in a comment",
                Bids::Sealed => {
                    "each writing the side and his bid as his simultaneous orders, which stay secret until both are in"
                }
            };
            sentences.push(format!(
                "First bid for sides, {how}. Then the winner takes that side, giving his bid, and the other player takes the other: on the page with Take a side, or typed as `role SIDE for BID`."
            ));
        }
        sentences
            .extend(self.terms.draws_to.iter().map(|side| format!("A draw counts for {side}.")));
        let paired = self.sides.get(&game.record.game).map_or(game.record.game, |it| it.bidding);
        let is_it = |(id, _): &(Hash, _)| [paired, game.record.game].contains(id);
        let round = self.rounds.iter().find(|round| round.games.iter().any(is_it));
        let closes = round.and_then(|round| round.closes).map(date);
        sentences.extend(closes.map(|day| format!("The round closes on {day}.")));
        (!sentences.is_empty()).then(|| self.spelling().spell(&sentences.join(" ")))
    }
}

/// An empty table, at which the players take a scenario's sides as roles.
fn bidding_for(scenario: &Scenario, sides: &[String]) -> Result<Scenario> {
    let title = format!("Bids for sides in {:.80}", scenario.title());
    let map = json!({"name": "The bids are in the story", "size": [400, 100]});
    let table =
        json!({"rules": "table", "name": "bids", "title": title, "sides": sides, "maps": [map]});
    Ok(Scenario::parse(&table.to_string())?)
}

//! Starting a round, so that a crash at any point leaves it either unpaired or sure to be completed.
//!
//! Every start is signed and put by in one file, where nothing sends it. The record then names them,
//! which is the step that counts. Only after that do they become the home's games.

use pbem_core::{Invited, Log, Scenario};

use super::addresses::Addresses;
use super::directing::record_of;
use super::{Decision, Round, Tournament, Wishes};
use crate::actions::Conditions;
use crate::failure::Result;
use crate::judging::starter::Starter;
use crate::records::cards::NamedCard;
use crate::records::{Home, LockedHome, MyGame};
use crate::text::slug;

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
        let mut logs = Vec::new();
        for text in texts.unwrap_or_default() {
            logs.push(Log::told(text.as_bytes())?);
        }
        logs.retain(|log| tournament.games().any(|(id, _)| *id == log.game().id()));
        Ok(logs)
    }
}

impl LockedHome<'_> {
    /// Pairs a round, unless the last is half started, and gives its games.
    /// [`Self::note_round_sent`] follows, once their invitations have gone.
    pub fn start_round(&self, name: &str, wishes: &Wishes) -> Result<(Tournament, Vec<MyGame>)> {
        if !self.is_half_started(name)? {
            self.pair_round(name, wishes)?;
        }
        self.store_starts(name)?;
        let (tournament, names) = (self.tournament(name)?, self.names_by_id());
        let ids = tournament.rounds.last().into_iter().flat_map(|round| &round.games);
        let games = ids.filter_map(|(id, _)| names.get(id)).map(|name| self.game(name));
        let games = games.collect::<Result<_>>()?;
        Ok((tournament, games))
    }

    pub fn note_round_sent(&self, name: &str) -> Result<()> {
        if self.has(&starts_of(name)) { self.remove([starts_of(name)]) } else { Ok(()) }
    }

    fn pair_round(&self, name: &str, wishes: &Wishes) -> Result<()> {
        let tournament = self.tournament(name)?;
        let (pairs, byes) = tournament.next_round(&self.games_of(&tournament)?, wishes)?;
        let (terms, me, mut logs) = (&tournament.terms, self.me()?, Vec::new());
        let conditions = Conditions { days: terms.days, together: true, ..Conditions::default() };
        let starter =
            Starter { home: self, key: self.key()?, conditions, roster: &[], is_by_post: true };
        let scenario = terms.scenario()?;
        for (board, players) in (1..).zip(&pairs) {
            let title = tournament.title(tournament.rounds.len() + 1, board);
            let (referee, players) = tournament.seats(&scenario, players, &me)?;
            logs.push(starter.sign(&title, scenario.clone(), referee, &players)?);
        }
        let round = Round {
            games: logs.iter().map(|log| log.game().id()).zip(pairs).collect(),
            byes,
            chosen: wishes.pairs.iter().flatten().chain(&wishes.byes).map(|it| slug(it)).collect(),
        };
        let tournament = tournament.decide(Decision::Round(round), self.key()?, self.now())?;
        self.write_json(&starts_of(name), &Vec::from_iter(logs.iter().map(Log::text)))?;
        self.write(&record_of(name), tournament.text.as_bytes())
    }

    /// Gives a game the addresses of those who have seats in it.
    pub fn address_players(&self, game: &MyGame, addresses: &Addresses) -> Result<()> {
        let seats = game.log.game().seats().iter();
        let known =
            seats.filter_map(|it| Some((it.name.clone(), Some(addresses.get(&it.name)?.clone()))));
        self.note_addresses(game, known).map(drop)
    }

    fn store_starts(&self, name: &str) -> Result<()> {
        let (addresses, names) = (self.papers(name)?.addresses, self.names_by_id());
        for log in self.starts(name, &self.tournament(name)?)? {
            if names.contains_key(&log.game().id()) {
                continue;
            }
            let game = self.sit_at_start(log);
            self.address_players(&game, &addresses)?;
            self.enrol(game.record.game)?;
            self.store(&game)?;
        }
        Ok(())
    }
}

impl Tournament {
    /// A game's referee and its players. `me` is the director.
    fn seats(
        &self,
        scenario: &Scenario,
        players: &[String; 2],
        me: &NamedCard,
    ) -> Result<(Invited, Vec<Invited>)> {
        let (mut sides, mut seats) = (scenario.usual_sides(2)?.into_iter(), Vec::new());
        for name in players {
            let mut seat = Invited::new(name);
            (seat.card, seat.side) = (Some(self.entrants[self.place_of(name)?].card), sides.next());
            seats.push(seat);
        }
        let is_playing = seats.iter().any(|it| it.card == Some(me.card));
        let holder = self.terms.assistant.as_ref().filter(|_| is_playing).unwrap_or(me);
        let mut referee =
            Invited::new(if players.contains(&holder.name) { "referee" } else { &holder.name });
        referee.card = Some(holder.card);
        Ok((referee, seats))
    }
}

//! Keeping the record and the games in step. What is due follows from the two, so it can be asked
//! for at any time, and is done once.

use pbem_core::{Decision as Ruling, Game, Substitute};

use super::decisions::Sides;
use super::{Award, Decision, Tournament};
use crate::failure::Result;
use crate::judging::summary::role;
use crate::records::cards::NamedCard;
use crate::records::{LockedHome, MyGame};

impl Tournament {
    /// What the record has yet to say of a game: a seat's new key, or the loss by a foul, which no
    /// published page could show.
    fn learnt_from(&self, game: &MyGame) -> Option<Decision> {
        let (id, seats) = (game.record.game, game.log.game().seats());
        let new_key = seats.iter().filter(|seat| !seat.is_referee()).find_map(|seat| {
            let (entrant, card) = (&self.entrants[self.place_of(&seat.name).ok()?], seat.card?);
            let has_lost_his = seat.former.iter().any(|(_, old)| *old == entrant.card());
            let is_known = self.entrants.iter().any(|it| it.cards.contains(&card));
            (has_lost_his && !is_known).then(|| Decision::Key(NamedCard::new(&seat.name, card)))
        });
        new_key.or_else(|| {
            let why = game.record.foul.clone().filter(|_| !self.awards.contains_key(&id))?;
            let meetings = self.meetings_in(std::slice::from_ref(game));
            let winner =
                meetings.iter().find(|it| it.game == id && game.record.fouler.is_some())?;
            let winner = Some(self.entrants[winner.winner()?].name.clone());
            Some(Decision::Award(Award { game: id, winner, is_draw: false, is_report: false, why }))
        })
    }

    /// What a game has yet to be told of the record, with the reasons to give.
    pub(super) fn ruling_due(&self, game: &Game) -> Option<(Ruling, String)> {
        if game.has_ended() {
            return None;
        }
        if let Some((award, _)) = self.award_of(game.id()) {
            let winner = award.winner.as_ref().and_then(|name| game.seat(name));
            let ruling = Ruling::Result { winner: winner.map(|seat| seat.side.clone()) };
            return Some((ruling, format!("This game was {}", award.explained())));
        }
        if self.sides.values().any(|sides| sides.bidding == game.id()) {
            let why = "The sides are settled, and this counts for nothing. Join the game itself.";
            return Some((Ruling::Result { winner: None }, why.to_owned()));
        }
        game.seats().iter().filter(|seat| !seat.is_referee()).find_map(|seat| {
            let (held, entrant) = (seat.card?, &self.entrants[self.place_of(&seat.name).ok()?]);
            let new = Substitute { seat: seat.name.clone(), card: entrant.card(), display: None };
            (held != new.card && entrant.cards.contains(&held))
                .then(|| (Ruling::Substitute(new), "He has a new key.".to_owned()))
        })
    }

    /// The round of a game of bids in which both players have taken their sides.
    pub(super) fn agreed_round(&self, game: &Game) -> Option<usize> {
        let mut players = game.seats().iter().filter(|seat| !seat.is_referee());
        let is_agreed = game.title().ends_with(super::rounds::BIDDING)
            && players.all(|seat| game.role(&seat.name).is_some())
            && !game.has_ended()
            && !self.awards.contains_key(&game.id());
        let has_it = |round: &super::Round| round.games.iter().any(|(id, _)| *id == game.id());
        is_agreed.then(|| self.rounds.iter().position(has_it))?
    }
}

impl LockedHome<'_> {
    /// Signs what the record has yet to say of its games, and gives it with those.
    pub(super) fn learn_from_games(&self, name: &str) -> Result<(Tournament, Vec<MyGame>)> {
        let mut tournament = self.tournament(name)?;
        let games = self.games_of(&tournament)?;
        for game in &games {
            while let Some(decision) = tournament.learnt_from(game) {
                tournament = self.decide(name, decision)?;
            }
        }
        Ok((tournament, games))
    }

    /// Does that, starts each game whose sides are settled, and drafts the rulings that pass the
    /// record on to the games. Gives what the director should know.
    pub fn follow_up(&self, name: &str) -> Result<Vec<String>> {
        let known = self.tournament(name)?.overrides.len();
        let (mut tournament, games) = self.learn_from_games(name)?;
        let mut told = tournament.overrides[known..].to_vec();
        for game in &games {
            if let Some(round) = tournament.agreed_round(game.log.game()) {
                tournament = self.settle_sides(name, tournament, round, game.log.game())?;
                told.push(format!("{}: the sides are settled, and the game begins.", game.name));
            }
            // One game's trouble holds up no other.
            if let Err(failure) = self.draft_rulings(&tournament, game) {
                told.push(format!("{}: nothing could be ruled: {}.", game.name, failure.reason));
            }
        }
        Ok(told)
    }

    fn draft_rulings(&self, tournament: &Tournament, game: &MyGame) -> Result<()> {
        if !game.may_be_ruled_on() || tournament.ruling_due(game.log.game()).is_none() {
            return Ok(());
        }
        let drafted = self.add_to_draft(game, |turn| {
            while let Some((ruling, why)) = tournament.ruling_due(turn.game()) {
                turn.rule(ruling, &why)?;
            }
            Ok(())
        });
        drafted.map(drop)
    }

    fn settle_sides(
        &self,
        name: &str,
        tournament: Tournament,
        round: usize,
        bidding: &Game,
    ) -> Result<Tournament> {
        let scenario = tournament.terms.scenario(tournament.rounds[round].scenario.as_deref())?;
        let players = bidding.seats().iter().filter(|seat| !seat.is_referee());
        let mut players = Vec::from_iter(players.map(|seat| seat.name.clone()));
        let sides = scenario.usual_sides(2)?;
        players.sort_by_key(|name| sides.iter().position(|it| *it == role(bidding, name).0));
        let players = [players[0].clone(), players[1].clone()];
        let title = bidding.title().trim_end_matches(super::rounds::BIDDING);
        let log = self.sign_start(&tournament, title, &scenario, &players, sides)?;
        let bids = players.each_ref().map(|name| role(bidding, name).1);
        let sides = Sides { bidding: bidding.id(), game: log.game().id(), players, bids };
        let tournament = tournament.decide(Decision::Sides(sides), self.key()?, self.now())?;
        self.commit_starts(name, &tournament, &[log]).map(|()| tournament)
    }
}

impl MyGame {
    pub(super) fn may_be_ruled_on(&self) -> bool {
        self.is_referee() && self.record.foul.is_none() && !self.record.replaced
    }
}

//! Starting the games of a round, from a tournament's pairings or a director's own list.

use pbem_core::{Invited, Key, Log, Scenario};

use crate::actions::Conditions;
use crate::failure::{Failure, Result};
use crate::records::cards::NamedCard;
use crate::records::{LockedHome, MyGame};

/// Every game is signed before any is stored, so that one which cannot start leaves no round half done.
pub struct Starter<'a> {
    pub home: &'a LockedHome<'a>,
    /// The director's.
    pub key: &'a Key,
    pub conditions: Conditions,
    pub roster: &'a [NamedCard],
    /// Whether the games go through his club, if he has one.
    pub is_by_post: bool,
}

impl Starter<'_> {
    /// A `referee` with no card is the director.
    pub fn sign(
        &self,
        title: &str,
        scenario: Scenario,
        mut referee: Invited,
        players: &[Invited],
    ) -> Result<Log> {
        let own = Some(self.key.card());
        (referee.card, referee.side) = (referee.card.or(own), Some("referee".to_owned()));
        let mut seats = [players, std::slice::from_ref(&referee)].concat();
        seats.sort_by_key(|seat| seat.card != own);
        let mut invitation = self.conditions.invitation(title, scenario, seats, self.roster)?;
        let is_referee = |seat: &&Invited| seat.name == referee.name || seat.card == referee.card;
        if invitation.seats.iter().filter(is_referee).count() > 1 {
            return Err(Failure::new("you play in this game, and nobody can referee his own game")
                .hint("Move this row to a list of its own, and have an assistant start it with the same command."));
        }
        if self.is_by_post {
            invitation = self.home.with_club_as_deputy(invitation)?;
        }
        Ok(invitation.sign(self.key, self.home.now(), &mut self.home.chance()?)?)
    }
}

impl LockedHome<'_> {
    /// The director's seat at a game that he has signed, yet to be stored.
    pub fn sit_at_start(&self, log: Log) -> MyGame {
        let (title, seat) = (log.game().title().to_owned(), log.entries()[0].by.clone());
        self.sit(&title, &seat, log)
    }
}

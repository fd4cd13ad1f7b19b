//! A club's links. Reading one stores nothing, and only the player himself chooses a club.

use pbem_core::{Advice, Hint, advice};

use super::calling::enquire;
use super::hearing::Hearing;
use super::wire::{Call, News, Posting};
use crate::failure::{Failure, Result};
use crate::parcels::club_link::{ClubLink, Kind};
use crate::records::{Berth, Home, KnownClub, LockedHome, MyGame, Token};

/// The club's address, and what follows it.
pub(super) fn read_link(typed: &str) -> Result<(String, Kind, Token)> {
    ClubLink::find(typed).map(|it| (it.address, it.kind, it.token)).ok_or_else(|| {
        Failure::new(format!("`{typed:.200}` is not a club's link, or is cut short"))
            .hint("Copy all of it. It ends with = and 32 letters and digits.")
    })
}

/// A game as a club has it, read by its link.
pub struct Linked {
    club: KnownClub,
    news: News,
}

impl Linked {
    pub fn log(&self) -> Vec<u8> {
        self.news.lines.clone().into_bytes()
    }

    pub fn game(&self) -> pbem_core::Hash {
        self.news.game
    }

    fn berth(&self) -> Berth {
        Berth { link: Some(self.news.link), ..Berth::new(self.news.game, self.club.clone()) }
    }
}

fn unknown(address: &str) -> Failure {
    Failure::new(format!("the club at {address} does not know that link"))
        .hint("Ask whoever sent it for a new one.")
}

impl KnownClub {
    /// Whether it is a new club at the other's address.
    fn replaces(&self, old: &Self) -> bool {
        self.address == old.address && self.card != old.card
    }

    /// What choosing it has done.
    pub fn welcome(&self) -> String {
        let games =
            if self.code.is_some() { "Your new games now go" } else { "That game now goes" };
        let dice = match self.is_private() {
            true => {
                "which rolls dice in your place from your next move. It can give no order and read no secret, but it could tell an opponent his dice early"
            }
            false => {
                "but your own computer rolls the dice, since anyone on the way could read what goes to an http:// address"
            }
        };
        format!("{games} through the club at {}, {dice}.", self.address)
    }
}

impl Home {
    /// What to tell a player whose club only carries his turns, and could do more.
    pub fn as_guest(&self, game: &MyGame) -> Result<Option<Advice>> {
        let is_trusted = self.trusts_club_of(game)?;
        let link = game
            .berth
            .as_ref()
            .filter(|it| !is_trusted && it.club.is_private())
            .and_then(Berth::address);
        Ok(link.map(|link| {
            advice!(
                "This club carries your turns, and your own computer rolls the dice. If no opponent has a hand in it, ",
                Hint::UseClub.with(format!("\"{link}\"")),
                " has it roll for you at once."
            )
        }))
    }

    /// Whether this is the members' link of the club that the page itself came from.
    pub fn is_served_by(&self, link: &str) -> bool {
        let is_own =
            |(address, kind, _)| kind == Kind::Club && self.host().served_from() == Some(address);
        read_link(link).is_ok_and(is_own)
    }

    /// Reads the game behind a link.
    pub fn follow(&self, link: &str) -> Result<Linked> {
        let (address, kind, token) = read_link(link)?;
        if kind != Kind::Game {
            let what =
                if kind == Kind::Club { "a club's own" } else { "to sign up for a tournament" };
            return Err(Failure::new(format!("that link is {what}, and not a game's"))
                .hint(advice!("To use that club, give it to ", Hint::UseClub, ".")));
        }
        let games = vec![Posting { link: Some(token), ..Posting::default() }];
        let mut reply = enquire(self, &address, &Call { games, ..Call::default() })?;
        let news = reply.games.pop().ok_or_else(|| unknown(&address))?;
        Ok(Linked { club: KnownClub { address, card: reply.club, code: None }, news })
    }

    /// The player trusts this club with his dice: in his new games if the link is the members', and
    /// else in the game that it leads to.
    pub fn choose_club(&self, link: &str) -> Result<KnownClub> {
        let (address, kind, token) = read_link(link)?;
        if kind != Kind::Club {
            let linked = self.follow(link)?;
            let locked = self.lock()?;
            locked.take_to(linked.berth())?;
            if self.club()?.is_some_and(|own| linked.club.replaces(&own)) {
                locked.store_club(Some(&linked.club))?;
            }
            return Ok(linked.club);
        }
        let call = Call { code: Some(token), ..Call::default() };
        let reply = enquire(self, &address, &call)?;
        if !reply.is_member {
            return Err(unknown(&address));
        }
        let (locked, club) =
            (self.lock()?, KnownClub { address, card: reply.club, code: call.code });
        locked.store_club(Some(&club))?;
        // It has none of the old one's games, and is given them again.
        for berth in self.berths().iter().filter(|berth| club.replaces(&berth.club)) {
            locked
                .store_berth(&Berth { is_chosen: true, ..Berth::new(berth.game, club.clone()) })?;
        }
        Ok(club)
    }
}

impl LockedHome<'_> {
    /// Has a game that the player is joining go through the club that its link leads to.
    pub fn keep_link(&self, linked: &Linked) -> Result<()> {
        // A link cannot take a game away from a club that has it, nor back to one that he has left.
        let berth = self.berth(linked.game())?;
        let is_free = berth.is_none_or(|it| it.link.is_none() || linked.club.replaces(&it.club));
        match is_free && !self.has_left(linked.game(), &linked.club) {
            true => self.store_berth(&linked.berth()),
            false => Ok(()),
        }
    }

    /// Has a running game go through a club that the player has chosen, and leave any other.
    pub fn take_to(&self, berth: Berth) -> Result<()> {
        let old = self.berth(berth.game)?;
        if let Some(old) = old.clone().filter(|old| old.club.address != berth.club.address) {
            self.store_left_berth(&Berth { leaving: Some(self.now()), ..old })?;
        }
        let same = old.filter(|old| old.club.id() == berth.club.id());
        self.open_berth(&Berth { is_chosen: true, ..same.unwrap_or(berth.clone()) })?;
        let Some(name) = self.game_with_id(berth.game) else { return Ok(()) };
        let mut game = self.game(&name)?;
        game.record.has_left_club = false;
        self.store_record(&game)
    }
}

impl Hearing<'_> {
    /// Takes in a game by its link. If the player has a seat there, its club carries his turns.
    pub fn receive_link(&mut self, linked: Linked) -> Result<()> {
        let (home, berth) = (self.home, linked.berth());
        self.take_in_news(&linked.news, &berth)?;
        let Some(game) = self.mine(&linked.news)? else { return Ok(()) };
        if linked.news.left.contains(&game.record.seat) {
            home.note_left(game.clone())?;
            home.store_left_berth(&berth)?;
        } else {
            home.keep_link(&linked)?;
        }
        self.received.update(&home.game(&game.name)?);
        Ok(())
    }
}

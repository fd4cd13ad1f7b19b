//! The other players' addresses, and the messages that wait to go to them.

use std::collections::{BTreeMap, BTreeSet};

use pbem_core::{Hint, advice};

use super::{Home, MyGame};
use crate::failure::{Failure, Result};
use crate::records::{Address, LockedHome};

/// A message in the outbox.
#[derive(PartialEq, Eq)]
pub struct Outgoing {
    pub file: String,
    /// The last event that it carries.
    pub last: usize,
}

impl Outgoing {
    /// The message that ends with event `last`.
    pub fn of(game: &MyGame, last: usize) -> Self {
        let id = game.log.entries()[last].id;
        Self { file: format!("{}/{last:08}-{id:.16}.eml", outbox_of(&game.name)), last }
    }

    /// The note of those who have it already. If that is lost, they only get it twice.
    pub fn reached_file(&self) -> String {
        format!("{}.reached.json", self.file.trim_end_matches(".eml"))
    }
}

pub(super) fn addresses_of(game: &str) -> String {
    format!("mail/addresses/{game}.json")
}

fn outbox_of(game: &str) -> String {
    format!("mail/outbox/{game}")
}

impl Home {
    /// By seat.
    pub fn addresses(&self, game: &str) -> Result<BTreeMap<String, Address>> {
        let remedy =
            advice!("Delete it, and give the addresses again with ", Hint::GiveAddress, ".");
        Ok(self.read_json(&addresses_of(game), remedy)?.unwrap_or_default())
    }

    /// Refuses unless every other seat has an address. One who has resigned needs none.
    pub fn check_addressed(&self, game: &MyGame) -> Result<()> {
        let known = self.addresses(&game.name)?;
        let lacking = game.others().filter(|it| !known.contains_key(&it.name) && !it.resigned);
        let lacking: Vec<_> = lacking.map(|seat| seat.name.as_str()).collect();
        let Some(first) = lacking.first() else { return Ok(()) };
        let give = Hint::GiveAddress.with(format!("{first} ADDRESS"));
        Err(Failure::new(format!("there is no address for {}", lacking.join(", "))).hint(advice!(
            "Give it with ",
            give,
            "."
        )))
    }

    /// The addresses in all the player's games.
    pub fn players(&self) -> BTreeSet<Address> {
        let books = self.game_names().into_iter().filter_map(|name| self.addresses(&name).ok());
        books.flat_map(BTreeMap::into_values).collect()
    }

    /// The messages that still have to go, oldest first. One that somebody has replied to need not,
    /// and one from a branch that the player has left must not.
    pub fn outbox(&self, game: &MyGame) -> Vec<Outgoing> {
        let due = |file: String| {
            let last = file.rsplit('/').next()?.split_once('-')?.0.parse().ok()?;
            let (_, later) = game.log.entries().get(last..)?.split_first()?;
            let unanswered = later.iter().all(|entry| entry.by == game.record.seat);
            Some(Outgoing::of(game, last)).filter(|message| unanswered && message.file == file)
        };
        self.list(&outbox_of(&game.name)).into_iter().filter_map(due).collect()
    }

    pub fn reached(&self, message: &Outgoing) -> BTreeSet<Address> {
        self.read_json(&message.reached_file(), "").ok().flatten().unwrap_or_default()
    }
}

impl LockedHome<'_> {
    pub(crate) fn store_addresses(
        &self,
        game: &str,
        addresses: &BTreeMap<String, Address>,
    ) -> Result<()> {
        self.write_json(&addresses_of(game), addresses)
    }

    pub(crate) fn empty_outbox(&self, game: &str) -> Result<()> {
        self.remove(self.list(&outbox_of(game)))
    }
}

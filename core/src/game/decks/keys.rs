//! Each player's deck key: naming it, lodging it with the referee, and publishing it.

use pbem_ruleset::{SeatId, Story};

use super::Lock;
use crate::Refusal;
use crate::crypto::deck::{DeckKey, DeckSecret, Word};
use crate::game::Game;

impl Game {
    /// Whether its scenario has decks.
    #[doc(hidden)]
    pub fn has_cards(&self) -> bool {
        !self.pack.decks.is_empty()
    }

    /// Whether a seat names a deck key when it joins.
    pub(crate) fn needs_deck_key(&self, seat: SeatId) -> bool {
        self.has_cards() && !self.seats[seat].is_referee()
    }

    pub(in crate::game) fn add_deck_key(
        &mut self,
        by: SeatId,
        key: Option<DeckKey>,
    ) -> Result<(), Refusal> {
        if key.is_some() != self.needs_deck_key(by) {
            return Err(Refusal::new(
                "each player names a deck key if the game has decks, and nobody else does",
            ));
        }
        let Some(named @ DeckKey { nonce, key, .. }) = key else { return Ok(()) };
        if !named.holds_for(self.seats.name(by)) {
            return Err(Refusal::new("the deck key is not proved to be this seat's own"));
        }
        self.decks.locks.insert(by, Lock { nonce, key, published: None, lodged: None });
        Ok(())
    }

    pub(super) fn deck_secret(&self, seat: SeatId, word: &Word) -> Option<DeckSecret> {
        let lock = self.decks.locks.get(&seat)?;
        DeckSecret::read(word).filter(|secret| secret.key() == lock.key)
    }

    /// The referee, if the seat has yet to seal its deck key for him and may not shuffle until then.
    pub(crate) fn lodges_with(&self, seat: SeatId) -> Option<SeatId> {
        let is_due = self.decks.locks.get(&seat)?.lodged.is_none() && !self.pack.private_hands;
        self.seats.referee().filter(|_| is_due)
    }

    pub(in crate::game) fn seal_deck_key(
        &mut self,
        by: SeatId,
        holders: &[SeatId],
    ) -> Result<(), Refusal> {
        let referee = self.seats.referee();
        let lock = self.decks.locks.get_mut(&by);
        let lock = lock.ok_or_else(|| Refusal::new("the seat has no deck key to seal"))?;
        if holders.iter().any(|&holder| holder != by && Some(holder) != referee) {
            return Err(Refusal::new("a deck key is sealed for nobody else but the referee"));
        }
        lock.lodged = lock.lodged.or((holders.len() > 1).then_some(self.events));
        Ok(())
    }

    pub(in crate::game) fn publish(
        &mut self,
        by: SeatId,
        secret: Word,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        if !self.decks.is_secret(by) {
            return Err(Refusal::new("the seat has no deck key left to publish"));
        }
        if self.deck_secret(by, &secret).is_none() {
            return Err(Refusal::new("that is not the secret of the seat's deck key"));
        }
        self.decks.locks.entry(by).and_modify(|lock| lock.published = Some((self.events, secret)));
        (0..self.decks.cards.len()).for_each(|card| _ = self.open_if_unlocked(card));
        story.tell(|| match self.decks.locks.keys().any(|&seat| self.decks.is_secret(seat)) {
            true => {
                format!("{}'s deck key is published, which shows that hand.", self.seats.name(by))
            }
            false => format!(
                "{}'s deck key is published, and every card is now open.",
                self.seats.name(by)
            ),
        });
        Ok(())
    }

    /// In a finished game, the seat that should publish next. They go in order, so that none race.
    #[doc(hidden)]
    pub fn next_to_publish(&self) -> Option<&str> {
        let mut seats = self.decks.locks.keys().filter(|_| self.mover.is_none());
        seats.find(|&&seat| self.decks.is_secret(seat)).map(|&seat| self.seats.name(seat))
    }
}

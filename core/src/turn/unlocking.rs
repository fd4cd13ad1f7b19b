//! What a turn owes the cards: shuffles, unlocks, and in the end the deck key.

use std::sync::Arc;

use pbem_ruleset::SeatId;
use serde_json::json;

use super::Turn;
use crate::crypto::Key;
use crate::crypto::deck::{Locked, Shuffler, Word};
use crate::format::body::{Body, Purpose};
use crate::format::cards::{Publish, Route, Shuffle, Unlocked, Unlocks};
use crate::game::decks::{DISCARD, Debt, FACE_DOWN};
use crate::{Kind, Log, Refusal};

impl Log {
    /// Whether `seat` is to publish its deck key, on a branch that no ruling can have crossed. Were it to
    /// do so on both, from two computers, it would have forked.
    #[doc(hidden)]
    pub fn owes_deck_key(&self, seat: &str) -> bool {
        let game = self.game();
        let has_seen_the_end = |referee| {
            self.last_by(game.seats.name(referee)).is_some_and(|last| Some(last.seq) >= game.ended)
        };
        game.next_to_publish() == Some(seat) && game.seats.referee().is_none_or(has_seen_the_end)
    }

    /// Whether, besides, nobody else has been free to write since the game finished. Only then can no
    /// other copy race with the key, so that it may be published on merely reading.
    #[doc(hidden)]
    pub fn owes_deck_key_alone(&self, seat: &str) -> bool {
        let game = self.game();
        let unpublished = (0..game.seats.len()).filter(|&seat| game.decks.is_secret(seat));
        self.owes_deck_key(seat)
            && game.seats.referee().is_none()
            && unpublished.count() == 1
            && self.entries().last().is_some_and(|last| last.kind != Kind::Publish)
    }

    /// In a finished game, publishes the deck key of `seat` if it is the next to. That opens the cards.
    #[doc(hidden)]
    pub fn publish_deck_key(self, seat: &str, key: &Key) -> Result<Self, Refusal> {
        let game = self.game();
        let id = game.seats.named(seat)?;
        let is_due =
            game.next_to_publish() == Some(seat) && game.seats[id].card == Some(key.card());
        match game.viewer(seat, Some(key)).eyes.secrets.get(&id).filter(|_| is_due) {
            Some(secret) => {
                let body = Body::Publish(Publish { secret: secret.word() });
                // With the time of the event before, two computers with one key write the same.
                let at = self.entries()[game.events - 1].at.clone();
                self.sign(seat, key, &at, [(&body, None)])
            }
            None => Ok(self),
        }
    }
}

impl Turn {
    pub(super) fn pay_for_cards(&mut self) -> Result<(), Refusal> {
        let is_free = self.has_move() && !self.game.awaits_an_answer();
        if !self.game.has_cards() || self.game.is_joining() || !is_free && self.aside.is_none() {
            return Ok(());
        }
        if self.game.has_ended() {
            return self.publish();
        }
        for (pile, due) in self.game.shuffles_due() {
            if is_free && due.contains(&self.me) && self.own_secret().is_some() {
                self.write_shuffle(pile)?;
            }
        }
        if is_free {
            self.finish_searches()?;
        }
        let plays_on = self.plays_on;
        self.pay(|debt| debt.is_usual() && (plays_on || debt.is_own_order)).map(drop)
    }

    /// Gives those of the player's unlocks that are `wanted`, and says whether there were any.
    pub(super) fn pay(&mut self, wanted: impl Fn(&Debt) -> bool) -> Result<bool, Refusal> {
        let is_due = |debt: &Debt| {
            debt.debtor == self.me && (debt.sealed_for.is_none() || self.aside.is_none())
        };
        let debts: Vec<_> = self.game.debts().into_iter().filter(is_due).filter(wanted).collect();
        let public = debts.iter().filter(|debt| debt.sealed_for.is_none());
        let unlocks: Vec<_> =
            public.filter_map(|debt| self.unlock_of(debt.card, debt.of)).collect();
        let mut is_any = !unlocks.is_empty();
        if is_any {
            self.write(Body::Unlock(Unlocks { unlocks }))?;
        }
        for debt in debts {
            if let Some(to) = debt.sealed_for {
                is_any |= self.seal_last_unlock(debt.card, to)?;
            }
        }
        Ok(is_any)
    }

    pub(super) fn unlock_of(&self, card: usize, of: SeatId) -> Option<Unlocked> {
        let proof = self.game.unlock_to_hand(card, of, &self.viewer)?;
        Some(Unlocked { card, seat: self.game.seats.name(of).to_owned(), proof })
    }

    /// Says whether the player had it to give.
    pub(super) fn seal_last_unlock(&mut self, card: usize, to: SeatId) -> Result<bool, Refusal> {
        let keeper = self.game.decks.keeper(card);
        let Some(unlock) = keeper.and_then(|keeper| self.unlock_of(card, keeper)) else {
            return Ok(false);
        };
        let label = format!("card #{card} for {}", self.game.seats.name(to));
        let holders = vec![self.me.min(to), self.me.max(to)];
        self.write_seal(&label, json!(unlock.proof), holders, None, |seal| seal.card = Some(card))?;
        Ok(true)
    }

    pub(super) fn write_shuffle(&mut self, pile: String) -> Result<(), Refusal> {
        if let Some(referee) = self.game.lodges_with(self.me) {
            self.seal_deck_key(vec![self.me, referee])?;
        }
        let shuffler = Shuffler::new(
            self.game.joint_key(),
            self.game.pile_to_shuffle(&pile),
            &mut self.chance,
        );
        let after = shuffler.as_ref().map(|it| Locked::spell_pile(&it.after)).unwrap_or_default();
        self.write(Body::Shuffle(Shuffle {
            pile,
            after,
            proof: String::new(),
            shuffler: shuffler.map(Arc::new),
        }))
    }

    /// Once every player has played a card face down, calls for them all to be turned up.
    pub(super) fn turn_up_together(&mut self) -> Result<(), Refusal> {
        let is_free =
            !self.game.decks.layout.is_shuffling(DISCARD) && self.check_free_hand("").is_ok();
        let Some(cards) = self.game.showdown().filter(|it| is_free && !it.is_empty()) else {
            return Ok(());
        };
        let route = Route { from: FACE_DOWN.to_owned(), to: DISCARD.to_owned(), up: true };
        self.write_deal(route, cards)?;
        self.pay_for_cards()
    }

    fn own_secret(&self) -> Option<Word> {
        self.viewer.eyes.secrets.get(&self.me).map(|secret| secret.word())
    }

    pub(super) fn unpublished_secret(&self) -> Option<Word> {
        self.own_secret().filter(|_| self.game.decks.is_secret(self.me))
    }

    pub(super) fn publish(&mut self) -> Result<(), Refusal> {
        let secret =
            self.unpublished_secret().filter(|_| self.game.seats[self.me].card == Some(self.card));
        secret.map_or(Ok(()), |secret| self.write(Body::Publish(Publish { secret })))
    }

    /// The seals of a seat's deck key that the player holds.
    fn sealed_deck_keys(&self, seat: SeatId) -> Vec<usize> {
        let is_it = |&seal: &usize| {
            (self.game.seals[seal].by, self.game.seals[seal].purpose) == (seat, Purpose::DeckKey)
        };
        self.due_from_me(self.game.seals.unruled_held_by(self.me).filter(is_it))
    }

    /// As referee, publishes the deck key of a seat that has left, so that the others can play on.
    pub(super) fn publish_for(&mut self, seat: SeatId) -> Result<(), Refusal> {
        self.reveal_all(self.sealed_deck_keys(seat))
    }

    /// Only what is sealed can be shared with a substitute.
    pub(super) fn seal_deck_key_to_share(&mut self) -> Result<(), Refusal> {
        match self.unpublished_secret().is_some() && self.sealed_deck_keys(self.me).is_empty() {
            true => self.seal_deck_key(vec![self.me]),
            false => Ok(()),
        }
    }

    fn seal_deck_key(&mut self, holders: Vec<SeatId>) -> Result<(), Refusal> {
        let secret =
            self.own_secret().ok_or_else(|| Refusal::new("this seat's deck key is lost"))?;
        let label = format!("deck key ({})", self.game.seats.name(self.me));
        self.write_seal(&label, json!(secret), holders, None, |seal| seal.deck = true).map(drop)
    }
}

//! Unlocks: in public, or in a seal for one player.

use pbem_ruleset::{SeatId, Story, prose};
use serde_json::Value;

use crate::Refusal;
use crate::crypto::Hex;
use crate::crypto::deck::{self, DeckSecret, Unlock, Word};
use crate::crypto::seal::Opening;
use crate::format::body::Purpose;
use crate::format::cards::Unlocked;
use crate::game::Game;

/// The hex that a seal holds.
pub(super) fn sealed_in<const N: usize>(opening: &Opening) -> Option<Hex<N>> {
    Hex::parse(Value::from(opening.value.clone()).as_str()?)
}

impl Game {
    pub(super) fn unlock_context(&self, seat: SeatId) -> String {
        format!("{}:{}", self.id, self.seats.name(seat))
    }

    pub(super) fn share_in(&self, unlock: &Unlock, card: usize, seat: SeatId) -> Option<Word> {
        let (key, b) = (&self.decks.locks.get(&seat)?.key, &self.decks.cards[card].locked.b);
        deck::share_in(unlock, key, b, &self.unlock_context(seat))
    }

    /// The seats whose unlocks of a card are owed in public, as it lies.
    pub(super) fn owing(&self, pile: &str, card: usize, is_up: bool) -> Vec<SeatId> {
        let (holder, keeper) = (self.holder_of(pile), self.decks.keeper(card));
        let is_owed = |seat| is_up || holder.is_some() && ![holder, keeper].contains(&Some(seat));
        let lacking = self.decks.lacking(card).into_iter();
        lacking.filter(|&seat| is_owed(seat) && !self.decks.layout.is_shuffling(pile)).collect()
    }

    pub(in crate::game) fn unlock(
        &mut self,
        by: SeatId,
        unlocks: &[Unlocked],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        if unlocks.is_empty() {
            return Err(Refusal::new("the unlock names no card"));
        }
        let opened = self.take_unlocks(unlocks)?;
        let name = self.seats.name(by);
        if opened.len() < unlocks.len() {
            story.tell(|| {
                format!("{name} unlocks {}.", prose::count(unlocks.len() - opened.len(), "card"))
            });
        }
        if !opened.is_empty() {
            let names = opened.iter().filter_map(|&card| self.public_name(card));
            story.tell(|| format!("{name} turns up {}.", prose::list(names)));
        }
        Ok(())
    }

    /// Gives the cards that everyone can now read.
    pub(super) fn take_unlocks(&mut self, unlocks: &[Unlocked]) -> Result<Vec<usize>, Refusal> {
        let mut opened = Vec::new();
        for Unlocked { card, seat: name, proof } in unlocks {
            let (card, seat) = (*card, self.seats.named(name)?);
            let place = self.decks.layout.find(card);
            if !place.is_some_and(|(pile, it)| self.owing(pile, card, it.is_up).contains(&seat)) {
                return Err(Refusal::new(format!("card #{card} is owed no unlock by {name}")));
            }
            let share = self.share_in(proof, card, seat);
            let share = share.ok_or_else(|| {
                Refusal::new(format!("that is not {name}'s unlock of card #{card}"))
            })?;
            opened.extend(self.add_share(card, seat, share).then_some(card));
        }
        Ok(opened)
    }

    /// Gives whether that opened it.
    fn add_share(&mut self, card: usize, seat: SeatId, share: Word) -> bool {
        self.decks.cards[card].shares.entry(seat).or_insert((self.events, share));
        self.decks.cards[card].events.push(self.events);
        self.open_if_unlocked(card)
    }

    pub(super) fn open_if_unlocked(&mut self, card: usize) -> bool {
        let is_new = self.decks.cards[card].face.is_none() && self.decks.lacking(card).is_empty();
        if is_new {
            let face = self.work_out(card, |_| None, None);
            self.decks.cards[card].face = face.map(|face| (self.events, face));
        }
        is_new
    }

    /// A card's face, from what is public, the secrets that someone has, and its keeper's share.
    pub(super) fn work_out(
        &self,
        card: usize,
        secret_of: impl Fn(SeatId) -> Option<DeckSecret>,
        keepers_share: Option<Word>,
    ) -> Option<usize> {
        let (card, mut shares, mut secrets) = (&self.decks.cards[card], Vec::new(), Vec::new());
        for (&seat, lock) in &self.decks.locks {
            let sealed = keepers_share.filter(|_| card.keeper == Some(seat));
            let published = || DeckSecret::read(&lock.published?.1);
            match card.shares.get(&seat).map(|(_, share)| *share).or(sealed) {
                Some(share) => shares.push(share),
                None => secrets.push(published().or_else(|| secret_of(seat))?),
            }
        }
        self.pack.by_point.get(&card.locked.open(&shares, &secrets)?).copied()
    }

    pub(super) fn public_name(&self, card: usize) -> Option<String> {
        Some(self.face_name(self.decks.cards[card].face?.1))
    }

    pub(super) fn face_name(&self, face: usize) -> String {
        self.position.rules.card_name(face).unwrap_or_else(|| self.pack.faces[face].0.clone())
    }

    pub(in crate::game) fn seal_card(
        &mut self,
        by: SeatId,
        card: usize,
        holders: &[SeatId],
    ) -> Result<(), Refusal> {
        let holder = self.decks.layout.find(card).and_then(|(pile, _)| self.holder_of(pile));
        let others: Vec<_> = holders.iter().copied().filter(|&seat| seat != by).collect();
        let fault = match others[..] {
            [to] if holder != Some(by) && holder != Some(to) => "it is in neither seat's hand",
            [_] if !self.decks.has_last_unlock(card, by) => "the sealer lacks its last unlock",
            [to] if self.decks.has_last_unlock(card, to) => "that seat has its last unlock already",
            [to] => {
                self.decks.cards[card].told.insert(to, self.events);
                self.decks.cards[card].events.push(self.events);
                return Ok(());
            }
            _ => "it is sealed for one other seat at a time",
        };
        Err(Refusal::new(format!("card #{card} cannot be sealed so: {fault}")))
    }

    pub(super) fn sealed_share(&self, card: usize, opening: &Opening) -> Option<Word> {
        self.share_in(&sealed_in(opening)?, card, self.decks.keeper(card)?)
    }

    /// Whether a seal holds the unlock or the key that it claims to.
    pub(in crate::game) fn is_fit_for_cards(
        &self,
        by: SeatId,
        purpose: Purpose,
        opening: &Opening,
    ) -> bool {
        match purpose {
            Purpose::Card(card) => self.sealed_share(card, opening).is_some(),
            Purpose::DeckKey => {
                sealed_in(opening).and_then(|it| self.deck_secret(by, &it)).is_some()
            }
            Purpose::Note | Purpose::Orders(_) => true,
        }
    }

    pub(in crate::game) fn reveal_for_cards(
        &mut self,
        sealer: SeatId,
        purpose: Purpose,
        opening: &Opening,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        if !self.is_fit_for_cards(sealer, purpose, opening) {
            return Err(Refusal::new(
                "the seal did not hold the unlock or the deck key that it stood for",
            ));
        }
        if let Purpose::Card(card) = purpose
            && let (Some(keeper), Some(share)) =
                (self.decks.keeper(card), self.sealed_share(card, opening))
        {
            self.add_share(card, keeper, share);
        }
        match sealed_in(opening)
            .filter(|_| purpose == Purpose::DeckKey && self.decks.is_secret(sealer))
        {
            Some(secret) => self.publish(sealer, secret, story),
            None => Ok(()),
        }
    }
}

//! The cards as one viewer may see them, and who could read each from when.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use pbem_ruleset::deck::TOKENS;
use pbem_ruleset::{CardView, PileView, SeatId, prose};
use serde::Serialize;

use super::layout::{Lying, Pile, owner_of};
use super::requests::{Leave, UnlockRequest};
use super::unlocking::sealed_in;
use crate::crypto::Key;
use crate::crypto::deck::{DeckSecret, Locked, Unlock};
use crate::crypto::seal::Opening;
use crate::format::body::Purpose;
use crate::game::{Game, Viewer};

/// What a viewer has to read cards with.
#[derive(Clone, Default)]
pub(crate) struct Eyes {
    /// He is shown only what one of these seats could read at the time, unless he may see all.
    seats: Vec<SeatId>,
    sees_all: bool,
    pub secrets: BTreeMap<SeatId, DeckSecret>,
    /// The faces that a later position has made public, by the number of their card.
    pub faces: BTreeMap<usize, usize>,
    /// Those that he has worked out. Every order looks at his whole hand, and each card costs a tenth of a millisecond.
    opened: Arc<Mutex<BTreeMap<Locked, usize>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[doc(hidden)]
pub struct CardTable {
    /// The hands in seat order, then the decks, then the other piles.
    pub piles: Vec<PileView>,
    /// What is waiting on whom, in sentences.
    pub waiting: Vec<String>,
    /// What the viewer has to unlock.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "page-types", ts(as = "Option<Vec<UnlockRequest>>", optional))]
    pub requests: Vec<UnlockRequest>,
}

/// Who could read a card that was dealt, and from which event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct CardRecord {
    pub number: usize,
    /// `None` until everyone can read it.
    pub name: Option<String>,
    /// The seats that could read it before everyone could.
    pub readers: Vec<(String, usize)>,
    /// The seats that may have read it sooner, or at all, from a slip that the log lacks. Each has the
    /// event after which such a slip could be signed.
    pub perhaps: Vec<(String, usize)>,
    pub public: Option<usize>,
    /// The events that moved, unlocked or showed it.
    pub events: Vec<usize>,
}

impl Game {
    pub(in crate::game) fn eyes(
        &self,
        seat: SeatId,
        key: &Key,
        openings: &BTreeMap<usize, Opening>,
    ) -> Eyes {
        let own = self
            .decks
            .locks
            .get(&seat)
            .map(|lock| (seat, DeckSecret::derive(key, lock.nonce).word()));
        // The referee has them in seals, and so has a substitute.
        let sealed = openings.iter().map(|(&seal, opening)| (&self.seals[seal], opening));
        let sealed = sealed.filter(|(seal, _)| seal.purpose == Purpose::DeckKey);
        let words =
            sealed.filter_map(|(seal, opening)| Some((seal.by, sealed_in(opening)?))).chain(own);
        Eyes {
            seats: vec![seat],
            sees_all: self.seats[seat].is_referee(),
            secrets: words
                .filter_map(|(seat, it)| Some((seat, self.deck_secret(seat, &it)?)))
                .collect(),
            ..Eyes::default()
        }
    }

    /// For looking back from here at what a side saw, or at everything.
    pub(in crate::game) fn eyes_after(&self, side: Option<&str>) -> Eyes {
        let faces =
            self.decks.cards.iter().enumerate().filter_map(|(at, it)| Some((at, it.face?.1)));
        Eyes {
            seats: (0..self.seats.len())
                .filter(|&it| Some(&*self.seats[it].side) == side)
                .collect(),
            sees_all: side.is_none(),
            faces: faces.collect(),
            ..Eyes::default()
        }
    }

    /// The event from which a seat has had all that it needs to read a card.
    pub(super) fn readable_from(&self, card: usize, reader: SeatId) -> Option<usize> {
        self.unlocked_from(card, reader, false)
    }

    /// `by_slips` takes each unlock as given from when it was owed.
    fn unlocked_from(&self, card: usize, reader: SeatId, by_slips: bool) -> Option<usize> {
        let card = &self.decks.cards[card];
        let others = self.decks.locks.iter().filter(|(seat, _)| **seat != reader);
        let mut each = others.map(|(seat, lock)| {
            let sealed = card.told.get(&reader).copied().filter(|_| card.keeper == Some(*seat));
            let lodged = lock.lodged.filter(|_| self.seats[reader].is_referee());
            let public = [card.shares.get(seat).map(|it| it.0), lock.published.map(|it| it.0)];
            let slipped = card.owed.get(seat).copied().filter(|_| by_slips);
            public.into_iter().chain([sealed, lodged, slipped]).flatten().min()
        });
        each.try_fold(card.events.first().copied().unwrap_or(0), |latest, from| {
            Some(latest.max(from?))
        })
    }

    fn sealed_for<'a>(&'a self, card: usize, viewer: &'a Viewer) -> Option<&'a Opening> {
        self.decks.cards[card].told.values().find_map(|&seal| self.opening(seal, viewer))
    }

    /// A seat's unlock of a card, if the viewer can make it or has been given it.
    pub(crate) fn unlock_to_hand(
        &self,
        card: usize,
        of: SeatId,
        viewer: &Viewer,
    ) -> Option<Unlock> {
        match viewer.eyes.secrets.get(&of) {
            Some(secret) => {
                Some(secret.unlock(&self.decks.cards[card].locked.b, &self.unlock_context(of)))
            }
            None if self.decks.keeper(card) == Some(of) => {
                sealed_in(self.sealed_for(card, viewer)?)
            }
            None => None,
        }
    }

    pub(super) fn face_for(&self, card: usize, viewer: &Viewer) -> Option<usize> {
        if let Some((_, face)) = self.decks.cards[card].face {
            return Some(face);
        }
        let eyes = &viewer.eyes;
        if !eyes.sees_all && eyes.seats.iter().all(|&seat| self.readable_from(card, seat).is_none())
        {
            return None;
        }
        let (locked, opened) = (self.decks.cards[card].locked, || {
            eyes.opened.lock().unwrap_or_else(PoisonError::into_inner)
        });
        let known = eyes.faces.get(&card).copied().or_else(|| opened().get(&locked).copied());
        known.or_else(|| {
            let share = self.sealed_for(card, viewer).and_then(|it| self.sealed_share(card, it));
            let face = self.work_out(card, |seat| eyes.secrets.get(&seat).cloned(), share)?;
            opened().insert(locked, face);
            Some(face)
        })
    }

    pub(crate) fn pile_for(&self, name: &str, viewer: &Viewer) -> PileView {
        let unmade = Pile::default();
        let Pile { cards, is_shuffling, .. } = self.decks.layout.piles.get(name).unwrap_or(&unmade);
        let is_deck = self.pack.decks.contains_key(name);
        let passing = self.passing_through(name, viewer);
        let view = |lying: &Lying| {
            // Even one who could work out a deck's order is not shown it.
            let is_hidden = *is_shuffling || is_deck && !lying.is_up && lying.came.is_none();
            let is_hidden = is_hidden || passing.contains(&lying.card);
            let face = (!is_hidden).then(|| self.face_for(lying.card, viewer)).flatten();
            CardView {
                number: lying.card,
                name: face.map(|face| self.face_name(face)),
                text: face.and_then(|face| self.pack.faces[face].1.clone()),
                face,
                is_up: lying.is_up && !is_hidden,
            }
        };
        PileView {
            name: name.to_owned(),
            owner: owner_of(name).map(str::to_owned),
            is_deck,
            is_shuffling: *is_shuffling,
            cards: cards.iter().map(view).collect(),
        }
    }

    /// `None` if the game has no decks.
    #[doc(hidden)]
    pub fn cards(&self, viewer: &Viewer) -> Option<CardTable> {
        self.has_cards().then_some(())?;
        let players = self.seats.iter().filter(|seat| !seat.is_referee());
        let hands = players.map(|seat| super::hand_of(&seat.name));
        let others = self.decks.layout.piles.iter().filter(|(name, pile)| {
            owner_of(name).is_none()
                && !self.pack.decks.contains_key(*name)
                && !pile.cards.is_empty()
        });
        let names =
            hands.chain(self.pack.decks.keys().chain(others.map(|(name, _)| name)).cloned());
        let names = names.filter(|name| name != TOKENS || !self.has_pieces());
        Some(CardTable {
            piles: names.map(|name| self.pile_for(&name, viewer)).collect(),
            waiting: self.card_waits(),
            requests: (viewer.key.iter().flat_map(|_| &viewer.eyes.seats))
                .flat_map(|&seat| self.requests(self.seats.name(seat)))
                .collect(),
        })
    }

    /// What the cards wait for, and from whom.
    #[doc(hidden)]
    pub fn card_waits(&self) -> Vec<String> {
        let shuffles =
            self.shuffles_due().into_iter().filter(|_| self.is_in_play()).map(|(pile, due)| {
                let drawn: usize =
                    self.decks.layout.piles[&pile].waiting.iter().map(|it| it.1).sum();
                let then = if drawn > 0 {
                    format!(", which then deals {}", prose::count(drawn, "card"))
                } else {
                    String::new()
                };
                format!(
                    "Waiting for {} to shuffle the deck called {pile}{then}.",
                    prose::list(self.seats.names(&due))
                )
            });
        let mut debtors = BTreeMap::<_, Vec<_>>::new();
        for (debtor, UnlockRequest { what, leave, .. }) in
            self.group_debts(self.debts().into_iter())
        {
            let who = debtors.entry((leave == Leave::Refused, what)).or_default();
            who.push(self.seats.name(debtor));
            who.dedup();
        }
        let unlocks = debtors.iter().map(|((is_refused, what), who)| match is_refused {
            true => format!("Refused by {}: to unlock {what}.", prose::list(who)),
            false => format!("Waiting for {} to unlock {what}.", prose::list(who)),
        });
        shuffles.chain(unlocks).collect()
    }

    /// The event from which a seat may have read a card by slips, if the log shows no reading before
    /// the end of his next turn.
    fn slip_from(&self, card: usize, seat: SeatId) -> Option<usize> {
        let from = self.unlocked_from(card, seat, true)?;
        let public = self.decks.cards[card].face.map(|(seq, _)| seq);
        let shown = self.readable_from(card, seat).into_iter().chain(public).min();
        let next_turn = *self.decks.consent.turn_around(seat, from + 1).end();
        shown.is_none_or(|shown| next_turn < shown).then_some(from)
    }

    /// Every card that has been in a hand or face up.
    #[doc(hidden)]
    pub fn card_records(&self) -> Vec<CardRecord> {
        let seen = self.decks.cards.iter().enumerate().filter(|(_, card)| card.seen.is_some());
        let records = seen.map(|(number, card)| {
            let public = card.face.map(|(seq, _)| seq);
            let from = |seat| {
                self.readable_from(number, seat).filter(|&from| public.is_none_or(|it| from < it))
            };
            let readers = (0..self.seats.len())
                .filter_map(|it| Some((self.seats.name(it).to_owned(), from(it)?)));
            let mut readers: Vec<_> = readers.collect();
            readers.sort_by_key(|(_, from)| *from);
            let name = self.public_name(number);
            let perhaps = (0..self.seats.len()).filter_map(|it| {
                Some((self.seats.name(it).to_owned(), self.slip_from(number, it)?))
            });
            CardRecord {
                number,
                name,
                readers,
                perhaps: perhaps.collect(),
                public,
                events: card.events.clone(),
            }
        });
        records.collect()
    }
}

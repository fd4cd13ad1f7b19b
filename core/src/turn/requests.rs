//! Granting and refusing what the player is asked to unlock.

use std::collections::BTreeSet;

use pbem_ruleset::advice;

use super::Turn;
use crate::format::body::{Body, Say};
use crate::game::decks::{Leave, UnlockRequest, refusal_words};
use crate::{Hint, Refusal};

impl Turn {
    /// The requests that have any of these cards. With none, all that are asked, or else the usual ones.
    fn requests_named(&self, cards: &[usize]) -> Result<Vec<UnlockRequest>, Refusal> {
        let mut requests = self.game.requests(self.game.seats.name(self.me));
        let hint = advice!(Hint::ListCards, " shows what you are asked to unlock.");
        let is_owed = |card: &&usize| requests.iter().any(|it| it.cards.contains(card));
        if let Some(card) = cards.iter().find(|card| !is_owed(card)) {
            return Err(
                Refusal::new(format!("you are not asked to unlock card #{card}")).hint(hint)
            );
        }
        let first = requests.iter().map(|it| it.leave).min().filter(|&it| it != Leave::Refused);
        requests.retain(|it| match cards {
            [] => Some(it.leave) == first,
            _ => cards.iter().any(|card| it.cards.contains(card)),
        });
        match requests.is_empty() {
            true => Err(Refusal::new("you are asked to unlock nothing").hint(hint)),
            false => Ok(requests),
        }
    }

    /// Each card of those requests, with the event that dealt it. Leave is for just that.
    pub(super) fn granted(&self, cards: &[usize]) -> Result<BTreeSet<(usize, usize)>, Refusal> {
        if self.game.mover.is_none() && self.game.has_cards() {
            return Ok(BTreeSet::new());
        }
        let named: BTreeSet<_> =
            self.requests_named(cards)?.into_iter().flat_map(|it| it.cards).collect();
        let debts = self.game.debts().into_iter().filter(|it| named.contains(&it.card));
        let mut granted: BTreeSet<_> = debts.map(|it| (it.card, it.dealt)).collect();
        // He was told of those that came in the mail. His own shuffle may have dealt more since.
        let came = |(_, dealt): &(usize, usize)| dealt + self.unsigned.len() < self.game.events;
        if cards.is_empty() && granted.iter().any(came) {
            granted.retain(came);
        }
        Ok(granted)
    }

    pub(super) fn write_unlocks(
        &mut self,
        cards: &BTreeSet<(usize, usize)>,
    ) -> Result<(), Refusal> {
        if self.game.mover.is_none() && cards.is_empty() {
            return self.publish();
        } else if self.aside.is_none() {
            self.check_free_hand("deals")?;
        }
        if self.pay(|it| !it.is_last && cards.contains(&(it.card, it.dealt)))? {
            return Ok(());
        }
        self.check_move()?;
        Err(Refusal::new(match self.unpublished_secret() {
            Some(_) => "those cards no longer lie where they did",
            None => "this seat's deck key is lost",
        }))
    }

    pub(super) fn write_refusal(&mut self, cards: &[usize]) -> Result<(), Refusal> {
        let requests = self.requests_named(cards)?;
        requests.iter().try_for_each(|it| self.declare(refusal_words(&it.what, &it.cards)))
    }

    pub(super) fn declare(&mut self, text: String) -> Result<(), Refusal> {
        self.write(Body::Say(Say { text, files: None }))
    }
}

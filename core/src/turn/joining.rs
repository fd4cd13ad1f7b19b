//! Taking a seat, and naming a deputy.

use pbem_ruleset::Story;

use super::Turn;
use super::draft::Step;
use crate::crypto::deck::{DeckKey, DeckSecret};
use crate::crypto::{DeputyCard, Hex};
use crate::format::body::{Appointment, Body, Join};
use crate::{Kind, Refusal};

impl Turn {
    /// Names a deputy to answer for the seat's dice, or with `None` ends its appointment.
    #[doc(hidden)]
    pub fn appoint(&mut self, card: Option<DeputyCard>) -> Result<(), Refusal> {
        self.take(Step::Deputy { card })
    }

    /// Writes the `join`, if the seat owes one now. Out of turn, takes the player's own slips as done.
    pub(super) fn take_seat(&mut self) -> Result<(), Refusal> {
        let is_signed = self.own_slips().any(|slip| slip.is(Kind::Join));
        if self.aside.is_some() {
            let own: Vec<_> = self.own_slips().cloned().collect();
            own.iter().for_each(|slip| self.game.assume(slip));
        }
        let may_join = self.aside.is_none() || self.game.joins_together() && !is_signed;
        if self.game.seats[self.me].joined || !may_join { Ok(()) } else { self.write_join() }
    }

    pub(super) fn write_join(&mut self) -> Result<(), Refusal> {
        let mut deck = None;
        if self.game.needs_deck_key(self.me) {
            let key = self.viewer.key.clone();
            let key = key.ok_or_else(|| {
                Refusal::new("joining a game with cards needs the player's own viewer")
            })?;
            let nonce = Hex(self.chance.bytes());
            deck = Some(DeckKey::new(&key, nonce, self.game.seats.name(self.me)));
            self.viewer.eyes.secrets.insert(self.me, DeckSecret::derive(&key, nonce));
        }
        self.write(Body::Join(Join {
            card: self.card,
            display: self.display.clone(),
            deputy: None,
            deck,
        }))
    }

    /// A join that is not yet signed takes the deputy, since the move may pass on with it.
    pub(super) fn write_appointment(&mut self, deputy: Option<DeputyCard>) -> Result<(), Refusal> {
        let body = Body::Deputy(Appointment { deputy });
        self.game.check_format(&body)?;
        let events = self.unsigned.iter_mut().map(|event| &mut event.body);
        let Some(Body::Join(join)) = self.aside.iter_mut().flatten().chain(events).next() else {
            return self.write(body);
        };
        let mut story = Story::told();
        self.game.appoint(self.me, deputy, &mut story)?;
        self.lines.extend(self.game.lines_of(story));
        join.deputy = deputy;
        Ok(())
    }
}

//! Carrying slips into the log.

use pbem_ruleset::{SeatId, Story};

use super::{Breach, Game};
use crate::Refusal;
use crate::format::body::{Body, Purpose};
use crate::format::{Slip, time};

impl Game {
    #[doc(hidden)]
    pub fn has_carried(&self, slip: &Slip) -> bool {
        self.carried.contains(&slip.id())
    }

    /// Whether it is signed by the key that holds its seat, or else by the one that it joins with.
    #[doc(hidden)]
    pub fn is_genuine(&self, slip: &Slip) -> bool {
        let card = self.seat(&slip.by).and_then(|seat| seat.card.or(slip.joiner()));
        card.is_some_and(|card| slip.is_signed_by(&card))
    }

    /// Whether an ask or an offer is open.
    pub(crate) fn awaits_an_answer(&self) -> bool {
        self.ask.is_some() || self.offer.is_some()
    }

    /// The referee may write these out of turn, so the table of who may write what cannot see to it.
    pub(crate) fn check_nothing_open(&self, what: &str) -> Result<(), Refusal> {
        match self.awaits_an_answer() {
            true => Err(Refusal::new(format!("{what} while an ask or an offer is open"))),
            false => Ok(()),
        }
    }

    pub(super) fn carry(
        &mut self,
        by: SeatId,
        slip: &Slip,
        on: Option<usize>,
        story: &mut Story,
    ) -> Result<(), Breach> {
        self.check_nothing_open("no slip is carried")?;
        story.tell(|| {
            let text =
                format!("{} adds what {:.64} sent out of turn.", self.seats.name(by), slip.by);
            pbem_ruleset::Line { routine: true, ..text.into() }
        });
        self.take_slip(slip, on, story)
    }

    /// `on` is the place of the event that it was signed on, if the log has that.
    pub(crate) fn take_slip(
        &mut self,
        slip: &Slip,
        on: Option<usize>,
        story: &mut Story,
    ) -> Result<(), Breach> {
        let by = self.seats.named(&slip.by)?;
        let body = Body::parse(&slip.kind, slip.body.clone())?;
        let fault = match on {
            _ if self.format < 2 => "belongs to no game of format 1",
            _ if slip.game != self.id => "is of another game",
            _ if !self.carried.insert(slip.id()) => "has been carried already",
            _ if !self.is_genuine(slip) => "is not signed by the key that holds that seat",
            _ if time::parse(&slip.at).is_none() => "has no real time",
            None => "was signed on an event that this log lacks",
            Some(on) if self.is_taken_back(on) => "was signed on an event that has been taken back",
            Some(_) => return self.play_aside(by, body, story),
        };
        Err(Refusal::new(format!("{}'s slip {fault}", slip.by)).into())
    }

    /// Whether a slip may have this body.
    pub(crate) fn fits_a_slip(&self, body: &Body) -> bool {
        match body {
            Body::Join(_) => self.together,
            Body::Seal(seal) => seal.round.is_some(),
            Body::Reveal(reveal) => (self.seals.unrevealed(reveal.seal))
                .is_ok_and(|seal| matches!(seal.purpose, Purpose::Orders(_))),
            Body::Unlock(_) => true,
            _ => false,
        }
    }

    /// Gives a slip's body its effect.
    pub(crate) fn play_aside(
        &mut self,
        by: SeatId,
        body: Body,
        story: &mut Story,
    ) -> Result<(), Breach> {
        let (name, fits) = (self.seats.name(by), self.fits_a_slip(&body));
        match body {
            Body::Join(_) if !self.seats[by].is_awaited() => {
                Err(Refusal::new(format!("the seat {name} is no longer open")).into())
            }
            Body::Join(join) if fits && self.is_joining() => Ok(self.join(by, join, story)?),
            Body::Seal(seal) if fits && self.is_in_play() => Ok(self.seal(by, seal, story)?),
            Body::Reveal(reveal) if fits => self.reveal(by, reveal, story),
            Body::Unlock(body) if self.is_in_play() => Ok(self.unlock(by, &body.unlocks, story)?),
            _ => {
                Err(Refusal::new(format!("{name}'s slip is not one that the game can take now"))
                    .into())
            }
        }
    }

    /// Whether the seat with the move should keep it, to carry the slips that it waits for.
    #[doc(hidden)]
    pub fn collects_slips(&self) -> bool {
        let Some(mover) = self.mover.filter(|_| self.together && !self.has_ended()) else {
            return false;
        };
        let owes_reveal = |seat| self.orders_to_reveal().any(|seal| self.seals[seal].by == seat);
        match self.seats.referee() {
            _ if self.is_joining() => true,
            _ if self.awaits_an_answer() => false,
            // No slip can shuffle.
            _ if !self.shuffles_due().is_empty() => false,
            Some(referee) => mover == referee && self.rounds.closed > 0,
            None if owes_reveal(mover) => false,
            None if self.seats.others(mover).any(owes_reveal) => true,
            None => self.rounds.done.contains(&mover) && !self.seats_due().is_empty(),
        }
    }
}

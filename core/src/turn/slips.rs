//! Writing slips out of turn, and carrying other people's.

use std::cmp::Reverse;

use pbem_ruleset::Story;

use super::limits::check_limits;
use super::{Turn, not_your_move};
use crate::crypto::Key;
use crate::format::Slip;
use crate::format::body::{Body, Carry};
use crate::format::cards::Unlocked;
use crate::game::Game;
use crate::log::OLDEST_SLIP;
use crate::{Kind, Log, Refusal};

impl Log {
    /// Refuses a slip that could not be carried on this log, once no ask or offer is open.
    #[doc(hidden)]
    pub fn check_slip(&self, slip: &Slip) -> Result<(), Refusal> {
        check_limits(&Body::Carry(Carry { slip: slip.clone() }))?;
        let on = self.place_for_slip(slip.on);
        Ok(self.game().clone().take_slip(slip, on, &mut Story::untold())?)
    }

    /// In seat order, with a seat's latest orders before those that they revise.
    pub(super) fn to_carry(&self, slips: &[Slip]) -> Vec<(Slip, usize)> {
        let placed = |slip: &Slip| Some((slip.clone(), self.place_for_slip(slip.on)?));
        let mut slips: Vec<_> = slips.iter().filter_map(placed).collect();
        slips.sort_by_key(|(slip, _)| {
            (self.game().seats.named(&slip.by).ok(), Reverse(slip.orders()))
        });
        slips
    }
}

impl Game {
    /// Whether `seat` has not got the move, but may have a slip to write. A referee who has yet to
    /// join may also have a ruling to make.
    #[doc(hidden)]
    pub fn lets_write_aside(&self, seat: &str) -> bool {
        let Ok(id) = self.seats.named(seat) else { return false };
        let is_free = self.format() > 1 && self.mover.is_some_and(|mover| mover != id);
        match &self.seats[id] {
            _ if !is_free || self.has_ended() => false,
            seat if seat.is_referee() => !seat.joined,
            seat if self.is_joining() => seat.is_awaited() && self.joins_together(),
            seat => seat.is_playing() && self.is_open_table(),
        }
    }

    /// Whether `seat` owes a slip that needs no decision, besides those that it has `signed`.
    #[doc(hidden)]
    pub fn owes_slip(&self, seat: &str, signed: &[Slip]) -> bool {
        let Some(id) = self.seats.named(seat).ok().filter(|_| self.lets_write_aside(seat)) else {
            return false;
        };
        let signed = signed.iter().filter(|slip| slip.by == seat);
        if self.is_joining() {
            return self.joins_together() && signed.count() == 0;
        }
        let owes = |game: &Self| {
            game.orders_to_reveal().any(|seal| game.seals[seal].by == id)
                || game
                    .debts()
                    .iter()
                    .any(|it| it.debtor == id && it.is_usual() && it.sealed_for.is_none())
        };
        owes(self) && {
            let mut game = self.clone();
            signed.for_each(|slip| game.assume(slip));
            owes(&game)
        }
    }

    /// The cards that a slip unlocks, where the log has no such unlock.
    #[doc(hidden)]
    pub fn unlocked_only_in(&self, slip: &Slip) -> Vec<usize> {
        let Ok(Body::Unlock(body)) = Body::parse(&slip.kind, slip.body.clone()) else {
            return Vec::new();
        };
        let is_lacking = |it: &Unlocked| {
            self.seats.named(&it.seat).is_ok_and(|seat| self.decks.lacks(it.card, seat))
        };
        body.unlocks.into_iter().filter(is_lacking).map(|it| it.card).collect()
    }

    /// Takes a reveal or an unlock as carried. Orders may yet be revised.
    pub(super) fn assume(&mut self, slip: &Slip) {
        if slip.is(Kind::Reveal) || slip.is(Kind::Unlock) {
            _ = self.take_slip(slip, Some(0), &mut Story::untold());
        }
    }
}

impl Turn {
    /// Whether it is made out of turn, so that it ends in slips and not in events.
    #[doc(hidden)]
    pub fn is_aside(&self) -> bool {
        self.aside.is_some()
    }

    /// Whether there is nothing to sign, since the player only waits for the others' slips.
    #[doc(hidden)]
    pub fn is_waiting(&self) -> bool {
        self.unsigned.is_empty()
            && self.steps.is_empty()
            && self.dropped.is_none()
            && self.game.collects_slips()
            && !self.game.debts().iter().any(|it| it.debtor == self.me && it.is_usual())
    }

    /// Signs a turn that is made aside. The caller must store the slips before anyone sees them, and
    /// from then on sign only on logs that extend this one.
    #[doc(hidden)]
    pub fn sign_slips(self, key: &Key, now: i64) -> Vec<Slip> {
        let (place, by) = ([self.game.id(), self.head], self.game.seats.name(self.me));
        self.aside
            .iter()
            .flatten()
            .map(|body| Slip::sign(place, by, body.spell(), key, now))
            .collect()
    }

    pub(super) fn own_slips(&self) -> impl Iterator<Item = &Slip> {
        self.held
            .iter()
            .map(|(slip, _)| slip)
            .filter(|slip| slip.by == self.game.seats.name(self.me))
    }

    pub(super) fn write_slip(&mut self, body: Body) -> Result<(), Refusal> {
        if !self.game.fits_a_slip(&body) {
            return Err(not_your_move(&self.game));
        }
        // A join is only tried, since a referee may yet write it as an event.
        let mut trial = matches!(body, Body::Join(_)).then(|| self.game.clone());
        let mut story = Story::told();
        trial.as_mut().unwrap_or(&mut self.game).play_aside(self.me, body.clone(), &mut story)?;
        self.lines.extend(self.game.lines_of(story));
        self.aside.get_or_insert_default().push(body);
        Ok(())
    }

    fn can_carry(&self, slip: &Slip, on: usize) -> bool {
        self.game.events - on <= OLDEST_SLIP
            && self.check_room(&Body::Carry(Carry { slip: slip.clone() })).is_ok()
            && self.game.clone().take_slip(slip, Some(on), &mut Story::untold()).is_ok()
    }

    /// Carries each slip that holds. Other people's orders go in only `with_orders`.
    pub(super) fn carry_slips(&mut self, with_orders: bool) -> Result<(), Refusal> {
        let events = self.game.events;
        for (slip, on) in std::mem::take(&mut self.held) {
            let is_mine = slip.by == self.game.seats.name(self.me);
            let may_write =
                self.has_move() || self.game.may_rule(self.me) && self.game.mover.is_some();
            if !may_write
                || self.game.awaits_an_answer()
                || slip.orders().is_some() && !with_orders && !is_mine
            {
                self.held.push((slip, on));
            } else if self.can_carry(&slip, on) {
                self.write_on(Body::Carry(Carry { slip }), Some(on))?;
            }
        }
        if let Some(key) = self.viewer.key.as_ref().filter(|_| self.game.events > events) {
            let carried = self.game.viewer(self.game.seats.name(self.me), Some(key));
            self.viewer.openings.extend(carried.openings);
            self.viewer.spoilt.extend(carried.spoilt);
        }
        Ok(())
    }
}

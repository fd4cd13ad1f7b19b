//! Simultaneous orders: sealing them, closing the round, and revealing.

use pbem_ruleset::{SeatId, advice};

use super::draft::Step;
use super::{Turn, Unsigned};
use crate::format::body::{Body, Close, Decision};
use crate::game::orders_label;
use crate::{Hint, Refusal};

impl Turn {
    /// Seals the player's part of a round of simultaneous orders. Each player reveals his own in
    /// his first turn after all have sealed.
    pub fn simultaneous(&mut self, text: &str) -> Result<(), Refusal> {
        self.take(Step::Orders { text: text.to_owned() })
    }

    /// As referee: carries the orders that have come, passes the absent, closes the round and reveals all.
    #[doc(hidden)]
    pub fn close_round(&mut self, text: &str) -> Result<(), Refusal> {
        self.take(Step::Close { text: text.to_owned() })
    }

    /// The decision to pass a seat: in the round, if that is under way and lacks its orders.
    #[doc(hidden)]
    pub fn passing(&self, seat: &str) -> Result<Decision, Refusal> {
        let is_absent = self.absent().contains(&self.game.seats.present(seat)?);
        let round = (is_absent && self.is_round_begun()).then(|| self.game.open_round());
        Ok(Decision::Pass { seat: seat.to_owned(), round })
    }

    /// The seats whose orders are neither in the log nor to hand.
    fn absent(&self) -> Vec<SeatId> {
        let has_come = |seat| {
            self.held.iter().any(|(it, _)| {
                it.orders().is_some_and(|(round, _)| round == self.game.open_round() as u64)
                    && it.by == self.game.seats.name(seat)
            })
        };
        self.game.seats_due().into_iter().filter(|&seat| !has_come(seat)).collect()
    }

    fn is_round_begun(&self) -> bool {
        self.absent().len() < self.game.seats.playing().count()
    }

    /// Where there is a referee it is he who carries orders, and as late as he can, so that they
    /// can be revised.
    pub(super) fn carries_orders(&self) -> bool {
        self.game
            .seats
            .referee()
            .is_none_or(|referee| referee == self.me && self.absent().is_empty())
    }

    pub(super) fn write_simultaneous(&mut self, text: String) -> Result<(), Refusal> {
        let (round, seat) = (self.game.open_round(), &self.game.seats[self.me]);
        if seat.is_referee() {
            return Err(Refusal::new("the referee gives no orders"));
        }
        if !self.game.seats_due().contains(&self.me) {
            return Err(Refusal::new(format!(
                "you have already sealed your orders for round {round}"
            ))
            .hint(advice!(
                "If they are not yet sent, ",
                Hint::Undo,
                " takes them back."
            )));
        }
        let label = orders_label(round, &seat.name);
        if self.game.format() < 2 {
            return self.write_note(&label, text, None);
        }
        if self.aside.is_none() || self.game.is_joining() {
            self.check_free_hand("seals")?;
        }
        let counter = self.own_slips().filter_map(|slip| Some(slip.orders()?.1 + 1)).max();
        let (value, holders) = (super::secrets::note(text)?, self.game.seats.confidants(self.me));
        self.write_seal(&label, value, holders, None, |seal| {
            (seal.round, seal.counter) = (Some(round), counter)
        })
        .map(drop)
    }

    pub(super) fn close_if_full(&mut self) -> Result<(), Refusal> {
        let game = &self.game;
        let is_open = game.format() > 1 && game.is_open_table() && game.is_in_play();
        if is_open && game.seats_due().is_empty() && !game.awaits_an_answer() {
            self.write(Body::Close(Close { round: game.open_round() }))?;
        }
        Ok(())
    }

    /// Reveals the player's own orders of each full round. In format 2 a referee reveals everyone's.
    pub(super) fn reveal_orders(&mut self) -> Result<(), Refusal> {
        let game = &self.game;
        let is_for_all = game.format() > 1 && game.seats[self.me].is_referee();
        let is_owed = |seal: &usize| {
            (is_for_all || game.seals[*seal].by == self.me)
                && game.round_of(*seal).is_some_and(|round| round < game.open_round())
        };
        let mut owed = self.due_from_me(game.seals.unruled_held_by(self.me).filter(is_owed));
        // What an earlier turn had to leave sealed is in the log already.
        let closed = |it: &Unsigned| matches!(it.body, Body::Close(_));
        if !owed.is_empty() && !self.unsigned.iter().any(closed) {
            owed.retain(|&seal| self.check_opening(seal).is_ok());
        }
        self.reveal_all(owed)
    }

    /// After a pass in a round, which may have been the last thing that it lacked.
    pub(super) fn finish_round(&mut self) -> Result<(), Refusal> {
        self.carry_slips(self.carries_orders())?;
        self.close_if_full()?;
        self.reveal_orders()
    }

    pub(super) fn write_closing(&mut self, text: String) -> Result<(), Refusal> {
        self.check_referee()?;
        let (round, absent) = (self.game.open_round(), self.absent());
        self.game.check_format(&Body::Close(Close { round }))?;
        if !self.is_round_begun() {
            // With every order to hand, the turn began by closing the round.
            let is_done = self.unsigned.iter().any(|event| matches!(event.body, Body::Close(_)));
            let refusal = Refusal::new(format!("nobody has given orders for round {round}"))
                .hint(advice!("Take in the players' slips with ", Hint::Receive, "."));
            return if is_done { Ok(()) } else { Err(refusal) };
        }
        self.game.check_nothing_open("no round is closed")?;
        self.carry_slips(true)?;
        if absent.is_empty() {
            self.write_ruling(
                Decision::Note,
                format!("All orders for round {round} are in. {text}").trim_end().to_owned(),
            )?;
            return self.finish_round();
        }
        let passes = self
            .game
            .seats
            .names(&absent)
            .into_iter()
            .map(|seat| Decision::Pass { seat, round: Some(round) });
        passes.into_iter().try_for_each(|pass| self.write_ruling(pass, text.clone()))
    }
}

//! Closing a turn, and signing it.

use pbem_ruleset::{Line, SeatId, Story, Waiting, advice};

use super::draft::Step;
use super::{FoulProof, Turn, Unsigned};
use crate::crypto::{Hex, Key};
use crate::format::body::{Ask, Body, Decision, Offer, Say, Terms};
use crate::format::time;
use crate::game::GameEvent;
use crate::{Hint, Kind, Log, Refusal};

impl Turn {
    /// Closes the turn and signs it onto `log`, which must be the one that it began on.
    ///
    /// Enforced rules fill in what is still undecided, and say who moves next. At the open table
    /// the move passes to `to`, or else to the next player, after any dice. `now` is in seconds
    /// since 1970. The caller must store the log before anyone sees it, and never sign on the old
    /// one again: that would be a fork.
    pub fn sign(self, log: Log, key: &Key, to: Option<&str>, now: i64) -> Result<Log, Refusal> {
        self.sign_and_prove(log, key, to, now).map(|(log, _)| log)
    }

    /// The same, with the proof if the turn has met a foul seal.
    #[doc(hidden)]
    pub fn sign_and_prove(
        mut self,
        log: Log,
        key: &Key,
        to: Option<&str>,
        now: i64,
    ) -> Result<(Log, Option<FoulProof>), Refusal> {
        if log.head() != self.head {
            return Err(Refusal::new("the turn was made on another position"));
        }
        if self.aside.is_some() {
            return Err(super::not_your_move(&self.game));
        }
        let name = self.game.seats.name(self.me).to_owned();
        if log.game().next_to_publish() == Some(&name) {
            return Ok((log.publish_deck_key(&name, key)?, None));
        }
        self.prove_withheld();
        if self.proof.is_none() {
            self.or_prove(|turn| turn.close(to))?;
        }
        if self.game.mover.is_none() {
            self.publish()?;
        }
        let seats = &self.game.seats;
        let events = self
            .unsigned
            .iter()
            .map(|Unsigned { body, next, .. }| (body, next.map(|seat| seats.name(seat))));
        let at = time::spell(now);
        let log = log.sign(&name, key, &at, events)?;
        let proof = self.proof.and_then(|(body, _)| log.prove(&name, key, &at, &body));
        Ok((log, proof))
    }

    fn close(&mut self, to: Option<&str>) -> Result<(), Refusal> {
        if self.dropped.is_some() {
            self.write_ruling(Decision::Note, String::new())?;
        }
        if self.has_move() && self.game.open_offer().is_some() {
            return Err(self.reply_first());
        }
        if to.is_some() && !self.game.is_open_table() {
            return Err(leave_out_to("in this game the rules say who moves next"));
        }
        let to = to.map(|name| self.game.seats.present(name)).transpose()?;
        // One who asks to go back gives nothing for what he objects to.
        if !matches!(self.offer, Some(Terms::Takeback { .. })) {
            self.plays_on = true;
            self.pay_for_cards()?;
            self.turn_up_together()?;
        }
        let to = to.or(self.keeps_the_move().then_some(self.me));
        let then = to.or(self.game.seats.others(self.me).next()).unwrap_or(self.me);
        if let Some(terms) = self.offer.take() {
            return self.write(self.offer_body(terms, then));
        }
        if !self.rolls.is_empty() {
            self.ask_for(Vec::new())?;
            self.number_last_rolls();
            let (rolls, then) =
                (std::mem::take(&mut self.rolls), self.game.seats.name(then).to_owned());
            let nonce = Hex(self.chance.bytes());
            return self.write(Body::Ask(Ask { nonce, rolls: Some(rolls), then: Some(then) }));
        }
        // Whoever gets a turn back means to play it again, not to pass it.
        if to.is_none()
            && matches!(self.steps.last(), Some(Step::Reply { accept: true }))
            && self.game.is_in_play()
        {
            return Ok(());
        }
        self.give_orders(None)?;
        match self.game.position.waiting() {
            Waiting::Dice { .. } if self.has_move() && !self.game.is_joining() => {
                let nonce = Hex(self.chance.bytes());
                self.write(Body::Ask(Ask { nonce, rolls: None, then: None }))
            }
            Waiting::Reveal { label, .. } if self.has_move() && self.game.is_in_play() => {
                let seal = self.game.position.hidden.get(&label).copied();
                seal.into_iter().try_for_each(|seal| self.write_reveal(seal))?;
                self.pass_to(to)
            }
            _ if self.has_move() || to.is_some() => self.pass_to(to),
            _ => Ok(()),
        }
    }

    /// Whether slips are to come to the player, or he has only seated the others and has yet to play.
    fn keeps_the_move(&self) -> bool {
        let game = &self.game;
        let is_join =
            |event: &Unsigned| matches!(&event.body, Body::Carry(it) if it.slip.is(Kind::Join));
        let has_seated =
            self.steps.is_empty() && !self.unsigned.is_empty() && self.unsigned.iter().all(is_join);
        self.has_move()
            && (game.collects_slips()
                || has_seated && game.is_open_table() && game.seats[self.me].is_playing())
    }

    /// Has the last event pass the move, or an empty `say` if that one cannot.
    fn pass_to(&mut self, to: Option<SeatId>) -> Result<(), Refusal> {
        let me = self.me;
        let pick = |last: &Unsigned| {
            last.onward.iter().copied().find(|&seat| to.map_or(seat != me, |to| seat == to))
        };
        if self.has_move() && self.unsigned.last().and_then(pick).is_none() {
            self.write(Body::Say(Say::default()))?;
        }
        let refusal = || match self.game.next() {
            Some(next) => leave_out_to(&format!("the move must now go to {next}")),
            None => leave_out_to("this turn ends the game"),
        };
        let last = self.unsigned.last_mut().ok_or_else(refusal)?;
        last.next = Some(pick(last).ok_or_else(refusal)?);
        Ok(())
    }

    pub(super) fn add_offer(&mut self, terms: Terms) -> Result<(), Refusal> {
        self.check_move()?;
        self.refuse_after_rolls("make an offer")?;
        if let Terms::Takeback { to } = terms {
            self.game.check_takeback(to)?;
        }
        let trial = GameEvent::drafted(self.me, self.offer_body(terms.clone(), self.me));
        self.game.clone().play(trial, &mut Story::untold())?;
        self.lines
            .push(Line::new(format!("{} offers {terms}.", self.game.seats[self.me].typed_name())));
        self.share_before_leaving(&terms)?;
        self.offer = Some(terms);
        Ok(())
    }

    fn offer_body(&self, terms: Terms, then: SeatId) -> Body {
        let then = self.game.is_open_table().then(|| self.game.seats.name(then).to_owned());
        Body::Offer(Offer { terms, then })
    }

    pub(super) fn refuse_after_rolls(&self, what: &str) -> Result<(), Refusal> {
        if self.rolls.is_empty() {
            return Ok(());
        }
        Err(Refusal::new(format!("you cannot {what} in a turn that asks for dice")).hint(advice!(
            "Send the rolls first, or take them back with ",
            Hint::Undo,
            "."
        )))
    }
}

fn leave_out_to(reason: &str) -> Refusal {
    Refusal::new(reason).hint(advice!("Leave out ", Hint::To, "."))
}

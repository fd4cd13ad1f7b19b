//! Playing one event, and passing the move.

use pbem_ruleset::{Line, SeatId, Story, Waiting, prose};

use super::Game;
use super::position::Change;
use crate::Refusal;
use crate::crypto::{Hash, KeyCard};
use crate::format::body::{Body, Decision, Ruling, Say};

/// An event whose signer is known.
pub(crate) struct GameEvent {
    pub by: SeatId,
    pub body: Body,
    /// The length of its canonical form.
    pub size: usize,
    /// The seed of a `dice` event whose proof has been checked already.
    pub seed: Option<Hash>,
    /// The id of the event before. A draft has none, and its shuffle has no proof yet.
    pub prev: Option<Hash>,
    /// In a `carry`, the place of the event that its slip was signed on.
    pub on: Option<usize>,
    pub by_deputy: bool,
}

impl GameEvent {
    /// One that the player himself has made, and has yet to sign.
    pub fn drafted(by: SeatId, body: Body) -> Self {
        Self { by, body, size: 0, seed: None, prev: None, on: None, by_deputy: false }
    }
}

/// A broken rule, and whose fault it is.
pub(crate) enum Breach {
    Signer(Refusal),
    /// A wrong box or an illegal value, which only the reveal shows.
    Sealer {
        name: String,
        card: Box<KeyCard>,
        refusal: Refusal,
    },
}

impl From<Refusal> for Breach {
    fn from(refusal: Refusal) -> Self {
        Self::Signer(refusal)
    }
}

impl From<Breach> for Refusal {
    fn from(breach: Breach) -> Self {
        match breach {
            Breach::Signer(refusal) => refusal,
            Breach::Sealer { name, refusal, .. } => {
                Self::new(format!("{name} sealed a foul secret: {refusal}"))
            }
        }
    }
}

impl Game {
    /// Plays an event, and gives the seats that its `next` may name, the usual one first.
    /// [`Game::pass`] must follow. After a breach the game is spoilt.
    pub(crate) fn play(
        &mut self,
        event: GameEvent,
        story: &mut Story,
    ) -> Result<Vec<SeatId>, Breach> {
        let GameEvent { by, body, size, seed, prev, on, by_deputy } = event;
        self.check_format(&body)?;
        self.check_turn(by, &body)?;
        self.note_consent(by, &body);
        let mut bound = None;
        let is_passed = matches!(
            body,
            Body::Ruling(Ruling { decision: Decision::Pass { round: None, .. }, .. })
        );
        match body {
            Body::Join(join) => self.join(by, join, story)?,
            Body::Say(say) => self.say(by, &say, story),
            Body::Act(order) => {
                if !(self.has_pieces() && self.is_open_table()) {
                    self.expect("an order", |waiting| matches!(waiting, Waiting::Orders { .. }))?;
                }
                self.advance(Change::Act(by, order.to_string().into()), story)?;
            }
            Body::Ask(ask) => return Ok(self.ask(by, ask, size, story)?),
            Body::Dice(answer) => bound = self.answer(by, by_deputy, &answer, seed, story)?,
            Body::Seal(seal) => self.seal(by, seal, story)?,
            Body::Reveal(reveal) => self.reveal(by, reveal, story)?,
            Body::Resign(resign) => self.give_up(by, resign.secret, story)?,
            Body::Offer(offer) => self.offer(by, offer, story)?,
            Body::Accept(reply) => bound = self.accept(by, &reply, story)?,
            Body::Decline(reply) => bound = self.decline(by, &reply, story)?,
            Body::Ruling(ruling) => bound = self.rule(by, ruling, story)?,
            Body::Share(share) => self.share(by, share, story)?,
            Body::Deputy(appointment) => self.appoint(by, appointment.deputy, story)?,
            Body::Carry(carry) => self.carry(by, &carry.slip, on, story)?,
            Body::Close(close) => self.close_round(by, close.round, story)?,
            Body::Shuffle(shuffle) => self.shuffle(by, &shuffle, prev, story)?,
            Body::Deal(deal) => self.deal(by, deal, story)?,
            Body::Unlock(body) => self.unlock(by, &body.unlocks, story)?,
            Body::Publish(publish) => self.publish(by, publish.secret, story)?,
        }
        self.finish_shuffles(story);
        self.feed_public_secrets(story)?;
        let mover = self.mover.unwrap_or(by);
        let mut onward = self.onward(mover);
        onward.retain(|&seat| !is_passed || seat != mover);
        // Writing out of turn leaves the move where it was, if it can stay there.
        let bound = bound.or((by != mover).then_some(mover));
        Ok(bound.filter(|seat| onward.contains(seat)).map_or(onward, |seat| vec![seat]))
    }

    /// Closes the event `id` by giving the move to its `next`.
    pub(crate) fn pass(
        &mut self,
        onward: &[SeatId],
        next: Option<&str>,
        id: Hash,
    ) -> Result<(), Refusal> {
        let mover = next.map(|name| self.seats.named(name)).transpose()?;
        if mover.map_or(!onward.is_empty(), |seat| !onward.contains(&seat)) {
            let due = if onward.is_empty() {
                "nobody".to_owned()
            } else {
                prose::either(self.seats.names(onward))
            };
            return Err(Refusal::new(format!(
                "the move must pass to {due}, not {}",
                next.unwrap_or("nobody")
            )));
        }
        self.mover = mover;
        if let Some(ask) = &mut self.ask {
            ask.id.get_or_insert(id);
        } else if let Some(mover) = mover.filter(|_| self.is_in_play() && self.offer.is_none()) {
            self.history.mark(self.events, mover);
        }
        if self.ended.is_none() && self.has_ended() {
            self.ended = Some(self.events);
        }
        self.events += 1;
        Ok(())
    }

    /// Whether everyone has joined and play has not ended.
    pub(crate) fn is_in_play(&self) -> bool {
        self.seats.next_to_join().is_none() && !self.has_ended()
    }

    pub(crate) fn check_format(&self, body: &Body) -> Result<(), Refusal> {
        if self.format < 2 && body.needs_format_2() {
            return Err(Refusal::new(format!("format 1 has no such `{}`", body.spell().0))
                .hint("Deputies, slips, cards and the rulings `pass` and `result` need a game of format 2."));
        }
        Ok(())
    }

    /// Whether `seat` is a referee who may now write out of turn.
    pub(crate) fn may_rule(&self, seat: SeatId) -> bool {
        let seat = &self.seats[seat];
        seat.is_referee() && seat.joined && (self.format > 1 || self.seats.next_to_join().is_none())
    }

    /// Whether `by` may write this although the move is not his.
    pub(crate) fn is_free_of_turn(&self, by: SeatId, body: &Body) -> bool {
        let (seat, is_over) = (&self.seats[by], self.mover.is_none());
        match body {
            Body::Publish(_) => is_over,
            Body::Join(_) => self.format > 1 && seat.is_referee() && !seat.joined && !is_over,
            Body::Ruling(Ruling { decision: Decision::Note, .. }) => self.may_rule(by),
            _ => body.is_referees_privilege() && self.may_rule(by) && !is_over,
        }
    }

    fn check_turn(&self, by: SeatId, body: &Body) -> Result<(), Refusal> {
        let name = self.seats.name(by);
        if self.is_free_of_turn(by, body) {
            return Ok(());
        }
        let mover = self.next().ok_or_else(|| Refusal::new("the game is over"))?;
        let (allowed, duty) = if mover != name {
            return Err(Refusal::new(format!("it is {mover}'s move, not {name}'s")));
        } else if !self.seats[by].joined {
            (matches!(body, Body::Join(_)), "must join first")
        } else if matches!(body, Body::Join(_)) {
            (false, "has joined already")
        } else if matches!(body, Body::Ruling(_)) {
            (false, "is not the referee, and makes no rulings")
        } else if self.is_joining() {
            (
                matches!(body, Body::Carry(_) | Body::Say(_) | Body::Deputy(_)),
                "must wait for the others to join",
            )
        } else if self.ask.is_some() {
            (matches!(body, Body::Dice(_)), "owes dice, and must answer the ask first")
        } else if self.offer.is_some() {
            let replies =
                matches!(body, Body::Accept(_) | Body::Decline(_) | Body::Say(_) | Body::Share(_));
            // One who is to be replaced seals his deck key, in order to share it.
            let is_handing_on = matches!(body, Body::Seal(seal) if seal.deck);
            (replies || is_handing_on, "must accept or decline the offer first")
        } else if self.has_ended() {
            (
                matches!(
                    body,
                    Body::Reveal(_)
                        | Body::Say(_)
                        | Body::Share(_)
                        | Body::Carry(_)
                        | Body::Publish(_)
                ),
                "can only reveal secrets, since play has ended",
            )
        } else {
            (true, "")
        };
        if allowed { Ok(()) } else { Err(Refusal::new(format!("{name} {duty}"))) }
    }

    /// What the rules wait for, if it is `wanted`.
    pub(super) fn expect(
        &self,
        offered: &str,
        wanted: impl Fn(&Waiting) -> bool,
    ) -> Result<Waiting, Refusal> {
        let awaited = match self.position.waiting() {
            waiting if wanted(&waiting) => return Ok(waiting),
            Waiting::Anything => return Err(Refusal::new("the open table has no `act`")),
            Waiting::Orders { .. } => "orders".to_owned(),
            Waiting::Dice { .. } => "an ask for dice".to_owned(),
            Waiting::Seal { label, .. } => format!("the seal \"{label}\""),
            Waiting::Reveal { label, .. } => {
                format!("the reveal of \"{label}\", which may not be withheld")
            }
            Waiting::Nothing => "nothing".to_owned(),
        };
        Err(Refusal::rule(
            "Sequence of play",
            format!("the rules wait for {awaited}, not {offered}"),
        ))
    }

    /// The seats that may have the move after `by` has had it.
    fn onward(&self, by: SeatId) -> Vec<SeatId> {
        if self.ask.is_some() {
            return vec![by];
        }
        if let Some(seat) = self
            .joiner_after(by)
            .or(self.offer.as_ref().and_then(|offer| offer.to_reply.first().copied()))
        {
            return vec![seat];
        }
        let mut seats: Vec<SeatId> = self.seats.round_from(by).collect();
        seats.sort_by_key(|&seat| !self.seats[seat].is_playing());
        match self.position.waiting().seat() {
            _ if self.has_ended() => seats.retain(|&seat| self.seals.is_held_by(seat)),
            Some(seat) => return vec![self.seats.stand_in(seat)],
            None => seats.retain(|&seat| !self.seats[seat].resigned),
        }
        seats
    }

    pub(crate) fn say(&self, by: SeatId, say: &Say, story: &mut Story) {
        let name = self.seats.name(by);
        match (say.text.as_str(), &say.files) {
            ("", None) => story.tell(|| format!("{name} passes.")),
            ("", Some(_)) => {}
            (text, _) => story.tell(|| Line::new(format!("{name} says:")).quoting(text)),
        }
        for file in say.files.iter().flatten() {
            story.tell(|| format!("{name} attaches \"{}\".", file.name));
        }
    }
}

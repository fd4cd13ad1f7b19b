//! The referee's rulings, and the remarks that a judge is shown.

use std::fmt;

use pbem_ruleset::{Line, SeatId, Story, prose};
use serde::{Deserialize, Serialize};

use super::Game;
use super::ending::Ending;
use crate::Refusal;
use crate::crypto::Hash;
use crate::format::body::{Decision, Dropped, Ruling};

/// Something outside ordinary play. Each has `at`, the event that did it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own line names its members")]
pub enum Remark {
    /// An ask that was never answered, though its answerer may have seen the dice.
    VoidedAsk { at: usize, ask: usize, answerer: String },
    /// All play after event `to` was taken back.
    Takeback { at: usize, to: usize },
    /// The seat's old and new fingerprints.
    Substitute { at: usize, seat: String, old: Hash, new: Hash },
    /// The referee put `seat` out of the game.
    Forfeit { at: usize, seat: String },
    /// The referee excused the reveal of `seal`.
    Waived { at: usize, seal: usize },
    /// The referee settled a race against `branch`.
    Dropped { at: usize, branch: Dropped },
    /// The referee passed over `seat` in that `round` of orders, or else in its move.
    Pass { at: usize, seat: String, round: Option<usize> },
    /// A takeback put a card that had been seen back in `pile`, which had to be shuffled again.
    Reshuffle { at: usize, pile: String },
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::VoidedAsk { at, ask, answerer } => {
                write!(
                    f,
                    "Event {at} voided the ask in event {ask}, which {answerer} had not answered."
                )
            }
            Self::Takeback { at, to } => {
                write!(f, "Event {at} took back all play after event {to}.")
            }
            Self::Substitute { at, seat, old, new } => {
                write!(
                    f,
                    "Event {at} passed the seat {seat} from the key {old:.16} to the key {new:.16}."
                )
            }
            Self::Forfeit { at, seat } => write!(f, "Event {at} ruled that {seat} forfeits."),
            Self::Pass { at, seat, round } => {
                write!(
                    f,
                    "Event {at} ruled {}.",
                    Decision::Pass { seat: seat.clone(), round: *round }
                )
            }
            Self::Reshuffle { at, pile } => {
                write!(
                    f,
                    "Event {at} put a card that had been seen back in {pile}, which had to be shuffled again."
                )
            }
            Self::Waived { at, seal } => write!(f, "Event {at} waived the seal in event {seal}."),
            Self::Dropped { at, branch: Dropped { head, from, holds } } => {
                let holds = if holds.is_empty() {
                    "no ask, dice or reveal".to_owned()
                } else {
                    prose::list(holds)
                };
                write!(
                    f,
                    "Event {at} settled a race. It dropped a branch from event {from} to {head:.8}, which held: {holds}."
                )
            }
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note => f.write_str("with a note"),
            Self::Forfeit { seat } => write!(f, "that {seat} forfeits"),
            Self::Takeback { to } => write!(f, "that everything after event {to} is taken back"),
            Self::Substitute(substitute) => write!(f, "to give {substitute}"),
            Self::Pass { seat, round: None } => write!(f, "that {seat} loses this move"),
            Self::Pass { seat, round: Some(round) } => {
                write!(f, "that {seat} gives no orders in round {round}")
            }
            Self::Result { winner: None } => f.write_str("that the game is a draw"),
            Self::Result { winner: Some(side) } => write!(f, "that the game is a win for {side}"),
            Self::Waive { seal } => write!(f, "that the seal in event {seal} need not be revealed"),
        }
    }
}

impl Game {
    /// Whether a takeback has since undone event `seq`.
    pub fn is_taken_back(&self, seq: usize) -> bool {
        self.remarks
            .iter()
            .any(|remark| matches!(remark, Remark::Takeback { at, to } if *to < seq && seq < *at))
    }

    /// Gives the seat that should move next, where the ruling changes that.
    pub(super) fn rule(
        &mut self,
        by: SeatId,
        ruling: Ruling,
        story: &mut Story,
    ) -> Result<Option<SeatId>, Refusal> {
        let (Ruling { decision, text, dropped }, at) = (ruling, self.events);
        story.tell(|| {
            Line::new(format!("{} rules {decision}.", self.seats.name(by))).quoting(&text)
        });
        dropped.into_iter().try_for_each(|branch| self.drop_branch(branch, story))?;
        if self.has_ended()
            && !matches!(
                decision,
                Decision::Note | Decision::Waive { .. } | Decision::Substitute(_)
            )
        {
            return Err(Refusal::new("play has ended, so its result stands"));
        }
        let displaced = match decision {
            Decision::Note => return Ok(None),
            Decision::Waive { seal } => return self.waive(seal).map(|()| None),
            Decision::Pass { seat, round } => {
                return self.pass_over(seat, round, story).map(|()| None);
            }
            Decision::Result { winner } => {
                let sides = self.seats.playing_sides();
                if let Some(side) = winner.as_deref().filter(|side| !sides.contains(side)) {
                    return Err(Refusal::new(format!("no side called `{side:.64}` is playing"))
                        .hint(format!("Name {}, or rule a draw.", prose::either(sides))));
                }
                self.end(Ending::Ruled(winner));
                by
            }
            Decision::Takeback { .. } if self.ask.is_some() => {
                return Err(Refusal::new(
                    "an ask is open, and a takeback may not wipe out its dice unseen",
                )
                .hint("Wait for the answer, or rule a forfeit or a substitute if none comes."));
            }
            Decision::Takeback { to } => {
                self.offer = None;
                return self.take_back(to, story).map(Some);
            }
            Decision::Forfeit { seat: name } => {
                let seat = self.seats.present(&name)?;
                self.resign(seat, true, story)?;
                self.remarks.push(Remark::Forfeit { at, seat: name });
                seat
            }
            Decision::Substitute(substitute) => self.substitute(substitute, story)?,
        };
        // Those who were to agree are no longer the same people.
        let lapsed = self.offer.take().inspect(|_| story.tell(|| "The open offer lapses."));
        Ok(self.void_ask(displaced, story).or(lapsed.and_then(|offer| offer.then)))
    }

    /// Voids an open ask that `displaced` was to answer or that play has outrun, and gives the asker.
    fn void_ask(&mut self, displaced: SeatId, story: &mut Story) -> Option<SeatId> {
        let (answerer, ended) = (self.mover?, self.has_ended());
        let ask = self.ask.take_if(|_| ended || answerer == displaced)?;
        story.tell(|| match ended {
            true => format!("The ask in event {} is void.", ask.seq),
            false => format!(
                "The ask in event {} is void, and {} must ask again.",
                ask.seq,
                self.seats.name(ask.by)
            ),
        });
        let answerer = self.seats.name(answerer).to_owned();
        self.remarks.push(Remark::VoidedAsk { at: self.events, ask: ask.seq, answerer });
        Some(self.seats.stand_in(ask.by))
    }

    fn pass_over(
        &mut self,
        name: String,
        round: Option<usize>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let seat = self.seats.present(&name)?;
        let fault = match round {
            _ if !self.is_open_table() => "enforced rules say who moves, so nobody can be passed",
            _ if self.is_joining() => "nobody is passed before all have joined",
            _ if self.ask.is_some() => "nobody is passed while an ask is open",
            _ if self.seats[seat].is_referee() => "the referee cannot pass himself",
            None if self.mover != Some(seat) => &format!("{name} has no move or orders to lose"),
            _ => {
                match round {
                    Some(round) => self.enter_round(seat, round)?,
                    None => {
                        _ = self.offer.take().inspect(|_| story.tell(|| "The open offer lapses."))
                    }
                }
                self.remarks.push(Remark::Pass { at: self.events, seat: name, round });
                return Ok(());
            }
        };
        Err(Refusal::new(fault))
    }

    fn waive(&mut self, seal: usize) -> Result<(), Refusal> {
        if self.seals.unrevealed(seal)?.waived.is_some() {
            return Err(Refusal::new("that seal has been waived already"));
        }
        if self.seals[seal].is_ruled() && !self.has_ended() {
            return Err(Refusal::new(
                "the rules may yet need that secret, so it can be waived only once play has ended",
            ));
        }
        let at = self.events;
        self.seals.close(seal, |seal| seal.waived = Some(at));
        self.remarks.push(Remark::Waived { at, seal });
        Ok(())
    }

    fn drop_branch(&mut self, branch: Dropped, story: &mut Story) -> Result<(), Refusal> {
        let in_order =
            Dropped::KINDS.iter().filter(|kind| branch.holds.iter().any(|held| held == *kind));
        if !(1..self.events).contains(&branch.from) || !in_order.eq(&branch.holds) {
            return Err(Refusal::new("the dropped branch is described wrongly"));
        }
        let remark = Remark::Dropped { at: self.events, branch };
        story.tell(|| {
            let text = "That settles which of two versions of the game stands.";
            pbem_ruleset::Line::new(text).detail(remark.to_string())
        });
        self.remarks.push(remark);
        Ok(())
    }
}

impl Dropped {
    /// The kinds whose loss could give someone a second roll or a free look.
    pub(crate) const KINDS: [&str; 3] = ["ask", "dice", "reveal"];
}

//! Offers: a draw, an end, a takeback or a substitute, which every other player must accept.

use pbem_ruleset::{SeatId, Story, advice, prose};
use serde::{Deserialize, Serialize};

use super::Game;
use super::ending::Ending;
use crate::format::body::{Offer, Reply, Terms};
use crate::{Hint, Refusal};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OpenOffer {
    pub seq: usize,
    pub by: SeatId,
    pub terms: Terms,
    pub then: Option<SeatId>,
    /// Who has yet to accept, the next of them first.
    pub to_reply: Vec<SeatId>,
}

impl std::fmt::Display for Terms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Draw => f.write_str("a draw"),
            Self::End { winner: Some(side) } => write!(f, "to end the game as a win for {side}"),
            Self::End { winner: None } => f.write_str("to end the game and score it as it stands"),
            Self::Takeback { to } => write!(f, "to take back everything after event {to}"),
            Self::Substitute(substitute) => write!(f, "to give {substitute}"),
        }
    }
}

impl Game {
    /// The `seq` of the offer that awaits a reply.
    pub(crate) fn open_offer(&self) -> Option<usize> {
        self.offer.as_ref().map(|offer| offer.seq)
    }

    pub(super) fn offer(
        &mut self,
        by: SeatId,
        offer: Offer,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let Offer { terms, then } = offer;
        if self.seats[by].is_referee() {
            return Err(Refusal::new("the referee makes no offers"));
        }
        if then.is_some() != self.is_open_table() {
            return Err(Refusal::new("an offer has `then` at the open table, and only there"));
        }
        let then = then.map(|name| self.seats.present(&name)).transpose()?;
        self.check_terms(&terms)?;
        story.tell(|| format!("{} offers {terms}.", self.seats.name(by)));
        let to_reply = self.seats.others(by).collect();
        self.offer = Some(OpenOffer { seq: self.events, by, terms, then, to_reply });
        Ok(())
    }

    fn check_terms(&self, terms: &Terms) -> Result<(), Refusal> {
        let sides = self.seats.playing_sides();
        match terms {
            Terms::Takeback { to } => self.history.find(*to).map(drop),
            Terms::Substitute(substitute) => match self.check_substitute(substitute)? {
                seat if self.seats[seat].is_referee() => {
                    Err(Refusal::new("only the referee's own ruling replaces him"))
                }
                _ => Ok(()),
            },
            Terms::End { winner } if self.is_open_table() => match winner {
                Some(side) if sides.contains(&side.as_str()) => Ok(()),
                _ => Err(Refusal::new("an end at the open table names the side that wins").hint(
                    advice!(
                        "Add ",
                        Hint::Winner,
                        " and ",
                        prose::either(sides),
                        ", or offer a draw."
                    ),
                )),
            },
            Terms::End { winner: Some(_) } => Err(Refusal::new(
                "these rules score the game themselves, so an end names no winner",
            )),
            Terms::End { winner: None } | Terms::Draw => Ok(()),
        }
    }

    /// Gives the seat that should move next, where a takeback or the offer says.
    pub(super) fn accept(
        &mut self,
        by: SeatId,
        reply: &Reply,
        story: &mut Story,
    ) -> Result<Option<SeatId>, Refusal> {
        let mut offer = self.take_offer(reply)?;
        story.tell(|| format!("{} accepts.", self.seats.name(by)));
        offer.to_reply.retain(|&seat| seat != by);
        match offer.terms {
            _ if !offer.to_reply.is_empty() => self.offer = Some(offer),
            Terms::Draw => self.end(Ending::Drawn),
            Terms::End { winner: Some(side) } => self.end(Ending::Awarded(side)),
            Terms::End { winner: None } => self.end(Ending::Scored),
            Terms::Takeback { to } => return self.take_back(to, story).map(Some),
            Terms::Substitute(substitute) => {
                self.substitute(substitute, story)?;
                return Ok(offer.then);
            }
        }
        Ok(None)
    }

    /// Gives the seat that the offer said should move next, if it said.
    pub(super) fn decline(
        &mut self,
        by: SeatId,
        reply: &Reply,
        story: &mut Story,
    ) -> Result<Option<SeatId>, Refusal> {
        story.tell(|| format!("{} declines.", self.seats.name(by)));
        Ok(self.take_offer(reply)?.then)
    }

    fn take_offer(&mut self, reply: &Reply) -> Result<OpenOffer, Refusal> {
        let offer = self.offer.take().filter(|offer| offer.seq == reply.offer);
        offer.ok_or_else(|| Refusal::new(format!("event {} is not an open offer", reply.offer)))
    }
}

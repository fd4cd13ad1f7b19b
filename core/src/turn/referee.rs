//! The referee's turn, and what any holder owes a substitute.

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_ruleset::{SeatId, advice};

use super::Turn;
use super::draft::Step;
use crate::crypto::KeyCard;
use crate::format::body::{Body, Decision, Ruling, Share, Terms};
use crate::game::MOST_BOXES;
use crate::{Hint, Refusal};

impl Turn {
    /// Makes a ruling, in turn or out of it. A substitute is given the secrets that the referee
    /// holds for his seat, and a ruling that ends play reveals all that the referee holds.
    pub fn rule(&mut self, decision: Decision, text: &str) -> Result<(), Refusal> {
        self.take(Step::Rule { decision, text: text.to_owned() })
    }

    /// The decision to waive the seal with this label or number.
    #[doc(hidden)]
    pub fn waiver(&self, name: &str) -> Result<Decision, Refusal> {
        let open = self
            .game
            .seals
            .iter()
            .filter(|(_, seal)| seal.revealed.is_none() && seal.waived.is_none());
        Ok(Decision::Waive {
            seal: self.game.seal_named(name, "the game has", open.map(|(seq, _)| seq))?,
        })
    }

    /// A referee who has yet to join does so now, as an event, so that he can rule.
    pub(super) fn check_referee(&mut self) -> Result<(), Refusal> {
        if !self.game.seats[self.me].is_referee() {
            return Err(Refusal::new("only the referee makes rulings").hint(advice!(
                "Players agree on things with ",
                Hint::Offer,
                "."
            )));
        }
        if let Some(slips) = self.aside.take() {
            self.lines.clear();
            match slips.into_iter().next() {
                Some(join) => self.write(join)?,
                None => self.write_join()?,
            }
        }
        Ok(())
    }

    pub(super) fn write_ruling(&mut self, decision: Decision, text: String) -> Result<(), Refusal> {
        self.check_referee()?;
        // Other rulings could be meant for the position as it stands.
        if matches!(decision, Decision::Note | Decision::Pass { .. }) || self.game.is_joining() {
            self.carry_slips(false)?;
        }
        if let Decision::Takeback { to } = decision
            && self.game.is_in_play()
        {
            self.game.check_takeback(to)?;
        }
        // Shares go first, or a referee who replaces himself could not make them.
        if let Decision::Substitute(substitute) = &decision {
            self.share_with(self.game.check_substitute(substitute)?, substitute.card)?;
        }
        let (had_ended, dropped) = (self.game.has_ended(), self.dropped.take());
        self.write(Body::Ruling(Ruling { decision: decision.clone(), text, dropped }))?;
        match decision {
            _ if !had_ended && self.game.has_ended() => self.reveal_the_rest()?,
            Decision::Forfeit { seat } => self.publish_for(self.game.seats.named(&seat)?)?,
            Decision::Pass { seat, round: Some(_) } => {
                self.finish_round()?;
                if self.game.next() == Some(&seat) {
                    self.write_ruling(Decision::Pass { seat, round: None }, String::new())?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A player who agrees to give up his seat hands over its secrets while his key still counts.
    pub(super) fn share_before_leaving(&mut self, terms: &Terms) -> Result<(), Refusal> {
        match terms {
            Terms::Substitute(substitute) if substitute.seat == self.game.seats.name(self.me) => {
                self.seal_deck_key_to_share()?;
                self.share_with(self.me, substitute.card)
            }
            _ => Ok(()),
        }
    }

    /// Gives each substitute what he still lacks of the secrets that the player holds.
    pub(super) fn share_with_substitutes(&mut self) -> Result<(), Refusal> {
        if !self.has_move() || self.game.open_ask().is_some() || !self.game.is_in_play() {
            return Ok(());
        }
        let replaced =
            self.game.seats.iter().enumerate().filter(|(_, seat)| !seat.former.is_empty());
        let replaced: Vec<_> = replaced.filter_map(|(id, seat)| Some((id, seat.card?))).collect();
        replaced.into_iter().try_for_each(|(seat, card)| self.share_with(seat, card))
    }

    fn share_with(&mut self, seat: SeatId, card: KeyCard) -> Result<(), Refusal> {
        for seq in self.readable() {
            let (seal, to) = (&self.game.seals[seq], self.game.seats.name(seat).to_owned());
            if seal.holders().contains(&seat)
                && seal.box_for(seat, Some(card)).is_none()
                && let Some(bytes) =
                    self.viewer.openings[&seq].boxed(seal.commit, &to, &card, seal.blocks)
            {
                let has_space = seal.boxes.len() < MOST_BOXES;
                let base64 = BASE64_STANDARD.encode(bytes);
                let share = Body::Share(Share { seal: seq, to, card, base64 });
                // Its sealer can see to it that no share fits, and then only his own secret is lost.
                if has_space && self.check_room(&share).is_ok() {
                    self.write(share)?;
                }
            }
        }
        Ok(())
    }

    /// The seals that the player still owes, and can open.
    fn readable(&self) -> Vec<usize> {
        self.game
            .seals
            .held_by(self.me)
            .filter(|seal| self.viewer.openings.contains_key(seal))
            .collect()
    }
}

//! Passing a seat to another key, and sharing its secrets with that key.

use pbem_ruleset::{SeatId, Story, prose};

use super::{Game, Remark};
use crate::Refusal;
use crate::format::body::{Share, Substitute};

/// Each means a pass over every seal, so a log of nothing else could stall a verifier.
const MOST_SUBSTITUTES: usize = 100;

/// Enough for every seat, and for every substitute that a game may have.
pub(crate) const MOST_BOXES: usize = 256;

impl std::fmt::Display for Substitute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.display.as_deref().unwrap_or("a substitute");
        write!(f, "the seat {} to {name}, whose key is \"{}\"", self.seat, self.card.words())
    }
}

impl Game {
    pub(crate) fn check_substitute(&self, substitute: &Substitute) -> Result<SeatId, Refusal> {
        if self.seats.iter().map(|seat| seat.former.len()).sum::<usize>() >= MOST_SUBSTITUTES {
            return Err(Refusal::new("a game has at most 100 substitutes"));
        }
        self.seats.check_newcomer(&substitute.card)?;
        self.seats.present(&substitute.seat)
    }

    /// Gives the seat that has changed hands.
    pub(super) fn substitute(
        &mut self,
        substitute: Substitute,
        story: &mut Story,
    ) -> Result<SeatId, Refusal> {
        let (seat, at) = (self.check_substitute(&substitute)?, self.events);
        let (name, new) = (substitute.seat.clone(), substitute.card);
        let held: Vec<usize> = self.seals.held_by(seat).collect();
        self.remarks.extend(self.seats[seat].card.map(|old| Remark::Substitute {
            at,
            seat: name.clone(),
            old: old.fingerprint(),
            new: new.fingerprint(),
        }));
        self.seats.replace(seat, substitute, at);
        self.seals.change_card(seat, new);
        story.tell(|| format!("From here on, only the new key signs for {name}."));
        let lost: Vec<_> = held
            .iter()
            .map(|&seal| &self.seals[seal])
            .filter(|seal| self.seals.is_lost(seal))
            .collect();
        if !lost.is_empty() {
            let labels = lost.iter().map(|seal| format!("\"{}\"", seal.label));
            story.tell(|| {
                format!(
                    "Lost, since no key left in the game can open them: {}.",
                    prose::list(labels)
                )
            });
        }
        Ok(seat)
    }

    pub(super) fn share(
        &mut self,
        by: SeatId,
        share: Share,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (seal, to) = (self.seals.unrevealed(share.seal)?, self.seats.named(&share.to)?);
        share.card.check()?;
        let fault = if seal.box_for(by, self.seats[by].card).is_none() {
            Some("only a holder can share a secret")
        } else if !seal.holders().contains(&to) {
            Some("a secret is shared only for a seat that it was sealed for")
        } else if seal.box_for(to, Some(share.card)).is_some() {
            Some("that card already has a box of this secret")
        } else {
            (seal.boxes.len() >= MOST_BOXES).then_some("a secret has at most 256 boxes")
        };
        fault.map_or(Ok(()), |fault| Err(Refusal::new(fault)))?;
        story.tell(|| {
            let (name, key) = (self.seats.name(by), share.card.words());
            format!(
                "{name} shares \"{}\" with the substitute for {} (\"{key}\").",
                seal.label, share.to
            )
        });
        let held = self.read_box(by, to, share.card, &share.base64)?;
        self.seals.add_box(share.seal, held, self.seats[to].card);
        Ok(())
    }
}

//! Taking a seat, and naming a deputy for it.

use pbem_ruleset::{SeatId, Story};

use super::Game;
use crate::Refusal;
use crate::crypto::DeputyCard;
use crate::format::body::Join;

impl Game {
    /// Whether the seats join by slips, all at once.
    #[doc(hidden)]
    pub fn joins_together(&self) -> bool {
        self.together
    }

    /// Whether play has yet to begin. A ruling can end it first.
    pub(crate) fn is_joining(&self) -> bool {
        self.seats.next_to_join().is_some() && !self.has_ended()
    }

    /// Who has the move after `mover`, if some seat has yet to join.
    pub(super) fn joiner_after(&self, mover: SeatId) -> Option<SeatId> {
        match self.is_joining().then_some(self.together)? {
            false => self.seats.next_to_join(),
            true if self.seats[mover].resigned => self.seats.referee(),
            true => Some(mover),
        }
    }

    pub(super) fn join(
        &mut self,
        by: SeatId,
        join: Join,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (deputy, deck) = (join.deputy, join.deck);
        self.seats.join(by, join)?;
        self.add_deck_key(by, deck)?;
        let seat = &self.seats[by];
        story.tell(|| match &seat.display {
            Some(display) if display != seat.typed_name() => {
                format!("{} ({display}) joins.", seat.name)
            }
            _ => format!("{} joins.", seat.name),
        });
        deputy.map_or(Ok(()), |_| self.appoint(by, deputy, story))
    }

    pub(crate) fn appoint(
        &mut self,
        by: SeatId,
        deputy: Option<DeputyCard>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.seats.appoint(by, deputy, self.events)?;
        let name = self.seats.name(by);
        story.tell(|| match deputy {
            Some(_) => {
                format!("{name} lets another computer roll dice, so that the others need not wait. It can do nothing else.")
            }
            None => format!("{name} no longer lets another computer roll dice."),
        });
        Ok(())
    }
}

//! Making an invitation of what a player or a director has asked for.

use pbem_core::{DiceFrom, Invitation, Invited, Scenario};

use crate::failure::Result;
use crate::records::cards::{self, NamedCard};
use crate::text::slug;

/// How a game is to be played, whoever plays it.
#[derive(Clone, Default)]
pub struct Conditions {
    /// For each house rule that is named, whether the printed one is played instead.
    pub as_printed: Vec<(String, bool)>,
    pub referee_rolls: bool,
    /// The time allowed for a move.
    pub days: Option<u16>,
    /// Whether everyone joins at once.
    pub together: bool,
    /// Whether the creator names a deputy.
    pub deputy: bool,
    pub private_hands: bool,
}

impl Conditions {
    /// A seat with no card is kept for the one that `roster` has under its name.
    pub fn invitation(
        &self,
        title: &str,
        mut scenario: Scenario,
        mut seats: Vec<Invited>,
        roster: &[NamedCard],
    ) -> Result<Invitation> {
        for seat in seats.iter_mut().filter(|seat| seat.card.is_none()) {
            seat.card = cards::named(roster, &seat.name)?;
        }
        for (rule, as_printed) in &self.as_printed {
            scenario.follow(rule, *as_printed)?;
        }
        let mut invitation = Invitation::new(title, scenario, seats);
        invitation.dice = self.referee_rolls.then_some(DiceFrom::Referee);
        (invitation.days_per_move, invitation.together) = (self.days, self.together);
        (invitation.deputy, invitation.private_hands) = (self.deputy, self.private_hands);
        Ok(invitation)
    }
}

/// Reads `NAME` or `NAME:SIDE`. A name such as "José" is shown as typed, for the seat `jose`.
pub fn invite(typed: &str) -> Invited {
    let (name, side) =
        typed.split_once(':').map_or((typed, None), |(name, side)| (name, Some(side)));
    let mut seat = Invited::new(&slug(name));
    seat.display = (seat.name != name.trim()).then(|| name.trim().to_owned());
    seat.side = side.map(slug);
    seat
}

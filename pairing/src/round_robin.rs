//! The round robin: everyone meets everyone once.

use crate::matching::cheapest;
use crate::{Field, Matches, Past};

impl Field {
    /// The usual circle, and where that has been upset, whoever has yet to meet. To meet one who
    /// has withdrawn is a bye.
    pub(crate) fn all_play_all(&self, past: &Past, players: &[usize]) -> Matches {
        let (last, round) = (self.players.len().next_multiple_of(2).max(2) - 1, self.rounds.len());
        let is_due = |a: usize, b: usize| {
            let sum = if a.max(b) == last { 2 * a.min(b) } else { a + b };
            sum % last == round % last && round < last
        };
        let is_in = |player: usize| !self.players[player].has_withdrawn;
        cheapest(players, |player, other| {
            let is_due = is_due(player, other.unwrap_or(last));
            let is_allowed = match other {
                Some(other) => {
                    !past.met.contains(&[player, other])
                        && (is_due || is_in(player) && is_in(other))
                }
                // One who has had a bye may have had it for meeting a player who withdrew.
                None => {
                    self.players.len() % 2 == 1
                        && (!past.had_bye.contains(&player) || is_due && !(0..last).all(is_in))
                }
            };
            is_allowed.then_some(i32::from(!is_due))
        })
    }
}

//! How play ends.

use pbem_ruleset::{Outcome, SeatId, Story, Waiting};
use serde::{Deserialize, Serialize};

use super::Game;
use crate::Refusal;
use crate::crypto::deck::Word;

/// An end that the players brought about, before any that the rules would.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Ending {
    Drawn,
    /// Agreed as a win for this side.
    Awarded(String),
    /// Agreed, and left to the rules to score.
    Scored,
    /// Every side but this one has resigned.
    Conceded(String),
    /// Likewise, the last of them by the referee's ruling.
    Forfeited(String),
    /// Ruled as a win for this side, or as a draw.
    Ruled(Option<String>),
}

impl Game {
    /// Whether play has ended. The game is finished only once its secrets are revealed too.
    pub fn has_ended(&self) -> bool {
        self.ending.is_some() || self.position.waiting() == Waiting::Nothing
    }

    /// The result, once play has ended and the secrets that decide it are out.
    pub fn outcome(&self) -> Option<Outcome> {
        let won = |side: &str, how| Outcome {
            winner: Some(side.to_owned()),
            text: format!("A win for {side}, by {how}."),
        };
        match &self.ending {
            Some(Ending::Drawn) => {
                Some(Outcome { winner: None, text: "A draw, by agreement.".to_owned() })
            }
            Some(Ending::Ruled(None)) => {
                Some(Outcome { winner: None, text: "A draw, by the referee's ruling.".to_owned() })
            }
            Some(Ending::Ruled(Some(side))) => Some(won(side, "the referee's ruling")),
            Some(Ending::Awarded(side)) => Some(won(side, "agreement")),
            Some(Ending::Conceded(side)) => Some(won(side, "resignation")),
            Some(Ending::Forfeited(side)) => Some(won(side, "forfeit")),
            Some(Ending::Scored) | None => {
                self.has_ended().then(|| self.position.rules.outcome())?
            }
        }
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        self.position.rules.stop();
    }

    /// Those who play on could read no card without his deck key.
    pub(super) fn give_up(
        &mut self,
        by: SeatId,
        secret: Option<Word>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.resign(by, false, story)?;
        secret.into_iter().try_for_each(|secret| self.publish(by, secret, story))?;
        if !self.has_ended() && self.decks.is_secret(by) {
            return Err(Refusal::new(
                "the game goes on, so a resignation must publish its deck key",
            ));
        }
        Ok(())
    }

    pub(super) fn resign(
        &mut self,
        by: SeatId,
        forfeit: bool,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        if self.seats[by].is_referee() {
            return Err(Refusal::new("the referee cannot resign or forfeit"));
        }
        self.seats.resign(by, forfeit);
        let leaves = if forfeit { "forfeits" } else { "resigns" };
        story.tell(|| match self.seats.stand_in(by) {
            mate if mate == by => format!("{} {leaves}.", self.seats.name(by)),
            mate => format!(
                "{} {leaves}, and {} takes over.",
                self.seats.name(by),
                self.seats.name(mate)
            ),
        });
        if let [last] = self.seats.playing_sides()[..] {
            self.end(if forfeit { Ending::Forfeited } else { Ending::Conceded }(last.to_owned()));
        }
        Ok(())
    }
}

//! `pbem offer`

use pbem_client::failure::{Exit, Result};
use pbem_core::Terms;

use super::Which;
use super::rule::{Newcomer, side_named};

/// Offer a draw, an end, a takeback or a substitute, which every other player must accept
#[derive(clap::Subcommand)]
#[command(
    after_help = "Examples:\n  pbem offer draw\n  pbem offer end --winner alice\n  pbem offer takeback"
)]
pub enum Offer {
    /// End the game as a draw
    Draw,
    /// End the game now; enforced rules score it as it stands
    End {
        /// At the open table, the side or seat that has won
        #[arg(long, value_name = "SIDE")]
        winner: Option<String>,
    },
    /// Go back to an earlier point; later dice are void, and what was revealed stays known
    Takeback {
        /// The last event that is to stand [default: the one before your last turn]
        #[arg(long, value_name = "EVENT")]
        to: Option<usize>,
    },
    /// Give a seat to another player, or to a new key of the same one
    Substitute(Newcomer),
}

impl Offer {
    pub fn run(self, game: &Which) -> Result<Exit> {
        game.draft(|turn| {
            let side = |typed: String| side_named(turn.game(), &typed);
            let terms = match self {
                Self::Draw => Terms::Draw,
                Self::Substitute(newcomer) => Terms::Substitute(newcomer.read()?),
                Self::End { winner } => Terms::End { winner: winner.map(side) },
                Self::Takeback { to: Some(to) } => Terms::Takeback { to },
                Self::Takeback { to: None } => turn.last_turn()?,
            };
            Ok(turn.offer(terms)?)
        })
    }
}

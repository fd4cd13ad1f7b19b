//! `pbem rule`

use std::path::PathBuf;

use clap::{ArgGroup, Subcommand};
use pbem_client::failure::{Exit, Result};
use pbem_client::records::cards::NamedCard;
use pbem_client::text::slug;
use pbem_core::{Decision, Game, Substitute};

use super::Which;
use super::drafting::{Words, no_option};
use crate::input;

/// As referee, make a ruling, in turn or out of it
#[derive(clap::Args)]
#[command(
    after_help = "No ruling can change a die or a secret. To reveal for a player who has vanished, use `pbem reveal`.\n\n\
    Examples:\n  pbem rule note \"Bob has until Friday.\"\n  pbem rule forfeit bob --why \"No reply in 30 days.\"\n  pbem rule substitute bob dave.card\n  pbem rule close\n  pbem rule result draw"
)]
pub struct Rule {
    #[command(subcommand)]
    what: What,
    /// Your reasons, for the record
    #[arg(long, global = true, value_name = "TEXT", allow_hyphen_values = true, value_parser = no_option)]
    why: Option<String>,
}

#[derive(Subcommand)]
enum What {
    /// Put something on the record
    #[command(group(ArgGroup::new("note").arg("first").required(true)))]
    Note(Words),
    /// Put a seat out of the game; a side loses with its last one
    Forfeit { seat: String },
    /// At the open table, have a seat lose this round's orders or else its move, and keep its place
    Pass { seat: String },
    /// Close a round of simultaneous orders: carry those that have come, pass the absent, and reveal all
    Close,
    /// End play as a side's win, or as a draw
    Result {
        /// The side or seat that has won, or `draw`
        #[arg(value_name = "SIDE|draw", required_unless_present = "draw")]
        result: Option<String>,
        /// A draw, even if a side is called `draw`
        #[arg(long, conflicts_with = "result")]
        draw: bool,
    },
    /// Go back to an earlier point; later dice are void, and what was revealed stays known
    Takeback {
        /// The last event that is to stand
        #[arg(long, value_name = "EVENT")]
        to: usize,
    },
    /// Give a seat to another player, or to a new key of the same one
    Substitute(Newcomer),
    /// Let the game finish without a secret that nobody will reveal
    Waive {
        /// Its label, or the number of the event that sealed it
        seal: String,
    },
}

#[derive(clap::Args)]
pub struct Newcomer {
    /// The seat that changes hands
    seat: String,
    /// The newcomer's card, from his `pbem key export`
    card: PathBuf,
}

impl Newcomer {
    pub fn read(&self) -> Result<Substitute> {
        let NamedCard { name, card, .. } = input::card(&self.card)?;
        let seat = slug(&self.seat);
        Ok(Substitute {
            display: Some(name).filter(|name| *name != seat && !name.is_empty()),
            seat,
            card,
        })
    }
}

impl Rule {
    pub fn run(self, game: &Which) -> Result<Exit> {
        game.draft(|turn| {
            let mut reasons = Vec::new();
            let decision = match self.what {
                What::Note(text) => {
                    reasons.extend(text.joined());
                    Decision::Note
                }
                What::Forfeit { seat } => Decision::Forfeit { seat: slug(&seat) },
                What::Pass { seat } => turn.passing(&slug(&seat))?,
                What::Close => return Ok(turn.close_round(&self.why.unwrap_or_default())?),
                What::Result { result, .. } => {
                    let named = result.map(|typed| side_named(turn.game(), &typed));
                    let is_side =
                        |name: &String| turn.game().seats().iter().any(|seat| seat.side == *name);
                    Decision::Result {
                        winner: named.filter(|name| name != "draw" || is_side(name)),
                    }
                }
                What::Takeback { to } => Decision::Takeback { to },
                What::Substitute(newcomer) => Decision::Substitute(newcomer.read()?),
                What::Waive { seal } => turn.waiver(&seal)?,
            };
            reasons.extend(self.why);
            Ok(turn.rule(decision, &reasons.join(" "))?)
        })
    }
}

/// A side by its own name, or by that of one of its seats.
pub fn side_named(game: &Game, typed: &str) -> String {
    let name = slug(typed);
    let is_side = game.seats().iter().any(|seat| seat.side == name);
    game.seat(&name).filter(|_| !is_side).map_or(name, |seat| seat.side.clone())
}

//! `pbem bot`

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::text::slug;
use pbem_client::views::status;

use pbem_core::Level;

use super::Which;
use crate::commands::advice::advice;
use crate::console::print_lines;

/// Have the computer play the seat whose move it is, for solo practice
#[derive(clap::Args)]
#[command(
    after_help = "In your own move the bot drafts your turn, for you to look over and send. Otherwise bots take the open seats \
    and play until it is your move again.\n\nExample:\n  pbem new practice --scenario blood-on-the-snow --me alice:romans --seat bot\n  pbem bot --level strong"
)]
pub struct Bot {
    /// Play only this seat
    #[arg(long)]
    seat: Option<String>,
    /// idle, easy or strong; the other seats keep it for the rest of the game [default: easy]
    #[arg(long, value_parser = level)]
    level: Option<Level>,
}

pub fn level(typed: &str) -> std::result::Result<Level, &'static str> {
    serde_json::from_value(slug(typed).into()).map_err(|_| "a level is idle, easy or strong")
}

impl Bot {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let only = self.seat.as_deref().map(slug);
        let is_wanted = |seat: &str| only.as_ref().is_none_or(|only| only == seat);
        let (_, game) = which.look()?;
        if game.has_move() && is_wanted(&game.record.seat) {
            return which.draft(|turn| Ok(turn.play_at(self.level.unwrap_or_default())?));
        }
        which.act(|locked, mut game| {
            let before = game.log.head();
            game.record.bots = self.level.unwrap_or(game.record.bots);
            game = locked.let_bots_play(game, only.as_deref())?;
            if game.log.head() == before {
                return Err(
                    Failure::new("no bot has the move").hint(status::state(game.log.game()))
                );
            }
            print_lines(&status::news(&game, &locked.viewer(game.log.game(), &game.record.seat)?));
            print_lines(&advice(&game));
            Ok(Exit::Fine)
        })
    }
}

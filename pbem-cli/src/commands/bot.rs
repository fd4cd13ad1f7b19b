//! `pbem bot`

use super::Which;
use crate::console::print_lines;
use crate::failure::{Exit, Failure, Result};
use crate::input::slug;
use crate::report::standing;

/// Have a bot play the seat whose move it is, for solo practice
#[derive(clap::Args)]
#[command(
    after_help = "In your own move the bot drafts your turn, for you to look over and send. Otherwise bots take the open seats \
    and play until it is your move again.\n\nExample:\n  pbem new practice --scenario blood-on-the-snow --me alice:romans --seat bot\n  pbem bot"
)]
pub struct Bot {
    /// Play only this seat
    #[arg(long)]
    seat: Option<String>,
}

impl Bot {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let only = self.seat.as_deref().map(slug);
        let is_wanted = |seat: &str| only.as_ref().is_none_or(|only| only == seat);
        let (_, game) = which.look()?;
        if game.has_move() && is_wanted(&game.record.seat) {
            return which.draft(|turn| Ok(turn.play_as_bot()?));
        }
        which.act(|desk, mut game| {
            let before = game.log.head();
            while game
                .log
                .game()
                .next()
                .is_some_and(|seat| is_wanted(seat) && desk.is_for_a_bot(&game, seat))
            {
                game = desk.pass_to_bot(game)?;
            }
            if game.log.head() == before {
                return Err(
                    Failure::new("no bot has the move").hint(standing::state(game.log.game()))
                );
            }
            print_lines(&standing::news(
                &game,
                &desk.home.viewer(game.log.game(), &game.record.seat)?,
            ));
            print_lines(&standing::advice(&game));
            Ok(Exit::Fine)
        })
    }
}

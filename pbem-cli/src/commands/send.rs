//! `pbem send`

use std::path::{Path, PathBuf};

use super::Which;
use crate::failure::{Exit, Failure, Result};
use crate::home::files;
use crate::input;
use crate::report::{standing, story};

/// Sign your turn, and write the log for the others
#[derive(clap::Args)]
#[command(
    after_help = "When it is not your move, this signs nothing and writes the same log again.\n\n\
    Examples:\n  pbem send --file turn.pbem\n  pbem send --to alice"
)]
pub struct Send {
    /// The file or folder to write to, or `-` [default: GAME-EVENT.pbem, here]
    #[arg(long)]
    file: Option<PathBuf>,
    /// At the open table, who has the move after any dice; it may be you [default: the next seat]
    #[arg(long, value_name = "SEAT")]
    to: Option<String>,
    /// Sign nothing, even in your move: just write the log as it is
    #[arg(long, conflicts_with = "to")]
    again: bool,
}

impl Send {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let target = self.file.as_deref().unwrap_or(Path::new("."));
        files::check_exportable(target)?;
        which.act(|desk, game| {
            if self.to.is_some() && !game.has_move() {
                return Err(Failure::new("it is not your move, so you cannot pass it")
                    .hint(standing::state(game.log.game())));
            }
            let before = game.log.entries().len();
            let mut game = if self.again {
                game
            } else {
                desk.sign(game, self.to.as_deref().map(input::slug).as_deref())?
            };
            let last = game.log.entries().len() - 1;
            let path = if target.is_dir() {
                target.join(format!("{}-{last:04}.pbem", game.name))
            } else {
                target.to_owned()
            };
            files::export(&path, game.log.text().as_bytes()).map_err(|failure| {
                failure
                    .hint("Your turn is safely stored, and `pbem send` will write the same again.")
            })?;
            let signed = story::numbered(&game.log.entries()[before..]);
            if signed.is_empty() && !game.has_unsent() {
                note!("Nothing new was signed: this is the same log again.");
            }
            desk.mark_sent(&mut game)?;
            if input::is_stdin(&path) {
                return Ok(Exit::Fine);
            }
            signed.iter().for_each(|line| out!("{line}"));
            let others =
                game.log.game().seats().iter().filter(|seat| seat.name != game.record.seat);
            out!(
                "Wrote {}. Send it to {}.",
                path.display(),
                others.map(|seat| seat.name.as_str()).collect::<Vec<_>>().join(", ")
            );
            out!("{}", standing::state(game.log.game()));
            Ok(Exit::Fine)
        })
    }
}

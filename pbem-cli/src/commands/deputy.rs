//! `pbem deputy`

use std::path::PathBuf;

use pbem_client::actions::Commission;
use pbem_client::failure::{Exit, Result};
use pbem_client::views::story;

use super::Which;
use crate::console::print_lines;
use crate::mail::Settings;
use crate::{disk, files, input};

/// Let a computer that is always on, your deputy, roll dice in your place and do nothing else
#[derive(clap::Subcommand)]
#[command(
    after_help = "Example:\n  pbem deputy appoint\n  pbem send\n  pbem deputy export ice.deputy\n\n\
    And on that computer, which has a mailbox of its own:\n  pbem deputy import ice.deputy\n  pbem watch\n\n\
    Every player then adds that mailbox: pbem mail address SEAT.deputy ADDRESS"
)]
pub enum Deputy {
    /// Name a new deputy, in your join or in your turn
    Appoint,
    /// Answer with your own keys again
    End,
    /// Write the deputy's keys, the log and the players' addresses to a file
    Export { file: PathBuf },
    /// Make this home the deputy that such a file describes
    Import { file: PathBuf },
}

impl Deputy {
    pub fn run(self, which: &Which) -> Result<Exit> {
        match self {
            Self::Appoint => {
                print_lines(&story::sentences(
                    &which.act(|home, game| home.appoint_deputy(&game))?,
                ));
                note!("Drafted. After `pbem send`, `pbem deputy export FILE` writes its keys.");
            }
            Self::End => return which.draft(|turn| Ok(turn.appoint(None)?)),
            Self::Export { file } => {
                let (home, game) = which.look()?;
                let commission =
                    home.commission(&game, Settings::load(&home)?.map(|it| it.address))?;
                files::check_spare(&file, |old| old.starts_with(b"{\"pbem_deputy\""))?;
                files::export_privately(&file, &commission.file())?;
                note!(
                    "Wrote {}. Keep it from the other players: it would let them foresee their dice.",
                    file.display()
                );
            }
            Self::Import { file } => {
                let commission = Commission::read(&input::read(&file)?)
                    .map_err(|it| it.about(file.display()))?;
                let game = disk::home()?
                    .lock()?
                    .serve_as_deputy(commission)
                    .map_err(|it| it.about(file.display()))?;
                out!(
                    "This home answers for {}'s dice in `{}`, and can do nothing else there.",
                    game.record.seat,
                    game.name
                );
                note!(
                    "`pbem watch` does it by mail. So do `pbem receive` and `pbem send`, by hand."
                );
            }
        }
        Ok(Exit::Fine)
    }
}

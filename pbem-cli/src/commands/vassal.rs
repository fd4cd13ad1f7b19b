//! `pbem export`, and `pbem do --vlog`

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Result};
use pbem_client::records::modules::is_an_export;
use pbem_client::views::story;

use super::Which;
use crate::console::print_lines;
use crate::{files, input};

/// Write the game as a file for VASSAL, with only what you may see
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("file").required(true).multiple(true),
    after_help = "The file has your secrets and your VASSAL password, so give it to nobody. The other side's secrets, \
    and the cards in the decks, are stand-ins.\n\n\
    Examples:\n  pbem export --vlog theirs.vlog\n  pbem export --vsav position.vsav"
)]
pub struct Export {
    /// A log of all since your last turn, to step through
    #[arg(long, value_name = "FILE", group = "file")]
    vlog: Option<PathBuf>,
    /// A saved game of the position
    #[arg(long, value_name = "FILE", group = "file")]
    vsav: Option<PathBuf>,
    /// Your VASSAL password, if no log of yours has told it. It is remembered, and stays in your home
    #[arg(long, value_name = "TEXT")]
    password: Option<String>,
    /// Write over a file that is no export
    #[arg(long)]
    force: bool,
}

impl Export {
    pub fn run(self, which: &Which) -> Result<Exit> {
        which.act(|home, game| {
            self.password.iter().try_for_each(|it| home.keep_vassal_password(&game, it))?;
            for (path, is_a_log) in [(&self.vlog, true), (&self.vsav, false)] {
                let Some(path) = path else { continue };
                files::check_spare_unless(self.force, path, |old| is_an_export(&old))?;
                files::export_privately(path, &home.vassal_file(&game, is_a_log)?)?;
                note!("Wrote {}. It has your secrets, so it is for you alone.", path.display());
            }
            Ok(())
        })?;
        note!(
            "Open it in VASSAL, log your turn there, and bring that back with `pbem do --vlog FILE`."
        );
        Ok(Exit::Fine)
    }
}

pub fn take_log(which: &Which, path: &Path) -> Result<Exit> {
    let file = input::read(path)?;
    let taken =
        which.act(|home, game| home.take_vlog(&game, &path.display().to_string(), &file))?;
    print_lines(&story::sentences(&taken.lines));
    for (heading, lines) in &taken.notes {
        out!("{heading}");
        lines.iter().for_each(|line| out!("  {line}"));
    }
    out!("{}", taken.summary);
    if taken.steps > 0 {
        note!("Drafted. `pbem undo` takes a step back, and `pbem send` sends your turn.");
    }
    Ok(Exit::Fine)
}

//! `pbem home` and `pbem page`

use std::path::PathBuf;

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::{Home, zips};
use pbem_client::text::count;

use super::receive::report_trouble;
use crate::{disk, files, input, page};

/// Take your key and all your games to or from another computer, or a browser
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:\n  pbem home export all.zip\n  pbem home import all.zip")]
pub enum HomeCommand {
    /// Write everything but your mail account to a zip
    Export {
        file: PathBuf,
        /// Write over the file, whatever it holds
        #[arg(long)]
        force: bool,
    },
    /// Add what is in such a zip to this home
    Import { file: PathBuf },
}

const ONE_AT_A_TIME: &str =
    "Play each turn in one place only: if you send it from both, the game will have two versions.";

impl HomeCommand {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        match self {
            Self::Export { file, force } => {
                files::check_spare_unless(force, &file, |_| false)?;
                files::export_privately(&file, &home.lock()?.export()?)?;
                let guard = if home.has_passphrase() { "under its" } else { "with NO" };
                note!(
                    "{} has your key, {guard} passphrase, and your unsent turns. Keep it to yourself.",
                    file.display()
                );
                note!("{ONE_AT_A_TIME}");
                Ok(Exit::Fine)
            }
            Self::Import { file } => {
                let theirs = Home::unpacked(&input::read_up_to(&file, zips::LARGEST)?)
                    .map_err(|it| it.about(file.display()))?;
                let received = home.lock()?.import(&theirs)?;
                let fresh = received.arrivals.iter().filter(|arrival| arrival.fresh).count();
                out!(
                    "This computer has {}'s key, and {} added or brought up to date.",
                    home.me()?.name,
                    count(fresh, "game")
                );
                note!("{ONE_AT_A_TIME}");
                Ok(report_trouble(&received))
            }
        }
    }
}

/// Write the page that plays with nothing installed, for a friend or a web host
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem page pbem.html")]
pub struct PageCommand {
    file: PathBuf,
}

impl PageCommand {
    pub fn run(self) -> Result<Exit> {
        let page = page::at_hand()?.ok_or_else(|| {
            Failure::new("this copy of pbem was built without the page")
                .hint("Take pbem.html from a release, or make it with `web/build`.")
        })?;
        files::export_over_its_like(&self.file, page.as_bytes()).map(|()| Exit::Fine)
    }
}

//! `pbem board`

use pbem_client::failure::{Exit, Result};

use super::Which;
use crate::{board, disk};

/// Play in your browser: start, join, move, send and receive with no more commands
#[derive(clap::Args, Default)]
#[command(
    after_help = "The page is served to this computer alone, at an address that changes each time.\n\n\
    Examples:\n  pbem board\n  pbem board --no-open --port 8070"
)]
pub struct BoardCommand {
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 0)]
    port: u16,
}

impl BoardCommand {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let home = disk::home()?;
        let game = which.0.as_deref().map(|typed| home.pick(Some(typed))).transpose()?;
        // A passphrase is asked for on the page, unless the environment gives it.
        if home.has_passphrase() && std::env::var_os("PBEM_PASSPHRASE").is_some() {
            home.key()?;
        }
        let tell = |address: String| {
            let address = address + &*game.map(|name| format!("#{name}")).unwrap_or_default();
            out!("{address}");
            if !self.no_open && open::that_detached(&address).is_err() {
                note!("No browser could be started. Open that address in one.");
            }
            note!(
                "Leave this window open while you play. Ctrl+C closes the board, and loses nothing."
            );
        };
        board::serve(home, self.port, tell).map(|()| Exit::Fine)
    }
}

//! `pbem mail`

mod account;
mod addresses;

use clap::Subcommand;
use serde_json::json;

pub use self::account::login;
use self::account::{Setup, show_account};
use self::addresses::{Addresses, list_addresses};
pub use self::addresses::{for_seats, seat_invited, take_from_invitation};
use super::{Which, fetch};
use crate::console::{Form, print_json};
use crate::disk;
use crate::mail::{self, Settings};
use pbem_client::failure::{Exit, Result};
use pbem_client::records::Home;
use pbem_client::text::count;

/// Set up your mail account and the players' addresses, or see how they stand
#[derive(clap::Args)]
#[command(
    after_help = "None of this is needed to play: `pbem send --file`, `--eml` and `--text` take no login.\n\n\
    Examples:\n  pbem mail setup alice@gmail.com\n  pbem mail address bob bob@example.org\n  pbem mail"
)]
pub struct Mail {
    #[command(subcommand)]
    what: Option<What>,
    #[command(flatten)]
    form: Form,
}

#[derive(Subcommand)]
enum What {
    Setup(Box<Setup>),
    Address(Addresses),
    /// Sign in to both servers, try a search, and send nothing
    Test,
    /// Forget the account, so that `send` writes files again
    Off,
}

impl Mail {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let home = disk::home()?;
        match self.what {
            None => show(&home, self.form.json)?,
            Some(What::Setup(setup)) => setup.run(&home)?,
            Some(What::Address(addresses)) => {
                which.act(|locked, game| addresses.run(locked, &game))?
            }
            Some(What::Test) => {
                let notes = mail::test(&login(Settings::required(&home)?)?)?;
                notes.iter().for_each(|line| note!("{line}"));
                out!("Both servers took the login.");
            }
            Some(What::Off) => {
                Settings::forget(&home)?;
                out!("Mail is off: `pbem send` writes a file. The players' addresses are kept.");
            }
        }
        Ok(Exit::Fine)
    }
}

fn show(home: &Home, as_json: bool) -> Result<()> {
    let settings = Settings::load(home)?;
    let games: Vec<_> = home.game_names().iter().filter_map(|it| home.game(it).ok()).collect();
    if as_json {
        let account = settings.map(|it| {
            json!({"address": it.address, "user": it.user(), "smtp": it.smtp, "imap": it.imap, "folder": it.folder(), "oauth": it.oauth})
        });
        let listed = games.iter().map(|game| {
            let (addresses, outbox) = (home.addresses(&game.name)?, home.outbox(game).len());
            Ok(json!({"name": game.name, "addresses": addresses, "outbox": outbox}))
        });
        print_json(&json!({"account": account, "games": listed.collect::<Result<Vec<_>>>()?}));
        return Ok(());
    }
    match settings {
        Some(settings) => show_account(&settings),
        None => out!("Mail is not set up. `pbem mail setup YOUR@ADDRESS` does that."),
    }
    for game in games.iter().filter(|game| game.log.game().next().is_some() || game.has_unsent()) {
        list_addresses(home, game)?;
        if let waiting @ 1.. = home.outbox(game).len() {
            out!("  In the outbox: {}. Run `pbem send`.", count(waiting, "message"));
        }
    }
    mail::invitations(home)?.iter().for_each(fetch::announce);
    Ok(())
}

/// A player who uses a club needs no mail account.
pub fn login_unless_at_a_club(home: &Home) -> Result<Option<mail::Login>> {
    let settings =
        if home.uses_a_club() { Settings::load(home)? } else { Some(Settings::required(home)?) };
    settings.map(login).transpose()
}

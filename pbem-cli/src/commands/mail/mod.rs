//! `pbem mail`

use std::path::{Path, PathBuf};

use clap::Subcommand;
use pbem_core::{Invited, Log};
use serde_json::json;

use super::{Which, fetch};
use crate::console::{count, print_json};
use crate::desk::Desk;
use crate::failure::{Exit, Failure, Result};
use crate::home::{Home, Sitting, ask_secretly};
use crate::input;
use crate::mail::carrier::{self, Carried};
use crate::mail::{self, Address, Login, PASSWORD_VARIABLE, Server, Settings};

/// Set up your mail account and the players' addresses, or see how they stand
#[derive(clap::Args)]
#[command(
    after_help = "None of this is needed to play: `pbem send --file`, `--eml` and `--text` take no login.\n\n\
    Examples:\n  pbem mail setup alice@gmail.com\n  pbem mail address bob bob@example.org\n  pbem mail"
)]
pub struct Mail {
    #[command(subcommand)]
    what: Option<What>,
    /// Print as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum What {
    Setup(Box<Setup>),
    Address(Addresses),
    /// Sign in to both servers, and send nothing
    Test,
    /// Forget the account, so that `send` writes files again
    Off,
}

/// Name your account, and test the login. The password is never stored
#[derive(clap::Args)]
#[command(
    after_help = "The password comes from PBEM_MAIL_PASSWORD, or else `--password-command`, or else it is asked for each time.\n\n\
    Examples:\n  pbem mail setup alice@gmail.com\n  \
    pbem mail setup alice@example.org --smtp smtp.example.org:465 --imap imap.example.org:993"
)]
struct Setup {
    /// Your own address
    address: String,
    /// Who runs the mail for your own domain, such as gmail or fastmail
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,
    /// The outgoing server, after tls://, starttls:// or (to this computer only) plain:// if need be
    #[arg(long, value_name = "HOST:PORT")]
    smtp: Option<String>,
    /// The incoming server, written likewise
    #[arg(long, value_name = "HOST:PORT")]
    imap: Option<String>,
    /// The name to sign in with [default: the address]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// A command that prints the password or token
    #[arg(long, value_name = "COMMAND")]
    password_command: Option<String>,
    /// Sign in with an XOAUTH2 token in place of a password
    #[arg(long)]
    oauth: bool,
    /// Also trust the certificate authority in this PEM file
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
    /// The folder that game mail arrives in [default: INBOX]
    #[arg(long, value_name = "NAME")]
    folder: Option<String>,
    /// Keep the settings without trying them
    #[arg(long)]
    no_test: bool,
}

/// Show or change where a game's mail goes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem mail address bob bob@example.org\n  pbem mail address --from turn.eml"
)]
struct Addresses {
    #[arg(conflicts_with = "from")]
    seat: Option<String>,
    address: Option<String>,
    /// Take them from a saved mail of this game
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Forget the seat's address
    #[arg(long, requires = "seat", conflicts_with = "address")]
    forget: bool,
}

impl Mail {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let home = Home::find()?;
        match self.what {
            None => show(&home, self.json)?,
            Some(What::Setup(setup)) => setup.run(&home)?,
            Some(What::Address(addresses)) => which.act(|desk, game| addresses.run(desk, &game))?,
            Some(What::Test) => {
                mail::test(&login(Settings::required(&home)?)?)?;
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

/// Asks for the password if nothing else gives it.
pub fn login(settings: Settings) -> Result<Login> {
    for name in settings.unknown.keys() {
        note!("The mail setting `{name:.40}` means nothing to this pbem, and is ignored.");
    }
    let prompt = if settings.oauth { "Your mail token" } else { "Your mail password" };
    let asked = Login::needs_password(&settings).then(|| ask_secretly(PASSWORD_VARIABLE, prompt));
    let password = asked.transpose().map_err(|failure| {
        failure.hint("With no login, `pbem send --file` and `pbem receive FILE` carry a turn.")
    })?;
    Ok(Login::new(settings, password))
}

impl Setup {
    fn run(self, home: &Home) -> Result<()> {
        let untested = self.no_test;
        let settings = self.settings()?;
        let asks = Login::needs_password(&settings);
        if untested {
            settings.store(home)?;
            out!("Kept the settings, untried. `pbem mail test` tries them.");
        } else {
            if asks {
                note!("{}", settings.advice());
            }
            mail::set_up(home, &login(settings)?)
                .map_err(|failure| failure.hint("Your settings are unchanged."))?;
            out!(
                "Both servers took the login. `pbem send` now mails your turns, and `pbem fetch` takes in the others'."
            );
        }
        if asks {
            note!(
                "The password is not stored, and will be asked for each time. `--password-command` can get it from your keychain."
            );
        }
        Ok(())
    }

    fn settings(self) -> Result<Settings> {
        let server = |typed: Option<String>, flag| {
            typed.map(Server::try_from).transpose().map_err(|why| Failure::new(why).about(flag))
        };
        let address: Address = self.address.parse()?;
        let preset = match (server(self.smtp, "--smtp")?, server(self.imap, "--imap")?) {
            (Some(smtp), Some(imap)) => Settings::new(address, smtp, imap),
            (smtp, imap) => {
                let preset = Settings::for_address(address, self.provider.as_deref())?;
                let (smtp, imap) = (smtp.unwrap_or(preset.smtp), imap.unwrap_or(preset.imap));
                Settings { smtp, imap, ..preset }
            }
        };
        let absolute = |path: &Path| std::path::absolute(path).map_err(Failure::io("read", path));
        Ok(Settings {
            user: self.user,
            password_command: self.password_command,
            oauth: self.oauth || preset.oauth,
            ca: self.ca.as_deref().map(absolute).transpose()?,
            folder: self.folder,
            ..preset
        })
    }
}

impl Addresses {
    fn run(self, desk: &Desk, game: &Sitting) -> Result<()> {
        if let Some(path) = &self.from {
            let id = game.record.game;
            let carried = carrier::one_log(input::read(path)?, Some(desk.home), |it| it == id);
            let carried = carried.map_err(|failure| failure.about(path.display()))?;
            if !desk.learn_addresses(game, &carried)? {
                return Err(Failure::new(format!(
                    "{} is not a saved mail of this game",
                    path.display()
                ))
                .hint("Give each address with `pbem mail address SEAT ADDRESS`."));
            }
        }
        match (self.seat, self.address) {
            (Some(seat), None) if self.forget => desk.note_addresses(game, [(seat, None)])?,
            (Some(typed), None) => desk.note_addresses(game, [seat_and_address(&typed)?])?,
            (Some(seat), Some(typed)) => {
                desk.note_addresses(game, [(seat, Some(typed.parse()?))])?
            }
            (None, _) => {}
        }
        list_addresses(desk.home, game)
    }
}

/// Reads `SEAT=ADDRESS`.
fn seat_and_address(typed: &str) -> Result<(String, Option<Address>)> {
    let (seat, address) = typed.split_once('=').ok_or_else(|| {
        Failure::new(format!("`{typed}` is not a seat and an address"))
            .hint("Write them like bob=bob@example.org.")
    })?;
    Ok((seat.to_owned(), Some(address.parse()?)))
}

/// Reads the addresses for a game that is about to start, so that a slip does not start it.
pub fn for_seats(typed: &[String], seats: &[Invited]) -> Result<Vec<(String, Option<Address>)>> {
    let read = |typed: &String| match seat_and_address(typed)? {
        (name, _) if seats.iter().all(|seat| seat.name != input::slug(&name)) => {
            Err(Failure::new(format!("`--address {typed}` names no seat"))
                .hint("Write it like `--seat bob --address bob=bob@example.org`."))
        }
        pair => Ok(pair),
    };
    typed.iter().map(read).collect()
}

/// The seat for which an invitation mail gives the player's own address.
pub fn seat_invited(home: &Home, carried: &Carried) -> Option<String> {
    let (envelope, me) = (carried.envelope.as_ref()?, Settings::load(home).ok()??.address);
    envelope.seat_of(&me, &Log::verify(&carried.log).ok()?)
}

/// After a join from a saved mail: takes its addresses and files, and shows them.
pub fn take_from_invitation(desk: &Desk, game: &Sitting, carried: &Carried) -> Result<()> {
    if desk.learn_addresses(game, carried)? {
        list_addresses(desk.home, game)?;
    }
    let notes = desk.keep_enclosed(game, &carried.files.iter().collect::<Vec<_>>())?;
    notes.iter().for_each(|line| note!("{line}"));
    Ok(())
}

fn list_addresses(home: &Home, game: &Sitting) -> Result<()> {
    let addresses = home.addresses(&game.name)?;
    out!("Mail for `{}` goes to:", game.name);
    for seat in game.log.game().seats().iter().filter(|seat| seat.name != game.record.seat) {
        match addresses.get(&seat.name) {
            Some(address) => out!("  {}: {address}", seat.name),
            None => out!("  {0}: no address yet (`pbem mail address {0} ADDRESS`)", seat.name),
        }
    }
    Ok(())
}

fn show(home: &Home, as_json: bool) -> Result<()> {
    let settings = Settings::load(home)?;
    let games: Vec<_> = home.game_names().iter().filter_map(|it| home.sitting(it).ok()).collect();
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

/// The password command is left out, since some people put the password in it.
fn show_account(settings: &Settings) {
    let secret = if settings.oauth { "token" } else { "password" };
    let source = if settings.password_command.is_some() { "your command" } else { "a prompt" };
    out!("{}, signing in as {}", settings.address, settings.user());
    out!("  Sends by {}", settings.smtp);
    out!("  Fetches {} from {}", settings.folder(), settings.imap);
    out!("  Takes the {secret} from {PASSWORD_VARIABLE}, or else {source}");
    settings.ca.iter().for_each(|path| out!("  Also trusts {}", path.display()));
    settings.unknown.keys().for_each(|name| out!("  Ignores the unknown setting `{name:.40}`"));
}

//! `pbem club`

use std::net::{IpAddr, TcpListener};
use std::path::PathBuf;

use pbem_client::actions::Received;
use pbem_client::club::{Errand, receipts};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::parcels::club_link::{ClubLink, Kind};
use pbem_client::records::{Berth, Home, MyGame};
use pbem_client::views::clock::DAY;
use pbem_club::{Club, Office};

use super::{Which, receive};
use crate::console::{self, print_lines};
use crate::{disk, files, page};

/// Have turns carried, and dice rolled at once, by a web site that you choose
#[derive(clap::Args)]
#[command(after_help = "Alone, it shows how your game stands at its club.\n\n\
    Examples:\n  pbem club use 'https://club.example.org/#club=CODE'\n  pbem club notify alice@example.org\n  pbem club serve --dir club")]
pub struct ClubCommand {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Trust a club with your dice: by its members' link in new games, and in the one that --game names; by a game's link in that game. It takes a sign-up link as well
    Use { link: String },
    /// Have the club mail you when it is your move, or with no address stop that
    Notify { address: Option<String> },
    /// Agree to stop the clock for so many days; it stops once every player has
    Holiday { days: u16 },
    /// Write the club's signed record of when each turn arrived, for `pbem verify --receipts`
    Receipts {
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Play on by mail alone: in the game that --game names, or else in all
    Leave,
    /// Run a club
    Serve(Serve),
    /// Copy a club to one file, even while it runs
    Backup {
        /// The club's folder
        #[arg(long)]
        dir: PathBuf,
        file: PathBuf,
    },
}

#[derive(clap::Args)]
struct Serve {
    /// The folder that it keeps everything in
    #[arg(long)]
    dir: PathBuf,
    /// 0 takes any free one
    #[arg(long, default_value_t = 8071)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    listen: IpAddr,
    /// Where members find it, if that is through a proxy
    #[arg(long, value_name = "URL")]
    address: Option<String>,
    /// Send notices from this address, through the server in PBEM_CLUB_SMTP
    #[arg(long, value_name = "ADDRESS")]
    from: Option<String>,
    /// Make a new members' link. The old one lets nobody else in
    #[arg(long)]
    new_code: bool,
}

impl ClubCommand {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let Some(action) = self.action else {
            let (home, game) = which.look()?;
            let berth = berth_of(&game)?;
            print_lines(&receipts::standing(&home, &game, berth)?);
            home.as_guest(&game)?.iter().for_each(|it| out!("{}", console::typed(it)));
            berth.address().iter().for_each(|link| {
                out!("Its link, with which anyone can read it or take an open seat: {link}")
            });
            return Ok(Exit::Fine);
        };
        match action {
            Action::Use { link } => join_the_club(&link, which),
            Action::Notify { address } => {
                let home = disk::home()?;
                if !home.uses_a_club() {
                    return Err(no_club("you use no club"));
                }
                let done = match address {
                    Some(_) => "Follow the link in the mail that the club now sends you.",
                    None => "The club will not mail you.",
                };
                let notify = address.as_deref().or(Some(""));
                run_errand(&home, Errand { notify, ..Errand::default() }, done)
            }
            Action::Holiday { days } => {
                let (home, game) = which.look()?;
                let holiday = Some(home.now() + i64::from(days) * DAY);
                let errand = Errand { holiday, ..Errand::about(berth_of(&game)?.game) };
                run_errand(&home, errand, "The clock stops once every player has agreed.")
            }
            Action::Receipts { file } => {
                let (home, game) = which.look()?;
                files::export_over_its_like(&file, home.latest_receipts(&game)?.as_bytes())
                    .map(|()| Exit::Fine)
            }
            Action::Leave => {
                let game = if which.0.is_some() { Some(which.look()?.1.record.game) } else { None };
                let home = disk::home()?;
                let exit = report_news(&home, home.leave_club(game)?)?;
                out!("You now play by mail. Tell the others, and send them your turns as files.");
                Ok(exit)
            }
            Action::Serve(serve) => serve.run(),
            Action::Backup { dir, file } => pbem_club::back_up(&dir, &file).map(|()| Exit::Fine),
        }
    }
}

fn no_club(reason: impl Into<String>) -> Failure {
    Failure::new(reason)
        .hint("Give the members' link to `pbem club use`, with `--game` for a game that has begun.")
}

fn berth_of(game: &MyGame) -> Result<&Berth> {
    game.berth.as_ref().ok_or_else(|| no_club(format!("{} is at no club", game.name)))
}

fn run_errand(home: &Home, errand: Errand, done: &str) -> Result<Exit> {
    let exit = receive::report_trouble(&home.sync(errand)?);
    if exit == Exit::Fine {
        out!("{done}");
    }
    Ok(exit)
}

fn join_the_club(link: &str, which: &Which) -> Result<Exit> {
    let home = disk::home()?;
    if ClubLink::find(link).is_some_and(|it| it.kind == Kind::SignUp) {
        out!(
            "You have signed up for \"{}\". `pbem fetch` will bring its invitations.",
            home.sign_up(link)?
        );
        return Ok(Exit::Fine);
    }
    let club = home.choose_club(link)?;
    if club.code.is_some() && which.0.is_some() {
        home.lock()?.take_to(Berth::new(which.look()?.1.record.game, club.clone()))?;
    }
    out!("{}", club.welcome());
    let received = home.sync(Errand::default())?;
    announce_invitations(&home);
    report_news(&home, received)
}

pub fn report_news(home: &Home, received: Received) -> Result<Exit> {
    match received.arrivals.is_empty() {
        true => Ok(receive::report_trouble(&received)),
        false => receive::report(home, &received, false),
    }
}

pub fn announce_invitations(home: &Home) {
    for (title, link) in home.club_invitations() {
        out!("An invitation to \"{title:.100}\". To take your seat, run:");
        out!("  pbem join \"{link}\"");
    }
}

impl Serve {
    fn run(self) -> Result<Exit> {
        let unheard = |error| {
            Failure::new(format!("cannot listen on port {}: {error}", self.port))
                .hint("Choose another with `--port`.")
        };
        let listener = TcpListener::bind((self.listen, self.port)).map_err(unheard)?;
        let address =
            self.address.unwrap_or(format!("http://{}/", listener.local_addr().map_err(unheard)?));
        let office = self.from.map(|from| {
            let smtp = std::env::var("PBEM_CLUB_SMTP").map_err(|_| {
                Failure::new("`--from` needs a mail server")
                    .hint("Set PBEM_CLUB_SMTP, like smtps://USER:PASSWORD@smtp.example.org.")
            });
            Office::new(&smtp?, &from)
        });
        let page = page::at_hand()?;
        let has_page = page.is_some();
        let mut club = Club::open(&self.dir, &address, page, office.transpose()?)?;
        if self.new_code {
            club.change_code()?;
        }
        out!("{}", club.members_link());
        note!(
            "That is the members' link. The club signs receipts with the key \"{}\". Ctrl-C stops it, and loses nothing.",
            club.words()
        );
        if !has_page {
            note!(
                "It serves no page, since pbem.html was not found. Put that beside the program, or name it in PBEM_PAGE_FILE."
            );
        }
        club.serve(listener, |failure| _ = console::report(failure)).map(|()| Exit::Fine)
    }
}

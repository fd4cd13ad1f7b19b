//! `pbem tournament`

mod opening;
mod rounds;
mod showing;

use std::path::PathBuf;

use pbem_client::failure::{Exit, Result};
use pbem_client::judging::tournament::Decision;
use pbem_client::text::slug;

pub use showing::verify_site;

use crate::console::Form;
use crate::{disk, input};

/// Run a Swiss, a round robin or a knockout, by mail or at a club
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pbem tournament new spring --roster cards --scenario rebellion --system swiss --days 7\n  \
    pbem tournament next --out round1\n  pbem tournament send replies --out round1\n  pbem tournament publish --out site"
)]
pub struct TournamentCommand {
    /// Which of your tournaments, if you have more than one
    #[arg(long = "name", id = "which", global = true, value_name = "NAME")]
    which: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    New(opening::New),
    Restore(opening::Restore),
    Next(rounds::Next),
    Send(rounds::Send),
    /// Show each open game, and who is late or in dispute
    Status(Form),
    /// Mail those who are late; with no time limit, all who are awaited
    Remind,
    /// Add a player, from the next round on
    Enter {
        card: PathBuf,
        #[arg(long)]
        address: Option<String>,
    },
    /// Leave a player out, from the next round on
    Withdraw {
        player: String,
    },
    /// Give the game that --game names a result which its log cannot, as after a fork
    Award {
        /// Left out, neither player scores
        winner: Option<String>,
        /// Your reasons, which are published
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
    /// Show the points and tie-breaks
    Standings(Form),
    /// Rate the players of all your tournaments, and of any published ones
    Ratings {
        sites: Vec<PathBuf>,
        #[command(flatten)]
        form: Form,
    },
    /// Write a web site of the standings and games, which `pbem verify` can check
    Publish {
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

impl TournamentCommand {
    pub fn run(self, game: &super::Which) -> Result<Exit> {
        let home = disk::home()?;
        let name = || home.take_up_tournament(self.which.as_deref());
        let decide = |decision, done: String| {
            let name = name()?;
            home.lock()?.decide(&name, decision)?;
            out!("{done}");
            Ok(Exit::Fine)
        };
        match self.action {
            Action::New(new) => new.run(&home),
            Action::Restore(restore) => restore.run(&home),
            Action::Next(next) => next.run(&home, &name()?),
            Action::Send(send) => send.run(&home, &name()?),
            Action::Status(form) => showing::status(&home, &name()?, form.json),
            Action::Remind => rounds::remind(&home, &name()?),
            Action::Enter { card, address } => {
                let (player, name) = (input::card(&card)?, name()?);
                let (locked, mut papers) = (home.lock()?, home.papers(&name)?);
                if let Some(address) = address {
                    papers.addresses.insert(player.name.clone(), address.parse()?);
                }
                locked.decide(&name, Decision::Enter(player.clone()))?;
                out!("{} ({}) plays from the next round on.", player.name, player.card.words());
                locked.store_papers(&name, &papers).map(|()| Exit::Fine)
            }
            Action::Withdraw { player } => decide(
                Decision::Withdraw(slug(&player)),
                format!(
                    "{player} is paired no more. If he has a game open, `pbem rule forfeit` ends it."
                ),
            ),
            Action::Award { winner, why } => {
                let tournament = home.tournament(&name()?)?;
                let game = home.pick_game_of(&tournament, game.0.as_deref())?;
                let (title, _) = tournament.titles().find(|(_, id)| *id == game).unzip();
                let title = title.unwrap_or_default();
                let done = format!("{title} goes to {}.", winner.as_deref().unwrap_or("nobody"));
                decide(Decision::Award { game, winner: winner.as_deref().map(slug), why }, done)
            }
            Action::Standings(form) => showing::standings(&home, &name()?, form),
            Action::Ratings { sites, form } => showing::ratings(&home, &sites, form),
            Action::Publish { out } => showing::publish(&home, &name()?, &out),
        }
    }
}

//! `pbem tournament`

mod deciding;
mod opening;
mod rounds;
mod showing;

use std::path::PathBuf;

use pbem_client::failure::{Exit, Result};

pub use showing::verify_site;

use crate::console::Form;
use crate::disk;

/// Run a Swiss, a round robin, a knockout or a double elimination, by mail or at a club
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
    /// Show each open game, and who is late or in dispute, and the time used
    Status(Form),
    /// Mail those who are late; with no time limit, all who are awaited
    Remind,
    #[command(flatten)]
    Decide(deciding::Decide),
    /// Show the points and tie-breaks
    Standings(Form),
    /// Give every result as CSV, for a rating service
    Results {
        /// [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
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
        /// Put in the art that you have imported, if its makers allow that
        #[arg(long)]
        art: bool,
    },
}

impl TournamentCommand {
    pub fn run(self, game: &super::Which) -> Result<Exit> {
        let home = disk::home()?;
        let name = || home.take_up_tournament(self.which.as_deref());
        match self.action {
            Action::New(new) => new.run(&home),
            Action::Restore(restore) => restore.run(&home),
            Action::Next(next) => next.run(&home, &name()?),
            Action::Send(send) => send.run(&home, &name()?),
            Action::Status(form) => showing::status(&home, &name()?, form.json),
            Action::Remind => rounds::remind(&home, &name()?),
            Action::Decide(decide) => decide.run(&home, &name()?, game.0.as_deref()),
            Action::Results { out } => showing::results(&home, &name()?, out.as_deref()),
            Action::Standings(form) => showing::standings(&home, &name()?, form),
            Action::Ratings { sites, form } => showing::ratings(&home, &sites, form),
            Action::Publish { out, art } => showing::publish(&home, &name()?, &out, art),
        }
    }
}

//! The command line: each command's arguments, and what it prints.

mod advice;
mod archive;
mod board;
mod bot;
mod cards;
mod chart;
mod club;
mod compare;

mod demo;
mod deputy;
mod drafting;
mod ending;
mod fetch;
mod help;
mod home;
mod import;
mod installing;
mod judging;
mod key;
mod looking;
mod mail;

mod receive;
mod rule;
mod scenarios;
mod send;
mod spelling;
mod standings;
mod starting;
mod tournament;
mod undoing;
mod vassal;
mod verify;
mod waiting;
mod watch;

use std::io::IsTerminal;
use std::path::Path;

use clap::{Parser, Subcommand};
use pbem_client::records::LockedHome;
use pbem_core::{Hash, Turn};

use crate::{disk, input};

pub use help::grouped;
pub use spelling::respelt;

use crate::console::print_lines;
use pbem_client::club::{Linked, is_link};
use pbem_client::failure::{Exit, Result};
use pbem_client::parcels::wrapping::{self, Carried};
use pbem_client::records::{Home, MyGame};
use pbem_client::views::story;

/// Play wargames by email, with dice nobody can rig and secrets nobody can read.
#[derive(Parser)]
#[command(
    name = "pbem",
    version,
    after_help = "New here? `pbem` alone opens the board in your browser, and `pbem demo` plays a game for you to look at."
)]
pub struct Arguments {
    /// Which of your games, if you have more than one
    #[arg(long, global = true, value_name = "NAME", display_order = 100)]
    game: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

/// Each entry is a command, its arguments, and the call that runs it.
macro_rules! commands {
    ($game:ident; $($(#[$meta:meta])* $name:ident $(($it:ident: $of:ty))? => $call:expr;)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($(#[$meta])* $name $(($of))?,)*
        }

        fn run(command: Command, $game: &Which) -> Result<Exit> {
            match command {
                $(Command::$name $(($it))? => $call,)*
            }
        }
    };
}

commands! {
    game;
    Demo(command: demo::Demo) => command.run();
    Scenarios(command: scenarios::Scenarios) => command.run();
    Import(command: import::Import) => command.run();
    Export(command: vassal::Export) => command.run(game);
    Key(command: key::KeyCommand) => command.run();
    #[command(subcommand)]
    Home(command: home::HomeCommand) => command.run();
    Page(command: home::PageCommand) => command.run();
    New(command: starting::New) => command.run();
    Join(command: starting::Join) => command.run(game);
    Status(command: looking::Status) => command.run(game);
    Show(command: looking::Show) => command.run(game);
    Moves(command: looking::Moves) => command.run(game);
    Chart(command: chart::Chart) => command.run(game);
    Do(command: drafting::Do) => command.run(game);
    Orders(command: drafting::Orders) => command.run(game);
    Say(command: drafting::Say) => command.run(game);
    Roll(command: drafting::Roll) => command.run(game);
    Seal(command: drafting::Seal) => command.run(game);
    Reveal(command: drafting::Reveal) => command.run(game);
    Hand(command: cards::Hand) => command.run(game);
    #[command(flatten)]
    Cards(command: cards::CardCommand) => command.run(game);
    /// Take back what you have not yet sent
    #[command(after_help = "Examples:\n  pbem undo\n  pbem undo --all")]
    Undo(steps: undoing::Steps) => steps.undo(game);
    /// Do again what `pbem undo` took back
    #[command(after_help = "Examples:\n  pbem redo\n  pbem redo --all")]
    Redo(steps: undoing::Steps) => steps.redo(game);
    Board(command: board::BoardCommand) => command.run(game);
    Bot(command: bot::Bot) => command.run(game);
    Send(command: send::Send) => command.run(game);
    Receive(command: receive::Receive) => command.run();
    Fetch(command: fetch::Fetch) => command.run();
    Watch(command: watch::Watch) => command.run();
    Mail(command: mail::Mail) => command.run(game);
    #[command(subcommand)]
    Deputy(command: deputy::Deputy) => command.run(game);
    Club(command: club::ClubCommand) => command.run(game);
    /// Give up your seat; a side loses with its last one
    #[command(after_help = "Example:\n  pbem resign\n  pbem send")]
    Resign => game.draft(|turn| Ok(turn.resign()?));
    #[command(subcommand)]
    Offer(command: ending::Offer) => command.run(game);
    /// Accept the open offer
    #[command(after_help = "Example:\n  pbem accept\n  pbem send")]
    Accept => game.draft(|turn| Ok(turn.reply(true)?));
    /// Decline the open offer
    #[command(after_help = "Example:\n  pbem decline\n  pbem send")]
    Decline => game.draft(|turn| Ok(turn.reply(false)?));
    Forget(command: undoing::Forget) => command.run(game);
    Rule(command: rule::Rule) => command.run(game);
    Verify(command: verify::Verify) => command.run(game);
    Log(command: judging::Story) => command.run(game);
    Explain(command: judging::Explain) => command.run(game);
    Compare(command: compare::Compare) => command.run();
    Luck(command: judging::Luck) => command.run(game);
    Archive(command: archive::ArchiveCommand) => command.run();
    Tournament(command: tournament::TournamentCommand) => command.run(game);
    Standings(command: standings::Standings) => command.run();
    Completions(command: installing::Completions) => command.run();
    /// Print the man page
    #[command(after_help = "Example:\n  pbem manual > pbem.1")]
    Manual => installing::manual();
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let game = Which(self.game);
        self.command.map_or_else(|| Self::run_bare(&game), |command| run(command, &game))
    }

    /// A double click starts the program in a terminal, with no command.
    fn run_bare(game: &Which) -> Result<Exit> {
        if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
            note!("Opening the board. `pbem --help` lists the commands.");
            return board::BoardCommand::default().run(game);
        }
        grouped().render_help().to_string().lines().for_each(|line| note!("{line}"));
        Ok(Exit::Unable)
    }
}

/// The game that `--game` names, or else the obvious one.
struct Which(Option<String>);

impl Which {
    /// Loads it to look at.
    fn look(&self) -> Result<(Home, MyGame)> {
        let home = disk::home()?;
        let game = home.game(&home.pick(self.0.as_deref())?)?;
        Ok((home, game))
    }

    /// Loads it to act in.
    fn act<T>(&self, act: impl FnOnce(&LockedHome, MyGame) -> Result<T>) -> Result<T> {
        let home = disk::home()?;
        let name = home.pick(self.0.as_deref())?;
        let locked = home.lock()?;
        let game = locked.game_to_play(&name)?;
        let names = game.log.game().names();
        act(&locked, game).map_err(|failure| failure.naming(&names))
    }

    /// Adds to its draft, and says what that does.
    fn draft(&self, add: impl FnOnce(&mut Turn) -> Result<()>) -> Result<Exit> {
        let (_, added) = self.act(|locked, game| locked.add_to_draft(&game, add))?;
        print_lines(&story::sentences(&added));
        note!("Drafted. `pbem undo` takes it back, and `pbem send` sends your turn.");
        Ok(Exit::Fine)
    }

    /// The log that the player means: the file or game `named`, or else this game's.
    fn read_log(&self, named: Option<&Path>) -> Result<Vec<u8>> {
        self.read_copies(named).map(|(log, _)| log)
    }

    /// The same, and any other versions of it that its file holds.
    fn read_copies(&self, named: Option<&Path>) -> Result<(Vec<u8>, Vec<Vec<u8>>)> {
        match named {
            Some(path) => {
                let named = self.0.as_ref().and_then(|_| self.look().ok());
                let wanted = named.map(|(_, game)| game.record.game);
                read_carried(path, |game| Some(game) == wanted).map(|it| (it.log, it.rivals))
            }
            None => {
                let home = disk::home()?;
                Ok((home.log_file(&home.pick(self.0.as_deref())?)?, Vec::new()))
            }
        }
    }
}

/// The name of one of the player's games, where `typed` is that and no file.
fn game_named(typed: &Path) -> Option<(Home, String)> {
    let home = disk::home().ok().filter(|_| !typed.is_file() && !input::is_stdin(typed))?;
    let name = home.pick(Some(typed.to_str()?)).ok()?;
    Some((home, name))
}

/// Reads a log, a saved mail, pasted text, `-`, or one of the player's games by name. `wanted`
/// chooses, where the file holds several games.
fn read_carried(typed: &Path, wanted: impl Fn(Hash) -> bool) -> Result<Carried> {
    carried_in(read_named(typed)?, &label(typed), wanted)
}

fn read_named(typed: &Path) -> Result<Vec<u8>> {
    let path = game_named(typed).map_or(typed.to_owned(), |(home, name)| home.log_place(&name));
    Ok(read_given(&path)?.0)
}

fn carried_in(file: Vec<u8>, label: &str, wanted: impl Fn(Hash) -> bool) -> Result<Carried> {
    let carried = wrapping::one_log(file, disk::home().ok().as_ref(), &wanted)
        .map_err(|failure| failure.about(label))?;
    carried.damage.iter().for_each(|left| note!("Left out of {label}: {}.", left.reason));
    Ok(carried)
}

/// What is in a file, `-` or a link, and the club's game if it is one. Reading a file must not make
/// pbem call an address that a stranger chose, so a club's link is followed only if it is typed or pasted.
fn read_given(typed: &Path) -> Result<(Vec<u8>, Option<Linked>)> {
    let follow = |link: &str| disk::home()?.follow(link).map(|it| (it.log(), Some(it)));
    match typed.to_str().filter(|_| !typed.exists()) {
        Some(link) if is_link(link) => follow(link),
        Some(link)
            if link.trim_start_matches('<').starts_with("http") || link.starts_with("pbem#") =>
        {
            Ok((link.into(), None))
        }
        _ => {
            let file = input::read(typed)?;
            let link = input::is_stdin(typed).then(|| wrapping::club_link(&file)).flatten();
            link.map_or(Ok((file, None)), |link| follow(&link.to_string()))
        }
    }
}

/// What to call it in a message. A link may be thousands of letters long.
fn label(typed: &Path) -> String {
    let label = typed.display().to_string();
    if label.len() > 200 && !typed.exists() { "the link".to_owned() } else { label }
}

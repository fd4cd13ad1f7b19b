//! `pbem new` and `pbem join`

use std::path::PathBuf;

use clap::ValueEnum;
use pbem_core::{DiceFrom, Invitation, Invited};

use super::{Which, key, read_log, scenarios};
use crate::console::print_lines;
use crate::desk::{Desk, Started};
use crate::failure::{Exit, Failure, Result};
use crate::home::Home;
use crate::input::slug;
use crate::report::{position, standing};

/// Start a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem new ice --scenario snow-tables --me alice --seat bob\n  \
    pbem new teams --me alice:rome --seat bob:tribes --seat carol:tribes --seat judge:referee --dice referee"
)]
pub struct New {
    /// What to call the game
    name: String,
    /// A shipped scenario or a scenario file
    #[arg(long, default_value = "open")]
    scenario: String,
    /// Your own seat [default: your key's name]
    #[arg(long, value_name = "NAME[:SIDE]")]
    me: Option<String>,
    /// Another seat, once for each, in the order of joining. The side `referee` makes a referee
    #[arg(long = "seat", value_name = "NAME[:SIDE]", required = true)]
    seats: Vec<String>,
    /// Who answers for the dice
    #[arg(long, value_enum, default_value_t)]
    dice: Answerer,
    /// The commands of one seat, where the scenario has several to a side
    #[arg(long, value_name = "SEAT=COMMAND,...")]
    commands: Vec<String>,
    /// The title that everyone sees [default: the name]
    #[arg(long)]
    title: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Answerer {
    #[default]
    Opponent,
    Referee,
}

impl New {
    pub fn run(self) -> Result<Exit> {
        let home = Home::find()?;
        let me = self.me.clone().or(home.identity()?.map(|me| me.name));
        let me = me.ok_or_else(|| {
            Failure::new("say what your seat is called").hint("Add `--me YOURNAME`.")
        })?;
        let mut seats: Vec<Invited> =
            [&me].into_iter().chain(&self.seats).map(|typed| invite(typed)).collect();
        for friend in home.friends()? {
            seats
                .iter_mut()
                .filter(|seat| seat.name == friend.name)
                .for_each(|seat| seat.card = Some(friend.card));
        }
        self.commands.iter().try_for_each(|typed| deal(typed, &mut seats))?;
        let title = self.title.as_ref().unwrap_or(&self.name);
        let mut invitation = Invitation::new(title, scenarios::load(&self.scenario)?, seats);
        invitation.dice = matches!(self.dice, Answerer::Referee).then_some(DiceFrom::Referee);
        let started = Desk::open(&home)?.start(&self.name, invitation)?;
        introduce(&home, &started);
        note!(
            "Next, `pbem send` writes the invitation for {}.",
            started.game.log.game().next().unwrap_or_default()
        );
        Ok(Exit::Fine)
    }
}

/// Reads `NAME` or `NAME:SIDE`. A name such as "José" is shown as typed, for the seat `jose`.
fn invite(typed: &str) -> Invited {
    let (name, side) =
        typed.split_once(':').map_or((typed, None), |(name, side)| (name, Some(side)));
    let mut seat = Invited::new(&slug(name));
    seat.display = (seat.name != name.trim()).then(|| name.trim().to_owned());
    seat.side = side.map(slug);
    seat
}

fn deal(typed: &str, seats: &mut [Invited]) -> Result<()> {
    let found = typed.split_once('=').and_then(|(name, commands)| {
        Some((seats.iter_mut().find(|seat| seat.name == slug(name))?, commands))
    });
    let (seat, commands) = found.ok_or_else(|| {
        Failure::new(format!("`--commands {typed}` names no seat"))
            .hint("Write it like `--commands bob=chicanerii,ribaldii`.")
    })?;
    seat.commands.extend(commands.split(',').map(slug));
    Ok(())
}

/// Take a seat in a game that you were invited to
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem join invitation.pbem --me bob")]
pub struct Join {
    /// The invitation
    file: PathBuf,
    /// The seat to take [default: the only one open]
    #[arg(long, value_name = "SEAT")]
    me: Option<String>,
}

impl Join {
    pub fn run(self, name: &Which) -> Result<Exit> {
        let (home, file) = (Home::find()?, read_log(&self.file)?);
        let desk = Desk::open(&home)?;
        let started = desk.join(&file, self.me.as_deref(), name.0.as_deref())?;
        introduce(&home, &started);
        print_lines(&standing::advice(&started.game));
        Ok(Exit::Fine)
    }
}

fn introduce(home: &Home, started: &Started) {
    let game = &started.game;
    out!("You are {} in the game `{}`.", game.record.seat, game.name);
    print_lines(&position::heading(game.log.game()));
    out!("Seats, with their keys' fingerprints:");
    print_lines(&position::seats(game.log.game()));
    if started.new_key {
        key::announce_new_key(home);
    }
}

//! `pbem new` and `pbem join`

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use pbem_client::actions::{Conditions, Started, invite};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::pairings::{self, Pairing};
use pbem_client::judging::starter::Starter;
use pbem_client::records::Home;
use pbem_client::records::cards::NamedCard;
use pbem_client::text::slug;
use pbem_client::views::{position, story};
use pbem_core::{Game, Invited, Log};

use super::{Which, carried_in, key, label, mail, read_given, scenarios};
use crate::commands::advice::advice;
use crate::console::{print_lines, typed};
use crate::{disk, files, input};

/// Start a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem new ice --scenario snow-tables --me alice --seat bob\n  \
    pbem new teams --me alice:rome --seat bob:tribes --seat carol:tribes --seat judge:referee --dice referee\n  \
    pbem new round1 --scenario rebellion --me director --pairings round1.csv --keys roster --out invitations"
)]
pub struct New {
    /// What to call the game
    name: String,
    /// A shipped scenario, an imported set-up or a scenario file [default: open]
    #[arg(long)]
    scenario: Option<String>,
    #[command(flatten)]
    rules: scenarios::HouseRules,
    /// Your own seat [default: your key's name]
    #[arg(long, value_name = "NAME[:SIDE]")]
    me: Option<String>,
    /// Another seat, once for each, in the order of joining. The side `referee` makes a referee
    #[arg(long = "seat", value_name = "NAME[:SIDE]", required_unless_present = "pairings")]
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
    /// The days allowed for a move; `pbem status` then shows who is late
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    days: Option<u16>,
    /// Have everyone answer the invitation at once, and not one after another
    #[arg(long)]
    together: bool,
    /// Name a deputy to answer for your dice; see `pbem deputy`
    #[arg(long)]
    deputy: bool,
    /// Keep the cards from the referee. A player who vanishes then takes his key to them with him
    #[arg(long)]
    private_hands: bool,
    /// Start a tournament round as its referee: one game for each row of this CSV file
    #[arg(long, value_name = "FILE", requires = "keys", conflicts_with_all = ["seats", "commands", "title"])]
    pairings: Option<PathBuf>,
    /// A folder of cards, to keep each seat for its player [default: those you have imported]
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
    /// The folder for a round's invitations
    #[arg(long, value_name = "DIR", default_value = ".", requires = "pairings")]
    out: PathBuf,
    /// Show how the pairing list is read, and start nothing
    #[arg(long, requires = "pairings")]
    dry_run: bool,
    /// Where a seat's mail goes, once for each. Addresses never enter the log
    #[arg(long = "address", value_name = "SEAT=ADDRESS", conflicts_with = "pairings")]
    addresses: Vec<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Answerer {
    #[default]
    Opponent,
    Referee,
}

impl New {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        let me = self.me.clone().or(home.identity()?.map(|me| me.typed_name().replace(':', " ")));
        let me = me.ok_or_else(|| {
            Failure::new("say what your seat is called").hint("Add `--me YOURNAME`.")
        })?;
        let roster = self.keys.as_deref().map_or_else(|| home.friends(), input::roster)?;
        if let Some(list) = &self.pairings {
            return self.start_round(&home, &me, list, &roster);
        }
        let mut seats: Vec<Invited> =
            [&me].into_iter().chain(&self.seats).map(|typed| invite(typed)).collect();
        self.commands.iter().try_for_each(|typed| deal(typed, &mut seats))?;
        let addresses = mail::for_seats(&self.addresses, &seats)?;
        let title = self.title.as_ref().unwrap_or(&self.name);
        let scenario = scenarios::load(self.scenario.as_deref().unwrap_or("open"))?;
        let invitation = self.conditions().invitation(title, scenario, seats, &roster)?;
        let locked = home.lock()?;
        let started = locked.start_with_people(&self.name, invitation)?;
        locked.note_addresses(&started.game, addresses)?;
        introduce(&home, &started);
        let first = started.game.log.game().next().filter(|_| !self.together);
        let first = started.game.log.game().names().spell(first.unwrap_or("everyone"));
        note!("Next, `pbem send` sends the invitation to {first}.");
        Ok(Exit::Fine)
    }

    fn conditions(&self) -> Conditions {
        Conditions {
            as_printed: self.rules.chosen(),
            referee_rolls: matches!(self.dice, Answerer::Referee),
            days: self.days,
            together: self.together,
            deputy: self.deputy,
            private_hands: self.private_hands,
        }
    }

    fn start_round(
        &self,
        home: &Home,
        me: &str,
        list: &Path,
        roster: &[NamedCard],
    ) -> Result<Exit> {
        let names = Vec::from_iter(roster.iter().map(|it| &*it.name));
        let round = pairings::read(&input::read_text(list)?, &names, &[])
            .map_err(|failure| failure.about(list.display()))?;
        note!("{} is read like this:", list.display());
        round.account.iter().for_each(|line| note!("  {line}"));
        let (locked, own) = (home.lock()?, home.key_or_new()?);
        let starter = Starter {
            home: &locked,
            key: &own,
            conditions: self.conditions(),
            roster,
            is_by_post: false,
        };
        let director = invite(me.split(':').next().unwrap_or(me));
        let by_row = round.games.iter().any(|row| row.scenario.is_some());
        let mut logs: Vec<Log> = Vec::new();
        for row in &round.games {
            let in_row =
                |failure: Failure| failure.about(format!("{}, line {}", list.display(), row.line));
            let name = slug(&format!("{} {}", self.name, row.name));
            if logs.iter().any(|log| log.game().title() == name) {
                return Err(in_row(
                    Failure::new(format!("an earlier row is also the game `{name}`"))
                        .hint("Give each row its own number in a `game` column."),
                ));
            }
            let scenario =
                self.scenario_of(row, by_row).and_then(scenarios::load).map_err(in_row)?;
            if let Some(doubt) = row.doubt.clone().filter(|_| scenario.rules() != "open") {
                return Err(doubt.about(list.display()).into());
            }
            logs.push(
                starter.sign(&name, scenario, director.clone(), &row.players).map_err(in_row)?,
            );
            locked.check_name_is_free(&name).map_err(in_row)?;
            let path = self.out.join(format!("{}.pbem", home.free_name(&name)));
            files::check_spare(&path, |old| home.holds_all_of(old)).map_err(in_row)?;
        }
        round.doubled().iter().for_each(|remark| note!("Check the list: {remark}"));
        if self.dry_run {
            logs.iter().for_each(|log| out!("{}: {}", log.game().title(), versus(log.game())));
            note!("Nothing was started. If that is right, run it again without `--dry-run`.");
            return Ok(Exit::Fine);
        }
        std::fs::create_dir_all(&self.out).map_err(Failure::io("write", &self.out))?;
        if locked.keep_key(&director.name, &own)? {
            key::announce_new_key(home);
        }
        for log in logs {
            let mut game = locked.sit_at_start(log);
            locked.store(&game)?;
            let path = self.out.join(format!("{}.pbem", game.name));
            files::export(&path, game.log.text().as_bytes())?;
            locked.mark_sent(&mut game)?;
            let way = if game.log.game().joins_together() { ", joining together" } else { "" };
            out!("{}: {}{way}", path.display(), versus(game.log.game()));
        }
        note!(
            "{}",
            match self.together {
                false =>
                    "Send each invitation to the first player named. He joins, and sends it on to the next.",
                true =>
                    "Send each invitation to its players, who all answer you. Then `pbem receive` and `pbem send` seat them.",
            }
        );
        Ok(Exit::Fine)
    }

    /// `by_row` is whether any row of the list names a scenario.
    fn scenario_of<'a>(&'a self, row: &'a Pairing, by_row: bool) -> Result<&'a str> {
        match (row.scenario.as_deref(), self.scenario.as_deref()) {
            (Some(cell), _) if Path::new(cell).is_file() => Ok(cell),
            (Some(cell), _) => Ok(pairings::shipped_scenario(cell).unwrap_or(cell)),
            // Merged cells are saved with only the first one filled.
            (None, None) if by_row => Err(Failure::new("it has no scenario, though other rows do")
                .hint("Fill in its cell, or give such rows one with `--scenario`.")),
            (None, typed) => Ok(typed.unwrap_or("open")),
        }
    }
}

/// "ann (romans) v ben (judeans)".
fn versus(game: &Game) -> String {
    let players = game.seats().iter().filter(|seat| !seat.is_referee());
    players.map(|seat| format!("{} ({})", seat.name, seat.side)).collect::<Vec<_>>().join(" v ")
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
    /// The invitation: a log, a saved mail or pasted text
    file: PathBuf,
    /// The seat to take [default: the only one open]
    #[arg(long, value_name = "SEAT")]
    me: Option<String>,
    /// Name a deputy to answer for your dice; see `pbem deputy`
    #[arg(long)]
    deputy: bool,
}

impl Join {
    pub fn run(self, name: &Which) -> Result<Exit> {
        let home = disk::home()?;
        let (file, linked) = read_given(&self.file)?;
        let carried =
            carried_in(file, &label(&self.file), |game| home.game_with_id(game).is_none())?;
        let me = self.me.or_else(|| mail::seat_invited(&home, &carried));
        let locked = home.lock()?;
        linked.iter().try_for_each(|linked| locked.keep_link(linked))?;
        let started = locked.join(&carried.log, me.as_deref(), name.0.as_deref())?;
        introduce(&home, &started);
        mail::take_from_invitation(&locked, &started.game, &carried)?;
        if self.deputy {
            print_lines(&story::sentences(&locked.appoint_deputy(&started.game)?));
        }
        home.missing_art(started.game.log.game().scenario()).iter().for_each(|it| note!("{it}"));
        home.secrets_due(&started.game).iter().for_each(|it| note!("{it}"));
        home.as_guest(&started.game)?.iter().for_each(|it| note!("{}", typed(it)));
        print_lines(&advice(&started.game));
        Ok(Exit::Fine)
    }
}

fn introduce(home: &Home, started: &Started) {
    let game = &started.game;
    out!("You are {} in the game `{}`.", game.typed_name(), game.name);
    print_lines(&position::heading(game.log.game()));
    out!("The players, with check words to compare by phone:");
    print_lines(&position::seats(game.log.game()));
    if started.new_key {
        key::announce_new_key(home);
    }
}

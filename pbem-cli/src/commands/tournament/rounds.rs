//! Starting a round, and keeping its games moving.

use std::path::{Path, PathBuf};

use pbem_client::actions::Received;
use pbem_client::club::Errand;
use pbem_client::delivery::{Dispatch, Mailer, Went};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::tournament::Wishes;
use pbem_client::parcels::letter::Letter;
use pbem_client::records::{Home, MyGame};
use serde_json::json;

use super::{opening, showing};
use crate::commands::{mail::login, receive};
use crate::console::{self, Form, print_json};
use crate::mail::{self, Login, Settings};
use crate::{files, input};

/// Pair the next round, start its games, and send the invitations
#[derive(clap::Args)]
pub struct Next {
    /// The folder for the invitations
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Have these two meet, with the first on the scenario's first side; once for each pair
    #[arg(long = "pair", value_name = "NAME,NAME", value_parser = pair)]
    pairs: Vec<[String; 2]>,
    /// Give this player a bye
    #[arg(long = "bye", value_name = "NAME")]
    byes: Vec<String>,
    /// Take the whole round from your own list, as CSV
    #[arg(long, value_name = "FILE")]
    pairings: Option<PathBuf>,
    /// This round's scenario, shipped or a file [default: the tournament's]
    #[arg(long)]
    scenario: Option<String>,
    /// The day after which its open games are listed for adjudication, like 2027-03-31
    #[arg(long, value_name = "DATE")]
    closes: Option<String>,
    /// Show the pairings, and start nothing
    #[arg(long, conflicts_with = "json")]
    dry_run: bool,
    #[command(flatten)]
    form: Form,
}

fn pair(typed: &str) -> std::result::Result<[String; 2], &'static str> {
    let (first, second) = typed.split_once(',').ok_or("it is not two players, like `ann,ben`")?;
    Ok([first, second].map(str::to_owned))
}

/// Take in what has come, and in every game sign and send what you owe: joins, dice and your rulings
#[derive(clap::Args)]
pub struct Send {
    /// The players' files, or folders of them, besides what is in your mailbox and at your club
    files: Vec<PathBuf>,
    /// The folder for whatever cannot be mailed or posted
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

/// The director's ways to reach his players.
struct Courier<'a> {
    home: &'a Home,
    login: Option<Login>,
}

impl<'a> Courier<'a> {
    /// Starts by taking in what is at his club and in his mailbox.
    fn collect(home: &'a Home, name: &str) -> Result<(Self, Received)> {
        home.take_entries(name)?.iter().for_each(|line| note!("{line}"));
        let mut received = home.sync(Errand::default())?;
        let login = Settings::load(home)?.map(login).transpose()?;
        if let Some(login) = &login {
            received.absorb(mail::fetch(home, login, false)?);
        }
        Ok((Self { home, login }, received))
    }

    /// Signs what is due, and sends it by club, by mail or else as a file in `out`. Says how it went.
    fn deliver(&self, game: &MyGame, out: &Path, keeps_a_file: bool) -> Result<String> {
        let (home, login) = (self.home, self.login.as_ref());
        let mailer = login.map(|login| move |name: &str| mail::send_outbox(home, login, name));
        let dispatch = Dispatch {
            has_asked_deputies: true,
            me: login.map(|login| &login.settings.address),
            mailer: mailer.as_ref().map(|mailer| mailer as Mailer),
            ..Dispatch::default()
        };
        let delivery = home.deliver(&game.name, dispatch)?;
        delivery.notes.iter().for_each(|line| note!("{line}"));
        let mut ways = Vec::from_iter(delivery.posted.map(|_| "posted to the club".to_owned()));
        let has_gone = match delivery.went {
            Went::ToClub => true,
            Went::ByMail(mailed) => {
                ways.extend(mailed.reached.iter().map(|address| format!("mailed to {address}")));
                let exit = mailed.failure.map(|it| console::report(&it.about(&game.name)));
                exit.is_none() && !mailed.reached.is_empty()
            }
            Went::ByHand(_) => false,
        };
        if keeps_a_file || !has_gone {
            let path = out.join(format!("{}.pbem", game.name));
            std::fs::create_dir_all(out).map_err(Failure::io("write", out))?;
            files::check_spare(&path, |old| home.holds_all_of(old))?;
            files::export(&path, delivery.game.text_from(0).as_bytes())?;
            home.note_handed_over(&delivery.game)?;
            ways.push(format!("written to {}", path.display()));
        }
        Ok(ways.join(", "))
    }

    /// Does that in every game that is owed anything. Gives a line for each, and how any failed.
    fn deliver_all(&self, name: &str, out: &Path) -> Result<(Vec<String>, Vec<Exit>)> {
        let (home, mut lines, mut exits) = (self.home, Vec::new(), Vec::new());
        home.lock()?.follow_up(name)?.iter().for_each(|line| note!("{line}"));
        for game in home.games_of(&home.tournament(name)?)? {
            if home.owes_as_referee(&game)? {
                match self.deliver(&game, out, false) {
                    Ok(ways) => lines.push(format!("{}: {ways}.", game.name)),
                    Err(failure) => exits.push(console::report(&failure.about(&game.name))),
                }
            }
        }
        home.lock()?.note_round_sent(name).map(|()| (lines, exits))
    }
}

impl Next {
    pub fn run(self, home: &Home, name: &str) -> Result<Exit> {
        let scenario =
            self.scenario.as_deref().map(|it| opening::scenario(home, it)).transpose()?;
        let Self { pairs, byes, closes, .. } = self;
        let mut wishes = Wishes { pairs, byes, closes, scenario, is_listed: false };
        let (courier, received) = Courier::collect(home, name)?;
        receive::report_trouble(&received);
        if let Some(path) = &self.pairings {
            let account = home.tournament(name)?.read_list(&input::read_text(path)?, &mut wishes);
            account
                .map_err(|it| it.about(path.display()))?
                .iter()
                .for_each(|line| note!("{}: {line}", path.display()));
        }
        if self.dry_run {
            let (tournament, meetings) = home.tournament_with_meetings(name)?;
            let (pairs, byes) = tournament.next_round(&meetings, &wishes)?;
            pairs.iter().for_each(|pair| out!("{}", pair.join(" v ")));
            byes.iter().for_each(|player| out!("{player} has a bye."));
            return Ok(Exit::Fine);
        }
        std::fs::create_dir_all(&self.out).map_err(Failure::io("write", &self.out))?;
        if home.is_half_started(name)? {
            note!(
                "The last round was cut short as it began. It keeps its pairings, and is sent out now."
            );
        }
        let (mut tournament, games) = home.lock()?.start_round(name, &wishes)?;
        let about = tournament.about_rounds(&home.games_of(&tournament)?).pop().unwrap_or_default();
        let (number, round) =
            (tournament.rounds.len(), tournament.rounds.pop().unwrap_or_default());
        let (mut exits, mut listed) = (Vec::new(), Vec::new());
        for (game, (_, players)) in games.iter().zip(&round.games) {
            match courier.deliver(game, &self.out, true) {
                Ok(ways) if !self.form.json => {
                    out!("{}: {}; {ways}.", game.name, players.join(" v "))
                }
                Ok(_) => {}
                Err(failure) => exits.push(console::report(&failure.about(&game.name))),
            }
            listed.push(json!({"game": game.name, "players": players, "file": self.out.join(format!("{}.pbem", game.name)).display().to_string()}));
        }
        // An award may have ended a game of the round before, whose players have yet to be told.
        let (ended, failed) = courier.deliver_all(name, &self.out)?;
        ended.iter().for_each(|line| note!("{line}"));
        exits.extend(failed);
        match self.form.json {
            true => print_json(
                &json!({"round": number, "games": listed, "bye": round.byes.first(), "byes": round.byes}),
            ),
            false => round.byes.iter().for_each(|player| out!("{player} has a bye.")),
        }
        note!("Round {number} has begun. {about}");
        note!("Both players answer you, and then `pbem tournament send` seats them.");
        Ok(Exit::worst(exits))
    }
}

impl Send {
    pub fn run(self, home: &Home, name: &str) -> Result<Exit> {
        let (courier, mut received) = Courier::collect(home, name)?;
        received.absorb(receive::take_in(home, &self.files, false)?);
        let taken = receive::report_trouble(&received);
        let (sent, mut exits) = courier.deliver_all(name, &self.out)?;
        console::print_lines(&sent);
        exits.push(taken);
        exits.push(showing::status(home, name, false)?);
        Ok(Exit::worst(exits))
    }
}

pub fn remind(home: &Home, name: &str) -> Result<Exit> {
    let (Courier { login, .. }, received) = Courier::collect(home, name)?;
    receive::report_trouble(&received);
    let (tournament, mut exits) = (home.tournament(name)?, Vec::new());
    for progress in home.progress(&tournament, &home.games_of(&tournament)?)? {
        if progress.awaited.is_empty() {
            continue;
        }
        let (game, addresses) = (home.game(&progress.game)?, home.addresses(&progress.game)?);
        for player in if tournament.terms.days.is_some() { progress.late } else { progress.awaited }
        {
            let Some((address, login)) = addresses.get(&player).zip(login.as_ref()) else {
                out!("{}: remind {player} yourself, since pbem cannot mail him.", game.name);
                continue;
            };
            let letter = Letter { again: true, is_reminder: true, ..Letter::default() }.write(
                home,
                &game,
                Some(&login.settings.address),
            )?;
            match mail::deliver_to(login, address, &letter.bytes) {
                Ok(()) => out!("{}: reminded {player}.", game.name),
                Err(failure) => exits.push(console::report(&failure.about(&game.name))),
            }
        }
    }
    Ok(Exit::worst(exits))
}

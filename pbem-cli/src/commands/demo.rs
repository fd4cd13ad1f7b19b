//! `pbem demo`: a whole game between separate homes, through the same actions as people use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::host::Memory;
use pbem_client::judging::archive::page;
use pbem_client::records::Home;
use pbem_client::text::{count, slug};
use pbem_client::views::{finding, status, story};
use pbem_core::{Game, Invitation, Invited, Level, Log, Refusal, Scenario, Terms, Turn};
use serde_json::Value;

use super::{bot, scenarios};
use crate::console::print_lines;
use crate::{files, picture};

const NEW_YEAR_2026: i64 = 1_767_225_600;

const PLAYERS: [&str; 16] = [
    "alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan", "judy", "karl",
    "lena", "mark", "nina", "otto", "pia",
];

/// Play a whole game, verify it, then change a roll in a copy and see that caught
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem demo\n  pbem demo snow-tables --seed 7 --out demo\n  pbem demo rebellion --bot romans=strong"
)]
pub struct Demo {
    /// A shipped scenario or a scenario file
    #[arg(default_value = "blood-on-the-snow")]
    scenario: String,
    /// The same seed gives the same game
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many players
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(2..=16))]
    players: u8,
    /// How well a side plays: idle, easy or strong [default: easy]
    #[arg(long = "bot", value_name = "SIDE=LEVEL")]
    bots: Vec<String>,
    /// The folder to leave game.pbem in [default: a new temporary one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Demo {
    pub fn run(self) -> Result<Exit> {
        let scenario = scenarios::load(&self.scenario)?;
        let (log, mails) = self.play(scenario)?;
        let scratch =
            || tempfile::Builder::new().prefix("pbem-demo-").tempdir().map(|it| it.keep());
        let out = self.out.map_or_else(scratch, Ok);
        let out = out.map_err(Failure::io("write in", &std::env::temp_dir()))?;
        std::fs::create_dir_all(&out).map_err(Failure::io("write", &out))?;
        let (path, text) = (out.join("game.pbem"), log.text());
        // Only a demo starts at that very second.
        let started = format!("\"at\":\"{}\"", log.entries()[0].at);
        for path in [&path, &out.join("tampered.pbem")] {
            files::check_spare(path, |old| String::from_utf8_lossy(&old).contains(&started))?;
        }
        files::export(&path, text.as_bytes())?;
        out!("The game took {}.", count(mails, "mail"));

        out!();
        out!("A judge, who has no key, runs `pbem verify {}`:", path.display());
        print_lines(&finding::sound(&Log::verify(text.as_bytes())?, None));
        out!();
        tamper(&text, &out.join("tampered.pbem"))?;
        if let Some(svg) = log.game().picture(&Default::default()) {
            picture::write(&svg, &out.join("table.svg"))?;
            out!("The table at the end is {}.", out.join("table.svg").display());
        }
        files::export_over_its_like(&out.join("game.html"), page::write(&log)?.as_bytes())?;
        out!("To replay the game in a browser, open {}.", out.join("game.html").display());
        Ok(Exit::Fine)
    }

    /// Of each side that `--bot` names.
    fn levels(&self, game: &Game) -> Result<BTreeMap<String, Level>> {
        let is_side = |typed: &str| game.seats().iter().any(|seat| seat.side == slug(typed));
        let read = |typed: &String| {
            let refuse = |cause| {
                Failure::new(format!("`--bot {typed}`: {cause}"))
                    .hint(format!("Write it like `--bot {}=strong`.", game.seats()[0].side))
            };
            let named = typed.split_once('=').filter(|(side, _)| is_side(side));
            let (side, level) = named.ok_or_else(|| refuse("it names no side of this game"))?;
            Ok((slug(side), bot::level(level).map_err(refuse)?))
        };
        self.bots.iter().map(read).collect()
    }

    /// Gives the finished log, and how often the move passed.
    fn play(&self, scenario: Scenario) -> Result<(Log, usize)> {
        let names = &PLAYERS[..usize::from(self.players)];
        let host = |name| Arc::new(Memory::new(&format!("{}/{name}", self.seed)));
        let hosts: Vec<_> = names.iter().map(host).collect();
        let homes: Vec<_> = hosts.iter().map(|host| Home::on(host.clone())).collect();
        hosts[0].set_time(NEW_YEAR_2026);
        let locks = homes.iter().map(Home::lock).collect::<Result<Vec<_>>>()?;
        let title =
            Some(scenario.title()).filter(|title| !title.is_empty()).unwrap_or("Demo").to_owned();
        let seats = names.iter().map(|name| Invited::new(name)).collect();
        // At an open table, joining is a player's first turn.
        let together = names.len() > 2 && scenario.is_enforced();
        let mut invitation = Invitation::new(&title, scenario, seats);
        invitation.together = together;
        let mut invited = locks[0].start("demo", invitation)?.game;
        locks[0].mark_sent(&mut invited)?;
        let levels = self.levels(invited.log.game())?;
        out!("{} play \"{title}\", each from a home of his own.", names.join(", "));
        // Their answers all travel at once, and the move stays with the first player.
        let mut answered = None;
        for seat in (1..names.len()).filter(|_| invited.log.game().joins_together()) {
            hosts[seat].set_time(NEW_YEAR_2026);
            let joined = locks[seat].sign(locks[seat].take_up(&invited, names[seat])?, None)?;
            answered = Some(locks[0].take_up(&joined, names[0])?);
        }
        let (mut sent, mut mails, mut turn) = (answered.unwrap_or(invited), 1, 0);
        while let Some(seat) = names.iter().position(|name| Some(*name) == sent.log.game().next()) {
            hosts[seat].set_time(NEW_YEAR_2026 + 3600 * mails as i64);
            let (locked, game) = (&locks[seat], locks[seat].take_up(&sent, names[seat])?);
            let level = *levels.get(&sent.log.game().seats()[seat].side).unwrap_or(&Level::Easy);
            sent = locked.play_turn(game, |turn| match turn.game().is_open_table() {
                true => Ok(open_table_turn(turn, mails / names.len())?),
                false => Ok(turn.play_at(level)?),
            })?;
            mails += 1;
            if let Some(clock) = sent.log.game().clock().filter(|clock| clock.turn > turn) {
                turn = clock.turn;
                out!(
                    "  Mail {mails}: turn {turn} begins, after {}.",
                    count(sent.log.game().rolls(), "roll")
                );
            }
        }
        if sent.log.game().is_open_table() {
            print_lines(&story::numbered(Log::told(sent.log.text().as_bytes())?.entries()));
        }
        out!("{}", status::state(sent.log.game()));
        Ok((sent.log, mails))
    }
}

/// Uses each of the open table's tools in turn, with whatever tables and cups the scenario has.
fn open_table_turn(turn: &mut Turn, round: usize) -> std::result::Result<(), Refusal> {
    if matches!(turn.game().awaited(), pbem_core::Awaited::Reply { .. }) {
        return turn.reply(true);
    }
    if !turn.is_deciding() {
        return Ok(());
    }
    let choices = turn.choices(None)?;
    let named: Vec<&str> =
        choices.iter().filter_map(|choice| choice.order.strip_prefix("roll ")).collect();
    match round {
        0 => {
            turn.seal("plan", "Feint at the centre, then a left hook.", None)?;
            turn.roll(
                named.iter().find(|name| **name == "objective").unwrap_or(&"2d6"),
                None,
                true,
                false,
            )
        }
        1 => {
            turn.say("The garrisons stand to.", Vec::new())?;
            turn.roll("3 x d6", Some("initiative"), false, false)
        }
        2 => named.iter().filter(|name| **name != "objective").try_for_each(|name| {
            turn.roll(name, None, false, true).or_else(|_| turn.roll(name, None, false, false))
        }),
        3 => turn.simultaneous("Hold the line, and send the reserve to the river."),
        _ => turn.offer(Terms::Draw),
    }
}

/// Changes one old die in a copy, as a sore loser might.
fn tamper(text: &str, path: &Path) -> Result<()> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let forged = lines.iter().enumerate().find_map(|(seq, line)| {
        let mut event: Value = serde_json::from_str(line).ok()?;
        let rolls = event["body"].get_mut("rolls")?.as_array_mut()?;
        let face = rolls.iter_mut().find_map(|roll| roll.get_mut("faces")?.get_mut(0))?;
        let (old, new) = (face.as_u64()?, if *face == 1 { 2 } else { 1 });
        *face = new.into();
        Some((seq, old, new, event.to_string()))
    });
    let (seq, old, new, line) =
        forged.ok_or_else(|| Failure::new("this game had no roll to change"))?;
    lines[seq] = line;
    let copy = lines.join("\n") + "\n";
    files::export(path, copy.as_bytes())?;
    out!(
        "Now someone changes a {old} to a {new} in event {seq} of a copy. `pbem verify {}`:",
        path.display()
    );
    let fault = Log::verify(copy.as_bytes())
        .err()
        .ok_or_else(|| Failure::new("the changed roll was not caught"))?;
    print_lines(&finding::fault(&fault));
    Ok(())
}

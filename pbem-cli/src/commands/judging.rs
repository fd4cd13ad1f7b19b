//! `pbem log`, `pbem explain` and `pbem luck`: public facts, from the file alone.

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::text::slug;
use pbem_client::views::{self, explanation, status, story};
use pbem_core::{Entry, Kind, Line, Log, explain, luck};
use serde_json::json;

use super::Which;
use crate::console::{Form, print_json, print_lines};

fn told(which: &Which, log: Option<&Path>) -> Result<Log> {
    Ok(Log::told(&which.read_log(log)?)?)
}

/// Tell a game as a numbered story
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pbem log game.pbem\n  pbem log game.pbem --turn 3 --rolls")]
pub struct Story {
    /// A log, or one of your games [default: your game]
    log: Option<PathBuf>,
    /// Only this turn
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Only what this seat signed, and the dice that it asked for
    #[arg(long, value_name = "SEAT")]
    player: Option<String>,
    /// Only what concerns this piece
    #[arg(long)]
    unit: Option<String>,
    /// Only the dice, each with the number that `pbem explain` takes
    #[arg(long)]
    rolls: bool,
    #[command(flatten)]
    form: Form,
}

impl Story {
    pub fn run(mut self, which: &Which) -> Result<Exit> {
        let log = told(which, self.log.as_deref())?;
        self.player = self.player.as_deref().map(slug);
        if let Some(name) = self.player.as_ref().filter(|name| log.game().seat(name).is_none()) {
            let seats: Vec<&str> =
                log.game().seats().iter().map(|seat| seat.name.as_str()).collect();
            return Err(Failure::new(format!("the game has no seat called `{name}`"))
                .hint(format!("The seats are: {}.", seats.join(", "))));
        }
        let entries: Vec<Entry> =
            log.entries().iter().filter_map(|entry| self.pick(&log, entry)).collect();
        if self.form.json {
            print_json(&json!({"events": entries}));
            return Ok(Exit::Fine);
        }
        for turn in entries.chunk_by(|a, b| a.turn == b.turn) {
            print_lines(&[if turn[0].turn == 0 {
                "Set-up".to_owned()
            } else {
                format!("Turn {}", turn[0].turn)
            }]);
            print_lines(&story::numbered(turn));
        }
        if entries.is_empty() {
            note!("Nothing in this game matches.");
        }
        out!("{}", status::state(log.game()));
        Ok(Exit::Fine)
    }

    /// The entry with just the wanted lines, marked where they no longer stand.
    fn pick(&self, log: &Log, entry: &Entry) -> Option<Entry> {
        let (is_dice, entries) = (entry.kind == Kind::Dice, log.entries());
        let asker = is_dice
            .then(|| entries[..entry.seq].iter().rfind(|entry| entry.kind == Kind::Ask))
            .flatten();
        // One answer can close a turn and open the next.
        let runs_into = entries
            .get(entry.seq + 1)
            .filter(|_| is_dice && !log.game().is_open_table())
            .map(|next| next.turn);
        let wanted = self.turn.is_none_or(|turn| turn == entry.turn || Some(turn) == runs_into)
            && self.player.as_ref().is_none_or(|seat| *seat == asker.unwrap_or(entry).by)
            && (is_dice || !self.rolls);
        let mut entry = wanted.then(|| entry.clone())?;
        entry.lines.retain(|line| self.unit.as_ref().is_none_or(|unit| mentions(line, unit)));
        for line in &mut entry.lines {
            if let Some(place) = line.working.as_ref().and_then(|working| working.rolls.first()) {
                line.text += &format!(" [roll {}.{place}]", entry.seq);
            }
            if log.game().is_taken_back(entry.seq) {
                line.text += " [taken back]";
            }
        }
        (!entry.lines.is_empty()).then_some(entry)
    }
}

/// The open table knows no pieces, so there the players' own words are searched.
fn mentions(line: &Line, unit: &str) -> bool {
    let words = |text: &str| {
        format!(
            " {} ",
            text.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '-', " ")
        )
    };
    line.units.iter().any(|named| named.eq_ignore_ascii_case(unit))
        || [Some(&line.text), line.detail.as_ref(), line.quote.as_ref()]
            .into_iter()
            .flatten()
            .any(|text| words(text).contains(&words(unit)))
}

/// Explain a roll: who asked for it, who rolled it, and how to work the faces out yourself
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "Examples:\n  pbem explain game.pbem 5\n  pbem explain game.pbem 5.1"
)]
pub struct Explain {
    /// A log, or one of your games [default: your game]
    log: Option<PathBuf>,
    /// An event with dice or cards, or SEQ.R for one of its rolls, counting from 0
    seq: String,
    #[command(flatten)]
    form: Form,
}

impl Explain {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let numbers: Option<Vec<usize>> =
            self.seq.split('.').map(|number| number.parse().ok()).collect();
        let (seq, place) = match numbers.as_deref() {
            Some(&[seq]) => (seq, None),
            Some(&[seq, place]) => (seq, Some(place)),
            _ => {
                return Err(Failure::new(format!("`{}` is not an event's number", self.seq))
                    .hint("Write it like 5, or 5.1 for one roll."));
            }
        };
        let log = told(which, self.log.as_deref())?;
        let entry = log.entries().get(seq).filter(|entry| entry.kind != Kind::Dice);
        if let Some(lines) = entry.and_then(|entry| views::cards::explanation(log.game(), entry)) {
            let cards = views::cards::records_of(log.game(), seq);
            self.form.print(&json!({"seq": seq, "cards": cards}), &lines);
            return Ok(Exit::Fine);
        }
        let mut explained = explain(&log, seq)?;
        let last = explained.rolls.len().saturating_sub(1);
        explained.rolls.retain(|roll| place.is_none_or(|place| place == roll.place));
        if explained.rolls.is_empty() {
            return Err(Failure::new(format!("there is no roll {}", self.seq))
                .hint(format!("That event's rolls run from 0 to {last}.")));
        }
        let mut lines = explanation::lines(&log, &explained);
        let cards = views::cards::records_of(log.game(), explained.seq);
        lines.extend(cards.iter().map(views::cards::record));
        self.form.print(&explained, &lines);
        Ok(Exit::Fine)
    }
}

/// Show how the dice fell for each side, and whether that is anything unusual
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem luck game.pbem")]
pub struct Luck {
    /// A log, or one of your games [default: your game]
    log: Option<PathBuf>,
    #[command(flatten)]
    form: Form,
}

impl Luck {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let sides = luck(&told(which, self.log.as_deref())?);
        self.form.print(&views::luck::json(&sides), &views::luck::lines(&sides));
        Ok(Exit::Fine)
    }
}

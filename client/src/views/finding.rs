//! A verifier's finding.

use pbem_core::{Fault, Log, Replay, Seat, Verdict, Viewer};
use serde::Serialize;
use serde_json::{Value, json};

use super::clock::{Used, moment};
use super::{cards, position, status, story};
use crate::records::cards::NamedCard;
use crate::text::count;

/// How a seat's card stands to a roster.
#[derive(Serialize)]
#[serde(tag = "roster", content = "listed_as", rename_all = "kebab-case")]
pub enum Listing {
    Listed(String),
    /// The roster has another card under this seat's name.
    Differs,
    Unlisted,
    NotJoined,
}

impl Listing {
    pub fn of(seat: &Seat, roster: &[NamedCard]) -> Self {
        let Some(card) = seat.card else { return Self::NotJoined };
        let namesakes: Vec<_> = roster.iter().filter(|listed| listed.name == seat.name).collect();
        match roster.iter().find(|listed| listed.card == card) {
            _ if namesakes.iter().any(|listed| listed.card == card) => {
                Self::Listed(seat.name.clone())
            }
            // A substitute sits under his predecessor's name, and is looked for under his own.
            _ if !namesakes.is_empty() && seat.former.is_empty() => Self::Differs,
            Some(listed) => Self::Listed(listed.name.clone()),
            None => Self::Unlisted,
        }
    }

    pub fn holds(&self) -> bool {
        matches!(self, Self::Listed(_) | Self::NotJoined)
    }

    pub fn sentence(&self, seat: &str) -> String {
        match self {
            Self::Listed(name) => format!("on the roster as {name}"),
            Self::Differs => format!("NOT the key that the roster has for {seat}"),
            Self::Unlisted => "NOT on the roster".to_owned(),
            Self::NotJoined => "no key to check against the roster yet".to_owned(),
        }
    }
}

pub fn sound(log: &Log, roster: Option<&[NamedCard]>) -> Vec<String> {
    let game = log.game();
    let mut lines = vec![format!(
        "Sound: every event holds ({}), and {} re-derived.",
        log.entries().len(),
        match game.rolls() {
            1 => "1 roll was".to_owned(),
            rolls => format!("{rolls} rolls were"),
        }
    )];
    lines.extend(position::heading(game));
    lines.extend([
        status::state(game),
        format!("Last event: {}", log.head()),
        String::new(),
        "Players:".to_owned(),
    ]);
    for seat in game.seats() {
        let last = log.last_by(&seat.name).map(|entry| {
            format!(
                "last signed event {} ({}, dated {})",
                entry.seq,
                entry.kind,
                moment(entry.time())
            )
        });
        lines.push(format!(
            "  {}{}: {}",
            position::seat(seat),
            seat.deputy().map_or("", |_| ", with a deputy for dice"),
            last.unwrap_or(
                if seat.joined { "has signed only out of turn" } else { "has signed nothing" }
                    .to_owned()
            )
        ));
        lines.extend(seat.card.iter().flat_map(|card| {
            [format!("    {}", card.fingerprint()), format!("    {}", card.words())]
        }));
        lines.extend(
            roster.map(|roster| format!("    {}", Listing::of(seat, roster).sentence(&seat.name))),
        );
    }
    lines.push(Used::claimed(log, None).line());
    if !game.remarks().is_empty() {
        lines.extend([String::new(), "Outside ordinary play:".to_owned()]);
        lines.extend(game.remarks().iter().map(|remark| format!("  {remark}")));
    }
    let secrets = game.secrets(&Viewer::default());
    if !secrets.is_empty() {
        let revealed = secrets.iter().filter(|secret| secret.revealed.is_some()).count();
        lines.push(String::new());
        lines.push(format!(
            "{}, {revealed} revealed. Each box of a revealed one held its true value:",
            count(secrets.len(), "secret")
        ));
        lines.extend(secrets.iter().flat_map(story::secret));
    }
    lines.extend(cards::records(game));
    lines
}

pub fn sound_json(log: &Log, roster: Option<&[NamedCard]>) -> Value {
    let game = log.game();
    let player = |seat: &Seat| {
        let mut player = roster.map_or(json!({}), |roster| json!(Listing::of(seat, roster)));
        player["seat"] = json!(seat.name);
        player["side"] = json!(seat.side);
        player["fingerprint"] = json!(seat.card.map(|card| card.fingerprint()));
        player["forfeited"] = json!(seat.forfeited);
        player["deputy"] = json!(seat.deputy());
        player["last_event"] = json!(log.last_by(&seat.name).map(|entry| entry.seq));
        player
    };
    json!({
        "verdict": Verdict::Sound,
        "events": log.entries().len(),
        "head": log.head(),
        "next": game.next(),
        "finished": game.next().is_none(),
        "game": game.id(),
        "title": game.title(),
        "outcome": game.outcome(),
        "rolls": game.rolls(),
        "time_used": Used::claimed(log, None),
        "remarks": game.remarks(),
        "players": game.seats().iter().map(player).collect::<Vec<_>>(),
        "format": game.format(),
        "cards": game.card_records(),
        "secrets": game.secrets(&Viewer::default()),
    })
}

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::TooNew => "Too new",
        Verdict::Unreadable => "Unreadable",
        Verdict::Altered => "Altered",
        Verdict::Foul => "Foul",
        Verdict::Forked => "Forked",
        Verdict::Sound => "Sound",
    }
}

pub fn fault(fault: &Fault) -> Vec<String> {
    let verdict = verdict(fault.verdict);
    [format!("{verdict}: {fault}.")]
        .into_iter()
        .chain(crate::failure::Failure::from(fault.clone()).hints.iter().map(ToString::to_string))
        .collect()
}

/// The events before the faulty one, which say what game it is and who plays.
pub fn before(fault: &Fault, file: &[u8]) -> Option<Log> {
    Replay::default().until(fault.at?.checked_sub(1)?).read(file).ok()
}

pub fn fault_json(fault: &Fault) -> Value {
    json!({
        "verdict": fault.verdict,
        "at": fault.at,
        "by": fault.seat(),
        "fingerprint": fault.by.as_ref().map(|by| by.1.fingerprint()),
        "reason": fault.to_string(),
    })
}

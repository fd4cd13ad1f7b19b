//! A game as a page shows it. The board and the archive both send just this, made for one viewer.

use heck::ToLowerCamelCase;
use pbem_core::{Attachment, Entry, Explanation, Game, Hash, Line, Log, Refusal, Viewer, explain};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// For what a command's `--json` gives too, with its members in snake case.
pub fn camel_case<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    fn renamed(value: Value) -> Value {
        let member = |(name, it): (String, Value)| (name.to_lower_camel_case(), renamed(it));
        match value {
            Value::Array(items) => items.into_iter().map(renamed).collect(),
            Value::Object(members) => members.into_iter().map(member).collect(),
            plain => plain,
        }
    }
    renamed(json!(value)).serialize(to)
}

/// Whether its positions have a drawing.
pub fn has_table(game: &Game) -> bool {
    !game.is_open_table() || game.has_pieces()
}

/// One event of the story.
#[derive(Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Told {
    seq: usize,
    by: String,
    #[ts(type = "string")]
    kind: pbem_core::Kind,
    at: String,
    turn: u32,
    lines: Vec<Line>,
    is_taken_back: bool,
    /// Whether it is of one step with the event before.
    is_sequel: bool,
    /// The sides and faces of each roll.
    throws: Vec<(u32, Vec<u32>)>,
}

impl Told {
    pub fn all(log: &Log) -> Vec<Self> {
        let told = |entry: &Entry| {
            let Entry { seq, by, kind, at, turn, lines, .. } = entry.clone();
            let (is_taken_back, throws) = (log.game().is_taken_back(seq), entry.throws());
            let is_sequel = log.is_sequel(entry);
            Self { seq, by, kind, at, turn, lines, is_taken_back, is_sequel, throws }
        };
        log.entries().iter().map(told).collect()
    }
}

/// A file that a turn attaches.
#[derive(Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct ShownFile {
    name: String,
    sha256: Hash,
    seq: usize,
    by: String,
    /// Whether a copy with that hash is to hand.
    is_here: bool,
}

impl ShownFile {
    pub fn all(log: &Log, is_here: impl Fn(&Attachment) -> bool) -> Vec<Self> {
        let shown = |(entry, file): (&Entry, Attachment)| Self {
            is_here: is_here(&file),
            name: file.name,
            sha256: file.sha256,
            seq: entry.seq,
            by: entry.by.clone(),
        };
        log.attachments().map(shown).collect()
    }
}

/// A way to see a finished game.
#[derive(Serialize, ts_rs::TS)]
pub struct Standpoint {
    pub title: String,
    /// Whose secrets it shows, if not everyone's.
    #[serde(skip)]
    side: Option<String>,
}

impl Standpoint {
    pub fn viewer(&self, finished: &Game) -> Viewer {
        finished.hindsight(finished, self.side.as_deref())
    }
}

/// Everything open, and then each side's view.
pub fn standpoints(game: &Game) -> Vec<Standpoint> {
    let mut views = vec![Standpoint { title: "Everything open".to_owned(), side: None }];
    for seat in game.seats().iter().filter(|seat| !seat.is_referee()) {
        if views.iter().all(|view| view.side.as_ref() != Some(&seat.side)) {
            views.push(Standpoint {
                title: format!("As {}", seat.side),
                side: Some(seat.side.clone()),
            });
        }
    }
    views
}

/// A `dice` event explained, without the lines that the story has already.
#[derive(Serialize, ts_rs::TS)]
pub struct ShownExplanation(#[serde(serialize_with = "camel_case")] Explanation);

pub fn explanation(log: &Log, seq: usize) -> Result<ShownExplanation, Refusal> {
    let mut explained = explain(log, seq)?;
    explained.rolls.iter_mut().for_each(|roll| roll.lines.clear());
    Ok(ShownExplanation(explained))
}

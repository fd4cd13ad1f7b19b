//! Reading a file into a log.

use std::iter::Peekable;

use pbem_ruleset::Story;
use rayon::prelude::*;
use serde_json::Value;

use super::chain::LARGEST_LOG;
use super::precheck::Prechecked;
use super::{Entry, Log};
use crate::crypto::Hash;
use crate::format::body::FORMAT;
use crate::format::event::{Event, LARGEST_EVENT};
use crate::format::{Fault, Verdict, text};
use crate::game::Seat;
use crate::{json, scenarios};

/// How much text is checked ahead of the replay at a time. It bounds the memory in use.
const BATCH_BYTES: usize = 256 << 10;

type Lines<'a, 'b> = &'b mut (dyn Iterator<Item = &'a [u8]> + Send + 'b);

/// How to replay a log. Every way checks every event that it reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Replay {
    tell_from: Option<usize>,
    until: Option<usize>,
}

impl Log {
    /// Verifies a file as it came: any line ends, a byte order mark, UTF-16.
    pub fn verify(file: &[u8]) -> Result<Self, Fault> {
        Replay::default().read(file)
    }

    /// The same, with every event put into words.
    #[doc(hidden)]
    pub fn told(file: &[u8]) -> Result<Self, Fault> {
        Replay::default().telling_from(0).read(file)
    }

    /// This log with further lines, each of which is checked.
    #[doc(hidden)]
    pub fn extended(&self, lines: &str) -> Result<Self, Fault> {
        Replay::default().extend(self.clone(), &mut text::lines(lines.as_bytes()))
    }

    /// Verifies another copy of this game and tells what is new in it. Where it starts with the
    /// very lines of this log, those are not checked again.
    #[doc(hidden)]
    pub fn verify_copy(&self, file: &[u8]) -> Result<Self, Fault> {
        let text = text::decode(file);
        let mut lines = text::lines(&text);
        let replay = Replay::default().telling_from(0);
        let same = |entry: &Entry| lines.next() == Some(entry.line.as_bytes());
        match text.len() <= LARGEST_LOG && self.entries.iter().all(same) {
            true => replay.extend(self.clone(), &mut lines),
            false => replay.read(&text),
        }
        .and_then(|log| replay.refuse_early_slips(log, &text))
    }
}

impl Replay {
    /// Puts into words what happens from event `seq` on.
    pub fn telling_from(self, seq: usize) -> Self {
        Self { tell_from: Some(seq), ..self }
    }

    /// Stops after event `seq`.
    pub fn until(self, seq: usize) -> Self {
        Self { until: Some(seq), ..self }
    }

    /// Verifies a file as [`Log::verify`] does.
    pub fn read(self, file: &[u8]) -> Result<Log, Fault> {
        let text = text::decode(file);
        refuse_too_large(&text)?;
        self.refuse_early_slips(self.read_lines(&mut text::lines(&text))?, &text)
    }

    /// In format 1 a slip is only a line that is no event.
    pub(super) fn refuse_early_slips(self, log: Log, text: &[u8]) -> Result<Log, Fault> {
        if log.game().format() > 1 || self.until.is_some() || text::split_slips(text).1.is_empty() {
            return Ok(log);
        }
        let reason = "it is a slip, which format 1 does not have".to_owned();
        Err(Fault::at(Verdict::Unreadable, log.entries().len(), reason).in_game(log.game().id()))
    }

    pub(crate) fn read_lines(self, lines: Lines) -> Result<Log, Fault> {
        let first = lines.next().ok_or_else(|| Fault::unreadable("the file is empty"))?;
        refuse_too_new(first)?;
        let first =
            Prechecked::new(first, &[]).map_err(|reason| match first.starts_with(b"{") {
                true => Fault::at(Verdict::Unreadable, 0, reason),
                false => Fault::at(Verdict::Unreadable, 0, "this is not a pbem log".to_owned()),
            })?;
        let log = Log::begin(first, self.story(0))?;
        self.extend(log, &mut lines.take(self.until.unwrap_or(usize::MAX)))
    }

    /// Checks further lines onto a sound log.
    pub(crate) fn extend(self, mut log: Log, lines: Lines) -> Result<Log, Fault> {
        let mut lines = lines.peekable();
        let mut batch = Vec::new();
        while !batch.is_empty() || lines.peek().is_some() {
            let seats = log.game().seats().to_vec();
            let (replayed, next) =
                rayon::join(|| self.append(&mut log, batch), || precheck(&mut lines, &seats));
            replayed.map_err(|fault| fault.in_game(log.game().id()))?;
            batch = next;
        }
        Ok(log)
    }

    fn append(self, log: &mut Log, batch: Vec<Result<Prechecked, String>>) -> Result<(), Fault> {
        batch.into_iter().try_for_each(|checked| {
            let seq = log.entries().len();
            let checked = checked.map_err(|reason| Fault::at(Verdict::Unreadable, seq, reason))?;
            log.append(checked, self.story(seq))
        })
    }

    fn story(self, seq: usize) -> Story {
        if self.tell_from.is_some_and(|from| seq >= from) { Story::told() } else { Story::untold() }
    }
}

fn precheck(lines: &mut Peekable<Lines>, seats: &[Seat]) -> Vec<Result<Prechecked, String>> {
    // Until everyone has joined, the cards to check against are still to come.
    let most =
        if seats.iter().all(|seat| seat.card.is_some() || seat.resigned) { BATCH_BYTES } else { 1 };
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while let Some(line) = lines.next_if(|_| bytes < most) {
        bytes += line.len();
        batch.push(line);
    }
    let seats: Vec<_> = seats
        .iter()
        .filter_map(|seat| {
            let deputy = seat.deputy().and_then(|deputy| deputy.keys().signatory());
            Some((seat.name.as_str(), seat.card?.signatory()?, deputy))
        })
        .collect();
    // In small lots, so that no core waits long for another at the end of a batch.
    batch.into_par_iter().with_max_len(4).map(|line| Prechecked::new(line, &seats)).collect()
}

pub(super) fn refuse_too_large(text: &[u8]) -> Result<(), Fault> {
    if text.len() > LARGEST_LOG && json::least_length(text) > LARGEST_LOG {
        return Err(Fault::unreadable("it is larger than the limit of 128 MiB"));
    }
    Ok(())
}

/// Reads leniently, since a later format need not keep this one's rules for lines.
fn refuse_too_new(first: &[u8]) -> Result<(), Fault> {
    if json::least_length(first) > LARGEST_EVENT {
        return Ok(());
    }
    let event: Value = serde_json::from_slice(first).unwrap_or_default();
    let body = &event["body"];
    let unknown = match (body["format"].as_i64(), body["rules"].as_str(), body["revision"].as_i64())
    {
        (Some(format), ..) if !(1..=FORMAT).contains(&format) => format!("format {format}"),
        (_, Some(name), Some(revision)) if !scenarios::is_known(name, revision) => {
            format!("revision {revision} of the `{name:.64}` rules")
        }
        _ => return Ok(()),
    };
    Err(Fault::at(
        Verdict::TooNew,
        0,
        format!(
            "it uses {unknown}, which this version does not know (this is pbem {}, which reads formats up to {FORMAT})",
            env!("CARGO_PKG_VERSION")
        ),
    ))
}

/// The two ends of a file, unverified: enough to sort a folder before checking what matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Skim {
    /// The id of its first line.
    pub game: Hash,
    pub events: usize,
    /// The id of its last line, if that can be read. A deputy's dice have another.
    pub head: Option<Hash>,
}

impl Skim {
    /// The id of the event on one line.
    pub fn id_of(line: &[u8]) -> Option<Hash> {
        Event::parse(line).ok().map(|event| event.id)
    }

    /// The ids that it may have: one line cannot show whether dice are a deputy's.
    pub fn ids_of(line: &[u8]) -> Vec<Hash> {
        let ids = |event: Event| [event.id].into_iter().chain(event.members.deputy_id());
        Event::parse(line).into_iter().flat_map(ids).collect()
    }

    /// `None` unless the file opens with a `start`.
    pub fn of(file: &[u8]) -> Option<Self> {
        let text = text::decode(file);
        let first = Event::parse(text::lines(&text).next()?).ok()?;
        let last = Event::parse(text::lines(&text).next_back()?).ok();
        (first.members.kind == "start").then(|| Self {
            game: first.id,
            events: text::lines(&text).count(),
            head: last.map(|event| event.id),
        })
    }
}

//! Going through a mailbox, its messages and their parts, within limits. Past a limit, the whole
//! file is refused: what was found so far need not be the latest turn.

use std::collections::BTreeSet;

use mail_parser::mailbox::mbox::MessageIterator;
use pbem_core::{Hash, Skim, decode};

use super::block::{self, LARGEST_PASTE};
use super::carrier::Contents;
use super::kinds::{is_binary, is_log, is_mbox, is_message, unopenable, without_length};
use super::mime::{Part, lines};
use crate::failure::{Failure, Result};

/// Marks the files of `say --attach`, so that none is taken for the turn itself.
pub const ENCLOSURE: &str = "pbem enclosure";
/// Each forwarding adds two levels.
const DEEPEST: usize = 40;
/// A part counts once more for each KiB of its headers.
const MOST_PARTS: usize = 10_000;
/// A part counts once more for each level that holds it, since each level reads it again.
const MOST_BYTES: usize = 256 << 20;
const MOST_LINES: usize = 5_000_000;
/// Each is replayed from its start, scenario and all.
const MOST_GAMES: usize = 100;

#[derive(Default)]
pub struct Walk {
    found: Contents,
    blocks: block::Reader,
    parts: usize,
    bytes: usize,
    lines: usize,
    games: BTreeSet<Hash>,
    /// The games of the logs whose message is still being read.
    loose: Vec<Hash>,
}

impl Walk {
    /// `None` if the file is of no kind that is known to carry turns.
    pub fn through_file(file: &[u8]) -> Result<Option<Contents>> {
        let mut walk = Self::default();
        Ok(walk.file(file, 0)?.then_some(walk.found))
    }

    pub fn through_message(mail: &[u8]) -> Result<Contents> {
        let mut walk = Self::default();
        walk.message(mail, 0).map(|()| walk.found)
    }

    /// Whether the file is of a known kind.
    fn file(&mut self, file: &[u8], depth: usize) -> Result<bool> {
        if let Some(failure) = unopenable(file) {
            self.damaged(failure);
            return Ok(true);
        }
        let text = decode(file);
        let text = without_length(text.trim_ascii_start());
        if is_mbox(text) {
            self.measure(text)?;
            for message in MessageIterator::new(text).flatten() {
                self.message(message.contents(), depth + 1)?;
            }
        } else if is_message(text) {
            self.message(text, depth + 1)?;
        } else if is_binary(text) {
            return Ok(false);
        } else {
            let Some(blocks) = self.blocks.read(text)? else { return Ok(false) };
            for block in blocks {
                match block {
                    Ok(tail) if tail.first == 0 => self.log(tail.text)?,
                    Ok(tail) => self.found.tails.push(tail),
                    Err(failure) => self.damaged(failure),
                }
            }
        }
        Ok(true)
    }

    fn log(&mut self, log: Vec<u8>) -> Result<()> {
        let game = Skim::of(&log).map(|skim| skim.game);
        self.loose.extend(game);
        self.games.extend(game);
        self.found.logs.push(log);
        if self.games.len() > MOST_GAMES {
            Err(past("is past the limit of 100 games"))
        } else {
            Ok(())
        }
    }

    fn damaged(&mut self, failure: Failure) {
        if self.found.damage.iter().all(|known| known.reason != failure.reason) {
            self.found.damage.push(failure);
        }
    }

    fn message(&mut self, bytes: &[u8], depth: usize) -> Result<()> {
        let (logs, damage) = (self.found.logs.len(), self.found.damage.len());
        let outer = std::mem::take(&mut self.loose);
        let message = self.part(bytes, depth)?;
        for game in std::mem::replace(&mut self.loose, outer) {
            self.found.envelopes.entry(game).or_insert_with(|| message.envelope());
        }
        // A whole log makes up for a mangled quotation beside it.
        if self.found.logs.len() > logs {
            self.found.damage.truncate(damage);
        }
        Ok(())
    }

    fn part<'a>(&mut self, bytes: &'a [u8], depth: usize) -> Result<Part<'a>> {
        if depth > DEEPEST {
            return Err(past(&format!("is nested past the limit of {DEEPEST} levels")));
        }
        self.measure(bytes)?;
        let part = Part::parse(bytes);
        self.parts += 1 + (part.head_length() >> 10);
        if self.parts > MOST_PARTS {
            return Err(past("is past the limit of 10,000 parts"));
        }
        let Some((parts, whole)) = part.parts(MOST_PARTS) else {
            return self.leaf(&part, depth).map(|()| part);
        };
        if !whole {
            self.damaged(
                Failure::new("this mail was damaged on the way: it is cut short")
                    .hint("This accuses nobody. Save it again, or ask for it again."),
            );
        }
        for inner in parts {
            self.part(inner, depth + 1)?;
        }
        Ok(part)
    }

    fn measure(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES {
            return Err(past("is past the limit of 256 MiB, counting each level of it"));
        }
        self.lines += lines(bytes).take(MOST_LINES + 1).count();
        if self.lines > MOST_LINES {
            return Err(past("is past the limit of 5 million lines, counting each level of it"));
        }
        Ok(())
    }

    fn leaf(&mut self, part: &Part, depth: usize) -> Result<()> {
        if part.is("image", "png") && part.header("Content-ID").is_some() {
            return Ok(());
        }
        let (name, bytes) = (part.name().unwrap_or_default(), part.bytes());
        if part.header("Content-Description") == Some(ENCLOSURE) {
            self.found.files.push((name.to_owned(), bytes.into_owned()));
            return Ok(());
        }
        if part.is("message", "rfc822") {
            return self.message(&bytes, depth + 1);
        }
        // Converting can treble it.
        let converted = (bytes.len() <= LARGEST_PASTE).then(|| part.in_utf8(&bytes)).flatten();
        let text = converted.as_deref().unwrap_or(&bytes);
        if is_log(text) || !self.file(text, depth + 1)? && name.to_lowercase().contains(".pbem") {
            self.log(converted.unwrap_or_else(|| bytes.into_owned()))?;
        } else if !name.is_empty() {
            self.found.files.push((name.to_owned(), bytes.into_owned()));
        }
        Ok(())
    }
}

fn past(how: &str) -> Failure {
    Failure::new(format!("it {how}")).hint("Save the latest log by itself.")
}

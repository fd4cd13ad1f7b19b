//! Events as a block of text that survives being pasted. `docs/mail.md` specifies it.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use data_encoding::BASE32_NOPAD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use mail_parser::decoders::html::html_to_text;
use pbem_core::{Hash, Hex, Log, Skim};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::failure::{Failure, Result};

/// The markers as they stand once all but letters and digits is gone. Base32 has no `1`, so the
/// data cannot spell them.
const BEGIN: &str = "BEGINPBEM1";
const END: &str = "ENDPBEM1";
const COLUMNS: usize = 64;
const CHECKSUM: usize = 8;
/// How many times its packed size a block may hold. Real turns stay under 10.
const MOST_EXPANSION: usize = 32;
/// What all the blocks of one file may hold together: the largest log.
const MOST_UNPACKED: usize = 128 << 20;
/// No event is shorter than its signature.
const SHORTEST_EVENT: usize = 128;

/// A run of events from one game, unverified.
pub struct Tail {
    pub game: Hash,
    /// The `seq` of the first, and the id that it follows.
    pub first: usize,
    pub prev: Option<Hash>,
    /// The `seq` and id of the last.
    pub last: usize,
    pub head: Hash,
    /// An event a line.
    pub text: Vec<u8>,
}

impl Tail {
    fn new(game: Hash, text: Vec<u8>) -> Option<Self> {
        #[derive(Deserialize)]
        struct Place {
            seq: u32,
            prev: Option<Hash>,
        }
        let mut lines = text.strip_suffix(b"\n")?.split(|&byte| byte == b'\n');
        let more =
            lines.clone().try_fold(0, |n, line| (line.len() > SHORTEST_EVENT).then(|| n + 1))?;
        let Place { seq, prev } = serde_json::from_slice(lines.clone().next()?).ok()?;
        let (first, head) = (seq as usize, Skim::id_of(lines.next_back()?)?);
        Some(Self { game, first, prev, last: first + more - 1, head, text })
    }

    /// "event 5", or "events 5 to 7".
    pub fn span(&self) -> String {
        span(self.first, self.last)
    }

    pub fn block(&self) -> String {
        armour(self.game, &self.text)
    }
}

pub fn span(first: usize, last: usize) -> String {
    if first == last { format!("event {first}") } else { format!("events {first} to {last}") }
}

/// Event `from` and all after it, under two lines for whoever finds them.
pub fn write(log: &Log, from: usize) -> String {
    let events = span(from, log.entries().len() - 1);
    let command = if from == 0 { "join" } else { "receive" };
    format!(
        "A pbem turn: game {:.8}, {events}.\nSave this text as a file, and run: pbem {command} FILE\n{}",
        log.game().id(),
        armour(log.game().id(), log.text_from(from).as_bytes())
    )
}

fn armour(game: Hash, events: &[u8]) -> String {
    let deflate = |level| {
        let mut encoder = DeflateEncoder::new(Vec::new(), level);
        encoder.write_all(events).and_then(|()| encoder.finish()).unwrap_or_default()
    };
    let mut packed = deflate(Compression::best());
    if events.len() > packed.len() * MOST_EXPANSION {
        packed = deflate(Compression::none());
    }
    let mut payload = [&game.0[..], &packed].concat();
    payload.extend(&Sha256::digest(&payload)[..CHECKSUM]);
    let letters = BASE32_NOPAD.encode(&payload);
    let rows = letters.as_bytes().chunks(COLUMNS).map(|row| String::from_utf8_lossy(row) + "\n");
    format!("BEGIN PBEM 1\n{}END PBEM 1\n", rows.collect::<String>())
}

/// Reads the blocks of one file, each once however often it is quoted.
pub struct Reader {
    seen: BTreeSet<[u8; 32]>,
    room: usize,
}

impl Default for Reader {
    fn default() -> Self {
        Self { seen: BTreeSet::new(), room: MOST_UNPACKED }
    }
}

impl Reader {
    /// `None` if the text has no sign of a block.
    pub fn read(&mut self, text: &str) -> Option<Vec<Result<Tail>>> {
        let mut payloads = best_reading(text);
        if payloads.is_empty() {
            return None;
        }
        payloads.retain(|payload| {
            payload.as_ref().map_or(true, |bytes| self.seen.insert(Sha256::digest(bytes).into()))
        });
        Some(payloads.into_iter().map(|payload| self.unpack(&payload?)).collect())
    }

    fn unpack(&mut self, payload: &[u8]) -> Result<Tail> {
        let (game, packed) = payload.split_first_chunk().ok_or_else(|| damage("is empty"))?;
        let most = self.room.min(packed.len() * MOST_EXPANSION);
        let mut text = Vec::new();
        let read = DeflateDecoder::new(packed).take(most as u64 + 1).read_to_end(&mut text);
        self.room = self.room.saturating_sub(text.len());
        if text.len() > most {
            return Err(Failure::new(format!(
                "a pasted block unpacks past the limit of {MOST_EXPANSION} times its size, or 128 MiB in all"
            ))
            .hint("pbem writes no such block. Ask for the log as an attachment."));
        }
        read.ok().and_then(|_| Tail::new(Hex(*game), text)).ok_or_else(|| damage("holds no events"))
    }
}

/// Undoes each thing that may have been done to the text, and lets the checksums say which it was.
fn best_reading(text: &str) -> Vec<Result<Vec<u8>>> {
    let readings: [fn(&str) -> String; 4] =
        [str::to_owned, without_html, without_escapes, without_initials];
    let sound = |found: &[Result<Vec<u8>>]| found.iter().flatten().count();
    let mut best = Vec::new();
    for reading in readings {
        let found = payloads(reading(text));
        if (sound(&found), !found.is_empty()) > (sound(&best), !best.is_empty()) {
            best = found;
        }
        if !best.is_empty() && sound(&best) == best.len() {
            break;
        }
    }
    best
}

/// Twice, since a forum may escape what a mail program has escaped.
fn without_html(text: &str) -> String {
    html_to_text(&html_to_text(text))
}

/// Quoted-printable that lost its headers. What it escapes is never a letter or a digit.
fn without_escapes(text: &str) -> String {
    let mut pieces = text.split('=');
    let first = pieces.next();
    let rest = pieces.map(|piece| match piece.split_at_checked(2) {
        Some((code, rest)) if code.bytes().all(|digit| digit.is_ascii_hexdigit()) => rest,
        _ => piece,
    });
    first.into_iter().chain(rest).collect()
}

/// Quoting such as `Bob> `.
fn without_initials(text: &str) -> String {
    text.lines().filter_map(|line| line.rsplit('>').next()).collect()
}

/// The checked payload of every block, in order.
fn payloads(mut text: String) -> Vec<Result<Vec<u8>>> {
    const MOST_BLOCKS: usize = 100_000;
    text.retain(|c| c.is_ascii_alphanumeric());
    text.make_ascii_uppercase();
    let mut pieces = text.split(BEGIN);
    let before = pieces.next().unwrap_or_default();
    let headless = before.contains(END).then(|| damage("has lost its beginning"));
    let newer = ["BEGINPBEM2", "ENDPBEM2"].iter().all(|marker| text.contains(marker)).then(|| {
        Failure::new("a pasted block was written by a newer pbem").hint("Install a newer pbem.")
    });
    let blocks = pieces.take(MOST_BLOCKS).map(|piece| {
        let (letters, _) = piece.split_once(END).ok_or_else(|| {
            damage("is cut short").hint("If your mail program clipped the message, open all of it and copy down to END PBEM 1.")
        })?;
        checked(letters).ok_or_else(|| damage("does not match its checksum"))
    });
    headless.into_iter().chain(newer).map(Err).chain(blocks).collect()
}

fn checked(letters: &str) -> Option<Vec<u8>> {
    let mut payload = BASE32_NOPAD.decode(letters.as_bytes()).ok()?;
    let checksum = payload.split_off(payload.len().checked_sub(CHECKSUM)?);
    (Sha256::digest(&payload)[..CHECKSUM] == checksum).then_some(payload)
}

fn damage(how: &str) -> Failure {
    Failure::new(format!("a pasted block was damaged on the way: it {how}")).hint(
        "This accuses nobody. Copy it again, or ask for it again, or for the log as an attachment.",
    )
}

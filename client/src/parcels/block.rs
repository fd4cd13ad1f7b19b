//! Events as a block of text that survives being pasted. `docs/format-files.md` specifies it.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use data_encoding::BASE32_NOPAD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use pbem_core::{Hash, Hex, Skim, Slip};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::club_link::{ClubLink, tokens};
use super::readings::READINGS;
use super::unread::{Claim, Hides, Unread};
use super::{link, request, scanners};
use crate::failure::{Failure, Result};
use crate::records::{MyGame, Token};
use crate::text::inert;

/// The markers as they stand once all but letters and digits is gone. Base32 has no `1`, so the
/// data cannot spell them.
const BEGIN: &str = "BEGINPBEM1";
const END: &str = "ENDPBEM1";
/// So too the line above a block, up to the game's id.
const HEADING: &str = "APBEMTURNGAME";
const COLUMNS: usize = 64;
const CHECKSUM: usize = 8;
/// How many times its packed size a block may hold. Real turns stay under 10.
const MOST_EXPANSION: usize = 32;
/// For all the text of one file, and again for what its blocks unpack to.
pub(super) const LARGEST_PASTE: usize = 32 << 20;
/// In one text; and in one file, counting each once.
const MOST_BLOCKS: usize = 2000;
/// In all of one file's blocks. Parsing costs by the value, and an event has about a dozen.
const MOST_VALUES: usize = 1_000_000;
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
    /// An event a line, and then any slips.
    pub text: Vec<u8>,
}

impl Tail {
    fn new(game: Hash, text: Vec<u8>) -> Option<Self> {
        #[derive(Deserialize)]
        struct Place {
            seq: u32,
            prev: Option<Hash>,
        }
        let mut lines = Slip::split(&text).0.strip_suffix(b"\n")?.split(|&byte| byte == b'\n');
        let more =
            lines.clone().try_fold(0, |n, line| (line.len() > SHORTEST_EVENT).then(|| n + 1))?;
        let Place { seq, prev } = serde_json::from_slice(lines.clone().next()?).ok()?;
        let (first, head) = (seq as usize, Skim::id_of(lines.next_back()?)?);
        Some(Self { game, first, prev, last: first + more - 1, head, text })
    }

    pub fn block(&self) -> String {
        armour(self.game, &self.text)
    }
}

/// "event 5", or "events 5 to 7".
pub fn span(first: usize, last: usize) -> String {
    if first == last { format!("event {first}") } else { format!("events {first} to {last}") }
}

/// Event `from` and all after it, under a few lines for whoever finds them.
pub fn write(mine: &MyGame, from: usize) -> String {
    let log = &mine.log;
    let (game, events) = (log.game(), span(from, log.entries().len() - 1));
    let sender = mine
        .own_slips()
        .next()
        .map(|slip| &slip.by)
        .or(log.entries().last().map(|entry| &entry.by));
    let others = game.seats().iter().map(|seat| &seat.name).filter(|name| Some(*name) != sender);
    let others = inert(&game.names().spell(&others.cloned().collect::<Vec<_>>().join(", ")));
    let next = game.next().map_or("The game is over.".to_owned(), |seat| {
        inert(&game.names().spell(&format!("Next is {seat}.")))
    });
    let command = if from == 0 && mine.own_slips().next().is_none() { "join" } else { "receive" };
    format!(
        "For {others}. {next}\nA pbem turn: game {:.8}, {events}.\n\
        Save this text, or copy it, and paste it on pbem's page.\nIn a terminal: pbem {command} FILE\n{}",
        game.id(),
        armour(game.id(), mine.text_from(from).as_bytes())
    )
}

/// The game's id, the events compressed, and a checksum.
pub(super) fn payload(game: Hash, events: &[u8]) -> Vec<u8> {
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
    payload
}

fn armour(game: Hash, events: &[u8]) -> String {
    let letters = BASE32_NOPAD.encode(&payload(game, events));
    let rows = letters.as_bytes().chunks(COLUMNS).map(|row| String::from_utf8_lossy(row) + "\n");
    format!("BEGIN PBEM 1\n{}END PBEM 1\n", rows.collect::<String>())
}

/// A block's events, or its damage.
pub(super) type Block = std::result::Result<Tail, Unread>;

/// Reads the blocks of one file, each once however often it is quoted.
#[derive(Default)]
pub(super) struct Reader {
    /// What else the text had, besides blocks.
    pub requests: BTreeSet<Token>,
    pub club_link: Option<ClubLink>,
    seen: BTreeSet<[u8; 32]>,
    read: usize,
    unpacked: usize,
    values: usize,
}

impl Reader {
    /// The new blocks, in order; `None` if the text has no sign of any. An error refuses the file.
    pub fn read(&mut self, text: &[u8]) -> Result<Option<Vec<Block>>> {
        if self.read + text.len() > LARGEST_PASTE {
            // It may be a mere attachment, which must not spoil the log beside it.
            let long = past("it is past the limit of 32 MiB for pasted text");
            return Ok(Some(vec![Err(Unread::new(Hides::PerhapsATurn, long))]));
        }
        self.read += text.len();
        let mut ascii = text.to_vec();
        ascii.retain(u8::is_ascii);
        let ascii = str::from_utf8(&ascii).unwrap_or_default();
        let mut payloads = best_reading(ascii)?;
        let plain = scanners::undone(ascii);
        payloads.extend(link::payloads(&plain));
        self.requests
            .extend(tokens(&plain, request::MARK).map(|(_, game)| game).take(link::MOST_READ));
        self.club_link = self.club_link.take().or_else(|| ClubLink::in_plain(&plain));
        if payloads.is_empty() {
            return Ok(None);
        }
        let mut blocks = Vec::new();
        for payload in payloads {
            match payload {
                Ok(bytes) if !self.seen.insert(Sha256::digest(&bytes).into()) => {}
                Ok(_) if self.seen.len() > MOST_BLOCKS => return Err(too_many()),
                Ok(bytes) => blocks.push(Ok(self.unpack(&bytes)?)),
                Err(damage) => blocks.push(Err(damage)),
            }
        }
        // Events are parsed only now, since that is the slow part.
        let tail = |unpacked: Option<(Hash, Vec<u8>)>| {
            let tail = unpacked.and_then(|(game, text)| Tail::new(game, text));
            tail.ok_or_else(|| damage("holds no moves", None))
        };
        Ok(Some(blocks.into_iter().map(|block| block.and_then(tail)).collect()))
    }

    /// The game's id and the lines, if the payload has those.
    fn unpack(&mut self, payload: &[u8]) -> Result<Option<(Hash, Vec<u8>)>> {
        let Some((game, packed)) = payload.split_first_chunk() else { return Ok(None) };
        let most = (LARGEST_PASTE - self.unpacked).min(packed.len() * MOST_EXPANSION);
        let mut text = Vec::new();
        let read = DeflateDecoder::new(packed).take(most as u64 + 1).read_to_end(&mut text);
        if text.len() > most {
            return Err(past(&format!(
                "a pasted block unpacks past the limit of {MOST_EXPANSION} times its size, or 32 MiB in all"
            )));
        }
        self.unpacked += text.len();
        self.values += text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        if self.values > MOST_VALUES {
            return Err(past("its pasted blocks are past the limit of a million values"));
        }
        Ok(read.ok().map(|_| (Hex(*game), text)))
    }
}

fn past(reason: &str) -> Failure {
    Failure::new(reason).hint("Save just the latest turn, or ask for the game as an attachment.")
}

fn too_many() -> Failure {
    past("it is past the limit of 2,000 pasted blocks")
}

/// A block's checked bytes, or its damage.
pub(super) type Payload = std::result::Result<Vec<u8>, Unread>;

/// Undoes each thing that may have been done to the text, and lets the checksums say which it was.
fn best_reading(text: &str) -> Result<Vec<Payload>> {
    let sound = |found: &[Payload]| found.iter().flatten().count();
    let mut best = payloads(text.to_owned())?;
    for undo in READINGS {
        let is_whole = !best.is_empty() && sound(&best) == best.len();
        if !is_whole && let Some(undone) = undo(text) {
            let found = payloads(undone)?;
            if (sound(&found), !found.is_empty()) > (sound(&best), !best.is_empty()) {
                best = found;
            }
        }
    }
    Ok(best)
}

/// The checked payload of every block, in order.
fn payloads(text: String) -> Result<Vec<Payload>> {
    let mut letters = text.into_bytes();
    letters.retain(u8::is_ascii_alphanumeric);
    letters.make_ascii_uppercase();
    let text = str::from_utf8(&letters).unwrap_or_default();
    if [BEGIN, END].iter().any(|marker| text.matches(marker).nth(MOST_BLOCKS).is_some()) {
        return Err(too_many());
    }
    let mut found = Vec::new();
    if ["BEGINPBEM2", "ENDPBEM2"].iter().all(|marker| text.contains(marker)) {
        let newer = Failure::new("a pasted turn was written by a newer pbem");
        found.push(Err(Unread::new(Hides::ATurn, newer.hint("Install a newer pbem."))));
    }
    let mut above = "";
    for (at, piece) in text.split(BEGIN).enumerate() {
        let mut stretches = piece.split(END).enumerate().peekable();
        while let Some((place, letters)) = stretches.next() {
            let start = &letters[..letters.len().min(SAMPLE)];
            let end = &letters[letters.len() - start.len()..];
            let damaged = |how, claim: Option<Claim>, sample| {
                (claim.is_some() || is_data(sample)).then(|| Err(damage(how, claim)))
            };
            let (is_begun, is_ended) = (at > 0 && place == 0, stretches.peek().is_some());
            found.extend(match (is_begun, is_ended) {
                (true, true) => checked(letters)
                    .map(Ok)
                    .or_else(|| damaged("has letters missing or changed", claim_in(above), start)),
                (true, false) => damaged(CUT_SHORT, claim_in(above), start),
                (false, true) => damaged("has lost its beginning", claim_in(letters), end),
                (false, false) => None,
            });
            above = letters;
        }
    }
    Ok(found)
}

const SAMPLE: usize = 256;

/// Tells base32, of which a fifth is digits, from talk about the markers.
fn is_data(sample: &str) -> bool {
    sample.bytes().filter(|letter| (b'2'..=b'7').contains(letter)).count() >= SAMPLE / 32
}

/// What the last heading in these letters says.
fn claim_in(letters: &str) -> Option<Claim> {
    let (game, rest) = letters.rsplit_once(HEADING)?.1.split_at_checked(8)?;
    let (events, _) = rest.strip_prefix("EVENT")?.split_once("SAVETHIS")?;
    let mut numbers = events.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
    Some(Claim { game: game.to_lowercase(), last: numbers.next_back()?.parse().ok()? })
}

fn checked(letters: &str) -> Option<Vec<u8>> {
    without_checksum(BASE32_NOPAD.decode(letters.as_bytes()).ok()?)
}

pub(super) fn without_checksum(mut payload: Vec<u8>) -> Option<Vec<u8>> {
    let checksum = payload.split_off(payload.len().checked_sub(CHECKSUM)?);
    (Sha256::digest(&payload)[..CHECKSUM] == checksum).then_some(payload)
}

const CUT_SHORT: &str = "is cut short";

fn damage(how: &str, claim: Option<Claim>) -> Unread {
    let mut failure = Failure::new(format!("a pasted turn was damaged on the way: it {how}")).hint(
        "This accuses nobody. Copy it again, or ask for it again, or for the game as an attachment.",
    );
    if how == CUT_SHORT {
        failure = failure.hint(
            "If your mail program clipped the message, open all of it and copy down to END PBEM 1.",
        );
    }
    Unread { failure, hides: Hides::ATurn, claim }
}

//! Unwrapping whatever a turn came in: a plain log, a saved message, an mbox or pasted text.

use std::collections::BTreeMap;

use mail_parser::mailbox::mbox::MessageIterator;
use pbem_core::{Hash, Skim, decode};

use super::block::{self, Tail};
use super::mime::{self, Envelope, Part};
use super::stitch;
use crate::failure::{Failure, Result};
use crate::home::Home;

/// Marks the files of `say --attach`, so that none is taken for the turn itself.
pub(super) const ENCLOSURE: &str = "pbem enclosure";
/// The reason given for a mail that is only talk.
pub const NO_TURN: &str = "this mail holds no log and no pasted turn";
/// Each forwarding adds two levels.
const DEEPEST: usize = 40;
const LARGEST_PASTE: usize = 32 << 20;

/// All that one file holds, unverified.
#[derive(Default)]
pub struct Contents {
    /// Whole logs and proof files.
    pub logs: Vec<Vec<u8>>,
    /// Runs of events that do not start at event 0.
    pub tails: Vec<Tail>,
    /// A message's other attachments, by name.
    pub files: Vec<(String, Vec<u8>)>,
    /// What could not be unwrapped, and why.
    pub damage: Vec<Failure>,
    /// The headers of the first message that held each game's log.
    pub envelopes: BTreeMap<Hash, Envelope>,
}

/// A plain log is handed back as it is, uncopied. So is a file of no known kind, for the verifier
/// to say what is wrong with it.
pub fn unwrap(file: Vec<u8>) -> Contents {
    if opens_as_json(&file) {
        return Contents { logs: vec![file], ..Contents::default() };
    }
    if let Some(log) = crate::archive::log_in(&file) {
        return Contents { logs: vec![log], ..Contents::default() };
    }
    let mut walk = Walk::default();
    if !walk.file(&file, 0) {
        walk.found.logs.push(file);
    } else if walk.found.is_empty() {
        walk.found.damage.push(Failure::new(NO_TURN).hint(
            "A reply leaves attachments behind. Save the mail that has the .pbem file, or ask for it again.",
        ));
    }
    walk.found
}

/// For what is known to be one message, and may well be mere talk.
pub(super) fn unwrap_mail(mail: &[u8]) -> Contents {
    let mut walk = Walk::default();
    walk.message(mail, 0);
    walk.found
}

/// Whether a file that starts so is worth reading in full, when it is merely found in a folder.
pub fn may_hold_a_turn(start: &[u8], size: u64) -> bool {
    const LIKELY_PASTE: u64 = 2 << 20;
    let text = decode(start);
    opens_as_json(start)
        || is_mbox(&text)
        || mime::is_message(&text)
        || size <= LIKELY_PASTE && !is_binary(&text) && unopenable(start).is_none()
}

/// The one log that a file stands for.
pub struct Carried {
    pub log: Vec<u8>,
    /// The headers of the message that it came in.
    pub envelope: Option<Envelope>,
    pub files: Vec<(String, Vec<u8>)>,
    /// Damage to other parts of the file.
    pub damage: Vec<Failure>,
}

/// The longest log in a file, with pasted events joined onto it or onto the copy in `home`.
/// `wanted` chooses among several games.
pub fn one_log(
    file: Vec<u8>,
    home: Option<&Home>,
    wanted: impl Fn(Hash) -> bool,
) -> Result<Carried> {
    let Contents { mut logs, tails, files, mut damage, mut envelopes } = unwrap(file);
    if logs.len() == 1 && tails.is_empty() && envelopes.is_empty() {
        return Ok(Carried { log: logs.remove(0), envelope: None, files, damage });
    }
    let tails: Vec<&Tail> = tails.iter().collect();
    let joined = stitch::join(&tails, logs.iter().map(Vec::as_slice), home);
    let gaps = joined.gaps.into_iter().map(|gap| gap.failure);
    damage.splice(..0, gaps);
    logs.extend(joined.logs.into_iter().map(|(_, log)| log));
    let mut skimmed: Vec<_> = logs.into_iter().map(|log| (Skim::of(&log), log)).collect();
    if skimmed.iter().any(|(skim, _)| skim.is_some_and(|skim| wanted(skim.game))) {
        skimmed.retain(|(skim, _)| skim.is_some_and(|skim| wanted(skim.game)));
    }
    // The sort is stable, so of equals the one that is not a forwarded copy comes first.
    skimmed.sort_by_key(|(skim, _)| std::cmp::Reverse(skim.map(|skim| skim.events)));
    let mut skimmed = skimmed.into_iter();
    let Some((skim, log)) = skimmed.next() else {
        return Err(damage.into_iter().next().unwrap_or_else(|| Failure::new("it holds no log")));
    };
    let game = skim.map(|skim| skim.game);
    if skimmed.any(|(other, _)| other.is_some_and(|other| Some(other.game) != game)) {
        return Err(Failure::new("it holds more than one game")
            .hint("Save the one mail that you mean, or name one of your games with `--game`."));
    }
    Ok(Carried { log, envelope: game.and_then(|game| envelopes.remove(&game)), files, damage })
}

impl Contents {
    fn is_empty(&self) -> bool {
        self.logs.is_empty() && self.tails.is_empty() && self.damage.is_empty()
    }
}

#[derive(Default)]
struct Walk {
    found: Contents,
    blocks: block::Reader,
}

impl Walk {
    /// Whether the file is of a kind that is known to carry turns.
    fn file(&mut self, file: &[u8], depth: usize) -> bool {
        if let Some(failure) = unopenable(file) {
            self.found.damage.push(failure);
            return true;
        }
        let text = decode(file);
        let text = without_length(text.trim_ascii_start());
        if is_mbox(text) {
            let messages = MessageIterator::new(text).flatten();
            messages.for_each(|message| self.message(message.contents(), depth + 1));
        } else if mime::is_message(text) {
            self.message(text, depth + 1);
        } else if is_binary(text) {
            return false;
        } else if text.len() > LARGEST_PASTE {
            let large =
                "it is not a log or a mail, and is past the limit of 32 MiB for pasted text";
            self.damaged(Failure::new(large).hint("Ask for the log as an attachment."));
        } else {
            let Some(blocks) = self.blocks.read(&String::from_utf8_lossy(text)) else {
                return false;
            };
            for block in blocks {
                match block {
                    Ok(tail) if tail.first == 0 => self.found.logs.push(tail.text),
                    Ok(tail) => self.found.tails.push(tail),
                    Err(failure) => self.damaged(failure),
                }
            }
        }
        true
    }

    fn damaged(&mut self, failure: Failure) {
        if self.found.damage.iter().all(|known| known.reason != failure.reason) {
            self.found.damage.push(failure);
        }
    }

    fn message(&mut self, bytes: &[u8], depth: usize) {
        let (logs, damage) = (self.found.logs.len(), self.found.damage.len());
        let message = Part::parse(bytes);
        self.part(&message, depth);
        for skim in self.found.logs[logs..].iter().filter_map(|log| Skim::of(log)) {
            self.found.envelopes.entry(skim.game).or_insert_with(|| message.envelope());
        }
        // A whole log makes up for a mangled quotation beside it.
        if self.found.logs.len() > logs {
            self.found.damage.truncate(damage);
        }
    }

    fn part(&mut self, part: &Part, depth: usize) {
        if depth > DEEPEST {
            let deep = format!("this mail is nested past the limit of {DEEPEST} levels");
            return self.damaged(Failure::new(deep).hint("Save the attached log by itself."));
        }
        let Some((parts, whole)) = part.parts() else { return self.leaf(part, depth) };
        if !whole {
            self.damaged(in_transit("it is cut short"));
        }
        parts.into_iter().for_each(|inner| self.part(&Part::parse(inner), depth + 1));
    }

    fn leaf(&mut self, part: &Part, depth: usize) {
        let Some(bytes) = part.bytes() else {
            return self.damaged(in_transit("an attachment cannot be decoded"));
        };
        if part.is("image", "png") && part.header("Content-ID").is_some() {
            return;
        }
        let name = part.name().unwrap_or_default();
        if part.header("Content-Description") == Some(ENCLOSURE) {
            return self.found.files.push((name.to_owned(), bytes));
        }
        if part.is("message", "rfc822") {
            return self.message(&bytes, depth + 1);
        }
        let text = part.in_utf8(bytes.clone());
        if is_log(&text) {
            self.found.logs.push(text);
            return;
        }
        let known = self.file(&text, depth + 1);
        if !known && name.to_lowercase().contains(".pbem") {
            self.found.logs.push(text);
        } else if !name.is_empty() {
            self.found.files.push((name.to_owned(), bytes));
        }
    }
}

fn in_transit(how: &str) -> Failure {
    Failure::new(format!("this mail was damaged on the way: {how}"))
        .hint("This accuses nobody. Save it again, or ask for it again.")
}

fn opens_as_json(file: &[u8]) -> bool {
    let start = decode(&file[..file.len().min(4096)]);
    let members = start.trim_ascii_start().strip_prefix(b"{");
    members.is_some_and(|members| members.trim_ascii_start().starts_with(b"\""))
}

/// Tells a log from other JSON that a player may attach.
fn is_log(file: &[u8]) -> bool {
    opens_as_json(file) && {
        let text = decode(file);
        let first = text.trim_ascii_start().split(|&byte| byte == b'\n').next();
        let first = String::from_utf8_lossy(first.unwrap_or_default());
        first.contains("\"pbem_proof\"") || first.contains("\"seq\"") && first.contains("\"kind\"")
    }
}

/// A stray NUL does not make it so.
fn is_binary(file: &[u8]) -> bool {
    file.iter().take(4096).filter(|&&byte| byte == 0).count() > 4
}

fn is_mbox(text: &[u8]) -> bool {
    text.starts_with(b"From ") && mime::is_message(after_first_line(text))
}

/// Apple Mail puts a message's length on a line before it.
fn without_length(text: &[u8]) -> &[u8] {
    let rest = after_first_line(text);
    let first = text[..text.len() - rest.len()].trim_ascii();
    if first.iter().all(u8::is_ascii_digit) && mime::is_message(rest) { rest } else { text }
}

fn after_first_line(text: &[u8]) -> &[u8] {
    text.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default()
}

/// Wrappers that are recognised but not opened.
fn unopenable(file: &[u8]) -> Option<Failure> {
    let (reason, hint) = match file {
        [0x78, 0x9f, 0x3e, 0x22, ..] => (
            "Outlook has wrapped the attachments in winmail.dat",
            "Ask the sender to choose Plain Text or HTML under Format Text and send again, or to paste what `pbem send --text` prints.",
        ),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => (
            "this is an Outlook .msg or a Word file",
            "Open it, and save the attached .pbem file by itself, or the pasted turn as plain text.",
        ),
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => (
            "this is a zip or gzip archive, or a Word file",
            "Unpack the log from it, or save the pasted turn as plain text.",
        ),
        _ => return None,
    };
    Some(Failure::new(reason).hint(hint))
}

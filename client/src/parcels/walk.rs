//! Going through mailboxes, messages, their parts and zips, within limits. Past a limit, the whole
//! file is refused: what was found so far need not be the latest turn.

use std::collections::BTreeSet;

use mail_parser::mailbox::mbox::MessageIterator;
use pbem_core::{Hash, Skim, decode};

use super::block::{self, LARGEST_PASTE};
use super::containers::{Container, ENCRYPTED, WINMAIL, ZIP, mentions_a_log};
use super::kinds::{is_binary, is_log, is_mbox, is_message, is_resource_fork, without_length};
use super::mime::{Part, lines, text_of_html, with_line_feeds};
use super::pasted_log;
use super::unread::{Hides, Unread};
use super::unzip::Unzipper;
use super::wrapping::Contents;
use crate::failure::{Failure, Result};

/// Marks the files of `say --attach`, so that none is taken for the turn itself.
pub const ENCLOSURE: &str = "pbem enclosure";
/// Each forwarding adds two levels.
const DEEPEST: usize = 40;
/// A part counts once more for each KiB of its headers, and for each log or trouble pasted in it.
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
    zips: Unzipper,
    parts: usize,
    bytes: usize,
    lines: usize,
    games: BTreeSet<Hash>,
    /// The games of the logs whose message is still being read.
    loose: Vec<Hash>,
    has_mail: bool,
    /// Whether a log came as a file. Unlike a pasted one, that is seldom a quotation.
    has_attached_log: bool,
    /// Whether the message being read has had a sound turn pasted in it.
    has_pasted_turn: bool,
}

impl Walk {
    /// `None` if the file is of no kind that is known to carry turns.
    pub fn through_file(file: &[u8]) -> Result<Option<Contents>> {
        let mut walk = Self::default();
        let is_known = walk.file(file, "", 0)?
            || walk.blocks.club_link.is_some()
            || !walk.blocks.requests.is_empty();
        Ok(is_known.then(|| walk.finish()))
    }

    pub fn through_message(mail: &[u8]) -> Result<Contents> {
        let mut walk = Self::default();
        walk.message(mail, 0).map(|()| walk.finish())
    }

    /// Weighs what was left unread against what was found.
    fn finish(mut self) -> Contents {
        let is_mail_without_turn = self.has_mail && self.found.is_empty();
        for unread in &mut self.found.damage {
            if self.has_attached_log {
                unread.play_down();
            } else if is_mail_without_turn && unread.hides == Hides::PerhapsATurn {
                unread.hides = Hides::ATurn;
            }
        }
        self.found.damage.sort_by_key(|unread| std::cmp::Reverse(unread.hides));
        let mut told = BTreeSet::new();
        self.found.damage.retain(|it| told.insert((it.failure.reason.clone(), it.claim.clone())));
        (self.found.requests, self.found.club_link) = (self.blocks.requests, self.blocks.club_link);
        self.found
    }

    /// Whether the file is of a known kind. The outermost has no name.
    fn file(&mut self, file: &[u8], name: &str, depth: usize) -> Result<bool> {
        if let Some(container) = Container::of(file, name) {
            let subject = match name {
                "" if depth == 0 => "it is".to_owned(),
                name if name.is_empty() || container == WINMAIL => "it has".to_owned(),
                name => format!("{name:.80} is"),
            };
            match container {
                ZIP => self.zip(file, &subject, depth + 1)?,
                _ => self.found.damage.push(container.unread(&subject, file)),
            }
            return Ok(true);
        }
        if let Some(log) = super::archived::log_in(file) {
            return self.log(log).map(|()| true);
        }
        let text = with_line_feeds(decode(file));
        let text = without_length(text.trim_ascii_start());
        if is_mbox(text) {
            self.measure(text)?;
            for message in MessageIterator::new(text).flatten() {
                self.message(message.contents(), depth + 1)?;
            }
        } else if is_message(text) {
            self.message(text, depth + 1)?;
        } else {
            return if is_binary(text) { Ok(false) } else { self.text(text) };
        }
        Ok(true)
    }

    /// Whether there is any sign of a turn in it.
    fn text(&mut self, text: &[u8]) -> Result<bool> {
        let blocks = self.blocks.read(text)?;
        let mut has_sign = blocks.is_some();
        for block in blocks.into_iter().flatten() {
            match block {
                Ok(tail) if tail.first == 0 => self.pasted(Ok(tail.text))?,
                Ok(tail) => {
                    self.found.tails.push(tail);
                    self.has_pasted_turn = true;
                }
                Err(unread) => self.pasted(Err(unread))?,
            }
        }
        if text.len() <= LARGEST_PASTE {
            has_sign |= self.pasted_logs(text)?;
            if lines(text).any(|line| line.trim_ascii() == b"-----BEGIN PGP MESSAGE-----") {
                self.found.damage.push(ENCRYPTED.unread("it has", &[]));
                has_sign = true;
            }
        }
        Ok(has_sign)
    }

    /// Whether there are any.
    fn pasted_logs(&mut self, text: &[u8]) -> Result<bool> {
        let logs = pasted_log::all_in(text);
        let is_any = !logs.is_empty();
        for log in logs {
            self.pasted(log.map_err(|failure| Unread::new(Hides::ATurn, failure)))?;
        }
        Ok(is_any)
    }

    /// What stands below a sound turn is most often a quotation.
    fn pasted(&mut self, log: std::result::Result<Vec<u8>, Unread>) -> Result<()> {
        self.count_parts(1)?;
        match log {
            Ok(log) => {
                self.has_pasted_turn = true;
                self.log(log)?;
            }
            Err(mut unread) => {
                if self.has_pasted_turn {
                    unread.play_down();
                }
                self.found.damage.push(unread);
            }
        }
        Ok(())
    }

    /// A zip that cannot be opened may be a mere attachment, so it does not refuse the file.
    fn zip(&mut self, zip: &[u8], subject: &str, depth: usize) -> Result<()> {
        within_depth(depth)?;
        match self.zips.open(zip) {
            Ok(files) => files.iter().try_for_each(|(name, bytes)| {
                self.has_pasted_turn = false;
                self.attachment(bytes, name, depth).map(drop)
            }),
            Err(trouble) => {
                let mut unread = ZIP.unread(subject, zip);
                unread.failure.reason = format!("{subject} {} that {trouble}", ZIP.noun);
                self.found.damage.push(unread);
                Ok(())
            }
        }
    }

    /// Whether it is a log itself.
    fn attachment(&mut self, file: &[u8], name: &str, depth: usize) -> Result<bool> {
        if is_log(file) {
            self.has_attached_log = true;
            return self.log(file.to_vec()).map(|()| true);
        }
        let is_named_so = mentions_a_log(name.as_bytes()) && !is_resource_fork(file);
        if !self.file(file, name, depth + 1)? && is_named_so {
            let failure = Failure::new(format!("{name:.80} is not a pbem log"))
                .hint("If it should be one, it was damaged on the way. Ask for it again.");
            self.found.damage.push(Unread::new(Hides::ATurn, failure));
        }
        Ok(false)
    }

    fn log(&mut self, log: Vec<u8>) -> Result<()> {
        let game = Skim::of(&log).map(|skim| skim.game);
        self.loose.extend(game);
        self.games.extend(game);
        self.found.logs.push(log);
        within(self.games.len(), MOST_GAMES, "100 games")
    }

    fn message(&mut self, bytes: &[u8], depth: usize) -> Result<()> {
        let outer = std::mem::take(&mut self.loose);
        (self.has_mail, self.has_pasted_turn) = (true, false);
        let message = self.part(bytes, depth)?;
        for game in std::mem::replace(&mut self.loose, outer) {
            self.found.envelopes.entry(game).or_insert_with(|| message.envelope());
        }
        Ok(())
    }

    fn part<'a>(&mut self, bytes: &'a [u8], depth: usize) -> Result<Part<'a>> {
        within_depth(depth)?;
        self.measure(bytes)?;
        let part = Part::parse(bytes);
        self.count_parts(1 + (part.head_length() >> 10))?;
        let Some((parts, whole)) = part.parts(MOST_PARTS) else {
            return self.leaf(&part, depth).map(|()| part);
        };
        if !whole {
            let failure = Failure::new("this mail was damaged on the way: it is cut short")
                .hint("This accuses nobody. Save it again, or ask for it again.");
            self.found.damage.push(Unread::new(Hides::ATurn, failure));
        }
        for inner in parts {
            self.part(inner, depth + 1)?;
        }
        Ok(part)
    }

    fn count_parts(&mut self, more: usize) -> Result<()> {
        self.parts += more;
        within(self.parts, MOST_PARTS, "10,000 parts")
    }

    fn measure(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes += bytes.len();
        within(self.bytes, MOST_BYTES, "256 MiB, counting each level of it")?;
        self.lines += lines(bytes).take(MOST_LINES + 1).count();
        within(self.lines, MOST_LINES, "5 million lines, counting each level of it")
    }

    fn leaf(&mut self, part: &Part, depth: usize) -> Result<()> {
        // The board, or a signature's logo.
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
        if ["pkcs7-mime", "x-pkcs7-mime"].iter().any(|kind| part.is("application", kind)) {
            self.found.damage.push(ENCRYPTED.unread("it has", &[]));
            return Ok(());
        }
        // Converting can treble it, and would spoil a zip that is labelled as text.
        let is_text = bytes.len() <= LARGEST_PASTE && Container::of(&bytes, name).is_none();
        let converted = is_text.then(|| part.in_utf8(&bytes)).flatten();
        let text = converted.as_deref().unwrap_or(&bytes);
        if name.is_empty() && is_text && is_signed_off(text) {
            self.text(&decode(text))?;
        } else if !self.attachment(text, name, depth)? && !name.is_empty() {
            self.found.files.push((name.to_owned(), bytes.to_vec()));
        }
        if is_text && part.is("text", "html") && !self.has_pasted_turn {
            self.pasted_logs(text_of_html(&String::from_utf8_lossy(text)).as_bytes())?;
        }
        Ok(())
    }
}

/// Whether the text is a log with something else below it.
fn is_signed_off(text: &[u8]) -> bool {
    is_log(text) && Skim::of(text).is_some_and(|skim| skim.head.is_none())
}

fn within_depth(depth: usize) -> Result<()> {
    match depth > DEEPEST {
        true => Err(past(&format!("is nested past the limit of {DEEPEST} levels"))),
        false => Ok(()),
    }
}

fn within(count: usize, most: usize, limit: &str) -> Result<()> {
    if count > most { Err(past(&format!("is past the limit of {limit}"))) } else { Ok(()) }
}

fn past(how: &str) -> Failure {
    Failure::new(format!("it {how}")).hint("Save the latest turn by itself.")
}

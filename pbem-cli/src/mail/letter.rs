//! A turn as a mail message. All of it comes from the public view, since everyone gets the same.

use mail_builder::MessageBuilder;
use mail_builder::headers::address::Address as Named;
use mail_builder::headers::raw::Raw;
use mail_builder::mime::MimePart;
use pbem_core::{Awaited, Game, Hash, Log, Replay, Viewer};

use super::carrier::ENCLOSURE;
use super::{Address, block, snapshot};
use crate::console::inert;
use crate::failure::{Failure, Result};
use crate::home::{Home, Sitting, enclosure_name};
use crate::report::{position, standing, story};

/// These let `fetch` pass over a message that it has no need of, without downloading it.
pub(super) const GAME_HEADER: &str = "X-Pbem-Game";
pub(super) const HEAD_HEADER: &str = "X-Pbem-Head";
pub(super) const FILES_HEADER: &str = "X-Pbem-Files";
pub(super) const TAG: &str = "[pbem]";

/// Base64 adds a third, and the strictest usual limit is 10 MB.
pub const MOST_ATTACHED: usize = 7_000_000;
/// Gmail clips a body near 102 KB.
const LONGEST_ACCOUNT: usize = 40_000;
const BINARY: &str = "application/octet-stream";

/// What is particular to one message.
#[derive(Clone, Copy, Default)]
pub struct Letter {
    /// The first event to tell of, and to carry if the whole log is too large.
    pub from: Option<usize>,
    /// For a mail program to open and send.
    pub draft: bool,
    /// Sent once already. Mailboxes drop a second message with the same id.
    pub again: bool,
    /// Sent with nobody at the keyboard.
    pub automatic: bool,
}

pub struct Written {
    pub bytes: Vec<u8>,
    /// What the sender should know.
    pub notes: Vec<String>,
}

/// Where the player's latest run of events starts: what he has added to the log as he got it.
pub fn first_own(game: &Sitting) -> usize {
    let entries = game.log.entries();
    let end = entries.iter().rposition(|entry| entry.by == game.record.seat).unwrap_or(0);
    entries[..end].iter().rposition(|entry| entry.by != game.record.seat).map_or(0, |at| at + 1)
}

/// The first event that pasted text must carry. Someone who has yet to join needs them all.
pub fn first_new(game: &Sitting) -> usize {
    if unjoined(game.log.game()).is_empty() { first_own(game) } else { 0 }
}

fn unjoined(game: &Game) -> Vec<&str> {
    game.seats().iter().filter(|seat| !seat.joined).map(|seat| seat.name.as_str()).collect()
}

impl Letter {
    pub fn write(self, home: &Home, game: &Sitting, me: Option<&Address>) -> Result<Written> {
        let from = self.from.unwrap_or(first_own(game));
        let (name, log) = attached_log(game, self.from.unwrap_or(first_new(game)));
        let picture = game.log.game().picture(&Viewer::default());
        let picture = picture.and_then(|svg| snapshot::png(&svg));
        let room = MOST_ATTACHED.saturating_sub(log.len());
        let (files, notes) = enclosures(home, game, from, room);
        let text = words(game, from, &name, &notes)?;

        let mut message = self.headers(home, game, me)?;
        if !files.is_empty() {
            message = message.header(FILES_HEADER, Raw::new(files.len().to_string()));
        }
        let mut parts = vec![body(text, picture), MimePart::new(BINARY, log).attachment(name)];
        parts.extend(files);
        let bytes = message.body(MimePart::new("multipart/mixed", parts)).write_to_vec();
        Ok(Written { bytes: bytes.map_err(|error| Failure::new(error.to_string()))?, notes })
    }

    fn headers(
        self,
        home: &Home,
        game: &Sitting,
        me: Option<&Address>,
    ) -> Result<MessageBuilder<'static>> {
        let (log, seat) = (&game.log, &game.record.seat);
        let (id, now) = (log.game().id(), home.now(log.entries().len()));
        // Each address is shown under its seat's name, which is how a joiner learns them.
        let named = |seat: &str, address: &Address| {
            Named::new_address(Some(seat.to_owned()), address.to_string())
        };
        let addresses = home.addresses(&game.name)?;
        let others = addresses.iter().filter(|(other, _)| *other != seat);
        let to: Vec<_> = others.map(|(seat, address)| named(seat, address)).collect();
        let own_id = message_id(log.head());
        let mut message = MessageBuilder::new()
            .subject(subject(log.game()))
            .date(now)
            .message_id(if self.again { format!("{seat}.{now}.{own_id}") } else { own_id })
            .header(GAME_HEADER, Raw::new(id.to_string()))
            .header(HEAD_HEADER, Raw::new(log.head().to_string()));
        if let Some(me) = me.or(addresses.get(seat)) {
            message = message.from(named(seat, me));
        }
        if !to.is_empty() {
            message = message.to(to);
        }
        if log.head() != id || self.again {
            let answered = log.entries()[first_own(game).saturating_sub(1)].id;
            let mut thread = vec![message_id(id), message_id(answered)];
            thread.dedup();
            message = message.in_reply_to(message_id(answered)).references(thread);
        }
        if self.draft {
            message = message.header("X-Unsent", Raw::new("1"));
        }
        if self.automatic {
            message = message.header("Auto-Submitted", Raw::new("auto-generated"));
        }
        Ok(message)
    }
}

/// Follows from the log alone, so every player can name the message that he answers.
fn message_id(head: Hash) -> String {
    format!("{head:.32}@pbem.invalid")
}

/// What changes is in brackets at the front, which mail programs ignore when they thread by subject.
fn subject(game: &Game) -> String {
    let next = game.next().unwrap_or_default();
    let whose = match game.awaited() {
        Awaited::Nothing => "game over".to_owned(),
        Awaited::Join => format!("{next} to join"),
        Awaited::Dice { .. } => format!("{next} to roll"),
        Awaited::Reply { .. } => format!("{next} to reply"),
        _ => format!("{next} to move"),
    };
    // A title that spelled an encoded word would be decoded by the reader, line breaks and all.
    format!("{TAG} [{whose}] {:.120}", inert(game.title()).replace("=?", "= ?"))
}

fn attached_log(game: &Sitting, from: usize) -> (String, Vec<u8>) {
    let (stem, text) = (game.file_stem(), game.log.text());
    match text.len() > MOST_ATTACHED {
        true => (format!("{stem}.pbem.txt"), block::write(&game.log, from).into_bytes()),
        false => (format!("{stem}.pbem"), text.into_bytes()),
    }
}

/// The files that this turn attaches, and a sentence for each that cannot go.
fn enclosures(
    home: &Home,
    game: &Sitting,
    from: usize,
    mut room: usize,
) -> (Vec<MimePart<'static>>, Vec<String>) {
    let (mut parts, mut notes) = (Vec::new(), Vec::new());
    for (_, file) in game.log.attachments().filter(|(entry, _)| entry.seq >= from) {
        let name = enclosure_name(&file.name);
        match home.enclosure(&game.name, &file, room) {
            Some(bytes) => {
                room -= bytes.len();
                let part = MimePart::new(BINARY, bytes).attachment(name);
                parts.push(part.header("Content-Description", Raw::new(ENCLOSURE)));
            }
            None => notes.push(format!(
                "{name} is not in the mail, which takes 7 MB at most, and must be passed on another way."
            )),
        }
    }
    (parts, notes)
}

fn words(game: &Sitting, from: usize, file: &str, notes: &[String]) -> Result<String> {
    let (played, seat) = (game.log.game(), &game.record.seat);
    let mut lines = vec![format!("\"{:.200}\": {}", played.title(), standing::state(played))];
    let waiting = unjoined(played);
    if !waiting.is_empty() {
        lines.extend(invitation(played, seat, &waiting, file));
    }
    lines.extend([String::new(), "What happened:".to_owned()]);
    lines.extend(account(&game.log, from)?);
    lines.extend(notes.iter().flat_map(|note| [String::new(), note.clone()]));
    lines.extend([
        String::new(),
        format!("Players: run `pbem fetch`, or save the attachment and run `pbem receive {file}`."),
        "That checks every signature and roll. The words in this mail are only a summary."
            .to_owned(),
    ]);
    Ok(lines.iter().map(|line| inert(line) + "\n").collect())
}

fn invitation(game: &Game, sender: &str, waiting: &[&str], file: &str) -> Vec<String> {
    let seat = if let [only] = waiting { only } else { "YOURSEAT" };
    let source = match env!("CARGO_PKG_REPOSITORY") {
        "" => format!("Ask {sender} for a copy"),
        address => format!("It is at {address}"),
    };
    let text = format!(
        "
For {}: you are invited to a wargame by email.

It is played with pbem, a free program that rolls dice nobody can rig and
keeps secrets nobody can read. It needs no account and no server.

  1. Get pbem. {source}.
  2. Save the attached file, open a terminal in that folder, and run:
       pbem join {file} --me {seat}
     If you save this whole mail and name that instead, pbem also learns
     everyone's address.
  3. Seats join in order. When the subject names you, run:
       pbem send
     Reply to all, with the file that it writes attached.

After that, `pbem status` always says what to do next. If you would like pbem
to send and fetch the mail itself, run `pbem mail setup YOUR@ADDRESS`.
",
        waiting.join(", ")
    );
    let seats = ["Seats, with their keys' fingerprints:".to_owned()];
    let about = position::heading(game).into_iter().chain(seats).chain(position::seats(game));
    text.split('\n').map(str::to_owned).chain(about).collect()
}

fn account(log: &Log, from: usize) -> Result<Vec<String>> {
    // A stored game keeps the words only for what followed the player's last turn.
    let mut lines = match log.entries()[from].lines.is_empty() {
        true => {
            let told = Replay::default().telling_from(from).read(log.text().as_bytes())?;
            story::numbered(&told.entries()[from..])
        }
        false => story::numbered(&log.entries()[from..]),
    };
    let mut length = 0;
    let too_long = lines.iter().position(|line| {
        length += line.len();
        length > LONGEST_ACCOUNT
    });
    if let Some(at) = too_long {
        lines.truncate(at);
        lines.push("  The rest is too long for a mail: pbem shows it all.".to_owned());
    }
    Ok(lines)
}

fn body(text: String, picture: Option<Vec<u8>>) -> MimePart<'static> {
    const PICTURE: &str = "board@pbem.invalid";
    let Some(picture) = picture else { return MimePart::new("text/plain", text) };
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (heading, rest) = escaped.split_once('\n').unwrap_or_default();
    let html = format!(
        "<p><b>{heading}</b></p>\n<p><img src=\"cid:{PICTURE}\" alt=\"The board\" style=\"max-width:100%\"></p>\n\
         <pre style=\"white-space:pre-wrap\">{rest}</pre>\n"
    );
    let picture = MimePart::new("image/png", picture).inline().cid(PICTURE);
    let page = MimePart::new("multipart/related", vec![MimePart::new("text/html", html), picture]);
    MimePart::new("multipart/alternative", vec![MimePart::new("text/plain", text), page])
}

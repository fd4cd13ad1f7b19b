//! A turn as a mail message. All of it comes from the public view, since everyone gets the same.

use mail_builder::MessageBuilder;
use mail_builder::headers::address::Address as Named;
use mail_builder::headers::content_type::ContentType;
use mail_builder::headers::raw::Raw;
use mail_builder::mime::MimePart;
use pbem_core::{Hash, Viewer};

use super::block;
use super::walk::ENCLOSURE;
use super::wording::{subject, unjoined, words};
use crate::failure::{Failure, Result};
use crate::records::{Address, Home, MOST_ATTACHED, MyGame};
use crate::text::file_name;

/// These let `fetch` pass over a message that it has no need of, without downloading it.
pub const GAME_HEADER: &str = "X-Pbem-Game";
pub const HEAD_HEADER: &str = "X-Pbem-Head";
pub const FILES_HEADER: &str = "X-Pbem-Files";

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
    /// From a director, to a player who is late.
    pub is_reminder: bool,
}

pub struct Written {
    pub bytes: Vec<u8>,
    /// What the sender should know.
    pub notes: Vec<String>,
}

/// Where the player's latest run of events starts: what he has added to the log as he got it.
pub fn first_own(game: &MyGame) -> usize {
    let entries = game.log.entries();
    // A slip needs only the event that it was signed on.
    if game.own_slips().next().is_some()
        && game.log.last_by(&game.record.seat).is_none_or(|it| it.seq < game.record.sent)
    {
        return entries.len() - 1;
    }
    let end = entries.iter().rposition(|entry| entry.by == game.record.seat).unwrap_or(0);
    entries[..end].iter().rposition(|entry| entry.by != game.record.seat).map_or(0, |at| at + 1)
}

/// The first event that pasted text must carry. Someone who has yet to join needs them all.
pub fn first_new(game: &MyGame) -> usize {
    if unjoined(game.log.game()).is_empty() { first_own(game) } else { 0 }
}

impl Letter {
    pub fn write(self, home: &Home, game: &MyGame, me: Option<&Address>) -> Result<Written> {
        let from = self.from.unwrap_or(first_own(game));
        let (name, log) = attached_log(game, self.from.unwrap_or(first_new(game)));
        let room = MOST_ATTACHED.saturating_sub(log.len());
        let (files, notes) = enclosures(home, game, from, room);
        let reminder = if self.is_reminder {
            "The director reminds you that this game is waiting for you.\n\n"
        } else {
            ""
        };
        let (picture, words) = rayon::join(
            || home.host().draw(&game.log.game().picture(&Viewer::default())?),
            || words(home, game, from, self.again, &name, &notes),
        );
        let text = reminder.to_owned() + &words?;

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
        game: &MyGame,
        me: Option<&Address>,
    ) -> Result<MessageBuilder<'static>> {
        let (log, seat) = (&game.log, &game.record.seat);
        let (id, now) = (log.game().id(), home.now());
        // Each address is shown under its seat's name, which is how a joiner learns them.
        let named = |seat: &str, address: &Address| {
            Named::new_address(Some(seat.to_owned()), address.to_string())
        };
        let addresses = home.addresses(&game.name)?;
        let others = addresses.iter().filter(|(other, _)| game.writes_to(other));
        let to: Vec<_> = others.map(|(seat, address)| named(seat, address)).collect();
        let slip = game.own_slips().last().map(|slip| slip.id());
        let own_id = message_id(slip.unwrap_or(log.head()));
        let mut message = MessageBuilder::new()
            .subject(subject(log.game()))
            .date(now)
            .message_id(if self.again { format!("{seat}.{now}.{own_id}") } else { own_id })
            .header(GAME_HEADER, Raw::new(id.to_string()))
            .header(HEAD_HEADER, Raw::new(slip.unwrap_or(log.head()).to_string()));
        if let Some(me) = me.or(addresses.get(seat)) {
            message = message.from(named(seat, me));
        }
        if !to.is_empty() {
            message = message.to(to);
        }
        if log.head() != id || self.again || slip.is_some() {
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

fn attached_log(game: &MyGame, from: usize) -> (String, Vec<u8>) {
    let (stem, text) = (game.file_stem(), game.text_from(0));
    match text.len() > MOST_ATTACHED {
        true => (format!("{stem}.pbem.txt"), block::write(game, from).into_bytes()),
        false => (format!("{stem}.pbem"), text.into_bytes()),
    }
}

/// The files that this turn attaches, and a sentence for each that cannot go.
fn enclosures(
    home: &Home,
    game: &MyGame,
    from: usize,
    mut room: usize,
) -> (Vec<MimePart<'static>>, Vec<String>) {
    let (mut parts, mut notes) = (Vec::new(), Vec::new());
    for (_, file) in game.log.attachments().filter(|(entry, _)| entry.seq >= from) {
        let name = file_name(&file.name);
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

fn body(text: String, picture: Option<Vec<u8>>) -> MimePart<'static> {
    const PICTURE: &str = "board@pbem.invalid";
    let Some(picture) = picture else { return MimePart::new("text/plain", text) };
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (heading, rest) = escaped.split_once('\n').unwrap_or_default();
    let rest = rest.lines().map(|line| match line.starts_with("http") && line.contains("#turn=") {
        true => format!("<a href=\"{}\">Open this turn</a>\n", line.replace('"', "%22")),
        false => format!("{line}\n"),
    });
    let rest: String = rest.collect();
    let html = format!(
        "<p><b>{heading}</b></p>\n<p><img src=\"cid:{PICTURE}\" alt=\"The board\" style=\"max-width:100%\"></p>\n\
         <pre style=\"white-space:pre-wrap\">{rest}</pre>\n"
    );
    let picture = MimePart::new("image/png", picture).inline().cid(PICTURE);
    // RFC 2387 requires the type of the first part.
    let related = ContentType::new("multipart/related").attribute("type", "text/html");
    let page = MimePart::new(related, vec![MimePart::new("text/html", html), picture]);
    MimePart::new("multipart/alternative", vec![MimePart::new("text/plain", text), page])
}

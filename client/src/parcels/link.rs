//! Events in a link to the page. They are in its fragment, which a browser sends to no server.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::block::{Payload, payload, without_checksum};
use super::unread::{Hides, Unread};
use crate::failure::Failure;
use crate::records::MyGame;

const MARK: &str = "#turn=";
/// Outlook cuts a link at 8,192 characters.
pub const LONGEST: usize = 8000;
/// A longer log never packs so small.
const LONGEST_TEXT: usize = 32 * LONGEST;
/// A thread of mail may quote many, and the latest comes first.
pub(super) const MOST_READ: usize = 100;

/// The whole log if that fits, or else event `from` and all after it. `None` if that is too long too.
pub fn write(page: &str, game: &MyGame, from: usize) -> Option<String> {
    let texts = [0, from].into_iter().map(|from| game.text_from(from));
    let mut links = texts.filter(|text| text.len() <= LONGEST_TEXT).map(|text| {
        format!(
            "{page}{MARK}{}",
            BASE64_URL_SAFE_NO_PAD.encode(payload(game.record.game, text.as_bytes()))
        )
    });
    links.find(|link| link.len() <= LONGEST)
}

/// Mail is full of quoted and broken links, so damage is told only of a link that stands alone.
pub(super) fn payloads(text: &str) -> Vec<Payload> {
    let is_data = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let read = |data: &str| without_checksum(BASE64_URL_SAFE_NO_PAD.decode(data).ok()?);
    let mut found = Vec::new();
    for rest in text.split(MARK).skip(1).take(MOST_READ) {
        // A mail program may have broken it over lines, and quoted each.
        let rows =
            rest[..rest.len().min(2 * LONGEST)].lines().map(|row| row.trim_matches([' ', '>']));
        let mut data = String::new();
        for row in rows {
            let end = row.find(|c| !is_data(c));
            data += &row[..end.unwrap_or(row.len())];
            let payload = read(&data);
            if payload.is_some() || end.is_some() || row.is_empty() {
                found.extend(payload.map(Ok));
                break;
            }
        }
    }
    if found.is_empty() && text.split_whitespace().next().is_some_and(|first| first.contains(MARK))
    {
        let failure = Failure::new("the link was damaged on the way, or cut short").hint(
            "This accuses nobody. Use the file in the same mail, or ask for the turn as a file.",
        );
        found.push(Err(Unread::new(Hides::ATurn, failure)));
    }
    found
}

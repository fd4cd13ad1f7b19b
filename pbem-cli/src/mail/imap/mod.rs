//! Reading the player's mailbox. It is opened read-only, so nothing is marked, moved or deleted.

mod line;
mod wire;

use std::time::Duration;

use async_imap::imap_proto::{AttributeValue, MailboxDatum, Response, ResponseCode};

use self::line::Line;
use super::snag::{LONG_PATIENCE, PATIENCE, SHORT_PATIENCE, Snag};
use super::{Login, Settings};

pub struct Mailbox<'a> {
    line: Line<'a>,
    settings: &'a Settings,
    can_idle: bool,
}

/// A message, or as much of it as was asked for.
#[derive(Default)]
pub struct Fetched {
    pub uid: u32,
    pub size: u32,
    pub bytes: Vec<u8>,
}

impl<'a> Mailbox<'a> {
    pub fn open(login: &'a Login) -> Result<Self, Snag> {
        let mut line = Line::open(login)?;
        let can_idle = line.capabilities()?.contains("IDLE");
        Ok(Self { line, settings: &login.settings, can_idle })
    }

    /// Opens the folder afresh, and gives its UIDVALIDITY.
    pub fn examine(&mut self) -> Result<u32, Snag> {
        let mut validity = 0;
        let command = format!("EXAMINE {}", quoted(&utf7(self.settings.folder())));
        self.read(&command, PATIENCE, |response| {
            if let Response::Data { outcome, .. } = response
                && let Some(ResponseCode::UidValidity(value)) = outcome.code
            {
                validity = value;
            }
        })?;
        self.line.stirred = false;
        Ok(validity)
    }

    /// The messages past the UID `after` that meet `criteria`, oldest first.
    pub fn search(&mut self, after: u32, criteria: &str) -> Result<Vec<u32>, Snag> {
        let mut uids = Vec::new();
        let command = format!("UID SEARCH UID {}:* {criteria}", after.saturating_add(1));
        self.read(&command, LONG_PATIENCE, |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                // `n:*` includes the last message even when that is before `n`.
                uids.extend(found.iter().filter(|&&uid| uid > after));
            }
        })?;
        uids.sort_unstable();
        Ok(uids)
    }

    /// One `section` of each message, oldest first. The empty section is the whole message.
    pub fn fetch(&mut self, uids: &[u32], section: &str) -> Result<Vec<Fetched>, Snag> {
        let mut messages = Vec::new();
        for some in uids.chunks(200) {
            let set = some.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            let command = format!("UID FETCH {set} (UID RFC822.SIZE BODY.PEEK[{section}])");
            self.read(&command, LONG_PATIENCE, |response| {
                if let Response::Fetch(_, attributes) = response {
                    messages.extend(fetched(attributes).filter(|it| some.contains(&it.uid)));
                }
            })?;
        }
        messages.sort_by_key(|message| message.uid);
        Ok(messages)
    }

    /// Returns when mail may have come, or after `longest`. Without IDLE it just sleeps for `poll`.
    pub fn wait(&mut self, longest: Duration, poll: Duration) -> Result<(), Snag> {
        match (self.line.stirred, self.can_idle) {
            (true, _) => {}
            (false, true) => self.can_idle = self.line.idle(longest)?.is_ok(),
            (false, false) => std::thread::sleep(longest.min(poll)),
        }
        Ok(())
    }

    /// What the server wants the player to be told, such as that the mailbox is full. Each is given
    /// once.
    pub fn alerts(&mut self) -> Vec<String> {
        let server = &self.settings.imap.host;
        self.line.new_alerts().iter().map(|words| format!("{server} says: {words}")).collect()
    }

    pub fn close(mut self) {
        _ = self.line.command("LOGOUT", SHORT_PATIENCE, |_| {});
    }

    /// Insists on the server's OK: a refusal taken for an empty answer would pass over mail for good.
    fn read(
        &mut self,
        command: &str,
        patience: Duration,
        take: impl FnMut(&Response),
    ) -> Result<(), Snag> {
        let (server, folder) = (&self.settings.imap.host, self.settings.folder());
        self.line.command(command, patience, take)?.map_err(|words| {
            Snag::passing(format!("{server} would not read the folder {folder}: {words}"))
        })
    }
}

fn fetched(attributes: &[AttributeValue]) -> Option<Fetched> {
    let (mut message, mut body) = (Fetched::default(), None);
    for attribute in attributes {
        match attribute {
            AttributeValue::Uid(uid) => message.uid = *uid,
            AttributeValue::Rfc822Size(size) => message.size = *size,
            AttributeValue::BodySection { data, .. } => {
                body = Some(data.as_deref().unwrap_or_default().to_vec())
            }
            _ => {}
        }
    }
    Some(Fetched { bytes: body?, ..message })
}

fn is_printable(c: char) -> bool {
    matches!(c, ' '..='~')
}

/// `text` must be printable ASCII.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A folder's name as RFC 3501, section 5.1.3, spells it.
fn utf7(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let spell = |run: &[char]| {
        let text: String = run.iter().collect();
        if is_printable(run[0]) {
            return text.replace('&', "&-");
        }
        let units: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", data_encoding::BASE64_NOPAD.encode(&units).replace('/', ","))
    };
    letters.chunk_by(|a, b| is_printable(*a) == is_printable(*b)).map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_spelled_as_in_the_rfc_and_stays_one_word() {
        assert_eq!(utf7("~peter/mail/台北/日本語"), "~peter/mail/&U,BTFw-/&ZeVnLIqe-");
        assert_eq!(quoted(&utf7("\"D&D\"\\\r\n")), r#""\"D&-D\"\\&AA0ACg-""#);
    }
}

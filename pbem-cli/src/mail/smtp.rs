//! Handing messages to the player's outgoing server (RFC 5321).
//!
//! The usual library for this, lettre, cannot be given the certificate check of [`super::trust`].

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use pbem_client::failure::Failure;
use pbem_client::records::Address;
use zeroize::Zeroizing;

use super::error::{LONG_PATIENCE, MailError, PATIENCE, SHORT_PATIENCE};
use super::login::{Login, scrubbed};
use super::server::Security;
use super::wire::Wire;

/// RFC 5321's limit, with the line end.
const LONGEST_COMMAND: usize = 512;
/// The computer's name would end up in every recipient's headers.
const HELLO: &str = "EHLO [127.0.0.1]";

pub struct Smtp<'a> {
    wire: Wire<'a>,
    login: &'a Login,
    password: Zeroizing<String>,
}

/// What became of one message.
#[derive(Default)]
pub struct Recipients {
    pub reached: Vec<Address>,
    /// To be tried again later, with the server's reasons.
    pub deferred: Vec<String>,
    /// For good, with the server's reasons.
    pub refused: Vec<String>,
}

struct SmtpReply {
    code: u16,
    lines: Vec<String>,
}

impl SmtpReply {
    /// Whether this answer to EHLO names the extension, and this word with it.
    fn offers(&self, extension: &str, word: &str) -> bool {
        self.lines
            .iter()
            .skip(1)
            .map(|line| line.to_ascii_uppercase())
            .any(|line| line.starts_with(extension) && line.split([' ', '=']).any(|it| it == word))
    }
}

impl<'a> Smtp<'a> {
    pub fn open(login: &'a Login) -> Result<Self, MailError> {
        let (server, password) = (&login.settings.smtp, login.password()?);
        let mut smtp = Self { wire: Wire::connect(server, &login.settings)?, login, password };
        let greeting = smtp.hear(PATIENCE)?;
        if greeting.code != 220 {
            return Err(MailError::connection(server, &smtp.words(&greeting)));
        }
        let mut hello = smtp.insist(HELLO, 250)?;
        if server.security == Security::StartTls {
            if !hello.offers("STARTTLS", "STARTTLS") {
                return Err(MailError::unencrypted(server));
            }
            smtp.insist("STARTTLS", 220)?;
            smtp.wire.encrypt(&login.settings)?;
            hello = smtp.insist(HELLO, 250)?;
        }
        smtp.sign_in(&hello).map(|()| smtp)
    }

    fn sign_in(&mut self, hello: &SmtpReply) -> Result<(), MailError> {
        let (login, server) = (self.login, self.wire.server);
        let user = login.settings.user();
        let (mechanism, response) = login.sasl(user, &self.password);
        let (command, answers) = if hello.offers("AUTH", mechanism) {
            // RFC 4954: a response as long as most tokens must wait for its prompt.
            match Zeroizing::new(format!("AUTH {mechanism} {}", *response)) {
                whole if whole.len() + 2 <= LONGEST_COMMAND => (whole, Vec::new()),
                _ => (format!("AUTH {mechanism}").into(), vec![response]),
            }
        } else if !login.settings.oauth && hello.offers("AUTH", "LOGIN") {
            let answers = [user, &self.password].map(|it| BASE64.encode(it.as_bytes()).into());
            ("AUTH LOGIN".to_owned().into(), answers.into())
        } else if server.security == Security::Plain {
            // A relay on this computer may want no login at all.
            return Ok(());
        } else {
            return Err(login.not_offered(server, user));
        };
        let mut reply = self.command(&command)?;
        // A refused token comes back as one more prompt, which wants an empty line.
        for answer in answers.iter().map(|it| it.as_str()).chain([""]) {
            if reply.code == 334 {
                reply = self.command(answer)?;
            }
        }
        match reply.code {
            code @ 400..500 => Err(MailError::busy(server, &code.to_string())),
            code @ 500.. => Err(login.rejected(server, user, &format!(" ({code})"))),
            _ => self.expect(&reply, 235),
        }
    }

    /// One dead address or full mailbox must not stop a game for seven, so the others still get the
    /// message.
    pub fn send(&mut self, to: &[Address], message: &[u8]) -> Result<Recipients, MailError> {
        self.insist(&format!("MAIL FROM:<{}>", self.login.settings.address), 250)?;
        let mut recipients = Recipients::default();
        for address in to.iter().cloned() {
            let reply = self.command(&format!("RCPT TO:<{address}>"))?;
            let missed = format!("{address} ({})", self.words(&reply));
            match reply.code {
                200..300 => recipients.reached.push(address),
                // With 421 the server hangs up.
                400..500 if reply.code != 421 => recipients.deferred.push(missed),
                500.. => recipients.refused.push(missed),
                _ => self.expect(&reply, 250)?,
            }
        }
        if recipients.reached.is_empty() {
            return self.insist("RSET", 250).map(|_| recipients);
        }
        self.insist("DATA", 354)?;
        let receipt = self.wire.say(dotted(message)).and_then(|()| self.hear(LONG_PATIENCE));
        let receipt = receipt.map_err(|_| {
            MailError::passing(format!(
                "the connection to {} dropped before it confirmed the message, which may have gone all the same",
                self.wire.server.host
            ))
        })?;
        self.expect(&receipt, 250).map(|()| recipients)
    }

    fn insist(&mut self, command: &str, due: u16) -> Result<SmtpReply, MailError> {
        let reply = self.command(command)?;
        self.expect(&reply, due).map(|()| reply)
    }

    fn expect(&self, reply: &SmtpReply, due: u16) -> Result<(), MailError> {
        let (server, words) = (self.wire.server, self.words(reply));
        Err(match reply.code {
            code if code == due => return Ok(()),
            400..500 => MailError::passing(format!(
                "{} cannot take the message just now: {words}",
                server.host
            )),
            500.. => Failure::new(format!("{} refused the message: {words}", server.host)).into(),
            code => {
                MailError::connection(server, &format!("it answered {code} where {due} was due"))
            }
        })
    }

    fn words(&self, reply: &SmtpReply) -> String {
        scrubbed(format!("{} {}", reply.code, reply.lines.join(" ")), &self.password)
    }

    fn command(&mut self, command: &str) -> Result<SmtpReply, MailError> {
        self.wire.say(command)?;
        self.hear(PATIENCE)
    }

    /// Each line starts with the code, and a hyphen after it means that another follows.
    fn hear(&mut self, patience: Duration) -> Result<SmtpReply, MailError> {
        let (deadline, server) = (Instant::now() + patience, self.wire.server);
        let mut lines = Vec::new();
        loop {
            let Some(end) = self.wire.heard.iter().position(|&byte| byte == b'\n') else {
                match self.wire.listen(deadline)? {
                    true => continue,
                    false => return Err(MailError::silence(server)),
                }
            };
            let line: Vec<u8> = self.wire.heard.drain(..=end).collect();
            let line = String::from_utf8_lossy(line.trim_ascii_end());
            let code = line.get(..3).and_then(|code| code.parse().ok());
            let code =
                code.ok_or_else(|| MailError::connection(server, "its answer is not SMTP"))?;
            lines.push(line.get(4..).unwrap_or_default().to_owned());
            if line.get(3..4) != Some("-") {
                return Ok(SmtpReply { code, lines });
            }
        }
    }
}

/// RFC 5321 wants a QUIT even after an error.
impl Drop for Smtp<'_> {
    fn drop(&mut self) {
        _ = self.wire.say("QUIT").and_then(|()| self.hear(SHORT_PATIENCE));
    }
}

/// A lone dot ends the message, so one that starts a line is doubled.
fn dotted(message: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(message.len());
    for line in message.split_inclusive(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        text.extend(line.starts_with(b".").then_some(b'.'));
        text.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
        text.extend_from_slice(b"\r\n");
    }
    text.push(b'.');
    text
}

#[cfg(test)]
mod tests {
    /// RFC 5321, sections 2.3.8 and 4.5.2.
    #[test]
    fn no_line_of_a_message_ends_it() {
        assert_eq!(super::dotted(b".a\r\n.\n\r\nb."), b"..a\r\n..\r\n\r\nb.\r\n.");
    }
}

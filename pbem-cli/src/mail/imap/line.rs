//! Talking IMAP4rev1: the greeting, signing in, and a command with its answer.
//!
//! The library only parses here. Its own commands take a refusal or a dropped line for an empty
//! answer, and cannot ask what a server offers before they give it the password.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::time::Duration;

use async_imap::Client;
use async_imap::imap_proto::{Capability, MailboxDatum, Response, ResponseCode, Status};
use tokio::io::AsyncWriteExt;
use tokio::runtime::Runtime;
use tokio::time::{Instant, timeout_at};
use zeroize::Zeroizing;

use super::wire::{self, Wire};
use super::{is_printable, quoted};
use crate::mail::Server;
use crate::mail::login::{Login, scrubbed};
use crate::mail::server::Security;
use crate::mail::snag::{PATIENCE, Snag};

/// The server's OK, or the words of its refusal without the password.
pub type Answer = Result<(), String>;

pub struct Line<'a> {
    client: Client<Box<dyn Wire>>,
    runtime: Runtime,
    server: &'a Server,
    password: Zeroizing<String>,
    commands: u64,
    alerts: Vec<String>,
    alerts_told: usize,
    /// Whether the server has announced mail.
    pub stirred: bool,
}

/// What a response means for the command under way.
enum Heard {
    /// The server waits for more of it.
    Prompt,
    End(Answer),
    Other,
}

impl<'a> Line<'a> {
    /// Connects and signs in.
    pub fn open(login: &'a Login) -> Result<Self, Snag> {
        let (settings, password) = (&login.settings, login.password()?);
        let server = &settings.imap;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Snag::passing(error.to_string()))?;
        let client = Client::new(patiently(&runtime, server, wire::connect(settings))??);
        let (commands, alerts, alerts_told, stirred) = Default::default();
        let mut line =
            Self { client, runtime, server, password, commands, alerts, alerts_told, stirred };
        let signed_in = line.greeting()?;
        if server.security == Security::StartTls {
            // STARTTLS is not allowed once signed in, so such a greeting would leave the line bare.
            if signed_in || line.command("STARTTLS", PATIENCE, |_| {})?.is_err() {
                return Err(Snag::unencrypted(server));
            }
            // A new client, so that nothing read before the handshake is believed after it.
            let encrypting = wire::encrypt(line.client.into_inner(), settings);
            line.client = Client::new(patiently(&line.runtime, server, encrypting)??);
            line.alerts.clear();
        }
        if !signed_in {
            line.sign_in(login)?;
        }
        Ok(line)
    }

    /// Whether the server needs no login, as a local bridge may not.
    fn greeting(&mut self) -> Result<bool, Snag> {
        let mut signed_in = None;
        let heard = self.hear(Instant::now() + PATIENCE, |response| match response {
            Response::Data { status: Status::Ok, .. } => signed_in = Some(false),
            Response::Data { status: Status::PreAuth, .. } => signed_in = Some(true),
            _ => {}
        })?;
        heard.ok_or_else(|| Snag::silence(self.server))?;
        signed_in.ok_or_else(|| Snag::connection(self.server, "it is turning callers away"))
    }

    fn sign_in(&mut self, login: &Login) -> Result<(), Snag> {
        let (user, offered) = (login.settings.user(), self.capabilities()?);
        let (mechanism, response) = login.sasl(&self.password);
        let can_be_quoted = user.chars().chain(self.password.chars()).all(is_printable);
        let answer = if !login.settings.oauth && can_be_quoted && !offered.contains("LOGINDISABLED")
        {
            let command = format!("LOGIN {} {}", quoted(user), quoted(&self.password));
            self.command(&Zeroizing::new(command), PATIENCE, |_| {})?
        } else if offered.contains(&format!("AUTH={mechanism}")) {
            self.exchange(&format!("AUTHENTICATE {mechanism}"), &response, PATIENCE, |_| {})?
        } else {
            return Err(login.not_offered(self.server));
        };
        answer.map_err(|words| {
            // RFC 5530's codes for a refusal that is not the password's fault.
            if ["[UNAVAILABLE]", "[INUSE]", "[LIMIT]"].iter().any(|code| words.contains(code)) {
                let host = &self.server.host;
                return Snag::passing(format!("{host} cannot check your login just now"));
            }
            let alerts: String = self.alerts.iter().map(|words| format!(" ({words})")).collect();
            login.rejected(self.server, &alerts)
        })
    }

    /// In upper case. They change on encrypting and on signing in.
    pub fn capabilities(&mut self) -> Result<BTreeSet<String>, Snag> {
        let mut names = BTreeSet::new();
        let name = |capability: &Capability| match capability {
            Capability::Imap4rev1 => None,
            Capability::Auth(mechanism) => Some(format!("AUTH={}", mechanism.to_uppercase())),
            Capability::Atom(name) => Some(name.to_uppercase()),
        };
        let answer = self.command("CAPABILITY", PATIENCE, |response| {
            if let Response::Capabilities(all) = response {
                names.extend(all.iter().filter_map(name));
            }
        })?;
        answer.map(|()| names).map_err(|words| Snag::connection(self.server, &words))
    }

    pub fn new_alerts(&mut self) -> &[String] {
        &self.alerts[std::mem::replace(&mut self.alerts_told, self.alerts.len())..]
    }

    /// Gives `take` all that the server says up to its answer.
    pub fn command(
        &mut self,
        command: &str,
        patience: Duration,
        take: impl FnMut(&Response),
    ) -> Result<Answer, Snag> {
        self.exchange(command, "", patience, take)
    }

    /// The first prompt gets `more`. A second is a refusal, which wants an empty line.
    fn exchange(
        &mut self,
        command: &str,
        mut more: &str,
        patience: Duration,
        mut take: impl FnMut(&Response),
    ) -> Result<Answer, Snag> {
        let deadline = Instant::now() + patience;
        self.begin(command)?;
        loop {
            match self.hear(deadline, &mut take)?.ok_or_else(|| Snag::silence(self.server))? {
                Heard::Prompt => self.say(std::mem::take(&mut more))?,
                Heard::End(answer) => return Ok(answer),
                Heard::Other => {}
            }
        }
    }

    /// RFC 2177: listens until mail is announced, or for `longest`.
    pub fn idle(&mut self, longest: Duration) -> Result<Answer, Snag> {
        let until = Instant::now() + longest;
        self.begin("IDLE")?;
        let (mut idling, mut timed_out) = (false, false);
        loop {
            let enough = timed_out || self.stirred;
            if enough && std::mem::take(&mut idling) {
                self.say("DONE")?;
            }
            match self.hear(if enough { until + PATIENCE } else { until }, |_| {})? {
                None if enough => return Err(Snag::silence(self.server)),
                None => timed_out = true,
                Some(Heard::Prompt) => idling = true,
                Some(Heard::End(answer)) => return Ok(answer),
                Some(Heard::Other) => {}
            }
        }
    }

    fn tag(&self) -> String {
        format!("A{}", self.commands)
    }

    fn begin(&mut self, command: &str) -> Result<(), Snag> {
        self.commands += 1;
        self.say(&Zeroizing::new(format!("{} {command}", self.tag())))
    }

    fn say(&mut self, line: &str) -> Result<(), Snag> {
        let (wire, line) = (self.client.get_mut(), Zeroizing::new(format!("{line}\r\n")));
        let writing = async {
            wire.write_all(line.as_bytes()).await?;
            wire.flush().await
        };
        patiently(&self.runtime, self.server, writing)?.map_err(|error| broken(self.server, &error))
    }

    /// Reads one response. `None` if the deadline passes first.
    fn hear(
        &mut self,
        deadline: Instant,
        mut take: impl FnMut(&Response),
    ) -> Result<Option<Heard>, Snag> {
        let reading = async { timeout_at(deadline, self.client.read_response()).await };
        let Ok(read) = self.runtime.block_on(reading) else { return Ok(None) };
        let response = read.map_err(|error| broken(self.server, &error))?;
        let response =
            response.ok_or_else(|| Snag::connection(self.server, "the server closed it"))?;
        take(response.parsed());
        Ok(Some(self.note(response.parsed())))
    }

    /// A server may announce mail or raise an alert at any time.
    fn note(&mut self, response: &Response) -> Heard {
        self.stirred |= matches!(response, Response::MailboxData(MailboxDatum::Exists(_)));
        let outcome = match response {
            Response::Continue(_) => return Heard::Prompt,
            Response::Data { outcome, .. } | Response::Done { outcome, .. } => outcome,
            _ => return Heard::Other,
        };
        let words = scrubbed(outcome.information.as_deref().unwrap_or_default(), &self.password);
        if matches!(outcome.code, Some(ResponseCode::Alert)) && !self.alerts.contains(&words) {
            self.alerts.push(words.clone());
        }
        match response {
            Response::Done { tag, status, .. } if tag.0 == self.tag() => {
                Heard::End(if *status == Status::Ok { Ok(()) } else { Err(words) })
            }
            _ => Heard::Other,
        }
    }
}

fn patiently<T>(
    runtime: &Runtime,
    server: &Server,
    work: impl Future<Output = T>,
) -> Result<T, Snag> {
    let done = runtime.block_on(async { timeout_at(Instant::now() + PATIENCE, work).await });
    done.map_err(|_| Snag::silence(server))
}

/// The library's errors can quote whatever was on the wire, which may be private mail.
fn broken(server: &Server, error: &std::io::Error) -> Snag {
    match error.kind() {
        ErrorKind::Other => Snag::connection(server, "its answer is not IMAP4rev1"),
        kind => Snag::connection(server, &kind.to_string()),
    }
}

//! Reading the player's mailbox. It is opened read-only, so nothing is marked, moved or deleted.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_imap::error::Error;
use async_imap::imap_proto::{
    AttributeValue, Capability, MailboxDatum, RequestId, Response, ResponseCode, Status,
};
use async_imap::{Authenticator, Client, Session};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use zeroize::Zeroizing;

use super::login::{Login, PATIENCE, Snag, scrubbed};
use super::settings::{Security, Settings};
use crate::failure::Failure;

/// Time for the largest message on a slow line.
const DOWNLOAD: Duration = Duration::from_secs(600);

trait Wire: AsyncRead + AsyncWrite + Unpin + Send + Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + Debug> Wire for T {}

pub struct Mailbox<'a> {
    session: Session<Box<dyn Wire>>,
    runtime: Runtime,
    settings: &'a Settings,
    password: Zeroizing<String>,
    can_idle: bool,
    /// Whether the server has announced mail since the last `examine`.
    stirred: bool,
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
        let (settings, password) = (&login.settings, login.password()?);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Snag::passing(error.to_string()))?;
        let opening = async { sign_in(connect(settings).await?, login, &password).await };
        let session = runtime.block_on(async { timeout(PATIENCE, opening).await });
        let session =
            session.map_err(|_| Snag::connection(&settings.imap, "it does not answer"))??;
        let mut mailbox =
            Self { session, runtime, settings, password, can_idle: false, stirred: false };
        let mut can_idle = false;
        mailbox.command("CAPABILITY", PATIENCE, |response| {
            if let Response::Capabilities(all) = response {
                can_idle = all.iter().any(
                    |it| matches!(it, Capability::Atom(name) if name.eq_ignore_ascii_case("IDLE")),
                );
            }
        })?;
        Ok(Self { can_idle, ..mailbox })
    }

    /// Opens the folder afresh, and gives its UIDVALIDITY.
    pub fn examine(&mut self) -> Result<u32, Snag> {
        let folder = self.settings.folder();
        if !folder.chars().all(|c| c == ' ' || c.is_ascii_graphic() && !"\"\\".contains(c)) {
            return Err(Failure::new(format!("pbem cannot open a folder called `{folder}`"))
                .hint("Give the folder a name in plain letters.")
                .into());
        }
        let mut validity = 0;
        let command = format!("EXAMINE \"{}\"", folder.replace('&', "&-"));
        self.command(&command, PATIENCE, |response| {
            if let Response::Data { outcome, .. } = response
                && let Some(ResponseCode::UidValidity(value)) = outcome.code
            {
                validity = value;
            }
        })?;
        self.stirred = false;
        Ok(validity)
    }

    /// The messages past the UID `after` that meet `criteria`, oldest first.
    pub fn search(&mut self, after: u32, criteria: &str) -> Result<Vec<u32>, Snag> {
        let mut uids = Vec::new();
        let command = format!("UID SEARCH UID {}:* {criteria}", after.saturating_add(1));
        self.command(&command, DOWNLOAD, |response| {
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
            self.command(&command, DOWNLOAD, |response| {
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
        if self.stirred {
            return Ok(());
        }
        if !self.can_idle {
            std::thread::sleep(longest.min(poll));
            return Ok(());
        }
        let Self { session, runtime, can_idle, .. } = self;
        let idled = runtime.block_on(async {
            timeout(longest + PATIENCE, idle(session, Instant::now() + longest)).await
        });
        match idled {
            Ok(Err(Error::No(_))) => *can_idle = false,
            Ok(Err(error)) => return Err(self.snag(error)),
            Err(_) => return Err(Snag::connection(&self.settings.imap, "it does not answer")),
            Ok(Ok(())) => {}
        }
        Ok(())
    }

    pub fn close(mut self) {
        _ = self.command("LOGOUT", Duration::from_secs(2), |_| {});
    }

    /// The library's own `search` and `fetch` take a refusal or a dropped line for an empty answer,
    /// which would pass over mail for good. This insists on the server's OK.
    fn command(
        &mut self,
        command: &str,
        patience: Duration,
        mut take: impl FnMut(&Response),
    ) -> Result<(), Snag> {
        let Self { session, runtime, stirred, .. } = self;
        let exchange = async {
            let tag = session.run_command(command).await?;
            loop {
                let response = session.read_response().await?.ok_or(Error::ConnectionLost)?;
                *stirred |= announces_mail(response.parsed());
                match ending(response.parsed(), &tag) {
                    Some(ending) => return ending,
                    None => take(response.parsed()),
                }
            }
        };
        match runtime.block_on(async { timeout(patience, exchange).await }) {
            Ok(done) => done.map_err(|error| self.snag(error)),
            Err(_) => Err(Snag::connection(&self.settings.imap, "it does not answer")),
        }
    }

    fn snag(&self, error: Error) -> Snag {
        let (server, folder) = (&self.settings.imap, self.settings.folder());
        match error {
            Error::No(words) => Snag::passing(format!(
                "{} would not read the folder {folder}: {}",
                server.host,
                scrubbed(words, &self.password)
            )),
            error => Snag::connection(server, &cause(&error)),
        }
    }
}

/// The library's errors can quote whatever was on the wire, which may be private mail.
fn cause(error: &Error) -> String {
    match error {
        Error::Io(error) if error.kind() != std::io::ErrorKind::Other => error.kind().to_string(),
        Error::ConnectionLost => "the server closed it".to_owned(),
        _ => "its answer is not IMAP".to_owned(),
    }
}

fn announces_mail(response: &Response) -> bool {
    matches!(response, Response::MailboxData(MailboxDatum::Exists(_)))
}

fn ending(response: &Response, command: &RequestId) -> Option<Result<(), Error>> {
    match response {
        Response::Done { tag, status: Status::Ok, .. } if tag == command => Some(Ok(())),
        Response::Done { tag, outcome, .. } if tag == command => {
            Some(Err(Error::No(outcome.information.as_deref().unwrap_or_default().to_owned())))
        }
        _ => None,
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

async fn idle(session: &mut Session<Box<dyn Wire>>, until: Instant) -> Result<(), Error> {
    let tag = session.run_command("IDLE").await?;
    let (mut idling, mut enough, mut done) = (false, false, false);
    loop {
        if idling && enough && !done {
            session.run_command_untagged("DONE").await?;
            done = true;
        }
        let read = match enough {
            true => Ok(session.read_response().await),
            false => timeout_at(until, session.read_response()).await,
        };
        let Ok(response) = read else {
            enough = true;
            continue;
        };
        let response = response?.ok_or(Error::ConnectionLost)?;
        idling |= matches!(response.parsed(), Response::Continue { .. });
        enough |= announces_mail(response.parsed());
        if let Some(ending) = ending(response.parsed(), &tag) {
            return ending;
        }
    }
}

async fn connect(settings: &Settings) -> Result<Client<Box<dyn Wire>>, Snag> {
    let server = &settings.imap;
    let failed = |error: std::io::Error| Snag::connection(server, &error.to_string());
    let tcp = TcpStream::connect((server.host.as_str(), server.port)).await.map_err(failed)?;
    let mut wire: Box<dyn Wire> = Box::new(tcp);
    if server.security == Security::Tls {
        wire = encrypt(wire, settings).await?;
    }
    let mut client = Client::new(wire);
    let greeting = client.read_response().await.map_err(Error::Io);
    greeting
        .and_then(|greeting| greeting.ok_or(Error::ConnectionLost))
        .map_err(|error| Snag::connection(server, &cause(&error)))?;
    if server.security == Security::StartTls {
        client.run_command_and_check_ok("STARTTLS", None).await.map_err(|error| match error {
            Error::No(_) | Error::Bad(_) => Snag::unencrypted(server),
            error => Snag::connection(server, &cause(&error)),
        })?;
        // A new client, so that nothing read before the handshake is believed after it.
        client = Client::new(encrypt(client.into_inner(), settings).await?);
    }
    Ok(client)
}

async fn encrypt(wire: Box<dyn Wire>, settings: &Settings) -> Result<Box<dyn Wire>, Snag> {
    let failed =
        |error: &dyn std::error::Error| Snag::connection(&settings.imap, &error.to_string());
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots.add_parsable_certificates(settings.authorities()?);
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is quick to build anywhere"
    )]
    let config = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().map_err(|error| failed(&error))?;
    let config = config.with_root_certificates(roots).with_no_client_auth();
    let name = ServerName::try_from(settings.imap.host.clone()).map_err(|error| failed(&error))?;
    let tls = TlsConnector::from(Arc::new(config)).connect(name, wire).await;
    Ok(Box::new(tls.map_err(|error| failed(&error))?))
}

/// Says its piece once. A second challenge is a refusal, which wants an empty reply.
struct Sasl(String);

impl Authenticator for Sasl {
    type Response = String;

    fn process(&mut self, _: &[u8]) -> String {
        std::mem::take(&mut self.0)
    }
}

async fn sign_in(
    client: Client<Box<dyn Wire>>,
    login: &Login,
    password: &str,
) -> Result<Session<Box<dyn Wire>>, Snag> {
    let (user, server) = (login.settings.user(), &login.settings.imap);
    let session = if login.settings.oauth {
        let token = Sasl(format!("user={user}\x01auth=Bearer {password}\x01\x01"));
        client.authenticate("XOAUTH2", token).await
    } else if user.is_ascii() && password.is_ascii() {
        client.login(user, password).await
    } else {
        client.authenticate("PLAIN", Sasl(format!("\0{user}\0{password}"))).await
    };
    session.map_err(|(error, _)| match error {
        Error::No(words)
            if ["UNAVAILABLE", "INUSE", "LIMIT"].iter().any(|it| words.contains(it)) =>
        {
            Snag::passing(format!("{} cannot check your login just now", server.host))
        }
        Error::No(_) | Error::Bad(_) | Error::Validate(_) => login.rejected(server, ""),
        error => Snag::connection(server, &cause(&error)),
    })
}

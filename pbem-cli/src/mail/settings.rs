//! The player's mail account, as `mail/settings.toml` in his home describes it.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName};

use super::Address;
use super::providers::{self, ANY_PROVIDER, PROVIDERS};
use crate::failure::{Failure, Result};
use crate::home::{Home, files};
use crate::input;

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub address: Address,
    pub smtp: Server,
    pub imap: Server,
    /// The name to sign in with, if it is not the address.
    pub user: Option<String>,
    /// A command line that prints the password or token.
    pub password_command: Option<String>,
    /// Whether the password is an XOAUTH2 token.
    #[serde(default)]
    pub oauth: bool,
    /// A PEM file of certificate authorities to trust besides the system's.
    pub ca: Option<PathBuf>,
    /// Where game mail arrives, if it is not the inbox.
    pub folder: Option<String>,
    /// A later version's settings, or slips of the pen.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, toml::Value>,
}

impl Settings {
    pub fn new(address: Address, smtp: Server, imap: Server) -> Self {
        let (user, password_command, ca, folder, unknown) = Default::default();
        Self { address, smtp, imap, user, password_command, oauth: false, ca, folder, unknown }
    }

    /// The settings of the `provider` named, or else of the one that the address belongs to. Servers
    /// are never guessed, since a wrong guess would be given the password.
    pub fn for_address(address: Address, provider: Option<&str>) -> Result<Self> {
        let known = match provider {
            Some(name) => PROVIDERS.iter().find(|known| known.name.eq_ignore_ascii_case(name)),
            None => providers::of_domain(address.domain()),
        };
        let known = known.ok_or_else(|| {
            let names = PROVIDERS.map(|provider| provider.name).join(", ");
            Failure::new(format!("pbem does not know the servers of {}", provider.unwrap_or(address.domain())))
                .hint("Copy them from your mail program's settings: `--smtp smtp.example.org:465 --imap imap.example.org:993`.")
                .hint(format!("Or name who runs your mail, with `--provider`: {names}."))
        })?;
        let server = |text: &str| Server::try_from(text.to_owned()).map_err(Failure::new);
        let settings = Self::new(address, server(known.smtp)?, server(known.imap)?);
        Ok(Self { oauth: known.oauth, ..settings })
    }

    /// `None` until mail is set up.
    pub fn load(home: &Home) -> Result<Option<Self>> {
        let path = home.mail_settings_path();
        if !path.exists() {
            return Ok(None);
        }
        Self::parse(&input::read_text(&path)?).map(Some).map_err(|reason| {
            Failure::new(format!("{}{reason}", path.display()))
                .hint("Correct it, or write it afresh with `pbem mail setup ADDRESS`.")
        })
    }

    pub fn required(home: &Home) -> Result<Self> {
        Self::load(home)?.ok_or_else(|| {
            Failure::new("mail is not set up")
                .hint("Run `pbem mail setup YOUR@ADDRESS`. With no login, use `pbem send --eml` and `pbem receive`.")
        })
    }

    /// An error never quotes the file, where someone may have put a password.
    fn parse(text: &str) -> std::result::Result<Self, String> {
        // As copied from a web page or a chat. Line numbers stay as they were.
        let text = text.replace('\u{a0}', " ").replace("```", "#");
        let settings: Self = toml::from_str(&text).map_err(|error| {
            let start = error.span().map(|span| span.start).filter(|&start| start > 0);
            let before = start.and_then(|start| text.get(..start));
            let line = before.map(|text| format!(", line {}", text.matches('\n').count() + 1));
            let message = match error.message() {
                wrong if wrong.starts_with("invalid type") => "a value is of the wrong kind",
                message => message,
            };
            format!("{}: {message}", line.unwrap_or_default())
        })?;
        if settings.unknown.contains_key("password") {
            return Err(": pbem takes no `password` from a file, only a `password_command`".into());
        }
        Ok(settings)
    }

    pub fn store(&self, home: &Home) -> Result<()> {
        let text = toml::to_string(self).map_err(|error| Failure::new(error.to_string()))?;
        let _lock = home.lock()?;
        files::store(&home.mail_settings_path(), text.as_bytes())
    }

    pub fn forget(home: &Home) -> Result<()> {
        files::remove(&home.mail_settings_path())
    }

    pub fn user(&self) -> &str {
        self.user.as_deref().unwrap_or(self.address.as_str())
    }

    pub fn folder(&self) -> &str {
        self.folder.as_deref().unwrap_or("INBOX")
    }

    /// How to get a password that this account will take.
    pub fn advice(&self) -> &'static str {
        let by_server = PROVIDERS.iter().find(|known| known.smtp == self.smtp.to_string());
        match by_server.or(providers::of_domain(self.address.domain())) {
            Some(known) if known.oauth == self.oauth => known.advice,
            _ if self.oauth => {
                "An OAuth2 token soon expires, so name a command that renews it. With an app password, leave out `--oauth`."
            }
            _ => ANY_PROVIDER,
        }
    }

    pub(super) fn authorities(&self) -> Result<Vec<CertificateDer<'static>>> {
        let Some(path) = &self.ca else { return Ok(Vec::new()) };
        let text = input::read_text(path)?;
        let found: Vec<_> = CertificateDer::pem_slice_iter(text.as_bytes()).flatten().collect();
        if found.is_empty() {
            return Err(Failure::new(format!("{} holds no certificate", path.display()))
                .hint("`--ca` takes a PEM file, with a line BEGIN CERTIFICATE."));
        }
        Ok(found)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Security {
    Tls,
    StartTls,
    /// Only ever to this computer.
    Plain,
}

/// `HOST:PORT`, after `tls://`, `starttls://` or `plain://` where the port does not say which.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Server {
    pub(super) security: Security,
    pub(super) host: String,
    pub(super) port: u16,
}

impl TryFrom<String> for Server {
    type Error = String;

    fn try_from(typed: String) -> std::result::Result<Self, String> {
        let typed = typed.trim().trim_end_matches('/').to_ascii_lowercase();
        let (scheme, place) = typed.split_once("://").unwrap_or(("", &typed));
        let parsed = place.rsplit_once(':').and_then(|(host, port)| {
            let host = host.trim_matches(['[', ']']);
            ServerName::try_from(host).ok().and(Some(host).zip(port.parse().ok()))
        });
        let (host, port) =
            parsed.ok_or("a server is written as HOST:PORT, like smtp.example.org:465")?;
        let is_here = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let security = match (scheme, port) {
            ("starttls", _) | ("", 25 | 143 | 587) => Security::StartTls,
            ("tls" | "smtps" | "imaps" | "", _) => Security::Tls,
            ("plain", _) if is_here => Security::Plain,
            ("plain", _) => {
                return Err("plain text is allowed only to this computer (127.0.0.1); any other server needs TLS".into());
            }
            _ => return Err("a server starts with tls://, starttls:// or plain://".into()),
        };
        Ok(Self { security, host: host.to_owned(), port })
    }
}

impl From<Server> for String {
    fn from(server: Server) -> Self {
        server.to_string()
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = match self.security {
            Security::Tls => "tls",
            Security::StartTls => "starttls",
            Security::Plain => "plain",
        };
        match self.host.contains(':') {
            true => write!(f, "{scheme}://[{}]:{}", self.host, self.port),
            false => write!(f, "{scheme}://{}:{}", self.host, self.port),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Option<String> {
        Server::try_from(typed.to_owned()).ok().map(String::from)
    }

    #[test]
    fn the_port_says_how_a_server_is_encrypted() {
        assert_eq!(read("Mail.Example.org:587").unwrap(), "starttls://mail.example.org:587");
        assert_eq!(read("mail.example.org:993").unwrap(), "tls://mail.example.org:993");
        assert_eq!(read("mail.example.org"), None);
    }

    #[test]
    fn plain_text_goes_only_to_this_computer() {
        for here in ["plain://127.0.0.1:25", "plain://localhost:25", "plain://[::1]:25"] {
            assert_eq!(read(here).as_deref(), Some(here));
        }
        for away in ["plain://192.0.2.1:25", "plain://localhost.example.org:25"] {
            assert_eq!(read(away), None);
        }
    }
}

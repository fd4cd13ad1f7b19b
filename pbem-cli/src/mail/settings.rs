//! The player's mail account, as `mail/settings.toml` in his home describes it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pbem_client::failure::{Failure, Result};
use pbem_client::records::{Address, Home};
use pbem_core::{Hint, advice};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde::{Deserialize, Serialize};

use super::Server;
use super::providers::{self, ANY_PROVIDER, MICROSOFT, PROVIDERS};
use crate::input;

const FILE: &str = "mail/settings.toml";

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub address: Address,
    pub smtp: Server,
    pub imap: Server,
    /// The name to sign in with, if it is not the address.
    pub user: Option<String>,
    /// The name for the incoming server, if it wants another.
    pub imap_user: Option<String>,
    /// A command line that prints the password or token.
    pub password_command: Option<String>,
    /// Whether the password is an XOAUTH2 token.
    #[serde(default)]
    pub oauth: bool,
    /// A PEM file of authorities, or of servers' own certificates, to trust besides the system's.
    pub ca: Option<PathBuf>,
    /// Where game mail arrives, if it is not the inbox.
    pub folder: Option<String>,
    /// A later version's settings, or slips of the pen.
    #[serde(flatten)]
    pub unknown: BTreeMap<String, toml::Value>,
}

impl Settings {
    pub fn new(address: Address, smtp: Server, imap: Server) -> Self {
        let (user, imap_user, password_command, ca, folder, unknown) = Default::default();
        Self {
            address,
            smtp,
            imap,
            user,
            imap_user,
            password_command,
            oauth: false,
            ca,
            folder,
            unknown,
        }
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
            Failure::new(format!(
                "pbem does not know the servers of {}",
                provider.unwrap_or(address.domain())
            ))
            .hint(advice!(
                "Copy them from your mail program's settings: ",
                Hint::Typed.with("--smtp smtp.example.org:465 --imap imap.example.org:993"),
                "."
            ))
            .hint(advice!(
                "Or name who runs your mail, with ",
                Hint::Typed.with("--provider"),
                format!(": {names}.")
            ))
        })?;
        let server = |text: &str| Server::try_from(text.to_owned()).map_err(Failure::new);
        let settings = Self::new(address, server(known.smtp)?, server(known.imap)?);
        Ok(Self { oauth: known.advice == MICROSOFT, ..settings })
    }

    /// `None` until mail is set up.
    pub fn load(home: &Home) -> Result<Option<Self>> {
        let path = home.place(FILE);
        if !path.exists() {
            return Ok(None);
        }
        Self::parse(&input::read_text(&path)?).map(Some).map_err(|reason| {
            Failure::new(format!("{}{reason}", path.display())).hint(advice!(
                "Correct it, or write it afresh with ",
                Hint::SetUpMail.with("ADDRESS"),
                "."
            ))
        })
    }

    pub fn required(home: &Home) -> Result<Self> {
        Self::load(home)?.ok_or_else(|| {
            Failure::new("mail is not set up").hint(advice!(
                "Run ",
                Hint::SetUpMail.with("YOUR@ADDRESS"),
                ". With no login, use ",
                Hint::Send.with("--eml"),
                " and ",
                Hint::Receive,
                "."
            ))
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
        home.lock()?.write(FILE, text.as_bytes())
    }

    pub fn forget(home: &Home) -> Result<()> {
        home.lock()?.remove([FILE.to_owned()])
    }

    pub fn user(&self) -> &str {
        filled_in(&self.user).unwrap_or(self.address.as_str())
    }

    pub fn imap_user(&self) -> &str {
        filled_in(&self.imap_user).unwrap_or(self.user())
    }

    pub fn folder(&self) -> &str {
        filled_in(&self.folder).unwrap_or("INBOX")
    }

    /// How to get a password that this account will take.
    pub fn advice(&self) -> &'static str {
        let by_server = PROVIDERS.iter().find(|known| known.smtp == self.smtp.to_string());
        match by_server.or(providers::of_domain(self.address.domain())) {
            Some(known) if (known.advice == MICROSOFT) == self.oauth => known.advice,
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
            return Err(Failure::new(format!("{} holds no certificate", path.display())).hint(
                advice!(
                    Hint::Typed.with("--ca"),
                    " takes a PEM file, with a line BEGIN CERTIFICATE."
                ),
            ));
        }
        Ok(found)
    }
}

/// A setting left blank is one left out.
fn filled_in(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.trim().is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_blank_user_or_folder_is_the_usual_one() {
        let text = r#"
            address = "alice@example.org"
            smtp = "smtp.example.org:465"
            imap = "imap.example.org:993"
            user = " "
            folder = ""
        "#;
        let settings = super::Settings::parse(text).unwrap();
        assert_eq!((settings.user(), settings.folder()), ("alice@example.org", "INBOX"));
    }
}

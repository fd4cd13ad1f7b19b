//! Signing in, and what to say when a server will not have it.

use std::fmt::Display;
use std::process::{Command, Stdio};
use std::time::Duration;

use zeroize::Zeroizing;

use super::settings::{Security, Server, Settings};
use crate::failure::{Failure, Result};

pub const PASSWORD_VARIABLE: &str = "PBEM_MAIL_PASSWORD";

/// How long a server may stay silent.
pub(super) const PATIENCE: Duration = Duration::from_secs(45);

/// An account, and a way to its password or token.
pub struct Login {
    pub settings: Settings,
    typed: Option<Zeroizing<String>>,
}

impl Login {
    /// With no `password`, it comes from the environment or else from the settings' command.
    pub fn new(settings: Settings, password: Option<Zeroizing<String>>) -> Self {
        Self { settings, typed: password }
    }

    /// Whether the player has to be asked for it.
    pub fn needs_password(settings: &Settings) -> bool {
        from_environment().is_none() && settings.password_command.is_none()
    }

    /// The command runs for each connection, since a token soon expires.
    pub(super) fn password(&self) -> Result<Zeroizing<String>> {
        let given = self.typed.clone().or_else(from_environment);
        let password = match (given, &self.settings.password_command) {
            (Some(password), _) => password,
            (None, Some(command)) => run(command)?,
            (None, None) => Zeroizing::default(),
        };
        let line = password.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
        if line.is_empty() {
            return Err(Failure::new("the mail password is empty")
                .hint(format!("Type it when asked, set {PASSWORD_VARIABLE}, or name a `--password-command` that prints it.")));
        }
        Ok(Zeroizing::new(line.to_owned()))
    }

    /// The server's own words are left out, since they may repeat the password.
    pub(super) fn rejected(&self, server: &Server, code: &str) -> Snag {
        let user = self.settings.user();
        let failure = Failure::new(format!("{} rejected the login for {user}{code}", server.host))
            .hint(self.settings.advice())
            .hint("No login is needed to play: `pbem send --file` writes your turn for you to attach, and `pbem receive FILE` takes in theirs.");
        Snag { failure, cause: Cause::Login }
    }
}

fn from_environment() -> Option<Zeroizing<String>> {
    std::env::var(PASSWORD_VARIABLE).ok().filter(|text| !text.is_empty()).map(Zeroizing::new)
}

/// Neither the command nor its output is ever shown: either may hold the password.
fn run(line: &str) -> Result<Zeroizing<String>> {
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    shell.args(["-c", line]);
    let failed = |cause: &dyn Display| {
        Failure::new(format!("your password command failed ({cause})"))
            .hint("Run it by itself to see why, or name another with `pbem mail setup`.")
    };
    let output = shell.stderr(Stdio::null()).output().map_err(|error| failed(&error))?;
    let printed = Zeroizing::new(output.stdout);
    if !output.status.success() {
        return Err(failed(&output.status));
    }
    Ok(Zeroizing::new(String::from_utf8_lossy(&pbem_core::decode(&printed)).into_owned()))
}

/// A failure, and whether trying again can help.
pub(super) struct Snag {
    pub failure: Failure,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// The network or a busy server.
    Passing,
    /// Trying again may lock the account.
    Login,
    Lasting,
}

impl Snag {
    pub fn passing(reason: String) -> Self {
        Self { failure: Failure::new(reason).hint("Try again in a while."), cause: Cause::Passing }
    }

    /// A connection that could not be made or kept.
    pub fn connection(server: &Server, error: &str) -> Self {
        let Server { host, port, security } = server;
        let lasting = |reason: String, hint: &str| Self::from(Failure::new(reason).hint(hint));
        if let Some(at) = error.find("invalid peer certificate") {
            return lasting(
                format!("the certificate of {host} cannot be trusted ({:.200})", &error[at..]),
                "Your password was not sent. Check the server's name and this computer's date. For a private server, name its authority with `pbem mail setup --ca FILE`.",
            );
        }
        if error.contains("corrupt message") && *security == Security::Tls {
            return lasting(
                format!("{host} does not speak TLS on port {port}"),
                &format!("Check the port, or write the server as starttls://{host}:{port}."),
            );
        }
        let failure = Failure::new(format!("the connection to {host}:{port} failed: {error:.200}"))
            .hint("Check your network, and the servers that `pbem mail` lists.");
        Self { failure, cause: Cause::Passing }
    }

    pub fn unencrypted(server: &Server) -> Self {
        Failure::new(format!("{} offers no TLS on port {}", server.host, server.port))
            .hint("Your password was not sent. Use the server's encrypted port: 465 or 587 to send, 993 to fetch.")
            .into()
    }
}

impl From<Failure> for Snag {
    fn from(failure: Failure) -> Self {
        Self { failure, cause: Cause::Lasting }
    }
}

impl From<Snag> for Failure {
    fn from(snag: Snag) -> Self {
        snag.failure
    }
}

/// A server's words, without the password or any run of base64 that could be it.
pub(super) fn scrubbed(words: impl Display, password: &str) -> String {
    let is_base64 = |word: &str| {
        word.len() >= 20
            && word.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
    };
    let encoded = data_encoding::BASE64_NOPAD.encode(password.as_bytes());
    let words = words.to_string().replace(password, "...").replace(&encoded, "...");
    let words = words.split_whitespace().map(|word| if is_base64(word) { "..." } else { word });
    format!("{:.300}", words.collect::<Vec<_>>().join(" "))
}

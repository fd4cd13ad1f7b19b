//! Handing messages to the player's outgoing server.

use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{Certificate, SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt, Rset};
use lettre::transport::smtp::extension::ClientId;
use lettre::transport::smtp::response::Response;
use zeroize::Zeroizing;

use super::Address;
use super::login::{Login, scrubbed};
use super::server::Security;
use super::snag::{LONG_PATIENCE, PATIENCE, SHORT_PATIENCE, Snag};
use crate::failure::Failure;

/// RFC 5321's limit, with the line end.
const LONGEST_COMMAND: usize = 512;

pub struct Smtp<'a> {
    connection: SmtpConnection,
    login: &'a Login,
    password: Zeroizing<String>,
}

impl<'a> Smtp<'a> {
    pub fn open(login: &'a Login) -> Result<Self, Snag> {
        let password = login.password()?;
        let mut smtp = Self { connection: connect(login)?, login, password };
        smtp.sign_in()?;
        Ok(smtp)
    }

    fn sign_in(&mut self) -> Result<(), Snag> {
        let settings = &self.login.settings;
        let mechanisms: &[_] = match settings.oauth {
            true => &[Mechanism::Xoauth2],
            false => &[Mechanism::Plain, Mechanism::Login],
        };
        let server = &settings.smtp;
        let reply = match self.connection.server_info().get_auth_mechanism(mechanisms) {
            // A relay on this computer may want no login at all.
            None if server.security == Security::Plain => return Ok(()),
            None => return Err(self.login.not_offered(server)),
            Some(Mechanism::Login) => {
                let user = settings.user().to_owned();
                self.connection.auth(mechanisms, &Credentials::new(user, self.password.to_string()))
            }
            Some(_) => self.offer_sasl(),
        };
        let error = match reply {
            Ok(reply) => return self.expect(&reply, 235),
            Err(error) => error,
        };
        let code = error.status().map(|code| format!(" ({code})")).unwrap_or_default();
        Err(match error.is_permanent() || error.is_client() {
            true => self.login.rejected(server, &code),
            false => {
                Snag::passing(format!("{} cannot check your login just now{code}", server.host))
            }
        })
    }

    /// The library always puts the response in the command, which RFC 4954 forbids for one as long
    /// as most tokens.
    fn offer_sasl(&mut self) -> Result<Response, Error> {
        let (mechanism, response) = self.login.sasl(&self.password);
        let mut say = |line: &str| self.connection.command(format_args!("{line}\r\n"));
        let whole = Zeroizing::new(format!("AUTH {mechanism} {}", *response));
        let reply = match whole.len() + 2 <= LONGEST_COMMAND {
            true => say(&whole)?,
            false => match say(&format!("AUTH {mechanism}"))? {
                prompt if prompt.has_code(334) => say(&response)?,
                other => other,
            },
        };
        // A refused token comes back as a challenge, which wants an empty line.
        if reply.has_code(334) { say("") } else { Ok(reply) }
    }

    /// The library's single commands take any 2xx or 3xx for success.
    fn expect(&self, reply: &Response, code: u16) -> Result<(), Snag> {
        let wrong = || format!("it answered {} where {code} was due", reply.code());
        if reply.has_code(code) {
            Ok(())
        } else {
            Err(Snag::connection(&self.login.settings.smtp, &wrong()))
        }
    }

    /// Gives the addresses that the server refuses for good, with its reasons. One dead address
    /// must not stop a game for seven, so the others still get the message.
    pub fn send(&mut self, to: &[Address], message: &[u8]) -> Result<Vec<(Address, String)>, Snag> {
        let from = self.login.settings.address.as_str().parse().ok();
        self.connection.command(Mail::new(from, Vec::new())).map_err(|error| self.snag(&error))?;
        let mut refused = Vec::new();
        for address in to {
            let Ok(recipient) = address.as_str().parse() else { continue };
            match self.connection.command(Rcpt::new(recipient, Vec::new())) {
                Ok(_) => {}
                Err(error) if error.is_permanent() => {
                    refused.push((address.clone(), scrubbed(error, &self.password)))
                }
                Err(error) => return Err(self.snag(&error)),
            }
        }
        if refused.len() == to.len() {
            self.connection.command(Rset).map_err(|error| self.snag(&error))?;
            return Ok(refused);
        }
        let prompt = self.connection.command(Data).map_err(|error| self.snag(&error))?;
        self.expect(&prompt, 354)?;
        _ = self.connection.set_timeout(Some(LONG_PATIENCE));
        let receipt = self.connection.message(message);
        _ = self.connection.set_timeout(Some(PATIENCE));
        let receipt = receipt.map_err(|error| match error.status() {
            Some(_) => self.snag(&error),
            None => Snag::passing(format!(
                "the connection to {} dropped before it confirmed the message, which may have gone all the same",
                self.login.settings.smtp.host
            )),
        })?;
        self.expect(&receipt, 250).map(|()| refused)
    }

    fn snag(&self, error: &Error) -> Snag {
        let (server, words) = (&self.login.settings.smtp, scrubbed(error, &self.password));
        if error.is_transient() {
            Snag::passing(format!("{} cannot take the message just now: {words}", server.host))
        } else if error.is_permanent() {
            Failure::new(format!("{} refused the message: {words}", server.host)).into()
        } else {
            Snag::connection(server, &words)
        }
    }
}

/// RFC 5321 wants a QUIT even after an error.
impl Drop for Smtp<'_> {
    fn drop(&mut self) {
        _ = self.connection.set_timeout(Some(SHORT_PATIENCE));
        self.connection.abort();
    }
}

fn connect(login: &Login) -> Result<SmtpConnection, Snag> {
    let server = &login.settings.smtp;
    let failed = |error: Error| Snag::connection(server, &error.to_string());
    let mut tls = TlsParameters::builder(server.host.clone());
    for authority in login.settings.authorities()? {
        tls = tls.add_root_certificate(Certificate::from_der(authority.to_vec()).map_err(failed)?);
    }
    let tls = tls.build().map_err(failed)?;
    // The computer's name would end up in every recipient's headers.
    let name = ClientId::Ipv4(std::net::Ipv4Addr::LOCALHOST);
    let wrapped = Some(&tls).filter(|_| server.security == Security::Tls);
    let place = (server.host.as_str(), server.port);
    let mut connection =
        SmtpConnection::connect(place, Some(PATIENCE), &name, wrapped, None).map_err(failed)?;
    if server.security == Security::StartTls {
        if !connection.can_starttls() {
            return Err(Snag::unencrypted(server));
        }
        connection.starttls(&tls, &name).map_err(failed)?;
    }
    Ok(connection)
}

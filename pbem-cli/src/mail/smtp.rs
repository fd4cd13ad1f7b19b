//! Handing messages to the player's outgoing server.

use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, Mechanism};
use lettre::transport::smtp::client::{Certificate, SmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt, Rset};
use lettre::transport::smtp::extension::ClientId;
use zeroize::Zeroizing;

use super::Address;
use super::login::{Login, PATIENCE, Snag, scrubbed};
use super::settings::Security;
use crate::failure::Failure;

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
        if self.connection.server_info().get_auth_mechanism(mechanisms).is_none() {
            // A relay on this computer may want no login at all.
            return match server.security {
                Security::Plain => Ok(()),
                _ => {
                    Err(self.login.rejected(server, " (it does not offer this way of signing in)"))
                }
            };
        }
        let credentials = Credentials::new(settings.user().to_owned(), self.password.to_string());
        let Err(error) = self.connection.auth(mechanisms, &credentials) else { return Ok(()) };
        let code = error.status().map(|code| format!(" ({code})")).unwrap_or_default();
        // A refused token comes back as a challenge, which the client counts as its own error.
        Err(match error.is_permanent() || error.is_client() {
            true => self.login.rejected(server, &code),
            false => {
                Snag::passing(format!("{} cannot check your login just now{code}", server.host))
            }
        })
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
        self.connection.command(Data).map_err(|error| self.snag(&error))?;
        self.connection.message(message).map_err(|error| match error.status() {
            Some(_) => self.snag(&error),
            None => Snag::passing(format!(
                "the connection to {} dropped before it confirmed the message, which may have gone all the same",
                self.login.settings.smtp.host
            )),
        })?;
        Ok(refused)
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

    pub fn close(mut self) {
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

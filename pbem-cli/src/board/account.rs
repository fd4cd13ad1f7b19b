//! The player's mail account. Its password is kept only while the board runs.

use std::sync::{MutexGuard, PoisonError};

use pbem_client::api::{Account, AccountRequest};
use pbem_client::failure::{Failure, Result};
use pbem_client::records::{Address, Home};
use zeroize::Zeroizing;

use super::Board;
use crate::mail::{self, Login, Server, Settings};

impl Board {
    pub(super) fn change_account(
        &self,
        home: &Home,
        request: AccountRequest,
    ) -> Result<Option<Account>> {
        let password = match request {
            AccountRequest::Status => return Ok(self.present_account(home)),
            AccountRequest::SetUp { address, password, smtp, imap, user } => {
                let mut settings = settings(address.parse()?, smtp, imap)?;
                settings.user = Some(user).filter(|user| !user.trim().is_empty());
                let password = Zeroizing::new(password);
                mail::set_up(home, Login::new(settings, Some(password.clone())))?;
                Some(password)
            }
            AccountRequest::SignIn { password } => {
                let password = Zeroizing::new(password);
                mail::test(&Login::new(Settings::required(home)?, Some(password.clone())))?;
                Some(password)
            }
            AccountRequest::Forget => Settings::forget(home).map(|()| None)?,
        };
        let account = Settings::load(home)?.map(|settings| name_of(&settings));
        *self.kept() = account.zip(password);
        Ok(self.present_account(home))
    }

    pub(super) fn present_account(&self, home: &Home) -> Option<Account> {
        let settings = Settings::load(home).ok()??;
        let needs_password =
            Login::needs_password(&settings) && self.password_for(&settings).is_none();
        Some(Account { address: settings.address, needs_password })
    }

    pub(super) fn login(&self, home: &Home) -> Result<Login> {
        let settings = Settings::required(home)?;
        let password = self.password_for(&settings);
        if password.is_none() && Login::needs_password(&settings) {
            return Err(Failure::new("your mail password is needed"));
        }
        Ok(Login::new(settings, password))
    }

    fn kept(&self) -> MutexGuard<'_, Option<(String, Zeroizing<String>)>> {
        self.password.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A password never goes to another account, should a command change the settings meanwhile.
    fn password_for(&self, settings: &Settings) -> Option<Zeroizing<String>> {
        let (account, password) = self.kept().clone()?;
        (account == name_of(settings)).then_some(password)
    }
}

/// The command line's advice on OAuth2 is all about its options.
pub(super) fn advice(settings: &Settings) -> &'static str {
    match settings.oauth {
        true => {
            "This provider takes no password, so the board cannot sign in to it. Play without mail set up: Send then offers a ready mail to open in your mail program."
        }
        false => settings.advice(),
    }
}

fn name_of(settings: &Settings) -> String {
    format!("{} {} {}", settings.user(), settings.smtp, settings.imap)
}

fn settings(address: Address, smtp: String, imap: String) -> Result<Settings> {
    if smtp.trim().is_empty() && imap.trim().is_empty() {
        return Settings::for_address(address, None).map_err(|failure| {
            Failure::new(failure.reason)
                .hint("Copy the two servers from your mail program's settings.")
        });
    }
    let server =
        |typed, which| Server::try_from(typed).map_err(|why| Failure::new(why).about(which));
    Ok(Settings::new(
        address,
        server(smtp, "The outgoing server")?,
        server(imap, "The incoming server")?,
    ))
}

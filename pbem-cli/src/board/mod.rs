//! The board in the player's browser: the client's page and API, served to this computer alone.

mod account;
mod keys;
mod server;

use std::sync::Mutex;

use pbem_client::actions::Received;
use pbem_client::api::{Account, AccountRequest, Api, Desktop, Upload};
use pbem_client::failure::Result;
use pbem_client::records::{Address, Home};
use pbem_core::Key;
use zeroize::Zeroizing;

pub use server::Server;

use crate::{input, mail};

/// A passphrase is asked for on the page, unless the environment gives it.
pub fn api(home: Home) -> Result<Api> {
    if home.has_passphrase() && std::env::var_os("PBEM_PASSPHRASE").is_some() {
        home.key()?;
    }
    Ok(Api::new(home, Some(Box::new(Board::default()))))
}

#[derive(Default)]
struct Board {
    /// A mail account, and the password that was typed for it.
    password: Mutex<Option<(String, Zeroizing<String>)>>,
}

impl Desktop for Board {
    fn account(&self, home: &Home) -> Option<Account> {
        self.present_account(home)
    }

    fn manage_account(&self, home: &Home, request: AccountRequest) -> Result<Option<Account>> {
        self.change_account(home, request)
    }

    fn mail_advice(&self, address: &str) -> Result<Option<String>> {
        let known = mail::Settings::for_address(address.parse()?, None).ok();
        Ok(known.map(|it| account::advice(&it).to_owned()))
    }

    fn fetch(&self, home: &Home) -> Result<(Received, Vec<Upload>)> {
        let received = mail::fetch(home, &self.login(home)?, false)?;
        let invitations = mail::invitations(home)?.into_iter();
        let invitations =
            invitations.map(|found| Ok(Upload::of(&found.title, &input::read(&found.path)?)));
        Ok((received, invitations.collect::<Result<_>>()?))
    }

    fn check_login(&self, home: &Home) -> Result<()> {
        self.login(home).map(drop)
    }

    fn mail(&self, home: &Home, game: &str) -> Result<Vec<Address>> {
        let mailed = mail::send_outbox(home, &self.login(home)?, game);
        mailed.failure.map_or(Ok(mailed.reached), Err)
    }

    fn backup_folder(&self) -> Option<String> {
        keys::usual_folder().map(|folder| folder.display().to_string())
    }

    fn back_up(&self, key: &Key, name: &str, folder: &str) -> Result<String> {
        keys::back_up(key, name, folder)
    }

    fn read_backup(&self, typed: &str) -> Result<(Option<String>, Key)> {
        keys::read_backup(typed)
    }
}

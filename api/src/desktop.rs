//! What the page can do only when the `pbem` program serves it: use a mail account, and folders.

use pbem_core::Key;
use serde::{Deserialize, Serialize};

use super::Upload;
use pbem_client::actions::Received;
use pbem_client::delivery::Mailed;
use pbem_client::failure::Result;
use pbem_client::records::{Address, Home};

pub trait Desktop: Send + Sync {
    /// `None` until mail is set up.
    fn account(&self, home: &Home) -> Option<Account>;

    fn manage_account(&self, home: &Home, request: AccountRequest) -> Result<Option<Account>>;

    fn mail_advice(&self, address: &str) -> Result<Option<String>>;

    /// Takes in new mail. Gives each invitation too, under its title.
    fn fetch(&self, home: &Home) -> Result<(Received, Vec<Upload>)>;

    /// Refuses unless the account is ready to send.
    fn check_login(&self, home: &Home) -> Result<()>;

    /// Sends what waits in a game's outbox, and says to whom.
    fn mail(&self, home: &Home, game: &str) -> Mailed;

    /// The stand-alone page, if it is at hand.
    fn page(&self) -> Result<Option<String>>;

    /// Where a backup is likely to be found again.
    fn backup_folder(&self) -> Option<String>;

    /// Writes a key's words to a file in `folder`, and gives its path.
    fn back_up(&self, key: &Key, name: &str, folder: &str) -> Result<String>;

    /// The key in some typed words, or in the file that they name, with any name that it has there.
    fn read_backup(&self, typed: &str) -> Result<(Option<String>, Key)>;
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Account {
    pub address: Address,
    pub needs_password: bool,
}

/// The page cannot name a password command: nothing that it sends is ever run.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum AccountRequest {
    Status,
    SetUp { address: String, password: String, smtp: String, imap: String, user: String },
    SignIn { password: String },
    Forget,
}

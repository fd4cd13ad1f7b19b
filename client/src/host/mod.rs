//! What the client needs of the computer or browser that it runs in.

mod memory;

use std::any::Any;
use std::path::PathBuf;

use zeroize::Zeroizing;

pub use memory::Memory;

use crate::failure::Result;

/// A file of the store by its name, such as `logs/ice.pbem`, and its new bytes. `None` removes it.
pub type Change<'a> = (String, Option<&'a [u8]>);

/// Held by whoever may commit. Dropping it frees the lock.
pub type Lock = Box<dyn Any>;

/// How far long work has got.
#[derive(Clone, Copy, Default, serde::Serialize, ts_rs::TS)]
pub struct Headway {
    pub what: &'static str,
    pub done: usize,
    pub parts: usize,
}

/// A home's files, by name.
pub trait Store: Send + Sync {
    /// `None` if there is no such file.
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>>;

    fn has(&self, name: &str) -> bool;

    /// The files directly in a folder, in order, each by its name within it.
    fn list(&self, folder: &str) -> Vec<String>;

    /// Makes all the changes durably, or fails and makes none. Where a crash can part them, they are
    /// made in order, so the one that counts goes last.
    fn commit(&self, changes: &[Change]) -> Result<()>;

    /// Keeps what can be made again, with no lock and no promise.
    fn cache(&self, name: &str, bytes: &[u8]);
}

pub trait Host: Store {
    /// Waits until nobody else holds this folder's lock.
    fn lock(&self, folder: &str) -> Result<Lock>;

    /// Where to tell a player that a file is.
    fn place(&self, name: &str) -> PathBuf;

    /// Tells this program from any other build, whose caches may mean something else.
    fn build(&self) -> String;

    /// In seconds since 1970.
    fn now(&self) -> i64;

    fn randomness(&self) -> Result<[u8; 32]>;

    /// Asks the player for his key's passphrase.
    fn passphrase(&self) -> Result<Zeroizing<String>>;

    /// The passphrase that a key must be stored under, where strangers can read the store.
    fn new_passphrase(&self) -> Result<Option<Zeroizing<String>>> {
        Ok(None)
    }

    /// `None` says that the work is over.
    fn show_headway(&self, _headway: Option<Headway>) {}

    /// Where the stand-alone page is published, if that is known.
    fn page_address(&self) -> Option<String> {
        None
    }

    /// Whether commits last only once the whole request is done. What it signs cannot go to a club until then.
    fn defers_commits(&self) -> bool {
        false
    }

    /// The address that this very page came from, if it came over the web.
    fn served_from(&self) -> Option<String> {
        None
    }

    /// Posts to a club, and gives its answer or why there is none. The answer has `seconds` to begin.
    /// The caller holds no lock, and has signed nothing since his last commit.
    fn call(
        &self,
        _address: &str,
        _body: &str,
        _seconds: u32,
    ) -> std::result::Result<String, String> {
        Err("there is no network".to_owned())
    }

    /// An SVG picture as a small PNG, for a mail. With `None` the turn goes all the same.
    fn draw(&self, _svg: &str) -> Option<Vec<u8>> {
        None
    }
}

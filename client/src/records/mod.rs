//! A player's home: his key, his games' logs, and what he has yet to send.
//!
//! | Folder | Holds |
//! |---|---|
//! | `keys/` | his key and card, and the cards that he has imported |
//! | `logs/` | each game's log, which is the only truth |
//! | `games/` | which seat is his, and how much he has sent |
//! | `drafts/` | unsigned turns |
//! | `evidence/` | fouls, and the branches of forks |
//! | `mail/` | his account, the others' addresses, and the outbox |
//! | `club/` | his club, each game's berth there, and its receipts |
//! | `tournaments/` | the record of each that he directs |
//! | `vassal/` | his password there, and the steps of its logs that he has sent |
//! | `files/` | the files that turns attach |
//! | `art/` | imported pictures, charts and set-ups by their hashes, and a catalogue of each module |
//! | `practice/` | a home for the games that he tried before he had a key |
//! | `cache/` | replays, which can be deleted |
//!
//! `home.json` has the version of them all.

mod address;
pub mod art;
mod bundle;
pub mod cards;
mod club;
mod enclosures;
mod games;
mod index;
pub mod keys;
mod mail;
pub mod modules;
mod record;
mod vassal;
mod vault;
pub mod versions;
mod work;
pub mod zips;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use pbem_core::{Advice, Chance, Key};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use address::Address;
pub use club::{Berth, KnownClub, Token};
pub use enclosures::{MOST_ATTACHED, attachment, is_the_file};
pub use mail::Outgoing;
pub use record::{MyGame, Record};

use self::versions::MARKER;
use crate::failure::{Failure, Result};
use crate::host::{Change, Host, Lock, Store};

const PRACTICE: &str = "practice/";

pub struct Home {
    host: Arc<dyn Host>,
    /// The host's, or else the vault.
    store: Arc<dyn Store>,
    /// What its files' names start with. A bot's home lies within its player's.
    folder: String,
    key: OnceLock<Key>,
    /// A key whose passphrase has been given, so that it is asked for once.
    unlocked: Arc<Mutex<Option<Key>>>,
    /// The log last made from a cache, if this home is `remembering`.
    restored: Option<Arc<Mutex<Option<games::Restored>>>>,
    /// The same as `store`, where strangers can get at the files.
    vault: Option<Arc<vault::Vault>>,
    index: Mutex<Option<Arc<index::Index>>>,
    /// It is alive while this home is locked.
    tenure: Mutex<Weak<()>>,
    last_kit: Arc<Mutex<modules::LastKit>>,
    work: work::Ongoing,
}

/// A home that nobody else can change meanwhile, and the only way to change one. That is half of a
/// writer's duty; the other half is that whatever signs stores the log before it returns.
pub struct LockedHome<'a> {
    home: &'a Home,
    _tenure: Arc<()>,
    _lock: Lock,
}

impl Home {
    /// Nothing is made until something is stored.
    pub fn on(host: Arc<dyn Host>) -> Self {
        let (folder, key, unlocked, restored, vault, index, last_kit) = Default::default();
        let (store, (work, tenure)) = (host.clone(), Default::default());
        Self { store, host, folder, key, unlocked, restored, vault, index, tenure, last_kit, work }
    }

    /// A home whose key's passphrase guards all of it. `names` gives every file in the store.
    pub fn guarded(
        host: Arc<dyn Host>,
        names: impl Fn() -> Vec<String> + Send + Sync + 'static,
    ) -> Self {
        let vault = Arc::new(vault::Vault::new(host.clone(), names));
        Self { store: vault.clone(), vault: Some(vault), ..Self::on(host) }
    }

    /// For a page, which loads one game at request after request. A command would only pay for the copy.
    pub fn remembering(self) -> Self {
        Self { restored: Some(Arc::default()), ..self }
    }

    /// The same home, to read its key afresh. One that has been unlocked stays so.
    pub fn again(&self) -> Self {
        let (unlocked, restored) = (self.unlocked.clone(), self.restored.clone());
        Self {
            unlocked,
            restored,
            vault: self.vault.clone(),
            last_kit: self.last_kit.clone(),
            work: self.work.clone(),
            ..self.within("")
        }
    }

    /// Where a newcomer plays the computer. Its key has no passphrase, so it never meets a person.
    pub fn practice(&self) -> Self {
        self.within(PRACTICE)
    }

    /// The home in one of this one's folders.
    pub fn within(&self, folder: &str) -> Self {
        Self { folder: self.name(folder), store: self.store.clone(), ..Self::on(self.host.clone()) }
    }

    fn name(&self, file: &str) -> String {
        format!("{}{file}", self.folder)
    }

    /// Waits for anything else that is changing this home to finish.
    pub fn lock(&self) -> Result<LockedHome<'_>> {
        let (lock, tenure) = (self.host.lock(&self.folder)?, Arc::new(()));
        *crate::kept(&self.tenure) = Arc::downgrade(&tenure);
        self.check_version().map(|()| LockedHome { home: self, _tenure: tenure, _lock: lock })
    }

    /// Refuses a home that a later pbem has written in.
    pub fn check_version(&self) -> Result<()> {
        versions::check(&self.store.read(MARKER.0)?.unwrap_or_default())
            .map_err(|failure| failure.about("the store of your key and games"))
    }

    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    pub(crate) fn chance(&self) -> Result<Chance> {
        self.host.randomness().map(Chance::new)
    }

    pub fn new_token(&self) -> Result<Token> {
        self.host.randomness().map(|random| pbem_core::Hex(std::array::from_fn(|at| random[at])))
    }

    pub fn now(&self) -> i64 {
        self.host.now()
    }

    pub fn has(&self, file: &str) -> bool {
        self.store.has(&self.name(file))
    }

    /// Where to tell the player that a file is.
    pub fn place(&self, file: &str) -> PathBuf {
        self.host.place(&self.name(file))
    }

    /// The files directly in a folder, each by its whole name.
    pub fn list(&self, folder: &str) -> Vec<String> {
        self.store.list(&self.name(folder)).iter().map(|file| format!("{folder}/{file}")).collect()
    }

    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        self.store.read(&self.name(file))
    }

    pub fn read_json<T: DeserializeOwned>(
        &self,
        file: &str,
        remedy: impl Into<Advice>,
    ) -> Result<Option<T>> {
        let parsed = self.read(file)?.map(|it| serde_json::from_slice(&pbem_core::decode(&it)));
        parsed.transpose().map_err(|error| {
            Failure::new(format!("{} is damaged", self.place(file).display()))
                .hint(remedy)
                .details(error.to_string())
        })
    }
}

impl Deref for LockedHome<'_> {
    type Target = Home;

    fn deref(&self) -> &Home {
        self.home
    }
}

impl<'h> LockedHome<'h> {
    /// Frees the lock.
    pub fn release(self) -> &'h Home {
        self.home
    }

    /// As [`Host::commit`].
    pub fn commit<'a>(&self, changes: impl IntoIterator<Item = Change<'a>>) -> Result<()> {
        let changes =
            changes.into_iter().inspect(|(file, it)| self.note_change(file, it.is_none()));
        let named = changes.map(|(file, bytes)| (self.name(&file), bytes));
        let marker = (!self.store.has(MARKER.0)).then(|| (MARKER.0.to_owned(), Some(MARKER.1)));
        self.store.commit(&marker.into_iter().chain(named).collect::<Vec<_>>())
    }

    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<()> {
        self.commit([(file.to_owned(), Some(bytes))])
    }

    pub fn write_json(&self, file: &str, value: &impl Serialize) -> Result<()> {
        self.write(file, &json(value))
    }

    pub fn remove(&self, files: impl IntoIterator<Item = String>) -> Result<()> {
        self.commit(files.into_iter().map(|file| (file, None)))
    }
}

fn json(value: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string_pretty(value).expect("records are plain data") + "\n").into_bytes()
}

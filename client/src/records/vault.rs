//! A store that strangers can read and write, as other pages can a browser's.
//!
//! Once the key has a passphrase, each file is encrypted under a secret that follows from the key,
//! and so is a list of them all. A stranger can still empty the store, or put back all of it as it
//! once was. He cannot read, add or change a file, or put back just one.

use std::collections::BTreeMap;

use std::sync::{Arc, Mutex};

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use pbem_core::{Hex, Hint, Key, advice};
use sha2::{Digest, Sha256};

use super::keys::{KEY, decrypt, encrypt, is_encrypted};
use super::versions::MARKER;
use crate::failure::{Failure, Result};
use crate::host::{Change, Host, Store};
use crate::kept;

/// The key's seed, under its passphrase. It is no key file, and the key file is inside the vault, so
/// a stranger has nothing with which to pass his own files off as a store that was never guarded.
const DOOR: &str = "vault/door";
const LIST: &str = "vault/list";
/// The list's nonce, which saves reading the list while it is unchanged.
const STAMP: &str = "vault/stamp";

type Nonce = Hex<24>;
/// Each file's nonce, which tells its present bytes from any that it had before.
type List = BTreeMap<String, Nonce>;

pub(super) struct Vault {
    host: Arc<dyn Host>,
    /// The name of every file in the host's store.
    names: Box<dyn Fn() -> Vec<String> + Send + Sync>,
    opened: Mutex<Option<Opened>>,
}

struct Opened {
    cipher: XChaCha20Poly1305,
    stamp: Option<Vec<u8>>,
    list: List,
}

/// The home's version must be read first, and a picture is no secret and is known by its hash.
fn is_public(name: &str) -> bool {
    name == MARKER.0 || name.split('/').next() == Some("art")
}

/// A cache may be lost, and is tied to its log, so it is encrypted but not listed.
fn is_cache(name: &str) -> bool {
    let name = name.strip_prefix(super::PRACTICE).unwrap_or(name);
    let of_a_bot = name.strip_prefix("bots/").and_then(|name| name.split_once('/'));
    of_a_bot.map_or(name, |(_, name)| name).starts_with("cache/")
}

impl Opened {
    fn new(key: &Key) -> Self {
        let secret = Sha256::new().chain_update("pbem/1/key/vault:").chain_update(key.seed().0);
        Self { cipher: XChaCha20Poly1305::new(&secret.finalize()), stamp: None, list: List::new() }
    }

    fn decrypt(&self, name: &str, file: &[u8]) -> Option<Vec<u8>> {
        let (nonce, msg) = file.split_first_chunk::<24>()?;
        self.cipher.decrypt(nonce.into(), Payload { msg, aad: name.as_bytes() }).ok()
    }

    /// Gives the nonce too, with which the file starts.
    fn encrypt(&self, host: &dyn Host, name: &str, msg: &[u8]) -> Result<(Nonce, Vec<u8>)> {
        let random = host.randomness()?;
        let nonce: [u8; 24] = std::array::from_fn(|at| random[at]);
        let file = self.cipher.encrypt(&nonce.into(), Payload { msg, aad: name.as_bytes() });
        let file = file.map_err(|_| Failure::new(format!("{name} is too large to store")))?;
        Ok((Hex(nonce), [&nonce[..], &file].concat()))
    }

    /// Another tab may have written meanwhile. `None` if the list is not under this secret.
    fn catch_up(&mut self, host: &dyn Host) -> Option<()> {
        let stamp = host.read(STAMP).ok()?;
        if stamp.is_none() || stamp != self.stamp {
            let list = self.decrypt(LIST, &host.read(LIST).ok()??)?;
            (self.list, self.stamp) = (serde_json::from_slice(&list).ok()?, stamp);
        }
        Some(())
    }

    /// Commits `changes` encrypted, after `first` as they are.
    fn commit(&mut self, host: &dyn Host, first: &[Change], changes: &[Change]) -> Result<()> {
        let (mut list, mut files) = (self.list.clone(), Vec::new());
        for (name, bytes) in changes {
            let file = match bytes {
                Some(bytes) if !is_public(name) => {
                    let (nonce, file) = self.encrypt(host, name, bytes)?;
                    list.insert(name.clone(), nonce);
                    Some(file)
                }
                _ => {
                    list.remove(name);
                    bytes.map(<[u8]>::to_vec)
                }
            };
            files.push((name.clone(), file));
        }
        let (Hex(stamp), file) = self.encrypt(host, LIST, &super::json(&list))?;
        files.extend([(LIST.to_owned(), Some(file)), (STAMP.to_owned(), Some(stamp.to_vec()))]);
        let files = files.iter().map(|(name, file)| (name.clone(), file.as_deref()));
        host.commit(&Vec::from_iter(first.iter().cloned().chain(files)))?;
        (self.list, self.stamp) = (list, Some(stamp.to_vec()));
        Ok(())
    }
}

impl Vault {
    pub fn new(
        host: Arc<dyn Host>,
        names: impl Fn() -> Vec<String> + Send + Sync + 'static,
    ) -> Self {
        Self { host, names: Box::new(names), opened: Mutex::default() }
    }

    /// Whether the files are encrypted.
    pub fn is_guarded(&self) -> bool {
        self.host.has(DOOR)
    }

    /// Whether nothing is to be trusted until the passphrase is given. A key that has one is
    /// unguarded only if it has just been imported, or an older page stored it.
    pub fn is_shut(&self) -> bool {
        match self.is_guarded() {
            true => self.inside(|_| Ok(())).is_err(),
            false => self.host.read(KEY).ok().flatten().is_some_and(|file| is_encrypted(&file)),
        }
    }

    /// Gives the key, unless the store is not yet guarded.
    pub fn open(&self, passphrase: &str) -> Result<Option<Key>> {
        let Some(door) = self.host.read(DOOR)? else { return Ok(None) };
        let seed = decrypt(&door, passphrase)?;
        let key = seed[..].try_into().ok().map(|seed| Key::from_seed(Hex(seed)));
        key.filter(|key| self.open_with(key)).map(Some).ok_or_else(|| {
            Failure::new("something else has changed what this page stores, so none of it is used")
                .hint(advice!(
                    "Clear this page's data in the browser's settings. Then use ",
                    Hint::RestoreKey,
                    ", and give the page each game's last mail."
                ))
        })
    }

    /// Whether this is the key that guards the store.
    pub fn open_with(&self, key: &Key) -> bool {
        let mut opened = Opened::new(key);
        opened.catch_up(&*self.host).map(|()| *kept(&self.opened) = Some(opened)).is_some()
    }

    /// Stores every file again, encrypted if there is a passphrase. No cache is kept, since anyone
    /// may have written one.
    pub fn guard(&self, key: &Key, passphrase: Option<&str>) -> Result<()> {
        if passphrase.is_none() && !self.is_guarded() {
            return Ok(());
        }
        let mut changes = self.removals();
        let names = changes.iter().map(|(name, _)| name).filter(|name| !is_cache(name));
        let files = Vec::from_iter(names.filter_map(|it| Some((it.clone(), self.read(it).ok()??))));
        let files = files.iter().map(|(name, file)| (name.clone(), Some(&file[..])));
        let Some(passphrase) = passphrase else {
            changes.extend(files);
            return self.host.commit(&changes);
        };
        let (door, mut opened) = (encrypt(&key.seed().0, passphrase)?, Opened::new(key));
        changes.push((DOOR.to_owned(), Some(door.as_bytes())));
        opened.commit(&*self.host, &changes, &Vec::from_iter(files))?;
        *kept(&self.opened) = Some(opened);
        Ok(())
    }

    pub fn empty(&self) -> Result<()> {
        self.host.commit(&self.removals())
    }

    fn removals(&self) -> Vec<Change<'static>> {
        (self.names)().into_iter().filter(|it| !is_public(it)).map(|name| (name, None)).collect()
    }

    fn inside<T>(&self, act: impl FnOnce(&mut Opened) -> Result<T>) -> Result<T> {
        let mut opened = kept(&self.opened);
        let opened = opened.as_mut().and_then(|it| it.catch_up(&*self.host).map(|()| it));
        act(opened.ok_or_else(|| Failure::new("your games are locked"))?)
    }

    fn hides(&self, name: &str) -> bool {
        !is_public(name) && self.is_guarded()
    }
}

impl Store for Vault {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let file = self.host.read(name)?;
        if !self.hides(name) {
            return Ok(file);
        }
        self.inside(|opened| {
            let Some(Hex(nonce)) = opened.list.get(name) else {
                return Ok(file
                    .filter(|_| is_cache(name))
                    .and_then(|it| opened.decrypt(name, &it)));
            };
            let file = file.filter(|file| file.starts_with(nonce));
            file.and_then(|file| opened.decrypt(name, &file)).map(Some).ok_or_else(|| {
                // From now on it is missing, which the player can mend.
                opened.list.remove(name);
                let place = self.host.place(name);
                Failure::new(format!(
                    "something else has changed {}, so it is not used",
                    place.display()
                ))
                .hint("Try again. If a game is then missing, give the page its last mail.")
            })
        })
    }

    /// While it is shut, the names that anyone can see.
    fn has(&self, name: &str) -> bool {
        let listed = self.hides(name).then(|| self.inside(|it| Ok(it.list.contains_key(name))));
        listed.and_then(Result::ok).unwrap_or_else(|| self.host.has(name))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let within = |opened: &mut Opened| {
            let start = format!("{folder}/");
            let names =
                opened.list.range(start.clone()..).map_while(|it| it.0.strip_prefix(&start));
            Ok(names.filter(|name| !name.contains('/')).map(str::to_owned).collect())
        };
        let listed = self.hides(folder).then(|| self.inside(within));
        listed.and_then(Result::ok).unwrap_or_else(|| self.host.list(folder))
    }

    fn commit(&self, changes: &[Change]) -> Result<()> {
        match changes.iter().any(|(name, _)| self.hides(name)) {
            true => self.inside(|opened| opened.commit(&*self.host, &[], changes)),
            false => self.host.commit(changes),
        }
    }

    fn cache(&self, name: &str, bytes: &[u8]) {
        if !self.hides(name) {
            self.host.cache(name, bytes);
        } else if let Ok((_, file)) = self.inside(|it| it.encrypt(&*self.host, name, bytes)) {
            self.host.cache(name, &file);
        }
    }
}

//! The player's own key.

use std::path::{Path, PathBuf};

use age::secrecy::SecretString;
use pbem_core::{Hex, Hint, Key, advice};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::Home;
use super::cards::NamedCard;
use super::vault::Vault;
use crate::failure::{Failure, Result};
use crate::kept;
use crate::records::LockedHome;

pub(super) const KEY: &str = "keys/my.key";
/// So that the player's name and card can be had with no passphrase.
pub(super) const CARD: &str = "keys/my.card";

fn words_kept(me: &NamedCard) -> String {
    format!("keys/my.{:.8}.kept", me.card.fingerprint())
}

#[derive(Serialize, Deserialize)]
struct KeyFile {
    pbem_key: u8,
    name: String,
    seed: Hex<32>,
}

impl Home {
    pub fn key_place(&self) -> PathBuf {
        self.place(KEY)
    }

    pub fn has_key(&self) -> bool {
        self.has(KEY)
    }

    pub fn has_passphrase(&self) -> bool {
        self.read(KEY).ok().flatten().is_some_and(|file| is_encrypted(&Zeroizing::new(file)))
    }

    /// The player's name and card, if he has a key. It asks for no passphrase.
    pub fn identity(&self) -> Result<Option<NamedCard>> {
        if self.has_passphrase() && self.has(CARD) {
            return self.card_in(CARD).map(Some);
        }
        let read = self.has_key().then(|| self.open_key(|| self.host.passphrase())).transpose()?;
        Ok(read.map(|(name, key)| NamedCard::new(&name, key.card())))
    }

    pub fn unlock(&self, ask: impl FnOnce() -> Result<Zeroizing<String>>) -> Result<Key> {
        let key = match &self.vault {
            Some(vault) if vault.is_shut() || self.has_passphrase() => {
                self.unlock_vault(vault, ask()?)?
            }
            _ => self.open_key(ask)?.1,
        };
        Ok(kept(&self.unlocked).insert(key).clone())
    }

    /// A key that an older page stored, or that has just been imported, has yet to guard the store.
    fn unlock_vault(&self, vault: &Vault, passphrase: Zeroizing<String>) -> Result<Key> {
        match vault.open(&passphrase) {
            Ok(Some(key)) if key.card() == self.me()?.card => return Ok(key),
            Err(failure) if vault.is_shut() => return Err(failure),
            _ => {}
        }
        let (_, key) = self.open_key(|| Ok(passphrase.clone()))?;
        vault.guard(&key, Some(&passphrase)).map(|()| key)
    }

    /// Asks for the passphrase, if the store is not to be read or trusted without it.
    pub fn open_vault(&self) -> Result<()> {
        let is_shut = self.vault.as_ref().is_some_and(|vault| vault.is_shut());
        if is_shut { self.unlock(|| self.host.passphrase()).map(drop) } else { Ok(()) }
    }

    /// The same for a key that is being restored, which needs no passphrase. Gives whether what is
    /// stored is known to be the player's own work.
    pub fn open_vault_with(&self, key: &Key) -> Result<bool> {
        let Some(vault) = &self.vault else { return Ok(true) };
        if !vault.is_guarded() {
            let is_open_to_him = self.has_key() && !self.has_passphrase();
            return Ok(is_open_to_him);
        }
        if vault.is_shut() && !vault.open_with(key) {
            if !self.list("logs").is_empty() || !self.list("tournaments").is_empty() {
                return Err(Failure::new("there are games here under another key").hint(advice!(
                    "A second key needs a place of its own: use ",
                    Hint::AnotherHome,
                    "."
                )));
            }
            vault.empty()?;
        }
        Ok(true)
    }

    /// Whether using the key would ask for its passphrase.
    pub fn is_locked(&self) -> bool {
        let unlocked = || kept(&self.unlocked).as_ref().map(Key::card);
        self.has_passphrase() && self.me().is_ok_and(|me| Some(me.card) != unlocked())
    }

    /// Whether the player has been shown this key's words, or has typed them.
    pub fn has_kept_words(&self) -> bool {
        self.me().is_ok_and(|me| self.has(&words_kept(&me)))
    }

    fn open_key(&self, ask: impl FnOnce() -> Result<Zeroizing<String>>) -> Result<(String, Key)> {
        open(&Zeroizing::new(self.read(KEY)?.unwrap_or_default()), &self.key_place(), ask)
    }

    pub fn me(&self) -> Result<NamedCard> {
        self.identity()?.ok_or_else(|| {
            Failure::new("you have no key yet")
                .hint(advice!(
                    Hint::Start,
                    " and ",
                    Hint::Join,
                    " make one, as does ",
                    Hint::MakeKey.with("YOURNAME"),
                    "."
                ))
                .hint(advice!(
                    "If you have played on another computer, use ",
                    Hint::RestoreKey,
                    "."
                ))
        })
    }

    /// Asks for the passphrase if there is one.
    pub fn key(&self) -> Result<&Key> {
        if let Some(key) = self.key.get() {
            return Ok(key);
        }
        let card = self.me()?.card;
        let unlocked = kept(&self.unlocked).clone().filter(|key| key.card() == card);
        let key = unlocked.map_or_else(|| self.unlock(|| self.host.passphrase()), Ok)?;
        Ok(self.key.get_or_init(|| key))
    }

    /// The key, or a new one that is not yet stored.
    pub fn key_or_new(&self) -> Result<Key> {
        if self.has_key() { self.key().cloned() } else { Ok(Key::generate(&mut self.chance()?)) }
    }
}

impl LockedHome<'_> {
    /// Stores a key from [`Home::key_or_new`], and says whether it was new.
    pub fn keep_key(&self, name: &str, key: &Key) -> Result<bool> {
        let new = !self.has_key();
        if new {
            self.store_key(name, key, None)?;
        }
        Ok(new)
    }

    pub fn note_words_kept(&self) -> Result<()> {
        self.write(&words_kept(&self.me()?), b"")
    }

    pub(crate) fn rename_key(&self, name: &str) -> Result<()> {
        match self.has_passphrase() {
            true => self.write(CARD, NamedCard::new(name, self.me()?.card).text().as_bytes()),
            false => self.store_key(name, self.key()?, None),
        }
    }

    /// Keeps a copy of the key file that is about to be replaced.
    pub(crate) fn set_key_aside(&self, held: &NamedCard) -> Result<PathBuf> {
        let aside = format!("keys/my.{:.8}.old", held.card.fingerprint());
        self.write(&aside, &Zeroizing::new(self.read(KEY)?.unwrap_or_default()))?;
        Ok(self.place(&aside))
    }

    pub fn store_key(&self, name: &str, key: &Key, passphrase: Option<&str>) -> Result<()> {
        let file = KeyFile { pbem_key: 1, name: name.to_owned(), seed: key.seed() };
        let mut text = Zeroizing::new(serde_json::to_string(&file).unwrap_or_default() + "\n");
        // A bot's key guards nothing from the player's own computer.
        let needed =
            (passphrase.is_none() && self.folder.is_empty()).then(|| self.host.new_passphrase());
        let needed = needed.transpose()?.flatten();
        let passphrase = passphrase.or(needed.as_deref().map(String::as_str));
        if let Some(passphrase) = passphrase {
            *text = encrypt(text.as_bytes(), passphrase)?;
        }
        *kept(&self.unlocked) = Some(key.clone());
        let card = NamedCard::new(name, key.card()).text();
        self.commit([
            (CARD.to_owned(), Some(card.as_bytes())),
            (KEY.to_owned(), Some(text.as_bytes())),
        ])?;
        self.vault.iter().try_for_each(|vault| vault.guard(key, passphrase))
    }
}

/// The name and key in a key file, with or without a passphrase. `path` is what to call it.
pub fn open(
    file: &[u8],
    path: &Path,
    ask: impl FnOnce() -> Result<Zeroizing<String>>,
) -> Result<(String, Key)> {
    let mut bytes = Zeroizing::new(pbem_core::decode(file).into_owned());
    if is_encrypted(&bytes) {
        bytes = decrypt(&bytes, &ask()?)?;
    }
    super::versions::check(&bytes).map_err(|failure| failure.about(path.display()))?;
    match serde_json::from_slice(&bytes) {
        Ok(KeyFile { name, seed, .. }) => Ok((name, Key::from_seed(seed))),
        Err(_) => Err(Failure::new(format!("{} is not a key file, or is damaged", path.display()))
            .hint(advice!("Bring it back with ", Hint::RestoreKey, "."))),
    }
}

pub(super) fn encrypt(secret: &[u8], passphrase: &str) -> Result<String> {
    let mut recipient = age::scrypt::Recipient::new(SecretString::from(passphrase));
    if cfg!(target_family = "wasm") {
        // It takes 128 MB, which is about as much as a phone gives a page.
        recipient.set_work_factor(17);
    }
    age::encrypt_and_armor(&recipient, secret)
        .map_err(|error| Failure::new(format!("cannot encrypt the key: {error}")))
}

pub(super) fn decrypt(file: &[u8], passphrase: &str) -> Result<Zeroizing<Vec<u8>>> {
    let mut identity = age::scrypt::Identity::new(SecretString::from(passphrase));
    // The default depends on this computer's speed, and would lock out a slower one.
    identity.set_max_work_factor(22);
    age::decrypt(&identity, file).map(Zeroizing::new).map_err(|_| {
        Failure::new("that is not the right passphrase").hint(advice!(
            "If you have forgotten it, ",
            Hint::RestoreKey,
            " lets you in without it."
        ))
    })
}

pub fn is_key_file(bytes: &[u8]) -> bool {
    is_encrypted(bytes) || bytes.trim_ascii_start().starts_with(b"{")
}

pub fn is_encrypted(bytes: &[u8]) -> bool {
    bytes.starts_with(b"age-encryption.org/") || bytes.starts_with(b"-----BEGIN AGE")
}

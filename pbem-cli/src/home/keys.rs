//! The player's own key.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use age::secrecy::SecretString;
use pbem_core::{Hex, Key};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::cards::NamedCard;
use super::{Home, files};
use crate::failure::{Failure, Result};

const RESTORE: &str = "Restore it from your 24 words with `pbem key restore`.";

#[derive(Serialize, Deserialize)]
struct KeyFile {
    pbem_key: u8,
    name: String,
    seed: Hex<32>,
}

impl Home {
    pub fn key_path(&self) -> PathBuf {
        self.root.join("keys").join("my.key")
    }

    fn card_path(&self) -> PathBuf {
        self.root.join("keys").join("my.card")
    }

    pub fn has_passphrase(&self) -> bool {
        is_encrypted(&crate::input::peek(&self.key_path()))
    }

    /// The player's name and card, if he has a key. It asks for no passphrase.
    pub fn identity(&self) -> Result<Option<NamedCard>> {
        if self.has_passphrase() && self.card_path().exists() {
            return NamedCard::read(&self.card_path()).map(Some);
        }
        let read =
            self.key_path().exists().then(|| Self::read_key_file(&self.key_path())).transpose()?;
        Ok(read.map(|(name, key)| NamedCard::new(&name, key.card())))
    }

    pub fn me(&self) -> Result<NamedCard> {
        self.identity()?.ok_or_else(|| {
            Failure::new("you have no key yet")
                .hint("`pbem new` and `pbem join` make one, as does `pbem key new YOURNAME`.")
                .hint("If you have played on another computer, use `pbem key restore`.")
        })
    }

    /// Asks for the passphrase if there is one.
    pub fn key(&self) -> Result<&Key> {
        if let Some(key) = self.key.get() {
            return Ok(key);
        }
        self.me()?;
        let (_, key) = Self::read_key_file(&self.key_path())?;
        Ok(self.key.get_or_init(|| key))
    }

    /// The same home, with its key already unlocked.
    pub fn with_key(self, key: Key) -> Self {
        Self { key: key.into(), ..self }
    }

    /// The key, or a new one that is not yet stored.
    pub fn key_or_new(&self) -> Result<Key> {
        if self.key_path().exists() {
            self.key().cloned()
        } else {
            Ok(Key::generate(&mut self.chance()?))
        }
    }

    /// Stores a key from [`Home::key_or_new`], and says whether it was new.
    pub fn keep_key(&self, name: &str, key: &Key) -> Result<bool> {
        let new = !self.key_path().exists();
        if new {
            self.store_key(name, key, None)?;
        }
        Ok(new)
    }

    pub fn store_key(&self, name: &str, key: &Key, passphrase: Option<&str>) -> Result<()> {
        let file = KeyFile { pbem_key: 1, name: name.to_owned(), seed: key.seed() };
        let mut text = Zeroizing::new(serde_json::to_string(&file).unwrap_or_default() + "\n");
        if let Some(passphrase) = passphrase {
            let recipient = age::scrypt::Recipient::new(SecretString::from(passphrase));
            let encrypted = age::encrypt_and_armor(&recipient, text.as_bytes());
            *text = encrypted
                .map_err(|error| Failure::new(format!("cannot encrypt the key: {error}")))?;
        }
        files::store(&self.card_path(), NamedCard::new(name, key.card()).text().as_bytes())?;
        files::store(&self.key_path(), text.as_bytes())
    }

    /// The name and key in a key file, with or without a passphrase.
    pub fn read_key_file(path: &Path) -> Result<(String, Key)> {
        Self::open_key_file(path, || ask_secretly("PBEM_PASSPHRASE", "Your key's passphrase"))
    }

    pub fn open_key_file(
        path: &Path,
        ask: impl FnOnce() -> Result<Zeroizing<String>>,
    ) -> Result<(String, Key)> {
        let mut bytes = Zeroizing::new(pbem_core::decode(&crate::input::read(path)?).into_owned());
        if is_encrypted(&bytes) {
            let passphrase = ask()?;
            let mut identity = age::scrypt::Identity::new(SecretString::from(passphrase.as_str()));
            // The default depends on this computer's speed, and would lock out a slower one.
            identity.set_max_work_factor(22);
            *bytes = age::decrypt(&identity, &bytes).map_err(|_| {
                Failure::new("that passphrase does not open the key")
                    .hint("If it is forgotten, `pbem key restore` takes your 24 words.")
            })?;
        }
        match serde_json::from_slice(&bytes) {
            Ok(KeyFile { pbem_key: 1, name, seed }) => Ok((name, Key::from_seed(seed))),
            Ok(_) => Err(Failure::new(format!("{} was written by a newer pbem", path.display()))
                .hint("Install a newer pbem.")),
            Err(_) => {
                Err(Failure::new(format!("{} is not a key file, or is damaged", path.display()))
                    .hint(RESTORE))
            }
        }
    }

    pub fn is_key_file(bytes: &[u8]) -> bool {
        is_encrypted(bytes) || bytes.trim_ascii_start().starts_with(b"{")
    }
}

pub fn is_encrypted(bytes: &[u8]) -> bool {
    bytes.starts_with(b"age-encryption.org/") || bytes.starts_with(b"-----BEGIN AGE")
}

/// Takes a secret from the environment, or else from the keyboard without showing it.
pub fn ask_secretly(variable: &str, prompt: &str) -> Result<Zeroizing<String>> {
    let typed = || {
        std::io::stderr()
            .is_terminal()
            .then(|| rpassword::prompt_password(format!("{prompt}: ")).ok())?
    };
    std::env::var(variable).ok().or_else(typed).map(Zeroizing::new).ok_or_else(|| {
        Failure::new(format!(
            "{} is needed, and there is no terminal to ask on",
            prompt.to_lowercase()
        ))
        .hint(format!("Run the command in a terminal, or set {variable}."))
    })
}

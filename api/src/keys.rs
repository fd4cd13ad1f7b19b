//! The player's key. A page that `pbem` serves is never sent it, nor its words.

use serde::Deserialize;
use zeroize::Zeroizing;

use super::{Api, Upload};
use pbem_client::failure::{Failure, Result};
use pbem_client::records::{Home, keys};
use pbem_client::text::slug;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum KeyRequest {
    Make {
        name: String,
    },
    WordsKept,
    /// `backup` is the words, or the text of a key file, which may need its `passphrase`.
    Restore {
        backup: String,
        name: String,
        passphrase: Option<String>,
    },
    Passphrase {
        passphrase: String,
    },
}

impl Api {
    /// A served page must unlock the key first. One that stands alone is asked when it is needed.
    pub(super) fn home(&self) -> Result<Home> {
        if self.desktop.is_some() && self.home.is_locked() {
            return Err(Failure::new("your games are locked")
                .hint("Reload the page, and give your passphrase."));
        }
        self.home.open_vault().map(|()| self.home.again())
    }

    pub(super) fn key_card(&self) -> Result<Upload> {
        let me = self.home()?.me()?;
        Ok(Upload::of(&format!("{}.card", me.name), me.text().as_bytes()))
    }

    pub(super) fn key_words(&self) -> Result<Vec<String>> {
        if self.desktop.is_some() {
            let why = "the words are written to a file, and never sent to the browser";
            return Err(Failure::new(why));
        }
        Ok(self.home()?.key()?.words().into_iter().map(str::to_owned).collect())
    }

    pub(super) fn back_up(&self, folder: &str) -> Result<String> {
        let home = self.home()?;
        self.desktop()?.back_up(home.key()?, &home.me()?.name, folder)
    }

    pub(super) fn manage_key(&self, request: KeyRequest) -> Result<()> {
        match request {
            KeyRequest::Make { name } => _ = self.home()?.lock()?.make_key(&name)?,
            KeyRequest::WordsKept => self.home()?.lock()?.note_words_kept()?,
            // A forgotten passphrase is one reason to restore, so this needs none.
            KeyRequest::Restore { backup, name, passphrase } => {
                let backup = Zeroizing::new(backup);
                let (own_name, key) = match &self.desktop {
                    _ if keys::is_key_file(backup.as_bytes()) => {
                        let ask = || Ok(passphrase.unwrap_or_default().into());
                        keys::open(backup.as_bytes(), "that".as_ref(), ask)
                            .map(|(name, key)| (Some(name), key))?
                    }
                    Some(desktop) => desktop.read_backup(&backup)?,
                    None => (None, pbem_core::Key::from_words(&backup)?),
                };
                let name = Some(name).filter(|name| !slug(name).is_empty()).or(own_name);
                let (is_trusted, home) = (self.home.open_vault_with(&key)?, self.home.again());
                let locked = home.lock()?;
                locked.restore_key(&key, name.as_deref())?;
                // Another page may have taken the key away and written these, so they wait for Redo.
                for name in home.all_game_names().iter().filter(|_| !is_trusted) {
                    _ = home.game(name).and_then(|game| locked.undo(&game, usize::MAX));
                }
            }
            KeyRequest::Passphrase { passphrase } => {
                let (home, passphrase) = (self.home()?, Zeroizing::new(passphrase));
                let passphrase = Some(passphrase.as_str()).filter(|typed| !typed.is_empty());
                home.lock()?.store_key(home.me()?.typed_name(), home.key()?, passphrase)?;
            }
        }
        Ok(())
    }
}

//! The player's key. Neither it nor its words are ever sent to the page.

use std::io::Write;
use std::path::{Path, PathBuf};

use pbem_core::Key;
use serde::Deserialize;
use serde_json::{Value, json};
use zeroize::Zeroizing;

use super::{Board, kept};
use crate::commands::restore_key;
use crate::failure::{Failure, Result};
use crate::home::{Home, is_encrypted};
use crate::input;

#[derive(Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum KeyRequest {
    Make { name: String },
    Card,
    BackUp { folder: PathBuf },
    Restore { backup: String, name: String },
    Passphrase { passphrase: String },
}

impl Board {
    /// The home, with a key that will ask for nothing at the terminal.
    pub(super) fn home(&self) -> Result<Home> {
        let home = Home::at(self.root.clone());
        if !home.has_passphrase() {
            return Ok(home);
        }
        let card = home.me()?.card;
        match kept(&self.unlocked).clone().filter(|key| key.card() == card) {
            Some(key) => Ok(home.with_key(key)),
            None => Err(Failure::new("your key is locked")
                .hint("Reload the page, and give your passphrase.")),
        }
    }

    pub(super) fn unlock(&self, passphrase: &str) -> Result<Value> {
        let path = Home::at(self.root.clone()).key_path();
        let (_, key) = Home::open_key_file(&path, || Ok(Zeroizing::new(passphrase.to_owned())))?;
        *kept(&self.unlocked) = Some(key);
        Ok(json!({}))
    }

    pub(super) fn manage_key(&self, request: KeyRequest) -> Result<Value> {
        match request {
            KeyRequest::Make { name } => make(&self.home()?, &name)?,
            KeyRequest::Card => {
                let me = self.home()?.me()?;
                return Ok(json!({"name": format!("{}.card", me.name), "text": me.text()}));
            }
            KeyRequest::BackUp { folder } => {
                let home = self.home()?;
                return Ok(json!({"path": back_up(home.key()?, &home.me()?.name, &folder)?}));
            }
            // A forgotten passphrase is one reason to restore, so this needs none.
            KeyRequest::Restore { backup, name } => {
                restore(&Home::at(self.root.clone()), &Zeroizing::new(backup), name)?
            }
            KeyRequest::Passphrase { passphrase } => {
                let (home, passphrase) = (self.home()?, Zeroizing::new(passphrase));
                let (key, _lock) = (home.key()?, home.lock()?);
                let passphrase = Some(passphrase.as_str()).filter(|typed| !typed.is_empty());
                home.store_key(&home.me()?.name, key, passphrase)?;
                *kept(&self.unlocked) = Some(key.clone());
            }
        }
        Ok(json!({}))
    }
}

fn make(home: &Home, name: &str) -> Result<()> {
    let name = Some(input::slug(name)).filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| Failure::new("your name needs a letter or a digit"))?;
    let _lock = home.lock()?;
    home.keep_key(&name, &home.key_or_new()?).map(drop)
}

fn restore(home: &Home, backup: &str, name: String) -> Result<()> {
    let backup = unquoted(backup);
    // The command would turn to the terminal for any of these.
    if matches!(backup, "" | "-") || is_encrypted(&input::peek(Path::new(backup))) {
        return Err(Failure::new("give the 24 words, or the file that holds them"));
    }
    restore_key(home, backup, Some(name).filter(|name| !input::slug(name).is_empty()))
}

/// Where a backup is likely to be found again.
pub fn usual_folder() -> Option<PathBuf> {
    let folders = directories::UserDirs::new()?;
    Some(folders.document_dir().unwrap_or(folders.home_dir()).to_owned())
}

/// Writes the words to a file that only the player can read. Its name has the key's fingerprint,
/// so that it never replaces another key's.
fn back_up(key: &Key, name: &str, folder: &Path) -> Result<String> {
    let folder = Path::new(folder.to_str().map_or("", unquoted));
    if !folder.is_dir() {
        return Err(Failure::new(format!("there is no folder {}", folder.display()))
            .hint("Copy its path from your file manager, or plug in the memory stick."));
    }
    let path = folder.join(format!("pbem-key-{name}-{:.8}.txt", key.card().fingerprint()));
    let path = std::path::absolute(&path).unwrap_or(path);
    let numbered = (1..).zip(key.words()).map(|(number, word)| format!("{number:>2}. {word}\n"));
    let words = Zeroizing::new(numbered.collect::<String>());
    let written = tempfile::NamedTempFile::new_in(folder).and_then(|mut file| {
        file.write_all(words.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(&path)?)
    });
    written.map_err(Failure::io("write in", folder))?;
    Ok(path.display().to_string())
}

/// Windows copies a path with quotes round it.
fn unquoted(typed: &str) -> &str {
    typed.trim().trim_matches('"')
}

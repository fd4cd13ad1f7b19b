//! Reading what a person points at: a file, standard input, or text in any usual encoding.

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use pbem_client::failure::{Failure, Result};
use pbem_client::parcels::plain::text_of;
use pbem_client::records::cards::NamedCard;
use zeroize::Zeroizing;

/// The largest log, with room for its escapes or for UTF-16.
const LARGEST_FILE: u64 = 300 << 20;

/// Scenarios, orders, cards and backups.
const LARGEST_TEXT: u64 = 10 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, LARGEST_FILE)
}

pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || {
        Failure::new(format!("{} is larger than the limit of {} MiB", path.display(), limit >> 20))
    };
    if path.is_dir() {
        return Err(
            Failure::new(format!("{} is a folder", path.display())).hint("Name a file in it.")
        );
    }
    // Room that is never written to costs nothing, and doubling it as it fills would pass the limit.
    let size = if is_stdin(path) { limit } else { path.metadata().map_or(0, |file| file.len()) };
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let read = match is_stdin(path) {
        true => std::io::stdin().take(limit + 1).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)),
    };
    if read.map_err(Failure::io("read", path))? as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// The first few bytes of a file, to tell what it is.
pub fn peek(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    bytes
}

pub fn read_text(path: &Path) -> Result<String> {
    text_of(&read_up_to(path, LARGEST_TEXT)?, path)
}

/// The files directly in a folder, by name. A Mac leaves a `._NAME` beside each on a shared disk.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(Failure::io("read", folder))?.flatten();
    let entries = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"._"));
    let mut files: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

pub fn card(path: &Path) -> Result<NamedCard> {
    NamedCard::parse(&read_text(path)?, path)
}

/// Every card in a folder. Other files are passed over, unless their names say that they are cards.
pub fn roster(folder: &Path) -> Result<Vec<NamedCard>> {
    let read = |path: &Path| match card(path) {
        Err(_) if path.extension().is_none_or(|extension| extension != "card") => None,
        card => Some(card),
    };
    files_in(folder)?.iter().filter_map(|path| read(path)).collect()
}

/// A roster to check games against, which an empty folder is surely not meant to be.
pub fn full_roster(folder: &Path) -> Result<Vec<NamedCard>> {
    Some(roster(folder)?).filter(|roster| !roster.is_empty()).ok_or_else(|| {
        Failure::new(format!("{} has no cards", folder.display()))
            .hint("Each player writes his with `pbem key export FILE`.")
    })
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

pub fn passphrase() -> Result<Zeroizing<String>> {
    ask_secretly("PBEM_PASSPHRASE", "Your key's passphrase")
}

//! Reading a key's backup: typed words, a file of them, or a key file.

use std::io::IsTerminal;
use std::path::Path;

use pbem_client::failure::{Failure, Result};
use pbem_client::parcels::plain::is_rich_text;
use pbem_client::records::keys;
use pbem_core::Key;
use zeroize::Zeroizing;

use crate::input;

/// The key, and its name if the backup has one.
pub fn read_backup(typed: &str) -> Result<(Option<String>, Key)> {
    let path = Path::new(if typed.is_empty() { "-" } else { typed });
    let is_key_file = |start: &[u8]| keys::is_key_file(start) && !is_rich_text(start);
    if path.is_file() && is_key_file(&pbem_core::decode(&input::peek(path))) {
        return keys::open(&Zeroizing::new(input::read(path)?), path, input::passphrase)
            .map(|(name, key)| (Some(name), key));
    }
    let runs = typed.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty());
    let is_file_name = !typed.contains(char::is_whitespace) && runs.count() < 12;
    let words = if typed.is_empty() && std::io::stdin().is_terminal() {
        ask_for_words()
    } else if path.is_file() || is_file_name {
        Zeroizing::new(input::read_text(path)?)
    } else {
        Zeroizing::new(typed.to_owned())
    };
    if words.contains("\"pbem_key\"") || words.contains("-----BEGIN AGE") {
        return Err(Failure::new("this is the text of a key file, not the 24 words")
            .hint("Save it as a file, with nothing above or below it, and name that file."));
    }
    Ok((None, Key::from_words(&words)?))
}

/// Reads on past a title or a gap in what is pasted, lest the rest go to the shell.
fn ask_for_words() -> Zeroizing<String> {
    note!("Type the 24 words, on as many lines as you like. Two empty lines end it:");
    let (mut words, mut empty) = (Zeroizing::new(String::new()), 0);
    while empty < 2 && Key::from_words(&words).is_err() {
        let before = words.len();
        _ = std::io::stdin().read_line(&mut words);
        empty = if words[before..].trim().is_empty() { empty + 1 } else { 0 };
    }
    words
}

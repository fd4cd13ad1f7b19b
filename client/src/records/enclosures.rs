//! Copies of the files that `say --attach` names, the player's own and those that he is sent.

use std::path::PathBuf;

use pbem_core::{Attachment, Hex};
use sha2::{Digest, Sha256};

use super::{Home, MyGame};
use crate::failure::Result;
use crate::records::LockedHome;
use crate::text::file_name;

/// Base64 adds a third, and the strictest usual limit on a mail is 10 MB.
pub const MOST_ATTACHED: usize = 7_000_000;

pub fn attachment(name: &str, bytes: &[u8]) -> Attachment {
    Attachment { name: name.to_owned(), sha256: Hex(Sha256::digest(bytes).into()) }
}

pub fn is_the_file(file: &Attachment, bytes: &[u8]) -> bool {
    attachment("", bytes).sha256 == file.sha256
}

fn enclosure_of(game: &str, file: &Attachment) -> String {
    format!("files/{game}/{:.8}-{}", file.sha256, file_name(&file.name))
}

impl Home {
    /// The file's bytes, if they are here, unchanged, and no more than `most`.
    pub fn enclosure(&self, game: &str, file: &Attachment, most: usize) -> Option<Vec<u8>> {
        let bytes = self.read(&enclosure_of(game, file)).ok()?;
        bytes.filter(|bytes| bytes.len() <= most && is_the_file(file, bytes))
    }

    pub fn has_enclosure(&self, game: &str, file: &Attachment) -> bool {
        self.has(&enclosure_of(game, file))
    }

    /// The files that other seats have attached, and that the home lacks.
    pub fn missing_enclosures(&self, game: &MyGame) -> Vec<Attachment> {
        let theirs = game.log.attachments().filter(|(entry, _)| entry.by != game.record.seat);
        let files = theirs.map(|(_, file)| file);
        files.filter(|file| !self.has_enclosure(&game.name, file)).collect()
    }
}

impl LockedHome<'_> {
    pub fn store_enclosure(&self, game: &str, file: &Attachment, bytes: &[u8]) -> Result<PathBuf> {
        let name = enclosure_of(game, file);
        self.write(&name, bytes).map(|()| self.place(&name))
    }
}

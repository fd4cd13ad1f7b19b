//! Copies of the files that `say --attach` names, the player's own and those that he is sent.

use std::path::PathBuf;

use pbem_core::{Attachment, Hex};
use sha2::{Digest, Sha256};

use super::{Home, Lock, Sitting, files};
use crate::failure::Result;
use crate::input;

/// A name from a log, made safe for any file system and any header.
pub fn enclosure_name(name: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let stem = Some(input::slug(stem)).filter(|stem| !stem.is_empty());
    let stem = files::portable(stem.as_deref().unwrap_or("file"));
    match input::slug(extension) {
        extension if extension.is_empty() => stem,
        extension => format!("{stem}.{extension:.16}"),
    }
}

pub fn is_the_file(file: &Attachment, bytes: &[u8]) -> bool {
    Hex(Sha256::digest(bytes).into()) == file.sha256
}

impl Home {
    fn enclosure_path(&self, game: &str, file: &Attachment) -> PathBuf {
        let name = format!("{:.8}-{}", file.sha256, enclosure_name(&file.name));
        self.root.join("files").join(game).join(name)
    }

    /// The file's bytes, if they are here, unchanged, and no more than `most`.
    pub fn enclosure(&self, game: &str, file: &Attachment, most: usize) -> Option<Vec<u8>> {
        let path = self.enclosure_path(game, file);
        path.metadata().ok().filter(|found| found.len() <= most as u64)?;
        std::fs::read(path).ok().filter(|bytes| bytes.len() <= most && is_the_file(file, bytes))
    }

    pub fn store_enclosure(
        &self,
        _: &Lock,
        game: &str,
        file: &Attachment,
        bytes: &[u8],
    ) -> Result<PathBuf> {
        let path = self.enclosure_path(game, file);
        files::store(&path, bytes).map(|()| path)
    }

    /// The files that other seats have attached, and that the home lacks.
    pub fn missing_enclosures(&self, game: &Sitting) -> Vec<Attachment> {
        let theirs = game.log.attachments().filter(|(entry, _)| entry.by != game.record.seat);
        let files = theirs.map(|(_, file)| file);
        files.filter(|file| !self.enclosure_path(&game.name, file).exists()).collect()
    }
}

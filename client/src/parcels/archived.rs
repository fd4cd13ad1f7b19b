//! Reading an archived page, which is a parcel too.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::Log;

use crate::records::attachment;
use crate::records::cards::NamedCard;

pub const LOG: &str = "pbem-log";
/// Each attached file in base64, a line each.
pub const FILES: &str = "pbem-files";
pub const ROSTER: &str = "pbem-roster";

/// What a page holds beside its log. Only the log can say whether a file is the right one.
#[derive(Clone, Default)]
pub struct Papers {
    pub files: Vec<Vec<u8>>,
    pub roster: Option<Vec<NamedCard>>,
}

impl Papers {
    /// Just the files that `log` attaches, and the cards that bear on its seats.
    pub fn of(mut self, log: &Log) -> Self {
        let mut files: BTreeMap<_, _> =
            self.files.into_iter().map(|it| (attachment("", &it).sha256, it)).collect();
        self.files = log.attachments().filter_map(|(_, file)| files.remove(&file.sha256)).collect();
        let bears = |it: &NamedCard| {
            log.game().seats().iter().any(|seat| seat.name == it.name || seat.card == Some(it.card))
        };
        self.roster.iter_mut().for_each(|roster| roster.retain(bears));
        self
    }

    pub fn in_page(file: &[u8]) -> Self {
        let page = String::from_utf8_lossy(file);
        let files = find_data(&page, FILES).unwrap_or_default().split_whitespace();
        Self {
            files: files.filter_map(|file| BASE64_STANDARD.decode(file).ok()).collect(),
            roster: find_data(&page, ROSTER).and_then(|roster| serde_json::from_str(roster).ok()),
        }
    }
}

pub fn is_ours(file: &[u8]) -> bool {
    file.starts_with(b"<!DOCTYPE html><html lang=\"en\" data-pbem=\"archive\">")
}

/// The log that an archived page holds. `None` for any other file.
pub fn log_in(file: &[u8]) -> Option<Vec<u8>> {
    let file = pbem_core::decode(file);
    let page = file.trim_ascii_start().starts_with(b"<").then(|| String::from_utf8_lossy(&file))?;
    find_data(&page, LOG).map(|log| log.as_bytes().to_vec())
}

/// The data that a page holds under `id`.
pub fn find_data<'a>(page: &'a str, id: &str) -> Option<&'a str> {
    let (_, rest) = page.split_once(&format!("<script id=\"{id}\""))?;
    let (_, rest) = rest.split_once('>')?;
    rest.split('<').next()
}

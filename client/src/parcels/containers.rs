//! Naming what a turn may be inside, where pbem does not open it.

use infer::MatcherType;

use super::kinds::START;

use super::unread::{Hides, Unread};
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq)]
pub struct Container {
    /// "a PDF".
    pub noun: &'static str,
    pub hides: Hides,
    advice: &'static str,
}

const UNPACK: &str = "If the turn is in it, unpack it and use the file that comes out.";
const OPEN: &str = "If the turn is in it, open it and save the attached .pbem file by itself, or copy the pasted turn into a plain text file.";
const COPY: &str =
    "If the turn is in it, copy its text into a plain text file, or save the mail itself as .eml.";

pub const ZIP: Container = wrapper("a zip archive", UNPACK);
pub const ENCRYPTED: Container = wrapper("encrypted mail", OPEN);
pub const WINMAIL: Container = wrapper(
    "a winmail.dat from Outlook",
    "If the turn is in it, ask the sender to choose Plain Text or HTML under Format Text and send again.",
);
const OFFICE: Container = document("a Word or other office document", COPY);

const fn wrapper(noun: &'static str, advice: &'static str) -> Container {
    Container { noun, hides: Hides::PerhapsATurn, advice }
}

const fn document(noun: &'static str, advice: &'static str) -> Container {
    Container { noun, hides: Hides::Nothing, advice }
}

impl Container {
    /// The first 4 KiB are enough. `name` only tells Office's old formats apart, and may be empty.
    pub fn of(file: &[u8], name: &str) -> Option<Self> {
        /// An office document is a zip that opens with one of these.
        const OFFICE_PARTS: [&str; 7] =
            ["[Content_Types].xml", "_rels/", "docProps/", "word/", "xl/", "ppt/", "mimetype"];
        let start = &file[..file.len().min(START)];
        let is_named = |end: &str| name.to_lowercase().ends_with(end);
        Some(match start {
            [0x78, 0x9f, 0x3e, 0x22, ..] => WINMAIL,
            [0xd0, 0xcf, 0x11, 0xe0, ..] if [".doc", ".xls", ".ppt"].into_iter().any(is_named) => {
                OFFICE
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => wrapper("an Outlook .msg or an old Word file", OPEN),
            [b'P', b'K', 3, 4, ..] => {
                let first = start.get(30..).unwrap_or_default();
                let is_office = OFFICE_PARTS.iter().any(|part| first.starts_with(part.as_bytes()));
                if is_office { OFFICE } else { ZIP }
            }
            _ => {
                let kind = infer::get(start)?;
                match kind.extension() {
                    "pdf" => document("a PDF", COPY),
                    "7z" | "rar" | "gz" | "tar" | "bz2" | "xz" | "zst" | "cab" => {
                        wrapper("an archive other than a zip", UNPACK)
                    }
                    // Some pictures are known by two letters, with which a text may start too.
                    _ if kind.matcher_type() == MatcherType::Image && start.contains(&0) => {
                        document(
                            "a picture",
                            "If it shows the turn, ask for the .pbem file, or for the text itself.",
                        )
                    }
                    _ => return None,
                }
            }
        })
    }

    /// `subject` is "it is" or the like. Most wrappers list their files' names in `bytes`.
    pub fn unread(self, subject: &str, bytes: &[u8]) -> Unread {
        let names_a_log = mentions_a_log(subject.as_bytes()) || mentions_a_log(bytes);
        let hides = if self.hides == Hides::PerhapsATurn && names_a_log {
            Hides::ATurn
        } else {
            self.hides
        };
        let reason = format!("{subject} {}, which pbem does not open", self.noun);
        Unread::new(hides, Failure::new(reason).hint(self.advice))
    }
}

/// Only the ends are searched, where archives keep their lists.
pub fn mentions_a_log(bytes: &[u8]) -> bool {
    let end = bytes.len().min(256 << 10);
    let mut words = bytes[..end].windows(5).chain(bytes[bytes.len() - end..].windows(5));
    words.any(|word| word.eq_ignore_ascii_case(b".pbem"))
}

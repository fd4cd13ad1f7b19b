//! Text files, such as scenarios and orders, as people save them.

use std::path::Path;

use super::containers::Container;
use crate::failure::{Failure, Result};

/// A text file in UTF-8, or in UTF-16 with its byte order mark, with LF line ends.
pub fn text_of(bytes: &[u8], path: &Path) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let container = Container::of(bytes, &path.to_string_lossy());
    if is_malformed || container.is_some() || text.contains('\0') || is_rich_text(bytes) {
        let kind = container.map_or(" in UTF-8".to_owned(), |it| format!(": it is {}", it.noun));
        return Err(Failure::new(format!("{} is not plain text{kind}", path.display()))
            .hint("Save it as plain text in UTF-8, or from a spreadsheet as CSV UTF-8."));
    }
    Ok(text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn is_rich_text(bytes: &[u8]) -> bool {
    bytes.starts_with(b"{\\rtf")
}

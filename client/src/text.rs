//! Making other people's text safe to show, and to name things by.

pub use pbem_ruleset::names::{file_name, portable, slug};
pub use pbem_ruleset::prose::{count, list};

/// One line, with a visible stand-in for whatever could move the cursor or reorder the text.
pub fn inert(text: &str) -> String {
    let stand_in = |c| match c {
        '\t' | '\n' | '\r' => ' ',
        c if is_active(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(stand_in).collect()
}

pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

//! The trait by which a piece keeps a list of others, to command them or to read their properties.

use crate::files::sequence::{Fields, join, split};

pub struct Attachment {
    pub name: String,
    /// Whether it always has every other piece with an attachment of that name, and so keeps no list.
    pub is_automatic: bool,
    pub may_have_itself: bool,
    pub clears_first: bool,
    /// What it does when another attaches it: attach that one, and all that that one has.
    pub follows_back: bool,
    pub joins_all: bool,
    /// Whether a piece that it lets go lets go of it.
    pub parts_both_ways: bool,
}

impl Attachment {
    pub fn read(fields: &Fields) -> Self {
        Self {
            name: fields.text(1).to_owned(),
            is_automatic: fields.text(21) != "false",
            may_have_itself: fields.is(20),
            clears_first: fields.text(19) != "nothing",
            follows_back: matches!(fields.text(17), "follow" | "attachAll"),
            joins_all: fields.text(17) == "attachAll",
            parts_both_ways: fields.text(18) == "remove",
        }
    }

    /// The ids in its state, which starts with their number.
    pub fn ids(state: &str) -> Vec<String> {
        split(state, ';').into_iter().skip(1).collect()
    }

    pub fn state(ids: &[String]) -> String {
        join([&ids.len().to_string()].into_iter().chain(ids), ';')
    }
}

//! Named, short values: a strength, a score, a mark that a piece has moved.

use std::collections::BTreeMap;

use pbem_ruleset::{Refusal, data};

/// One that is not there is empty.
pub type Values = BTreeMap<String, String>;

pub const MOST_OF_A_PIECE: usize = 300;
pub const MOST_OF_THE_TABLE: usize = 5000;
/// In characters.
pub const LONGEST: usize = 500;

pub fn check(values: &Values, most: usize) -> Result<(), Refusal> {
    data::within("the number of values", values.len(), 0..=most)?;
    values.iter().try_for_each(|(name, value)| {
        data::within(
            "the length of a value's name",
            name.chars().count(),
            1..=super::LONGEST_TEXT,
        )?;
        data::within("the length of a value", value.chars().count(), 0..=LONGEST)
    })
}

/// A module's own bookkeeping, which players are not shown.
pub fn is_inner(name: &str) -> bool {
    name.starts_with('~')
}

/// Set in a game that has moved over from VASSAL with secrets, and `WITH_CARDS` if some are cards.
pub const SECRETS_DUE: &str = "~secrets";
pub const WITH_CARDS: &str = "cards";
pub const ENTERED: &str = "entered";

/// The value that is `ENTERED` once that side's secrets have come over.
pub fn secrets_of(role: &str) -> String {
    format!("{SECRETS_DUE} of {role:.40}")
}

/// Keeps in `own` only what differs from `usual`, so that two pieces that are alike are spelt alike.
pub fn change(own: &mut Values, usual: &Values, changes: &Values) {
    for (name, value) in changes {
        match usual.get(name).map_or("", String::as_str) == value {
            true => own.remove(name),
            false => own.insert(name.clone(), value.clone()),
        };
    }
}

/// The text with each `{NAME}` filled in.
pub fn filled<'v>(text: &str, value: impl Fn(&str) -> &'v str) -> String {
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    let whole = parts.fold(first, |whole, part| match part.split_once('}') {
        Some((name, rest)) => whole + value(name) + rest,
        None => whole + "{" + part,
    });
    whole.chars().take(super::LONGEST_TEXT).collect()
}

//! A note is padded inside its value, so that its box says little of its length.

use serde_json::Value;

const SHORTEST: usize = 1024;

/// As it stands between its quotes in canonical JSON.
fn spelt_length(text: &str) -> usize {
    Value::from(text).to_string().len() - 2
}

fn padded_length(text: &str) -> usize {
    spelt_length(text).next_power_of_two().max(SHORTEST)
}

/// With spaces after it, to 1 KiB or else the next power of two.
pub(crate) fn padded(text: &str) -> String {
    text.to_owned() + &" ".repeat(padded_length(text) - spelt_length(text))
}

/// A note of any other length was not padded, and keeps its spaces.
pub(crate) fn unpadded(text: &str) -> &str {
    if spelt_length(text) == padded_length(text) { text.trim_end_matches(' ') } else { text }
}

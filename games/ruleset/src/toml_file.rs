//! A scenario file as a person writes it.

use serde_json::Value;

use crate::{Hint, Refusal, advice};

pub fn read(text: &str) -> Result<Value, Refusal> {
    toml::from_str(text).map_err(|error| {
        let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
        let number = before.matches('\n').count();
        let line = text.lines().nth(number).unwrap_or_default().trim();
        let refusal = Refusal::new(format!("line {}, `{line:.60}`: {}", number + 1, error.message()));
        match line.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{a0}']) {
            true => refusal.hint("It has curly quotes or no-break spaces from a word processor. Retype them in a plain text editor."),
            false => refusal.hint(advice!(Hint::ListScenarios.with("snow-tables"), " prints a file to follow.")),
        }
    })
}

/// Merges tables member by member. Any other value replaces the one that is there.
pub fn overlay(base: &mut Value, changes: Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            for (name, change) in changes {
                overlay(base.entry(name).or_insert(Value::Null), change);
            }
        }
        (base, change) => *base = change,
    }
}

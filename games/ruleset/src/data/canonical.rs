//! The one spelling of a value, by which it is hashed.

use serde_json::Value;

/// The largest that every reader holds exactly.
pub const LARGEST_NUMBER: u64 = (1 << 53) - 1;

/// RFC 8785.
pub fn canonical(value: &Value) -> String {
    let text = if is_canonical(value) {
        serde_json::to_string(value)
    } else {
        serde_json_canonicalizer::to_string(value)
    };
    text.expect("every JSON value has a canonical form")
}

/// Whether serde_json writes it canonically, as it does strings, small integers, and members that
/// are in order already. The canonicaliser is too slow for an event of two million numbers.
fn is_canonical(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_canonical),
        Value::Object(members) => {
            members.keys().is_sorted_by(|a, b| a.encode_utf16().lt(b.encode_utf16()))
                && members.values().all(is_canonical)
        }
        Value::Number(it) => it.as_i64().is_some_and(|it| it.unsigned_abs() <= LARGEST_NUMBER),
        _ => true,
    }
}

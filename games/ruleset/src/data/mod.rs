//! Reading untrusted JSON into typed values.

mod canonical;
mod named;

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::canonical::{LARGEST_NUMBER, canonical};
use crate::Refusal;

/// Reads `value` as a `T`. A refusal names `what` it was and the member at fault.
pub fn read<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T, Refusal> {
    let reached = value.into();
    let read = T::deserialize(named::Named { value, reached: &reached });
    read.map_err(|error| malformed(what, value, reached.get(), &error))
}

fn malformed(what: &str, whole: &Value, part: &Value, error: &serde_json::Error) -> Refusal {
    let place = match path(whole, part).unwrap_or_default().as_str() {
        "" => String::new(),
        path => format!(" at `{}`", path.strip_prefix('.').unwrap_or(path)),
    };
    Refusal::new(format!("{what} is malformed{place}: {error}"))
}

/// Where that very `part` lies in `whole`, such as `.cups[2].name`.
fn path(whole: &Value, part: &Value) -> Option<String> {
    let within = |inner, step: &dyn Display| Some(format!("{step}{}", path(inner, part)?));
    match whole {
        _ if std::ptr::eq(whole, part) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(at, item)| within(item, &format_args!("[{at}]")))
        }
        Value::Object(members) => {
            members.iter().find_map(|(name, member)| within(member, &format_args!(".{name}")))
        }
        _ => None,
    }
}

/// Takes `value` only as it would be written back. Serde alone would take `null` for a member left
/// out, or ignore a stray one, and another verifier could differ on those.
pub fn read_exact<T: DeserializeOwned + Serialize>(
    what: &str,
    value: &Value,
) -> Result<T, Refusal> {
    let parsed = read(what, value)?;
    if json!(parsed) == *value {
        return Ok(parsed);
    }
    Err(Refusal::new(format!("{what} is malformed: it is not spelt as the format fixes")))
}

/// Refuses a figure outside its limits, so that later arithmetic and loops stay small.
pub fn within<T: PartialOrd + Display>(
    what: &str,
    figure: T,
    limits: RangeInclusive<T>,
) -> Result<(), Refusal> {
    if limits.contains(&figure) {
        return Ok(());
    }
    let (least, most) = limits.into_inner();
    Err(Refusal::new(format!("{what} is {figure}, and must be from {least} to {most}")))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Cup {
        chits: Vec<[u8; 2]>,
    }

    fn fault(cups: Value) -> String {
        read::<BTreeMap<String, Vec<Cup>>>("it", &cups).unwrap_err().reason
    }

    #[test]
    fn a_list_does_not_stand_for_named_members() {
        assert_eq!(
            read::<[Cup; 1]>("it", &json!([{"chits": [[7, 8]]}])).unwrap()[0].chits,
            [[7, 8]]
        );
        assert_eq!(
            fault(json!({"red": [[[[7, 8]]]]})),
            "it is malformed at `red[0]`: invalid type: a list, expected named members"
        );
    }

    #[test]
    fn a_refusal_names_the_very_member_at_fault() {
        let full = json!({"chits": [[1, 2]]});
        for (cup, told) in [
            (json!({"chits": [[1, 2], [3, 256]]}), "`red[1].chits[1][1]`: invalid value: integer"),
            (json!({"chits": [[1, "2"]]}), "`red[1].chits[0][1]`: invalid type: string"),
            (json!({"chits": [[1]]}), "`red[1].chits[0]`: invalid length 1"),
            (
                json!({"chits": [[1, 2, 3]]}),
                "`red[1].chits[0]`: invalid length 3, expected 2 elements in sequence",
            ),
            (json!({"chits": null}), "`red[1].chits`: invalid type: null"),
            (json!({"chits": [], "lid": 1}), "`red[1].lid`: unknown field"),
            (json!({}), "`red[1]`: missing field"),
        ] {
            let fault = fault(json!({"blue": [full], "red": [full, cup]}));
            assert!(fault.starts_with(&format!("it is malformed at {told}")), "{fault}");
        }
        assert!(fault(json!(3)).starts_with("it is malformed: invalid type: integer `3`"));
    }
}

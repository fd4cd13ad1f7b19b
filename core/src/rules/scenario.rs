//! Scenario files: TOML that a person edits, and that event 0 embeds as JSON.

use serde_json::Value;

use super::SHIPPED;
use crate::Refusal;

/// A whole scenario, tables and map included.
///
/// Besides its ruleset's own members a file has `rules`, `name`, `title`, `about` and `credits`.
/// With `extends = "NAME"` it starts from that shipped scenario: its tables are merged into the
/// other's, member by member, and its other values replace them.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario(pub(crate) Value);

impl Scenario {
    pub fn shipped(name: &str) -> Option<Self> {
        let (_, text) = SHIPPED.iter().find(|(shipped, _)| *shipped == name)?;
        Some(Self::parse(text).expect("shipped scenarios are tested"))
    }

    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let mut data: Value =
            toml::from_str(text).map_err(|error| Refusal::new(error.to_string()))?;
        if let Some(name) = data.as_object_mut().and_then(|data| data.remove("extends")) {
            let mut base = name
                .as_str()
                .and_then(Self::shipped)
                .ok_or_else(|| Refusal::new("unknown base"))?
                .0;
            overlay(&mut base, data);
            data = base;
        }
        Ok(Self(data))
    }
}

fn overlay(base: &mut Value, changes: Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            for (name, change) in changes {
                overlay(base.entry(name).or_insert(Value::Null), change);
            }
        }
        (base, change) => *base = change,
    }
}

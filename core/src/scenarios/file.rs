//! Scenario files: TOML that a person edits, and that event 0 embeds as JSON.

use std::collections::BTreeSet;

use pbem_ruleset::{prose, toml_file};
use pbem_table::open;
use serde_json::{Value, json};

use super::{rulebook, shipped};
use crate::crypto::{Hash, hash};
use crate::format::event::LARGEST_EVENT;
use crate::{Refusal, json};

/// A whole scenario, tables and map included.
///
/// Besides its ruleset's own members a file has `rules`, `name`, `title`, `about` and `credits`.
/// With `extends = "NAME"` it starts from that shipped scenario: its tables are merged into the
/// other's, member by member, and its other values replace them.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario(pub(crate) Value);

/// How a scenario stands to those that this version ships.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provenance {
    /// The open table with no tables or cups.
    Bare,
    /// Just as this version ships it.
    Shipped,
    /// It has a shipped scenario's name, and differs from it in these ways.
    Changed(Vec<String>),
    /// Somebody's own.
    Own,
    /// Just as an earlier version shipped it.
    Earlier,
}

impl Scenario {
    /// The open table, with dice alone.
    pub fn bare() -> Self {
        Self(json!({}))
    }

    /// The scenarios that this version ships.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        shipped().map(|it| it.name)
    }

    /// A shipped scenario's file, to start one's own from.
    pub fn shipped_text(name: &str) -> Option<&'static str> {
        shipped().find(|it| it.name == name).map(|it| it.text)
    }

    /// The shipped scenario of that name.
    pub fn shipped(name: &str) -> Option<Self> {
        Self::parse(Self::shipped_text(name)?).ok()
    }

    /// The same, where `open` is the open table with dice alone.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        if name == open::RULEBOOK.rules { Some(Self::bare()) } else { Self::shipped(name) }
    }

    /// Reads TOML, or the JSON that a log embeds. Starting a game checks the rest.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        if text.len() > LARGEST_EVENT {
            return Err(Refusal::new("the scenario is larger than the limit of 4 MiB"));
        }
        let is_json = text.trim_start().starts_with('{');
        let mut data = match is_json {
            true => {
                json::parse(text.as_bytes()).map_err(|error| Refusal::new(error.to_string()))?
            }
            false => toml_file::read(text)?,
        };
        if let Some(name) = data.as_object_mut().and_then(|data| data.remove("extends")) {
            let mut base = name.as_str().and_then(Self::shipped).ok_or_else(|| {
                Refusal::new(format!("it extends {name}, which is no shipped scenario"))
                    .hint(format!("Those are {}.", prose::list(Self::shipped_names())))
            })?;
            toml_file::overlay(&mut base.0, data);
            data = base.0;
        }
        let mut scenario = Self(data);
        if let Ok(rulebook) = rulebook(scenario.rules()) {
            (rulebook.read_file)(&mut scenario.0, !is_json)?;
        }
        Ok(scenario)
    }

    /// Its short name. This and the three below are empty where it has none.
    pub fn name(&self) -> &str {
        self.text("name")
    }

    /// Its full name.
    pub fn title(&self) -> &str {
        self.text("title")
    }

    /// What it is, in a line.
    pub fn about(&self) -> &str {
        self.text("about")
    }

    /// Its authors and publisher.
    pub fn credits(&self) -> &str {
        self.text("credits")
    }

    /// The ruleset that it is written for.
    pub fn rules(&self) -> &str {
        self.0["rules"].as_str().unwrap_or(open::RULEBOOK.rules)
    }

    fn text(&self, member: &str) -> &str {
        self.0[member].as_str().unwrap_or_default()
    }

    /// What in it is allowed, but most likely not what its author meant.
    #[doc(hidden)]
    pub fn doubts(&self) -> Vec<String> {
        rulebook(self.rules()).map(|rulebook| (rulebook.doubts)(&self.0)).unwrap_or_default()
    }

    /// The side that each of so many players takes unless he names one. The open table has none.
    #[doc(hidden)]
    pub fn usual_sides(&self, players: usize) -> Result<Vec<String>, Refusal> {
        (rulebook(self.rules())?.sides)(&self.0, players)
    }

    /// The name of each picture that it uses, and the hash if it lists one.
    #[doc(hidden)]
    pub fn pictures(&self) -> Vec<(String, Option<Hash>)> {
        rulebook(self.rules()).map(|rulebook| (rulebook.pictures)(&self.0)).unwrap_or_default()
    }

    /// Text that gives this scenario again, where its file's does not since it lists no pictures.
    #[doc(hidden)]
    pub fn text_with_pictures(&self) -> Option<String> {
        (!self.pictures().is_empty()).then(|| self.0.to_string())
    }

    #[doc(hidden)]
    pub fn list_picture(&mut self, name: &str, sha256: Hash, size: [u32; 2]) {
        if self.0.is_object() && (self.0["art"].is_object() || self.0["art"].is_null()) {
            self.0["art"][name] = json!({"sha256": sha256, "size": size});
        }
    }

    /// The name and version of the module that it was imported from.
    #[doc(hidden)]
    pub fn module(&self) -> Option<(&str, &str)> {
        let module = &self.0["module"];
        Some((module["name"].as_str()?, module["version"].as_str().unwrap_or("unknown")))
    }

    /// One of the values that its table starts with.
    #[doc(hidden)]
    pub fn value(&self, name: &str) -> Option<&str> {
        self.0["values"][name].as_str()
    }

    /// Whether its rules are enforced, so that a bot can play by them.
    #[doc(hidden)]
    pub fn is_enforced(&self) -> bool {
        rulebook(self.rules()).map_or(true, |rulebook| rulebook.is_enforced)
    }

    /// The SHA-256 of its canonical JSON.
    pub(crate) fn hash(&self) -> String {
        hash(&json::canonical(&self.0)).to_string()
    }

    /// Compares it with the shipped scenario of its name, and with that one's earlier editions.
    pub fn provenance(&self) -> Provenance {
        self.provenance_among(
            shipped().find(|it| it.name == self.name()).map_or(&[], |it| it.hashes),
        )
    }

    pub(crate) fn provenance_among(&self, editions: &[&str]) -> Provenance {
        let Some(shipped) = Self::shipped(self.name()) else {
            return if *self == Self::bare() { Provenance::Bare } else { Provenance::Own };
        };
        // Choosing between a house rule and the printed one is no change.
        let usual = self.chosen_like(&shipped);
        if usual == shipped {
            return Provenance::Shipped;
        }
        if [self, &usual].iter().any(|it| editions.contains(&&*it.hash())) {
            return Provenance::Earlier;
        }
        let mut found = Vec::new();
        differences("", &shipped.0, &usual.0, &mut found);
        Provenance::Changed(found)
    }
}

fn differences(path: &str, shipped: &Value, ours: &Value, found: &mut Vec<String>) {
    let brief = |value: &Value| {
        if value.is_null() { "absent".to_owned() } else { format!("{:.60}", value.to_string()) }
    };
    match (shipped, ours) {
        _ if shipped == ours => {}
        (Value::Object(a), Value::Object(b)) => {
            for name in a.keys().chain(b.keys()).collect::<BTreeSet<_>>() {
                differences(&format!("{path}.{name}"), &shipped[name], &ours[name], found);
            }
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            for (place, (a, b)) in a.iter().zip(b).enumerate() {
                differences(&format!("{path}[{place}]"), a, b, found);
            }
        }
        _ => found.push(format!(
            "{} is {}, not {}",
            path.trim_start_matches('.'),
            brief(ours),
            brief(shipped)
        )),
    }
}

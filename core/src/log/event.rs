//! One line of a log, parsed but not yet checked.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::json;
use crate::crypto::{Hash, Key, hash};

/// The limit on an event's canonical form.
pub(crate) const LARGEST_EVENT: usize = 4 << 20;

/// The members in the order that writers use.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Members {
    pub seq: i64,
    pub by: String,
    pub kind: String,
    pub body: Value,
    #[serde(deserialize_with = "Option::deserialize")]
    pub next: Option<String>,
    pub at: String,
    #[serde(deserialize_with = "Option::deserialize")]
    pub prev: Option<String>,
    pub sig: String,
}

impl Members {
    fn signed_text(&self) -> String {
        let Self { seq, by, kind, body, next, at, prev, sig: _ } = self;
        let (by, kind, body) = (quoted(by), quoted(kind), json::canonical(body));
        let (next, at, prev) = (quoted(next), quoted(at), quoted(prev));
        // RFC 8785's order, spelled out so that a large body is not copied.
        format!(
            r#"{{"at":{at},"body":{body},"by":{by},"kind":{kind},"next":{next},"prev":{prev},"seq":{seq}}}"#
        )
    }

    /// Fills in `sig`, and gives the line to store with its id.
    pub fn sign(mut self, key: &Key) -> (String, Hash) {
        let id = id_of(&self.signed_text());
        self.sig = key.sign(id).to_string();
        (self.line(), id)
    }

    fn line(&self) -> String {
        json::ascii(serde_json::to_string(self).expect("members are plain data"))
    }
}

/// For strings and null, serde_json writes just what RFC 8785 does.
fn quoted(text: &impl Serialize) -> String {
    json!(text).to_string()
}

fn id_of(signed_text: &str) -> Hash {
    hash(&format!("pbem/1/event:{signed_text}"))
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub members: Members,
    pub id: Hash,
    /// The length of its canonical form.
    pub size: usize,
    /// As a writer spells it, however it arrived.
    pub line: String,
}

impl Event {
    /// An error completes the sentence "event 7 cannot be read: ...".
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let too_large = || "it is larger than the limit of 4 MiB".to_owned();
        if line.len() > LARGEST_EVENT && json::least_length(line) > LARGEST_EVENT {
            return Err(too_large());
        }
        let value = json::parse(line).map_err(|error| match error.is_eof() {
            true => "the line is cut short".to_owned(),
            false => error.to_string().replace(" at line 1 column ", " at column "),
        })?;
        if !value["body"].is_object() {
            return Err("it is not an event with a body".to_owned());
        }
        let members: Members =
            serde_json::from_value(value).map_err(|error| format!("{:.200}", error.to_string()))?;
        let signed_text = members.signed_text();
        let size = signed_text.len() + r#","sig":"#.len() + quoted(&members.sig).len();
        if size > LARGEST_EVENT {
            return Err(too_large());
        }
        Ok(Self { id: id_of(&signed_text), size, line: members.line(), members })
    }
}

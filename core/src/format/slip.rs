//! A slip: what a seat signs out of turn, for whoever has the move to carry into the log.

use pbem_ruleset::data::read_exact;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{text, time};
use crate::crypto::{DeputyCard, Hash, Hex, Key, KeyCard, hash};
use crate::{Kind, Refusal, json};

/// A file from a stranger should not cost more to check than a round of sixteen could.
const MOST_IN_A_FILE: usize = 64;

/// Parsed, but not checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[doc(hidden)]
pub struct Slip {
    pub game: Hash,
    /// The id of the last event that its signer had.
    pub on: Hash,
    pub by: String,
    /// As it is spelt, which may be no [`Kind`].
    pub kind: String,
    pub(crate) body: Value,
    pub at: String,
    pub(crate) sig: Hex<64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Beside {
    pbem_slip: Slip,
}

#[doc(hidden)]
impl Slip {
    pub(crate) fn sign(
        [game, on]: [Hash; 2],
        by: &str,
        (kind, body): (impl Into<String>, Value),
        key: &Key,
        now: i64,
    ) -> Self {
        let (by, kind, at) = (by.to_owned(), kind.into(), time::spell(now));
        let slip = Self { game, on, by, kind, body, at, sig: Hex([0; 64]) };
        Self { sig: key.sign_text(&slip.signed_text()), ..slip }
    }

    pub fn is(&self, kind: Kind) -> bool {
        Kind::named(&self.kind) == Some(kind)
    }

    pub fn id(&self) -> Hash {
        let Self { game, on, by, kind, body, at, sig: _ } = self;
        let signed =
            json!({"game": game, "on": on, "by": by, "kind": kind, "body": body, "at": at});
        hash(&json::canonical(&signed))
    }

    fn signed_text(&self) -> String {
        format!("pbem/2/slip:{}", self.id())
    }

    pub(crate) fn is_signed_by(&self, card: &KeyCard) -> bool {
        card.signatory().is_some_and(|it| it.signed_text(&self.signed_text(), self.sig))
    }

    /// The card that it joins with.
    pub fn joiner(&self) -> Option<KeyCard> {
        read_exact("the card", &self.body["card"]).ok().filter(|_| self.is(Kind::Join))
    }

    /// The deputy that it names on joining.
    pub fn deputy(&self) -> Option<DeputyCard> {
        read_exact("the deputy", &self.body["deputy"]).ok().filter(|_| self.is(Kind::Join))
    }

    /// For simultaneous orders, their round and how often they have been revised.
    pub fn orders(&self) -> Option<(u64, u64)> {
        let round = self.body["round"].as_u64().filter(|_| self.is(Kind::Seal))?;
        Some((round, self.body["counter"].as_u64().unwrap_or(0)))
    }

    /// The line that goes after a log's last event.
    pub fn line(&self) -> String {
        json::ascii(format!("{{\"pbem_slip\":{}}}\n", json!(self)))
    }

    /// A text's events, and the lines of slips after them.
    pub fn split(text: &[u8]) -> (&[u8], &[u8]) {
        text::split_slips(text)
    }

    /// The slips at the end of a file.
    pub fn all_in(file: &[u8]) -> Vec<Result<Self, Refusal>> {
        let text = text::decode(file);
        let read = |line: &[u8]| {
            let line = Some(line).filter(|it| it.len() <= super::event::LARGEST_EVENT - 1024);
            let value = line.and_then(|line| json::parse(line).ok());
            let value = value.ok_or_else(|| Refusal::new("a slip was damaged on the way"))?;
            read_exact("a slip", &value).map(|Beside { pbem_slip }| pbem_slip)
        };
        text::all_lines(text::split_slips(&text).1).take(MOST_IN_A_FILE).map(read).collect()
    }
}

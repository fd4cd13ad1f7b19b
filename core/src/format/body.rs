//! The body of each kind of event.

use std::collections::BTreeMap;

pub(crate) use pbem_ruleset::rolls::Roll;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Slip;
pub(crate) use super::kinds::Body;
use crate::crypto::deck::{DeckKey, Word};
use crate::crypto::{DeputyCard, Hash, Hex, KeyCard};

/// The latest, which a new game takes.
pub(crate) const FORMAT: i64 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resign {
    /// Publishes the seat's deck key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<Word>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Appointment {
    pub deputy: Option<DeputyCard>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Carry {
    pub slip: Slip,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Close {
    pub round: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Start {
    pub format: i64,
    pub nonce: Hex<16>,
    pub title: String,
    pub rules: String,
    pub revision: i64,
    pub scenario: Value,
    pub dice: DiceFrom,
    pub seats: Vec<Listed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Who answers an ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiceFrom {
    /// A player of another side.
    Opponent,
    /// The referee.
    Referee,
}

/// A seat as event 0 lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Listed {
    pub name: String,
    pub side: String,
    pub card: Option<KeyCard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deputy: Option<DeputyCard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deck: Option<DeckKey>,
}

/// What is chosen for this one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {
    /// Each seat's commands, where they are not dealt as usual.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<BTreeMap<String, Vec<String>>>,
    /// The time allowed for a move. Nothing enforces it, since times are only claims.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days_per_move: Option<u16>,
    /// Whether the players keep their deck keys from the referee.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private_hands: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Join {
    pub card: KeyCard,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deputy: Option<DeputyCard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deck: Option<DeckKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Say {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<Attachment>>,
}

/// A file that travels beside the log, which holds only its hash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    /// Its name, without a folder.
    pub name: String,
    /// The hash of its bytes.
    pub sha256: Hash,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ask {
    pub nonce: Hex<16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rolls: Option<Vec<Roll>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Answer {
    pub proof: Hex<80>,
    pub rolls: Vec<Roll>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Seal {
    pub label: String,
    pub commit: Hash,
    pub boxes: Vec<Boxed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counter: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deck: bool,
}

/// What a seal is for, as far as a verifier knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Note,
    /// Simultaneous orders for this round.
    Orders(usize),
    /// The unlock that this card lacks.
    Card(usize),
    /// The secret of the sealer's deck key.
    DeckKey,
}

impl Seal {
    /// `None` if its members name more than one.
    pub fn purpose(&self) -> Option<Purpose> {
        match (self.round, self.counter, self.card, self.deck) {
            (None, None, None, false) => Some(Purpose::Note),
            (Some(round), _, None, false) => Some(Purpose::Orders(round)),
            (None, None, Some(card), false) => Some(Purpose::Card(card)),
            (None, None, None, true) => Some(Purpose::DeckKey),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Boxed {
    pub to: String,
    #[serde(rename = "box")]
    pub base64: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reveal {
    pub seal: usize,
    pub salt: Hex<32>,
    pub value: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Offer {
    #[serde(flatten)]
    pub terms: Terms,
    /// At the open table, who has the move if it is declined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<String>,
}

/// What an offer proposes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own line names its members")]
pub enum Terms {
    /// End play as a draw.
    Draw,
    /// At the open table a side is named the winner. Enforced rules score the game as it stands.
    End {
        #[serde(skip_serializing_if = "Option::is_none")]
        winner: Option<String>,
    },
    /// Back to how things stood just after event `to`.
    Takeback { to: usize },
    /// Pass a seat to another key.
    Substitute(Substitute),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reply {
    pub offer: usize,
}

/// A new key for a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Substitute {
    /// The seat that changes hands.
    pub seat: String,
    /// The key that signs for it from then on.
    pub card: KeyCard,
    /// The newcomer's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ruling {
    #[serde(flatten)]
    pub decision: Decision,
    /// The referee's reasons.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped: Option<Dropped>,
}

/// What a referee rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's own line names its members")]
pub enum Decision {
    /// It only puts the reasons on record.
    Note,
    /// The seat is out, as if it had resigned.
    Forfeit { seat: String },
    /// Back to how things stood just after event `to`.
    Takeback { to: usize },
    /// Pass a seat to another key.
    Substitute(Substitute),
    /// The game may finish without this seal's reveal.
    Waive { seal: usize },
    /// The seat loses its orders for that round, or else the move, and keeps its place.
    Pass {
        seat: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        round: Option<usize>,
    },
    /// Play ends as a win for that side, or else as a draw.
    Result {
        #[serde(skip_serializing_if = "Option::is_none")]
        winner: Option<String>,
    },
}

/// The branch of a race that the referee did not keep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dropped {
    /// The id of its last event.
    pub head: Hash,
    /// The `seq` of its first.
    pub from: usize,
    /// Which of `ask`, `dice` and `reveal` it holds.
    pub holds: Vec<String>,
}

/// A box of an open seal for the card of a substitute, present or proposed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Share {
    pub seal: usize,
    pub to: String,
    pub card: KeyCard,
    #[serde(rename = "box")]
    pub base64: String,
}

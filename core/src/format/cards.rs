//! The bodies of the events that move and unlock cards.

use std::sync::Arc;

pub(crate) use pbem_ruleset::rolls::Route;
use serde::{Deserialize, Serialize};

use crate::crypto::deck::{Shuffler, Unlock, Word};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shuffle {
    pub pile: String,
    pub after: String,
    pub proof: String,
    /// In a turn that is not yet signed, what will make the proof.
    #[serde(skip)]
    pub shuffler: Option<Arc<Shuffler>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Deal {
    #[serde(flatten)]
    pub route: Route,
    /// So many from the top, or else these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cards: Option<Vec<usize>>,
    /// It changes only how the deal is told.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub play: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlocks: Vec<Unlocked>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unlocks {
    pub unlocks: Vec<Unlocked>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unlocked {
    pub card: usize,
    /// Whose key made it. One who was given a card brings the giver's.
    pub seat: String,
    pub proof: Unlock,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Publish {
    pub secret: Word,
}

//! Rolls as players type and read them, and the plain rolls that a log has for them.

pub mod formula;
pub mod handful;
pub mod odds;
pub mod typed;

pub use handful::{Handful, handfuls};
use serde::{Deserialize, Serialize};

pub const MOST_DICE: u64 = 10_000;
pub const MOST_SIDES: u32 = 1_000_000;

/// All that follows this in a typed roll is its purpose, whatever it looks like.
pub const COMMENT: &str = " # ";

/// A roll as an `ask` or a `dice` event lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roll {
    #[serde(rename = "for")]
    pub purpose: String,
    pub count: u32,
    pub sides: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cup: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refill: Option<bool>,
    /// The die picks a card.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take: Option<Route>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faces: Option<Vec<u32>>,
}

/// Where cards go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub from: String,
    pub to: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub up: bool,
}

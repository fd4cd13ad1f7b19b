//! Who is asking a ruleset, and what he knows.

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;

use crate::{SeatId, Secrets};

/// What a player has of a game outside its log, in a form that only its ruleset knows.
pub type OwnCopy = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub struct Outlook {
    /// Whose orders are being given. It means nothing to one who only looks.
    pub seat: SeatId,
    pub secrets: Secrets,
    pub piles: Vec<PileView>,
    pub own_copy: Option<OwnCopy>,
}

impl From<Secrets> for Outlook {
    fn from(secrets: Secrets) -> Self {
        Self { secrets, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
pub struct PileView {
    pub name: String,
    /// The seat whose hand it is.
    pub owner: Option<String>,
    pub is_deck: bool,
    pub is_shuffling: bool,
    /// From the top.
    pub cards: Vec<CardView>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
pub struct CardView {
    pub number: usize,
    /// `None` if the viewer cannot read it.
    pub name: Option<String>,
    pub text: Option<String>,
    pub is_up: bool,
    /// Its place among all the scenario's cards, if the viewer can read it.
    #[serde(skip)]
    pub face: Option<usize>,
}

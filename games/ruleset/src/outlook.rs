//! Who is asking a ruleset, and what he knows.

use serde::Serialize;

use crate::{SeatId, Secrets};

#[derive(Default)]
pub struct Outlook {
    /// Whose orders are being given. It means nothing to one who only looks.
    pub seat: SeatId,
    pub secrets: Secrets,
    pub piles: Vec<PileView>,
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
}

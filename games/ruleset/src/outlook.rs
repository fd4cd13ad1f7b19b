//! Who is asking a ruleset, and what he knows.

use crate::{SeatId, Secrets};

#[derive(Default)]
pub struct Outlook {
    /// Whose orders are being given. It means nothing to one who only looks.
    pub seat: SeatId,
    pub secrets: Secrets,
    pub piles: Vec<Pile>,
}

impl From<Secrets> for Outlook {
    fn from(secrets: Secrets) -> Self {
        Self { secrets, ..Self::default() }
    }
}

pub struct Pile {
    pub name: String,
    /// The name of the seat whose hand it is.
    pub owner: Option<String>,
    pub is_shuffling: bool,
    /// From the top.
    pub cards: Vec<Card>,
}

pub struct Card {
    pub number: usize,
    /// If the viewer can read it.
    pub name: Option<String>,
    pub is_up: bool,
}

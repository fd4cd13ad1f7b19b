//! A request for a game's whole log, from a player who lacks part of it.

use pbem_core::Hash;

use super::club_link::tokens;
use crate::records::{Home, Token};

const MARK: &str = "#lack=";
/// A thread of mail may quote many.
const MOST_READ: usize = 100;

/// What the player mails back. With no page to lead to, it is only for pasting.
pub fn link(home: &Home, game: Hash) -> String {
    format!("{}{MARK}{game:.32}", home.host().page_address().unwrap_or("pbem".to_owned()))
}

/// The start of the id of each game that is asked for.
pub(super) fn all_in(text: &str) -> impl Iterator<Item = Token> {
    tokens(text, MARK).map(|(_, game)| game).take(MOST_READ)
}

//! A request for a game's whole log, from a player who lacks part of it.

use pbem_core::Hash;

use crate::records::Home;

pub(super) const MARK: &str = "#lack=";

/// What the player mails back. With no page to lead to, it is only for pasting.
pub fn link(home: &Home, game: Hash) -> String {
    format!("{}{MARK}{game:.32}", home.host().page_address().unwrap_or("pbem".to_owned()))
}

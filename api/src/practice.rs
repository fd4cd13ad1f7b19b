//! Games against the computer, for one who has no key yet.
//!
//! A key that is to meet people may need a passphrase from the moment that it is made. So these
//! games have a home and a key of their own, and his real key is made when he first plays a person.

use super::Api;
use super::messages::{Request, Seen};
use pbem_client::failure::Result;
use pbem_client::records::Home;

/// What the page puts before the name of such a game. No game's own name has it, and `pick` drops it.
const MARK: &str = "~";

impl Api {
    /// The one that has the game which the request is about.
    pub(super) fn keeper_of(&self, request: &Request) -> Result<&Self> {
        match self.practice.as_deref().filter(|_| game_of(request).starts_with(MARK)) {
            // The player's passphrase guards these too, once he has one.
            Some(practice) => self.home().map(|_| practice),
            None => Ok(self),
        }
    }

    /// What the page calls one of this home's games.
    pub(super) fn marked(&self, name: &str) -> String {
        if self.practice.is_none() { format!("{MARK}{name}") } else { name.to_owned() }
    }

    /// Starts a game against the computer, and gives its name.
    pub(super) fn practise(&self, start: impl FnOnce(&Home) -> Result<String>) -> Result<String> {
        let home = self.home()?;
        match self.practice.as_deref().filter(|_| !home.has_key()) {
            Some(practice) => Ok(practice.marked(&start(&practice.home()?)?)),
            None => start(&home),
        }
    }
}

fn game_of(request: &Request) -> &str {
    match request {
        Request::Game { game }
        | Request::Stamp { game }
        | Request::Story { game }
        | Request::Manual { game }
        | Request::Forget { game }
        | Request::BringBack { game }
        | Request::Enclosure { game, .. }
        | Request::Position { game, .. }
        | Request::Explain { game, .. }
        | Request::Handle { on: Seen { game, .. }, .. }
        | Request::Aim { on: Seen { game, .. }, .. }
        | Request::Step { on: Seen { game, .. }, .. }
        | Request::Undo { on: Seen { game, .. }, .. }
        | Request::Redo { on: Seen { game, .. }, .. } => game,
        Request::Send(request) => &request.on.game,
        _ => "",
    }
}

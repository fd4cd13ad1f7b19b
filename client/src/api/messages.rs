//! All that the page can ask, and what each request is answered with.
//!
//! They are internal: the page comes with the program, and any release may change them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::{Aim, Hash, Pointer, Selection};
use serde::{Deserialize, Serialize};

use super::desktop::{Account, AccountRequest};
use super::play::{ShownGame, ShownSelection, Stamp};
use super::receiving::Arrivals;
use super::wording::Trouble;
use super::{
    club, deputies, inspection, keys, lobby, modules, review, sending, steps, tournaments,
};
use crate::failure::{Failure, Result};
use crate::views::shown::{ShownExplanation, Told};

/// Makes `Request` and `Response`, with a variant of each for every line, and the page's map.
macro_rules! requests {
    ($($(#[$doc:meta])* $ask:ident $({ $($member:tt)* })? $(($whole:ty))? -> $answer:ty;)*) => {
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Asked"))]
        #[serde(tag = "ask", rename_all = "kebab-case", rename_all_fields = "camelCase")]
        pub enum Request {
            $($(#[$doc])* $ask $({ $($member)* })? $(($whole))?,)*
        }

        #[derive(Serialize)]
        #[serde(untagged)]
        pub enum Response {
            Refused { refused: Trouble },
            $($ask($answer),)*
        }

        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[ts(rename_all = "kebab-case")]
        #[allow(non_snake_case, dead_code, reason = "only its declaration is used")]
        pub struct Answers {
            $($ask: $answer,)*
        }
    };
}

requests! {
    /// There is none while the key is locked.
    Home -> Option<Box<lobby::Lobby>>;
    Unlock { passphrase: String } -> ();
    Key(keys::KeyRequest) -> ();
    KeyCard -> Upload;
    KeyWords -> Vec<String>;
    /// Gives the file's path.
    BackUp { folder: String } -> String;
    Account(AccountRequest) -> Option<Account>;
    /// How to get a password for this address, if its servers are known.
    MailAdvice { address: String } -> Option<String>;
    Fetch -> Arrivals;
    Club(club::ClubRequest) -> Arrivals;
    /// Waits up to so many seconds for a club's news, if the player uses one.
    Listen { wait: u32 } -> Option<Arrivals>;
    Receipts { game: String } -> Upload;
    Tournament(tournaments::TournamentRequest) -> Box<tournaments::ShownTournament>;
    /// A zip of what the players still lack, which then counts as sent.
    OwedFiles { tournament: String } -> Upload;
    Publish { tournament: String } -> Upload;
    Seating { scenario: lobby::Source, players: usize } -> lobby::Seating;
    Module { files: Vec<Upload> } -> modules::ImportedModule;
    /// A `data:` address for each hash whose picture is here.
    Art { hashes: Vec<Hash> } -> BTreeMap<String, String>;
    /// This and `join` give the game's name.
    Start(lobby::Start) -> String;
    Join { file: Upload, seat: String } -> String;
    /// Says where the log is kept. A withdrawn join leaves none.
    Forget { game: String } -> Option<String>;
    Receive { files: Vec<Upload>, settle: bool } -> Arrivals;
    Settle { game: String } -> Arrivals;
    LostSeats -> Arrivals;
    Export -> Upload;
    Import { file: Upload } -> Arrivals;
    Enclosure { game: String, sha256: Hash } -> Upload;
    Inspect { file: Upload } -> inspection::Inspected;
    Game { game: String } -> Box<ShownGame>;
    Stamp { game: String } -> Stamp;
    Handle { on: Seen, selection: Selection } -> Box<ShownSelection>;
    Aim { on: Seen, selection: Selection, pointer: Pointer } -> Aim;
    Step { on: Seen, step: steps::StepRequest } -> Box<ShownGame>;
    Undo { on: Seen, steps: usize } -> Box<ShownGame>;
    Redo { on: Seen, steps: usize } -> Box<ShownGame>;
    Deputy { on: Seen, what: deputies::DeputyRequest } -> Box<ShownGame>;
    /// What the deputy's computer imports.
    DeputyFile { on: Seen } -> Upload;
    Send(sending::SendRequest) -> sending::Sent;
    Story { game: String } -> Vec<Told>;
    Position { game: String, at: usize, view: Option<usize> } -> review::Past;
    Explain { game: String, at: usize } -> Box<ShownExplanation>;
}

impl Response {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a response is plain data")
    }
}

impl From<Failure> for Response {
    fn from(failure: Failure) -> Self {
        Self::Refused { refused: Trouble::from(&failure) }
    }
}

/// A game, and the stamp of the log and draft that the page is showing.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seen {
    pub game: String,
    pub stamp: String,
}

/// A file that was given to the page, or text that was pasted there.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Upload {
    pub name: String,
    pub base64: String,
}

impl Upload {
    pub fn of(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.to_owned(), base64: BASE64_STANDARD.encode(bytes) }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        BASE64_STANDARD
            .decode(&self.base64)
            .map_err(|_| Failure::new(format!("{} did not arrive whole", self.name)))
    }
}

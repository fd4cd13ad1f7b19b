//! All that the page can ask, and all that it can be told. Scripts may rely on every member.

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::scene::Drawing;
use pbem_core::{Aim, Explanation, Hand, Hash, Pointer};
use serde::{Deserialize, Serialize};

use super::desktop::{Account, AccountRequest};
use super::wording::Trouble;
use super::{
    club, deputies, inspection, keys, lobby, modules, play, receiving, sending, steps, tournaments,
};
use crate::failure::{Failure, Result};
use crate::views::shown::{Position, Told};

#[derive(Deserialize)]
pub(super) struct Envelope {
    /// Whether the table is wanted as a `drawing`, and not as the parts of a `picture`.
    #[serde(default)]
    pub drawing: bool,
    #[serde(flatten)]
    pub request: Request,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
pub enum Request {
    Home,
    Unlock { passphrase: String },
    Key(keys::KeyRequest),
    Account(AccountRequest),
    Club(club::ClubRequest),
    Tournament(tournaments::TournamentRequest),
    Fetch,
    Seating { scenario: lobby::Source, players: usize },
    Module { files: Vec<Upload> },
    Art { hashes: Vec<Hash> },
    Start(lobby::Start),
    Join { file: Upload, seat: String },
    Forget { game: String },
    Receive { files: Vec<Upload>, settle: bool },
    Settle { game: String },
    LostSeats,
    Export,
    Import { file: Upload },
    Enclosure { game: String, sha256: Hash },
    Inspect { file: Upload },
    Game { game: String },
    Stamp { game: String },
    Handle { on: Seen, hand: Hand },
    Aim { on: Seen, hand: Hand, pointer: Pointer },
    Step { on: Seen, step: steps::StepRequest },
    Undo { on: Seen, steps: usize },
    Redo { on: Seen, steps: usize },
    Deputy { on: Seen, what: deputies::DeputyRequest },
    Send(sending::SendRequest),
    Story { game: String },
    Position { game: String, at: usize, view: Option<usize> },
    Explain { game: String, at: usize },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Answer"))]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Response {
    Refused {
        refused: Trouble,
    },
    Done {},
    Locked {
        is_locked: bool,
    },
    Lobby(Box<lobby::Lobby>),
    Card {
        name: String,
        text: String,
    },
    Words {
        words: Vec<String>,
    },
    File(Upload),
    Inspection(Box<inspection::Inspection>),
    Unsound {
        finding: Vec<String>,
    },
    BackedUp {
        path: String,
    },
    Account(Option<Account>),
    /// How to get a password for a mail account.
    MailAdvice {
        advice: String,
    },
    Tournament(Box<tournaments::ShownTournament>),
    Seating(lobby::Seating),
    Module(modules::ImportedModule),
    /// A `data:` address for each hash whose picture is here.
    Art {
        art: std::collections::BTreeMap<String, String>,
    },
    Seated {
        game: String,
    },
    /// Where the log is kept. A withdrawn join leaves none.
    Forgotten {
        kept: Option<String>,
    },
    Received(receiving::Arrivals),
    Game(Box<play::ShownGame>),
    Stamp {
        stamp: String,
        head: Hash,
    },
    Handling(Box<play::ShownHand>),
    Aim(Aim),
    Sent {
        parcel: Option<sending::Handover>,
        signed: usize,
        /// Where the player's own run of events starts.
        first: usize,
        notes: Vec<String>,
        game: Box<play::ShownGame>,
    },
    Story {
        events: Vec<Told>,
    },
    Position(Position),
    Explanation(Box<Explanation>),
}

impl Response {
    /// Gives any table as the parts of an SVG picture.
    pub(super) fn in_parts(mut self) -> Self {
        let cut = |it: &mut Position| {
            it.picture.extend(it.drawing.take().into_iter().flat_map(Drawing::into_parts))
        };
        match &mut self {
            Self::Game(game) | Self::Sent { game, .. } => cut(&mut game.position),
            Self::Position(position) => cut(position),
            Self::Handling(hand) => hand.picture = hand.drawing.take().map(Drawing::into_parts),
            _ => {}
        }
        self
    }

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

//! What a player's program and a club say to each other. `docs/format-files.md` specifies it.

use std::collections::BTreeMap;

use pbem_core::{Deputy, Hash, Hex, Key, KeyCard};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::receipts::Receipt;
pub use crate::records::Token;
use crate::records::cards::NamedCard;

/// Where calls go, after the club's address.
pub const ROUTE: &str = "club";
/// In seconds. Proxies end a request that is silent for a minute.
pub const LONGEST_WAIT: u32 = 25;

/// JSON as text, so that a signature is over just those bytes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Signed {
    pub text: String,
    pub by: Option<(KeyCard, Hex<64>)>,
}

impl Signed {
    pub fn new(purpose: &str, value: &impl Serialize, key: Option<&Key>) -> Self {
        let text = serde_json::to_string(value).expect("it is plain data");
        Self { by: key.map(|key| (key.card(), key.sign_note(purpose, &text))), text }
    }

    /// What it says, and who signed it. `None` if it is damaged, or the signature is false.
    pub fn open<T: DeserializeOwned>(&self, purpose: &str) -> Option<(T, Option<KeyCard>)> {
        let holds = self
            .by
            .iter()
            .all(|(card, signature)| card.signed_note(purpose, &self.text, signature));
        Some((
            serde_json::from_str(&self.text).ok().filter(|_| holds)?,
            self.by.map(|(card, _)| card),
        ))
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    /// Whom and when it is for, so that it cannot be used on another club, or much later.
    pub club: Option<KeyCard>,
    pub at: i64,
    /// The invitation code, which makes a member of whoever signs.
    pub code: Option<Token>,
    pub games: Vec<Posting>,
    /// Asks for every game in which the caller has a seat, but for these.
    pub all_but: Option<Vec<Hash>>,
    /// How long to wait if there is no news.
    pub wait: u32,
    /// Where the caller wants his notices. Empty stops them.
    pub notify: Option<String>,
    pub sheet: Option<Sheet>,
}

/// A tournament's sign-up sheet. A member's first call with a `title` puts it up, and only he reads it.
#[derive(Serialize, Deserialize)]
pub struct Sheet {
    pub token: Token,
    pub title: Option<String>,
    /// The name under which the caller signs up.
    pub name: Option<String>,
}

impl Call {
    pub const PURPOSE: &str = "club-call";
}

/// One game, as the caller has it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Posting {
    /// A game is named by its id, or by its link, which lets anyone read it.
    pub game: Option<Hash>,
    pub link: Option<Token>,
    /// The `version` last heard.
    pub version: i64,
    pub events: usize,
    pub head: Option<Hash>,
    /// The caller's last events, if the club may lack them.
    pub lines: String,
    pub slips: Vec<String>,
    /// The keys with which the club is to answer for the caller's dice.
    pub deputy: Option<Deputy>,
    /// Until when the caller agrees to stop the clock.
    pub holiday: Option<i64>,
    /// Whether he starts to look here for this game, or stops. Any other write starts it too, unless he has left.
    pub arrives: bool,
    pub leaves: bool,
    /// Whether he has no reason to think that the game has gone on beyond `head`. It is no write.
    pub vouches: bool,
}

impl Posting {
    pub fn is_a_write(&self) -> bool {
        !self.lines.is_empty()
            || !self.slips.is_empty()
            || self.deputy.is_some()
            || self.holiday.is_some()
            || self.arrives
            || self.leaves
    }
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub club: KeyCard,
    /// It changes whenever the club starts, after which it may have lost what it once had.
    #[serde(default)]
    pub run: i64,
    pub is_member: bool,
    /// Those that have changed since the caller heard of them.
    pub games: Vec<News>,
    /// What was not done: in which game, if in one, and why.
    pub refusals: Vec<(Option<Hash>, String)>,
    /// The caller's games that it does not have, as after its folder was lost.
    pub lacks: Vec<Hash>,
    /// The title of the sheet that was named, and for its owner who has signed up.
    pub sheet: Option<(String, Vec<NamedCard>)>,
}

/// One game, as the club has it.
#[derive(Serialize, Deserialize)]
pub struct News {
    pub game: Hash,
    pub link: Token,
    /// It differs after every change. Versions have no order.
    pub version: i64,
    pub events: usize,
    pub head: Hash,
    /// What the caller lacks, and the event that it follows unless it is the whole log.
    pub lines: String,
    pub after: Option<Hash>,
    pub slips: Vec<String>,
    /// Whole logs that part from the club's: each is a race, or proves a fork.
    pub branches: Vec<String>,
    /// The seats that look here for their turns, each with the end of any holiday that it agrees to.
    pub present: BTreeMap<String, Option<i64>>,
    /// The seats that have gone back to mail. One that has never come is in neither list.
    #[serde(default)]
    pub left: Vec<String>,
    /// Whether, since the club last started, a seat has vouched for its log or extended it.
    #[serde(default)]
    pub is_vouched: bool,
    /// Whether the club has the keys of the caller's deputy.
    pub is_deputy: bool,
    /// Each a [`Receipt`].
    pub receipts: Vec<Signed>,
}

impl News {
    pub fn receipts(&self) -> impl Iterator<Item = (Receipt, &Signed)> {
        self.receipts.iter().filter_map(|signed| Some((signed.open(Receipt::PURPOSE)?.0, signed)))
    }
}

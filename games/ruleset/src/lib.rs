//! What a game's rules must do, and what all of them share: untrusted data, dice, the scene and the story.
//!
//! A ruleset is a pure state machine that holds public state only. It never sees events, keys,
//! offers or resignations: when a seat has resigned, the engine lets a team-mate stand in for it.

mod advice;
mod chance;
mod compass;
pub mod data;
pub mod deck;
pub mod dice;
mod hex;
mod jobs;
pub mod names;
mod outlook;
pub mod pointing;
pub mod prose;
mod refusal;
pub mod rolls;
mod rulebook;
pub mod scene;
mod story;
pub mod toml_file;
pub mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::advice::{Advice, Hint, Lack};
pub use self::chance::Chance;
pub use self::compass::Compass;
pub use self::dice::{Dice, Throw};
pub use self::hex::{Hash, Hex, hash};
pub use self::jobs::{Bot, Orders, Rules, Ruleset, Scenery};
pub use self::outlook::{CardView, Outlook, OwnCopy, PileView};
pub use self::refusal::{Refusal, first_that_works};
pub use self::rulebook::{Departure, Rulebook, Shipped};
pub use self::story::{Line, Losses, Story, Thrown, Working};

/// A seat's place in event 0's list.
pub type SeatId = usize;

/// What a game under enforced rules starts from. All of it is untrusted.
pub struct Setup<'a> {
    pub scenario: &'a Value,
    /// The revision of the rules that event 0 names.
    pub revision: i64,
    /// The playing seats in seat order, without the referee.
    pub players: Vec<Player>,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub seat: SeatId,
    pub name: String,
    pub side: String,
    /// The commands dealt to this seat in `options`. Empty means the scenario's usual deal.
    pub commands: Vec<String>,
}

/// How well a bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// It gives no order that it need not.
    Idle,
    /// It follows a few habits.
    #[default]
    Easy,
    /// It plays for the victory conditions.
    Strong,
}

/// What the rules need next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// An `act` from this seat.
    Orders { seat: SeatId },
    /// An `ask` from this seat, then [`Rules::resolve`]. The `answerer` is of another side, and
    /// saves a mail if it is the seat that decides next.
    Dice { seat: SeatId, answerer: SeatId },
    /// A seal from this seat. Every legal value's opening must fit `blocks` blocks of 256 bytes,
    /// 84 of which frame it, so that the size of a box tells nothing.
    Seal { seat: SeatId, label: String, blocks: usize },
    /// The reveal of a secret that this seat holds.
    Reveal { seat: SeatId, label: String },
    /// The players themselves say what is rolled and sealed, who moves next, and who has won.
    Anything,
    /// Play has ended. The engine now has every secret revealed, in any order.
    Nothing,
}

impl Waiting {
    /// The seat that the rules give the move to.
    pub fn seat(&self) -> Option<SeatId> {
        match *self {
            Self::Orders { seat }
            | Self::Dice { seat, .. }
            | Self::Seal { seat, .. }
            | Self::Reveal { seat, .. } => Some(seat),
            Self::Anything | Self::Nothing => None,
        }
    }
}

/// A sealed value, and the faces of the secret rolls made on it, in the order rolled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Secret {
    pub value: Value,
    pub rolls: Vec<Vec<u32>>,
}

/// The unrevealed secrets that one viewer holds, by label. Empty for the public view.
pub type Secrets = BTreeMap<String, Arc<Secret>>;

/// One event's worth of a typed order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Planned {
    /// The body of an `act`: an object, with paths and choices written out.
    Act(Value),
    /// The value for the seal that the rules then wait for.
    Seal(Value),
    /// What is done with cards, as a `CardOrder`.
    Cards(Value),
    /// The body of a `deal` from a pile that is not the player's hand.
    Deal(Value),
    /// Rolls as they are typed, for the ask that closes the turn.
    Roll(String),
    /// Lets one more seat read a secret that the rules called for.
    Show { label: String, to: String },
    /// The player's words.
    Say(String),
    /// Words for the player alone, which are never signed.
    Aside(String),
    /// A search of a pile for the cards that a game has brought over from VASSAL. Each goes on to
    /// a pile, or else stays in the hand.
    Bring { pile: String, cards: Vec<(String, Option<String>)> },
}

/// Why a typed order was not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OrderError {
    /// It is not an order. The hint shows the form.
    Syntax(Refusal),
    /// It is an order that the rules forbid.
    Illegal(Refusal),
}

impl From<Refusal> for OrderError {
    fn from(refusal: Refusal) -> Self {
        Self::Illegal(refusal)
    }
}

impl From<OrderError> for Refusal {
    fn from(error: OrderError) -> Self {
        match error {
            OrderError::Illegal(refusal) => refusal,
            OrderError::Syntax(refusal) => {
                Self { reason: format!("not an order: {}", refusal.reason), ..refusal }
            }
        }
    }
}

/// A legal order, ready to be typed or clicked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Choice {
    /// The order as it is typed.
    pub order: String,
    /// What it does, with the odds if it leads to a fight.
    pub about: String,
    /// Its price in the game's own terms, such as "2 PIPs".
    pub cost: Option<String>,
    /// The pieces that it orders, by their `data-unit` in the picture.
    pub units: Vec<String>,
    /// Where it takes them or what it aims at, in the picture's coordinates.
    pub spot: Option<(i32, i32)>,
    /// How the board's menus offer it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub manner: Option<Box<pointing::Manner>>,
    /// How the board gives it.
    #[serde(skip)]
    pub gesture: pointing::Gesture,
    /// What a button says, where `about` counts on the order being read too.
    #[serde(skip)]
    pub label: Option<String>,
}

/// A headed part of the game's description.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Section {
    /// Its heading.
    pub title: String,
    /// Its text, in wording that may change.
    pub lines: Vec<String>,
}

/// Where a game stands in its sequence of play.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Clock {
    /// The game turn, or 0 during set-up.
    pub turn: u32,
    /// The bound or phase, such as "Roman bound".
    pub phase: String,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Outcome {
    /// The winning side, or none for a draw.
    pub winner: Option<String>,
    /// The result as a sentence, with the score where there is one.
    pub text: String,
}

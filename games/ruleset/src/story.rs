//! What happened, in sentences.

use serde::{Deserialize, Serialize};

use crate::Hash;

/// One thing that happened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Line {
    /// A plain sentence, as a player would tell it.
    pub text: String,
    /// The rest, for whoever asks: each piece by name, and for a roll its factors and dice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// A player's own words, which may run over several lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// The pieces concerned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<String>,
    /// How dice decided it, if they did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working: Option<Working>,
    /// The heading that a player gives to all that follows, such as "Turn 3, Moslem".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    /// Whether it tells only of the sealing or unsealing of what another line tells plainly.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub routine: bool,
}

/// The working behind a rolled result, for whoever disputes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Working {
    /// The rolls' places in their `dice` event: two for an opposed roll.
    pub rolls: Vec<usize>,
    /// The table and column consulted, such as "Melee, 3-1".
    pub table: String,
    /// Each factor and modifier, with its reason.
    pub modifiers: Vec<(String, i32)>,
    /// What the table gave.
    pub result: String,
    /// The chance of this result before the roll: so many throws out of so many.
    pub odds: Option<(u64, u64)>,
    /// For each side that could lose pieces by it.
    pub losses: Vec<Losses>,
}

/// The pieces that a roll could cost one side, in thousandths, to keep to integers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Losses {
    /// The side's name.
    pub side: String,
    /// The mean over every throw.
    pub expected: u32,
    /// What this throw cost.
    pub actual: u32,
}

impl Losses {
    pub fn new(side: &str, expected: u32, actual: u32) -> Self {
        Self { side: side.to_owned(), expected, actual }
    }
}

impl Line {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn quoting(mut self, quote: &str) -> Self {
        self.quote = Some(quote.to_owned()).filter(|quote| !quote.is_empty());
        self
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(detail.into());
        self
    }

    pub fn units<S: ToString>(mut self, units: impl IntoIterator<Item = S>) -> Self {
        self.units = units.into_iter().map(|unit| unit.to_string()).collect();
        self
    }

    pub fn working(mut self, working: Working) -> Self {
        self.working = Some(working);
        self
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

/// Collects public lines, when someone wants them.
pub struct Story {
    lines: Option<Vec<Line>>,
    /// Set by the engine when the event is a `dice`.
    pub thrown: Option<Thrown>,
}

impl Story {
    pub fn told() -> Self {
        Self { lines: Some(Vec::new()), thrown: None }
    }

    pub fn untold() -> Self {
        Self { lines: None, thrown: None }
    }

    /// Takes a closure so that a plain verification pays for no wording or odds.
    pub fn tell<L: Into<Line>>(&mut self, line: impl FnOnce() -> L) {
        if let Some(lines) = &mut self.lines {
            lines.push(line().into());
        }
    }

    pub fn is_told(&self) -> bool {
        self.lines.is_some()
    }

    pub fn into_lines(self) -> Vec<Line> {
        self.lines.unwrap_or_default()
    }
}

/// What a `dice` event's own line does not say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Thrown {
    pub ask: usize,
    pub seed: Hash,
    /// For each roll, the side whose luck it is.
    pub sides: Vec<String>,
}

//! Advice that names a next step as a value, for a terminal to word as a command and a page as a button.

use std::fmt;

use serde::Serialize;

use crate::pointing::Question;

/// Something that a player can do, or a detail that he can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Send,
    SendAgain,
    Receive,
    Settle,
    Undo,
    Accept,
    Decline,
    Offer,
    OfferTakeback,
    Attach,
    ListMoves,
    ListStandingOrders,
    ListScenarios,
    ListRolls,
    Start,
    Join,
    Forget,
    Verify,
    Compare,
    MakeKey,
    BackUpKey,
    RestoreKey,
    ExportCard,
    ImportCard,
    SetUpMail,
    GiveAddress,
    AnotherHome,
    Game,
    Seat,
    OwnSeat,
    To,
    Winner,
    Purpose,
    InSecret,
    Refill,
    ListCards,
    Fetch,
    UseClub,
    LeaveClub,
    /// Sending again as text, from the event in its detail.
    SendFrom,
    /// Whatever else one front end has: it gives the very words to type.
    Typed,
}

impl Hint {
    /// The step with what it takes, such as a file's name.
    pub fn with(self, detail: impl Into<String>) -> Advice {
        Advice(vec![Part::Hint(self, detail.into())])
    }
}

/// A sentence or two, with any number of [`Hint`]s among its words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Words(String),
    Hint(Hint, String),
    Lack(Box<Lack>),
    Details(String),
}

/// What would let a refused order through. A page asks for it, where the words say what to type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Lack {
    /// `--agree` after it, or if it can do without, `by hand`.
    Consent { can_do_without: bool },
    /// `=` and the answer after it.
    Answer(Question),
}

/// Joins words and hints into [`Advice`].
#[macro_export]
macro_rules! advice {
    ($($part:expr),+ $(,)?) => { $crate::Advice::from_iter([$($crate::Advice::from($part)),+]) };
}

impl Advice {
    /// The sentence with each hint, and its detail, as `word` has it. `None` if it cannot word one.
    pub fn worded(&self, word: impl Fn(Hint, &str) -> Option<String>) -> Option<String> {
        let worded = self.0.iter().map(|part| match part {
            Part::Words(words) => Some(words.clone()),
            Part::Hint(hint, detail) => word(*hint, detail),
            Part::Lack(_) | Part::Details(_) => Some(String::new()),
        });
        worded.collect()
    }

    #[doc(hidden)]
    pub fn lacking(lack: Lack) -> Self {
        Self(vec![Part::Lack(lack.into())])
    }

    #[doc(hidden)]
    pub fn lack(&self) -> Option<&Lack> {
        self.0.iter().find_map(|part| if let Part::Lack(it) = part { Some(&**it) } else { None })
    }

    /// Adds what few players need, such as a path or a hash. A page folds it away.
    pub fn with_details(mut self, details: impl Into<String>) -> Self {
        self.0.push(Part::Details(details.into()));
        self
    }

    /// Those, which `worded` leaves out.
    pub fn details(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|it| if let Part::Details(text) = it { Some(&**text) } else { None })
    }

    /// As `worded`, with any details after it on the one line.
    pub fn in_full(&self, word: impl Fn(Hint, &str) -> String) -> String {
        let words =
            self.worded(|hint, detail| Some(word(hint, detail))).filter(|it| !it.is_empty());
        let details = Vec::from_iter(self.details());
        let details = (!details.is_empty()).then(|| format!("Details: {}", details.join(" ")));
        Vec::from_iter(words.into_iter().chain(details)).join(" ")
    }

    /// The steps that it names, each with its detail.
    pub fn hints(&self) -> impl Iterator<Item = (Hint, &str)> {
        self.0.iter().filter_map(|part| match part {
            Part::Hint(hint, detail) => Some((*hint, &**detail)),
            _ => None,
        })
    }

    /// Whether it names that step.
    pub fn offers(&self, step: Hint) -> bool {
        self.hints().any(|(hint, _)| hint == step)
    }
}

/// Each hint goes by its own name, as in "List rolls", for a program that has no other.
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |hint, detail: &str| {
            let mut name = String::new();
            for letter in format!("{hint:?}").chars().filter(|_| hint != Hint::Typed) {
                match letter.is_uppercase() && !name.is_empty() {
                    true => name.extend([' ', letter.to_ascii_lowercase()]),
                    false => name.push(letter),
                }
            }
            format!("\"{}\"", format!("{name} {detail}").trim())
        };
        f.write_str(&self.in_full(name))
    }
}

impl FromIterator<Self> for Advice {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|advice| advice.0).collect())
    }
}

impl From<Hint> for Advice {
    fn from(hint: Hint) -> Self {
        hint.with("")
    }
}

impl From<String> for Advice {
    fn from(words: String) -> Self {
        Self(vec![Part::Words(words)])
    }
}

impl From<&str> for Advice {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

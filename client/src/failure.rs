//! Why something was not done, and what to do about it.

use std::fmt::Display;
use std::path::Path;

use pbem_core::{Advice, Fault, Names, Refusal, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Fine = 0,
    /// There is evidence against a log.
    Evidence = 1,
    /// Something could not be done or judged.
    Unable = 2,
}

impl Exit {
    /// For several findings together. Evidence outranks a file that could not be read.
    pub fn worst(exits: impl IntoIterator<Item = Self>) -> Self {
        exits.into_iter().filter(|exit| *exit != Self::Fine).min().unwrap_or(Self::Fine)
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Sound => Self::Fine,
            Verdict::Altered | Verdict::Foul | Verdict::Forked => Self::Evidence,
            Verdict::TooNew | Verdict::Unreadable => Self::Unable,
        }
    }
}

pub type Result<T> = std::result::Result<T, Failure>;

/// One plain line, and then what to do about it.
#[derive(Clone, Debug)]
pub struct Failure {
    pub exit: Exit,
    pub reason: String,
    pub hints: Vec<Advice>,
}

impl Failure {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { exit: Exit::Unable, reason: reason.into(), hints: Vec::new() }
    }

    pub fn evidence(reason: impl Into<String>) -> Self {
        Self { exit: Exit::Evidence, ..Self::new(reason) }
    }

    pub fn hint(mut self, hint: impl Into<Advice>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Adds what few players need, such as a path or a hash.
    pub fn details(self, details: impl Into<String>) -> Self {
        self.hint(Advice::default().with_details(details))
    }

    /// Has it give the players' names as they typed them.
    pub fn naming(self, names: &Names) -> Self {
        Self { reason: names.spell(&self.reason), ..self }
    }

    /// For a player who was sent this file, where a judge would be given the fault itself.
    pub(crate) fn of_arrival(fault: Fault) -> Self {
        let plain = match fault.verdict {
            Verdict::Unreadable => "it is not a pbem turn, or it was damaged on the way",
            Verdict::Altered => "it was changed after it was sent",
            _ => return fault.into(),
        };
        let Self { exit, reason, hints } = fault.into();
        Self { exit, reason: plain.to_owned(), hints }.details(reason)
    }

    /// Says which file or line it is about.
    pub fn about(self, what: impl Display) -> Self {
        Self { reason: format!("{what}: {}", self.reason), ..self }
    }

    /// For `map_err`: `doing` is "read" or "write".
    pub fn io(doing: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        use std::io::ErrorKind::{FileTooLarge, NotFound, QuotaExceeded, StorageFull};
        move |error| {
            let hint = match error.kind() {
                NotFound => "Check the name and the folder.",
                StorageFull | QuotaExceeded | FileTooLarge => {
                    "Free some space, and try again. Nothing is lost."
                }
                _ => "Check that you may use that file, and try again.",
            };
            Self::new(format!("cannot {doing} {}: {error}", path.display())).hint(hint)
        }
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { hints: refusal.advice.into_iter().collect(), ..Self::new(refusal.reason) }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { exit: fault.verdict.into(), reason: fault.to_string(), hints: advice(&fault) }
    }
}

/// What a verdict does and does not say about anyone, and what to do next.
fn advice(fault: &Fault) -> Vec<Advice> {
    let signer = fault.by.iter().map(|by| {
        format!("{}'s key has the fingerprint {} ({}).", by.0, by.1.fingerprint(), by.1.words())
    });
    let next = match fault.verdict {
        Verdict::TooNew => "Install a newer pbem.",
        Verdict::Unreadable => {
            "If it should be a turn, it was damaged on the way. Ask for it again, as an attachment."
        }
        Verdict::Altered => {
            "This accuses nobody: an editor or a mail program can do it. Ask for the file again."
        }
        Verdict::Foul if fault.ends_game => {
            "A foul secret cannot be replaced: the game ends there, as a loss for that side."
        }
        Verdict::Foul => {
            "The foul does not count. Ask that player to send a lawful turn in its place."
        }
        Verdict::Forked | Verdict::Sound => {
            "A restored backup can cause a fork as well as a wish to roll again."
        }
    };
    let signer = signer.map(|it| Advice::default().with_details(it));
    [next.into()].into_iter().chain(signer).collect()
}

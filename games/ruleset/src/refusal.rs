//! Why something may not be done.

use std::fmt;

use crate::Advice;

/// A broken rule or a bad input: one plain sentence, then what would do instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    /// The cause, naming the rule where there is one.
    pub reason: String,
    /// The next step, or what would be legal. It prints plainly, or a front end words it its own way.
    pub advice: Option<Advice>,
}

impl Refusal {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), advice: None }
    }

    /// A refusal under a named rule: "PIPs: that move costs 2 and Cohors I has 1".
    pub fn rule(rule: &str, reason: impl fmt::Display) -> Self {
        Self::new(format!("{rule}: {reason}"))
    }

    /// Says which file or part it is about.
    pub fn about(self, what: impl fmt::Display) -> Self {
        Self { reason: format!("{what}: {}", self.reason), ..self }
    }

    pub fn hint(self, advice: impl Into<Advice>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }
}

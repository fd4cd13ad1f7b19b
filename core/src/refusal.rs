//! Why something may not be done.

use std::fmt;

/// A broken rule or a bad input: one plain sentence, then what would do instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Refusal {
    /// The cause, naming the rule where there is one.
    pub reason: String,
    /// The next step, or what would be legal.
    pub hint: Option<String>,
}

impl Refusal {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), hint: None }
    }

    /// A refusal under a named rule: "PIPs: that move costs 2 and Cohors I has 1".
    pub(crate) fn rule(rule: &str, reason: impl fmt::Display) -> Self {
        Self::new(format!("{rule}: {reason}"))
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

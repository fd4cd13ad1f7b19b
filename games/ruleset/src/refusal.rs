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

/// The first success, or else the first refusal. With nothing to try, the reason is `none`.
pub fn first_that_works<T, R, E: From<Refusal>>(
    options: impl IntoIterator<Item = T>,
    none: &str,
    attempt: impl FnMut(T) -> Result<R, E>,
) -> Result<R, E> {
    let mut tries = options.into_iter().map(attempt);
    let first = tries.next().unwrap_or_else(|| Err(Refusal::new(none).into()));
    first.or_else(|refusal| tries.find(Result::is_ok).unwrap_or(Err(refusal)))
}

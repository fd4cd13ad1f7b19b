//! The games. Each sees the `Ruleset` interface and nothing of the log.
//!
//! All have the same folders, of which each uses only those before it: `scenario`, `state`,
//! `rules`, `orders`, `scene` and, if the rules are enforced, `bot`. A revision freezes the first three.

mod dbm;
pub(crate) mod departures;
pub(crate) mod open;
mod released;
pub(crate) mod scenario;
mod siege;
mod table;
#[cfg(test)]
pub(crate) mod testing;

use crate::ruleset::{Rulebook, Shipped};
use crate::{Hint, Refusal, advice};

/// Every ruleset.
const RULEBOOKS: &[Rulebook] = &[dbm::RULEBOOK, siege::RULEBOOK, open::RULEBOOK, table::RULEBOOK];

pub(crate) fn rulebook(rules: &str) -> Result<&'static Rulebook, Refusal> {
    RULEBOOKS.iter().find(|rulebook| rulebook.rules == rules).ok_or_else(|| {
        Refusal::new(format!("this version has no rules called `{rules:.64}`"))
            .hint(advice!(Hint::ListScenarios, " lists what it can play."))
    })
}

pub(crate) fn is_known(rules: &str, revision: i64) -> bool {
    rulebook(rules).is_ok_and(|rulebook| (1..=rulebook.revision).contains(&revision))
}

pub(crate) fn shipped() -> impl Iterator<Item = &'static Shipped> {
    RULEBOOKS.iter().flat_map(|rulebook| rulebook.shipped)
}

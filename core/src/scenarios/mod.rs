//! The games that this version can play, and their scenarios.

pub(crate) mod departures;
pub(crate) mod file;
mod learning;

use pbem_ruleset::{Rulebook, Shipped, advice};

use crate::{Hint, Refusal};

/// Every ruleset.
const RULEBOOKS: &[Rulebook] = &[
    pbem_dbm::RULEBOOK,
    pbem_siege::RULEBOOK,
    pbem_table::open::RULEBOOK,
    pbem_table::table::RULEBOOK,
];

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

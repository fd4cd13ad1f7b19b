//! The games. Each sees the `Ruleset` interface and nothing of the log.

mod dbm;
pub(crate) mod kit;
pub(crate) mod open;
pub(crate) mod scenario;
mod siege;
#[cfg(test)]
pub(crate) mod testing;

use crate::Refusal;
use crate::game::ruleset::Edition;

/// Every revision of every enforced ruleset, oldest first. A released one is never changed.
pub(crate) const EDITIONS: &[Edition] = &[dbm::EDITION, siege::EDITION];

/// The shipped scenarios: each one's name and its file.
const SHIPPED: &[(&str, &str)] = &[
    ("blood-on-the-snow", include_str!("../../scenarios/blood-on-the-snow.toml")),
    ("rebellion", include_str!("../../scenarios/rebellion.toml")),
    ("delayed-rebellion", include_str!("../../scenarios/delayed-rebellion.toml")),
    ("first-assault", include_str!("../../scenarios/first-assault.toml")),
    ("snow-tables", include_str!("../../scenarios/snow-tables.toml")),
    ("siege-tables", include_str!("../../scenarios/siege-tables.toml")),
];

/// `None` for the open table.
pub(crate) fn edition(rules: &str, revision: i64) -> Option<&'static Edition> {
    EDITIONS.iter().find(|edition| edition.rules == rules && edition.revision == revision)
}

pub(crate) fn is_known(rules: &str, revision: i64) -> bool {
    (rules, revision) == (open::RULES, open::REVISION) || edition(rules, revision).is_some()
}

/// The name and revision that a new game of `rules` takes.
pub(crate) fn latest(rules: &str) -> Result<(&'static str, i64), Refusal> {
    let enforced = EDITIONS.iter().map(|edition| (edition.rules, edition.revision));
    enforced.chain([(open::RULES, open::REVISION)]).rfind(|(name, _)| *name == rules).ok_or_else(
        || {
            Refusal::new(format!("this version has no rules called `{rules:.64}`"))
                .hint("`pbem scenarios` lists what it can play.")
        },
    )
}

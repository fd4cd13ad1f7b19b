//! The games. Each sees the `Ruleset` interface and nothing of the log.

pub(crate) mod kit;
pub(crate) mod scenario;
#[cfg(test)]
pub(crate) mod testing;

use crate::game::ruleset::Edition;

/// Every revision of every enforced ruleset, oldest first. A released one is never changed.
pub(crate) const EDITIONS: &[Edition] = &[];

/// The shipped scenarios: each one's name and its file.
const SHIPPED: &[(&str, &str)] = &[];

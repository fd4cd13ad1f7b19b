//! What a newcomer learns a game from.

use super::rulebook;
use crate::Scenario;

impl Scenario {
    /// Its ruleset's page of the manual, in Markdown.
    #[doc(hidden)]
    pub fn manual(&self) -> Option<&'static str> {
        rulebook(self.rules()).ok()?.manual
    }

    /// Its ruleset's guided opening, and the side that the newcomer takes in it.
    #[doc(hidden)]
    pub fn lesson(&self) -> Option<(Self, &'static str)> {
        let (side, text) = rulebook(self.rules()).ok()?.lesson?;
        Some((Self::parse(text).ok()?, side))
    }
}

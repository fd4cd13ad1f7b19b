//! Choosing between the printed text and our house rules. The choice is a member of the scenario,
//! so the log says which.

use pbem_ruleset::{Departure, prose};
use serde::Serialize;
use serde_json::Value;

use super::rulebook;
use crate::{Refusal, Scenario};

/// A rule that can be played as printed, or our way.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(rename_all = "camelCase"))]
#[allow(missing_docs, reason = "it is hidden")]
pub struct HouseRule {
    pub name: String,
    pub ours: String,
    pub printed: String,
    pub is_printed: bool,
}

impl Scenario {
    /// Those in which it follows one way or the other, and not some third of its own.
    fn departures(&self) -> Vec<Departure> {
        let mut all = rulebook(self.rules()).map(|it| (it.departures)(&self.0)).unwrap_or_default();
        all.retain(|it| {
            self.0.pointer(it.member).is_some_and(|now| *now == it.ours.1 || *now == it.printed.1)
        });
        all
    }

    #[doc(hidden)]
    pub fn house_rules(&self) -> Vec<HouseRule> {
        let shown = |Departure { name, member, ours, printed }| HouseRule {
            name: name.to_owned(),
            ours: ours.0.to_owned(),
            printed: printed.0.to_owned(),
            is_printed: self.0.pointer(member) == Some(&printed.1),
        };
        self.departures().into_iter().map(shown).collect()
    }

    /// Plays the rule `name`, or `all` of them, as printed or our way.
    #[doc(hidden)]
    pub fn follow(&mut self, name: &str, as_printed: bool) -> Result<(), Refusal> {
        let all = self.departures();
        if name != "all" && all.iter().all(|it| it.name != name) {
            let hint = match all.is_empty() {
                true => "It has none to choose.".to_owned(),
                false => format!("It has {}.", prose::list(all.iter().map(|it| it.name))),
            };
            return Err(
                Refusal::new(format!("this scenario has no house rule `{name:.64}`")).hint(hint)
            );
        }
        for it in all.into_iter().filter(|it| [it.name, "all"].contains(&name)) {
            self.set(it.member, if as_printed { it.printed.1 } else { it.ours.1 });
        }
        Ok(())
    }

    /// With each choice made as in `other`.
    pub(super) fn chosen_like(&self, other: &Self) -> Self {
        let mut like = self.clone();
        for Departure { member, .. } in self.departures() {
            other.0.pointer(member).into_iter().for_each(|value| like.set(member, value.clone()));
        }
        like
    }

    fn set(&mut self, member: &str, value: Value) {
        if let Some(old) = self.0.pointer_mut(member) {
            *old = value;
        }
    }
}

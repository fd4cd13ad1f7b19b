//! Every counter that a player can name: the scenario's, the log's, and those of his own module.

use pbem_ruleset::Outlook;

use super::Table;
use crate::table::scenario::{Counter, CounterId, Kit};

impl CounterId {
    /// What an order calls it.
    pub fn unit(self) -> String {
        match self {
            Self::Listed(number) => format!("t{number}"),
            Self::Defined(hash) => format!("t#{hash:.10}"),
        }
    }
}

impl Table {
    pub fn counter<'a>(&'a self, id: CounterId, outlook: &'a Outlook) -> Option<&'a Counter> {
        match id {
            CounterId::Listed(number) => self.scenario.counters.get(number.checked_sub(1)?),
            CounterId::Defined(hash) => self
                .now
                .defined
                .get(&hash)
                .or_else(|| self.kit(outlook)?.counters.get(&hash))?
                .counter(),
        }
    }

    /// Nothing can be defined in revision 1.
    pub fn kit<'a>(&self, outlook: &'a Outlook) -> Option<&'a Kit> {
        Kit::of(outlook).filter(|_| self.revision > 1)
    }

    /// The scenario's compartments, and those of the player's module that it lacks.
    pub fn tray<'a>(&'a self, outlook: &'a Outlook) -> Vec<(&'a str, Vec<CounterId>)> {
        let listed = self.scenario.tray.iter().map(|it| {
            let numbers = it.counters.iter().filter_map(|which| self.scenario.number(which).ok());
            (&*it.name, numbers.map(CounterId::Listed).collect())
        });
        let more = self.kit(outlook).into_iter().flat_map(|kit| &kit.tray);
        let more = more.filter(|(name, _)| self.scenario.tray.iter().all(|it| it.name != *name));
        let more = more.map(|(name, hashes)| {
            (&**name, hashes.iter().copied().map(CounterId::Defined).collect())
        });
        listed.chain(more).collect()
    }

    /// Those in the tray come first, and may come again.
    pub fn all_counters(&self, outlook: &Outlook) -> Vec<CounterId> {
        let kit = self.kit(outlook).into_iter().flat_map(|kit| kit.counters.keys());
        let defined = self.now.defined.keys().chain(kit).copied().map(CounterId::Defined);
        let tray = self.tray(outlook).into_iter().flat_map(|(_, counters)| counters);
        tray.chain((1..=self.scenario.counters.len()).map(CounterId::Listed))
            .chain(defined)
            .collect()
    }

    /// The reverse of [`CounterId::unit`].
    pub fn counter_called(&self, unit: &str, outlook: &Outlook) -> Option<CounterId> {
        let unit = unit.trim().to_ascii_lowercase();
        match unit.strip_prefix('t')?.parse() {
            Ok(number) => {
                Some(CounterId::Listed(number)).filter(|&it| self.counter(it, outlook).is_some())
            }
            Err(_) if unit.starts_with("t#") => {
                self.all_counters(outlook).into_iter().find(|it| it.unit() == unit)
            }
            Err(_) => None,
        }
    }
}

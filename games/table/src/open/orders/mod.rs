//! The rolls that a player can type. His other orders are words for the others to read.

mod notation;

use pbem_ruleset::pointing::NamedRoll;
use pbem_ruleset::rolls::Roll;
use pbem_ruleset::{Choice, OrderError, Orders, Outlook, Refusal, prose};

use crate::open::state::OpenTable;

impl Orders for OpenTable {
    fn read_rolls(
        &self,
        typed: &str,
        refill: bool,
        earlier: &[Roll],
    ) -> Result<Vec<Roll>, Refusal> {
        self.parse(typed, refill, earlier)
    }

    fn named_rolls(&self) -> Vec<NamedRoll> {
        let tables = self.scenario.tables.iter().map(|(name, table)| NamedRoll {
            roll: table.example(name),
            about: table.about(),
            can_refill: false,
            columns: (!table.columns.is_empty() && table.thresholds.is_empty())
                .then(|| (name.clone(), table.columns.clone())),
        });
        let cups = self.left.iter().map(|(name, left)| NamedRoll {
            roll: name.clone(),
            about: format!("draw one of {}", prose::count(left.len(), "chit")),
            can_refill: true,
            columns: None,
        });
        tables.chain(cups).collect()
    }

    fn choices(&self, _: Option<&str>, _: &Outlook) -> Result<Vec<Choice>, OrderError> {
        Ok(self.named_rolls().into_iter().map(Choice::from).collect())
    }
}

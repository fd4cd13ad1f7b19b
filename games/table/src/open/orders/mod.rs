//! The rolls that a player can type. His other orders are words for the others to read.

mod notation;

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

    fn choices(&self, _: Option<&str>, _: &Outlook) -> Result<Vec<Choice>, OrderError> {
        let tables = self.scenario.tables.iter();
        let tables = tables.map(|(name, table)| {
            Choice::new(format!("roll {}", table.example(name)), table.about())
        });
        let cups = self.left.iter().map(|(name, left)| {
            let about = format!("draw one of {}", prose::count(left.len(), "chit"));
            Choice::new(format!("roll {name}"), about)
        });
        Ok(tables.chain(cups).collect())
    }
}

//! The tables and cups, in words.

use pbem_ruleset::{Outlook, Scenery, Section, prose};

use crate::open::state::OpenTable;

impl Scenery for OpenTable {
    fn describe(&self, _: &Outlook) -> Vec<Section> {
        let cups = self.left.iter().map(|(name, left)| {
            let chits = left.iter().map(|&chit| &self.scenario.cups[name].chits[chit]);
            format!("{name}, {} left: {}", left.len(), prose::list(chits))
        });
        let tables =
            self.scenario.tables.iter().map(|(name, table)| format!("{name}: {}", table.about()));
        let sections = [("Tables", tables.collect::<Vec<_>>()), ("Cups", cups.collect())];
        let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        sections.map(|(title, lines)| Section { title: title.to_owned(), lines }).collect()
    }
}

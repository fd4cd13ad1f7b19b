//! Looking for a counter in the tray.

use std::collections::BTreeSet;

use pbem_ruleset::Outlook;
use pbem_ruleset::scene::{Lie, Search, Tray};

use super::figures::Figure;
use super::words::for_players;
use crate::table::scenario::{CounterId, Values};
use crate::table::state::{Showing, Table};

/// So many are drawn at a time.
const HANDFUL: usize = 60;

/// For the scenario's counters that no compartment has, such as one that has been removed.
const THE_REST: &str = "Other counters";

/// All that could tell it from another of its name.
fn particulars(look: &Showing) -> Vec<String> {
    let values = for_players(look.counter.values.clone()).into_iter();
    let values = values.map(|(name, value)| format!("{name} {value}"));
    let written =
        look.counter.layers.iter().zip(&look.faces).map(|(it, &face)| it.face(face).text.clone());
    let all = written.chain(look.captions.clone()).chain([look.small_print()]).chain(values);
    all.filter(|it| !it.trim().is_empty()).collect()
}

impl Table {
    fn compartments<'a>(&'a self, outlook: &'a Outlook) -> Vec<(&'a str, Vec<CounterId>)> {
        let listed = BTreeSet::from_iter(self.scenario.in_tray());
        let rest = (1..).zip(&self.scenario.counters).filter(|(number, counter)| {
            !(counter.fixed || listed.contains(number) || self.layout().card_faces.contains(number))
        });
        let mut all = self.tray(outlook);
        all.push((THE_REST, rest.map(|(number, _)| CounterId::Listed(number)).collect()));
        all.retain(|(_, counters)| !counters.is_empty());
        all
    }

    pub(super) fn found_in_tray(&self, search: &Search, outlook: &Outlook) -> Tray {
        let (compartments, typed) = (self.compartments(outlook), search.words.to_lowercase());
        let look = |id| Some(self.showing(self.counter(id, outlook)?, &[], &Values::new()));
        // With no words to look for, none of a module's thousands need be read.
        let fits = |&(compartment, id): &(&str, CounterId)| {
            typed.trim().is_empty()
                || look(id).is_some_and(|look| {
                    let all =
                        format!("{} {compartment} {}", look.name, particulars(&look).join(" "));
                    let all = all.to_lowercase();
                    typed.split_whitespace().all(|word| all.contains(word))
                })
        };
        let is_open = |name: &str| search.compartment.as_ref().is_none_or(|it| it == name);
        let found = compartments.iter().filter(|(name, _)| is_open(name));
        let found = found.flat_map(|(name, ids)| ids.iter().map(move |&id| (*name, id)));
        let found = Vec::from_iter(found.filter(fits).skip(search.skip));
        let shown =
            found.iter().take(HANDFUL).filter_map(|&(name, id)| Some((name, id, look(id)?)));
        let shown = Vec::from_iter(shown);
        let drawn = shown.iter().map(|(compartment, id, look)| {
            let namesakes = shown.iter().filter(|it| it.1 != *id && it.2.name == look.name);
            let namesakes = Vec::from_iter(namesakes.map(|it| particulars(&it.2)));
            let mut own = particulars(look);
            own.retain(|it| namesakes.iter().any(|theirs| !theirs.contains(it)));
            own.truncate(3);
            let lie = Lie {
                title: look.name.to_owned(),
                text: if own.is_empty() && !namesakes.is_empty() {
                    (*compartment).to_owned()
                } else {
                    own.join(", ")
                },
                place: (*compartment).to_owned(),
                ..Lie::default()
            };
            Figure::new(&id.unit(), look.counter.size, self.scenario.face(look, None), lie).draw()
        });
        Tray {
            counters: drawn.collect(),
            more: found.len().saturating_sub(HANDFUL),
            compartments: compartments.iter().map(|(name, _)| (*name).to_owned()).collect(),
        }
    }
}

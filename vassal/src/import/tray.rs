//! All of a module's counters, and the compartments that a player takes them from.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use pbem_ruleset::prose;
use pbem_table::table::{Definition, Kit, RULEBOOK};
use serde_json::{Value, json};

use super::counters;
use crate::files::picture::Picture;
use crate::files::xml::{Element, plain};
use crate::module::Module;
use crate::module::library::{Origin, is_slot};

/// Each name, with its slots.
type Compartments = Vec<(String, Vec<String>)>;

/// What is worked out once for all of a module's set-ups.
#[derive(Default)]
pub struct Tray {
    counters: HashMap<String, Value>,
    compartments: Option<Compartments>,
    seal_size: Option<usize>,
}

/// Each slot of a palette, under the two tabs that it is nearest to.
fn palette<'a>(element: &'a Element, tabs: &[String], found: &mut Vec<(String, &'a Element)>) {
    if is_slot(&element) {
        let name = if tabs.is_empty() {
            "Pieces".to_owned()
        } else {
            plain(&tabs[tabs.len().saturating_sub(2)..].join(": "))
        };
        return found.push((name, element));
    }
    let own = Some(plain(element.word("entryName"))).filter(|it| !it.is_empty());
    let tabs = Vec::from_iter(tabs.iter().cloned().chain(own));
    element.children.iter().for_each(|child| palette(child, &tabs, found));
}

/// Those of the pictures that a scenario names which the module has.
pub fn art_of(module: &Module, data: &Value) -> BTreeMap<String, Picture> {
    let named = (RULEBOOK.pictures)(data).into_iter();
    named
        .filter_map(|(name, _)| Some((name.clone(), module.source.gallery.picture(&name)?)))
        .collect()
}

impl Tray {
    pub fn counter(&mut self, module: &Module, slot: &str) -> &Value {
        let make = || {
            module.library.kind(slot).map_or(Value::Null, |kind| counters::counter(module, &kind))
        };
        self.counters.entry(slot.to_owned()).or_insert_with(make)
    }

    /// A secret piece may be in no palette, so the set-up's are offered too.
    fn compartments(&mut self, module: &Module) -> Compartments {
        if let Some(known) = &self.compartments {
            return known.clone();
        }
        let (library, mut found) = (&module.library, Vec::new());
        module.root.within("PieceWindow").for_each(|it| palette(it, &[], &mut found));
        let found = found
            .into_iter()
            .filter_map(|(name, slot)| Some((name, library.kind_of(slot)?.slot.clone())));
        let mut all = Vec::from_iter(found);
        let listed = BTreeSet::from_iter(all.iter().map(|it| it.1.clone()));
        for slot in library.slots.iter().filter(|it| !listed.contains(&it.id)) {
            let name = match slot.origin {
                Origin::PieceSlot => "From the set-up",
                Origin::Command => "From commands",
                Origin::CardSlot | Origin::Stray => continue,
            };
            all.extend(
                (self.counter(module, &slot.id)["fixed"] != true)
                    .then(|| (name.to_owned(), slot.id.clone())),
            );
        }
        // Set-ups have many of a kind, which differ only in their slots.
        let mut seen = BTreeSet::new();
        all.retain(|(name, slot)| {
            let mut counter = self.counter(module, slot).clone();
            counter["slot"] = json!(name);
            seen.insert(counter.to_string())
        });
        self.compartments.insert(prose::grouped(all)).clone()
    }

    /// All of it, or if it has more counters than that, none.
    pub fn small(&mut self, module: &Module, most: usize) -> Compartments {
        Some(self.compartments(module))
            .filter(|it| it.iter().map(|it| it.1.len()).sum::<usize>() <= most)
            .unwrap_or_default()
    }

    /// Any piece may be concealed, and all seals are of one size.
    pub fn seal_size(&mut self, module: &Module) -> usize {
        let slots = module
            .library
            .slots
            .iter()
            .filter(|it| !matches!(it.origin, Origin::Stray | Origin::CardSlot));
        let kinds = slots.map(|it| module.library.kind_in(it)).filter(|it| !it.never_moves());
        *self.seal_size.get_or_insert_with(|| {
            kinds
                .map(|it| counters::sealed_length(&it))
                .max()
                .unwrap_or(0)
                .div_ceil(256)
                .clamp(2, 32)
        })
    }

    /// A hidden piece may be of a counter that only an `earlier` kit defines, so those are kept.
    pub fn kit(&mut self, module: &Module, earlier: Option<Kit>) -> Kit {
        let mut kit = Kit { counters: earlier.unwrap_or_default().counters, ..Kit::default() };
        let mut slots = BTreeMap::new();
        for slot in &module.library.slots {
            let mut counter = self.counter(module, &slot.id).clone();
            let art = art_of(module, &json!({"counters": [counter]}));
            if !art.is_empty() {
                counter["art"] = json!(art);
            }
            if let Ok(definition) = Definition::of(&counter) {
                slots.insert(slot.id.clone(), definition.hash());
                kit.counters.insert(definition.hash(), definition);
            }
        }
        let hashes =
            |listed: Vec<String>| listed.iter().filter_map(|it| slots.get(it).copied()).collect();
        let tray = self
            .compartments(module)
            .into_iter()
            .map(|(name, slots)| (name, hashes(slots)))
            .collect();
        Kit { tray, slots, ..kit }
    }
}

//! The table in words, and as a list for a program.

use std::collections::BTreeMap;

use pbem_ruleset::{Outlook, Section, prose};
use serde_json::{Map, Value, json};

use crate::table::scenario::{Values, values};
use crate::table::state::{Sealed, Seen, Table};

/// Of more values than this, the table lists only those that have changed.
const MOST_LISTED: usize = 30;

fn told(it: &Seen) -> String {
    match (it.block, it.counter) {
        (Some(block), None) => format!("{}'s {}", block.side, it.name()),
        (Some(_), _) if it.is_hidden() => format!("{} [p{}, hidden]", it.title(), it.id),
        (Some(_), _) => format!("{} [p{}, concealed]", it.title(), it.id),
        (None, _) => format!("{} [p{}]", it.title(), it.id),
    }
}

pub(super) fn for_players(mut values: Values) -> Values {
    values.retain(|name, _| !values::is_inner(name));
    values
}

fn headed<'a>(sections: impl IntoIterator<Item = (&'a str, Vec<String>)>) -> Vec<Section> {
    let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    sections.map(|(title, lines)| Section { title: title.to_owned(), lines }).collect()
}

impl Table {
    pub(super) fn sections(&self, outlook: &Outlook) -> Vec<Section> {
        let pieces = self.everywhere(outlook);
        let (mut stacks, mut cups) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for laid in self.cards_on_maps(outlook).iter().rev() {
            let face = if laid.card.is_up { "" } else { ", face down" };
            let name = laid.card.name.as_deref().unwrap_or("a card");
            stacks
                .entry(laid.spot)
                .or_default()
                .push(format!("{name} [c{}{face}]", laid.card.number));
        }
        for seen in pieces.iter().rev().filter(|it| !it.is_fixed()) {
            match seen.cup() {
                Some(cup) => cups.entry(cup).or_default().push(told(seen)),
                None => stacks.entry(seen.spot).or_default().push(told(seen)),
            }
        }
        let mut maps = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (spot, pieces) in stacks {
            maps.entry(spot.0)
                .or_default()
                .entry(self.scenario.local_name(spot))
                .or_default()
                .extend(pieces);
        }
        let maps = maps.into_iter().map(|(number, places)| {
            let lines =
                places.into_iter().map(|(place, pieces)| format!("{place}: {}", pieces.join("; ")));
            (&*self.scenario.maps[number - 1].name, lines.collect())
        });
        let cups = cups.into_iter().map(|(cup, pieces)| format!("{cup}: {}", pieces.join("; ")));
        let rules = [("Rules", self.scenario.notes.clone())];
        let places = headed(maps.chain([("In cups", cups.collect())]));
        [headed(rules), self.records(outlook), places].concat()
    }

    /// All that is written down, and not drawn.
    pub(super) fn records(&self, outlook: &Outlook) -> Vec<Section> {
        headed([
            ("Turn", Vec::from_iter(Some(self.now.mark.clone()).filter(|it| !it.is_empty()))),
            ("Roles", self.role_lines()),
            ("Scores and counts", self.value_lines()),
            ("Hidden", self.hidden_lines()),
            ("Not as your module has them", self.strange_counters(outlook)),
        ])
    }

    fn role_lines(&self) -> Vec<String> {
        let line = |(side, (role, bid)): (&String, &(String, String))| match &**bid {
            "" => format!("{side} plays {role}"),
            bid => format!("{side} plays {role}, for a bid of \"{bid}\""),
        };
        self.now.roles.iter().map(line).collect()
    }

    fn value_lines(&self) -> Vec<String> {
        let usual = self.scenario.values.iter().filter(|(name, _)| !values::is_inner(name));
        let is_few = usual.clone().nth(MOST_LISTED).is_none();
        let changed = self.now.values.iter().filter(|(name, _)| !values::is_inner(name));
        let listed = BTreeMap::from_iter(usual.take_while(|_| is_few).chain(changed));
        listed.into_iter().map(|(name, value)| format!("{name}: {value}")).collect()
    }

    fn hidden_lines(&self) -> Vec<String> {
        let mut hidden = BTreeMap::<_, usize>::new();
        for block in self.now.blocks.values().filter(|it| it.spot.is_none() && !it.is_removed) {
            *hidden.entry(&block.side).or_default() += 1;
        }
        hidden
            .into_iter()
            .map(|(side, count)| format!("{side}: {}", prose::count(count, "piece")))
            .collect()
    }

    /// Those that a player has brought in, and that the viewer's own module lacks.
    fn strange_counters(&self, outlook: &Outlook) -> Vec<String> {
        let Some(kit) = self.kit(outlook) else { return Vec::new() };
        let strange = self.now.defined.iter().filter(|(hash, _)| !kit.counters.contains_key(hash));
        let strange = strange.filter_map(|(_, it)| it.counter()).filter(|it| !it.is_only_a_back());
        strange.map(|it| it.name.clone()).collect()
    }

    pub(super) fn list(&self, outlook: &Outlook) -> Map<String, Value> {
        let listed = |it: &Seen| {
            let back = it.block.and_then(|block| self.counter(block.back?, outlook)?.back.as_ref());
            let pictures = it
                .showing()
                .map_or(Vec::from_iter(back.cloned()), |it| it.pictures().cloned().collect());
            json!({
                "id": it.unit(),
                "name": it.counter_name().map_or(it.name(), str::to_owned),
                "label": it.label(),
                "map": self.scenario.map(it.spot).name,
                "place": it.cup().map_or_else(|| self.scenario.local_name(it.spot), str::to_owned),
                "at": it.spot.point(),
                "pictures": pictures,
                "facing": it.facing(),
                "secret": it.block.is_some(),
                "values": for_players(it.values()),
            })
        };
        let pieces = self.everywhere(outlook).iter().map(listed).collect();
        Map::from_iter([
            ("pieces".to_owned(), pieces),
            ("values".to_owned(), json!(for_players(self.values()))),
        ])
    }

    pub(super) fn spell_seal(&self, sealed: &Sealed) -> String {
        let Sealed { look, at, name, label, values, .. } = sealed;
        let counter = self.counter(look.counter, Self::public());
        let mut parts = vec![counter.map_or(name, |it| &it.name).clone()];
        if let Some(counter) = counter {
            let layers =
                counter.layers.iter().zip(self.showing(counter, &look.faces, values).faces);
            let layers = layers.filter(|(layer, _)| layer.faces.len() > 1);
            parts.extend(layers.map(|(layer, face)| {
                format!("{} {}", layer.name, layer.face_name(face)).trim().to_owned()
            }));
        }
        parts.extend((!label.is_empty()).then(|| format!("labelled \"{label}\"")));
        parts.extend(
            for_players(values.clone()).iter().map(|(name, value)| format!("{name} {value}")),
        );
        parts.extend((look.facing != 0).then(|| format!("turned to {}\u{b0}", look.facing)));
        parts.extend(at.map(|spot| format!("at {}", self.scenario.place_name(spot))));
        parts.join(", ")
    }
}

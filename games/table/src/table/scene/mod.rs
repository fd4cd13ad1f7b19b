//! The table for one viewer, in words and as a picture.

mod counters;
mod ground;
mod picture;

use std::collections::BTreeMap;

use pbem_ruleset::scene::Scene;
use pbem_ruleset::{Outlook, Scenery, Secret, Secrets, Section, prose};

use crate::table::state::{Seen, Table};

impl Scenery for Table {
    fn scene(&self, outlook: &Outlook) -> Option<Scene> {
        Some(self.picture(outlook))
    }

    fn describe(&self, secrets: &Secrets) -> Vec<Section> {
        let scenario = &self.scenario;
        let mut stacks = BTreeMap::<_, Vec<_>>::new();
        let told = |it: &Seen| match (it.block, it.counter) {
            (Some(block), None) => format!("{}'s {}", block.side, it.name()),
            (Some(_), _) => format!(
                "{} [p{}, {}]",
                it.title(),
                it.id,
                if it.is_hidden() { "hidden" } else { "concealed" }
            ),
            (None, _) => format!("{} [p{}]", it.title(), it.id),
        };
        for seen in self.all_seen(secrets).iter().rev().filter(|it| !it.is_fixed()) {
            stacks.entry(seen.spot).or_default().push(told(seen));
        }
        let mut maps = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (spot, pieces) in stacks {
            let name =
                Some(scenario.map(spot).place(spot.point()).name).filter(|it| !it.is_empty());
            let place = name.unwrap_or_else(|| format!("{},{}", spot.1, spot.2));
            maps.entry(spot.0).or_default().entry(place).or_default().extend(pieces);
        }
        let maps = maps.into_iter().map(|(number, places)| {
            let lines =
                places.into_iter().map(|(place, pieces)| format!("{place}: {}", pieces.join("; ")));
            (scenario.maps[number - 1].name.clone(), lines.collect())
        });
        let mut hidden = BTreeMap::<_, usize>::new();
        for block in self.now.blocks.values().filter(|it| it.spot.is_none() && !it.is_removed) {
            *hidden.entry(&block.side).or_default() += 1;
        }
        let hidden = hidden
            .into_iter()
            .map(|(side, count)| format!("{side}: {}", prose::count(count, "piece")));
        let sections = [("Rules".to_owned(), scenario.notes.clone())]
            .into_iter()
            .chain(maps)
            .chain([("Hidden".to_owned(), hidden.collect())]);
        let sections = sections
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(title, lines)| Section { title, lines });
        sections.chain(self.open.describe(secrets)).collect()
    }

    fn describe_secret(&self, _: &str, secret: &Secret) -> String {
        let Ok(sealed) = self.read_sealed(&secret.value) else { return secret.value.to_string() };
        let counter = self.scenario.counter(sealed.look.counter);
        let layers = counter
            .layers
            .iter()
            .zip(&sealed.look.faces)
            .filter(|(layer, _)| layer.faces.len() > 1);
        let mut parts = vec![counter.name.clone()];
        parts.extend(layers.map(|(layer, &face)| {
            format!("{} {}", layer.name, layer.face_name(face)).trim().to_owned()
        }));
        parts.extend(
            (sealed.look.facing != 0).then(|| format!("turned to {}\u{b0}", sealed.look.facing)),
        );
        parts.extend(sealed.at.map(|spot| format!("at {}", self.scenario.place_name(spot))));
        parts.join(", ")
    }
}

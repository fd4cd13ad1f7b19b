//! A module's hands and private windows.
//!
//! No scenario is now made with one. But a game imported by an earlier pbem has them as maps that
//! everyone sees, and only the module says which they are.

use pbem_core::Scenario;

use super::Kept;
use super::boards::Map;
use super::module::Module;
use super::package::parse_xml;
use super::xml::{Component, Element};
use crate::records::Home;
use crate::records::art::module_file;
use crate::text::slug;

pub fn is_private(window: Element) -> bool {
    window.has_attribute("side") || matches!(window.class(), "PlayerHand" | "PrivateMap")
}

impl Map<'_> {
    pub fn is_private(&self) -> bool {
        is_private(self.window)
    }
}

fn list_of(module: &str) -> String {
    format!("cache/private-windows/{:.60}.json", slug(module))
}

/// Gives their names, and keeps them so that no gesture has to read the module.
pub fn list_private(home: &Home, module: &Module) -> Vec<String> {
    let private = module.maps(None).into_iter().filter(Map::is_private);
    let names = Vec::from_iter(private.map(|map| map.name));
    home.host().cache(&list_of(&module.name()), &serde_json::to_vec(&names).unwrap_or_default());
    names
}

impl Home {
    /// Whether a map of this scenario is private in its module. Without the module, only its name can say.
    pub fn is_private_window(&self, scenario: &Scenario, map: &str) -> bool {
        let Some((module, _)) = scenario.module() else { return false };
        let listed = self.read_json::<Vec<String>>(&list_of(module), "").ok().flatten();
        let read = || {
            let kept: Kept = self.read_json(&module_file(module), "").ok()??;
            let document = parse_xml(&kept.build_file).ok()?;
            Some(list_private(self, &Module::read(document.root_element(), &kept.gallery).ok()?))
        };
        match listed.or_else(read) {
            Some(private) => private.iter().any(|name| name == map),
            None => slug(map).split('-').any(|word| matches!(word, "hand" | "private")),
        }
    }
}

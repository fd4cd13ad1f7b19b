//! A module's hands and private windows.

use crate::Kept;
use crate::boards::Map;
use crate::module::Module;
use crate::package::parse_xml;
use crate::xml::{Component, Element};

pub fn is_private(window: Element) -> bool {
    window.has_attribute("side") || matches!(window.class(), "PlayerHand" | "PrivateMap")
}

impl Map<'_> {
    pub fn is_private(&self) -> bool {
        is_private(self.window)
    }
}

impl Module<'_> {
    pub fn private_windows(&self) -> Vec<String> {
        self.maps(None).into_iter().filter(Map::is_private).map(|map| map.name).collect()
    }
}

impl Kept {
    /// By the names that they would have as maps.
    pub fn private_windows(&self) -> Option<Vec<String>> {
        let document = parse_xml(&self.build_file).ok()?;
        Some(Module::read(document.root_element(), &self.gallery).ok()?.private_windows())
    }
}

//! The VASSAL modules that a home has taken in.

use pbem_core::{Hash, Refusal, Scenario};
pub use pbem_vassal::{Imported, Made, import};
use pbem_vassal::{Kept, Shelf};

use super::Home;
use super::art::{module_file, picture_file};
use crate::text::slug;

impl Shelf for Home {
    fn keep_picture(&self, sha256: Hash, file: &[u8]) -> Result<(), Refusal> {
        self.keep_art(&picture_file(sha256), file)
    }

    fn keep_module(&self, name: &str, module: &Kept, private: &[String]) -> Result<(), Refusal> {
        self.list_private(name, private);
        self.keep_art(&module_file(name), &serde_json::to_vec(module).unwrap_or_default())
    }

    fn modules(&self, name: Option<&str>) -> Vec<Kept> {
        let files = name.map_or_else(|| self.list("art/modules"), |name| vec![module_file(name)]);
        files.iter().filter_map(|file| self.read_json(file, "").ok()?).collect()
    }

    fn check_scenario(&self, toml: &str) -> Result<(), Refusal> {
        Scenario::parse(toml)?.usual_sides(2).map(drop)
    }
}

fn list_of(module: &str) -> String {
    format!("cache/private-windows/{:.60}.json", slug(module))
}

impl Home {
    /// So that no gesture has to read the module.
    fn list_private(&self, module: &str, windows: &[String]) {
        self.store.cache(&list_of(module), &serde_json::to_vec(windows).unwrap_or_default());
    }

    /// A game imported by an earlier pbem has a module's hands and private windows as maps that
    /// everyone sees. Without the module, only a map's name can say whether it is one.
    pub(crate) fn is_private_window(&self, scenario: &Scenario, map: &str) -> bool {
        let Some((module, _)) = scenario.module() else { return false };
        let listed = self.read_json::<Vec<String>>(&list_of(module), "").ok().flatten();
        let read = || {
            let windows = self.modules(Some(module)).first()?.private_windows()?;
            self.list_private(module, &windows);
            Some(windows)
        };
        match listed.or_else(read) {
            Some(private) => private.iter().any(|name| name == map),
            None => slug(map).split('-').any(|word| matches!(word, "hand" | "private")),
        }
    }
}

//! The VASSAL modules that a home has taken in.

use std::sync::Arc;

use pbem_core::{Hash, Refusal, Scenario};
use pbem_ruleset::OwnCopy;
use pbem_table::table::Kit;
use pbem_vassal::{Catalogue, Scripts, SetUp, Shelf};
pub use pbem_vassal::{Chart, Imported, Made, Part, is_an_export};

use super::Home;
use super::art::picture_file;
use crate::failure::{Failure, Result};
use crate::text::slug;

const CATALOGUES: &str = "art/catalogues";
/// Where a pbem before 0.2 kept each module.
const UNCATALOGUED: &str = "art/modules";

/// The kit that was last read, by the hashes of its file and its module's.
pub(super) type LastKit = Option<([Hash; 2], OwnCopy)>;

fn stem(module: &str) -> String {
    format!("m-{:.60}", slug(module))
}

impl Shelf for Home {
    fn keep(&self, sha256: Hash, file: &[u8]) -> std::result::Result<(), Refusal> {
        self.keep_art(&picture_file(sha256), file)
    }

    fn file(&self, sha256: Hash) -> Option<Vec<u8>> {
        self.read(&picture_file(sha256)).ok()?
    }

    fn advance(&self, what: &'static str, parts: usize) -> std::result::Result<(), Refusal> {
        Home::advance(self, what, parts)
    }

    fn keep_catalogue(&self, it: &Catalogue) -> std::result::Result<(), Refusal> {
        let file = format!("{CATALOGUES}/{}.{:.30}.json", stem(&it.name), slug(&it.version));
        self.keep_art(&file, &serde_json::to_vec(it).unwrap_or_default())
    }

    fn catalogues(&self, name: Option<&str>) -> Vec<Catalogue> {
        let start = name.map(|name| format!("{CATALOGUES}/{}.", stem(name))).unwrap_or_default();
        let files = self.list(CATALOGUES).into_iter().filter(|file| file.starts_with(&start));
        files.filter_map(|file| self.read_json(&file, "").ok()?).collect()
    }
}

/// Takes modules, extensions, saved games and lone pictures, by name.
pub fn import(home: &Home, files: &[(String, Vec<u8>)]) -> std::result::Result<Imported, Refusal> {
    home.adopt_modules();
    let _work = home.begin_work();
    pbem_vassal::import(home, files)
}

impl Home {
    /// Gives a catalogue to each module that has none.
    fn adopt_modules(&self) {
        for file in self.list(UNCATALOGUED) {
            let start = file.replace(UNCATALOGUED, CATALOGUES);
            let start = start.trim_end_matches("json");
            if !self.list(CATALOGUES).iter().any(|it| it.starts_with(start))
                && let Ok(Some(kept)) = self.read(&file)
            {
                _ = pbem_vassal::adopt(self, &kept);
            }
        }
    }

    /// Of the scenario's module: its very version if that is here, and otherwise any.
    pub fn catalogue(&self, scenario: &Scenario) -> Option<Catalogue> {
        let (name, version) = scenario.module()?;
        self.adopt_modules();
        self.catalogues(Some(name)).into_iter().max_by_key(|it| it.version == version)
    }

    /// The counters of the scenario's module, for a viewer to have.
    pub fn kit(&self, scenario: &Scenario) -> Option<OwnCopy> {
        let (Catalogue { kit, source, .. }, mut last) =
            (self.catalogue(scenario)?, self.last_kit.lock().ok()?);
        if last.as_ref().is_none_or(|it| it.0 != [kit, source]) {
            let interpreter = self.file(source).map(|it| Box::new(Scripts::new(it)) as _);
            let read = Kit { interpreter, ..serde_json::from_slice(&self.file(kit)?).ok()? };
            *last = Some(([kit, source], Arc::new(read)));
        }
        last.as_ref().map(|it| it.1.clone())
    }

    /// The module's charts and help files, and this scenario's notes.
    pub fn charts(&self, scenario: &Scenario) -> Vec<Chart> {
        let mut charts = self.catalogue(scenario).map(|it| it.charts).unwrap_or_default();
        charts.retain(|it| it.set_up.as_ref().is_none_or(|name| name == scenario.name()));
        charts
    }

    pub fn chart_parts(&self, file: Hash) -> Option<Vec<Part<Hash>>> {
        serde_json::from_slice(&self.file(file)?).ok()
    }

    pub fn chart_pdf(&self, file: Hash) -> Option<Vec<u8>> {
        self.file(file).filter(|it| it.starts_with(b"%PDF"))
    }

    /// Each by the shortest name that is its alone: its own, after its module's, or after its version's too.
    pub fn set_ups(&self) -> Vec<SetUp> {
        self.adopt_modules();
        let mut all = Vec::new();
        for Catalogue { name, version, set_ups, .. } in self.catalogues(None) {
            let starts = [
                String::new(),
                format!("{}:", slug(&name)),
                format!("{}:{}:", slug(&name), slug(&version)),
            ];
            all.extend(
                set_ups
                    .into_iter()
                    .map(|it| (starts.clone().map(|start| start + &it.name), version.clone(), it)),
            );
        }
        let named = |(names, version, it): &([String; 3], String, SetUp)| {
            let is_its_own =
                |&at: &usize| all.iter().filter(|it| it.0[at] == names[at]).count() == 1;
            let is_shipped = Scenario::shipped_names().chain(["open"]).any(|name| name == it.name);
            match (usize::from(is_shipped)..2).find(is_its_own) {
                Some(at) => SetUp { name: names[at].clone(), ..it.clone() },
                None => SetUp {
                    name: names[2].clone(),
                    title: format!("{} (version {version})", it.title),
                    file: it.file,
                },
            }
        };
        all.iter().map(named).collect()
    }

    /// The text of the imported set-up with that name, if there is one and it is whole.
    pub fn set_up_text(&self, name: &str) -> Option<String> {
        self.set_ups().into_iter().find(|it| it.name.eq_ignore_ascii_case(name))?.scenario(self)
    }

    /// The scenario of an imported set-up, if one has that name.
    pub fn set_up(&self, name: &str) -> Result<Option<Scenario>> {
        let Some(set_up) = self.set_ups().into_iter().find(|it| it.name.eq_ignore_ascii_case(name))
        else {
            return Ok(None);
        };
        let lost = || {
            Failure::new(format!("the set-up `{name}` is damaged")).hint("Import its module again.")
        };
        Ok(Some(Scenario::parse(&set_up.scenario(self).ok_or_else(lost)?)?))
    }

    /// A game imported by an earlier pbem has a module's hands and private windows as maps that
    /// everyone sees. Without the module, only a map's name can say whether it is one.
    pub(crate) fn is_private_window(&self, scenario: &Scenario, map: &str) -> bool {
        match self.catalogue(scenario) {
            Some(catalogue) => catalogue.private.iter().any(|name| name == map),
            None => {
                scenario.module().is_some()
                    && slug(map).split('-').any(|word| matches!(word, "hand" | "private"))
            }
        }
    }
}

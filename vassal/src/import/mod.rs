//! Making scenarios of modules and saved games, and keeping all that play will need of a module.

mod boards;
pub mod brought;
mod cards;
pub mod catalogue;
mod charts;
mod counters;
mod given;
mod grids;
mod omissions;
mod position;
mod scenario;
mod secrets;
mod set_ups;
mod tray;

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::Hash;

use self::catalogue::{Catalogue, Chart, SetUp, Shelf, keep_json, read_json};
use self::given::{Given, Packed, stem};
pub use self::scenario::{bare_scenario, table_of};
use self::tray::Tray;
use crate::files::package::Allowance;
use crate::files::picture::Picture;
use crate::files::saved::Saved;
use crate::module::{Module, Source};
use crate::world::{Refused, share_of_commands};
use crate::{Refusal, Result};

#[derive(Default)]
pub struct Imported {
    pub scenarios: Vec<Made>,
    /// What the player is told before anything else: what becomes of secrets, and then what may be wrong.
    pub warnings: Vec<String>,
    /// What the players do by hand, or do without.
    pub left_out: Vec<String>,
    /// For each module that has commands, how many of them will work.
    pub commands: Vec<String>,
    /// How many pictures and charts have been taken in.
    pub pictures: usize,
    pub charts: usize,
}

pub struct Made {
    /// Fit for a file's name.
    pub name: String,
    pub title: String,
    pub json: String,
    /// Cards included.
    pub pieces: usize,
    pub pictures: BTreeMap<String, Picture>,
}

impl Made {
    /// For a person to read and change.
    pub fn toml(&self) -> Result<String> {
        let unspelt = |error: &dyn std::error::Error| Refusal::new(error.to_string());
        let data: serde_json::Value =
            serde_json::from_str(&self.json).map_err(|it| unspelt(&it))?;
        toml::to_string(&data).map_err(|it| unspelt(&it))
    }
}

/// Each is said once.
#[derive(Default)]
pub struct Remarks {
    secrets: Vec<String>,
    doubts: Vec<String>,
    left_out: Vec<String>,
}

fn add_once(list: &mut Vec<String>, text: String) {
    const MOST_SAID: usize = 100;
    list.extend((list.len() < MOST_SAID && !list.contains(&text)).then_some(text));
}

impl Remarks {
    fn doubt(&mut self, text: impl Into<String>) {
        add_once(&mut self.doubts, text.into());
    }

    fn leave_out(&mut self, text: impl Into<String>) {
        add_once(&mut self.left_out, text.into());
    }
}

/// One module's part in an import.
struct Job {
    module: Module,
    /// What the home had of this version.
    earlier: Option<Catalogue>,
    tray: Tray,
    charts: Vec<Chart>,
    set_ups: Vec<SetUp>,
    secrets: BTreeMap<String, Hash>,
    refused: Option<Refused>,
}

/// One import, of any number of files.
struct Importer<'a> {
    shelf: &'a dyn Shelf,
    imported: Imported,
    remarks: Remarks,
    allowance: Allowance,
    /// The names of the scenarios so far.
    taken: BTreeMap<String, usize>,
}

/// Takes modules, extensions, saved games and lone pictures, by name. Art goes on the shelf.
pub fn import(shelf: &dyn Shelf, files: &[(String, Vec<u8>)]) -> Result<Imported> {
    let (mut importer, mut jobs) = (Importer::new(shelf), Vec::new());
    let Given { modules, mut extensions, saved_games } =
        Given::sort(shelf, files, &mut importer.imported, &mut importer.allowance)?;
    for module in modules {
        let own = extensions
            .extract_if(.., |it| it.is_for_any_module || it.name == module.name)
            .collect();
        let (file, earlier) = (
            module.file,
            importer.kept(&module.name, &module.version).filter(|it| it.version == module.version),
        );
        jobs.push(importer.module(Some(module), own, earlier).map_err(|it| it.about(file))?);
    }
    while let Some(&Packed { file, ref name, ref version, .. }) = extensions.first() {
        let (name, earlier) = (name.clone(), importer.kept(name, version));
        let earlier =
            earlier.ok_or_else(|| not_imported("an extension", Some(&name)).about(file))?;
        let own = extensions.extract_if(.., |it| it.name == name).collect();
        jobs.push(importer.module(None, own, Some(earlier)).map_err(|it| it.about(file))?);
    }
    let saved = saved_games.into_iter().try_for_each(|(name, file)| {
        importer.saved_game(&mut jobs, name, file).map_err(|it| it.about(name))
    });
    jobs.into_iter().try_for_each(|job| importer.finish(job))?;
    let Importer { imported, remarks: Remarks { secrets, doubts, left_out }, .. } = importer;
    saved.map(|()| Imported { warnings: [secrets, doubts].concat(), left_out, ..imported })
}

/// Makes a catalogue from what a pbem before 0.2 kept of a module.
pub fn adopt(shelf: &dyn Shelf, kept: &[u8]) -> Result<()> {
    let source = serde_json::from_slice(kept).map_err(|error| Refusal::new(error.to_string()))?;
    let (mut importer, mut job) = (Importer::new(shelf), Job::new(source, None)?);
    let mut nothing = crate::files::package::Package::loose(std::iter::empty())?;
    job.add_charts(shelf, &mut nothing, &mut importer.allowance)?;
    _ = importer.own_starts(&mut job, "");
    importer.finish(job)
}

/// Keeps the kinds that a log has added to a module's library, so that its pieces can be placed.
pub fn learn(shelf: &dyn Shelf, catalogue: &Catalogue, module: &mut Module) -> Result<()> {
    if module.source.strays.len() == module.library.strays.len() {
        return Ok(());
    }
    let kit = Tray::default().kit(module, read_json(shelf, catalogue.kit));
    module.source.strays.clone_from(&module.library.strays);
    let (source, kit) = (keep_json(shelf, &module.source)?, keep_json(shelf, &kit)?);
    shelf.keep_catalogue(&Catalogue { source, kit, ..catalogue.clone() })
}

fn not_imported(what: &str, module: Option<&str>) -> Refusal {
    let module = module.map(|it| format!(", \"{it}\",")).unwrap_or_default();
    Refusal::new(format!("it is {what}, and its module{module} has not been imported"))
        .hint("Import the module first, or both together.")
}

impl Job {
    fn new(source: Source, earlier: Option<Catalogue>) -> Result<Self> {
        let (tray, charts, set_ups, secrets, refused) = Default::default();
        Ok(Self { module: Module::read(source)?, earlier, tray, charts, set_ups, secrets, refused })
    }
}

impl<'a> Importer<'a> {
    fn new(shelf: &'a dyn Shelf) -> Self {
        let (imported, remarks, allowance, taken) = Default::default();
        Self { shelf, imported, remarks, allowance, taken }
    }

    /// That version if the home has it, and otherwise any.
    fn kept(&self, name: &str, version: &str) -> Option<Catalogue> {
        self.shelf.catalogues(Some(name)).into_iter().max_by_key(|it| it.version == version)
    }

    /// The extensions that the home had of it stay.
    fn module(
        &mut self,
        module: Option<Packed>,
        extensions: Vec<Packed>,
        earlier: Option<Catalogue>,
    ) -> Result<Job> {
        let kept: Source =
            earlier.as_ref().and_then(|it| read_json(self.shelf, it.source)).unwrap_or_default();
        let build_file = module.as_ref().map_or(kept.build_file, |it| it.build_file.clone());
        let mut source = Source { build_file, gallery: Default::default(), ..kept };
        source
            .extensions
            .extend(extensions.iter().map(|it| (stem(it.file).to_owned(), it.build_file.clone())));
        let mut packed = Vec::from_iter(module.into_iter().chain(extensions));
        packed.iter_mut().try_for_each(|it| {
            it.pictures(self.shelf, &mut source.gallery, &mut self.allowance, &mut self.remarks)
        })?;
        self.imported.pictures += source.gallery.count();
        if !source.extensions.is_empty() {
            source.gallery.add_all(&kept.gallery);
        }
        let mut job = Job::new(source, earlier)?;
        self.set_ups(&mut job, &mut packed)?;
        packed
            .iter_mut()
            .try_for_each(|it| job.add_charts(self.shelf, &mut it.package, &mut self.allowance))?;
        Ok(job)
    }

    /// It goes with the module that it names. An old one names none, and goes by its maps.
    fn saved_game(&mut self, jobs: &mut Vec<Job>, name: &str, file: &[u8]) -> Result<()> {
        let saved = Saved::read(file, &mut self.allowance)?;
        let (wanted, boards) = (saved.module.as_ref(), saved.boards());
        let is_version = |version: &String| wanted.is_some_and(|it| it.1 == *version);
        let fits = |module: &Module| match wanted {
            Some((name, _)) => module.name == *name,
            None => boards.is_empty() || boards.keys().any(|it| module.window(it).is_some()),
        };
        let given = (0..jobs.len())
            .filter(|&at| fits(&jobs[at].module))
            .min_by_key(|&at| !is_version(&jobs[at].module.version));
        let at = match given {
            Some(at) => at,
            None => {
                let mut kept = self.shelf.catalogues(wanted.map(|it| &*it.0));
                kept.sort_by_key(|it| !is_version(&it.version));
                let job = kept
                    .into_iter()
                    .filter_map(|it| Job::new(read_json(self.shelf, it.source)?, Some(it)).ok())
                    .find(|it| fits(&it.module));
                jobs.push(
                    job.ok_or_else(|| not_imported("a saved game", wanted.map(|it| &*it.0)))?,
                );
                jobs.len() - 1
            }
        };
        self.played(&mut jobs[at], stem(name), &saved)
    }

    /// What is new takes the place of what has its name.
    fn finish(&mut self, job: Job) -> Result<()> {
        let Job { mut module, earlier, mut tray, mut charts, mut set_ups, secrets, refused } = job;
        let mut all_secrets = earlier.as_ref().map(|it| it.secrets.clone()).unwrap_or_default();
        all_secrets.extend(secrets);
        let kit = tray.kit(&module, earlier.as_ref().and_then(|it| read_json(self.shelf, it.kit)));
        omissions::omissions(&module).into_iter().for_each(|it| self.remarks.leave_out(it));
        self.imported.commands.extend(share_of_commands(&module, &refused.unwrap_or_default()));
        module.source.strays = std::mem::take(&mut module.library.strays);
        let mut seen = BTreeSet::new();
        charts.retain(|it| seen.insert((it.title.clone(), it.set_up.clone(), it.file)));
        self.imported.charts += charts.len();
        if let Some(Catalogue { charts: mut old_charts, set_ups: mut old_set_ups, .. }) = earlier {
            old_charts.retain(|old| {
                charts.iter().all(|it| (&it.title, &it.set_up) != (&old.title, &old.set_up))
            });
            old_set_ups.retain(|old| set_ups.iter().all(|it| it.name != old.name));
            (charts, set_ups) = ([old_charts, charts].concat(), [old_set_ups, set_ups].concat());
        }
        self.shelf.keep_catalogue(&Catalogue {
            source: keep_json(self.shelf, &module.source)?,
            kit: keep_json(self.shelf, &kit)?,
            private: module
                .windows
                .into_iter()
                .filter(|it| it.owners.is_some())
                .map(|it| it.name)
                .collect(),
            name: module.name,
            version: module.version,
            charts,
            set_ups,
            secrets: all_secrets,
        })
    }
}

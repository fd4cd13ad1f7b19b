//! VASSAL modules and saved games, as scenarios for the table. Nothing in one is run or trusted.

mod boards;
mod counters;
mod gallery;
mod module;
mod omissions;
mod package;
mod picture;
mod pieces;
mod saved;
mod scenario;
mod secrets;
mod sequence;
mod symbols;
mod windows;
mod xml;

use std::collections::BTreeMap;

use pbem_ruleset::names::portable;
use pbem_ruleset::{Hash, Refusal};
use serde::{Deserialize, Serialize};

use self::gallery::Gallery;
use self::module::{Module, unique};
use self::package::{Allowance, Package, base_name, parse_xml, text_of};
pub use self::picture::{Picture, media_type};
use self::saved::Saved;
pub use self::scenario::Made;
use self::xml::{Component, plain, slug};

type Result<T> = std::result::Result<T, Refusal>;

const MOST_SCENARIOS: usize = 500;

/// What an import needs of the program that calls it.
pub trait Shelf {
    fn keep_picture(&self, sha256: Hash, file: &[u8]) -> Result<()>;
    /// `private` names its hands and private windows.
    fn keep_module(&self, name: &str, module: &Kept, private: &[String]) -> Result<()>;
    /// The module of that name, or with no name all that are kept.
    fn modules(&self, name: Option<&str>) -> Vec<Kept>;
    /// Whether a game can start from this file.
    fn check_scenario(&self, toml: &str) -> Result<()>;
}

#[derive(Default)]
pub struct Imported {
    pub scenarios: Vec<Made>,
    /// The secrets of saved games that were left out, which the player is told before anything else.
    pub secrets: Vec<String>,
    /// What the players do by hand, or do without.
    pub left_out: Vec<String>,
    /// How many pictures have been taken in.
    pub pictures: usize,
    taken: BTreeMap<String, usize>,
    allowance: Allowance,
}

/// All that a saved game needs of its module.
#[derive(Serialize, Deserialize)]
pub struct Kept {
    build_file: String,
    gallery: Gallery,
}

fn stem(file: &str) -> &str {
    let name = base_name(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn build_file(package: &Package) -> Option<usize> {
    package.find("buildFile.xml").or(package.find("buildFile"))
}

/// Takes modules, saved games and lone pictures, by name. Art goes on the shelf.
pub fn import(shelf: &dyn Shelf, files: &[(String, Vec<u8>)]) -> Result<Imported> {
    let (mut imported, mut saves, mut given) = (Imported::default(), Vec::new(), None);
    for (name, bytes) in files {
        let about = |refusal: Refusal| refusal.about(name);
        if media_type(bytes).is_some() {
            let picture =
                Picture::of(bytes).map_err(|fault| Refusal::new(format!("{name} {fault}")))?;
            shelf.keep_picture(picture.sha256, bytes)?;
            imported.pictures += 1;
        } else if bytes.starts_with(b"!VCSK") || bytes.starts_with(b"begin_save") {
            saves.push((name, bytes));
        } else {
            let mut package = Package::open(bytes).map_err(about)?;
            match build_file(&package) {
                Some(at) => given = Some(imported.module(shelf, &mut package, at).map_err(about)?),
                None if package.find("savedGame").is_some() => saves.push((name, bytes)),
                None => {
                    return Err(about(Refusal::new("it is a zip, but it has no `buildFile` and no saved game"))
                        .hint("A VASSAL module ends in .vmod. If one came in this zip, unpack that first."));
                }
            }
        }
    }
    for (name, bytes) in saves {
        imported.saved_game(shelf, given.as_ref(), name, bytes).map_err(|it| it.about(name))?;
    }
    Ok(imported)
}

impl Imported {
    fn module(&mut self, shelf: &dyn Shelf, package: &mut Package, at: usize) -> Result<Kept> {
        let build_file = text_of(&package.read(at, &mut self.allowance)?)?;
        let document = parse_xml(&build_file)?;
        let root = document.root_element();
        if root.class() == "ModuleExtension" {
            return Err(Refusal::new("it is an extension, and only whole modules are read"));
        }
        let gallery = self.pictures(shelf, package)?;
        let mut module = Module::read(root, &gallery)?;
        let mut starts = Vec::new();
        for setup in
            root.within("PredefinedSetup").filter(|it| !it.is("isMenu")).take(2 * MOST_SCENARIOS)
        {
            let (title, file) = (plain(setup.word("name")), setup.word("file"));
            let start = match package.find(base_name(file)).filter(|_| !file.is_empty()) {
                _ if setup.word("useFile") == "false" => Some(None),
                None if setup.children().any(|it| it.is_element()) => continue,
                found => found.map(Some),
            };
            match start {
                Some(file) => starts.push((title, file)),
                None => {
                    self.left_out.push(format!("The set-up \"{title}\", whose file is missing."))
                }
            }
        }
        if starts.is_empty() {
            starts.push((String::new(), None));
        }
        for (at, name) in package.names.iter().enumerate() {
            let is_saved =
                name.to_lowercase().ends_with(".vsav") && !base_name(name).starts_with("._");
            if is_saved
                && starts.len() <= MOST_SCENARIOS
                && starts.iter().all(|it| it.1 != Some(at))
            {
                starts.push((plain(stem(name)), Some(at)));
            }
        }
        if starts.len() > MOST_SCENARIOS {
            return Err(Refusal::new("it is past the limit of 500 set-ups"));
        }
        let (before, mut first_refusal) = (self.scenarios.len(), None);
        for (title, file) in starts {
            let bytes = file.map(|at| package.read(at, &mut self.allowance)).transpose()?;
            let saved = bytes.map(|bytes| Saved::read(&bytes, &mut self.allowance)).transpose();
            if let Err(refusal) =
                saved.and_then(|it| self.add(shelf, &mut module, &title, it.as_ref()))
            {
                let title = if title.is_empty() { module.name() } else { title };
                self.left_out.push(format!("The set-up \"{title}\": {}.", refusal.reason));
                first_refusal.get_or_insert(refusal);
            }
        }
        if self.scenarios.len() == before {
            self.add(shelf, &mut module, "", None)
                .map_err(|refusal| first_refusal.unwrap_or(refusal))?;
        }
        self.note(&module);
        let (name, private) = (module.name(), module.private_windows());
        let kept = Kept { build_file, gallery };
        shelf.keep_module(&name, &kept, &private)?;
        Ok(kept)
    }

    /// Those in `images/` come first, since they are the ones that VASSAL would use.
    fn pictures(&mut self, shelf: &dyn Shelf, package: &mut Package) -> Result<Gallery> {
        let mut found = Vec::new();
        for (at, path) in package.names.iter().enumerate() {
            let inner = path.split_once("images/").map(|(_, name)| name);
            let kinds = [".png", ".jpg", ".jpeg", ".gif", ".svg"];
            if inner.is_some() || kinds.iter().any(|it| path.to_lowercase().ends_with(it)) {
                let name = inner.unwrap_or(path);
                found.push((inner.is_none(), path.matches('/').count(), name.to_owned(), at));
            }
        }
        found.sort_unstable();
        let (mut gallery, mut symbols) = (Gallery::default(), symbols::Symbols::default());
        for (is_stray, _, name, at) in found {
            let file = package.read(at, &mut self.allowance)?;
            let file = symbols.complete(file, package, &mut self.allowance)?;
            match Picture::of(&file) {
                Ok(picture) => {
                    shelf.keep_picture(picture.sha256, &file)?;
                    gallery.add(&name, picture);
                }
                Err(fault)
                    if media_type(&file).is_some() && self.left_out.len() < 20 && !is_stray =>
                {
                    self.left_out.push(format!("The picture {:.80}, which {fault}.", plain(&name)));
                }
                Err(_) => {}
            }
        }
        self.pictures += gallery.pictures.len();
        Ok(gallery)
    }

    fn saved_game(
        &mut self,
        shelf: &dyn Shelf,
        given: Option<&Kept>,
        name: &str,
        file: &[u8],
    ) -> Result<()> {
        let mut saved = Saved::read(file, &mut self.allowance)?;
        saved.is_played = true;
        let earlier =
            given.is_none().then(|| shelf.modules(saved.module.as_deref().map(plain).as_deref()));
        for kept in given.into_iter().chain(earlier.iter().flatten()) {
            let document = parse_xml(&kept.build_file)?;
            let mut module = Module::read(document.root_element(), &kept.gallery)?;
            let maps = module.maps(None);
            let is_map = |name: &&str| {
                maps.iter().any(|map| [map.window.word("mapName"), &map.id].contains(name))
            };
            let boards = saved.boards();
            if boards.is_empty() || boards.keys().any(is_map) {
                self.add(shelf, &mut module, &plain(stem(name)), Some(&saved))?;
                self.note(&module);
                return Ok(());
            }
        }
        let module = saved.module.map(|it| format!(", \"{}\",", plain(&it))).unwrap_or_default();
        Err(Refusal::new(format!(
            "it is a saved game, and its module{module} has not been imported"
        ))
        .hint("Import the module first, or both together."))
    }

    fn add(
        &mut self,
        shelf: &dyn Shelf,
        module: &mut Module,
        title: &str,
        saved: Option<&Saved>,
    ) -> Result<()> {
        let names = [title, &module.name(), "scenario"].map(slug);
        let name = names.iter().find(|name| !name.is_empty()).map_or("", String::as_str);
        let name = unique(&mut self.taken, &portable(&format!("{name:.60}")), "-");
        if saved.is_some_and(Saved::has_moves) {
            self.left_out.push(format!("The moves that \"{title}\" logs. Step to its end in VASSAL, and save the game there."));
        }
        let (made, secrets) = module.scenario(name, title, saved)?;
        shelf.check_scenario(&made.toml)?;
        self.secrets.extend(secrets.sentences(title));
        self.scenarios.push(made);
        Ok(())
    }

    fn note(&mut self, module: &Module) {
        let new: Vec<_> =
            module.omissions().into_iter().filter(|it| !self.left_out.contains(it)).collect();
        self.left_out.extend(new);
    }
}

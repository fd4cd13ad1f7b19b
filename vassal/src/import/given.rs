//! Telling apart the files that a player gives.

use super::catalogue::Shelf;
use super::{Imported, Remarks};
use crate::files::gallery::Gallery;
use crate::files::package::{Allowance, Package, base_name, text_of};
use crate::files::picture::{Picture, is_clear, media_type};
use crate::files::symbols::Symbols;
use crate::files::xml::{Element, plain};
use crate::{Refusal, Result};

/// A module or an extension.
pub struct Packed<'a> {
    pub file: &'a str,
    pub package: Package<'a>,
    pub build_file: String,
    /// Its own name and version, or for an extension those of its module.
    pub name: String,
    pub version: String,
    pub is_for_any_module: bool,
}

#[derive(Default)]
pub struct Given<'a> {
    pub modules: Vec<Packed<'a>>,
    pub extensions: Vec<Packed<'a>>,
    pub saved_games: Vec<(&'a str, &'a [u8])>,
}

pub fn stem(file: &str) -> &str {
    let name = base_name(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

const BUILD_FILES: [&str; 2] = ["buildFile.xml", "buildFile"];

impl<'a> Given<'a> {
    /// A `buildFile` makes a module of all that is in its folder. A lone picture goes on the shelf.
    pub fn sort(
        shelf: &dyn Shelf,
        files: &'a [(String, Vec<u8>)],
        imported: &mut Imported,
        allowance: &mut Allowance,
    ) -> Result<Self> {
        let built = files.iter().filter(|it| BUILD_FILES.contains(&base_name(&it.0)));
        let mut folders =
            Vec::from_iter(built.map(|it| &it.0[..it.0.len() - base_name(&it.0).len()]));
        folders.sort_unstable();
        folders.dedup_by(|inner, outer| inner.starts_with(*outer));
        let mut given = Self::default();
        for &folder in &folders {
            let within = files.iter().filter_map(|(name, bytes)| {
                Some((name.strip_prefix(folder)?.replace('\\', "/"), &bytes[..]))
            });
            let name = folder.trim_end_matches(['/', '\\']);
            Package::loose(within)
                .and_then(|it| given.add(name, it, allowance))
                .map_err(|it| it.about(name))?;
        }
        for (name, bytes) in
            files.iter().filter(|it| !folders.iter().any(|folder| it.0.starts_with(folder)))
        {
            if media_type(bytes).is_some() {
                let picture =
                    Picture::of(bytes).map_err(|fault| Refusal::new(format!("{name} {fault}")))?;
                shelf.keep(picture.sha256, bytes)?;
                imported.pictures += 1;
                continue;
            }
            let is_bare = bytes.starts_with(b"!VCSK") || bytes.starts_with(b"begin_save");
            match (!is_bare)
                .then(|| Package::open(bytes))
                .transpose()
                .map_err(|it| it.about(name))?
            {
                Some(package) if package.find("savedGame").is_none() => {
                    given.add(name, package, allowance).map_err(|it| it.about(name))?
                }
                _ => given.saved_games.push((name, bytes)),
            }
        }
        Ok(given)
    }

    fn add(
        &mut self,
        file: &'a str,
        mut package: Package<'a>,
        allowance: &mut Allowance,
    ) -> Result<()> {
        let found = BUILD_FILES.iter().filter_map(|name| package.find(name));
        let at =
            found.min_by_key(|&at| package.names[at].matches('/').count()).ok_or_else(|| {
                Refusal::new("it is a zip, but it has no `buildFile` and no saved game").hint(
                    "A VASSAL module ends in .vmod. If one came in this zip, unpack that first.",
                )
            })?;
        let build_file = text_of(&package.read(at, allowance)?)?;
        let root = Element::parse(&build_file)?;
        let (list, attributes) = match root.class() {
            "ModuleExtension" => (&mut self.extensions, ["module", "moduleVersion"]),
            _ => (&mut self.modules, ["name", "version"]),
        };
        let [name, version] = attributes.map(|it| plain(root.word(it)));
        list.push(Packed {
            file,
            package,
            build_file,
            name,
            version,
            is_for_any_module: root.is("anyModule"),
        });
        Ok(())
    }
}

impl Packed<'_> {
    /// Those in `images/` come first, since they are the ones that VASSAL would use.
    pub fn pictures(
        &mut self,
        shelf: &dyn Shelf,
        gallery: &mut Gallery,
        allowance: &mut Allowance,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let (mut found, mut symbols, mut faults) = (Vec::new(), Symbols::default(), 0);
        for (at, path) in self.package.names.iter().enumerate().filter(|it| !it.1.ends_with('/')) {
            let inner = path.split_once("images/").map(|(_, name)| name);
            let kinds = [".png", ".jpg", ".jpeg", ".gif", ".svg"];
            if inner.is_some() || kinds.iter().any(|it| path.to_lowercase().ends_with(it)) {
                found.push((
                    inner.is_none(),
                    path.matches('/').count(),
                    inner.unwrap_or(path).to_owned(),
                    at,
                ));
            }
        }
        found.sort_unstable();
        let pictures = found.len();
        for (is_stray, _, name, at) in found {
            shelf.advance("Reading the pictures", pictures)?;
            // In a folder that holds a designer's own files too, only what the module names is wanted.
            let is_named = || self.build_file.contains(base_name(&name));
            if is_stray && !is_named() && self.package.is_loose() {
                continue;
            }
            let file = self.package.read(at, allowance)?;
            let file = symbols.complete(file, &mut self.package, allowance)?;
            match Picture::of(&file) {
                Ok(picture) => {
                    shelf.keep(picture.sha256, &file)?;
                    gallery.add(&name, picture, is_clear(&file));
                }
                Err(fault)
                    if faults < 20 && (!is_stray && media_type(&file).is_some() || is_named()) =>
                {
                    faults += 1;
                    remarks.leave_out(format!("The picture {:.80}, which {fault}.", plain(&name)));
                }
                Err(_) => {}
            }
        }
        Ok(())
    }
}

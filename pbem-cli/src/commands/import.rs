//! `pbem import`

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::Home;
use pbem_client::records::modules::{self, Made};
use pbem_client::text::{count, file_name};
use pbem_core::Hash;
use serde_json::json;

use crate::console::{Form, print_json};
use crate::{disk, files, input};

/// Within the folder of a scenario's file.
const PICTURES: &str = "pictures";

const LARGEST_FILE: u64 = 1 << 30;

/// Make scenarios of a VASSAL module or saved game, and take in its art
#[derive(clap::Args)]
#[command(
    after_help = "Each player imports his own copy, since art never enters a log or a mail. A saved game \
    needs its module, given with it or imported before. A log is taken at its end.\n\n\
    Examples:\n  pbem import game.vmod --out scenarios\n  pbem import turn-4.vlog\n  pbem import map.jpg"
)]
pub struct Import {
    /// Modules (.vmod, or unpacked in a folder), extensions (.vmdx), saved games (.vsav), logs (.vlog), or pictures that a scenario names
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Also write the scenarios in this folder, to read or change
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write over scenarios in that folder that differ
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    form: Form,
}

/// A picture that the scenario at `path` names. It must be beside that file, or in its `pictures`.
pub fn picture_beside(path: &Path, name: &str, sha256: Option<Hash>) -> Option<Vec<u8>> {
    let is_within =
        Path::new(name).components().all(|it| matches!(it, std::path::Component::Normal(_)));
    let (folder, safe) = (files::folder_of(path), file_name(name));
    let as_named =
        [folder.join(name), folder.join(PICTURES).join(name)].into_iter().filter(|_| is_within);
    let written = sha256.map(|it| format!("{it:.8}-{safe}")).into_iter().chain([safe.clone()]);
    let mut places = as_named.chain(written.map(|it| folder.join(PICTURES).join(it)));
    input::read(&places.find(|it| it.is_file())?).ok()
}

/// The files of the module that was unpacked in this folder, or nearest within it.
fn unpacked(folder: &Path) -> Result<Vec<PathBuf>> {
    const MOST_FILES: usize = 50_000;
    let (mut folders, mut found) = (VecDeque::from([folder.to_owned()]), Vec::new());
    while let Some(next) = folders.pop_front().filter(|_| found.len() <= MOST_FILES) {
        for entry in next.read_dir().map_err(Failure::io("read", &next))?.flatten() {
            match entry.file_type() {
                _ if entry.file_name().to_string_lossy().starts_with('.') => {}
                Ok(kind) if kind.is_dir() => folders.push_back(entry.path()),
                Ok(kind) if kind.is_file() => found.push(entry.path()),
                _ => {}
            }
        }
    }
    let built =
        found.iter().filter(|it| it.ends_with("buildFile.xml") || it.ends_with("buildFile"));
    let root = built
        .min_by_key(|it| (it.components().count(), *it))
        .map(|it| files::folder_of(it).to_owned());
    let root = root.ok_or_else(|| {
        Failure::new(format!("{} is a folder with no `buildFile`", folder.display()))
            .hint("Give a .vmod file, or a folder that one was unpacked into.")
    })?;
    found.retain(|it| it.starts_with(&root));
    found.sort();
    Ok(found)
}

impl Import {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        let (mut given, mut room) = (Vec::new(), LARGEST_FILE);
        for path in &self.files {
            for file in if path.is_dir() { unpacked(path)? } else { vec![path.clone()] } {
                let bytes = input::read_up_to(&file, room)?;
                room -= bytes.len() as u64;
                given.push((file.display().to_string(), bytes));
            }
        }
        let imported = modules::import(&home, &given)?;
        let file =
            |made: &Made| self.out.as_ref().map(|out| out.join(format!("{}.toml", made.name)));
        if let Some(out) = &self.out {
            self.write(&home, out, &imported.scenarios)?;
        }
        if self.form.json {
            let listed = |it: &Made| json!({"name": it.name, "title": it.title, "file": file(it).map(|it| it.display().to_string()), "pieces": it.pieces});
            let scenarios: Vec<_> = imported.scenarios.iter().map(listed).collect();
            let left_out = [&imported.warnings[..], &imported.left_out].concat();
            print_json(
                &json!({"scenarios": scenarios, "left_out": left_out, "commands": imported.commands}),
            );
            return Ok(Exit::Fine);
        }
        imported.warnings.iter().for_each(|line| out!("{line}"));
        for made in &imported.scenarios {
            let file =
                file(made).map(|path| format!(", in {}", path.display())).unwrap_or_default();
            out!("{}: {}{file}", made.title, count(made.pieces, "piece"));
        }
        imported.commands.iter().for_each(|line| out!("{line}"));
        if !imported.left_out.is_empty() {
            out!("Left out, for the players to do by hand or do without:");
            imported.left_out.iter().for_each(|line| out!("  {line}"));
        }
        note!(
            "Imported {} and {}.",
            count(imported.pictures, "picture"),
            count(imported.charts, "chart")
        );
        // A saved game's comes after its module's own.
        let is_saved = |it: &PathBuf| it.extension().is_some_and(|it| it == "vsav" || it == "vlog");
        let has_saved = self.files.iter().any(is_saved);
        if let Some(first) =
            if has_saved { imported.scenarios.last() } else { imported.scenarios.first() }
        {
            let kept = || {
                let mut alike =
                    home.set_ups().into_iter().filter(|it| it.title.starts_with(&first.title));
                Some(alike.find(|it| it.scenario(&home).as_ref() == Some(&first.json))?.name)
            };
            let name =
                file(first).map(|it| it.display().to_string()).or_else(kept).unwrap_or_default();
            note!(
                "Start a game with `pbem new` and `--scenario {name}`. `pbem scenarios` lists them all."
            );
        }
        Ok(Exit::Fine)
    }

    fn write(&self, home: &Home, out: &Path, scenarios: &[Made]) -> Result<()> {
        let path = |made: &Made| out.join(format!("{}.toml", made.name));
        let texts = scenarios
            .iter()
            .map(|made| Ok((path(made), made.toml()?)))
            .collect::<Result<Vec<_>>>()?;
        for (path, toml) in &texts {
            files::check_spare_unless(self.force, path, |old| old == toml.as_bytes())?;
        }
        let folder = out.join(PICTURES);
        std::fs::create_dir_all(&folder).map_err(Failure::io("write in", out))?;
        let pictures: BTreeMap<_, _> = scenarios.iter().flat_map(|made| &made.pictures).collect();
        let mut taken = BTreeMap::new();
        for (name, picture) in pictures {
            let (_, bytes) = home.picture(picture.sha256).ok_or_else(|| {
                Failure::new(format!("{name} is not in {}", home.place("art").display()))
                    .hint("Import the module again.")
            })?;
            // A module's name for a picture is never used as a path, and two may come to the same.
            let is_first =
                *taken.entry(file_name(name)).or_insert(picture.sha256) == picture.sha256;
            let start = if is_first { String::new() } else { format!("{:.8}-", picture.sha256) };
            let path = folder.join(start + &file_name(name));
            // One that a full disk or a crash cut short is written again.
            let is_cut = |old: Vec<u8>| old.len() < bytes.len() && bytes.starts_with(&old);
            if self.force
                || path.symlink_metadata().is_err()
                || path.is_file() && input::read(&path).is_ok_and(is_cut)
            {
                _ = std::fs::remove_file(&path);
                std::fs::write(&path, bytes).map_err(Failure::io("write", &path))?;
            }
        }
        texts.iter().try_for_each(|(path, toml)| files::export(path, toml.as_bytes()))
    }
}

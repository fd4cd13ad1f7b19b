//! `pbem import`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::Home;
use pbem_client::records::modules::{self, Made};
use pbem_client::text::count;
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
    needs its module, given with it or imported before.\n\n\
    Examples:\n  pbem import game.vmod --out scenarios\n  pbem import turn-4.vsav --out scenarios\n  pbem import map.jpg"
)]
pub struct Import {
    /// Modules (.vmod), saved games (.vsav), or pictures that a scenario names
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The folder for the scenarios [default: write none, and only take in the art]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write over scenarios in that folder that differ
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    form: Form,
}

/// A picture that the scenario at `path` names. It must be beside that file, or in its `pictures`.
pub fn picture_beside(path: &Path, name: &str) -> Option<Vec<u8>> {
    let is_within =
        Path::new(name).components().all(|it| matches!(it, std::path::Component::Normal(_)));
    let folder = Some(files::folder_of(path)).filter(|_| is_within)?;
    let places = [folder.join(name), folder.join(PICTURES).join(name)];
    input::read(places.iter().find(|it| it.is_file())?).ok()
}

impl Import {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        let read = |path| input::read_up_to(path, LARGEST_FILE);
        let given = self.files.iter().map(|path| Ok((path.display().to_string(), read(path)?)));
        let imported = modules::import(&home, &given.collect::<Result<Vec<_>>>()?)?;
        let file =
            |made: &Made| self.out.as_ref().map(|out| out.join(format!("{}.toml", made.name)));
        if let Some(out) = &self.out {
            self.write(&home, out, &imported.scenarios)?;
        }
        if self.form.json {
            let listed = |it: &Made| json!({"name": it.name, "title": it.title, "file": file(it).map(|it| it.display().to_string()), "pieces": it.pieces});
            let scenarios: Vec<_> = imported.scenarios.iter().map(listed).collect();
            let left_out = [&imported.secrets[..], &imported.left_out].concat();
            print_json(&json!({"scenarios": scenarios, "left_out": left_out}));
            return Ok(Exit::Fine);
        }
        imported.secrets.iter().for_each(|line| out!("{line}"));
        for made in &imported.scenarios {
            let file =
                file(made).map(|path| format!(", in {}", path.display())).unwrap_or_default();
            out!("{}: {}{file}", made.title, count(made.pieces, "piece"));
        }
        if !imported.left_out.is_empty() {
            out!("Left out, for the players to do by hand or do without:");
            imported.left_out.iter().for_each(|line| out!("  {line}"));
        }
        note!("Took in {}.", count(imported.pictures, "picture"));
        match imported.scenarios.first().map(file) {
            Some(Some(path)) => {
                note!("Start a game with `pbem new` and `--scenario {}`.", path.display())
            }
            Some(None) => {
                note!("To start a game of your own, add `--out DIR`, which writes the scenarios.")
            }
            None => {}
        }
        Ok(Exit::Fine)
    }

    fn write(&self, home: &Home, out: &Path, scenarios: &[Made]) -> Result<()> {
        let path = |made: &Made| out.join(format!("{}.toml", made.name));
        for made in scenarios {
            files::check_spare_unless(self.force, &path(made), |old| old == made.toml.as_bytes())?;
        }
        let folder = out.join(PICTURES);
        std::fs::create_dir_all(&folder).map_err(Failure::io("write in", out))?;
        let pictures: BTreeMap<_, _> = scenarios.iter().flat_map(|made| &made.pictures).collect();
        for (name, picture) in pictures {
            let (_, bytes) = home.picture(picture.sha256).ok_or_else(|| {
                Failure::new(format!("{name} is not in {}", home.place("art").display()))
                    .hint("Import the module again.")
            })?;
            let path = folder.join(name);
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
        scenarios.iter().try_for_each(|made| files::export(&path(made), made.toml.as_bytes()))
    }
}

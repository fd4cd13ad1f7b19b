//! `pbem archive`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::archive::Site;
use pbem_client::judging::archive::checking::Checker;
use pbem_client::judging::archive::unsigned::{self, Wishes};
use pbem_client::parcels::archived::Papers;
use pbem_client::records::modules;
use pbem_client::text::count;
use pbem_client::text::file_name;
use pbem_core::{Log, Replay, Skim, judge};

use super::read_carried;
use crate::site::{Archive, refresh};
use crate::{console, disk, folders, input, page};

/// Build a web site that replays games, and needs no server
#[derive(clap::Args)]
#[command(
    after_help = "A log that is not sound is refused. An unfinished game shows only what everyone may see.\n\
    Running it again adds only what is new.\n\n\
    Examples:\n  pbem archive game.pbem --out site\n  pbem archive logs --out site\n  pbem archive game.vmod turn-*.vlog --out site"
)]
pub struct ArchiveCommand {
    /// Logs, saved mail, your own games, or folders of .pbem files; or one old game's .vlog files, with its module
    #[arg(required = true)]
    logs: Vec<PathBuf>,
    /// The site's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A folder of cards: each game's page says which of its players are among them
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
    /// Write pages that each stand alone, and do not check themselves
    #[arg(long, conflicts_with = "keys")]
    plain: bool,
    /// Put in the art that you have imported, if its makers allow that
    #[arg(long)]
    art: bool,
    /// For VASSAL's logs, also show the hands, and the masked and invisible pieces
    #[arg(long)]
    secrets: bool,
}

impl ArchiveCommand {
    pub fn run(self) -> Result<Exit> {
        let paths = self.paths()?;
        if self.secrets || paths.iter().any(|it| ends_in(it, &["vlog", "vmod"])) {
            return self.run_on_vlogs(&paths);
        }
        let page = if self.plain { None } else { page::at_hand()? };
        let checker = page.as_deref().map(|page| {
            Checker::in_page(page).ok_or_else(|| {
                Failure::new("the pbem.html that was found is not pbem's page, or is damaged")
                    .hint("Get it again, or leave it out with `--plain`.")
            })
        });
        if checker.is_none() && self.keys.is_some() {
            return Err(Failure::new(
                "a roster needs pages that check themselves, and pbem.html was not found",
            )
            .hint("Put it beside the program, or name it in PBEM_PAGE_FILE."));
        }
        let roster = self.keys.as_deref().map(input::full_roster).transpose()?;
        let art = self.art.then(disk::home).transpose()?;
        let site = Site::new(checker.transpose()?, art.as_ref());
        let (archive, mut exits) = (Archive::at(&self.out, site)?, Vec::new());
        let add = |path: &Path| {
            let (log, files) = read(path)?;
            let papers = Papers { files, roster: roster.clone() };
            archive.add(&log, papers).map_err(|failure| failure.about(path.display()))
        };
        let batches = in_batches(paths);
        for (_, added) in batches.iter().flat_map(|paths| folders::on_all_cores(paths, add)) {
            match added {
                Ok(change) => out!("{change}"),
                Err(failure) => exits.push(console::report(&failure)),
            }
        }
        if self.out.is_dir() {
            let games = count(archive.finish()?, "game");
            out!("The archive has {games}: open {}.", archive.index_path().display());
        }
        Ok(Exit::worst(exits))
    }

    fn run_on_vlogs(&self, paths: &[PathBuf]) -> Result<Exit> {
        let (home, archive) = (disk::home()?, Archive::at(&self.out, Site::new(None, None))?);
        let (mut logs, mut module) = (Vec::new(), Vec::new());
        for path in paths {
            let list = match ends_in(path, &["vlog", "vsav"]) {
                true => &mut logs,
                false if ends_in(path, &["vmod", "vmdx", "vext"]) => &mut module,
                false => {
                    return Err(Failure::new(format!("{} is none of VASSAL's files", path.display()))
                        .hint("Archive one old game at a time, and signed games apart from it. `--secrets` is only for an old game."));
                }
            };
            list.push((path.display().to_string(), input::read_up_to(path, 1 << 30)?));
        }
        if !module.is_empty() {
            modules::import(&home, &module)?;
        }
        let wishes = Wishes { secrets: self.secrets, art: self.art, has_index: true };
        let made = unsigned::write(&home, &logs, &wishes)?;
        let path = self.out.join(&made.name);
        refresh(&path, made.page.as_bytes())?;
        out!("Wrote {}, from {}. Nothing in it is signed.", path.display(), made.order.join(", "));
        out!(
            "The archive has {}: open {}.",
            count(archive.finish()?, "game"),
            archive.index_path().display()
        );
        Ok(Exit::Fine)
    }

    fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for named in &self.logs {
            if !named.is_dir() {
                paths.push(named.clone());
                continue;
            }
            let mut found = input::files_in(named)?;
            let is_signed = found.iter().any(|it| ends_in(it, &["pbem"]));
            found.retain(|it| ends_in(it, if is_signed { &["pbem"] } else { &["vlog", "vmod"] }));
            if found.is_empty() {
                return Err(Failure::new(format!("{} has no .pbem files", named.display()))
                    .hint("Name the logs themselves, or the folder that they are in."));
            }
            paths.extend(found);
        }
        Ok(paths)
    }
}

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|end| it.eq_ignore_ascii_case(end)))
}

/// No batch has two copies of one game, so that of two that have parted the first named goes in.
fn in_batches(paths: Vec<PathBuf>) -> Vec<Vec<PathBuf>> {
    let (mut batches, mut copies) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for path in paths {
        // A pipe can be read only once.
        let carried = path.is_file().then(|| read_carried(&path, |_| false).ok()).flatten();
        let game = carried.and_then(|it| Skim::of(&it.log)).map(|it| it.game);
        let batch =
            game.map_or(0, |game| *copies.entry(game).and_modify(|it| *it += 1).or_insert(0));
        batches.resize(batches.len().max(batch + 1), Vec::new());
        batches[batch].push(path);
    }
    batches
}

/// The log, and whatever may be its attached files: in its mail or page, beside it, or in the home.
fn read(path: &Path) -> Result<(Log, Vec<Vec<u8>>)> {
    let carried = read_carried(path, |_| true)?;
    let replay = Replay::default().telling_from(0);
    let log =
        judge(&carried.log, replay).map_err(|fault| Failure::from(fault).about(path.display()))?;
    let mut files: Vec<_> = carried.files.into_iter().map(|(_, bytes)| bytes).collect();
    if log.attachments().next().is_some() {
        files.extend(
            std::fs::read(path).map(|page| Papers::in_page(&page).files).unwrap_or_default(),
        );
        let own =
            disk::home().ok().and_then(|home| Some((home.game_with_id(log.game().id())?, home)));
        let beside = input::files_in(crate::files::folder_of(path)).unwrap_or_default();
        for (_, file) in log.attachments() {
            files.extend(
                own.iter().filter_map(|(name, home)| home.enclosure(name, &file, usize::MAX)),
            );
            let is_namesake = |path: &&PathBuf| {
                path.file_name()
                    .is_some_and(|it| file_name(&it.to_string_lossy()) == file_name(&file.name))
            };
            files.extend(
                beside.iter().filter(is_namesake).filter_map(|path| input::read(path).ok()),
            );
        }
    }
    Ok((log, files))
}

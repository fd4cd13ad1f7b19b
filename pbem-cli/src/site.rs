//! An archive's folder of pages.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pbem_client::failure::{Failure, Result};
use pbem_client::judging::archive::checking::FORMAT;
use pbem_client::judging::archive::index::{self, Listing};
use pbem_client::judging::archive::{Site, is_ours, page_name};
use pbem_client::parcels::archived::{Papers, log_in};
use pbem_core::{Log, Relation, compare};

use crate::{files, input};

pub struct Archive<'a> {
    folder: PathBuf,
    site: Site<'a>,
    /// A lock for each of so many shares of the games, so that two copies of one are added in turn.
    turns: [Mutex<()>; 256],
}

impl<'a> Archive<'a> {
    /// Nothing is made until a game is added.
    pub fn at(folder: &Path, site: Site<'a>) -> Result<Self> {
        let turns = std::array::from_fn(|_| Mutex::default());
        let archive = Self { folder: folder.to_owned(), site, turns };
        let index = archive.index_path();
        if index.exists() && !is_ours(&input::peek(&index))
            || folder.join(pbem_client::judging::tournament::RECORD).exists()
        {
            return Err(Failure::new(format!("{} is not an archive's index", index.display()))
                .hint("It is left as it is. Name a new folder with `--out`."));
        }
        Ok(archive)
    }

    pub fn index_path(&self) -> PathBuf {
        self.folder.join("index.html")
    }

    /// Writes the game's page, unless the archive has as much of the game or more, and says what it did.
    pub fn add(&self, log: &Log, mut papers: Papers) -> Result<String> {
        let path = self.folder.join(page_name(log));
        let (name, is_richer) =
            (path.display(), self.site.checker.is_some() || self.site.has_art());
        let _turn = self.turns[usize::from(log.game().id().0[0])].lock();
        let old = files::load(&path)?.unwrap_or_default();
        let kept = log_in(&old);
        // A page that has been damaged is simply written again.
        let kept = kept.and_then(|kept| log.verify_copy(&kept).ok());
        let mut log = log;
        let change = match kept.as_ref().map(|kept| (compare(log, kept), kept)) {
            None => format!("Added {name}."),
            Some((Relation::Ahead, _)) => format!("Brought {name} up to date."),
            // There may be a file, a roster or a checker to add all the same.
            Some((Relation::Same | Relation::Behind, kept)) if is_richer => {
                log = kept;
                format!("Brought {name} up to date.")
            }
            Some((Relation::Same | Relation::Behind, _)) => {
                return Ok(format!("Nothing new for {name}."));
            }
            Some(_) => {
                return Err(Failure::evidence(format!("it parts from the copy in {name}"))
                    .hint("`pbem compare` on the two says where. To archive this one instead, delete that page."));
            }
        };
        let Papers { files, roster } = Papers::in_page(&old);
        papers.files.extend(files);
        papers.roster = papers.roster.or(roster);
        let page = self.site.page(log, &papers.of(log))?;
        for (name, picture) in self.site.new_art(log) {
            refresh(&self.folder.join(name), &picture)?;
        }
        if page.as_bytes() == old {
            return Ok(format!("Nothing new for {name}."));
        }
        refresh(&path, page.as_bytes()).map(|()| change)
    }

    /// Writes what the pages share, with a list of all that are in the folder now. Gives how many there are.
    pub fn finish(&self) -> Result<usize> {
        for (name, text) in self.site.own_files() {
            refresh(&self.folder.join(name), text.as_bytes())?;
        }
        let read = |path: &PathBuf| {
            let (file, mut start) = (std::fs::File::open(path).ok()?.take(1 << 20), Vec::new());
            BufReader::new(file).read_until(b'\n', &mut start).ok()?;
            let listing = Listing::in_page(&String::from_utf8_lossy(&start))?;
            Some((path.file_name()?.to_str()?.to_owned(), listing))
        };
        let listed: Vec<_> = input::files_in(&self.folder)?.iter().filter_map(read).collect();
        let games = listed.len();
        let index = index::write(listed, self.folder.join(FORMAT).exists());
        refresh(&self.index_path(), index.as_bytes()).map(|()| games)
    }
}

/// Writes one of a site's files, unless it is just so already.
pub fn refresh(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = files::folder_of(path);
    std::fs::create_dir_all(folder).map_err(Failure::io("write", folder))?;
    let is_same = files::load(path)?.is_some_and(|old| old == bytes);
    if is_same { Ok(()) } else { files::export(path, bytes) }
}

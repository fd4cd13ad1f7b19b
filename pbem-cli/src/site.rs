//! An archive's folder of pages.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use pbem_client::failure::{Failure, Result};
use pbem_client::judging::archive::checking::{Checker, FORMAT};
use pbem_client::judging::archive::index::{self, Listing};
use pbem_client::judging::archive::{is_ours, page, page_name, with_art};
use pbem_client::parcels::archived::{Papers, log_in};
use pbem_client::records::Home;
use pbem_core::{Log, Relation, compare};

use crate::{files, input};

pub struct Archive<'a> {
    folder: PathBuf,
    /// With it, each page checks itself.
    checker: Option<Checker<'a>>,
    /// The home whose art goes into the pages, if any is to.
    pub art: Option<Home>,
}

impl<'a> Archive<'a> {
    /// Nothing is made until a game is added.
    pub fn at(folder: &Path, checker: Option<Checker<'a>>) -> Result<Self> {
        let archive = Self { folder: folder.to_owned(), checker, art: None };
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
        let (name, is_richer) = (path.display(), self.checker.is_some() || self.art.is_some());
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
        std::fs::create_dir_all(&self.folder).map_err(Failure::io("write", &self.folder))?;
        let page = match &self.checker {
            None => page::write(log, true)?,
            Some(checker) => {
                let Papers { files, roster } = Papers::in_page(&old);
                papers.files.extend(files);
                papers.roster = papers.roster.or(roster);
                for (name, text) in checker.files() {
                    self.refresh(name, text)?;
                }
                checker.page(log, &papers.of(log))
            }
        };
        let pictures =
            log.game().scenario().pictures().into_iter().filter_map(|(_, sha256)| sha256);
        let art = self.art.as_ref().map(|home| home.addresses_of_art(pictures));
        let page = with_art(page, &art.unwrap_or_default());
        if page.as_bytes() == old {
            return Ok(format!("Nothing new for {name}."));
        }
        files::export(&path, page.as_bytes()).map(|()| change)
    }

    fn refresh(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        let is_same = files::load(&path)?.is_some_and(|old| old == text.as_bytes());
        if is_same { Ok(()) } else { files::export(&path, text.as_bytes()) }
    }

    /// Lists every game's page that is in the folder now, and gives how many there are.
    pub fn write_index(&self) -> Result<usize> {
        let read = |path: &PathBuf| {
            let mut start = String::new();
            let file = std::fs::File::open(path).ok()?.take(1 << 20);
            BufReader::new(file).read_line(&mut start).ok()?;
            Some((path.file_name()?.to_str()?.to_owned(), Listing::in_page(&start)?))
        };
        let listed: Vec<_> = input::files_in(&self.folder)?.iter().filter_map(read).collect();
        let games = listed.len();
        self.refresh("index.html", &index::write(listed, self.folder.join(FORMAT).exists()))
            .map(|()| games)
    }
}

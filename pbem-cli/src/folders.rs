//! Verifying every file under a folder, on all cores.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;
use pbem_client::failure::{Failure, Result};
use pbem_client::judging::summary::Found;
use pbem_client::judging::survey::Survey;
use pbem_client::parcels::wrapping;
use rayon::prelude::*;

use crate::input;

pub fn survey(folder: &Path) -> Result<Survey> {
    survey_of(folder, &files_under(folder)?)
}

pub fn survey_of(folder: &Path, files: &[PathBuf]) -> Result<Survey> {
    Survey::of(folder, on_all_cores(files, examine), &|file| input::read(file).ok())
}

pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = input::files_in(folder)?;
    // Links are not followed, so that a loop of them cannot trap the search.
    for entry in folder.read_dir().map_err(Failure::io("read", folder))?.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !entry.file_name().to_string_lossy().starts_with('.')
        {
            files.extend(files_under(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}

/// One worker a core, each with one file at a time, which bounds the memory in use.
pub fn on_all_cores<T: Send>(
    files: &[PathBuf],
    job: impl Fn(&Path) -> T + Sync,
) -> Vec<(&PathBuf, T)> {
    let (next, bar) = (AtomicUsize::new(0), ProgressBar::new(files.len() as u64));
    let work = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let mine = places.map_while(|place| Some((place, job(files.get(place)?))));
        mine.inspect(|_| bar.inc(1)).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let workers = cores.min(files.len());
    // A replay spreads over its pool. In a shared one, the workers would wait on each other.
    let in_own_pool = || match rayon::ThreadPoolBuilder::new().num_threads(cores / workers).build()
    {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    let mut found: Vec<_> = (0..workers).into_par_iter().flat_map_iter(|_| in_own_pool()).collect();
    bar.finish_and_clear();
    found.sort_by_key(|(place, _)| *place);
    found.into_iter().map(|(place, it)| (&files[place], it)).collect()
}

fn examine(file: &Path) -> Found {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_named_so = name.to_lowercase().contains(".pbem");
    let bytes = input::peek(file);
    let start = pbem_core::decode(&bytes);
    let is_like_one = wrapping::may_hold_a_turn(&start, file.metadata().map_or(0, |it| it.len()))
        && !start.windows(9).any(|word| word == b"pbem_card");
    if !is_named_so && !is_like_one {
        return Found::passed_over(&bytes, &name);
    }
    Found::of(file, input::read(file), is_named_so)
}

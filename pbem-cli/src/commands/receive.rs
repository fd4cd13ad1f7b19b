//! `pbem receive`

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::console::{print_json, print_lines};
use crate::desk::{Arrival, Desk, Parcel, Post};
use crate::failure::{Exit, Failure, Result};
use crate::home::Home;
use crate::input;
use crate::report::standing;

/// Take in the others' turns: check them, answer for any dice, and see what happened
#[derive(clap::Args)]
#[command(
    after_help = "Files are chosen by their content, so old copies and other downloads do no harm.\n\n\
    Examples:\n  pbem receive turn.pbem\n  pbem receive ~/Downloads"
)]
pub struct Receive {
    /// Files, folders, or `-`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// After a fork, leave your branch and play on from this file's, as you have all agreed
    #[arg(long)]
    settle: bool,
    /// Print as JSON
    #[arg(long)]
    json: bool,
}

impl Receive {
    pub fn run(self) -> Result<Exit> {
        if self.settle && !matches!(&self.files[..], [only] if !only.is_dir()) {
            return Err(Failure::new("`--settle` takes just one file")
                .hint("Name the log that you have all agreed on."));
        }
        let mut parcels = Vec::new();
        for path in &self.files {
            match path.is_dir() {
                true => {
                    parcels.extend(input::files_in(path)?.iter().filter_map(|path| found(path)))
                }
                false => {
                    parcels.push(Parcel::named(&path.display().to_string(), input::read(path)?))
                }
            }
        }
        let home = Home::find()?;
        let post = Desk::open(&home)?.receive(parcels, self.settle);
        report(&home, &post, self.json)
    }
}

/// Looks at the first bytes, so that a folder of films costs nothing.
fn found(path: &Path) -> Option<Parcel> {
    let bytes = pbem_core::decode(&input::peek(path))
        .trim_ascii_start()
        .starts_with(b"{")
        .then(|| input::read(path).ok())??;
    Some(Parcel { label: path.display().to_string(), bytes, named: false })
}

pub fn report(home: &Home, post: &Post, as_json: bool) -> Result<Exit> {
    post.notes.iter().for_each(|line| note!("{line}"));
    let mut listed = Vec::new();
    for Arrival { game, fresh } in &post.arrivals {
        let viewer = fresh.then(|| home.viewer(game.log.game(), &game.record.seat)).transpose()?;
        let news = viewer.map(|viewer| standing::news(game, &viewer)).unwrap_or_default();
        if as_json {
            let mut json = standing::json(game);
            (json["fresh"], json["news"]) = (json!(fresh), json!(news));
            listed.push(json);
        } else if *fresh || post.failures.is_empty() {
            out!(
                "{}: {}",
                game.name,
                if news.is_empty() { "nothing new." } else { "since your last turn:" }
            );
            print_lines(&news);
            print_lines(&standing::advice(game));
        }
    }
    if as_json {
        print_json(&json!({"games": listed}));
    } else if post.arrivals.is_empty() && post.failures.is_empty() {
        out!("Nothing new for any of your games.");
    }
    // Evidence outranks a file that could not be read.
    let exits: Vec<Exit> = post.failures.iter().map(Failure::report).collect();
    Ok(if exits.contains(&Exit::Evidence) {
        Exit::Evidence
    } else {
        exits.first().copied().unwrap_or(Exit::Fine)
    })
}

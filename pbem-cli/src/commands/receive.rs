//! `pbem receive`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use pbem_client::actions::{Arrival, Received};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::parcels::wrapping::{self, Contents};
use pbem_client::parcels::{Parcel, Unwrapped};
use pbem_client::records::Home;
use pbem_client::views::status;
use serde_json::{Value, json};

use super::{label, read_given};
use crate::commands::advice::advice;
use crate::console::{Form, print_json, print_lines};
use crate::{console, disk, input};

/// Open the others' turns: check them, roll any dice that they ask for, and see what happened
#[derive(clap::Args)]
#[command(
    after_help = "Files are chosen by their content, so old copies and other downloads do no harm.\n\n\
    Examples:\n  pbem receive turn.pbem\n  pbem receive saved.eml\n  pbem receive ~/Downloads"
)]
pub struct Receive {
    /// Logs, saved mail, pasted text, zips, folders of them, or `-`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where the game has two versions, leave yours and play on from this file's, as you have all agreed
    #[arg(long)]
    settle: bool,
    #[command(flatten)]
    form: Form,
}

impl Receive {
    pub fn run(self) -> Result<Exit> {
        if self.settle && !matches!(&self.files[..], [only] if !only.is_dir()) {
            return Err(Failure::new("`--settle` takes just one file")
                .hint("Name the log that you have all agreed on."));
        }
        if self.files.iter().any(|path| input::is_stdin(path)) && std::io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            note!("Paste the turn, then press Enter, then {end}.");
        }
        let home = disk::home()?;
        report(&home, &take_in(&home, &self.files, self.settle)?, self.form.json)
    }
}

pub fn take_in(home: &Home, paths: &[PathBuf], settle: bool) -> Result<Received> {
    let (mut parcels, mut named, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        if path.is_dir() {
            parcels.extend(input::files_in(path)?.iter().filter_map(|path| found(path)));
            continue;
        }
        match read_given(path)? {
            (_, Some(linked)) if !settle => links.push(linked),
            (file, _) => named.push(Parcel::named(&label(path), file)),
        }
    }
    home.take_in(links, |locked| {
        parcels.splice(..0, locked.unwrap_all(named));
        locked.receive_unwrapped(parcels, settle)
    })
}

/// Looks at the first bytes, so that a folder of films costs nothing.
fn found(path: &Path) -> Option<Unwrapped> {
    let (label, start) = (path.display().to_string(), input::peek(path));
    if wrapping::may_hold_a_turn(&start, path.metadata().ok()?.len()) {
        return Some(Parcel { label, bytes: input::read(path).ok()?, named: false }.into());
    }
    let contents = Contents::passed_over(&start, &path.file_name()?.to_string_lossy())?;
    Some(Unwrapped { label, named: false, contents })
}

fn news(home: &Home, Arrival { game, fresh }: &Arrival) -> Result<Vec<String>> {
    let viewer = fresh.then(|| home.viewer(game.log.game(), &game.record.seat)).transpose()?;
    Ok(viewer.map(|viewer| status::news(game, &viewer)).unwrap_or_default())
}

pub fn json(home: &Home, received: &Received) -> Result<Value> {
    let mut listed = Vec::new();
    for arrival in &received.arrivals {
        let mut json = status::json(&arrival.game);
        (json["fresh"], json["news"]) = (json!(arrival.fresh), json!(news(home, arrival)?));
        listed.push(json);
    }
    Ok(json!({"games": listed, "asked_for": received.asked_for}))
}

pub fn report(home: &Home, received: &Received, as_json: bool) -> Result<Exit> {
    if as_json {
        print_json(&json(home, received)?);
        return Ok(report_trouble(received));
    }
    for arrival in received.arrivals.iter().filter(|it| it.fresh || received.failures.is_empty()) {
        let news = news(home, arrival)?;
        let heading = match news.is_empty() {
            true if arrival.fresh && arrival.game.slips().next().is_some() => {
                "something has come out of turn."
            }
            true => "nothing new.",
            false => "since your last turn:",
        };
        out!("{}: {heading}", arrival.game.name);
        print_lines(&news);
        print_lines(&advice(&arrival.game));
    }
    for name in &received.asked_for {
        out!("{name}: a player is missing some turns, and this sends him the whole game:");
        out!("  pbem send --again --game {name}{}", by_hand(home, name)?);
    }
    if received.arrivals.is_empty() && received.failures.is_empty() && received.asked_for.is_empty()
    {
        out!("Nothing new for any of your games.");
    }
    Ok(report_trouble(received))
}

/// A club cannot answer for the player: whoever asks by mail may not be able to reach it.
fn by_hand(home: &Home, name: &str) -> Result<&'static str> {
    Ok(if home.berth(home.game(name)?.record.game)?.is_some() { " --file" } else { "" })
}

/// Prints the notes and the failures.
pub fn report_trouble(received: &Received) -> Exit {
    received.notes.iter().for_each(|line| note!("{}", console::typed(line)));
    Exit::worst(received.failures.iter().map(console::report))
}

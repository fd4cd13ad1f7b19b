//! Verifying a folder of games, and sorting its files into games.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;
use pbem_core::{Fault, Hash, Log, Outcome, Relation, Replay, Seat, Verdict, compare, judge};
use serde_json::{Value, json};

use crate::console::count;
use crate::failure::{Exit, Failure, Result};
use crate::home::cards::NamedCard;
use crate::input;
use crate::mail::carrier;
use crate::report::finding::{self, Listing};
use crate::report::standing;

/// As much of a sound log as is kept, so that a thousand fit in memory.
pub struct Summary {
    pub file: PathBuf,
    game: Hash,
    title: String,
    /// Half of each event's id, which is enough to tell whether one copy extends another.
    ids: Vec<[u8; 16]>,
    pub seats: Vec<Seat>,
    state: String,
    pub finished: bool,
    pub outcome: Option<Outcome>,
    /// The seat whose foul secret ended the game just after this.
    pub fouled: Option<String>,
}

/// One game, and every sound copy of it.
pub struct Group {
    /// The copy that play went on from.
    pub latest: Summary,
    earlier: Vec<PathBuf>,
    /// The copies that part from it, and how.
    pub partings: Vec<(PathBuf, Relation)>,
}

pub struct Survey {
    pub games: Vec<Group>,
    faults: Vec<(PathBuf, Failure, Verdict)>,
    passed_over: usize,
}

enum Found {
    Sound(Summary),
    /// With the game up to it, if the fault is one that ends a game.
    Fault(Failure, Verdict, Option<Summary>),
    NotALog,
}

impl Survey {
    pub fn of(folder: &Path) -> Result<Self> {
        let files = files_under(folder)?;
        let mut survey = Self { games: Vec::new(), faults: Vec::new(), passed_over: 0 };
        let mut games: BTreeMap<Hash, Vec<Summary>> = BTreeMap::new();
        for (file, found) in examine_all(&files) {
            let sound = match found {
                Found::Sound(summary) => Some(summary),
                Found::Fault(failure, verdict, before) => {
                    survey.faults.push((file.clone(), failure, verdict));
                    before
                }
                Found::NotALog => {
                    survey.passed_over += 1;
                    None
                }
            };
            sound
                .into_iter()
                .for_each(|summary| games.entry(summary.game).or_default().push(summary));
        }
        if games.is_empty() && survey.faults.is_empty() {
            return Err(Failure::new(format!("{} has no logs", folder.display()))
                .hint("Name the folder that has the .pbem files."));
        }
        survey.games = games.into_values().flat_map(group).collect();
        survey.games.sort_by(|a, b| a.latest.file.cmp(&b.latest.file));
        Ok(survey)
    }

    /// Each bad file, fork and race, as a sentence.
    pub fn troubles(&self) -> Vec<String> {
        let faults = self.faults.iter().map(|(file, failure, verdict)| {
            format!("{}: {}: {}", file.display(), finding::verdict(*verdict), failure.reason)
        });
        faults.chain(self.games.iter().flat_map(Group::troubles)).collect()
    }

    pub fn lines(&self, roster: Option<&[NamedCard]>) -> Vec<String> {
        let mut lines = Vec::new();
        for game in &self.games {
            let Summary { file, title, ids, state, .. } = &game.latest;
            lines.push(format!(
                "{}: \"{title}\", {}. {state}",
                file.display(),
                count(ids.len(), "sound event")
            ));
            lines.extend(
                game.earlier
                    .iter()
                    .map(|copy| format!("  {} is the same game, and agrees.", copy.display())),
            );
            lines.extend(
                game.strangers(roster).map(|(seat, listing)| {
                    format!("  {seat}'s key is {}.", listing.sentence(seat))
                }),
            );
        }
        let troubles = self.troubles();
        let summary = format!(
            "{}, of which {} finished and {} in dispute; {} not sound; {} not logs.",
            count(self.games.len(), "game"),
            self.games.iter().filter(|game| game.latest.finished).count(),
            self.games.iter().filter(|game| !game.partings.is_empty()).count(),
            count(self.faults.len(), "file"),
            self.passed_over,
        );
        lines.into_iter().chain(troubles).chain([summary]).collect()
    }

    pub fn json(&self, roster: Option<&[NamedCard]>) -> Value {
        let name = |file: &PathBuf| file.display().to_string();
        let parting = |(file, relation): &(PathBuf, Relation)| match relation {
            Relation::Forked(fork) => {
                json!({"file": name(file), "relation": "forked", "at": fork.at, "by": fork.by})
            }
            Relation::Raced(race) => {
                json!({"file": name(file), "relation": "raced", "at": race.at})
            }
            _ => json!({"file": name(file)}),
        };
        let game = |group: &Group| {
            let Summary { file, game, title, ids, finished, outcome, .. } = &group.latest;
            json!({
                "file": name(file), "game": game, "title": title, "events": ids.len(), "finished": finished, "outcome": outcome,
                "copies": group.earlier.iter().map(name).collect::<Vec<_>>(),
                "partings": group.partings.iter().map(parting).collect::<Vec<_>>(),
                "not_on_roster": group.strangers(roster).map(|(seat, _)| seat).collect::<Vec<_>>(),
            })
        };
        let faults = self.faults.iter().map(|(file, failure, verdict)| json!({"file": name(file), "verdict": verdict, "reason": failure.reason}));
        json!({"games": self.games.iter().map(game).collect::<Vec<_>>(), "faults": faults.collect::<Vec<_>>()})
    }

    pub fn exit(&self, roster: Option<&[NamedCard]>) -> Exit {
        let disputed = self
            .games
            .iter()
            .any(|game| !game.partings.is_empty() || game.strangers(roster).next().is_some());
        Exit::worst(
            self.faults
                .iter()
                .map(|(_, failure, _)| failure.exit)
                .chain(disputed.then_some(Exit::Evidence)),
        )
    }
}

impl Group {
    fn strangers(&self, roster: Option<&[NamedCard]>) -> impl Iterator<Item = (&str, Listing)> {
        let listings = self
            .latest
            .seats
            .iter()
            .filter_map(move |seat| Some((seat.name.as_str(), Listing::of(seat, roster?))));
        listings.filter(|(_, listing)| !listing.holds())
    }

    fn troubles(&self) -> impl Iterator<Item = String> {
        self.partings.iter().map(|(other, relation)| {
            let how = match relation {
                Relation::Forked(fork) => {
                    format!("Forked: {} signed two events numbered {}", fork.by, fork.at)
                }
                Relation::Raced(race) => {
                    format!("Raced at event {}, which the referee has yet to settle", race.at)
                }
                _ => "Changed while they were being read".to_owned(),
            };
            format!(
                "{} and {}: {how}. `pbem compare` says more.",
                self.latest.file.display(),
                other.display()
            )
        })
    }
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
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
fn examine_all(files: &[PathBuf]) -> Vec<(&PathBuf, Found)> {
    let (next, bar) = (AtomicUsize::new(0), ProgressBar::new(files.len() as u64));
    let work = || {
        let mine = std::iter::from_fn(|| files.get(next.fetch_add(1, Ordering::Relaxed)));
        mine.map(|file| (file, examine(file))).inspect(|_| bar.inc(1)).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let workers = cores.min(files.len());
    // A replay spreads over its pool. In a shared one, the workers would wait on each other.
    let in_own_pool = || match rayon::ThreadPoolBuilder::new().num_threads(cores / workers).build()
    {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    let mut found: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(in_own_pool)).collect();
        workers
            .into_iter()
            .flat_map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    });
    bar.finish_and_clear();
    found.sort_by_key(|(file, _)| *file);
    found
}

fn examine(file: &Path) -> Found {
    let is_named_so = file
        .file_name()
        .is_some_and(|name| name.to_string_lossy().to_lowercase().contains(".pbem"));
    let start = input::peek(file);
    let start = pbem_core::decode(&start);
    let is_like_one = carrier::may_hold_a_turn(&start, file.metadata().map_or(0, |it| it.len()))
        && !start.windows(9).any(|word| word == b"pbem_card");
    if !is_named_so && !is_like_one {
        return Found::NotALog;
    }
    let bytes = match input::read(file).map(|bytes| carrier::one_log(bytes, None, |_| true)) {
        Ok(Ok(carried)) => carried.log,
        Ok(Err(failure)) if !is_named_so && failure.reason == carrier::NO_TURN => {
            return Found::NotALog;
        }
        Ok(Err(failure)) | Err(failure) => return Found::Fault(failure, Verdict::Unreadable, None),
    };
    match judge(&bytes, Replay::default()) {
        Ok(log) => Found::Sound(summarise(file, &log)),
        Err(Fault { verdict: Verdict::Unreadable, at: Some(0), .. }) if !is_named_so => {
            Found::NotALog
        }
        Err(fault) => {
            let before = fault
                .at
                .filter(|_| fault.ends_game)
                .and_then(|at| Replay::default().until(at - 1).read(&bytes).ok());
            let before = before.map(|log| Summary {
                fouled: fault.seat().map(str::to_owned),
                state: "A foul secret ended it, as a loss for its sealer's side.".to_owned(),
                finished: true,
                ..summarise(file, &log)
            });
            Found::Fault(fault.clone().into(), fault.verdict, before)
        }
    }
}

fn summarise(file: &Path, log: &Log) -> Summary {
    let game = log.game();
    Summary {
        file: file.to_owned(),
        game: game.id(),
        title: game.title().to_owned(),
        ids: log.entries().iter().map(|entry| std::array::from_fn(|i| entry.id.0[i])).collect(),
        seats: game.seats().to_vec(),
        state: standing::state(game),
        finished: game.next().is_none(),
        outcome: game.outcome(),
        fouled: None,
    }
}

/// Sorts the copies of one start. There are two games only if two people took one open seat.
fn group(mut copies: Vec<Summary>) -> Vec<Group> {
    copies.sort_by_key(|copy| std::cmp::Reverse((copy.ids.len(), copy.fouled.is_some())));
    let mut groups: Vec<Group> = Vec::new();
    for copy in copies {
        let mut related = groups.iter_mut().map(|group| (relate(&copy, &group.latest), group));
        match related.find(|(relation, _)| *relation != Relation::DifferentGames) {
            None => groups.push(Group { latest: copy, earlier: Vec::new(), partings: Vec::new() }),
            Some((Relation::Raced(race), group)) if race.settled => {
                let dropped =
                    if race.keep_a { std::mem::replace(&mut group.latest, copy) } else { copy };
                group.earlier.push(dropped.file);
            }
            Some((Relation::Behind, group)) => group.earlier.push(copy.file),
            Some((relation, group)) => group.partings.push((copy.file, relation)),
        }
    }
    groups
}

/// Only copies that part are read again.
fn relate(copy: &Summary, latest: &Summary) -> Relation {
    if latest.ids.starts_with(&copy.ids) {
        return Relation::Behind;
    }
    let read = |summary: &Summary| {
        Replay::default().until(summary.ids.len() - 1).read(&input::read(&summary.file).ok()?).ok()
    };
    read(copy).zip(read(latest)).map_or(Relation::Same, |(copy, latest)| compare(&copy, &latest))
}

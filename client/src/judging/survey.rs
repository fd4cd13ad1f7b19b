//! A folder's files sorted into games, and what is wrong with any of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pbem_core::{Hash, Relation, Replay, Seat, Verdict, compare};
use serde_json::{Value, json};

use super::summary::{Found, Summary};
use crate::failure::{Exit, Failure, Result};
use crate::parcels::unread::note;
use crate::parcels::wrapping::one_log;
use crate::records::cards::NamedCard;
use crate::records::versions;
use crate::text::count;
use crate::views::finding::{self, Listing};

type Reader<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

/// One game, and every sound copy of it.
pub struct Group {
    /// The copy that play went on from.
    pub latest: Summary,
    earlier: Vec<PathBuf>,
    /// The copies that part from it, and how.
    pub(super) partings: Vec<(Summary, Relation)>,
}

#[derive(Default)]
pub struct Survey {
    pub games: Vec<Group>,
    faults: Vec<(PathBuf, Failure, Verdict)>,
    /// A sentence for each.
    unopened: Vec<String>,
    passed_over: usize,
}

impl Survey {
    /// Fails if nothing was even meant for a log. Only copies that part are `read` again.
    pub fn of(folder: &Path, files: Vec<(&PathBuf, Found)>, read: Reader) -> Result<Self> {
        let mut survey = Self::default();
        let mut games: BTreeMap<Hash, Vec<Summary>> = BTreeMap::new();
        for (file, found) in files {
            let sound = match found {
                Found::Sound(summary) => Some(summary),
                Found::Fault(failure, verdict, before) => {
                    survey.faults.push((file.clone(), failure, verdict));
                    before
                }
                Found::Unopened(failure) => {
                    survey.unopened.push(note(&file.display().to_string(), &failure));
                    survey.passed_over += 1;
                    None
                }
                Found::NotALog => {
                    survey.passed_over += 1;
                    None
                }
            };
            if let Some(summary) = sound {
                games.entry(summary.game).or_default().push(summary);
            }
        }
        if games.is_empty() && survey.faults.is_empty() {
            let hints = survey.unopened.into_iter().map(Into::into).collect();
            let failure =
                Failure { hints, ..Failure::new(format!("{} has no logs", folder.display())) };
            return Err(failure.hint("Name the folder that has the .pbem files."));
        }
        survey.games = games.into_values().flat_map(|copies| group(copies, read)).collect();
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

    /// Refuses to judge the whole where a part is a later pbem's.
    pub fn check_version(&self) -> Result<()> {
        let later = self.faults.iter().find(|(_, _, verdict)| *verdict == Verdict::TooNew);
        later.map_or(Ok(()), |(file, ..)| Err(versions::too_new().about(file.display())))
    }

    pub fn lines(&self, roster: Option<&[NamedCard]>) -> Vec<String> {
        let mut lines = Vec::new();
        for game in &self.games {
            let Summary { file, title, ids, state, .. } = &game.latest;
            lines.push(format!(
                "{}: \"{title}\", {}, all as signed. {state}",
                file.display(),
                count(ids.len(), "event")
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
            "{}, of which {} finished and {} in dispute. {} failed the check, and {} held no game.",
            count(self.games.len(), "game"),
            self.games.iter().filter(|game| game.latest.finished).count(),
            self.games.iter().filter(|game| game.is_disputed()).count(),
            count(self.faults.len(), "file"),
            self.passed_over,
        );
        lines.into_iter().chain(troubles).chain(self.unopened.clone()).chain([summary]).collect()
    }

    pub fn json(&self, roster: Option<&[NamedCard]>) -> Value {
        let name = |file: &PathBuf| file.display().to_string();
        let parting = |(Summary { file, .. }, relation): &(Summary, Relation)| match relation {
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
        json!({"games": self.games.iter().map(game).collect::<Vec<_>>(), "faults": faults.collect::<Vec<_>>(), "unopened": self.unopened})
    }

    pub fn exit(&self, roster: Option<&[NamedCard]>) -> Exit {
        let disputed = self
            .games
            .iter()
            .any(|game| game.is_disputed() || game.strangers(roster).next().is_some());
        Exit::worst(
            self.faults
                .iter()
                .map(|(_, failure, _)| failure.exit)
                .chain(disputed.then_some(Exit::Evidence)),
        )
    }
}

impl Group {
    pub fn is_disputed(&self) -> bool {
        !self.partings.is_empty()
    }

    /// The copy whose result counts. A dispute has none, but nobody wipes out a result by forking:
    /// one stands if no forker won it, and no other version has finished otherwise.
    pub fn counted(&self) -> Option<&Summary> {
        if self.partings.is_empty() {
            return Some(&self.latest);
        }
        let copies = self.partings.iter().map(|(copy, _)| copy).chain([&self.latest]);
        let mut finished = copies.filter(|copy| copy.finished);
        let winner = |copy: &Summary| copy.outcome.as_ref().map(|outcome| outcome.winner.clone());
        let first = finished.next()?;
        let side = winner(first)?;
        let has_not_won = |(_, relation): &(Summary, Relation)| {
            let Relation::Forked(fork) = relation else { return false };
            let is_winner = |seat: &Seat| seat.is_referee() || Some(&seat.side) == side.as_ref();
            !first.seats.iter().any(|seat| seat.name == fork.by && is_winner(seat))
        };
        let is_agreed = finished.all(|other| winner(other).as_ref() == Some(&side));
        (is_agreed && self.partings.iter().all(has_not_won)).then_some(first)
    }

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
                Relation::Forked(fork) if fork.race.is_some() => format!(
                    "Forked: {} played on in both versions, after a ruling and a turn crossed in the mail at event {}",
                    fork.by, fork.at
                ),
                Relation::Forked(fork) => format!(
                    "Forked: {} signed two different versions of one turn, at event {}",
                    fork.by, fork.at
                ),
                Relation::Raced(race) => format!(
                    "A ruling and a turn crossed in the mail at event {}. Nobody is at fault, and the referee has yet to say which stands",
                    race.at
                ),
                _ => "Changed while they were being read".to_owned(),
            };
            let stands = self.counted().map(|copy| {
                format!(
                    " Only the result in {} stands, since signing a second version undoes no result.",
                    copy.file.display()
                )
            });
            format!(
                "{} and {}: {how}.{}",
                self.latest.file.display(),
                other.file.display(),
                stands.unwrap_or_default()
            )
        })
    }
}

/// Sorts the copies of one start. There are two games only if two people took one open seat.
fn group(mut copies: Vec<Summary>, read: Reader) -> Vec<Group> {
    copies.sort_by_key(|copy| std::cmp::Reverse((copy.ids.len(), copy.fouled.is_some())));
    let mut groups: Vec<Group> = Vec::new();
    for copy in copies {
        let mut related =
            groups.iter_mut().map(|group| (relate(&copy, &group.latest, read), group));
        match related.find(|(relation, _)| *relation != Relation::DifferentGames) {
            None => groups.push(Group { latest: copy, earlier: Vec::new(), partings: Vec::new() }),
            Some((Relation::Raced(race), group)) if race.settled => {
                let dropped =
                    if race.keep_a { std::mem::replace(&mut group.latest, copy) } else { copy };
                group.earlier.push(dropped.file);
            }
            Some((Relation::Behind, group)) => group.earlier.push(copy.file),
            Some((relation, group)) => group.partings.push((copy, relation)),
        }
    }
    groups
}

fn relate(copy: &Summary, latest: &Summary, read: Reader) -> Relation {
    if latest.ids.starts_with(&copy.ids) {
        return Relation::Behind;
    }
    let read = |summary: &Summary| {
        let carried = one_log(read(&summary.file)?, None, &|_| true).ok()?;
        Replay::default().until(summary.ids.len() - 1).read(&carried.log).ok()
    };
    read(copy).zip(read(latest)).map_or(Relation::Same, |(copy, latest)| compare(&copy, &latest))
}

//! What a judge makes of whatever he is given: logs, proofs, mails, zips, pages, cards, or a site.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pbem_core::{Log, Relation, compare, proof};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::beside::Beside;
use super::summary::Found;
use super::survey::Survey;
use super::tournament::checking::{Finding, Published, may_hold_a_game};
use super::tournament::{RECORD, Tournament};
use crate::failure::{Exit, Failure, Result};
use crate::parcels::archived::Papers;
use crate::parcels::block::Tail;
use crate::parcels::unread::Hides;
use crate::parcels::{stitch, wrapping};

use crate::records::cards::NamedCard;
use crate::records::zips::{self, Files};
use crate::records::{Home, attachment};
use crate::views::{parting, printable};

/// One version of a game, not yet verified.
pub struct Exhibit {
    /// The name of the file that it came in, which no other exhibit has.
    pub label: PathBuf,
    pub log: Vec<u8>,
    /// What came with it.
    pub papers: Papers,
    /// That file's own name.
    file: String,
}

/// All that was given, unwrapped.
#[derive(Default)]
pub struct Dossier {
    pub exhibits: Vec<Exhibit>,
    pub roster: Option<Vec<NamedCard>>,
    /// By their files' names.
    beside: Vec<(String, Beside)>,
    unread: Vec<Failure>,
    /// A published tournament, with its files by their names within it, and how many exhibits are its.
    site: Option<(Tournament, Files, usize)>,
    /// Whose player watches the checking.
    home: Option<Home>,
}

/// Two sound copies of a game that differ.
#[derive(Serialize, ts_rs::TS)]
pub struct Parting {
    /// Their places among the exhibits.
    pub exhibits: [usize; 2],
    pub at: usize,
    /// For each, the first dice there that its forker could have seen.
    pub dice: [Option<usize>; 2],
    /// What `pbem compare` says.
    pub lines: Vec<String>,
    /// Of a fork. A race has none.
    pub proof: Option<String>,
}

pub struct Inquiry {
    pub exit: Exit,
    pub verdict: String,
    pub lines: Vec<String>,
    pub survey: Option<Survey>,
    pub site: Option<Finding>,
    pub partings: Vec<Parting>,
}

impl Dossier {
    /// Pasted turns are joined onto any log that was given, or onto the copy in `home`.
    pub fn of(files: Files, home: Option<&Home>) -> Result<Self> {
        let named = BTreeSet::from_iter(files.iter().map(|(name, _)| name.clone()));
        let (mut files, mut dossier) =
            (Files::from_iter(files.into_iter().flat_map(unzipped)), Self::default());
        let mut tails = Vec::new();
        dossier.home = home.map(Home::again);
        if let Some((name, record)) = files.iter().find(|(_, file)| Tournament::is_record(file)) {
            let tournament = Tournament::in_file(record).map_err(|it| it.about(name))?;
            let root = name[..name.rfind('/').map_or(0, |at| at + 1)].to_owned();
            let within = files.extract_if(.., |(name, _)| name.starts_with(&root));
            let within =
                Files::from_iter(within.map(|(name, file)| match Tournament::is_record(&file) {
                    true => (RECORD.to_owned(), file),
                    false => (name[root.len()..].to_owned(), file),
                }));
            for (name, file) in within.iter().filter(|(name, _)| may_hold_a_game(name)) {
                dossier.take(name, file.clone(), false);
            }
            dossier.site = Some((tournament, within, dossier.exhibits.len()));
        }
        for (name, file) in files {
            let taken = dossier.take(&name, file, named.contains(&name));
            tails.extend(taken.into_iter().map(|tail| (name.clone(), tail)));
        }
        let logs = dossier.exhibits.iter().map(|it| &it.log[..]);
        let joined = stitch::join(&Vec::from_iter(tails.iter().map(|it| &it.1)), logs, home);
        for (tail, log) in joined.logs {
            dossier.add(&tails[tail].0, log, Papers::default());
        }
        dossier
            .unread
            .extend(joined.gaps.into_iter().map(|gap| gap.failure.about(&tails[gap.tail].0)));
        if dossier.exhibits.is_empty() && dossier.site.is_none() {
            let mut failures = dossier.check_beside().1.into_iter().chain(dossier.unread);
            return Err(failures.next().unwrap_or_else(|| Failure::new(wrapping::NO_TURN)));
        }
        Ok(dossier)
    }

    /// Gives the file's pasted turns. One that `is_named` was chosen by hand, so is meant to hold something.
    fn take(&mut self, name: &str, file: Vec<u8>, is_named: bool) -> Vec<Tail> {
        let is_card = file.len() < 4096 && file.windows(9).any(|word| word == b"pbem_card");
        let card =
            is_card.then(|| NamedCard::parse(&String::from_utf8_lossy(&file), name.as_ref()));
        if let Some(Ok(card)) = card {
            self.roster.get_or_insert_default().push(card);
            return Vec::new();
        }
        if let Some(receipts) = is_named.then(|| Beside::receipts_in(&file)).flatten() {
            self.beside.push((name.to_owned(), receipts));
            return Vec::new();
        }
        let loose = (is_named && !name.contains(".pbem")).then(|| attachment(name, &file));
        let (is_meant, mut papers) = (is_named || name.contains(".pbem"), Papers::in_page(&file));
        let contents = wrapping::unwrap(file);
        let has_a_turn = contents.logs.iter().any(|log| wrapping::is_log(log))
            || !contents.tails.is_empty()
            || contents.damage.iter().any(|it| it.hides == Hides::ATurn);
        if let Some(file) = loose.filter(|_| !has_a_turn) {
            let failure = contents.no_turn.unwrap_or_else(|| Failure::new(wrapping::NO_TURN));
            self.beside.push((name.to_owned(), Beside::Loose(file, failure)));
            return Vec::new();
        }
        papers.files.extend(contents.files.into_iter().map(|(_, bytes)| bytes));
        let damage = contents.damage.into_iter().filter(|it| it.hides == Hides::ATurn);
        let unread = damage.map(|it| it.failure).chain(contents.no_turn.filter(|_| is_meant));
        self.unread.extend(unread.map(|failure| failure.about(name)));
        let logs = contents.logs.into_iter().filter(|log| is_meant || wrapping::is_log(log));
        for log in logs.flat_map(branches) {
            self.add(name, log, papers.clone());
        }
        contents.tails
    }

    fn add(&mut self, name: &str, log: Vec<u8>, papers: Papers) {
        // A mail or a thread may have one game several times over, each a little further on.
        let mut of_file = self.exhibits.iter_mut().filter(|it| it.file == name);
        let extends = |long: &[u8], short: &[u8]| long.starts_with(short.trim_ascii_end());
        if let Some(same) = of_file.find(|it| extends(&it.log, &log) || extends(&log, &it.log)) {
            same.log = std::cmp::max_by_key(std::mem::take(&mut same.log), log, Vec::len);
            return;
        }
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut labels = std::iter::once(name.to_owned()).chain(numbered).map(PathBuf::from);
        let label = labels.find(|label| self.place_of(label).is_none()).unwrap_or_default();
        self.exhibits.push(Exhibit { label, log, papers, file: name.to_owned() });
    }

    pub fn place_of(&self, label: &Path) -> Option<usize> {
        self.exhibits.iter().position(|it| it.label == label)
    }

    /// Whether there is just one log, and so nothing to compare.
    pub fn is_lone(&self) -> bool {
        self.exhibits.len() == 1
            && self.unread.is_empty()
            && self.beside.is_empty()
            && self.site.is_none()
    }

    pub fn inquire(&self) -> Result<Inquiry> {
        let (mut lines, mut site, mut survey) = (Vec::new(), None, None);
        let (roster, mut exits) = (self.roster.as_deref(), Vec::new());
        if let Some((tournament, files, own)) = &self.site {
            let read = |name: &str| files.iter().find(|it| it.0 == name).map(|it| it.1.clone());
            let names =
                files.iter().map(|it| it.0.clone()).filter(|it| !it.ends_with('/')).collect();
            survey = self.survey(*own)?;
            let finding =
                Finding::of(tournament, survey.as_ref(), &Published { names, read: &read })?;
            (lines, exits) = (finding.lines(), vec![finding.exit()]);
            site = Some(finding);
        }
        if self.site.as_ref().is_none_or(|(.., own)| *own < self.exhibits.len()) {
            survey = self.survey(self.exhibits.len())?;
            lines.extend(survey.iter().flat_map(|it| it.lines(roster)));
            exits.extend(survey.iter().map(|it| it.exit(roster)));
        }
        let (shown, unmatched) = self.check_beside();
        let unread = self.unread.iter().chain(&unmatched);
        lines.extend(shown);
        lines.extend(unread.clone().map(|it| format!("Not read: {}.", it.reason)));
        let exit = Exit::worst(exits.into_iter().chain(unread.map(|it| it.exit)));
        let groups = survey.iter().flat_map(|it| &it.games);
        let pairs = groups.flat_map(|game| {
            game.partings.iter().map(|(other, _)| [&game.latest.file, &other.file])
        });
        let partings = Vec::from_iter(pairs.filter_map(|labels| self.parting(labels)));
        let forks = partings.iter().filter(|it| it.proof.is_some());
        let verdict = match (forks.chain(&partings).next(), &site) {
            (Some(parting), _) => parting.lines[0].clone(),
            (None, Some(site)) if site.exit() == exit => site.verdict().to_owned(),
            _ if exit == Exit::Fine => "Sound: every copy holds, and no two disagree.".to_owned(),
            _ => "Not all of it holds, or could be read.".to_owned(),
        };
        lines.retain(|line| *line != verdict);
        Ok(Inquiry { exit, verdict, lines, survey, site, partings })
    }

    /// Of the first so many exhibits.
    fn survey(&self, exhibits: usize) -> Result<Option<Survey>> {
        let _work = self.home.as_ref().map(Home::begin_work);
        let found = self.exhibits[..exhibits].par_iter().map(|Exhibit { label, log, .. }| {
            self.home.iter().try_for_each(|home| home.advance("Checking the games", exhibits))?;
            Ok((label, Found::of(label, Ok(log.clone()), true)))
        });
        let read = |label: &Path| Some(self.exhibits[self.place_of(label)?].log.clone());
        Ok(Survey::of(Path::new(""), found.collect::<Result<_>>()?, &read).ok())
    }

    /// What the receipts and the attached files show, and why any of them shows nothing.
    fn check_beside(&self) -> (Vec<String>, Vec<Failure>) {
        let exhibits = self.exhibits.iter().filter(|_| !self.beside.is_empty());
        let mut logs = Vec::from_iter(exhibits.filter_map(|it| Log::verify(&it.log).ok()));
        logs.sort_by_key(|log| std::cmp::Reverse(log.entries().len()));
        let (mut lines, mut failures) = (Vec::new(), Vec::new());
        for (name, paper) in &self.beside {
            match paper.check(&logs) {
                Ok(shown) => lines.extend(shown),
                Err(failure) => failures.push(failure.about(name)),
            }
        }
        (lines, failures)
    }

    fn parting(&self, labels: [&PathBuf; 2]) -> Option<Parting> {
        let mut exhibits = [self.place_of(labels[0])?, self.place_of(labels[1])?];
        exhibits.sort();
        let [a, b] = exhibits.map(|place| {
            let Exhibit { label, log, .. } = &self.exhibits[place];
            Some((label.to_str()?, Log::told(log).ok()?))
        });
        let (a, b) = (a?, b?);
        let copies = [(a.0, &a.1), (b.0, &b.1)];
        let (at, dice, lines, proof) = match compare(&a.1, &b.1) {
            Relation::Forked(fork) => {
                let dice = copies.map(|(_, log)| Some(parting::answered(log, &fork)?.seq));
                (fork.at, dice, parting::fork(copies, &fork), Some(proof(&a.1, &b.1, &fork)))
            }
            Relation::Raced(race) => (race.at, [None; 2], parting::race(copies, &race), None),
            _ => return None,
        };
        Some(Parting { exhibits, at, dice, lines, proof })
    }
}

impl Inquiry {
    /// All that there is to say, with the verdict last.
    pub fn report(&self) -> Vec<String> {
        let partings =
            self.partings.iter().flat_map(|it| [&[String::new()], &it.lines[..]].concat());
        let verdict = self.partings.is_empty().then(|| self.verdict.clone());
        self.lines.iter().cloned().chain(partings).chain(verdict).collect()
    }

    /// The same as a page to print or forward.
    pub fn page(&self, dossier: &Dossier) -> String {
        let games = Vec::from_iter(self.survey.iter().flat_map(|it| &it.games));
        let title = match (&self.site, &games[..]) {
            (Some(site), _) => &site.title,
            (None, [game]) => &game.latest.title,
            _ => "several games",
        };
        let logs = Vec::from_iter(
            dossier.exhibits.iter().map(|it| (it.label.to_string_lossy(), &it.log[..])),
        );
        let logs = Vec::from_iter(logs.iter().map(|(label, log)| (&**label, *log)));
        printable::of_several(title, &self.verdict, self.exit != Exit::Fine, &self.report(), &logs)
    }
}

/// A zip's files under its own name. Any other file is itself.
fn unzipped((name, file): (String, Vec<u8>)) -> Files {
    match file.starts_with(b"PK").then(|| zips::unpack(&file)) {
        Some(Ok(files)) => {
            files.into_iter().map(|(inner, file)| (format!("{name}/{inner}"), file)).collect()
        }
        _ => vec![(name, file)],
    }
}

/// The two logs of a proof. Any other log is itself.
fn branches(log: Vec<u8>) -> Vec<Vec<u8>> {
    #[derive(Deserialize)]
    struct Heading {
        pbem_proof: u8,
        events: usize,
        at: usize,
    }
    let text = pbem_core::decode(&log).into_owned();
    let lines = Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n'));
    let split = lines.split_first().and_then(|(heading, lines)| {
        let Heading { pbem_proof, events, at } = serde_json::from_slice(heading).ok()?;
        let (first, second) = lines.split_at_checked(events).filter(|_| pbem_proof == 1)?;
        Some(vec![first.concat(), [first.get(..at)?, second].concat().concat()])
    });
    split.unwrap_or_else(|| vec![log])
}

//! `pbem verify`

use std::path::{Path, PathBuf};

use pbem_client::club::receipts;
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::beside;
use pbem_client::judging::inquiry::Dossier;
use pbem_client::judging::survey::Group;
use pbem_client::judging::tournament::Remains;
use pbem_client::records::cards::NamedCard;
use pbem_client::records::zips::Files;

use pbem_client::views::finding::{self, Listing};
use pbem_client::views::printable;
use pbem_core::{Log, Relation, Replay, compare, judge};
use serde_json::json;

use super::{Which, drafting};
use crate::console::{Form, print_json};
use crate::{disk, files, folders, input};

/// Check every signature, roll and secret of a log; it needs no key
#[derive(clap::Args)]
#[command(
    after_help = "Exit code 0 is a sound log, 1 is evidence against it, and 2 is one that could not be judged.\n\n\
    Examples:\n  pbem verify game.pbem\n  pbem verify game.pbem --report finding.html\n  pbem verify alice.eml bob.zip\n  pbem verify games --keys roster"
)]
pub struct Verify {
    /// Logs, proofs, mails, zips or pages; a folder of them; `-`; or one of your games [default: your game]
    logs: Vec<PathBuf>,
    /// Check the seats against this folder of cards
    #[arg(long, value_name = "DIR")]
    keys: Option<PathBuf>,
    /// Check that this is a file that the log attaches
    #[arg(long, value_name = "FILE")]
    attached: Vec<PathBuf>,
    /// Check a club's receipts, from `pbem club receipts`, and say who was late
    #[arg(long, value_name = "FILE")]
    receipts: Option<PathBuf>,
    /// Also write the finding as a page to print or forward
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    form: Form,
}

impl Verify {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let roster = self.keys.as_deref().map(input::full_roster).transpose()?;
        let log = match &self.logs[..] {
            [] => None,
            [folder] if folder.is_dir() => return self.run_on_folder(folder, roster.as_deref()),
            [only] if !is_a_site(only) => Some(only.as_path()),
            several => return self.inquire(given(several)?, roster),
        };
        let (file, rivals) = which.read_copies(log).inspect_err(|failure| {
            if self.form.json {
                print_json(&json!({"verdict": "unreadable", "at": null, "by": null, "reason": failure.reason}));
            }
        })?;
        if let Some(path) = log.filter(|_| has_two_versions(&file, &rivals)) {
            let copies = [file].into_iter().chain(rivals).map(|log| (super::label(path), log));
            return self.inquire(copies.collect(), roster);
        }
        let judged = judge(&file, Replay::default());
        if let Some(path) = &self.report {
            files::export_over_its_like(
                path,
                printable::page(&judged, &file, roster.as_deref()).as_bytes(),
            )?;
            note!("Wrote the finding to {}.", path.display());
        }
        match judged {
            Ok(log) => self.report(&log, roster.as_deref()),
            Err(fault) => {
                self.form.print(&finding::fault_json(&fault), &finding::fault(&fault));
                Ok(fault.verdict.into())
            }
        }
    }

    fn run_on_folder(&self, folder: &Path, roster: Option<&[NamedCard]>) -> Result<Exit> {
        if self.report.is_some() || !self.attached.is_empty() || self.receipts.is_some() {
            return Err(Failure::new(
                "`--report`, `--attached` and `--receipts` are not for a folder",
            )
            .hint("Name a file in the folder."));
        }
        if let Some(exit) = super::tournament::verify_site(folder, self.form)? {
            return Ok(exit);
        }
        let survey = folders::survey(folder)?;
        self.form.print(&survey.json(roster), &survey.lines(roster));
        if survey.games.iter().any(Group::is_disputed) {
            note!("`pbem compare` on two copies that part says more.");
        }
        Ok(survey.exit(roster))
    }

    fn inquire(&self, files: Files, roster: Option<Vec<NamedCard>>) -> Result<Exit> {
        if !self.attached.is_empty() || self.receipts.is_some() {
            return Err(Failure::new("`--attached` and `--receipts` are about one log"));
        }
        let mut dossier = Dossier::of(files, disk::home().ok().as_ref())?;
        dossier.roster = roster.or(dossier.roster);
        let inquiry = dossier.inquire()?;
        if let Some(path) = &self.report {
            files::export_over_its_like(path, inquiry.page(&dossier).as_bytes())?;
            note!("Wrote the finding to {}.", path.display());
        }
        let survey = inquiry.survey.as_ref().map(|it| it.json(dossier.roster.as_deref()));
        let json = inquiry.site.as_ref().map(|site| json!(site)).or(survey);
        self.form.print(&json, &inquiry.report());
        Ok(inquiry.exit)
    }

    fn report(&self, log: &Log, roster: Option<&[NamedCard]>) -> Result<Exit> {
        let (mut json, mut lines) = (finding::sound_json(log, roster), finding::sound(log, roster));
        let mut holds = roster.is_none_or(|roster| {
            log.game().seats().iter().all(|seat| Listing::of(seat, roster).holds())
        });
        if !holds {
            lines.push("The log is sound, but its seats do not match the roster.".to_owned());
        }
        for path in &self.attached {
            let file = drafting::attachment(path)?;
            let (event, line) = beside::attached(&file, log).unzip();
            holds &= event.is_some();
            json["attached"][&file.name] = json!(event);
            lines.push(line.unwrap_or_else(|| {
                format!("{} is NOT, byte for byte, a file that this log attaches. Mail can change a text file or shrink a photo.", file.name)
            }));
        }
        if let Some(path) = &self.receipts {
            let signed = serde_json::from_str::<Vec<_>>(&input::read_text(path)?);
            let signed =
                signed.map_err(|_| Failure::new("it is not a file of receipts, or is damaged"));
            let clubs = signed
                .and_then(|it| receipts::check(&it, log))
                .map_err(|it| it.about(path.display()))?;
            let mut told = Vec::new();
            for (club, receipts) in clubs {
                lines.extend(beside::receipted(&club, &receipts, log));
                let late = receipts.iter().filter_map(|it| {
                    Some(json!({"seat": it.seat, "seq": it.seq, "seconds": it.late_by(log)?}))
                });
                if let Some(used) = receipts::time_used(log, &receipts) {
                    json["time_used"] = json!(used);
                }
                told.push(json!({"club": club.fingerprint(), "late": late.collect::<Vec<_>>()}));
            }
            json["receipts"] = json!(told.pop());
            json["receipts"]["earlier"] = json!(told);
        }
        self.form.print(&json, &lines);
        Ok(if holds { Exit::Fine } else { Exit::Evidence })
    }
}

/// A tournament's record, or its zip.
fn is_a_site(path: &Path) -> bool {
    let is_likely = path.extension().is_some_and(|it| it == "zip" || it == "jsonl");
    is_likely && input::read(path).is_ok_and(|file| Remains::are_in(&file))
}

/// Whether a file's other copies are sound, and part from its longest.
fn has_two_versions(log: &[u8], rivals: &[Vec<u8>]) -> bool {
    let log = rivals.first().and_then(|_| Log::verify(log).ok());
    let relation = |rival: &Vec<u8>| Some(compare(log.as_ref()?, &Log::verify(rival).ok()?));
    rivals
        .iter()
        .filter_map(relation)
        .any(|it| matches!(it, Relation::Forked(_) | Relation::Raced(_)))
}

/// Each by its name, with a folder's files in its place.
fn given(typed: &[PathBuf]) -> Result<Files> {
    let mut files = Vec::new();
    for path in typed {
        for file in if path.is_dir() { folders::files_under(path)? } else { vec![path.clone()] } {
            let name = super::label(&file).replace(std::path::MAIN_SEPARATOR, "/");
            files.push((name, super::read_named(&file)?));
        }
    }
    Ok(files)
}

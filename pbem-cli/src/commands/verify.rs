//! `pbem verify`

use std::path::{Path, PathBuf};

use pbem_client::club::receipts;
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::cards::NamedCard;
use pbem_client::views::finding::{self, Listing};
use pbem_client::views::printable;
use pbem_core::{Log, Replay, judge};
use serde_json::json;

use super::{Which, drafting};
use crate::console::{Form, print_json};
use crate::{files, folders, input};

/// Check every signature, roll and secret of a log; it needs no key
#[derive(clap::Args)]
#[command(
    after_help = "Exit code 0 is a sound log, 1 is evidence against it, and 2 is one that could not be judged.\n\n\
    Examples:\n  pbem verify game.pbem\n  pbem verify game.pbem --report finding.html\n  pbem verify games --keys roster"
)]
pub struct Verify {
    /// A log, a proof file, a folder of them, `-`, or one of your games [default: your game]
    log: Option<PathBuf>,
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
        if let Some(folder) = self.log.as_ref().filter(|path| path.is_dir()) {
            return self.run_on_folder(folder, roster.as_deref());
        }
        let file = which.read_log(self.log.as_deref()).inspect_err(|failure| {
            if self.form.json {
                print_json(&json!({"verdict": "unreadable", "at": null, "by": null, "reason": failure.reason}));
            }
        })?;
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
        if self.report.is_some() || !self.attached.is_empty() {
            return Err(Failure::new("`--report` and `--attached` are about one log")
                .hint("Name a file in the folder."));
        }
        if let Some(exit) = super::tournament::verify_site(folder, self.form)? {
            return Ok(exit);
        }
        let survey = folders::survey(folder)?;
        self.form.print(&survey.json(roster), &survey.lines(roster));
        Ok(survey.exit(roster))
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
            let found = log.attachments().find(|(_, attached)| attached.sha256 == file.sha256);
            holds &= found.is_some();
            json["attached"][&file.name] = json!(found.as_ref().map(|(entry, _)| entry.seq));
            lines.push(match found {
                Some((entry, attached)) => format!("{} is the \"{}\" that {} attached in event {}.", file.name, attached.name, entry.by, entry.seq),
                None => format!("{} is NOT, byte for byte, a file that this log attaches. Mail can change a text file or shrink a photo.", file.name),
            });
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
                lines.push(format!("The club with the key \"{}\" has signed that:", club.words()));
                lines.extend(receipts.iter().map(|receipt| format!("  {}", receipt.line(log))));
                let late = receipts.iter().filter_map(|it| {
                    Some(json!({"seat": it.seat, "seq": it.seq, "seconds": it.late_by(log)?}))
                });
                told.push(json!({"club": club.fingerprint(), "late": late.collect::<Vec<_>>()}));
            }
            json["receipts"] = json!(told.pop());
            json["receipts"]["earlier"] = json!(told);
        }
        self.form.print(&json, &lines);
        Ok(if holds { Exit::Fine } else { Exit::Evidence })
    }
}

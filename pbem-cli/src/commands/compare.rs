//! `pbem compare`

use std::path::{Path, PathBuf};

use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::text::count;
use pbem_client::views::{finding, parting};
use pbem_core::{Log, Relation, compare, proof};
use serde_json::json;

use super::read_carried;
use crate::console::{Form, print_json};
use crate::files;

/// Say how two copies of a game stand to each other
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbem compare alice.pbem bob.pbem --proof fork.pbem")]
pub struct Compare {
    a: PathBuf,
    b: PathBuf,
    /// If they fork, write evidence that anyone can check with `pbem verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    form: Form,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let read = |path: &Path| read_carried(path, |_| true).map(|it| it.log);
        let (a, b) = (read(&self.a)?, read(&self.b)?);
        // What they have in common is verified once.
        let [lines_a, lines_b] = [&a, &b].map(|it| it.split_inclusive(|&byte| byte == b'\n'));
        let shared = lines_a.zip(lines_b).map_while(|(a, b)| (a == b).then_some(a));
        let shared = Log::told(&Vec::from_iter(shared).concat()).ok();
        let a = self.verify(&self.a, &a, shared.as_ref())?;
        let b = self.verify(&self.b, &b, shared.as_ref())?;
        let (name_a, name_b) = (self.a.display().to_string(), self.b.display().to_string());
        let copies = [(name_a.as_str(), &a), (name_b.as_str(), &b)];
        let more = count(a.entries().len().abs_diff(b.entries().len()), "event");
        let relation = compare(&a, &b);
        let (exit, json, lines) = match &relation {
            Relation::Same => (Exit::Fine, json!({"relation": "same"}), vec![format!("The same: both have just these {}.", count(a.entries().len(), "event"))]),
            Relation::Ahead => (Exit::Fine, json!({"relation": "ahead"}), vec![format!("They agree: {name_a} is ahead of {name_b} by {more}.")]),
            Relation::Behind => (Exit::Fine, json!({"relation": "behind"}), vec![format!("They agree: {name_a} is behind {name_b} by {more}.")]),
            Relation::Raced(race) => (Exit::Evidence, json!({"relation": "raced", "at": race.at, "settled": race.settled}), parting::race(copies, race)),
            Relation::Forked(fork) => (Exit::Evidence, json!({"relation": "forked", "at": fork.at, "by": fork.by, "dice_answered": copies.map(|(_, log)| parting::answered(log, fork).is_some())}), parting::fork(copies, fork)),
            _ => (Exit::Unable, json!({"relation": "different-games"}), vec!["These are different games: they have different starts, or different keys took one open seat.".to_owned()]),
        };
        self.form.print(&json, &lines);
        match (&self.proof, relation) {
            (Some(path), Relation::Forked(fork)) => {
                files::export_over_its_like(path, proof(&a, &b, &fork).as_bytes())?;
                note!(
                    "Wrote the proof to {}. Anyone can check it with `pbem verify`.",
                    path.display()
                );
            }
            (Some(_), _) => note!("There is no fork, so no proof was written."),
            (None, _) => {}
        }
        Ok(exit)
    }

    fn verify(&self, path: &Path, file: &[u8], start: Option<&Log>) -> Result<Log> {
        start.map_or_else(|| Log::told(file), |start| start.verify_copy(file)).map_err(|fault| {
            if self.form.json {
                let mut json = finding::fault_json(&fault);
                (json["relation"], json["file"]) = (json!(null), json!(path.display().to_string()));
                print_json(&json);
            }
            Failure::from(fault).about(path.display())
        })
    }
}

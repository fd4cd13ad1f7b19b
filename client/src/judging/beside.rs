//! What may be handed in beside a log: a club's receipts, and the files that the log attaches.

use pbem_core::{Attachment, KeyCard, Log};

use crate::club::receipts::{self, Receipt};
use crate::club::wire::Signed;
use crate::failure::{Failure, Result};

pub(super) enum Beside {
    Receipts(Vec<Signed>),
    /// A file that has no game in it, and what to say if no log attaches it either.
    Loose(Attachment, Failure),
}

impl Beside {
    pub fn receipts_in(file: &[u8]) -> Option<Self> {
        let file = pbem_core::decode(file);
        let signed = serde_json::from_slice::<Vec<Signed>>(&file).ok();
        signed.filter(|it| !it.is_empty()).map(Self::Receipts)
    }

    /// What it shows about the first of these games that it belongs to.
    pub fn check(&self, logs: &[Log]) -> Result<Vec<String>> {
        match self {
            Self::Receipts(signed) => {
                let mut failure =
                    Failure::new("it has a club's receipts, and their game is not here")
                        .hint("Choose the game's file and the receipts together.");
                for log in logs {
                    match receipts::check(signed, log) {
                        Ok(clubs) => {
                            let each =
                                clubs.iter().flat_map(|(club, its)| receipted(club, its, log));
                            let title = format!("The receipts are for \"{}\".", log.game().title());
                            return Ok([title].into_iter().chain(each).collect());
                        }
                        Err(refused) => failure = refused,
                    }
                }
                Err(failure)
            }
            Self::Loose(file, failure) => {
                let line = logs.iter().find_map(|log| attached(file, log));
                line.map(|(_, line)| vec![line]).ok_or_else(|| failure.clone())
            }
        }
    }
}

/// What one club has signed about a game, with each seat's time if that covers it all.
pub fn receipted(club: &KeyCard, its: &[Receipt], log: &Log) -> Vec<String> {
    let mut lines = vec![format!("The club with the key \"{}\" has signed that:", club.words())];
    lines.extend(its.iter().map(|receipt| format!("  {}", receipt.line(log))));
    lines.extend(receipts::time_used(log, its).map(|used| used.line()));
    log.game().names().spell_all(lines)
}

/// The event that attaches a file, if any does, and a sentence that says so.
pub fn attached(file: &Attachment, log: &Log) -> Option<(usize, String)> {
    let (entry, attached) = log.attachments().find(|(_, it)| it.sha256 == file.sha256)?;
    let (name, by, seq) = (&attached.name, &entry.by, entry.seq);
    Some((seq, format!("{} is the \"{name}\" that {by} attached in event {seq}.", file.name)))
}

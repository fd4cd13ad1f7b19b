//! Unwrapping whatever a turn came in: a plain log, a saved message, an mbox or pasted text.

use std::collections::BTreeMap;

use pbem_core::{Hash, Skim};

use super::block::Tail;
use super::envelope::Envelope;
pub use super::kinds::may_hold_a_turn;
use super::kinds::opens_as_json;
use super::stitch;
use super::walk::Walk;
use crate::failure::{Failure, Result};
use crate::home::Home;

/// The reason given for a mail that is only talk.
pub const NO_TURN: &str = "this mail holds no log and no pasted turn";
/// For anything but a plain log.
const LARGEST_WRAPPING: usize = 100 << 20;

/// All that one file holds, unverified.
#[derive(Default)]
pub struct Contents {
    /// Whole logs and proof files.
    pub logs: Vec<Vec<u8>>,
    /// Runs of events that do not start at event 0.
    pub tails: Vec<Tail>,
    /// A message's other attachments, by name.
    pub files: Vec<(String, Vec<u8>)>,
    /// What could not be unwrapped, and why.
    pub damage: Vec<Failure>,
    /// The headers of the first message that held each game's log.
    pub envelopes: BTreeMap<Hash, Envelope>,
}

impl Contents {
    fn of_log(log: Vec<u8>) -> Self {
        Self { logs: vec![log], ..Self::default() }
    }

    fn refused(failure: Failure) -> Self {
        Self { damage: vec![failure], ..Self::default() }
    }

    /// The bytes that it holds.
    pub(super) fn size(&self) -> usize {
        let tails = self.tails.iter().map(|tail| &tail.text);
        let files = self.files.iter().map(|(_, bytes)| bytes);
        self.logs.iter().chain(tails).chain(files).map(Vec::len).sum()
    }
}

/// A plain log is handed back as it is, uncopied. So is a file of no known kind, for the verifier
/// to say what is wrong with it.
pub fn unwrap(file: Vec<u8>) -> Contents {
    if opens_as_json(&file) {
        return Contents::of_log(file);
    }
    if file.len() > LARGEST_WRAPPING {
        let large = "it is not a plain log, and is past the limit of 100 MiB for mail";
        return Contents::refused(Failure::new(large).hint("Save the latest log by itself."));
    }
    if let Some(log) = crate::archive::log_in(&file) {
        return Contents::of_log(log);
    }
    match Walk::through_file(&file) {
        Ok(None) => Contents::of_log(file),
        Ok(Some(it)) if it.logs.is_empty() && it.tails.is_empty() && it.damage.is_empty() => {
            Contents::refused(Failure::new(NO_TURN).hint(
                "A reply leaves attachments behind. Save the mail that has the .pbem file, or ask for it again.",
            ))
        }
        Ok(Some(found)) => found,
        Err(failure) => Contents::refused(failure),
    }
}

/// For what is known to be one message, and may well be mere talk.
pub(super) fn unwrap_mail(mail: &[u8]) -> Contents {
    Walk::through_message(mail).unwrap_or_else(Contents::refused)
}

/// The one log that a file stands for.
pub struct Carried {
    pub log: Vec<u8>,
    /// The headers of the message that it came in.
    pub envelope: Option<Envelope>,
    pub files: Vec<(String, Vec<u8>)>,
    /// Damage to other parts of the file.
    pub damage: Vec<Failure>,
}

/// The longest log in a file, with pasted events joined onto it or onto the copy in `home`.
/// `wanted` chooses among several games.
pub fn one_log(
    file: Vec<u8>,
    home: Option<&Home>,
    wanted: impl Fn(Hash) -> bool,
) -> Result<Carried> {
    let Contents { mut logs, tails, files, mut damage, mut envelopes } = unwrap(file);
    if logs.len() == 1 && tails.is_empty() && envelopes.is_empty() {
        return Ok(Carried { log: logs.remove(0), envelope: None, files, damage });
    }
    let tails: Vec<&Tail> = tails.iter().collect();
    let joined = stitch::join(&tails, logs.iter().map(Vec::as_slice), home);
    let gaps = joined.gaps.into_iter().map(|gap| gap.failure);
    damage.splice(..0, gaps);
    logs.extend(joined.logs.into_iter().map(|(_, log)| log));
    let mut skimmed: Vec<_> = logs.into_iter().map(|log| (Skim::of(&log), log)).collect();
    if skimmed.iter().any(|(skim, _)| skim.is_some_and(|skim| wanted(skim.game))) {
        skimmed.retain(|(skim, _)| skim.is_some_and(|skim| wanted(skim.game)));
    }
    // The sort is stable, so of equals the one that is not a forwarded copy comes first.
    skimmed.sort_by_key(|(skim, _)| std::cmp::Reverse(skim.map(|skim| skim.events)));
    let mut skimmed = skimmed.into_iter();
    let Some((skim, log)) = skimmed.next() else {
        return Err(damage.into_iter().next().unwrap_or_else(|| Failure::new("it holds no log")));
    };
    let game = skim.map(|skim| skim.game);
    if skimmed.any(|(other, _)| other.is_some_and(|other| Some(other.game) != game)) {
        return Err(Failure::new("it holds more than one game")
            .hint("Save the one mail that you mean, or name one of your games with `--game`."));
    }
    Ok(Carried { log, envelope: game.and_then(|game| envelopes.remove(&game)), files, damage })
}

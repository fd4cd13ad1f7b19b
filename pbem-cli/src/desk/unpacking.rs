//! Taking in turns that came wrapped: in mail, or as pasted text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use pbem_core::{Hash, Skim};

use super::{Desk, Parcel, Post};
use crate::failure::{Failure, Result};
use crate::home::{Sitting, enclosure_name, files, is_the_file};
use crate::input;
use crate::mail::block::Tail;
use crate::mail::carrier::{self, Contents};
use crate::mail::stitch;

/// Anyone who has seen a game can make up blocks for it, so only so many are kept.
const MOST_EARLY: usize = 100;

/// A [`Parcel`] with its wrapping off.
pub struct Unwrapped {
    pub label: String,
    pub named: bool,
    pub contents: Contents,
}

impl Desk<'_> {
    /// Takes in logs, mail and pasted text. With `settle`, play goes on from the branch given, even
    /// where it parts from the home's.
    pub fn receive(&self, parcels: Vec<Parcel>, settle: bool) -> Post {
        let unwrap = |Parcel { label, bytes, named }| Unwrapped {
            label,
            named,
            contents: carrier::unwrap(bytes),
        };
        self.receive_unwrapped(parcels.into_iter().map(unwrap).collect(), settle)
    }

    pub fn receive_unwrapped(&self, mut parcels: Vec<Unwrapped>, settle: bool) -> Post {
        let given = parcels.len();
        // Settling takes the one branch that the player names, and nothing kept from before.
        if !settle {
            parcels.extend(self.early_blocks());
        }
        let (gaps, still_early) = self.join_tails(&mut parcels, given);
        let logs = parcels.iter_mut().flat_map(Unwrapped::take_logs).collect();
        let mut post = self.receive_logs(logs, settle);
        post.failures.extend(gaps);
        let moved_on = post.arrivals.iter().any(|arrival| arrival.fresh);
        for Unwrapped { label, contents, .. } in parcels.iter().filter(|parcel| parcel.named) {
            // A reply often quotes an older turn and mangles it, which matters only if nothing is new.
            for failure in contents.damage.iter().map(|failure| failure.clone().about(label)) {
                match moved_on {
                    true => post.notes.push(format!("{}. The rest was taken in.", failure.reason)),
                    false => post.failures.push(failure),
                }
            }
        }
        let enclosed: Vec<_> = parcels.iter().flat_map(|parcel| &parcel.contents.files).collect();
        for arrival in post.arrivals.iter().filter(|_| !enclosed.is_empty()) {
            match self.keep_enclosed(&arrival.game, &enclosed) {
                Ok(notes) => post.notes.extend(notes),
                Err(failure) => {
                    post.failures.push(failure);
                    post.unfinished = true;
                }
            }
        }
        let used = parcels[given..].iter().filter(|early| !still_early.contains(&early.label));
        used.filter(|_| !post.unfinished).for_each(|early| _ = files::remove(early.label.as_ref()));
        post
    }

    fn early_paths(&self) -> Vec<PathBuf> {
        input::files_in(&self.home.early_folder()).unwrap_or_default()
    }

    fn early_blocks(&self) -> Vec<Unwrapped> {
        let read = |path: PathBuf| {
            let contents = carrier::unwrap(input::read(&path).ok()?);
            Some(Unwrapped { label: path.display().to_string(), named: false, contents })
        };
        self.early_paths().into_iter().filter_map(read).collect()
    }

    /// Turns tails into whole logs. Gives what to say of those that do not fit, and the labels of
    /// the parcels past the first `given` that are still early.
    fn join_tails(
        &self,
        parcels: &mut [Unwrapped],
        given: usize,
    ) -> (Vec<Failure>, BTreeSet<String>) {
        let (owners, tails): (Vec<usize>, Vec<&Tail>) = (parcels.iter().enumerate())
            .flat_map(|(at, parcel)| parcel.contents.tails.iter().map(move |tail| (at, tail)))
            .unzip();
        let logs = parcels.iter().flat_map(|parcel| &parcel.contents.logs).map(Vec::as_slice);
        let joined = stitch::join(&tails, logs, Some(self.home));
        let (mut failures, mut still_early) = (Vec::new(), BTreeSet::new());
        let mut told = BTreeSet::new();
        for gap in joined.gaps {
            let (owner, tail) = (&parcels[owners[gap.tail]], tails[gap.tail]);
            if owners[gap.tail] >= given {
                still_early.extend(gap.early.then(|| owner.label.clone()));
                continue;
            }
            let mut failure = gap.failure.about(&owner.label);
            if gap.early && self.keep_early(tail) {
                failure = failure.hint("This block is kept, and will be taken in when they come.");
            }
            // The gaps come in order, and only a game's first says rightly what is missing.
            if (owner.named || gap.early) && told.insert(tail.game) {
                failures.push(failure);
            }
        }
        for (tail, log) in joined.logs {
            parcels[owners[tail]].contents.logs.push(log);
        }
        (failures, still_early)
    }

    fn keep_early(&self, tail: &Tail) -> bool {
        let name = format!("{:08}-{:.16}.txt", tail.first, tail.head);
        self.home.game_with_id(tail.game).is_some()
            && self.early_paths().len() < MOST_EARLY
            && files::store(&self.home.early_folder().join(name), tail.block().as_bytes()).is_ok()
    }

    /// Keeps the files that match a hash in the log, and says what became of each.
    pub fn keep_enclosed(
        &self,
        game: &Sitting,
        sent: &[&(String, Vec<u8>)],
    ) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for file in self.home.missing_enclosures(game) {
            let name = enclosure_name(&file.name);
            if let Some((_, bytes)) = sent.iter().find(|(_, bytes)| is_the_file(&file, bytes)) {
                let path = self.home.store_enclosure(&self.lock, &game.name, &file, bytes)?;
                notes.push(format!(
                    "{name} matches its hash in the log, and is kept as {}.",
                    path.display()
                ));
            } else if sent.iter().any(|(sent, _)| enclosure_name(sent) == name) {
                notes.push(format!(
                    "{name} was damaged on the way: it does not match its hash in the log, and was not kept. Ask for it again."
                ));
            }
        }
        Ok(notes)
    }
}

impl Unwrapped {
    /// Of a thread or a mailbox, the player points only at each game's latest log. The rest are like
    /// old downloads in a folder.
    fn take_logs(&mut self) -> Vec<Parcel> {
        let logs = std::mem::take(&mut self.contents.logs);
        let parcel = |bytes, named| Parcel { label: self.label.clone(), bytes, named };
        if logs.len() < 2 {
            return logs.into_iter().map(|log| parcel(log, self.named)).collect();
        }
        let skims: Vec<_> = logs.iter().map(|log| Skim::of(log)).collect();
        let mut longest = BTreeMap::<Hash, usize>::new();
        for skim in skims.iter().flatten() {
            let events = longest.entry(skim.game).or_default();
            *events = skim.events.max(*events);
        }
        let is_meant = |skim: Option<Skim>| {
            skim.is_none_or(|skim| longest.len() == 1 && longest[&skim.game] == skim.events)
        };
        logs.into_iter()
            .zip(skims)
            .map(|(log, skim)| parcel(log, self.named && is_meant(skim)))
            .collect()
    }
}

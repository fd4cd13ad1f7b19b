//! Taking in turns that came wrapped: in mail, or as pasted text.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use pbem_core::{Hash, Skim};

use super::Received;
use crate::failure::Failure;
use crate::parcels::block::Tail;
use crate::parcels::unread::{Claim, Hides, Unread, note};
use crate::parcels::{Parcel, Unwrapped, stitch};
use crate::records::LockedHome;

/// Of one file's unread parts, and of a folder's archives.
const MOST_TOLD: usize = 5;

/// The taking in of some parcels. It unpacks them here, and has each game's copies verified in
/// `receiving`, which has one chosen in `branches` or `races`.
pub(super) struct Intake<'a> {
    pub home: &'a LockedHome<'a>,
    /// Whether play goes on from the branch given, even where it parts from the home's.
    pub settle: bool,
    pub received: Received,
}

impl LockedHome<'_> {
    /// Takes in logs, mail and pasted text. With `settle`, play goes on from the branch given.
    pub fn receive(&self, parcels: Vec<Parcel>, settle: bool) -> Received {
        self.receive_unwrapped(self.unwrap_all(parcels), settle)
    }

    pub fn receive_unwrapped(&self, parcels: Vec<Unwrapped>, settle: bool) -> Received {
        Intake { home: self, settle, received: Received::default() }.run(parcels)
    }
}

impl Intake<'_> {
    fn run(mut self, mut parcels: Vec<Unwrapped>) -> Received {
        let (home, given) = (self.home, parcels.len());
        // Settling takes the one branch that the player names, and nothing kept from before.
        if !self.settle {
            parcels.extend(self.early_blocks(None));
        }
        let (gaps, still_early) = self.join_tails(&mut parcels, given);
        let mut logs: Vec<_> = parcels.iter_mut().flat_map(Unwrapped::take_logs).collect();
        let taken = home.set_aside_taken(&mut logs);
        self.receive_logs(logs);
        self.received.lacking.extend(gaps.keys());
        self.received.failures.extend(taken.into_iter().chain(gaps.into_values()));
        for game in BTreeSet::from_iter(still_early.iter().map(|(_, game)| game)) {
            self.received.failures.extend(self.heed_early_in(*game).err());
        }
        self.tell_of_gaps();
        for parcel in parcels[..given].iter().filter(|parcel| parcel.named) {
            parcel.contents.requests.iter().for_each(|game| self.hear_request(*game, parcel));
        }
        self.tell_of_unread(&parcels[..given]);
        let enclosed: Vec<_> = parcels.iter().flat_map(|parcel| &parcel.contents.files).collect();
        let games = home.game_names().into_iter().filter(|_| !enclosed.is_empty());
        for game in games.filter_map(|name| home.game(&name).ok()) {
            match home.keep_enclosed(&game, &enclosed) {
                Ok(notes) => notes.into_iter().for_each(|note| self.received.note(note)),
                Err(failure) => self.received.cut_short(failure),
            }
        }
        let is_early = |label: &String| still_early.iter().any(|(it, _)| it == label);
        let used = parcels[given..].iter().filter(|early| !is_early(&early.label));
        if !self.received.unfinished {
            _ = home.remove(used.map(|early| early.label.clone()));
        }
        self.received
    }

    /// A turn that could not be read must never pass for "nothing new", nor an old quotation or a
    /// picture spoil one that could.
    fn tell_of_unread(&mut self, parcels: &[Unwrapped]) {
        let moved_on = self.received.arrivals.iter().any(|arrival| arrival.fresh);
        let is_all_new = moved_on && self.received.arrivals.iter().all(|arrival| arrival.fresh);
        let home = self.home;
        let skim = |name: String| Skim::of(&home.log_file(&name).ok()?);
        let held = LazyCell::new(|| Vec::from_iter(home.game_names().into_iter().filter_map(skim)));
        let mut passed_over = Vec::new();
        for Unwrapped { label, named, contents } in parcels {
            if let Some(failure) = contents.no_turn.as_ref().filter(|_| *named) {
                match moved_on {
                    _ if !contents.requests.is_empty() => {}
                    true => self.received.note(note(label, failure)),
                    false => self.received.fail(failure.clone().about(label)),
                }
                continue;
            }
            let unread = contents.damage.iter();
            let unread = unread.filter(|it| it.claim.is_none() || !it.is_outrun_by(&held));
            for Unread { failure, hides, claim } in unread.take(MOST_TOLD) {
                let is_mine = |claim: &Claim| held.iter().any(|log| claim.is_of(log.game));
                let is_meant = *named || claim.as_ref().is_some_and(is_mine);
                match (hides, is_meant) {
                    (Hides::ATurn, true) if !moved_on => {
                        self.received.fail(failure.clone().about(label))
                    }
                    (Hides::ATurn, true) => self.received.note(note(label, failure)),
                    _ if is_all_new => {}
                    (Hides::ATurn, false) | (_, true) => self.received.note(note(label, failure)),
                    (Hides::PerhapsATurn, false) => passed_over.push(note(label, failure)),
                    (Hides::Nothing, false) => {}
                }
            }
        }
        let more = passed_over.len().saturating_sub(MOST_TOLD);
        self.received.notes.extend(passed_over.into_iter().take(MOST_TOLD).map(Into::into));
        if more > 0 {
            self.received.note(format!("And {more} more were not opened."));
        }
    }

    /// Turns tails into whole logs. Gives what to say of those that do not fit, by their games, and
    /// the game of each parcel that is still early, by its label. Those past `given` are kept already.
    fn join_tails(
        &self,
        parcels: &mut [Unwrapped],
        given: usize,
    ) -> (BTreeMap<Hash, Failure>, BTreeSet<(String, Hash)>) {
        let (owners, tails): (Vec<usize>, Vec<&Tail>) = (parcels.iter().enumerate())
            .flat_map(|(at, parcel)| parcel.contents.tails.iter().map(move |tail| (at, tail)))
            .unzip();
        let logs = parcels.iter().flat_map(|parcel| &parcel.contents.logs).map(Vec::as_slice);
        let joined = stitch::join(&tails, logs, Some(self.home));
        let (mut failures, mut still_early) = (BTreeMap::new(), BTreeSet::new());
        for gap in joined.gaps {
            let (owner, tail) = (&parcels[owners[gap.tail]], tails[gap.tail]);
            still_early.extend(gap.early.then(|| (owner.label.clone(), tail.game)));
            if owners[gap.tail] >= given || !(owner.named || gap.early && gap.is_of_a_known_game) {
                continue;
            }
            let mut failure = gap.failure.about(&owner.label);
            if gap.early && self.keep_early(tail) {
                failure = failure.hint("This one is kept, and will be used when they come.");
            }
            // The gaps come in order, and only a game's first says rightly what is missing.
            failures.entry(tail.game).or_insert(failure);
        }
        for (tail, log) in joined.logs {
            parcels[owners[tail]].contents.logs.push(log);
        }
        (failures, still_early)
    }
}

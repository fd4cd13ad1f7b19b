//! A log's steps, and which of them stand once its undos are done.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Game, Id, Piece, Place, Said};

/// `None` where it is on no map.
#[derive(Clone)]
pub struct Change {
    pub id: Id,
    pub was: Option<Piece>,
    pub now: Option<Piece>,
}

#[derive(Clone, Default)]
pub struct Step {
    /// From 1, as VASSAL steps through them.
    pub number: usize,
    /// What it and all before it are known by.
    pub print: String,
    pub changes: Vec<Change>,
    /// Each that it has touched, as it leaves it.
    pub heaps: BTreeMap<Place, Vec<Id>>,
    /// As each was, and is.
    pub values: BTreeMap<String, [String; 2]>,
    pub shuffles: BTreeSet<usize>,
    pub said: Vec<Said>,
    /// Its player's password, which only a move tells.
    pub by: Option<String>,
    /// Whether it is from one of our exports, and was only stepped through.
    pub is_ours: bool,
    pub(super) is_an_undo: bool,
    pub(super) is_undone: bool,
}

impl Change {
    pub fn is_real(&self) -> bool {
        match (&self.was, &self.now) {
            (Some(was), Some(now)) => was.place != now.place || was.states != now.states,
            (was, now) => was.is_some() || now.is_some(),
        }
    }
}

impl Step {
    /// Whether the table's own story says all that a report of it could.
    pub fn is_a_plain_move(&self) -> bool {
        let is_moved = |it: &Change| {
            it.was.as_ref().zip(it.now.as_ref()).is_some_and(|(was, now)| !now.is_altered(was))
        };
        !self.changes.is_empty() && self.changes.iter().all(is_moved) && self.values.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
            && self.heaps.is_empty()
            && self.values.is_empty()
            && self.said.is_empty()
    }
}

/// VASSAL's undo goes back through all that it has logged, so to undo an undo does that again.
pub fn mark_the_undone(steps: &mut [Step]) {
    let (mut passed, mut behind) = (Vec::new(), 0_usize);
    for at in 0..steps.len() {
        if steps[at].is_an_undo {
            let first = behind.checked_sub(1).and_then(|last| passed[last]);
            first.into_iter().for_each(|it: usize| steps[it].is_undone ^= true);
            behind = behind.saturating_sub(1);
            passed.push(first);
        } else if !steps[at].is_empty() || steps[at].is_ours {
            passed.push(Some(at));
            behind = passed.len();
        }
    }
}

impl Game {
    /// Those after the first `done`. Whatever an undo fails to put back goes with the next step.
    pub fn standing(&self, done: usize) -> Vec<Step> {
        let (mut all, mut sum, mut places) = (Vec::new(), Step::default(), HashMap::new());
        for (at, step) in self.steps.iter().enumerate().skip(done) {
            for change in &step.changes {
                let place = *places.entry(&change.id).or_insert(sum.changes.len());
                match sum.changes.get_mut(place) {
                    Some(earlier) => earlier.now.clone_from(&change.now),
                    None => sum.changes.push(change.clone()),
                }
            }
            for (name, both) in &step.values {
                sum.values.entry(name.clone()).or_insert(both.clone())[1].clone_from(&both[1]);
            }
            let stands = !step.is_an_undo && !step.is_undone;
            if stands {
                let Step { changes, values, .. } = sum;
                sum = Step { changes, values, ..step.clone() };
            } else if at + 1 < self.steps.len() {
                continue;
            }
            (sum.number, sum.print) = (step.number, step.print.clone());
            sum.changes.retain(Change::is_real);
            sum.values.retain(|_, [was, now]| was != now);
            places.clear();
            all.extend(Some(std::mem::take(&mut sum)).filter(|it| !it.is_empty()));
        }
        all
    }
}

//! The play that still stands, kept so that a takeback can rewind it.

use pbem_ruleset::{Chance, Outlook, SeatId, Story, Waiting, advice};
use serde::{Deserialize, Serialize};

use super::position::{Change, Position};
use super::{Game, Remark, Viewer};
use crate::{Hint, Refusal};

/// Each one replays the game, so a log of nothing else could stall a verifier.
const MOST_TAKEBACKS: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct History {
    pub changes: Vec<Change>,
    marks: Vec<Mark>,
    takebacks: usize,
}

/// An event after which nothing was half done, so that play can return there.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Mark {
    seq: usize,
    mover: SeatId,
    changes: usize,
}

impl History {
    pub fn mark(&mut self, seq: usize, mover: SeatId) {
        self.marks.push(Mark { seq, mover, changes: self.changes.len() });
    }

    /// The place among the marks of a takeback's `to`.
    pub fn find(&self, to: usize) -> Result<usize, Refusal> {
        if self.takebacks >= MOST_TAKEBACKS {
            return Err(Refusal::new("a game has at most 100 takebacks"));
        }
        self.marks.binary_search_by_key(&to, |mark| mark.seq).map_err(|later| {
            let reason = format!("play cannot return to just after event {to}");
            match self.marks.get(later.saturating_sub(1)) {
                Some(near) => Refusal::new(reason).hint(format!(
                    "It must be a point that still stands, with no ask or offer open, such as event {}.",
                    near.seq
                )),
                None => Refusal::new(reason),
            }
        })
    }
}

impl Game {
    /// The event just before the last turn that `seat` finished, or the nearest earlier one from
    /// which play could go on.
    pub(crate) fn before_last_turn(&self, seat: SeatId) -> Option<usize> {
        let turns = self.history.marks.chunk_by(|a, b| a.mover == b.mover && a.seq + 1 == b.seq);
        let mut starts = turns.rev().skip(1).map(|turn| turn[0]);
        let start = starts.find(|start| start.mover == seat)?.seq;
        self.playable_up_to(start).or(Some(start))
    }

    /// Refuses a takeback that would leave nobody a legal move. Only a writer asks this: a log
    /// that has such a takeback is sound.
    pub(crate) fn check_takeback(&self, to: usize) -> Result<(), Refusal> {
        let refusal = match self.history.find(to) {
            Ok(_) if self.is_playable_after(to) => return Ok(()),
            Ok(_) => Refusal::new(format!(
                "play could not go on from just after event {to}, where an order is half given"
            )),
            Err(refusal) => refusal,
        };
        Err(match self.playable_up_to(to) {
            Some(near) => refusal.hint(advice!(
                "The nearest earlier point is ",
                Hint::To.with(format!("{near}")),
                "."
            )),
            None => refusal,
        })
    }

    /// Each try replays the game, so only the nearest few points are tried.
    fn playable_up_to(&self, last: usize) -> Option<usize> {
        let points = self.history.marks.iter().rev().map(|mark| mark.seq);
        points.filter(|&seq| seq <= last).take(10).find(|&seq| self.is_playable_after(seq))
    }

    fn is_playable_after(&self, to: usize) -> bool {
        let (mut game, story) = (self.clone(), &mut Story::untold());
        if game.take_back(to, story).is_err() || game.feed_public_secrets(story).is_err() {
            return false;
        }
        let rules = &game.position.rules;
        if !matches!(rules.waiting(), Waiting::Orders { .. } | Waiting::Seal { .. }) {
            return true;
        }
        let secrets = game.known_secrets(&Viewer::default());
        let outlook = Outlook::from(secrets.clone());
        let is_legal =
            |order: &String| rules.plan(order, &outlook, &mut Chance::new([0; 32])).is_ok();
        let usual = rules.closing_orders(&secrets, &mut Chance::new([0; 32]));
        // The rules have no usual orders only where the player has some to choose from.
        usual.map_or(true, |orders| orders.first().is_some_and(is_legal))
            || rules.choices(None, &outlook).iter().flatten().any(|choice| is_legal(&choice.order))
    }

    /// Rewinds the table, and gives the seat that had the move then.
    pub(super) fn take_back(&mut self, to: usize, story: &mut Story) -> Result<SeatId, Refusal> {
        let place = self.history.find(to)?;
        let History { changes, marks, takebacks } = &mut self.history;
        let mark = marks[place];
        marks.truncate(place + 1);
        changes.truncate(mark.changes);
        *takebacks += 1;
        self.seals.void_rolls_after(to);
        self.position = Position::clone(&self.fresh);
        for change in changes {
            self.position.take(change, &self.seals, &mut Story::untold())?;
        }
        story.tell(|| format!("Play returns to just after event {to}. Later dice are void; what was revealed stays known."));
        self.remarks.push(Remark::Takeback { at: self.events, to });
        self.take_back_cards(to, story);
        Ok(mark.mover)
    }
}

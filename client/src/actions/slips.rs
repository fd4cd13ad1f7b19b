//! Signing slips out of turn, and holding other people's until they are carried.

use pbem_core::{Advice, Kind, Slip, Turn, advice};

use super::unpacking::Intake;
use crate::failure::{Failure, Result};
use crate::records::{LockedHome, MyGame};
use crate::views::cards;
use crate::views::status::slip_contents;

/// A seat can sign any number that hold, and only a few are ever needed.
const MOST_HELD_OF_A_SEAT: usize = 20;

impl LockedHome<'_> {
    pub(super) fn sign_slips(&self, mut game: MyGame, turn: Turn) -> Result<MyGame> {
        let slips = turn.sign_slips(self.key()?, self.now());
        if !slips.is_empty() {
            slips.into_iter().try_for_each(|slip| game.hold(slip).map(drop))?;
            (game.record.has_unsent_slip, game.record.last_slip_on) = (true, Some(game.log.head()));
            self.store_slips(&game)?;
        }
        Ok(game)
    }
}

impl MyGame {
    /// Checks a slip and keeps it, in place of any that it revises. Says whether it was new.
    fn hold(&mut self, slip: Slip) -> Result<bool> {
        if self.log.game().has_carried(&slip) || self.record.slips.contains(&slip) {
            return Ok(false);
        }
        self.log.check_slip(&slip)?;
        let theirs: Vec<_> = self.slips().filter(|held| held.by == slip.by).collect();
        if let Some(first) = theirs.iter().find_map(|held| held.joiner()) {
            return match slip.joiner() == Some(first) {
                true => Ok(false),
                false => Err(Failure::new(format!(
                    "another key ({}) answered first for the seat {}",
                    first.words(),
                    slip.by
                ))),
            };
        }
        let is_revised =
            slip.orders().is_some() && theirs.iter().any(|held| held.orders() >= slip.orders());
        if is_revised || theirs.len() >= MOST_HELD_OF_A_SEAT {
            return Ok(false);
        }
        self.record
            .slips
            .retain(|held| held.by != slip.by || held.orders().and(slip.orders()).is_none());
        self.record.slips.push(slip);
        Ok(true)
    }

    /// Lets go of the slips that are in the log or never can be, and tells of the player's own that are lost.
    pub(super) fn sift_slips(&mut self) -> Vec<Advice> {
        let (mut lost, pending) = (Vec::new(), Vec::from_iter(self.slips().cloned()));
        self.record.slips.clear();
        for slip in pending {
            match self.log.check_slip(&slip) {
                Ok(()) => self.record.slips.push(slip),
                Err(why) if slip.by == self.record.seat && slip.is(Kind::Seal) => lost.push(
                    advice!(format!(
                        "Your {} came too late, and the game has gone on without.",
                        slip_contents(&slip)
                    ))
                    .with_details(format!("The slip was left out: {why}.")),
                ),
                Err(_) if slip.by == self.record.seat => {
                    lost.extend(cards::dropped_unlock(self.log.game(), &slip).map(Advice::from))
                }
                Err(_) => {}
            }
        }
        lost
    }
}

impl Intake<'_> {
    /// Holds the slips that came with some logs. Says whether any was new.
    pub(super) fn take_slips(&mut self, game: &mut MyGame, slips: Vec<Enclosed>) -> bool {
        game.sift_slips().into_iter().for_each(|note| self.received.note(note));
        let mut is_any = false;
        for (label, slip) in slips {
            let is_genuine = slip.as_ref().is_ok_and(|slip| game.log.game().is_genuine(slip));
            match (slip.map_err(Failure::from).and_then(|slip| game.hold(slip)), label) {
                (Ok(is_new), _) => is_any |= is_new,
                // One that came too late is nobody's fault.
                (Err(Failure { reason, .. }), Some(label)) if is_genuine => {
                    let late = advice!(format!(
                        "What was sent out of turn in {label} can no longer be used."
                    ));
                    self.received
                        .note(late.with_details(format!("Its slip cannot be carried: {reason}.")))
                }
                (Err(why), Some(label)) => {
                    let unusable =
                        Failure::new("what was sent out of turn cannot be used").about(label);
                    let again = "This accuses nobody. Ask for it again.";
                    self.received.fail(unusable.hint(again).details(why.reason))
                }
                (Err(_), None) => {}
            }
        }
        is_any
    }
}

/// A slip as it was read, under its file's label if the player named that.
type Enclosed = (Option<String>, std::result::Result<Slip, pbem_core::Refusal>);

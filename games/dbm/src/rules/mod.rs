//! What replay runs: whether an act is legal, and what follows from it.
//!
//! `sequence` runs the game from one decision to the next, and `act` plays the decisions. Each
//! chapter of the rules has a file or a folder.

pub mod act;
pub mod combat;
pub mod contact;
mod duty;
mod field;
mod hidden;
mod magister;
pub mod morale;
pub mod movement;
mod response;
pub mod score;
mod seats;
mod sequence;
pub mod standing;
pub mod telling;

use std::sync::Arc;

use pbem_ruleset::{Clock, Dice, Outcome, Refusal, SeatId, Secret, Setup, Story, Waiting};
use serde::de::Error;
use serde_json::Value;

use self::act::Act;
use crate::scenario::{Scenario, Side};
use crate::state::{Battle, Index, Phase, State};

impl Battle {
    pub fn new(setup: &Setup) -> Result<Self, Refusal> {
        let scenario = Arc::new(Scenario::new(setup)?);
        let state = State::new(&scenario);
        Ok(Self::from_state(scenario, state))
    }

    pub fn from_state(scenario: Arc<Scenario>, state: State) -> Self {
        let mut battle = Self { index: Index::new(&scenario), scenario, state, declared: None };
        for id in 0..battle.scenario.roll.len() {
            battle.put(id, battle.place(id));
        }
        battle
    }
}

impl pbem_ruleset::Rules for Battle {
    fn waiting(&self) -> Waiting {
        let seat = self.seat();
        let seal = |label| Waiting::Seal { seat, label, blocks: 1 };
        let sealing = self.state.sealing.and_then(|tribe| self.counter_to_seal(tribe));
        match (self.state.phase, sealing, self.counter_to_reveal()) {
            (Phase::Over, ..) => Waiting::Nothing,
            (Phase::SealObjective, ..) => seal(score::OBJECTIVE.to_owned()),
            (_, Some(counter), _) => seal(self.counter_label(counter)),
            _ if self.state.queue.is_empty() => Waiting::Dice { seat, answerer: self.answerer() },
            (Phase::Bound(Side::Barbarians), _, Some(counter)) => {
                Waiting::Reveal { seat, label: self.counter_label(counter) }
            }
            _ => Waiting::Orders { seat },
        }
    }

    fn act(&mut self, _: SeatId, order: &Value, story: &mut Story) -> Result<(), Refusal> {
        self.perform(&Act::read(order)?, story)
    }

    fn sealed(&mut self, story: &mut Story) {
        self.note_seal(story);
    }

    fn resolve(&mut self, dice: &mut Dice, story: &mut Story) {
        self.throw_dice(dice, story);
    }

    fn reveal(&mut self, label: &str, secret: &Secret, story: &mut Story) -> Result<(), Refusal> {
        match label {
            score::OBJECTIVE => self.reveal_objective(secret, story),
            _ => self.reveal_counter(label, secret, story),
        }
    }

    fn stop(&mut self) {
        self.state.phase = Phase::Over;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.result()
    }

    fn clock(&self) -> Option<Clock> {
        let phase = match self.state.phase {
            Phase::SealObjective | Phase::RollObjective => "Before set-up".to_owned(),
            Phase::SetUp(side) => format!("{} set-up", side.adjective()),
            Phase::Bound(side) => format!("{} bound", side.adjective()),
            Phase::Over => "Game over".to_owned(),
        };
        Some(Clock { turn: self.state.turn, phase })
    }

    fn save(&self) -> Value {
        serde_json::to_value(&self.state).expect("the state is plain data")
    }

    fn restore(&mut self, saved: Value) -> Result<(), serde_json::Error> {
        let state: State = serde_json::from_value(saved)?;
        if !state.fits(&self.scenario) {
            return Err(serde_json::Error::custom("the saved state is of another game"));
        }
        *self = Self::from_state(self.scenario.clone(), state);
        Ok(())
    }

    #[cfg(test)]
    fn check_position(&self) -> Result<(), String> {
        crate::tests::check_position(self)
    }

    #[cfg(test)]
    fn tally(&self) -> Vec<(String, u32)> {
        crate::tests::tally(self)
    }
}

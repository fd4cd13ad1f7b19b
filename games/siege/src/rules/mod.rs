//! What replay runs: whether an act is legal, and what follows from it.
//!
//! `sequence` runs the game from one decision to the next, and `act` plays the decisions. Each
//! chapter of the rules has a file or a folder.

pub mod act;
pub mod combat;
mod control;
mod field;
mod morale;
pub mod movement;
mod reserves;
pub mod secrets;
mod sequence;
mod setup;
mod telling;
pub mod wording;

use std::sync::Arc;

use pbem_ruleset::data::read_exact;
use pbem_ruleset::{Clock, Dice, Outcome, Refusal, SeatId, Secret, Setup, Story, Waiting};
use serde::de::Error;
use serde_json::Value;

use self::secrets::ARTILLERY;
use crate::scenario::{Scenario, Side};
use crate::state::{Atlas, Index, Need, Siege, State, Task};

impl Siege {
    pub fn start(setup: &Setup) -> Result<Self, Refusal> {
        let seat = |side: Side| {
            let mut players = setup.players.iter();
            players.find(|player| player.side == side.name() && player.commands.is_empty())
        };
        let (Some(roman), Some(judean), 2) =
            (seat(Side::Romans), seat(Side::Judeans), setup.players.len())
        else {
            return Err(two_players());
        };
        let scenario = Scenario::load(setup.scenario, setup.revision)?;
        Ok(Self::new(Arc::new(scenario), [roman.seat, judean.seat]))
    }

    pub fn new(scenario: Arc<Scenario>, seats: [SeatId; 2]) -> Self {
        let state = State::new(&scenario);
        let index = Index::new(&scenario, &state);
        let mut game = Self { scenario, seats, state, index, atlas: Atlas::default() };
        game.proceed(None, &mut Story::untold());
        game
    }

    /// The side whose decision, seal or ask is awaited.
    pub fn awaited(&self) -> Side {
        match self.state.need {
            Need::Orders(side) | Need::Seal(side) | Need::Reveal(side) => side,
            Need::Dice | Need::Nothing => self.state.last_to_decide,
        }
    }

    /// The awaited seal or reveal has been made.
    pub fn secret_done(&mut self, story: &mut Story) {
        self.state.last_to_decide = self.awaited();
        self.state.agenda.pop_front();
        self.proceed(None, story);
    }

    pub fn formation_sealed_as(&self, label: &str) -> Option<usize> {
        self.state.sealed_arrivals.keys().copied().find(|&at| self.arrival_label(at) == label)
    }

    /// Adds to the playouts' tally.
    pub fn count(&mut self, _what: &str) {
        #[cfg(test)]
        {
            *self.state.tally.entry(_what.to_owned()).or_default() += 1;
        }
    }
}

impl pbem_ruleset::Rules for Siege {
    fn waiting(&self) -> Waiting {
        let seat = self.seats[self.awaited() as usize];
        let (label, blocks) = match self.task() {
            Some(Task::SealArrival(at) | Task::RevealArrival(at)) => (self.arrival_label(*at), 1),
            Some(Task::SealArtillery) => (ARTILLERY.to_owned(), self.artillery_blocks()),
            _ => (ARTILLERY.to_owned(), 0),
        };
        match self.state.need {
            Need::Orders(_) => Waiting::Orders { seat },
            Need::Dice => {
                Waiting::Dice { seat, answerer: self.seats[self.awaited().enemy() as usize] }
            }
            Need::Seal(_) => Waiting::Seal { seat, label, blocks },
            Need::Reveal(_) => Waiting::Reveal { seat, label },
            Need::Nothing => Waiting::Nothing,
        }
    }

    fn act(&mut self, _: SeatId, order: &Value, story: &mut Story) -> Result<(), Refusal> {
        self.play(&read_exact("the order", order)?, story)
    }

    fn sealed(&mut self, story: &mut Story) {
        self.secret_done(story);
    }

    fn resolve(&mut self, dice: &mut Dice, story: &mut Story) {
        self.proceed(Some(dice), story);
    }

    fn reveal(&mut self, label: &str, secret: &Secret, story: &mut Story) -> Result<(), Refusal> {
        match self.formation_sealed_as(label) {
            Some(formation) => self.reveal_arrival(formation, &secret.value, story)?,
            None => self.reveal_artillery(&secret.value, story)?,
        }
        if matches!(self.state.need, Need::Reveal(_)) {
            self.secret_done(story);
        }
        Ok(())
    }

    fn stop(&mut self) {
        self.state.agenda.clear();
        self.state.need = Need::Nothing;
        let result = self.result(true).filter(|_| self.state.turn > 0);
        let unplayed = || (None, "Play stopped before the first turn.".to_owned());
        self.state.result.get_or_insert(result.unwrap_or_else(unplayed));
    }

    fn outcome(&self) -> Option<Outcome> {
        let (winner, text) = self.state.result.clone()?;
        Some(Outcome { winner: winner.map(|side| side.name().to_owned()), text })
    }

    fn clock(&self) -> Option<Clock> {
        Some(Clock { turn: self.state.turn.into(), phase: self.stage() })
    }

    fn save(&self) -> Value {
        serde_json::to_value(&self.state).expect("the state is plain data")
    }

    fn restore(&mut self, saved: Value) -> Result<(), serde_json::Error> {
        let state: State = serde_json::from_value(saved)?;
        if (state.units.len(), state.released.len())
            != (self.state.units.len(), self.state.released.len())
        {
            return Err(serde_json::Error::custom("it was saved from another scenario"));
        }
        self.index = Index::new(&self.scenario, &state);
        self.state = state;
        Ok(())
    }

    #[cfg(test)]
    fn check_position(&self) -> Result<(), String> {
        crate::tests::check_position(self)
    }

    #[cfg(test)]
    fn tally(&self) -> Vec<(String, u32)> {
        let result = self
            .state
            .result
            .iter()
            .filter_map(|(_, text)| Some((text.split_once(':')?.0.to_owned(), 1)));
        self.state.tally.clone().into_iter().chain(result).collect()
    }
}

pub fn two_players() -> Refusal {
    Refusal::new("this scenario is for two players")
        .hint("one takes the side `romans` and the other `judeans`, with no commands")
}

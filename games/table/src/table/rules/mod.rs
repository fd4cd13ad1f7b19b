//! The acts at the table, and who may make them.

mod acts;
mod blocks;

use std::sync::Arc;

use pbem_ruleset::rolls::{Handful, Roll};
use pbem_ruleset::{Line, Refusal, Rules, SeatId, Secret, Setup, Story, Waiting, data};
use serde_json::{Value, json};

pub use self::acts::Act;
use crate::open::{self, OpenTable};
use crate::table::scenario::{Scenario, Start, check_text};
use crate::table::state::{Look, Owed, Position, Table};

/// Any piece's seal fits in these.
const SEAL_BLOCKS: usize = 2;

impl Table {
    pub fn start(setup: &Setup) -> Result<Self, Refusal> {
        let scenario = Arc::new(Scenario::read(setup.scenario)?);
        let mut table = Self {
            scenario: scenario.clone(),
            players: setup.players.as_slice().into(),
            open: OpenTable::start(setup)?,
            has_decks: !open::read_decks(setup.scenario)?.is_empty(),
            layout: Arc::default(),
            now: Position::default(),
        };
        for (number, start) in (1..).zip(&scenario.pieces) {
            table.set_up(start).map_err(|it| it.about(format!("piece {number}")))?;
        }
        Ok(table)
    }

    fn set_up(
        &mut self,
        Start { counter, map, at, faces, facing, label }: &Start,
    ) -> Result<(), Refusal> {
        let usual = self.new_look(self.scenario.number(counter)?);
        let look = Look { faces: faces.clone().unwrap_or(usual.faces), facing: *facing, ..usual };
        self.check_look(&look).and(check_text(label))?;
        self.add(look, self.scenario.spot(map, at)?, label.clone()).map(drop)
    }
}

impl Rules for Table {
    fn waiting(&self) -> Waiting {
        let seat = self.now.last_by;
        match self.now.owed.front().cloned() {
            None => Waiting::Anything,
            Some(Owed::Seal(label)) => Waiting::Seal { seat, label, blocks: SEAL_BLOCKS },
            Some(Owed::Reveal(label)) => Waiting::Reveal { seat, label },
        }
    }

    fn has_pieces(&self) -> bool {
        true
    }

    fn act(&mut self, by: SeatId, act: &Value, story: &mut Story) -> Result<(), Refusal> {
        self.play(by, data::read_exact("the act", act)?, story)
    }

    fn sealed(&mut self, _: &mut Story) {
        self.now.owed.pop_front();
    }

    fn reveal(&mut self, label: &str, secret: &Secret, story: &mut Story) -> Result<(), Refusal> {
        self.now.owed.pop_front();
        self.open_seal(label, &secret.value, story)
    }

    fn stop(&mut self) {
        self.now.owed.clear();
    }

    fn check_rolls(&self, rolls: &[Roll]) -> Result<(), Refusal> {
        self.open.check_rolls(rolls)
    }

    fn tell_roll(&self, handful: &Handful) -> Line {
        self.open.tell_roll(handful)
    }

    fn rolled(&mut self, roll: &Roll) {
        self.open.rolled(roll);
    }

    fn save(&self) -> Value {
        // As text, which is read in a fraction of the time that a tree of values takes.
        json!([self.open.save(), serde_json::to_string(&self.now).unwrap_or_default()])
    }

    fn restore(&mut self, saved: Value) -> Result<(), serde_json::Error> {
        let (open, now): (Value, String) = serde_json::from_value(saved)?;
        self.now = serde_json::from_str(&now)?;
        self.open.restore(open)
    }
}

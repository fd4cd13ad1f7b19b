//! The acts at the table, and who may make them.

mod acts;
mod blocks;
mod cards;
mod commands;
mod cups;
mod pieces;
mod records;

use std::sync::Arc;

use pbem_ruleset::deck::CardNews;
use pbem_ruleset::rolls::{Handful, Roll};
use pbem_ruleset::{Line, Refusal, Rules, SeatId, Secret, Setup, Story, Waiting, data};
use serde_json::{Value, json};

pub use self::acts::{Act, CardChange};
pub use self::commands::LONGEST_REPORT;
pub use self::pieces::MOST_AT_ONCE;
use crate::open::{self, OpenTable};
use crate::table::scenario::{CounterId, Scenario, Start, check_text, values};
use crate::table::state::{Look, Owed, Piece, Position, Table, check_facing};

impl Table {
    pub fn start(setup: &Setup) -> Result<Self, Refusal> {
        let (scenario, decks) =
            (Arc::new(Scenario::read(setup.scenario)?), open::read_decks(setup.scenario)?);
        let mut table = Self {
            scenario: scenario.clone(),
            revision: setup.revision,
            players: setup.players.as_slice().into(),
            open: OpenTable::start(setup)?,
            has_decks: !decks.is_empty(),
            card_names: decks.values().flat_map(|deck| &deck.cards).cloned().collect(),
            layout: Arc::default(),
            now: Position::default(),
        };
        if scenario.needs_revision_2() {
            table.check_revision_2("such scenarios")?;
        }
        for (number, start) in (1..).zip(&scenario.pieces) {
            table.set_up(start).map_err(|it| it.about(format!("piece {number}")))?;
        }
        if table.revision > 1 {
            table.set_up_cards(&decks)?;
        }
        Ok(table)
    }

    fn set_up(&mut self, start: &Start) -> Result<(), Refusal> {
        let Start { counter, map, at, faces, facing, label, values, tag, cup } = start;
        let number = self.scenario.number(counter)?;
        let counter = self.scenario.counter(number);
        let faces = faces.clone().unwrap_or_else(|| counter.first_faces());
        check_facing(*facing).and(counter.check_faces(&faces))?;
        check_text(label)
            .and(check_text(tag))
            .and(values::check(values, values::MOST_OF_A_PIECE))?;
        cup.iter().try_for_each(|cup| self.check_cup(cup))?;
        let look = Look { counter: CounterId::Listed(number), faces, facing: *facing };
        let mut piece = Piece::new(look, self.scenario.spot(map, at)?);
        values::change(&mut piece.values, &counter.values, values);
        self.add(Piece { label: label.clone(), tag: tag.clone(), cup: cup.clone(), ..piece })
            .map(drop)
    }
}

impl Rules for Table {
    fn waiting(&self) -> Waiting {
        let seat = self.now.last_by;
        match self.now.owed.front().cloned() {
            None => Waiting::Anything,
            Some(Owed::Seal(label)) => {
                Waiting::Seal { seat, label, blocks: self.scenario.seal_size() }
            }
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
        self.open.check_rolls(&self.check_piece_draws(rolls)?)
    }

    fn tell_roll(&self, handful: &Handful) -> Line {
        self.tell_draw(handful).unwrap_or_else(|| self.open.tell_roll(handful))
    }

    fn rolled(&mut self, roll: &Roll) {
        self.open.rolled(roll);
        self.take_drawn(roll);
    }

    fn cards_moved(&mut self, news: &CardNews, story: &mut Story) {
        self.hear_of_cards(news, story);
    }

    fn card_name(&self, face: usize) -> Option<String> {
        self.token_name(face)
    }

    fn role(&self, side: &str) -> Option<(&str, &str)> {
        self.now.roles.get(side).map(|(role, bid)| (&**role, &**bid))
    }

    fn save(&self) -> Value {
        // As text, which is read in a fraction of the time that a tree of values takes.
        json!([self.open.save(), serde_json::to_string(&self.now).unwrap_or_default()])
    }

    fn restore(&mut self, saved: Value) -> Result<(), serde_json::Error> {
        let (open, now): (Value, String) = serde_json::from_value(saved)?;
        self.now = serde_json::from_str(&now)?;
        for (name, table) in &self.now.tables {
            let added = Arc::make_mut(&mut self.open.scenario).add_table(name, table);
            added.map_err(serde::de::Error::custom)?;
        }
        self.open.restore(open)
    }
}

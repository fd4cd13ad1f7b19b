//! The table: maps, pieces and cards for any game, with the open table's dice. It enforces only
//! who may see and touch what.

mod orders;
mod rules;
mod scenario;
mod scene;
mod state;

use serde_json::Value;

use self::scenario::Scenario;
use self::state::Table;
use crate::Refusal;
use crate::ruleset::pointing::{Aim, Hand, Handling, Pointer};
use crate::ruleset::tabletop::{Outlook, Tabletop};
use crate::ruleset::{Bot, Chance, Choice, OrderError, Planned, Rulebook, SeatId, Shipped, Story};
use crate::scene::Scene;

pub(crate) const RULEBOOK: Rulebook = Rulebook {
    is_enforced: false,
    decks: Some(super::open::read_decks),
    pictures: scenario::pictures,
    sides: |data, players| {
        Ok(Scenario::read(data)?.sides.iter().cycle().take(players).cloned().collect())
    },
    read_file: scenario::read_file,
    shipped: &[Shipped {
        name: "mill-ford",
        text: include_str!("scenario/mill-ford.toml"),
        hashes: &[
            "cf7c5be01a97608968ad7d1a2fd8db7eb8ad277e5f4d10e98211219a7f6e1540",
            "c2006bc2e81d4633db48365cab17bbfdaf2b2a8e4531dfad1bec76a0526a7fd2",
        ],
    }],
    ..Rulebook::new("table", 1, |setup| Ok(Box::new(Table::start(setup)?)))
};

impl Tabletop for Table {
    fn act_by(&mut self, by: SeatId, act: &Value, story: &mut Story) -> Result<(), Refusal> {
        self.play(by, crate::data::read_exact("the act", act)?, story)
    }

    fn plan_for(
        &self,
        by: SeatId,
        order: &str,
        outlook: &Outlook,
        chance: &mut Chance,
    ) -> Result<Vec<Planned>, OrderError> {
        self.player(by, outlook).plan(order, chance)
    }

    fn choices_for(
        &self,
        by: SeatId,
        about: Option<&str>,
        outlook: &Outlook,
    ) -> Result<Vec<Choice>, OrderError> {
        self.player(by, outlook).choices(about)
    }

    fn handle_for(
        &self,
        by: SeatId,
        hand: &Hand,
        outlook: &Outlook,
    ) -> Result<Handling, OrderError> {
        Ok(self.player(by, outlook).handle(hand))
    }

    fn point_for(
        &self,
        by: SeatId,
        hand: &Hand,
        pointer: &Pointer,
        outlook: &Outlook,
    ) -> Result<Aim, OrderError> {
        Ok(self.player(by, outlook).point(hand, pointer)?)
    }

    fn scene_for(&self, outlook: &Outlook) -> Scene {
        self.picture(outlook)
    }
}

/// A bot needs rules to play by.
impl Bot for Table {}

//! Two players of a module, with no files between them.

use std::sync::Arc;

use pbem_client::host::Memory;
use pbem_client::records::{Home, modules};
use pbem_core::{
    CardOrder, Chance, Hex, Invitation, Invited, Key, Log, Player, Refusal, Scenario, Turn,
};
use pbem_table::table::Values;
use pbem_table::table::stage::{self, Thing, Unit};
use serde_json::Value;

pub const SEATS: [&str; 2] = ["ann", "ben"];

#[derive(Clone)]
pub struct Sitting {
    pub log: Log,
    /// The module's hands and private windows.
    pub private: Vec<String>,
    keys: [Key; 2],
    own_copy: Option<pbem_ruleset::OwnCopy>,
}

/// All that a player sees.
pub struct Seen {
    pub things: Vec<Thing>,
    pub values: Values,
    pub maps: Vec<String>,
    /// As `show --json` lists them.
    pub pieces: Vec<Value>,
}

impl Sitting {
    /// Of the set-up with that name, once its decks are shuffled. Ann has the first side. `None` if
    /// the import does not give it.
    pub fn new(files: &[(String, Vec<u8>)], set_up: &str) -> Option<Self> {
        let home = Home::on(Arc::new(Memory::new("ann")));
        let made = modules::import(&home, files).ok()?.scenarios;
        let scenario = Scenario::parse(&made.iter().find(|it| it.name == set_up)?.json).unwrap();
        let (own_copy, keys) =
            (home.kit(&scenario), [1, 2].map(|it| Key::from_seed(Hex([it; 32]))));
        let private = home.catalogue(&scenario).unwrap().private;
        let mut seats = SEATS.map(Invited::new);
        seats[0].card = Some(keys[0].card());
        let log = Invitation::new("", scenario, seats.into()).sign(
            &keys[0],
            0,
            &mut Chance::new([0; 32]),
        );
        let mut sitting = Self { log: log.unwrap(), private, keys, own_copy };
        (0..3).for_each(|_| sitting.play(&[]).unwrap());
        Some(sitting)
    }

    pub fn mover(&self) -> usize {
        SEATS.iter().position(|&it| self.log.game().next() == Some(it)).unwrap()
    }

    /// Whether the seat that has the move plays the side that the module calls so.
    pub fn side_is(&self, side: &str) -> bool {
        self.log.game().seat(SEATS[self.mover()]).unwrap().side == pbem_ruleset::names::slug(side)
    }

    /// The same game, with the move passed to that seat.
    pub fn at(&self, seat: usize) -> Self {
        let mut sitting = self.clone();
        if sitting.mover() != seat {
            sitting.play(&[]).unwrap();
        }
        sitting
    }

    pub fn turn(&self) -> Turn {
        let (seat, key) = (SEATS[self.mover()], &self.keys[self.mover()]);
        let viewer = self.log.game().viewer(seat, Some(key)).having(self.own_copy.clone());
        Turn::begin(
            &self.log,
            Player::new(seat, key.card(), viewer),
            Chance::new(self.log.head().0),
        )
        .unwrap()
    }

    /// A whole turn, in which he unlocks whatever he is asked to.
    pub fn play(&mut self, orders: &[&str]) -> Result<(), Refusal> {
        let mut turn = self.turn();
        if !self.log.game().unlocks_asked(SEATS[self.mover()]).is_empty() {
            turn.cards(CardOrder::Unlock { cards: Vec::new() })?;
        }
        orders.iter().try_for_each(|it| turn.order(it))?;
        turn.say("Over.", Vec::new())?;
        self.log = turn.sign(self.log.clone(), &self.keys[self.mover()], None, 0)?;
        Ok(())
    }

    pub fn seen(&self, turn: &Turn) -> Seen {
        let pieces = turn.game().listed(turn.viewer())["pieces"].as_array().unwrap().clone();
        turn.game().look(turn.viewer(), SEATS[self.mover()], |rules, outlook| {
            let stage = stage::Player::of(rules, outlook).unwrap().stage();
            let maps = stage.scenario.maps.iter().map(|it| it.name.clone()).collect();
            Seen { things: stage.things, values: stage.values, maps, pieces }
        })
    }
}

/// What the module has reported in a turn.
pub fn report(turn: &Turn) -> String {
    Vec::from_iter(turn.lines().iter().filter_map(|it| it.quote.as_deref())).join("\n")
}

/// What an order calls it.
pub fn unit(thing: &Thing) -> String {
    match thing.unit {
        Unit::Piece(id) => format!("p{id}"),
        Unit::Card(number) => format!("c{number}"),
        Unit::New => unreachable!("nothing on the table is"),
    }
}

//! What lies on the table.

mod cards;
mod layout;
mod seen;
mod tray;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, OnceLock};

use pbem_ruleset::{Hash, Player, Refusal, SeatId, data, prose};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::cards::{Cards, LaidCard};
pub use self::layout::{Heap, Layout, PILES, Region, card_unit, hand_window, pile_unit};
pub use self::seen::{Seen, Showing};
use crate::open::OpenTable;
use crate::table::scenario::{
    CounterId, Definition, MOST_FACES, MOST_LAYERS, Scenario, Spot, Values, check_text, values,
};

/// A piece's number, from 1. None is used twice.
pub type Id = usize;

#[derive(Clone)]
pub struct Table {
    pub scenario: Arc<Scenario>,
    pub revision: i64,
    pub players: Arc<[Player]>,
    /// The dice, tables and cups of chits.
    pub open: OpenTable,
    pub has_decks: bool,
    /// By face.
    pub card_names: Arc<[String]>,
    pub layout: Arc<OnceLock<Layout>>,
    pub now: Position,
}

pub fn is_default<T: Default + PartialEq>(it: &T) -> bool {
    *it == T::default()
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Position {
    pub pieces: BTreeMap<Id, Arc<Piece>>,
    /// Those with a seal that is not yet revealed, even if they have left the table.
    pub blocks: BTreeMap<Id, Block>,
    /// The pieces that were concealed together, and that no reveal has yet accounted for.
    pub pools: Vec<BTreeMap<Id, Arc<Piece>>>,
    pub last_id: Id,
    /// Rises with each piece that is put down, which then lies on top.
    pub height: u64,
    /// The seals or reveals that the last act calls for.
    pub owed: VecDeque<Owed>,
    pub last_by: SeatId,
    /// For each seat, the way that each piece went in its last turn.
    pub trails: BTreeMap<SeatId, BTreeMap<Id, Vec<Spot>>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defined: BTreeMap<Hash, Definition>,
    /// The tables of results that have been added in play.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tables: BTreeMap<String, Arc<Value>>,
    /// Where they differ from the scenario's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Values,
    /// For each side that has taken a role, that and its bid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roles: BTreeMap<String, (String, String)>,
    /// The last of the turn marks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cards: Cards,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    pub counter: CounterId,
    pub faces: Vec<u8>,
    pub facing: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub look: Look,
    pub spot: Spot,
    pub label: String,
    pub height: u64,
    /// Where they differ from its counter's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Values,
    /// What another program knows it by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: String,
    /// What its seal called it, for want of its definition.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The cup that it is in. Its spot is then where it will come out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cup: Option<String>,
    /// Whether a token stands for it there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_tied: bool,
}

impl Piece {
    pub fn new(look: Look, spot: Spot) -> Self {
        let (label, height, values, tag, name, cup, is_tied) = Default::default();
        Self { look, spot, label, height, values, tag, name, cup, is_tied }
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub side: String,
    /// The counter whose back it shows.
    pub back: Option<CounterId>,
    /// `None` if it is wholly hidden.
    pub spot: Option<Spot>,
    /// Only in revision 1, where it is public.
    pub label: String,
    pub height: u64,
    pub is_removed: bool,
    /// How many it has had, the last of which holds, and how many of them are revealed.
    pub seals: usize,
    pub revealed: usize,
    /// `None` if it came from the tray.
    pub pool: Option<usize>,
    /// The counter that its revealed seals have shown it to be.
    pub proved: Option<CounterId>,
    /// From revision 2, those of its seals that were made while it was hidden.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden_in: BTreeSet<usize>,
    /// For a seal with which it went out of sight or came into it, where that was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stood: BTreeMap<usize, Spot>,
}

/// What a block's seal holds, which is all that a piece is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sealed {
    pub look: Look,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Spot>,
    /// In its first seal, the piece that it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Id>,
    /// With a counter that goes by its hash, since that may never be defined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Values,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Owed {
    Seal(String),
    Reveal(String),
}

pub fn seal_label(id: Id, number: usize) -> String {
    format!("p{id}/{number}")
}

/// "A, B and C", or "A, B and 7 more".
pub fn some_of(names: Vec<String>) -> String {
    const MOST_NAMED: usize = 6;
    match names.len() {
        0..=MOST_NAMED => prose::list(names),
        all => format!("{} and {} more", names[..MOST_NAMED - 1].join(", "), all + 1 - MOST_NAMED),
    }
}

/// All that can be asked of faces whose counter is not known.
pub fn check_any_faces(faces: &[u8]) -> Result<(), Refusal> {
    data::within("the number of layers", faces.len(), 1..=MOST_LAYERS)?;
    faces.iter().try_for_each(|&face| data::within("a face", face.into(), 1..=MOST_FACES))
}

pub fn check_facing(facing: i32) -> Result<(), Refusal> {
    data::within("a facing", facing, 0..=359)
}

impl Table {
    /// Whoever is no player is the referee.
    pub fn side_of(&self, seat: SeatId) -> &str {
        self.players.iter().find(|it| it.seat == seat).map_or("referee", |it| &it.side)
    }

    /// The scenario's side that a side plays.
    pub fn role_of<'a>(&'a self, side: &'a str) -> &'a str {
        self.now.roles.get(side).map_or(side, |(role, _)| role)
    }

    pub fn name_of(&self, seat: SeatId) -> &str {
        self.players.iter().find(|it| it.seat == seat).map_or("the referee", |it| &it.name)
    }

    pub fn value(&self, name: &str) -> &str {
        self.now.values.get(name).or(self.scenario.values.get(name)).map_or("", String::as_str)
    }

    /// The scenario's, with those that have changed in their place.
    pub fn values(&self) -> Values {
        self.scenario.values.clone().into_iter().chain(self.now.values.clone()).collect()
    }

    pub fn check_revision_2(&self, what: &str) -> Result<(), Refusal> {
        match self.revision {
            1 => Err(Refusal::new(format!("this game is at the first table, which has no {what}"))
                .hint("A new game has them.")),
            _ => Ok(()),
        }
    }

    /// A seal's value, unless no piece could be like that.
    pub fn read_sealed(&self, value: &Value) -> Result<Sealed, Refusal> {
        let sealed: Sealed = data::read_exact("the sealed piece", value)?;
        let Sealed { look, at, name, label, values, tag, .. } = &sealed;
        check_facing(look.facing)?;
        match look.counter {
            CounterId::Listed(number) => {
                self.scenario.check_counter(number)?;
                self.scenario.counter(number).check_faces(&look.faces)?
            }
            CounterId::Defined(_) => check_any_faces(&look.faces)?,
        }
        if name.is_empty() != matches!(look.counter, CounterId::Listed(_)) {
            return Err(Refusal::new(
                "a seal has a `name` if its counter is a hash, and only then",
            ));
        }
        if !(name.is_empty() && label.is_empty() && values.is_empty() && tag.is_empty()) {
            self.check_revision_2("such seals")?;
        }
        [name, label, tag].into_iter().try_for_each(|text| check_text(text))?;
        values::check(values, values::MOST_OF_A_PIECE)?;
        at.map_or(Ok(()), |spot| self.scenario.check_spot(spot)).map(|()| sealed)
    }
}

//! What lies on the table.

mod layout;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};

use pbem_ruleset::{Player, SeatId, Secrets, data, prose};
use serde::{Deserialize, Serialize};

pub use self::layout::{Laid, Layout, Region};
use crate::open::OpenTable;
use crate::table::scenario::{Counter, Scenario, Spot};

/// A piece's number, from 1. None is used twice.
pub type Id = usize;

#[derive(Clone)]
pub struct Table {
    pub scenario: Arc<Scenario>,
    pub players: Arc<[Player]>,
    /// The dice, tables and cups.
    pub open: OpenTable,
    pub has_decks: bool,
    pub layout: Arc<OnceLock<Layout>>,
    pub now: Position,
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
}

/// All that concealing a piece keeps from the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    pub counter: usize,
    pub faces: Vec<u8>,
    pub facing: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub look: Look,
    pub spot: Spot,
    pub label: String,
    pub height: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Block {
    pub side: String,
    /// The counter whose back it shows.
    pub back: Option<usize>,
    /// `None` if it is wholly hidden.
    pub spot: Option<Spot>,
    pub label: String,
    pub height: u64,
    pub is_removed: bool,
    /// How many it has had, the last of which holds, and how many of them are revealed.
    pub seals: usize,
    pub revealed: usize,
    /// `None` if it came from the tray.
    pub pool: Option<usize>,
    /// The counter that its revealed seals have shown it to be.
    pub proved: Option<usize>,
}

/// What a block's seal holds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sealed {
    pub look: Look,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Spot>,
    /// In its first seal, the piece that it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Id>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Owed {
    Seal(String),
    Reveal(String),
}

pub fn seal_label(id: Id, number: usize) -> String {
    format!("p{id}/{number}")
}

/// A piece or a block, as far as one viewer knows it.
#[derive(Clone)]
pub struct Seen<'a> {
    pub id: Id,
    pub look: Option<Look>,
    pub counter: Option<&'a Counter>,
    pub spot: Spot,
    pub label: &'a str,
    pub height: u64,
    pub block: Option<&'a Block>,
}

impl Seen<'_> {
    pub fn unit(&self) -> String {
        format!("p{}", self.id)
    }

    pub fn name(&self) -> String {
        let name = self.counter.map_or_else(|| format!("block p{}", self.id), |it| it.name.clone());
        if self.label.is_empty() { name } else { format!("{name} ({})", self.label) }
    }

    /// Its name, and its face if it has several.
    pub fn title(&self) -> String {
        let face = self.counter.zip(self.look.as_ref()).and_then(|(counter, look)| {
            let layer = &counter.layers[counter.flips()];
            (layer.faces.len() > 1).then(|| layer.face_name(look.faces[counter.flips()]))
        });
        let face =
            face.filter(|face| self.counter.is_some_and(|it| it.name != *face) && face != "blank");
        face.map_or_else(|| self.name(), |face| format!("{}, {face}", self.name()))
    }

    pub fn is_fixed(&self) -> bool {
        self.counter.is_some_and(|it| it.fixed)
    }

    pub fn stacks(&self) -> bool {
        self.counter.is_none_or(|it| !it.fixed && (!it.loose || self.block.is_some()))
    }

    pub fn is_hidden(&self) -> bool {
        self.block.is_some_and(|block| block.spot.is_none())
    }
}

/// "A, B and C", or "A, B and 7 more".
pub fn some_of(names: Vec<String>) -> String {
    const MOST_NAMED: usize = 6;
    match names.len() {
        0..=MOST_NAMED => prose::list(names),
        all => format!("{} and {} more", names[..MOST_NAMED - 1].join(", "), all + 1 - MOST_NAMED),
    }
}

impl Table {
    /// Whoever is no player is the referee.
    pub fn side_of(&self, seat: SeatId) -> &str {
        self.players.iter().find(|it| it.seat == seat).map_or("referee", |it| &it.side)
    }

    pub fn name_of(&self, seat: SeatId) -> &str {
        self.players.iter().find(|it| it.seat == seat).map_or("the referee", |it| &it.name)
    }

    /// A seal's value, unless no piece could be like that.
    pub fn read_sealed(&self, value: &serde_json::Value) -> Result<Sealed, pbem_ruleset::Refusal> {
        let sealed: Sealed = data::read_exact("the sealed piece", value)?;
        self.check_look(&sealed.look)?;
        sealed.at.map_or(Ok(()), |spot| self.scenario.check_spot(spot)).map(|()| sealed)
    }

    pub fn check_look(
        &self,
        Look { counter, faces, facing }: &Look,
    ) -> Result<(), pbem_ruleset::Refusal> {
        self.scenario.check_counter(*counter)?;
        data::within("a facing", *facing, 0..=359)?;
        self.scenario.counter(*counter).check_faces(faces)
    }

    pub fn new_look(&self, counter: usize) -> Look {
        Look { counter, faces: self.scenario.counter(counter).first_faces(), facing: 0 }
    }

    pub fn seen(&self, id: Id, secrets: &Secrets) -> Option<Seen<'_>> {
        let (look, spot, label, height, block) = match self.now.pieces.get(&id) {
            Some(piece) => (Some(piece.look.clone()), piece.spot, &piece.label, piece.height, None),
            None => {
                let block = self.now.blocks.get(&id).filter(|block| !block.is_removed)?;
                let secret = secrets.get(&seal_label(id, block.seals));
                let sealed = secret.and_then(|secret| self.read_sealed(&secret.value).ok());
                let spot = block.spot.or(sealed.as_ref().and_then(|it| it.at))?;
                (sealed.map(|it| it.look), spot, &block.label, block.height, Some(block))
            }
        };
        let counter = look.as_ref().map(|look| self.scenario.counter(look.counter));
        Some(Seen { id, look, counter, spot, label, height, block })
    }

    /// From the bottom up.
    pub fn all_seen(&self, secrets: &Secrets) -> Vec<Seen<'_>> {
        let ids = self.now.pieces.keys().chain(self.now.blocks.keys());
        let mut seen: Vec<_> = ids.filter_map(|&id| self.seen(id, secrets)).collect();
        seen.sort_by_key(|it| it.height);
        seen
    }
}

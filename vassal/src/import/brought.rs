//! The secrets of a saved game, as the home that imported it keeps them. They go nowhere else: each
//! player's program enters only his own.

use std::collections::BTreeMap;

use pbem_table::table::Values;
use serde::{Deserialize, Serialize};

use super::catalogue::{Catalogue, Shelf, unpack};
use crate::files::xml::slug;

/// The table's value that says which saved game a scenario was made from, by what is public in that.
pub const SOURCE: &str = "~vassal";

#[derive(Default, Serialize, Deserialize)]
pub struct Brought {
    pub(crate) owners: Vec<Owner>,
}

/// A player, or a side whose window it was.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Owner {
    /// The table's name for it, if he had one.
    pub side: String,
    pub name: String,
    pub password: String,
    /// From the bottom up.
    pub blocks: Vec<Block>,
    pub cards: Vec<Card>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Block {
    pub slot: String,
    pub tag: String,
    /// As `Ground` spells it.
    pub place: String,
    /// The tag of the open piece that lay on it.
    pub under: String,
    pub is_masked: bool,
    pub is_hidden: bool,
    pub faces: Vec<u8>,
    pub facing: i32,
    pub label: String,
    pub values: Values,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Card {
    pub slot: String,
    /// The scenario's name for it, and the pile that it starts in there.
    pub name: String,
    pub from: String,
    /// The pile that it is to go to, or where it is to be laid. With neither, it stays in the hand.
    pub pile: Option<String>,
    pub place: String,
}

impl Brought {
    /// Of the saved game that this value names, if the home has imported that.
    pub fn kept(shelf: &dyn Shelf, catalogues: &[Catalogue], source: &str) -> Option<Self> {
        let file = catalogues.iter().find_map(|it| it.secrets.get(source))?;
        serde_json::from_str(&unpack(shelf, *file)?).ok()
    }

    fn owners_for(&self, side: &str, seat: &str, password: Option<&str>) -> Vec<&Owner> {
        let is_his = |it: &&Owner| match it.side.is_empty() {
            true => Some(&*it.password) == password || slug(&it.name) == seat,
            false => it.side == side,
        };
        self.owners.iter().filter(is_his).collect()
    }

    /// What VASSAL knew that player by.
    pub fn password(&self, side: &str, seat: &str) -> Option<String> {
        let owners = self.owners_for(side, seat, None).into_iter();
        owners.map(|it| it.password.clone()).find(|it| !it.is_empty())
    }

    /// Whether it is known which are his. If not, only his password can tell.
    pub fn knows(&self, side: &str, seat: &str, password: Option<&str>) -> bool {
        let is_unclaimed = |it: &Owner| it.side.is_empty() && it.blocks.len() + it.cards.len() > 0;
        password.is_some()
            || !self.owners_for(side, seat, None).is_empty()
            || !self.owners.iter().any(is_unclaimed)
    }

    /// All of one player's.
    pub(crate) fn of(&self, side: &str, seat: &str, password: Option<&str>) -> Option<Owner> {
        let own = self.owners_for(side, seat, password);
        self.knows(side, seat, password).then(|| Owner {
            blocks: own.iter().flat_map(|it| it.blocks.clone()).collect(),
            cards: own.iter().flat_map(|it| it.cards.clone()).collect(),
            ..Owner::default()
        })
    }
}

impl Owner {
    /// For each pile, the cards to take from it, each with any pile that it goes on to.
    pub fn wishes(&self) -> BTreeMap<String, Vec<(String, Option<String>)>> {
        let mut wishes = BTreeMap::<_, Vec<_>>::new();
        for card in self.cards.iter().filter(|it| !it.name.is_empty()) {
            wishes
                .entry(card.from.clone())
                .or_default()
                .push((card.name.clone(), card.pile.clone()));
        }
        wishes
    }
}

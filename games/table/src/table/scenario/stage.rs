//! The table as one player sees it, in a form that a module's commands can change at will. What they
//! have changed is then signed as plain acts.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::Refusal;

use super::{Scenario, Spot, Values};

#[derive(Clone)]
pub struct Stage<'a> {
    pub scenario: &'a Scenario,
    /// Each keeps its place here. A new one is added at the end.
    pub things: Vec<Thing>,
    /// All of the table's.
    pub values: Values,
    /// The role that the player has, and his seat's name.
    pub side: String,
    pub player: String,
    /// Each lists in order the slots of the cards that a secret card could be, once for each copy.
    pub packs: Vec<Vec<String>>,
    /// Whether another side has pieces that he cannot see at all.
    pub has_unseen: bool,
}

impl<'a> Stage<'a> {
    /// For nobody, and with no secrets.
    pub fn new(scenario: &'a Scenario, things: Vec<Thing>, values: Values) -> Self {
        let (side, player, packs) = Default::default();
        Self { scenario, things, values, side, player, packs, has_unseen: false }
    }
}

/// A piece or a card.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thing {
    pub unit: Unit,
    /// What its module knows its counter by. Empty if the player cannot read it.
    pub slot: String,
    /// What VASSAL knows it by.
    pub tag: String,
    pub is_card: bool,
    pub sight: Sight,
    /// Which of the stage's packs it is of, if it is a secret card.
    pub pack: Option<usize>,
    pub cover: Cover,
    pub lies: Lies,
    /// What is moved is given the greatest, so moves are made in this order.
    pub height: i64,
    pub faces: Vec<u8>,
    pub facing: i32,
    pub label: String,
    /// Its counter's, with its own in their place.
    pub values: Values,
    /// The pile in which a card has been shuffled. Where it lies is then where some card of that pile is dealt.
    pub shuffled_in: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Piece(usize),
    Card(usize),
    #[default]
    New,
}

/// Who could read it when the stage was set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sight {
    #[default]
    Public,
    Mine,
    /// A card that the player may handle, and cannot read.
    Unread,
    Theirs,
}

/// A card that lies face down is concealed. One in a hand is secret whatever this says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cover {
    #[default]
    Open,
    Concealed,
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lies {
    At(Spot),
    /// For a piece, that is a cup.
    InPile(String),
    /// A side's, by its role.
    InHand(String),
    #[default]
    Gone,
}

/// What a command has done besides changing the stage.
#[derive(Default)]
pub struct Outcome {
    pub report: Vec<String>,
    /// The player's own secrets that it has read.
    pub examined: BTreeSet<usize>,
    pub shuffles: BTreeSet<String>,
    /// As they are typed.
    pub rolls: Vec<String>,
    pub mark: Option<String>,
    /// Whether it might have concerned a secret that is not the player's.
    pub has_passed_over: bool,
}

/// Whose menu a command is in.
#[derive(Clone)]
pub enum Owner {
    Thing(usize),
    Pile(String),
    Toolbar,
}

#[derive(Clone, Default)]
pub struct Command {
    pub name: String,
    /// The sub-menus that it is in, from the outermost.
    pub menus: Vec<String>,
    pub key: Option<String>,
    /// Why it cannot be given now.
    pub barred: Option<String>,
    /// Whether a click on its piece gives it.
    pub is_a_click: bool,
    /// Whether it does nothing but roll one of the scenario's dice.
    pub is_a_die: bool,
}

pub enum Deed {
    /// Each command by its place among its owner's.
    Use(Vec<(Owner, usize)>),
    /// An order by hand has been given. These things have moved, each from there.
    Follow(BTreeMap<usize, Lies>),
}

/// Runs a module's commands.
pub trait Interpreter: Send + Sync {
    /// For each owner, in the module's order.
    fn commands(&self, stage: Stage, owners: &[Owner]) -> Vec<Vec<Command>>;

    /// `answers` are for its prompts, in turn.
    fn run<'s>(
        &'s self,
        stage: Stage<'s>,
        deed: &Deed,
        answers: &[String],
    ) -> Result<(Stage<'s>, Outcome), Refusal>;
}

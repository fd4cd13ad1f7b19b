//! Distances already worked out. They are derived from the state, and never saved.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::scenario::hex::{Grid, Hex};
use crate::scenario::{Class, Side};

/// How something gets about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Foot,
    Horse,
    Artillery,
    Cauldron,
    Ram,
    Tower,
    Testudo,
}

impl Gait {
    pub fn of(class: Class) -> Self {
        match class {
            Class::Cavalry => Self::Horse,
            Class::Artillery => Self::Artillery,
            Class::Cauldron => Self::Cauldron,
            Class::Ram => Self::Ram,
            Class::Tower | Class::ArmoredTower => Self::Tower,
            _ => Self::Foot,
        }
    }

    /// Its column of the terrain chart.
    pub fn column(self, side: Side) -> usize {
        match self {
            Self::Foot | Self::Cauldron => side as usize,
            Self::Horse => 2,
            Self::Artillery => 3,
            Self::Ram | Self::Tower | Self::Testudo => 4,
        }
    }
}

/// Half points from each hex to the nearest goal, whoever stands in the way.
pub type Distances = Grid<i32>;

/// All that distances depend on.
#[derive(PartialEq)]
pub struct Question {
    pub goals: Vec<Hex>,
    pub gait: Gait,
    pub side: Side,
    pub scaling: i32,
    pub gates: Vec<Side>,
    pub damage: BTreeMap<Hex, i32>,
}

/// The latest distances worked out. A stack or a rout asks the same question many times.
#[derive(Clone, Default)]
pub struct Atlas(pub Arc<Mutex<Vec<Answer>>>);

pub type Answer = (Question, Arc<Distances>);

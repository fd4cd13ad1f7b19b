//! Standing orders: the choices that are made while the dice are falling.

use serde::{Deserialize, Serialize};

use crate::scenario::{CommandId, Id};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StandingOrders {
    pub no_messengers: bool,
    pub no_decimation: bool,
    /// Who tests the ice, or is given up for a dead messenger.
    pub expendable: Option<Id>,
    /// Whom the Magister sends for, in order. Empty means everyone.
    pub summon: Vec<CommandId>,
    pub sleeps_on: bool,
    pub shuns_mounted: bool,
    pub combats: CombatOrder,
    pub aim: Quarry,
    #[serde(default, skip_serializing_if = "Mails::is_usual")]
    pub mails: Mails,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CombatOrder {
    #[default]
    Best,
    West,
    East,
    /// The commander-in-chief picks each, after seeing the last.
    Ask,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quarry {
    #[default]
    Nearest,
    Weakest,
    General,
}

/// In which bounds a command brings its player a mail, where a side has several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mails {
    #[default]
    Needed,
    Always,
    /// It stands where it is, so he is needed only now and then, or when its danger grows.
    Seldom,
}

impl Mails {
    fn is_usual(&self) -> bool {
        *self == Self::Needed
    }
}

//! What is left of the sequence of play, and the combats and levies that are under way.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::scenario::hex::Hex;
use crate::scenario::{Effect, Phase, Scenario, Side, UnitId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    SealArtillery,
    Deploy(Side),
    /// A formation's turn and edge.
    SealArrival(usize),
    Mine,
    RevealArtillery,
    Begin(Side, Phase),
    Activation,
    Reserves,
    Rally,
    Muster,
    DeclareFire(Side),
    /// Lines up the declared volleys, the defender's first.
    Shoot,
    Volley(Volley),
    /// The walls after this one, in hex order, that engines are battering.
    Batter(Option<Hex>),
    Move,
    RevealArrival(usize),
    DeclareMelee,
    Attack(Attack),
    Suffer(Blow),
    Advance(Opening),
    Press(Impetus),
    StrikeBack,
    GainWalls,
    NextTurn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Orders(Side),
    Dice,
    Seal(Side),
    Reveal(Side),
    #[default]
    Nothing,
}

impl Task {
    /// Whether standing orders decide it, unless its side has asked to be asked.
    pub fn is_question(&self) -> bool {
        matches!(self, Self::Suffer(_) | Self::Advance(_) | Self::Press(_) | Self::GainWalls)
    }

    pub fn opening(scenario: &Scenario) -> VecDeque<Self> {
        let (sealed, reserves) = (scenario.sealed_zone.is_some(), scenario.file.reserves.opening);
        let steps = [
            (sealed, Self::SealArtillery),
            (true, Self::Deploy(Side::Romans)),
            (true, Self::Mine),
            (sealed, Self::RevealArtillery),
            (true, Self::Deploy(Side::Judeans)),
            (reserves, Self::Reserves),
            (reserves, Self::Muster),
            (true, Self::NextTurn),
        ];
        steps.into_iter().filter_map(|(wanted, task)| wanted.then_some(task)).collect()
    }
}

/// All that one side shoots at one hex in a phase.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Volley {
    pub side: Side,
    pub target: Hex,
    pub firers: Vec<UnitId>,
    /// The unit that takes the worst result, if one was singled out.
    pub main: Option<UnitId>,
}

impl Volley {
    pub fn new(side: Side, target: Hex, firers: Vec<UnitId>) -> Self {
        Self { side, target, firers, main: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attack {
    pub side: Side,
    pub target: Hex,
    pub units: Vec<UnitId>,
    /// How many rolls these units have already made in this phase.
    pub round: u8,
    /// It strikes back at a gate whose garrison came out.
    pub counter: bool,
}

impl Attack {
    pub fn new(side: Side, target: Hex, units: Vec<UnitId>) -> Self {
        Self { side, target, units, round: 0, counter: false }
    }
}

/// A result that has been rolled but not yet taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blow {
    pub hex: Hex,
    pub effect: Effect,
    pub victims: Vec<UnitId>,
    pub main: Option<UnitId>,
    pub melee: Option<Struck>,
}

impl Blow {
    pub fn withdrawal(&self, back: bool) -> Withdrawal {
        Withdrawal { pinned: self.melee.as_ref().is_some_and(|it| it.pinned), back, to: None }
    }
}

/// What follows from a melee roll besides the losses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Struck {
    pub attack: Attack,
    pub continuous: bool,
    /// By Heavy Infantry on the ground, so Judeans may retreat one hex only.
    pub pinned: bool,
    pub from_above: bool,
}

/// A vacated hex that the attackers may enter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    pub attack: Attack,
    /// Hexes allowed beyond it: one for each E that found nobody to kill.
    pub further: usize,
}

/// Units that may attack again: the same hex if it is `continuous`, or else any beside them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Impetus {
    pub attack: Attack,
    pub continuous: bool,
}

/// The right to take one unit from the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Levy {
    pub area: usize,
    pub kind: usize,
    /// The faction of the leader who raised it, if one did.
    pub faction: Option<usize>,
}

/// The terms of a retreat.
#[derive(Clone, Copy, Default)]
pub struct Withdrawal {
    /// Before Heavy Infantry on the ground, so Judeans go one hex only.
    pub pinned: bool,
    /// A B result, which allows a second hex.
    pub back: bool,
    /// The hex that the owner asks for.
    pub to: Option<Hex>,
}

//! Everything that changes in a game. None of it is secret.

mod index;
mod standing;

use std::sync::Arc;

use pbem_ruleset::SeatId;
use serde::{Deserialize, Serialize};

pub use self::index::Index;
use self::standing::StandingOrders;
pub use self::standing::{CombatOrder, Mails, Quarry};
use crate::scenario::geometry::{PACE, Point, Pose};
use crate::scenario::{CommandId, Compass, Id, Role, Scenario, Side, WorksId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    SealObjective,
    RollObjective,
    SetUp(Side),
    Bound(Side),
    Over,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weather {
    Fog,
    Snow,
    #[default]
    Clear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// Beyond the river, or under a counter.
    #[default]
    Hidden,
    /// Of a sighted tribe, and waiting for room at the north edge.
    Following,
    Field(Pose),
    Inside(WorksId),
    Lost,
    /// Gone into the Empire by an edge of the far table.
    Exited,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub place: Place,
    pub dismounted: bool,
    /// The moves made this bound.
    pub moves: i64,
    /// It has halted, or made a move that was no march, so it moves no more this bound.
    pub spent: bool,
    /// Where a Roman inside walls has been told to stand. With none, he goes where he is needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub post: Option<Post>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foothold: Option<Foothold>,
    /// It is lost by running off the table, and not by being destroyed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Post {
    North,
    East,
    South,
    West,
    /// On no wall: it fights only those who get in.
    Reserve,
}

impl Post {
    pub const ALL: [Self; 5] = [Self::North, Self::East, Self::South, Self::West, Self::Reserve];

    pub fn wall(self) -> Option<Compass> {
        Compass::ALL.get(self as usize).copied()
    }

    pub fn word(self) -> &'static str {
        self.wall().map_or("reserve", Compass::word)
    }
}

/// How a Barbarian came to be inside walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Foothold {
    /// The place at the wall that he came over, and would go back by.
    pub way_in: Pose,
    /// The rank that came behind him.
    pub rear: Option<Id>,
    /// The defender whom he drove from the wall.
    pub foe: Option<Id>,
}

/// The combats in the open, while a commander-in-chief takes them one by one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Melee {
    /// Those still to be fought, the moving side's element first.
    pub left: Vec<[Id; 2]>,
    /// Those of them that the next dice settle, in order.
    pub picked: Vec<[Id; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// A Roman command is awake; a tribe has crossed.
    pub active: bool,
    pub broken: bool,
    /// It takes its orders from its senior's general.
    pub united: bool,
    /// It counts its losses together with another command's.
    pub merged: bool,
    /// That command, unless it is its senior.
    pub merged_with: Option<CommandId>,
    /// It has thrown for the loss of its general.
    pub mourned: bool,
    /// An ally that hangs back.
    pub wavering: bool,
    /// Smoke will wake it next Roman bound.
    pub sees_smoke: bool,
    pub die: i64,
    pub pips: i64,
    /// Its commander-in-chief has had his cheaper order this bound.
    pub led: bool,
    /// Demoralised, it has made its one move this bound.
    pub rallied: bool,
    pub messenger: Messenger,
    pub standing: StandingOrders,
    /// A tribe's place on the river.
    pub crossing: usize,
    /// The counter on which a tribe has to form up.
    pub forming: Option<usize>,
    /// Where the rest of a tribe comes on.
    pub entry: i64,
    /// Those still to come on, in order, each with its file.
    pub following: Vec<(Id, usize)>,
    /// The bounds that count against a legion command for holding back.
    pub idled: u32,
    /// Since it became active.
    pub last_mail: Option<LastMail>,
    pub loan: Option<Loan>,
}

/// The last bound in which a command's player gave his orders.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastMail {
    pub turn: u32,
    /// If he asked for mails seldom, what he had seen and needs no mail about: the enemies near
    /// it, its elements in contact, and those lost.
    pub danger: [usize; 3],
}

/// A command, with those that use its die, in the hands of a team-mate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loan {
    pub seat: SeatId,
    /// The last turn of it. With none, it lasts until he hands the command back.
    pub until: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Messenger {
    /// The command that he will wake next bound.
    pub due: Option<CommandId>,
    /// He is lost, so the next test is missed.
    pub astray: bool,
    /// He was killed, and no element has been given up yet.
    pub killed: bool,
    /// A garrison's message has reached the Magister.
    pub delivered: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub tribe: CommandId,
    pub number: usize,
    pub at: Point,
    pub moves: i64,
    pub sealed: bool,
    /// Its owner has to reveal it.
    pub sighted: bool,
    /// Known once it is revealed.
    pub real: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub turn: u32,
    pub phase: Phase,
    /// The seats that have still to give orders in this phase.
    pub queue: Vec<SeatId>,
    /// The seat that last gave orders, which asks for the dice.
    pub asker: SeatId,
    pub weather: Weather,
    pub elements: Vec<Element>,
    pub commands: Vec<Command>,
    pub counters: Vec<Counter>,
    /// For each walled place, whether the Barbarians have taken it.
    pub fallen: Vec<bool>,
    /// The tribe whose counters are being sealed.
    pub sealing: Option<CommandId>,
    /// The Magister knows of the invasion.
    pub alerted: bool,
    /// PIPs have been spent or given this bound, so the dice stay where they are.
    pub committed: bool,
    pub objective_rolled: bool,
    /// The objective's roll, once revealed.
    pub objective: Option<i64>,
    pub melee: Option<Melee>,
    /// Barbarian baggage has reached the far table.
    pub overrun: bool,
}

impl State {
    pub fn new(scenario: &Scenario) -> Self {
        let element = |id: Id| Element {
            place: scenario.commands[scenario.roll[id].command]
                .home
                .map_or(Place::Hidden, Place::Inside),
            ..Element::default()
        };
        let mut commands = vec![Command::default(); scenario.commands.len()];
        let mut counters = Vec::new();
        for (crossing, &tribe) in scenario.tribes.iter().enumerate() {
            commands[tribe].crossing = crossing;
            counters.extend((1..=scenario.file.hidden.counters).map(|number| Counter {
                tribe,
                number,
                at: usual_start(scenario, crossing, number),
                ..Counter::default()
            }));
        }
        Self {
            asker: scenario.commands[scenario.leader(Side::Barbarians)].seat,
            weather: if scenario.file.weather.fog_turns > 0 {
                Weather::Fog
            } else {
                Weather::Clear
            },
            elements: (0..scenario.roll.len()).map(element).collect(),
            commands,
            counters,
            fallen: vec![false; scenario.map.works.len()],
            ..Self::default()
        }
    }

    /// Whether a saved state can belong to this game.
    pub fn fits(&self, scenario: &Scenario) -> bool {
        let placed = |element: &Element| match element.place {
            Place::Inside(works) => works < scenario.map.works.len(),
            Place::Field(pose) => scenario.map.has(pose.at),
            _ => true,
        };
        let is_tribe =
            |it: CommandId| scenario.commands.get(it).is_some_and(|it| it.role == Role::Tribe);
        let footholds = self.elements.iter().filter_map(|element| element.foothold);
        let duels = self.melee.iter().flat_map(|it| it.left.iter().chain(&it.picked));
        let mut named =
            footholds.flat_map(|it| [it.rear, it.foe]).flatten().chain(duels.flatten().copied());
        self.elements.len() == scenario.roll.len()
            && named.all(|id| id < scenario.roll.len())
            && self.commands.len() == scenario.commands.len()
            && self
                .commands
                .iter()
                .all(|it| it.merged_with.is_none_or(|it| it < self.commands.len()))
            && self.fallen.len() == scenario.map.works.len()
            && self.elements.iter().all(placed)
            && self.counters.iter().all(|counter| is_tribe(counter.tribe))
    }
}

/// A tribe's counters are spread evenly along its stretch of the south bank.
pub fn usual_start(scenario: &Scenario, crossing: usize, number: usize) -> Point {
    let hidden = &scenario.file.hidden;
    let (count, number) = (hidden.counters as i64, number as i64);
    let offset = hidden.spread * (2 * number - 1 - count) / (count - 1).max(1);
    let x = (scenario.file.table.crossings[crossing] + offset) * PACE;
    Point(x.clamp(0, scenario.map.width), scenario.map.bank)
}

#[derive(Clone)]
pub struct Battle {
    pub scenario: Arc<Scenario>,
    pub state: State,
    pub index: Index,
    /// A result that the score did not decide. Only a copy that is being shown has one.
    pub declared: Option<String>,
}

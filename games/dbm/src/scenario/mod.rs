//! What never changes in a game: the scenario, its map, the muster roll and who plays what.

mod departures;
mod file;
pub mod geometry;
mod limits;
mod map;
mod revision;
mod seats;
mod side;

pub use pbem_ruleset::Compass;
use pbem_ruleset::{Player, Refusal, SeatId, Setup};

pub use self::departures::departures;
use self::file::{Army, File};
pub use self::file::{
    Class, Errand, Fate, Going, Grade, Objective, Role, Support, Terrain, TroopType, WorksKind,
};
pub use self::limits::{MOST_ELEMENTS, bound, could_be_key};
pub use self::map::{Feature, Map, ROAD_REACH, Works};
use self::revision::Revision;
pub use self::revision::require_switch;
pub use self::seats::sides;
pub use self::side::Side;

/// An element's place in the muster roll.
pub type Id = usize;
/// A command's place in the scenario.
pub type CommandId = usize;
/// A walled place's position in the scenario.
pub type WorksId = usize;

pub struct Scenario {
    pub revision: Revision,
    pub file: File,
    pub map: Map,
    pub roll: Vec<Enlisted>,
    pub commands: Vec<Listed>,
    pub magister: CommandId,
    pub tribes: Vec<CommandId>,
    pub players: Vec<Player>,
}

/// One element as the army list gives it.
pub struct Enlisted {
    pub name: String,
    pub about: String,
    pub called: Called,
    pub command: CommandId,
    pub side: Side,
    pub kind: TroopType,
    pub on_foot: Option<TroopType>,
    pub halves: i64,
    pub irregular: bool,
}

/// What a story calls an element.
#[derive(PartialEq)]
pub enum Called {
    Leader(String),
    /// A plural, such as "warriors".
    Troops(String),
}

/// One command as the scenario gives it.
pub struct Listed {
    pub key: String,
    pub name: String,
    pub letter: char,
    pub role: Role,
    pub side: Side,
    pub elements: std::ops::Range<Id>,
    pub general: Option<Id>,
    pub home: Option<WorksId>,
    /// The command whose PIP die it uses: a garrison's cohort, the militia's Magister, or itself.
    pub senior: CommandId,
    pub seat: SeatId,
}

impl Scenario {
    pub fn new(setup: &Setup) -> Result<Self, Refusal> {
        let file = limits::read_scenario(setup.scenario)?;
        let (mut roll, mut commands) = (Vec::new(), Vec::new());
        for (command, army) in file.commands.iter().enumerate() {
            let first = roll.len();
            roll.extend(enlist(&file, command, army));
            let partner = |other: &Army| Some(&other.key) == army.partner.as_ref();
            commands.push(Listed {
                key: army.key.clone(),
                name: army.name.clone(),
                letter: army.letter,
                role: army.role,
                side: side_of(army.role),
                elements: first..roll.len(),
                general: army.general.as_ref().map(|_| first),
                home: file.table.works.iter().position(|it| Some(&it.key) == army.works.as_ref()),
                senior: file.commands.iter().position(partner).unwrap_or(command),
                seat: 0,
            });
        }
        let with = |role| (0..commands.len()).filter(|&it| commands[it].role == role).collect();
        let (tribes, magisters): (Vec<_>, Vec<_>) = (with(Role::Tribe), with(Role::Magister));
        let mut scenario = Self {
            revision: Revision::numbered(setup.revision),
            map: Map::new(&file),
            file,
            roll,
            commands,
            magister: magisters[0],
            tribes,
            players: setup.players.clone(),
        };
        seats::deal(&mut scenario)?;
        Ok(scenario)
    }

    /// A command by its key or its letter, in either case.
    pub fn command(&self, word: &str) -> Option<CommandId> {
        let lettered =
            |listed: &Listed| word.eq_ignore_ascii_case(listed.letter.encode_utf8(&mut [0; 4]));
        self.commands
            .iter()
            .position(|listed| listed.key.eq_ignore_ascii_case(word) || lettered(listed))
    }

    /// An element by its name, in either case.
    pub fn element(&self, name: &str) -> Option<Id> {
        let (letter, number) = name.split_at_checked(1)?;
        let place = number.parse::<usize>().ok()?.checked_sub(1)?;
        let id = self.commands[self.command(letter)?].elements.clone().nth(place)?;
        self.roll[id].name.eq_ignore_ascii_case(name).then_some(id)
    }

    /// A walled place by its exact key.
    pub fn works(&self, key: &str) -> Option<WorksId> {
        self.map.works.iter().position(|works| works.key == key)
    }

    /// The command that leads a side.
    pub fn leader(&self, side: Side) -> CommandId {
        match side {
            Side::Barbarians => self.tribes[0],
            Side::Romans => self.magister,
        }
    }

    pub fn commands_of(&self, side: Side) -> impl Iterator<Item = CommandId> {
        (0..self.commands.len()).filter(move |&command| self.commands[command].side == side)
    }

    /// The commands that throw a PIP die.
    pub fn seniors(&self, side: Side) -> impl Iterator<Item = CommandId> {
        self.commands_of(side).filter(|&command| self.commands[command].senior == command)
    }

    /// The commands that spend the PIPs of `senior`, itself among them.
    pub fn sector(&self, senior: CommandId) -> impl Iterator<Item = CommandId> {
        (0..self.commands.len()).filter(move |&command| self.commands[command].senior == senior)
    }

    pub fn player(&self, seat: SeatId) -> &str {
        self.players.iter().find(|player| player.seat == seat).map_or("", |player| &player.name)
    }

    /// Elements' names, with runs as ranges: "C1 C7-C12".
    pub fn names(&self, ids: &[Id]) -> String {
        let mut sorted = ids.to_vec();
        sorted.sort_unstable();
        let name = |id: Id| &self.roll[id].name;
        let runs =
            sorted.chunk_by(|&a, &b| a + 1 == b && self.roll[a].command == self.roll[b].command);
        let runs = runs.map(|run| match run {
            [first, .., last] => format!("{}-{}", name(*first), name(*last)),
            _ => name(run[0]).clone(),
        });
        runs.collect::<Vec<_>>().join(" ")
    }

    /// Elements' names one by one, as acts and stories list them.
    pub fn each_name(&self, ids: &[Id]) -> Vec<String> {
        ids.iter().map(|&id| self.roll[id].name.clone()).collect()
    }
}

fn side_of(role: Role) -> Side {
    if role == Role::Tribe { Side::Barbarians } else { Side::Romans }
}

fn enlist(file: &File, command: CommandId, army: &Army) -> impl Iterator<Item = Enlisted> {
    let each = army.troops.iter().flat_map(|troops| std::iter::repeat_n(troops, troops.count));
    each.enumerate().map(move |(place, troops)| {
        let kind = &file.types[&troops.kind];
        let side = side_of(army.role);
        let dismounts = kind.dismounts.as_ref().filter(|_| side == Side::Romans);
        Enlisted {
            name: format!("{}{}", army.letter, place + 1),
            about: match &army.general {
                Some(general) if place == 0 => format!("{general}, {}", troops.name),
                _ => troops.name.clone(),
            },
            called: match &army.general {
                Some(general) if place == 0 => Called::Leader(general.clone()),
                None if place == 0 && troops.count == 1 => Called::Leader(troops.name.clone()),
                _ if kind.class == Class::Baggage => Called::Troops("wagons".to_owned()),
                _ => Called::Troops(troops.name.clone()),
            },
            command,
            side,
            kind: kind.clone(),
            on_foot: dismounts.map(|name| file.types[name].clone()),
            halves: troops.halves.unwrap_or(kind.halves),
            irregular: troops.irregular.unwrap_or(side == Side::Barbarians),
        }
    })
}

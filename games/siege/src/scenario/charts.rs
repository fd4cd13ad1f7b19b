//! The base game's counters and charts. Small integer types keep all later arithmetic in range.

use std::collections::BTreeMap;
use std::fmt;

use pbem_ruleset::Refusal;
use pbem_ruleset::data::within;
use pbem_ruleset::prose::list;
use serde::{Deserialize, Serialize};

use super::{Name, Title};

/// What a kind of unit counts as in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Heavy,
    Light,
    Auxiliary,
    Infantry,
    Militia,
    Cavalry,
    Leader,
    Commander,
    Artillery,
    Cauldron,
    Ram,
    Tower,
    ArmoredTower,
}

impl Class {
    pub fn is_infantry(self) -> bool {
        matches!(self, Self::Heavy | Self::Light | Self::Auxiliary | Self::Infantry | Self::Militia)
    }

    pub fn is_combat(self) -> bool {
        self.is_infantry() || self == Self::Cavalry
    }

    /// Heavy Infantry and Velitae, who push engines, hold ladders and form testudos.
    pub fn is_legionary(self) -> bool {
        matches!(self, Self::Heavy | Self::Light)
    }

    pub fn is_headquarters(self) -> bool {
        matches!(self, Self::Leader | Self::Commander)
    }

    pub fn is_tower(self) -> bool {
        matches!(self, Self::Tower | Self::ArmoredTower)
    }

    pub fn is_engine(self) -> bool {
        self.is_tower() || self == Self::Ram
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub title: Title,
    /// The letters in its units' names.
    pub code: Title,
    pub class: Class,
    pub melee: [u8; 2],
    #[serde(rename = "move")]
    pub movement: [u8; 2],
    #[serde(default)]
    pub rally: u8,
    /// Range bands, nearest first: the greatest range and the factors.
    #[serde(default)]
    pub fire: Vec<[u8; 2]>,
    #[serde(default)]
    pub rocks: u8,
    #[serde(default)]
    pub breach: u8,
    /// What its loss is worth to the Judeans.
    #[serde(default)]
    pub points: u8,
}

impl Kind {
    pub fn range(&self) -> i32 {
        self.fire.last().map_or(i32::from(self.rocks > 0), |band| band[0].into())
    }

    pub(super) fn check(&self, name: &str) -> Result<(), Refusal> {
        within(&format!("the number of range bands of `{name}`"), self.fire.len(), 0..=4)?;
        within(&format!("the range of `{name}`"), self.range(), 0..=20)?;
        within(&format!("the length of the code of `{name}`"), self.code.len(), 1..=4)?;
        if !self.fire.is_sorted_by_key(|band| band[0]) {
            return Err(Refusal::new(format!("the range bands of `{name}` must run outward")));
        }
        within(&format!("the move of `{name}`"), self.movement[0], 0..=20)?;
        within(&format!("the disrupted move of `{name}`"), self.movement[1], 0..=12)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Organisation {
    pub cohort: [Name; 3],
    pub command_range: u8,
    pub command_at_night: i8,
    pub command_when_shaken: i8,
    pub testudos_a_legion: u8,
    pub climbers: u8,
    pub riders: u8,
    pub pushers: u8,
    pub gate_stack: u8,
}

/// One line of the terrain chart.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Going {
    /// Half points for Roman foot, Judean foot, cavalry, artillery and engines. 0 bars the way.
    #[serde(default)]
    pub cost: [u8; 5],
    pub stack: [u8; 2],
    pub defence: Option<u8>,
    pub row: Row,
    /// The damage that makes it a breach.
    #[serde(default)]
    pub breach: u8,
}

/// In half movement points.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Costs {
    pub road: u8,
    pub along_wall: u8,
    pub along_damaged_wall: u8,
    pub stairs: u8,
    pub gate: u8,
    pub leave_zoc: u8,
    pub leave_map: u8,
    pub ladder: u8,
    pub climb: u8,
    pub onto_wall: u8,
    pub testudo: u8,
    pub testudo_allowance: u8,
}

impl Costs {
    /// Nothing is free, or a unit could take any number of steps in a phase.
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let costs = [
            ("road", self.road),
            ("along_wall", self.along_wall),
            ("along_damaged_wall", self.along_damaged_wall),
            ("stairs", self.stairs),
            ("gate", self.gate),
            ("leave_map", self.leave_map),
            ("ladder", self.ladder),
            ("climb", self.climb),
            ("onto_wall", self.onto_wall),
            ("testudo", self.testudo),
            ("testudo_allowance", self.testudo_allowance),
        ];
        costs.iter().try_for_each(|&(name, cost)| within(&format!("`costs.{name}`"), cost, 1..=40))
    }
}

/// A combat result: B, and so many Ds and Es.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub back: bool,
    pub disrupted: usize,
    pub eliminated: usize,
}

impl Effect {
    /// "2 are eliminated and all fall back".
    pub fn in_words(self) -> String {
        let hits = |number, fate| match number {
            0 => None,
            1 => Some(format!("one is {fate}")),
            _ => Some(format!("{number} are {fate}")),
        };
        let back = self.back.then(|| "all fall back".to_owned());
        list(
            [hits(self.eliminated, "eliminated"), hits(self.disrupted, "disrupted"), back]
                .into_iter()
                .flatten(),
        )
    }

    /// The same with its B taken as a D.
    pub fn standing(self) -> Self {
        Self { back: false, disrupted: self.disrupted + usize::from(self.back), ..self }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return f.write_str("no effect");
        }
        let back = if self.back { "B" } else { "" };
        write!(f, "{back}{}{}", "D".repeat(self.disrupted), "E".repeat(self.eliminated))
    }
}

/// A table of results: a line for each roll, a word for each column.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Results(Vec<Vec<Effect>>);

impl TryFrom<Vec<String>> for Results {
    type Error = &'static str;

    fn try_from(lines: Vec<String>) -> Result<Self, Self::Error> {
        let effect = |word: &str| {
            let known = word == "-" || word.len() <= 6 && word.chars().all(|c| "BDE".contains(c));
            let (disrupted, eliminated) = (word.matches('D').count(), word.matches('E').count());
            known.then_some(Effect { back: word.contains('B'), disrupted, eliminated })
        };
        let rows = lines.iter().map(|line| line.split_whitespace().map(effect).collect());
        let rows: Vec<Vec<Effect>> =
            rows.collect::<Option<_>>().ok_or("a result is `-` or up to six of B, D and E")?;
        let width = rows.first().map_or(0, Vec::len);
        if rows.len() > 20 || !(1..=20).contains(&width) || rows.iter().any(|r| r.len() != width) {
            return Err("a table has 1 to 20 lines, each with the same 1 to 20 results");
        }
        Ok(Self(rows))
    }
}

impl Results {
    pub fn columns(&self) -> i32 {
        self.0[0].len() as i32
    }

    /// Lines and columns count from 0, and those off the table read as its edge.
    pub fn read(&self, line: i32, column: i32) -> Effect {
        let line = &self.0[line.clamp(0, self.0.len() as i32 - 1) as usize];
        line[column.clamp(0, self.columns() - 1) as usize]
    }
}

/// A line of the missile chart, named for the chief cover that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Row {
    Fortress,
    Fort,
    Bastion,
    Wall,
    BuiltUp,
    Testudo,
    Breach,
    Clear,
}

impl Row {
    pub fn title(self) -> &'static str {
        ["fortress", "fort", "bastion", "wall", "built-up", "testudo", "breach", "clear"]
            [self as usize]
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireChart {
    pub lowest_roll: i8,
    pub results: Results,
    pub rows: BTreeMap<Row, Vec<u8>>,
    pub blockers: [[Title; 4]; 4],
    pub modifiers: FireModifiers,
}

impl FireChart {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let columns = self.results.columns() as usize;
        let sound = |row: &Vec<u8>| row.len() == columns && row.is_sorted() && row[0] > 0;
        if self.rows.len() != Row::Clear as usize + 1 || !self.rows.values().all(sound) {
            return Err(Refusal::new(
                "`fire.rows` needs all eight rows, each with rising factors for every column",
            ));
        }
        if !self.blockers.iter().flatten().all(|text| text.chars().all(|c| "FBWPC*@".contains(c))) {
            return Err(Refusal::new("`fire.blockers` may use only F, B, W, P, C, * and @"));
        }
        Ok(())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireModifiers {
    pub tower: i8,
    pub from_breach: i8,
    pub long_range: i8,
    pub indirect: i8,
    pub heavy_infantry: i8,
    pub militia: i8,
    pub cauldron: i8,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeleeChart {
    pub lowest_roll: i8,
    /// The first column is 1 to this.
    pub worst_odds: u8,
    pub continuous: i8,
    pub most_rounds: u8,
    pub results: Results,
    pub modifiers: MeleeModifiers,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeleeModifiers {
    pub mixed_attackers: i8,
    pub built_up: i8,
    pub heavy_infantry: i8,
    pub from_ladders: i8,
    pub judeans_at_night: i8,
    pub routed: i8,
    pub panicked: i8,
    pub mixed_defenders: i8,
    /// These three are added when attacking and taken off when defending.
    pub commander: i8,
    pub cohort: i8,
    pub temple: i8,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RallyChart {
    pub routs: u8,
    pub panics: u8,
    pub eliminated: u8,
    /// Stacked, then adjacent.
    pub leader: [i8; 2],
    pub commander: [i8; 2],
    pub modifiers: RallyModifiers,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RallyModifiers {
    pub out_of_command: i8,
    pub under_fire: i8,
    pub night: i8,
    pub enemy_zoc: i8,
    pub enemy_adjacent: i8,
    pub routed: i8,
    pub routed_leader: i8,
    pub panicked: i8,
    pub panicked_leader: i8,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BreachChart {
    pub damage: [[u8; 6]; 4],
    /// By the engineering die: the hexes affected and the damage modifier.
    pub mine: [[u8; 2]; 6],
    pub mine_dice: u8,
}

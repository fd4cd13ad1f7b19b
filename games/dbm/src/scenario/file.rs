//! The scenario as its file gives it. Lengths here are in whole paces.

use std::collections::BTreeMap;

use pbem_ruleset::Compass;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(dead_code, reason = "other readers take the members that are ignored here")]
pub struct File {
    rules: String,
    name: String,
    pub title: String,
    about: String,
    credits: String,
    pub turns: u32,
    pub splits: Vec<[usize; 2]>,
    pub options: Options,
    pub weather: Climate,
    pub ice: Ice,
    pub hidden: Hidden,
    pub response: Response,
    pub scoring: Scoring,
    pub pips: Pips,
    pub movement: Movement,
    pub combat: Combat,
    pub types: BTreeMap<String, TroopType>,
    pub table: MapFile,
    pub commands: Vec<Army>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub unreliable_allies: bool,
    pub snow_lingers: bool,
    pub merge_morale: bool,
    pub army_break: bool,
    /// The board tells a newcomer what to do in the first turns.
    #[serde(default)]
    pub guided: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Climate {
    pub fog_turns: u32,
    /// `fog_turns` counts single bounds.
    #[serde(default)]
    pub fog_by_bounds: bool,
    pub fog_sight: i64,
    pub fog_move: i64,
    pub snow_sight: i64,
    pub snow_starts: i64,
    pub snow_stops: i64,
    pub wood_sight: i64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ice {
    pub crosses: i64,
    pub drowns: i64,
    pub bonus: i64,
    pub most_bonus: i64,
    pub bonus_saves: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hidden {
    pub counters: usize,
    pub spread: i64,
    #[serde(rename = "move")]
    pub speed: i64,
    pub road_move: Option<i64>,
    /// The furthest that a counter is seen.
    pub sight: Option<i64>,
    pub files: usize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Response {
    pub leash: i64,
    pub patrols: usize,
    pub garrison_alarm: i64,
    pub legion_alarm: i64,
    /// How near help must come for a fort to take heart. With none, sight is enough.
    pub relief_sight: Option<i64>,
    /// How long a legion command may hold back with no penalty. 0 is for ever.
    #[serde(default)]
    pub idle_bounds: u32,
    /// On the far table it holds back unless an enemy is this near. With none, only walls count.
    pub idle_range: Option<i64>,
    /// Troops this near the camp keep to it. With none, only walls count.
    pub camp_reach: Option<i64>,
    pub garrison_messenger: [Errand; 11],
    pub magister_messenger: [Errand; 11],
}

/// What becomes of a messenger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Lost,
    Struggling,
    Arrives,
    Late,
    Killed,
}

/// In half points.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scoring {
    pub magister: i64,
    pub draw: i64,
    pub barbarian_win: i64,
    pub objectives: Vec<Objective>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub name: String,
    pub up_to: i64,
    pub fort: i64,
    pub town: i64,
    pub legion: i64,
    pub baggage: i64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pips {
    pub order: i64,
    pub commander: i64,
    pub general_away: i64,
    pub general_range: i64,
    pub unseen_range: i64,
    pub irregular: i64,
    pub mixed: i64,
    pub dismount: i64,
    pub irregular_halt: i64,
    pub reverse: i64,
    pub long_march: i64,
    pub free_marches: i64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    pub march_gap: i64,
    pub most_reform_moves: i64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Combat {
    pub general: i64,
    pub uphill: i64,
    pub river_bank: i64,
    pub fortified: i64,
    pub towers: i64,
    pub overlap: i64,
    pub flank: i64,
    pub mounted_bad_going: i64,
    pub demoralised: i64,
    pub extra_shooter: i64,
    pub snow_shooting: i64,
    pub superior: i64,
    pub inferior: i64,
    pub fast: i64,
    pub break_fraction: i64,
    pub supports: Vec<Support>,
    pub beaten: Vec<OutcomeRow>,
    pub doubled: Vec<OutcomeRow>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Support {
    pub front: Vec<Class>,
    pub rear: Vec<String>,
    pub against: Option<Vec<Class>>,
    pub bonus: i64,
    #[serde(default)]
    pub good_going: bool,
    #[serde(default)]
    pub shares_fate: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutcomeRow {
    pub loser: Class,
    pub by: Option<Vec<Class>>,
    pub going: Option<Vec<Going>>,
    pub shot: Option<bool>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Stands,
    Recoils,
    Flees,
    Destroyed,
}

/// In the order of a troop type's `moves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Going {
    Road,
    Good,
    Rough,
    Difficult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Class {
    #[serde(rename = "Kn")]
    Knights,
    #[serde(rename = "Cv")]
    Cavalry,
    #[serde(rename = "LH")]
    LightHorse,
    #[serde(rename = "Bd")]
    Blades,
    #[serde(rename = "Wb")]
    Warband,
    #[serde(rename = "Ax")]
    Auxilia,
    #[serde(rename = "Bw")]
    Bows,
    #[serde(rename = "Ps")]
    Psiloi,
    #[serde(rename = "Art")]
    Artillery,
    #[serde(rename = "Bg")]
    Baggage,
}

impl Class {
    pub const ALL: [(Self, &str); 10] = [
        (Self::Knights, "knights"),
        (Self::Cavalry, "cavalry"),
        (Self::LightHorse, "light horse"),
        (Self::Blades, "blades"),
        (Self::Warband, "warband"),
        (Self::Auxilia, "auxilia"),
        (Self::Bows, "bows"),
        (Self::Psiloi, "psiloi"),
        (Self::Artillery, "artillery"),
        (Self::Baggage, "baggage"),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn is_mounted(self) -> bool {
        matches!(self, Self::Knights | Self::Cavalry | Self::LightHorse)
    }

    pub fn is_foot(self) -> bool {
        !self.is_mounted() && self != Self::Baggage
    }

    pub fn is_skirmisher(self) -> bool {
        matches!(self, Self::Psiloi | Self::LightHorse)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Grade {
    #[serde(rename = "S")]
    Superior,
    #[serde(rename = "O")]
    Ordinary,
    #[serde(rename = "I")]
    Inferior,
    #[serde(rename = "F")]
    Fast,
    #[serde(rename = "X")]
    Exceptional,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TroopType {
    /// Its key in the file, such as "Wb(S)".
    #[serde(skip)]
    pub name: String,
    pub class: Class,
    pub grade: Grade,
    pub depth: i64,
    pub moves: [i64; 4],
    pub factors: [i64; 2],
    pub shooting: Option<[i64; 2]>,
    pub halves: i64,
    #[serde(default)]
    pub range: i64,
    #[serde(default)]
    pub bad_going: i64,
    /// If irregular.
    #[serde(default)]
    pub impetuous: bool,
    /// If irregular, it pays extra to turn or to stop short.
    #[serde(default)]
    pub unwieldy: bool,
    #[serde(default)]
    pub pursues: bool,
    #[serde(default)]
    pub kills_rear: bool,
    pub dismounts: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    pub width: i64,
    pub depth: i64,
    pub river: i64,
    pub river_name: String,
    pub far: i64,
    pub crossings: Vec<i64>,
    pub roads: Vec<Vec<[i64; 2]>>,
    pub features: Vec<MapFeature>,
    pub works: Vec<MapWorks>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFeature {
    pub kind: Terrain,
    pub outline: Vec<[i64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Terrain {
    Wood,
    Brush,
    GentleHill,
    SteepHill,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapWorks {
    pub key: String,
    pub name: String,
    pub kind: WorksKind,
    pub corner: [i64; 2],
    pub size: [i64; 2],
    pub gates: Vec<Compass>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorksKind {
    Fort,
    Camp,
    Town,
}

/// One command's army list.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Army {
    pub key: String,
    pub name: String,
    pub letter: char,
    pub role: Role,
    pub works: Option<String>,
    pub partner: Option<String>,
    pub general: Option<String>,
    pub troops: Vec<Troops>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Tribe,
    Garrison,
    Cohort,
    Magister,
    Militia,
}

impl Role {
    pub fn is_legion(self) -> bool {
        matches!(self, Self::Cohort | Self::Magister)
    }

    /// Whether its general has one cheaper order a bound.
    pub fn has_commander(self) -> bool {
        matches!(self, Self::Tribe | Self::Magister)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Troops {
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub halves: Option<i64>,
    pub irregular: Option<bool>,
}

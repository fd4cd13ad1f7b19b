//! A scenario for the table. Lengths are in pixels, and maps, counters and faces count from 1.

mod counter;
pub mod grid;
mod kit;
mod map;
pub mod stage;
pub mod values;

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::deck::check_name;
use pbem_ruleset::{Hash, Refusal, data};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::counter::{Caption, Counter, CounterId, Layer, MOST_FACES, MOST_LAYERS};
pub use self::kit::{Definition, Kit};
pub use self::map::{Area, Map};
pub use self::values::Values;
use crate::open;

pub const MOST_PIECES: usize = 10_000;
const LONGEST_MAP: i32 = 30_000;
/// In characters.
pub const LONGEST_TEXT: usize = 120;

pub type Point = [i32; 2];

/// A map's number, and a point on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot(pub usize, pub i32, pub i32);

impl Spot {
    pub fn point(self) -> Point {
        [self.1, self.2]
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = text.strip_prefix('#').and_then(|digits| hex::decode(digits).ok());
        bytes.and_then(|it| it.try_into().ok()).map(Self).ok_or("a colour is like \"#a03020\"")
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(dead_code, reason = "other readers take the members that are ignored here")]
pub struct Scenario {
    rules: IgnoredAny,
    name: IgnoredAny,
    title: IgnoredAny,
    about: IgnoredAny,
    credits: IgnoredAny,
    module: IgnoredAny,
    tables: IgnoredAny,
    cups: IgnoredAny,
    decks: IgnoredAny,
    pub sides: Vec<String>,
    /// The game's own rules, for the players to read.
    pub notes: Vec<String>,
    pub dice: Vec<Button>,
    pub art: BTreeMap<String, Art>,
    pub maps: Vec<Map>,
    pub counters: Vec<Counter>,
    pub pieces: Vec<Start>,
    pub tray: Vec<Compartment>,
    pub piles: BTreeMap<String, PileSpot>,
    /// The counter that each card looks like, by the card's name.
    pub cards: BTreeMap<String, Which>,
    /// Where the cards of each deck or pile are discarded.
    pub discards: BTreeMap<String, String>,
    /// Where each card of the deck `on-map` starts.
    pub laid: Vec<LaidAt>,
    /// What the table starts with.
    pub values: Values,
    /// The size of every block's seal, in units of 256 bytes.
    seal_size: Option<usize>,
    #[serde(skip)]
    counters_by_name: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Button {
    #[serde(default)]
    pub name: String,
    pub roll: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Art {
    pub sha256: Hash,
    pub size: Point,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a counter's number or name")]
pub enum Which {
    Numbered(usize),
    Named(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a place's name, or [x, y]")]
pub enum Where {
    At(Point),
    Named(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub counter: Which,
    pub map: Option<String>,
    pub at: Where,
    pub faces: Option<Vec<u8>>,
    #[serde(default)]
    pub facing: i32,
    #[serde(default)]
    pub label: String,
    #[serde(default)]
    pub values: Values,
    #[serde(default)]
    pub tag: String,
    /// The cup that it starts in.
    pub cup: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LaidAt {
    pub map: Option<String>,
    pub at: Where,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compartment {
    pub name: String,
    pub counters: Vec<Which>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PileSpot {
    pub map: Option<String>,
    pub at: Where,
    pub size: Option<Point>,
    pub back: Option<String>,
    /// Whether a card that is dropped on it, when it is empty, goes face down.
    #[serde(default)]
    pub face_down: bool,
}

pub fn check_text(text: &str) -> Result<(), Refusal> {
    data::within("the length of a name or label", text.chars().count(), 0..=LONGEST_TEXT)
}

fn check_point(point: Point) -> Result<(), Refusal> {
    point
        .into_iter()
        .try_for_each(|it| data::within("a coordinate", it, -LONGEST_MAP..=LONGEST_MAP))
}

fn check_size(size: Point) -> Result<(), Refusal> {
    size.into_iter().try_for_each(|it| data::within("a width or height", it, 1..=LONGEST_MAP))
}

fn about(what: &str, name: &str) -> impl FnOnce(Refusal) -> Refusal {
    move |refusal| refusal.about(format!("the {what} `{name:.64}`"))
}

impl Scenario {
    pub fn read(value: &Value) -> Result<Self, Refusal> {
        let mut it: Self = data::read("the scenario", value)?;
        let areas = it.maps.iter().flat_map(|map| &map.areas);
        let limits = [
            ("maps", it.maps.len(), 1..=100),
            ("counters", it.counters.len(), 0..=2 * MOST_PIECES),
            ("pieces", it.pieces.len(), 0..=MOST_PIECES),
            (
                "counters in the tray",
                it.tray.iter().map(|it| it.counters.len().max(1)).sum(),
                0..=2 * MOST_PIECES,
            ),
            (
                "corners and points of areas",
                areas.map(|it| it.outline.len() + it.points.len()).sum(),
                0..=50_000,
            ),
            ("piles", it.piles.len(), 0..=200),
            ("dice buttons", it.dice.len(), 0..=100),
            ("sides", it.sides.len(), 0..=16),
            ("discard piles", it.discards.len(), 0..=200),
            ("units in a seal", it.seal_size(), 2..=32),
        ];
        for (what, count, limits) in limits {
            data::within(&format!("the number of {what}"), count, limits)?;
        }
        it.art
            .iter()
            .try_for_each(|(name, art)| check_size(art.size).map_err(about("picture", name)))?;
        let mut names = BTreeSet::new();
        for map in &mut it.maps {
            let pictured = map.picture.as_ref().and_then(|name| it.art.get(name));
            map.finish(pictured.map(|art| art.size)).map_err(about("map", &map.name.clone()))?;
            if !names.insert(map.name.to_lowercase()) {
                return Err(Refusal::new(format!("two maps are called `{}`", map.name)));
            }
        }
        for (number, counter) in (1..).zip(&mut it.counters) {
            counter.finish().map_err(about("counter", &counter.name.clone()))?;
            it.counters_by_name.entry(counter.name.to_lowercase()).or_insert(number);
        }
        for (name, pile) in &it.piles {
            let checked = it.spot(&pile.map, &pile.at).and(pile.size.map_or(Ok(()), check_size));
            check_name(name).and(checked).map_err(about("pile", name))?;
        }
        let listed = it.tray.iter().flat_map(|it| &it.counters).chain(it.cards.values());
        listed
            .chain(it.pieces.iter().map(|it| &it.counter))
            .try_for_each(|which| it.number(which).map(drop))?;
        it.tray.iter().try_for_each(|it| check_text(&it.name))?;
        it.discards
            .iter()
            .try_for_each(|(pile, discard)| check_name(pile).and(check_name(discard)))?;
        values::check(&it.values, values::MOST_OF_THE_TABLE)?;
        Ok(it)
    }

    pub fn needs_revision_2(&self) -> bool {
        let is_new = |it: &Start| !it.values.is_empty() || !it.tag.is_empty() || it.cup.is_some();
        !(self.discards.is_empty() && self.laid.is_empty() && self.values.is_empty())
            || self.seal_size.is_some()
            || self.piles.values().any(|it| it.face_down)
            || self.counters.iter().any(Counter::needs_revision_2)
            || self.maps.iter().any(Map::needs_revision_2)
            || self.pieces.iter().any(is_new)
    }

    pub fn seal_size(&self) -> usize {
        self.seal_size.unwrap_or(2)
    }

    /// A counter's own picture of that name, or else the scenario's.
    pub fn art_of<'a>(&'a self, counter: &'a Counter, name: &str) -> Option<&'a Art> {
        counter.art.get(name).or(self.art.get(name))
    }

    /// Where a pile or a cup lies, if the scenario says.
    pub fn pile_spot(&self, name: &str) -> Option<Spot> {
        self.piles.get(name).and_then(|pile| self.spot(&pile.map, &pile.at).ok())
    }

    pub fn number(&self, which: &Which) -> Result<usize, Refusal> {
        match which {
            Which::Numbered(number) => self.check_counter(*number).map(|()| *number),
            Which::Named(name) => (self.counters_by_name.get(&name.to_lowercase()).copied())
                .ok_or_else(|| Refusal::new(format!("there is no counter called `{name:.64}`"))),
        }
    }

    pub fn check_counter(&self, number: usize) -> Result<(), Refusal> {
        data::within("a counter's number", number, 1..=self.counters.len())
    }

    /// The numbers of the counters in the tray, as they are listed.
    pub fn in_tray(&self) -> impl Iterator<Item = usize> {
        self.tray.iter().flat_map(|it| &it.counters).filter_map(|it| self.number(it).ok())
    }

    /// The number has been checked.
    pub fn counter(&self, number: usize) -> &Counter {
        &self.counters[number - 1]
    }

    pub fn map(&self, spot: Spot) -> &Map {
        &self.maps[spot.0 - 1]
    }

    pub fn check_spot(&self, spot: Spot) -> Result<(), Refusal> {
        data::within("a map's number", spot.0, 1..=self.maps.len())?;
        let Map { name, size: [width, height], .. } = self.map(spot);
        match self.map(spot).holds(spot.point()) {
            true => Ok(()),
            false => Err(Refusal::new(format!(
                "{},{} is off {name}, which is {width} by {height}",
                spot.1, spot.2
            ))),
        }
    }

    /// With no map named, it is on the first.
    pub fn spot(&self, map: &Option<String>, at: &Where) -> Result<Spot, Refusal> {
        let place =
            self.maps.iter().position(|it| map.as_ref().is_none_or(|name| *name == it.name));
        let missing =
            |what, name: &str| Refusal::new(format!("there is no {what} called `{name:.64}`"));
        let place = place.ok_or_else(|| missing("map", map.as_deref().unwrap_or_default()))?;
        let [x, y] = match at {
            Where::At(point) => *point,
            Where::Named(name) => *self.maps[place]
                .gazetteer()
                .get(&name.to_lowercase())
                .ok_or_else(|| missing("place", name))?,
        };
        self.check_spot(Spot(place + 1, x, y)).map(|()| Spot(place + 1, x, y))
    }

    /// As it could be typed. Only a place off the first map needs its map's name.
    pub fn place_name(&self, spot: Spot) -> String {
        let name = self.local_name(spot);
        if spot.0 == 1 { name } else { format!("{}: {name}", self.map(spot).name) }
    }

    /// Without its map's name.
    pub fn local_name(&self, spot: Spot) -> String {
        let name = Some(self.map(spot).place(spot.point()).name).filter(|name| !name.is_empty());
        name.unwrap_or_else(|| format!("{},{}", spot.1, spot.2))
    }
}

/// A log has no fractions, so a grid's `step` becomes thousandths.
pub fn read_file(scenario: &mut Value, is_typed: bool) -> Result<(), Refusal> {
    fn visit(value: &mut Value) {
        if let Some(step) =
            value.get_mut("grid").and_then(Value::as_object_mut).and_then(|it| it.remove("step"))
        {
            let milli = |step: &Value| {
                step.as_f64().map_or(Value::Null, |it| ((it * 1000.0).round() as i64).into())
            };
            let lengths = step.as_array().cloned().unwrap_or(vec![step.clone(), step]);
            value["grid"]["step_milli"] = lengths.iter().map(milli).collect();
        }
        for list in ["maps", "areas"] {
            value.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().for_each(visit);
        }
    }
    visit(scenario);
    if is_typed { open::translate(scenario) } else { Ok(()) }
}

pub fn pictures(scenario: &Value) -> Vec<(String, Option<Hash>)> {
    let (mut names, mut open) = (BTreeSet::new(), Vec::new());
    open.extend(["maps", "counters"].map(|member| &scenario[member]));
    open.extend(scenario["piles"].as_object().into_iter().flat_map(|piles| piles.values()));
    while let Some(value) = open.pop() {
        names.extend(["picture", "back"].into_iter().filter_map(|member| value[member].as_str()));
        open.extend(value.as_array().into_iter().flatten());
        open.extend(
            ["boards", "layers", "faces"].into_iter().filter_map(|member| value.get(member)),
        );
    }
    let listed = |name: &str| Hash::parse(scenario["art"][name]["sha256"].as_str()?);
    names.into_iter().map(|name| (name.to_owned(), listed(name))).collect()
}

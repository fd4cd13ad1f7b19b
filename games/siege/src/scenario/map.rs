//! The map: a grid of letters and some lists, checked and turned into walls, areas and gates.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use pbem_ruleset::Refusal;
use pbem_ruleset::data::within;
use serde::Deserialize;

use super::hex::{Facing, Grid, Hex, Hexsides, MOST_COLUMNS, MOST_ROWS};
use super::{Hexes, Name, Title};

/// The range of a hex that cannot be reached.
pub const FAR: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Terrain {
    #[default]
    Clear,
    Valley,
    Slope,
    BuiltUp,
    Edifice,
    Breach,
    NorthWall,
    Wall,
    Bridge,
    Bastion,
    TempleWall,
    Fort,
    Fortress,
}

impl Terrain {
    /// In order, each with its letter on a map. Only battering makes a breach.
    pub const ALL: [(Self, Option<char>, &str); 13] = [
        (Self::Clear, Some('.'), "clear"),
        (Self::Valley, Some('v'), "valley floor"),
        (Self::Slope, Some('/'), "slope"),
        (Self::BuiltUp, Some('b'), "built-up"),
        (Self::Edifice, Some('E'), "edifice"),
        (Self::Breach, None, "breach"),
        (Self::NorthWall, Some('n'), "North Wall"),
        (Self::Wall, Some('w'), "wall"),
        (Self::Bridge, Some('='), "bridge"),
        (Self::Bastion, Some('B'), "bastion"),
        (Self::TempleWall, Some('T'), "Temple wall"),
        (Self::Fort, Some('F'), "fort"),
        (Self::Fortress, Some('X'), "fortress"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// 0 on the ground, then walls, bastions, and forts and fortresses.
    pub fn height(self) -> usize {
        match self {
            Self::NorthWall | Self::Wall | Self::Bridge => 1,
            Self::Bastion | Self::TempleWall => 2,
            Self::Fort | Self::Fortress => 3,
            _ => 0,
        }
    }

    pub fn is_elevated(self) -> bool {
        self.height() > 0
    }

    pub fn is_built(self) -> bool {
        matches!(self, Self::BuiltUp | Self::Edifice)
    }
}

pub type Edge = pbem_ruleset::Compass;

/// A set of areas, by their places in [`Map::areas`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Areas(u32);

impl Areas {
    pub const OUTSIDE: Self = Self(1 << 31);

    pub fn only(area: usize) -> Self {
        Self(1 << area)
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    temple: Name,
    rows: Vec<String>,
    stairs: Vec<Hexes>,
    roads: Vec<Hexes>,
    areas: BTreeMap<Name, AreaFile>,
    pub gates: BTreeMap<Name, Gate>,
    pub places: BTreeMap<Name, Landmark>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct AreaFile {
    title: Title,
    inside: Hexes,
    /// Corners of its walls that touch none of its ground.
    walls: Option<Hexes>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    pub hex: Hex,
    pub entrances: Hexes,
    joins: [Name; 2],
    pub title: Option<Title>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landmark {
    pub hex: Hex,
    pub title: Option<Title>,
}

pub struct Area {
    pub name: Name,
    pub title: Title,
    /// Where its name is printed.
    pub label: Hex,
    /// Its ground and its walls.
    pub hexes: Vec<Hex>,
}

#[derive(Clone, Default)]
pub struct Cell {
    /// As built, before any breach.
    pub terrain: Terrain,
    /// The one area of a ground hex, or all those that a wall hex bounds. Empty off the map.
    pub areas: Areas,
    pub stairs: Hexsides,
    pub roads: Hexsides,
    /// A gate's ways in at ground level.
    pub entrances: Hexsides,
    around: [Option<Hex>; 6],
}

pub struct Map {
    pub columns: i32,
    pub rows: i32,
    pub hexes: Vec<Hex>,
    pub cells: Grid<Cell>,
    pub areas: Vec<Area>,
    /// The Judeans' refuge, where they fight best.
    pub temple: usize,
}

fn fault(text: String) -> Refusal {
    Refusal::rule("Map", text)
}

impl Map {
    pub fn load(file: &MapFile, outside_roads: bool) -> Result<Self, Refusal> {
        within("the number of areas", file.areas.len(), 1..=24)?;
        within("the number of gates", file.gates.len(), 0..=100)?;
        within("the number of places", file.places.len(), 0..=100)?;
        within("the number of stairs", file.stairs.len(), 0..=500)?;
        within("the number of roads", file.roads.len(), 0..=100)?;
        let mut map = Self::from_rows(&file.rows)?;
        map.enclose(&file.areas)?;
        map.temple = map.area(&file.temple)?;
        file.gates.iter().try_for_each(|(name, gate)| map.hang(name, gate))?;
        file.stairs.iter().try_for_each(|stairs| map.build_stairs(stairs))?;
        file.roads.iter().try_for_each(|road| map.lay_road(road, outside_roads))?;
        file.places.values().try_for_each(|place| map.check_hex(place.hex))?;
        Ok(map)
    }

    fn from_rows(lines: &[String]) -> Result<Self, Refusal> {
        let width = lines.first().map_or(0, |line| line.chars().count());
        within("the number of the map's rows", lines.len(), 3..=MOST_ROWS as usize)?;
        within("the number of the map's columns", width, 3..=MOST_COLUMNS as usize)?;
        let (columns, rows) = (width as i32, lines.len() as i32);
        let mut cells = Grid::filled(Cell::default());
        let mut hexes = Vec::new();
        for (row, line) in (0..).zip(lines) {
            if line.chars().count() != width {
                return Err(fault(format!(
                    "row {} is not {width} hexes long, as row 1 is",
                    row + 1
                )));
            }
            for (hex, letter) in (0..).map_while(|column| Hex::new(column, row)).zip(line.chars()) {
                let found = Terrain::ALL.into_iter().find(|it| it.1 == Some(letter));
                let (terrain, ..) = found.ok_or_else(|| {
                    fault(format!("{letter:?} at {hex} is no terrain"))
                        .hint("use one of . v / b E n w = B T F X")
                })?;
                let on_map = |next: &Hex| next.column() < columns && next.row() < rows;
                let around = Facing::ALL.map(|facing| hex.step(facing).filter(on_map));
                cells[hex] = Cell { terrain, around, ..Cell::default() };
                hexes.push(hex);
            }
        }
        hexes.sort();
        Ok(Self { columns, rows, hexes, cells, areas: Vec::new(), temple: 0 })
    }

    /// Floods each area up to its walls, and then the land outside.
    fn enclose(&mut self, areas: &BTreeMap<Name, AreaFile>) -> Result<(), Refusal> {
        for (place, (name, file)) in areas.iter().enumerate() {
            for &hex in file.inside.iter() {
                self.check_hex(hex)?;
                let cell = &self.cells[hex];
                if cell.terrain.is_elevated() {
                    return Err(fault(format!("{hex} is a wall, so it is not inside `{name}`")));
                }
                if let Some(other) = self.area_at(hex).filter(|&other| other != place) {
                    let other = &self.areas[other].name;
                    return Err(fault(format!(
                        "the wall between `{other}` and `{name}` has a gap"
                    )));
                }
                if let Some(edge) = self.flood(hex, Areas::only(place)) {
                    return Err(fault(format!(
                        "the walls of `{name}` are not closed: it runs to the map's edge at {edge}"
                    )));
                }
            }
            for &hex in file.walls.iter().flat_map(|walls| walls.iter()) {
                if !self.cells[hex].terrain.is_elevated() {
                    return Err(fault(format!(
                        "{hex} is no wall, so it is not a wall of `{name}`"
                    )));
                }
                self.flood(hex, Areas::only(place));
            }
            let mut hexes = self.hexes.clone();
            hexes.retain(|&hex| self.cells[hex].areas.meets(Areas::only(place)));
            let (name, title) = (name.clone(), file.title.clone());
            self.areas.push(Area { name, title, label: file.inside[0], hexes });
        }
        for hex in self.hexes.clone() {
            let cell = &self.cells[hex];
            let unclaimed = cell.areas.is_empty() && !cell.terrain.is_elevated();
            if unclaimed && self.flood(hex, Areas::OUTSIDE).is_none() {
                return Err(fault(format!("{hex} is walled in, but belongs to no area")));
            }
        }
        Ok(())
    }

    /// Marks the ground around `start` and its walls. Returns an edge hex if it reaches one.
    fn flood(&mut self, start: Hex, area: Areas) -> Option<Hex> {
        let (mut open, mut edge) = (vec![start], None);
        while let Some(hex) = open.pop() {
            let cell = &mut self.cells[hex];
            if cell.areas.meets(area) {
                continue;
            }
            cell.areas = cell.areas.with(area);
            if !cell.terrain.is_elevated() {
                open.extend(self.around(hex));
                edge = edge.or(self.edge_at(hex).map(|_| hex));
            }
        }
        edge
    }

    fn hang(&mut self, name: &Name, gate: &Gate) -> Result<(), Refusal> {
        let hex = gate.hex;
        if !self.cells[hex].terrain.is_elevated() || self.is_gate(hex) || gate.entrances.len() != 2
        {
            return Err(fault(format!(
                "gate `{name}` needs a wall hex of its own and two entrances"
            )));
        }
        for (&entrance, area) in gate.entrances.iter().zip(&gate.joins) {
            let facing = self.foot_of(hex, entrance)?;
            if self.cells[entrance].areas != self.areas_named([area])? {
                return Err(fault(format!(
                    "gate `{name}` should open on `{area}`, but its entrance {entrance} is not there"
                )));
            }
            self.cells[hex].entrances.add(facing);
        }
        Ok(())
    }

    /// The way from a wall hex down to the ground beside it.
    fn foot_of(&self, wall: Hex, foot: Hex) -> Result<Facing, Refusal> {
        self.check_hex(foot)?;
        let drops =
            self.cells[wall].terrain.is_elevated() && !self.cells[foot].terrain.is_elevated();
        let facing = wall.facing(foot).filter(|_| drops);
        facing.ok_or_else(|| fault(format!("{foot} is not ground at the foot of a wall at {wall}")))
    }

    fn build_stairs(&mut self, stairs: &[Hex]) -> Result<(), Refusal> {
        for &foot in &stairs[1..] {
            let facing = self.foot_of(stairs[0], foot)?;
            self.cells[stairs[0]].stairs.add(facing);
        }
        Ok(())
    }

    fn lay_road(&mut self, road: &[Hex], outside_roads: bool) -> Result<(), Refusal> {
        for pair in road.windows(2) {
            let outside = pair.iter().any(|&hex| self.is_outside(hex));
            for (from, to) in [(pair[0], pair[1]), (pair[1], pair[0])] {
                self.check_hex(from)?;
                let cell = &mut self.cells[from];
                let passes = |way: &Facing| !cell.terrain.is_elevated() || cell.entrances.has(*way);
                let facing = from.facing(to).filter(passes).ok_or_else(|| {
                    fault(format!("a road cannot run from {from} to {to}"))
                        .hint("a road goes from hex to adjacent hex, and through walls by gates")
                })?;
                if outside_roads || !outside {
                    cell.roads.add(facing);
                }
            }
        }
        Ok(())
    }

    pub fn has(&self, hex: Hex) -> bool {
        hex.column() < self.columns && hex.row() < self.rows
    }

    pub fn check_hex(&self, hex: Hex) -> Result<(), Refusal> {
        if self.has(hex) { Ok(()) } else { Err(fault(format!("{hex} is off the map"))) }
    }

    pub fn area(&self, name: &str) -> Result<usize, Refusal> {
        let area = self.areas.iter().position(|area| *area.name == *name);
        area.ok_or_else(|| fault(format!("there is no area `{name}`")))
    }

    pub fn areas_named<'a>(
        &self,
        names: impl IntoIterator<Item = &'a Name>,
    ) -> Result<Areas, Refusal> {
        names.into_iter().try_fold(Areas::default(), |all, name| match &**name {
            "outside" => Ok(all.with(Areas::OUTSIDE)),
            name => Ok(all.with(Areas::only(self.area(name)?))),
        })
    }

    /// An area without its walls.
    pub fn ground_of(&self, area: usize) -> impl Iterator<Item = Hex> {
        self.areas[area].hexes.iter().copied().filter(|&hex| self.area_at(hex).is_some())
    }

    /// The area within whose walls a hex lies.
    pub fn area_at(&self, hex: Hex) -> Option<usize> {
        let cell = &self.cells[hex];
        let area = cell.areas.0.trailing_zeros() as usize;
        (area < 31 && !cell.terrain.is_elevated()).then_some(area)
    }

    pub fn is_outside(&self, hex: Hex) -> bool {
        self.cells[hex].areas == Areas::OUTSIDE && !self.cells[hex].terrain.is_elevated()
    }

    pub fn is_outer_wall(&self, hex: Hex) -> bool {
        self.cells[hex].areas.meets(Areas::OUTSIDE) && self.cells[hex].terrain.is_elevated()
    }

    pub fn is_gate(&self, hex: Hex) -> bool {
        self.cells[hex].entrances.any()
    }

    pub fn around(&self, hex: Hex) -> impl Iterator<Item = Hex> + use<> {
        self.cells[hex].around.into_iter().flatten()
    }

    /// How many hexes each is from the nearest of `goals`, over any terrain. With none, [`FAR`].
    pub fn ranges_from(&self, goals: impl IntoIterator<Item = Hex>) -> Grid<u8> {
        self.steps_from(goals, |_, _, _| true)
    }

    /// The same by the steps that are `open`, given how many have been taken with this one.
    pub fn steps_from(
        &self,
        goals: impl IntoIterator<Item = Hex>,
        open: impl Fn(Hex, Hex, u8) -> bool,
    ) -> Grid<u8> {
        let mut ranges = Grid::filled(FAR);
        let mut front: VecDeque<Hex> = goals.into_iter().collect();
        front.iter().for_each(|&goal| ranges[goal] = 0);
        while let Some(hex) = front.pop_front() {
            let range = (ranges[hex] + 1).min(FAR - 1);
            for next in self.around(hex) {
                if ranges[next] == FAR && open(hex, next, range) {
                    ranges[next] = range;
                    front.push_back(next);
                }
            }
        }
        ranges
    }

    /// The least cost from each hex to a goal, or `far`. `cost` is that of a step to a hex from the
    /// neighbour with this place in `around`.
    pub fn costs_to(
        &self,
        goals: &[Hex],
        far: i32,
        cost: impl Fn(Hex, Hex, usize) -> i32,
    ) -> Grid<i32> {
        let mut distances = Grid::filled(far);
        goals.iter().for_each(|&goal| distances[goal] = 0);
        let mut open: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((0, goal))).collect();
        while let Some(Reverse((distance, to))) = open.pop() {
            if distance > distances[to] {
                continue;
            }
            for (way, from) in self.around(to).enumerate() {
                if distances[from] > distance
                    && let further = distance + cost(from, to, way)
                    && further < distances[from]
                {
                    distances[from] = further;
                    open.push(Reverse((further, from)));
                }
            }
        }
        distances
    }

    pub fn is_on_edge(&self, hex: Hex, edge: Edge) -> bool {
        match edge {
            Edge::North => hex.row() == 0,
            Edge::East => hex.column() == self.columns - 1,
            Edge::South => hex.row() == self.rows - 1,
            Edge::West => hex.column() == 0,
        }
    }

    pub fn edge_at(&self, hex: Hex) -> Option<Edge> {
        Edge::ALL.into_iter().find(|&edge| self.is_on_edge(hex, edge))
    }

    pub fn edge_hexes(&self, edge: Edge) -> impl Iterator<Item = Hex> {
        self.hexes.iter().copied().filter(move |&hex| self.is_on_edge(hex, edge))
    }
}

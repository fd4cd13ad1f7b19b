//! A map, and the names of the places on it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use pbem_ruleset::{Refusal, data};
use serde::Deserialize;

use super::grid::Grid;
use super::{Colour, LONGEST_MAP, Point, check_point, check_size, check_text};

/// Past this many on one map, a cell has its name but cannot be found by it.
const MOST_CELLS: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    pub name: String,
    /// Left out, it is its picture's.
    #[serde(default)]
    pub size: Point,
    pub picture: Option<String>,
    pub colour: Option<Colour>,
    #[serde(default)]
    pub boards: Vec<Board>,
    /// The first that holds a spot names it. Once read, the last is the whole map.
    #[serde(default)]
    pub areas: Vec<Area>,
    grid: Option<Grid>,
    #[serde(default)]
    points: Vec<Named>,
    /// The side whose own window it is. What a player puts there is hidden.
    pub private: Option<String>,
    /// How a cell's name goes with that of its board.
    format: Option<String>,
    #[serde(skip)]
    gazetteer: OnceLock<BTreeMap<String, Point>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    #[serde(default)]
    pub name: String,
    pub picture: Option<String>,
    pub colour: Option<Colour>,
    pub at: Point,
    pub size: Point,
    #[serde(default)]
    pub reversed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Area {
    pub name: String,
    pub outline: Vec<Point>,
    pub colour: Option<Colour>,
    /// How its own name and that of a cell or point in it go together.
    format: Option<String>,
    pub grid: Option<Grid>,
    pub points: Vec<Named>,
    /// Whether a piece stays where it is dropped.
    loose: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub name: String,
    pub at: Point,
}

pub struct Place {
    /// Empty if it has none.
    pub name: String,
    /// Where a piece that is dropped there comes to rest.
    pub rest: Point,
}

fn distance_squared(a: Point, b: Point) -> i64 {
    [0, 1].map(|axis| i64::from(a[axis] - b[axis]).pow(2)).iter().sum()
}

impl Area {
    pub fn holds(&self, [x, y]: Point) -> bool {
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crosses = |&(&[ax, ay], &[bx, by]): &(&Point, &Point)| {
            let side =
                i64::from(bx - ax) * i64::from(y - ay) - i64::from(x - ax) * i64::from(by - ay);
            (ay > y) != (by > y) && side != 0 && (side > 0) == (by > ay)
        };
        edges.filter(crosses).count() % 2 == 1
    }

    pub fn corners(&self) -> [Point; 2] {
        let along = |axis: usize| self.outline.iter().map(move |corner| corner[axis]);
        [
            [0, 1].map(|it| along(it).min().unwrap_or(0)),
            [0, 1].map(|it| along(it).max().unwrap_or(0)),
        ]
    }

    fn full_name(&self, place: &str) -> String {
        let name = match &self.format {
            Some(format) => format.replace("{area}", &self.name).replace("{place}", place),
            None => format!("{} {place}", self.name),
        };
        if name.trim().is_empty() { self.name.clone() } else { name.trim().to_owned() }
    }

    fn nearest(&self, point: Point) -> Option<&Named> {
        self.points.iter().min_by_key(|it| distance_squared(it.at, point))
    }

    fn place(&self, point: Point) -> Place {
        let (name, rest) = match (&self.grid, self.nearest(point)) {
            (_, Some(nearest)) => (nearest.name.clone(), nearest.at),
            (Some(grid), _) => (grid.name(grid.cell_at(point)), grid.middle(grid.cell_at(point))),
            _ => (String::new(), point),
        };
        Place { name: self.full_name(&name), rest: if self.loose { point } else { rest } }
    }
}

impl Map {
    /// Also makes a board of its picture, and an area of its own grid or points.
    pub fn finish(&mut self, pictured: Option<Point>) -> Result<(), Refusal> {
        if self.size == [0, 0] {
            self.size =
                pictured.ok_or_else(|| Refusal::new("it needs a `size`, or a `picture`"))?;
        }
        check_size(self.size)?;
        data::within("the length of its name", self.name.chars().count(), 1..=super::LONGEST_TEXT)?;
        data::within("the number of boards", self.boards.len(), 0..=100)?;
        for board in &self.boards {
            check_point(board.at).and(check_size(board.size)).and(check_text(&board.name))?;
        }
        self.format.iter().try_for_each(|it| check_text(it))?;
        for area in &self.areas {
            data::within("the number of an area's corners", area.outline.len(), 3..=1000)?;
            area.outline.iter().copied().try_for_each(check_point)?;
        }
        let (picture, [right, bottom]) = (self.picture.take(), self.size.map(|it| it + 1));
        self.boards.insert(
            0,
            Board {
                name: String::new(),
                picture,
                colour: self.colour,
                at: [0, 0],
                size: self.size,
                reversed: false,
            },
        );
        self.areas.push(Area {
            outline: vec![[-1, -1], [right, -1], [right, bottom], [-1, bottom]],
            grid: self.grid.take(),
            points: std::mem::take(&mut self.points),
            ..Area::default()
        });
        for Area { name, format, grid, points, .. } in &self.areas {
            grid.iter().try_for_each(Grid::check)?;
            points.iter().try_for_each(|it| check_point(it.at).and(check_text(&it.name)))?;
            format.iter().chain([name]).try_for_each(|text| check_text(text))?;
        }
        Ok(())
    }

    pub fn needs_revision_2(&self) -> bool {
        self.private.is_some()
            || self.format.is_some()
            || self.boards.iter().any(|it| !it.name.is_empty())
            || self.areas.iter().flat_map(|it| &it.grid).any(|it| it.ours)
    }

    pub fn board_at(&self, point: Point) -> Option<&Board> {
        let holds = |it: &&Board| {
            (0..2).all(|axis| (0..it.size[axis]).contains(&(point[axis] - it.at[axis])))
        };
        self.boards[1..].iter().find(holds)
    }

    fn on_board(&self, board: Option<&str>, name: String) -> String {
        match self.format.as_ref().zip(board) {
            Some((format, board)) => format.replace("{board}", board).replace("{place}", &name),
            None => name,
        }
    }

    fn cell_name(&self, point: Point, name: String) -> String {
        self.on_board(self.board_at(point).map(|it| &*it.name), name)
    }

    /// A place by the name that it has on its own board.
    pub fn find(&self, board: &str, name: &str) -> Option<Point> {
        let names = [self.on_board(Some(board), name.to_owned()), name.to_owned()];
        names.iter().find_map(|it| self.gazetteer().get(&it.to_lowercase())).copied()
    }

    pub fn board(&self, name: &str) -> Option<&Board> {
        self.boards[1..].iter().find(|it| it.name == name)
    }

    pub fn middle_of(&self, area: &str) -> Option<Point> {
        let [least, most] = self.areas.iter().find(|it| it.name == area)?.corners();
        Some([0, 1].map(|axis| least[axis] + (most[axis] - least[axis]) / 2))
    }

    pub fn point(&self, name: &str) -> Option<Point> {
        self.areas.iter().flat_map(|it| &it.points).find(|it| it.name == name).map(|it| it.at)
    }

    /// In cells, or where there is no grid, in pixels.
    pub fn range(&self, a: Point, b: Point) -> i32 {
        let grid = self.areas.iter().filter(|it| it.holds(a)).find_map(|it| it.grid.as_ref());
        grid.map_or(distance_squared(a, b).isqrt(), |it| it.range(a, b)) as i32
    }

    fn area_at(&self, point: Point) -> Option<&Area> {
        self.areas.iter().find(|area| area.holds(point))
    }

    pub fn area_name(&self, point: Point) -> &str {
        self.area_at(point).map_or("", |it| &it.name)
    }

    /// What the game itself calls a point, with no board's name and no number of ours.
    pub fn own_name(&self, point: Point) -> Option<String> {
        let area = self.area_at(point)?;
        let is_ours = area.grid.as_ref().is_some_and(|it| it.ours);
        Some(if is_ours { area.name.clone() } else { area.place(point).name })
            .filter(|it| !it.is_empty())
    }

    /// Whether cells of two boards have one name, other than the halves of one where they meet.
    pub fn has_twin_cells(&self) -> bool {
        let cells = self
            .areas
            .iter()
            .flat_map(|area| self.cells(area, MOST_CELLS).map(move |it| (area, it)));
        cells.take(MOST_CELLS).filter(|(area, it)| area.holds(it.0)).any(
            |(area, (middle, name))| {
                let step = area.grid.as_ref().map_or(0, |it| it.step_milli[0] / 1000);
                let board = |point| self.board_at(point).map(|it| &it.name);
                let first = self.gazetteer().get(&area.full_name(&name).to_lowercase());
                first.is_some_and(|&it| {
                    board(it) != board(middle) && distance_squared(it, middle) > step.pow(2)
                })
            },
        )
    }

    /// What all the pieces of one stack have in common: the middle of their cell, a named point that
    /// is within `reach`, or else their very pixel.
    pub fn stack_point(&self, point: Point, reach: i32) -> Point {
        let Some(area) = self.area_at(point) else { return point };
        // Where pieces stay as they are dropped, only those that would hide one another are stacked.
        let reach = if area.loose { reach / 3 } else { reach };
        let is_near = |at: Point| distance_squared(at, point) <= i64::from(reach).pow(2);
        let middle = area.grid.as_ref().map(|grid| grid.middle(grid.cell_at(point)));
        match (area.nearest(point), middle) {
            (Some(it), _) if is_near(it.at) => it.at,
            (None, Some(middle)) if !area.loose || is_near(middle) => middle,
            _ => point,
        }
    }

    pub fn holds(&self, point: Point) -> bool {
        (0..2).all(|axis| (0..=self.size[axis]).contains(&point[axis]))
    }

    pub fn nearest_on(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis].clamp(0, self.size[axis].min(LONGEST_MAP)))
    }

    pub fn place(&self, point: Point) -> Place {
        let area = self.area_at(point);
        let place = area.map_or(Place { name: String::new(), rest: point }, |it| it.place(point));
        let is_a_cell = area.is_some_and(|it| it.grid.is_some());
        let name = if is_a_cell { self.cell_name(point, place.name) } else { place.name };
        Place { name, rest: self.nearest_on(place.rest) }
    }

    /// The middle of each cell of an area's grid that is on the map, and that cell's name.
    pub fn cells<'a>(
        &'a self,
        area: &'a Area,
        most: usize,
    ) -> impl Iterator<Item = (Point, String)> {
        let corners = area.corners().map(|corner| self.nearest_on(corner));
        let cells =
            area.grid.iter().flat_map(move |grid| grid.cells(corners).map(move |it| (grid, it)));
        let cells = cells.take(most).map(|(grid, cell)| (grid.middle(cell), grid.name(cell)));
        cells.filter(|(middle, _)| self.holds(*middle))
    }

    /// Every place by its name in lower case. Of two with one name, the first stands.
    pub fn gazetteer(&self) -> &BTreeMap<String, Point> {
        self.gazetteer.get_or_init(|| {
            let mut places = BTreeMap::new();
            let mut add = |name: &str, point| {
                places.entry(name.to_lowercase()).or_insert(self.nearest_on(point));
            };
            let is_numbered = |area: &&Area| area.grid.as_ref().is_some_and(|it| !it.unnumbered);
            let share = MOST_CELLS / self.areas.iter().filter(is_numbered).count().clamp(1, 10);
            let cells = self
                .areas
                .iter()
                .filter(is_numbered)
                .flat_map(|area| self.cells(area, share).map(move |it| (area, it)));
            for (area, (middle, name)) in
                cells.take(MOST_CELLS).filter(|(area, it)| area.holds(it.0))
            {
                add(&self.cell_name(middle, area.full_name(&name)), middle);
            }
            for area in &self.areas {
                area.points.iter().for_each(|it| add(&area.full_name(&it.name), it.at));
            }
            for area in &self.areas {
                let [least, most] = area.corners();
                area.points.iter().for_each(|it| add(&it.name, it.at));
                add(&area.name, area.place([0, 1].map(|axis| (least[axis] + most[axis]) / 2)).rest);
            }
            places.remove("");
            places
        })
    }
}

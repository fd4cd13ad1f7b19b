//! Finding bases by where they stand. It is derived from the state, and never saved.

use crate::scenario::geometry::{Base, PACE, Point, RADIUS};
use crate::scenario::{Id, Scenario, Side, WorksId};

const CELL: i64 = 160 * PACE;

/// Every list is kept sorted, so that a search does not depend on how the position came about.
#[derive(Clone)]
pub struct Index {
    columns: i64,
    rows: i64,
    /// For each side, the elements whose centres lie in each cell.
    cells: [Vec<Vec<Id>>; 2],
    /// For each side, the elements in each walled place.
    inside: [Vec<Vec<Id>>; 2],
    bases: Vec<Option<Base>>,
}

fn insert(list: &mut Vec<Id>, id: Id) {
    list.insert(list.partition_point(|&other| other < id), id);
}

impl Index {
    pub fn new(scenario: &Scenario) -> Self {
        let (columns, rows) = (scenario.map.width / CELL + 1, scenario.map.depth / CELL + 1);
        Self {
            columns,
            rows,
            cells: Side::BOTH.map(|_| vec![Vec::new(); (columns * rows) as usize]),
            inside: Side::BOTH.map(|_| vec![Vec::new(); scenario.map.works.len()]),
            bases: vec![None; scenario.roll.len()],
        }
    }

    fn cell(&self, point: Point) -> (i64, i64) {
        ((point.0 / CELL).clamp(0, self.columns - 1), (point.1 / CELL).clamp(0, self.rows - 1))
    }

    fn list(&mut self, side: Side, point: Point) -> &mut Vec<Id> {
        let (column, row) = self.cell(point);
        &mut self.cells[side as usize][(row * self.columns + column) as usize]
    }

    pub fn set_base(&mut self, side: Side, id: Id, base: Option<Base>) {
        if let Some(old) = std::mem::replace(&mut self.bases[id], base) {
            self.list(side, old.centre).retain(|&other| other != id);
        }
        if let Some(base) = base {
            insert(self.list(side, base.centre), id);
        }
    }

    pub fn set_inside(&mut self, side: Side, id: Id, works: WorksId, inside: bool) {
        let list = &mut self.inside[side as usize][works];
        list.retain(|&other| other != id);
        if inside {
            insert(list, id);
        }
    }

    pub fn base(&self, id: Id) -> Option<&Base> {
        self.bases[id].as_ref()
    }

    pub fn inside(&self, side: Side, works: WorksId) -> &[Id] {
        &self.inside[side as usize][works]
    }

    /// A side's bases that may come within `reach` of a point.
    pub fn near(&self, side: Side, at: Point, reach: i64) -> impl Iterator<Item = (Id, &Base)> {
        let reach = reach + RADIUS;
        let (left, top) = self.cell(Point(at.0 - reach, at.1 - reach));
        let (right, bottom) = self.cell(Point(at.0 + reach, at.1 + reach));
        let cells = &self.cells[side as usize];
        let mut ids = (top..=bottom)
            .flat_map(move |row| {
                let first = row * self.columns;
                &cells[(first + left) as usize..(first + right + 1).max(first + left) as usize]
            })
            .flatten();
        let near = move |&id| Some((id, self.base(id).filter(|it| it.centre.within(reach, at))?));
        // So that the chain above is compiled once, and not for each of its many callers.
        std::iter::from_fn(move || ids.find_map(near))
    }

    /// The same for both sides.
    pub fn all_near(&self, at: Point, reach: i64) -> impl Iterator<Item = (Id, &Base)> {
        self.near(Side::Barbarians, at, reach).chain(self.near(Side::Romans, at, reach))
    }
}

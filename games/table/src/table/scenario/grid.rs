//! Hex and square grids, and the names of their cells.

use pbem_ruleset::{Refusal, data};
use serde::Deserialize;

use super::Point;

/// Its column and row, counted from the cell at the origin.
pub type Cell = [i64; 2];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Hex,
    Square,
}

/// Hexes stand in straight columns, of which the odd ones are half a step lower.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub shape: Shape,
    /// The middle of a cell.
    origin: Point,
    /// From column to column and from row to row, in thousandths of a pixel.
    pub step_milli: [i64; 2],
    /// Whether columns run across the map.
    #[serde(default)]
    pub sideways: bool,
    #[serde(default)]
    pub unnumbered: bool,
    /// Whether its numbers are not the game's own.
    #[serde(default)]
    pub ours: bool,
    format: Option<String>,
    #[serde(default)]
    columns: Numbering,
    #[serde(default)]
    rows: Numbering,
    /// What an odd column adds to the numbers of its rows.
    #[serde(default)]
    stagger: i8,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Numbering {
    first: i32,
    falling: bool,
    /// 0 is A, 25 is Z and 26 is AA.
    letters: bool,
    digits: u8,
}

impl Default for Numbering {
    fn default() -> Self {
        Self { first: 1, falling: false, letters: false, digits: 2 }
    }
}

impl Numbering {
    fn name(&self, steps: i64, add: i64) -> String {
        let number = i64::from(self.first) + if self.falling { -steps } else { steps } + add;
        let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
        if self.letters && size < 26 * 8 {
            let letter = char::from(b'A' + (size % 26) as u8);
            return format!("{sign}{}", letter.to_string().repeat(size as usize / 26 + 1));
        }
        format!("{sign}{size:00$}", usize::from(self.digits))
    }
}

fn nearest(length: i64, step: i64) -> i64 {
    (length + step / 2).div_euclid(step)
}

impl Grid {
    pub fn check(&self) -> Result<(), Refusal> {
        super::check_point(self.origin)?;
        super::check_text(self.format.as_deref().unwrap_or_default())?;
        data::within("the number of digits", self.columns.digits.max(self.rows.digits), 0..=6)?;
        let step = |step| data::within("a grid's step, in thousandths,", step, 4000..=10_000_000);
        self.step_milli.into_iter().try_for_each(step)
    }

    fn turned<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.sideways { [b, a] } else { [a, b] }
    }

    fn drop_of(&self, column: i64) -> i64 {
        if self.shape == Shape::Hex { column.rem_euclid(2) * self.step_milli[1] / 2 } else { 0 }
    }

    pub fn middle(&self, [column, row]: Cell) -> Point {
        let [across, down] = self.step_milli;
        let offset = self.turned([column * across, row * down + self.drop_of(column)]);
        [0, 1].map(|axis| self.origin[axis] + nearest(offset[axis], 1000) as i32)
    }

    pub fn cell_at(&self, point: Point) -> Cell {
        let [x, y] =
            self.turned([0, 1].map(|axis| i64::from(point[axis] - self.origin[axis]) * 1000));
        let [across, down] = self.step_milli;
        let [left, right] = [0, 1].map(|next| {
            let column = x.div_euclid(across) + next;
            let row = nearest(y - self.drop_of(column), down);
            (
                (x - column * across).pow(2) + (y - row * down - self.drop_of(column)).pow(2),
                [column, row],
            )
        });
        left.min(right).1
    }

    /// In steps from cell to cell. A square's may be diagonal.
    pub fn range(&self, a: Point, b: Point) -> i64 {
        let ([a, from], [b, to]) = (self.cell_at(a), self.cell_at(b));
        let slant = if self.shape == Shape::Hex { b.div_euclid(2) - a.div_euclid(2) } else { 0 };
        let (across, down) = (b - a, to - from - slant);
        let third = if self.shape == Shape::Hex { across + down } else { 0 };
        across.abs().max(down.abs()).max(third.abs())
    }

    /// Every cell whose middle is between these corners, and a few beyond.
    pub fn cells(&self, [least, most]: [Point; 2]) -> impl Iterator<Item = Cell> + Clone + use<> {
        let (from, to) = (self.cell_at(least), self.cell_at(most));
        (from[0]..=to[0])
            .flat_map(move |column| (from[1] - 1..=to[1] + 1).map(move |row| [column, row]))
    }

    pub fn name(&self, [column, row]: Cell) -> String {
        if self.unnumbered {
            return String::new();
        }
        let row = self.rows.name(row, column.rem_euclid(2) * i64::from(self.stagger));
        let format = self.format.as_deref().unwrap_or("{column}{row}");
        format.replace("{column}", &self.columns.name(column, 0)).replace("{row}", &row)
    }
}

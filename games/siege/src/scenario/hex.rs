//! Flat-topped hexes. Columns are A to Z, AA to ZZ and so on; every second one sits half a hex lower.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::shown;

pub const MOST_COLUMNS: i32 = 64;
pub const MOST_ROWS: i32 = 99;

/// The six directions clockwise from north, in axial coordinates.
const STEPS: [(i32, i32); 6] = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)];

/// A hex of the largest possible map, so that any `Hex` can index any [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Hex {
    column: u8,
    row: u8,
}

impl Hex {
    pub fn new(column: i32, row: i32) -> Option<Self> {
        let inside = (0..MOST_COLUMNS).contains(&column) && (0..MOST_ROWS).contains(&row);
        inside.then_some(Self { column: column as u8, row: row as u8 })
    }

    /// Reads "GG24", in either case.
    pub fn parse(name: &str) -> Option<Self> {
        let (letters, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let letter = letters.bytes().next()?.to_ascii_uppercase();
        let repeated = letters.bytes().all(|other| other.to_ascii_uppercase() == letter);
        if !letter.is_ascii_uppercase() || !repeated || letters.len() > 3 {
            return None;
        }
        let column = i32::from(letter - b'A') + 26 * (letters.len() as i32 - 1);
        Self::new(column, i32::from(number.parse::<u8>().ok()?) - 1)
    }

    pub fn column(self) -> i32 {
        self.column.into()
    }

    pub fn row(self) -> i32 {
        self.row.into()
    }

    fn axial(self) -> (i32, i32) {
        (self.column(), self.row() - self.column() / 2)
    }

    fn from_axial(q: i32, r: i32) -> Option<Self> {
        Self::new(q, r + q.div_euclid(2))
    }

    pub fn step(self, facing: Facing) -> Option<Self> {
        let ((q, r), (across, down)) = (self.axial(), STEPS[facing as usize]);
        Self::from_axial(q + across, r + down)
    }

    /// The way to an adjacent hex.
    pub fn facing(self, other: Self) -> Option<Facing> {
        let ((q, r), (other_q, other_r)) = (self.axial(), other.axial());
        STEPS.iter().position(|&step| step == (other_q - q, other_r - r)).map(|at| Facing::ALL[at])
    }

    pub fn distance(self, other: Self) -> i32 {
        let ((q, r), (other_q, other_r)) = (self.axial(), other.axial());
        let (across, down) = (other_q - q, other_r - r);
        across.abs().max(down.abs()).max((across + down).abs())
    }

    /// The hexes strictly between two centres. A line along a hexside leans to one side of it or,
    /// with the opposite `lean` (1 or -1), to the other.
    pub fn between(self, other: Self, lean: i32) -> impl Iterator<Item = Self> {
        const FINE: i32 = 16;
        let ((q, r), (other_q, other_r)) = (self.axial(), other.axial());
        let length = self.distance(other);
        let unit = length * FINE;
        (1..length).filter_map(move |at| {
            let along = |from: i32, to: i32| (from * (length - at) + to * at) * FINE;
            let (x, y) = (along(q, other_q) + lean, along(r, other_r) + 2 * lean);
            let exact = [x, y, -x - y];
            let mut round = exact.map(|part| (2 * part + unit).div_euclid(2 * unit));
            let worst = (0..3).max_by_key(|&axis| (round[axis] * unit - exact[axis]).abs())?;
            round[worst] -= round.iter().sum::<i32>();
            Self::from_axial(round[0], round[1])
        })
    }

    /// The centre in the picture, where a hex is 80 wide and 70 high.
    pub fn centre(self) -> (i32, i32) {
        (40 + 60 * self.column(), 35 + 70 * self.row() + 35 * (self.column() % 2))
    }

    pub fn letters(self) -> String {
        char::from(b'A' + self.column % 26).to_string().repeat(usize::from(self.column / 26) + 1)
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letters(), self.row + 1)
    }
}

impl TryFrom<String> for Hex {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::parse(&name).ok_or_else(|| format!("`{}` is not a hex, such as GG24", shown(&name)))
    }
}

impl From<Hex> for String {
    fn from(hex: Hex) -> Self {
        hex.to_string()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Facing {
    N,
    Ne,
    Se,
    #[default]
    S,
    Sw,
    Nw,
}

impl Facing {
    pub const ALL: [Self; 6] = [Self::N, Self::Ne, Self::Se, Self::S, Self::Sw, Self::Nw];

    pub fn name(self) -> &'static str {
        ["n", "ne", "se", "s", "sw", "nw"][self as usize]
    }
}

/// Some of a hex's six sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hexsides(u8);

impl Hexsides {
    pub fn add(&mut self, facing: Facing) {
        self.0 |= 1 << facing as u8;
    }

    pub fn has(self, facing: Facing) -> bool {
        self.0 & (1 << facing as u8) != 0
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }
}

/// A value for every hex.
#[derive(Clone, Debug)]
pub struct Grid<T>(Vec<T>);

impl<T: Clone> Grid<T> {
    pub fn filled(value: T) -> Self {
        Self(vec![value; (MOST_COLUMNS * MOST_ROWS) as usize])
    }
}

impl<T> Index<Hex> for Grid<T> {
    type Output = T;

    fn index(&self, hex: Hex) -> &T {
        &self.0[(hex.column() * MOST_ROWS + hex.row()) as usize]
    }
}

impl<T> IndexMut<Hex> for Grid<T> {
    fn index_mut(&mut self, hex: Hex) -> &mut T {
        &mut self.0[(hex.column() * MOST_ROWS + hex.row()) as usize]
    }
}

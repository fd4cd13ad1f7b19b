//! What lies on a table, as data. A ruleset builds a [`Scene`], and only `drawing` writes SVG.

mod drawing;
pub mod shape;
mod windows;

pub use drawing::{Drawing, DrawnPiece};
pub use shape::{ArtFile, Bounds, Length, Placing, Shape};
pub use windows::{Easel, Holds, Lie, Paper, Search, Sort, Tray, Window};

use crate::Hash;

/// Everything is in the one plane that orders use, and is listed from the bottom up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    pub bounds: Bounds,
    /// How wide it is shown, where nothing else says.
    pub pixels: i32,
    /// The ruleset's own art: a file of SVG definitions, which shapes use by name.
    pub symbols: &'static str,
    pub maps: Vec<Map>,
    /// What play has left under the pieces, such as damage.
    pub marks: Vec<Shape>,
    pub pieces: Vec<Piece>,
    /// What lies over the pieces, such as the arrows of attacks.
    pub signs: Vec<Shape>,
    /// As far as the viewer may know: who is ahead, in a few words, and then what wins and how it stands.
    pub victory: Vec<String>,
}

impl Scene {
    /// Puts in each picture that can be found by its hash.
    pub fn with_art(mut self, find: impl Fn(Hash) -> Option<ArtFile>) -> Self {
        let mut found = std::collections::BTreeMap::new();
        let mut find = |sha256| found.entry(sha256).or_insert_with(|| find(sha256)).clone();
        let faces = self.pieces.iter_mut().flat_map(|piece| &mut piece.face);
        let grounds = self.maps.iter_mut().map(|map| &mut map.ground);
        grounds.chain(faces).for_each(|shape| shape.hang_art(&mut find));
        self
    }
}

/// Maps lie side by side. A page paints each only when it changes, so it seldom should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub name: String,
    pub ground: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// What orders call it.
    pub name: String,
    pub side: String,
    /// What it is, for whoever points at it.
    pub about: String,
    pub placing: Placing,
    /// The place that it shares with the rest of its stack.
    pub stack: Option<String>,
    /// It covers any piece of a lower level. Those of one level must not overlap.
    pub level: u16,
    /// Whether it waits beside the maps to be put on one.
    pub in_tray: bool,
    /// In hundredths.
    pub opacity: u8,
    /// A rectangle, a circle or a picture. It is what a page rings, and shows while the rest is drawn.
    pub base: Shape,
    pub face: Vec<Shape>,
}

impl Piece {
    pub fn new(name: &str, side: &str, placing: Placing, base: Shape) -> Self {
        Self {
            name: name.to_owned(),
            side: side.to_owned(),
            about: String::new(),
            placing,
            stack: None,
            level: 0,
            in_tray: false,
            opacity: 100,
            base,
            face: Vec::new(),
        }
    }
}

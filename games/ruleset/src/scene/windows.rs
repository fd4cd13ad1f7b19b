//! A table that a page shows in parts: one map at a time, with the hands and the tray beside it.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bounds, DrawnPiece};

/// What a ruleset keeps from one drawing to the next, in a form that only it knows.
pub type Easel = Option<Box<dyn Any + Send>>;

/// Each has coordinates of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(rename = "TableWindow"))]
pub struct Window {
    /// What pieces and pointers call it.
    pub name: String,
    pub title: String,
    pub holds: Holds,
    /// The seats whose own it is. With none, it is everyone's.
    pub seats: Option<Vec<String>>,
    pub bounds: Bounds,
    /// The width of a usual counter.
    pub unit: i32,
    /// An SVG element.
    pub ground: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    #[default]
    Map,
    Hand,
    /// The piles and cups that have no place on a map.
    Piles,
}

/// Where and how something lies at a table of windows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Lie {
    /// A window's name, or the unit of the pile that it is in.
    pub window: String,
    pub sort: Sort,
    /// It covers anything of its level that is lower.
    pub height: u64,
    pub title: String,
    /// What a card says, or what else there is to know of it.
    pub text: String,
    /// The name of its place.
    pub place: String,
    /// The way that it came, as an SVG element.
    pub trail: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    Counter,
    /// It is fixed to its map.
    Furniture,
    Card,
    /// A card that the viewer cannot read.
    Back,
    Pile,
}

/// Something of the scenario's to read, such as its rules or a table of results.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Paper {
    pub title: String,
    pub paragraphs: Vec<String>,
    /// The cells of a table, of which the first row is its heading.
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Search {
    /// A counter must have them all.
    pub words: String,
    pub compartment: Option<String>,
    /// How many of those found have been shown already.
    pub skip: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Tray {
    pub compartments: Vec<String>,
    pub counters: Vec<Arc<DrawnPiece>>,
    /// How many more were found.
    pub more: usize,
}

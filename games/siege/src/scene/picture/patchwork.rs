//! Outlines that run across the whole map, cut up by district. A browser paints the screen in
//! tiles, and for each tile works through every path whose bounds touch it.

use std::collections::BTreeMap;
use std::fmt::Write;

use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::{group, path};

/// A district's side, in the picture's units.
const DISTRICT: i32 = 360;

#[derive(Default)]
pub(super) struct Patchwork(BTreeMap<(i32, i32), String>);

impl Patchwork {
    /// `outline` is relative path data.
    pub(super) fn add(&mut self, (x, y): (i32, i32), outline: &str) {
        let district = self.0.entry((x / DISTRICT, y / DISTRICT)).or_default();
        _ = write!(district, "M{x} {y}{outline}");
    }

    pub(super) fn paths(self) -> Shape {
        group(self.0.into_values().map(path))
    }
}

//! Modules scatter new pieces by random numbers, so that they do not hide one another. Where that
//! decides nothing else, a fixed pattern does as well.

use std::cell::Cell;

use pbem_table::table::stage::{Lies, Thing};
use pbem_table::table::values::is_inner;

use super::World;
use crate::expression::{Flow, Stop};

#[derive(Clone, Copy, Default)]
pub enum Pattern {
    #[default]
    Spread,
    Least,
    Most,
}

#[derive(Default)]
pub struct Scatter {
    pub pattern: Pattern,
    /// While a coordinate is worked out.
    is_allowed: Cell<bool>,
    pub lots: Cell<usize>,
}

/// Whether a property goes by the name of a coordinate, as `PlaceX` does.
pub fn is_a_coordinate(name: &str) -> bool {
    name.strip_suffix(['X', 'Y']).is_some_and(|it| it.ends_with(|c: char| !c.is_uppercase()))
}

impl Scatter {
    pub fn new(pattern: Pattern) -> Self {
        Self { pattern, ..Self::default() }
    }

    /// Gives what it was.
    pub fn allow(&self, is_allowed: bool) -> bool {
        self.is_allowed.replace(is_allowed)
    }
}

impl World<'_> {
    pub(super) fn lot(&self, least: i32, most: i32) -> Flow<i32> {
        /// Its multiples never bunch.
        const GOLDEN: f64 = 0.618_034;
        let scatter = &self.scatter;
        if !scatter.is_allowed.get() || self.is_public.get() {
            return Err(Stop::Chance);
        }
        let number = scatter.lots.replace(scatter.lots.get() + 1) + self.stage.things.len();
        let share = (number as f64 * GOLDEN).fract() * (f64::from(most) - f64::from(least) + 1.0);
        Ok(match scatter.pattern {
            Pattern::Spread => least.saturating_add(share as i32),
            Pattern::Least => least,
            Pattern::Most => most,
        })
    }

    /// Whether another run has left everything in the same named places, and said and asked the same.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let place = |lies: &Lies| {
            let site = self.ground.site(lies);
            Some((site.window, self.ground.place_name(site))).filter(|it| it.1 != "offboard")
        };
        let is_alike = |(a, b): (&Thing, &Thing)| {
            let is_near =
                a.lies == b.lies || place(&a.lies).is_some_and(|it| Some(it) == place(&b.lies));
            let [ours, theirs] = [a, b].map(|it| it.values.iter().filter(|it| !is_inner(it.0)));
            is_near
                && ours.eq(theirs)
                && (&a.slot, &a.faces, a.facing, &a.label, a.cover)
                    == (&b.slot, &b.faces, b.facing, &b.label, b.cover)
        };
        let [ours, theirs] =
            [self, other].map(|it| it.stage.values.iter().filter(|it| !is_a_coordinate(it.0)));
        let [a, b] = [self, other].map(|it| it.outcome.borrow());
        self.stage.things.len() == other.stage.things.len()
            && self.stage.things.iter().zip(&other.stage.things).all(is_alike)
            && ours.eq(theirs)
            && (&a.report, &a.rolls, &a.shuffles) == (&b.report, &b.rolls, &b.shuffles)
    }
}

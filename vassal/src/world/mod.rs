//! A position as a module's expressions see it, which gives each piece its properties and its look.

mod functions;
mod ground;
mod looks;
mod properties;
mod stacks;

use std::cell::OnceCell;
use std::sync::Arc;

use pbem_table::table::{Scenario, Values};

use self::ground::Ground;
use self::properties::{Subject, View};
use crate::expression::Meter;
use crate::module::Module;
use crate::module::kind::Kind;
use crate::module::thing::Thing;

pub struct World<'a> {
    module: &'a Module,
    /// From the bottom up. Each goes by its place here.
    pub things: Vec<Thing>,
    values: &'a Values,
    ground: Ground<'a>,
    kinds: Vec<Option<Arc<Kind>>>,
    mats: OnceCell<Vec<usize>>,
    meter: Meter,
}

impl<'a> World<'a> {
    pub fn new(
        module: &'a Module,
        scenario: &'a Scenario,
        things: Vec<Thing>,
        values: &'a Values,
    ) -> Self {
        Self {
            module,
            ground: Ground::new(module, scenario),
            kinds: things.iter().map(|it| module.library.kind(&it.slot)).collect(),
            things,
            values,
            mats: OnceCell::new(),
            meter: Meter::new(module.keeps_zeros),
        }
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.things.len()
    }

    fn subject(&self, at: usize) -> Option<Subject<'_>> {
        Some(Subject { at, thing: &self.things[at], kind: self.kinds[at].as_ref()? })
    }

    fn view<'w>(&'w self, piece: Subject<'w>) -> View<'w> {
        View { world: self, piece, given: &[] }
    }
}

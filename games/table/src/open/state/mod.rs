//! All that changes at the open table is what is left in its cups.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::open::scenario::Scenario;

#[derive(Clone)]
pub struct OpenTable {
    pub scenario: Arc<Scenario>,
    /// The chits left in each cup, by their place in the scenario's list.
    pub left: BTreeMap<String, Vec<usize>>,
}

impl OpenTable {
    pub fn new(scenario: Scenario) -> Self {
        let cups = scenario.cups.iter();
        let left = cups.map(|(name, cup)| (name.clone(), (0..cup.chits.len()).collect()));
        Self { left: left.collect(), scenario: Arc::new(scenario) }
    }
}

//! A die roll on a results table, with its modifiers, and how it is reported.

use crate::scenario::{Effect, Results};

/// Modifiers with their reasons.
#[derive(Clone, Default)]
pub struct Modifiers(Vec<(&'static str, i32)>);

impl Modifiers {
    pub fn add(&mut self, reason: &'static str, each: i8, times: impl TryInto<i32>) {
        let total = i32::from(each) * times.try_into().unwrap_or(0);
        if total != 0 {
            self.0.push((reason, total));
        }
    }

    pub fn total(&self) -> i32 {
        self.0.iter().map(|(_, value)| value).sum()
    }

    /// " (-1 built-up, +1 night)", or nothing.
    pub fn in_words(&self) -> String {
        let parts: Vec<String> =
            self.0.iter().map(|(why, value)| format!("{value:+} {why}")).collect();
        if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
    }

    pub fn listed(&self) -> Vec<(String, i32)> {
        self.0.iter().map(|&(why, value)| (why.to_owned(), value)).collect()
    }
}

/// What each face of the die would do.
#[derive(Clone, Copy, Default)]
pub struct Prospect(pub [Effect; 6]);

impl Prospect {
    pub fn new(results: &Results, lowest_roll: i8, column: i32, modifiers: &Modifiers) -> Self {
        let first_line = 1 + modifiers.total() - i32::from(lowest_roll);
        Self(std::array::from_fn(|face| results.read(first_line + face as i32, column)))
    }

    pub fn on(&self, face: i32) -> Effect {
        self.0[(face - 1).clamp(0, 5) as usize]
    }

    pub fn faces(&self, test: impl Fn(Effect) -> bool) -> u64 {
        self.0.iter().filter(|&&effect| test(effect)).count() as u64
    }

    /// A rough measure for choosing targets: 0 if no face does anything.
    pub fn worth(&self) -> usize {
        self.0.iter().map(|it| usize::from(it.back) + 2 * it.disrupted + 3 * it.eliminated).sum()
    }
}

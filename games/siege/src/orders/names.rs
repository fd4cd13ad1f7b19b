//! The words that stand for units and places.

use std::mem::replace;

use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal};

use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Side, UnitId, shown};
use crate::state::Siege;

/// The words that end a list of units.
const LINKS: [&str; 9] = ["and", "at", "near", "to", "toward", "via", "with", "stand", "yield"];

pub struct Selection {
    pub units: Vec<UnitId>,
    /// Named by formation or kind, so those that cannot obey are passed over.
    pub broad: bool,
}

impl Siege {
    /// Reads one or more words for units.
    pub(super) fn select(&self, side: Side, words: &mut Words) -> Result<Selection, OrderError> {
        self.select_thinned(side, words, false)
    }

    /// In a march, artillery that is ready to fire is not limbered along with other troops.
    pub(super) fn select_thinned(
        &self,
        side: Side,
        words: &mut Words,
        is_march: bool,
    ) -> Result<Selection, OrderError> {
        let mut selection = Selection { units: Vec::new(), broad: false };
        let mut named = vec![false; self.state.units.len()];
        while words.peek().is_some_and(|word| !LINKS.contains(&word)) {
            let Selection { mut units, broad } = self.units_called(side, &words.word("a unit")?)?;
            if is_march && !units.iter().all(|&unit| self.is_emplaced(unit)) {
                units.retain(|&unit| !self.is_emplaced(unit));
            }
            selection.units.extend(units.into_iter().filter(|&it| !replace(&mut named[it], true)));
            selection.broad |= broad;
        }
        if selection.units.is_empty() { Err(words.unexpected("a unit")) } else { Ok(selection) }
    }

    /// A unit, a hex's stack, a cohort (`xii-c3`), a formation, a kind (`militia` or `xii-a`) or `all`.
    pub fn units_called(&self, side: Side, word: &str) -> Result<Selection, Refusal> {
        if self.unit_named(word).is_ok() {
            return Ok(Selection {
                units: self.own_units(side, &[word.to_owned()])?,
                broad: false,
            });
        }
        let hex = self.hex_called(word);
        let kind = self.scenario.file.kinds.keys().position(|name| **name == *word);
        let suffix = |unit| word.strip_prefix(&*self.formation(unit).name)?.strip_prefix('-');
        let in_cohort = |unit| {
            let number = suffix(unit).and_then(|it| it.strip_prefix('c')?.parse().ok());
            number.is_some() && self.counter(unit).cohort == number
        };
        let narrow = |&unit: &UnitId| hex.is_some() && self.hex_of(unit) == hex || in_cohort(unit);
        let wide = |&unit: &UnitId| {
            word == "all"
                || *self.formation(unit).name == *word
                || Some(self.counter(unit).kind) == kind
                || suffix(unit) == Some(&self.kind(unit).code)
        };
        let mut selection =
            Selection { units: self.units_of(side).filter(narrow).collect(), broad: false };
        if selection.units.is_empty() {
            selection =
                Selection { units: self.units_of(side).filter(wide).collect(), broad: true };
        }
        if selection.units.is_empty() {
            return Err(Refusal::new(format!("`{}` names no {} unit", shown(word), side.adjective()))
                .hint("name a unit as on its counter, a hex for its stack, a cohort such as g-c1, or a formation"));
        }
        Ok(selection)
    }

    /// A hex, or the name of a gate or a landmark.
    pub(super) fn hex_called(&self, word: &str) -> Option<Hex> {
        let file = &self.scenario.file.map;
        let named =
            || file.gates.get(word).map(|it| it.hex).or(file.places.get(word).map(|it| it.hex));
        Hex::parse(word).or_else(named).filter(|&hex| self.map().check_hex(hex).is_ok())
    }

    pub(super) fn read_hex(&self, words: &mut Words) -> Result<Hex, OrderError> {
        words.read("a hex on the map, or a gate or landmark", |word| self.hex_called(word))
    }

    /// A hex as `read_hex` takes it, a unit's hex, or all the ground of an area.
    pub(super) fn read_place(&self, words: &mut Words) -> Result<Vec<Hex>, OrderError> {
        if let Some(area) = words.take_as(|word| self.map().area(word).ok()) {
            return Ok(self.map().ground_of(area).collect());
        }
        let unit = words.take_as(|word| self.hex_of(self.unit_named(word).ok()?));
        Ok(vec![unit.map_or_else(|| self.read_hex(words), Ok)?])
    }

    /// A direction, or the adjacent hex that lies that way.
    pub(super) fn read_facing(&self, from: Hex, words: &mut Words) -> Result<Facing, OrderError> {
        words.read("n, ne, se, s, sw, nw or an adjacent hex", |word| {
            let named = Facing::ALL.into_iter().find(|facing| facing.name() == word);
            named.or_else(|| from.facing(self.hex_called(word)?))
        })
    }
}

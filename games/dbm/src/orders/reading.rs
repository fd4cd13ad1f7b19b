//! The parts of an order: troops, places, distances and directions.

use std::collections::BTreeSet;

use pbem_ruleset::data::within;
use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal};
use serde::de::DeserializeOwned;

use crate::rules::telling::compass;
use crate::scenario::geometry::{PACE, Point};
use crate::scenario::{CommandId, Compass, Id, Side, WorksId, could_be_key};
use crate::state::Battle;

const SHORT_POINTS: [(&str, i64); 4] = [("ne", 45), ("se", 135), ("sw", 225), ("nw", 315)];

pub fn one_of<T>(
    words: &mut Words,
    wanted: &str,
    options: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, OrderError> {
    let found = options.into_iter().find(|(word, _)| words.take(word));
    found.map(|(_, value)| value).ok_or_else(|| words.unexpected(wanted))
}

/// A setting, by the word that acts have for it.
pub fn setting<T: DeserializeOwned>(words: &mut Words, wanted: &str) -> Result<T, OrderError> {
    words.read(wanted, |word| serde_json::from_value(word.into()).ok())
}

/// A whole number, with or without a "p" for paces or a degree sign.
pub fn figure(words: &mut Words) -> Option<i64> {
    words.take_as(|word| word.trim_end_matches(['p', '°']).parse::<i32>().ok()).map(i64::from)
}

/// A distance, if the order gives one.
pub fn distance(words: &mut Words) -> Result<Option<i64>, OrderError> {
    let Some(paces) = figure(words) else { return Ok(None) };
    words.take("paces");
    within("the distance", paces, 2..=10_000)?;
    Ok(Some(paces * PACE))
}

pub fn facing(words: &mut Words) -> Result<i64, OrderError> {
    match figure(words) {
        Some(degrees) => Ok(degrees.rem_euclid(360)),
        None => {
            let points = (0..360).step_by(45).map(|bearing| (compass(bearing), bearing));
            one_of(
                words,
                "a direction such as south, or compass degrees",
                points.chain(SHORT_POINTS),
            )
        }
    }
}

/// "left 30", as degrees to the right.
pub fn angle(words: &mut Words) -> Result<i64, OrderError> {
    let sign = one_of(words, "left or right", [("left", -1), ("right", 1)])?;
    let degrees = figure(words).ok_or_else(|| words.unexpected("the degrees to wheel"))?;
    words.take("degrees");
    within("the wheel", degrees, 1..=180)?;
    Ok(sign * degrees)
}

pub fn gate(words: &mut Words) -> Option<Compass> {
    let gate = Compass::ALL.into_iter().find(|gate| words.take(gate.word()))?;
    words.take("gate");
    Some(gate)
}

impl Battle {
    pub(super) fn read_command(&self, words: &mut Words) -> Result<CommandId, OrderError> {
        let word = words.word("a command")?;
        Ok(self.scenario.command(&word).map_or_else(|| self.named(&word), Ok)?)
    }

    pub(super) fn read_element(&self, words: &mut Words) -> Result<Id, OrderError> {
        Ok(self.id(&words.word("an element")?.to_uppercase())?)
    }

    /// A walled place by its key, or by a name that could be taken for nothing else.
    pub(super) fn take_works(&self, words: &mut Words) -> Option<WorksId> {
        words.take("the");
        let by_name = |word: &str| {
            let place =
                self.scenario.map.works.iter().position(|it| it.name.to_lowercase() == word);
            place.filter(|_| could_be_key(word))
        };
        words.take_as(|word| self.scenario.works(word).or_else(|| by_name(word)))
    }

    pub(super) fn read_works(&self, words: &mut Words) -> Result<WorksId, OrderError> {
        self.take_works(words).ok_or_else(|| words.unexpected("a fort, the camp or the town"))
    }

    /// An element, or a range such as C7-C12 or C7-12.
    pub(super) fn take_elements(&self, words: &mut Words) -> Option<Vec<Id>> {
        words.take_as(|word| {
            let Some((first, last)) = word.split_once('-') else {
                return Some(vec![self.scenario.element(word)?]);
            };
            let last = self
                .scenario
                .element(last)
                .or_else(|| self.scenario.element(&format!("{}{last}", first.get(..1)?)))?;
            let first = self.scenario.element(first)?;
            let living: Vec<Id> = (first..=last).filter(|&id| self.is_in_play(id)).collect();
            (self.command_of(first) == self.command_of(last) && !living.is_empty())
                .then_some(living)
        })
    }

    /// The troops that an order opens with, a column's from its head.
    pub(super) fn read_troops(&self, words: &mut Words) -> Result<Vec<Id>, OrderError> {
        let (mut ids, mut seen) = (Vec::new(), BTreeSet::new());
        loop {
            let named = if words.take("group") {
                self.party(self.read_element(words)?)
            } else if words.take("file") {
                let id = self.read_element(words)?;
                self.file(id, |other| self.goes_with(id, other))
            } else if let Some(command) = words.take_as(|word| self.scenario.command(word)) {
                let main = self.parties(command).into_iter().next();
                main.or_else(|| self.living(command).next().map(|id| vec![id])).ok_or_else(
                    || Refusal::new(format!("{} has no troops left", self.listed(command).name)),
                )?
            } else if let Some(elements) = self.take_elements(words) {
                elements
            } else if ids.is_empty() {
                return Err(words.unexpected("an element, a group, a command or an order"));
            } else {
                return Ok(self.in_column_order(ids));
            };
            ids.extend(named.into_iter().filter(|&id| seen.insert(id)));
        }
    }

    fn in_column_order(&self, ids: Vec<Id>) -> Vec<Id> {
        let (outside, inside): (Vec<Id>, Vec<Id>) =
            ids.iter().partition(|&&id| self.base(id).is_some());
        let file = outside
            .first()
            .map_or(Vec::new(), |&id| self.file(id, |other| outside.contains(&other)));
        if file.len() == outside.len() { [file, inside].concat() } else { ids }
    }

    /// Where a place named in an order lies, for troops of `side` at `from`.
    pub(super) fn read_place(
        &self,
        words: &mut Words,
        side: Side,
        from: Point,
    ) -> Result<Point, OrderError> {
        let table = &self.scenario.map;
        if let Some(works) = self.take_works(words) {
            let walled = &table.works[works];
            let gates = walled.gates.iter().map(|&gate| walled.gate(gate).point(0, 20 * PACE));
            let gate = gates.min_by_key(|gate| gate.squared(from)).filter(|_| side == Side::Romans);
            return Ok(gate.unwrap_or_else(|| walled.walls.grown(20 * PACE).nearest(from)));
        }
        if words.take("edge") {
            return Ok(self.nearest_exit(from));
        }
        if let Some(counter) = words
            .take_as(|word| self.counter_named(word).filter(|&it| self.is_counter_on_table(it)))
        {
            return Ok(self.state.counters[counter].at);
        }
        if let Some(base) = words.take_as(|word| self.footprint(self.scenario.element(word)?)) {
            return Ok(base.nearest(from));
        }
        let x = figure(words).ok_or_else(|| {
            words.unexpected("a place: X Y, a fort, town, camp, edge, or an element on the table")
        })?;
        let y = figure(words).ok_or_else(|| words.unexpected("the Y of the place"))?;
        within("X", x, 0..=table.width / PACE)?;
        within("Y", y, 0..=table.depth / PACE)?;
        Ok(Point::paces([x, y]))
    }
}

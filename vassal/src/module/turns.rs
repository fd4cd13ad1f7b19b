//! A turn counter: levels within levels, whose state is in the table's values.

use pbem_table::table::Values;

use super::Key;
use crate::expression::{Condition, Text};
use crate::files::sequence::{Fields, join, list};
use crate::files::xml::{Element, short};

pub struct Tracker {
    pub title: String,
    pub format: Text,
    pub report: Text,
    /// What follows each change: a condition, a hot key and a report.
    pub hotkeys: Vec<(Condition, Option<Key>, Text)>,
    pub top: Level,
}

pub struct Level {
    /// The value that says where it stands.
    pub value: String,
    /// What its inner values' names start with.
    inner: String,
    pub format: Text,
    counts: Counts,
    below: Vec<Level>,
}

enum Counts {
    Numbers { first: i64, step: i64, last: Option<i64> },
    Names(Vec<String>),
}

impl Tracker {
    pub fn read(element: &Element, number: usize) -> Self {
        let hotkey = |it: &Element| {
            (it.word("match").into(), Key::read(it.word("hotkey")), it.word("reportFormat").into())
        };
        Self {
            title: element.word("name").to_owned(),
            format: element
                .get("turnFormat")
                .unwrap_or("$level1$ $level2$ $level3$ $level4$")
                .into(),
            report: element.word("reportFormat").into(),
            hotkeys: element.within("TurnGlobalHotkey").map(hotkey).collect(),
            top: Level::read(element, format!("~turn {}", number + 1)),
        }
    }

    pub fn start(&self, values: &mut Values) {
        self.top.below.iter().for_each(|level| level.start(values));
    }

    /// From the state that VASSAL saves.
    pub fn restore(&self, state: &str, values: &mut Values) {
        let state = Fields::of(state, '|');
        self.top.restore_below(state.number(0), state.0.iter().skip(1), values);
    }

    /// The state that VASSAL would save.
    pub fn spell(&self, values: &Values) -> String {
        let below = self.top.below.iter().map(|it| it.spell(values));
        join([self.top.branch(values).to_string()].into_iter().chain(below), '|')
    }

    /// Whether that value is part of its state.
    pub fn has(&self, value: &str) -> bool {
        self.top.has(value)
    }

    pub fn step(&self, by: i64, values: &mut Values) {
        self.top.step_below(by, values);
    }

    /// From the outermost in.
    pub fn levels_in_force(&self, values: &Values) -> Vec<&Level> {
        std::iter::successors(Some(&self.top), |it| it.below.get(it.branch(values)))
            .skip(1)
            .collect()
    }
}

impl Level {
    fn read(element: &Element, inner: String) -> Self {
        let number = |name, usual| i64::from(element.number(name).unwrap_or(usual));
        let counts = match element.class() {
            "ListTurnLevel" => {
                Counts::Names(list(element.word("list")).iter().map(|it| short(it)).collect())
            }
            _ => Counts::Numbers {
                first: number("start", 1),
                step: number("incr", 1),
                last: element.is("loop").then(|| number("loopLimit", -1)),
            },
        };
        let below = element
            .children
            .iter()
            .filter(|it| it.class().ends_with("TurnLevel") && inner.len() < 80);
        let below = (1..)
            .zip(below)
            .map(|(place, it)| Self::read(it, format!("{inner}.{place}")))
            .collect();
        let value = Some(short(element.word("property"))).filter(|it| !it.is_empty());
        let format = element.get("turnFormat").unwrap_or("$value$").into();
        Self { value: value.unwrap_or(format!("{inner} name")), inner, format, counts, below }
    }

    fn start(&self, values: &mut Values) {
        self.go_to(self.end(1), values);
        self.below.iter().for_each(|level| level.start(values));
    }

    /// Where it starts, for one who goes that way.
    fn end(&self, by: i64) -> i64 {
        match &self.counts {
            Counts::Numbers { first, last, .. } => last.filter(|_| by < 0).unwrap_or(*first),
            Counts::Names(names) => {
                if by < 0 {
                    names.len() as i64 - 1
                } else {
                    0
                }
            }
        }
    }

    /// A player may have set its value by hand, and a list may have one name twice.
    fn place(&self, values: &Values) -> i64 {
        let value = values.get(&self.value);
        let Counts::Names(names) = &self.counts else {
            return value.and_then(|it| it.parse::<i32>().ok()).map_or(self.end(1), i64::from);
        };
        let kept = values.get(&self.inner).and_then(|it| it.parse().ok());
        let kept = kept.filter(|&at: &usize| names.get(at).is_some_and(|it| Some(it) == value));
        kept.or(names.iter().position(|it| Some(it) == value)).unwrap_or(0) as i64
    }

    fn go_to(&self, place: i64, values: &mut Values) {
        let Counts::Names(names) = &self.counts else {
            values.insert(self.value.clone(), place.to_string());
            return;
        };
        let name = names.get(place as usize).cloned().unwrap_or_default();
        if names.iter().filter(|it| **it == name).count() > 1 {
            values.insert(self.inner.clone(), place.to_string());
        }
        values.insert(self.value.clone(), name);
    }

    /// Which of the levels below is in force.
    fn branch(&self, values: &Values) -> usize {
        let kept = values.get(&format!("{} branch", self.inner)).and_then(|it| it.parse().ok());
        kept.filter(|&it| it < self.below.len()).unwrap_or(0)
    }

    fn take_branch(&self, branch: usize, values: &mut Values) {
        if self.below.len() > 1 {
            values.insert(format!("{} branch", self.inner), branch.to_string());
        }
    }

    fn restore_below<'s>(
        &self,
        branch: Option<i32>,
        states: impl Iterator<Item = &'s String>,
        values: &mut Values,
    ) {
        self.take_branch(branch.unwrap_or(0).max(0) as usize, values);
        for (level, state) in self.below.iter().zip(states) {
            let state = Fields::of(state, ';');
            level.go_to(state.number(0).map_or(level.end(1), i64::from), values);
            level.restore_below(state.number(1), state.0.iter().skip(4), values);
        }
    }

    fn spell(&self, values: &Values) -> String {
        let branch = if self.below.is_empty() { -1 } else { self.branch(values) as i64 };
        let own = match &self.counts {
            Counts::Numbers { last, .. } => {
                [last.is_some().to_string(), last.unwrap_or(-1).to_string()]
            }
            Counts::Names(names) => ["0".to_owned(), vec!["true"; names.len()].join(",")],
        };
        let all = [self.place(values), branch].map(|it| it.to_string()).into_iter().chain(own);
        join(all.chain(self.below.iter().map(|it| it.spell(values))), ';')
    }

    fn has(&self, value: &str) -> bool {
        let is_inner =
            value.strip_prefix(&self.inner).is_some_and(|it| matches!(it, "" | " branch"));
        is_inner || value == self.value || self.below.iter().any(|it| it.has(value))
    }

    fn rewind(&self, by: i64, values: &mut Values) {
        self.go_to(self.end(by), values);
        let branch = if by < 0 { self.below.len().saturating_sub(1) } else { 0 };
        self.take_branch(branch, values);
        self.below.get(branch).into_iter().for_each(|level| level.rewind(by, values));
    }

    /// Says whether it has gone round.
    fn step(&self, by: i64, values: &mut Values) -> bool {
        if !self.step_below(by, values) {
            return false;
        }
        let (next, range) = match &self.counts {
            Counts::Numbers { first, step, last } => {
                (self.place(values) + by * step, last.map(|it| *first..=it))
            }
            Counts::Names(names) => (self.place(values) + by, Some(0..=names.len() as i64 - 1)),
        };
        let goes_round = range.is_some_and(|it| !it.contains(&next));
        self.go_to(if goes_round { self.end(by) } else { next }, values);
        goes_round
    }

    fn step_below(&self, by: i64, values: &mut Values) -> bool {
        let (branch, count) = (self.branch(values), self.below.len() as i64);
        let Some(level) = self.below.get(branch) else { return true };
        if !level.step(by, values) {
            return false;
        }
        let next = (branch as i64 + by).rem_euclid(count) as usize;
        if next != branch {
            self.take_branch(next, values);
            self.below[next].rewind(by, values);
        }
        !(0..count).contains(&(branch as i64 + by))
    }
}

//! The logs of one old game, in the order in which they were played.

use std::collections::BTreeSet;

use super::{OwnModule, read_log};
use crate::files::package::Allowance;
use crate::files::saved::Saved;
use crate::game::{Change, Game, Id, Layout, Step};
use crate::import::catalogue::Shelf;
use crate::module::Module;
use crate::{Refusal, Result};

const MOST_LOGS: usize = 300;

pub struct Series {
    pub module: Module,
    /// The first log, whose boards are those of all.
    pub first: Saved,
    /// Each with its file's name.
    pub logs: Vec<(String, Game)>,
}

/// The step that would make one layout into another.
pub fn leap(from: &Layout, to: &Layout) -> Step {
    let ids = to.in_order(|_| true).into_iter().chain(from.in_order(|_| true));
    let mut seen = BTreeSet::new();
    let change = |id: &Id| {
        let [was, now] =
            [from, to].map(|it| it.pieces.get(id).filter(|it| it.place.is_some()).cloned());
        Change { id: id.clone(), was, now }
    };
    let mut step = Step::default();
    step.changes
        .extend(ids.filter(|it| seen.insert(it.0)).map(|it| change(it.0)).filter(Change::is_real));
    for (name, now) in &to.values {
        let was = from.values.get(name).cloned().unwrap_or_default();
        step.values.extend((was != *now).then(|| (name.clone(), [was, now.clone()])));
    }
    step
}

fn distance(from: &Layout, to: &Layout) -> usize {
    let is_alike = |id: &Id| {
        let both = from.pieces.get(id).zip(to.pieces.get(id));
        both.is_some_and(|(a, b)| {
            a.place.map(|it| it.at) == b.place.map(|it| it.at) && !a.is_altered(b)
        })
    };
    let alike = from.pieces.keys().filter(|it| is_alike(it)).count();
    let values = from.values.iter().filter(|(name, it)| to.values.get(*name) != Some(it)).count();
    from.pieces.len() + to.pieces.len() - 2 * alike + values
}

/// From each in turn, the nearest is followed, and the order with the least leaps is kept.
fn order(games: &[&Game]) -> Vec<usize> {
    let from = |a: &&Game| Vec::from_iter(games.iter().map(|b| distance(&a.end, &b.start)));
    let leaps = Vec::from_iter(games.iter().map(from));
    let chain = |first: usize| {
        let (mut order, mut rest, mut sum) = (vec![first], Vec::from_iter(0..games.len()), 0);
        let mut last = rest.remove(first);
        // One that changes nothing goes first, or it would be left behind.
        while let Some(next) =
            (0..rest.len()).min_by_key(|&at| (leaps[last][rest[at]], leaps[rest[at]][rest[at]] > 0))
        {
            sum += leaps[last][rest[next]];
            last = rest.remove(next);
            order.push(last);
        }
        (sum, order)
    };
    (0..games.len()).map(chain).min().map(|it| it.1).unwrap_or_default()
}

impl Series {
    pub fn read(shelf: &dyn Shelf, files: &[(String, Vec<u8>)]) -> Result<Self> {
        let mut allowance = Allowance::for_set_ups();
        let mut open = |(name, file): &(String, Vec<u8>)| {
            Saved::read(file, &mut allowance).map_err(|it| it.about(name))
        };
        let given = files.first().filter(|_| files.len() <= MOST_LOGS);
        let wanted =
            open(given.ok_or_else(|| Refusal::new("a game is replayed from 1 to 300 logs"))?)?
                .module;
        let kept = shelf.catalogues(wanted.as_ref().map(|it| &*it.0)).into_iter();
        let kept =
            kept.max_by_key(|it| wanted.as_ref().is_some_and(|wanted| wanted.1 == it.version));
        let kept = kept.ok_or_else(|| {
            let name = wanted.map(|it| format!(", \"{}\",", it.0)).unwrap_or_default();
            Refusal::new(format!("the module of these logs{name} has not been imported"))
                .hint("Give it with them.")
        })?;
        let OwnModule(mut module) = OwnModule::read(shelf, &kept)?;
        let mut games = Vec::new();
        for file in files {
            games.push(read_log(&mut module, &open(file)?).map_err(|it| it.about(&file.0))?);
        }
        // A log may have been saved again with more steps.
        let is_within = |at: usize, other: usize| {
            let (steps, more) = (&games[at].steps, &games[other].steps);
            let is_shorter = (steps.len(), other) < (more.len(), at);
            is_shorter && steps.last().is_some_and(|it| it.print == more[steps.len() - 1].print)
        };
        let places =
            (0..games.len()).filter(|&at| (0..games.len()).all(|other| !is_within(at, other)));
        let places = Vec::from_iter(places);
        let order = order(&Vec::from_iter(places.iter().map(|&at| &games[at])));
        let order = Vec::from_iter(order.into_iter().map(|at| places[at]));
        for pair in order.windows(2) {
            let (end, start) = (&games[pair[0]].end.pieces, &games[pair[1]].start.pieces);
            if !end.is_empty() && !start.keys().any(|it| end.contains_key(it)) {
                let [a, b] = [0, 1].map(|it| &files[pair[it]].0);
                return Err(Refusal::new(format!("{a} and {b} are logs of different games"))
                    .hint("Give the logs of one game at a time."));
            }
        }
        let first = open(&files[order[0]])?;
        let logs =
            order.into_iter().map(|at| (files[at].0.clone(), std::mem::take(&mut games[at])));
        Ok(Self { module, first, logs: logs.collect() })
    }
}

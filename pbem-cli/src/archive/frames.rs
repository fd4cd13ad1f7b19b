//! Every position of a game, from every standpoint, as the differences from one to the next.
//!
//! A position is a list of strings: the parts of its picture, and the rest of it in pieces. Each
//! distinct string is kept once, and a frame says which runs of the frame before it stay.

use std::collections::HashMap;

use pbem_core::{Game, Timeline, Viewer};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::board::position::Position;

/// So many events are drawn at a time, which bounds the memory in use.
const BATCH: usize = 32;

#[derive(Default, Serialize)]
pub struct Frames {
    strings: Vec<String>,
    /// For each view, each event's frame.
    frames: Vec<Vec<Vec<Edit>>>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Edit {
    /// A string, by its place among them all.
    Put(usize),
    /// So many strings of the frame before, from this place in it.
    Keep(usize, usize),
}

impl Frames {
    pub fn of(timeline: &Timeline, viewers: &[Viewer]) -> Self {
        let mut places: HashMap<String, usize> = HashMap::new();
        let mut frames: Vec<Vec<Vec<Edit>>> = viewers.iter().map(|_| Vec::new()).collect();
        let mut last = vec![Vec::new(); viewers.len()];
        for batch in timeline.log().entries().chunks(BATCH) {
            let games = batch.par_iter().filter_map(|entry| timeline.game_at(entry.seq));
            let drawn: Vec<_> = games.map(|game| draw(&game, viewers)).collect();
            for (views, distinct) in drawn {
                let mut intern = |string: String| {
                    let next = places.len();
                    *places.entry(string).or_insert(next)
                };
                let distinct: Vec<Vec<usize>> = distinct
                    .into_iter()
                    .map(|it| it.into_iter().map(&mut intern).collect())
                    .collect();
                for (view, &which) in views.iter().enumerate() {
                    frames[view].push(edits(&last[view], &distinct[which]));
                    last[view].clone_from(&distinct[which]);
                }
            }
        }
        let mut strings = vec![String::new(); places.len()];
        places.into_iter().for_each(|(string, place)| strings[place] = string);
        Self { strings, frames }
    }
}

/// The distinct positions, and which of them each viewer has. Two who know the same see the same.
fn draw(game: &Game, viewers: &[Viewer]) -> (Vec<usize>, Vec<Vec<String>>) {
    let (mut known, mut distinct) = (Vec::new(), Vec::new());
    let which = |viewer: &Viewer| {
        let secrets = game.secrets(viewer);
        known.iter().position(|other| *other == secrets).unwrap_or_else(|| {
            known.push(secrets);
            distinct.push(flatten(Position::of(game, viewer)));
            distinct.len() - 1
        })
    };
    (viewers.iter().map(which).collect(), distinct)
}

/// Each string's first character says what it is. A picture's parts all start with `<`.
fn flatten(Position { picture, clock, sections, secrets }: Position) -> Vec<String> {
    let mut strings = picture;
    strings.push(format!("@{}", json!(clock)));
    for section in sections {
        strings.push(format!("#{}", section.title));
        strings.extend(section.lines.iter().map(|line| format!("-{line}")));
    }
    strings.extend(secrets.iter().map(|secret| format!("?{}", json!(secret))));
    strings
}

fn edits(before: &[usize], after: &[usize]) -> Vec<Edit> {
    let places: HashMap<usize, usize> =
        before.iter().enumerate().rev().map(|(at, &it)| (it, at)).collect();
    let mut edits = Vec::new();
    for &string in after {
        match (edits.last_mut(), places.get(&string)) {
            (Some(Edit::Keep(from, length)), _) if before.get(*from + *length) == Some(&string) => {
                *length += 1
            }
            (_, Some(&from)) => edits.push(Edit::Keep(from, 1)),
            (_, None) => edits.push(Edit::Put(string)),
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::Edit::{Keep, Put};

    #[test]
    fn a_frame_names_only_what_has_changed() {
        let edits = super::edits(&[10, 11, 12, 13, 14], &[10, 11, 99, 13, 14, 12]);
        assert_eq!(edits, [Keep(0, 2), Put(99), Keep(3, 2), Keep(2, 1)]);
    }
}

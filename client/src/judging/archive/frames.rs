//! Every position of a game, from every standpoint, as the differences from one to the next.
//!
//! A position is a list of strings: the parts of its drawing, and the rest of it in pieces. Each
//! distinct string is kept once, and a frame says which runs of the frame before it stay. Secrets
//! pile up as a game goes on, so they are no part of a frame: each is listed when it changes.

use std::collections::HashMap;

use pbem_core::{Clock, Entry, Game, Log, PileView, Sight, Viewer};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::failure::Result;

/// So many events are drawn at a time, which bounds the memory in use.
const BATCH: usize = 32;

#[derive(Serialize)]
pub struct Frames {
    strings: Vec<String>,
    views: Vec<View>,
}

#[derive(Clone, Default, Serialize)]
struct View {
    /// One for each event. An empty one is the frame before it again.
    frames: Vec<Vec<Edit>>,
    /// The event of each change to a secret, the secret's seal, and the string that it became.
    secrets: Vec<(usize, usize, usize)>,
    #[serde(skip)]
    last_frame: Vec<usize>,
    #[serde(skip)]
    last_secrets: HashMap<usize, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Edit {
    /// A string, by its place among them all.
    Put(usize),
    /// So many strings of the frame before, from this place in it.
    Keep(usize, usize),
}

/// An event that is yet to be drawn.
struct Moment {
    clock: Option<Clock>,
    /// The distinct scenes, and which of them each viewer has.
    scenes: Vec<Sight>,
    seen: Vec<usize>,
}

struct Camera<'a> {
    viewers: &'a [Viewer],
    views: Vec<View>,
    places: HashMap<String, usize>,
    /// `None` for an event that moves nothing.
    undrawn: Vec<Option<Moment>>,
}

impl Frames {
    /// Also gives the log with its story told, which takes the same replay.
    pub fn of(log: &Log, viewers: &[Viewer]) -> Result<(Self, Log)> {
        let views = vec![View::default(); viewers.len()];
        let mut camera = Camera { viewers, views, places: HashMap::new(), undrawn: Vec::new() };
        let told = log.retell(&mut |entry, game| camera.shoot(entry, game))?;
        camera.draw();
        let mut strings = vec![String::new(); camera.places.len()];
        camera.places.into_iter().for_each(|(string, place)| strings[place] = string);
        Ok((Self { strings, views: camera.views }, told))
    }
}

impl Camera<'_> {
    fn shoot(&mut self, entry: &Entry, game: &Game) {
        if entry.kind == "say" {
            return self.undrawn.push(None);
        }
        let mut moment = Moment { clock: game.clock(), scenes: Vec::new(), seen: Vec::new() };
        for (view, viewer) in self.views.iter_mut().zip(self.viewers) {
            for secret in game.changed_secrets(viewer) {
                let string = intern(&mut self.places, json!(secret).to_string());
                if view.last_secrets.insert(secret.seal, string) != Some(string) {
                    view.secrets.push((entry.seq, secret.seal, string));
                }
            }
            let scene = game.sight(viewer);
            let like = moment.scenes.iter().position(|other| other.is_like(&scene));
            moment.seen.push(like.unwrap_or(moment.scenes.len()));
            moment.scenes.extend(like.is_none().then_some(scene));
        }
        self.undrawn.push(Some(moment));
        if self.undrawn.len() >= BATCH {
            self.draw();
        }
    }

    fn draw(&mut self) {
        let draw = |Moment { clock, scenes, seen }| {
            (scenes.iter().map(|scene| flatten(scene, &clock)).collect::<Vec<_>>(), seen)
        };
        let drawn: Vec<_> = self.undrawn.par_drain(..).map(|moment| moment.map(draw)).collect();
        for moment in drawn {
            let Some((scenes, seen)) = moment else {
                self.views.iter_mut().for_each(|view| view.frames.push(Vec::new()));
                continue;
            };
            let mut place = |string| intern(&mut self.places, string);
            let scenes: Vec<Vec<usize>> =
                scenes.into_iter().map(|it| it.into_iter().map(&mut place).collect()).collect();
            for (view, scene) in self.views.iter_mut().zip(seen) {
                let (before, after) = (&view.last_frame, &scenes[scene]);
                view.frames.push(if before == after { Vec::new() } else { edits(before, after) });
                view.last_frame.clone_from(after);
            }
        }
    }
}

fn intern(places: &mut HashMap<String, usize>, string: String) -> usize {
    let next = places.len();
    *places.entry(string).or_insert(next)
}

/// Each string's first character says what it is, and the page's script has the key to those.
fn flatten(sight: &Sight, clock: &Option<Clock>) -> Vec<String> {
    let mut strings = Vec::new();
    if let Some(mut drawing) = sight.scene().map(|scene| scene.draw()) {
        strings.extend(drawing.ground.drain(..).map(|part| format!("g{part}")));
        strings.extend(drawing.marks.drain(..).map(|part| format!("m{part}")));
        strings.extend(drawing.signs.drain(..).map(|part| format!("s{part}")));
        strings.extend(drawing.pieces.drain(..).map(|piece| tagged('p', &piece)));
        strings.insert(0, tagged('d', &drawing));
    }
    strings.push(tagged('@', clock));
    if let Some(table) = &sight.cards {
        strings.push(tagged('w', &table.waiting));
        for pile in &table.piles {
            strings.push(tagged('c', &PileView { cards: Vec::new(), ..pile.clone() }));
            strings.extend(pile.cards.iter().map(|card| tagged('k', card)));
        }
    }
    for section in sight.describe() {
        strings.push(format!("#{}", section.title));
        strings.extend(section.lines.iter().map(|line| format!("-{line}")));
    }
    strings
}

fn tagged(tag: char, value: &impl Serialize) -> String {
    format!("{tag}{}", serde_json::to_string(value).unwrap_or_default())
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

//! Every position of a game, from every standpoint, as the differences from one to the next.
//!
//! Each distinct part is kept once, and frames name it by its place. Secrets pile up as a game goes
//! on, so they are in no frame: each is listed when it changes.

use std::collections::HashMap;
use std::sync::Arc;

use pbem_core::scene::Easel;
use pbem_core::{Clock, Entry, Game, Kind, Log, Sight, Viewer};
use rayon::prelude::*;
use serde::Serialize;

use crate::failure::Result;
use crate::views::parts::{self, Edit, Part, edits};

/// So many events are drawn at a time, which bounds the memory in use.
const BATCH: usize = 32;

/// Each has a whole table to draw before it can draw just the changes.
const MOST_THREADS: usize = 8;

#[derive(Serialize)]
pub struct Frames {
    parts: Vec<Part>,
    views: Vec<View>,
}

#[derive(Clone, Default, Serialize)]
struct View {
    /// One for each event. An empty one is the frame before it again.
    frames: Vec<Vec<Edit<usize>>>,
    /// The event of each change to a secret, the secret's seal, and the part that it became.
    secrets: Vec<(usize, usize, usize)>,
    #[serde(skip)]
    last_frame: Arc<Vec<Part>>,
    #[serde(skip)]
    last_secrets: HashMap<usize, usize>,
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
    places: HashMap<Part, usize>,
    /// `None` for an event that moves nothing, or is never shown.
    undrawn: Vec<Option<Moment>>,
    /// For each thread, one for each view.
    easels: Vec<Vec<Easel>>,
}

impl Frames {
    /// Also gives the log with its story told, which takes the same replay.
    pub fn of(log: &Log, viewers: &[Viewer]) -> Result<(Self, Log)> {
        let views = vec![View::default(); viewers.len()];
        let threads = 0..rayon::current_num_threads().min(MOST_THREADS);
        let easels = threads.map(|_| viewers.iter().map(|_| None).collect()).collect();
        let mut camera =
            Camera { viewers, views, places: HashMap::new(), undrawn: Vec::new(), easels };
        // A replay shows only the last event of a step.
        let is_shown = |seq: usize| log.entries().get(seq + 1).is_none_or(|it| !log.is_sequel(it));
        let told = log.retell(&mut |entry, game| camera.shoot(entry, game, is_shown(entry.seq)))?;
        camera.draw();
        Ok((Self { parts: in_order(camera.places), views: camera.views }, told))
    }
}

impl Camera<'_> {
    fn shoot(&mut self, entry: &Entry, game: &Game, is_shown: bool) {
        if entry.kind == Kind::Say {
            return self.add(None);
        }
        for (view, viewer) in self.views.iter_mut().zip(self.viewers) {
            for secret in game.changed_secrets(viewer) {
                let seal = secret.seal;
                let part = intern(&mut self.places, Part::Secret(secret.into()));
                if view.last_secrets.insert(seal, part) != Some(part) {
                    view.secrets.push((entry.seq, seal, part));
                }
            }
        }
        if !is_shown {
            return self.add(None);
        }
        let mut moment = Moment { clock: game.clock(), scenes: Vec::new(), seen: Vec::new() };
        for scene in game.sights(self.viewers) {
            let like = moment.scenes.iter().position(|other| other.is_like(&scene));
            moment.seen.push(like.unwrap_or(moment.scenes.len()));
            moment.scenes.extend(like.is_none().then_some(scene));
        }
        self.add(Some(moment));
    }

    fn add(&mut self, moment: Option<Moment>) {
        self.undrawn.push(moment);
        if self.undrawn.len() >= BATCH {
            self.draw();
        }
    }

    fn draw(&mut self) {
        let share = BATCH.div_ceil(self.easels.len());
        let shares = self.undrawn.par_chunks_mut(share).zip(&mut self.easels);
        let drawn = shares.flat_map_iter(|(moments, easels)| {
            moments.iter_mut().map(move |moment| moment.take().map(|it| it.draw(easels)))
        });
        let drawn: Vec<_> = drawn.collect();
        let views = self.views.par_iter_mut().enumerate();
        let edits: Vec<Vec<_>> = views
            .map(|(place, view)| {
                drawn
                    .iter()
                    .map(|moment| view.turn_to(moment.as_ref().map(|it| &it[place])))
                    .collect()
            })
            .collect();
        for (view, frames) in self.views.iter_mut().zip(edits) {
            view.frames.extend(frames.into_iter().map(|it| by_place(&mut self.places, it)));
        }
        self.undrawn.clear();
    }
}

impl Moment {
    /// What each viewer sees.
    fn draw(self, easels: &mut [Easel]) -> Vec<Arc<Vec<Part>>> {
        let scenes = self.scenes.into_iter().zip(easels);
        let scenes = scenes.map(|(it, easel)| parts::but_secrets(it, self.clock.clone(), easel));
        let scenes = Vec::from_iter(scenes.map(Arc::new));
        self.seen.iter().map(|&scene| scenes[scene].clone()).collect()
    }
}

impl View {
    /// Gives no edits if it is the frame before again.
    fn turn_to(&mut self, frame: Option<&Arc<Vec<Part>>>) -> Vec<Edit<Part>> {
        let Some(frame) = frame else { return Vec::new() };
        let before = std::mem::replace(&mut self.last_frame, frame.clone());
        let edits = edits(&before, frame);
        if edits == [Edit::Keep(0, before.len())] { Vec::new() } else { edits }
    }
}

fn intern(places: &mut HashMap<Part, usize>, part: Part) -> usize {
    let next = places.len();
    *places.entry(part).or_insert(next)
}

pub fn by_place(places: &mut HashMap<Part, usize>, edits: Vec<Edit<Part>>) -> Vec<Edit<usize>> {
    let by_place = |edit| match edit {
        Edit::Put(part) => Edit::Put(intern(places, part)),
        Edit::Keep(from, length) => Edit::Keep(from, length),
    };
    edits.into_iter().map(by_place).collect()
}

pub fn in_order(places: HashMap<Part, usize>) -> Vec<Part> {
    let mut places = Vec::from_iter(places);
    places.sort_unstable_by_key(|(_, place)| *place);
    places.into_iter().map(|(part, _)| part).collect()
}

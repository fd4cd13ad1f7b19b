//! Every position of a game, from every standpoint, as the differences from one to the next.
//!
//! Each distinct part is kept once, and frames name it by its place. Secrets pile up as a game goes
//! on, so they are in no frame: each is listed when it changes.

use std::collections::HashMap;

use pbem_core::{Clock, Entry, Game, Kind, Log, Sight, Viewer};
use rayon::prelude::*;
use serde::Serialize;

use crate::failure::Result;
use crate::views::parts::{self, Edit, Part, edits};

/// So many events are drawn at a time, which bounds the memory in use.
const BATCH: usize = 32;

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
    last_frame: Vec<usize>,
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
        let mut places = Vec::from_iter(camera.places);
        places.sort_unstable_by_key(|(_, place)| *place);
        let parts = places.into_iter().map(|(part, _)| part).collect();
        Ok((Self { parts, views: camera.views }, told))
    }
}

impl Camera<'_> {
    fn shoot(&mut self, entry: &Entry, game: &Game) {
        if entry.kind == Kind::Say {
            return self.undrawn.push(None);
        }
        let mut moment = Moment { clock: game.clock(), scenes: Vec::new(), seen: Vec::new() };
        for (view, viewer) in self.views.iter_mut().zip(self.viewers) {
            for secret in game.changed_secrets(viewer) {
                let (seal, part) = (secret.seal, intern(&mut self.places, Part::Secret(secret)));
                if view.last_secrets.insert(seal, part) != Some(part) {
                    view.secrets.push((entry.seq, seal, part));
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
            (scenes.iter().map(|scene| parts_of(scene, &clock)).collect::<Vec<_>>(), seen)
        };
        let drawn: Vec<_> = self.undrawn.par_drain(..).map(|moment| moment.map(draw)).collect();
        for moment in drawn {
            let Some((scenes, seen)) = moment else {
                self.views.iter_mut().for_each(|view| view.frames.push(Vec::new()));
                continue;
            };
            let mut place = |part| intern(&mut self.places, part);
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

fn intern(places: &mut HashMap<Part, usize>, part: Part) -> usize {
    let next = places.len();
    *places.entry(part).or_insert(next)
}

fn parts_of(sight: &Sight, clock: &Option<Clock>) -> Vec<Part> {
    let mut all = sight.scene().map_or(Vec::new(), |scene| parts::drawing(scene.draw()));
    all.extend(parts::beside_the_table(clock.clone(), sight.cards.clone(), sight.describe()));
    all
}

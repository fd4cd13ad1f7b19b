//! Moving, changing, adding and removing pieces.

use std::collections::BTreeSet;
use std::sync::Arc;

use pbem_ruleset::{Line, Refusal, SeatId, Secrets, Story, data, prose};
use serde::{Deserialize, Serialize};

use crate::table::scenario::{MOST_PIECES, Spot, check_text};
use crate::table::state::{Id, Look, Piece, Seen, Table, some_of};

const MOST_AT_ONCE: usize = 1000;

/// A trail keeps its last steps.
const LONGEST_TRAIL: usize = 20;

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
pub enum Act {
    Move {
        pieces: Vec<Id>,
        to: Spot,
    },
    Face {
        piece: Id,
        faces: Vec<u8>,
    },
    Turn {
        piece: Id,
        facing: i32,
    },
    Label {
        piece: Id,
        text: String,
    },
    Clone {
        piece: Id,
    },
    Remove {
        pieces: Vec<Id>,
    },
    Place {
        counter: usize,
        to: Spot,
    },
    Conceal {
        pieces: Vec<Id>,
        hidden: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        back: Option<usize>,
    },
    /// A new block, from the tray.
    Enter {
        #[serde(skip_serializing_if = "Option::is_none")]
        to: Option<Spot>,
        #[serde(skip_serializing_if = "Option::is_none")]
        back: Option<usize>,
    },
    Reseal {
        piece: Id,
        hidden: bool,
    },
    Reveal {
        pieces: Vec<Id>,
    },
}

pub fn units(ids: &[Id]) -> impl Iterator<Item = String> {
    ids.iter().map(|id| format!("p{id}"))
}

impl Table {
    pub fn play(&mut self, by: SeatId, act: Act, story: &mut Story) -> Result<(), Refusal> {
        if std::mem::replace(&mut self.now.last_by, by) != by {
            self.now.trails.remove(&by);
        }
        match act {
            Act::Move { pieces, to } => self.shift(&pieces, to, story),
            Act::Face { piece, faces } => self.alter(piece, |look| look.faces = faces, story),
            Act::Turn { piece, facing } => self.alter(piece, |look| look.facing = facing, story),
            Act::Label { piece, text } => self.label(piece, text, story),
            Act::Clone { piece } => {
                let Piece { look, spot, label, .. } = self.open_piece(piece)?.clone();
                let id = self.add(look, spot, label)?;
                self.tell(&[id], story, || format!("cloned at {}", self.scenario.place_name(spot)));
                Ok(())
            }
            Act::Remove { pieces } => self.remove(&pieces, story),
            Act::Place { counter, to } => {
                self.scenario.check_counter(counter)?;
                let id = self.add(self.new_look(counter), to, String::new())?;
                self.tell(&[id], story, || format!("placed at {}", self.scenario.place_name(to)));
                Ok(())
            }
            Act::Conceal { pieces, hidden, back } => self.conceal(&pieces, hidden, back, story),
            Act::Enter { to, back } => self.enter(to, back, story),
            Act::Reseal { piece, hidden } => self.reseal(piece, hidden, story),
            Act::Reveal { pieces } => self.call_for_reveals(&pieces),
        }
    }

    fn public(&self, id: Id) -> Option<Seen<'_>> {
        self.seen(id, &Secrets::new())
    }

    /// "8th Army: " and then the deed.
    pub(super) fn tell(&self, ids: &[Id], story: &mut Story, deed: impl FnOnce() -> String) {
        let name = |&id: &Id| self.public(id).map_or(format!("hidden piece p{id}"), |it| it.name());
        story.tell(|| {
            let names: Vec<_> = ids.iter().map(name).collect();
            let line =
                Line::new(format!("{}: {}.", some_of(names.clone()), deed())).units(units(ids));
            if names.len() > 6 { line.detail(prose::list(names)) } else { line }
        });
    }

    pub(super) fn next_height(&mut self) -> u64 {
        self.now.height += 1;
        self.now.height
    }

    pub(super) fn next_id(&mut self) -> Result<Id, Refusal> {
        data::within(
            "the number of pieces",
            self.now.pieces.len() + self.now.blocks.len() + 1,
            1..=MOST_PIECES,
        )?;
        self.now.last_id += 1;
        Ok(self.now.last_id)
    }

    pub(super) fn add(&mut self, look: Look, spot: Spot, label: String) -> Result<Id, Refusal> {
        self.scenario.check_spot(spot)?;
        let (id, height) = (self.next_id()?, self.next_height());
        self.now.pieces.insert(id, Arc::new(Piece { look, spot, label, height }));
        Ok(id)
    }

    /// Refuses unless they are different pieces on the table, and none is another side's block.
    pub(super) fn check_touch(&self, ids: &[Id]) -> Result<(), Refusal> {
        data::within("the number of pieces in one act", ids.len(), 1..=MOST_AT_ONCE)?;
        if ids.iter().collect::<BTreeSet<_>>().len() < ids.len() {
            return Err(Refusal::new("a piece is named twice"));
        }
        ids.iter().try_for_each(|id| match self.now.blocks.get(id).filter(|it| !it.is_removed) {
            Some(block) if block.side != self.side_of(self.now.last_by) => Err(Refusal::new(
                format!("p{id} is concealed, and only {} may touch it", block.side),
            )),
            None if !self.now.pieces.contains_key(id) => {
                Err(Refusal::new(format!("there is no piece p{id}")))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn open_piece(&self, id: Id) -> Result<&Piece, Refusal> {
        self.check_touch(&[id])?;
        let piece = self.now.pieces.get(&id).map(|piece| &**piece);
        piece.ok_or_else(|| Refusal::new(format!("p{id} is concealed")).hint("Reveal it first."))
    }

    fn shift(&mut self, ids: &[Id], to: Spot, story: &mut Story) -> Result<(), Refusal> {
        self.check_touch(ids).and(self.scenario.check_spot(to))?;
        let mut steps = Vec::new();
        for &id in ids {
            match self.public(id) {
                None => {
                    return Err(Refusal::new(format!("p{id} is hidden, and moves only in a seal")));
                }
                Some(seen) if seen.is_fixed() => {
                    return Err(Refusal::new(format!("{} is fixed to the map", seen.name())));
                }
                Some(seen) => steps.push((id, seen.spot)),
            }
        }
        for together in steps.chunk_by(|a, b| a.1 == b.1) {
            self.tell(&Vec::from_iter(together.iter().map(|it| it.0)), story, || {
                match [together[0].1, to].map(|spot| self.scenario.place_name(spot)) {
                    [from, to] if from == to => format!("shifted within {to}"),
                    [from, to] => format!("{from} to {to}"),
                }
            });
        }
        for (id, from) in steps {
            let height = self.next_height();
            if let Some(piece) = self.now.pieces.get_mut(&id).map(Arc::make_mut) {
                (piece.spot, piece.height) = (to, height);
            } else if let Some(block) = self.now.blocks.get_mut(&id) {
                (block.spot, block.height) = (Some(to), height);
            }
            let trails = self.now.trails.entry(self.now.last_by).or_default();
            let trail = trails.entry(id).or_insert_with(|| vec![from]);
            trail.drain(..trail.len().saturating_sub(LONGEST_TRAIL));
            trail.push(to);
        }
        Ok(())
    }

    fn alter(
        &mut self,
        id: Id,
        change: impl FnOnce(&mut Look),
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let before = self.open_piece(id)?;
        let mut after = before.clone();
        change(&mut after.look);
        self.check_look(&after.look)?;
        self.tell(&[id], story, || {
            let counter = self.scenario.counter(after.look.counter);
            let faces = before.look.faces.iter().zip(&after.look.faces);
            let changed =
                counter.layers.iter().enumerate().zip(faces).filter(|(_, (old, new))| old != new);
            let deeds = changed.map(|((place, layer), (_, &new))| match place == counter.flips() {
                true => format!("flipped to {}", layer.face_name(new)),
                false => {
                    format!("{} set to {}", layer.name, layer.face_name(new)).trim().to_owned()
                }
            });
            let deed = Some(prose::list(deeds)).filter(|_| before.look.faces != after.look.faces);
            let deed = deed.unwrap_or(format!("turned to {}\u{b0}", after.look.facing));
            format!("{deed} at {}", self.scenario.place_name(after.spot))
        });
        self.now.pieces.insert(id, Arc::new(after));
        Ok(())
    }

    fn label(&mut self, id: Id, text: String, story: &mut Story) -> Result<(), Refusal> {
        self.check_touch(&[id]).and(check_text(&text))?;
        self.tell(&[id], story, || {
            if text.is_empty() {
                "label taken off".to_owned()
            } else {
                format!("labelled \"{text}\"")
            }
        });
        match self.now.pieces.get_mut(&id) {
            Some(piece) => Arc::make_mut(piece).label = text,
            None => _ = self.now.blocks.entry(id).and_modify(|block| block.label = text),
        }
        Ok(())
    }

    fn remove(&mut self, ids: &[Id], story: &mut Story) -> Result<(), Refusal> {
        self.check_touch(ids)?;
        for &id in ids {
            self.tell(&[id], story, || match self.public(id) {
                Some(seen) => format!("removed from {}", self.scenario.place_name(seen.spot)),
                None => "removed".to_owned(),
            });
            self.now.pieces.remove(&id);
            self.now.blocks.entry(id).and_modify(|block| block.is_removed = true);
        }
        Ok(())
    }
}

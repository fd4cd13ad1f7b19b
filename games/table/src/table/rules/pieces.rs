//! Moving, changing, adding and removing pieces.

use std::collections::BTreeSet;
use std::sync::Arc;

use pbem_ruleset::{Refusal, Story, data, prose};

use crate::table::scenario::{Counter, CounterId, MOST_PIECES, Spot, check_text};
use crate::table::state::{Id, Look, Piece, Seen, Table, check_any_faces, check_facing};

pub const MOST_AT_ONCE: usize = 1000;

/// A trail keeps its last steps.
const LONGEST_TRAIL: usize = 20;

fn check_listed(ids: &[Id]) -> Result<(), Refusal> {
    data::within("the number of pieces in one act", ids.len(), 1..=MOST_AT_ONCE)?;
    match ids.iter().collect::<BTreeSet<_>>().len() < ids.len() {
        true => Err(Refusal::new("a piece is named twice")),
        false => Ok(()),
    }
}

impl Table {
    pub(super) fn in_sight(&self, id: Id) -> Option<Seen<'_>> {
        self.seen(id, Self::public())
    }

    /// One that everyone has.
    pub(super) fn known_counter(&self, id: CounterId) -> Result<&Counter, Refusal> {
        if let CounterId::Listed(number) = id {
            self.scenario.check_counter(number)?;
        }
        self.counter(id, Self::public())
            .ok_or_else(|| Refusal::new("that counter has not been defined"))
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

    pub(super) fn add(&mut self, piece: Piece) -> Result<Id, Refusal> {
        self.scenario.check_spot(piece.spot)?;
        let (id, height) = (self.next_id()?, self.next_height());
        self.now.pieces.insert(id, Arc::new(Piece { height, ..piece }));
        Ok(id)
    }

    /// Refuses unless they are different pieces on the table, and none is another side's block.
    pub(super) fn check_touch(&self, ids: &[Id]) -> Result<(), Refusal> {
        check_listed(ids)?;
        ids.iter().try_for_each(|id| {
            let block = self.now.blocks.get(id).filter(|it| !it.is_removed);
            let fault = match (block, self.now.pieces.get(id)) {
                (Some(block), _) if block.side != self.side_of(self.now.last_by) => {
                    format!("p{id} is concealed, and only {} may touch it", block.side)
                }
                (None, None) => format!("there is no piece p{id}"),
                (_, Some(piece)) if piece.is_tied => {
                    format!(
                        "p{id} is among those drawn in secret, and comes out only as a card does"
                    )
                }
                _ => return Ok(()),
            };
            Err(Refusal::new(fault))
        })
    }

    pub(super) fn open_piece(&self, id: Id) -> Result<&Piece, Refusal> {
        self.check_touch(&[id])?;
        let piece = self.now.pieces.get(&id).map(|piece| &**piece);
        piece.ok_or_else(|| Refusal::new(format!("p{id} is concealed")).hint("Reveal it first."))
    }

    pub(super) fn alter(&mut self, id: Id, change: impl FnOnce(&mut Piece)) {
        self.now.pieces.get_mut(&id).map(Arc::make_mut).map(change);
    }

    /// A place, or a cup.
    pub(super) fn whereabouts(&self, seen: &Seen) -> String {
        seen.cup().map_or_else(|| self.scenario.place_name(seen.spot), str::to_owned)
    }

    pub(super) fn check_mobile(&self, id: Id) -> Result<Seen<'_>, Refusal> {
        self.check_movable(id, false)
    }

    fn check_movable(&self, id: Id, even_if_fixed: bool) -> Result<Seen<'_>, Refusal> {
        match self.in_sight(id) {
            None => Err(Refusal::new(format!("p{id} is hidden, and moves only in a seal"))),
            Some(seen) if seen.is_fixed() && !even_if_fixed => {
                Err(Refusal::new(format!("{} is fixed to the map", seen.name())))
            }
            Some(seen) => Ok(seen),
        }
    }

    /// A module may move what no hand can.
    pub(super) fn shift(
        &mut self,
        ids: &[Id],
        to: Spot,
        is_by_a_module: bool,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.check_touch(ids).and(self.scenario.check_spot(to))?;
        let movers = ids
            .iter()
            .map(|&id| self.check_movable(id, is_by_a_module))
            .collect::<Result<Vec<_>, _>>()?;
        for together in movers.chunk_by(|a, b| (a.spot, a.cup()) == (b.spot, b.cup())) {
            self.tell(&Vec::from_iter(together.iter().map(|it| it.id)), story, || {
                match (self.whereabouts(&together[0]), self.scenario.place_name(to)) {
                    (cup, to) if together[0].cup().is_some() => {
                        format!("picked out of {cup}, to {to}")
                    }
                    (from, to) if from == to => format!("shifted within {to}"),
                    (from, to) => format!("{from} to {to}"),
                }
            });
        }
        for (id, from) in Vec::from_iter(movers.into_iter().map(|it| (it.id, it.spot))) {
            self.alter(id, |piece| (piece.spot, piece.cup) = (to, None));
            if let Some(block) = self.now.blocks.get_mut(&id) {
                block.spot = Some(to);
            }
            let height = self.next_height();
            self.set_height(id, height);
            let trails = self.now.trails.entry(self.now.last_by).or_default();
            let trail = trails.entry(id).or_insert_with(|| vec![from]);
            trail.drain(..trail.len().saturating_sub(LONGEST_TRAIL));
            trail.push(to);
        }
        Ok(())
    }

    fn set_height(&mut self, id: Id, height: u64) {
        self.alter(id, |piece| piece.height = height);
        self.now.blocks.entry(id).and_modify(|block| block.height = height);
    }

    /// The order of a stack is no secret, so anyone's blocks may be among them.
    pub(super) fn restack(&mut self, ids: &[Id], story: &mut Story) -> Result<(), Refusal> {
        check_listed(ids)?;
        let height = |&id: &Id| {
            let seen =
                self.in_sight(id).ok_or_else(|| Refusal::new(format!("p{id} is not in sight")));
            seen.map(|it| it.height)
        };
        let mut heights = ids.iter().map(height).collect::<Result<Vec<_>, _>>()?;
        heights.sort_unstable();
        ids.iter().zip(heights).for_each(|(&id, height)| self.set_height(id, height));
        self.tell(ids, story, || "stacked in that order, from the bottom".to_owned());
        Ok(())
    }

    pub(super) fn show_faces(
        &mut self,
        id: Id,
        faces: Vec<u8>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let before = self.open_piece(id)?;
        let counter = self.counter(before.look.counter, Self::public());
        counter.map_or(check_any_faces(&faces), |it| it.check_faces(&faces))?;
        self.tell(&[id], story, || {
            let layers = counter.into_iter().flat_map(|it| it.layers.iter().enumerate());
            let changed = layers
                .zip(&faces)
                .filter(|((place, _), new)| before.look.faces.get(*place) != Some(new));
            let deeds = changed.map(|((place, layer), &new)| {
                match Some(place) == counter.map(Counter::flips) {
                    true => format!("flipped to {}", layer.face_name(new)),
                    false => {
                        format!("{} set to {}", layer.name, layer.face_name(new)).trim().to_owned()
                    }
                }
            });
            let deeds = Vec::from_iter(deeds);
            let deed = if deeds.is_empty() { "handled".to_owned() } else { prose::list(deeds) };
            format!("{deed} at {}", self.scenario.place_name(before.spot))
        });
        self.alter(id, |piece| piece.look.faces = faces);
        Ok(())
    }

    pub(super) fn turn(&mut self, id: Id, facing: i32, story: &mut Story) -> Result<(), Refusal> {
        let spot = self.open_piece(id)?.spot;
        check_facing(facing)?;
        self.tell(&[id], story, || {
            format!("turned to {facing}\u{b0} at {}", self.scenario.place_name(spot))
        });
        self.alter(id, |piece| piece.look.facing = facing);
        Ok(())
    }

    pub(super) fn label(&mut self, id: Id, text: String, story: &mut Story) -> Result<(), Refusal> {
        self.check_touch(&[id]).and(check_text(&text))?;
        if self.revision > 1 {
            self.open_piece(id)?;
        }
        self.tell(&[id], story, || match &*text {
            "" => "label taken off".to_owned(),
            text => format!("labelled \"{text}\""),
        });
        self.now.blocks.entry(id).and_modify(|block| block.label.clone_from(&text));
        self.alter(id, |piece| piece.label = text);
        Ok(())
    }

    pub(super) fn copy(&mut self, id: Id, story: &mut Story) -> Result<(), Refusal> {
        let piece = Piece { tag: String::new(), ..self.open_piece(id)?.clone() };
        let id = self.add(piece)?;
        self.tell(&[id], story, || {
            format!(
                "cloned at {}",
                self.in_sight(id).map(|it| self.whereabouts(&it)).unwrap_or_default()
            )
        });
        Ok(())
    }

    pub(super) fn place(
        &mut self,
        counter: CounterId,
        to: Spot,
        tag: String,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        check_text(&tag)?;
        let look = Look { counter, faces: self.known_counter(counter)?.first_faces(), facing: 0 };
        let id = self.add(Piece { tag, ..Piece::new(look, to) })?;
        self.tell(&[id], story, || format!("placed at {}", self.scenario.place_name(to)));
        Ok(())
    }

    pub(super) fn remove(&mut self, ids: &[Id], story: &mut Story) -> Result<(), Refusal> {
        self.check_touch(ids)?;
        for &id in ids {
            self.tell(&[id], story, || match self.in_sight(id) {
                Some(seen) => format!("removed from {}", self.whereabouts(&seen)),
                None => "removed".to_owned(),
            });
            self.now.pieces.remove(&id);
            self.now.blocks.entry(id).and_modify(|block| block.is_removed = true);
        }
        Ok(())
    }
}

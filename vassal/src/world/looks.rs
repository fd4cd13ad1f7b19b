//! The layers and captions that a script decides. They are signed, so that a reader needs no module.

use pbem_table::table::stage::{Cover, Lies, Sight, Thing};

use super::World;
use super::properties::Subject;
use crate::expression::{Flow, MOST_STEPS, Scope};
use crate::files::xml::plain;
use crate::module::kind::{Driven, caption_value};
use crate::module::traits::Nature;

const MOST_STEPS_FOR_A_LOOK: usize = 200_000;

impl World<'_> {
    /// Of all that lies open on the maps, and of the blocks that have been examined.
    pub fn settle_all(&mut self) {
        let examined = self.outcome.get_mut().examined.clone();
        let is_due = |&at: &usize| match self.thing(at) {
            Thing { sight: Sight::Theirs | Sight::Unread, .. } => false,
            Thing { lies: Lies::At(_), is_card: true, cover, .. } => *cover == Cover::Open,
            Thing { lies: Lies::At(_), sight, .. } => {
                *sight == Sight::Public || examined.contains(&at)
            }
            _ => false,
        };
        self.settle(&Vec::from_iter(self.all().filter(is_due)));
    }

    /// One that cannot be worked out stays as it is.
    pub fn settle(&mut self, things: &[usize]) {
        let (mut left, has_passed_over) = (MOST_STEPS, self.outcome.get_mut().has_passed_over);
        self.is_public.set(true);
        for &at in things {
            let share = left.min(MOST_STEPS_FOR_A_LOOK);
            self.meter.refill(share);
            let Some(kind) = self.kind(at).cloned() else { continue };
            let scripted = |it: &&(usize, Driven)| it.1 == Driven::Script;
            for (layer, (place, _)) in kind.layers.iter().enumerate().filter(|it| scripted(&it.1)) {
                let face = self.face(Subject { at, thing: self.thing(at), kind: &kind }, *place);
                if let (Ok(face), Some(shown)) = (face, self.stage.things[at].faces.get_mut(layer))
                {
                    *shown = face;
                }
            }
            for &(place, _) in kind.captions.iter().filter(scripted) {
                let Nature::Label(label) = &kind.traits[place].nature else { continue };
                if let Ok(text) =
                    self.label(Subject { at, thing: self.thing(at), kind: &kind }, place, label)
                {
                    self.stage.things[at].values.insert(caption_value(place), plain(&text));
                }
            }
            left -= share - self.meter.refill(MOST_STEPS);
        }
        self.outcome.get_mut().has_passed_over = has_passed_over;
        self.is_public.set(false);
    }

    fn face(&self, piece: Subject, place: usize) -> Flow<u8> {
        let Some(layer) = piece.kind.layer(place) else { return Ok(1) };
        let is_drawn = match &layer.only_if {
            Some((name, wanted)) => {
                let value = self.view_of(Some(piece)).property(name)?;
                !matches!(value.as_deref(), None | Some("" | "false" | "0")) == *wanted
            }
            None => true,
        };
        Ok(piece.kind.face_for(place, if is_drawn { self.level(piece, place, layer)? } else { 0 }))
    }

    /// A property of a thing, if it has one that can be worked out.
    pub fn property(&self, at: usize, name: &str) -> Option<String> {
        self.view(at).property(name).ok()?
    }
}

//! The layers and captions that a script decides.

use super::World;
use super::properties::Subject;
use crate::expression::{Flow, Scope};
use crate::files::xml::plain;
use crate::module::kind::{Driven, caption_value};
use crate::module::traits::Nature;

impl World<'_> {
    /// One that cannot be worked out stays as it is.
    pub fn settle(&mut self) {
        for at in self.all() {
            self.meter.refill();
            let Some(kind) = self.kinds[at].clone() else { continue };
            let scripted = |it: &&(usize, Driven)| it.1 == Driven::Script;
            for (layer, (place, _)) in kind.layers.iter().enumerate().filter(|it| scripted(&it.1)) {
                let face = self.face(Subject { at, thing: &self.things[at], kind: &kind }, *place);
                if let (Ok(face), Some(shown)) = (face, self.things[at].faces.get_mut(layer)) {
                    *shown = face;
                }
            }
            for &(place, _) in kind.captions.iter().filter(scripted) {
                let Nature::Label(label) = &kind.traits[place].nature else { continue };
                if let Ok(text) =
                    self.label(Subject { at, thing: &self.things[at], kind: &kind }, place, label)
                {
                    self.things[at].values.insert(caption_value(place), plain(&text));
                }
            }
        }
    }

    fn face(&self, piece: Subject, place: usize) -> Flow<u8> {
        let Some(layer) = piece.kind.layer(place) else { return Ok(1) };
        let is_drawn = match &layer.only_if {
            Some((name, wanted)) => {
                let value = self.view(piece).property(name)?;
                !matches!(value.as_deref(), None | Some("" | "false" | "0")) == *wanted
            }
            None => true,
        };
        Ok(piece.kind.face_for(place, if is_drawn { self.level(piece, place, layer)? } else { 0 }))
    }

    /// A property of a thing, if it has one that can be worked out.
    pub fn property(&self, at: usize, name: &str) -> Option<String> {
        self.view(self.subject(at)?).property(name).ok()?
    }
}

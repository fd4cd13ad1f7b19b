//! Changing a piece where it stands: its faces, facing, label and values.

use pbem_ruleset::{Planned, Refusal, prose};

use super::blocks::{known, reseal};
use super::typed::{act, without};
use super::{Plan, Player};
use crate::table::rules::Act;
use crate::table::scenario::{Counter, Values, values};
use crate::table::state::{Id, Sealed, Seen};

/// Where a layer follows a value, it is the value that changes.
fn show_face(counter: &Counter, piece: &mut Sealed, place: usize, face: u8) {
    let layer = &counter.layers[place];
    match &layer.follows {
        Some(name) => {
            set(counter, piece, name, (i64::from(layer.first) + i64::from(face) - 1).to_string())
        }
        None => piece.look.faces[place] = face,
    }
}

pub fn set(counter: &Counter, piece: &mut Sealed, name: &str, value: String) {
    values::change(&mut piece.values, &counter.values, &Values::from([(name.to_owned(), value)]));
}

/// A layer's place, and one of its faces.
pub fn face_named(typed: &str, counter: &Counter) -> Result<(usize, u8), Refusal> {
    let is = |typed: &str, name: &str, number: usize| {
        typed.trim().eq_ignore_ascii_case(name) || typed.trim().parse() == Ok(number)
    };
    let named = typed.split_once(':').and_then(|(layer, face)| {
        Some((
            (0..counter.layers.len()).find(|&at| is(layer, &counter.layers[at].name, at + 1))?,
            face,
        ))
    });
    let (place, typed) = named.unwrap_or((counter.flips(), typed));
    let (layer, faces) = (&counter.layers[place], 1..=counter.layers[place].faces.len() as u8);
    let numbered = typed.trim().parse().ok().filter(|face| faces.contains(face));
    let face = numbered.or(faces.clone().find(|&it| is(typed, &layer.face_name(it), it.into())));
    face.map(|face| (place, face)).ok_or_else(|| {
        Refusal::new(format!("{} has no face `{typed:.64}`", counter.name)).hint(format!(
            "It has {}.",
            prose::list(faces.map(|it| format!("{it} ({})", layer.face_name(it))))
        ))
    })
}

/// `right`, `left` or `to 60`, at the end of an order.
pub enum Turning {
    By(i32),
    To(i32),
}

impl Turning {
    /// With what comes before it.
    pub fn read(typed: &str) -> Option<(&str, Self)> {
        let mut ways = [("right", 1), ("left", -1)].into_iter();
        let by = ways.find_map(|(word, way)| Some((without(typed, word)?, Self::By(way))));
        by.or_else(|| {
            let (rest, degrees) = typed.rsplit_once(' ')?;
            Some((without(rest, "to")?, Self::To(degrees.parse().ok()?)))
        })
    }

    pub fn of(&self, facing: i32, facings: Option<i32>) -> i32 {
        let facings = facings.filter(|&it| it > 1).unwrap_or(12);
        match *self {
            Self::By(way) => {
                ((facing * facings + 180) / 360 + way).rem_euclid(facings) * 360 / facings
            }
            Self::To(degrees) => degrees.rem_euclid(360),
        }
    }
}

/// The one value of its own that a counter's captions show.
fn only_shown_value(counter: &Counter) -> Option<&String> {
    let is_shown = |name: &&String| {
        counter.captions.iter().any(|it| it.follows && it.text.contains(&format!("{{{name}}}")))
    };
    let mut shown = counter.values.keys().filter(is_shown);
    shown.next().filter(|_| shown.next().is_none())
}

/// The acts that make an open piece like that.
pub fn differences(piece: Id, counter: &Counter, before: &Sealed, after: &Sealed) -> Vec<Planned> {
    let value = |of: &Sealed, name| {
        of.values.get(name).or(counter.values.get(name)).cloned().unwrap_or_default()
    };
    let names = before.values.keys().chain(after.values.keys());
    let names = names.filter(|&name| value(before, name) != value(after, name));
    let values: Values = names.map(|name| (name.clone(), value(after, name))).collect();
    let Sealed { look, label, .. } = after.clone();
    let acts = [
        (look.faces != before.look.faces).then_some(Act::Face { piece, faces: look.faces }),
        (look.facing != before.look.facing).then_some(Act::Turn { piece, facing: look.facing }),
        (label != before.label).then_some(Act::Label { piece, text: label }),
        (!values.is_empty()).then_some(Act::Set { piece: Some(piece), values }),
    ];
    acts.into_iter().flatten().map(act).collect()
}

impl Player<'_> {
    /// A block's changes all look alike to the others.
    pub(super) fn change(
        &self,
        pieces: &[Seen],
        change: impl Fn(&Seen, &Counter, &mut Sealed) -> Result<(), Refusal>,
    ) -> Plan {
        let mut planned = Vec::new();
        for seen in pieces {
            let (counter, before) = known(seen)?;
            let (piece, mut after) = (seen.id, before.clone());
            change(seen, counter, &mut after)?;
            if seen.block.is_some() {
                planned.extend(reseal(piece, after));
                continue;
            }
            planned.extend(differences(piece, counter, &before, &after));
        }
        Some(planned)
            .filter(|it| !it.is_empty())
            .ok_or_else(|| Refusal::new("that would change nothing"))
    }

    /// `choose` is given the faces that are showing.
    fn change_face(
        &self,
        pieces: &[Seen],
        choose: impl Fn(&Counter, &[u8]) -> Result<(usize, u8), Refusal>,
    ) -> Plan {
        self.change(pieces, |seen, counter, piece| {
            if std::ptr::eq(counter, Counter::unknown()) {
                return Err(Refusal::new(format!(
                    "the faces of {} are not known here",
                    seen.name()
                ))
                .hint("Import the game's module."));
            }
            let shown = seen.showing().map(|it| it.faces).unwrap_or_default();
            if counter.check_faces(&piece.look.faces).is_err() {
                piece.look.faces.clone_from(&shown);
            }
            choose(counter, &shown).map(|(place, face)| show_face(counter, piece, place, face))
        })
    }

    pub(super) fn flip(&self, pieces: &[Seen]) -> Plan {
        self.change_face(pieces, |counter, shown| {
            let place = counter.flips();
            if counter.layers[place].scripted {
                return Err(Refusal::new(format!("{} has no side to flip to", counter.name))
                    .hint("Its module's scripts choose its face. `face` shows any of them."));
            }
            Ok((place, shown[place] % counter.layers[place].faces.len() as u8 + 1))
        })
    }

    pub(super) fn face(&self, pieces: &[Seen], typed: &str) -> Plan {
        self.change_face(pieces, |counter, _| face_named(typed, counter))
    }

    pub(super) fn turn(&self, typed: &str) -> Option<Plan> {
        let (pieces, turning) = Turning::read(typed)?;
        Some(self.pieces(pieces).and_then(|pieces| {
            self.change(&pieces, |_, counter, piece| {
                piece.look.facing = turning.of(piece.look.facing, counter.facings);
                Ok(())
            })
        }))
    }

    pub(super) fn label(&self, pieces: &[Seen], text: &str) -> Plan {
        if self.table.revision == 1 {
            return self.label_in_public(pieces, text);
        }
        self.change(pieces, |_, counter, piece| {
            // A number for a counter that shows one is meant to take its place.
            match only_shown_value(counter).filter(|_| text.parse::<i64>().is_ok()) {
                Some(name) => set(counter, piece, name, text.to_owned()),
                None => text.clone_into(&mut piece.label),
            }
            Ok(())
        })
    }

    fn label_in_public(&self, pieces: &[Seen], text: &str) -> Plan {
        match pieces.iter().find(|it| it.block.is_some() && self.may_touch(it)) {
            Some(block) if !text.is_empty() => Err(Refusal::new(format!(
                "everyone would read a label on p{}, though the piece is secret",
                block.id
            ))
            .hint("Keep the words in a sealed note, or reveal the piece first.")),
            _ => Ok(pieces
                .iter()
                .map(|it| act(Act::Label { piece: it.id, text: text.to_owned() }))
                .collect()),
        }
    }
}

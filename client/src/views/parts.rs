//! A position as a list of parts, and one such list as the changes to another.
//!
//! The board and the archive both send these, and `page/viewer/parts.js` puts them together again.

use std::collections::HashMap;
use std::hash::Hash;

use pbem_core::scene::{Drawing, DrawnPiece};
use pbem_core::{CardTable, CardView, Clock, Game, PileView, SecretView, Section, Viewer};
use serde::Serialize;

use super::shown::camel_case;

/// One that holds lists comes with them empty, and their items follow it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Drawing(Drawing),
    Ground(String),
    Mark(String),
    Piece(DrawnPiece),
    Sign(String),
    Clock(Clock),
    Cards(CardTable),
    Pile(#[serde(serialize_with = "camel_case")] PileView),
    Card(#[serde(serialize_with = "camel_case")] CardView),
    Section(String),
    Line(String),
    Secret(SecretView),
}

/// All that one viewer is shown.
pub fn position(game: &Game, viewer: &Viewer) -> Vec<Part> {
    let mut parts = game.scene(viewer).map_or(Vec::new(), |scene| drawing(scene.draw()));
    parts.extend(beside_the_table(game.clock(), game.cards(viewer), game.describe(viewer)));
    parts.extend(game.secrets(viewer).into_iter().map(Part::Secret));
    parts
}

pub fn drawing(mut drawing: Drawing) -> Vec<Part> {
    let mut parts = Vec::from_iter(drawing.ground.drain(..).map(Part::Ground));
    parts.extend(drawing.marks.drain(..).map(Part::Mark));
    parts.extend(drawing.pieces.drain(..).map(Part::Piece));
    parts.extend(drawing.signs.drain(..).map(Part::Sign));
    parts.insert(0, Part::Drawing(drawing));
    parts
}

pub fn beside_the_table(
    clock: Option<Clock>,
    cards: Option<CardTable>,
    sections: Vec<Section>,
) -> Vec<Part> {
    let mut parts = Vec::from_iter(clock.map(Part::Clock));
    if let Some(table) = cards {
        parts.push(Part::Cards(CardTable { piles: Vec::new(), ..table }));
        for pile in table.piles {
            parts.push(Part::Pile(PileView { cards: Vec::new(), ..pile }));
            parts.extend(pile.cards.into_iter().map(Part::Card));
        }
    }
    for section in sections {
        parts.push(Part::Section(section.title));
        parts.extend(section.lines.into_iter().map(Part::Line));
    }
    parts
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Edit<T> {
    Put(T),
    /// From this place in the list before, so many.
    Keep(usize, usize),
}

pub fn edits<T: Clone + Eq + Hash>(before: &[T], after: &[T]) -> Vec<Edit<T>> {
    let places: HashMap<&T, usize> =
        before.iter().enumerate().rev().map(|(at, it)| (it, at)).collect();
    let mut edits = Vec::new();
    for item in after {
        match edits.last_mut() {
            Some(Edit::Keep(from, length)) if before.get(*from + *length) == Some(item) => {
                *length += 1
            }
            _ => edits.push(match places.get(item) {
                Some(&from) => Edit::Keep(from, 1),
                None => Edit::Put(item.clone()),
            }),
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::Edit::{Keep, Put};

    #[test]
    fn edits_name_only_what_has_changed() {
        let edits = super::edits(&[10, 11, 12, 13, 14], &[10, 11, 99, 13, 14, 12]);
        assert_eq!(edits, [Keep(0, 2), Put(99), Keep(3, 2), Keep(2, 1)]);
    }
}

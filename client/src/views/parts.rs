//! A position as a list of parts, and one such list as the changes to another.
//!
//! The board and the archive both send these, and `page/viewer/parts.js` puts them together again.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use pbem_core::scene::{Drawing, DrawnPiece, Easel, Paper, Window};
use pbem_core::{CardTable, CardView, Clock, Game, PileView, SecretView, Sight, Viewer};
use serde::Serialize;

use super::shown::camel_case;

/// One that holds lists comes with them empty, and their items follow it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Drawing(Box<Drawing>),
    Ground(String),
    Window(Arc<Window>),
    Paper(Arc<Paper>),
    Mark(String),
    Piece(Arc<DrawnPiece>),
    Sign(String),
    Clock(Clock),
    Cards(CardTable),
    Pile(#[serde(serialize_with = "camel_case")] PileView),
    Card(#[serde(serialize_with = "camel_case")] CardView),
    Section(String),
    Line(String),
    Secret(Box<SecretView>),
}

/// All that one viewer is shown.
pub fn position(game: &Game, viewer: &Viewer, easel: &mut Easel) -> Vec<Part> {
    let (mut sight, names) = (game.sight(viewer), game.names());
    if let Some(table) = &mut sight.cards {
        table.waiting = names.spell_all(std::mem::take(&mut table.waiting));
        for request in &mut table.requests {
            (request.what, request.why) =
                (names.spell(&request.what), request.why.as_ref().map(|it| names.spell(it)));
        }
    }
    let mut parts = but_secrets(sight, game.clock(), easel);
    // A table's lines are its players' own words.
    for part in parts.iter_mut().filter(|_| !game.has_pieces()) {
        if let Part::Line(line) = part {
            *line = names.spell(line);
        }
    }
    parts.extend(game.secrets(viewer).into_iter().map(|it| Part::Secret(it.into())));
    parts
}

pub fn but_secrets(sight: Sight, clock: Option<Clock>, easel: &mut Easel) -> Vec<Part> {
    let (mut parts, sections) =
        (sight.drawing(easel).map_or(Vec::new(), drawing), sight.beside_drawing());
    parts.extend(clock.map(Part::Clock));
    if let Some(table) = sight.cards {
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

pub fn drawing(mut drawing: Drawing) -> Vec<Part> {
    let mut parts = Vec::from_iter(drawing.ground.drain(..).map(Part::Ground));
    parts.extend(drawing.windows.drain(..).map(Part::Window));
    parts.extend(drawing.papers.drain(..).map(Part::Paper));
    parts.extend(drawing.marks.drain(..).map(Part::Mark));
    parts.extend(drawing.pieces.drain(..).map(Part::Piece));
    parts.extend(drawing.signs.drain(..).map(Part::Sign));
    parts.insert(0, Part::Drawing(drawing.into()));
    parts
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(untagged)]
pub enum Edit<T> {
    Put(T),
    /// From this place in the list before, so many.
    Keep(usize, usize),
}

/// Most items are just where they were. Only the rest are hashed, to be looked for anywhere.
pub fn edits<T: Clone + Eq + Hash>(before: &[T], after: &[T]) -> Vec<Edit<T>> {
    const NEARBY: usize = 16;
    let (mut next, mut is_kept) = (0, vec![false; before.len()]);
    let in_step = after.iter().map(|item| {
        let at = (next..before.len()).take(NEARBY).find(|&at| before[at] == *item)?;
        (next, is_kept[at]) = (at + 1, true);
        Some(at)
    });
    let in_step = Vec::from_iter(in_step);
    let rest = (0..before.len()).rev().filter(|&at| !is_kept[at]);
    let rest: HashMap<&T, usize> = rest.map(|at| (&before[at], at)).collect();
    let mut edits = Vec::new();
    for (item, at) in after.iter().zip(in_step) {
        match (edits.last_mut(), at.or_else(|| rest.get(item).copied())) {
            (Some(Edit::Keep(from, length)), Some(at)) if *from + *length == at => *length += 1,
            (_, Some(at)) => edits.push(Edit::Keep(at, 1)),
            (_, None) => edits.push(Edit::Put(item.clone())),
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

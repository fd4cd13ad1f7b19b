//! Where all of VASSAL's pieces lie, at one moment.

use std::collections::{BTreeMap, HashMap};

use pbem_table::table::Values;

use super::{Id, Piece, Place};

/// One of VASSAL's decks.
#[derive(Clone)]
pub struct Pile {
    /// The table's name for it.
    pub name: String,
    pub place: Option<Place>,
    pub size: [i32; 2],
    pub is_face_down: bool,
    /// Whether each card comes off it at random.
    pub is_mixed: bool,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub pieces: HashMap<Id, Piece>,
    /// From the bottom up.
    pub heaps: BTreeMap<Place, Vec<Id>>,
    pub piles: Vec<Pile>,
    /// By the table's names for them.
    pub values: Values,
}

impl Layout {
    /// Those that are on the maps, from the bottom up. The `open` ones are in an order that does
    /// not depend on the rest.
    pub fn in_order(&self, is_open: impl Fn(&Piece) -> bool) -> Vec<(&Id, &Piece)> {
        let mut all = Vec::new();
        for heap in self.heaps.values() {
            let pieces = heap.iter().filter_map(|id| self.pieces.get_key_value(id));
            let (open, rest): (Vec<_>, Vec<_>) = pieces.partition(|it| is_open(it.1));
            for pieces in [open, rest] {
                let mut ticks = Vec::from_iter(pieces.iter().map(|it| it.1.tick));
                ticks.sort_unstable();
                all.extend(ticks.into_iter().zip(pieces));
            }
        }
        all.sort_by_key(|it| it.0);
        all.into_iter().map(|it| it.1).collect()
    }
}

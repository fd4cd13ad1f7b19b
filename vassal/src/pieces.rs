//! A piece as VASSAL spells it: a basic piece, wrapped in traits.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::sequence::{Fields, unnest};
use crate::xml::{Component, Element};
use crate::{Refusal, Result};

const DEEPEST_PROTOTYPE: usize = 50;
const MOST_TRAITS: usize = 5000;
const MOST_TRAITS_IN_ALL: usize = 5_000_000;

/// Those that say what a piece looks like and who sees it, and the values that those can follow.
const READ: [&str; 12] = [
    "piece",
    "emb",
    "emb2",
    "obs",
    "conceal",
    "hide",
    "rotate",
    "label",
    "immob",
    "mark",
    "PROP",
    "prototype",
];

pub struct Trait {
    pub kind: Fields,
    pub state: String,
}

/// From the outermost trait in.
#[derive(Clone, Default)]
pub struct Piece(pub Vec<Rc<Trait>>);

impl Piece {
    pub fn traits(&self, id: &'static str) -> impl DoubleEndedIterator<Item = &Trait> {
        self.0.iter().map(|it| &**it).filter(move |it| it.kind.text(0) == id)
    }
}

#[derive(Default)]
pub struct Reader {
    prototypes: BTreeMap<String, Piece>,
    spent: usize,
    /// The ids of the traits that were passed over.
    pub unread: BTreeSet<String>,
    pub has_loop: bool,
}

impl Reader {
    pub fn new(module: Element) -> Self {
        let mut reader = Self::default();
        for prototype in module.within("PrototypeDefinition") {
            let mut piece = reader.defined(prototype);
            piece.0.retain(|it| it.kind.text(0) != "piece");
            reader.prototypes.insert(prototype.word("name").to_owned(), piece);
        }
        reader
    }

    /// The piece in a slot of the module.
    pub fn slot(&mut self, slot: Element) -> Result<Piece> {
        let piece = self.defined(slot);
        self.expanded(&piece)
    }

    pub fn saved(&mut self, kind: &str, state: &str) -> Result<Piece> {
        let piece = self.spelt(kind, state);
        self.expanded(&piece)
    }

    fn defined(&mut self, element: Element) -> Piece {
        let command = Fields::of(element.text().unwrap_or_default().trim_start(), '/');
        self.spelt(command.text(2), command.text(3))
    }

    fn spelt(&mut self, kind: &str, state: &str) -> Piece {
        let mut states = unnest(state).into_iter();
        let traits = unnest(kind).into_iter().filter_map(|kind| {
            let (id, state) = (kind.split(';').next()?, states.next().unwrap_or_default());
            if !READ.contains(&id) && !id.is_empty() && self.unread.len() < 100 {
                self.unread.insert(id.chars().take(30).collect());
            }
            READ.contains(&id).then(|| Rc::new(Trait { kind: Fields::of(&kind, ';'), state }))
        });
        Piece(traits.collect())
    }

    fn expanded(&mut self, piece: &Piece) -> Result<Piece> {
        let (mut whole, start) = (Vec::new(), self.spent);
        let mut open = vec![("", piece.0.iter())];
        while let Some((_, traits)) = open.last_mut() {
            let Some(next) = traits.next() else {
                open.pop();
                continue;
            };
            self.spent += 1;
            if self.spent - start > MOST_TRAITS || self.spent > MOST_TRAITS_IN_ALL {
                return Err(Refusal::new(
                    "its prototypes unfold past the limit of 5,000 traits a piece, or 5 million in all",
                ));
            }
            let name = next.kind.text(1);
            if next.kind.text(0) != "prototype" {
                whole.push(next.clone());
            } else if open.len() > DEEPEST_PROTOTYPE || open[1..].iter().any(|it| it.0 == name) {
                self.has_loop = true;
            } else if let Some(prototype) = self.prototypes.get(name) {
                open.push((name, prototype.0.iter()));
            }
        }
        Ok(Piece(whole))
    }
}

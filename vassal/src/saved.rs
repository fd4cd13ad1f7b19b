//! A saved game: the commands that would lay it out again.

use std::collections::{BTreeMap, BTreeSet};

use crate::package::{Allowance, Package, parse_xml, text_of};
use crate::pieces::{Piece, Reader};
use crate::sequence::{Fields, split};
use crate::{Refusal, Result};

pub const MOST_PIECES: usize = 10_000;

/// Pieces at one spot, from the bottom up.
pub struct Heap {
    pub map: String,
    pub at: [i32; 2],
    pub pieces: Vec<Placed>,
    pub deck: Option<Deck>,
}

/// A piece, with the name and size that its slot gives it.
pub type Placed = (Piece, String, Option<[i32; 2]>);

#[derive(Clone)]
pub struct Deck {
    pub name: String,
    pub size: [i32; 2],
    pub is_face_down: bool,
}

pub struct Saved {
    commands: String,
    /// The name of the module that it was made with, which old ones do not say.
    pub module: Option<String>,
    /// Whether it is somebody's game. A module's own set-ups have no secret from anyone who has the module.
    pub is_played: bool,
}

impl Saved {
    pub fn read(file: &[u8], allowance: &mut Allowance) -> Result<Self> {
        let unsaved = || Refusal::new("it is no VASSAL saved game, or it is damaged");
        let (mut module, mut bytes) = (None, file.to_vec());
        if file.starts_with(b"PK") {
            let mut package = Package::open(file)?;
            bytes = package.read(package.find("savedGame").ok_or_else(unsaved)?, allowance)?;
            if let Some(at) = package.find("moduledata") {
                let data = text_of(&package.read(at, allowance)?)?;
                module = parse_xml(&data).ok().and_then(|data| {
                    Some(data.descendants().find(|it| it.has_tag_name("name"))?.text()?.to_owned())
                });
            }
        }
        if let Some(digits) = bytes.strip_prefix(b"!VCSK") {
            bytes = unmasked(digits.trim_ascii_end()).ok_or_else(unsaved)?;
        }
        let commands = text_of(&bytes)?;
        if commands.contains("begin_save") {
            Ok(Self { commands, module, is_played: false })
        } else {
            Err(unsaved())
        }
    }

    /// Commands nest, but only their order matters.
    fn commands(&self) -> impl Iterator<Item = &str> {
        self.commands.split('\x1b').map(|command| command.trim_end_matches('\\'))
    }

    /// Whether it is a log, with moves after its starting position.
    pub fn has_moves(&self) -> bool {
        self.commands().any(|command| command.starts_with("LOG\t"))
    }

    fn position(&self) -> impl Iterator<Item = &str> {
        self.commands().take_while(|command| !command.starts_with("LOG\t"))
    }

    /// Each map's choice of boards.
    pub fn boards(&self) -> BTreeMap<&str, &str> {
        let named = self.position().map(|it| (it.split('\t').next().unwrap_or_default(), it));
        named.filter_map(|(name, list)| Some((name.strip_suffix("BoardPicker")?, list))).collect()
    }

    pub fn heaps(&self, reader: &mut Reader) -> Result<Vec<Heap>> {
        let (mut pieces, mut heaps) = (BTreeMap::new(), Vec::new());
        let mut held = BTreeSet::new();
        for command in self.position().filter(|command| command.starts_with("+/")) {
            let command = Fields::of(command, '/');
            let (id, kind, state) = (command.text(1), command.text(2), command.text(3));
            let (mut spot, mut deck) = (Fields::of(state, ';'), None);
            let ids = if kind == "stack" {
                spot.0.iter().skip(3).cloned().collect()
            } else if kind.starts_with("deck;") {
                let kind = Fields::of(kind, ';');
                let size = [3, 4].map(|place| kind.number(place).unwrap_or(40));
                deck = Some(Deck {
                    name: kind.text(13).to_owned(),
                    size,
                    is_face_down: spot.text(3) == "true",
                });
                split(spot.text(4), ',')
            } else {
                let piece = reader.saved(kind, state)?;
                spot = Fields::of(piece.traits("piece").next().map_or("", |it| &it.state), ';');
                pieces.insert(id.to_owned(), piece);
                vec![id.to_owned()]
            };
            let is_alone = ids == [id];
            if !is_alone {
                held.extend(ids.iter().cloned());
            }
            if heaps.len() > 10 * MOST_PIECES {
                return Err(too_many_pieces());
            }
            let at = [1, 2].map(|place| spot.number(place).unwrap_or(0));
            heaps.push((
                Heap { map: spot.text(0).to_owned(), at, pieces: Vec::new(), deck },
                ids,
                is_alone,
            ));
        }
        heaps.retain(|(heap, ids, is_alone)| {
            heap.map != "null" && !(*is_alone && held.contains(&ids[0]))
        });
        let filled = heaps.into_iter().map(|(heap, ids, _)| {
            let found = ids.iter().filter_map(|id| Some((pieces.remove(id)?, String::new(), None)));
            Heap { pieces: found.collect(), ..heap }
        });
        Ok(filled.collect())
    }
}

pub fn too_many_pieces() -> Refusal {
    Refusal::new("it is past the limit of 10,000 pieces")
}

/// In hex, a key and then each byte exclusive-ored with it.
fn unmasked(digits: &[u8]) -> Option<Vec<u8>> {
    let bytes = hex::decode(digits).ok()?;
    let (key, rest) = bytes.split_first()?;
    Some(rest.iter().map(|byte| byte ^ key).collect())
}

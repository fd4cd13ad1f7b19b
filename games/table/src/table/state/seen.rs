//! The pieces as one viewer knows them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use pbem_ruleset::Outlook;

use super::{Block, Id, Look, Piece, Sealed, Table, seal_label};
use crate::table::scenario::{Counter, CounterId, Spot, Values, values};

/// A piece or a block.
#[derive(Clone)]
pub struct Seen<'a> {
    pub id: Id,
    /// This and `counter` are `None` for a block that the viewer cannot read.
    pub piece: Option<Cow<'a, Piece>>,
    pub counter: Option<&'a Counter>,
    pub spot: Spot,
    pub height: u64,
    pub block: Option<&'a Block>,
    table: &'a Table,
}

/// How a counter looks, with all that follows a value worked out.
pub struct Showing<'a> {
    pub counter: &'a Counter,
    pub name: &'a str,
    /// One for each layer, which that has.
    pub faces: Vec<u8>,
    /// The text of each caption.
    pub captions: Vec<String>,
}

impl Showing<'_> {
    /// The names of the pictures, from the bottom up.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        let layers = self.counter.layers.iter().zip(&self.faces);
        layers.filter_map(|(layer, &face)| layer.face(face).picture.as_ref())
    }

    /// The face that flips, if there are several, and each caption that follows a value.
    pub fn state(&self) -> Vec<String> {
        let (counter, place) = (self.counter, self.counter.flips());
        let layer = &counter.layers[place];
        let face = (layer.faces.len() > 1).then(|| layer.face_name(self.faces[place]));
        let face = face.filter(|face| !layer.names && counter.name != *face && face != "blank");
        let captions = counter.captions.iter().zip(&self.captions);
        let captions = captions.filter(|(it, text)| it.follows && !text.trim().is_empty());
        face.into_iter().chain(captions.map(|(_, text)| text.trim().to_owned())).collect()
    }
}

impl Seen<'_> {
    pub fn unit(&self) -> String {
        format!("p{}", self.id)
    }

    pub fn label(&self) -> &str {
        let public = self.block.map(|it| &it.label).filter(|it| !it.is_empty());
        public.or(self.piece.as_ref().map(|it| &it.label)).map_or("", String::as_str)
    }

    pub fn counter_name(&self) -> Option<&str> {
        let (counter, piece) = self.counter.zip(self.piece.as_ref())?;
        Some(if counter.name.is_empty() { &piece.name } else { &counter.name })
    }

    /// For a marker such as one of control, whose other face is another thing.
    fn face_name(&self) -> Option<String> {
        let place = self.counter?.flips();
        let layer = self.counter?.layers.get(place).filter(|it| it.names)?;
        Some(layer.face_name(self.showing()?.faces[place]))
    }

    pub fn name(&self) -> String {
        let name = self.face_name().or_else(|| self.counter_name().map(str::to_owned));
        let name = name.unwrap_or_else(|| format!("block p{}", self.id));
        if self.label().is_empty() { name } else { format!("{name} ({})", self.label()) }
    }

    /// Its name, and what about it can change.
    pub fn title(&self) -> String {
        [vec![self.name()], self.showing().map(|it| it.state()).unwrap_or_default()]
            .concat()
            .join(", ")
    }

    pub fn showing(&self) -> Option<Showing<'_>> {
        let (counter, piece) = self.counter.zip(self.piece.as_ref())?;
        Some(Showing {
            name: self.counter_name()?,
            ..self.table.showing(counter, &piece.look.faces, &piece.values)
        })
    }

    /// Its counter's, with its own in their place.
    pub fn values(&self) -> Values {
        let own = self.piece.iter().flat_map(|it| &it.values);
        let all = self.counter.iter().flat_map(|it| &it.values).chain(own);
        all.map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    /// What a seal of it would hold now.
    pub fn sealed(&self) -> Option<Sealed> {
        let Piece { look, label, values, tag, .. } = self.piece.as_deref()?.clone();
        let at = self.is_hidden().then_some(self.spot);
        let name = sealed_name(&look, self.counter_name()?);
        let label = if self.table.revision == 1 { String::new() } else { label };
        Some(Sealed { look, at, was: None, name, label, values, tag })
    }

    pub fn facing(&self) -> i32 {
        self.piece.as_ref().map_or(0, |it| it.look.facing)
    }

    pub fn cup(&self) -> Option<&str> {
        self.piece.as_ref()?.cup.as_deref()
    }

    pub fn is_fixed(&self) -> bool {
        self.counter.is_some_and(|it| it.fixed)
    }

    pub fn stacks(&self) -> bool {
        self.counter.is_none_or(|it| !it.fixed && (!it.loose || self.block.is_some()))
    }

    /// What it has in common with the rest of its stack.
    pub fn stack(&self) -> Spot {
        if self.stacks() { self.table.stack_at(self.spot) } else { self.spot }
    }

    /// A block's is secret, and must not show in how it lies.
    pub fn level(&self) -> i16 {
        self.counter.filter(|_| self.block.is_none()).map_or(0, |it| it.level)
    }

    pub fn is_hidden(&self) -> bool {
        self.block.is_some_and(|block| block.spot.is_none())
    }
}

fn sealed_name(look: &Look, name: &str) -> String {
    const LONGEST: usize = 40;
    match look.counter {
        CounterId::Listed(_) => String::new(),
        CounterId::Defined(_) if name.is_empty() => "piece".to_owned(),
        CounterId::Defined(_) => name.chars().take(LONGEST).collect(),
    }
}

impl Sealed {
    /// A new piece from the tray.
    pub fn fresh(id: CounterId, counter: &Counter, at: Option<Spot>) -> Self {
        let look = Look { counter: id, faces: counter.first_faces(), facing: 0 };
        let (was, label, values, tag) = Default::default();
        Self { name: sealed_name(&look, &counter.name), look, at, was, label, values, tag }
    }

    pub fn into_piece(self, spot: Spot) -> Piece {
        let Self { look, name, label, values, tag, .. } = self;
        Piece { name, label, values, tag, ..Piece::new(look, spot) }
    }
}

impl Table {
    /// What everyone knows.
    pub fn public() -> &'static Outlook {
        static PUBLIC: LazyLock<Outlook> = LazyLock::new(Outlook::default);
        &PUBLIC
    }

    /// A seal's faces were never checked against a definition, so any that it lacks are its first.
    pub fn showing<'a>(&self, counter: &'a Counter, faces: &[u8], own: &Values) -> Showing<'a> {
        let value = |name: &str| {
            own.get(name)
                .or(counter.values.get(name))
                .map_or_else(|| self.value(name), String::as_str)
        };
        let faces = counter.layers.iter().enumerate().map(|(place, layer)| {
            let last = layer.faces.len() as i64;
            let followed = layer.follows.as_ref().map(|name| {
                let steps = value(name)
                    .trim()
                    .parse::<i32>()
                    .map(|it| i64::from(it) - i64::from(layer.first));
                (steps.unwrap_or(0) + 1).clamp(1, last) as u8
            });
            let kept = faces.get(place).copied().filter(|&face| (1..=last).contains(&face.into()));
            followed.or(kept).unwrap_or(layer.start)
        });
        let captions = counter.captions.iter().map(|it| match it.follows {
            true => values::filled(&it.text, value),
            false => it.text.clone(),
        });
        Showing {
            counter,
            name: &counter.name,
            faces: faces.collect(),
            captions: captions.collect(),
        }
    }

    pub fn stack_at(&self, spot: Spot) -> Spot {
        let [x, y] = self.scenario.map(spot).stack_point(spot.point(), self.layout().unit);
        Spot(spot.0, x, y)
    }

    pub fn seen<'a>(&'a self, id: Id, outlook: &'a Outlook) -> Option<Seen<'a>> {
        let (piece, spot, height, block) = match self.now.pieces.get(&id) {
            Some(piece) => (Some(Cow::Borrowed(&**piece)), piece.spot, piece.height, None),
            None => {
                let block = self.now.blocks.get(&id).filter(|block| !block.is_removed)?;
                let secret = outlook.secrets.get(&seal_label(id, block.seals));
                let sealed = secret.and_then(|secret| self.read_sealed(&secret.value).ok());
                let spot = block.spot.or(sealed.as_ref().and_then(|it| it.at))?;
                (sealed.map(|it| Cow::Owned(it.into_piece(spot))), spot, block.height, Some(block))
            }
        };
        let counter = piece
            .as_ref()
            .map(|it| self.counter(it.look.counter, outlook).unwrap_or(Counter::unknown()));
        Some(Seen { id, piece, counter, spot, height, block, table: self })
    }

    /// Those on the maps, from the bottom up.
    pub fn all_seen<'a>(&'a self, outlook: &'a Outlook) -> Vec<Seen<'a>> {
        let mut seen = self.everywhere(outlook);
        seen.retain(|it| it.cup().is_none());
        seen
    }

    /// The same, with those in cups.
    pub fn everywhere<'a>(&'a self, outlook: &'a Outlook) -> Vec<Seen<'a>> {
        let ids = self.now.pieces.keys().chain(self.now.blocks.keys());
        let mut seen: Vec<_> = ids.filter_map(|&id| self.seen(id, outlook)).collect();
        seen.sort_by_key(|it| (it.level(), it.height));
        seen
    }

    /// Each cup that a die can draw from, and how many pieces it has.
    pub fn cups(&self) -> BTreeMap<&str, usize> {
        let mut cups = BTreeMap::new();
        for cup in
            self.now.pieces.values().filter(|it| !it.is_tied).filter_map(|it| it.cup.as_deref())
        {
            *cups.entry(cup).or_default() += 1;
        }
        cups
    }

    /// The pieces that a die can draw from a cup, by number.
    pub fn in_cup(&self, cup: &str) -> Vec<Id> {
        let is_in = |piece: &Piece| piece.cup.as_deref() == Some(cup) && !piece.is_tied;
        self.now.pieces.iter().filter(|(_, piece)| is_in(piece)).map(|(&id, _)| id).collect()
    }
}

//! Every kind of piece that a module has: in its slots, in its commands, and in its saved games.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use pbem_ruleset::hash;

use super::effects::{Effect, Placing};
use super::kind::Kind;
use super::traits::{Nature, Trait, id_of};
use crate::files::sequence::{Fields, unnest};
use crate::files::xml::{Element, short};
use crate::{Refusal, Result};

pub const MOST_PIECES: usize = 10_000;
const DEEPEST_PROTOTYPE: usize = 50;
const MOST_TRAITS: usize = 5000;
const MOST_TRAITS_IN_ALL: usize = 5_000_000;

/// Each trait's type and state, from the outermost in.
pub type Spelt = Vec<(String, String)>;

pub struct Slot {
    /// What a counter's `slot` has: VASSAL's own number for it, if that is to be had.
    pub id: String,
    text: String,
    pub title: String,
    pub size: Option<[i32; 2]>,
    pub origin: Origin,
    traits: Vec<Arc<Trait>>,
    kind: OnceLock<Arc<Kind>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    PieceSlot,
    CardSlot,
    /// A command has the whole of it.
    Command,
    /// Only a saved game has it.
    Stray,
}

#[derive(Default)]
pub struct Library {
    prototypes: BTreeMap<String, Vec<Arc<Trait>>>,
    pub slots: Vec<Slot>,
    by_id: HashMap<String, usize>,
    by_likeness: OnceLock<HashMap<String, Vec<usize>>>,
    pub strays: BTreeSet<Spelt>,
    globals: HashSet<String>,
    spent: usize,
    pub has_loop: bool,
}

pub fn is_slot(element: &&Element) -> bool {
    matches!(element.class(), "PieceSlot" | "CardSlot")
}

pub fn too_many_pieces() -> Refusal {
    Refusal::new("it is past the limit of 10,000 pieces")
}

/// Comments are left out.
pub fn spelt(kind: &str, state: &str) -> Spelt {
    let states = unnest(state).into_iter().chain(std::iter::repeat(String::new()));
    unnest(kind).into_iter().zip(states).filter(|it| !matches!(id_of(&it.0), "" | "cmt")).collect()
}

fn read(spelt: &Spelt) -> Vec<Arc<Trait>> {
    spelt.iter().map(|(text, start)| Arc::new(Trait::read(text, start))).collect()
}

fn defined(text: &str) -> Vec<Arc<Trait>> {
    let command = Fields::of(text, '/');
    read(&spelt(command.text(2), command.text(3)))
}

/// What two pieces of one kind have in common, whichever VASSAL wrote them.
fn likeness<'t>(traits: impl Iterator<Item = (&'t str, &'t str)>) -> String {
    let telling = |(text, state): (&str, &str)| {
        let field = |place| Fields::of(text, ';').text(place).to_owned();
        match id_of(text) {
            "piece" => field(3) + &field(4),
            "emb2" => field(16),
            "PROP" | "basicName" | "calcProp" => field(1),
            "mark" => format!("{text}{state}"),
            "label" if field(1).is_empty() => state.trim().to_owned(),
            id => id.to_owned(),
        }
    };
    hash(&traits.map(telling).collect::<Vec<_>>().join("\t")).to_string()
}

/// The state that a stray's trait starts with. It has nothing of one game's, or of a player's.
fn first_state(text: &str, state: &str) -> String {
    let is_kept = id_of(text) == "mark" || text.starts_with("label;;");
    if is_kept { state.to_owned() } else { String::new() }
}

impl Library {
    pub fn read(
        root: &Element,
        strays: &BTreeSet<Spelt>,
        globals: HashSet<String>,
    ) -> Result<Self> {
        let mut library = Self { globals, ..Self::default() };
        for prototype in root.within("PrototypeDefinition") {
            let mut traits = defined(&prototype.text);
            traits.retain(|it| it.id() != "piece");
            library.prototypes.insert(prototype.word("name").to_owned(), traits);
        }
        for slot in root.descendants().filter(is_slot) {
            let origin =
                if slot.class() == "CardSlot" { Origin::CardSlot } else { Origin::PieceSlot };
            if let Some(added) = library.add(slot.word("gpid"), &slot.text, origin)? {
                let size = ["width", "height"].map(|name| slot.number(name).unwrap_or(0));
                added.size = Some(size).filter(|size| size[0] > 4 && size[1] > 4);
                added.title = slot.word("entryName").to_owned();
            }
        }
        library.add_markers(0)?;
        strays.iter().try_for_each(|stray| library.add_stray(stray.clone()).map(drop))?;
        Ok(library)
    }

    /// Those of the slots from `first` on, and theirs in turn.
    fn add_markers(&mut self, mut first: usize) -> Result<()> {
        let mut seen = HashSet::new();
        while let Some(slot) = self.slots.get(first) {
            let origin = if slot.origin == Origin::Stray { Origin::Stray } else { Origin::Command };
            let placing =
                slot.traits.iter().filter(|it| matches!(it.id(), "placemark" | "replace"));
            let placing =
                Vec::from_iter(placing.filter(|it| seen.insert(Arc::as_ptr(it))).cloned());
            for it in placing {
                if let Some(Effect::Place(placing)) = it.actions.first().map(|it| &it.effect)
                    && placing.marker.starts_with("+/")
                {
                    self.add(&placing.gpid, &placing.marker, origin)?;
                }
            }
            first += 1;
        }
        Ok(())
    }

    /// `None` if it is there already.
    fn add(&mut self, gpid: &str, text: &str, origin: Origin) -> Result<Option<&mut Slot>> {
        if self.find(gpid, text).is_some() {
            return Ok(None);
        }
        let is_free = !gpid.is_empty() && short(gpid) == gpid && !self.by_id.contains_key(gpid);
        let id = if is_free { gpid.to_owned() } else { Self::id_for(text) };
        self.push(id, text.to_owned(), &defined(text), origin).map(Some)
    }

    fn id_for(text: &str) -> String {
        format!("#{:.12}", hash(text))
    }

    fn push(
        &mut self,
        id: String,
        text: String,
        traits: &[Arc<Trait>],
        origin: Origin,
    ) -> Result<&mut Slot> {
        if self.slots.len() >= 2 * MOST_PIECES {
            return Err(Refusal::new("it is past the limit of 20,000 kinds of piece"));
        }
        let (traits, place) = (self.expanded(traits)?, self.slots.len());
        self.by_id.insert(id.clone(), place);
        let (title, size, kind) = Default::default();
        self.slots.push(Slot { id, text, title, size, origin, traits, kind });
        Ok(&mut self.slots[place])
    }

    fn add_stray(&mut self, stray: Spelt) -> Result<usize> {
        let id = Self::id_for(&serde_json::json!(stray).to_string());
        if let Some(&known) = self.by_id.get(&id) {
            return Ok(known);
        }
        let place = self.slots.len();
        self.push(id, String::new(), &read(&stray), Origin::Stray)?;
        self.strays.insert(stray);
        self.add_markers(place).map(|()| place)
    }

    fn find(&self, gpid: &str, text: &str) -> Option<usize> {
        let numbered = self.by_id.get(gpid).filter(|&&place| self.slots[place].text == text);
        numbered.or_else(|| self.by_id.get(&Self::id_for(text))).copied()
    }

    pub fn slot(&self, id: &str) -> Option<&Slot> {
        self.by_id.get(id).map(|&place| &self.slots[place])
    }

    pub fn kind_in(&self, slot: &Slot) -> Arc<Kind> {
        slot.kind
            .get_or_init(|| Kind::new(&slot.id, slot.traits.clone(), &self.globals).into())
            .clone()
    }

    pub fn kind(&self, id: &str) -> Option<Arc<Kind>> {
        self.slot(id).map(|slot| self.kind_in(slot))
    }

    pub fn kind_of(&self, slot: &Element) -> Option<Arc<Kind>> {
        self.find(slot.word("gpid"), &slot.text).map(|place| self.kind_in(&self.slots[place]))
    }

    pub fn marker(&self, placing: &Placing, root: &Element) -> Option<Arc<Kind>> {
        match self.find(&placing.gpid, &placing.marker) {
            Some(place) => Some(self.kind_in(&self.slots[place])),
            None => self.kind_of(root.at(&placing.marker)?),
        }
    }

    /// The kind of a saved piece, and a state for each of that kind's traits. It is a slot's if it
    /// is like that, and otherwise a new one.
    pub fn recognise(&mut self, mut saved: Spelt) -> Result<(Arc<Kind>, Vec<String>)> {
        if saved.len() > MOST_TRAITS || saved.iter().any(|it| id_of(&it.0) == "prototype") {
            let traits = self.expanded(&read(&saved))?;
            saved = traits.iter().map(|it| (it.text.clone(), it.start.clone())).collect();
        }
        let by_likeness = self.by_likeness.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for (place, slot) in
                self.slots.iter().enumerate().filter(|it| it.1.origin != Origin::Stray)
            {
                let traits = slot.traits.iter().map(|it| (&*it.text, &*it.start));
                all.entry(likeness(traits)).or_default().push(place);
            }
            all
        });
        let basic = Fields::of(saved.last().map_or("", |it| &it.1), ';');
        let alike = by_likeness.get(&likeness(saved.iter().map(|it| (&*it.0, &*it.1))));
        let alike =
            alike.into_iter().flatten().filter(|&&it| self.slots[it].traits.len() == saved.len());
        let place = match alike.min_by_key(|&&place| self.slots[place].id != basic.text(3)) {
            Some(&place) => place,
            None => {
                let stray =
                    saved.iter().map(|(text, state)| (text.clone(), first_state(text, state)));
                self.add_stray(stray.collect())?
            }
        };
        Ok((self.kind_in(&self.slots[place]), saved.into_iter().map(|it| it.1).collect()))
    }

    fn expanded(&mut self, traits: &[Arc<Trait>]) -> Result<Vec<Arc<Trait>>> {
        let (mut whole, start) = (Vec::new(), self.spent);
        let mut open = vec![("", traits.iter())];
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
            let Nature::Prototype(name) = &next.nature else {
                whole.push(next.clone());
                continue;
            };
            if open.len() > DEEPEST_PROTOTYPE || open[1..].iter().any(|it| it.0 == name) {
                self.has_loop = true;
            } else if let Some(prototype) = self.prototypes.get(name) {
                open.push((name, prototype.iter()));
            }
        }
        Ok(whole)
    }
}

//! A kind of piece: its traits, and where the table keeps the state of each.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use pbem_table::table::stage::Thing;
use pbem_table::table::values::LONGEST;

use super::Key;
use super::attachment::Attachment;
use super::effects::{Action, Effect};
use super::layer::Layer;
use super::traits::{Label, Nature, Trait};
use crate::files::sequence::{Fields, split};
use crate::files::xml::{plain, short};

const MOST_LAYERS: usize = 32;
const MOST_CAPTIONS: usize = 20;

/// Traits go by their places, from the outermost in.
pub struct Kind {
    pub slot: String,
    pub traits: Vec<Arc<Trait>>,
    /// The trait that gives each property. The outermost does.
    pub properties: HashMap<String, usize>,
    /// Its counter's layers and captions, from the bottom up.
    pub layers: Vec<(usize, Driven)>,
    pub captions: Vec<(usize, Driven)>,
    attachments: Vec<usize>,
    /// The trait whose text is the piece's own label.
    label: Option<usize>,
    /// Of one that stands in for a card that cannot be read, what only some such cards have.
    pub unsure: Option<(HashSet<String>, HashSet<Key>)>,
    listeners: OnceLock<HashMap<Key, Vec<(usize, usize)>>>,
}

/// What decides how a layer or a caption looks.
#[derive(PartialEq, Eq)]
pub enum Driven {
    /// A layer's own keys. A caption never changes.
    Itself,
    /// The table, which needs no module for it: a layer's value, or a caption's text with its values.
    Values(String),
    /// An expression, which is worked out as the scenario is made.
    Script,
}

fn property_names(it: &Trait) -> Vec<String> {
    let ending =
        |name: &str, ends: &[&str]| ends.iter().map(|end| format!("{name}_{end}")).collect();
    let just = |names: &[&str]| names.iter().map(|&it| it.to_owned()).collect();
    match &it.nature {
        Nature::Basic { .. } | Nature::Named(_) => just(&["BasicName", "LocalizedBasicName"]),
        Nature::Layer(layer) => ending(&layer.name, &["Level", "Name", "Image", "Active"]),
        Nature::Rotator { name, .. } => ending(name, &["Facing", "Degrees"]),
        Nature::Mask { .. } => just(&["ObscuredToOthers", "Obscured"]),
        Nature::Invisible { .. } => just(&["InvisibleToOthers", "Invisible"]),
        Nature::Label(label) if !label.property.is_empty() => just(&[&label.property]),
        Nature::Constants(pairs) => pairs.iter().map(|it| it.0.clone()).collect(),
        Nature::Variable(name) | Nature::Calculated(name, _) | Nature::Index(name) => just(&[name]),
        Nature::Sheet(names) => names.clone(),
        Nature::MovedMark => just(&["Moved"]),
        Nature::Owners(_) => just(&["Restricted"]),
        Nature::Mat(_) => just(&["MatName", "MatID", "MatNumCargo"]),
        Nature::Cargo => just(&["IsCargo"]),
        Nature::Attachment(it) => {
            just(&["AttachName", "AttachCount", &format!("{}_AttachCount", it.name)])
        }
        _ => Vec::new(),
    }
}

fn keys_of(action: &Action) -> impl Iterator<Item = &Key> {
    action.key.iter().chain(&action.watches)
}

impl Kind {
    /// `globals` has the properties that are the same wherever a piece is.
    pub fn new(slot: &str, traits: Vec<Arc<Trait>>, globals: &HashSet<String>) -> Self {
        let mut properties = HashMap::new();
        for (place, it) in traits.iter().enumerate().rev() {
            properties.extend(property_names(it).into_iter().map(|name| (name, place)));
        }
        let (layers, captions, attachments, label, unsure, listeners) = Default::default();
        let mut kind = Self {
            slot: slot.to_owned(),
            traits,
            properties,
            layers,
            captions,
            attachments,
            label,
            unsure,
            listeners,
        };
        for place in (0..kind.traits.len()).rev() {
            let it = kind.traits[place].clone();
            match &it.nature {
                Nature::Basic { picture, .. } if !picture.trim().is_empty() => {
                    kind.layers.push((place, Driven::Itself))
                }
                Nature::Layer(layer) if layer.levels.iter().any(|it| !it.0.trim().is_empty()) => {
                    kind.layers.push((place, kind.driver_of_layer(place, layer, globals)))
                }
                Nature::Attachment(_) => kind.attachments.insert(0, place),
                Nature::Label(label) => {
                    let can_change = it.actions.iter().any(|it| it.key.is_some());
                    if can_change
                        && label.first.raw.is_empty()
                        && kind.label.is_none()
                        && !kind.never_moves()
                    {
                        kind.label = Some(place);
                    } else if can_change {
                        kind.captions.push((place, Driven::Script));
                    } else if !label.first.raw.is_empty() {
                        kind.captions.push((place, kind.driver_of_label(label, globals)));
                    }
                }
                _ => {}
            }
        }
        kind.layers.truncate(MOST_LAYERS);
        kind.captions.truncate(MOST_CAPTIONS);
        kind
    }

    /// What all these kinds have in common.
    pub fn common_to(kinds: &[Arc<Self>]) -> Self {
        let mut counts = HashMap::<_, usize>::new();
        for kind in kinds {
            let own: HashSet<_> = kind.traits.iter().map(|it| (&it.text, &it.start)).collect();
            own.into_iter().for_each(|it| *counts.entry(it).or_default() += 1);
        }
        let is_common = |it: &&Arc<Trait>| counts[&(&it.text, &it.start)] == kinds.len();
        let (mut names, mut keys) = (HashSet::from(["PieceName".to_owned()]), HashSet::new());
        for rare in kinds.iter().flat_map(|kind| &kind.traits).filter(|it| !is_common(it)) {
            names.extend(property_names(rare));
            keys.extend(rare.actions.iter().flat_map(keys_of).cloned());
        }
        let traits = kinds.iter().take(1).flat_map(|kind| &kind.traits).filter(is_common).cloned();
        Self { unsure: Some((names, keys)), ..Self::new("", traits.collect(), &HashSet::new()) }
    }

    fn is_a_value(&self, name: &str, globals: &HashSet<String>) -> bool {
        match self.properties.get(name) {
            Some(&place) => self.value_name(place) == name,
            None => globals.contains(name),
        }
    }

    fn driver_of_layer(&self, place: usize, layer: &Layer, globals: &HashSet<String>) -> Driven {
        let Some((source, _)) = &layer.follows else { return Driven::Itself };
        let name = source.only_name().filter(|name| self.is_a_value(name, globals));
        let name = name.filter(|_| !self.has_a_blank_face(place));
        name.map_or(Driven::Script, |name| Driven::Values(name.to_owned()))
    }

    fn driver_of_label(&self, label: &Label, globals: &HashSet<String>) -> Driven {
        if label.first.is_constant() {
            return Driven::Itself;
        }
        let part = |(at, part): (usize, &str)| match at % 2 {
            _ if part.contains(['{', '}']) => None,
            0 => Some(part.to_owned()),
            _ => self.is_a_value(part, globals).then(|| format!("{{{part}}}")),
        };
        let text: Option<String> = label.first.raw.split('$').enumerate().map(part).collect();
        let text = text.map(|it| plain(&it)).filter(|it| it.chars().count() < 100);
        text.map_or(Driven::Script, Driven::Values)
    }

    pub fn natures(&self) -> impl Iterator<Item = &Nature> {
        self.traits.iter().map(|it| &it.nature)
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.traits.iter().flat_map(|it| &it.actions).filter(|it| keys_of(it).next().is_some())
    }

    /// Each action that answers a key, with its trait's place, from the outermost in.
    pub fn listeners(&self, key: &Key) -> impl Iterator<Item = (usize, &Action)> {
        let all = self.listeners.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for (place, it) in self.traits.iter().enumerate() {
                for (number, action) in it.actions.iter().enumerate() {
                    for key in keys_of(action).filter(|_| !matches!(action.effect, Effect::Click)) {
                        // A report that has a key in both its lists speaks once.
                        let listed = all.entry(key.clone()).or_default();
                        let is_again = listed.last().is_some_and(|&(last, other)| {
                            last == place && (other == number || it.id() == "report")
                        });
                        listed.extend((!is_again).then_some((place, number)));
                    }
                }
            }
            all
        });
        let listed = all.get(key).into_iter().flatten();
        listed.map(|&(place, number)| (place, &self.traits[place].actions[number]))
    }

    pub fn may_answer(&self, key: &Key) -> bool {
        self.listeners(key).next().is_some()
            || self.unsure.as_ref().is_some_and(|it| it.1.contains(key))
    }

    pub fn can_be_sent_back(&self) -> bool {
        self.actions().any(|it| matches!(it.effect, Effect::SendBack))
    }

    pub fn name(&self) -> &str {
        let mut names = self.natures().filter_map(|it| match it {
            Nature::Named(name) | Nature::Basic { name, .. } => Some(name.trim()),
            _ => None,
        });
        names.next().unwrap_or_default()
    }

    pub fn back(&self) -> Option<&str> {
        self.natures()
            .find_map(|it| if let Nature::Mask { back, .. } = it { Some(&**back) } else { None })
    }

    pub fn never_moves(&self) -> bool {
        self.natures().any(|it| matches!(it, Nature::Still { never_moves: true, .. }))
    }

    pub fn ignores_grid(&self) -> bool {
        self.natures().any(|it| matches!(it, Nature::Still { ignores_grid: true, .. }))
    }

    pub fn stacks(&self) -> bool {
        let said = self.natures().find_map(|it| match it {
            Nature::Still { stacks, .. } => Some(*stacks),
            Nature::Mat(_) => Some(false),
            _ => None,
        });
        said.unwrap_or(true)
    }

    /// The value that holds a trait's state. Only a property that the module names is shown to players.
    pub fn value_name(&self, place: usize) -> String {
        match &self.traits[place].nature {
            Nature::Variable(name)
                if self.properties.get(name) == Some(&place) && (1..=120).contains(&name.len()) =>
            {
                name.clone()
            }
            _ => format!("~{} {place}", self.traits[place].id()),
        }
    }

    /// For a trait whose state is a text.
    pub fn state<'t>(&'t self, thing: &'t Thing, place: usize) -> &'t str {
        if self.label == Some(place) {
            return &thing.label;
        }
        let name = self.value_name(place);
        let kept = thing.values.get(&name).filter(|it| !it.is_empty() || !name.starts_with('~'));
        match kept.map(String::as_str) {
            Some(" ") if name.starts_with('~') => "",
            kept => kept.unwrap_or(&self.traits[place].start),
        }
    }

    /// An inner value is empty while the trait is as it started, and a space stands for no text.
    pub fn set_state(&self, thing: &mut Thing, place: usize, state: &str) {
        if self.label == Some(place) {
            return thing.label = short(state);
        }
        let name = self.value_name(place);
        match state {
            _ if name.starts_with('~') && state == self.traits[place].start => {
                _ = thing.values.remove(&name)
            }
            "" if name.starts_with('~') => _ = thing.values.insert(name, " ".to_owned()),
            _ => _ = thing.values.insert(name, state.chars().take(LONGEST).collect()),
        }
    }

    pub fn layer(&self, place: usize) -> Option<&Layer> {
        if let Nature::Layer(layer) = &self.traits[place].nature { Some(layer) } else { None }
    }

    pub fn attachment(&self, place: usize) -> Option<&Attachment> {
        if let Nature::Attachment(it) = &self.traits[place].nature { Some(it) } else { None }
    }

    pub fn attachments(&self) -> impl Iterator<Item = (usize, &Attachment)> {
        self.attachments.iter().filter_map(|&place| Some((place, self.attachment(place)?)))
    }

    pub fn attachments_called(&self, name: &str) -> impl Iterator<Item = (usize, &Attachment)> {
        self.attachments().filter(move |it| it.1.name == name)
    }

    /// Those that a trait can show, by level.
    pub fn pictures(&self, place: usize) -> Vec<&str> {
        match &self.traits[place].nature {
            Nature::Basic { picture, .. } => vec![picture],
            Nature::Layer(layer) => layer.levels.iter().map(|it| &*it.0).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether its counter's layer has a first face for when it is off.
    pub fn has_a_blank_face(&self, place: usize) -> bool {
        self.layer(place).is_some_and(|layer| {
            layer.can_be_off
                || layer.only_if.is_some()
                || layer.level_in(&self.traits[place].start) < 0
        })
    }

    /// The face that shows a level.
    pub fn face_for(&self, place: usize, level: i32) -> u8 {
        (level.max(0) + i32::from(self.has_a_blank_face(place))).max(1) as u8
    }

    fn face_kept(&self, place: usize) -> Option<usize> {
        self.layers.iter().position(|it| *it == (place, Driven::Itself))
    }

    /// Of a layer that follows a property, this tells only whether it is on.
    pub fn level(&self, thing: &Thing, place: usize) -> i32 {
        let Some(layer) = self.layer(place) else { return 1 };
        let kept = layer.level_in(self.state(thing, place));
        match self.face_kept(place).and_then(|at| thing.faces.get(at)) {
            Some(&face) => match i32::from(face) - i32::from(self.has_a_blank_face(place)) {
                ..=0 => -kept.abs(),
                level => level.min(layer.levels.len() as i32),
            },
            None => kept,
        }
    }

    pub fn set_level(&self, thing: &mut Thing, place: usize, level: i32) {
        let (Some(layer), start) = (self.layer(place), &self.traits[place].start) else { return };
        let (level, first) = (layer.level_in(&level.to_string()), layer.level_in(start));
        let face = self.face_kept(place).and_then(|at| thing.faces.get_mut(at));
        let is_told = face.map(|face| *face = self.face_for(place, level)).is_some();
        let is_usual = level == first || is_told && (level > 0 || level.abs() == first.abs());
        self.set_state(thing, place, &if is_usual { start.clone() } else { level.to_string() });
    }

    pub fn rotators(&self) -> impl Iterator<Item = (usize, i32)> {
        self.natures().enumerate().filter_map(|(place, it)| match it {
            Nature::Rotator { facings, .. } => Some((place, *facings)),
            _ => None,
        })
    }

    /// In degrees, clockwise. The piece's facing is the sum of them all, so the first needs no value.
    pub fn angle(&self, thing: &Thing, place: usize) -> i32 {
        let kept =
            |place| thing.values.get(&self.value_name(place)).and_then(|it| it.parse::<i16>().ok());
        let mut places = self.rotators().map(|it| it.0);
        let angle = match places.next() == Some(place) {
            true => thing.facing - places.filter_map(kept).map(i32::from).sum::<i32>(),
            false => kept(place).map_or(0, i32::from),
        };
        angle.rem_euclid(360)
    }

    pub fn set_angle(&self, thing: &mut Thing, place: usize, degrees: i32) {
        let degrees = degrees.rem_euclid(360);
        thing.facing = (thing.facing + degrees - self.angle(thing, place)).rem_euclid(360);
        if self.rotators().next().is_some_and(|first| first.0 != place) {
            let kept = if degrees == 0 { String::new() } else { degrees.to_string() };
            thing.values.insert(self.value_name(place), kept);
        }
    }

    /// Gives a trait a state as VASSAL saves it. No mask's or owner's is taken, for those are passwords.
    pub fn restore(&self, thing: &mut Thing, place: usize, state: &str) {
        match &self.traits[place].nature {
            Nature::Layer(layer) => self.set_level(thing, place, layer.level_in(state)),
            Nature::Rotator { facings, .. } => {
                let saved = crate::files::sequence::number(state).unwrap_or(0);
                self.set_angle(
                    thing,
                    place,
                    if *facings == 1 { -saved } else { saved * 360 / facings },
                )
            }
            Nature::Label(_) if state.trim() == self.traits[place].start.trim() => {}
            Nature::Label(_) if self.label == Some(place) => thing.label = plain(state),
            Nature::Variable(_) | Nature::Label(_) => self.set_state(thing, place, state),
            Nature::Sheet(names) => {
                let fields = names.iter().zip(split(state, '~')).filter(|it| !it.0.is_empty());
                thing
                    .values
                    .extend(fields.map(|(name, value)| {
                        (name.clone(), value.chars().take(LONGEST).collect())
                    }));
            }
            Nature::Plain if self.traits[place].id() == "sendto" => {
                let sent = Fields::of(state, ';');
                if let (Some(x), Some(y)) = (sent.number(1), sent.number(2))
                    && self.can_be_sent_back()
                {
                    thing
                        .values
                        .insert(SENT_FROM.into(), short(&format!("{x},{y} {}", sent.text(0))));
                }
            }
            Nature::MovedMark if state == "true" => {
                _ = thing.values.insert(MOVED.into(), state.into())
            }
            _ => {}
        }
    }

    /// A new piece, before any look that a script decides is worked out.
    pub fn fresh(&self) -> Thing {
        let faces = vec![1; self.layers.len().max(1)];
        let mut thing = Thing { slot: self.slot.clone(), faces, ..Thing::default() };
        (0..self.traits.len())
            .for_each(|place| self.restore(&mut thing, place, &self.traits[place].start));
        thing
    }
}

/// The inner values that belong to no one trait.
pub const MOVED: &str = "~moved";
/// For where a thing's cover does not say: in a hand, or while it is hidden.
pub const MASKED: &str = "~masked";
pub const CAME_FROM: &str = "~from";
pub const SENT_FROM: &str = "~sent from";

/// The value that has a caption's text, where a script decides that.
pub fn caption_value(place: usize) -> String {
    format!("~caption {place}")
}

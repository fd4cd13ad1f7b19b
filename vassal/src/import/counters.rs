//! A kind of piece, as one of the table's counters.

use pbem_table::table::Scenario;
use pbem_table::table::stage::{Stage, Thing};
use serde_json::{Value, json};

use super::scenario::tidy;
use crate::files::gallery::Gallery;
use crate::files::xml::{colour, plain, short};
use crate::module::kind::{Driven, Kind, caption_value};
use crate::module::layer::Layer;
use crate::module::traits::Nature;
use crate::module::{Module, side_name};
use crate::world::World;

const MOST_VALUES: usize = 250;

/// One of a counter's layers.
struct Drawn<'k> {
    /// Each face's picture and name.
    faces: Vec<(&'k str, String)>,
    shown: usize,
    place: usize,
    driven: &'k Driven,
}

impl<'k> Drawn<'k> {
    fn new(kind: &'k Kind, (place, driven): &'k (usize, Driven), face: u8) -> Self {
        let name = |level: usize| {
            kind.layer(*place).map(|it| plain(&it.levels[level].1.replace('+', " ")))
        };
        let faces = kind
            .pictures(*place)
            .into_iter()
            .enumerate()
            .map(|(level, it)| (it, name(level).unwrap_or_default()));
        let faces = kind.has_a_blank_face(*place).then(Default::default).into_iter().chain(faces);
        Self { faces: faces.collect(), shown: usize::from(face) - 1, place: *place, driven }
    }

    fn size(&self, kind: &Kind, gallery: &Gallery) -> Option<[i32; 2]> {
        let mut faces = self.faces.get(self.shown).into_iter().chain(&self.faces);
        let size = faces.find_map(|(picture, _)| gallery.size(picture).filter(|it| it[0] > 4))?;
        let percent = kind.layer(self.place).and_then(|it| it.percent).unwrap_or(100);
        Some(size.map(|length| (length * percent / 100).clamp(1, 30_000)))
    }

    /// Whether a player changes it, on this piece alone.
    fn is_by_hand(&self, kind: &Kind) -> bool {
        self.faces.len() > 1
            && match self.driven {
                Driven::Itself => true,
                Driven::Values(name) => kind.properties.contains_key(name),
                Driven::Script => false,
            }
    }

    fn json(&self, kind: &Kind, gallery: &Gallery, basic: &str) -> Value {
        let (layer, face) = (
            kind.layer(self.place),
            |(picture, name): &(&str, String)| json!({"picture": gallery.known(picture), "name": name}),
        );
        let follows = if let Driven::Values(name) = self.driven { Some(name) } else { None };
        json!({
            "name": layer.filter(|_| self.faces.len() > 1).map(|it| &it.title),
            "faces": self.faces.iter().map(face).collect::<Value>(),
            "start": Some(self.shown + 1).filter(|&it| it > 1),
            "offset": layer.map(|it| it.offset).filter(|&it| it != [0, 0]),
            "percent": layer.and_then(|it| it.percent),
            "follows": follows,
            "first": follows.and(layer).and_then(|it| Some(it.follows.as_ref()?.1)).filter(|&it| it != 1),
            "names": layer.is_some_and(|it| is_naming(it, basic)) && !kind.has_a_blank_face(self.place),
            "scripted": *self.driven == Driven::Script,
        })
    }
}

/// VASSAL adds a level's name that has a `+` to the piece's, and puts any other in its place. Here that
/// is done only where it loses nothing: "8th Army, reduced" says more than "reduced".
fn is_naming(layer: &Layer, basic: &str) -> bool {
    let names = Vec::from_iter(layer.levels.iter().map(|it| &it.1));
    names.len() > 1
        && names.iter().all(|it| !plain(it).is_empty() && !it.contains('+'))
        && (basic.is_empty() || names.iter().any(|it| *it == basic))
}

/// The counter of a kind, which starts as a new piece of it does.
pub fn counter(module: &Module, kind: &Kind) -> Value {
    let nowhere = Scenario::default();
    let mut world =
        World::new(module, Stage::new(&nowhere, vec![kind.fresh()], Default::default()));
    world.settle(&[0]);
    let (thing, gallery, slot) =
        (&world.stage.things[0], &module.source.gallery, module.library.slot(&kind.slot));
    let layers = Vec::from_iter(
        kind.layers.iter().zip(&thing.faces).map(|(it, &face)| Drawn::new(kind, it, face)),
    );

    let is_bare = |it: &Drawn| gallery.shows_nothing(it.faces[it.shown].0);
    let area = |it: &Drawn| it.size(kind, gallery).map_or(0, |[width, height]| width * height);
    let largest = layers.iter().filter(|it| !is_bare(it)).map(area).max().unwrap_or(0);
    let is_large = |at: usize| area(&layers[at]) >= largest / 3;
    let is_flip = |at: usize| kind.layer(layers[at].place).is_some_and(|it| it.is_flip);
    let turning = (0..layers.len())
        .filter(|&at| layers[at].is_by_hand(kind) && (is_large(at) || is_flip(at)));
    let flips = turning.min_by_key(|&at| (!is_flip(at), !is_large(at), is_bare(&layers[at])));
    let is_offset = |at: usize| kind.layer(layers[at].place).is_some_and(|it| it.offset != [0, 0]);
    let body = (0..layers.len()).filter(|&at| is_large(at) && !is_bare(&layers[at]));
    let body = body.min_by_key(|&at| (is_offset(at), Some(at) != flips));
    let size = layers.get(body.unwrap_or(0)).and_then(|it| it.size(kind, gallery));
    let size = size.or(slot.and_then(|it| it.size)).unwrap_or([60, 60]);

    let shown = body.map(|at| &layers[at].faces[layers[at].shown]);
    let stem = shown.map_or("", |(picture, _)| picture.split('.').next().unwrap_or_default());
    let [basic, whole] =
        ["BasicName", "PieceName"].map(|it| world.property(0, it).unwrap_or_default());
    // A name such as "(1)" is only what a layer adds to one that is missing.
    let whole =
        Some(plain(&whole)).filter(|it| it.starts_with(char::is_alphanumeric)).unwrap_or_default();
    let names = [
        &*basic,
        &whole,
        shown.map_or("", |it| &it.1),
        slot.map_or("", |it| &it.title),
        stem,
        "Counter",
    ];
    let never_shows = kind.captions.is_empty()
        && layers.iter().flat_map(|it| &it.faces).all(|it| gallery.shows_nothing(it.0));
    let is_fixed = kind.never_moves() || never_shows && !kind.stacks();
    let levels = module.windows.iter().find_map(|it| it.levels.as_ref());
    let level = levels.and_then(|(property, order)| {
        let own = world.property(0, property)?;
        Some(
            order.iter().position(|it| *it == own)?.min(1000) as i32 - order.len().min(1000) as i32,
        )
    });
    let mut counter = json!({
        "name": names.iter().map(|name| plain(name)).find(|name| !name.is_empty()),
        "size": size,
        "layers": layers.iter().map(|it| it.json(kind, gallery, &basic)).collect::<Value>(),
        "body": body.filter(|&at| at > 0),
        "flips": flips.filter(|&at| Some(at) != body.or(Some(0))),
        "captions": kind.captions.iter().filter_map(|it| caption(kind, thing, it, size)).collect::<Value>(),
        "back": kind.back().and_then(|it| gallery.known(it)),
        "facings": kind.rotators().map(|(_, facings)| if facings == 1 { 24 } else { facings }).min(),
        "fixed": is_fixed,
        "unseen": is_fixed && body.is_none() && kind.captions.is_empty(),
        "loose": kind.ignores_grid() || kind.properties.contains_key("MatName"),
        "level": level,
        "side": side(module, kind, world.property(0, "Side").or_else(|| world.property(0, "side"))),
        "slot": kind.slot,
    });
    tidy(&mut counter);
    starting_as(counter, thing)
}

/// A card has no state of its own in a scenario, so its counter says how it starts.
pub fn starting_as(mut counter: Value, thing: &Thing) -> Value {
    let layers = counter.get_mut("layers").and_then(Value::as_array_mut).into_iter().flatten();
    for (layer, &face) in layers.filter_map(Value::as_object_mut).zip(&thing.faces) {
        _ = if face > 1 {
            layer.insert("start".into(), face.into())
        } else {
            layer.remove("start")
        };
    }
    let values = thing.values.iter().filter(|it| !it.1.is_empty()).take(MOST_VALUES);
    let values =
        serde_json::Map::from_iter(values.map(|(name, value)| (name.clone(), json!(value))));
    if let Some(members) = counter.as_object_mut() {
        _ = if values.is_empty() {
            members.remove("values")
        } else {
            members.insert("values".into(), values.into())
        };
    }
    counter
}

/// The one side that may handle it, or else the one that its own property names or abbreviates.
fn side(module: &Module, kind: &Kind, said: Option<String>) -> Option<String> {
    let allowed = kind.natures().find_map(|it| match it {
        Nature::Owners(sides)
        | Nature::Mask { sides: Some(sides), .. }
        | Nature::Invisible { sides: Some(sides), .. } => {
            Some(Vec::from_iter(sides.iter().filter_map(|it| side_name(it))))
                .filter(|it| it.len() == 1)
        }
        _ => None,
    });
    let named = allowed.and_then(|mut it| it.pop()).or_else(|| side_name(&said?))?;
    let initials =
        |side: &str| side.split('-').filter_map(|word| word.chars().next()).collect::<String>();
    let mut fitting = module
        .sides
        .iter()
        .map(|it| &it.0)
        .filter(|side| **side == named || initials(side) == named);
    fitting.next().filter(|_| fitting.next().is_none()).cloned()
}

/// A label is placed by an edge of the piece, an offset, and an edge of its own.
fn caption(
    kind: &Kind,
    thing: &Thing,
    (place, driven): &(usize, Driven),
    [width, height]: [i32; 2],
) -> Option<Value> {
    let Nature::Label(label) = &kind.traits[*place].nature else { return None };
    let (text, sample) = match driven {
        Driven::Itself => (plain(&label.first.raw), None),
        Driven::Values(text) => (short(text), Some(2)),
        Driven::Script => {
            let value = caption_value(*place);
            (
                format!("{{{value}}}"),
                Some(thing.values.get(&value).map_or(2, |it| it.chars().count().max(2))),
            )
        }
    };
    let fields = &label.fields;
    let size = fields.number(3).unwrap_or(10).clamp(4, 500);
    let edge = |place: usize| match fields.text(place) {
        "t" | "l" => -1,
        "b" | "r" => 1,
        _ => 0,
    };
    let length = size * sample.unwrap_or(text.chars().count()) as i32 * 11 / 20;
    let x = edge(8) * width / 2 + fields.number(9).unwrap_or(0) - edge(11) * length / 2;
    let y = edge(6) * height / 2 + fields.number(7).unwrap_or(0) - edge(10) * size * 6 / 10;
    (!text.is_empty()).then(|| {
        json!({
            "text": text,
            "at": ([x, y].map(|it| it.clamp(-30_000, 30_000))),
            "size": size,
            "colour": colour(fields.text(5)),
            "ground": colour(fields.text(4)),
            "follows": sample.is_some(),
        })
    })
}

/// About how many bytes a piece of this kind needs in a seal, however play changes it.
pub fn sealed_length(kind: &Kind) -> usize {
    const FRAME_LOOK_NAME_AND_TAG: usize = 370;
    let of_trait = |(place, it): (usize, &Nature)| match it {
        Nature::Variable(_) => kind.value_name(place).len() + kind.traits[place].start.len() + 24,
        Nature::Label(_) => 130,
        Nature::Layer(_) => 12,
        Nature::MovedMark | Nature::Invisible { .. } => 18,
        _ => 0,
    };
    let whence = if kind.can_be_sent_back() { 60 } else { 0 };
    FRAME_LOOK_NAME_AND_TAG + whence + kind.natures().enumerate().map(of_trait).sum::<usize>()
}

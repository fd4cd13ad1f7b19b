//! What a piece's traits make it look like, as one of a scenario's counters.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::gallery::Gallery;
use crate::pieces::{Piece, Trait};
use crate::sequence::{Fields, number, split};
use crate::xml::{colour, plain};

const MOST_LAYERS: usize = 32;
const MOST_FACES: usize = 200;

/// A counter, and how one piece of that kind lies.
#[derive(Clone)]
pub struct Look {
    pub counter: Value,
    pub faces: Vec<usize>,
    pub facing: i32,
    pub label: String,
    /// Whether it was masked, concealed or invisible.
    pub was_secret: bool,
    pub can_be_masked: bool,
}

#[derive(Default)]
struct Layer {
    name: String,
    /// Each face's picture and name.
    faces: Vec<(String, String)>,
    offset: [i32; 2],
    percent: Option<i32>,
    shown: usize,
    /// Whether its commands speak of turning it over.
    is_flip: bool,
}

/// The values that a layer or a label can follow: the piece's own, or else the module's.
struct Properties<'a>(BTreeMap<String, String>, &'a BTreeMap<String, String>);

impl<'a> Properties<'a> {
    fn of(piece: &Piece, global: &'a BTreeMap<String, String>) -> Self {
        let mut own = BTreeMap::new();
        for Trait { kind, state } in piece.0.iter().rev().map(|it| &**it) {
            match kind.text(0) {
                "mark" => own.extend(split(kind.text(1), ',').into_iter().zip(split(state, ','))),
                "PROP" => own.extend([(kind.text(1).to_owned(), state.clone())]),
                "piece" => own.extend(
                    ["BasicName", "PieceName", "pieceName"]
                        .map(|it| (it.into(), kind.text(4).into())),
                ),
                _ => {}
            }
        }
        Self(own, global)
    }

    /// Only a bare name is looked up. No expression is worked out.
    fn get(&self, name: &str) -> Option<&str> {
        let name = name.trim_matches(['{', '}', '$', ' ']);
        self.0.get(name).or(self.1.get(name)).map(String::as_str)
    }

    fn filled(&self, text: &str) -> Option<String> {
        let part = |(at, part)| if at % 2 == 0 { Some(part) } else { self.get(part) };
        let parts: Option<Vec<&str>> = text.split('$').take(20).enumerate().map(part).collect();
        Some(plain(&parts?.concat())).filter(|it| !it.is_empty() && !it.starts_with('{'))
    }
}

impl Layer {
    fn read(Trait { kind, state }: &Trait, properties: &Properties) -> Self {
        let is_old = kind.text(0) == "emb";
        let (faces, offset, commands): (Vec<_>, _, _) = if is_old {
            let faces = kind.0.iter().skip(9).map(|face| Fields::of(face, ','));
            (faces.map(|it| (it.text(0).to_owned(), it.text(1).to_owned())).collect(), 7, [4, 2, 2])
        } else {
            let names =
                split(kind.text(17), ',').into_iter().chain(std::iter::repeat(String::new()));
            (split(kind.text(16), ',').into_iter().zip(names).collect(), 14, [19, 4, 1])
        };
        let commands = commands.map(|place| kind.text(place));
        let said = commands.concat().to_lowercase();
        let mut layer = Self {
            name: plain(commands.iter().find(|it| !it.is_empty()).unwrap_or(&"")),
            faces: faces.into_iter().take(MOST_FACES - 1).collect(),
            offset: [offset, offset + 1].map(|place| kind.number(place).unwrap_or(0)),
            is_flip: ["flip", "reduce", "loss", "step"].iter().any(|word| said.contains(word)),
            ..Self::default()
        };
        let level = Fields::of(state, ';').number(0).unwrap_or(1);
        let (mut is_on, mut level) = (level > 0, level.abs());
        let mut is_always_on = match kind.number(25) {
            _ if is_old => kind.text(1).is_empty() || kind.text(1).starts_with(';'),
            None | Some(0) => kind.text(3).is_empty(),
            Some(_) => kind.text(26) != "false",
        };
        if !is_old {
            let scale = kind.text(31).parse::<f64>().ok().filter(|&scale| scale != 1.0);
            layer.percent = scale.map(|scale| ((scale * 100.0).round() as i32).clamp(1, 1000));
        }
        if !is_old && kind.text(22) == "true" {
            let followed = properties.get(kind.text(23)).and_then(number);
            level = followed.map_or(level, |it| it - kind.number(24).unwrap_or(1) + 1);
            if !kind.text(32).is_empty() {
                let is_set =
                    !matches!(properties.get(kind.text(32)), None | Some("" | "false" | "0"));
                (is_on, is_always_on) = (is_on && is_set == (kind.text(33) != "false"), false);
            }
        }
        layer.shown = (level.max(1) as usize).min(layer.faces.len()).saturating_sub(1);
        if !is_always_on || !is_on {
            layer.faces.insert(0, Default::default());
            layer.shown = if is_on { (layer.shown + 1).min(layer.faces.len() - 1) } else { 0 };
        }
        layer
    }

    fn size(&self, gallery: &Gallery) -> Option<[i32; 2]> {
        let mut faces = self.faces.get(self.shown).into_iter().chain(&self.faces);
        let size = faces.find_map(|(picture, _)| gallery.size(picture).filter(|it| it[0] > 4))?;
        Some(size.map(|length| (length * self.percent.unwrap_or(100) / 100).clamp(1, 30_000)))
    }

    fn json(&self, gallery: &Gallery) -> Value {
        let face = |(picture, name): &(String, String)| json!({"picture": gallery.file(picture), "name": plain(&name.replace('+', " "))});
        json!({
            "name": (self.faces.len() > 1).then_some(&self.name),
            "faces": self.faces.iter().map(face).collect::<Value>(),
            "offset": (self.offset != [0, 0]).then_some(self.offset),
            "percent": self.percent,
        })
    }
}

/// `None` for a piece that shows nothing and cannot move, which only serves the module's scripts.
pub fn look(
    piece: &Piece,
    slot: (&str, Option<[i32; 2]>),
    gallery: &Gallery,
    global: &BTreeMap<String, String>,
) -> Option<Look> {
    let (basic, properties) = (piece.traits("piece").next()?, Properties::of(piece, global));
    let faces = vec![(basic.kind.text(3).to_owned(), String::new())];
    let wrapped = piece.0.iter().rev().filter(|it| it.kind.text(0).starts_with("emb"));
    let wrapped = wrapped.map(|it| Layer::read(it, &properties));
    let mut layers: Vec<_> =
        [Layer { faces, ..Layer::default() }].into_iter().chain(wrapped).collect();
    layers.retain(|layer| layer.faces.iter().any(|(picture, _)| !picture.trim().is_empty()));
    layers.truncate(MOST_LAYERS);

    let still: Vec<_> = piece.traits("immob").map(|it| &it.kind).collect();
    let is_fixed = still.iter().any(|it| it.text(2) == "V" || it.text(1).contains('n'));
    let is_bare = |layer: &Layer| layer.faces[layer.shown].0.trim().is_empty();
    let area = |layer: &Layer| layer.size(gallery).map_or(0, |[width, height]| width * height);
    let largest = layers.iter().filter(|it| !is_bare(it)).map(area).max().unwrap_or(0);
    let is_large = |at: &usize| area(&layers[*at]) >= largest / 3;
    let turning = (0..layers.len()).filter(|&at| layers[at].faces.len() > 1).filter(is_large);
    let flips = turning.min_by_key(|&at| (!layers[at].is_flip, is_bare(&layers[at])));
    let body = (0..layers.len()).filter(is_large).filter(|&at| !is_bare(&layers[at]));
    let body = body.min_by_key(|&at| (layers[at].offset != [0, 0], Some(at) != flips));
    let size = body.and_then(|at| layers[at].size(gallery)).or(slot.1).unwrap_or([60, 60]);

    let (mut captions, mut label) = (Vec::new(), String::new());
    for Trait { kind, state } in piece.traits("label").rev().take(20) {
        match properties.filled(state) {
            Some(text) if label.is_empty() && !is_fixed && !kind.text(2).is_empty() => label = text,
            Some(text) => captions.push(caption(kind, &text, size)),
            None => {}
        }
    }
    if is_fixed && captions.is_empty() && layers.iter().all(is_bare) {
        return None;
    }
    let shown = body.map(|at| &layers[at].faces[layers[at].shown]);
    let stem = shown.map_or("", |(picture, _)| picture.split('.').next().unwrap_or_default());
    let names = [basic.kind.text(4), shown.map_or("", |it| &it.1), slot.0, stem, "Counter"];
    let rotators = || piece.traits("rotate").map(|it| (it.kind.number(1).unwrap_or(1).max(1), it));
    let turned = rotators().map(|(facings, it)| match number(&it.state).unwrap_or(0) {
        degrees if facings == 1 => -degrees % 360,
        steps => steps * 360 / facings % 360,
    });
    let mask = piece.traits("obs").next();
    let is_taken = |it: &Trait| !matches!(it.state.split(';').next(), None | Some("" | "null"));
    let counter = json!({
        "name": names.iter().map(|name| plain(name)).find(|name| !name.is_empty()),
        "size": size,
        "layers": layers.iter().map(|layer| layer.json(gallery)).collect::<Value>(),
        "body": body.filter(|&at| at > 0),
        "flips": flips.filter(|&at| Some(at) != body.or(Some(0))),
        "captions": captions,
        "back": mask.and_then(|it| gallery.file(it.kind.text(2))),
        "facings": rotators().map(|(it, _)| if it == 1 { 24 } else { it.min(360) }).min(),
        "fixed": is_fixed,
        "loose": still.iter().any(|it| it.text(1).contains('g')),
    });
    Some(Look {
        counter,
        faces: layers.iter().map(|layer| layer.shown).collect(),
        facing: turned.sum::<i32>().rem_euclid(360),
        label,
        was_secret: ["obs", "conceal", "hide"]
            .into_iter()
            .flat_map(|id| piece.traits(id))
            .any(is_taken),
        can_be_masked: mask.is_some(),
    })
}

/// A label is placed by an edge of the piece, an offset, and an edge of its own.
fn caption(kind: &Fields, text: &str, [width, height]: [i32; 2]) -> Value {
    let size = kind.number(3).unwrap_or(10).clamp(4, 500);
    let edge = |place: usize| match kind.text(place) {
        "t" | "l" => -1,
        "b" | "r" => 1,
        _ => 0,
    };
    let length = size * text.chars().count() as i32 * 11 / 20;
    let x = edge(8) * width / 2 + kind.number(9).unwrap_or(0) - edge(11) * length / 2;
    let y = edge(6) * height / 2 + kind.number(7).unwrap_or(0) - edge(10) * size * 6 / 10;
    json!({
        "text": text,
        "at": ([x, y].map(|it| it.clamp(-30_000, 30_000))),
        "size": size,
        "colour": colour(kind.text(5)),
        "ground": colour(kind.text(4)),
    })
}

//! A kind of piece, and the faces that it can show.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use pbem_ruleset::{Hash, Refusal, data};
use serde::{Deserialize, Serialize};

use super::values::{self, Values};
use super::{Art, Colour, Point, check_point, check_size, check_text};

pub const MOST_LAYERS: usize = 32;
pub const MOST_FACES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged, expecting = "a counter's number, or the hash of its definition")]
pub enum CounterId {
    /// Its number in the scenario.
    Listed(usize),
    Defined(Hash),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    pub name: String,
    #[serde(default = "usual_size")]
    pub size: Point,
    pub colour: Option<Colour>,
    /// Short for a first layer with these faces.
    #[serde(default)]
    faces: Vec<Spelt>,
    /// From the bottom up. Each shows one of its faces.
    #[serde(default)]
    pub layers: Vec<Layer>,
    /// How many layers lie under the one that is the counter itself.
    #[serde(default)]
    pub body: usize,
    /// The same for the layer that `flip` changes, if that is another.
    flips: Option<usize>,
    #[serde(default)]
    pub captions: Vec<Caption>,
    /// What the others see of it when it is concealed.
    pub back: Option<String>,
    pub facings: Option<i32>,
    /// Whether it is part of the furniture, and never moves.
    #[serde(default)]
    pub fixed: bool,
    /// Whether it only serves its module's scripts, so that no stand-in is drawn for it.
    #[serde(default)]
    pub unseen: bool,
    /// Whether it ignores grids and stacks.
    #[serde(default)]
    pub loose: bool,
    /// What a new piece starts with.
    #[serde(default)]
    pub values: Values,
    /// It lies over any piece of a lower level, whichever came last.
    #[serde(default)]
    pub level: i16,
    /// Whose it is, if that is known.
    #[serde(default)]
    pub side: String,
    /// What its module knows it by.
    #[serde(default)]
    pub slot: String,
    /// Those of its pictures that the scenario need not list.
    #[serde(default)]
    pub art: BTreeMap<String, Art>,
}

fn usual_size() -> Point {
    [60, 60]
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a face's text, or its `picture`, `text` and `name`")]
enum Spelt {
    Text(String),
    Whole(Face),
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    pub name: String,
    pub faces: Vec<Face>,
    /// The face that a new piece shows.
    pub start: u8,
    pub offset: Point,
    pub percent: i32,
    /// The value that chooses its face, and what that is for the first.
    pub follows: Option<String>,
    pub first: i32,
    /// Whether its module works out its face, so that it is no step for `flip` to take.
    pub scripted: bool,
    /// Whether the piece goes by the name of the face that it shows, if this is the layer that flips.
    pub names: bool,
}

impl Default for Layer {
    fn default() -> Self {
        let (name, faces, offset, follows) = Default::default();
        Self {
            name,
            faces,
            start: 1,
            offset,
            percent: 100,
            follows,
            first: 1,
            scripted: false,
            names: false,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Face {
    pub picture: Option<String>,
    /// What is drawn on it, such as its factors.
    pub text: String,
    pub name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caption {
    pub text: String,
    pub at: Point,
    pub size: i32,
    pub colour: Option<Colour>,
    pub ground: Option<Colour>,
    /// Whether `{NAME}` in its text stands for that value.
    #[serde(default)]
    pub follows: bool,
}

impl Counter {
    /// For a piece whose definition is not to hand.
    pub fn unknown() -> &'static Self {
        static UNKNOWN: LazyLock<Counter> = LazyLock::new(|| {
            let layers = vec![Layer { faces: vec![Face::default()], ..Layer::default() }];
            Counter { size: usual_size(), layers, ..Counter::default() }
        });
        &UNKNOWN
    }

    /// Whether it is there just for blocks to show its back.
    pub fn is_only_a_back(&self) -> bool {
        let is_blank = |face: &Face| face.picture.is_none() && face.text.is_empty();
        self.name == "Back" && self.layers.iter().flat_map(|it| &it.faces).all(is_blank)
    }

    pub fn needs_revision_2(&self) -> bool {
        !(self.values.is_empty()
            && self.side.is_empty()
            && self.slot.is_empty()
            && self.art.is_empty())
            || self.level != 0
            || self.unseen
            || self
                .layers
                .iter()
                .any(|it| it.follows.is_some() || it.first != 1 || it.scripted || it.names)
            || self.captions.iter().any(|it| it.follows)
    }

    pub fn finish(&mut self) -> Result<(), Refusal> {
        let face = |spelt| match spelt {
            Spelt::Text(text) => Face { text, ..Face::default() },
            Spelt::Whole(face) => face,
        };
        let mut faces: Vec<_> = self.faces.drain(..).map(face).collect();
        if faces.is_empty() && self.layers.is_empty() {
            faces.push(Face::default());
        }
        if !faces.is_empty() {
            self.layers.insert(0, Layer { faces, ..Layer::default() });
        }
        check_text(&self.name).and(check_size(self.size))?;
        data::within("the number of layers", self.layers.len(), 1..=MOST_LAYERS)?;
        check_text(&self.side).and(check_text(&self.slot))?;
        values::check(&self.values, values::MOST_OF_A_PIECE)?;
        self.art.values().try_for_each(|art| check_size(art.size))?;
        data::within("`body` or `flips`", self.body.max(self.flips()), 0..=self.layers.len() - 1)?;
        data::within("the number of facings", self.facings.unwrap_or(1), 1..=360)?;
        for Layer { name, faces, start, offset, percent, follows, .. } in &self.layers {
            data::within("the number of a layer's faces", faces.len(), 1..=MOST_FACES)?;
            data::within("a layer's `start`", usize::from(*start), 1..=faces.len())?;
            data::within("a layer's `percent`", *percent, 1..=1000).and(check_point(*offset))?;
            faces
                .iter()
                .flat_map(|it| [&it.name, &it.text])
                .chain([name])
                .chain(follows)
                .try_for_each(|it| check_text(it))?;
        }
        data::within("the number of captions", self.captions.len(), 0..=20)?;
        self.captions.iter().try_for_each(|Caption { text, at, size, .. }| {
            data::within("a caption's size", *size, 1..=500)
                .and(check_text(text))
                .and(check_point(*at))
        })
    }

    pub fn flips(&self) -> usize {
        self.flips.unwrap_or(self.body)
    }

    pub fn first_faces(&self) -> Vec<u8> {
        self.layers.iter().map(|layer| layer.start).collect()
    }

    pub fn check_faces(&self, faces: &[u8]) -> Result<(), Refusal> {
        let fits = |(layer, &face): (&Layer, &u8)| (1..=layer.faces.len()).contains(&face.into());
        if faces.len() == self.layers.len() && self.layers.iter().zip(faces).all(fits) {
            return Ok(());
        }
        Err(Refusal::new(format!("{} has no such face", self.name)))
    }
}

impl Layer {
    pub fn face(&self, number: u8) -> &Face {
        &self.faces[usize::from(number) - 1]
    }

    pub fn face_name(&self, number: u8) -> String {
        let Face { name, text, picture } = self.face(number);
        match [name, text].into_iter().find(|it| !it.is_empty()) {
            Some(name) => name.clone(),
            None if picture.is_none() => "blank".to_owned(),
            None if self.faces.len() == 2 && self.faces[0].picture.is_some() => {
                ["front", "back"][usize::from(number) - 1].to_owned()
            }
            None => format!("face {number}"),
        }
    }
}

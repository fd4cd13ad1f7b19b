//! One trait of a piece, as VASSAL spells it, and what it makes the piece.

use super::layer::Layer;
use crate::expression::Text;
use crate::files::sequence::{Fields, list, split};

pub struct Trait {
    /// The whole of its type.
    pub text: String,
    /// The state that a new piece has.
    pub start: String,
    pub nature: Nature,
}

pub enum Nature {
    Basic {
        picture: String,
        name: String,
    },
    Named(String),
    Layer(Box<Layer>),
    /// With no sides, anyone may mask it.
    Mask {
        back: String,
        sides: Option<Vec<String>>,
    },
    Invisible {
        sides: Option<Vec<String>>,
    },
    Label(Box<Label>),
    /// With one facing, it turns freely.
    Rotator {
        facings: i32,
        name: String,
    },
    Still {
        never_moves: bool,
        ignores_grid: bool,
        stacks: bool,
    },
    Constants(Vec<(String, String)>),
    Variable(String),
    Calculated(String, Text),
    MovedMark,
    /// Only these sides get the traits within it.
    Owners(Vec<String>),
    Mat(String),
    Cargo,
    Prototype(String),
    /// The marker itself, or the path to its slot.
    Places {
        marker: String,
        gpid: String,
    },
    Returns {
        command: String,
        deck: String,
    },
    Other,
}

pub struct Label {
    pub first: Text,
    pub name_format: Text,
    pub always_names: bool,
    pub can_change: bool,
    pub property: String,
    /// All its fields, for its place, size and colours.
    pub fields: Fields,
}

pub fn id_of(text: &str) -> &str {
    text.split(';').next().unwrap_or_default()
}

fn sides(access: &str) -> Option<Vec<String>> {
    access.strip_prefix("sides:").map(|sides| split(sides, ':'))
}

impl Trait {
    pub fn read(text: &str, start: &str) -> Self {
        let fields = Fields::of(text, ';');
        let nature = nature(text, &fields, start);
        Self { text: text.to_owned(), start: start.to_owned(), nature }
    }

    pub fn id(&self) -> &str {
        id_of(&self.text)
    }
}

fn nature(text: &str, fields: &Fields, start: &str) -> Nature {
    let word = |place| fields.text(place).to_owned();
    match fields.text(0) {
        "piece" => Nature::Basic { picture: word(3), name: word(4) },
        "basicName" => Nature::Named(word(1)),
        "emb" | "emb2" => Nature::Layer(Layer::read(fields).into()),
        "obs" => Nature::Mask { back: word(2), sides: sides(fields.text(6)) },
        "hide" => Nature::Invisible { sides: sides(fields.text(4)) },
        "label" => Nature::Label(Box::new(Label {
            first: start.trim().into(),
            name_format: fields.or(12, "$pieceName$ ($label$)").into(),
            always_names: fields.is(18),
            can_change: !fields.text(1).is_empty(),
            property: fields.or(16, "TextLabel").to_owned(),
            fields: Fields(fields.0.clone()),
        })),
        "rotate" => {
            let facings = fields.number(1).unwrap_or(1).clamp(1, 360);
            Nature::Rotator { facings, name: word(if facings == 1 { 6 } else { 8 }) }
        }
        "immob" => Nature::Still {
            never_moves: fields.text(2) == "V" || fields.text(1).contains('n'),
            ignores_grid: fields.text(1).contains('g'),
            stacks: fields.text(3) == "L",
        },
        "mark" => {
            let values = split(start, ',').into_iter().chain(std::iter::repeat(String::new()));
            let names = split(text.split_once(';').unwrap_or_default().1, ',');
            Nature::Constants(names.into_iter().zip(values).collect())
        }
        "locmsg" => Nature::Constants(vec![(word(1), word(3))]),
        "PROP" => Nature::Variable(word(1)),
        "calcProp" => Nature::Calculated(word(1), Text::of_expression(fields.text(2))),
        "markmoved" => Nature::MovedMark,
        // Otherwise it belongs to whoever first clicks on it, which nobody here has.
        "restrict" if !fields.is(2) => Nature::Owners(list(fields.text(1))),
        "mat" => Nature::Mat(word(1)),
        "matPiece" => Nature::Cargo,
        "prototype" => Nature::Prototype(word(1)),
        "placemark" | "replace" => Nature::Places { marker: word(3), gpid: word(10) },
        "return" => {
            let deck = word(if fields.number(6).unwrap_or(0) < 2 { 3 } else { 8 });
            Nature::Returns { command: word(1), deck }
        }
        _ => Nature::Other,
    }
}

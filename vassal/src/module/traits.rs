//! One trait of a piece, as VASSAL spells it: what it makes the piece, and what it does on which keys.

use super::actions::actions;
use super::attachment::Attachment;
use super::effects::Action;
use super::layer::Layer;
use crate::expression::Text;
use crate::files::sequence::{Fields, list, split};
use crate::files::xml::short;

pub struct Trait {
    /// The whole of its type.
    pub text: String,
    /// The state that a new piece has.
    pub start: String,
    pub nature: Nature,
    pub actions: Vec<Action>,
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
        name: String,
        sides: Option<Vec<String>>,
    },
    Invisible {
        word: String,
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
    /// The name of each field, which is one of the piece's values.
    Sheet(Vec<String>),
    Calculated(String, Text),
    /// A trigger whose loop has this property.
    Index(String),
    MovedMark,
    /// Only these sides get the traits within it.
    Owners(Vec<String>),
    SubMenu(String, Vec<String>),
    Mat(String),
    Cargo,
    Attachment(Attachment),
    Prototype(String),
    Plain,
    /// One that we know nothing of.
    Foreign,
}

pub struct Label {
    pub first: Text,
    pub name_format: Text,
    pub always_names: bool,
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
        let (nature, actions) = (nature(text, &fields, start), actions(&fields));
        Self { text: text.to_owned(), start: start.to_owned(), nature, actions }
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
        "obs" => Nature::Mask {
            back: word(2),
            name: fields.or(5, "?").to_owned(),
            sides: sides(fields.text(6)),
        },
        "hide" => Nature::Invisible { word: word(2), sides: sides(fields.text(4)) },
        "label" => Nature::Label(Box::new(Label {
            first: start.trim().into(),
            name_format: fields.or(12, "$pieceName$ ($label$)").into(),
            always_names: fields.is(18),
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
        "propertysheet" => {
            let fields =
                split(fields.text(1), '~').into_iter().filter(|it| !it.is_empty()).take(30);
            Nature::Sheet(fields.map(|it| short(&String::from_iter(it.chars().skip(1)))).collect())
        }
        "PROP" => Nature::Variable(word(1)),
        "calcProp" => Nature::Calculated(word(1), Text::of_expression(fields.text(2))),
        "macro" if fields.is(7) && fields.is(14) => Nature::Index(word(15)),
        "markmoved" => Nature::MovedMark,
        // Otherwise it belongs to whoever first clicks on it, which nobody here has.
        "restrict" if !fields.is(2) => Nature::Owners(list(fields.text(1))),
        "submenu" => Nature::SubMenu(word(1), list(fields.text(2))),
        "mat" => Nature::Mat(word(1)),
        "matPiece" => Nature::Cargo,
        "attach" => Nature::Attachment(Attachment::read(fields)),
        "prototype" => Nature::Prototype(word(1)),
        "macro" | "restrict" | "report" | "hideCmd" | "setprop" | "setpieceprop" | "sendto"
        | "translate" | "return" | "placemark" | "replace" | "delete" | "clone" | "globalkey"
        | "globalhotkey" | "button" | "deselect" | "footprint" | "menuSeparator" | "nonRect"
        | "nonRect2" | "border" | "pivot" | "locCommand" => Nature::Plain,
        _ => Nature::Foreign,
    }
}

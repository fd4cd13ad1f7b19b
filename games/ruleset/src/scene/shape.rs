//! The few shapes that a scene is made of.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::Hash;

/// A coordinate or a size, kept in tenths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS), ts(type = "number"))]
#[serde(into = "f64")]
pub struct Length(pub i64);

impl From<i32> for Length {
    fn from(whole: i32) -> Self {
        i64::from(whole).into()
    }
}

impl From<i64> for Length {
    fn from(whole: i64) -> Self {
        Self(whole * 10)
    }
}

impl From<f64> for Length {
    fn from(length: f64) -> Self {
        Self((length * 10.0).round() as i64)
    }
}

impl From<Length> for f64 {
    fn from(length: Length) -> Self {
        length.0 as f64 / 10.0
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 10, self.0.abs() % 10) {
            (whole, 0) => whole.fmt(f),
            (whole, tenths) => {
                write!(f, "{}{}.{tenths}", if self.0 < 0 { "-" } else { "" }, whole.abs())
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Bounds {
    pub x: Length,
    pub y: Length,
    pub width: Length,
    pub height: Length,
}

pub fn bounds(
    x: impl Into<Length>,
    y: impl Into<Length>,
    width: impl Into<Length>,
    height: impl Into<Length>,
) -> Bounds {
    Bounds { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

/// Where something's origin stands, and how it is turned and sized about that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Placing {
    pub x: Length,
    pub y: Length,
    /// In degrees, clockwise from up.
    pub facing: i32,
    pub percent: i32,
}

pub fn at(x: impl Into<Length>, y: impl Into<Length>) -> Placing {
    Placing { x: x.into(), y: y.into(), facing: 0, percent: 100 }
}

impl Placing {
    pub fn turned(self, facing: i32) -> Self {
        Self { facing, ..self }
    }

    pub fn sized(self, percent: i32) -> Self {
        Self { percent, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(super) form: Form,
    pub(super) styles: Vec<Style>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Rect(Bounds),
    Circle {
        x: Length,
        y: Length,
        radius: Length,
    },
    /// As SVG path data.
    Path(String),
    Text {
        x: Length,
        y: Length,
        size: Length,
        words: String,
    },
    Symbol {
        name: &'static str,
        x: Length,
        y: Length,
    },
    /// A picture file. It travels in the drawing, so that nothing is ever fetched.
    Picture {
        bounds: Bounds,
        media_type: &'static str,
        file: Arc<[u8]>,
    },
    /// A picture that only some viewers have, and what the others see in its place.
    Art {
        bounds: Bounds,
        sha256: Hash,
        stand_in: Vec<Shape>,
    },
    Group(Vec<Shape>),
    /// Another shape, already written out.
    Fixed(Arc<str>),
}

/// A group hands its styles down to what is in it. Opacities are in hundredths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Fill(&'static str),
    /// A fill that a scenario chooses.
    Paint([u8; 3]),
    Stroke(&'static str, Length),
    /// The colour of a symbol that has none of its own.
    Tint(&'static str),
    Dashes(u8, u8),
    Opacity(u8),
    FillOpacity(u8),
    StrokeOpacity(u8),
    Corners(u8),
    RoundEnds,
    /// Its stroke lies behind its fill, as a halo round lettering.
    Halo,
    Bold,
    Italic,
    Centred,
    RightAligned,
    Spaced(u8),
    Placed(Placing),
    /// It can be used again as the symbol of this name.
    Named(&'static str),
}

/// A media type, and the file.
pub type ArtFile = (&'static str, Arc<[u8]>);

fn shape(form: Form) -> Shape {
    Shape { form, styles: Vec::new() }
}

pub fn rect(
    x: impl Into<Length>,
    y: impl Into<Length>,
    width: impl Into<Length>,
    height: impl Into<Length>,
) -> Shape {
    shape(Form::Rect(bounds(x, y, width, height)))
}

pub fn circle(x: impl Into<Length>, y: impl Into<Length>, radius: impl Into<Length>) -> Shape {
    shape(Form::Circle { x: x.into(), y: y.into(), radius: radius.into() })
}

pub fn path(outline: impl Into<String>) -> Shape {
    shape(Form::Path(outline.into()))
}

pub fn text(x: impl Into<Length>, y: impl Into<Length>, size: i32, words: &str) -> Shape {
    shape(Form::Text { x: x.into(), y: y.into(), size: size.into(), words: words.to_owned() })
}

pub fn symbol(name: &'static str, x: impl Into<Length>, y: impl Into<Length>) -> Shape {
    shape(Form::Symbol { name, x: x.into(), y: y.into() })
}

pub fn group(shapes: impl IntoIterator<Item = Shape>) -> Shape {
    shape(Form::Group(shapes.into_iter().collect()))
}

impl Shape {
    pub fn art(bounds: Bounds, sha256: Hash, stand_in: Vec<Self>) -> Self {
        shape(Form::Art { bounds, sha256, stand_in })
    }

    pub(super) fn hang_art(&mut self, find: &mut dyn FnMut(Hash) -> Option<ArtFile>) {
        match &mut self.form {
            Form::Group(shapes) => shapes.iter_mut().for_each(|shape| shape.hang_art(find)),
            &mut Form::Art { bounds, sha256, .. } => {
                if let Some((media_type, file)) = find(sha256) {
                    self.form = Form::Picture { bounds, media_type, file };
                }
            }
            _ => {}
        }
    }

    /// For what is large and never changes: it costs nothing to copy or draw again. It takes no
    /// more styles or art.
    pub fn fixed(&self) -> Self {
        shape(Form::Fixed(self.to_string().into()))
    }

    pub fn with(mut self, style: Style) -> Self {
        self.styles.push(style);
        self
    }

    pub fn fill(self, colour: &'static str) -> Self {
        self.with(Style::Fill(colour))
    }

    pub fn stroke(self, colour: &'static str, width: impl Into<Length>) -> Self {
        self.with(Style::Stroke(colour, width.into()))
    }

    /// A stroke with nothing inside it.
    pub fn line(self, colour: &'static str, width: impl Into<Length>) -> Self {
        self.fill("none").stroke(colour, width)
    }

    pub fn placed(self, placing: Placing) -> Self {
        self.with(Style::Placed(placing))
    }
}

//! The one renderer: a scene as SVG, whole or in the parts that a page keeps and moves.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base64::display::Base64Display;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

use super::shape::{Form, Style, bounds};
use super::{Bounds, Easel, Length, Lie, Paper, Piece, Placing, Scene, Shape, Window};

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

/// A scene whose shapes have been written out. Each string is one SVG element.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
pub struct Drawing {
    pub bounds: Bounds,
    pub font: &'static str,
    /// The symbols, and then each map.
    pub ground: Vec<String>,
    pub marks: Vec<String>,
    pub pieces: Vec<Arc<DrawnPiece>>,
    pub signs: Vec<String>,
    pub victory: Vec<String>,
    /// If it has any, they have the bounds and the ground, and each piece says where it lies.
    pub windows: Vec<Arc<Window>>,
    pub papers: Vec<Arc<Paper>>,
}

impl Default for Drawing {
    fn default() -> Self {
        let (bounds, ground, marks, pieces, signs, victory, windows, papers) = Default::default();
        Self { bounds, font: FONT, ground, marks, pieces, signs, victory, windows, papers }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DrawnPiece {
    unit: String,
    side: String,
    placing: Placing,
    /// That placing, as SVG has it.
    transform: String,
    stack: Option<String>,
    level: u16,
    in_tray: bool,
    /// In hundredths.
    opacity: u8,
    /// Those of its base, before it is placed.
    bounds: Bounds,
    is_round: bool,
    /// The elements of its title and base, and those of the rest.
    base: String,
    face: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lie: Option<Lie>,
}

/// Its shapes are long, and seldom all that tells it from another.
impl Hash for DrawnPiece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.unit, self.placing, self.face.len(), self.lie.as_ref().map(|it| it.height))
            .hash(state);
    }
}

impl Scene {
    pub fn draw(&self) -> Drawing {
        let maps = self
            .maps
            .iter()
            .map(|map| format!(r#"<g data-ground="{}">{}</g>"#, Escaped(&map.name), map.ground));
        let mut pieces: Vec<&Piece> = self.pieces.iter().collect();
        pieces.sort_by_key(|piece| piece.level);
        Drawing {
            bounds: self.bounds,
            ground: std::iter::once(self.symbols.trim().to_owned()).chain(maps).collect(),
            marks: self.marks.iter().map(Shape::to_string).collect(),
            pieces: pieces.into_iter().map(|piece| DrawnPiece::of(piece, None)).collect(),
            signs: self.signs.iter().map(Shape::to_string).collect(),
            victory: self.victory.clone(),
            ..Drawing::default()
        }
    }

    /// The same, but a piece that is just as it was in the last drawing is not written out again.
    pub fn draw_on(mut self, easel: &mut Easel) -> Drawing {
        type Kept = BTreeMap<String, (Piece, Arc<DrawnPiece>)>;
        let mut kept = easel.take().and_then(|it| it.downcast::<Kept>().ok()).unwrap_or_default();
        let mut pieces = std::mem::take(&mut self.pieces);
        pieces.sort_by_key(|piece| piece.level);
        let draw = |piece: Piece| match kept.get(&piece.name) {
            Some((was, drawn)) if *was == piece => drawn.clone(),
            _ => {
                let drawn = DrawnPiece::of(&piece, None);
                kept.insert(piece.name.clone(), (piece, drawn.clone()));
                drawn
            }
        };
        let pieces = pieces.into_iter().map(draw).collect();
        *easel = Some(kept);
        Drawing { pieces, ..self.draw() }
    }

    /// An SVG document, in which each piece is a group whose `data-unit` is its name.
    pub fn svg(&self) -> String {
        let (Bounds { x, y, width, height }, pixels) = (self.bounds, self.pixels);
        let tall = height.0 * i64::from(pixels) / width.0.max(1);
        let root = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x} {y} {width} {height}" width="{pixels}" height="{tall}" font-family="{FONT}">"#
        );
        let Drawing { ground, marks, pieces, signs, .. } = self.draw();
        // With a module's art it is too large to copy as it grows.
        let lengths = ground.iter().map(String::len).chain(pieces.iter().map(|it| it.face.len()));
        let mut svg = String::with_capacity(lengths.sum::<usize>() * 5 / 4);
        [root].iter().chain(&ground).chain(&marks).for_each(|it| _ = writeln!(svg, "{it}"));
        pieces.iter().for_each(|it| _ = writeln!(svg, "{it}"));
        signs.iter().for_each(|it| _ = writeln!(svg, "{it}"));
        svg + "</svg>\n"
    }
}

impl DrawnPiece {
    pub fn of(piece: &Piece, lie: Option<Lie>) -> Arc<Self> {
        let (bounds, is_round) = match piece.base.form {
            Form::Rect(bounds) | Form::Picture { bounds, .. } => (bounds, false),
            Form::Circle { x, y, radius: Length(radius) } => {
                let across = Length(2 * radius);
                (bounds(Length(x.0 - radius), Length(y.0 - radius), across, across), true)
            }
            _ => Default::default(),
        };
        let title = match piece.about.as_str() {
            "" => String::new(),
            about => format!("<title>{}</title>", Escaped(about)),
        };
        Arc::new(Self {
            unit: piece.name.clone(),
            side: piece.side.clone(),
            placing: piece.placing,
            transform: piece.placing.to_string(),
            stack: piece.stack.clone(),
            level: piece.level,
            in_tray: piece.in_tray,
            opacity: piece.opacity,
            bounds,
            is_round,
            base: format!("{title}{}", piece.base),
            face: Shapes(&piece.face).to_string(),
            lie,
        })
    }
}

impl Display for DrawnPiece {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { unit, side, transform, base, face, opacity, .. } = self;
        let (unit, side) = (Escaped(unit), Escaped(side));
        f.write_str(if self.in_tray { r#"<g data-tray="""# } else { "<g" })?;
        write!(
            f,
            r#" text-anchor="middle"><g data-unit="{unit}" transform="{transform}" data-side="{side}""#
        )?;
        if *opacity < 100 {
            write!(f, r#" opacity="{}""#, f32::from(*opacity) / 100.0)?;
        }
        write!(f, ">{base}{face}</g></g>")
    }
}

impl Display for Placing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "translate({} {})", self.x, self.y)?;
        if self.facing != 0 {
            write!(f, "rotate({})", self.facing)?;
        }
        if self.percent == 100 { Ok(()) } else { write!(f, "scale({})", Hundredths(self.percent)) }
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let size = |Bounds { x, y, width, height }: Bounds, f: &mut Formatter<'_>| {
            write!(f, r#" x="{x}" y="{y}" width="{width}" height="{height}""#)
        };
        match &self.form {
            Form::Rect(bounds) => f.write_str("<rect").and(size(*bounds, f)),
            Form::Circle { x, y, radius } => write!(f, r#"<circle cx="{x}" cy="{y}" r="{radius}""#),
            Form::Path(outline) => write!(f, r#"<path d="{outline}""#),
            Form::Text { x, y, size, .. } => {
                write!(f, r#"<text x="{x}" y="{y}" font-size="{size}""#)
            }
            Form::Symbol { name, x, y } => write!(f, r##"<use href="#{name}" x="{x}" y="{y}""##),
            Form::Picture { bounds, media_type, file } => {
                let file = Base64Display::new(file, &BASE64_STANDARD);
                write!(f, r#"<image href="data:{media_type};base64,{file}""#).and(size(*bounds, f))
            }
            Form::Art { bounds, sha256, .. } => {
                write!(f, r#"<g data-art="{sha256}""#).and(size(*bounds, f))
            }
            Form::Group(_) => f.write_str("<g"),
            Form::Fixed(written) => return f.write_str(written),
        }?;
        self.styles.iter().try_for_each(|style| style.fmt(f))?;
        match &self.form {
            Form::Text { words, .. } => write!(f, ">{}</text>", Escaped(words)),
            Form::Group(shapes) | Form::Art { stand_in: shapes, .. } => {
                write!(f, ">{}</g>", Shapes(shapes))
            }
            _ => f.write_str("/>"),
        }
    }
}

impl Display for Style {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let part = |hundredths: u8| Hundredths(hundredths.into());
        match *self {
            Self::Fill(colour) => write!(f, r#" fill="{colour}""#),
            Self::Paint(colour) => write!(f, r##" fill="#{}""##, hex::encode(colour)),
            Self::Stroke(colour, width) => {
                write!(f, r#" stroke="{colour}" stroke-width="{width}""#)
            }
            Self::Tint(colour) => write!(f, r#" color="{colour}""#),
            Self::Dashes(dash, gap) => write!(f, r#" stroke-dasharray="{dash} {gap}""#),
            Self::Opacity(it) => write!(f, r#" opacity="{}""#, part(it)),
            Self::FillOpacity(it) => write!(f, r#" fill-opacity="{}""#, part(it)),
            Self::StrokeOpacity(it) => write!(f, r#" stroke-opacity="{}""#, part(it)),
            Self::Corners(radius) => write!(f, r#" rx="{radius}""#),
            Self::RoundEnds => f.write_str(r#" stroke-linecap="round" stroke-linejoin="round""#),
            Self::Halo => f.write_str(r#" paint-order="stroke""#),
            Self::Bold => f.write_str(r#" font-weight="bold""#),
            Self::Italic => f.write_str(r#" font-style="italic""#),
            Self::Centred => f.write_str(r#" text-anchor="middle""#),
            Self::RightAligned => f.write_str(r#" text-anchor="end""#),
            Self::Spaced(gap) => write!(f, r#" letter-spacing="{gap}""#),
            Self::Placed(placing) => write!(f, r#" transform="{placing}""#),
            Self::Named(name) => write!(f, r#" id="{name}""#),
        }
    }
}

struct Shapes<'a>(&'a [Shape]);

impl Display for Shapes<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|shape| shape.fmt(f))
    }
}

struct Hundredths(i32);

impl Display for Hundredths {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

/// Text that is safe in an element or an attribute. Every name in a scenario is untrusted.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut written = 0;
        for (at, letter) in self.0.char_indices() {
            let escape = match letter {
                '&' => "&amp;",
                '<' => "&lt;",
                '>' => "&gt;",
                '"' => "&quot;",
                _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => " ",
                _ => continue,
            };
            write!(f, "{}{escape}", &self.0[written..at])?;
            written = at + letter.len_utf8();
        }
        f.write_str(&self.0[written..])
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::Map;
    use super::super::shape::{at, circle, rect, text};
    use super::*;

    #[test]
    fn maps_lie_side_by_side_and_a_higher_piece_covers_a_lower() {
        let map = |name: &str, x| Map { name: name.to_owned(), ground: rect(x, 0, 50, 40) };
        let mut photo = Shape::art(bounds(-2, -2, 4, 4), crate::hash("PNG"), Vec::new());
        photo.hang_art(&mut |_| Some(("image/png", Arc::from(&b"PNG"[..]))));
        let top =
            Piece { level: 1, ..Piece::new("top", "a", at(-0.5, 1).turned(60).sized(66), photo) };
        let under = Piece::new("<under>", "b", at(0, 1), circle(0, 0, 2.5));
        let scene = Scene {
            bounds: bounds(0, 0, 100, 40),
            pixels: 500,
            symbols: "<defs/>",
            maps: vec![map("east", 0), map("\"west\"", 50)],
            pieces: vec![top, Piece { face: vec![text(0, 1, 3, "a & b")], in_tray: true, ..under }],
            ..Scene::default()
        };
        assert_eq!(scene.draw().pieces[0].bounds, bounds(-2.5, -2.5, 5, 5));
        let svg = scene.svg();
        let parts: Vec<&str> = svg.lines().collect();
        assert!(parts[0].contains(r#"viewBox="0 0 100 40" width="500" height="200""#));
        let expected = [
            r#"<g data-ground="east"><rect x="0" y="0" width="50" height="40"/></g>"#,
            r#"<g data-ground="&quot;west&quot;"><rect x="50" y="0" width="50" height="40"/></g>"#,
            r#"<g data-tray="" text-anchor="middle"><g data-unit="&lt;under&gt;" transform="translate(0 1)" data-side="b"><circle cx="0" cy="0" r="2.5"/><text x="0" y="1" font-size="3">a &amp; b</text></g></g>"#,
            r#"<g text-anchor="middle"><g data-unit="top" transform="translate(-0.5 1)rotate(60)scale(0.66)" data-side="a"><image href="data:image/png;base64,UE5H" x="-2" y="-2" width="4" height="4"/></g></g>"#,
            "</svg>",
        ];
        assert_eq!(parts[2..], expected);
    }
}

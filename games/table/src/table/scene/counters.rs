//! A counter's faces: its art for whoever has that, and plainly drawn for the rest.

use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::{Bounds, Style, at, bounds, group, rect, text};

use crate::table::scenario::{Art, Caption, Colour, Layer, Point, Scenario};
use crate::table::state::Showing;

pub const INK: &str = "#222";
pub const CARD: [u8; 3] = [0xff, 0xfb, 0xe6];

/// For counters that name no colour. Names that start alike get the same, as one army's often do.
const TINTS: [[u8; 3]; 8] = [
    [0xe3, 0xb0, 0xa0],
    [0xa9, 0xc4, 0xe0],
    [0xb5, 0xcf, 0xa0],
    [0xd9, 0xc7, 0x9a],
    [0xc9, 0xc9, 0xc4],
    [0xcd, 0xb8, 0xdc],
    [0xe8, 0xd9, 0x7e],
    [0x9f, 0xd0, 0xc8],
];

fn centred([x, y]: Point, [width, height]: Point) -> Bounds {
    bounds(f64::from(2 * x - width) / 2.0, f64::from(2 * y - height) / 2.0, width, height)
}

pub fn tile(size: Point) -> Shape {
    let Bounds { x, y, width, height } = centred([0, 0], size);
    rect(x, y, width, height)
}

/// In lines of at most `room` letters, but for a longer word.
fn wrapped(words: &str, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// All the words, as large as will fit a box, up to `largest`. `middle` is how far down that is.
fn paragraph(words: &str, middle: i32, [width, height]: Point, largest: i32) -> Vec<Shape> {
    let set = |room| {
        let lines = wrapped(words, room);
        let longest = lines.iter().map(|it| it.chars().count()).max().unwrap_or(1) as i32;
        let fitted = (width * 15 / 10 / longest).min(height * 10 / 11 / lines.len().max(1) as i32);
        (fitted.min(largest).max(2), lines)
    };
    let tries = [9, 13, 18, 26, 40].into_iter().map(set);
    let (letters, lines) = tries.max_by_key(|(letters, _)| *letters).unwrap_or_default();
    let top = middle + letters * 35 / 100 - (lines.len() as i32 - 1) * letters * 55 / 100;
    let rows = (0..).zip(&lines);
    rows.map(|(row, line)| text(0, top + row * letters * 11 / 10, letters, line)).collect()
}

/// A name above and any factors below, with small print between them.
pub fn plain(
    size @ [width, height]: Point,
    colour: [u8; 3],
    [name, small_print, factors]: [&str; 3],
) -> Vec<Shape> {
    let is_dark = colour.iter().map(|&it| u32::from(it)).sum::<u32>() < 330;
    let (ink, side) = (if is_dark { "#fff" } else { INK }, width.min(height));
    let usual = (side / 4).min(8 + side / 8);
    let small_share = if small_print.len() > 30 { 8 } else { 2 };
    let bands = [
        (name, 4, usual, None),
        (small_print, small_share, usual * 2 / 3, Some(Style::Italic)),
        (factors, 3, side * 3 / 10, Some(Style::Bold)),
    ];
    let bands = bands.into_iter().filter(|(words, ..)| !words.is_empty());
    let (shares, room) = (bands.clone().map(|it| it.1).sum::<i32>(), height * 9 / 10);
    let mut shapes =
        vec![tile(size).with(Style::Paint(colour)).stroke(INK, 1).with(Style::Corners(3))];
    let mut top = -room / 2;
    for (words, share, largest, style) in bands {
        let tall = room * share / shares;
        let lines = paragraph(words, top + tall / 2, [width, tall], largest).into_iter();
        shapes.extend(lines.map(|line| style.into_iter().fold(line.fill(ink), Shape::with)));
        top += tall;
    }
    shapes
}

/// Shrinks or stretches what is of the size `own`.
pub fn fitted(shapes: Vec<Shape>, own: Point, size: Point) -> Vec<Shape> {
    match (size[0] * 100 / own[0]).min(size[1] * 100 / own[1]).max(1) {
        100 => shapes,
        percent => vec![group(shapes).placed(at(0, 0).sized(percent))],
    }
}

pub fn tag(words: &str, at: Point, size: i32) -> Vec<Shape> {
    let (text, ground) = (String::new(), Some(Colour(CARD)));
    caption(&Caption { text, at, size, colour: None, ground, follows: false }, words)
}

pub fn caption(
    Caption { at: [x, y], size, colour, ground, .. }: &Caption,
    words: &str,
) -> Vec<Shape> {
    let width = size * words.chars().count() as i32 * 62 / 100 + size / 3;
    let ground = ground.map(|it| {
        rect(x - width / 2, y - size * 6 / 10, width, size * 12 / 10).with(Style::Paint(it.0))
    });
    let words = text(*x, y + size * 35 / 100, *size, words)
        .with(Style::Paint(colour.map_or([0; 3], |it| it.0)));
    ground.into_iter().chain([words]).collect()
}

/// At the picture's own size, or else just the stand-in.
pub fn pictured(
    art: Option<&Art>,
    offset: Point,
    percent: i32,
    stand_in: Vec<Shape>,
) -> Vec<Shape> {
    let Some(art) = art else { return stand_in };
    vec![Shape::art(centred(offset, art.size.map(|it| it * percent / 100)), art.sha256, stand_in)]
}

impl Showing<'_> {
    /// The words of its own picture's name that its name lacks. A module may have no others to tell
    /// two counters apart.
    pub fn small_print(&self) -> String {
        let words = |text: &str| {
            let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
            Vec::from_iter(words.map(str::to_lowercase))
        };
        let body = self.counter.body;
        let picture = self.counter.layers[body].face(self.faces[body]).picture.as_deref();
        let file = picture.and_then(|it| it.rsplit('/').next()).unwrap_or_default();
        let (mut more, named) =
            (words(file.rsplit_once('.').map_or(file, |it| it.0)), words(self.name));
        more.retain(|word| !named.contains(word));
        more.truncate(8);
        more.join(" ")
    }

    /// What is written on each layer, or else the name of a face that it has been changed to.
    fn factors(&self) -> Vec<String> {
        let told = |(place, (layer, &face)): (usize, (&Layer, &u8))| {
            let (shown, is_flipped) = (layer.face(face), face > 1 && place == self.counter.flips());
            match &shown.text {
                text if !text.is_empty() => Some(text.clone()),
                _ if is_flipped || face != layer.start && !shown.name.is_empty() => {
                    Some(layer.face_name(face))
                }
                _ => None,
            }
        };
        self.counter.layers.iter().zip(&self.faces).enumerate().filter_map(told).collect()
    }

    /// A module's names often have the factors in them, as in `Foot_4-2`.
    fn stand_in(&self, colour: [u8; 3], small_print: &str) -> Vec<Shape> {
        let is_factors =
            |word: &&str| word.contains('-') && word.split('-').all(|it| it.parse::<u8>().is_ok());
        let (named, name): (Vec<_>, Vec<_>) = self.name.split([' ', '_']).partition(is_factors);
        let factors = [named.join(" "), self.factors().join(" ")].join(" ");
        plain(self.counter.size, colour, [&name.join(" "), small_print, factors.trim()])
    }
}

impl Scenario {
    /// `text` is what it says, if it is a card.
    pub fn face(&self, look: &Showing, text: Option<&str>) -> Vec<Shape> {
        let counter = look.counter;
        let army = if counter.side.is_empty() { look.name } else { &counter.side };
        let tint = army.bytes().take(2).fold(0, |sum, byte| sum * 5 + usize::from(byte));
        let tint = self.sides.iter().position(|it| *it == counter.side).unwrap_or(tint);
        let colour = counter.colour.map_or(TINTS[tint % TINTS.len()], |it| it.0);
        let stand_in =
            || look.stand_in(colour, &text.map_or_else(|| look.small_print(), str::to_owned));
        let mut shapes = Vec::new();
        for (place, (layer, &face)) in counter.layers.iter().zip(&look.faces).enumerate() {
            let picture = layer.face(face).picture.as_ref();
            let is_wordless = layer.face(face).text.is_empty();
            let stand_in = match picture {
                _ if place != counter.body || counter.unseen => Vec::new(),
                // Its picture may be quite invisible, and its name would hide the map.
                Some(_) if counter.fixed && is_wordless => {
                    vec![tile(counter.size).line(INK, 1).with(Style::Opacity(25))]
                }
                // Furniture with no picture is only there for its captions.
                None if counter.fixed && !counter.captions.is_empty() => Vec::new(),
                _ => stand_in(),
            };
            shapes.extend(pictured(
                picture.and_then(|name| self.art_of(counter, name)),
                layer.offset,
                layer.percent,
                stand_in,
            ));
        }
        let captions =
            counter.captions.iter().zip(&look.captions).filter(|(_, words)| !words.is_empty());
        shapes.extend(captions.flat_map(|(it, words)| caption(it, words)));
        shapes
    }
}

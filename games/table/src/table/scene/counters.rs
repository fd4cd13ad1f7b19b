//! A counter's faces: its art for whoever has that, and plainly drawn for the rest.

use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::{Bounds, Style, bounds, rect, text};

use crate::table::scenario::{Art, Caption, Layer, Point, Scenario};
use crate::table::state::Showing;

pub const INK: &str = "#222";

/// For counters that name no colour. Names that start alike get the same, as one army's often do.
const TINTS: [[u8; 3]; 8] = [
    [0xd9, 0xc7, 0x9a],
    [0xa9, 0xc4, 0xe0],
    [0xb5, 0xcf, 0xa0],
    [0xe3, 0xb0, 0xa0],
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

/// As many lines of at most `room` letters as are allowed.
fn wrapped(words: &str, room: usize, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.chars().take(room + 3).collect()),
        }
    }
    lines.truncate(most);
    lines
}

/// A name above, and any factors below.
pub fn plain(
    size @ [width, height]: Point,
    colour: [u8; 3],
    name: &str,
    factors: &str,
) -> Vec<Shape> {
    let is_dark = colour.iter().map(|&it| u32::from(it)).sum::<u32>() < 330;
    let (ink, side) = (if is_dark { "#fff" } else { INK }, width.min(height));
    let lines = wrapped(name, 9 + (width / 50) as usize, if factors.is_empty() { 4 } else { 2 });
    let fitted =
        |most: i32, letters: usize| most.min(width * 14 / 10 / letters.max(1) as i32).max(2);
    let letters = fitted(
        (side / 4).min(12 + side / 14),
        lines.iter().map(|it| it.chars().count()).max().unwrap_or(1),
    );
    let middle = if factors.is_empty() { 0 } else { -height / 5 };
    let top = middle + letters * 35 / 100 - (lines.len() as i32 - 1) * letters * 55 / 100;
    let mut shapes =
        vec![tile(size).with(Style::Paint(colour)).stroke(INK, 1).with(Style::Corners(3))];
    shapes.extend(
        (0..)
            .zip(&lines)
            .map(|(row, line)| text(0, top + row * letters * 11 / 10, letters, line).fill(ink)),
    );
    if !factors.is_empty() {
        let letters = fitted(side * 3 / 10, factors.chars().count() + 1);
        shapes.push(text(0, height * 36 / 100, letters, factors).fill(ink).with(Style::Bold));
    }
    shapes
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

impl Scenario {
    pub fn face(&self, look: &Showing) -> Vec<Shape> {
        let counter = look.counter;
        let tint = look.name.bytes().take(2).fold(0, |sum, byte| sum * 5 + usize::from(byte));
        let colour = counter.colour.map_or(TINTS[tint % TINTS.len()], |it| it.0);
        let stand_in = || {
            let told =
                |(place, (layer, &face)): (usize, (&Layer, &u8))| match &layer.face(face).text {
                    text if !text.is_empty() => Some(text.clone()),
                    _ if face > 1 && place == counter.flips() => Some(layer.face_name(face)),
                    _ => None,
                };
            let factors: Vec<_> =
                counter.layers.iter().zip(&look.faces).enumerate().filter_map(told).collect();
            plain(counter.size, colour, look.name, &factors.join(" "))
        };
        let mut shapes = Vec::new();
        for (place, (layer, &face)) in counter.layers.iter().zip(&look.faces).enumerate() {
            let picture = layer.face(face).picture.as_ref();
            // Furniture with no picture is only there for its captions.
            let is_body = place == counter.body
                && (picture.is_some() || !counter.fixed || counter.captions.is_empty());
            shapes.extend(pictured(
                picture.and_then(|name| self.art_of(counter, name)),
                layer.offset,
                layer.percent,
                if is_body { stand_in() } else { Vec::new() },
            ));
        }
        let captions =
            counter.captions.iter().zip(&look.captions).filter(|(_, words)| !words.is_empty());
        shapes.extend(captions.flat_map(|(it, words)| caption(it, words)));
        shapes
    }
}

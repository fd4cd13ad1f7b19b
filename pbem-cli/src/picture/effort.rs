//! What a picture would cost to draw, counted before it is drawn.

use std::collections::BTreeSet;

use resvg::usvg::roxmltree::Document;

use super::painting::{Mark, Painting, What};

const MOST_BYTES: usize = 4 << 20;
/// Each is shaped and outlined while the document is read.
const MOST_LETTERS: usize = 150_000;
/// What it costs to begin a run of text, in letters.
const RUN: usize = 10;
const MOST_PIXELS: f64 = 3e8;
/// What it costs to follow an outline for one pixel, in pixels painted.
const EDGE: f64 = 10.0;

/// In pixels. Smaller letters cannot be read.
const SPECK: f32 = 4.0;

pub fn parse(svg: &str) -> Option<Document<'_>> {
    (svg.len() <= MOST_BYTES).then(|| Document::parse(svg))?.ok()
}

/// A style sheet that hides the letters which would be specks in a picture so wide, as the names of
/// hexes are. `None` if the document would be slow to read all the same.
pub fn without_specks(document: &Document, width: f32) -> Option<String> {
    let runs = document.descendants().filter(|it| it.has_tag_name("text"));
    let letters: usize = runs.clone().map(|it| RUN + it.text().map_or(0, str::len)).sum();
    let whole: f32 =
        document.root_element().attribute("viewBox")?.split(' ').nth(2)?.parse().ok()?;
    let sizes = runs.filter_map(|it| it.attribute("font-size")?.parse::<u8>().ok());
    let specks = BTreeSet::from_iter(sizes.filter(|&it| f32::from(it) * width / whole < SPECK));
    let rules = specks.into_iter().map(|it| format!("text[font-size='{it}']{{display:none}}"));
    (letters <= MOST_LETTERS).then(|| rules.collect())
}

/// A few shapes can each cover the whole canvas, or cross it many times.
pub fn is_quick_to_paint(painting: &Painting) -> bool {
    pixels(&painting.marks, painting.size.map(f64::from).iter().product()) <= MOST_PIXELS
}

fn pixels(marks: &[Mark], canvas: f64) -> f64 {
    let more = |mark: &Mark| match &mark.what {
        What::Outline(path) => {
            let steps = path.data().points().windows(2).map(|step| step[0].distance(step[1]));
            EDGE * f64::from(steps.sum::<f32>()) * mark.scale()
        }
        What::Faint { marks, .. } => pixels(marks, canvas),
        What::Picture { .. } => 0.0,
    };
    marks.iter().map(|mark| mark.bounds.area().min(canvas) + more(mark)).sum()
}

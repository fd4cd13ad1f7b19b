//! What a picture would cost to draw, counted before it is drawn.

use std::collections::BTreeSet;

use resvg::usvg::{self, Node, roxmltree};

const MOST_BYTES: usize = 4 << 20;
/// Each is shaped and outlined while the document is read.
const MOST_LETTERS: usize = 150_000;
/// What it costs to begin a run of text, in letters.
const RUN: usize = 10;
const MOST_PIXELS: f32 = 3e8;
/// What it costs to follow an outline for one pixel, in pixels painted.
const EDGE: f32 = 10.0;

/// In pixels. Smaller letters cannot be read.
const SPECK: f32 = 4.0;

/// A style sheet that hides the letters which would be specks in a picture so wide, as the names of
/// hexes are. `None` if the document would be slow to read all the same.
pub fn without_specks(svg: &str, width: f32) -> Option<String> {
    let document = (svg.len() <= MOST_BYTES).then(|| roxmltree::Document::parse(svg))?.ok()?;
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
pub fn is_quick_to_paint(tree: &usvg::Tree, scale: f32) -> bool {
    let canvas = tree.size().width() * tree.size().height() * scale * scale;
    pixels(tree.root(), scale, canvas) <= MOST_PIXELS
}

fn pixels(group: &usvg::Group, scale: f32, canvas: f32) -> f32 {
    let area = |bounds: usvg::Rect| bounds.width() * bounds.height() * scale * scale;
    let each = group.children().iter().map(|node| match node {
        Node::Group(group) => pixels(group, scale, canvas),
        Node::Path(path) => {
            let steps = path.data().points().windows(2).map(|step| step[0].distance(step[1]));
            let length = steps.sum::<f32>() * path.abs_transform().get_scale().0 * scale;
            area(node.abs_stroke_bounding_box()).min(canvas) + EDGE * length
        }
        Node::Text(_) | Node::Image(_) => area(node.abs_stroke_bounding_box()).min(canvas),
    });
    // What is faint is painted on a sheet of its own, which may be larger than the canvas.
    let sheet = group.should_isolate().then(|| area(group.abs_stroke_bounding_box()));
    each.chain(sheet).sum()
}

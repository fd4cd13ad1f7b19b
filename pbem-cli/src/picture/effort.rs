//! What a picture would cost to draw, counted before it is drawn.

use resvg::usvg::{self, Node, roxmltree};

const MOST_BYTES: usize = 4 << 20;
/// Each is shaped and outlined while the document is read.
const MOST_LETTERS: usize = 150_000;
/// What it costs to begin a run of text, in letters.
const RUN: usize = 10;
const MOST_PIXELS: f32 = 3e8;
/// What it costs to follow an outline for one pixel, in pixels painted.
const EDGE: f32 = 10.0;

pub fn is_quick_to_read(svg: &str) -> bool {
    let letters = |document: roxmltree::Document| {
        let runs = document.descendants().filter(|it| it.has_tag_name("text"));
        runs.map(|it| RUN + it.text().map_or(0, str::len)).sum::<usize>()
    };
    svg.len() <= MOST_BYTES
        && roxmltree::Document::parse(svg).is_ok_and(|it| letters(it) <= MOST_LETTERS)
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

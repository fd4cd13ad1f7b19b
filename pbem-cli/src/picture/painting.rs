//! Outlines and pictures as pixels. It knows only what a scene is made of: flat colours and pictures,
//! with no clips or filters.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use rayon::prelude::*;
use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::{self, ImageKind, Node};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath, Cap, Join, Point, Rect, Stroke};
use vello_cpu::peniko::{ImageAlphaType, ImageSampler};
use vello_cpu::{ImageSource, PixelMetadata, Pixmap, RenderContext, Resources};

use super::reading::Outlines;

/// The rows that are painted at once. A whole map would not fit in the processor's cache.
const BAND: u16 = 192;

pub struct Painting<'a> {
    pub size: [u16; 2],
    pub marks: Vec<Mark<'a>>,
}

/// Something to paint, and where it falls among the pixels.
pub struct Mark<'a> {
    pub what: What<'a>,
    pub placing: Affine,
    pub bounds: Rect,
}

impl Mark<'_> {
    pub fn scale(&self) -> f64 {
        self.placing.determinant().abs().sqrt()
    }
}

pub enum What<'a> {
    Outline(&'a usvg::Path),
    Picture { file: &'a [u8], bounds: Rect },
    Faint { opacity: f32, marks: Vec<Mark<'a>> },
}

/// By where its file lies, since every use of a picture shares that.
type Decoded = BTreeMap<usize, Arc<Pixmap>>;

impl<'a> Painting<'a> {
    pub fn of(outlines: &'a Outlines, scale: f32) -> Self {
        let (whole, mut marks) = (outlines.tree.size(), Vec::new());
        list(outlines, outlines.tree.root(), Affine::scale(scale.into()), &mut marks);
        Self { size: [whole.width(), whole.height()].map(|it| ((it * scale) as u16).max(1)), marks }
    }

    /// A few bands at a time, from the top, each painted when it is asked for.
    pub fn bands(&self) -> impl Iterator<Item = Vec<Pixmap>> + Send {
        let mut files = BTreeMap::new();
        pictures(&self.marks, &mut files);
        let decoded = files.into_par_iter().filter_map(|(key, it)| Some((key, decode(it)?)));
        let decoded: Decoded = decoded.collect();
        let mut tops = (0..self.size[1]).step_by(BAND.into());
        std::iter::from_fn(move || {
            let tops = Vec::from_iter(tops.by_ref().take(2 * rayon::current_num_threads()));
            (!tops.is_empty()).then(|| tops.par_iter().map(|&it| self.band(it, &decoded)).collect())
        })
    }

    fn band(&self, top: u16, decoded: &Decoded) -> Pixmap {
        let (width, height) = (self.size[0], BAND.min(self.size[1] - top));
        let mut brush = RenderContext::new(width, height);
        let band = Rect::new(0.0, 0.0, width.into(), height.into());
        brush.set_paint(AlphaColor::<Srgb>::WHITE);
        brush.fill_rect(&band);
        draw(&mut brush, &self.marks, band + Point::new(0.0, top.into()).to_vec2(), decoded);
        let mut pixels = Pixmap::new(width, height);
        brush.flush();
        brush.render(&mut pixels, &mut Resources::new());
        pixels
    }
}

fn list<'a>(all: &'a Outlines, group: &'a usvg::Group, outer: Affine, marks: &mut Vec<Mark<'a>>) {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = group.transform();
    let own = Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from));
    let repeats = all.repeats.get(group.id()).into_iter().flatten();
    for &offset in [(0.0, 0.0)].iter().chain(repeats) {
        let (placing, first) = (outer.pre_translate(offset.into()) * own, marks.len());
        let mark = |what, it| Mark { what, placing, bounds: placing.transform_rect_bbox(it) };
        for node in group.children() {
            match node {
                Node::Group(group) => list(all, group, placing, marks),
                Node::Text(text) => list(all, text.flattened(), placing, marks),
                Node::Path(path) => {
                    let Some(it) = path.stroke_bounding_box() else { continue };
                    let [x0, y0, x1, y1] =
                        [it.left(), it.top(), it.right(), it.bottom()].map(f64::from);
                    marks.push(mark(What::Outline(path), Rect { x0, y0, x1, y1 }));
                }
                Node::Image(image) => {
                    use ImageKind::{GIF, JPEG, PNG, WEBP};
                    let (GIF(file) | JPEG(file) | PNG(file) | WEBP(file)) = image.kind() else {
                        continue;
                    };
                    let size = image.size();
                    let bounds = Rect::new(0.0, 0.0, size.width().into(), size.height().into());
                    marks.push(mark(What::Picture { file, bounds }, bounds));
                }
            }
        }
        let opacity = group.opacity().get();
        if opacity < 1.0
            && let Some(bounds) =
                marks[first..].iter().map(|it| it.bounds).reduce(|a, b| a.union(b))
        {
            let what = What::Faint { opacity, marks: marks.split_off(first) };
            marks.push(Mark { what, placing, bounds });
        }
    }
}

/// Each picture's file, and the largest scale that it is painted at.
fn pictures<'a>(marks: &[Mark<'a>], files: &mut BTreeMap<usize, (&'a [u8], f64)>) {
    for mark in marks {
        match &mark.what {
            What::Outline(_) => {}
            What::Faint { marks, .. } => pictures(marks, files),
            &What::Picture { file, .. } => {
                let (_, scale) = files.entry(file.as_ptr().addr()).or_insert((file, 0.0));
                *scale = scale.max(mark.scale());
            }
        }
    }
}

/// One that is painted small is shrunk first, or most of its pixels would be passed over.
fn decode((file, scale): (&[u8], f64)) -> Option<Arc<Pixmap>> {
    let mut reader = image::ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?;
    // Its size was checked against our own limit, which is larger.
    reader.no_limits();
    let mut picture = reader.decode().ok()?;
    if scale < 0.5 {
        let shrunk = |side: u32| (f64::from(side) * scale).ceil() as u32;
        picture = picture.thumbnail_exact(shrunk(picture.width()), shrunk(picture.height()));
    }
    let (width, height) = (picture.width().try_into().ok()?, picture.height().try_into().ok()?);
    let kind = PixelMetadata::new(ImageAlphaType::Alpha, picture.has_alpha());
    Some(Pixmap::from_parts(picture.into_rgba8().into_raw(), width, height, kind).into())
}

fn draw(brush: &mut RenderContext, marks: &[Mark], band: Rect, decoded: &Decoded) {
    for mark in marks.iter().filter(|it| it.bounds.overlaps(band)) {
        brush.set_transform(mark.placing.then_translate(-band.origin().to_vec2()));
        match &mark.what {
            What::Outline(path) => outline(brush, path),
            What::Faint { opacity, marks } => {
                brush.push_opacity_layer(*opacity);
                draw(brush, marks, band, decoded);
                brush.pop_layer();
            }
            What::Picture { file, bounds } => {
                let Some(pixels) = decoded.get(&file.as_ptr().addr()) else { continue };
                let [across, down] = [pixels.width(), pixels.height()].map(f64::from);
                let stretch = Affine::scale_non_uniform(bounds.x1 / across, bounds.y1 / down);
                brush.set_paint_transform(stretch);
                let image = ImageSource::Pixmap(pixels.clone());
                brush.set_paint(vello_cpu::Image { image, sampler: ImageSampler::new() });
                brush.fill_rect(bounds);
            }
        }
    }
}

fn outline(brush: &mut RenderContext, path: &usvg::Path) {
    let point = |it: tiny_skia::Point| Point::new(it.x.into(), it.y.into());
    let mut line = BezPath::with_capacity(path.data().len());
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => line.move_to(point(to)),
            PathSegment::LineTo(to) => line.line_to(point(to)),
            PathSegment::QuadTo(by, to) => line.quad_to(point(by), point(to)),
            PathSegment::CubicTo(a, b, to) => line.curve_to(point(a), point(b), point(to)),
            PathSegment::Close => line.close_path(),
        }
    }
    let fill = |brush: &mut RenderContext| {
        let Some(fill) = path.fill() else { return };
        brush.set_paint(colour(fill.paint(), fill.opacity()));
        brush.fill_path(&line);
    };
    let stroke = |brush: &mut RenderContext| {
        let Some(it) = path.stroke() else { return };
        let cap = if it.linecap() == usvg::LineCap::Round { Cap::Round } else { Cap::Butt };
        let join = if it.linejoin() == usvg::LineJoin::Round { Join::Round } else { Join::Miter };
        let dashes = it.dasharray().unwrap_or_default().iter().map(|&it| f64::from(it));
        let pen = Stroke::new(it.width().get().into()).with_caps(cap).with_join(join);
        brush.set_stroke(pen.with_dashes(0.0, dashes));
        brush.set_paint(colour(it.paint(), it.opacity()));
        brush.stroke_path(&line);
    };
    match path.paint_order() {
        usvg::PaintOrder::FillAndStroke => (fill(brush), stroke(brush)),
        usvg::PaintOrder::StrokeAndFill => (stroke(brush), fill(brush)),
    };
}

fn colour(paint: &usvg::Paint, opacity: usvg::Opacity) -> AlphaColor<Srgb> {
    let usvg::Paint::Color(it) = paint else { return AlphaColor::TRANSPARENT };
    AlphaColor::from_rgba8(it.red, it.green, it.blue, opacity.to_u8())
}

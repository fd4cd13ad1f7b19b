//! The board as a file.

mod effort;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use pbem_client::failure::{Failure, Result};
use pbem_client::records::art::{Picture, media_type};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

use crate::files;

/// Writes SVG or PNG, as the file's name says.
pub fn write(svg: &str, path: &Path) -> Result<()> {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "svg" => files::export_over_its_like(path, svg.as_bytes()),
        Some(extension) if extension == "png" => files::export_over_its_like(path, &png(svg)?),
        _ => Err(Failure::new("a picture is SVG or PNG").hint("End its name with .svg or .png.")),
    }
}

/// At the picture's own size. The font is built in, so that every computer draws the same.
fn png(svg: &str) -> Result<Vec<u8>> {
    const LONGEST_SIDE: f32 = 8000.0;
    let tree = read(svg, None)?;
    let scale = (LONGEST_SIDE / tree.size().width().max(tree.size().height())).min(1.0);
    let canvas = paint(&tree, scale)?;
    let (size, mut pixels) = ([canvas.width(), canvas.height()], canvas.take());
    // The canvas is opaque, and too large to copy quickly.
    let count = pixels.len() / 4;
    (0..count).for_each(|at| pixels.copy_within(4 * at..4 * at + 3, 3 * at));
    encode(size, &pixels[..3 * count], None).map_err(|error| failure(error.to_string()))
}

/// Each pixel is three bytes, or else one from a palette.
fn encode(
    [width, height]: [u32; 2],
    pixels: &[u8],
    palette: Option<Vec<u8>>,
) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(palette.as_ref().map_or(png::ColorType::Rgb, |_| png::ColorType::Indexed));
    encoder.set_filter(palette.as_ref().map_or(png::Filter::Up, |_| png::Filter::NoFilter));
    // A mail's is small, and is kept by every player.
    let level = if palette.is_some() { 3 } else { 1 };
    encoder.set_deflate_compression(png::DeflateCompression::Level(level));
    palette.into_iter().for_each(|it| encoder.set_palette(it));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels).and_then(|()| writer.finish())?;
    Ok(file)
}

/// In 128 colours, since every player keeps a copy of every turn's picture. Nobody has asked for it,
/// and a stranger may have written its scenario, so there is none if it would take long to draw.
pub fn for_mail(svg: &str) -> Option<Vec<u8>> {
    const WIDTH: f32 = 1000.0;
    let tree = read(svg, Some(effort::without_specks(svg, WIDTH)?)).ok()?;
    let scale = (WIDTH / tree.size().width()).min(2.0 * WIDTH / tree.size().height());
    let canvas = effort::is_quick_to_paint(&tree, scale).then(|| paint(&tree, scale))?.ok()?;
    let pixels = canvas.data().as_chunks::<4>().0;
    let sample = Vec::from_iter(pixels.iter().step_by(97).copied());
    let palette = color_quant::NeuQuant::new(1, 128, sample.as_flattened());
    // Most of a map is long runs of one colour.
    let runs = pixels.par_chunk_by(|a, b| a == b);
    let indexed =
        runs.flat_map_iter(|run| std::iter::repeat_n(palette.index_of(&run[0]) as u8, run.len()));
    let size = [canvas.width(), canvas.height()];
    encode(size, &indexed.collect::<Vec<_>>(), Some(palette.color_map_rgb())).ok()
}

/// Each run of text would index the font's old table of kerning anew, and then use its newer one.
fn without_old_kerning(font: &[u8]) -> Vec<u8> {
    let mut font = font.to_vec();
    if let Some(tag) = font.windows(4).position(|tag| tag == b"kern") {
        font[tag + 3] = b'm';
    }
    font
}

fn failure(cause: String) -> Failure {
    Failure::new(format!("cannot draw the board: {cause}")).hint("Try it as SVG.")
}

/// Each SVG within another would be drawn on a sheet as large as the whole table.
fn flattened(image: usvg::ImageKind) -> Option<usvg::ImageKind> {
    let usvg::ImageKind::SVG(tree) = image else { return Some(image) };
    let scale = (3000.0 / tree.size().width().max(tree.size().height())).min(1.0);
    let size = tree.size().to_int_size().scale_by(scale)?;
    let mut canvas = tiny_skia::Pixmap::new(size.width(), size.height())?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut canvas.as_mut());
    Some(usvg::ImageKind::PNG(canvas.encode_png().ok()?.into()))
}

fn read(svg: &str, style_sheet: Option<String>) -> Result<usvg::Tree> {
    let mut options = usvg::Options { style_sheet, ..usvg::Options::default() };
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        options.fontdb_mut().load_font_data(without_old_kerning(font));
    }
    options.fontdb_mut().set_serif_family("DejaVu Sans");
    // A module's SVG may name no file, and may embed only what could have been imported.
    let usual = usvg::ImageHrefResolver::default_data_resolver();
    let drawn = Mutex::new(BTreeMap::<_, usvg::ImageKind>::new());
    options.image_href_resolver = usvg::ImageHrefResolver {
        resolve_data: Box::new(move |_, file, options| {
            let sha256 = Picture::of(&file).ok()?.sha256;
            let known = drawn.lock().ok()?.get(&sha256).cloned();
            let image = known.or_else(|| flattened(usual(media_type(&file)?, file, options)?))?;
            drawn.lock().ok()?.insert(sha256, image.clone());
            Some(image)
        }),
        resolve_string: Box::new(|_, _| None),
    };
    usvg::Tree::from_str(svg, &options).map_err(|error| failure(error.to_string()))
}

fn paint(tree: &usvg::Tree, scale: f32) -> Result<tiny_skia::Pixmap> {
    let size = tree.size();
    let canvas =
        tiny_skia::Pixmap::new((size.width() * scale) as u32, (size.height() * scale) as u32);
    let mut canvas = canvas.ok_or_else(|| failure("it has no size".to_owned()))?;
    let width = canvas.width();
    let rows = (canvas.height() as usize).div_ceil(rayon::current_num_threads());
    let bands = canvas.data_mut().par_chunks_mut(4 * width as usize * rows).enumerate();
    bands.for_each(|(number, band)| {
        let height = band.len() as u32 / 4 / width;
        let Some(mut band) = tiny_skia::PixmapMut::from_bytes(band, width, height) else { return };
        band.fill(tiny_skia::Color::WHITE);
        let top = (number * rows) as f32;
        resvg::render(
            tree,
            tiny_skia::Transform::from_scale(scale, scale).post_translate(0.0, -top),
            &mut band,
        );
    });
    Ok(canvas)
}

//! The board as a file.

mod effort;
mod painting;
mod reading;

use std::error::Error;
use std::io::Write;
use std::path::Path;

use pbem_client::failure::{Failure, Result};
use rayon::prelude::*;
use resvg::usvg::roxmltree::Document;

use crate::files;
use painting::Painting;

/// Writes SVG or PNG, as the file's name says.
pub fn write(svg: &str, path: &Path) -> Result<()> {
    let failure =
        |cause| Failure::new(format!("cannot draw the board: {cause}")).hint("Try it as SVG.");
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "svg" => files::export_over_its_like(path, svg.as_bytes()),
        Some(extension) if extension == "png" => {
            files::export_over_its_like(path, &png(svg).map_err(failure)?)
        }
        _ => Err(Failure::new("a picture is SVG or PNG").hint("End its name with .svg or .png.")),
    }
}

/// At the picture's own size.
fn png(svg: &str) -> std::result::Result<Vec<u8>, Box<dyn Error>> {
    const LONGEST_SIDE: f32 = 8000.0;
    let outlines = reading::read(&Document::parse(svg)?, String::new())?;
    let size = outlines.tree.size();
    let painting =
        Painting::of(&outlines, (LONGEST_SIDE / size.width().max(size.height())).min(1.0));
    let mut file = Vec::new();
    let mut writer = encoder(&mut file, &painting, png::ColorType::Rgb).write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    let mut bands = painting.bands();
    let mut painted = bands.next();
    // Each lot is packed while the next is painted.
    while let Some(lot) = painted {
        let mut rows = lot.iter().flat_map(|band| band.data().chunks(band.width().into()));
        let packed;
        (packed, painted) = rayon::join(
            || {
                rows.try_for_each(|row| {
                    stream.write_all(
                        Vec::from_iter(row.iter().map(|it| [it.r, it.g, it.b])).as_flattened(),
                    )
                })
            },
            || bands.next(),
        );
        packed?;
    }
    stream.finish().and_then(|()| writer.finish())?;
    Ok(file)
}

fn encoder<'a>(
    file: &'a mut Vec<u8>,
    painting: &Painting,
    colours: png::ColorType,
) -> png::Encoder<'a, &'a mut Vec<u8>> {
    let mut encoder = png::Encoder::new(file, painting.size[0].into(), painting.size[1].into());
    encoder.set_color(colours);
    let is_indexed = colours == png::ColorType::Indexed;
    encoder.set_filter(if is_indexed { png::Filter::NoFilter } else { png::Filter::Up });
    // A mail's is small, and is kept by every player.
    let level = if is_indexed { 3 } else { 1 };
    encoder.set_deflate_compression(png::DeflateCompression::Level(level));
    encoder
}

/// In 128 colours, since every player keeps a copy of every turn's picture. Nobody has asked for it,
/// and a stranger may have written its scenario, so there is none if it would take long to draw.
pub fn for_mail(svg: &str) -> Option<Vec<u8>> {
    const WIDTH: f32 = 1000.0;
    let document = effort::parse(svg)?;
    let outlines = reading::read(&document, effort::without_specks(&document, WIDTH)?).ok()?;
    let size = outlines.tree.size();
    let painting = Painting::of(&outlines, (WIDTH / size.width()).min(2.0 * WIDTH / size.height()));
    if !effort::is_quick_to_paint(&painting) {
        return None;
    }
    let mut canvas = Vec::new();
    painting.bands().flatten().for_each(|band| canvas.extend(band.data_as_u8_slice()));
    let pixels = canvas.as_chunks::<4>().0;
    let sample = Vec::from_iter(pixels.iter().step_by(97).copied());
    let palette = color_quant::NeuQuant::new(1, 128, sample.as_flattened());
    // Most of a map is long runs of one colour.
    let runs = pixels.par_chunk_by(|a, b| a == b);
    let indexed =
        runs.flat_map_iter(|run| std::iter::repeat_n(palette.index_of(&run[0]) as u8, run.len()));
    let mut file = Vec::new();
    let mut encoder = encoder(&mut file, &painting, png::ColorType::Indexed);
    encoder.set_palette(palette.color_map_rgb());
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&indexed.collect::<Vec<_>>()).and_then(|()| writer.finish()).ok()?;
    Some(file)
}

//! The board in 256 colours, since every player keeps a copy of every turn's picture.

use crate::picture;

const WIDTH: u32 = 1000;
/// Colours that agree in the top four bits of each channel count as one.
const SHADES: usize = 1 << 12;

/// `None` if it cannot be drawn: the turn goes all the same.
pub fn png(svg: &str) -> Option<Vec<u8>> {
    let canvas = picture::draw(svg, Some(WIDTH)).ok()?;
    let pixels: &[[u8; 4]] = canvas.data().as_chunks().0;
    let mut sums = vec![[0_u64; 4]; SHADES];
    for pixel @ &[red, green, blue, _] in pixels {
        let sum = &mut sums[shade(pixel)];
        *sum = [sum[0] + red as u64, sum[1] + green as u64, sum[2] + blue as u64, sum[3] + 1];
    }
    let mean =
        |[colour @ .., count]: [u64; 4]| (count, colour.map(|sum| (sum / count.max(1)) as u8));
    let shades: Vec<_> = sums.into_iter().map(mean).collect();
    let mut commonest = shades.clone();
    commonest.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let palette: Vec<[u8; 3]> = commonest.iter().take(256).map(|(_, colour)| *colour).collect();
    let places: Vec<u8> = shades
        .iter()
        .map(|(count, it)| if *count > 0 { nearest(&palette, it) } else { 0 })
        .collect();
    let indexed: Vec<u8> = pixels.iter().map(|pixel| places[shade(pixel)]).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, canvas.width(), canvas.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.concat());
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&indexed).and_then(|()| writer.finish()).ok()?;
    Some(file)
}

fn shade(&[red, green, blue, _]: &[u8; 4]) -> usize {
    (red as usize >> 4) << 8 | (green as usize >> 4) << 4 | blue as usize >> 4
}

fn nearest(palette: &[[u8; 3]], colour: &[u8; 3]) -> u8 {
    let distance = |other: &[u8; 3]| -> u32 {
        other.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
    };
    (0..=u8::MAX).zip(palette).min_by_key(|(_, other)| distance(other)).map_or(0, |(at, _)| at)
}

//! What kind of picture a file is, and its size.

use std::io::Cursor;

use pbem_ruleset::{Hash, Hex};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Drawing one takes four bytes a pixel.
const MOST_PIXELS: u64 = 200_000_000;
const LONGEST_SIDE: u32 = 30_000;

/// A picture as a scenario lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub sha256: Hash,
    pub size: [u32; 2],
}

impl Picture {
    /// Or else what is wrong with the file, in words that follow its name.
    pub fn of(file: &[u8]) -> Result<Self, &'static str> {
        let size = match media_type(file).ok_or("is no PNG, JPEG, GIF, WebP or SVG picture")? {
            SVG => svg_size(file),
            _ => imagesize::blob_size(file).ok().map(|it| [it.width as u32, it.height as u32]),
        };
        let [width, height] = size.filter(|size| !size.contains(&0)).ok_or("has no size")?;
        let size = if orientation(file) > 4 { [height, width] } else { [width, height] };
        if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err("is past the limit of 200 million pixels, or of 30,000 on a side");
        }
        Ok(Self { sha256: Hex(Sha256::digest(file).into()), size })
    }
}

/// How a camera says that a JPEG is to be turned, from 1 to 8. From 5 on, it is stored on its side.
pub fn orientation(file: &[u8]) -> u32 {
    let read = || {
        let tags = exif::Reader::new().read_from_container(&mut Cursor::new(file)).ok()?;
        tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
    };
    let is_jpeg = media_type(file) == Some("image/jpeg");
    is_jpeg.then(read).flatten().filter(|it| (1..=8).contains(it)).unwrap_or(1)
}

/// The same JPEG, with its camera's tags no longer named as such, so that nothing turns it again.
pub fn untagged(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    if let Some(at) = file.windows(6).position(|it| it == b"Exif\0\0") {
        file[at] = b'-';
    }
    file
}

/// Whether it is a PNG that shows nothing. Those pack small, so no large file is looked into.
pub fn is_clear(file: &[u8]) -> bool {
    let read = || {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let samples = Some(reader.output_color_type().0.samples()).filter(|it| it % 2 == 0)?;
        while let Some(row) = reader.next_row().ok()? {
            if row.data().chunks(samples).any(|pixel| pixel[samples - 1] > 0) {
                return None;
            }
        }
        Some(())
    };
    file.len() < 16 << 10 && read().is_some()
}

const SVG: &str = "image/svg+xml";

/// By what the file holds, whatever it is called.
pub fn media_type(file: &[u8]) -> Option<&'static str> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => svg_tag(file).map(|_| SVG),
    }
}

/// The attributes of an SVG document's first tag.
fn svg_tag(file: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&file[..file.len().min(16_384)]);
    let start = start.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let (_, tag) = start.starts_with('<').then(|| start.split_once("<svg"))??;
    Some(tag.split_once('>')?.0.replace(['\n', '\r', '\t'], " ").replace('\'', "\""))
}

fn svg_size(file: &[u8]) -> Option<[u32; 2]> {
    const UNITS: [(&str, f64); 6] =
        [("px", 1.0), ("pt", 4.0 / 3.0), ("in", 96.0), ("cm", 37.795), ("mm", 3.7795), ("", 1.0)];
    let tag = svg_tag(file)?;
    let attribute = |name: &str| tag.split_once(&format!(" {name}=\""))?.1.split('"').next();
    let length = |name, place| {
        let stated = attribute(name).and_then(|text| {
            let read = |(unit, px): &(&str, f64)| {
                Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * px)
            };
            UNITS.iter().find_map(read)
        });
        let viewed = || {
            let mut parts = attribute("viewBox")?.split([' ', ',']).filter(|part| !part.is_empty());
            parts.nth(place)?.parse().ok()
        };
        stated.or_else(viewed).map(|length: f64| length.round() as u32)
    };
    Some([length("width", 2)?, length("height", 3)?])
}

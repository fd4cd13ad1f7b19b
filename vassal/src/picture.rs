//! What kind of picture a file is, and its size.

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
        let size = match media_type(file).ok_or("is no PNG, JPEG, GIF or SVG picture")? {
            SVG => svg_size(file),
            _ => imagesize::blob_size(file).ok().map(|it| [it.width as u32, it.height as u32]),
        };
        let size @ [width, height] = size.filter(|size| !size.contains(&0)).ok_or("has no size")?;
        if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err("is past the limit of 200 million pixels, or of 30,000 on a side");
        }
        Ok(Self { sha256: Hex(Sha256::digest(file).into()), size })
    }
}

const SVG: &str = "image/svg+xml";

/// By what the file holds, whatever it is called.
pub fn media_type(file: &[u8]) -> Option<&'static str> {
    match file {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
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
            let parts = attribute("viewBox")?.split([' ', ',']).filter(|part| !part.is_empty());
            parts.clone().nth(place)?.parse().ok()
        };
        stated.or_else(viewed).map(|length: f64| length.round() as u32)
    };
    Some([length("width", 2)?, length("height", 3)?])
}

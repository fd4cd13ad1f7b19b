//! The pictures that games at the table name by their hashes. They never enter a log or a mail.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::{Game, Hash, Hex, Scenario, Viewer};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Home;
use crate::failure::{Failure, Result};
use crate::text::{count, slug};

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
    /// Where a home keeps it.
    pub fn file(&self) -> String {
        format!("art/{}", self.sha256)
    }

    /// Or else what is wrong with the file, in words that follow its name.
    pub fn of(file: &[u8]) -> std::result::Result<Self, &'static str> {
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

/// Where a module's description is kept, for its saved games.
pub fn module_file(name: &str) -> String {
    format!("art/modules/m-{:.60}.json", slug(name))
}

impl Home {
    /// What can be imported again is kept with no lock, and read back since that promises nothing.
    pub fn keep_art(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let is_kept = || self.read(name).is_ok_and(|kept| kept.as_deref() == Some(bytes));
        if is_kept() {
            return Ok(());
        }
        self.host.cache(&self.name(name), bytes);
        if is_kept() {
            return Ok(());
        }
        _ = self.host.commit(&[(self.name(name), None)]);
        Err(Failure::new(format!(
            "the pictures could not be kept in {}",
            self.place("art").display()
        ))
        .hint("Free some space, or check that you may write there, and import them again."))
    }

    /// `name` is what to call the file, if it is no picture.
    pub fn keep_picture(&self, name: &str, file: &[u8]) -> Result<Picture> {
        let picture = Picture::of(file).map_err(|fault| Failure::new(format!("{name} {fault}")))?;
        self.keep_art(&picture.file(), file).map(|()| picture)
    }

    pub fn picture(&self, sha256: Hash) -> Option<(&'static str, Arc<[u8]>)> {
        let file = self.read(&format!("art/{sha256}")).ok()??;
        (Picture::of(&file).ok()?.sha256 == sha256).then_some((media_type(&file)?, file.into()))
    }

    /// Each of these pictures that is here, as a `data:` address. An SVG shown from one is only an
    /// image: it can run nothing and fetch nothing.
    pub fn addresses_of_art(&self, hashes: impl Iterator<Item = Hash>) -> BTreeMap<String, String> {
        let address = |sha256: Hash| {
            let (media_type, file) = self.picture(sha256)?;
            Some((
                sha256.to_string(),
                format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(file)),
            ))
        };
        hashes.filter_map(address).collect()
    }

    /// Keeps the pictures that a scenario file names, and lists any that it has no hash for.
    pub fn furnish(
        &self,
        scenario: &mut Scenario,
        read: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<()> {
        for (name, listed) in scenario.pictures() {
            if listed.is_some_and(|sha256| self.has(&format!("art/{sha256}"))) {
                continue;
            }
            let Some(file) = read(&name) else {
                let missing = Failure::new(format!("the picture `{name}` was not found"));
                listed.ok_or_else(|| {
                    missing.hint(
                        "It goes beside the scenario's file. On the page, choose the two together.",
                    )
                })?;
                continue;
            };
            let picture = self.keep_picture(&format!("`{name}`"), &file)?;
            if listed.is_none() {
                scenario.list_picture(&name, picture.sha256, picture.size);
            }
        }
        Ok(())
    }

    /// The table as an SVG document, with such art as is here.
    pub fn illustrate(&self, game: &Game, viewer: &Viewer) -> Option<String> {
        Some(game.scene(viewer)?.with_art(|sha256| self.picture(sha256)).svg())
    }

    /// Says which of a game's art is not here, and what to do about it.
    pub fn missing_art(&self, scenario: &Scenario) -> Option<String> {
        let wanted: Vec<Hash> = scenario.pictures().into_iter().filter_map(|it| it.1).collect();
        let missing = wanted.iter().filter(|it| !self.has(&format!("art/{it}"))).count();
        let lack = format!("{missing} of this game's {}", count(wanted.len(), "picture"));
        (missing > 0).then(|| match scenario.module() {
            Some((name, version)) if self.has(&module_file(name)) => format!(
                "Your copy of the module \"{name}\" differs from this game's, which is version \
                {version}. It lacks {lack}, which are drawn plain."
            ),
            Some((name, version)) => format!(
                "You lack {lack}, which are drawn plain. Import your own copy of the module \
                \"{name}\", version {version}, to see them."
            ),
            None => {
                format!("You lack {lack}, which are drawn plain. Import the files to see them.")
            }
        })
    }
}

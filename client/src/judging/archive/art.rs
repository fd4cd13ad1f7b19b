//! A site's pictures. Each is stored once, under its hash, so it needs no signature.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::{Hash, Log};

use crate::kept;
use crate::records::Home;
use crate::records::art::{Picture, media_type};
use crate::records::zips::Files;

/// The folder that has them.
pub const ART: &str = "art";
const SVG: &str = "image/svg+xml";

/// Where in the site each picture is.
pub type Addresses = BTreeMap<Hash, String>;

pub(super) struct Gallery<'a> {
    pub home: Option<&'a Home>,
    /// `None` for a picture that the home lacks.
    names: Mutex<BTreeMap<Hash, Option<String>>>,
    given: Mutex<BTreeSet<Hash>>,
}

impl<'a> Gallery<'a> {
    pub fn of(home: Option<&'a Home>) -> Self {
        Self { home, names: Mutex::default(), given: Mutex::default() }
    }

    pub fn addresses(&self, log: &Log) -> Addresses {
        let Some(home) = self.home else { return Addresses::new() };
        let (pictures, mut names) = (log.game().scenario().pictures(), kept(&self.names));
        let address = |sha256: Hash| {
            let name = || home.picture(sha256).map(|(media_type, _)| name_of(sha256, media_type));
            Some((sha256, names.entry(sha256).or_insert_with(name).clone()?))
        };
        pictures.into_iter().filter_map(|(_, sha256)| sha256).filter_map(address).collect()
    }

    pub fn new_files(&self, log: &Log) -> Files {
        let mut new = self.addresses(log);
        new.retain(|sha256, _| kept(&self.given).insert(*sha256));
        new.into_keys().filter_map(|sha256| stored(&self.home?.picture(sha256)?.1)).collect()
    }
}

fn name_of(sha256: Hash, media_type: &str) -> String {
    format!("{ART}/{sha256}.{}", media_type.split(['/', '+']).nth(1).unwrap_or_default())
}

/// A picture's name and file in a site. An SVG that is opened by itself runs its scripts, so it is
/// stored as an image inside another.
fn stored(file: &[u8]) -> Option<(String, Vec<u8>)> {
    let (picture, media_type) = (Picture::of(file).ok()?, media_type(file)?);
    let framed = || {
        let ([width, height], file) = (picture.size, BASE64_STANDARD.encode(file));
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" preserveAspectRatio="none"><image width="{width}" height="{height}" href="data:{SVG};base64,{file}"/></svg>"#
        )
    };
    let file = if media_type == SVG { framed().into() } else { file.to_vec() };
    Some((name_of(picture.sha256, media_type), file))
}

/// Whether a site's file is just the picture that its name says.
pub fn is_its_art(name: &str, file: &[u8]) -> bool {
    let framed = || {
        let (_, rest) = str::from_utf8(file).ok()?.split_once(";base64,")?;
        BASE64_STANDARD.decode(rest.split('"').next()?).ok()
    };
    stored(framed().as_deref().unwrap_or(file)).is_some_and(|it| it.0 == name && it.1 == file)
}

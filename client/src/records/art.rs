//! The pictures that games at the table name by their hashes. They never enter a log or a mail.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::{Game, Hash, Refusal, Scenario, Viewer};
pub use pbem_vassal::{Picture, media_type};

use super::Home;
use crate::failure::{Failure, Result};
use crate::text::count;

pub(super) fn picture_file(sha256: Hash) -> String {
    format!("art/{sha256}")
}

/// A browser turns a photo as its camera says, but what draws a PNG of the table does not.
fn upright((media_type, file): (&'static str, Arc<[u8]>)) -> (&'static str, Arc<[u8]>) {
    let way = pbem_vassal::orientation(&file);
    let Some([w, h]) = (way > 1).then(|| Some(Picture::of(&file).ok()?.size)).flatten() else {
        return (media_type, file);
    };
    let matrix = match way {
        2 => format!("-1 0 0 1 {w} 0"),
        3 => format!("-1 0 0 -1 {w} {h}"),
        4 => format!("1 0 0 -1 0 {h}"),
        5 => "0 1 1 0 0 0".to_owned(),
        6 => format!("0 1 -1 0 {w} 0"),
        7 => format!("0 -1 -1 0 {w} {h}"),
        _ => format!("0 -1 1 0 0 {h}"),
    };
    let ([across, down], data) = (
        if way > 4 { [h, w] } else { [w, h] },
        BASE64_STANDARD.encode(pbem_vassal::untagged(&file)),
    );
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{w}" height="{h}"><image width="{across}" height="{down}" transform="matrix({matrix})" href="data:{media_type};base64,{data}"/></svg>"#
    );
    ("image/svg+xml", svg.into_bytes().into())
}

impl Home {
    /// What can be imported again is kept with no lock, and read back since that promises nothing.
    pub(super) fn keep_art(&self, name: &str, bytes: &[u8]) -> std::result::Result<(), Refusal> {
        let is_kept = || self.read(name).is_ok_and(|kept| kept.as_deref() == Some(bytes));
        if is_kept() {
            return Ok(());
        }
        self.store.cache(&self.name(name), bytes);
        if is_kept() {
            return Ok(());
        }
        _ = self.store.commit(&[(self.name(name), None)]);
        Err(Refusal::new(format!(
            "the pictures could not be kept in {}",
            self.place("art").display()
        ))
        .hint("Free some space, or check that you may write there, and import them again."))
    }

    pub fn picture(&self, sha256: Hash) -> Option<(&'static str, Arc<[u8]>)> {
        let file = self.read(&picture_file(sha256)).ok()??;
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
            if listed.is_some_and(|sha256| self.has(&picture_file(sha256))) {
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
            let picture =
                Picture::of(&file).map_err(|fault| Failure::new(format!("`{name}` {fault}")))?;
            self.keep_art(&picture_file(picture.sha256), &file)?;
            if listed.is_none() {
                scenario.list_picture(&name, picture.sha256, picture.size);
            }
        }
        Ok(())
    }

    /// The table as an SVG document, with such art as is here.
    pub fn illustrate(&self, game: &Game, viewer: &Viewer) -> Option<String> {
        Some(game.scene(viewer)?.with_art(|sha256| self.picture(sha256).map(upright)).svg())
    }

    /// Says which of a game's art is not here, and what to do about it.
    pub fn missing_art(&self, scenario: &Scenario) -> Option<String> {
        let wanted: Vec<Hash> = scenario.pictures().into_iter().filter_map(|it| it.1).collect();
        let missing = wanted.iter().filter(|it| !self.has(&picture_file(**it))).count();
        let lack = format!("{missing} of this game's {}", count(wanted.len(), "picture"));
        (missing > 0).then(|| match scenario.module() {
            Some((name, version)) if self.catalogue(scenario).is_some() => format!(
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

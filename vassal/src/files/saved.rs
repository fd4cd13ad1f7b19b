//! A saved game: the commands that would lay it out again.

use std::collections::BTreeMap;

use super::package::{Allowance, Package, text_of};
use super::sequence::Fields;
use super::xml::{Element, plain};
use crate::{Refusal, Result};

pub struct Saved {
    commands: String,
    /// The name and version of the module that it was made with, which old ones do not say.
    pub module: Option<(String, String)>,
}

impl Saved {
    pub fn read(file: &[u8], allowance: &mut Allowance) -> Result<Self> {
        let unsaved = || Refusal::new("it is no VASSAL saved game, or it is damaged");
        let (mut module, mut bytes) = (None, file.to_vec());
        if file.starts_with(b"PK") {
            let mut package = Package::open(file)?;
            bytes = package.read(package.find("savedGame").ok_or_else(unsaved)?, allowance)?;
            if let Some(at) = package.find("moduledata") {
                let data = Element::parse(&text_of(&package.read(at, allowance)?)?).ok();
                let said = |tag| Some(plain(&data.as_ref()?.within(tag).next()?.text));
                module = said("name").map(|name| (name, said("version").unwrap_or_default()));
            }
        }
        if let Some(digits) = bytes.strip_prefix(b"!VCSK") {
            bytes = unmasked(digits.trim_ascii_end()).ok_or_else(unsaved)?;
        }
        let commands = text_of(&bytes)?;
        if commands.contains("begin_save") { Ok(Self { commands, module }) } else { Err(unsaved()) }
    }

    /// Commands nest, but only their order matters.
    fn commands(&self) -> impl Iterator<Item = &str> {
        self.commands.split('\x1b').map(|command| command.trim_end_matches('\\'))
    }

    /// Whether it is a log, with moves after its starting position.
    pub fn has_moves(&self) -> bool {
        self.commands().any(|command| command.starts_with("LOG\t"))
    }

    pub fn position(&self) -> impl Iterator<Item = &str> {
        self.commands().take_while(|command| !command.starts_with("LOG\t"))
    }

    /// What follows this in each command of the position that starts with it.
    pub fn after(&self, start: &'static str) -> impl Iterator<Item = &str> {
        self.position().filter_map(move |command| command.strip_prefix(start))
    }

    /// Each map's choice of boards.
    pub fn boards(&self) -> BTreeMap<&str, &str> {
        let named = self.position().map(|it| (it.split('\t').next().unwrap_or_default(), it));
        named.filter_map(|(name, list)| Some((name.strip_suffix("BoardPicker")?, list))).collect()
    }

    pub fn extensions(&self) -> impl Iterator<Item = String> {
        self.after("EXT\t").map(|it| Fields::of(it, '\t').text(0).to_owned())
    }
}

/// In hex, a key and then each byte exclusive-ored with it.
fn unmasked(digits: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = data_encoding::HEXLOWER_PERMISSIVE.decode(digits).ok()?;
    let key = *bytes.first()?;
    bytes.remove(0);
    if key != 0 {
        bytes.iter_mut().for_each(|byte| *byte ^= key);
    }
    Some(bytes)
}

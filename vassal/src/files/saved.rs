//! A saved game: the commands that would lay it out again. A log has its steps after those.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::package::{Allowance, Package, text_of};
use super::sequence::{Fields, join};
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

    pub fn check_whole(&self) -> Result<()> {
        match self.position().any(|it| it == "end_save") {
            true => Ok(()),
            false => Err(Refusal::new("it is cut short").hint("Get it again.")),
        }
    }

    /// The commands of each. Those of one step are nested, so each but its last ends in a backslash.
    pub fn steps(&self) -> impl Iterator<Item = Vec<&str>> {
        let mut rest = self.commands.split('\x1b').skip_while(|it| !it.starts_with("LOG\t"));
        std::iter::from_fn(move || {
            let mut step = Vec::new();
            loop {
                let Some(part) = rest.next() else { return Some(step).filter(|it| !it.is_empty()) };
                let command = part.trim_end_matches('\\');
                let logged = command.trim_start_matches('\'').strip_prefix("LOG\t");
                step.push(logged.unwrap_or(command));
                if command.len() == part.len() {
                    return Some(step);
                }
            }
        })
    }

    /// Commands nest, but only their order matters.
    pub fn position(&self) -> impl Iterator<Item = &str> {
        let commands = self.commands.split('\x1b').map(|command| command.trim_end_matches('\\'));
        commands.take_while(|command| !command.starts_with("LOG\t"))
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

/// A zip's comment, which ends its file.
const FROM_US: &str = "From pbem";

pub fn is_an_export(file: &[u8]) -> bool {
    file.ends_with(FROM_US.as_bytes())
}

/// A file for the module of that name and version. With no steps, it is a saved game.
pub fn write(module: [&str; 2], position: &[String], steps: &[Vec<String>]) -> Result<Vec<u8>> {
    const KEY: u8 = 0xa3;
    let logged = |step: &Vec<String>| join(step.iter().map(|it| format!("LOG\t{it}")), '\x1b');
    let commands = ["begin_save".to_owned()].into_iter().chain(position.iter().cloned());
    let commands = commands.chain(["end_save".to_owned()]).chain(steps.iter().map(logged));
    let masked =
        Vec::from_iter([KEY].into_iter().chain(join(commands, '\x1b').bytes().map(|it| it ^ KEY)));
    let [name, version] = module.map(|it| it.replace('&', "&amp;").replace('<', "&lt;"));
    let data = |more: &str| {
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<data version=\"1\"><version>{version}</version>\
            <VassalVersion>3.7.0</VassalVersion><dateSaved>0</dateSaved>{more}</data>"
        )
    };
    let files = [
        ("savedGame", format!("!VCSK{}", hex::encode(masked))),
        ("savedata", data("<description>From pbem</description>")),
        ("moduledata", data(&format!("<name>{name}</name>"))),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    _ = zip.set_comment(FROM_US);
    let written = files.iter().try_for_each(|(name, text)| {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())
    });
    let file = written.and_then(|()| Ok(zip.finish()?.into_inner()));
    file.map_err(|error| Refusal::new(error.to_string()))
}

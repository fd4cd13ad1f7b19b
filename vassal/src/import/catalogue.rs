//! What a home keeps of a module: a short list, and files that go by their hashes.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use pbem_ruleset::{Hash, Hex};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Refusal, Result};

/// What an import needs of the program that calls it.
pub trait Shelf {
    fn keep(&self, sha256: Hash, file: &[u8]) -> Result<()>;
    fn file(&self, sha256: Hash) -> Option<Vec<u8>>;
    fn keep_catalogue(&self, catalogue: &Catalogue) -> Result<()>;
    /// Each version of the module of that name, or with no name of every module.
    fn catalogues(&self, name: Option<&str>) -> Vec<Catalogue>;
    /// Comes before each of so many parts of `what`. A refusal ends the import.
    fn advance(&self, _what: &'static str, _parts: usize) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Catalogue {
    pub name: String,
    pub version: String,
    /// The module's own text, and the table's `Kit` of its counters.
    pub source: Hash,
    pub kit: Hash,
    /// Its hands and private windows, by the names that they have as maps.
    pub private: Vec<String>,
    pub charts: Vec<Chart>,
    pub set_ups: Vec<SetUp>,
    /// The secrets of each saved game, by what its scenario knows that by.
    #[serde(default)]
    pub secrets: BTreeMap<String, Hash>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    /// The one whose notes it is.
    pub set_up: Option<String>,
    pub file: Hash,
    /// Otherwise its file is a list of parts.
    pub is_pdf: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SetUp {
    pub name: String,
    pub title: String,
    pub file: Hash,
}

pub fn keep(shelf: &dyn Shelf, file: &[u8]) -> Result<Hash> {
    let sha256 = Hex(Sha256::digest(file).into());
    shelf.keep(sha256, file).map(|()| sha256)
}

pub fn keep_json(shelf: &dyn Shelf, value: &impl Serialize) -> Result<Hash> {
    keep(shelf, &serde_json::to_vec(value).map_err(|error| Refusal::new(error.to_string()))?)
}

pub fn read_json<T: DeserializeOwned>(shelf: &dyn Shelf, sha256: Hash) -> Option<T> {
    serde_json::from_slice(&shelf.file(sha256)?).ok()
}

pub(super) fn pack(shelf: &dyn Shelf, text: &str) -> Result<Hash> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    let packed = packer.write_all(text.as_bytes()).and_then(|()| packer.finish());
    keep(shelf, &packed.map_err(|error| Refusal::new(error.to_string()))?)
}

pub(super) fn unpack(shelf: &dyn Shelf, sha256: Hash) -> Option<String> {
    let mut text = String::new();
    GzDecoder::new(&*shelf.file(sha256)?).read_to_string(&mut text).ok().map(|_| text)
}

impl SetUp {
    /// A module may have hundreds, so they are packed.
    pub(super) fn keep(shelf: &dyn Shelf, name: &str, title: &str, json: &str) -> Result<Self> {
        Ok(Self { name: name.to_owned(), title: title.to_owned(), file: pack(shelf, json)? })
    }

    /// As JSON.
    pub fn scenario(&self, shelf: &dyn Shelf) -> Option<String> {
        unpack(shelf, self.file)
    }
}

//! Zips of many files, as a home is exported and a site is downloaded. No name in one is trusted.

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::failure::{Failure, Result};

const MOST_BYTES: u64 = 500 << 20;
const MOST_FILES: usize = 20_000;

/// The largest zip that is within the limits, with its names and its headers.
pub const LARGEST: u64 = MOST_BYTES + (32 << 20);

pub type Files = Vec<(String, Vec<u8>)>;

/// What is packed must be held to this too, if it is ever to be unpacked here.
pub(super) fn check_limits(files: usize, bytes: u64) -> Result<()> {
    match files > MOST_FILES || bytes > MOST_BYTES {
        true => Err(Failure::new("it is past the limit of 500 MiB or 20,000 files")),
        false => Ok(()),
    }
}

/// `mode` is who may read each file, once it is unpacked on Unix.
pub fn pack(files: Files, mode: u32) -> Result<Vec<u8>> {
    let pack = || -> ZipResult<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(&bytes)?;
        }
        zip.finish().map(Cursor::into_inner)
    };
    pack().map_err(|error| Failure::new(format!("cannot pack the files: {error}")))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("it is written to memory")
}

/// Whether it is a zip with a file whose name ends so.
pub fn has(zip: &[u8], ending: &str) -> bool {
    zip.starts_with(b"PK")
        && ZipArchive::new(Cursor::new(zip))
            .is_ok_and(|archive| archive.file_names().any(|name| name.ends_with(ending)))
}

pub fn unpack(zip: &[u8]) -> Result<Files> {
    fn damaged<E>(_: E) -> Failure {
        Failure::new("it is no zip, or is damaged")
    }
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(damaged)?;
    let (mut files, mut total, listed) = (Vec::new(), 0_u64, archive.len());
    for at in 0..listed {
        let file = archive.by_index(at).map_err(damaged)?;
        let (name, size, mut bytes) = (file.name().to_owned(), file.size(), Vec::new());
        total = total.saturating_add(size);
        check_limits(listed, total)?;
        // Asking for more than its size has the checksum checked.
        file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        files.push((name, bytes));
    }
    Ok(files)
}

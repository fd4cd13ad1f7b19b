//! VASSAL modules and saved games. No mutation would get past a zip's checksum, so each is zipped here.

use std::io::{Cursor, Write};
use std::sync::Arc;

use pbem_client::host::Memory;
use pbem_client::records::{Home, modules};
use pbem_core::Scenario;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::games;

const BUILD_FILE: &str = include_str!("../../fixtures/modules/buildFile.xml");
const PICTURE: &[u8] = br#"<svg width="6in" viewBox="0 0 600 400"/>"#;

pub fn build_files() -> Vec<Vec<u8>> {
    vec![BUILD_FILE.into()]
}

pub fn saved_games() -> Vec<Vec<u8>> {
    vec![
        include_str!("../../fixtures/modules/saved.txt").replace('\n', "\x1b").into(),
        PICTURE.into(),
    ]
}

pub fn build_file(input: &[u8]) {
    import(&[("buildFile", input), ("images/map.svg", PICTURE)]);
}

/// The same bytes serve as a picture.
pub fn saved_game(input: &[u8]) {
    import(&[("buildFile", BUILD_FILE.as_bytes()), ("a.vsav", input), ("images/army.svg", input)]);
}

/// Whatever is imported must start, and be drawn.
fn import(files: &[(&str, &[u8])]) {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let module = (String::new(), zip.finish().unwrap().into_inner());
    let imported = modules::import(&Home::on(Arc::new(Memory::new(""))), &[module]);
    for made in imported.into_iter().flat_map(|it| it.scenarios) {
        let log = Scenario::parse(&made.json).and_then(games::invite).unwrap();
        assert!(log.game().picture(&Default::default()).is_some());
    }
}

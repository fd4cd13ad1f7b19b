//! Importing a module on the page, and handing the page its art.

use pbem_core::Hash;
use serde::Serialize;

use super::{Response, Upload};
use crate::failure::Result;
use crate::records::{Home, modules};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ImportedModule {
    scenarios: Vec<ImportedScenario>,
    secrets: Vec<String>,
    left_out: Vec<String>,
    pictures: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ImportedScenario {
    title: String,
    pieces: usize,
    file: Upload,
}

pub fn import(home: &Home, files: Vec<Upload>) -> Result<Response> {
    let files = files.into_iter().map(|file| Ok((file.name.clone(), file.bytes()?)));
    let modules::Imported { scenarios, secrets, left_out, pictures, .. } =
        modules::import(home, &files.collect::<Result<Vec<_>>>()?)?;
    let shown = |modules::Made { name, title, toml, pieces, .. }| ImportedScenario {
        title,
        pieces,
        file: Upload::of(&format!("{name}.toml"), toml.as_bytes()),
    };
    let scenarios = scenarios.into_iter().map(shown).collect();
    Ok(Response::Module(ImportedModule { scenarios, secrets, left_out, pictures }))
}

pub fn art(home: &Home, hashes: &[Hash]) -> Response {
    Response::Art { art: home.addresses_of_art(hashes.iter().copied()) }
}

//! Importing a module on the page.

use serde::Serialize;

use super::Upload;
use pbem_client::failure::Result;
use pbem_client::records::{Home, modules};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ImportedModule {
    scenarios: Vec<ImportedScenario>,
    secrets: Vec<String>,
    left_out: Vec<String>,
    commands: Vec<String>,
    pictures: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ImportedScenario {
    title: String,
    pieces: usize,
    file: Upload,
}

pub fn import(home: &Home, files: Vec<Upload>) -> Result<ImportedModule> {
    let modules::Imported { scenarios, warnings: secrets, left_out, commands, pictures, .. } =
        modules::import(home, &Upload::named_bytes(files))?;
    let shown = |modules::Made { name, title, json, pieces, .. }| ImportedScenario {
        title,
        pieces,
        file: Upload::of(&format!("{name}.json"), json.as_bytes()),
    };
    let scenarios = scenarios.into_iter().map(shown).collect();
    Ok(ImportedModule { scenarios, secrets, left_out, commands, pictures })
}

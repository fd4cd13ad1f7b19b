//! Playing a ruleset with no log, for its tests.

mod playout;
mod sandbox;

use pbem_ruleset::{Chance, Rulebook, toml_file};
pub use playout::{Style, house_rules, matches, playouts, playouts_of};
pub use sandbox::{Sandbox, loaded, setup};
use serde_json::Value;

/// A scenario as a release shipped it, which its log of that name embeds.
pub fn embedded(log: &str) -> Value {
    let path = format!("{}/../../logs/{log}.pbem", env!("CARGO_MANIFEST_DIR"));
    let log = std::fs::read_to_string(path).unwrap();
    serde_json::from_str::<Value>(log.lines().next().unwrap()).unwrap()["body"]["scenario"].take()
}

/// A shipped scenario as a log would embed it.
pub fn shipped(rulebook: &Rulebook, name: &str) -> Value {
    let text = rulebook.shipped.iter().find(|it| it.name == name).unwrap().text;
    let mut data = toml_file::read(text).unwrap();
    if let Some(base) = data.as_object_mut().unwrap().remove("extends") {
        let changes = std::mem::replace(&mut data, shipped(rulebook, base.as_str().unwrap()));
        toml_file::overlay(&mut data, changes);
    }
    (rulebook.read_file)(&mut data, true).unwrap();
    data
}

/// For a call whose result does not turn on chance.
pub fn any_chance() -> Chance {
    Chance::new([0; 32])
}

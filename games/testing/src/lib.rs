//! Playing a ruleset with no log, for its tests.

mod playout;
mod sandbox;

use pbem_ruleset::{Chance, Rulebook, toml_file};
pub use playout::{Style, house_rules, matches, playouts, playouts_of};
pub use sandbox::{Sandbox, loaded, setup};
use serde_json::Value;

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

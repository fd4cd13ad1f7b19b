//! Which pbem wrote a thing. Each says its version in a member such as `pbem_card`, and with none it is 1.

use serde::Deserialize;

use crate::failure::{Failure, Result};

/// The file that gives a whole home's version, and what it holds.
pub(super) const MARKER: (&str, &[u8]) = ("home.json", b"{\"pbem_home\":1}\n");

/// From 2, no win is scored while the winner has a secret sealed.
pub const TOURNAMENT: u64 = 2;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Versions {
    pbem_home: u64,
    pbem_key: u64,
    pbem_card: u64,
    pbem_deputy: u64,
    pbem_tournament: u64,
}

/// Refuses a file of a later version, whatever else it holds. Any other is left to its own reader.
pub fn check(file: &[u8]) -> Result<()> {
    let json = pbem_core::decode(file);
    let is_later = |it: Versions| {
        it.pbem_home.max(it.pbem_key).max(it.pbem_card).max(it.pbem_deputy) > 1
            || it.pbem_tournament > TOURNAMENT
    };
    // Serde would read a list as the members in order.
    match json.trim_ascii_start().starts_with(b"{")
        && serde_json::from_slice(&json).is_ok_and(is_later)
    {
        true => Err(too_new()),
        false => Ok(()),
    }
}

pub fn too_new() -> Failure {
    Failure::new("it is too new, since it was written by a newer pbem")
        .hint("Install a newer pbem, or open a newer page. Nothing is wrong with it, and nothing is lost.")
}

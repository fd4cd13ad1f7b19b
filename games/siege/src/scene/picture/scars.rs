//! What the siege has done to the city: breaches, damage, wrecks, the mine, and who holds each gate.

use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::Style::{Centred, FillOpacity};
use pbem_ruleset::scene::shape::{group, rect, text};

use super::city::{expanse, stamp};
use crate::scenario::hex::Hex;
use crate::scenario::{Side, Terrain};
use crate::state::Siege;

pub(super) fn draw(game: &Siege) -> Vec<Shape> {
    // Once the fighting starts, the damage shows where the mine was.
    let shaft = game.state.mine.filter(|_| game.state.turn == 0);
    let mut scars = Vec::from_iter(shaft.map(|hex| stamp("shaft", hex)));
    for &hex in &game.map().hexes {
        if game.terrain(hex) == Terrain::Breach {
            // The rubble covers the wall, and the hex's name with it.
            let (x, y) = hex.centre();
            let name = text(x, y - 24, 11, &hex.to_string()).fill("#fff").with(Centred);
            scars.extend([stamp("breach", hex), name]);
        } else if game.is_gate(hex) {
            let colour = if game.holder(hex) == Side::Romans { "#c0261c" } else { "#1d56a8" };
            scars.push(stamp("hex", hex).line(colour, 5));
        }
    }
    let keys = (0..game.map().areas.len()).flat_map(|area| game.key_hexes(area));
    let strongholds = keys.filter(|&hex| game.terrain(hex) != Terrain::BuiltUp);
    scars.extend(strongholds.map(|hex| stamp("hex", hex).line("#e8a800", 6)));
    scars.extend(game.state.wrecks.iter().map(|&hex| stamp("wreck", hex)));
    scars.extend(game.is_night().then(|| expanse(game).fill("#10204a").with(FillOpacity(25))));
    scars
}

/// A label under each battered wall that still stands.
pub(super) fn damage(game: &Siege) -> impl Iterator<Item = Shape> {
    let stands = |&(&hex, &damage): &(&Hex, _)| damage > 0 && game.terrain(hex) != Terrain::Breach;
    game.state.damage.iter().filter(stands).map(|(&hex, damage)| {
        let ((x, y), strength) = (hex.centre(), game.going(hex).breach);
        let words = text(x, y + 36, 12, &format!("{damage}/{strength}")).fill("#fff").with(Centred);
        group([rect(x - 22, y + 25, 44, 13).fill("#d2480f"), words])
    })
}

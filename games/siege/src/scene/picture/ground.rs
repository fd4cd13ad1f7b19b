//! What covers each hex. It is all plain paths, which a browser handles far faster than a placed
//! shape for each of two thousand hexes.

use pbem_ruleset::prose::grouped;
use pbem_ruleset::scene::shape::Style::{self, Fill, RoundEnds, Stroke};
use pbem_ruleset::scene::{Length, Shape};

use super::patchwork::Patchwork;
use crate::scenario::Terrain;
use crate::scenario::hex::Hex;
use crate::state::Siege;

#[derive(PartialEq)]
pub(super) struct Ground {
    colour: &'static str,
    styles: &'static [Style],
    /// The outline of what stands on it, from the hex's centre.
    art: &'static str,
}

const fn bare(colour: &'static str) -> Ground {
    Ground { colour, styles: &[], art: "" }
}

const fn houses(art: &'static str) -> Ground {
    Ground { colour: "#e2cfab", styles: &[Fill("#cdb08a"), Stroke("#957655", Length(15))], art }
}

const STREET: Ground = bare("#eee1bf");
const COURT: Ground = bare("#fcf7ea");
pub(super) const STONE: Ground = bare("#b9b3a5");
pub(super) const SLOPE: Ground = Ground {
    colour: "#c9ac74",
    styles: &[Fill("none"), Stroke("#a3854e", Length(20))],
    art: "m-22 6l5-11 5 11m9 16l5-11 5 11m3-22l5-11 5 11",
};
pub(super) const VALLEY: Ground = Ground {
    colour: "#a9bd80",
    styles: &[Stroke("#7f9a5b", Length(80)), RoundEnds],
    art: "m-15 4h2m25 12h1m1-22h1",
};
pub(super) const HOUSES: [Ground; 3] = [
    houses("m-26-14h20v16h-20zm26-2h22v12h-22zm-18 24h16v18h-16zm22-6h22v18h-22z"),
    houses("m-22-16h28v13h-28zm33 4h15v22h-15zm-39 14h17v15h-17zm22 2h13v24h-13z"),
    houses("m-25-12h14v24h-14zm19-5h24v19h-24zm0 25h12v18h-12zm17-1h15v13h-15z"),
];
pub(super) const EDIFICE: Ground = Ground {
    colour: "#e7c765",
    styles: &[Fill("#fffaf0"), Stroke("#7a6428", Length(15))],
    art: "m-26-3l26-14 26 14zm0 23h52v6h-52zm4-21h7v20h-7zm12 0h7v20h-7zm13 0h7v20h-7zm12 0h7v20h-7z",
};

impl Ground {
    pub(super) fn lay(&self, centres: &[(i32, i32)]) -> [Shape; 2] {
        let (mut hexes, mut art) = (Patchwork::default(), Patchwork::default());
        for &(x, y) in centres {
            hexes.add((x - 40, y), "l20-35h40l20 35-20 35h-40z");
            if !self.art.is_empty() {
                art.add((x, y), self.art);
            }
        }
        [
            hexes.paths().fill(self.colour),
            self.styles.iter().copied().fold(art.paths(), Shape::with),
        ]
    }
}

/// `None` for open country, which is the map's own colour.
fn ground_of(game: &Siege, hex: Hex) -> Option<&'static Ground> {
    Some(match game.map().cells[hex].terrain {
        Terrain::Clear if game.map().is_outside(hex) => return None,
        Terrain::Clear if game.is_in_temple(hex) => &COURT,
        Terrain::Clear => &STREET,
        Terrain::Slope => &SLOPE,
        Terrain::Valley => &VALLEY,
        Terrain::BuiltUp => &HOUSES[((hex.column() * 2 + hex.row()) % 3) as usize],
        Terrain::Edifice => &EDIFICE,
        _ => &STONE,
    })
}

pub(super) fn draw(game: &Siege) -> Vec<Shape> {
    let patches =
        game.map().hexes.iter().filter_map(|&hex| Some((ground_of(game, hex)?, hex.centre())));
    grouped(patches).iter().flat_map(|(ground, centres)| ground.lay(centres)).collect()
}

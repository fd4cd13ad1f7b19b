//! The city as it was built: the ground, the roads, the walls and their names. No event changes it.

use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::Style::*;
use pbem_ruleset::scene::shape::{at, group, rect, symbol, text};

use super::ground;
use super::patchwork::Patchwork;
use crate::scenario::Terrain;
use crate::scenario::hex::{Facing, Hex, Hexsides};
use crate::state::Siege;

pub(super) fn stamp(name: &'static str, hex: Hex) -> Shape {
    let (x, y) = hex.centre();
    symbol(name, x, y)
}

fn stamp_sides(name: &'static str, hex: Hex, sides: Hexsides) -> impl Iterator<Item = Shape> {
    let (x, y) = hex.centre();
    let facings = Facing::ALL.into_iter().filter(move |&facing| sides.has(facing));
    facings.map(move |facing| symbol(name, 0, 0).placed(at(x, y).turned(60 * facing as i32)))
}

fn built(game: &Siege, hex: Hex) -> Terrain {
    game.map().cells[hex].terrain
}

/// A rectangle over the whole map.
pub(super) fn expanse(game: &Siege) -> Shape {
    rect(0, 0, 60 * game.map().columns + 20, 70 * game.map().rows + 35)
}

/// Paths of the lines between the centres of the adjacent hexes that `joined` picks.
fn network(game: &Siege, joined: impl Fn(Hex, Facing, Hex) -> bool) -> Shape {
    let mut lines = Patchwork::default();
    for &hex in &game.map().hexes {
        for next in game.map().around(hex).filter(|&next| next > hex) {
            if hex.facing(next).is_some_and(|way| joined(hex, way, next)) {
                let ((x, y), (next_x, next_y)) = (hex.centre(), next.centre());
                lines.add((x, y), &format!("l{} {}", next_x - x, next_y - y));
            }
        }
    }
    lines.paths()
}

pub(super) fn draw(game: &Siege) -> Shape {
    let mut city = vec![expanse(game).fill("#dfd6a6")];
    city.extend(ground::draw(game));
    let roads = network(game, |hex, way, _| game.map().cells[hex].roads.has(way));
    city.extend(edged(&roads, [("#9c7b4a", 13), ("#fbf3dc", 8)]));
    city.extend([grid(game), walls(game), hex_names(game), place_names(game)]);
    group(city)
}

/// Lines drawn twice, the narrower on the wider.
fn edged(paths: &Shape, strokes: [(&'static str, i32); 2]) -> [Shape; 2] {
    strokes.map(|(colour, width)| paths.clone().line(colour, width).with(RoundEnds))
}

fn top_row(game: &Siege) -> Vec<Hex> {
    (0..game.map().columns).filter_map(|column| Hex::new(column, 0)).collect()
}

/// The upper sides of one row of hexes, repeated. A pattern would be shorter, but is slow to paint.
fn grid(game: &Siege) -> Shape {
    let mut row = Patchwork::default();
    for (x, y) in top_row(game).into_iter().map(Hex::centre) {
        row.add((x - 40, y), "l20-35h40l20 35");
    }
    let again = (1..=game.map().rows).map(|row| symbol("grid", 0, 70 * row));
    let rows = [row.paths().with(Named("grid"))].into_iter().chain(again);
    group(rows).line("#5a4a2a", 1.2).with(StrokeOpacity(30))
}

fn walls(game: &Siege) -> Shape {
    let (map, mut walls) = (game.map(), Vec::new());
    let styles = [
        (Terrain::NorthWall, 16, "#a8a08c"),
        (Terrain::Wall, 24, "#958f80"),
        (Terrain::TempleWall, 32, "#e6d9b0"),
        (Terrain::Bridge, 16, "#d9c48f"),
    ];
    // A stretch takes the look of its plainer end.
    let look = |hex, next| {
        [built(game, hex), built(game, next)]
            .into_iter()
            .find(|it| styles.iter().any(|style| style.0 == *it))
    };
    for (terrain, width, colour) in styles {
        let paths = network(game, |hex, _, next| {
            built(game, hex).is_elevated()
                && built(game, next).is_elevated()
                && look(hex, next).unwrap_or(Terrain::Wall) == terrain
        });
        walls.extend(edged(&paths, [("#3f3a31", width + 7), (colour, width)]));
    }
    for &hex in map.hexes.iter().filter(|&&hex| built(game, hex).is_elevated()) {
        walls.extend(stamp_sides("stairs", hex, map.cells[hex].stairs));
        if let Terrain::Bastion | Terrain::Fort | Terrain::Fortress = built(game, hex) {
            walls.push(stamp(built(game, hex).title(), hex));
        }
        if map.is_gate(hex) {
            walls.extend(stamp_sides("entrance", hex, map.cells[hex].entrances));
            walls.push(stamp("gate", hex));
        }
    }
    group(walls)
}

/// One row of letters and one column of numbers, repeated, name every hex in few bytes.
fn hex_names(game: &Siege) -> Shape {
    let (map, tops) = (game.map(), top_row(game));
    let letters =
        tops.iter().map(|hex| text(hex.centre().0 + 1, hex.centre().1 - 24, 11, &hex.letters()));
    let numbers = (0..map.rows).map(|row| text(41, 11 + 70 * row, 11, &(row + 1).to_string()));
    let mut names = vec![
        group(letters).with(RightAligned).with(Named("letters")),
        group(numbers).with(Named("numbers")),
    ];
    names.extend((1..map.rows).map(|row| symbol("letters", 0, 70 * row)));
    let columns = tops[1..].iter().map(|hex| hex.centre());
    names.extend(columns.map(|(x, y)| symbol("numbers", x - 40, y - 35)));
    group(names).fill("#3b3020").with(FillOpacity(80))
}

fn place_names(game: &Siege) -> Shape {
    let (map, file, mut names) = (game.map(), &game.scenario.file.map, Vec::new());
    let mut label = |hex: Hex, drop: i32, size: i32, words: &str| {
        let (x, y) = hex.centre();
        let half = words.chars().count() as i32 * size / 3;
        let x = x.min(60 * map.columns + 10 - half).max(half + 10);
        names.push(text(x, y + drop, size, words));
    };
    for area in &map.areas {
        match area.hexes.len() {
            0..100 => label(area.label, 12, 26, &area.title),
            _ => label(area.label, 16, 48, &area.title.to_uppercase()),
        }
    }
    for gate in file.gates.values() {
        gate.title.iter().for_each(|title| label(gate.hex, -48, 21, title));
    }
    for place in file.places.values() {
        let (drop, size) = if map.is_outside(place.hex) { (12, 32) } else { (54, 20) };
        place.title.iter().for_each(|title| label(place.hex, drop, size, title));
    }
    let names = group(names).fill("#4a2410").with(Centred).with(Bold);
    names.stroke("#fbf3dc", 6).with(StrokeOpacity(85)).with(RoundEnds).with(Halo)
}

//! Snow, river, terrain, roads and walls.

use pbem_ruleset::scene::Shape;
use pbem_ruleset::scene::shape::Style::*;
use pbem_ruleset::scene::shape::{group, path, rect, symbol, text};

use super::{INK, exact, placing};
use crate::scenario::geometry::{PACE, Point, paces};
use crate::scenario::{Feature, Terrain, Works, WorksKind};
use crate::state::Battle;

fn xy(point: Point) -> String {
    format!("{},{}", exact(point.0), exact(point.1))
}

fn stamp(name: &'static str, at: Point) -> Shape {
    symbol(name, paces(at.0), paces(at.1))
}

/// As often as it fits. A pattern would be shorter, but is slow to paint.
fn tiled(name: &'static str, [wide, deep]: [i64; 2], [width, depth]: [i64; 2]) -> Shape {
    let (across, down) = (width / wide, depth / deep);
    let tile = |at| symbol(name, at % across * width / across, at / across * depth / down);
    group((0..across * down).map(tile))
}

pub fn draw(battle: &Battle) -> Vec<Shape> {
    let map = &battle.scenario.map;
    let (width, depth, bank) = (paces(map.width), paces(map.depth), paces(map.bank));
    let river = text(width / 3, bank / 2 + 16, 50, &battle.scenario.file.table.river_name);
    let mut ground = vec![
        rect(0, -240, width, 170).fill("#eef0ee"),
        rect(0, 0, width, depth).fill("#f7f9fc"),
        tiled("drifts", [700, 560], [width, depth]),
        rect(0, 0, width, bank).fill("#bcd9ea"),
        tiled("cracks", [520, 200], [width, bank]),
        path(format!("M0 {bank}H{width}")).stroke("#7fa6bf", 7),
        river.fill("#4f7f9e").with(Italic).with(Centred).with(Spaced(6)),
    ];
    ground.extend(map.features.iter().flat_map(feature));
    let roads: String =
        map.roads.iter().map(|&(from, to)| format!("M{}L{}", xy(from), xy(to))).collect();
    for (colour, wide) in [("#b5a68a", 46), ("#e6dcc6", 36)] {
        ground.push(path(&roads).stroke(colour, wide).with(RoundEnds));
    }
    ground.extend(grid(width, depth, paces(map.far)));
    ground.extend(battle.all_works().flat_map(|it| walls(&map.works[it], battle.state.fallen[it])));
    ground
}

fn grid(width: i64, depth: i64, far: i64) -> [Shape; 5] {
    let (mut lines, mut labels) = (String::new(), Vec::new());
    for x in (0..=width).step_by(400) {
        lines += &format!("M{x} 0V{depth}");
        labels.extend([-18, depth + 54].map(|y| text(x, y, 40, &x.to_string()).with(Centred)));
    }
    for y in (400..=depth).step_by(400) {
        lines += &format!("M0 {y}H{width}");
        let label = |x: i64| text(x, y + 14, 40, &y.to_string());
        labels.extend([label(-18).with(RightAligned), label(width + 18)]);
    }
    let exits = text(24, depth - 28, 36, "Barbarians may leave by the dashed edges");
    [
        path(lines).stroke("#5b7590", 2).with(StrokeOpacity(22)),
        group(labels),
        rect(0, 0, width, depth).line(INK, 6),
        path(format!("M0 {far}V{depth}H{width}V{far}")).line("#c98a1b", 14).with(Dashes(50, 30)),
        exits.fill("#9a6a12").with(Italic),
    ]
}

fn feature(feature: &Feature) -> Vec<Shape> {
    let middle = feature.bounds.centre;
    let contour = |percent: i64, fill, edge| {
        let points: Vec<String> =
            feature.outline.iter().map(|&point| xy(middle.towards(point, percent, 100))).collect();
        path(format!("M{}Z", points.join(" "))).fill(fill).stroke(edge, 5).with(RoundEnds)
    };
    let label = |words| {
        text(paces(middle.0), paces(middle.1) + 10, 30, words)
            .fill("#6f6a5c")
            .with(Italic)
            .with(Centred)
    };
    match feature.kind {
        Terrain::Wood => vec![contour(100, "#d3e0d8", "#9db5a6"), scatter(feature, "fir", 66, 0)],
        Terrain::Brush => vec![
            contour(100, "#ece6d2", "#cfc4a0"),
            scatter(feature, "tuft", 62, 60),
            label("brush"),
        ],
        Terrain::GentleHill => vec![
            contour(100, "#ebecec", "#c3bfb2"),
            contour(68, "#f3f3f1", "#cfcbbf"),
            contour(38, "#fff", "#d8d5ca"),
            label("gentle hill"),
        ],
        Terrain::SteepHill => vec![
            contour(100, "#d9dade", "#8f9099"),
            contour(72, "#e6e7ea", "#a3a4ac"),
            contour(42, "#fafafb", "#b4b5bc"),
            scatter(feature, "crag", 84, 110),
            label("steep hill"),
        ],
    }
}

/// A symbol on a staggered grid, `step` paces apart, leaving a glade in the middle.
fn scatter(feature: &Feature, name: &'static str, step: i64, glade: i64) -> Shape {
    let [corner, _, opposite, _] = feature.bounds.corners();
    let step = (step * PACE).max((opposite.0 - corner.0).max(opposite.1 - corner.1) / 24);
    let mut symbols = Vec::new();
    for row in 0..=(opposite.1 - corner.1) / step {
        for column in 0..=(opposite.0 - corner.0) / step {
            let jitter = |salt: i64| ((row * 31 + column * 17 + salt) * 7919 % 23 - 11) * PACE;
            let at = Point(
                corner.0 + column * step + row % 2 * step / 2 + jitter(1),
                corner.1 + row * step + jitter(5),
            );
            let inset = feature.bounds.centre.towards(at, 108, 100);
            if feature.holds(inset) && at.distance(feature.bounds.centre) >= glade * PACE {
                symbols.push(stamp(name, at));
            }
        }
    }
    group(symbols)
}

fn walls(works: &Works, fallen: bool) -> Vec<Shape> {
    let (walls, is_town) = (&works.walls, works.kind == WorksKind::Town);
    let [corner, ..] = walls.corners();
    let (colour, floor) = match (fallen, is_town) {
        (true, _) => ("#4a4542", "#cdc6c0"),
        (_, true) => ("#77787f", "#efe7dc"),
        _ => ("#7b5a36", "#eee5d2"),
    };
    let inset = 6 * PACE;
    let (wide, deep) = (exact(2 * (walls.half - inset)), exact(walls.depth - 2 * inset));
    let outline = rect(exact(corner.0 + inset), exact(corner.1 + inset), wide, deep)
        .with(Corners(if is_town { 0 } else { 26 }));
    let mut art = vec![
        outline.clone().fill(floor).stroke(colour, 12),
        outline.line("#fff", 4).with(Dashes(5, 11)).with(StrokeOpacity(70)),
    ];
    if works.kind != WorksKind::Fort {
        for (x, y) in [-3, -1, 1, 3].into_iter().flat_map(|x| [-3, -1, 1, 3].map(|y| (x, y))) {
            let at =
                Point(walls.centre.0 + x * walls.half / 5, walls.centre.1 + y * walls.depth / 10);
            art.push(stamp(if is_town { "house" } else { "tent" }, at));
        }
    }
    if is_town {
        let tower = |at: Point| rect(paces(at.0) - 20, paces(at.1) - 20, 40, 40).fill(colour);
        art.extend(walls.grown(-16 * PACE).corners().map(tower));
    }
    let gate = group([
        path("M-22 6H22").stroke("#d9b871", 12),
        path("M-38 6H-22M22 6H38").stroke(colour, 22),
    ]);
    art.extend(works.gates.iter().map(|&side| gate.clone().placed(placing(works.gate(side)))));
    art.extend(fallen.then(|| stamp("fire", walls.centre)));
    let (x, y) = (paces(walls.centre.0 + walls.half) + 20, paces(corner.1 + walls.depth) + 4);
    art.push(text(x, y, 40, &works.name).fill("#5c4a36").with(Bold));
    art
}

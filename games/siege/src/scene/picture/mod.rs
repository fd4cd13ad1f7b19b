//! The game as a scene: the city, its damage, the counters, and a margin with the key.
//!
//! Each symbol is drawn round the centre of a hex, and faces north if it faces anywhere.

mod city;
mod counters;
mod ground;
mod patchwork;
mod scars;

use std::collections::BTreeMap;

use pbem_ruleset::Secrets;
use pbem_ruleset::scene::shape::Style::{Bold, Centred, Dashes, Halo, RightAligned};
use pbem_ruleset::scene::shape::{bounds, circle, group, path, rect, symbol, text};
use pbem_ruleset::scene::{Map, Piece, Scene, Shape};

use crate::rules::secrets::ARTILLERY;
use crate::scenario::hex::Hex;
use crate::scenario::{Side, UnitId};
use crate::state::{Place, Siege, Task};

const HEADING: i32 = 150;
const KEY: i32 = 170;
const TRAY_PITCH: i32 = 54;
const LETTERING: &str = "#f3e7c9";

pub fn scene(game: &Siege, secrets: &Secrets) -> Scene {
    let (map, tray) = (game.map(), tray(game));
    let (width, height) = ((60 * map.columns + 20).max(2400), 70 * map.rows + 35);
    let across = (width - 40) / TRAY_PITCH;
    let tray_height = TRAY_PITCH * (tray.len() as i32 + across - 1).div_euclid(across);
    let margin = |top: i32, height: i32| rect(0, top, width, height).fill("#2e2820");
    // The grid's last row runs over the edge of the map, so the key has a margin of its own.
    let ground = [
        margin(-HEADING, HEADING + height + KEY),
        game.scenario.picture.get_or_init(|| city::draw(game).fixed()).clone(),
        margin(height, KEY),
        key(height),
    ];

    let victory = game.victory_in_words();
    let heading = [
        text(30, -85, 54, &game.scenario.file.title).with(Bold),
        text(30, -28, 40, &game.headline()),
    ];
    let standing =
        victory.iter().filter(|_| game.state.result.is_none()).zip([(-90, 32), (-32, 20)]);
    let held =
        standing.map(|(words, (y, size))| text(width - 30, y, size, words).with(RightAligned));
    let mut marks = vec![group(heading.into_iter().chain(held)).fill(LETTERING)];
    marks.extend(scars::draw(game));
    marks.extend((!tray.is_empty()).then(|| margin(height + KEY - 8, tray_height + 8)));
    let occupied = || Side::BOTH.into_iter().flat_map(|side| game.occupied_hexes(side));
    marks.extend(scars::damage(game).chain(quotas(game)));

    let on_map = |hex| counters::stack(game, hex, &game.stack(hex).collect::<Vec<_>>());
    let mut pieces: Vec<Piece> = occupied().flat_map(on_map).collect();
    let sites = secrets.get(ARTILLERY).and_then(|secret| game.check_sites(&secret.value).ok());
    let mut sited: BTreeMap<Hex, Vec<UnitId>> = BTreeMap::new();
    sites.into_iter().flatten().for_each(|(unit, hex)| sited.entry(hex).or_default().push(unit));
    let sited = sited.iter().flat_map(|(&hex, units)| counters::stack(game, hex, units));
    pieces.extend(sited.map(|piece| Piece { opacity: 75, level: 1, ..piece }));
    for (at, &unit) in (0..).zip(&tray) {
        let spot = (46 + at % across * TRAY_PITCH, height + KEY + 20 + at / across * TRAY_PITCH);
        pieces.push(Piece { in_tray: true, ..counters::counter(game, unit, spot, 1) });
    }
    Scene {
        bounds: bounds(0, -HEADING, width, HEADING + height + KEY + tray_height),
        pixels: width,
        symbols: include_str!("symbols.svg"),
        maps: vec![Map { name: String::new(), ground: group(ground) }],
        marks,
        pieces,
        signs: occupied()
            .filter_map(|hex| counters::front(game, hex))
            .chain(arrows(game))
            .collect(),
        victory,
    }
}

/// The units off the map that can be given an order now.
fn tray(game: &Siege) -> Vec<UnitId> {
    let mut units: Vec<UnitId> = Vec::new();
    for unit in 0..game.state.units.len() {
        let twin = |&other: &UnitId| game.are_twins(unit, other);
        let shown = match (game.place(unit), game.task()) {
            (Place::Edge(_), _) => true,
            (Place::Unplaced, Some(Task::Deploy(side))) => game.side_of(unit) == *side,
            (Place::Pool, Some(Task::Muster)) => {
                !units.iter().any(twin)
                    && game.state.levies.iter().any(|it| game.answers_levy(unit, it))
            }
            _ => false,
        };
        units.extend(shown.then_some(unit));
    }
    units
}

/// Under each area's name, how many reserves are left to place in it.
fn quotas(game: &Siege) -> impl Iterator<Item = Shape> {
    game.map().areas.iter().enumerate().filter_map(|(at, area)| {
        let left = game.levies_to_meet(Some(at)).len();
        let (x, y) = area.label.centre();
        let words = || {
            text(x, y + 60, 36, &format!("{left} to place"))
                .fill("#1b4f9c")
                .with(Centred)
                .with(Bold)
        };
        (left > 0).then(|| words().stroke("#fff", 8).with(Halo))
    })
}

/// Declared fire as dashed lines, and melees as solid ones.
fn arrows(game: &Siege) -> Vec<Shape> {
    let arrow = |units: &[UnitId], target: Hex, is_fire: bool| {
        let (x, y) = target.centre();
        let shaft = |(from_x, from_y): (i32, i32)| {
            let quarter = |part: i32| {
                format!(
                    "{} {}",
                    ((4 - part) * from_x + part * x) / 4,
                    ((4 - part) * from_y + part * y) / 4
                )
            };
            format!("M{}L{}", quarter(1), quarter(3))
        };
        let from = units.iter().filter_map(|&unit| game.hex_of(unit)).map(Hex::centre);
        let shafts = path(from.map(shaft).collect::<String>());
        let shafts = if is_fire { shafts.stroke("#ffb400", 3).with(Dashes(8, 6)) } else { shafts };
        group([shafts, circle(x, y, 36)]).line("#ffb400", 5)
    };
    let (volleys, attacks) = game.declared();
    let volleys = volleys.into_iter().map(|it| arrow(&it.firers, it.target, true));
    volleys.chain(attacks.into_iter().map(|it| arrow(&it.units, it.target, false))).collect()
}

fn key(top: i32) -> Shape {
    let grounds = [
        (&ground::SLOPE, "slope"),
        (&ground::VALLEY, "valley"),
        (&ground::HOUSES[0], "built-up"),
        (&ground::EDIFICE, "edifice"),
        (&ground::STONE, "wall"),
    ];
    let shapes = ["bastion", "fort", "fortress", "gate", "stairs", "breach"];
    let entries = grounds.into_iter().chain(shapes.map(|shape| (&ground::STONE, shape)));
    let mut key = Vec::new();
    for (at, (ground, name)) in (0..).zip(entries) {
        let (x, y): (i32, i32) = (70 + at * 210, top + 50);
        key.extend(ground.lay(&[(x, y)]));
        // Stairs are drawn on a hexside.
        let middle = if name == "stairs" { y + 35 } else { y };
        key.extend(shapes.contains(&name).then(|| symbol(name, x, middle)));
        key.push(text(x + 48, y + 8, 24, name));
    }
    let counters = "Romans are square and red, Judeans round and blue; each shows its name, melee and move. Gold rings mark the strongholds that decide the game.";
    let letters = "D disrupted, R routed, P panicked, Z not yet in arms, ! out of command; B holding ladders, \u{2191} up a ladder or tower, \
        T shields locked. A gate's ring shows who holds it. Any counters below are ready to come on.";
    key.extend([text(30, top + 120, 24, counters), text(30, top + 152, 24, letters)]);
    group(key).fill(LETTERING)
}

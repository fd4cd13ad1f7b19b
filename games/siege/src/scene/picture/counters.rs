//! Counters. Those of a stack lie one above another as strips, so that each can be read and clicked.

use std::sync::OnceLock;

use pbem_ruleset::scene::shape::Style::{Bold, Corners};
use pbem_ruleset::scene::shape::{at, circle, path, rect, symbol, text};
use pbem_ruleset::scene::{Piece, Shape};

use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Morale, Siege, Stance};

/// Each counter has its own copy, sized here, which a browser draws faster than a symbol or a
/// transform.
struct Emblem {
    /// From its middle.
    steps: &'static str,
    /// For a stack of one, two and three.
    sizes: OnceLock<[String; 3]>,
}

impl Emblem {
    const fn of(steps: &'static str) -> Self {
        Self { steps, sizes: OnceLock::new() }
    }

    fn among(&self, stack: i32) -> &str {
        let sized = |percent: i32| {
            let step = |word: &str| match word.parse::<i32>() {
                Ok(length) => format!(" {}", f64::from(length * percent) / 100.0),
                Err(_) => word.to_owned(),
            };
            self.steps.split(' ').map(step).collect()
        };
        &self.sizes.get_or_init(|| [100, 75, 55].map(sized))[stack as usize - 1]
    }
}

static SHIELD: Emblem = Emblem::of("m -6 -9 h 12 v 16 h -12 z m 6 0 v 16 m -6 -8 h 12 m 5 8 v -16");
static JAVELINS: Emblem =
    Emblem::of("m -9 7 l 12 -16 m -5 16 l 12 -16 m -12 1 l 5 -1 v 5 m 2 -4 l 5 -1 v 5");
static BOW: Emblem = Emblem::of("m -3 -9 q 12 8 0 16 z m -7 8 h 21 m -4 -3 l 4 3 -4 3");
static SWORDS: Emblem = Emblem::of("m -8 7 l 16 -16 m 0 16 l -16 -16 m -1 10 l 6 6 m 12 -6 l -6 6");
static SLING: Emblem = Emblem::of(
    "m -9 7 l 9 -10 m 4 -5 c -4 0 -4 6 0 6 s 4 -6 0 -6 m 4 10 c -3 0 -3 4 0 4 s 3 -4 0 -4",
);
static HORSE: Emblem = Emblem::of("m -10 7 v -9 h 14 l 3 -7 5 4 -4 2 -1 10 m -17 -5 h 17");
static STANDARD: Emblem = Emblem::of("m -5 8 v -17 h 15 l -4 4 4 4 h -15");
static CATAPULT: Emblem = Emblem::of("m -11 6 h 22 m -17 0 l 13 -14 m -5 14 v -8 m 4 -6 h 5");
static CAULDRON: Emblem = Emblem::of("m -10 -6 h 20 m -18 0 q 0 12 8 12 t 8 -12");
static RAM: Emblem = Emblem::of("m -10 6 v -9 l 10 -6 10 6 v 9 m -24 -5 h 28");
static TOWER: Emblem = Emblem::of("m -8 7 l 3 -16 h 10 l 3 16 z m 2 -10 h 12 m -13 5 h 14");

/// Behind the name, to tell legions and factions apart.
const BANDS: [&str; 8] =
    ["#ffe08a", "#b7e6a5", "#ffffff", "#f7bfe0", "#a5e8ea", "#ffc08f", "#d6c8ff", "#d9d9d9"];

/// Points the way that an engine faces.
pub(super) fn front(game: &Siege, hex: Hex) -> Option<Shape> {
    let ((x, y), facing) = (hex.centre(), game.state.units[game.engine_at(hex)?].facing);
    Some(symbol("front", 0, 0).placed(at(x, y).turned(60 * facing as i32)))
}

/// The room that a stack has without touching one in the next hex.
const WIDTH: i32 = 58;
const HEIGHT: i32 = 63;

pub(super) fn stack(game: &Siege, hex: Hex, units: &[UnitId]) -> Vec<Piece> {
    let ((x, y), number) = (hex.centre(), units.len() as i32);
    let piece = |(place, &unit): (i32, &UnitId)| {
        let spot = (x, y + (2 * place + 1 - number) * (HEIGHT / number) / 2);
        Piece { stack: Some(hex.to_string()), ..counter(game, unit, spot, number) }
    };
    (0..).zip(units).map(piece).collect()
}

fn emblem(game: &Siege, unit: UnitId) -> &'static Emblem {
    let fire = &game.kind(unit).fire;
    match game.class(unit) {
        Class::Heavy => &SHIELD,
        Class::Light | Class::Auxiliary | Class::Infantry => match fire.first() {
            Some([_, 3..=u8::MAX]) => &BOW,
            Some(_) => &JAVELINS,
            None => &SWORDS,
        },
        Class::Militia => &SLING,
        Class::Cavalry => &HORSE,
        Class::Leader | Class::Commander => &STANDARD,
        Class::Artillery => &CATAPULT,
        Class::Cauldron => &CAULDRON,
        Class::Ram => &RAM,
        Class::Tower | Class::ArmoredTower => &TOWER,
    }
}

/// One of a stack of so many.
pub(super) fn counter(game: &Siege, unit: UnitId, (x, y): (i32, i32), among: i32) -> Piece {
    let (side, name, status) = (game.side_of(unit), game.name(unit), &game.state.units[unit]);
    let (fill, ink) = match (side, game.is_fresh(unit)) {
        (Side::Romans, true) => ("#b3231a", "#fff"),
        (Side::Romans, false) => ("#f0b9b0", "#400"),
        (Side::Judeans, true) => ("#1b4f9c", "#fff"),
        (Side::Judeans, false) => ("#b9cdee", "#013"),
    };
    let (width, height) = if among == 1 { (48, 48) } else { (WIDTH, (HEIGHT / among).max(4)) };
    let (left, top) = (-width / 2, -height / 2);
    let base = rect(left, top, width, height).fill(fill);
    let base = match side {
        Side::Romans => base.stroke("#200", 1.5),
        Side::Judeans => base.stroke("#012", 1.5).with(Corners((height / 4) as u8)),
    };
    let fellows =
        game.formations()[..game.counter(unit).formation].iter().filter(|it| it.side == side);
    let colour = BANDS[fellows.count() % BANDS.len()];
    let band = |width: i32, height: i32, words: &str| {
        let size = (7 * width / 4 / words.len().max(1) as i32).min(height + 1).clamp(5, 13);
        let strip = rect(left + 2, top + 1, width, height).with(Corners(3)).fill(colour);
        [strip, text(left + 2 + width / 2, top + (height + size) / 2 - 1, size, words)]
    };
    let values = |x: i32, y: i32, size| text(x, y, size, &game.values(unit)).fill(ink).with(Bold);
    let emblem =
        |x: i32, y: i32| path(format!("M{x} {y}{}", emblem(game, unit).among(among))).line(ink, 2);
    // Past three there is one line, and the band's colour stands for the formation's part of the name.
    let short = name.rsplit('-').next().unwrap_or(name);
    let (band, under, badges) = match among {
        1 => (band(44, 13, name), vec![emblem(0, 0), values(0, 22, 14)], (18, 0)),
        2 => (band(54, 13, name), vec![emblem(-18, 8), values(10, 13, 15)], (27, -9)),
        3 => (band(54, 9, name), vec![emblem(-18, 6), values(9, 10, 13)], (27, -4)),
        _ => (band(24, height - 2, short), vec![values(13, 4, height.min(12))], (32, 0)),
    };
    let mut face = Vec::from_iter(band.into_iter().chain(under));
    let morale = match status.morale {
        _ if game.is_inactive(unit) => "Z",
        Morale::Fresh if status.commanded => "",
        Morale::Fresh => "!",
        Morale::Disrupted => "D",
        Morale::Routed => "R",
        Morale::Panicked => "P",
    };
    let stance = match status.stance {
        Stance::Base => "B",
        Stance::Aloft => "\u{2191}",
        Stance::Testudo => "T",
        Stance::Free | Stance::BrokenTestudo => "",
    };
    let (radius, (out, down)) = ((height / 2).min(7), badges);
    for (letter, x, colour) in [(morale, out, "#ffd900"), (stance, -out, "#fff")] {
        if !letter.is_empty() {
            let letter = text(x, down + radius / 2 + 1, radius + 4, letter).with(Bold);
            face.extend([circle(x, down, radius).fill(colour), letter]);
        }
    }
    let about = format!("{}: {}", game.kind(unit).title, game.unit_in_words(unit));
    Piece { about, face, ..Piece::new(name, side.name(), at(x, y), base) }
}

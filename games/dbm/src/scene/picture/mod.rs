//! The table as a scene. Its coordinates are the paces that orders use.

mod ground;
mod troops;

use pbem_ruleset::prose::count;
use pbem_ruleset::scene::shape::Style::{Bold, RightAligned};
use pbem_ruleset::scene::shape::{at, bounds, group, rect, text};
use pbem_ruleset::scene::{Length, Map, Placing, Scene, Shape};
use pbem_ruleset::{Rules, Secrets};

use crate::rules::morale::in_wholes;
use crate::scenario::Side;
use crate::scenario::geometry::{PACE, Pose, paces};
use crate::state::{Battle, Phase};

const INK: &str = "#26303a";
/// The margins, in paces.
const SIDE: i64 = 170;
const TOP: i64 = 470;
const ROW: i64 = 72;

/// In paces, to a tenth.
fn exact(length: i64) -> Length {
    Length(length * 10 / PACE)
}

fn placing(pose: Pose) -> Placing {
    at(exact(pose.at.0), exact(pose.at.1)).turned(pose.facing as i32)
}

pub fn scene(battle: &Battle, secrets: &Secrets) -> Scene {
    let (width, depth) = (paces(battle.scenario.map.width), paces(battle.scenario.map.depth));
    let rows = Side::BOTH.map(|side| battle.scenario.commands_of(side).count() as i64);
    let (wide, tall) = (width + 2 * SIDE, TOP + depth + 260 + ROW * rows[1].max(rows[0] + 6));
    let margin = rect(-SIDE, -TOP, wide, tall).fill("#e4dfd3");
    let ground = group([margin].into_iter().chain(ground::draw(battle))).fill(INK);
    let objective =
        battle.known_objective(secrets).map_or("Objective: secret".to_owned(), |objective| {
            format!("{}: {}", objective.name, count(in_wholes(battle.score(objective)), "point"))
        });
    let mut marks = heading(battle, &objective, width);
    marks.extend(legend(battle, width, depth + 170));
    let inked = |shapes: Vec<Shape>| shapes.into_iter().map(|it| group([it]).fill(INK)).collect();
    Scene {
        bounds: bounds(-SIDE, -TOP, wide, tall),
        pixels: 1800,
        symbols: include_str!("symbols.svg"),
        maps: vec![Map { name: String::new(), ground }],
        marks: inked(marks),
        pieces: troops::pieces(battle, secrets),
        signs: inked(troops::signs(battle)),
        victory: battle.victory(secrets),
    }
}

fn heading(battle: &Battle, objective: &str, width: i64) -> Vec<Shape> {
    let when = battle.clock().map(|clock| match battle.state.phase {
        Phase::Bound(_) => {
            format!("Turn {} of {}, {}", clock.turn, battle.scenario.file.turns, clock.phase)
        }
        _ => clock.phase,
    });
    vec![
        text(0, -365, 84, &battle.scenario.file.title).with(Bold),
        text(0, -290, 52, objective),
        text(width, -370, 60, &when.unwrap_or_default()).with(RightAligned),
        text(width, -290, 52, &battle.weather_in_words()).with(RightAligned),
    ]
}

fn legend(battle: &Battle, width: i64, top: i64) -> Vec<Shape> {
    let mut legend = Vec::new();
    for (side, left) in Side::BOTH.into_iter().zip([0, width / 2]) {
        for (row, command) in (0..).zip(battle.scenario.commands_of(side)) {
            let (name, strength) = (&battle.listed(command).name, battle.strength(command));
            let moving = battle.state.phase == Phase::Bound(side) && battle.command(command).active;
            let pips = moving.then(|| format!(", {}", count(battle.pips(command), "PIP")));
            let (condition, pips) = (battle.condition(command), pips.unwrap_or_default());
            let (lost, breaks_at) = (in_wholes(strength.lost), in_wholes(strength.breaks_at));
            let words = format!("{name}: {condition}{pips}, lost {lost} (breaks at {breaks_at})");
            let y = top + ROW * row;
            legend.push(troops::swatch(battle, command).placed(at(left + 55, y - 36).sized(125)));
            legend.push(text(left + 130, y, 44, &words));
        }
    }
    let below = top + ROW * battle.scenario.tribes.len() as i64;
    let y = below + 4 * ROW + 20;
    let scale =
        (0..5).map(|step| rect(step * 100, y, 100, 22).fill([INK, "#fff"][step as usize % 2]));
    legend.extend([
        troops::key(below + 10),
        text(
            0,
            below + 3 * ROW,
            38,
            "(S) superior, (O) ordinary, (I) inferior, (F) fast, (X) exceptional",
        ),
        group(scale).stroke(INK, 3),
        text(530, y + 26, 42, "500 paces. North is up; a star marks a general."),
    ]);
    legend
}

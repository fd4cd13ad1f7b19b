//! Sharing out fire and melee for the greatest expected gain.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::aims::{Aims, worth};
use crate::rules::combat::roll::Prospect;
use crate::scenario::hex::Hex;
use crate::scenario::{Effect, Side, Terrain, UnitId};
use crate::state::{Advances, Attack, Siege, Volley};

/// No more units than this are tried against one hex.
const MOST_TRIED: usize = 24;

/// The worth of one result against `victims`, who are listed as their owner would give them up.
fn gain(game: &Siege, stake: i32, victims: &[UnitId], effect: Effect, is_melee: bool) -> i32 {
    let (mut gain, mut left) = (0, victims.len() as i32);
    for (at, &unit) in victims.iter().enumerate().take(effect.eliminated + effect.disrupted) {
        let is_hit_twice = effect.eliminated + effect.disrupted > victims.len() + at;
        let dies = at < effect.eliminated
            || is_hit_twice
            || !game.is_fresh(unit)
            || game.counter(unit).brittle;
        gain += worth(game, unit) * if dies { 10 } else { 4 } / 10;
        // Only fresh Romans hold a house.
        let is_out = dies
            || is_melee
            || game.hex_of(unit).is_some_and(|it| game.terrain(it) == Terrain::BuiltUp);
        left -= i32::from(is_out);
        gain += stake / (if is_out { 2 } else { 4 } * victims.len() as i32);
    }
    gain + match (left, effect.back) {
        (0, _) => stake / 2,
        (_, true) => 10 + stake / 3,
        _ => 0,
    }
}

/// The sum over the six faces.
fn expected(
    game: &Siege,
    aims: &Aims,
    hex: Hex,
    victims: &[UnitId],
    prospect: &Prospect,
    is_melee: bool,
) -> i32 {
    let mut victims = victims.to_vec();
    victims.sort_by_cached_key(|&unit| worth(game, unit));
    prospect.0.iter().map(|&effect| gain(game, aims.stake[hex], &victims, effect, is_melee)).sum()
}

/// Again and again, adds to one target the few units that gain most for their number. Those with
/// the fewest other targets are tried first.
fn share_out(
    mut options: BTreeMap<Hex, Vec<UnitId>>,
    value: impl Fn(Hex, &[UnitId]) -> i32,
) -> BTreeMap<Hex, Vec<UnitId>> {
    let mut targets: BTreeMap<UnitId, usize> = BTreeMap::new();
    options.values().flatten().for_each(|&unit| *targets.entry(unit).or_default() += 1);
    options.values_mut().for_each(|units| units.sort_by_cached_key(|unit| targets[unit]));
    let best_step = |hex, given: &[UnitId], idle: &[UnitId]| {
        let (mut units, before) = (given.to_vec(), value(hex, given));
        let steps = (1..).zip(idle.iter().take(MOST_TRIED)).map(|(number, &unit)| {
            units.push(unit);
            (10 * (value(hex, &units) - before) / (number + 1), Reverse(number as usize))
        });
        steps.max().filter(|step| step.0 > 0)
    };
    let mut given: BTreeMap<Hex, Vec<UnitId>> = BTreeMap::new();
    let mut steps: BTreeMap<Hex, _> =
        options.iter().map(|(&hex, idle)| (hex, best_step(hex, &[], idle))).collect();
    while let Some(((_, Reverse(number)), hex)) =
        steps.iter().filter_map(|(&hex, &step)| Some((step?, hex))).max()
    {
        let taken = options[&hex][..number].to_vec();
        given.entry(hex).or_default().extend(&taken);
        for (&other, idle) in
            options.iter_mut().filter(|it| it.1.iter().any(|unit| taken.contains(unit)))
        {
            idle.retain(|unit| !taken.contains(unit));
            steps.insert(other, best_step(other, given.get(&other).map_or(&[], |it| it), idle));
        }
    }
    given
}

fn order(
    game: &Siege,
    verb: &str,
    given: &BTreeMap<Hex, Vec<UnitId>>,
    rank: impl Fn(Hex) -> i32,
) -> Option<String> {
    let mut strikes: Vec<_> = given.iter().filter(|it| !it.1.is_empty()).collect();
    strikes.sort_by_cached_key(|it| rank(*it.0));
    let each: Vec<String> = strikes
        .iter()
        .map(|(hex, units)| format!("{hex} with {}", game.names(units).join(" ")))
        .collect();
    (!each.is_empty()).then(|| format!("{verb} {}", each.join(" and ")))
}

pub fn fire(game: &Siege, aims: &Aims) -> Vec<String> {
    let (side, options) = (aims.side, game.fire_options(aims.side));
    let volley = |target, firers: &[UnitId]| Volley::new(side, target, firers.to_vec());
    let shots: BTreeMap<Hex, _> =
        options.iter().map(|(&hex, units)| (hex, game.shots_of(&volley(hex, units)))).collect();
    let given = share_out(options, |hex, units| {
        let aim = game
            .aim_shots(&volley(hex, &[]), shots[&hex].iter().filter(|it| units.contains(&it.unit)));
        let victims: Vec<UnitId> =
            game.stack(hex).filter(|&it| !game.class(it).is_engine()).collect();
        expected(game, aims, hex, &victims, &aim.prospect, false)
    });
    order(game, "fire at", &given, |_| 0).into_iter().chain(["done".to_owned()]).collect()
}

pub fn melee(game: &Siege, aims: &Aims) -> Vec<String> {
    let side = aims.side;
    let odds = |hex, units: &[UnitId]| game.odds(&Attack::new(side, hex, units.to_vec()));
    let mut options = game.melee_options(side);
    options.values_mut().for_each(|units| {
        units.sort_by_cached_key(|&it| {
            (game.class(it).is_headquarters(), Reverse(game.strength(it)))
        })
    });
    let mut given = share_out(options, |hex, units| match odds(hex, units) {
        Some(odds) if odds.defenders.is_empty() => 300,
        Some(odds) => expected(game, aims, hex, &odds.defenders, &odds.prospect, true),
        None => 0,
    });
    // A leader whose troops went elsewhere cannot attack.
    for (&hex, units) in &mut given {
        *units = odds(hex, units).map_or(Vec::new(), |odds| odds.attackers);
    }
    let Some(attacks) = order(game, "melee", &given, |hex| -aims.stake[hex]) else {
        return vec!["done".to_owned()];
    };
    // An advance is worth what it takes, less the posts that it leaves.
    let is_last = side == Side::Romans && aims.turns_left == 0;
    let worth_of =
        |hex| aims.hold[hex] + 50 * i32::from(is_last && game.terrain(hex) == Terrain::BuiltUp);
    let post = |unit: &UnitId| game.hex_of(*unit).map_or(0, worth_of);
    let balance: i32 = given
        .iter()
        .map(|(&hex, units)| {
            10 + aims.hold[hex].max(aims.stake[hex]) - units.iter().map(post).max().unwrap_or(0)
        })
        .sum();
    let (wanted, word) =
        if balance < 0 { (Advances::Never, "never") } else { (Advances::Always, "always") };
    let change = (game.state.standing[side as usize].advance != wanted)
        .then(|| format!("standing advance {word}"));
    change.into_iter().chain([attacks, "done".to_owned()]).collect()
}

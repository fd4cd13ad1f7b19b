//! The set-up: a garrison on the posts that matter most, and anyone else in the usual way.

use std::cmp::Reverse;

use pbem_ruleset::Chance;

use super::aims::Aims;
use super::weighing::post_worth;
use crate::scenario::{Side, UnitId};
use crate::state::{Place, Siege};

pub fn orders(game: &Siege, side: Side, chance: &mut Chance) -> Vec<String> {
    let is_begun = game.on_map(side).any(|(unit, _)| game.is_deployable(unit));
    if is_begun || game.check_deployed(side).is_ok() {
        return game.bot_setup(side, chance).into_iter().collect();
    }
    match garrison(game, side, chance) {
        // A garrison that gives up a door has lost its citadel.
        Some(order) => vec![order, "standing retreats stand".to_owned()],
        None => vec!["deploy".to_owned()],
    }
}

/// Fills the compulsory hexes with the weakest, and then puts each other unit where it is worth most.
fn garrison(game: &Siege, side: Side, chance: &mut Chance) -> Option<String> {
    let (aims, mut after) = (Aims::new(game, side), game.clone());
    let mut units: Vec<UnitId> = game
        .units_of(side)
        .filter(|&it| game.formation(it).centurions && game.is_deployable(it))
        .collect();
    if units.is_empty() || aims.citadels.is_empty() {
        return None;
    }
    after.fill_garrisons(side);
    units.retain(|&unit| after.place(unit) == Place::Unplaced);
    units.sort_by_cached_key(|&unit| {
        (game.open_hexes(unit).len() > 4, Reverse(game.strength(unit)))
    });
    let ranges = game.map().ranges_from(aims.citadels.iter().copied());
    for unit in units {
        let weigh = |&hex: &_| {
            let cover = 10 * after.terrain(hex).height() as i32;
            let clash = 200 * i32::from(after.is_bad_company(unit, hex));
            post_worth(&after, &aims, unit, hex) + cover - clash - 3 * i32::from(ranges[hex])
                + chance.below(8) as i32
        };
        let hex = after.open_hexes(unit).into_iter().max_by_key(weigh)?;
        after.put(unit, Place::Map(hex));
    }
    let placed = after.on_map(side).filter(|&(unit, _)| game.is_deployable(unit));
    let each: Vec<String> =
        placed.map(|(unit, hex)| format!("{} at {hex}", game.name(unit))).collect();
    Some(format!("place {}", each.join(" and ")))
}

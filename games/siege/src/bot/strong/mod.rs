//! The strong bot. It reads from the victory conditions what each hex is worth, and then searches
//! every unit's moves, and the ways to share out its fire and melees, for the best.
//!
//! All its values are in one coin, in which a fresh Zealot is worth about 70.

mod aims;
mod danger;
mod moves;
mod setup;
mod strikes;
mod temper;
mod ways;
mod weighing;

use pbem_ruleset::Chance;

use self::aims::Aims;
use crate::state::{Siege, Task};

pub(super) fn orders(game: &Siege, chance: &mut Chance) -> Vec<String> {
    let side = game.awaited();
    let aims = || Aims::new(game, side);
    match game.task() {
        Some(Task::Deploy(_)) => setup::orders(game, side, chance),
        Some(Task::DeclareFire(_)) => strikes::fire(game, &aims()),
        Some(Task::DeclareMelee) => strikes::melee(game, &aims()),
        Some(Task::Move) => moves::orders(game, &aims(), chance),
        _ => Vec::new(),
    }
}

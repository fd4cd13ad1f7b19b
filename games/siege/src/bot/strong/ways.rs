//! How far each hex is from some goals, counting ladders, crowds and the enemy in the way.

use super::temper::Temper;
use crate::scenario::Side;
use crate::scenario::hex::{Grid, Hex};
use crate::state::{Distances, Gait, Siege, Stance};

/// What a step that cannot be made counts, so that a unit still gets as near as it can.
const SHUT: i32 = 200;

/// For each hex, the cost in half points of coming from each of its neighbours in turn.
pub struct Ways(Grid<[i32; 6]>);

impl Ways {
    pub fn new(game: &Siege, side: Side, temper: &Temper) -> Self {
        let (map, mut costs) = (game.map(), Grid::filled([SHUT; 6]));
        let climbs = |from| {
            side == Side::Romans
                || game.scenario.file.special.judean_escalade && !map.is_outside(from)
        };
        let Temper { scaling, enemy, crowd, .. } = *temper;
        for &to in &map.hexes {
            let strength: i32 = game.stack(to).map(|unit| game.strength(unit)).sum();
            let toll = match game.occupant(to) {
                Some(holder) if holder == side => crowd,
                Some(_) => {
                    4 + strength * i32::from(game.going(to).defence.unwrap_or(1)) * enemy / 4
                }
                None => 0,
            };
            for (way, from) in map.around(to).enumerate() {
                let climb = || {
                    let is_up = game.is_elevated(to) && !game.is_elevated(from) && climbs(from);
                    let is_ready = game.occupant(from) == Some(side)
                        && (game.has_stance(from, Stance::Base) || game.has_tower(from));
                    scaling.filter(|_| is_up).map(|cost| if is_ready { cost - 4 } else { cost })
                };
                let is_shut = side == Side::Judeans && !game.state.relieved && map.is_outside(to);
                let cost =
                    game.link(Gait::Foot, side, from, to).or_else(climb).filter(|_| !is_shut);
                costs[to][way] = cost.unwrap_or(SHUT) + toll;
            }
        }
        Self(costs)
    }

    pub fn to(&self, game: &Siege, goals: &[Hex]) -> Distances {
        let far = if goals.is_empty() { 0 } else { 100 * SHUT };
        game.map().costs_to(goals, far, |_, to, way| self.0[to][way])
    }
}

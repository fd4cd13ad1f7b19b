//! What both bots do in a Movement Phase, once each has its own way to weigh a place.

use crate::orders::March;
use crate::rules::movement::route::Reach;
use crate::rules::movement::step::{Level, Mover, Spot};
use crate::rules::movement::{Move, Work};
use crate::scenario::UnitId;
use crate::scenario::hex::Hex;
use crate::state::{Distances, Siege};

impl Siege {
    /// The move to the place that `weigh` finds lightest, with its clause of an order. `weigh` is
    /// told if the unit would go anywhere and if it could raise ladders there, and says if it would.
    pub(super) fn best_move(
        &self,
        mover: &Mover,
        reach: &Reach,
        mut weigh: impl FnMut(Spot, bool, bool) -> (i32, bool),
    ) -> Option<(Move, String)> {
        let unit = mover.units[0];
        let stops = reach.0.iter().filter(|stop| self.may_stop(mover, stop.spot));
        let here = self.spot_of(unit).map(|spot| (spot, None));
        let weighed =
            here.into_iter().chain(stops.map(|it| (it.spot, Some(it)))).map(|(spot, stop)| {
                let may_ladder = spot.level == Level::Plain
                    && mover.commanded
                    && !stop.is_some_and(|it| it.halts)
                    && stop.map_or(0, |it| it.cost) + self.work_cost(Work::Ladder) <= mover.left
                    && !self.class(unit).is_headquarters()
                    && self.can_be_base(unit)
                    && self.takes_ladders(spot.hex, mover.side);
                (weigh(spot, stop.is_some(), may_ladder), spot, stop)
            });
        let ((_, ladder), spot, stop) = weighed.min_by_key(|((weight, _), ..)| *weight)?;
        let face = self.natural_facing(unit, spot.hex);
        if stop.is_none() && !ladder && face.is_none() {
            return None;
        }
        let mut clause = format!("{} to {}", self.name(unit), spot.hex);
        clause += if spot.level == Level::Aloft { " up" } else { "" };
        clause += &face.map_or(String::new(), |way| format!(" face {}", way.name()));
        clause += if ladder { " ladder" } else { "" };
        let path = stop.map_or(Vec::new(), |stop| reach.path(stop));
        Some((Move { path, face, then: ladder.then_some(Work::Ladder), ..Move::default() }, clause))
    }
}

/// How much nearer the goals the best wall beside a hex is.
pub fn gain_over_wall(game: &Siege, hex: Hex, field: &Distances) -> i32 {
    let walls = game.map().around(hex).filter(|&wall| game.is_elevated(wall));
    walls.map(|wall| field[hex] - field[wall]).max().unwrap_or(0)
}

impl March {
    /// Takes a base's ladders down if it may, and gives the order for that.
    pub(super) fn unladder(&mut self, unit: UnitId) -> Option<String> {
        self.game.check_work(&[unit], Work::Unladder).ok()?;
        self.go(&[unit], Vec::new(), None, Some(Work::Unladder)).ok()?;
        Some(format!("unladder {}", self.game.name(unit)))
    }
}

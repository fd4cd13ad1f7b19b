//! Where each side's refuge is, and the flight of routed and panicked units toward it.

use std::sync::Arc;

use pbem_ruleset::{Refusal, Story};

use crate::rules::movement::Move;
use crate::rules::movement::route::{BARRIER, Reach};
use crate::rules::movement::step::{Mover, Spot};
use crate::scenario::hex::Hex;
use crate::scenario::{Edge, Side, UnitId};
use crate::state::{Distances, Gait, Morale, Siege};

impl Siege {
    /// The stops that take a routed or panicked unit nearest to refuge. Empty if it gets no nearer.
    pub fn flights(&self, mover: &Mover, reach: &Reach) -> Vec<Vec<Spot>> {
        let Some(start) = self.hex_of(mover.units[0]) else { return Vec::new() };
        let refuge = self.refuge_distances(mover.gait, mover.side);
        let ends: Vec<_> = reach.0.iter().filter(|stop| self.may_stop(mover, stop.spot)).collect();
        let best =
            ends.iter().map(|stop| refuge[stop.spot.hex]).min().filter(|&it| it < refuge[start]);
        let nearest = ends.into_iter().filter(|stop| Some(refuge[stop.spot.hex]) == best);
        nearest.map(|stop| reach.path(stop)).collect()
    }

    /// A routed unit's owner may only choose among equally good flights.
    pub fn check_flight(&self, mover: &Mover, order: &Move) -> Result<(), Refusal> {
        let unit = mover.units[0];
        if self.morale(unit) < Morale::Routed {
            return Ok(());
        }
        let flights = self.flights(mover, &self.reach(mover));
        let flees = flights.iter().any(|flight| flight.last() == order.path.last());
        if flees && self.morale(unit) == Morale::Routed {
            return Ok(());
        }
        let why =
            format!("{} is {}, and must run for refuge", self.name(unit), self.morale(unit).name());
        Err(Refusal::rule("Refuge", why).hint("it will do so by itself when the phase ends"))
    }

    /// Those who have not moved run by themselves: the routed, and then the panicked.
    pub fn flee(&mut self, side: Side, story: &mut Story) {
        let mut fleeing: Vec<UnitId> = self.on_map(side).map(|(unit, _)| unit).collect();
        fleeing.retain(|&unit| {
            self.morale(unit) >= Morale::Routed && self.state.units[unit].spent == 0
        });
        fleeing.sort_by_cached_key(|&unit| self.morale(unit));
        for unit in fleeing {
            let Ok(mover) = self.mover(&[unit]) else { continue };
            let Some(path) = self.flights(&mover, &self.reach(&mover)).into_iter().next() else {
                continue;
            };
            if let (Ok(()), Some(end)) = (self.walk_path(&mover, &path, story), path.last()) {
                story.tell(|| {
                    let deed = format!(
                        "run to {}, {}",
                        self.whereabouts(end.hex),
                        self.morale(unit).name()
                    );
                    self.deed_line(&[unit], &deed)
                });
            }
        }
    }

    /// How far each hex is from a side's nearest refuge.
    pub fn refuge_distances(&self, gait: Gait, side: Side) -> Arc<Distances> {
        let map = self.map();
        let areas = match side {
            Side::Judeans => vec![map.temple],
            Side::Romans if self.scenario.file.special.roman_refuge_in_city => self.roman_areas(),
            Side::Romans => Vec::new(),
        };
        let mut goals: Vec<Hex> = areas.into_iter().flat_map(|area| map.ground_of(area)).collect();
        if side == Side::Romans {
            goals.extend(Edge::ALL.into_iter().flat_map(|edge| map.edge_hexes(edge)));
        }
        self.distances(goals, gait, side, BARRIER)
    }
}

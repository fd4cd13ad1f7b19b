//! Finding paths: where a mover can go this phase, and how far every hex is from a goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, PoisonError};

use super::step::{Level, Mover, Spot, Toll};
use crate::scenario::Side;
use crate::scenario::hex::{Grid, Hex};
use crate::state::{Distances, Gait, Place, Question, Siege};

/// A spot that a mover can reach, by its cheapest path.
#[derive(Clone, Copy)]
pub struct Stop {
    pub spot: Spot,
    pub cost: i32,
    pub halts: bool,
    /// The stop before it, by its place in the search.
    previous: Option<usize>,
}

/// Every spot in reach, cheapest first.
pub struct Reach(pub Vec<Stop>);

impl Reach {
    pub fn path(&self, stop: &Stop) -> Vec<Spot> {
        let back = std::iter::successors(Some(stop), |stop| stop.previous.map(|at| &self.0[at]));
        let mut path: Vec<Spot> = back.map(|stop| stop.spot).collect();
        path.reverse();
        path
    }
}

/// What a wall or a shut gate adds to a distance, so that a mover still gets as near as it can.
pub const BARRIER: i32 = 400;

impl Siege {
    pub fn reach(&self, mover: &Mover) -> Reach {
        let start = self.spot_of(mover.units[0]);
        let mut seen = Grid::filled([false; 3]);
        let mut open = BinaryHeap::new();
        let mut best = Grid::filled([(mover.left.saturating_add(1), false); 3]);
        let mut offer = |open: &mut BinaryHeap<_>, spent: i32, to: Spot, step: Toll, previous| {
            let (way, best) =
                ((spent + step.cost, step.halts), &mut best[to.hex][to.level as usize]);
            if way < *best {
                *best = way;
                open.push(Reverse((way.0, to, step.halts, previous)));
            }
        };
        if let Some(start) = start {
            seen[start.hex][start.level as usize] = true;
            for (to, step) in self.steps_from(mover, start, mover.unmoved, &seen) {
                offer(&mut open, 0, to, step, None);
            }
        } else if let Place::Edge(edge) = self.place(mover.units[0]) {
            for hex in self.map().edge_hexes(edge) {
                if let Ok(step) = self.entry(mover, hex) {
                    offer(&mut open, 0, Spot::plain(hex), step, None);
                }
            }
        }
        let mut stops = Vec::new();
        while let Some(Reverse((cost, spot, halts, previous))) = open.pop() {
            if std::mem::replace(&mut seen[spot.hex][spot.level as usize], true) {
                continue;
            }
            stops.push(Stop { spot, cost, halts, previous });
            if !halts && cost < mover.left {
                for (to, step) in self.steps_from(mover, spot, false, &seen) {
                    offer(&mut open, cost, to, step, Some(stops.len() - 1));
                }
            }
        }
        Reach(stops)
    }

    fn steps_from(
        &self,
        mover: &Mover,
        from: Spot,
        first: bool,
        seen: &Grid<[bool; 3]>,
    ) -> impl Iterator<Item = (Spot, Toll)> {
        let across = self.map().around(from.hex).map(move |hex| {
            if self.is_entrance(hex, from.hex) && from.level == Level::Plain {
                Spot::under(hex)
            } else {
                Spot::plain(hex)
            }
        });
        let within = match from.level {
            Level::Plain => self.has_way_up(from.hex).then_some(Spot::aloft(from.hex)),
            _ => Some(Spot::plain(from.hex)),
        };
        let unseen = across.chain(within).filter(|to| !seen[to.hex][to.level as usize]);
        unseen.filter_map(move |to| Some((to, self.step(mover, from, to, first).ok()?)))
    }

    pub fn may_stop(&self, mover: &Mover, spot: Spot) -> bool {
        spot.level != Level::Under
            && self.has_room(spot.hex, &mover.units, spot.level == Level::Aloft)
    }

    /// `scaling` is what it is reckoned to cost to climb a wall where there is no way up.
    pub fn distances(
        &self,
        goals: Vec<Hex>,
        gait: Gait,
        side: Side,
        scaling: i32,
    ) -> Arc<Distances> {
        let gates =
            self.scenario.file.map.gates.values().map(|gate| self.holder(gate.hex)).collect();
        let question =
            Question { goals, gait, side, scaling, gates, damage: self.state.damage.clone() };
        let mut atlas = self.atlas.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = atlas.iter().find(|(asked, _)| *asked == question) {
            return known.clone();
        }
        let distances =
            Arc::new(self.map().costs_to(&question.goals, i32::MAX / 16, |from, to, _| {
                let climb = self.is_elevated(to) && !self.is_elevated(from);
                self.link(gait, side, from, to).unwrap_or(if climb { scaling } else { BARRIER })
            }));
        atlas.truncate(15);
        atlas.insert(0, (question, distances.clone()));
        distances
    }
}

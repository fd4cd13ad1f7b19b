//! Retreat after melee.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pbem_ruleset::Story;

use crate::rules::movement::step::Spot;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Blow, Gait, Morale, Place, Retreats, Siege, Stance, Withdrawal};

/// A way to retreat, and the number of full hexes on it.
pub struct Escape {
    pub path: Vec<Hex>,
    pub end: Hex,
    crowds: usize,
}

impl Siege {
    /// The hexes among which the owner of a blow's victims may choose.
    pub fn retreat_hexes(&self, blow: &Blow, back: bool) -> Vec<Hex> {
        let driven = blow.melee.is_some() && (blow.effect.back || blow.effect.disrupted > 0);
        let victims = blow.victims.iter().filter(|_| driven);
        let escapes = victims.flat_map(|&unit| self.escapes(unit, blow.withdrawal(back)));
        let mut hexes: Vec<Hex> = escapes.map(|escape| escape.end).collect();
        hexes.sort();
        hexes.dedup();
        hexes
    }

    /// Retreats a unit, or eliminates it if it cannot. Says which.
    pub fn retreat(&mut self, unit: UnitId, terms: Withdrawal, story: &mut Story) -> String {
        let escapes = self.escapes(unit, terms).into_iter();
        let Some(Escape { path, end, crowds }) = escapes.min_by_key(|it| Some(it.end) != terms.to)
        else {
            self.eliminate(unit);
            return "are eliminated, with no retreat".to_owned();
        };
        let morale = (0..crowds).try_fold(self.morale(unit), |morale, _| self.shaken(unit, morale));
        let Some(morale) = morale else {
            self.eliminate(unit);
            return "are lost in the crush of the retreat".to_owned();
        };
        path.iter().for_each(|&hex| self.occupy(unit, hex, story));
        self.put(unit, Place::Map(end));
        let limbered =
            if self.class(unit) == Class::Artillery { Morale::Disrupted } else { Morale::Fresh };
        let status = &mut self.state.units[unit];
        status.morale = morale.max(limbered);
        status.stance =
            if status.stance == Stance::Testudo { Stance::BrokenTestudo } else { Stance::Free };
        let state =
            if crowds > 0 { format!(", {} by the crush", morale.name()) } else { String::new() };
        format!("fall back to {}{state}", self.whereabouts(end))
    }

    /// The legal retreats, that of the standing orders first. They pass through as few full hexes
    /// as they can, and go toward refuge if any does.
    pub fn escapes(&self, unit: UnitId, terms: Withdrawal) -> Vec<Escape> {
        let Some(start) = self.hex_of(unit) else { return Vec::new() };
        let mut escapes = self.ways_out(unit, start, terms);
        let fewest = escapes.iter().map(|escape| escape.crowds).min();
        escapes.retain(|escape| Some(escape.crowds) == fewest);
        if escapes.len() > 1 {
            let side = self.side_of(unit);
            let refuge = self.refuge_distances(Gait::of(self.class(unit)), side);
            if escapes.iter().any(|escape| refuge[escape.end] < refuge[start]) {
                escapes.retain(|escape| refuge[escape.end] < refuge[start]);
            }
            let short = self.state.standing[side as usize].retreats != Retreats::Far;
            escapes.sort_by_cached_key(|it| {
                (
                    self.strays(unit, start, it.end),
                    short && it.path.len() > 1,
                    refuge[it.end],
                    it.end,
                )
            });
        }
        escapes
    }

    fn ways_out(&self, unit: UnitId, start: Hex, terms: Withdrawal) -> Vec<Escape> {
        let (side, gait) = (self.side_of(unit), Gait::of(self.class(unit)));
        let allowance =
            if self.is_immobile(unit) { 0 } else { 2 * i32::from(self.kind(unit).movement[1]) };
        let one_hex = terms.pinned && side == Side::Judeans;
        let (mut escapes, mut seen) = (Vec::new(), vec![start]);
        let mut open = BinaryHeap::from([Reverse((0, 0, Vec::new()))]);
        while let Some(Reverse((crowds, spent, path))) = open.pop() {
            let from = path.last().copied().unwrap_or(start);
            for end in self.map().around(from) {
                let cost = self.retreat_cost(gait, side, from, end);
                let Some(cost) =
                    cost.filter(|cost| spent + cost <= allowance && !seen.contains(&end))
                else {
                    continue;
                };
                seen.push(end);
                let path = [&path[..], &[end]].concat();
                let passing = self.is_gate(end) && gait != Gait::Foot && gait != Gait::Cauldron;
                let full = !passing && !self.has_room(end, &[unit], false);
                if !one_hex && (passing || full || terms.back && path.len() == 1) {
                    open.push(Reverse((crowds + usize::from(full), spent + cost, path.clone())));
                }
                if !passing && !full {
                    escapes.push(Escape { path, end, crowds });
                }
            }
        }
        escapes
    }

    fn retreat_cost(&self, gait: Gait, side: Side, from: Hex, to: Hex) -> Option<i32> {
        let closed = self.has_enemy(to, side)
            || self.in_enemy_zoc(to, side)
            || self.has_morale(to, Morale::Panicked)
            || self.is_barred(side, to);
        let on_foot = || self.crossing(gait, side, Spot::plain(from), Spot::plain(to)).ok();
        if closed { None } else { on_foot().or_else(|| self.link(gait, side, from, to)) }
    }
}

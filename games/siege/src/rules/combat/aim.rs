//! What a volley comes to: its factors, the target's cover, the column and the modifiers.

use pbem_ruleset::prose::count;

use super::roll::{Modifiers, Prospect};
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Row, Terrain, UnitId};
use crate::state::{Siege, Stance, Volley};

/// One unit's part in a volley.
#[derive(Clone, Copy)]
pub struct Shot {
    pub unit: UnitId,
    factors: i32,
    towers: i32,
    from_breach: bool,
    long_range: bool,
    indirect: bool,
    cauldron: bool,
}

/// A volley worked out, ready for its die.
pub struct Aim {
    pub factors: i32,
    pub row: Row,
    /// From 1. At 0 the fire is too weak to roll.
    pub column: i32,
    pub modifiers: Modifiers,
    pub prospect: Prospect,
}

impl Aim {
    pub fn in_words(&self) -> String {
        let (factors, row) = (count(self.factors, "factor"), self.row.title());
        match self.column {
            0 => format!("{factors}, too few for the {row} row"),
            column => {
                format!("{factors} on the {row} row, column {column}{}", self.modifiers.in_words())
            }
        }
    }
}

impl Siege {
    pub fn aim(&self, volley: &Volley) -> Aim {
        self.aim_shots(volley, &self.shots_of(volley))
    }

    /// Firers who have since been disrupted or lost their shot drop out.
    pub fn shots_of(&self, volley: &Volley) -> Vec<Shot> {
        let target = volley.target;
        if !self.is_target(target, volley.side) {
            return Vec::new();
        }
        let shot = |&unit: &UnitId| {
            let from = self.hex_of(unit).filter(|&from| self.fire_bar(unit, from).is_none())?;
            let (factors, sight) = self.shot(unit, from, target).ok()?;
            let first_band = self.kind(unit).fire.first();
            Some(Shot {
                unit,
                factors,
                towers: sight.towers,
                from_breach: self.terrain(from) == Terrain::Breach,
                long_range: self.is_immobile(unit)
                    && first_band.is_some_and(|band| from.distance(target) > band[0].into()),
                indirect: sight.indirect,
                cauldron: self.class(unit) == Class::Cauldron,
            })
        };
        volley.firers.iter().filter_map(shot).collect()
    }

    /// Works out a volley as if `shots` were all of it.
    pub fn aim_shots<'a>(&self, volley: &Volley, shots: impl IntoIterator<Item = &'a Shot>) -> Aim {
        let (mut factors, mut towers, mut cauldrons) = (0, 0, 0);
        let (mut from_breach, mut long_range, mut indirect) = (false, false, false);
        for shot in shots {
            factors += shot.factors;
            towers = shot.towers.max(towers);
            cauldrons += i32::from(shot.cauldron);
            from_breach |= shot.from_breach;
            long_range |= shot.long_range;
            indirect |= shot.indirect;
        }
        let (chart, target) = (&self.scenario.file.fire, volley.target);
        let is_artillery = |unit| self.class(unit) == Class::Artillery;
        let at_artillery = volley.main.map_or(self.stack(target).all(is_artillery), is_artillery);
        let row = self.cover(target, at_artillery);
        let needed = &chart.rows[&row];
        let column = needed.iter().filter(|&&least| factors >= least.into()).count() as i32;
        let (mut modifiers, values) =
            (self.target_modifiers(target, at_artillery), &chart.modifiers);
        modifiers.add("towers in the way", values.tower, towers);
        modifiers.add("from a breach", values.from_breach, from_breach);
        modifiers.add("long range", values.long_range, long_range);
        modifiers.add("indirect", values.indirect, indirect);
        modifiers.add("cauldrons", values.cauldron, cauldrons);
        if let [.., before, last] = needed[..] {
            let (excess, step) = (factors - i32::from(last), i32::from(last - before));
            modifiers.add("past the last column", 1, excess.max(0) / step.max(1));
        }
        let prospect = match column {
            0 => Prospect::default(),
            _ => Prospect::new(&chart.results, chart.lowest_roll, column - 1, &modifiers),
        };
        Aim { factors, row, column, modifiers, prospect }
    }

    fn cover(&self, hex: Hex, at_artillery: bool) -> Row {
        match self.engine_at(hex).map(|engine| self.class(engine)) {
            Some(Class::ArmoredTower) => Row::Bastion,
            Some(Class::Ram) => Row::Wall,
            Some(_) => Row::BuiltUp,
            None if self.has_stance(hex, Stance::Testudo) => Row::Testudo,
            None if self.has_stance(hex, Stance::Aloft) => Row::Clear,
            None if self.is_elevated(hex) || self.terrain(hex).is_built() => self.going(hex).row,
            None if at_artillery => Row::Testudo,
            None if self.has_stance(hex, Stance::BrokenTestudo) => Row::Breach,
            None => self.going(hex).row,
        }
    }

    fn target_modifiers(&self, hex: Hex, at_artillery: bool) -> Modifiers {
        let values = &self.scenario.file.fire.modifiers;
        let shields = self.stack(hex).any(|unit| self.is_fresh_heavy(unit))
            && !at_artillery
            && !self.is_mixed_stack(hex)
            && !self.has_stance(hex, Stance::Testudo)
            && self.engine_at(hex).is_none();
        let mut modifiers = Modifiers::default();
        modifiers.add("Heavy Infantry", values.heavy_infantry, shields);
        modifiers.add(
            "Militia",
            values.militia,
            self.stack(hex).any(|it| self.class(it) == Class::Militia),
        );
        modifiers
    }
}

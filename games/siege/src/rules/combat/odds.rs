//! The odds of a melee: the two strengths, the column and the modifiers.

use std::collections::BTreeSet;

use super::melee::Approach;
use super::roll::{Modifiers, Prospect};
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, Terrain, UnitId};
use crate::state::{Attack, Gait, Morale, Siege, Stance};

/// An attack worked out, ready for its die.
pub struct Odds {
    pub attackers: Vec<UnitId>,
    pub defenders: Vec<UnitId>,
    /// These two are in quarters, since strengths may be halved twice.
    attack: i32,
    defence: i32,
    /// Steps from even odds, after any shift: 1 is 2-1 and -1 is 1-2.
    pub steps: i32,
    notes: Vec<&'static str>,
    pub modifiers: Modifiers,
    pub prospect: Prospect,
    pub from_above: bool,
}

pub fn ratio(steps: i32) -> String {
    if steps < 0 { format!("1-{}", 1 - steps) } else { format!("{}-1", 1 + steps) }
}

fn quarters(strength: i32) -> String {
    let whole = if (1..4).contains(&strength) { String::new() } else { (strength / 4).to_string() };
    whole + ["", "¼", "½", "¾"][(strength % 4) as usize]
}

impl Odds {
    pub fn in_words(&self) -> String {
        let notes: String = self.notes.iter().map(|note| format!(", {note}")).collect();
        let (attack, defence) = (quarters(self.attack), quarters(self.defence));
        format!(
            "{attack} to {defence}{notes}, at {}{}",
            ratio(self.steps),
            self.modifiers.in_words()
        )
    }
}

impl Siege {
    /// Works out an attack, unless nobody is left to make it or to meet it.
    pub fn odds(&self, attack: &Attack) -> Option<Odds> {
        let (chart, target) = (&self.scenario.file.melee, attack.target);
        let fighters = self.fighters(attack);
        if fighters.is_empty() || !self.has_enemy(target, attack.side) {
            return None;
        }
        let attackers: Vec<UnitId> = fighters.iter().map(|fighter| fighter.0).collect();
        let exposed = |&unit: &UnitId| {
            let aloft = self.stance(unit) == Stance::Aloft;
            !self.class(unit).is_engine()
                && fighters.iter().any(|it| (it.1 == Approach::Above) == aloft)
        };
        let mut defenders: Vec<UnitId> = self.stack(target).filter(exposed).collect();
        if defenders.is_empty() {
            defenders = self.stack(target).filter(|&unit| !self.class(unit).is_engine()).collect();
        }
        let mut notes = Vec::new();
        let mut strength: i32 =
            fighters.iter().map(|&(unit, way)| self.attack_strength(unit, way, target)).sum();
        if self.is_outflanked(target, attack.side) {
            strength *= 2;
            notes.push("doubled for a flank");
        }
        let (strength, defence) =
            (strength.max(1), self.defence_strength(target, &defenders, &attackers).max(1));
        let mut steps = if strength >= defence {
            strength / defence - 1
        } else {
            1 - (defence + strength - 1) / strength
        };
        let shift = self
            .whole_cohorts(&attackers)
            .map(|unit| self.formation(unit).cohort_shift)
            .max()
            .unwrap_or(0);
        if shift > 0 {
            steps += i32::from(shift);
            notes.push("shifted for a whole cohort");
        }
        let mut modifiers = self.melee_modifiers(attack, &fighters, &defenders);
        let wanted = steps + i32::from(chart.worst_odds) - 1;
        let column = wanted.clamp(0, chart.results.columns() - 1);
        modifiers.add("odds off the table", 1, wanted - column);
        let prospect = Prospect::new(&chart.results, chart.lowest_roll, column, &modifiers);
        let from_above = fighters.iter().all(|fighter| fighter.1 == Approach::Above);
        let steps = steps - (wanted - column);
        Some(Odds {
            attackers,
            defenders,
            attack: strength,
            defence,
            steps,
            notes,
            modifiers,
            prospect,
            from_above,
        })
    }

    fn attack_strength(&self, unit: UnitId, approach: Approach, target: Hex) -> i32 {
        let strength = match approach {
            Approach::Uphill | Approach::Sortie | Approach::Ladder => 2 * self.strength(unit),
            Approach::Ramp => 8 * self.strength(unit),
            Approach::Level | Approach::Above => 4 * self.strength(unit),
        };
        let grounds = [self.hex_of(unit).unwrap_or(target), target].map(|hex| self.terrain(hex));
        match self.class(unit) {
            Class::Cavalry if grounds.iter().any(|ground| ground.is_built()) => strength / 2,
            Class::Cavalry
                if grounds.iter().all(|it| matches!(it, Terrain::Clear | Terrain::Valley)) =>
            {
                strength * 2
            }
            _ => strength,
        }
    }

    fn defence_strength(&self, hex: Hex, defenders: &[UnitId], attackers: &[UnitId]) -> i32 {
        let escalade = self.has_stance(hex, Stance::Base);
        let each = defenders.iter().map(|&unit| {
            let on_ladders = escalade && matches!(self.stance(unit), Stance::Base | Stance::Aloft);
            let in_streets = self.class(unit) == Class::Cavalry && self.terrain(hex).is_built();
            self.strength(unit) * if on_ladders || in_streets { 2 } else { 4 }
        });
        let in_edifice = |hex| self.terrain(hex) == Terrain::Edifice;
        let same_complex =
            in_edifice(hex) && attackers.iter().any(|&it| self.hex_of(it).is_some_and(in_edifice));
        let multiple = self.going(hex).defence.filter(|_| !same_complex).unwrap_or(1);
        each.sum::<i32>() * i32::from(multiple)
    }

    /// Every hex around is the attacker's, in his zone of control, or closed to the defender.
    fn is_outflanked(&self, hex: Hex, attacker: Side) -> bool {
        let defender = attacker.enemy();
        self.map().around(hex).all(|next| {
            self.has_enemy(next, defender)
                || self.in_enemy_zoc(next, defender)
                || self.link(Gait::Foot, defender, hex, next).is_none()
        })
    }

    /// The fresh units of its cohort, itself included.
    fn cohort_mates(&self, unit: UnitId, among: &[UnitId]) -> impl Iterator<Item = UnitId> {
        among.iter().copied().filter(move |&it| self.share_cohort(unit, it) && self.is_fresh(it))
    }

    /// The units whose whole cohort is among `units`, and fresh.
    fn whole_cohorts(&self, units: &[UnitId]) -> impl Iterator<Item = UnitId> {
        units.iter().copied().filter(|&unit| self.cohort_mates(unit, units).count() == 3)
    }

    /// A whole fresh cohort in one hex, or any fresh Heavy Infantry with centurions.
    fn has_integrity(&self, units: &[UnitId]) -> bool {
        let together = |unit| {
            self.cohort_mates(unit, units).all(|mate| self.hex_of(mate) == self.hex_of(unit))
        };
        units.iter().any(|&unit| self.is_centurion(unit) && self.is_fresh(unit))
            || self.whole_cohorts(units).any(together)
    }

    /// How many legions or factions there are beyond the first.
    fn extra_formations(&self, units: &[UnitId]) -> usize {
        let counted = units.iter().filter(|&&unit| {
            !self.formation(unit).independent && self.class(unit) != Class::Commander
        });
        let formations: BTreeSet<_> = counted.map(|&unit| self.counter(unit).formation).collect();
        formations.len().saturating_sub(1)
    }

    fn melee_modifiers(
        &self,
        attack: &Attack,
        fighters: &[(UnitId, Approach)],
        defenders: &[UnitId],
    ) -> Modifiers {
        let (values, hex) = (&self.scenario.file.melee.modifiers, attack.target);
        let attackers: Vec<UnitId> = fighters.iter().map(|fighter| fighter.0).collect();
        let judean = attack.side == Side::Judeans;
        let commander = |units: &[UnitId]| {
            units.iter().any(|&it| self.class(it) == Class::Commander && self.is_fresh(it))
        };
        let mut near = self.adjacent_enemies(hex, attack.side).chain([hex]);
        let panic = near.any(|hex| self.has_morale(hex, Morale::Panicked));
        let from_temple =
            attackers.iter().all(|&unit| self.hex_of(unit).is_some_and(|it| self.is_in_temple(it)));
        let mut modifiers = Modifiers::default();
        modifiers.add("mixed attackers", values.mixed_attackers, self.extra_formations(&attackers));
        modifiers.add("built-up", values.built_up, self.terrain(hex) == Terrain::BuiltUp);
        modifiers.add(
            "Heavy Infantry",
            values.heavy_infantry,
            defenders.iter().any(|&it| self.is_fresh_heavy(it)),
        );
        modifiers.add(
            "from ladders only",
            values.from_ladders,
            fighters.iter().all(|it| it.1 == Approach::Ladder),
        );
        modifiers.add("night", values.judeans_at_night, judean && self.is_night());
        modifiers.add("routed defender", values.routed, self.has_morale(hex, Morale::Routed));
        modifiers.add("panic", values.panicked, panic);
        modifiers.add("mixed defenders", values.mixed_defenders, self.extra_formations(defenders));
        modifiers.add("commander", values.commander, commander(&attackers));
        modifiers.add("cohort integrity", values.cohort, self.has_integrity(&attackers));
        modifiers.add("for the Temple", values.temple, judean && from_temple);
        // What helps an attacker helps a defender as much.
        let mut off = |reason, each, applies| modifiers.add(reason, each, -i32::from(applies));
        off("defending commander", values.commander, commander(defenders));
        off("defending cohort", values.cohort, self.has_integrity(defenders));
        off("defending the Temple", values.temple, !judean && self.is_in_temple(hex));
        modifiers
    }
}

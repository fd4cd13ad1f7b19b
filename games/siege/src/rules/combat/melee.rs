//! Melee: who can get at whom, declaring attacks, and the roll.

use std::collections::BTreeMap;

use pbem_ruleset::{Dice, Line, Refusal, Story, Working};

use super::odds::ratio;
use crate::rules::movement::step::{Bar, Level, Spot};
use crate::scenario::hex::Hex;
use crate::scenario::{Effect, Side, Terrain, UnitId};
use crate::state::{Attack, Blow, Gait, Morale, Siege, Stance, Struck};

/// How an attacker comes at its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approach {
    Level,
    /// By stairs, out of a breach or up across a crest.
    Uphill,
    Sortie,
    Ladder,
    /// Across the ramp of a siege tower.
    Ramp,
    /// Down at those on ladders or a tower.
    Above,
}

impl Siege {
    /// Why a unit cannot attack at all, as a rule and a reason.
    pub fn melee_bar(&self, unit: UnitId, hex: Hex) -> Option<(&'static str, &'static str)> {
        let class = self.class(unit);
        Some(if !class.is_combat() && !class.is_headquarters() {
            ("Melee", "is not a combat unit")
        } else if self.is_inactive(unit) {
            ("Special rule 5", "is of an inactive faction")
        } else if !self.is_fresh(unit) {
            ("Melee", "is not fresh")
        } else if self.stance(unit) == Stance::Base {
            ("Escalade", "is a base, which never attacks")
        } else if self.stance(unit) == Stance::Testudo {
            ("Testudo", "cannot attack from a testudo")
        } else if self.is_pusher(unit) {
            ("Engines", "is pushing an engine")
        } else if self.is_mixed_stack(hex) {
            ("Mixed stacks", "is in a stack of Heavy Infantry with Foederatti or Archers")
        } else if self.has_morale(hex, Morale::Panicked) {
            ("Morale", "is stacked with a panicked unit")
        } else {
            return None;
        })
    }

    /// How a unit standing at `from` would come at `target`.
    pub fn approach(&self, unit: UnitId, from: Spot, target: Hex) -> Result<Approach, Bar> {
        let side = self.side_of(unit);
        if from.hex.distance(target) != 1 {
            return Err(Bar::NotAdjacent);
        } else if self.is_barred(side, target) {
            return Err(Bar::Temple);
        } else if self.is_elevated(from.hex) && self.has_stance(target, Stance::Aloft) {
            return Ok(Approach::Above);
        }
        self.crossing(Gait::of(self.class(unit)), side, from, Spot::plain(target))?;
        let (here, there) = (self.terrain(from.hex), self.terrain(target));
        let crest = here == Terrain::Slope && !matches!(there, Terrain::Slope | Terrain::Valley);
        let stairs = here.is_elevated() != there.is_elevated() && there != Terrain::Breach;
        Ok(match from.level {
            Level::Aloft if self.has_tower(from.hex) => Approach::Ramp,
            Level::Aloft => Approach::Ladder,
            _ if self.is_entrance(from.hex, target) => Approach::Sortie,
            _ if stairs || crest || here == Terrain::Breach => Approach::Uphill,
            _ => Approach::Level,
        })
    }

    /// How a unit takes part in an attack, if it can.
    pub fn part_in(&self, unit: UnitId, target: Hex, counter: bool) -> Option<Approach> {
        let from = self.spot_of(unit).filter(|from| self.melee_bar(unit, from.hex).is_none())?;
        if counter && from.level == Level::Plain && self.is_entrance(target, from.hex) {
            return Some(Approach::Level);
        }
        self.approach(unit, from, target).ok()
    }

    pub fn is_attacking(&self, unit: UnitId) -> bool {
        self.state.attacks.iter().chain(&self.state.fought).any(|it| it.units.contains(&unit))
    }

    fn was_attacked(&self, hex: Hex) -> bool {
        self.state.fought.iter().any(|attack| attack.target == hex)
    }

    /// The units not yet committed that could attack an enemy hex.
    pub fn able_attackers(&self, side: Side, target: Hex) -> Vec<UnitId> {
        if self.was_attacked(target) {
            return Vec::new();
        }
        let beside = self.adjacent_enemies(target, side.enemy()).flat_map(|hex| self.stack(hex));
        let able = beside.filter(|&unit| {
            self.part_in(unit, target, false).is_some() && !self.is_attacking(unit)
        });
        let attack = self.attack_with(side, target, &able.collect::<Vec<_>>());
        self.fighters(&attack)
            .into_iter()
            .map(|(unit, _)| unit)
            .filter(|&unit| !self.is_attacking(unit))
            .collect()
    }

    /// Each hex that a side's uncommitted units could attack, with those who could.
    pub fn melee_options(&self, side: Side) -> BTreeMap<Hex, Vec<UnitId>> {
        let options = self
            .occupied_hexes(side.enemy())
            .into_iter()
            .map(|hex| (hex, self.able_attackers(side, hex)));
        options.filter(|(_, units)| !units.is_empty()).collect()
    }

    /// The attack on `target` as it would be if `units` joined it.
    pub fn attack_with(&self, side: Side, target: Hex, units: &[UnitId]) -> Attack {
        let declared = self.state.attacks.iter().find(|attack| attack.target == target);
        let mut attack = declared.cloned().unwrap_or(Attack::new(side, target, Vec::new()));
        attack.units.extend(units);
        attack
    }

    pub fn declare_melee(
        &mut self,
        side: Side,
        target: Hex,
        units: &[UnitId],
    ) -> Result<(), Refusal> {
        if !self.has_enemy(target, side) {
            return Err(Refusal::rule("Melee", format!("{target} holds no enemy")));
        } else if self.was_attacked(target) {
            return Err(Refusal::rule(
                "Melee",
                format!("{target} has been attacked in this phase"),
            ));
        }
        let attack = self.attack_with(side, target, units);
        let fighters = self.fighters(&attack);
        for &unit in units {
            let refuse =
                |rule, why: &str| Refusal::rule(rule, format!("{} {why}", self.name(unit)));
            let from = self.spot_of(unit).ok_or_else(|| refuse("Melee", "is not on the map"))?;
            if let Some((rule, why)) = self.melee_bar(unit, from.hex) {
                return Err(refuse(rule, why));
            } else if self.is_attacking(unit) {
                return Err(refuse("Melee", "attacks only once in a phase"));
            }
            self.approach(unit, from, target).map_err(|bar| match bar {
                Bar::NotAdjacent => refuse("Melee", &format!("is not next to {target}")),
                Bar::Gate => refuse("Gates", "cannot attack a held gate from the ground")
                    .hint("come along the wall, or use ladders"),
                _ => bar
                    .refusal(self.name(unit), target)
                    .hint("a unit attacks only a hex that it could enter"),
            })?;
            if !fighters.iter().any(|fighter| fighter.0 == unit) {
                return Err(refuse("Melee", "attacks only together with troops from its hex"));
            }
        }
        match self.state.attacks.iter_mut().find(|declared| declared.target == target) {
            Some(declared) => *declared = attack,
            None => self.state.attacks.push(attack),
        }
        Ok(())
    }

    /// Those of an attack who can still strike. A leader needs troops from his own hex.
    pub fn fighters(&self, attack: &Attack) -> Vec<(UnitId, Approach)> {
        let able = attack
            .units
            .iter()
            .filter_map(|&unit| Some((unit, self.part_in(unit, attack.target, attack.counter)?)));
        let able: Vec<_> = able.collect();
        let escorted = |unit| {
            able.iter()
                .any(|it| self.class(it.0).is_combat() && self.hex_of(it.0) == self.hex_of(unit))
        };
        able.iter().copied().filter(|&(unit, _)| escorted(unit)).collect()
    }

    pub fn roll_melee(&mut self, mut attack: Attack, dice: &mut Dice, story: &mut Story) {
        let (Some(odds), target) = (self.odds(&attack), attack.target) else { return };
        let throw = dice.roll(attack.side.name(), format!("melee {target}"), 1, 6);
        let effect = odds.prospect.on(throw.total());
        let best_roll = throw.total() + odds.modifiers.total().max(0);
        // Those who strike back come last, so nobody is left to answer a sortie of theirs.
        if attack.side == self.state.side && !odds.from_above {
            self.note_sorties(&odds.attackers, target);
        }
        (attack.units, attack.round) = (odds.attackers.clone(), attack.round + 1);
        let struck = Struck {
            continuous: best_roll >= self.scenario.file.melee.continuous.into(),
            pinned: attack.units.iter().any(|&unit| self.pins(unit, target)),
            from_above: odds.from_above,
            attack,
        };
        let side = struck.attack.side;
        let blow = Blow {
            hex: target,
            effect,
            victims: odds.defenders.clone(),
            main: None,
            melee: Some(struck),
        };
        self.count("melees");
        story.tell(|| {
            let whom = match self.is_elevated(target) {
                true => format!("storm {}", self.whereabouts(target)),
                false => {
                    format!("attack {} {}", self.troops(&odds.defenders), self.at_place(target))
                }
            };
            let text = format!(
                "{} at {}{}.",
                self.troops(&odds.attackers).doing(&whom),
                ratio(odds.steps),
                if effect == Effect::default() { ", and are beaten off" } else { "" },
            );
            let detail = format!(
                "{} melee on {target} by {} against {}: {}; rolls {throw}: {effect}.",
                side.adjective(),
                self.listed(&odds.attackers),
                self.listed(&odds.defenders),
                odds.in_words(),
            );
            let working = Working {
                table: format!("Melee, {}", ratio(odds.steps)),
                modifiers: odds.modifiers.listed(),
                ..self.working(&blow, &odds.prospect, &throw)
            };
            Line::new(text)
                .detail(detail)
                .units(self.names(&[&odds.attackers[..], &odds.defenders].concat()))
                .working(working)
        });
        self.alarm_units(target, story);
        self.inflict(blow);
    }

    fn note_sorties(&mut self, attackers: &[UnitId], target: Hex) {
        for &unit in attackers {
            let gate = self.hex_of(unit).filter(|&gate| self.is_entrance(gate, target));
            if let Some(gate) = gate.filter(|&it| !self.state.sorties.contains(&(it, target))) {
                self.state.sorties.push((gate, target));
            }
        }
    }
}

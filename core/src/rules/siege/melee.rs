//! Melee: who can get at whom, the odds, and the roll.

use serde::{Deserialize, Serialize};

use super::Siege;
use super::hex::Hex;
use super::losses::{Blow, Struck};
use super::roll::{Modifiers, Prospect};
use super::scenario::{Class, Terrain};
use super::state::{Morale, Side, Stance, UnitId};
use super::step::{Bar, Gait, Level, Spot};
use crate::Refusal;
use crate::game::{Dice, Line, Story, Working};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Attack {
    pub side: Side,
    pub target: Hex,
    pub units: Vec<UnitId>,
    /// How many rolls these units have already made in this phase.
    pub round: u8,
    /// It strikes back at a gate whose garrison came out.
    pub counter: bool,
}

impl Attack {
    pub fn new(side: Side, target: Hex, units: Vec<UnitId>) -> Self {
        Self { side, target, units, round: 0, counter: false }
    }
}

/// How an attacker comes at its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Approach {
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

/// An attack worked out, ready for its die.
pub(super) struct Odds {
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

pub(super) fn ratio(steps: i32) -> String {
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
    /// Why a unit cannot attack at all, as a rule and a reason.
    fn melee_bar(&self, unit: UnitId, hex: Hex) -> Option<(&'static str, &'static str)> {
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
    pub(super) fn approach(&self, unit: UnitId, from: Spot, target: Hex) -> Result<Approach, Bar> {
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
    pub(super) fn part_in(&self, unit: UnitId, target: Hex, counter: bool) -> Option<Approach> {
        let from = self.spot_of(unit).filter(|from| self.melee_bar(unit, from.hex).is_none())?;
        if counter && from.level == Level::Plain && self.is_entrance(target, from.hex) {
            return Some(Approach::Level);
        }
        self.approach(unit, from, target).ok()
    }

    pub(super) fn is_attacking(&self, unit: UnitId) -> bool {
        self.state.attacks.iter().any(|attack| attack.units.contains(&unit))
    }

    /// The units not yet committed that could attack an enemy hex.
    pub(super) fn able_attackers(&self, side: Side, target: Hex) -> Vec<UnitId> {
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
    pub(super) fn melee_options(&self, side: Side) -> Vec<(Hex, Vec<UnitId>)> {
        let options = self
            .occupied_hexes(side.enemy())
            .into_iter()
            .map(|hex| (hex, self.able_attackers(side, hex)));
        options.filter(|(_, units)| !units.is_empty()).collect()
    }

    /// The attack on `target` as it would be if `units` joined it.
    pub(super) fn attack_with(&self, side: Side, target: Hex, units: &[UnitId]) -> Attack {
        let declared = self.state.attacks.iter().find(|attack| attack.target == target);
        let mut attack = declared.cloned().unwrap_or(Attack::new(side, target, Vec::new()));
        attack.units.extend(units);
        attack
    }

    pub(super) fn declare_melee(
        &mut self,
        side: Side,
        target: Hex,
        units: &[UnitId],
    ) -> Result<(), Refusal> {
        if !self.has_enemy(target, side) {
            return Err(Refusal::rule("Melee", format!("{target} holds no enemy")));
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
                return Err(refuse("Melee", "is already attacking"));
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
    fn fighters(&self, attack: &Attack) -> Vec<(UnitId, Approach)> {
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

    /// Works out an attack, unless nobody is left to make it or to meet it.
    pub(super) fn odds(&self, attack: &Attack) -> Option<Odds> {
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

    fn cohort_mates(&self, unit: UnitId, among: &[UnitId]) -> impl Iterator<Item = UnitId> {
        let own = self.counter(unit);
        among.iter().copied().filter(move |&other| {
            let other_counter = self.counter(other);
            own.cohort.is_some()
                && (other_counter.formation, other_counter.cohort) == (own.formation, own.cohort)
                && self.is_fresh(other)
        })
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
        let mut formations: Vec<usize> =
            counted.map(|&unit| self.counter(unit).formation).collect();
        formations.sort();
        formations.dedup();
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
        modifiers.subtract("defending commander", values.commander, commander(defenders));
        modifiers.subtract("defending cohort", values.cohort, self.has_integrity(defenders));
        modifiers.subtract(
            "defending the Temple",
            values.temple,
            !judean && self.is_in_temple(hex),
        );
        modifiers
    }

    pub(super) fn roll_melee(&mut self, mut attack: Attack, dice: &mut Dice, story: &mut Story) {
        let (Some(odds), target) = (self.odds(&attack), attack.target) else { return };
        let throw = dice.roll(attack.side.name(), format!("melee {target}"), 1, 6);
        let effect = odds.prospect.on(throw.total());
        let best_roll = throw.total() + odds.modifiers.total().max(0);
        for gate in odds.attackers.iter().filter_map(|&unit| self.hex_of(unit)).collect::<Vec<_>>()
        {
            if self.is_entrance(gate, target)
                && !odds.from_above
                && !self.state.sorties.contains(&(gate, target))
            {
                self.state.sorties.push((gate, target));
            }
        }
        let by_heavy = |&unit: &UnitId| {
            let pins = |from| !self.is_elevated(from) && self.exerts_zoc(unit, from, target);
            self.class(unit) == Class::Heavy && self.hex_of(unit).is_some_and(pins)
        };
        (attack.units, attack.round) = (odds.attackers.clone(), attack.round + 1);
        let struck = Struck {
            continuous: best_roll >= self.scenario.file.melee.continuous.into(),
            pinned: attack.units.iter().any(by_heavy),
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
            let text = format!(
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
                .units(self.names(&[&odds.attackers[..], &odds.defenders].concat()))
                .working(working)
        });
        self.alarm_units(target, story);
        self.inflict(blow);
    }
}

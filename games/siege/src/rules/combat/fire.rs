//! Missile fire: who may shoot at what, sharing out the fire, and the roll.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pbem_ruleset::{Dice, Line, Refusal, Story, Working};

use super::aim::Shot;
use super::sight::Sight;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Effect, Side, Terrain, UnitId};
use crate::state::{Blow, Morale, Siege, Stance, Volley};

/// A hex that idle units could shoot at, while their fire is being shared out.
struct Mark {
    /// What is already declared against it.
    volley: Volley,
    declared: Vec<Shot>,
    idle: Vec<Shot>,
    /// What all those shots together are worth.
    worth: usize,
}

impl Siege {
    /// Why a unit cannot fire at all, as a rule and a reason.
    pub fn fire_bar(&self, unit: UnitId, hex: Hex) -> Option<(&'static str, &'static str)> {
        let cramped = self.terrain(hex).is_built() || self.terrain(hex) == Terrain::Breach;
        let on_ladders = self.stance(unit) == Stance::Aloft && !self.has_tower(hex);
        Some(if self.kind(unit).range() == 0 {
            ("Missile fire", "has no missiles")
        } else if self.is_inactive(unit) {
            ("Special rule 5", "is of an inactive faction")
        } else if !self.is_fresh(unit) {
            ("Missile fire", "is not fresh")
        } else if self.is_pusher(unit) {
            ("Engines", "is pushing an engine")
        } else if on_ladders || self.stance(unit) == Stance::Base {
            ("Escalade", "has its hands full with ladders")
        } else if self.is_mixed_stack(hex) && !self.shoots_over_pushers(unit, hex) {
            ("Mixed stacks", "is in a stack of Heavy Infantry with Foederatti or Archers")
        } else if cramped && self.class(unit) == Class::Artillery {
            ("Artillery", "cannot fire from a built-up hex or a breach")
        } else {
            return None;
        })
    }

    fn shoots_over_pushers(&self, unit: UnitId, hex: Hex) -> bool {
        let rides = |unit| self.stance(unit) == Stance::Aloft;
        self.scenario.revision.riders_fire_over_pushers
            && rides(unit)
            && !self.stack(hex).any(|other| rides(other) && self.class(other) == Class::Heavy)
    }

    /// A unit's factors against a hex, whatever else it might be bound to shoot at.
    pub fn shot(&self, unit: UnitId, from: Hex, target: Hex) -> Result<(i32, Sight), &'static str> {
        let shot = self.shot_in_sight(unit, from, target)?;
        if from.distance(target) > 1 && !self.state.units[unit].commanded {
            return Err("out of command, it can hit only adjacent hexes");
        }
        Ok(shot)
    }

    /// The same by range and line of fire alone.
    pub fn shot_in_sight(
        &self,
        unit: UnitId,
        from: Hex,
        target: Hex,
    ) -> Result<(i32, Sight), &'static str> {
        let (kind, range) = (self.kind(unit), from.distance(target));
        if range > kind.range() {
            return Err("it is out of range");
        } else if range > 1 && self.is_night() {
            return Err("at night only adjacent hexes can be hit");
        }
        let Some(band) = kind.fire.iter().find(|band| range <= band[0].into()) else {
            let above = self.terrain(from).height() > self.terrain(target).height();
            return if above {
                Ok((kind.rocks.into(), Sight::default()))
            } else {
                Err("rocks only fall downward")
            };
        };
        let sight = self.sight(from, target).ok_or("there is no line of fire")?;
        let doubled = sight.enfilade && self.terrain(target).height() == 1;
        Ok((i32::from(band[1]) << u8::from(doubled), sight))
    }

    pub fn is_target(&self, hex: Hex, side: Side) -> bool {
        self.has_enemy(hex, side) && !self.is_unescorted(hex)
    }

    /// The adjacent hexes to which a unit's fire is bound, if any.
    fn forced_targets(&self, unit: UnitId, from: Hex) -> Vec<Hex> {
        let side = self.side_of(unit);
        let hittable = |&hex: &Hex| self.is_target(hex, side) && self.shot(unit, from, hex).is_ok();
        let mut targets: Vec<Hex> = self.map().around(from).filter(hittable).collect();
        if targets.iter().any(|&hex| self.stack_exerts_zoc(hex, from)) {
            targets.retain(|&hex| self.stack_exerts_zoc(hex, from));
        }
        targets
    }

    /// Those of the `enemies` that a unit may shoot at.
    pub fn targets(&self, unit: UnitId, enemies: &[Hex]) -> Vec<Hex> {
        let Some(from) = self.hex_of(unit).filter(|&hex| self.fire_bar(unit, hex).is_none()) else {
            return Vec::new();
        };
        let forced = self.forced_targets(unit, from);
        if !forced.is_empty() {
            return forced;
        }
        let (side, range) = (self.side_of(unit), self.kind(unit).range());
        let hittable = |&hex: &Hex| {
            from.distance(hex) <= range
                && self.is_target(hex, side)
                && self.shot(unit, from, hex).is_ok()
        };
        enemies.iter().copied().filter(hittable).collect()
    }

    pub fn is_firing(&self, unit: UnitId) -> bool {
        self.state.volleys.iter().any(|volley| volley.firers.contains(&unit))
    }

    /// The idle units that could shoot at a hex.
    pub fn able_firers(&self, side: Side, target: Hex) -> Vec<UnitId> {
        let able = |&unit: &UnitId| {
            self.targets(unit, &[target]).contains(&target) && !self.is_firing(unit)
        };
        self.units_of(side).filter(able).collect()
    }

    /// Each hex that a side's idle units could shoot at, with those who could.
    pub fn fire_options(&self, side: Side) -> BTreeMap<Hex, Vec<UnitId>> {
        let enemies = self.occupied_hexes(side.enemy());
        let mut options: BTreeMap<Hex, Vec<UnitId>> = BTreeMap::new();
        for (unit, _) in self.on_map(side).filter(|&(unit, _)| !self.is_firing(unit)) {
            for target in self.targets(unit, &enemies) {
                options.entry(target).or_default().push(unit);
            }
        }
        options
    }

    /// Whether any volley of a side would be strong enough to roll.
    pub fn can_fire(&self, side: Side) -> bool {
        let rolls = |(target, firers)| self.aim(&Volley::new(side, target, firers)).column > 0;
        self.fire_options(side).into_iter().any(rolls)
    }

    /// The volley at `target` as it would be if `firers` joined it.
    pub fn volley_with(&self, side: Side, target: Hex, firers: &[UnitId]) -> Volley {
        let declared = self.state.volleys.iter().find(|it| it.side == side && it.target == target);
        let mut volley = declared.cloned().unwrap_or(Volley::new(side, target, Vec::new()));
        volley.firers.extend(firers);
        volley
    }

    /// Shares out a side's idle units, the most promising target first. Defensive fire on standing
    /// orders is replayed through this, so it is part of the rules.
    pub fn allot_fire(&self, side: Side) -> Vec<(Hex, Vec<UnitId>)> {
        let worth = |mark: &Mark, joining: &[Shot]| {
            self.aim_shots(&mark.volley, mark.declared.iter().chain(joining)).prospect.worth()
        };
        let mark = |(target, firers)| {
            let volley = self.volley_with(side, target, &[]);
            let idle = self.shots_of(&Volley::new(side, target, firers));
            let mark = Mark { declared: self.shots_of(&volley), volley, idle, worth: 0 };
            Mark { worth: worth(&mark, &mark.idle), ..mark }
        };
        let mut marks: Vec<Mark> = self.fire_options(side).into_iter().map(mark).collect();
        let (mut allotted, mut busy) = (Vec::new(), vec![false; self.state.units.len()]);
        while let Some(best) =
            (0..marks.len()).max_by_key(|&at| (marks[at].worth, Reverse(marks[at].volley.target)))
        {
            let mut best = marks.swap_remove(best);
            if best.worth <= worth(&best, &[]) {
                continue;
            }
            // Whoever adds nothing here may be of use elsewhere.
            for at in (0..best.idle.len()).rev() {
                let spared = best.idle.remove(at);
                if worth(&best, &best.idle) < best.worth {
                    best.idle.insert(at, spared);
                }
            }
            best.idle.iter().for_each(|shot| busy[shot.unit] = true);
            for mark in &mut marks {
                let before = mark.idle.len();
                mark.idle.retain(|shot| !busy[shot.unit]);
                if mark.idle.len() < before {
                    mark.worth = worth(mark, &mark.idle);
                }
            }
            allotted.push((best.volley.target, best.idle.iter().map(|shot| shot.unit).collect()));
        }
        allotted
    }

    pub fn declare_fire(
        &mut self,
        side: Side,
        target: Hex,
        firers: &[UnitId],
        main: Option<UnitId>,
    ) -> Result<(), Refusal> {
        if !self.is_target(target, side) {
            return Err(Refusal::rule(
                "Missile fire",
                format!("{target} holds no enemy that missiles can harm"),
            ));
        }
        firers.iter().try_for_each(|&unit| self.check_firer(unit, target))?;
        if let Some(main) = main {
            let screened = self.class(main).is_headquarters() || self.class(main).is_engine();
            if self.hex_of(main) != Some(target) || screened {
                let why = format!("the main target must be troops or artillery in {target}");
                return Err(Refusal::rule("Missile fire", why));
            }
        }
        let mut volley = self.volley_with(side, target, firers);
        volley.main = main.or(volley.main);
        self.state.volleys.retain(|other| other.target != target);
        self.state.volleys.push(volley);
        Ok(())
    }

    fn check_firer(&self, unit: UnitId, target: Hex) -> Result<(), Refusal> {
        let name = self.name(unit);
        let refuse = |why: String| Refusal::rule("Missile fire", format!("{name} {why}"));
        let from = self.hex_of(unit).ok_or_else(|| refuse("is not on the map".into()))?;
        if let Some((rule, why)) = self.fire_bar(unit, from) {
            return Err(Refusal::rule(rule, format!("{name} {why}")));
        }
        if self.is_firing(unit) {
            return Err(refuse("fires only once in a phase".into()));
        }
        self.shot(unit, from, target)
            .map_err(|why| refuse(format!("cannot hit {target}: {why}")))?;
        match self.forced_targets(unit, from) {
            forced if forced.is_empty() || forced.contains(&target) => Ok(()),
            forced => Err(refuse(format!("must shoot at the enemy beside it, in {}", forced[0]))),
        }
    }

    pub fn blow_of(&self, volley: &Volley, effect: Effect) -> Blow {
        let victims = self.stack(volley.target).filter(|&it| !self.class(it).is_engine()).collect();
        Blow { hex: volley.target, effect, victims, main: volley.main, melee: None }
    }

    pub fn roll_volley(&mut self, volley: &Volley, dice: &mut Dice, story: &mut Story) {
        let shots = self.shots_of(volley);
        let firers: Vec<UnitId> = shots.iter().map(|shot| shot.unit).collect();
        let (aim, target) = (self.aim_shots(volley, &shots), volley.target);
        let throw = dice.roll(volley.side.name(), format!("fire {target}"), 1, 6);
        let effect = aim.prospect.on(throw.total());
        let blow = self.blow_of(volley, effect);
        self.count("volleys");
        story.tell(|| {
            let troops = self.troops_of_side(&firers);
            let are_rocks = firers.iter().all(|&unit| self.kind(unit).fire.is_empty());
            let text = format!(
                "{} {} {}{}.",
                troops.doing(if are_rocks { "drop rocks on" } else { "shoot at" }),
                self.troops_of_side(&blow.victims),
                self.at_place(target),
                if effect == Effect::default() { ", to no effect" } else { "" },
            );
            let detail = format!(
                "{} fire on {target} by {}: {}; rolls {throw}: {effect}.",
                volley.side.adjective(),
                self.listed(&firers),
                aim.in_words(),
            );
            let mut modifiers = vec![("fire factors".to_owned(), aim.factors)];
            modifiers.extend(aim.modifiers.listed());
            let working = Working {
                table: format!("Missile fire, {} row, column {}", aim.row.title(), aim.column),
                modifiers,
                ..self.working(&blow, &aim.prospect, &throw)
            };
            Line::new(text)
                .detail(detail)
                .units(self.names(&[&firers[..], &blow.victims].concat()))
                .working(working)
        });
        self.alarm_units(target, story);
        if throw.total() == 1 {
            self.fall_short(volley.side, target, &firers, story);
        }
        self.inflict(blow);
    }

    /// A 1 on a shot upward hits a friend beside the target: the strongest, as the enemy would pick.
    fn fall_short(&mut self, side: Side, target: Hex, firers: &[UnitId], story: &mut Story) {
        let by_anyone = self.scenario.revision.all_shots_fall_short;
        let errs = |&unit: &UnitId| {
            self.hex_of(unit).is_some_and(|from| {
                self.height(from) < self.terrain(target).height()
                    && if by_anyone {
                        from.distance(target) > 1
                    } else {
                        self.class(unit) == Class::Artillery
                    }
            })
        };
        let in_the_way =
            |&hex: &Hex| by_anyone || self.stack(hex).all(|unit| !firers.contains(&unit));
        let beside = self.adjacent_enemies(target, side.enemy()).filter(in_the_way);
        let exposed = beside
            .flat_map(|hex| self.stack(hex))
            .filter(|&unit| self.class(unit).is_combat() && self.morale(unit) == Morale::Fresh);
        let victim = exposed
            .max_by_key(|&unit| (self.strength(unit), Reverse(unit)))
            .filter(|_| firers.iter().any(errs));
        if let Some((unit, hex)) = victim.and_then(|unit| Some((unit, self.hex_of(unit)?))) {
            story.tell(|| {
                let text = format!(
                    "Shots fall short, on {} {}.",
                    self.troops(&[unit]),
                    self.at_place(hex)
                );
                Line::new(text).detail(self.name(unit)).units([self.name(unit)])
            });
            let effect = Effect { disrupted: 1, ..Effect::default() };
            self.inflict(Blow { hex, effect, victims: vec![unit], main: None, melee: None });
        }
    }
}

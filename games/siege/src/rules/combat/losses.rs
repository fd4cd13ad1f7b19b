//! Taking a combat result: who suffers it, and who retreats where.

use pbem_ruleset::prose::percent;
use pbem_ruleset::{Losses, Story, Throw, Working};

use super::roll::Prospect;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Effect, Side, Terrain, UnitId};
use crate::state::{
    Blow, Losses as Policy, Morale, Place, Retreats, Siege, Stance, Task, Withdrawal,
};

/// A blow shared out.
#[derive(Default)]
struct Toll {
    /// Each unit hit, with its new morale, or `None` if it is eliminated.
    fates: Vec<(UnitId, Option<Morale>)>,
    unused_eliminations: usize,
}

impl Siege {
    pub fn eliminate(&mut self, unit: UnitId) {
        let judean = self.side_of(unit) == Side::Judeans;
        if judean && self.class(unit).is_headquarters() {
            self.count("Judean leaders killed");
        }
        let pooled = judean
            && self.scenario.reserve_kinds.contains(&self.counter(unit).kind)
            && self.formation(unit).keeps_to.is_empty();
        self.put(unit, if pooled { Place::Pool } else { Place::Eliminated });
        let status = &mut self.state.units[unit];
        (status.morale, status.stance) = (Morale::Fresh, Stance::Free);
        if !judean {
            self.state.roman_losses += u32::from(self.kind(unit).points);
        }
    }

    pub fn inflict(&mut self, blow: Blow) {
        self.state.agenda.push_front(Task::Suffer(blow));
    }

    fn standing_of_victims(&self, blow: &Blow) -> Option<(Policy, Retreats)> {
        let standing = &self.state.standing[self.side_of(*blow.victims.first()?) as usize];
        Some((standing.losses, standing.retreats))
    }

    /// A disrupted unit may stay in a fortress, a testudo or an engine's hex.
    fn may_hold(&self, hex: Hex) -> bool {
        self.terrain(hex) == Terrain::Fortress
            || self.has_stance(hex, Stance::Testudo)
            || self.engine_at(hex).is_some()
    }

    pub fn has_retreat_choice(&self, blow: &Blow) -> bool {
        blow.melee.is_some()
            && (blow.effect.back || blow.effect.disrupted > 0 && self.may_hold(blow.hex))
    }

    /// Whether the owner has asked to decide something that this blow leaves open.
    pub fn wants_to_choose(&self, blow: &Blow) -> bool {
        let hits = blow.effect.disrupted + blow.effect.eliminated;
        self.standing_of_victims(blow).is_some_and(|(losses, retreats)| {
            losses == Policy::Ask && hits > 0 && blow.victims.len() > 1
                || retreats == Retreats::Ask
                    && (self.has_retreat_choice(blow) || self.retreat_hexes(blow, false).len() > 1)
        }) && (!self.scenario.revision.asks_only_what_matters || self.answers_differ(blow))
    }

    /// Whether two answers to a blow would leave its victims differently, counting like units as one.
    fn answers_differ(&self, blow: &Blow) -> bool {
        let answers = [false, true].into_iter().flat_map(|stand| {
            let hexes = self.retreat_hexes(blow, blow.effect.back && !stand).into_iter().map(Some);
            [None]
                .into_iter()
                .chain(hexes)
                .flat_map(move |to| blow.victims.iter().map(move |&first| (first, stand, to)))
        });
        let mut ends = answers.map(|(first, stand, to)| {
            let mut after = self.clone();
            after.suffer(blow.clone(), &[first], stand, to, &mut Story::untold());
            let mut fates: Vec<_> = blow
                .victims
                .iter()
                .map(|&unit| (after.likeness(unit), after.hex_of(unit)))
                .collect();
            fates.sort_unstable();
            fates
        });
        ends.next().is_some_and(|first| ends.any(|other| other != first))
    }

    /// Whether anybody would be left in the hex, if its owner stood.
    fn would_hold(&self, blow: &Blow) -> bool {
        let fates = self.toll(blow, blow.effect.standing(), &[]).fates;
        fates.len() < blow.victims.len()
            || self.may_hold(blow.hex) && fates.iter().any(|it| it.1.is_some())
    }

    /// Whether standing orders hold the hex where retreat is a matter of choice.
    pub fn stands_by_default(&self, blow: &Blow) -> bool {
        let cornered = || {
            let terms = blow.withdrawal(false);
            blow.victims.iter().any(|&unit| self.escapes(unit, terms).is_empty())
        };
        match self.standing_of_victims(blow) {
            Some((_, Retreats::Stand)) => true,
            Some((_, Retreats::Yield | Retreats::Far)) => false,
            _ => {
                let is_stronghold =
                    self.may_hold(blow.hex) || self.terrain(blow.hex) == Terrain::Edifice;
                let is_vain = self.scenario.revision.stands_only_to_hold
                    && blow.effect.back
                    && !self.would_hold(blow);
                is_stronghold && !is_vain || blow.effect.back && cornered()
            }
        }
    }

    /// One step down the ladder, which some units do not survive.
    pub fn shaken(&self, unit: UnitId, morale: Morale) -> Option<Morale> {
        morale.worse().filter(|_| !self.counter(unit).brittle)
    }

    fn after_disruption(&self, unit: UnitId, morale: Morale, melee: bool) -> Option<Morale> {
        match (morale, self.class(unit) == Class::Artillery && !melee) {
            (Morale::Fresh, true) => Some(morale),
            (_, true) | (Morale::Fresh, false) => self.shaken(unit, morale),
            _ => None,
        }
    }

    /// Shares out `effect`. The units of `first` are hit first, so far as the rules allow.
    fn toll(&self, blow: &Blow, effect: Effect, first: &[UnitId]) -> Toll {
        let spare_fresh = self.standing_of_victims(blow).is_some_and(|it| it.0 == Policy::Shaken);
        let mut alive: Vec<(UnitId, Morale, bool)> =
            blow.victims.iter().map(|&it| (it, self.morale(it), false)).collect();
        let mut toll = Toll::default();
        for hit in 0..effect.eliminated + effect.disrupted {
            let kills = hit < effect.eliminated;
            let after = |unit, morale| {
                if kills { None } else { self.after_disruption(unit, morale, blow.melee.is_some()) }
            };
            let next = alive.iter_mut().min_by_key(|&&mut (unit, morale, hit_before)| {
                let aimed_at = hit == 0 && blow.main == Some(unit);
                let screened =
                    self.class(unit) == Class::Artillery || self.stance(unit) == Stance::Base;
                let chosen = first.iter().position(|&it| it == unit).unwrap_or(usize::MAX);
                let dear = if spare_fresh {
                    morale == Morale::Fresh
                } else {
                    after(unit, morale).is_none()
                };
                (
                    self.scenario.revision.base_is_hit_last && self.stance(unit) == Stance::Base,
                    !aimed_at,
                    hit_before,
                    screened,
                    chosen,
                    self.class(unit).is_headquarters(),
                    dear,
                    self.strength(unit),
                )
            });
            let Some((unit, morale, hit_before)) = next else {
                toll.unused_eliminations += usize::from(kills);
                continue;
            };
            let (unit, fate) = (*unit, after(*unit, *morale));
            toll.fates.retain(|it| it.0 != unit);
            toll.fates.push((unit, fate));
            match fate {
                Some(fate) => (*morale, *hit_before) = (fate, true),
                None => alive.retain(|it| it.0 != unit),
            }
        }
        toll
    }

    /// For a blow that has yet to be rolled. A D can kill too, so the result's letters do not say.
    pub fn chances(&self, blow: &Blow, prospect: &Prospect) -> String {
        let kills = |effect| self.toll(blow, effect, &[]).fates.iter().any(|it| it.1.is_none());
        let hits = percent(prospect.faces(|effect| effect != Effect::default()), 6);
        format!("{hits} chance of a hit, {} of a kill", percent(prospect.faces(kills), 6))
    }

    /// The parts of a roll's report that fire and melee share. Losses are those of the result
    /// itself, by standing orders, before any retreat.
    pub fn working(&self, blow: &Blow, prospect: &Prospect, throw: &Throw) -> Working {
        let lost = |effect| {
            1000 * self.toll(blow, effect, &[]).fates.iter().filter(|it| it.1.is_none()).count()
                as u32
        };
        let losses = blow.victims.first().map(|&victim| {
            Losses::new(
                self.side_of(victim).name(),
                prospect.0.into_iter().map(lost).sum::<u32>() / 6,
                lost(blow.effect),
            )
        });
        let odds = (prospect.faces(|effect| effect == blow.effect), 6);
        Working {
            losses: losses.into_iter().collect(),
            ..throw.working("", blow.effect.to_string(), odds)
        }
    }

    /// Takes a blow. With `stand`, a B is taken as a D, and nobody retreats who need not.
    pub fn suffer(
        &mut self,
        blow: Blow,
        first: &[UnitId],
        stand: bool,
        to: Option<Hex>,
        story: &mut Story,
    ) {
        let effect = if stand { blow.effect.standing() } else { blow.effect };
        let (toll, holds) = (self.toll(&blow, effect, first), stand && self.may_hold(blow.hex));
        let (mut news, mut aside) = (Vec::new(), Story::told());
        for &(unit, fate) in &toll.fates {
            let was = self.morale(unit);
            match fate {
                Some(morale) => self.state.units[unit].morale = morale,
                None => self.eliminate(unit),
            }
            let fate = if fate == Some(was) {
                "unharmed"
            } else {
                fate.map_or("eliminated", Morale::name)
            };
            news.push((unit, format!("are {fate}")));
        }
        let withdrawal = Withdrawal { to, ..blow.withdrawal(effect.back) };
        let from_above = blow.melee.as_ref().is_some_and(|melee| melee.from_above);
        for &unit in blow.victims.iter().filter(|_| blow.melee.is_some()) {
            let driven = effect.back || !holds && toll.fates.iter().any(|it| it.0 == unit);
            if !driven || self.hex_of(unit).is_none() {
                continue;
            }
            if from_above && self.has_room(blow.hex, &[unit], false) {
                self.state.units[unit].stance = Stance::Free;
                news.push((unit, "are thrown down".to_owned()));
            } else {
                news.push((unit, self.retreat(unit, withdrawal, &mut aside)));
            }
        }
        self.settle(blow.hex, &mut news, &mut aside);
        self.tell_news(blow.hex, &news, story);
        aside.into_lines().into_iter().for_each(|line| story.tell(|| line));
        if let Some(melee) = blow.melee {
            self.follow_up(melee, toll.unused_eliminations, story);
        }
    }
}

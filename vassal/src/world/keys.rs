//! Giving a piece a key, and what its traits then do.

use pbem_table::table::stage::Lies;

use super::{Asker, World};
use crate::expression::{Flow, Stop};
use crate::module::Key;
use crate::module::effects::{Action, Broadcast, Effect, Lasts, Repeat, Trigger};
use crate::module::kind::Kind;
use crate::module::traits::Nature;

/// VASSAL's own limit.
const MOST_ROUNDS: i32 = 500;

impl World<'_> {
    /// From a player or another piece, so that its reports can say how it was before.
    pub(super) fn give(&mut self, at: usize, key: &Key) -> Flow<()> {
        self.snapshots.insert(at, self.thing(at).clone());
        self.send(at, key)
    }

    /// How many of a piece's traits the player's side gets to.
    pub(super) fn reach(&self, kind: &Kind) -> usize {
        let bars = |it: &Nature| matches!(it, Nature::Owners(sides) if !self.plays_one_of(sides));
        let barred = kind.properties.get("Restricted").and_then(|_| kind.natures().position(bars));
        barred.unwrap_or(kind.traits.len())
    }

    /// Traits act from the outermost in, and then triggers and reports from the innermost out.
    pub(super) fn send(&mut self, at: usize, key: &Key) -> Flow<()> {
        // That a secret piece ignores a key says something of it too.
        let pack = self.thing(at).pack.map(|it| &self.pack(it).common);
        if pack.is_none_or(|it| it.may_answer(key)) {
            self.examine(at);
        }
        let Some(kind) = self.kind(at).filter(|it| it.may_answer(key)).cloned() else {
            return Ok(());
        };
        if kind.unsure.as_ref().is_some_and(|it| it.1.contains(key)) {
            return Err(Stop::Unread);
        }
        // A key takes more of the stack than an expression does.
        self.meter.enter()?;
        let done = self.meter.enter().and_then(|()| {
            let done = self.answer_key(at, &kind, key);
            self.meter.leave(done)
        });
        self.meter.leave(done)
    }

    fn answer_key(&mut self, at: usize, kind: &Kind, key: &Key) -> Flow<()> {
        let (reach, mut later) = (self.reach(kind), Vec::new());
        for (place, action) in kind.listeners(key).take_while(|it| it.0 < reach) {
            match &action.effect {
                Effect::Forbid { condition, .. } if condition.holds(&self.view(at))? => break,
                Effect::Trigger(_) | Effect::Report { .. } => later.push((place, action)),
                _ => self.perform(at, kind, place, action, key)?,
            }
        }
        later
            .into_iter()
            .rev()
            .try_for_each(|(place, action)| self.perform(at, kind, place, action, key))
    }

    fn perform(
        &mut self,
        at: usize,
        kind: &Kind,
        place: usize,
        action: &Action,
        key: &Key,
    ) -> Flow<()> {
        self.meter.spend(20)?;
        let is_on_the_table = self.thing(at).lies != Lies::Gone;
        match &action.effect {
            Effect::Trigger(trigger) => self.trigger(at, trigger),
            Effect::Report { formats, step, is_loud } => {
                self.report(at, (kind, place), key, formats, *step, *is_loud)
            }
            Effect::ChangeGlobal { name, reach, change } => {
                self.change_global(at, name, reach, change)
            }
            Effect::Chance => Err(Stop::Chance),
            Effect::Attach(selector) => self.attach(at, place, selector),
            Effect::Detach(condition) => self.detach(at, place, condition),
            Effect::Forbid { .. } | Effect::Locations(_) | Effect::Click | Effect::Nothing(_) => {
                Ok(())
            }
            Effect::Hotkey(key) => self.fire(key),
            Effect::Broadcast(broadcast) => self.broadcast(at.into(), broadcast),
            Effect::ChangeOthers { name, selector, change } => {
                let name = name.twice(&self.view(at), &self.view(at))?;
                self.each_selected(
                    at.into(),
                    selector,
                    &|it| Ok(it.properties.contains_key(&name)),
                    &|world, other| {
                        let old = world
                            .subject(other)
                            .map(|it| world.property_of(it, &name))
                            .transpose()?;
                        let new = world.changed(
                            at.into(),
                            other.into(),
                            change,
                            &old.flatten().unwrap_or_default(),
                        )?;
                        world.set_variable(other, &name, &new)
                    },
                )
            }
            Effect::Send(_)
            | Effect::SendBack
            | Effect::Step { .. }
            | Effect::Return { .. }
            | Effect::Place(_)
            | Effect::Delete
            | Effect::Clone => {
                if is_on_the_table {
                    self.carry_out(at, kind, place, &action.effect)
                } else {
                    Ok(())
                }
            }
            _ => self.change_state(at, kind, place, action),
        }
    }

    pub(super) fn broadcast(&mut self, asker: Asker, broadcast: &Broadcast) -> Flow<()> {
        let Broadcast { selector, key, silences, report, parameters } = broadcast;
        self.tell(report, &self.view(asker))?;
        let Some(key) = key else { return Ok(()) };
        let concerns = |kind: &Kind| match &kind.unsure {
            Some((_, keys)) if keys.contains(key) => Err(Stop::Unread),
            _ => Ok(!parameters.is_empty() || kind.may_answer(key)),
        };
        self.is_silenced |= silences;
        self.each_selected(asker, selector, &concerns, &|world, at| {
            world.snapshots.insert(at, world.thing(at).clone());
            world.pass_on(asker, at, parameters)?;
            world.send(at, key)
        })?;
        // As in VASSAL, the first to end lets the reports of all those around it through.
        self.is_silenced &= !silences;
        Ok(())
    }

    fn trigger(&mut self, at: usize, trigger: &Trigger) -> Flow<()> {
        if !trigger.condition.holds(&self.view(at))? {
            return Ok(());
        }
        let send = |world: &mut Self, key: &Key| match world.thing(at).lies {
            Lies::Gone => Ok(()),
            _ => world.send(at, key),
        };
        self.repeat(at.into(), trigger.repeat.as_ref(), &send, &|world| {
            trigger.keys.iter().try_for_each(|key| send(world, key))
        })
    }

    /// Once, or as a loop says.
    pub(super) fn repeat(
        &mut self,
        asker: Asker,
        repeat: Option<&Repeat>,
        send: &dyn Fn(&mut Self, &Key) -> Flow<()>,
        round: &dyn Fn(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let Some(Repeat { before, after, lasts, index }) = repeat else { return round(self) };
        let mut step = 0;
        if let Some((name, first, by)) = index {
            let first = first.number(&self.view(asker))?;
            step = by.number(&self.view(asker))?;
            self.indexes.insert((asker.piece, name.clone()), first);
        }
        before.iter().try_for_each(|key| send(self, key))?;
        let rounds = if let Lasts::Times(times) = lasts {
            times.number(&self.view(asker))?
        } else {
            i32::MAX
        };
        for done in 1..=rounds {
            if matches!(lasts, Lasts::While(it) if !it.holds(&self.view(asker))?) {
                break;
            }
            self.meter.spend(1).and(if done > MOST_ROUNDS + 1 {
                Err(Stop::Endless)
            } else {
                round(self)
            })?;
            if done == rounds || matches!(lasts, Lasts::Until(it) if it.holds(&self.view(asker))?) {
                break;
            } else if let Some((name, ..)) = index {
                self.indexes
                    .entry((asker.piece, name.clone()))
                    .and_modify(|it| *it = it.wrapping_add(step));
            }
        }
        after.iter().try_for_each(|key| send(self, key))
    }
}

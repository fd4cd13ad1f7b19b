//! The traits that change a piece where it stands, or a property.

use pbem_table::table::stage::{Cover, Lies};
use pbem_table::table::values::LONGEST;

use super::scatter::is_a_coordinate;
use super::{Asker, World};
use crate::expression::{Flow, Stop, Text};
use crate::module::effects::{Action, Change, Effect, Limits, Reach, Way};
use crate::module::kind::{Kind, MASKED, MOVED};
use crate::module::traits::Nature;

fn flag(is_set: bool) -> String {
    if is_set { "true" } else { "" }.to_owned()
}

impl World<'_> {
    /// Where its cover says something else, or nothing, a value keeps whether it is masked.
    pub fn set_cover(&mut self, at: usize, is_masked: bool, is_invisible: bool) {
        let (site, thing) = (self.ground.site(&self.thing(at).lies), self.thing(at));
        let is_private = self.is_in_private(&thing.lies);
        let is_down = |deck: usize| self.module.decks[deck].is_face_down || is_private;
        let (cover, kept) = match (&thing.lies, thing.is_card) {
            (Lies::InHand(_), _) if is_masked == self.comes_masked() => {
                (Cover::Concealed, String::new())
            }
            (Lies::InHand(_), _) => (Cover::Concealed, is_masked.to_string()),
            (Lies::InPile(_), true) if site.deck.map_or(is_masked, is_down) => {
                (Cover::Concealed, flag(is_masked))
            }
            (Lies::InPile(_), _) => (Cover::Open, flag(is_masked)),
            (_, false) if is_invisible || is_private => (Cover::Hidden, flag(is_masked)),
            _ if is_masked || is_invisible => (Cover::Concealed, String::new()),
            _ => (Cover::Open, String::new()),
        };
        let is_furniture = !thing.is_card && self.kind(at).is_some_and(|it| it.never_moves());
        let thing = &mut self.stage.things[at];
        let kept = if is_furniture { flag(is_masked) } else { kept };
        thing.cover = if is_furniture { Cover::Open } else { cover };
        _ = if kept.is_empty() {
            thing.values.remove(MASKED)
        } else {
            thing.values.insert(MASKED.to_owned(), kept)
        };
    }

    pub(super) fn change_state(
        &mut self,
        at: usize,
        kind: &Kind,
        place: usize,
        action: &Action,
    ) -> Flow<()> {
        let (level, angle) = (kind.level(self.thing(at), place), kind.angle(self.thing(at), place));
        let facings = kind.rotators().find(|it| it.0 == place).map_or(1, |it| it.1);
        let (levels, loops) =
            kind.layer(place).map_or((1, true), |it| (it.levels.len() as i32, it.loops));
        let facing_of = |degrees: i32| (degrees.rem_euclid(360) * facings + 180) / 360;
        let degrees_of = |facing: i32| facing.rem_euclid(facings) * 360 / facings;
        let text = match &action.effect {
            Effect::Relabel => {
                let now = kind.state(self.thing(at), place).to_owned();
                self.answer(&action.name, &now, Vec::new())?
            }
            Effect::TurnAsAsked | Effect::Pivot { by: None, .. } => {
                self.ask_for_a_number("Turn it to how many degrees?", &angle.to_string(), 0, 359)?
            }
            Effect::Reset(text) | Effect::TurnTo(text, _) => text.text(&self.view(at))?,
            Effect::Change(change) => {
                let old = kind.state(self.thing(at), place).to_owned();
                self.changed(at.into(), at.into(), change, &old)?
            }
            _ => String::new(),
        };
        let (cargo, facing) = (
            if matches!(action.effect, Effect::Turn(_) | Effect::TurnTo(..) | Effect::TurnAsAsked) {
                self.cargo_of(at)?
            } else {
                Vec::new()
            },
            self.thing(at).facing,
        );
        let (thing, number) = (&mut self.stage.things[at], crate::files::sequence::number(&text));
        match (&action.effect, number) {
            (Effect::Toggle, _) => kind.set_level(thing, place, -level),
            (Effect::Raise(by), _) => {
                let next = level.abs() - 1 + by;
                let next = if loops { next.rem_euclid(levels) } else { next.clamp(0, levels - 1) };
                kind.set_level(thing, place, (next + 1) * level.signum());
            }
            (Effect::Reset(_), Some(level)) => {
                kind.set_level(thing, place, if level == 0 { -1 } else { level })
            }
            (Effect::Turn(by), _) => {
                kind.set_angle(thing, place, degrees_of(facing_of(angle) + by))
            }
            (Effect::TurnTo(_, true), facing) => {
                kind.set_angle(thing, place, degrees_of(facing.unwrap_or(1) - 1))
            }
            (Effect::TurnTo(..) | Effect::TurnAsAsked, degrees) => {
                let degrees = degrees.unwrap_or(0);
                kind.set_angle(
                    thing,
                    place,
                    if facings == 1 { degrees } else { degrees_of(facing_of(degrees)) },
                )
            }
            (&Effect::Pivot { about, by }, to) => {
                let by = by.unwrap_or(to.unwrap_or(facing) - facing);
                kind.rotators().take(1).for_each(|(place, _)| {
                    kind.set_angle(thing, place, kind.angle(thing, place) + by)
                });
                return self.pivot(at, about, facing);
            }
            (Effect::Relabel | Effect::Change(_), _) => kind.set_state(thing, place, &text),
            (Effect::MarkMoved(mark), _) => {
                let was = thing.values.get(MOVED).is_some_and(|it| it == "true");
                thing.values.insert(MOVED.to_owned(), flag(mark.unwrap_or(!was)));
            }
            (effect @ (Effect::Mask | Effect::Hide), _) => {
                let is_masked = self.is_masked(self.thing(at)) != matches!(effect, Effect::Mask);
                let is_invisible =
                    self.is_invisible(self.thing(at)) != matches!(effect, Effect::Hide);
                self.set_cover(at, is_masked, is_invisible);
            }
            _ => {}
        }
        self.turn_cargo(at, &cargo, self.thing(at).facing - facing)
    }

    fn ask_for_a_number(&mut self, prompt: &str, now: &str, least: i32, most: i32) -> Flow<String> {
        let prompt = format!("{prompt} ({least} to {most})");
        let number = self
            .answer(&prompt, now, Vec::new())?
            .parse()
            .ok()
            .filter(|it| (least..=most).contains(it));
        number.map(|it| it.to_string()).ok_or(Stop::Asks(prompt, now.to_owned(), Vec::new()))
    }

    /// What a value becomes. A `$name$` is the asker's, and the rest is worked out for the owner.
    pub(super) fn changed(
        &mut self,
        asker: Asker,
        owner: Asker,
        change: &Change,
        old: &str,
    ) -> Flow<String> {
        let (first, then) = (self.view(asker), self.view(owner));
        let text = |it: &Text| {
            if asker.piece == owner.piece { it.text(&then) } else { it.twice(&first, &then) }
        };
        match (&change.way, change.limits) {
            (Way::Set(new), _) => match Text::from(&*text(new)?) {
                again if again.raw.contains('$') => again.text(&then),
                new => Ok(new.raw),
            },
            (Way::Add(more), limits) => {
                let was = if old.is_empty() { Ok(0) } else { old.parse::<i32>() };
                let (Ok(was), Ok(more)) = (was, text(more)?.parse::<i32>()) else {
                    return Ok(old.to_owned());
                };
                let sum = i64::from(was) + i64::from(more);
                let bounded = |Limits { least, most, wraps }| match [least, most].map(i64::from) {
                    [least, most] if wraps && least <= most => {
                        least + (sum - least).rem_euclid(most - least + 1)
                    }
                    [least, most] => sum.min(most).max(least),
                };
                Ok(limits.map_or(sum, bounded).to_string())
            }
            (Way::Ask(prompt, choices), Some(limits)) if choices.is_empty() => {
                self.ask_for_a_number(prompt, old, limits.least, limits.most)
            }
            (Way::Ask(prompt, choices), _) => {
                let choices =
                    choices.iter().map(|it| it.twice(&first, &then)).collect::<Flow<Vec<_>>>()?;
                self.answer(prompt, old, choices.into_iter().filter(|it| !it.is_empty()).collect())
            }
        }
    }

    pub(super) fn set_value(&mut self, name: &str, value: &str) {
        if self.value(name) != value {
            for name in self.own_preference(name).into_iter().chain([name.to_owned()]) {
                self.stage.values.insert(name, value.chars().take(LONGEST).collect());
            }
        }
    }

    pub(super) fn change_global(
        &mut self,
        at: usize,
        name: &Text,
        reach: &Reach,
        change: &Change,
    ) -> Flow<()> {
        let view = self.view(at);
        let (name, site) = (name.text(&view)?, view.site());
        let (window, zone) = match reach {
            Reach::Here => (site.window, self.ground.zone(site)),
            Reach::Zone(zone) => (site.window, zone.text(&view)?),
            Reach::Map(map) => (self.module.window(&map.text(&view)?), String::new()),
        };
        let Some(value) = self.value_for(window, &|| zone.clone(), &name).map(str::to_owned) else {
            return Ok(());
        };
        let was_allowed = self.scatter.allow(is_a_coordinate(&name));
        let new = self.changed(at.into(), at.into(), change, &self.value(&value));
        self.scatter.allow(was_allowed);
        self.set_value(&value, &new?);
        Ok(())
    }

    pub(super) fn set_variable(&mut self, at: usize, name: &str, value: &str) -> Flow<()> {
        let Some(kind) = self.kind(at).cloned() else { return Ok(()) };
        self.examine(at);
        self.meter.spend(kind.traits.len() / 8)?;
        for (place, nature) in kind.natures().enumerate() {
            if matches!(nature, Nature::Variable(it) if it == name) {
                kind.set_state(&mut self.stage.things[at], place, value);
            }
        }
        Ok(())
    }

    pub(super) fn pass_on(
        &mut self,
        asker: Asker,
        to: usize,
        parameters: &[(String, Text)],
    ) -> Flow<()> {
        parameters.iter().try_for_each(|(name, value)| {
            let value = value.twice(&self.view(asker), &self.view(to))?;
            self.set_variable(to, name, &value)
        })
    }
}

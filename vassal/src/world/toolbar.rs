//! Pressing a module's buttons.

use std::cell::Cell;
use std::collections::HashSet;

use pbem_ruleset::rolls::COMMENT;
use pbem_table::table::stage::{Command, Sight};

use super::menus::FORBIDDEN;
use super::properties::View;
use super::selecting::Spread;
use super::starting::due_value;
use super::{Asker, World};
use crate::expression::{Flow, Scope, Stop, Text};
use crate::files::xml::plain;
use crate::module::Key;
use crate::module::buttons::{Button, Job};
use crate::module::kind::MOVED;
use crate::module::turns::Tracker;

impl Button {
    fn asker(&self) -> Asker {
        Asker { piece: None, window: self.window }
    }

    pub fn obstacle(&self) -> Option<Stop> {
        self.jobs.iter().find_map(|job| match job {
            Job::Cannot(reason) => Some(Stop::Cannot((*reason).to_owned())),
            Job::Hotkeys { report, .. } => report.obstacle(),
            Job::Broadcast(it) => {
                it.report.obstacle().or_else(|| it.selector.condition.0.obstacle())
            }
            _ => None,
        })
    }
}

impl<'a> World<'a> {
    /// Those of a pile's menu, or else of the toolbars that the player can see.
    pub(super) fn buttons(&self, pile: Option<&str>) -> Vec<(Command, usize)> {
        let module = self.module;
        let is_his = |window: usize| {
            module.windows[window]
                .owners
                .as_ref()
                .is_none_or(|it| it.contains(&self.stage.side) || self.side().is_empty())
        };
        let is_due = |number| !self.value(&due_value(number)).is_empty();
        let shown = module.toolbars.buttons.iter().enumerate().filter(|&(number, it)| {
            let is_shown = if it.is_for_the_start { is_due(number) } else { !it.name.is_empty() };
            is_shown
                && it.deck.map(|deck| &*module.decks[deck].pile) == pile
                && it.window.is_none_or(is_his)
        });
        // A private window often repeats the module's own buttons.
        let mut names = HashSet::new();
        let shown = shown.filter(|(_, it)| names.insert((&it.menu, &it.name)));
        let command = |it: &Button| Command {
            name: it.name.clone(),
            menus: Vec::from_iter(Some(it.menu.clone()).filter(|it| !it.is_empty())),
            key: it.key.as_ref().and_then(Key::spelt),
            is_a_click: false,
            is_a_die: matches!(&it.jobs[..], [Job::Roll(..), Job::Hotkeys { keys, .. }] if keys.is_empty())
                && it.key.is_none(),
            barred: match self.is_disabled(it) {
                Ok(true) => Some(FORBIDDEN.to_owned()),
                _ => it.obstacle().map(|it| it.reason()),
            },
        };
        shown.map(|(number, it)| (command(it), number)).collect()
    }

    fn is_disabled(&self, button: &Button) -> Flow<bool> {
        let gate = button.gate.as_ref().map(|it| self.view(button.asker()).property(it));
        Ok(gate.transpose()?.flatten().is_some_and(|it| it == "true"))
    }

    pub(super) fn fire(&mut self, key: &Key) -> Flow<()> {
        let buttons = &self.module.toolbars.buttons;
        self.meter.spend(buttons.len() / 16)?;
        buttons.iter().filter(|it| it.key.as_ref() == Some(key)).try_for_each(|it| self.press(it))
    }

    pub(super) fn press(&mut self, button: &Button) -> Flow<()> {
        if self.is_disabled(button)? {
            return Ok(());
        }
        self.meter.enter()?;
        let done = button.jobs.iter().try_for_each(|job| self.do_job(button, job));
        self.meter.leave(done)
    }

    fn tell_with(&self, asker: Asker, format: &Text, given: &[(&str, String)]) -> Flow<()> {
        self.tell(format, &View { given, ..self.view(asker) })
    }

    fn do_job(&mut self, button: &Button, job: &Job) -> Flow<()> {
        let (module, asker) = (self.module, button.asker());
        let deck = button.deck.map(|it| &module.decks[it]);
        let of_deck = [
            ("deckName", deck.map_or("", |it| &it.title).to_owned()),
            ("commandName", button.name.clone()),
        ];
        match job {
            Job::Broadcast(broadcast) => self.broadcast(asker, broadcast),
            Job::Hotkeys { report, keys, repeat } => {
                self.repeat(asker, repeat.as_deref(), &Self::fire, &|world| {
                    world.tell(report, &world.view(asker))?;
                    keys.iter().try_for_each(|key| world.fire(key))
                })
            }
            Job::Change { value, change, report } => {
                let old = self.value(value);
                let new = self.changed(asker, asker, change, &old)?;
                self.set_value(value, &new);
                if old == new {
                    Ok(())
                } else {
                    self.tell_with(asker, report, &[("oldValue", old), ("newValue", new)])
                }
            }
            Job::Roll(roll, title) => {
                let purpose = Some(plain(title)).filter(|it| !it.is_empty() && it != roll);
                self.outcome
                    .get_mut()
                    .rolls
                    .push(purpose.map_or(roll.clone(), |it| format!("{roll}{COMMENT}{it}")));
                self.meter.spend(100_000)
            }
            Job::Press(texts) => {
                let named = |text: &String| {
                    module.toolbars.buttons.iter().find(|it| {
                        (it.window == button.window || button.window.is_none()) && it.text == *text
                    })
                };
                texts.iter().filter_map(named).try_for_each(|it| self.press(it))
            }
            Job::Turn { tracker, by } => self.change_turn(&module.toolbars.trackers[*tracker], *by),
            Job::Shuffle(report) => {
                self.outcome.get_mut().shuffles.extend(deck.map(|it| it.pile.clone()));
                self.tell_with(asker, report, &of_deck)
            }
            Job::Send { cards, to, report } => {
                let title = to.text(&self.view(asker))?;
                let (Some(to), sent) = (module.deck(&title), Cell::new(0)) else { return Ok(()) };
                self.each_selected(asker, cards, &|_| Ok(true), &|world, at| {
                    sent.set(sent.get() + 1);
                    world.put_in_deck(at, to)
                })?;
                let more = [("targetDeck", title), ("sentCount", sent.get().to_string())];
                self.tell_with(asker, report, &[of_deck, more].concat())
            }
            Job::ClearMoved(report) => {
                self.meter.spend(self.stage.things.len())?;
                for at in self.all() {
                    let thing = self.thing(at);
                    if thing.sight != Sight::Theirs
                        && thing.pack.is_none()
                        && self.looks_in(at, button.window, &Spread::Anywhere)
                    {
                        self.examine(at);
                        self.stage.things[at].values.remove(MOVED);
                    }
                }
                self.tell_with(asker, report, &[])
            }
            Job::Cannot(reason) => Err(Stop::Cannot((*reason).to_owned())),
        }
    }

    pub fn turn_in_words(&self, tracker: &Tracker) -> Flow<String> {
        let (view, levels) =
            (self.view(Asker::default()), tracker.levels_in_force(&self.stage.values));
        let names = Vec::from_iter((1..=15).map(|number| format!("level{number}")));
        let mut given = Vec::from_iter(names.iter().map(|name| (&**name, String::new())));
        for (level, (_, words)) in levels.into_iter().zip(&mut given) {
            *words = level
                .format
                .words(&View { given: &[("value", self.value(&level.value))], ..view })?;
        }
        Ok(plain(&tracker.format.words(&View { given: &given, ..view })?.replace("\\n", " ")))
    }

    fn change_turn(&mut self, tracker: &Tracker, by: i64) -> Flow<()> {
        let (old, asker) = (self.turn_in_words(tracker)?, Asker::default());
        tracker.step(by, &mut self.stage.values);
        for (condition, key, report) in &tracker.hotkeys {
            if condition.holds(&self.view(asker))? {
                key.iter().try_for_each(|key| self.fire(key))?;
                self.tell(report, &self.view(asker))?;
            }
        }
        let new = self.turn_in_words(tracker)?;
        self.outcome.get_mut().mark = Some(new.clone()).filter(|it| !it.is_empty());
        self.tell_with(asker, &tracker.report, &[("oldTurn", old), ("newTurn", new)])
    }
}

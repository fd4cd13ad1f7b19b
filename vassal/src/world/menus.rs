//! A piece's menu.

use std::collections::HashSet;

use pbem_table::table::stage::{Command, Lies, Sight};

use super::World;
use super::locations::Located;
use super::properties::Subject;
use super::scatter::is_a_coordinate;
use crate::expression::{Flow, Stop, Text};
use crate::files::xml::plain;
use crate::module::Key;
use crate::module::effects::{Action, Change, Effect, Way};
use crate::module::kind::{Kind, SENT_FROM};
use crate::module::traits::Nature;

pub const FORBIDDEN: &str = "the module does not allow it now";

fn texts_of(effect: &Effect) -> Vec<&Text> {
    match effect {
        Effect::Reset(text) | Effect::TurnTo(text, _) => vec![text],
        Effect::Report { formats, .. } => formats.iter().take(1).collect(),
        Effect::Trigger(trigger) => vec![&trigger.condition.0],
        Effect::Broadcast(it) => vec![&it.selector.condition.0],
        Effect::ChangeGlobal { name, .. } if is_a_coordinate(&name.raw) => Vec::new(),
        Effect::Change(change) | Effect::ChangeGlobal { change, .. } => match change {
            Change { way: Way::Set(text) | Way::Add(text), .. } => vec![text],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// What is sure to stop a key, as far as the piece's own traits tell.
pub fn obstacle(kind: &Kind, key: &Key) -> Option<Stop> {
    let (mut open, mut seen) = (vec![key], HashSet::from([key]));
    while let Some(key) = open.pop() {
        let sure =
            kind.listeners(key).take_while(|it| !matches!(it.1.effect, Effect::Forbid { .. }));
        for (_, Action { effect, .. }) in sure {
            match effect {
                Effect::Chance => return Some(Stop::Chance),

                Effect::Trigger(it) if it.condition.is_empty() => {
                    open.extend(it.keys.iter().filter(|it| seen.insert(it)))
                }
                _ => {}
            }
            if let Some(stop) = texts_of(effect).into_iter().find_map(Text::obstacle) {
                return Some(stop);
            }
        }
    }
    None
}

/// Those that a command is in, from the outermost; and its place in the whole menu and then in each of them.
fn sub_menus(kind: &Kind, place: usize, name: &str) -> (Vec<String>, Vec<usize>) {
    const DEEPEST: usize = 8;
    let (mut name, mut menus, mut places) = (name, Vec::new(), vec![place]);
    while menus.len() < DEEPEST {
        let holder = kind.natures().enumerate().find_map(|(place, it)| match it {
            Nature::SubMenu(title, names) if title != name => {
                Some((place, title, names.iter().position(|it| it == name)?))
            }
            _ => None,
        });
        let Some((place, title, within)) = holder else { break };
        places.splice(..1, [place, within]);
        menus.insert(0, plain(title));
        name = title;
    }
    (menus, places)
}

impl World<'_> {
    /// Each command with its key, in the module's order.
    pub(super) fn menu(&self, at: usize) -> Vec<(Command, Key, Located)> {
        let Some(piece) = self.subject(at).filter(|it| it.thing.sight != Sight::Theirs) else {
            return Vec::new();
        };
        let (kind, mut menu) = (piece.kind, Vec::<(Vec<usize>, (Command, Key, Located))>::new());
        let traits = kind.traits.iter().enumerate().take(self.reach(kind));
        let actions =
            traits.flat_map(|(place, it)| it.actions.iter().map(move |action| (place, action)));
        let (clicks, named): (Vec<_>, Vec<_>) =
            actions.partition(|it| matches!(it.1.effect, Effect::Click));
        for (place, action) in named.into_iter().chain(clicks) {
            let is_a_click = matches!(action.effect, Effect::Click);
            let name = Some(plain(&action.name))
                .filter(|it| !it.is_empty())
                .or(is_a_click.then(|| "Press".to_owned()));
            let Some((name, key)) = name.zip(action.key.as_ref()) else { continue };
            let Ok(Some(barred)) =
                self.state_in_menu(piece, place, action, key).or(Ok::<_, Stop>(Some(None)))
            else {
                continue;
            };
            let barred = barred.map(str::to_owned).or_else(|| Some(obstacle(kind, key)?.reason()));
            let ((menus, place), key_name) = (sub_menus(kind, place, &action.name), key.spelt());

            let command =
                Command { name, menus, key: key_name, barred, is_a_click, is_a_die: false };
            if let Effect::Locations(locations) = &action.effect {
                menu.extend(self.locations(piece, locations).unwrap_or_default().into_iter().map(
                    |(name, located)| {
                        (
                            place.clone(),
                            (
                                Command { name: plain(&name), key: None, ..command.clone() },
                                key.clone(),
                                located,
                            ),
                        )
                    },
                ));
                continue;
            }
            // Of two with one key, the first stands for both.
            match menu.iter_mut().find(|it| it.1.1 == *key) {
                Some((_, (first, ..))) => first.is_a_click |= is_a_click,
                None => menu.push((place, (command, key.clone(), Vec::new()))),
            }
        }
        menu.sort_by(|a, b| a.0.cmp(&b.0));
        menu.into_iter().map(|it| it.1).collect()
    }

    /// `None` if it is not shown. Otherwise why it is greyed, if it is.
    fn state_in_menu(
        &self,
        piece: Subject,
        place: usize,
        action: &Action,
        key: &Key,
    ) -> Flow<Option<Option<&'static str>>> {
        let (Subject { at, thing, kind }, view) = (piece, self.view_of(Some(piece)));
        let mut is_allowed = true;
        for (_, outer) in kind.listeners(key).filter(|it| it.0 < place) {
            if let Effect::Forbid { condition, hides } = &outer.effect
                && condition.holds(&view)?
            {
                if *hides {
                    return Ok(None);
                }
                is_allowed = false;
            }
        }
        is_allowed &= match (&action.effect, &kind.traits[place].nature) {
            (Effect::Nothing(Some(reason)), _) => return Ok(Some(Some(reason))),
            (_, Nature::Mask { sides: Some(sides), .. }) if !self.plays_one_of(sides) => {
                return Ok(None);
            }
            (Effect::Mask, _) => true,
            _ if thing.sight == Sight::Unread && matches!(thing.lies, Lies::At(_)) => {
                return Ok(None);
            }
            (_, Nature::Invisible { sides: Some(sides), .. }) => self.plays_one_of(sides),
            (Effect::Raise(_), Nature::Layer(layer)) if layer.levels.len() < 2 => return Ok(None),
            (Effect::Raise(by), Nature::Layer(layer)) => {
                layer.loops
                    || (1..=layer.levels.len() as i32)
                        .contains(&(kind.level(thing, place).abs() + by))
            }
            (Effect::Trigger(trigger), _) => trigger.condition.holds(&view)?,
            (Effect::Send(destination), _) => self.destination(at, destination)?.is_some(),
            (Effect::SendBack, _) => thing.values.get(SENT_FROM).is_some_and(|it| !it.is_empty()),
            _ => true,
        };
        Ok(Some((!is_allowed).then_some(FORBIDDEN)))
    }
}

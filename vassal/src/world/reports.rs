//! What a module says of its commands.

use super::World;
use super::properties::{Subject, View};
use crate::expression::{Flow, Stop, Text};
use crate::files::html;
use crate::module::Key;
use crate::module::kind::Kind;

impl World<'_> {
    /// As VASSAL's chat would show it, where a first sign chooses a colour and allows HTML.
    pub(super) fn say(&self, text: &str) -> Flow<()> {
        self.meter.spend(200 + text.len())?;
        let bare = text.trim_start().strip_prefix(['|', '!', '?', '~', '`']);
        let text = match bare.or(self.module.options.has_html.then_some(text)) {
            Some(marked) => html::words(marked),
            // VASSAL escapes tags but not ampersands, so these two still show as brackets.
            None => text.trim().replace("&lt;", "<").replace("&gt;", ">"),
        };
        self.outcome.borrow_mut().report.extend(Some(text).filter(|it| !it.is_empty()));
        Ok(())
    }

    /// Dice are told when they fall, so a report of them is left out.
    pub(super) fn tell(&self, format: &Text, view: &View) -> Flow<()> {
        match format.words(&View { is_a_report: true, ..*view }) {
            Err(Stop::Dice) => Ok(()),
            words => self.say(&words?),
        }
    }

    pub(super) fn report(
        &mut self,
        at: usize,
        (kind, place): (&Kind, usize),
        key: &Key,
        formats: &[Text],
        step: i32,
        is_loud: bool,
    ) -> Flow<()> {
        let (mut format, cycle) = (&formats[0], &formats[1..]);
        if let Ok(turn) = kind.state(self.thing(at), place).parse::<u16>()
            && !cycle.is_empty()
        {
            let nth =
                |ahead: i32| (i32::from(turn) + ahead).rem_euclid(cycle.len() as i32) as usize;
            format = &cycle[nth(if step > 0 { 0 } else { -2 })];
            kind.set_state(&mut self.stage.things[at], place, &nth(step).to_string());
        }
        let now = Subject { at, thing: self.thing(at), kind };
        let before = self.snapshots.get(&at).map(|thing| Subject { thing, ..now });
        let is_in_sight = |it: Subject| !self.is_invisible(it.thing);
        let (view, site) = (self.view_of(Some(now)), self.ground.site(&now.thing.lies));
        let frame = site.window.map(|it| &self.module.windows[it].change_format);
        if !is_in_sight(now) && !before.is_some_and(is_in_sight) || self.is_silenced && !is_loud {
            return Ok(());
        }
        let mut given = Vec::new();
        for name in [
            "oldPieceName",
            "newPieceName",
            "menuCommand",
            "location",
            "mapName",
            "oldLocation",
            "oldMapName",
        ] {
            if !format.raw.contains(name) && frame.is_none_or(|it| !it.raw.contains(name)) {
                continue;
            }
            let property = |name| self.property_of(now, name).map(Option::unwrap_or_default);
            let in_menu = || {
                kind.listeners(key)
                    .filter(|it| it.1.key.as_ref() == Some(key) && !it.1.name.is_empty())
            };
            given.push((
                name,
                match name {
                    "oldPieceName" => self.name(before.unwrap_or(now), 0, true)?,
                    "newPieceName" => self.name(now, 0, true)?,
                    "menuCommand" => in_menu().last().map_or("", |it| &it.1.name).to_owned(),
                    "location" => self.ground.place_name(site),
                    "mapName" => property("CurrentMap")?,
                    "oldLocation" => property("OldLocationName")?,
                    _ => property("OldMap")?,
                },
            ));
        }
        let view = View { before, is_a_report: true, ..view };
        let message = match format.words(&View { given: &given, ..view }) {
            Err(Stop::Dice) => return Ok(()),
            message => message?,
        };
        let Some(frame) = frame.filter(|_| !message.is_empty()) else { return self.say(&message) };
        given.push(("message", message));
        self.tell(frame, &View { given: &given, ..view })
    }
}

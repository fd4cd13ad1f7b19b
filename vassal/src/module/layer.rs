//! The trait that shows one of several pictures. Its state is its level, which is negative when it is off.

use super::Key;
use super::actions::action;
use super::effects::{Action, Effect};
use crate::expression::Text;
use crate::files::sequence::{Fields, split};
use crate::files::xml::plain;

/// A counter's layer has one more, for when it is off.
const MOST_LEVELS: usize = 199;

pub struct Layer {
    /// What its properties' names start with.
    pub name: String,
    /// What players are told that it is.
    pub title: String,
    /// Each level's picture and name. There is at least one.
    pub levels: Vec<(String, String)>,
    pub offset: [i32; 2],
    pub percent: Option<i32>,
    pub can_be_off: bool,
    pub loops: bool,
    /// What gives its level, and what that is for the first.
    pub follows: Option<(Text, i32)>,
    /// The property that must be set, or must not, for it to be drawn.
    pub only_if: Option<(String, bool)>,
    /// Whether its commands speak of turning it over.
    pub is_flip: bool,
}

fn is_oldest(fields: &Fields) -> bool {
    fields.text(0) == "emb"
}

fn has_whole_keys(fields: &Fields) -> bool {
    !is_oldest(fields) && fields.number(25).unwrap_or(0) > 0
}

fn can_be_off(fields: &Fields) -> bool {
    match has_whole_keys(fields) {
        _ if is_oldest(fields) => !Fields::of(fields.text(1), ';').text(0).is_empty(),
        true => fields.text(26) == "false",
        false => !fields.text(3).is_empty(),
    }
}

impl Layer {
    pub fn read(fields: &Fields) -> Self {
        let (mut levels, offset, titles): (Vec<_>, _, _) = if is_oldest(fields) {
            let levels = fields.0.iter().skip(9).map(|level| Fields::of(level, ','));
            (levels.map(|it| (it.text(0).into(), it.text(1).into())).collect(), 7, [4, 2, 2])
        } else {
            let names =
                split(fields.text(17), ',').into_iter().chain(std::iter::repeat(String::new()));
            (split(fields.text(16), ',').into_iter().zip(names).collect(), 14, [19, 4, 1])
        };
        levels.resize(levels.len().clamp(1, MOST_LEVELS), Default::default());
        let later = |place| if is_oldest(fields) { "" } else { fields.text(place) };
        let titles = titles.map(|place| fields.text(place));
        let (said, follows) = (titles.concat().to_lowercase(), later(22) == "true");
        let scale = later(31).parse::<f64>().ok().filter(|&scale| scale != 1.0);
        Self {
            name: later(19).to_owned(),
            title: plain(titles.iter().find(|it| !it.is_empty()).unwrap_or(&"")),
            levels,
            offset: [offset, offset + 1].map(|place| fields.number(place).unwrap_or(0)),
            percent: scale.map(|scale| ((scale * 100.0).round() as i32).clamp(1, 1000)),
            can_be_off: can_be_off(fields),
            loops: later(18) != "false",
            follows: (follows && !later(23).trim().is_empty())
                .then(|| (Text::of_property(later(23)), fields.number(24).unwrap_or(1))),
            only_if: (follows && !later(32).is_empty())
                .then(|| (later(32).to_owned(), later(33) != "false")),
            is_flip: ["flip", "reduce", "loss", "step"].iter().any(|word| said.contains(word)),
        }
    }

    pub fn actions(fields: &Fields) -> Vec<Action> {
        // Older layers have letters, any of which will do, and their modifiers apart.
        let lettered = |name: usize, letters: &str, modifiers: u32, effect| {
            let mut keys =
                letters.chars().map(|it| Key::pressed(it.to_ascii_uppercase().into(), modifiers));
            let name = fields.text(name).trim_start_matches('_').to_owned();
            Action { name, key: keys.next(), watches: keys.collect(), effect }
        };
        let effects = [Effect::Toggle, Effect::Raise(1), Effect::Raise(-1)].into_iter();
        let mut actions: Vec<_> = if is_oldest(fields) {
            let first = Fields::of(fields.text(1), ';');
            let keys = [(2, first.text(0)), (4, fields.text(3)), (6, fields.text(5))];
            let reset = action(&first, 1, 2, Effect::Reset(first.text(3).into()));
            effects
                .zip(keys)
                .map(|(it, (name, keys))| lettered(name, keys, 2, it))
                .chain([reset])
                .collect()
        } else {
            let usual = effects.zip([(1, 27), (4, 28), (7, 29)]).map(|(effect, (name, key))| {
                let modifiers = fields.text(name + 1).parse().unwrap_or(2);
                match has_whole_keys(fields) {
                    true => action(fields, name, key, effect),
                    false => lettered(name, fields.text(name + 2), modifiers, effect),
                }
            });
            let reset = action(fields, 10, 11, Effect::Reset(fields.or(12, "1").into()));
            usual.chain([reset, action(fields, 21, 20, Effect::Chance)]).collect()
        };
        if !is_oldest(fields) && fields.is(22) {
            actions.truncate(1);
        }
        actions.drain(..usize::from(!can_be_off(fields)));
        actions
    }

    /// From the state that VASSAL saves.
    pub fn level_in(&self, state: &str) -> i32 {
        let usual = if self.can_be_off { -1 } else { 1 };
        let level = state.split(';').next().and_then(|it| it.parse().ok()).filter(|&it| it != 0);
        let most = if self.follows.is_some() { 1 } else { self.levels.len() as i32 };
        level.unwrap_or(usual).clamp(-most, most)
    }
}

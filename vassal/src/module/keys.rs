//! Keys. A module's commands call one another by them, whether or not a player can press them.

use std::sync::Arc;

use crate::files::sequence::list;

const CONTROL: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Named(Arc<str>),
    /// Java's code, and its bits for Shift, Ctrl, Meta and Alt.
    Pressed(u32, u32),
}

impl Key {
    /// Java has an old and a new bit for each modifier.
    pub fn pressed(code: u32, modifiers: u32) -> Self {
        Self::Pressed(code, (modifiers | (modifiers >> 6)) & 15)
    }

    /// `70,130`, or `57358,0,Name`; or in old modules a letter, which goes with Ctrl.
    pub fn read(text: &str) -> Option<Self> {
        let mut parts = text.split(',');
        let (code, Some(modifiers)) = (parts.next()?, parts.next()) else {
            return text.chars().next().map(|letter| Self::Pressed(letter.into(), CONTROL));
        };
        match parts.next().filter(|name| !name.is_empty()) {
            Some(name) => Some(Self::Named(name.into())),
            None => Some(Self::pressed(
                code.parse().ok().filter(|&it| it > 0)?,
                modifiers.parse().ok()?,
            )),
        }
    }

    pub fn list(text: &str) -> Vec<Self> {
        match text.contains(',') {
            true => list(text).iter().filter_map(|it| Self::read(it)).collect(),
            false => text.chars().map(|letter| Self::Pressed(letter.into(), CONTROL)).collect(),
        }
    }

    /// Such as "Ctrl+Shift+F", with the key as a browser names it.
    pub fn spelt(&self) -> Option<String> {
        let &Self::Pressed(code, modifiers) = self else { return None };
        let key = match code {
            8 => "Backspace".to_owned(),
            10 => "Enter".to_owned(),
            32 => "Space".to_owned(),
            33..=40 => {
                let keys = "PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown";
                keys.split(' ').nth(code as usize - 33)?.to_owned()
            }
            44..=93 => char::from_u32(code)?.to_string(),
            112..=123 => format!("F{}", code - 111),
            127 => "Delete".to_owned(),
            _ => return None,
        };
        let held = [(CONTROL, "Ctrl+"), (8, "Alt+"), (1, "Shift+"), (4, "Meta+")];
        Some(
            held.iter().filter(|it| modifiers & it.0 != 0).map(|it| it.1).collect::<String>()
                + &key,
        )
    }
}

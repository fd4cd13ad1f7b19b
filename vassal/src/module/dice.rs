//! A module's dice buttons, as rolls and tables of results.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::unique;
use crate::files::sequence::list;
use crate::files::xml::{Element, plain, slug};

#[derive(Default)]
pub struct Dice {
    /// One for each die with symbols on it.
    pub tables: Map<String, Value>,
    /// Each `{name, roll}`. A table has a button of its own.
    pub buttons: Vec<Value>,
    taken: BTreeMap<String, usize>,
}

impl Dice {
    /// Gives what it rolls.
    pub fn add(&mut self, button: &Element) -> Option<String> {
        const MOST_BUTTONS: usize = 80;
        let roll = self.roll_of(button)?;
        let is_new =
            !self.tables.contains_key(&roll) && self.buttons.iter().all(|it| it["roll"] != *roll);
        if is_new && self.buttons.len() < MOST_BUTTONS {
            self.buttons.push(json!({"name": plain(button.word("name")), "roll": roll}));
        }
        Some(roll)
    }

    /// What a button rolls, as it would be typed.
    fn roll_of(&mut self, button: &Element) -> Option<String> {
        let faces = |die: &Element| {
            let face = |it: &Element| it.first_of(&["text", "value"]);
            Vec::from_iter(die.within("SpecialDieFace").map(face))
        };
        let dice: Vec<_> = match button.class() {
            "SpecialDiceButton" => button.within("SpecialDie").take(20).map(faces).collect(),
            "RandomTextButton" => {
                let faces = Vec::from_iter(list(button.word("faces")).iter().map(|it| plain(it)));
                vec![faces; button.number("nDice").unwrap_or(1).clamp(1, 20) as usize]
            }
            _ => {
                let number = |name, usual| button.number(name).unwrap_or(usual);
                let (count, sides) = (number("nDice", 2).clamp(1, 100), number("nSides", 6).max(2));
                let add = number("plus", 0) * count + number("addToTotal", 0);
                let add = if add == 0 { String::new() } else { format!("{add:+}") };
                return Some(format!("{count}d{sides}{add}"));
            }
        };
        let rolled = Vec::from_iter(dice.iter().filter_map(|it| self.die(it, button.word("name"))));
        Some(rolled.join(", ")).filter(|it| (1..=200).contains(&it.len()))
    }

    fn die(&mut self, faces: &[String], name: &str) -> Option<String> {
        let dice = (2..=1000).contains(&faces.len()).then(|| format!("1d{}", faces.len()))?;
        if (1..).zip(faces).all(|(number, face)| face.parse() == Ok(number)) {
            return Some(dice);
        }
        let row = |(up_to, face): (usize, &String)| json!({"up_to": up_to, "result": if face.is_empty() { "blank" } else { face }});
        let table = json!({"dice": dice, "rows": Value::from_iter((1..).zip(faces).map(row))});
        if let Some((name, _)) = self.tables.iter().find(|it| *it.1 == table) {
            return Some(name.clone());
        }
        let name = (self.tables.len() < 100).then(|| format!("die-{:.40}", slug(name)))?;
        let name = unique(&mut self.taken, name.trim_end_matches('-'), "-");
        self.tables.insert(name.clone(), table);
        Some(name)
    }
}

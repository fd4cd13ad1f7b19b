//! A turn counter: levels within levels, each of which may have one of the table's values.

use pbem_table::table::Values;

use crate::files::sequence::{Fields, list};
use crate::files::xml::{Element, short};

/// From the state that VASSAL saves. With none, each level is at its first.
pub fn read_turn(tracker: &Element, state: &str, values: &mut Values) {
    read_levels(tracker, Fields::of(state, '|').0.get(1..).unwrap_or_default(), values);
}

fn read_levels(parent: &Element, states: &[String], values: &mut Values) {
    let levels = parent.children.iter().filter(|it| it.class().ends_with("TurnLevel"));
    for (place, level) in levels.enumerate() {
        let state = Fields::of(states.get(place).map_or("", String::as_str), ';');
        let value = match level.class() {
            "ListTurnLevel" => {
                list(level.word("list")).into_iter().nth(state.number(0).unwrap_or(0) as usize)
            }
            _ => Some(state.number(0).or(level.number("start")).unwrap_or(1).to_string()),
        };
        if !level.word("property").is_empty() {
            values.insert(short(level.word("property")), short(&value.unwrap_or_default()));
        }
        read_levels(level, state.0.get(4..).unwrap_or_default(), values);
    }
}

//! A scenario file's tables as people write them, put into the few forms that a log allows.

use pbem_ruleset::rolls::formula::{Formula, Reading, digits_at, place_of};
use pbem_ruleset::rolls::handful::{noted, split_note};
use pbem_ruleset::rolls::typed::parse_formula;
use pbem_ruleset::{Refusal, prose};
use serde_json::Value;

/// How a table's own numbers run, where they are not the totals of the dice in the log.
#[derive(Clone, Copy)]
pub enum Scale {
    /// Each is the total plus this: a d10 that is read 0 to 9, or Fudge dice.
    Shifted(i64),
    /// One die has a side for each throw of so many digits.
    Digits(u32),
}

impl Scale {
    /// The plain dice, by count and sides, that can stand for a formula, and their scale.
    fn of(formula: &Formula) -> Option<((u32, u32), Self)> {
        let term = formula.only()?;
        match term.reading {
            Reading::Sum | Reading::Fudge => {
                Some(((term.count, term.sides), Self::Shifted(term.shift() + formula.add)))
            }
            Reading::Digits if formula.add == 0 => {
                Some(((1, 6u32.pow(term.count)), Self::Digits(term.count)))
            }
            _ => None,
        }
    }

    /// The scale that a table's title notes, if it is one for these dice.
    pub fn noted_in(title: &str, dice: (u32, u32)) -> Option<Self> {
        let (plain, scale) = Self::of(&split_note(title)?.1)?;
        (plain == dice).then_some(scale)
    }

    pub fn read(self, total: i64) -> i64 {
        match self {
            Self::Shifted(shift) => total + shift,
            Self::Digits(digits) => digits_at(total, digits),
        }
    }

    fn total_for(self, number: i64) -> i64 {
        match self {
            Self::Shifted(shift) => number.saturating_sub(shift),
            Self::Digits(digits) => place_of(number, digits),
        }
    }
}

/// In a log the open table ignores what it does not know. In a file that is most likely a slip.
pub fn read_file(scenario: &mut Value, is_typed: bool) -> Result<(), Refusal> {
    const KNOWN: [&str; 8] =
        ["rules", "name", "title", "about", "credits", "tables", "cups", "decks"];
    let mut members = scenario.as_object().into_iter().flat_map(|members| members.keys());
    if let Some(member) = members.find(|member| !KNOWN.contains(&member.as_str())) {
        return Err(Refusal::new(format!("an open-table scenario has no `{member:.64}`"))
            .hint(format!("It may have {}.", prose::list(KNOWN))));
    }
    if is_typed { translate(scenario) } else { Ok(()) }
}

/// Leaves alone what it does not understand, for starting the game to refuse.
pub fn translate(scenario: &mut Value) -> Result<(), Refusal> {
    spell_numbers(scenario, &["name", "title", "about", "credits"]);
    members(scenario, "cups").for_each(|(_, cup)| spell_numbers(cup, &["chits"]));
    members(scenario, "decks").for_each(|(_, deck)| spell_numbers(deck, &["cards"]));
    for (name, table) in members(scenario, "tables") {
        spell_numbers(table, &["title", "columns"]);
        rows(table).for_each(|row| spell_numbers(row, &["result", "results"]));
        let formula = table["dice"].as_str().and_then(parse_formula);
        let Some(formula) = formula.filter(|it| !it.is_plain() || it.add != 0) else { continue };
        let ((count, sides), scale) = Scale::of(&formula).ok_or_else(|| {
            Refusal::new(format!("the table `{name:.64}` cannot be rolled with {formula}"))
                .hint("A table's dice are like 2d6, d10-1, 4dF or d66.")
        })?;
        for up_to in rows(table).filter_map(|row| row.get_mut("up_to")) {
            if let Some(number) = up_to.as_i64() {
                *up_to = scale.total_for(number).into();
            }
        }
        let title = noted(table["title"].as_str().unwrap_or_default(), &formula.to_string());
        table["title"] = title.into();
        table["dice"] = format!("{count}d{sides}").into();
    }
    Ok(())
}

fn members<'a>(
    value: &'a mut Value,
    name: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> {
    value.get_mut(name).and_then(Value::as_object_mut).into_iter().flatten()
}

fn rows(table: &mut Value) -> impl Iterator<Item = &mut Value> {
    table.get_mut("rows").and_then(Value::as_array_mut).into_iter().flatten()
}

/// Makes text of each bare number in these members, or in their lists.
fn spell_numbers(value: &mut Value, names: &[&str]) {
    for name in names {
        let texts = match value.get_mut(name) {
            Some(Value::Array(list)) => list.as_mut_slice(),
            Some(one) => std::slice::from_mut(one),
            None => continue,
        };
        for number in texts.iter_mut().filter(|text| text.is_number()) {
            *number = number.to_string().into();
        }
    }
}

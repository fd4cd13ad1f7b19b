//! Rolls as people type them: `2d6`, `2D6+1`, `d10`, `3 x 2d6`, `ice +1`, `melee 3-1`.

use std::collections::BTreeMap;

use super::tables::Table;
use super::{MOST_DICE, OpenTable};
use crate::Refusal;
use crate::log::body::Roll;
use crate::rules::kit::{data, prose};

impl OpenTable {
    /// Reads one or more rolls. `earlier` are those already in this ask, whose draws count.
    pub fn parse(&self, text: &str, refill: bool, earlier: &[Roll]) -> Result<Vec<Roll>, Refusal> {
        let plain = plain(text);
        let mut typed = Typed(&plain);
        let mut rolls = Vec::new();
        while typed.has_more() {
            let times = typed.times().unwrap_or(1);
            data::within(
                "the number of rolls",
                times.saturating_add(rolls.len() as u64),
                1..=MOST_DICE,
            )?;
            let roll = self
                .parse_one(&mut typed)?
                .filter(|_| times > 0)
                .ok_or_else(|| self.not_a_roll(text))?;
            rolls.extend(std::iter::repeat_n(roll, times as usize));
        }
        if rolls.is_empty() {
            return Err(self.not_a_roll(text));
        }
        if refill {
            let first = rolls.iter_mut().find(|roll| roll.cup.is_some());
            first.ok_or_else(|| Refusal::new("only a cup can be refilled"))?.refill = Some(true);
        }
        let mut counts = BTreeMap::new();
        for roll in earlier.to_vec().iter_mut().chain(&mut rolls) {
            if let Some(cup) = &roll.cup {
                roll.sides = self.count_draw(cup, roll.refill == Some(true), &mut counts)?;
            }
        }
        Ok(rolls)
    }

    fn parse_one(&self, typed: &mut Typed) -> Result<Option<Roll>, Refusal> {
        let mut roll = match typed.one_of(self.kit.tables.keys().chain(self.kit.cups.keys())) {
            Some(name) => match self.kit.tables.get(name) {
                Some(table) => on_table(name, table, typed)?,
                None => {
                    return Ok(Some(Roll {
                        purpose: name.clone(),
                        count: 1,
                        cup: Some(name.clone()),
                        ..Roll::default()
                    }));
                }
            },
            None => match typed.dice() {
                Some((count, sides)) => Roll { count, sides, ..Roll::default() },
                None => return Ok(None),
            },
        };
        let mut add = roll.add.unwrap_or(0);
        while let Some(modifier) = typed.modifier() {
            add = add.saturating_add(modifier);
        }
        data::within("the modifier", add, -1_000_000..=1_000_000)?;
        roll.add = Some(add).filter(|&add| add != 0);
        if roll.purpose.is_empty() {
            roll.purpose = super::name_roll(&roll);
        }
        Ok(typed.at_word_end().then_some(roll))
    }

    fn not_a_roll(&self, text: &str) -> Refusal {
        let names: Vec<_> = self.kit.tables.keys().chain(self.kit.cups.keys()).collect();
        let named = if names.is_empty() {
            String::new()
        } else {
            format!(", or name {}", prose::either(names))
        };
        Refusal::new(format!("`{text:.80}` is not a roll"))
            .hint(format!("Write it like 2d6, 2D6+1, d10 or 3 x 2d6{named}."))
    }
}

fn on_table(name: &str, table: &Table, typed: &mut Typed) -> Result<Roll, Refusal> {
    let (count, sides) = parse_dice(&table.dice).unwrap_or_default();
    let roll = |column: String| Roll {
        purpose: column.clone(),
        count,
        sides,
        table: Some(column),
        ..Roll::default()
    };
    if table.columns.is_empty() {
        return Ok(roll(name.to_owned()));
    }
    if let Some(column) = typed.one_of(&table.columns) {
        return Ok(roll(format!("{name} {column}")));
    }
    let (Some(target), Some(factors)) = (typed.one_of(table.thresholds.keys()), typed.number())
    else {
        return Err(Refusal::new(format!("the table `{name}` needs one of its columns"))
            .hint(format!("For example `{}`. {}.", table.example(name), table.about())));
    };
    let thresholds = &table.thresholds[target];
    let reached =
        thresholds.iter().rposition(|&least| u64::from(least) <= factors).filter(|_| factors > 0);
    let column = reached.ok_or_else(|| {
        Refusal::new(format!("{factors} factors reach no column against {target}"))
    })?;
    // Past the last column, each further step of the thresholds adds one to the roll.
    let add = match thresholds[..] {
        [.., before, last] => factors.saturating_sub(last.into()) / u64::from(last - before),
        _ => 0,
    };
    Ok(Roll {
        purpose: format!("{factors} factors at {target}"),
        add: Some(add.try_into().unwrap_or(i64::MAX)),
        ..roll(format!("{name} {}", table.columns[column]))
    })
}

/// The count and sides of a bare "2d6".
pub(super) fn parse_dice(text: &str) -> Option<(u32, u32)> {
    let plain = plain(text);
    let mut typed = Typed(&plain);
    typed.dice().filter(|&(count, sides)| count > 0 && sides > 1 && !typed.has_more())
}

/// Folds away case, and the signs that keyboards and word processors differ on.
fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace(['\u{2013}', '\u{2014}', '\u{2212}', ':'], "-");
    text.replace('\u{d7}', "*")
}

/// What is left to read. Each method takes nothing unless it finds what it looks for.
#[derive(Clone, Copy)]
struct Typed<'a>(&'a str);

impl Typed<'_> {
    fn has_more(&mut self) -> bool {
        self.0 = self.0.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
        !self.0.is_empty()
    }

    fn at_word_end(self) -> bool {
        !self.0.starts_with(char::is_alphanumeric)
    }

    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut rest = Self(self.0.trim_start());
        read(&mut rest).inspect(|_| *self = rest)
    }

    fn sign(&mut self, signs: &[char]) -> Option<char> {
        self.attempt(|rest| {
            let sign = rest.0.chars().next()?;
            rest.0 = rest.0.strip_prefix(signs)?;
            Some(sign)
        })
    }

    fn number(&mut self) -> Option<u64> {
        self.attempt(|rest| {
            let digits;
            (digits, rest.0) =
                rest.0.split_at(rest.0.bytes().take_while(u8::is_ascii_digit).count());
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(u64::MAX))
        })
    }

    fn times(&mut self) -> Option<u64> {
        self.attempt(|rest| rest.number().filter(|_| rest.sign(&['x', '*']).is_some()))
    }

    fn dice(&mut self) -> Option<(u32, u32)> {
        self.attempt(|rest| {
            let count = rest.number().unwrap_or(1);
            rest.sign(&['d'])?;
            let sides = rest.number().or_else(|| rest.sign(&['%']).map(|_| 100))?;
            Some((count.try_into().unwrap_or(u32::MAX), sides.try_into().unwrap_or(u32::MAX)))
        })
    }

    fn modifier(&mut self) -> Option<i64> {
        self.attempt(|rest| {
            let sign = if rest.sign(&['+', '-'])? == '-' { -1 } else { 1 };
            Some(sign * i64::try_from(rest.number()?).unwrap_or(i64::MAX))
        })
    }

    /// The longest of `names` that comes next. A space may stand for a hyphen or an underscore.
    fn one_of<'n>(&mut self, names: impl IntoIterator<Item = &'n String>) -> Option<&'n String> {
        self.attempt(|rest| {
            let fits = |name: &'n String| {
                let spelled = plain(name);
                let after = rest
                    .0
                    .strip_prefix(&spelled)
                    .or(rest.0.strip_prefix(&spelled.replace(['-', '_'], " ")))?;
                Self(after).at_word_end().then_some((name, after))
            };
            let name;
            (name, rest.0) =
                names.into_iter().filter_map(fits).min_by_key(|(_, after)| after.len())?;
            Some(name)
        })
    }
}

//! Rolls as people type them: `2D6+1`, `3 x 2d6`, `10d6 5+`, `melee 3-1`, `2d6 attack on 1204`.

use std::collections::BTreeMap;

use pbem_ruleset::rolls::handful::READ_AS;
use pbem_ruleset::rolls::typed::{Typed, parse_dice, parse_formula, plain};
use pbem_ruleset::rolls::{COMMENT, MOST_DICE, Roll, handfuls};
use pbem_ruleset::{Hint, Refusal, advice, data, prose};

use crate::open::scenario::DiceTable;
use crate::open::state::OpenTable;

const LONGEST_PURPOSE: usize = 1000;

impl OpenTable {
    /// Reads one or more rolls, and any words after them, which say what they are for.
    /// `earlier` are those already in this ask, whose draws count.
    pub fn parse(&self, text: &str, refill: bool, earlier: &[Roll]) -> Result<Vec<Roll>, Refusal> {
        let (text, comment) = text.split_once(COMMENT).unwrap_or((text, ""));
        let (mut rolls, words) = self.parse_rolls(text)?;
        let purpose = [&words, comment].into_iter().filter(|part| !part.is_empty());
        let purpose = purpose.collect::<Vec<_>>().join(", ");
        data::within("the length of what a roll is for", purpose.len(), 0..=LONGEST_PURPOSE)?;
        if purpose.contains(READ_AS) {
            return Err(Refusal::new(format!("what a roll is for cannot have `{READ_AS}` in it"))
                .hint("Put the reading in the dice themselves, as in 4d6kh3."));
        }
        if !purpose.is_empty() {
            rolls = handfuls(&rolls).flat_map(|handful| handful.renamed(&purpose)).collect();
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

    /// The rolls, and the words that are left over.
    fn parse_rolls(&self, text: &str) -> Result<(Vec<Roll>, String), Refusal> {
        let plain = plain(text);
        let (mut typed, mut rolls) = (Typed(&plain), Vec::new());
        // In `2d6 ice test`, with a table called `ice`, there is no telling where the words begin.
        let mut is_clear = true;
        loop {
            let rest = typed.0;
            if !typed.has_more() && !rolls.is_empty() {
                return Ok((rolls, String::new()));
            }
            let runs_on = !rolls.is_empty() && !rest.trim_start().starts_with([',', ';']);
            let times = typed.times().unwrap_or(1);
            let Some(one) = self.parse_one(&mut typed)?.filter(|_| times > 0) else {
                let words = words_after(text, rest).filter(|_| runs_on && is_clear);
                return Ok((rolls, words.ok_or_else(|| self.not_a_roll(text))?));
            };
            let more = times.saturating_mul(one.len() as u64);
            let all = more.saturating_add(rolls.len() as u64);
            data::within("the number of rolls", all, 1..=MOST_DICE)?;
            is_clear &= !(runs_on && (one[0].table.is_some() || one[0].cup.is_some()));
            rolls.extend(one.iter().cycle().take(more as usize).cloned());
        }
    }

    /// One roll as a player counts them, which for mixed dice is several in the log.
    fn parse_one(&self, typed: &mut Typed) -> Result<Option<Vec<Roll>>, Refusal> {
        let Some(name) = typed.one_of(self.scenario.tables.keys().chain(self.scenario.cups.keys()))
        else {
            let formula = typed.formula()?.filter(|_| typed.at_word_end());
            return Ok(formula.map(|formula| formula.rolls("")));
        };
        let Some(table) = self.scenario.tables.get(name) else {
            let (purpose, cup) = (name.clone(), Some(name.clone()));
            return Ok(Some(vec![Roll { purpose, count: 1, cup, ..Roll::default() }]));
        };
        let roll = on_table(name, table, typed)?;
        let add = Some(typed.modifiers(roll.add.unwrap_or(0))?).filter(|&add| add != 0);
        Ok(typed.at_word_end().then(|| vec![Roll { add, ..roll }]))
    }

    fn not_a_roll(&self, text: &str) -> Refusal {
        let names: Vec<_> = self.scenario.tables.keys().chain(self.scenario.cups.keys()).collect();
        let named = if names.is_empty() {
            String::new()
        } else {
            format!(", or name {}", prose::either(names))
        };
        Refusal::new(format!("`{text:.80}` is not a roll")).hint(advice!(
            format!(
                "Write it like 2d6, 2d6+1, d6+d8, 3 x 2d6 (three rolls), 10d6 5+ (count those of 5 or more) or 4d6kh3 (keep the highest 3){named}. "
            ),
            Hint::Purpose.with("TEXT"),
            " says what it is for, and ",
            Hint::InSecret,
            " hides it."
        ))
    }
}

/// The end of `text` as it was typed, given that end in plain form. `None` if it may have been
/// meant to change the roll, which a purpose would fail to do without a word.
fn words_after(text: &str, rest: &str) -> Option<String> {
    const ORDERS: [&str; 14] = [
        "keep",
        "drop",
        "highest",
        "lowest",
        "best",
        "reroll",
        "explode",
        "exploding",
        "plus",
        "minus",
        "times",
        "x",
        "secret",
        "refill",
    ];
    let words: Vec<&str> = rest.strip_prefix(char::is_whitespace)?.split_whitespace().collect();
    let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
    let first = *words.first()?;
    let mut keep = Typed(first);
    let is_keep = keep.keep(1).is_some() && !keep.has_more();
    let starts_well = first.starts_with(|c: char| c.is_alphanumeric() || "#([\"'".contains(c))
        && !is_number(first.trim_matches(['x', 'd']))
        && !is_keep
        && !ORDERS.contains(&first)
        && words != ["in", "secret"];
    let is_dice = |word: &&str| {
        let word = word.trim_end_matches([',', ';', '.']);
        let is_modifier = word.starts_with(['+', '-']) && is_number(word);
        is_modifier || word.split([',', ';']).any(|word| parse_formula(word).is_some())
    };
    let typed: Vec<&str> = text.split_whitespace().collect();
    let from = typed.len() - words.len() + usize::from(matches!(first, "for" | "#"));
    (starts_well && !words.iter().any(is_dice)).then(|| typed[from..].join(" "))
}

fn on_table(name: &str, table: &DiceTable, typed: &mut Typed) -> Result<Roll, Refusal> {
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

//! An open-table scenario's dice tables and cups.

mod decks;
mod translation;

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::deck::check_name;
use pbem_ruleset::rolls::typed::parse_dice;
use pbem_ruleset::rolls::{MOST_DICE, MOST_SIDES, Roll};
use pbem_ruleset::{Refusal, data, prose};
use serde::Deserialize;
use serde_json::Value;

pub use self::decks::read_decks;
use self::translation::Scale;
pub use self::translation::{read_file, translate};

/// In all the cups together, since every copy of the game lists those that are left.
const MOST_CHITS: usize = 10_000;
/// Of tables, of cups, and of a table's columns or targets. Each typed roll is tried against all.
const MOST_NAMES: usize = 100;
/// In bytes. One ask can have a result told 10,000 times.
const LONGEST_TEXT: usize = 1000;

/// Any other member of the scenario is the players' own business.
#[derive(Clone, Deserialize)]
pub struct Scenario {
    #[serde(default)]
    pub tables: BTreeMap<String, DiceTable>,
    #[serde(default)]
    pub cups: BTreeMap<String, Cup>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiceTable {
    #[serde(default)]
    title: String,
    pub dice: String,
    #[serde(default)]
    pub columns: Vec<String>,
    /// For each kind of target, the factors that reach each column.
    #[serde(default)]
    pub thresholds: BTreeMap<String, Vec<u32>>,
    rows: Vec<Row>,
}

/// The totals above the row before, up to `up_to`. The last row takes all that is higher.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    up_to: Option<i64>,
    result: Option<String>,
    #[serde(default)]
    results: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cup {
    pub chits: Vec<String>,
    /// For each chit, the place of the first that reads the same.
    #[serde(skip)]
    pub kinds: Vec<usize>,
}

impl Scenario {
    pub fn read(value: &Value) -> Result<Self, Refusal> {
        let mut scenario: Self = data::read("the scenario", value)?;
        data::within("the number of tables", scenario.tables.len(), 0..=MOST_NAMES)?;
        data::within("the number of cups", scenario.cups.len(), 0..=MOST_NAMES)?;
        let names = || scenario.tables.keys().chain(scenario.cups.keys());
        names().try_for_each(|name| check_name(name))?;
        check_headings("tables or cups", names())?;
        for (name, table) in &scenario.tables {
            table.check().map_err(|refusal| refusal.about(format!("the table `{name}`")))?;
        }
        let chits = scenario.cups.values().map(|cup| cup.chits.len()).sum();
        data::within("the number of chits in all the cups", chits, 0..=MOST_CHITS)?;
        for (name, Cup { chits, kinds }) in &mut scenario.cups {
            data::within(&format!("the number of chits in `{name}`"), chits.len(), 1..=MOST_CHITS)?;
            check_texts(&format!("a chit in `{name}`"), chits.iter())?;
            let mut firsts = BTreeMap::new();
            kinds
                .extend((0..).zip(chits).map(|(place, chit)| *firsts.entry(chit).or_insert(place)));
        }
        Ok(scenario)
    }

    pub fn add_table(&mut self, name: &str, table: &Value) -> Result<(), Refusal> {
        let table: DiceTable = data::read("the table", table)?;
        check_name(name).and(table.check())?;
        data::within("the number of tables", self.tables.len() + 1, 0..=MOST_NAMES)?;
        let name = name.to_owned();
        check_headings(
            "tables or cups",
            self.tables.keys().chain(self.cups.keys()).chain([&name]),
        )?;
        self.tables.insert(name, table);
        Ok(())
    }

    pub fn doubts(&self) -> Vec<String> {
        self.tables.iter().filter_map(|(name, table)| table.doubt(name)).collect()
    }

    /// What a roll's `table` names: "ice", or with its column "melee 3-1".
    pub fn column(&self, name: &str) -> Option<(&DiceTable, usize)> {
        match name.split_once(' ') {
            None => self
                .tables
                .get(name)
                .filter(|table| table.columns.is_empty())
                .map(|table| (table, 0)),
            Some((name, column)) => {
                let table = self.tables.get(name)?;
                Some((table, table.columns.iter().position(|heading| heading == column)?))
            }
        }
    }
}

/// Headings are typed in either case, so no two may differ only in that.
fn check_headings<'a>(
    what: &str,
    headings: impl Iterator<Item = &'a String>,
) -> Result<(), Refusal> {
    let mut seen = BTreeSet::new();
    for heading in headings {
        data::within(&format!("the length of `{heading:.64}`"), heading.chars().count(), 1..=64)?;
        if !seen.insert(heading.to_ascii_lowercase()) {
            return Err(Refusal::new(format!("two {what} are called `{heading}`")));
        }
    }
    Ok(())
}

fn check_texts<'a>(what: &str, texts: impl Iterator<Item = &'a String>) -> Result<(), Refusal> {
    let longest = texts.map(String::len).max().unwrap_or(0);
    data::within(&format!("the length in bytes of {what}"), longest, 0..=LONGEST_TEXT)
}

impl DiceTable {
    fn check(&self) -> Result<(), Refusal> {
        let refuse = |reason: &str| Err(Refusal::new(reason));
        let results = self.rows.iter().flat_map(|row| row.result.iter().chain(&row.results));
        check_texts("a text", results.chain([&self.title, &self.dice]))?;
        let Some((count, sides)) = parse_dice(&self.dice) else {
            return refuse("`dice` should be like \"2d6\"");
        };
        data::within("the number of dice", count.into(), 1..=MOST_DICE)?;
        data::within("the number of sides on a die", sides, 2..=MOST_SIDES)?;
        data::within("the number of rows", self.rows.len(), 1..=1000)?;
        data::within("the number of columns", self.columns.len(), 0..=MOST_NAMES)?;
        data::within("the number of targets", self.thresholds.len(), 0..=MOST_NAMES)?;
        check_headings("columns", self.columns.iter())?;
        check_headings("targets", self.thresholds.keys())?;
        let limits: Vec<i64> = self.rows.iter().map_while(|row| row.up_to).collect();
        if limits.len() + 1 < self.rows.len() || !limits.is_sorted_by(|a, b| a < b) {
            return refuse("each row but the last needs an `up_to`, higher than the row before");
        }
        for (number, row) in (1..).zip(&self.rows) {
            if row.result.is_some() != self.columns.is_empty()
                || row.results.len() != self.columns.len()
            {
                return refuse(&match self.columns.len() {
                    0 => format!("row {number} needs one `result`"),
                    columns => format!(
                        "row {number} needs `results`, one for each of the {columns} columns"
                    ),
                });
            }
        }
        let rises = |factors: &Vec<u32>| {
            factors.len() == self.columns.len() && factors.is_sorted_by(|a, b| a < b)
        };
        match self.thresholds.iter().find(|(_, factors)| !rises(factors) || factors.len() < 2) {
            Some((target, _)) => {
                refuse(&format!("`{target:.64}` needs a rising threshold for each column"))
            }
            None => Ok(()),
        }
    }

    /// A heading, and then each row with the totals that give it.
    pub fn cells(&self) -> Vec<Vec<String>> {
        let columns = Some(self.columns.clone()).filter(|it| !it.is_empty());
        let heading = [vec![self.dice.to_string()], columns.unwrap_or(vec!["Result".to_owned()])];
        let rows = self.rows.iter().map(|row| {
            let totals = row.up_to.map_or("higher".to_owned(), |limit| format!("up to {limit}"));
            [totals].into_iter().chain(row.result.iter().chain(&row.results).cloned()).collect()
        });
        [heading.concat()].into_iter().chain(rows).collect()
    }

    /// Its dice, and then a line for each row.
    pub fn spelt(&self) -> String {
        let rows = self.rows.iter().map(|row| {
            let results =
                Vec::from_iter(row.result.iter().chain(&row.results).cloned()).join(" | ");
            row.up_to
                .map_or(format!("higher: {results}"), |limit| format!("up to {limit}: {results}"))
        });
        let heading = format!("{} {}", self.dice, self.columns.join(" | ")).trim().to_owned();
        Vec::from_iter([heading].into_iter().chain(rows)).join("\n")
    }

    pub fn result(&self, total: i64, column: usize) -> &str {
        let place = self.rows.partition_point(|row| row.up_to.is_some_and(|limit| limit < total));
        let row = self.rows.get(place).or(self.rows.last());
        row.and_then(|row| row.result.as_ref().or(row.results.get(column)))
            .map_or("", String::as_str)
    }

    /// How the table's own numbers run, if not as the totals of this roll.
    pub fn scale_for(&self, roll: &Roll) -> Option<Scale> {
        Scale::noted_in(&self.title, (roll.count, roll.sides))
    }

    /// Warns of rows that were written for a die whose faces start at 0.
    fn doubt(&self, name: &str) -> Option<String> {
        let dice @ (1, sides @ (10 | 100)) = parse_dice(&self.dice)? else { return None };
        let top = i64::from(sides) - 1;
        let fits =
            self.rows.iter().all(|row| row.up_to.is_none_or(|up_to| (0..=top).contains(&up_to)));
        let shows = self.rows.first()?.up_to == Some(0) || self.rows.last()?.up_to == Some(top);
        (fits && shows && Scale::noted_in(&self.title, dice).is_none()).then(|| {
            format!(
                "The table `{name}` has rows for 0 to {top}, but its d{sides} gives 1 to {sides}. \
                A scenario that means 0 to {top} needs dice = \"d{sides}-1\"."
            )
        })
    }

    pub fn about(&self) -> String {
        let mut about = format!("{} ({})", self.title, self.dice).trim_start().to_owned();
        if !self.columns.is_empty() {
            about += &format!("; name a column: {}", prose::either(&self.columns));
        }
        if !self.thresholds.is_empty() {
            about += &format!(
                "; or a target and the factors: {}",
                prose::either(self.thresholds.keys())
            );
        }
        about
    }

    /// One way to ask for a roll on it.
    pub fn example(&self, name: &str) -> String {
        self.columns
            .get(self.columns.len() / 2)
            .map_or(name.to_owned(), |column| format!("{name} {column}"))
    }
}

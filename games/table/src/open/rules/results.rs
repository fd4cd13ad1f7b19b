//! What a roll comes to, on its table or from its cup, and how likely that was.

use pbem_ruleset::Working;
use pbem_ruleset::rolls::formula::{join, worked};
use pbem_ruleset::rolls::{Handful, Roll, odds};

use crate::open::scenario::Cup;
use crate::open::state::OpenTable;

impl OpenTable {
    /// How a handful came out: "4+6 = 10: crosses". A draw is read before it is made.
    pub fn tell(&self, handful: &Handful) -> String {
        let Some(faces) = handful.faces() else { return "rolled in secret".to_owned() };
        if let Some(formula) = &handful.formula {
            return formula.read(&faces);
        }
        let (roll, faces) = (&handful.rolls[0], faces[0]);
        if let (Some(cup), Some((_, chit))) = (&roll.cup, self.chit(roll)) {
            return self.scenario.cups[cup].chits[chit].clone();
        }
        let (add, shown) = (roll.add.unwrap_or(0), join(faces, "+"));
        let (thrown, total) = (total(faces, 0), total(faces, add));
        let Some((table, column)) = roll.table.as_ref().and_then(|name| self.scenario.column(name))
        else {
            return worked(shown, add, &total.to_string());
        };
        let sum = match table.scale_for(roll) {
            Some(scale) => {
                let [thrown, total] = [thrown, total].map(|sum| scale.read(sum).to_string());
                format!("{shown}, read as {}", worked(thrown, add, &total))
            }
            None => worked(shown, add, &total.to_string()),
        };
        format!("{sum}: {}", table.result(total, column))
    }

    /// The table, result and odds of a handful whose faces are known.
    pub fn working(&self, handful: &Handful) -> Option<Working> {
        let Some(formula) = &handful.formula else {
            return self.plain_working(&handful.rolls[0], handful.place);
        };
        let faces = handful.faces()?;
        Some(Working {
            rolls: (handful.place..).take(faces.len()).collect(),
            modifiers: as_asked(formula.add),
            result: formula.result(&faces),
            odds: formula.odds(&faces),
            ..Working::default()
        })
    }

    pub fn plain_working(&self, roll: &Roll, place: usize) -> Option<Working> {
        let add = roll.add.unwrap_or(0);
        let total = total(roll.faces.as_ref()?, add);
        let mut working = Working { rolls: vec![place], ..Working::default() };
        if let (Some(cup), Some((_, chit))) = (&roll.cup, self.chit(roll)) {
            let Cup { chits, kinds } = &self.scenario.cups[cup];
            let alike = match roll.refill {
                Some(true) => kinds.iter().filter(|&&kind| kind == kinds[chit]).count(),
                _ => self.left[cup].iter().filter(|&&other| kinds[other] == kinds[chit]).count(),
            };
            working.odds = Some((alike as u64, roll.sides.into()));
            return Some(Working { table: cup.clone(), result: chits[chit].clone(), ..working });
        }
        let column = roll.table.as_ref().and_then(|name| self.scenario.column(name));
        let result = |total: i64| column.map(|(table, column)| table.result(total, column));
        let thrown = result(total);
        working.table = roll.table.clone().unwrap_or_default();
        working.modifiers = as_asked(add);
        working.result = thrown.map_or_else(|| total.to_string(), str::to_owned);
        let is_alike = |other: i64| other == total || (thrown.is_some() && result(other) == thrown);
        working.odds = odds::of_total(roll.count, roll.sides).map(|ways| {
            let alike = (add..).zip(&ways).filter(|&(other, _)| is_alike(other));
            (alike.map(|(_, ways)| ways).sum(), ways.iter().sum())
        });
        Some(working)
    }
}

/// The log's numbers are within 2^53, and the faces within 10^10, so this cannot overflow.
fn total(faces: &[u32], add: i64) -> i64 {
    faces.iter().copied().map(i64::from).sum::<i64>() + add
}

fn as_asked(add: i64) -> Vec<(String, i32)> {
    let add = i32::try_from(add).ok().filter(|&add| add != 0);
    add.map(|add| ("as asked".to_owned(), add)).into_iter().collect()
}

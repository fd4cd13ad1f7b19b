//! Orders for values, turn marks, roles and tables of results.

use pbem_ruleset::Refusal;
use serde_json::{Value, json};

use super::names::either_side;
use super::typed::{act, without};
use super::{Plan, Player, changes};
use crate::table::rules::{Act, CardChange};
use crate::table::scenario::Values;

/// What a value is to become, given its name and what it is.
type Becoming<'f> = &'f dyn Fn(&str, &str) -> Result<String, Refusal>;

/// The name as it is spelt among these, and what it is. A new one is as typed.
fn found(typed: &str, values: &Values) -> (String, String) {
    let alike = || values.iter().find(|(name, _)| name.to_lowercase() == typed.to_lowercase());
    let known = values.get_key_value(typed).or_else(alike);
    known.map_or((typed.to_owned(), String::new()), |(name, value)| (name.clone(), value.clone()))
}

fn sum(name: &str, was: &str, more: i64) -> Result<String, Refusal> {
    let was = if was.is_empty() { Ok(0) } else { was.parse::<i64>() };
    let sum = was.ok().and_then(|was| was.checked_add(more));
    sum.map(|it| it.to_string()).ok_or_else(|| Refusal::new(format!("{name} is not a number")))
}

/// `weather 1d6: 2 rain, 5 mud, clear`
fn table(typed: &str) -> Option<Act> {
    let (heading, rows) = typed.split_once(':')?;
    let (name, dice) = heading.trim().split_once(' ')?;
    let row = |row: &str| match row
        .trim()
        .split_once(' ')
        .and_then(|(most, result)| Some((most.parse::<i32>().ok()?, result)))
    {
        Some((most, result)) => json!({"up_to": most, "result": result}),
        None => json!({"result": row.trim()}),
    };
    let rows: Value = rows.split(',').map(row).collect();
    Some(Act::Table { name: name.to_owned(), table: json!({"dice": dice, "rows": rows}) })
}

impl Player<'_> {
    pub(super) fn plan_records(&self, verb: &str, rest: &str) -> Option<Plan> {
        let one = |it: Act| Some(Ok(vec![act(it)]));
        let planned = match verb {
            "set" => either_side(rest, " to ", |what, value| {
                self.set(what, &|_, _| Ok(value.to_owned()))
            }),
            "add" => {
                let (more, what) = rest.split_once(" to ")?;
                let more = more.parse().ok()?;
                Some(self.set(what, &|name, was| sum(name, was, more)))
            }
            "mark" => one(Act::Mark { text: rest.to_owned() }),
            "role" => {
                let bare = without(rest, "for").unwrap_or(rest);
                let (role, bid) = rest.split_once(" for ").unwrap_or((bare, ""));
                one(Act::Role { role: role.to_lowercase().replace(' ', "-"), bid: bid.to_owned() })
            }
            "table" => one(table(rest)?),
            _ => None,
        }?;
        Some(self.table.check_revision_2("values, marks, roles or added tables").and(planned))
    }

    /// `what` is `NAME of PIECES`, `NAME of CARD`, or the name of one of the table's.
    fn set(&self, what: &str, becoming: Becoming) -> Plan {
        let of_table = self.table.values();
        let (name, was) = found(what, &of_table);
        let of_piece = either_side(what, " of ", |name, owner| self.set_on(name, owner, becoming));
        of_piece.filter(|_| !of_table.contains_key(&name)).unwrap_or_else(|| {
            let values = Values::from([(name.clone(), becoming(&name, &was)?)]);
            Ok(vec![act(Act::Set { piece: None, values })])
        })
    }

    fn set_on(&self, name: &str, owner: &str, becoming: Becoming) -> Plan {
        let (pieces, laid) = (self.pieces(owner), self.laid_card(owner));
        if let (Err(_), Some(laid)) = (&pieces, laid) {
            let usual = self
                .table
                .card_showing(laid.card, self.outlook)
                .map(|it| it.counter.values.clone());
            let (name, was) = found(
                name,
                &usual.into_iter().flatten().chain(laid.state.values.clone()).collect(),
            );
            let values = Values::from([(name.clone(), becoming(&name, &was)?)]);
            return Ok(vec![act(Act::Card(CardChange {
                card: laid.card.number,
                values,
                ..CardChange::default()
            }))]);
        }
        self.change(&pieces?, |seen, counter, piece| {
            let (name, was) = found(name, &seen.values());
            becoming(&name, &was).map(|value| changes::set(counter, piece, &name, value))
        })
    }
}

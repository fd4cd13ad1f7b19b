//! The limits on a scenario, and the largest asks within them.

use pbem_ruleset::rolls::Roll;
use serde_json::{Value, json};

use super::{OpenTable, Scenario};

fn with_table(changes: Value) -> Value {
    let mut table = json!({"dice": "2d6", "rows": [{"result": "x"}]});
    table.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({"tables": {"ice": table}})
}

fn with_cups(cups: usize, chits: Vec<String>) -> Value {
    let cups = (0..cups).map(|cup| (format!("bag{cup}"), json!({"chits": chits})));
    json!({"cups": cups.collect::<Value>()})
}

#[test]
fn a_scenario_past_a_limit_is_told_which() {
    let (long, chits) = ("x".repeat(1001), |count| vec!["x".to_owned(); count]);
    let faults = [
        (with_table(json!({"rows": [{"result": long}]})), "a text is 1001"),
        (with_table(json!({"dice": "10001d6"})), "the number of dice is 10001"),
        (with_table(json!({"columns": ["", "a"]})), "the length of `` is 0"),
        (with_table(json!({"columns": ["a", "A"]})), "two columns are called `A`"),
        (with_cups(101, chits(1)), "the number of cups is 101"),
        (with_cups(2, chits(5001)), "chits in all the cups is 10002"),
        (with_cups(1, vec![long]), "a chit in `bag0` is 1001"),
        (json!({"cups": {"Bag": {"chits": ["x"]}, "bag": {"chits": ["y"]}}}), "called `bag`"),
        (json!({"cups": {"bag": {"chits": ["x"], "kinds": [9]}}}), "unknown field `kinds`"),
    ];
    for (scenario, fault) in faults {
        let reason = Scenario::read(&scenario).err().expect(fault).reason;
        assert!(reason.contains(fault), "{reason}");
    }
}

#[test]
fn the_longest_table_and_the_fullest_cup_give_their_odds() {
    let text = |number: i64| format!("{number:>1000}");
    let rows = (-849..=150).map(|up_to| json!({"up_to": up_to, "result": text(up_to / 100)}));
    let scenario = with_table(json!({"dice": "d300", "rows": rows.collect::<Value>()}));
    let odds = |scenario: &Value, typed: &str| {
        let table = OpenTable::new(Scenario::read(scenario).unwrap());
        let roll = table.parse(typed, false, &[]).unwrap().remove(0);
        let roll = Roll { faces: Some(vec![120]), ..roll };
        table.plain_working(&roll, 0).unwrap().odds
    };
    // The totals 100 to 150 read alike, and the last row takes those up to 300 as well.
    assert_eq!(odds(&scenario, "ice"), Some((201, 300)));
    let chits = (0..10_000).map(|chit| format!("{:>400}", chit % 4)).collect();
    assert_eq!(odds(&with_cups(1, chits), "bag0"), Some((2500, 10_000)));
    assert_eq!(odds(&scenario, "2d150"), Some((119, 22_500)));
}

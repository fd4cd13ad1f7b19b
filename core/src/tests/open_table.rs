//! Rolls as people type them, the shipped tables, and cups.

use pbem_ruleset::Rules;
use pbem_ruleset::rolls::handfuls;
use pbem_table::open::{OpenTable, Scenario as Tables};

use super::circle::*;
use crate::format::body::Roll;
use crate::*;

fn table(name: &str) -> OpenTable {
    OpenTable::new(Tables::read(&Scenario::shipped(name).unwrap().0).unwrap())
}

fn read(table: &OpenTable, typed: &str, faces: &[u32]) -> String {
    let roll = table.parse(typed, false, &[]).unwrap().remove(0);
    let rolls = [Roll { faces: Some(faces.to_vec()), ..roll }];
    table.tell(&handfuls(&rolls).next().unwrap())
}

/// How many of the 36 throws give each result, in the order of the totals.
fn spread(table: &OpenTable, typed: &str) -> Vec<u64> {
    let roll = table.parse(typed, false, &[]).unwrap().remove(0);
    let working = |total: u32| {
        let rolls = [Roll { faces: Some(vec![total / 2, total - total / 2]), ..roll.clone() }];
        table.working(&handfuls(&rolls).next().unwrap()).unwrap()
    };
    let mut rows: Vec<Working> = (2..=12).map(working).collect();
    rows.dedup();
    rows.iter().map(|row| row.odds.filter(|odds| odds.1 == 36).unwrap().0).collect()
}

#[test]
fn rolls_are_read_as_people_type_them() {
    let table = table("snow-tables");
    let parse = |typed| {
        let rolls = table.parse(typed, false, &[])?;
        table.check_rolls(&rolls).map(|()| {
            rolls
                .iter()
                .map(|roll| (roll.count, roll.sides, roll.add.unwrap_or(0)))
                .collect::<Vec<_>>()
        })
    };
    for (typed, rolls) in [
        ("2d6", vec![(2, 6, 0)]),
        ("2D6+1", vec![(2, 6, 1)]),
        (" 2d6 \u{2212} 3 + 1 ", vec![(2, 6, -2)]),
        ("d10", vec![(1, 10, 0)]),
        ("d%", vec![(1, 100, 0)]),
        ("3 x 2d6", vec![(2, 6, 0); 3]),
        ("2\u{d7}d8+1", vec![(1, 8, 1); 2]),
        ("d6, 2d10 d4", vec![(1, 6, 0), (2, 10, 0), (1, 4, 0)]),
        ("2d6+1 d4", vec![(2, 6, 1), (1, 4, 0)]),
        ("2d6 ice", vec![(2, 6, 0); 2]),
        ("ICE+2", vec![(2, 6, 2)]),
        ("castra messenger", vec![(2, 6, 0)]),
    ] {
        assert_eq!(parse(typed), Ok(rolls), "{typed}");
    }
    for typed in [
        "",
        "6",
        "2d",
        "d1",
        "0d6",
        "0 x d6",
        "2d6x",
        "icy",
        "10001d6",
        "99999999999999999999 x d6",
    ] {
        assert!(parse(typed).is_err(), "{typed}");
    }
}

#[test]
fn the_snow_tables_have_the_scenarios_odds() {
    let table = table("snow-tables");
    assert_eq!(read(&table, "ice", &[4, 6]), "4+6 = 10: crosses");
    assert_eq!(read(&table, "ice +1", &[3, 2]), "3+2 (+1) = 6: waits");
    assert_eq!(spread(&table, "objective"), [10, 16, 10]);
    assert_eq!(
        [spread(&table, "ice"), spread(&table, "ice+1"), spread(&table, "ice+2")],
        [[10, 20, 6], [6, 20, 10], [3, 18, 15]]
    );
    assert_eq!(spread(&table, "castra-messenger"), [1, 14, 6, 14, 1]);
    assert_eq!(spread(&table, "cinc-messenger"), [1, 5, 20, 9, 1]);
}

#[test]
fn the_siege_tables_are_read_by_column() {
    let table = table("siege-tables");
    for (typed, face, result) in [
        ("reserve", 3, "3: Militia"),
        ("reserve", 6, "6: Zealot"),
        ("melee 3-1", 4, "4: E"),
        ("melee 1:1 -1", 5, "5 (-1) = 4: B"),
        ("melee 7-1 +3", 6, "6 (+3) = 9: EEEE"),
        ("melee 7-1 -4", 1, "1 (-4) = -3: D"),
        ("missile 4", 5, "5: DD"),
        // Against a wall 14 factors reach column 3, and 45 are two steps of 5 past column 8.
        ("missile wall 14", 4, "4: D"),
        ("missile wall 45", 1, "1 (+2) = 3: DE"),
        ("missile north wall 2", 6, "6: D"),
        ("missile clear 1", 5, "5: D"),
    ] {
        assert_eq!(read(&table, typed, &[face]), result, "{typed}");
    }
    for typed in ["melee", "melee 9-1", "missile fortress 3", "missile clear 0"] {
        assert!(table.parse(typed, false, &[]).is_err(), "{typed}");
    }
}

#[test]
fn a_cup_gives_each_chit_once_until_it_is_refilled() {
    let scenario = Scenario::parse("[cups.bag]\nchits = ['red', 'green', 'blue']").unwrap();
    let mut circle = Circle::seated(scenario, "alice bob", DiceFrom::Opponent);
    assert!(
        circle
            .refusal("alice", |turn| turn.roll("bag", None, true, false))
            .contains("never secret")
    );
    circle
        .turn("alice", |turn| roll("bag")(turn).and_then(|()| roll("bag")(turn)))
        .turn("bob", roll("bag"));
    let story = circle.story();
    assert!(
        ["red", "green", "blue"]
            .iter()
            .all(|chit| story.matches(&format!("bag: {chit}")).count() == 1),
        "{story}"
    );
    assert!(circle.refusal("alice", roll("bag")).contains("empty"));
    circle.turn("alice", |turn| turn.roll("2 x bag", None, false, true));
    assert!(circle.game().describe(&Viewer::default())[0].lines[0].starts_with("bag, 1 left"));
}

#[test]
fn a_slip_in_a_scenario_file_is_named() {
    let refusal = |text: &str| {
        Scenario::parse(text)
            .and_then(|scenario| Tables::read(&scenario.0).map(drop))
            .unwrap_err()
            .reason
    };
    for (text, words) in [
        ("name = 'x'\ntitle = Ice", "line 2"),
        ("[table.ice]", "no `table`"),
        ("[tables.ice]\ndice = '2d6'\nrows = [{upto = 5, result = 'x'}]", "tables.ice.rows[0]"),
        ("[tables.ice]\ndice = 'two'\nrows = [{result = 'x'}]", "like \"2d6\""),
        (
            "[tables.ice]\ndice = 'd6'\nrows = [{up_to = 5, result = 'x'}, {up_to = 3, result = 'y'}]",
            "higher",
        ),
        ("[tables.ice]\ndice = 'd6'\ncolumns = ['a', 'b']\nrows = [{results = ['x']}]", "row 1"),
        ("[cups.bag]\nchits = []", "chits in `bag`"),
        ("extends = 'chess'", "no shipped"),
    ] {
        assert!(refusal(text).contains(words), "{}", refusal(text));
    }
}

#[test]
fn a_changed_scenario_says_how_it_differs() {
    let changed = Scenario::shipped_text("snow-tables").unwrap().replace("up_to = 9", "up_to = 6");
    let expected = Provenance::Changed(vec!["tables.ice.rows[1].up_to is 6, not 9".to_owned()]);
    assert_eq!(Scenario::parse(&changed).unwrap().provenance(), expected);
    assert!(
        Scenario::shipped_names()
            .all(|name| Scenario::shipped(name).unwrap().provenance() == Provenance::Shipped)
    );
}

//! Hits, kept dice, Fudge, digits and mixed dice; the words after them; and tables that use them.

use pbem_ruleset::Rules;
use pbem_ruleset::rolls::handfuls;
use pbem_table::open::{OpenTable, Scenario as Tables};
use serde_json::{Value, json};

use super::circle::*;
use crate::format::body::Roll;
use crate::*;

fn table(toml: &str) -> OpenTable {
    OpenTable::new(Tables::read(&Scenario::parse(toml).unwrap().0).unwrap())
}

/// The first handful's line and its odds, with `faces` dealt out to the rolls.
fn told(table: &OpenTable, mut rolls: Vec<Roll>, faces: &[u32]) -> (String, Option<(u64, u64)>) {
    table.check_rolls(&rolls).unwrap();
    let mut faces = faces.iter().copied();
    for roll in &mut rolls {
        roll.faces = Some(faces.by_ref().take(roll.count as usize).collect());
    }
    let handful = handfuls(&rolls).next().unwrap();
    (format!("{}: {}", handful.name(), table.tell(&handful)), table.working(&handful).unwrap().odds)
}

fn thrown(table: &OpenTable, typed: &str, faces: &[u32]) -> (String, Option<(u64, u64)>) {
    told(table, table.parse(typed, false, &[]).unwrap(), faces)
}

#[test]
fn each_notation_gives_the_result_and_odds_worked_out_by_hand() {
    for (typed, faces, line, odds) in [
        // Two dice of four hit in 6 * 2*2 * 4*4 ways.
        ("4d6>=5", &[6, 2, 5, 1][..], "4d6>=5: 6, 2, 5, 1 = 2 hits", (384, 1296)),
        ("2D6 5+", &[4, 5], "2d6>=5: 4, 5 = 1 hit", (16, 36)),
        ("2d6 > 4", &[4, 4], "2d6>=5: 4, 4 = 0 hits", (16, 36)),
        ("2d10\u{2264}3", &[3, 1], "2d10<=3: 3, 1 = 2 hits", (9, 100)),
        ("2d6<3", &[3, 2], "2d6<=2: 3, 2 = 1 hit", (16, 36)),
        ("2d6=3", &[3, 4], "2d6=3: 3, 4 = 1 hit", (10, 36)),
        ("d6 6+ + d8 7+", &[6, 7], "1d6>=6+1d8>=7: 6 + 7 = 2 hits", (2, 48)),
        // Four sixes, or three and any of five others in any of four places.
        ("4d6kh3", &[6, 1, 6, 6], "4d6kh3: 6+6+6 (dropping 1) = 18", (21, 1296)),
        ("4d6dl1+2", &[1, 1, 1, 1], "4d6kh3+2: 1+1+1 (dropping 1) (+2) = 5", (1, 1296)),
        ("2d20kl", &[17, 1], "2d20kl1: 1 (dropping 17) = 1", (39, 400)),
        ("4dF", &[3, 1, 2, 3], "4dF: [+][-][0][+] = +1", (16, 81)),
        ("4df+1", &[1, 1, 1, 1], "4dF+1: [-][-][-][-] (+1) = -3", (1, 81)),
        ("d66", &[3, 5], "d66: 35", (1, 36)),
        ("1D66+2", &[3, 5], "d66+2: 35 (+2) = 41", (1, 36)),
        ("d666", &[6, 1, 4], "d666: 614", (1, 216)),
        ("1d6-1d6", &[3, 5], "1d6-1d6: 3 - 5 = -2", (4, 36)),
        ("d4 + 1 + 2d6", &[4, 6, 5], "1d4+2d6+1: 4 + (6+5) (+1) = 16", (3, 144)),
        ("d8-2dF", &[8, 1, 1], "1d8-2dF: 8 - ([-][-]) = 10", (1, 72)),
    ] {
        assert_eq!(thrown(&table(""), typed, faces), (line.to_owned(), Some(odds)), "{typed}");
    }
}

#[test]
fn the_log_has_plain_rolls_and_a_note() {
    let logged = |typed| json!(table("").parse(typed, false, &[]).unwrap());
    assert_eq!(logged("d66"), json!([{"for": "[read as d66]", "count": 2, "sides": 6}]));
    assert_eq!(
        logged("4dF Will"),
        json!([{"for": "Will [read as 4dF]", "count": 4, "sides": 3, "add": -8}])
    );
    assert_eq!(
        logged("d6-d8+1"),
        json!([
            {"for": "[read as 1d6-1d8+1, part 1]", "count": 1, "sides": 6},
            {"for": "[read as 1d6-1d8+1, part 2]", "count": 1, "sides": 8, "add": 1},
        ])
    );
}

#[test]
fn words_after_the_dice_are_their_purpose_unless_they_may_mean_more() {
    let table = table("extends = 'snow-tables'");
    let purposes = |typed| -> Result<Vec<String>, Refusal> {
        Ok(handfuls(&table.parse(typed, false, &[])?).map(|it| it.purpose.to_owned()).collect())
    };
    for (typed, purpose, rolls) in [
        ("2d6 Attack on 1204", "Attack on 1204", 1),
        ("2d6+1 for the İzmir Guard", "the İzmir Guard", 1),
        ("2 x d6+d8 1st Division at 3:1", "1st Division at 3:1", 2),
        ("ice +1 Chicanerii", "Chicanerii", 1),
        ("d6, ice both tribes", "both tribes", 2),
        ("2d6 # ice test at +1", "ice test at +1", 1),
    ] {
        assert_eq!(purposes(typed), Ok(vec![purpose.to_owned(); rolls]), "{typed}");
    }
    for typed in [
        "2d6 ice test",
        "ice, objectiv",
        "2d6 attack +1",
        "2d6 attack, d6 morale",
        "4d6 kh3",
        "4d6 drop lowest",
        "2d6 x 10",
        "2d6 x10",
        "2d6 1",
        "2d6 2d",
        "3d6!",
        "2d6 secret",
    ] {
        assert!(purposes(typed).unwrap_err().advice.unwrap().offers(Hint::Purpose), "{typed}");
    }
    for typed in
        ["2d6>=8", "2d6+1>=5", "2d6>=5+1", "d6+d8>=5", "2d6kh3", "2d6dl2", "2d66", "d66+d6"]
    {
        assert!(purposes(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_purpose_cannot_make_the_story_tell_a_false_result() {
    let table = table("");
    let line = |rolls: Value| told(&table, serde_json::from_value(rolls).unwrap(), &[1, 2, 3]).0;
    let two_dice = |purpose: &str| line(json!([{"for": purpose, "count": 2, "sides": 6}]));
    assert_eq!(two_dice("x [read as 2d6+9]"), "x [read as 2d6+9] (2d6): 1+2 = 3");
    assert_eq!(two_dice("[read as 2d6kh1+9]"), "[read as 2d6kh1+9] (2d6): 1+2 = 3");
    assert_eq!(two_dice("[read as 2dF]"), "[read as 2dF] (2d6): 1+2 = 3");
    assert_eq!(two_dice("[read as 9d6>=1]"), "\"[read as 9d6>=1]\" (2d6): 1+2 = 3");
    assert_eq!(two_dice("x (2d6): 6+6 = 12\""), r#""x (2d6): 6+6 = 12\"" (2d6): 1+2 = 3"#);
    assert_eq!(two_dice("x\u{202e}"), r#""x\u{202e}" (2d6): 1+2 = 3"#);
    let parts = json!([
        {"for": "[read as 1d6+1d8, part 1]", "count": 1, "sides": 6},
        {"for": "[read as 1d6+1d8, part 2]", "count": 1, "sides": 20},
    ]);
    assert_eq!(line(parts), "[read as 1d6+1d8, part 1] (1d6): 1");
    assert_eq!(line(json!([{"for": "1d66", "count": 1, "sides": 66}])), "1d66: 1");
    let refusal = Circle::open("alice bob")
        .refusal("alice", |turn| turn.roll("2d6", Some("[read as d66]"), false, false));
    assert!(refusal.contains("cannot have"), "{refusal}");
}

#[test]
fn a_table_is_read_on_its_own_scale() {
    let with = |dice: &str, limit: i64| {
        format!(
            "[tables.t]\ndice = '{dice}'\nrows = [{{up_to = {limit}, result = 'low'}}, {{result = 'high'}}]"
        )
    };
    for (dice, limit, typed, faces, line, odds) in [
        ("d10-1", 0, "t", &[1][..], "t (1d10): 1, read as 0: low", (1, 10)),
        ("d10-1", 0, "t +1", &[1], "t (1d10+1): 1, read as 0 (+1) = 1: high", (10, 10)),
        ("4dF", -1, "t", &[3, 1, 2, 2], "t (4d3): 3+1+2+2, read as 0: high", (50, 81)),
        ("d66", 35, "t", &[17], "t (1d36): 17, read as 35: low", (17, 36)),
        ("d66", 40, "t +2", &[17], "t (1d36+2): 17, read as 35 (+2) = 41: high", (20, 36)),
        ("d666", 200, "t", &[37], "t (1d216): 37, read as 211: high", (180, 216)),
    ] {
        let expected = (line.to_owned(), Some(odds));
        assert_eq!(thrown(&table(&with(dice, limit)), typed, faces), expected);
    }
    assert!(Scenario::parse(&with("4d6kh3", 9)).unwrap_err().reason.contains("table `t`"));
    let doubts = |dice| Scenario::parse(&with(dice, 0)).unwrap().doubts();
    assert!(doubts("d10")[0].contains("d10-1") && doubts("d10-1").is_empty());

    let logged = json!({"tables": {"t": {"dice": "d66", "rows": [{"result": "x"}]}}});
    assert_eq!(thrown(&table(&logged.to_string()), "t", &[59]).0, "t (1d66): 59: x");
}

#[test]
fn bare_numbers_are_text() {
    let file = "name = 1914\ncups.c.chits = [1, 'a']\n\
        [tables.t]\ndice = 'd6'\ncolumns = [1, 1.5]\nrows = [{results = [-1, 0]}]";
    let quoted = "name = '1914'\ncups.c.chits = ['1', 'a']\n\
        [tables.t]\ndice = 'd6'\ncolumns = ['1', '1.5']\nrows = [{results = ['-1', '0']}]";
    assert_eq!(Scenario::parse(file), Scenario::parse(quoted));
    assert_eq!(thrown(&table(file), "t 1.5", &[2]).0, "t 1.5 (1d6): 2: 0");
}

#[test]
fn a_secret_roll_is_revealed_and_explained_with_its_result() {
    let mut circle = Circle::open("alice bob");
    circle.turn("alice", |turn| {
        turn.roll("10d6>=5", Some("volley"), true, false)?;
        turn.roll("d6+d8", None, true, false)
    });
    let dice = circle.last();
    assert!(circle.story().contains("alice's 1d6+1d8: rolled in secret"));
    circle
        .turn("bob", pass)
        .turn("alice", |turn| turn.reveal("volley").and(turn.reveal("1d6+1d8")));
    let log = Replay::default().telling_from(0).read(circle.log.text().as_bytes()).unwrap();
    let rolls = explain(&log, dice).unwrap().rolls;
    let faces = |place: usize| rolls[place].faces.clone().unwrap();
    let result = |place: usize| rolls[place].lines[0].working.clone().unwrap().result;
    let (hits, sum) =
        (faces(0).iter().filter(|&&face| face >= 5).count(), faces(1)[0] + faces(2)[0]);
    assert!(result(0).starts_with(&format!("{hits} hit")));
    assert_eq!([result(1), result(2)], [sum.to_string(), sum.to_string()]);
    let story = circle.story();
    assert!(story.contains(&format!("1d6+1d8: {} + {} = {sum}", faces(1)[0], faces(2)[0])));
    assert!(story.contains(&format!("volley (10d6>=5): {}", rolls[0].lines[0].text)), "{story}");
}

#[test]
fn rolls_keep_their_place_among_the_words() {
    let mut circle = Circle::open("alice bob");
    circle.turn("alice", |turn| {
        say("Left.")(turn)?;
        roll("2d6")(turn)?;
        roll("d6+d8 morale")(turn)?;
        say("Right.")(turn)?;
        say("Centre.")(turn)?;
        roll("2d6")(turn)
    });
    let expected = "alice says: Left.\n\
        alice says: [Dice here: #1 (2d6) and morale (1d6+1d8)]\nRight.\n\
        alice says: Centre.\n\
        alice asks for dice: #1 (2d6), morale (1d6+1d8) and #3 (2d6). \n\
        alice's #1 (2d6): ";
    assert!(circle.story().contains(expected), "{}", circle.story());
    circle.turn("bob", |turn| say("Hold.")(turn).and(roll("2d6")(turn)));
    assert!(circle.story().contains("bob says: Hold.\nbob asks for dice: 2d6."));
}

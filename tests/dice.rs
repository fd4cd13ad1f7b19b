//! Dice, labels and words, as people type them.

use crate::support::Circle;

#[test]
fn sixty_throws_of_a_d66_are_all_tens_and_units() {
    let (alice, bob) = Circle::new().pair("open");
    bob.ok("roll 60 x d66");
    let told = bob.mail("2.pbem", &alice).out;
    let results: Vec<_> = told.lines().filter_map(|line| line.split_once("bob's d66: ")).collect();
    assert_eq!(results.len(), 60, "{told}");
    for (_, result) in results {
        assert!(matches!(result.as_bytes(), [b'1'..=b'6', b'1'..=b'6']), "{result}");
    }
    alice.ok("explain ice 3.0").says("Odds of that result: 1 in 36");
}

#[test]
fn a_table_for_a_die_that_starts_at_nought_is_warned_of() {
    let circle = Circle::new();
    let rows = "rows = [{ up_to = 0, result = 'rout' }, { up_to = 9, result = 'hold' }]";
    circle.write("mine.toml", format!("[tables.combat]\ndice = 'd10'\n{rows}"));
    circle.player("alice").ok("new ice --scenario mine.toml --me alice --seat bob").says("d10-1");
}

#[test]
fn reveal_takes_several_labels_or_one_of_several_words() {
    let (_, bob) = Circle::new().pair("open");
    for seal in ["left one", "wing two", "'left wing' three"] {
        bob.ok(&format!("seal {seal}"));
    }
    bob.ok("reveal left wing").says("> three").never("> one");
    bob.exits(2, "reveal left centre").says("\"centre\"");
    bob.ok("reveal left 3").says("> one").says("> two");
}

#[test]
fn words_may_begin_with_a_dash_and_options_may_still_follow_them() {
    let (_, bob) = Circle::new().pair("open");
    for (line, told) in [
        ("say '- 1st Division' --game ice", "> - 1st Division\n"),
        ("--game ice do '1204 -> 1305 --> 1406'", "> 1204 -> 1305 --> 1406\n"),
        ("say '-hold the line'", "> -hold the line\n"),
        ("say -1 -- --game", "> -1 --game\n"),
        ("say -- --game", "> --game\n"),
        ("seal plan '- hook' --holders alice", "only alice and bob"),
        ("reveal plan", "> - hook\n"),
        ("orders '--- Turn 3 ---'", "orders 1 (bob)"),
        ("roll 'd6 -1d8' --for '-> 1204' --secret", "roll -> 1204 "),
        ("roll 2d6 -1 1204->1305", "1204->1305 (2d6-1)"),
    ] {
        bob.ok(line).says(told);
    }
    for line in ["say 1204 to 1305 --atach x", "say --atach x"] {
        bob.exits(2, line).says("--atach");
    }
    bob.exits(2, "rule note").says("<TEXT>");
    bob.exits(2, "rule note '- late' again --why '- twice'").says("referee");
    bob.exits(2, "roll d6 -1d8").says("use '-- -1");
    bob.exits(2, "roll 2d6 -1 --for --secret").says("--for");
}

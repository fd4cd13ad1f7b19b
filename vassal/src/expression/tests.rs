//! Each expected value follows from Java's rules, as VASSAL's interpreter bends them.

use super::*;

const PIECE: [(&str, &str); 6] = [
    ("Steps", "2"),
    ("Hex", "0304"),
    ("Name", "8th Army (reduced)"),
    ("Moved", "true"),
    ("Odds", "1.5"),
    ("Side A", "red"),
];

fn text(source: &str) -> Flow<String> {
    Text::from(source).text(&Given(&PIECE, Meter::default()))
}

#[test]
fn expressions_give_what_vassal_does() {
    for (source, wanted) in [
        ("$Name$ in $Hex$, $Lacking$ for 5$", "8th Army (reduced) in 0304, Lacking for 5"),
        ("{1 + 2 * 3 - 7 / 2 % 2}", "6"),
        ("{Hex}", "304"),
        ("{Hex.substring(0, 2)}", "03"),
        ("{Lacking + Steps}", "2"),
        ("{Steps + 1 + \"a\" + Steps + 1}", "3a21"),
        ("{Odds * $Steps$}", "3.0"),
        ("{Steps == \"2\" && Moved == \"true\" && !(Steps > 2)}", "true"),
        ("{Lacking == 0 || 1 / 0 == 1}", "true"),
        ("{Steps == 1 ? \"one\" : Steps == 2 ? \"two\" : \"more\"}", "two"),
        ("{If(Moved, -Steps, 0)}", "-2"),
        ("{GetProperty(\"Side \" + \"A\")}", "red"),
        ("{Name =~ \"\\\\d+th\" || Name !~ \".*Army.*\"}", "false"),
        ("{Name.replaceAll(\"(\\\\d)th\", \"$1a\").split(\" \")[0]}", "8a"),
        ("{Math.abs(Integer.parseInt(\"-3\")) + (int) Odds}", "4"),
        ("{Name * 2}", ""),
        ("{Main Map}", ""),
        ("{Lacking ? 1 : 2}", ""),
    ] {
        assert_eq!(text(source).as_deref(), Ok(wanted), "{source}");
    }
}

#[test]
fn old_conditions_compare_texts_and_order_numbers() {
    for (source, wanted) in [
        ("", true),
        ("Side A = red && Steps < 10", true),
        ("Hex = 304", false),
        ("Steps > 2 && Moved = true || Name =~ 8th.*", true),
        ("Steps != $Steps$", false),
        ("Lacking = false", true),
    ] {
        let holds = Condition::from(source).holds(&Given(&PIECE, Meter::default()));
        assert_eq!(holds, Ok(wanted), "{source}");
    }
}

#[test]
fn nothing_runs_on_and_nothing_is_left_to_this_computers_chance() {
    assert_eq!(text("{Random(6)}"), Err(Stop::Chance));
    assert_eq!(text("{Name.repeat(2000000000)}"), Err(Stop::Endless));
    assert_eq!(text(&format!("{{0{}}}", "+1".repeat(50_000))).as_deref(), Ok("50000"));
    let deep = format!("{{{}1{}}}", "(".repeat(50_000), ")".repeat(50_000));
    for source in [&*deep, "{new java.io.File(\"x\").delete()}", "{exec(\"ls\")}"] {
        assert!(matches!(text(source), Err(Stop::Cannot(_))));
    }
}

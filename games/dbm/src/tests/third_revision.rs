//! Each rule in which the third revision differs from the second, worked by hand under both. The
//! camp stands from x = 1475 to 2125 and y = 3900 to 4600, and the far table begins at y = 2400.

use pbem_ruleset::pointing::{Pointer, Selection};
use pbem_ruleset::{Bot, Chance, Level, Orders, Refusal, Secrets};
use serde_json::json;

use super::{EAST, Game, NORTH, SOUTH, WEST, amended, scenario, second_edition};
use crate::scenario::Side::{self, Barbarians, Romans};
use crate::scenario::geometry::{Point, Pose};
use crate::state::{Place, Weather};

/// Turn 5, with the Romans asleep.
pub(super) fn asleep(revision: i64, players: usize, side: Side) -> Game {
    Game::under(revision, players).at_turn_five(side)
}

/// Under Hägaar's Revenge, in half points.
fn score(game: &Game) -> i64 {
    game.0.rules.score(game.0.rules.objective(7).unwrap())
}

/// A fort has raised the alarm, and the legion sleeps on for so many bounds.
fn unanswered(revision: i64, bounds: usize, troops: &[(&str, i64, i64, i64)]) -> Game {
    let mut game = asleep(revision, 2, Romans);
    game.battle().state.weather = Weather::Fog;
    game.command("primus").active = true;
    game.place(troops);
    (0..bounds).for_each(|_| game.end_bound());
    game
}

#[test]
fn a_legion_that_nobody_sends_for_scores_once_a_wagon_is_inland() {
    let (inland, short) = (("C56", 100, 2460, SOUTH), ("C56", 100, 2440, SOUTH));
    assert_eq!(score(&unanswered(2, 12, &[inland])), 0, "silence pays under revision 2");
    assert_eq!(score(&unanswered(3, 11, &[inland])), 0);
    assert_eq!(score(&unanswered(3, 12, &[short])), 0, "its middle is on the line");
    assert_eq!(score(&unanswered(3, 12, &[("R2", 100, 4000, SOUTH)])), 0, "knights go unbidden");
    let mut game = unanswered(3, 12, &[inland]);
    assert_eq!(score(&game), 4 * 4 + 2);
    assert!(!game.command("vexillatio").broken && !game.command("militia").broken);
    game.send("Y2", "Y5", Place::Lost);
    game.end_bound();
    assert!(game.command("cohors2").broken && score(&game) == 4 * 4 + 2, "it counts only once");
}

#[test]
fn the_count_starts_with_the_alarm_whoever_is_awake() {
    let mut game = asleep(3, 2, Romans);
    game.end_bound();
    assert_eq!(game.command("cohors1").idled, 0);
    game.command("tertius").active = true;
    game.command("cohors2").active = true;
    game.end_bound();
    assert_eq!(["x", "y"].map(|key| game.command(key).idled), [1, 1]);
}

#[test]
fn a_command_leaves_camp_by_getting_600_paces_from_it() {
    // Blades are 30 deep, so the middle of those who face north at y = 3284 is 601 from the wall.
    for (revision, y, idled) in [(2, 3284, 1), (3, 3284, 0), (3, 3286, 1)] {
        let mut game = Game::field_under(revision, Romans, &[("B7", 100, 300, SOUTH)]);
        (2..=9).for_each(|n| game.place(&[(&format!("Y{n}"), 1360 + 80 * n, y, NORTH)]));
        game.end_bound();
        assert_eq!(game.command("cohors2").idled, idled, "{revision} {y}");
    }
    let mut game = Game::field(Romans, &[]);
    game.send("Y1", "Y15", Place::Inside(3));
    game.end_bound();
    assert_eq!(game.command("cohors2").idled, 1, "the town is no place to hide either");
}

#[test]
fn a_command_on_the_march_is_not_warned() {
    for (revision, idled, is_warned) in [(2, 7, true), (3, 9, false)] {
        let mut game = Game::field_under(revision, Romans, &[("B7", 100, 300, SOUTH)]);
        game.command("cohors2").idled = idled;
        game.orders(&["cohors2 sally north 100"]);
        let closing = game.0.rules.on_closing().unwrap_or_default();
        assert_eq!(closing.contains("Cohors II is"), is_warned, "{closing}");
        game.with_dice(&[], |battle, _, story| _ = battle.end_bound(story));
        assert_eq!(
            game.0.story().contains("The men of Cohors II "),
            is_warned,
            "{}",
            game.0.story()
        );
    }
}

#[test]
fn a_magister_who_flees_the_field_is_not_destroyed() {
    for (revision, halves) in [(2, 4 + 2), (3, 4)] {
        let mut game = Game::field_under(revision, Romans, &[("V1", 3000, 4700, SOUTH)]);
        game.command("vexillatio").broken = true;
        game.orders(&["done"]);
        assert!(game.is_lost("V1"));
        assert_eq!(score(&game), halves);
    }
    let mut game = Game::field(Romans, &[]);
    game.send("V1", "V1", Place::Lost);
    assert_eq!(score(&game), 2);
}

fn rouse(game: &mut Game, key: &str) {
    let command = game.key(key);
    game.with_dice(&[], |battle, _, story| battle.activate(command, "for the test", story));
}

#[test]
fn an_activated_command_appears_in_column_outside_a_gate() {
    let mut game = asleep(2, 2, Romans);
    rouse(&mut game, "cohors2");
    assert_eq!(game.whereabouts("Y2"), Place::Inside(4));

    let mut game = asleep(3, 2, Romans);
    for key in ["cohors2", "vexillatio", "cohors1", "cohors3"] {
        rouse(&mut game, key);
    }
    // Eight blades, six psiloi and the general are 540 deep, and the fork is 500 from the gate.
    let (head, general) = (game.at("Y2"), game.at("Y1"));
    assert_eq!((head.2, 1800 - head.0, general.0, general.2), (315, 3400 - head.1, 1800, NORTH));
    assert!(general.1 + 60 > 3900 - 60, "its tail is at the gate: {general:?}");
    assert_eq!((game.at("V2").0, game.at("X2").0), (2450, 1150), "by the east and west roads");
    let mut first = asleep(3, 2, Romans);
    rouse(&mut first, "cohors3");
    assert_eq!(first.at("Z2").0, 2450, "on the side of its fort");
    assert_eq!(game.at("Z2"), (1900, 3330, NORTH), "the roads are taken: 540, and 30 to spare");
    assert!(game.0.rules.index.inside(Romans, 4).is_empty());
    assert_eq!(game.whereabouts("M2"), Place::Inside(3));
    for key in ["cohors1", "cohors2", "cohors3", "vexillatio"] {
        assert_eq!(game.0.rules.parties(game.key(key)).len(), 1, "{key}");
        game.orders(&[&format!("{key} march to secundus for 1")]);
    }
}

#[test]
fn nobody_appears_outside_a_camp_that_is_attacked() {
    let mut game = asleep(3, 2, Romans);
    game.place(&[("B7", 2125, 4000, WEST)]);
    rouse(&mut game, "cohors2");
    assert_eq!(game.whereabouts("Y2"), Place::Inside(4));
}

#[test]
fn a_column_of_horse_holds_together_round_a_bend() {
    // The leader has just turned 45°, so his rear corner keeps the next 71 paces back: 50 to his side.
    for (revision, length) in [(2, 1), (3, 2)] {
        let game = Game::field_under(
            revision,
            Romans,
            &[("V2", 3000, 4000, 45), ("V3", 3000, 4071, NORTH)],
        );
        assert_eq!(game.0.rules.party(game.id("V2")).len(), length);
    }
}

#[test]
fn a_column_that_has_passed_a_fork_does_not_double_back_to_it() {
    for (revision, goes_on) in [(2, false), (3, true)] {
        let mut game = Game::field_under(
            revision,
            Romans,
            &[("Y2", 1800, 3330, NORTH), ("Y3", 1800, 3360, NORTH)],
        );
        game.orders(&["Y2 Y3 march to secundus for 1"]);
        assert_eq!(game.at("Y2").1 < 3300, goes_on, "{:?}", game.at("Y2"));
    }
}

#[test]
fn a_fort_shares_the_morale_of_the_command_that_it_sees() {
    // In halves: 22 and Cohors I's 46 break at 23; 22 and the Vexillatio's 36 at 20.
    for (revision, expected) in [(2, [23, 23, 12]), (3, [20, 16, 20])] {
        let troops = [("V2", 600, 1060, NORTH), ("X2", 600, 2400, NORTH)];
        let mut game = Game::field_under(revision, Romans, &troops);
        // Snow hides the cohort, and leaves the horse in sight at 290 paces.
        game.battle().state.weather = Weather::Snow;
        game.end_bound();
        assert_eq!(
            ["p", "x", "v"].map(|key| game.0.rules.strength(game.key(key)).breaks_at),
            expected
        );
    }
}

#[test]
fn by_default_a_fort_sees_help_at_any_distance() {
    // The south wall of Primus is on y = 770, so X2 is 630 paces from it.
    for (revision, is_shared) in [(2, false), (3, true)] {
        let mut game = Game::field_under(revision, Romans, &[("X2", 600, 1400, NORTH)]);
        game.end_bound();
        assert_eq!(game.command("primus").merged, is_shared);
    }
}

#[test]
fn by_default_an_ally_whose_first_die_is_1_hangs_back() {
    for (revision, data, hangs_back) in [(2, second_edition(), false), (3, scenario(), true)] {
        let mut game = Game::set_up_under(revision, &data, 6, 2);
        game.roll(&[1, 1, 2]);
        assert_eq!(
            ["c", "r", "b"].map(|key| game.command(key).wavering),
            [false, hangs_back, false]
        );
    }
}

#[test]
fn a_counter_on_a_road_makes_moves_of_200_paces() {
    for (revision, far) in [(2, 1600), (3, 2000)] {
        // In fog, with a die of 4, on the road south from Secundus.
        let mut game = Game::set_up_under(revision, &scenario(), 6, 2);
        game.roll(&[4, 3, 3, 5, 5]);
        game.battle().state.counters[0].at = Point::paces([1800, 1200]);
        game.battle().state.counters[2].at = Point::paces([1900, 1200]);
        game.refuses(&format!("CC1 ahead {}", far - 1200 + 1), "Hidden movement");
        game.refuses("CC3 ahead 401", "Hidden movement");
        game.orders(&["CC1 march to town"]);
        assert_eq!(game.0.rules.state.counters[0].at.to_string(), format!("1800,{far}"));
    }
}

#[test]
fn the_house_limit_keeps_counters_on_the_bank_unseen() {
    // CC2 is 320 paces from the wall of Primus, in clear weather.
    for (revision, sight, is_seen) in
        [(2, 300, true), (3, 10_000, true), (3, 320, true), (3, 300, false)]
    {
        let data = amended(&[("/hidden/sight", json!(sight)), ("/weather/fog_turns", json!(0))]);
        let mut game = Game::set_up_under(revision, &data, 6, 2);
        game.roll(&[4, 3, 3, 5, 5]);
        assert_eq!(game.0.rules.state.counters[1].sighted, is_seen, "{revision} {sight}");
    }
}

/// Eight auxilia face 5° east of north, their front sloping from y = 1202 on the left to 1257.
/// Two warbands face south on y = 1230, opposite the right.
fn askew(revision: i64) -> Game {
    let mut game = Game::field_under(revision, Romans, &[]);
    let (left, first) = (Pose::new(Point::paces([2440, 1205]), 5), game.id("X2"));
    for file in 0..8 {
        game.battle().put(first + file, Place::Field(left.shifted(8000 * file as i64, 0)));
    }
    game.place(&[("R17", 2920, 1230, SOUTH), ("R18", 3000, 1230, SOUTH)]);
    game
}

#[test]
fn a_line_five_degrees_off_square_charges_the_enemy_before_it() {
    // A wheel on its left corner would take the whole line to y = 1202, through the enemy.
    askew(2).refuses("group X2 charge R17", "Contact");
    let square = json!({"do": "move", "elements": ["X8", "X9"], "path": {"square": {"at": [292_000, 123_000], "facing": 0}}});
    askew(2).fouls(square, "Revision");
    let mut game = askew(3);
    assert_eq!(game.cost("group X2 charge R17"), 1);
    assert_eq!(
        [game.at("X2"), game.at("X8"), game.at("X9")],
        [(2440, 1230, NORTH), (2920, 1230, NORTH), (3000, 1230, NORTH)]
    );
}

#[test]
fn a_file_that_would_run_into_another_enemy_stops_short() {
    let mut game = askew(3);
    game.place(&[("R18", 3005, 1246, SOUTH)]);
    game.orders(&["group X2 charge R17"]);
    assert_eq!([game.at("X8"), game.at("X9")], [(2920, 1230, NORTH), (3000, 1246, NORTH)]);
}

#[test]
fn squaring_up_is_only_for_a_charge_straight_ahead() {
    let square = |x: i64, y: i64, facing| json!({"do": "move", "elements": ["X8", "X9"], "path": {"square": {"at": [x * 100, y * 100], "facing": facing}}});
    let mut game = askew(3);
    game.fouls(square(2920, 1240, 0), "Groups");
    game.fouls(square(2920, 1230, 40), "Groups");
    game.fouls(square(3000, 1230, 0), "Groups");
    game.place(&[("R17", 2920, 1080, SOUTH), ("R18", 3000, 1080, SOUTH)]);
    game.fouls(square(2920, 1080, 0), "Move distance");
}

#[test]
fn pointing_at_an_enemy_never_passes_a_march_off_as_a_charge() {
    let aim = |game: &Game, to| {
        let units = (2..=9).map(|n| format!("X{n}")).collect();
        let pointer = Pointer { to, over: Some("R17".to_owned()), ..Pointer::default() };
        game.0.rules.point(
            &Selection { units, ..Selection::default() },
            &pointer,
            &Default::default(),
        )
    };
    assert!(aim(&askew(3), (2920, 1220)).unwrap().is_attack);
    let mut game = askew(2);
    let refusal = Refusal::from(aim(&game, (2920, 1220)).unwrap_err());
    assert!(refusal.reason.starts_with("Contact") && refusal.advice.is_some(), "{refusal:?}");
    game.place(&[("R17", 2920, 400, SOUTH), ("R18", 3000, 400, SOUTH)]);
    assert!(aim(&game, (2920, 390)).unwrap().choice.about.starts_with("Too far to charge"));
}

#[test]
fn a_refusal_names_an_order_that_would_work() {
    let mut game = Game::field(Romans, &[("X2", 3000, 4200, EAST), ("X3", 3040, 4200, EAST)]);
    let advice = game.0.order("X2 ahead 50").unwrap_err().advice.unwrap().to_string();
    assert_eq!(advice, "`X2 back` would work");
    game.orders(&["X2 back"]);
}

#[test]
fn that_order_is_of_the_kind_that_was_meant() {
    let mut game = Game::field(Romans, &[("V2", 3000, 3000, NORTH), ("B7", 3000, 1500, SOUTH)]);
    game.command("primus").active = false;
    game.orders(&["P3 patrol south"]);
    for (order, instead) in [
        ("V2 charge B7", "`V2 march to B7` would work"),
        ("V2 enter town", "`V2 march to town` would work"),
        ("give 9 to cohors2", "`give 1 to cohors2` would work"),
        // P3 is 40 deep, with its front 100 paces from the wall.
        ("P4 patrol south", "`sally south 6"),
        ("objective", "Give your orders, then send."),
    ] {
        let advice = game.0.order(order).unwrap_err().advice.unwrap().to_string();
        assert!(advice.starts_with(instead), "`{order}`: {advice}");
    }
}

#[test]
fn the_strong_roman_marches_to_a_fort_that_is_holding_out() {
    for (lost, is_relieved) in [("P2", true), ("P4", false)] {
        let mut game = Game::field(Romans, &[("B7", 600, 520, SOUTH), ("B8", 600, 490, SOUTH)]);
        (0..8).for_each(|n| game.place(&[(&format!("X{}", n + 2), 1800, 1000 + 40 * n, NORTH)]));
        game.send("P2", lost, Place::Lost);
        let orders =
            game.0.rules.orders_at(Level::Strong, &Secrets::new(), &mut Chance::new([0; 32]));
        let relief = orders.iter().any(|it| it.contains("X2 ") && it.contains("march to 600 1070"));
        assert_eq!(relief, is_relieved, "{orders:?}");
    }
}

#[test]
fn the_prompt_says_why_there_is_nothing_to_do() {
    let mut game = Game::set_up(&scenario(), 6, 2);
    game.roll(&[]);
    let title =
        |game: &Game| game.0.rules.handle(&Selection::default(), &game.0.outlook(0)).unwrap().title;
    assert!(
        title(&game).starts_with("The ice has not held for the Chicanerii, Ribaldii and Burglarii")
    );
    let mut game = Game::field(Barbarians, &[("B7", 3000, 4200, SOUTH)]);
    game.battle().state.commands.iter_mut().for_each(|it| it.pips = 0);
    assert!(title(&game).starts_with("Your PIPs are spent"), "{}", title(&game));
}

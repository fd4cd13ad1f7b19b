//! Activation, messengers, smoke, the sharing of PIPs, and seats.

use pbem_ruleset::{Rules, Waiting};
use pbem_testing::setup;
use serde_json::json;

use super::{Game, NORTH, RULEBOOK, SOUTH, amended, scenario};
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Battle, Place, Weather};

/// Primus is active, and the Magister sends no messengers of his own.
fn alarmed() -> Game {
    let mut game = Game::asleep(Romans);
    game.command("primus").active = true;
    game.orders(&["standing vexillatio messengers off"]);
    game
}

fn active(game: &Game) -> Vec<&str> {
    let battle = &game.0.rules;
    battle
        .scenario
        .commands_of(Romans)
        .filter(|&it| battle.command(it).active)
        .map(|it| battle.listed(it).key.as_str())
        .collect()
}

#[test]
fn a_garrison_wakes_on_seeing_the_enemy_within_250_paces() {
    // The north wall of Primus is at y = 520.
    for (y, weather, wakes) in [
        (270, Weather::Snow, true),
        (269, Weather::Snow, false),
        (270, Weather::Fog, false),
        (420, Weather::Fog, true),
    ] {
        let mut game = Game::asleep(Barbarians);
        game.battle().state.weather = weather;
        game.place(&[("B7", 600, y, SOUTH)]);
        game.end_bound();
        assert_eq!(active(&game), if wakes { vec!["primus"] } else { vec![] }, "{y} {weather:?}");
    }
    let mut game = Game::new(&amended(&[("/table/river", json!(300))]), 2).at_turn_five(Barbarians);
    game.place(&[("B7", 600, 290, SOUTH)]);
    game.end_bound();
    assert!(!game.command("primus").active, "he is still on the ice");
}

#[test]
fn a_sleeping_garrison_has_two_patrols_on_a_leash_and_the_legion_stays_in() {
    let mut game = Game::asleep(Romans);
    game.orders(&["P2 patrol north", "P8 patrol south 60"]);
    assert_eq!(game.at("P2"), (600, 420, NORTH));
    game.refuses("P2 ahead 10", "Too far out");
    game.refuses("P3 patrol north 50", "Patrols");
    game.orders(&["P8 enter primus", "P3 patrol south"]);
    game.refuses("cohors1 sally", "Activation");
    game.refuses("M2 sally", "Activation");
    game.fouls(json!({"do": "move", "elements": ["X2"], "path": {"column": {"gate": "north", "legs": [[0, 5000]]}}}), "Activation");
}

#[test]
fn a_forts_messenger_wakes_its_cohort_and_the_magister_in_camp() {
    let mut game = alarmed();
    game.roman_bound(&[3, 3]);
    assert_eq!(active(&game), ["primus"], "6: struggling");
    game.roman_bound(&[3, 4]);
    assert_eq!(active(&game), ["primus", "cohors1", "vexillatio", "militia"], "7: at once");
    game.roman_bound(&[]);
}

#[test]
fn a_late_messenger_needs_no_roll_and_a_lost_one_misses_a_bound() {
    let mut game = alarmed();
    game.roman_bound(&[1, 1]);
    game.roman_bound(&[]);
    game.roman_bound(&[4, 4]);
    assert!(!game.command("cohors1").active);
    game.roman_bound(&[]);
    assert!(game.command("cohors1").active);
}

#[test]
fn a_dead_messenger_costs_an_element_before_the_next_test() {
    let mut game = alarmed();
    game.orders(&["standing primus decimate off", "standing primus forfeit P5"]);
    game.roman_bound(&[6, 6]);
    game.roman_bound(&[]);
    assert!(!game.is_lost("P5"));
    game.orders(&["standing primus decimate on"]);
    game.roman_bound(&[2, 2]);
    game.roman_bound(&[2, 2]);
    assert!(game.is_lost("P5"));
    assert_eq!(game.0.rules.strength(game.key("primus")).lost, 2);
}

#[test]
fn a_magister_out_of_camp_must_pass_the_message_on() {
    let mut game = Game::asleep(Romans);
    game.command("tertius").active = true;
    game.place(&[("V1", 3000, 4400, NORTH)]);
    game.roman_bound(&[3, 4, 2, 2]);
    assert!(!game.command("cohors3").active);
    game.roman_bound(&[2, 3]);
    assert!(game.command("cohors3").active && !game.command("cohors1").active);
}

#[test]
fn the_magister_summons_one_command_a_bound_once_the_enemy_nears_the_town() {
    let mut game = Game::asleep(Romans);
    game.battle().state.weather = Weather::Snow;
    game.orders(&["standing vexillatio summon cohors2 secundus", "standing vexillatio wake off"]);
    game.place(&[("B7", 1800, 2149, SOUTH)]);
    game.roman_bound(&[]);
    game.refuses("wake", "Activation");
    game.place(&[("B7", 1800, 2150, SOUTH)]);
    game.roman_bound(&[5, 5]);
    assert_eq!(active(&game), ["militia"]);
    game.roman_bound(&[]);
    assert_eq!(active(&game), ["cohors2", "militia"]);
    game.roman_bound(&[4, 4]);
    game.orders(&["wake"]);
    assert_eq!(active(&game), ["secundus", "cohors2", "vexillatio", "militia"]);
}

#[test]
fn the_militia_joins_the_magister_and_stays_by_the_town() {
    let mut game = Game::asleep(Romans);
    let magister = game.key("vexillatio");
    assert_eq!(game.0.rules.strength(magister).breaks_at, 12);
    game.battle().state.alerted = true;
    game.orders(&["wake", "M1-M3 sally north"]);
    assert_eq!(
        (game.0.rules.strength(magister).breaks_at, game.command("vexillatio").pips),
        (16, 5)
    );
    game.refuses("M1 ahead 20", "Too far out");
}

#[test]
fn a_broken_garrison_loses_its_fort_and_the_smoke_wakes_the_rest() {
    let mut game = Game::asleep(Barbarians);
    game.battle().state.weather = Weather::Fog;
    game.send("P2", "P4", Place::Lost);
    game.send("P8", "P8", Place::Lost);
    game.end_bound();
    assert!(!game.command("primus").broken, "3.5 of 11");
    game.send("P9", "P9", Place::Lost);
    game.place(&[("B7", 600, 520, SOUTH)]);
    game.end_bound();
    assert!(game.0.rules.state.fallen[0] && game.is_lost("P14") && active(&game).is_empty());
    game.roman_bound(&[2, 2, 2, 2]);
    assert_eq!(active(&game), ["secundus", "tertius", "cohors1"]);
}

#[test]
fn fort_and_cohort_share_a_general_and_then_their_morale() {
    let mut game = Game::field(Romans, &[("X2", 600, 1200, NORTH), ("P2", 680, 1200, NORTH)]);
    game.refuses("X2 P2 ahead", "Groups");
    game.place(&[("P2", 600, 800, NORTH)]);
    game.battle().state.weather = Weather::Snow;
    game.end_bound();
    let battle = &game.0.rules;
    let generals = battle
        .scenario
        .commands_of(Romans)
        .filter_map(|it| battle.listed(it).general)
        .filter(|&id| battle.is_general(id));
    assert_eq!(
        battle.scenario.names(&generals.collect::<Vec<_>>()),
        "X1 Y1 Z1 V1",
        "four commands at most"
    );
    assert_eq!(battle.strength(game.key("primus")).breaks_at, 8, "not yet in sight");
    game.place(&[("P2", 680, 1200, NORTH)]);
    assert_eq!(game.cost("X2 P2 ahead"), 1);
    game.place(&[("Y2", 1800, 1000, NORTH)]);
    game.end_bound();
    let breaks_at = ["primus", "cohors1", "cohors2", "cohors3"]
        .map(|key| game.0.rules.strength(game.key(key)).breaks_at);
    assert_eq!(breaks_at, [23, 23, 16, 8]);
}

#[test]
fn the_magister_allots_dice_in_clear_weather_and_gives_spare_pips_in_any() {
    let mut game = Game::field(Romans, &[]);
    game.with_dice(&[1, 2, 6, 4], |battle, dice, story| battle.begin_bound(Romans, dice, story));
    game.fouls(json!({"do": "allot", "dice": [6, 6, 2, 1]}), "Allotting dice");
    game.orders(&["allot primus 6", "give 3 to cohors2"]);
    assert_eq!(
        ["cohors1", "cohors2", "cohors3", "vexillatio"].map(|key| game.command(key).pips),
        [6, 5, 1, 1]
    );
    game.refuses("allot cohors3 6", "Allotting dice");
    game.refuses("give 2 to cohors3", "Spare PIPs");
    game.battle().state.weather = Weather::Snow;
    game.roman_bound(&[]);
    game.refuses("allot cohors3 3", "Allotting dice");
    game.orders(&["give 1 to tertius"]);
    game.command("vexillatio").active = false;
    game.refuses("give 1 to tertius", "Spare PIPs");
}

#[test]
fn every_listed_split_is_dealt() {
    let deals = [
        [0, 0, 0, 1, 1, 1, 1],
        [0, 0, 0, 2, 1, 2, 1],
        [0, 2, 0, 3, 1, 3, 1],
        [0, 2, 3, 4, 1, 4, 1],
        [0, 2, 3, 4, 5, 1, 1],
        [0, 2, 3, 4, 5, 6, 1],
    ];
    for (players, expected) in (2..).zip(deals) {
        let game = Game::new(&scenario(), players);
        let seats = |keys: [&str; 7]| keys.map(|key| game.0.rules.listed(game.key(key)).seat);
        assert_eq!(seats(["c", "r", "b", "x", "y", "z", "v"]), expected);
        assert_eq!(seats(["c", "r", "b", "p", "s", "t", "m"]), expected);
    }
    assert!((RULEBOOK.sides)(&scenario(), 8).is_err() && (RULEBOOK.sides)(&scenario(), 1).is_err());
}

#[test]
fn seats_may_come_in_any_order_and_ask_for_commands() {
    let data = scenario();
    let mut setup = setup(&RULEBOOK, &data, 3);
    (setup.players[0].side, setup.players[2].side) = ("romans".into(), "barbarians".into());
    setup.players[1].commands = vec!["vexillatio".into(), "tertius".into()];
    let battle = Battle::new(&setup).unwrap();
    assert_eq!(
        ["c", "x", "y", "z", "v"]
            .map(|key| battle.listed(battle.scenario.command(key).unwrap()).seat),
        [2, 0, 0, 1, 1]
    );
    setup.players[0].commands = vec!["cohors3".into()];
    assert!(Battle::new(&setup).err().unwrap().reason.contains("dealt to two players"));
}

#[test]
fn each_seat_orders_its_own_and_idle_seats_are_skipped() {
    let mut game = Game::new(&scenario(), 7).at_turn_five(Romans);
    game.command("cohors2").active = true;
    game.roman_bound(&[]);
    game.refuses("cohors2 sally", "Commands");
    game.fouls(
        json!({"do": "standing", "command": "primus", "order": {"messengers": false}}),
        "Commands",
    );
    game.orders(&["done"]);
    assert_eq!(game.0.rules.waiting(), Waiting::Orders { seat: 5 });
    game.orders(&["cohors2 sally", "done"]);
    assert_eq!(game.0.rules.waiting(), Waiting::Dice { seat: 5, answerer: 0 });
}

#[test]
fn a_patrol_is_offered_before_the_garrison_and_only_the_ground_within_its_leash() {
    let mut game = Game::asleep(Romans);
    game.orders(&["P2 patrol north"]);
    let mut in_hand = |units: &[&str]| {
        let units = units.iter().map(|it| it.to_string()).collect();
        let selection = pbem_ruleset::pointing::Selection { units, ..Default::default() };
        game.battle().in_hand(&selection, &Default::default()).unwrap()
    };
    let picks = in_hand(&[]).picks;
    assert!(picks.iter().any(|it| it.title == "its patrol" && it.units == ["P2"]));
    // The fort's north wall is at 520, and the leash is 100 paces.
    let reach = in_hand(&["P2"]).reach;
    let ys = reach.trim_matches(['M', 'Z']).split('L').map(|it| it.split_once(' ').unwrap().1);
    let north = ys.map(|it| it.parse::<i32>().unwrap()).min().unwrap();
    assert!((418..430).contains(&north), "{north}");
}

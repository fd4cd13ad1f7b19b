//! Moves, their costs, and the moves that nobody orders.

use pbem_ruleset::Orders;
use serde_json::json;

use super::{EAST, Game, NORTH, SOUTH, WEST};
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Place, Weather};

/// Three legionaries abreast, from x = 2880 to 3120.
fn line() -> Game {
    Game::field(
        Romans,
        &[("Y2", 2920, 4400, NORTH), ("Y3", 3000, 4400, NORTH), ("Y4", 3080, 4400, NORTH)],
    )
}

fn warbands() -> Game {
    Game::field(
        Barbarians,
        &[("B1", 3300, 4000, SOUTH), ("B7", 3000, 4000, SOUTH), ("B8", 3080, 4000, SOUTH)],
    )
}

#[test]
fn a_move_depends_on_troops_going_and_fog() {
    let rows = [
        ("V11", 3000, 4400, 250),
        ("V2", 3000, 4400, 200),
        ("V9", 3000, 4400, 150),
        ("X2", 3000, 4400, 150),
        ("Y2", 3000, 4400, 100),
        ("V2", 2980, 3500, 150),
        ("V2", 620, 3650, 100),
        ("X2", 620, 3650, 150),
        ("Y2", 1800, 1800, 200),
    ];
    for row @ (name, x, y, paces) in rows {
        let mut game = Game::field(Romans, &[(name, x, y, NORTH)]);
        game.orders(&[&format!("{name} ahead")]);
        assert_eq!(game.at(name), (x, y - paces, NORTH), "{row:?}");
    }
    for (side, name, y) in [(Romans, "V2", 4300), (Barbarians, "C2", 4200)] {
        let mut game = Game::field(side, &[(name, 3000, 4400, NORTH)]);
        game.battle().state.weather = Weather::Fog;
        game.orders(&[&format!("{name} ahead")]);
        assert_eq!(game.at(name).1, y, "only Romans are slowed by fog");
    }
}

#[test]
fn marches_repeat_until_the_enemy_is_near() {
    let mut game = line();
    assert_eq!(game.cost("group Y2 ahead 400"), 5, "the fourth march off road costs two");
    assert_eq!(game.at("Y4"), (3080, 4000, NORTH));
    let mut game = line();
    game.place(&[("B7", 3000, 4050, SOUTH)]);
    game.refuses("group Y2 ahead 200", "Marches");
    assert_eq!(game.cost("Y2-Y4 ahead 150"), 2);
    let mut game = line();
    game.place(&[("B7", 3000, 4150, SOUTH)]);
    game.orders(&["group Y2 ahead"]);
    game.refuses("group Y2 ahead", "One move a bound");
}

#[test]
fn a_wheel_turns_on_a_front_corner_and_measures_the_other() {
    let mut game = line();
    // The outer corner is 240 from the pivot at 3120,4400: 23° is 96 paces, and 30° is 126.
    assert_eq!(game.cost("group Y2 wheel right 30"), 2);
    assert_eq!(game.at("Y2"), (3120 - 173, 4400 - 100, 30));
    let wheel = |degrees| json!({"do": "move", "elements": ["Y2", "Y3", "Y4"], "path": {"line": {"wheel": degrees, "slide": 0, "ahead": 0}}});
    line().fouls(wheel(24), "Move distance");
}

#[test]
fn groups_touch_share_a_command_and_keep_out_of_woods() {
    let mut game = line();
    game.place(&[("Y5", 3170, 4400, NORTH), ("Z2", 2840, 4400, NORTH)]);
    game.refuses("Y2-Y5 ahead", "Groups");
    game.refuses("Y2 Z2 ahead", "Groups");
    let mut game = Game::field(Romans, &[("Y2", 600, 3860, NORTH), ("Y3", 680, 3860, NORTH)]);
    game.refuses("group Y2 ahead 100", "Difficult going");
    game.orders(&["Y2 ahead 100"]);
}

#[test]
fn a_lone_element_moves_any_way_within_its_move() {
    let mut game = line();
    game.refuses("Y2 to 2810 4400", "Move distance");
    game.refuses("Y2 to 2960 4400", "Blocked");
    game.orders(&["Y2 to 2860,4450 facing west", "Y4 support Y3"]);
    assert_eq!([game.at("Y2"), game.at("Y4")], [(2860, 4450, WEST), (3000, 4430, NORTH)]);
}

#[test]
fn psiloi_and_horse_pass_through_friends() {
    let mut game = line();
    game.place(&[
        ("Y12", 3000, 4430, NORTH),
        ("Y5", 2920, 4430, NORTH),
        ("V2", 3300, 4440, NORTH),
        ("X18", 3300, 4400, NORTH),
    ]);
    game.refuses("Y5 ahead 100", "Blocked");
    game.orders(&["Y12 ahead 100", "V2 ahead 200"]);
}

#[test]
fn pip_costs() {
    assert_eq!(warbands().cost("group B7 ahead"), 1);
    assert_eq!(warbands().cost("group B7 ahead 50"), 2, "irregulars stopping short");
    assert_eq!(warbands().cost("group B7 wheel left 20"), 2, "irregulars turning");
    assert_eq!(warbands().cost("group B7 halt"), 2, "halting irregulars");
    assert_eq!(line().cost("group Y2 back"), 2, "a group reversing");
    let mut game = warbands();
    assert_eq!(
        [game.cost("B1 ahead 50"), game.cost("B1 ahead 50")],
        [0, 1],
        "the chief's one free order"
    );
    let mut game = warbands();
    game.place(&[("B2", 2920, 4000, SOUTH)]);
    assert_eq!(game.cost("group B7 ahead"), 2, "horse with foot");
    for (y, weather, cost) in
        [(2800, Weather::Clear, 1), (2700, Weather::Clear, 2), (3300, Weather::Snow, 2)]
    {
        let mut game = warbands();
        game.place(&[("B1", 3300, y, SOUTH)]);
        game.battle().state.weather = weather;
        assert_eq!(game.cost("group B7 ahead"), cost, "the general at y = {y}");
    }
    let mut game = line();
    game.place(&[("Y1", 200, 400, NORTH)]);
    assert_eq!(game.cost("Y2 ahead"), 1, "distance is nothing to Romans");
    game.send("Y1", "Y1", Place::Lost);
    assert_eq!(game.cost("Y3 ahead"), 2, "a lost general");
}

#[test]
fn the_legion_files_out_of_a_gate_and_follows_the_road() {
    let mut game = Game::field(Romans, &[]);
    assert_eq!(game.cost("cohors2 sally north"), 1);
    assert_eq!([game.at("Y2"), game.at("Y7")], [(1800, 3700, NORTH), (1800, 3850, NORTH)]);
    assert_eq!(game.whereabouts("Y8"), Place::Inside(4), "only six bases of 30 fit in 200 paces");
    assert_eq!(game.cost("cohors2 march along the road to the town"), 4);
    assert_eq!([game.at("Y2"), game.at("Y1")], [(1800, 2970, NORTH), (1800, 2970 + 480, NORTH)]);
    game.orders(&["Y2-Y3 enter town"]);
    assert_eq!(game.whereabouts("Y3"), Place::Inside(3));
}

#[test]
fn a_column_wheels_where_its_leader_did_and_forms_line() {
    let mut game = Game::field(
        Romans,
        &[("Y2", 3000, 4400, NORTH), ("Y3", 3000, 4430, NORTH), ("Y4", 3000, 4460, NORTH)],
    );
    game.orders(&["group Y4 march to 3500 4400 for 2 moves"]);
    assert_eq!([game.at("Y2"), game.at("Y4")], [(3200, 4400, EAST), (3140, 4400, EAST)]);
    game.orders(&["group Y2 form line"]);
    assert_eq!([game.at("Y3"), game.at("Y4")], [(3200, 4480, EAST), (3200, 4320, EAST)]);
}

#[test]
fn a_charge_wheels_slides_and_lines_up_with_odds_shown_first() {
    let mut game = line();
    game.place(&[("B7", 3020, 4340, 185)]);
    let choices = game.0.rules.choices(None, &Default::default()).unwrap();
    let charge = choices.iter().find(|choice| choice.order == "group Y2 charge B7").unwrap();
    // 5 against 3 - 2: the legionary loses only on a 1 against a 6.
    assert!(
        charge.about.contains("Y3 adds 5 to its die, B7 adds 1: wins 92%")
            && charge.about.contains("loses 3%"),
        "{charge:?}"
    );
    assert_eq!(charge.cost.as_deref(), Some("1 PIP"));
    game.orders(&["group Y2 charge B7"]);
    assert_eq!(game.at("Y3"), (3020, 4340, 5));
    game.battle()
        .state
        .elements
        .iter_mut()
        .for_each(|element| (element.spent, element.moves) = (false, 0));
    game.refuses("Y3 face east", "Blocked");
    game.refuses("Y3 about", "Breaking off");
    game.orders(&["Y2 charge B7 flank"]);
    assert_eq!(game.at("Y2").2, 95);
}

#[test]
fn contact_must_line_up_but_skirmishers_conform() {
    let mut game = line();
    game.place(&[("B7", 3020, 4340, SOUTH)]);
    game.refuses("group Y2 ahead 60", "Contact");
    let mut game = line();
    game.place(&[("B63", 2900, 4340, SOUTH)]);
    game.orders(&["group Y2 ahead 60"]);
    assert_eq!(game.at("B63"), (2920, 4340, SOUTH));
    Game::field(Romans, &[("X26", 3000, 4400, NORTH), ("C2", 3000, 4340, SOUTH)])
        .refuses("X26 charge C2 front", "Contact");
}

#[test]
fn a_threat_zone_allows_only_closing_or_backing_off() {
    let threatened =
        || Game::field(Romans, &[("X2", 3000, 4400, NORTH), ("B7", 3000, 4340, SOUTH)]);
    threatened().refuses("X2 to 3120 4400", "Threat zone");
    threatened().orders(&["X2 ahead 20"]);
    threatened().orders(&["X2 back 100"]);
}

#[test]
fn an_element_hit_in_flank_turns_to_face() {
    let mut game = Game::field(Romans, &[("X2", 2900, 4160, EAST), ("C2", 3000, 4200, SOUTH)]);
    game.orders(&["X2 charge C2", "done"]);
    assert_eq!([game.at("X2"), game.at("C2")], [(2960, 4160, EAST), (2960, 4160, WEST)]);
}

#[test]
fn the_impetuous_advance_unless_moved_or_halted() {
    let mut game = warbands();
    game.place(&[
        ("B9", 3000, 3970, SOUTH),
        ("R2", 2700, 4000, SOUTH),
        ("Y2", 3000, 4600, NORTH),
        ("Y3", 2710, 4150, NORTH),
    ]);
    game.send("X26", "X27", Place::Lost);
    game.place(&[("Y4", 3000, 4300, NORTH)]);
    game.orders(&["B8 halt", "done"]);
    assert_eq!([game.at("B7"), game.at("B9")], [(3000, 4100, SOUTH), (3000, 4070, SOUTH)]);
    assert_eq!([game.at("B8").1, game.at("B1").1], [4000, 4000]);
    assert_eq!(game.at("R2"), (2710, 4150, SOUTH), "into contact, lined up");
}

#[test]
fn warbands_may_be_told_to_stop_short_of_horse() {
    for (switch, fights) in [("on", true), ("off", false)] {
        let mut game =
            Game::field(Barbarians, &[("B7", 3000, 4000, SOUTH), ("V2", 3000, 4080, NORTH)]);
        game.orders(&[&format!("standing burglarii charge-mounted {switch}"), "done"]);
        assert_eq!(game.battle().has_fighting(), fights);
    }
}

#[test]
fn the_demoralised_make_one_move_and_otherwise_retreat() {
    let mut game = line();
    game.place(&[("Y5", 3300, 4750, NORTH)]);
    game.command("cohors2").broken = true;
    game.refuses("group Y2 ahead", "Demoralised");
    game.orders(&["Y2 ahead 50", "Y3 halt"]);
    game.refuses("Y4 ahead", "Demoralised");
    game.orders(&["done"]);
    assert_eq!([game.at("Y3"), game.at("Y4")], [(3000, 4400, NORTH), (3080, 4530, SOUTH)]);
    assert!(game.is_lost("Y5"));
}

#[test]
fn roman_cavalry_dismount_for_good() {
    let mut game = Game::field(
        Romans,
        &[("V2", 3000, 4400, NORTH), ("V3", 3080, 4400, NORTH), ("V7", 3300, 4400, NORTH)],
    );
    game.refuses("V7 dismount", "Dismounting");
    assert_eq!(game.cost("V2 V3 dismount"), 3);
    assert_eq!(game.0.rules.title(game.id("V2")), "V2 Ax(S)");
    warbands().refuses("B1 dismount", "Dismounting");
}

#[test]
fn moving_too_far_and_overspending_are_fouls() {
    let ahead = |paces: i64| json!({"do": "move", "elements": ["Y2"], "path": {"line": {"wheel": 0, "slide": 0, "ahead": paces * 100}}});
    let mut game = line();
    game.fouls(ahead(101), "Move distance");
    game.fouls(json!({"do": "move", "elements": ["Y2"], "path": {"single": {"at": [292_000, 40_000], "facing": 0}}}), "Move distance");
    game.fouls(json!({"do": "move", "elements": ["Y2"], "path": {"column": {"gate": null, "legs": [[0, 10_000], [0, 10_000]]}}}), "Move distance");
    game.command("cohors2").pips = 0;
    game.fouls(ahead(100), "PIPs");
}

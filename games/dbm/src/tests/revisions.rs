//! Each rule in which the first two revisions differ, worked by hand under both. Primus stands from x = 475
//! to 725 and y = 520 to 770.

use pbem_ruleset::{Rules, Waiting};
use serde_json::json;

use super::{EAST, Game, NORTH, RULEBOOK, SOUTH, WEST, amended, scenario};
use crate::scenario::Side::{Barbarians, Romans};
use crate::scenario::geometry::Point;
use crate::state::{Place, Weather};

#[test]
fn a_tribe_that_slips_past_unseen_shows_itself_and_leaves() {
    let stealthy = |revision| {
        let mut game = Game::set_up_under(revision, &scenario(), 6, 2);
        game.roll(&[4, 3, 3, 5, 5]);
        game.battle().state.counters[1].at = Point::paces([90, 2900]);
        game
    };
    stealthy(1).refuses("show chicanerii", "Revision");
    let mut game = stealthy(2);
    game.refuses("show ribaldii", "Hidden movement");
    game.orders(&["show chicanerii"]);
    game.0.reveal().unwrap();
    game.orders(&["deploy chicanerii / / / C56 C57"]);
    // The general's file is 40 paces west of the counter, and the two beyond are off the table.
    assert_eq!(game.at("C56"), (50, 2840, SOUTH));
    assert!(game.command("chicanerii").following.is_empty());
    game.orders(&["C56 C57 exit"]);
    assert_eq!([game.whereabouts("C56"), game.whereabouts("C57")], [Place::Exited; 2]);
}

/// Two ranks of warband win at the north wall, 4 + 6 against 6 + 3.
fn over_the_wall(revision: i64) -> Game {
    let ranks = [("B7", 600, 450, SOUTH), ("B8", 600, 420, SOUTH)];
    let mut game = Game::field_under(revision, Barbarians, &ranks);
    game.orders(&["group B7 charge primus"]);
    assert_eq!(game.factors("B7"), [3 + 1, 3 + 1 + 2]);
    game.fight(&[6, 3]);
    assert_eq!([game.whereabouts("B7"), game.whereabouts("B8")], [Place::Inside(0); 2]);
    game
}

#[test]
fn those_over_a_wall_were_split_up_surrounded_and_had_no_way_back() {
    let mut game = over_the_wall(1);
    assert_eq!(game.factors("B7"), [3 - 2, 3 + 1]);
    game.fight(&[6, 1, 3, 1]);
    assert!(game.is_lost("P2") && game.is_lost("P8") && game.is_lost("B8"));
}

#[test]
fn those_over_a_wall_keep_their_support_and_may_recoil_back_out() {
    let mut game = over_the_wall(2);
    assert_eq!(game.factors("B7"), [3 + 1 - 1, 3 + 1]);
    game.place(&[("B9", 600, 480, EAST)]);
    game.fight(&[3, 3]);
    // A recoil's depth from the wall at 520, and 60 for the two ranks. B9 lay from 440 to 520.
    assert_eq!([game.at("B7"), game.at("B8")], [(600, 490, SOUTH), (600, 460, SOUTH)]);
    assert_eq!(game.at("B9"), (600, 390, EAST));
    let mut game = over_the_wall(2);
    game.fight(&[5, 3]);
    assert!(game.is_lost("P2") && game.is_lost("P8"), "the defender still has no room");
}

#[test]
fn a_beaten_defender_is_driven_from_the_wall_and_leaves_it_open() {
    for (revision, follower) in [(1, false), (2, true)] {
        let mut game = over_the_wall(revision);
        game.place(&[("B9", 600, 520, SOUTH)]);
        game.orders(&["done"]);
        assert_eq!(game.whereabouts("B9") == Place::Inside(0), follower);
    }
}

#[test]
fn a_recoil_at_a_wall_pushes_friends_however_they_face() {
    let beaten = |revision, behind: &[_]| {
        let mut game = Game::field_under(revision, Barbarians, &[("B7", 600, 520, SOUTH)]);
        game.place(behind);
        game.fight(&[3, 1]); // 6 against 7
        game
    };
    assert!(beaten(1, &[("B9", 600, 450, EAST)]).is_lost("B7"));
    let game = beaten(2, &[("B9", 600, 450, EAST)]);
    assert_eq!([game.at("B7"), game.at("B9")], [(600, 490, SOUTH), (600, 420, EAST)]);
    assert_eq!(beaten(2, &[("X2", 600, 440, NORTH)]).at("B7"), (600, 520, SOUTH));
}

#[test]
fn the_roman_places_his_defenders() {
    let stormers = [("B7", 600, 520, SOUTH), ("B8", 725, 645, WEST)];
    Game::field_under(1, Romans, &stormers).refuses("P8 man north", "Revision");
    let mut game = Game::field_under(2, Romans, &stormers);
    let met = |game: &Game| {
        let (battle, bouts) = (&game.0.rules, game.0.rules.sieges(0).bouts);
        let each = bouts.iter().map(|it| [Some(it.defender), it.support].into_iter().flatten());
        each.map(|ids| battle.scenario.names(&ids.collect::<Vec<_>>())).collect::<Vec<_>>()
    };
    assert_eq!(met(&game), ["P2 P8", "P3 P9"], "the best, with archers behind");
    game.refuses("P1 man north", "Walls");
    game.orders(&["P5 P11 man north", "P2 man south", "P8-P10 P12 P13 man reserve"]);
    assert_eq!(met(&game), ["P5 P11", "P3"]);
    game.orders(&["P2 man any"]);
    assert_eq!(met(&game), ["P5 P11", "P2"]);
}

#[test]
fn a_fort_falls_only_to_those_who_attack_it() {
    for (revision, falls) in [(1, true), (2, false)] {
        let mut game = Game::field_under(revision, Barbarians, &[]);
        game.send("P2", "P5", Place::Lost);
        game.end_bound();
        assert!(game.command("primus").broken);
        assert_eq!(game.0.rules.state.fallen[0], falls);
        game.place(&[("B7", 600, 520, SOUTH)]);
        game.end_bound();
        assert!(game.0.rules.state.fallen[0] && game.is_lost("P14"));
    }
}

#[test]
fn a_fort_takes_heart_from_its_cohort_or_the_magister_within_600_paces() {
    // Alone it breaks at 4, and with Cohors I at 11.5.
    let rows = [
        ("X2", 1370, [23, 23]),
        ("X2", 1371, [23, 8]),
        ("V2", 1370, [8, 23]),
        ("Y2", 1370, [8, 8]),
    ];
    for row @ (helper, y, expected) in rows {
        let found = [1, 2].map(|revision| {
            let mut game = Game::field_under(revision, Romans, &[(helper, 600, y, NORTH)]);
            game.end_bound();
            game.0.rules.strength(game.key("primus")).breaks_at
        });
        assert_eq!(found, expected, "{row:?}");
    }
}

#[test]
fn cataphracts_are_inferior_against_warband() {
    for (revision, totals) in [(1, [8, 3 + 3 + 1]), (2, [8, 3 + 3 - 1])] {
        let pair = [("B7", 3000, 4200, SOUTH), ("V9", 3000, 4200, NORTH)];
        let battle = Game::field_under(revision, Barbarians, &pair).0.rules;
        assert_eq!(battle.verdict(&battle.prospects(|_| true)[0], [6, 3]).totals, totals);
    }
}

#[test]
fn a_legion_command_that_holds_back_for_ten_bounds_breaks() {
    // Where so many of the fifteen stand, the enemy being at y = 1985 and the far table from 2400.
    let rows = [
        (1, 0, 0, false),
        (2, 0, 0, true),
        (2, 7, 2300, true),
        (2, 8, 2300, false),
        (2, 8, 2900, false),
        (2, 15, 4400, true),
    ];
    for row @ (revision, out, y, breaks) in rows {
        let mut game = Game::field_under(revision, Romans, &[("B7", 3000, 2000, SOUTH)]);
        game.command("cohors1").active = false;
        (1..=out).for_each(|n| game.place(&[(&format!("Y{n}"), 2300 + 80 * n, y, NORTH)]));
        (0..9).for_each(|_| game.end_bound());
        assert!(!game.command("cohors2").broken);
        game.end_bound();
        assert_eq!(["x", "y"].map(|key| game.command(key).broken), [false, breaks], "{row:?}");
    }
    let mut game = Game::field_under(2, Romans, &[]);
    (0..10).for_each(|_| game.end_bound());
    assert!(!game.command("cohors2").broken, "there is no enemy to march against");
    game.command("cohors2").idled = 9;
    game.place(&[("B7", 3000, 4200, SOUTH), ("Y2", 3000, 4200, NORTH)]);
    game.fight(&[3, 3]);
    game.end_bound();
    assert_eq!(game.command("cohors2").idled, 1, "a fight starts the count again");
}

fn three_combats(revision: i64) -> Game {
    let pairs = [("B7", "Y2", 2800), ("B8", "P2", 3000), ("B9", "Y3", 3200)];
    let each = pairs.map(|(own, enemy, x)| [(own, x, 4200, SOUTH), (enemy, x, 4200, NORTH)]);
    Game::field_under(revision, Barbarians, each.as_flattened())
}

#[test]
fn a_veteran_picks_each_combat_after_seeing_the_last() {
    three_combats(1).refuses("standing chicanerii combats ask", "Revision");
    let fought = |game: &Game| {
        let combats =
            game.0.lines.iter().filter(|line| line.units.len() == 2 && line.working.is_some());
        combats.map(|line| line.units[0].clone()).collect::<Vec<_>>()
    };
    let mut game = three_combats(2);
    game.refuses("fight B7", "Combats");
    game.orders(&["standing chicanerii combats ask", "done"]);
    game.refuses("B7 back", "Sequence");
    game.refuses("fight B7 B7", "Combats");
    game.orders(&["fight Y3"]);
    assert_eq!(game.0.rules.waiting(), Waiting::Dice { seat: 0, answerer: 1 });
    game.roll(&[]);
    assert_eq!(
        (fought(&game), game.0.rules.waiting()),
        (vec!["B9".to_owned()], Waiting::Orders { seat: 0 })
    );
    game.refuses("fight B9", "Combats");
    let saved = game.0.rules.save();
    game.battle().restore(saved).unwrap();
    // With no pick the best odds come next, and the last leaves no choice.
    game.orders(&["done"]);
    game.roll(&[]);
    assert_eq!(fought(&game), ["B9", "B8", "B7"]);
    assert_eq!(game.0.rules.waiting(), Waiting::Orders { seat: 1 });
}

#[test]
fn a_veteran_sees_the_shooting_before_he_picks() {
    let mut game = three_combats(2);
    game.place(&[("C46", 3400, 4200, SOUTH), ("Y4", 3400, 4350, NORTH)]);
    game.orders(&["standing chicanerii combats ask", "done"]);
    game.roll(&[]);
    assert_eq!(game.0.rules.prospects(|_| true).len(), 3);
    game.orders(&["fight all"]);
    game.roll(&[]);
    assert_eq!(game.0.rules.waiting(), Waiting::Orders { seat: 1 });
}

#[test]
fn the_printed_fog_lasts_three_single_bounds() {
    for (revision, foggy) in [(1, 6), (2, 3)] {
        let data = amended(&[("/weather/fog_by_bounds", json!(true))]);
        let mut game = Game::set_up_under(revision, &data, 1, 1);
        let bounds = (0..8).filter(|_| {
            game.roll(&[]);
            game.orders(&["done"]);
            game.0.rules.state.weather == Weather::Fog
        });
        assert_eq!(bounds.count(), foggy);
    }
}

#[test]
fn the_shipped_scenario_takes_a_side_of_each_departure_and_plays_as_printed_too() {
    let (ours, mut printed) = (scenario(), scenario());
    let departures = (RULEBOOK.departures)(&ours);
    assert_eq!(departures.len(), 9);
    for departure in departures {
        let is_printed = ["sighting", "burglarii", "allies", "relief"].contains(&departure.name);
        let usual = if is_printed { &departure.printed } else { &departure.ours };
        assert_eq!(ours.pointer(departure.member), Some(&usual.1), "{}", departure.name);
        *printed.pointer_mut(departure.member).unwrap() = departure.printed.1;
    }
    let battle = Game::set_up(&printed, 1, 1).0.rules;
    assert_eq!((battle.scenario.file.turns, battle.strength(2).size), (12, 2 * 39));
}

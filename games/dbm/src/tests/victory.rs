//! The armies, their morale, the score and the end of the game.

use pbem_ruleset::{Rules, Waiting};
use serde_json::json;

use super::{EAST, Game, NORTH, SOUTH, amended, scenario};
use crate::rules::morale::in_wholes;
use crate::scenario::Side::{Barbarians, Romans};
use crate::state::{Phase, Place};

#[test]
fn the_armies_are_the_corrected_lists() {
    let game = Game::new(&scenario(), 2);
    let lists = [
        ("chicanerii", 57, "52.5", "17.5"),
        ("ribaldii", 51, "45", "15"),
        ("burglarii", 74, "39", "13"),
        ("primus", 14, "11", "4"),
        ("secundus", 14, "11", "4"),
        ("tertius", 14, "11", "4"),
        ("cohors1", 27, "23", "8"),
        ("cohors2", 15, "12", "4"),
        ("cohors3", 15, "12", "4"),
        ("vexillatio", 18, "18", "6"),
        ("militia", 6, "6", "2"),
    ];
    for (key, elements, size, breaks_at) in lists {
        let strength = game.0.rules.strength(game.key(key));
        assert_eq!(game.0.rules.listed(game.key(key)).elements.len(), elements);
        assert_eq!([in_wholes(strength.size), in_wholes(strength.breaks_at)], [size, breaks_at]);
    }
    assert_eq!(game.0.rules.scenario.roll.len(), 299 + 6);
    let mut summed = scenario();
    summed["commands"][2]["troops"][2]["halves"] = json!(2);
    for data in [summed, super::second_edition()] {
        let strength = Game::new(&data, 2).0.rules.strength(2);
        assert_eq!([in_wholes(strength.size), in_wholes(strength.breaks_at)], ["67", "22.5"]);
    }
}

#[test]
fn a_lost_general_breaks_his_command_unless_the_next_die_beats_its_losses() {
    for (last_lost, breaks) in [("Y2", false), ("Y3", true)] {
        let mut game = Game::asleep(Romans);
        game.send("Y1", last_lost, Place::Lost);
        game.roman_bound(&[]);
        assert_eq!(game.command("cohors2").broken, breaks, "a die of 3");
    }
}

#[test]
fn an_empty_fort_is_taken_by_climbing_in() {
    let mut game = Game::field(Barbarians, &[("B7", 600, 450, SOUTH)]);
    game.send("P1", "P14", Place::Inside(3));
    game.orders(&["done"]);
    game.end_bound();
    assert!(game.0.rules.state.fallen[0] && !game.command("primus").broken);
}

#[test]
fn the_town_is_taken_at_the_end_of_a_turn_with_no_unbroken_roman_in_it() {
    for (side, militia_broken, taken) in
        [(Romans, true, true), (Romans, false, false), (Barbarians, true, false)]
    {
        let mut game = Game::field(side, &[]);
        game.send("B7", "B7", Place::Inside(3));
        game.command("militia").broken = militia_broken;
        game.end_bound();
        assert_eq!(game.0.rules.state.fallen[3], taken);
    }
}

#[test]
fn only_unbroken_barbarians_leave_and_only_by_the_far_table() {
    let mut game = Game::field(
        Barbarians,
        &[("C56", 3500, 2500, EAST), ("C57", 3500, 2000, EAST), ("R50", 3000, 4700, SOUTH)],
    );
    game.refuses("C57 exit", "Move distance");
    game.command("ribaldii").broken = true;
    game.refuses("R50 exit", "Leaving the table");
    game.orders(&["C56 exit"]);
    assert_eq!((game.whereabouts("C56"), game.0.rules.strength(0).lost), (Place::Exited, 0));
    Game::field(Romans, &[("Y2", 3000, 4750, NORTH)]).refuses("Y2 exit", "Leaving the table");
}

#[test]
fn each_objective_scores_its_own_prizes_in_three_bands() {
    // The objective's dice; forts, town, baggage, legion commands, Magister; points; winner.
    let rows = [
        (1, [2, 1, 6, 0, 0], "2", Some("romans")),
        (1, [3, 0, 0, 0, 0], "3", None),
        (2, [3, 0, 0, 3, 0], "6", None),
        (2, [3, 1, 6, 4, 1], "8", Some("barbarians")),
        (3, [3, 1, 6, 0, 0], "1", Some("romans")),
        (4, [0, 1, 0, 2, 1], "6", None),
        (4, [3, 1, 6, 4, 1], "10", Some("barbarians")),
        (5, [3, 1, 5, 0, 0], "2.5", Some("romans")),
        (5, [0, 0, 6, 0, 0], "3", None),
        (6, [0, 0, 5, 3, 1], "6.5", Some("barbarians")),
        (6, [3, 1, 6, 4, 1], "8", Some("barbarians")),
    ];
    for row @ (die, [forts, town, baggage, legion, magister], points, winner) in rows {
        let mut game = Game::set_up(&scenario(), die, 1);
        game.battle().state.fallen[..forts].fill(true);
        game.battle().state.fallen[3] = town == 1;
        for name in
            ["C56", "C57", "R50", "R51", "B73", "B74"].into_iter().take(baggage).chain(["B7"])
        {
            game.send(name, name, Place::Exited);
        }
        for key in ["cohors1", "cohors2", "cohors3", "vexillatio"]
            .into_iter()
            .take(legion)
            .chain(["militia"])
        {
            game.command(key).broken = true;
        }
        if magister == 1 {
            game.send("V1", "V1", Place::Lost);
        }
        game.battle().stop();
        assert_eq!(game.0.rules.outcome(), None, "the objective is still sealed");
        game.0.reveal().unwrap();
        let outcome = game.0.rules.outcome().unwrap();
        assert!(
            outcome.text.contains(&format!("score {points} point")),
            "{row:?}: {}",
            outcome.text
        );
        assert_eq!(outcome.winner.as_deref(), winner, "{row:?}");
    }
}

#[test]
fn the_game_ends_after_24_bounds_each() {
    let mut game = Game::set_up(&scenario(), 1, 1);
    for _ in 0..48 {
        game.roll(&[]);
        game.orders(&["done"]);
    }
    assert_eq!(
        (game.0.rules.waiting(), game.0.rules.clock().unwrap().turn),
        (Waiting::Nothing, 24)
    );
}

#[test]
fn the_game_ends_when_a_side_has_no_unbroken_command() {
    for (army_break, broken, ends) in [(false, 2, false), (false, 3, true), (true, 2, true)] {
        let data = amended(&[("/options/army_break", json!(army_break))]);
        let mut game = Game::new(&data, 2).at_turn_five(Romans);
        game.battle().state.commands[..broken].iter_mut().for_each(|tribe| tribe.broken = true);
        game.orders(&["done"]);
        assert_eq!(game.0.rules.state.phase == Phase::Over, ends);
    }
}

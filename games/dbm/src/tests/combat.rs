//! Factors, grading, the outcome table, and what follows a combat.

use super::{EAST, Game, NORTH, SOUTH, WEST};
use crate::scenario::Fate::{Destroyed, Flees, Recoils, Stands};
use crate::scenario::Side::{Barbarians, Romans};
use crate::scenario::{Fate, Side};
use crate::state::{Place, Weather};

const OPEN: (i64, i64) = (3000, 4200);
const BRUSH: (i64, i64) = (2980, 3450);
const WOOD: (i64, i64) = (620, 3600);

fn duel(side: Side, barbarian: &str, roman: &str, (x, y): (i64, i64)) -> Game {
    Game::field(side, &[(barbarian, x, y, SOUTH), (roman, x, y, NORTH)])
}

/// Fights, and reads off the table what became of `name`.
fn fate(mut game: Game, dice: &[u32], name: &str) -> Fate {
    let (x, y, facing) = game.at(name);
    let depth = game.0.rules.kind(game.id(name)).depth;
    game.fight(dice);
    let back = if facing == NORTH { depth } else { -depth };
    match game.whereabouts(name) {
        Place::Lost => Destroyed,
        _ if game.at(name) == (x, y, facing) => Stands,
        _ if game.at(name) == (x, y + back, facing) => Recoils,
        _ if game.at(name).2 == (facing + 180) % 360 => Flees,
        place => panic!("{name} ends at {place:?}"),
    }
}

#[test]
fn every_row_of_the_outcome_table_in_close_combat() {
    let rows = [
        ("R2", "V11", OPEN, [1, 4], "R2", Destroyed), // Kn 5, LH 6
        ("R2", "X2", WOOD, [3, 3], "R2", Destroyed),  // Kn 4, Ax 5
        ("R2", "Y2", OPEN, [2, 3], "R2", Recoils),    // Kn 5, Bd 6
        ("R2", "Y2", OPEN, [1, 6], "R2", Destroyed),  // Kn 4, Bd 9
        ("C2", "X2", WOOD, [3, 3], "C2", Flees),      // Cv 4, Ax 5
        ("C2", "Y2", OPEN, [2, 3], "C2", Recoils),    // Cv 5, Bd 6
        ("C2", "Y2", OPEN, [1, 6], "C2", Destroyed),  // Cv 4, Bd 9
        ("B7", "V11", WOOD, [2, 3], "V11", Flees),    // Wb 4, LH 3
        ("B7", "V11", OPEN, [3, 2], "V11", Recoils),  // Wb 5, LH 4
        ("C2", "V11", OPEN, [6, 1], "V11", Destroyed), // Cv 9, LH 3
        ("C46", "V11", OPEN, [6, 1], "V11", Destroyed), // Bw 10, LH 3
        ("B7", "V11", WOOD, [6, 1], "V11", Destroyed), // Wb 8, LH 1
        ("B7", "V11", OPEN, [6, 1], "V11", Flees),    // Wb 8, LH 3
        ("B7", "Y2", OPEN, [6, 3], "Y2", Destroyed),  // Wb 9, Bd 8
        ("R2", "Y2", OPEN, [4, 3], "Y2", Destroyed),  // Kn 7, Bd 6
        ("R2", "Y2", BRUSH, [6, 3], "Y2", Recoils),   // Kn 7, Bd 6
        ("C2", "Y2", OPEN, [4, 3], "Y2", Recoils),    // Cv 7, Bd 6
        ("C2", "Y2", OPEN, [6, 1], "Y2", Destroyed),  // Cv 9, Bd 4
        ("R2", "P2", OPEN, [3, 3], "P2", Destroyed),  // Kn 6, Ax 5
        ("B7", "P2", OPEN, [4, 3], "P2", Recoils),    // Wb 7, Ax 6
        ("B7", "P2", OPEN, [6, 1], "P2", Destroyed),  // Wb 9, Ax 4
        ("B7", "V7", OPEN, [3, 3], "B7", Destroyed),  // Wb 5, Kn 6
        ("B7", "Y2", OPEN, [3, 3], "B7", Recoils),    // Wb 6, Bd 8
        ("B7", "Y2", OPEN, [1, 3], "B7", Destroyed),  // Wb 4, Bd 8: exactly half
        ("B7", "Y2", OPEN, [5, 3], "B7", Stands),     // 8 each
        ("C2", "X26", OPEN, [5, 3], "X26", Destroyed), // Cv 8, Bw 7
        ("B7", "X26", OPEN, [3, 3], "X26", Recoils),  // Wb 6, Bw 5
        ("B7", "X26", OPEN, [6, 1], "X26", Destroyed), // Wb 9, Bw 3
        ("C2", "X18", OPEN, [3, 3], "X18", Destroyed), // Cv 6, Ps 5
        ("B7", "X18", OPEN, [3, 3], "X18", Flees),    // Wb 6, Ps 5
        ("B7", "X18", BRUSH, [5, 3], "X18", Recoils), // Wb 6, Ps 5
        ("B63", "P2", OPEN, [1, 6], "B63", Destroyed), // Ps 3, Ax 9
        ("C2", "X18", OPEN, [6, 1], "X18", Destroyed), // Cv 9, Ps 3
        ("C2", "X18", BRUSH, [6, 1], "X18", Flees),   // Cv 7, Ps 3
        ("B7", "X18", OPEN, [6, 1], "X18", Flees),    // Wb 9, Ps 3
        ("C56", "P2", OPEN, [4, 3], "C56", Destroyed), // Bg 5, Ax 6
        ("C56", "P2", OPEN, [1, 3], "C56", Destroyed), // Bg 2, Ax 6
    ];
    for row @ (barbarian, roman, ground, dice, loser, expected) in rows {
        assert_eq!(
            fate(duel(Barbarians, barbarian, roman, ground), &dice, loser),
            expected,
            "{row:?}"
        );
    }
}

#[test]
fn every_row_of_the_outcome_table_under_bow_fire() {
    let rows = [
        ("B63", [4, 3], Recoils),   // Bw 6, Ps 5
        ("B63", [6, 1], Destroyed), // Bw 8, Ps 3
        ("C51", [6, 1], Flees),     // Bw 10, LH(S) 3 + 1
        ("C56", [3, 3], Flees),     // Bw 5, Bg 4
        ("B7", [6, 1], Destroyed),  // Bw 8, Wb 4
        ("R2", [3, 1], Destroyed),  // Bw 7, Kn(F) 4 - 1
        ("B7", [1, 6], Stands),     // nobody shoots back
    ];
    for row @ (target, dice, expected) in rows {
        let game = Game::field(Romans, &[("X26", 3000, 4350, NORTH), (target, 3000, 4200, SOUTH)]);
        assert_eq!(fate(game, &dice, target), expected, "{row:?}");
    }
}

#[test]
fn grading_adjusts_the_totals_once() {
    let rows = [
        (Barbarians, "C7", "P2", [3, 4], [7, 7]), // Wb(S) behind: +1
        (Barbarians, "C7", "P2", [4, 3], [7, 6]), // Wb(S) ahead: nothing
        (Barbarians, "B7", "M2", [3, 3], [6, 5]), // Ax(I) level: -1
        (Barbarians, "C2", "V15", [3, 3], [6, 4]), // LH(F) behind in the enemy's bound: -1
        (Romans, "C2", "V15", [3, 3], [5, 6]),    // but not in its own
        (Barbarians, "B63", "V9", [6, 3], [8, 7]), // Kn(X) is superior against most foot
        (Barbarians, "R2", "V9", [3, 3], [7, 6]), // and inferior against knights
    ];
    for row @ (side, barbarian, roman, dice, totals) in rows {
        let battle = duel(side, barbarian, roman, OPEN).0.rules;
        assert_eq!(battle.verdict(&battle.prospects(|_| true)[0], dice).totals, totals, "{row:?}");
    }
}

#[test]
fn rear_support() {
    let rows = [
        ("B7", "B8", 4170, "Y2", OPEN, [4, 5]),
        ("B7", "B8", 3420, "P2", BRUSH, [1, 3]),
        ("Y2", "Y12", 4230, "B7", OPEN, [6, 3]),
        ("Y2", "Y10", 4230, "B7", OPEN, [5, 3]),
        ("Y2", "Y12", 4230, "B63", OPEN, [5, 2]),
        ("Y2", "Y3", 4230, "R2", OPEN, [4, 3]),
        ("X2", "X18", 4240, "C2", OPEN, [3, 3]),
        ("X18", "X19", 4240, "B63", OPEN, [3, 2]),
    ];
    for row @ (front, rear, y, enemy, ground, factors) in rows {
        let roman = !front.starts_with('B');
        let mut game = if roman {
            duel(Romans, enemy, front, ground)
        } else {
            duel(Romans, front, enemy, ground)
        };
        game.place(&[(rear, ground.0, y, if roman { NORTH } else { SOUTH })]);
        assert_eq!(game.factors(front), factors, "{row:?}");
    }
}

#[test]
fn tactical_factors() {
    assert_eq!(duel(Barbarians, "C1", "Y2", OPEN).factors("C1"), [4, 3], "a general");
    assert_eq!(duel(Barbarians, "B7", "Y2", BRUSH).factors("B7"), [1, 3], "bad going");
    assert_eq!(duel(Barbarians, "B7", "Y2", (2270, 1520)).factors("B7"), [3, 6], "uphill");
    assert_eq!(duel(Barbarians, "B7", "Y2", (1200, 200)).factors("B7"), [3, 6], "the river bank");
    let mut game = duel(Barbarians, "B7", "Y2", OPEN);
    game.place(&[("B8", 3080, 4200, SOUTH)]);
    assert_eq!(game.factors("Y2"), [4, 3], "an overlap");
    game.place(&[("B9", 2960, 4240, EAST), ("B10", 3000, 4230, NORTH)]);
    assert_eq!(game.factors("Y2"), [2, 3], "a flank and the rear too");
    game.place(&[("Y3", 3080, 4200, NORTH)]);
    assert_eq!(game.factors("Y2"), [3, 3], "an element that is fighting overlaps nobody");
    game.command("cohors2").broken = true;
    assert_eq!(game.factors("Y2"), [1, 3], "demoralised");
}

#[test]
fn a_recoil_pushes_friends_and_warbands_follow_up() {
    let mut game = duel(Barbarians, "B7", "P2", OPEN);
    game.place(&[("B8", 3000, 4170, SOUTH), ("P3", 3000, 4250, NORTH)]);
    game.fight(&[3, 3]);
    assert_eq!([game.at("P2").1, game.at("P3").1], [4240, 4280]);
    assert_eq!([game.at("B7").1, game.at("B8").1], [4230, 4200]);
}

#[test]
fn a_blocked_or_flanked_recoil_kills() {
    for obstacle in [("P3", 3020, 4290, EAST), ("B9", 3040, 4240, WEST)] {
        let mut game = duel(Barbarians, "B7", "P2", OPEN);
        game.place(&[obstacle]);
        assert_eq!(fate(game, &[4, 3], "P2"), Destroyed, "{obstacle:?}");
    }
}

#[test]
fn flight_is_a_recoil_and_a_full_move() {
    let mut game = duel(Barbarians, "B7", "X18", OPEN);
    game.fight(&[3, 3]);
    assert_eq!(game.at("X18"), (3000, 4200 + 40 + 40 + 150, SOUTH));
    let mut game = duel(Barbarians, "B7", "X18", (3000, 4650));
    game.fight(&[3, 3]);
    assert!(game.is_lost("X18"), "it flees off the table");
}

#[test]
fn warbands_kill_the_rank_behind_and_the_report_says_so() {
    let mut game = duel(Barbarians, "B7", "Y2", OPEN);
    game.place(&[("Y3", 3000, 4230, NORTH)]);
    game.fight(&[6, 3]);
    assert!(game.is_lost("Y2") && game.is_lost("Y3"));
    let line = &game.0.lines[0];
    assert_eq!(
        line.text,
        "Burglarii warriors destroy Cohors II legionaries and the rank behind them, 9 to 8."
    );
    assert_eq!(
        line.detail.as_ref().unwrap(),
        "Close combat: B7 Wb(O) (die 6, factor +3) 9 against Y2 Bd(O) (die 3, factor +5) 8: Y2 is destroyed, with Y3 behind it."
    );
    let working = line.working.as_ref().unwrap();
    assert_eq!(working.odds, Some((6, 36)));
    assert_eq!((working.losses[1].expected, working.losses[1].actual), (333, 2000));
}

#[test]
fn bows_need_range_arc_and_a_clear_line() {
    let shoots = |x, y, screen: bool| {
        let mut game = Game::field(Romans, &[("X26", 3000, 4400, NORTH), ("B7", x, y, SOUTH)]);
        if screen {
            game.place(&[("X2", 3000, 4320, NORTH)]);
        }
        game.battle().has_fighting()
    };
    assert!(shoots(3000, 4200, false) && !shoots(3000, 4199, false));
    assert!(shoots(3150, 4300, false) && !shoots(3165, 4300, false));
    assert!(!shoots(3000, 4500, false) && !shoots(3000, 4200, true));
}

#[test]
fn bows_aid_each_other_and_exchange_in_one_roll() {
    let mut game = Game::field(
        Romans,
        &[("X26", 3000, 4350, NORTH), ("X27", 3080, 4350, NORTH), ("C46", 3000, 4200, SOUTH)],
    );
    game.battle().state.weather = Weather::Snow;
    game.fight(&[3, 3]);
    assert_eq!(
        game.0.lines[0].detail.as_ref().unwrap(),
        "Shooting: X26 Bw(O) (die 3, factor +2, snow -1) 4 at C46 Bw(I) (die 3, factor +2, snow -1, more shooters -1, grading -1) 2: C46 is doubled and is destroyed."
    );
}

#[test]
fn ballistae_shoot_all_round_over_friends_in_their_own_bound() {
    // The south wall of Primus is at y = 770.
    let position = |side, y| Game::field(side, &[("B7", 500, y, NORTH), ("P2", 500, 900, SOUTH)]);
    assert_eq!(fate(position(Romans, 1270), &[3, 3], "B7"), Recoils);
    assert!(!position(Romans, 1271).battle().has_fighting());
    assert!(!position(Barbarians, 1270).battle().has_fighting());
    let mut game = position(Romans, 1270);
    game.battle().state.weather = Weather::Snow;
    assert!(!game.battle().has_fighting(), "nobody shoots further than he sees");
    game.refuses("P14 sally", "Ballistae");
}

#[test]
fn ballistae_aim_by_standing_order() {
    let mut game = Game::field(Romans, &[("B7", 600, 900, NORTH), ("B1", 500, 1000, NORTH)]);
    game.orders(&["standing primus aim general"]);
    game.fight(&[1, 6]);
    assert_eq!(game.0.lines[1].units, ["P14", "B1"]);
}

#[test]
fn the_town_has_towers_and_cannot_be_ridden_at() {
    let mut game = Game::field(Barbarians, &[("B7", 1760, 2400, SOUTH), ("R2", 1920, 2400, SOUTH)]);
    game.refuses("R2 charge town", "Walls");
    game.orders(&["B7 charge town"]);
    assert_eq!(game.factors("B7"), [3, 3 + 2 + 1]);
}

#[test]
fn a_ballista_is_lost_with_its_wall_but_stands_under_fire() {
    let alone = |barbarian, y| {
        let mut game = Game::field(Barbarians, &[(barbarian, 600, y, SOUTH)]);
        game.send("P1", "P13", Place::Exited);
        game
    };
    let mut game = alone("B7", 520);
    game.fight(&[5, 3]); // Wb 8, Art 2 + 2 + 3
    assert!(game.is_lost("P14"));
    let mut game = alone("C46", 420);
    game.fight(&[6, 1]); // Bw 8, Art 4 + 2 + 1
    assert_eq!(game.whereabouts("P14"), Place::Inside(0));
}

#[test]
fn combats_are_fought_in_the_standing_order() {
    for (order, first) in [("best", "B8"), ("west", "B7"), ("east", "B9")] {
        let mut game = duel(Barbarians, "B7", "Y2", (2800, 4200));
        game.place(&[
            ("B8", 3000, 4200, SOUTH),
            ("P2", 3000, 4200, NORTH),
            ("B9", 3200, 4200, SOUTH),
            ("Y3", 3200, 4200, NORTH),
        ]);
        game.orders(&[&format!("standing chicanerii combats {order}")]);
        game.fight(&[3; 6]);
        assert_eq!(game.0.lines[1].units[0], first);
    }
}

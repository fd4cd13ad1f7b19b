//! Every throw of each dice table, against odds worked out in exact fractions.

use super::{Game, NORTH, SOUTH, scenario};
use crate::game::Story;
use crate::rules::dbm::Battle;
use crate::rules::dbm::state::{Place, Side, Weather};
use crate::rules::testing::loaded;

/// Each score of two dice as faces, with the number of throws that give it.
fn scores() -> impl Iterator<Item = ([u32; 2], u64)> + Clone {
    (2..=12u32).map(|score| ([score / 2, score - score / 2], 6 - u64::from(score.abs_diff(7))))
}

fn after_bound(battle: &Battle, side: Side, faces: &[u32]) -> Battle {
    let mut battle = battle.clone();
    let pips = vec![3; battle.book.seniors(side).count()];
    battle.begin_bound(side, &mut loaded(&[&pips, faces].concat(), 3), &mut Story::untold());
    battle
}

fn lost(battle: &Battle) -> usize {
    battle.state.elements.iter().filter(|element| element.place == Place::Lost).count()
}

#[test]
fn objectives() {
    let battle = Game::new(&scenario(), 2).0.rules;
    for (name, expected) in
        [("The Raid", 10), ("Hägaar's Revenge", 16), ("Der Völkerwanderung", 10)]
    {
        let chosen =
            scores().filter(|([a, b], _)| battle.objective((a + b).into()).unwrap().name == name);
        assert_eq!(chosen.map(|(_, ways)| ways).sum::<u64>(), expected);
    }
}

#[test]
fn one_ice_test_at_each_bonus() {
    for (across, expected) in [[6, 20, 10], [10, 20, 6], [15, 18, 3]].into_iter().enumerate() {
        let mut battle = Game::set_up(&scenario(), 1, 1).0.rules;
        (0..across).for_each(|tribe| battle.state.commands[tribe].active = true);
        let mut found = [0; 3];
        for (faces, ways) in scores() {
            let after = after_bound(&battle, Side::Barbarians, &faces);
            found[if after.command(across).active { 0 } else { 1 + lost(&after) }] += ways;
        }
        assert_eq!(found, expected);
    }
}

#[test]
fn tribes_across_after_the_first_turn() {
    let battle = Game::set_up(&scenario(), 1, 1).0.rules;
    let mut found = [0; 4];
    for (first, a) in scores() {
        for (second, b) in scores() {
            for (third, c) in scores() {
                let after =
                    after_bound(&battle, Side::Barbarians, &[first, second, third].concat());
                found[(0..3).filter(|&tribe| after.command(tribe).active).count()] += a * b * c;
            }
        }
    }
    let expected = [(125, 216), (589, 1944), (385, 3888), (25, 1296)];
    assert_eq!(found, expected.map(|(part, whole)| 36 * 36 * 36 * part / whole));
}

/// A game in which only `sender` has a message for Cohors I.
fn sending(sender: &str) -> Battle {
    let mut game = Game::asleep(Side::Romans);
    game.command(sender).active = true;
    game.battle().state.alerted = true;
    let first = game.key("cohors1");
    let standing = &mut game.command("vexillatio").standing;
    (standing.summon, standing.no_messengers) = (vec![first], sender != "vexillatio");
    *game.0.rules
}

/// In how many of the 36^`bounds` ways the cohort is active by then.
fn arrivals(battle: &Battle, bounds: u32) -> u64 {
    match bounds {
        _ if battle.command(battle.named("cohors1").unwrap()).active => 36u64.pow(bounds),
        0 => 0,
        _ => scores()
            .map(|(faces, ways)| {
                ways * arrivals(&after_bound(battle, Side::Romans, &faces), bounds - 1)
            })
            .sum(),
    }
}

#[test]
fn messengers() {
    let senders = [
        ("primus", [1, 14, 6, 14, 1], [(1, 6), (5, 8), (709, 864)]),
        ("vexillatio", [1, 5, 20, 9, 1], [(5, 9), (97, 108), (629, 648)]),
    ];
    for (sender, table, arrived) in senders {
        let (battle, mut found) = (sending(sender), [0; 5]);
        for (faces, ways) in scores() {
            let after = after_bound(&battle, Side::Romans, &faces);
            let messenger = &after.command(after.named(sender).unwrap()).messenger;
            let fates = [
                messenger.astray,
                false,
                arrivals(&after, 0) == 1,
                messenger.due.is_some(),
                messenger.killed,
            ];
            found[fates.iter().position(|&fate| fate).unwrap_or(1)] += ways;
        }
        assert_eq!(found, table, "{sender}");
        for (bounds, (part, whole)) in (1..).zip(arrived) {
            assert_eq!(
                arrivals(&battle, bounds) * whole,
                36u64.pow(bounds) * part,
                "{sender} by bound {bounds}"
            );
        }
    }
}

#[test]
fn snow_starts_and_stops() {
    let mut battle = Game::asleep(Side::Romans).0.rules;
    for (dice, part, whole) in [(1, 1, 3), (2, 1, 6), (3, 5, 54), (4, 35, 648), (7, 211, 17496)] {
        for before in [Weather::Clear, Weather::Snow] {
            let changes = (0..6i64.pow(dice)).filter(|throw| {
                let faces: Vec<i64> = (0..dice).map(|die| throw / 6i64.pow(die) % 6 + 1).collect();
                battle.state.weather = before;
                battle.change_weather(&faces, &mut Story::untold());
                battle.state.weather != before
            });
            assert_eq!(changes.count() as i64 * whole, 6i64.pow(dice) * part, "{dice} dice");
        }
    }
}

#[test]
fn opposed_rolls() {
    let rows = [
        (Side::Barbarians, "B7", false, "P2", [2, 13, 6, 13, 2]), // 3 v 3
        (Side::Barbarians, "R2", false, "V11", [9, 17, 4, 6, 0]), // 4 v 2
        (Side::Barbarians, "B7", true, "P2", [4, 17, 5, 10, 0]),  // 4 v 3
        (Side::Romans, "B7", false, "Y2", [6, 20, 4, 6, 0]),      // 5 v 3
        (Side::Romans, "B7", true, "Y2", [2, 19, 5, 10, 0]),      // 5 v 4
    ];
    for (side, barbarian, supported, roman, expected) in rows {
        let mut game =
            Game::field(side, &[(barbarian, 3000, 4200, SOUTH), (roman, 3000, 4200, NORTH)]);
        if supported {
            game.place(&[("B8", 3000, 4170, SOUTH)]);
        }
        let (battle, mut found) = (&game.0.rules, [0; 5]);
        let contest = &battle.prospects(|_| true)[0];
        for verdict in (0..36).map(|throw| battle.verdict(contest, [throw / 6 + 1, throw % 6 + 1]))
        {
            let margin = 1 + usize::from(verdict.doubled);
            found[verdict
                .loser
                .map_or(2, |loser| if loser == 1 { 2 - margin } else { 2 + margin })] += 1;
        }
        assert_eq!(found, expected, "{barbarian} v {roman}");
    }
}

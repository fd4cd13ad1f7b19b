//! Every throw of each dice table, against odds worked out in exact fractions.

use pbem_ruleset::Story;
use pbem_testing::loaded;

use super::{Game, NORTH, SOUTH, scenario};
use crate::scenario::Side;
use crate::state::{Battle, Place, Weather};

/// Each score of two dice as faces, with the number of throws that give it.
fn scores() -> impl Iterator<Item = ([u32; 2], u64)> + Clone {
    (2..=12u32).map(|score| ([score / 2, score - score / 2], 6 - u64::from(score.abs_diff(7))))
}

fn after_bound(battle: &Battle, side: Side, faces: &[u32]) -> Battle {
    let mut battle = battle.clone();
    let pips = vec![3; battle.scenario.seniors(side).count()];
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
        let (mut battle, mut found) = (sending(sender), [0; 5]);
        // Once he is outside the camp, a fort's call has to be passed on.
        battle.state.commands[battle.scenario.magister].standing.sleeps_on = true;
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
        let [astray, struggling, now, late, killed] = found;
        let (by_six, delay, paid) =
            if sender == "primus" { (0.98077, (31, 20), 20) } else { (0.99944, (17, 29), 29) };
        assert_eq!((2 * astray + struggling + late + killed) * delay.1, (now + late) * delay.0);
        // One in `paid` is the mean price; one in `paid + 1` never arrives if it is not paid.
        assert_eq!(killed * paid, now + late);
        let (_, sixth) = (1..6).fold((0.0, now as f64 / 36.0), |(before, last), _| {
            (
                last,
                ((now + late) as f64
                    + (struggling + killed) as f64 * last
                    + astray as f64 * before)
                    / 36.0,
            )
        });
        assert!((sixth - by_six).abs() < 6e-6, "{sender}: {sixth}");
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

/// From `across` tribes over: the chance of each number being over a turn later, and the mean drowned.
fn one_turn_on_the_ice(across: usize) -> ([f64; 4], f64) {
    let mut battle = Game::set_up(&scenario(), 1, 1).0.rules;
    (0..across).for_each(|tribe| battle.state.commands[tribe].active = true);
    let throws = (across..3).fold(vec![(vec![], 1.0)], |throws: Vec<(Vec<u32>, f64)>, _| {
        let more = throws.iter().flat_map(|(faces, chance)| {
            scores()
                .map(move |(next, ways)| ([faces, &next[..]].concat(), chance * ways as f64 / 36.0))
        });
        more.collect()
    });
    let (mut over, mut drowned) = ([0.0; 4], 0.0);
    for (faces, chance) in throws {
        let after = after_bound(&battle, Side::Barbarians, &faces);
        over[(0..3).filter(|&tribe| after.command(tribe).active).count()] += chance;
        drowned += chance * lost(&after) as f64;
    }
    (over, drowned)
}

#[test]
fn the_ice_over_many_turns() {
    let steps = [0, 1, 2, 3].map(one_turn_on_the_ice);
    let by_turn = [
        (1, 0.42130, 0.01929),
        (2, 0.66510, 0.10678),
        (3, 0.80619, 0.24555),
        (4, 0.88784, 0.40003),
        (6, 0.96244, 0.66655),
        (8, 0.98742, 0.83503),
        (12, 0.99859, 0.96714),
        (24, 1.0, 0.99987),
    ];
    let (mut over, mut turns, mut drowned) = ([1.0, 0.0, 0.0, 0.0], 0.0, 0.0);
    for turn in 1..200 {
        turns += 1.0 - over[3];
        drowned += (0..4).map(|from| over[from] * steps[from].1).sum::<f64>();
        over =
            [0, 1, 2, 3].map(|to| (0..4).map(|from| over[from] * steps[from].0[to]).sum::<f64>());
        if let Some((_, any, all)) = by_turn.iter().find(|row| row.0 == turn) {
            assert!(
                (1.0 - over[0] - any).abs() < 6e-6 && (over[3] - all).abs() < 6e-6,
                "turn {turn}: {over:?}"
            );
        }
    }
    assert!(
        (turns - 2616.0 / 455.0).abs() < 1e-6 && (drowned - 37.0 / 15.0).abs() < 1e-6,
        "{turns} {drowned}"
    );
}

#[test]
fn snow_over_many_turns() {
    let mut battle = Game::asleep(Side::Romans).0.rules;
    let mut stays_clear = |dice: u32| {
        let clear = (0..6i64.pow(dice)).filter(|throw| {
            let faces: Vec<i64> = (0..dice).map(|die| throw / 6i64.pow(die) % 6 + 1).collect();
            battle.state.weather = Weather::Clear;
            battle.change_weather(&faces, &mut Story::untold());
            battle.state.weather == Weather::Clear
        });
        clear.count() as f64 / 6f64.powi(dice as i32)
    };
    let turn = stays_clear(3) * stays_clear(4);
    for (turns, snow) in [(1, 4955.0 / 34992.0), (3, 0.3675), (12, 0.8400), (24, 0.9744)] {
        assert!((1.0 - turn.powi(turns) - snow).abs() < 6e-5, "within {turns}");
    }
}

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::matching::cheapest;
use super::*;

fn roll(seed: impl Hash, sides: u32) -> u32 {
    (BuildHasherDefault::<DefaultHasher>::default().hash_one(seed) % u64::from(sides)) as u32
}

fn field(system: System, players: usize) -> Field {
    Field { system, players: vec![Player::default(); players], ..Field::default() }
}

/// Player 0 has the best rating.
fn seeded(system: System, players: usize) -> Field {
    let rated = |it| Player { rating: Some(2000 - it as i32), has_withdrawn: false };
    Field { players: (0..players).map(rated).collect(), ..field(system, 0) }
}

fn game(players: [usize; 2], to_first: u32) -> Game {
    Game { players, halves: Some([to_first, 2 - to_first]), is_unplayed: false }
}

fn forfeit(players: [usize; 2]) -> Game {
    Game { is_unplayed: true, ..game(players, 2) }
}

fn round(games: &[Game], byes: &[usize]) -> Round {
    Round { games: games.to_vec(), byes: byes.to_vec() }
}

fn next(field: &Field) -> Pairings {
    let mut lots = Vec::from_iter(0..field.players.len());
    lots.sort_by_key(|it| roll((it, field.rounds.len()), 1000));
    field.pair(&lots, Pairings::default()).unwrap()
}

/// The pairs, whoever has which side.
fn pairs(pairings: &Pairings) -> Vec<[usize; 2]> {
    let sorted = pairings.pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]);
    BTreeSet::from_iter(sorted).into_iter().collect()
}

/// Plays it out with seeded results. `between` may change it before each round.
fn play(mut field: Field, mut between: impl FnMut(&mut Field)) -> Field {
    loop {
        between(&mut field);
        let (Pairings { pairs, byes }, number) = (next(&field), field.rounds.len());
        assert_eq!(field.is_over(), pairs.is_empty());
        if pairs.is_empty() {
            return field;
        }
        let played = |pair| game(pair, [0, 0, 1, 2, 2][roll((number, pair), 5) as usize]);
        field.rounds.push(Round { games: pairs.into_iter().map(played).collect(), byes });
    }
}

fn games_and_distinct_pairs(field: &Field) -> [usize; 2] {
    let distinct = BTreeSet::from_iter(field.games().map(|it| BTreeSet::from(it.players)));
    [field.games().count(), distinct.len()]
}

fn places(field: &Field) -> Vec<usize> {
    field.standings().iter().map(|it| it.place).collect()
}

fn least_by_brute_force(past: &Past, players: &[Option<usize>]) -> Option<i32> {
    let [Some(first), rest @ ..] = players else { return players.is_empty().then_some(0) };
    let with = |at: usize| {
        Some(
            past.swiss_cost(*first, rest[at], &past.had_bye)?
                + least_by_brute_force(past, &[&rest[..at], &rest[at + 1..]].concat())?,
        )
    };
    (0..rest.len()).filter_map(with).min()
}

#[test]
fn a_swiss_round_is_as_good_as_brute_force_finds() {
    let mut unpairable = 0;
    for seed in 0..400 {
        let players: Vec<usize> = (0..2 + seed % 9).collect();
        let pairs = players
            .iter()
            .flat_map(|&a| (0..a).map(move |b| [a, b]))
            .filter(|pair| roll((seed, pair), 5) < 2);
        let past = Past {
            halves: players.iter().map(|it| roll((seed, it, "points"), 7)).collect(),
            balance: players.iter().map(|it| roll((seed, it, "side"), 5) as i32 - 2).collect(),
            met: pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect(),
            had_bye: players.iter().copied().filter(|it| roll((seed, it, "bye"), 3) == 0).collect(),
            had_free_point: BTreeSet::new(),
        };
        let cost = |player, other| past.swiss_cost(player, other, &past.had_bye);
        let found = cheapest(&players, cost);
        let cost = (2 * found.len() >= players.len())
            .then(|| found.iter().map(|&(a, b)| cost(a, b).unwrap()).sum());
        let everyone: Vec<_> =
            (0..players.len().next_multiple_of(2)).map(|at| players.get(at).copied()).collect();
        assert_eq!(cost, least_by_brute_force(&past, &everyone), "seed {seed}");
        unpairable += usize::from(cost.is_none());
    }
    assert!((1..200).contains(&unpairable));
}

#[test]
fn a_swiss_has_no_rematch_or_second_bye_and_balances_the_sides() {
    for (players, rounds) in [(7, 3), (12, 4), (45, 6)] {
        for start in [field, seeded] {
            let swiss = play(start(System::Swiss, players), |_| {});
            assert_eq!(games_and_distinct_pairs(&swiss), [players / 2 * rounds; 2]);
            assert_eq!(swiss.past().had_bye.len(), players % 2 * rounds);
            assert!(swiss.past().balance.iter().all(|it| it.abs() <= 2));
        }
    }
}

#[test]
fn in_a_seeded_swiss_the_upper_half_meets_the_lower_and_the_last_has_the_bye() {
    let first = next(&seeded(System::Swiss, 9));
    assert_eq!((pairs(&first), first.byes), (vec![[0, 4], [1, 5], [2, 6], [3, 7]], vec![8]));
    let large = next(&seeded(System::Swiss, 100));
    assert_eq!(pairs(&large), Vec::from_iter((0..50).map(|it| [it, it + 50])));
}

#[test]
fn the_winner_of_a_forfeit_is_the_last_to_get_a_bye() {
    // 1 and 3 have lost and left. Of the three with a point, only 2 has played for it.
    let mut swiss = field(System::Swiss, 5);
    swiss.rounds.push(round(&[forfeit([0, 1]), game([2, 3], 2)], &[4]));
    [1, 3].into_iter().for_each(|it| swiss.players[it].has_withdrawn = true);
    for lots in [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [2, 4, 0, 1, 3]] {
        assert_eq!(swiss.pair(&lots, Pairings::default()).unwrap().byes, [2]);
    }
    swiss.rounds[0].games[1].is_unplayed = true;
    assert_eq!(next(&swiss).byes.len(), 1, "where all have had a free point, one gets another");
}

#[test]
fn in_a_round_robin_everyone_meets_once_even_with_a_late_entry() {
    for players in 2..=9 {
        let league = play(field(System::RoundRobin, players), |_| {});
        assert_eq!(games_and_distinct_pairs(&league), [players * (players - 1) / 2; 2]);
        assert_eq!(league.rounds.len(), players.next_multiple_of(2) - 1);
    }
    let late = |it: &mut Field| it.players.extend((it.rounds.len() == 2).then(Player::default));
    assert_eq!(games_and_distinct_pairs(&play(field(System::RoundRobin, 5), late)), [15, 15]);
    assert_eq!(next(&field(System::RoundRobin, 0)), Pairings::default());
}

#[test]
fn everyone_but_the_winner_loses_all_his_lives() {
    for (system, lives) in [(System::Knockout, 1), (System::DoubleElimination, 2)] {
        for players in 2..=20 {
            let played = play(seeded(system, players), |_| {});
            let lost = |player| {
                played
                    .games()
                    .flat_map(Game::results)
                    .filter(|it| (it.0, it.2) == (player, 0))
                    .count()
            };
            let left = Vec::from_iter((0..players).filter(|&player| lost(player) != lives));
            assert!(matches!(left[..], [winner] if lost(winner) < lives), "{system:?} {players}");
            assert_eq!(places(&played).iter().filter(|it| **it <= 2).count(), 2);
            assert_eq!((places(&played)[left[0]], played.winners()), (1, Some(left)));
            assert!(lives == 2 || played.rounds[1..].iter().all(|round| round.byes.is_empty()));
        }
    }
}

#[test]
fn a_knockout_gives_its_best_seeds_the_byes_and_the_worst_opponents() {
    let first = next(&seeded(System::Knockout, 6));
    assert_eq!((pairs(&first), first.byes), (vec![[2, 5], [3, 4]], vec![0, 1]));
}

#[test]
fn a_knockout_is_won_in_its_final_however_many_draws_the_loser_had() {
    let mut cup = field(System::Knockout, 4);
    cup.rounds = vec![
        round(&[game([0, 1], 1), game([2, 3], 2)], &[]),
        round(&[game([1, 0], 1)], &[]),
        round(&[game([0, 1], 2)], &[]),
        round(&[game([0, 2], 0)], &[]),
    ];
    assert_eq!((places(&cup), cup.winners()), (vec![2, 3, 1, 3], Some(vec![2])));
    // The first release ranked by points, and its tournaments keep to that.
    cup.has_first_rules = true;
    assert_eq!((places(&cup)[0], cup.winners()), (1, Some(vec![2])));
}

#[test]
fn a_knockout_of_the_first_release_keeps_its_one_bye_a_round() {
    let cup = Field { has_first_rules: true, ..field(System::Knockout, 5) };
    let first = cup.pair(&[3, 1, 4, 0, 2], Pairings::default()).unwrap();
    assert_eq!(first, Pairings { pairs: vec![[1, 4], [0, 2]], byes: vec![3] });
}

#[test]
fn the_final_of_a_double_elimination_is_played_again_if_the_unbeaten_player_loses() {
    let mut cup = seeded(System::DoubleElimination, 4);
    for expected in [&[[0, 3], [1, 2]][..], &[[0, 1], [2, 3]], &[[1, 2]], &[[0, 1]]] {
        assert_eq!(pairs(&next(&cup)), expected);
        cup.rounds
            .push(Round { games: expected.iter().map(|it| game(*it, 2)).collect(), byes: vec![] });
    }
    assert_eq!((places(&cup), cup.winners()), (vec![1, 2, 3, 4], Some(vec![0])));
    cup.rounds[3] = round(&[game([0, 1], 0)], &[]);
    assert_eq!((pairs(&next(&cup)), cup.winners()), (vec![[0, 1]], None));
}

/// Figures from the sixteen-player Swiss in the 2024 tie-break exercises of FIDE's Technical
/// Commission: the games of four players, everyone's points, and those four's Buchholz.
#[test]
fn tie_breaks_agree_with_a_published_cross_table() {
    let halves = [0, 7, 8, 7, 7, 5, 6, 3, 5, 3, 2, 5, 4, 3, 4, 4, 7];
    let games = [
        (1, [(9, 2), (13, 1), (2, 1), (15, 2), (4, 1)]),
        (2, [(10, 2), (7, 2), (1, 1), (16, 2), (3, 1)]),
        (3, [(11, 1), (6, 2), (8, 2), (4, 1), (2, 1)]),
        (5, [(13, 0), (15, 0), (11, 2), (7, 1), (10, 2)]),
    ];
    let all = games.iter().flat_map(|(one, games)| games.map(|(it, won)| game([*one, it], won)));
    let games = all.filter(|it| it.players[0] < it.players[1]).collect();
    let swiss = Field { rounds: vec![Round { games, byes: vec![] }], ..field(System::Swiss, 17) };
    let breaks = swiss.tie_breaks(&halves);
    assert_eq!([1, 2, 3, 5].map(|it| f64::from(breaks[it][1]) / 2.0), [12.5, 13.0, 15.5, 8.5]);
    // By hand: 1 + 1.5 + 3.5 for the wins, and half of 3.5 + 3.5 for the draws.
    assert_eq!(f64::from(breaks[2][2]) / 4.0, 9.5);
}

/// Worked by hand. The points are 3, 2, 1, 2 and 0. Player 4 has withdrawn, so for his opponents he
/// has drawn the last two rounds, and has 1. A dummy for a bye has at most 1.5.
#[test]
fn unplayed_games_count_as_fide_has_them() {
    let mut swiss = field(System::Swiss, 5);
    swiss.rounds = vec![
        round(&[game([0, 1], 2), forfeit([2, 4])], &[3]),
        round(&[game([0, 3], 2), game([1, 2], 2)], &[]),
        round(&[forfeit([0, 2])], &[1, 3]),
    ];
    let breaks = |field: &Field| {
        Vec::from_iter(field.standings().iter().map(|it| (it.buchholz, it.sonneborn_berger)))
    };
    let expected = [
        (2.0 + 2.0 + 1.0, 2.0 + 2.0 + 1.0),
        (3.0 + 1.0 + 1.5, 1.0 + 1.5),
        (1.0 + 2.0 + 1.0, 1.0),
        (1.5 + 3.0 + 1.5, 1.5 + 1.5),
        (0.0, 0.0),
    ];
    assert_eq!(breaks(&swiss), expected);
    swiss.has_first_rules = true;
    assert_eq!(breaks(&swiss), [(5.0, 5.0), (4.0, 1.0), (5.0, 0.0), (3.0, 0.0), (1.0, 0.0)]);
}

#[test]
fn head_to_head_parts_only_those_who_are_level_on_the_rest() {
    // 0 and 1 have two points, a Buchholz of 5 and an S-B of 2. 0 beat 1.
    let games = [([0, 1], 2), ([0, 2], 0), ([1, 3], 2), ([1, 4], 0)];
    let mut league = field(System::RoundRobin, 5);
    league.rounds.push(round(&games.map(|(players, won)| game(players, won)), &[]));
    assert_eq!(league.tie_breaks(&[4, 4, 6, 4, 2])[..2], [[4, 10, 8, 2], [4, 10, 8, 0]]);
}

#[test]
#[ignore = "a benchmark"]
fn five_hundred_players_are_paired() {
    let mut since = std::time::Instant::now();
    play(field(System::Swiss, 500), |it| {
        let took = std::mem::replace(&mut since, std::time::Instant::now()).elapsed();
        println!("round {}: {took:.2?}", it.rounds.len());
    });
}

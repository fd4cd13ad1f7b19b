use std::collections::BTreeSet;

use pbem_core::{Hex, Key};

use super::pairing::{Field, Pairings, cheapest};
use super::record::hash;
use super::standings::{Meeting, tie_breaks};
use super::*;
use crate::records::cards::NamedCard;

fn meeting(round: usize, players: [usize; 2], to_first: u32) -> Meeting {
    Meeting {
        round,
        game: Hex([0; 32]),
        players,
        halves: Some([to_first, 2 - to_first]),
        unchecked: None,
        is_unplayed: false,
    }
}

fn roll(seed: impl std::fmt::Debug, sides: u32) -> u32 {
    u32::from(hash(&format!("{seed:?}")).0[0]) % sides
}

fn tournament(system: System, players: usize) -> Tournament {
    let key = |seed: usize| Key::from_seed(hash(&seed.to_string()));
    let terms = Terms {
        title: String::new(),
        system,
        rounds: None,
        days: None,
        both_sides: false,
        scenario: "open".into(),
        as_printed: vec![],
        assistant: None,
    };
    let mut tournament = Tournament::open(terms, &key(9999), 0).unwrap();
    tournament.entrants = (0..players)
        .map(|it| record::Entrant {
            name: format!("p{it}"),
            card: key(it).card(),
            has_withdrawn: false,
        })
        .collect();
    tournament
}

/// Plays it out with seeded results, and gives its games. `between` may change it before each round.
fn play(tournament: &mut Tournament, mut between: impl FnMut(&mut Tournament)) -> Vec<Meeting> {
    let mut meetings = Vec::new();
    loop {
        between(tournament);
        let Pairings { pairs, byes } = tournament.pair(&meetings, Pairings::default()).unwrap();
        if pairs.is_empty() {
            return meetings;
        }
        let round = tournament.rounds.len() + 1;
        meetings.extend(
            pairs.iter().map(|&pair| {
                meeting(round, pair, [0, 0, 1, 2, 2][roll((round, pair), 5) as usize])
            }),
        );
        tournament.rounds.push(Round {
            byes: byes.iter().map(|it| format!("p{it}")).collect(),
            ..Round::default()
        });
    }
}

fn distinct_pairs(meetings: &[Meeting]) -> usize {
    meetings.iter().map(|it| BTreeSet::from(it.players)).collect::<BTreeSet<_>>().len()
}

fn least_by_brute_force(field: &Field, players: &[Option<usize>]) -> Option<i32> {
    let [Some(first), rest @ ..] = players else { return players.is_empty().then_some(0) };
    let with = |at: usize| {
        Some(
            field.swiss_cost(*first, rest[at])?
                + least_by_brute_force(field, &[&rest[..at], &rest[at + 1..]].concat())?,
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
        let field = Field {
            halves: players.iter().map(|it| roll((seed, it, "points"), 7)).collect(),
            balance: players.iter().map(|it| roll((seed, it, "side"), 5) as i32 - 2).collect(),
            met: pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect(),
            had_bye: players.iter().copied().filter(|it| roll((seed, it, "bye"), 3) == 0).collect(),
        };
        let found = cheapest(&players, |player, other| field.swiss_cost(player, other));
        let cost = (2 * found.len() >= players.len())
            .then(|| found.iter().map(|&(a, b)| field.swiss_cost(a, b).unwrap()).sum());
        let everyone: Vec<_> =
            (0..players.len().next_multiple_of(2)).map(|at| players.get(at).copied()).collect();
        assert_eq!(cost, least_by_brute_force(&field, &everyone), "seed {seed}");
        unpairable += usize::from(cost.is_none());
    }
    assert!((1..200).contains(&unpairable));
}

#[test]
fn a_swiss_has_no_rematch_or_second_bye_and_balances_the_sides() {
    for (players, rounds) in [(7, 3), (12, 4), (45, 6)] {
        let mut swiss = tournament(System::Swiss, players);
        let meetings = play(&mut swiss, |_| {});
        assert_eq!(
            (meetings.len(), distinct_pairs(&meetings)),
            (players / 2 * rounds, players / 2 * rounds)
        );
        assert_eq!(
            swiss.rounds.iter().flat_map(|it| &it.byes).collect::<BTreeSet<_>>().len(),
            players % 2 * rounds
        );
        for player in 0..players {
            let [first, second] =
                [0, 1].map(|side| meetings.iter().filter(|it| it.players[side] == player).count());
            assert!(first.abs_diff(second) <= 2);
        }
    }
}

#[test]
fn in_a_round_robin_everyone_meets_once_even_with_a_late_entry() {
    for players in 2..=9 {
        let mut league = tournament(System::RoundRobin, players);
        let meetings = play(&mut league, |_| {});
        assert_eq!([meetings.len(), distinct_pairs(&meetings)], [players * (players - 1) / 2; 2]);
        assert_eq!(league.rounds.len(), players.next_multiple_of(2) - 1);
    }
    let mut league = tournament(System::RoundRobin, 6);
    let mut late = league.entrants.pop();
    let meetings =
        play(&mut league, |it| it.entrants.extend(late.take_if(|_| it.rounds.len() == 2)));
    assert_eq!([meetings.len(), distinct_pairs(&meetings)], [15, 15]);
}

#[test]
fn a_knockout_leaves_one_player_unbeaten_and_replays_its_draws() {
    for players in [2, 5, 12] {
        let meetings = play(&mut tournament(System::Knockout, players), |_| {});
        let losers: Vec<_> = meetings
            .iter()
            .filter_map(|it| Some(it.players[it.halves?.iter().position(|it| *it == 0)?]))
            .collect();
        assert_eq!(
            [losers.len(), BTreeSet::from_iter(&losers).len(), distinct_pairs(&meetings)],
            [players - 1; 3]
        );
    }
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
    let all = games
        .iter()
        .flat_map(|(player, games)| games.map(|(other, won)| meeting(0, [*player, other], won)));
    let breaks =
        tie_breaks(&halves, &all.filter(|it| it.players[0] < it.players[1]).collect::<Vec<_>>());
    assert_eq!(
        [1, 2, 3, 5].map(|player| f64::from(breaks[player][1]) / 2.0),
        [12.5, 13.0, 15.5, 8.5]
    );
    // By hand: 1 + 1.5 + 3.5 for the wins, and half of 3.5 + 3.5 for the draws.
    assert_eq!(f64::from(breaks[2][2]) / 4.0, 9.5);
}

#[test]
fn head_to_head_parts_only_those_who_are_level_on_the_rest() {
    // 0 and 1 have two points, a Buchholz of 5 and an S-B of 2. 0 beat 1.
    let games = [([0, 1], 2), ([0, 2], 0), ([1, 3], 2), ([1, 4], 0)];
    let breaks =
        tie_breaks(&[4, 4, 6, 4, 2], &games.map(|(players, won)| meeting(0, players, won)));
    assert_eq!([breaks[0], breaks[1]], [[4, 10, 8, 2], [4, 10, 8, 0]]);
}

#[test]
fn a_record_with_a_line_changed_dropped_or_signed_by_another_is_refused() {
    let [director, other] = [1, 2].map(|seed| Key::from_seed(Hex([seed; 32])));
    let opened = || Tournament::open(tournament(System::Swiss, 0).terms, &director, 0).unwrap();
    let enter = || Decision::Enter(NamedCard::new("ann", other.card()));
    let text = opened()
        .decide(enter(), &director, 1)
        .unwrap()
        .decide(Decision::Withdraw("ann".into()), &director, 2)
        .unwrap()
        .text;
    assert!(Tournament::read(&text.replace('\n', "\r\n")).unwrap().entrants[0].has_withdrawn);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for edited in [text.replace("ann", "bob"), [lines[0], lines[2]].concat(), lines[1..].concat()] {
        assert!(
            Tournament::read(&edited)
                .err()
                .unwrap()
                .reason
                .contains("not what the director signed")
        );
    }
    assert!(opened().decide(enter(), &other, 1).is_err());
}

#[test]
fn addresses_are_found_by_name_in_any_column() {
    let text = "Club list\nMail;Surname;First name\nann@example.org;;Ann\n\nB@example.org;Müller;Ben\nCy <cy@example.org>\nx@example.org;Nobody\n";
    let (found, unknown) = addresses::read(text, &["ann", "ben-muller", "cy"]).unwrap();
    assert_eq!(
        found.values().map(|it| it.as_str()).collect::<Vec<_>>(),
        ["ann@example.org", "B@example.org", "cy@example.org"]
    );
    assert_eq!(unknown, ["Line 7 has an address, and nobody who is on the roster."]);
    assert!(addresses::read("ann,a@example.org\nann,b@example.org", &["ann"]).is_err());
}

#[test]
#[ignore = "a benchmark"]
fn five_hundred_players_are_paired() {
    let mut since = std::time::Instant::now();
    play(&mut tournament(System::Swiss, 500), |it| {
        println!(
            "round {}: {:.2?}",
            it.rounds.len(),
            std::mem::replace(&mut since, std::time::Instant::now()).elapsed()
        );
    });
}

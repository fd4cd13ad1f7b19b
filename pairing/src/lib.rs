//! Who meets whom in a tournament, by its system or by a director's list, and who is ahead.
//! It knows nothing of keys or logs.
//!
//! A player is his place in [`Field::players`], and points are counted in halves. A stranger works
//! every round out again, so what a released version gives must never change.

mod elimination;
pub mod lists;
mod matching;
mod round_robin;
mod standings;
mod swiss;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use standings::Standing;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum System {
    #[default]
    Swiss,
    RoundRobin,
    Knockout,
    DoubleElimination,
}

impl System {
    /// How many losses put a player out, if any do.
    pub fn lives(self) -> Option<usize> {
        match self {
            Self::Swiss | Self::RoundRobin => None,
            Self::Knockout => Some(1),
            Self::DoubleElimination => Some(2),
        }
    }
}

/// A tournament so far.
#[derive(Default)]
pub struct Field {
    pub system: System,
    /// Whether it was begun by the first release, and so keeps that one's pairing and tie-breaks.
    pub has_first_rules: bool,
    /// Left out, it is enough to find one winner.
    pub swiss_rounds: Option<usize>,
    /// Whether each pairing is two games, with the sides swapped.
    pub both_sides: bool,
    /// Whether the players settle the sides themselves, so that there are none to balance.
    pub has_bids: bool,
    pub players: Vec<Player>,
    pub rounds: Vec<Round>,
}

#[derive(Clone, Copy, Default)]
pub struct Player {
    pub rating: Option<i32>,
    pub has_withdrawn: bool,
}

#[derive(Default)]
pub struct Round {
    pub games: Vec<Game>,
    pub byes: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Game {
    pub players: [usize; 2],
    /// `None` until it has a result.
    pub halves: Option<[u32; 2]>,
    /// Whether it was decided before both had made a move.
    pub is_unplayed: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Pairings {
    /// The first of each takes the scenario's first side.
    pub pairs: Vec<[usize; 2]>,
    pub byes: Vec<usize>,
}

/// Each player with his opponent, or with none for a bye.
type Matches = Vec<(usize, Option<usize>)>;

/// What the rounds so far say about the next.
struct Past {
    halves: Vec<u32>,
    /// How many more times each has had the first side than the second.
    balance: Vec<i32>,
    met: BTreeSet<[usize; 2]>,
    had_bye: BTreeSet<usize>,
    /// Those, and whoever has won a game that was not played.
    had_free_point: BTreeSet<usize>,
}

impl Field {
    /// The next round, which has no pairs once the tournament is over. `lots` has every player, in
    /// the order drawn, and `chosen` is what the director has settled himself. `None` if a Swiss
    /// round would need a rematch or a second bye.
    pub fn pair(&self, lots: &[usize], chosen: Pairings) -> Option<Pairings> {
        let past = self.past();
        let taken = BTreeSet::from_iter(chosen.pairs.iter().flatten().chain(&chosen.byes).copied());
        let mut seeds = Vec::from_iter(lots.iter().copied().filter(|it| !taken.contains(it)));
        seeds.sort_by_key(|&it| Reverse(self.players[it].rating));
        if self.has_first_rules || self.system == System::Swiss {
            seeds.sort_by_key(|&it| Reverse(past.halves[it]));
        }
        let is_in = |player: &usize| !self.players[*player].has_withdrawn;
        let present = Vec::from_iter(seeds.iter().copied().filter(is_in));
        let found = match self.system {
            System::Swiss if self.rounds.len() >= self.swiss_rounds() => {
                return Some(Pairings::default());
            }
            System::Swiss => self.swiss(&past, present)?,
            System::RoundRobin => self.all_play_all(&past, &seeds),
            _ => self.eliminate(&past, present, &chosen),
        };
        let drawn = |player| lots.iter().position(|it| *it == player);
        let claim = |it: usize| (past.balance[it], drawn(it).filter(|_| !self.has_first_rules));
        let mut pairings = chosen;
        for (player, other) in found {
            match [Some(player), other].map(|it| it.filter(is_in)) {
                [Some(a), Some(b)] if claim(b) < claim(a) => pairings.pairs.push([b, a]),
                [Some(a), Some(b)] => pairings.pairs.push([a, b]),
                [a, b] => pairings.byes.extend(a.or(b)),
            }
        }
        Some(pairings)
    }

    /// Whether every game has its result, and no more can be paired.
    pub fn is_over(&self) -> bool {
        let present = self.players.iter().filter(|it| !it.has_withdrawn).count();
        // While each has yet to meet half of the others, there is always a way to pair them.
        let has_room = self.system == System::Swiss
            && self.rounds.len() < self.swiss_rounds().min(present.saturating_sub(1) / 2);
        let next = || self.pair(&Vec::from_iter(0..self.players.len()), Pairings::default());
        !self.rounds.is_empty()
            && self.games().all(|game| game.halves.is_some())
            && !has_room
            && next().is_none_or(|next| next.pairs.is_empty())
    }

    fn swiss_rounds(&self) -> usize {
        self.swiss_rounds.unwrap_or(self.players.len().next_power_of_two().ilog2() as usize)
    }

    fn games(&self) -> impl Iterator<Item = &Game> {
        self.rounds.iter().flat_map(|round| &round.games)
    }

    /// The games in a pairing.
    fn legs(&self) -> u32 {
        1 + u32::from(self.both_sides)
    }

    /// Each player's. A bye is worth as much as winning the round.
    fn halves(&self) -> Vec<u32> {
        let mut halves = vec![0; self.players.len()];
        let byes = self.rounds.iter().flat_map(|round| &round.byes);
        byes.for_each(|&player| halves[player] += 2 * self.legs());
        self.games().flat_map(Game::results).for_each(|(player, _, won)| halves[player] += won);
        halves
    }

    fn past(&self) -> Past {
        let mut balance = vec![0; self.players.len()];
        for &Game { players: [first, second], .. } in self.games().filter(|_| !self.has_bids) {
            balance[first] += 1;
            balance[second] -= 1;
        }
        let met = self.games().flat_map(|&Game { players: [a, b], .. }| [[a, b], [b, a]]).collect();
        let had_bye = BTreeSet::from_iter(self.rounds.iter().flat_map(|it| &it.byes).copied());
        let unplayed = self.games().filter(|game| game.is_unplayed && !self.has_first_rules);
        let winners = unplayed.flat_map(Game::results).filter(|it| it.2 == 2).map(|it| it.0);
        let had_free_point = winners.chain(had_bye.clone()).collect();
        Past { halves: self.halves(), balance, met, had_bye, had_free_point }
    }
}

impl Game {
    /// Its result from both sides: the player, his opponent, and his halves.
    pub fn results(&self) -> impl Iterator<Item = (usize, usize, u32)> + use<> {
        let [a, b] = self.players;
        self.halves.into_iter().flat_map(move |[to_a, to_b]| [(a, b, to_a), (b, a, to_b)])
    }
}

//! Knockouts, single and double. A **tie** is the games of one pairing, and a **stage** is a round
//! with the replays of its drawn ties.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::matching::nearest;
use crate::{Field, Matches, Pairings, Past};

/// A rematch is worse than any departure from the seeding.
const REMATCH: i32 = 1000;

pub struct Bracket {
    lives: usize,
    /// For each player, the stage of each tie that he has lost.
    losses: Vec<Vec<usize>>,
    /// For each player, the last stage that he was in.
    reached: Vec<usize>,
    /// The drawn ties that have yet to be played again.
    level: BTreeSet<[usize; 2]>,
}

impl Bracket {
    pub fn is_out(&self, player: usize) -> bool {
        self.losses[player].len() >= self.lives
    }

    /// The higher, the better his place. To withdraw after a stage is better than to go out in it.
    pub fn lasted(&self, player: usize, has_withdrawn: bool) -> usize {
        match self.losses[player].get(self.lives - 1) {
            Some(stage) => 2 * stage,
            None if has_withdrawn => 2 * self.reached[player] + 1,
            None => usize::MAX - self.losses[player].len(),
        }
    }
}

impl Field {
    /// `None` unless losses put a player out.
    pub(crate) fn bracket(&self) -> Option<Bracket> {
        let (lives, players) = (self.system.lives()?, self.players.len());
        let (mut losses, mut reached) = (vec![Vec::new(); players], vec![0; players]);
        let (mut level, mut stage) = (BTreeSet::new(), 0);
        for round in &self.rounds {
            let mut ties = BTreeMap::new();
            for game in &round.games {
                let (mut pair, mut halves) = (game.players, game.halves);
                if pair[0] > pair[1] {
                    pair.reverse();
                    halves.iter_mut().for_each(|halves| halves.reverse());
                }
                let score = ties.entry(pair).or_insert(Some([0, 0]));
                *score = score.zip(halves).map(|([a, b], [to_a, to_b])| [a + to_a, b + to_b]);
            }
            stage += usize::from(!ties.keys().all(|pair| level.contains(pair)));
            let paired = BTreeSet::from_iter(ties.keys().flatten().chain(&round.byes).copied());
            level.retain(|pair: &[usize; 2]| pair.iter().all(|it| !paired.contains(it)));
            paired.into_iter().for_each(|player| reached[player] = stage);
            for (pair, score) in ties.into_iter().filter_map(|(pair, it)| Some((pair, it?))) {
                // Where neither has scored, both have lost.
                let losers = (0..2).filter(|&at| score[at] < score[1 - at] || score[at] == 0);
                losers.for_each(|at| losses[pair[at]].push(stage));
                level.extend((score[0] == score[1] && score[0] > 0).then_some(pair));
            }
        }
        Some(Bracket { lives, losses, reached, level })
    }

    /// `seeds` are the players who are still to be paired, best first. A drawn tie is played again
    /// before anyone else goes on.
    pub(crate) fn eliminate(
        &self,
        past: &Past,
        mut seeds: Vec<usize>,
        chosen: &Pairings,
    ) -> Matches {
        let Some(bracket) = self.bracket() else { return Vec::new() };
        seeds.retain(|&player| !bracket.is_out(player));
        let level = bracket.level.iter().filter(|pair| pair.iter().all(|it| seeds.contains(it)));
        let replays: Matches = level.map(|&[a, b]| (a, Some(b))).collect();
        if !replays.is_empty() {
            return replays;
        }
        if self.has_first_rules {
            return in_order(past, seeds);
        }
        let is_unbeaten = |player: &usize| bracket.losses[*player].is_empty();
        let (unbeaten, beaten): (Vec<_>, Vec<_>) = seeds.iter().copied().partition(is_unbeaten);
        let byes = chosen.byes.iter().copied().filter(is_unbeaten).count();
        let paired = chosen.pairs.iter().flatten().copied().filter(is_unbeaten).count();
        let all = unbeaten.len() + byes + paired;
        match (&unbeaten[..], &beaten[..]) {
            (&[a], &[b]) if chosen.pairs.is_empty() => vec![(a, Some(b))],
            // The last who is unbeaten waits for the final.
            _ if all < 2 => self.second_chances(past, &bracket, beaten),
            _ => {
                let byes = (all.next_power_of_two() - all).saturating_sub(byes);
                [filling_up(past, unbeaten, byes), self.second_chances(past, &bracket, beaten)]
                    .concat()
            }
        }
    }

    /// Among those who have lost once. The bye goes to whoever stayed unbeaten longest, but not twice
    /// running.
    fn second_chances(&self, past: &Past, bracket: &Bracket, mut seeds: Vec<usize>) -> Matches {
        if seeds.len() < 2 {
            return Vec::new();
        }
        let last_byes = self.rounds.iter().rev().map(|it| &it.byes).find(|it| !it.is_empty());
        let claim = |player: &usize| {
            let has_rested = last_byes.is_some_and(|byes| byes.contains(player));
            (has_rested, Reverse(&bracket.losses[*player]), past.had_free_point.contains(player))
        };
        let bye = seeds.iter().copied().min_by_key(claim).filter(|_| seeds.len() % 2 == 1);
        seeds.retain(|player| Some(*player) != bye);
        let folded = Vec::from_iter(best_against_worst(&seeds).flatten());
        let cost = |a, b: Option<usize>| Some(REMATCH * i32::from(past.met.contains(&[a, b?])));
        nearest(&folded, cost).into_iter().chain(bye.map(|player| (player, None))).collect()
    }
}

/// Gives the best seeds so many `byes`, so that no later round needs any.
fn filling_up(past: &Past, mut seeds: Vec<usize>, byes: usize) -> Matches {
    let byes = byes.min(seeds.len());
    let mut resting = seeds.clone();
    resting.sort_by_key(|player| past.had_free_point.contains(player));
    resting.truncate(byes + (seeds.len() - byes) % 2);
    seeds.retain(|player| !resting.contains(player));
    let pairs = best_against_worst(&seeds).map(|[a, b]| (a, Some(b)));
    pairs.chain(resting.into_iter().map(|player| (player, None))).collect()
}

fn best_against_worst(seeds: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    seeds.iter().zip(seeds.iter().rev()).take(seeds.len() / 2).map(|(a, b)| [*a, *b])
}

/// The first release's way: down the list, with one bye whenever the number is odd.
fn in_order(past: &Past, mut players: Vec<usize>) -> Matches {
    if players.len() < 2 {
        return Vec::new();
    }
    players.sort_by_key(|player| past.had_bye.contains(player));
    let (bye, rest) = players.split_at(players.len() % 2);
    let pairs = rest.chunks(2).map(|pair| (pair[0], Some(pair[1])));
    pairs.chain(bye.iter().map(|&player| (player, None))).collect()
}

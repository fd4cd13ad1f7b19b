//! Who meets whom in the next round. Players are their places among the entrants.

use std::collections::BTreeSet;

use mwmatching::{Matching, SENTINEL};

use super::Tournament;
use super::record::{System, hash};
use super::standings::{Meeting, results};
use crate::failure::{Failure, Result};

/// In a large field a player is first offered only this many below him, which is nearly always enough.
const NEAR: usize = 30;
/// No pairing costs as much.
const DEAREST: i32 = 200_000_000;

#[derive(Debug, Default, PartialEq)]
pub struct Pairings {
    /// The first of each takes the scenario's first side.
    pub pairs: Vec<[usize; 2]>,
    pub byes: Vec<usize>,
}

/// What the rounds so far say about the next.
pub struct Field {
    pub halves: Vec<u32>,
    /// How many more times each has had the first side than the second.
    pub balance: Vec<i32>,
    pub met: BTreeSet<[usize; 2]>,
    pub had_bye: BTreeSet<usize>,
}

impl Field {
    /// `None` where it is not allowed. With no `other`, it is a bye.
    pub fn swiss_cost(&self, player: usize, other: Option<usize>) -> Option<i32> {
        let gap = |halves: u32| self.halves[player].abs_diff(halves).min(400).pow(2) as i32 * 1000;
        let Some(other) = other else { return (!self.had_bye.contains(&player)).then(|| gap(0)) };
        let (mine, theirs) = (self.balance[player], self.balance[other]);
        // Both are due the same side. Two in a row is a small matter, and three is worse than a gap of a point.
        let clash = if mine * theirs > 0 {
            [0, 100, 5000][mine.abs().min(theirs.abs()).min(2) as usize]
        } else {
            0
        };
        (!self.met.contains(&[player, other])).then(|| gap(self.halves[other]) + clash)
    }

    fn sided(&self, [a, b]: [usize; 2]) -> [usize; 2] {
        if self.balance[b] < self.balance[a] { [b, a] } else { [a, b] }
    }
}

/// As many pairs as can be made, at the least cost. One player of an odd number may get `None`.
pub fn cheapest(
    players: &[usize],
    cost: impl Fn(usize, Option<usize>) -> Option<i32>,
) -> Vec<(usize, Option<usize>)> {
    let nodes = players.len().next_multiple_of(2);
    let within = |reach: usize| {
        let pairs = (0..nodes).flat_map(|a| {
            (a + 1..nodes)
                .filter(move |b| b - a <= reach || *b == players.len())
                .map(move |b| (a, b))
        });
        let edges = pairs.filter_map(|(a, b)| {
            Some((a, b, DEAREST - cost(players[a], players.get(b).copied())?))
        });
        let mates =
            Matching::new(edges.collect()).max_cardinality().solve().into_iter().enumerate();
        mates
            .filter(|(a, b)| a < b && *b != SENTINEL)
            .map(|(a, b)| (players[a], players.get(b).copied()))
            .collect::<Vec<_>>()
    };
    Some(within(NEAR))
        .filter(|pairs| 2 * pairs.len() == nodes || nodes <= NEAR)
        .unwrap_or_else(|| within(nodes))
}

impl Tournament {
    /// `chosen` is what the director has settled himself. No pairs means that the tournament is over.
    pub fn pair(&self, meetings: &[Meeting], chosen: Pairings) -> Result<Pairings> {
        let field = self.field(meetings);
        let is_taken = |player: &usize| {
            chosen.pairs.iter().flatten().chain(&chosen.byes).any(|it| it == player)
        };
        let mut players: Vec<_> =
            (0..self.entrants.len()).filter(|player| !is_taken(player)).collect();
        // Lots are drawn from the record itself.
        players.sort_by_cached_key(|&it| {
            (std::cmp::Reverse(field.halves[it]), hash(&format!("{}{it}", self.head)))
        });
        let is_in = |player: &usize| !self.entrants[*player].has_withdrawn;
        let enough = self.entrants.len().next_power_of_two().ilog2() as usize;
        let found = match self.terms.system {
            System::Swiss if self.rounds.len() >= self.terms.rounds.unwrap_or(enough) => {
                return Ok(Pairings::default());
            }
            System::Swiss => swiss(&field, &players.into_iter().filter(is_in).collect::<Vec<_>>())?,
            System::RoundRobin => self.all_play_all(&field, &players),
            System::Knockout => {
                knockout(&field, meetings, players.into_iter().filter(is_in).collect())
            }
        };
        let mut pairings = chosen;
        for (player, other) in found {
            match [Some(player), other].map(|it| it.filter(is_in)) {
                [Some(a), Some(b)] => pairings.pairs.push(field.sided([a, b])),
                [a, b] => pairings.byes.extend(a.or(b)),
            }
        }
        Ok(pairings)
    }

    fn field(&self, meetings: &[Meeting]) -> Field {
        let mut balance = vec![0; self.entrants.len()];
        for &Meeting { players: [first, second], .. } in meetings {
            balance[first] += 1;
            balance[second] -= 1;
        }
        let met =
            meetings.iter().flat_map(|&Meeting { players: [a, b], .. }| [[a, b], [b, a]]).collect();
        let byes = self.rounds.iter().flat_map(|round| &round.byes);
        Field {
            halves: self.halves(meetings),
            balance,
            met,
            had_bye: byes.filter_map(|name| self.place_of(name).ok()).collect(),
        }
    }

    /// The usual circle, and where that has been upset, whoever has yet to meet. To meet one who
    /// has withdrawn is a bye.
    fn all_play_all(&self, field: &Field, players: &[usize]) -> Vec<(usize, Option<usize>)> {
        let (last, round) = (self.entrants.len().next_multiple_of(2) - 1, self.rounds.len());
        let is_due = |a: usize, b: usize| if a.max(b) == last { 2 * a.min(b) } else { a + b } % last == round % last && round < last;
        cheapest(players, |player, other| {
            let is_due = is_due(player, other.unwrap_or(last));
            let is_in = |player: usize| !self.entrants[player].has_withdrawn;
            let is_allowed = match other {
                Some(other) => {
                    !field.met.contains(&[player, other])
                        && (is_due || is_in(player) && is_in(other))
                }
                // One who has had a bye may have had it for meeting a player who withdrew.
                None => {
                    self.entrants.len() % 2 == 1
                        && (!field.had_bye.contains(&player) || is_due && !(0..last).all(is_in))
                }
            };
            is_allowed.then_some(i32::from(!is_due))
        })
    }
}

fn swiss(field: &Field, players: &[usize]) -> Result<Vec<(usize, Option<usize>)>> {
    let found = cheapest(players, |player, other| field.swiss_cost(player, other));
    if 2 * found.len() < players.len() {
        return Err(Failure::new("this round cannot be paired without a rematch or a second bye")
            .hint("Choose some of its pairings yourself, or end the tournament here."));
    }
    Ok(found)
}

/// A drawn tie is played again before anyone else goes on.
fn knockout(
    field: &Field,
    meetings: &[Meeting],
    mut players: Vec<usize>,
) -> Vec<(usize, Option<usize>)> {
    let scored =
        |a, b| results(meetings).filter(|it| (it.0, it.1) == (a, b)).map(|it| it.2).sum::<u32>();
    let is_out = |player: &usize| {
        field
            .met
            .iter()
            .any(|&[a, b]| a == *player && (scored(a, b) < scored(b, a) || scored(a, b) == 0))
    };
    players.retain(|player| !is_out(player));
    let level =
        field.met.iter().filter(|[a, b]| a < b && players.contains(a) && players.contains(b));
    let replays: Vec<_> = level.map(|&[a, b]| (a, Some(b))).collect();
    if !replays.is_empty() || players.len() < 2 {
        return replays;
    }
    players.sort_by_key(|player| field.had_bye.contains(player));
    let (bye, rest) = players.split_at(players.len() % 2);
    rest.chunks(2)
        .map(|pair| (pair[0], Some(pair[1])))
        .chain(bye.iter().map(|&player| (player, None)))
        .collect()
}

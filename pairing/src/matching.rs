//! Pairing players at the least cost.

use std::collections::BTreeMap;

use mwmatching::{Matching, SENTINEL};

use crate::Matches;

/// In a large field a player is first offered only this many below him, which is nearly always enough.
const NEAR: usize = 30;
/// No pairing costs as much.
const DEAREST: i32 = 200_000_000;

/// As many pairs as can be made. A `cost` is `None` where that is not allowed, and with no second
/// player it is that of the bye, which one of an odd number may get.
pub fn cheapest(players: &[usize], cost: impl Fn(usize, Option<usize>) -> Option<i32>) -> Matches {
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

/// The same, where all else being equal each meets his neighbour in the list, and the last has the bye.
pub fn nearest(players: &[usize], cost: impl Fn(usize, Option<usize>) -> Option<i32>) -> Matches {
    let places = BTreeMap::from_iter(players.iter().copied().zip(0_usize..));
    cheapest(players, |player, other| {
        let apart = places[&player].abs_diff(other.map_or(players.len(), |it| places[&it]));
        Some(cost(player, other)? + apart.min(NEAR) as i32)
    })
}

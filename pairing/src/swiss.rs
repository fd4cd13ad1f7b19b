//! The Swiss system: like meets like, and nobody twice.

use std::collections::BTreeSet;

use crate::matching::{cheapest, nearest};
use crate::{Field, Matches, Past};

impl Field {
    /// `players` are in order of score, and then of seed.
    pub(crate) fn swiss(&self, past: &Past, mut players: Vec<usize>) -> Option<Matches> {
        let is_seeded = self.players.iter().any(|it| it.rating.is_some());
        if is_seeded {
            let groups = players.chunk_by(|a, b| past.halves[*a] == past.halves[*b]);
            players = groups.flat_map(top_against_bottom).collect();
        }
        // The winner of a forfeit gets the bye only if there is no other way.
        [&past.had_free_point, &past.had_bye].into_iter().find_map(|barred| {
            let cost = |player, other| past.swiss_cost(player, other, barred);
            let found = if is_seeded { nearest(&players, cost) } else { cheapest(&players, cost) };
            (2 * found.len() >= players.len()).then_some(found)
        })
    }
}

/// Puts the first of the upper half beside the first of the lower, and so on down.
fn top_against_bottom(group: &[usize]) -> Vec<usize> {
    let (upper, lower) = group.split_at(group.len() / 2);
    let pairs = upper.iter().zip(lower).flat_map(|(a, b)| [a, b]);
    pairs.chain(lower.get(upper.len())).copied().collect()
}

impl Past {
    /// With no `other` it is a bye, which those who are `barred` cannot have.
    pub(crate) fn swiss_cost(
        &self,
        player: usize,
        other: Option<usize>,
        barred: &BTreeSet<usize>,
    ) -> Option<i32> {
        let gap = |halves: u32| self.halves[player].abs_diff(halves).min(400).pow(2) as i32 * 1000;
        let Some(other) = other else { return (!barred.contains(&player)).then(|| gap(0)) };
        let (mine, theirs) = (self.balance[player], self.balance[other]);
        // Both are due the same side. Two in a row is a small matter, and three is worse than a gap of a point.
        let clash = if mine * theirs > 0 {
            [0, 100, 5000][mine.abs().min(theirs.abs()).min(2) as usize]
        } else {
            0
        };
        (!self.met.contains(&[player, other])).then(|| gap(self.halves[other]) + clash)
    }
}

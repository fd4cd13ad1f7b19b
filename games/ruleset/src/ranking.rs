//! Putting things in order of preference.

use std::cmp::Ordering;

pub trait Rank<T> {
    /// Sorts as `sort_by_cached_key` does, keeping ties in their order. The standard sorts are
    /// compiled afresh for every closure, and the rules have dozens; all of these share one.
    fn rank_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Rank<T> for [T] {
    fn rank_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        for (to, from) in swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])).into_iter().enumerate() {
            self.swap(to, from);
        }
    }
}

/// For each place in turn, the place to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    for to in 0..count {
        // What stood at an earlier place has been swapped away since.
        while places[to] < to {
            places[to] = places[places[to]];
        }
    }
    places
}

#[cfg(test)]
#[test]
fn ranking_agrees_with_a_stable_sort() {
    for digits in 0..4_u32.pow(6) {
        let mut ranked: Vec<_> = (0..6).map(|at| (digits / 4_u32.pow(at) % 4, at)).collect();
        let mut sorted = ranked.clone();
        sorted.sort_unstable();
        ranked.rank_by(|it| it.0);
        assert_eq!(ranked, sorted);
    }
}

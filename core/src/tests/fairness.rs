//! A million dice through real asks and answers.

use super::circle::*;
use crate::format::body::Answer;

/// Pearson's statistic for cells that should be equally full.
fn chi_squared(cells: usize, falls: impl Iterator<Item = u32>) -> f64 {
    let mut counts = vec![0.0; cells];
    falls.for_each(|cell| counts[cell as usize] += 1.0);
    let expected = counts.iter().sum::<f64>() / cells as f64;
    counts.iter().map(|count| (count - expected).powi(2) / expected).sum()
}

#[test]
fn a_million_dice_are_uniform_and_independent() {
    let mut circle = Circle::open("alice bob");
    let mut throw = |_| {
        circle.turn(&circle.next(), roll("2 x 5000d6"));
        let answer: Answer = circle.log.entries()[circle.last()].body().unwrap();
        answer
            .rolls
            .into_iter()
            .flat_map(|roll| roll.faces.unwrap())
            .map(|face| face - 1)
            .collect::<Vec<_>>()
    };
    let dice: Vec<u32> = (0..100).flat_map(&mut throw).collect();
    assert_eq!(dice.len(), 1_000_000);
    // The bounds are the tables' 0.1% and 99.9% points, for 5 and for 35 degrees of freedom.
    assert!((0.21..20.52).contains(&chi_squared(6, dice.iter().copied())));
    // Each die with the next, with its place in the next roll, and with its place in the next ask.
    for gap in [1, 5_000, 10_000] {
        let pairs = dice.chunks(2 * gap).flat_map(|both| both[..gap].iter().zip(&both[gap..]));
        assert!(
            (14.69..66.62).contains(&chi_squared(36, pairs.map(|(a, b)| 6 * a + b))),
            "{gap} apart"
        );
    }
}

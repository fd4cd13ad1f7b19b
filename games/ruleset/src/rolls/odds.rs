//! Counting throws. Each list has the ways to throw each score from 0 up.

/// `None` if so many dice of so many sides have too many throws to count quickly.
pub fn check(dice: impl IntoIterator<Item = (u32, u32)>) -> Option<()> {
    let (mut throws, mut span) = (1u64, 0);
    for (count, sides) in dice {
        throws = throws.checked_mul(u64::from(sides).checked_pow(count)?)?;
        span += u64::from(count) * u64::from(sides);
    }
    (throws < 1 << 53 && span <= 300).then_some(())
}

pub fn of_total(count: u32, sides: u32) -> Option<Vec<u64>> {
    check([(count, sides)])?;
    let die: Vec<u64> = (0..=sides).map(|face| u64::from(face > 0)).collect();
    Some((0..count).fold(vec![1], |ways, _| of_both(&ways, &die)))
}

/// For the sum of two scores.
pub fn of_both(first: &[u64], second: &[u64]) -> Vec<u64> {
    let mut ways = vec![0; first.len() + second.len() - 1];
    for (score, one) in first.iter().enumerate() {
        ways[score..].iter_mut().zip(second).for_each(|(ways, other)| *ways += one * other);
    }
    ways
}

/// For any score at all, by trying each throw of a few dice.
pub fn of_score(count: u32, sides: u32, score: impl Fn(&[u32]) -> u64) -> Option<Vec<u64>> {
    let mut ways = Vec::new();
    for throw in 0..sides.checked_pow(count).filter(|&throws| throws <= 6u32.pow(4))? {
        let faces: Vec<u32> = (0..count).map(|die| throw / sides.pow(die) % sides + 1).collect();
        let score = score(&faces) as usize;
        ways.resize(ways.len().max(score + 1), 0);
        ways[score] += 1;
    }
    Some(ways)
}

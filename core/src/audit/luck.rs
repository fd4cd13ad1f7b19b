//! How the dice fell for each side.

use std::collections::BTreeMap;

use serde::Serialize;

use super::explain::rolls;
use crate::Log;

/// One side's dice, and what they cost it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Luck {
    /// The side's name.
    pub side: String,
    /// For each size of die, how often each face came up. A face that never did is left out.
    pub faces: BTreeMap<u32, BTreeMap<u32, u64>>,
    /// The pieces that the side's fights were expected to cost it, in thousandths.
    pub expected_losses: u64,
    /// And what they did cost, likewise.
    pub actual_losses: u64,
}

/// Counts every die whose face is public, taken back or not, and no draw from a cup.
/// The log must have been replayed with its story told.
pub fn luck(log: &Log) -> Vec<Luck> {
    let mut sides: BTreeMap<String, Luck> = BTreeMap::new();
    for seat in log.game().seats().iter().filter(|seat| !seat.is_referee()) {
        sides.insert(seat.side.clone(), Luck { side: seat.side.clone(), ..Luck::default() });
    }
    for entry in log.entries() {
        for roll in rolls(log, entry).into_iter().filter(|roll| !roll.draw) {
            let Some(luck) = sides.get_mut(&roll.side) else { continue };
            for face in roll.faces.into_iter().flatten() {
                *luck.faces.entry(roll.sides).or_default().entry(face).or_default() += 1;
            }
        }
        for losses in
            entry.lines.iter().flat_map(|line| &line.working).flat_map(|working| &working.losses)
        {
            let Some(luck) = sides.get_mut(&losses.side) else { continue };
            luck.expected_losses += u64::from(losses.expected);
            luck.actual_losses += u64::from(losses.actual);
        }
    }
    sides.into_values().collect()
}

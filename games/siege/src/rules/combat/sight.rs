//! Line of fire.

use crate::scenario::Terrain;
use crate::scenario::hex::Hex;
use crate::state::Siege;

/// What a clear line passes on its way.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    pub towers: i32,
    /// Over troops, or through a breach.
    pub indirect: bool,
    /// Along a wall with nobody in between.
    pub enfilade: bool,
}

impl Siege {
    /// A siege tower stands as high as a fortress.
    pub fn height(&self, hex: Hex) -> usize {
        if self.has_tower(hex) { 3 } else { self.terrain(hex).height() }
    }

    /// A line that runs along a hexside is clear if it is clear on either side.
    pub fn sight(&self, from: Hex, to: Hex) -> Option<Sight> {
        [1, -1].into_iter().find_map(|lean| self.sight_leaning(from, to, lean))
    }

    fn sight_leaning(&self, from: Hex, to: Hex, lean: i32) -> Option<Sight> {
        let heights = (self.height(from), self.height(to));
        let blockers: &str = &self.scenario.file.fire.blockers[3 - heights.0][3 - heights.1];
        let level = heights == (0, 0);
        let mut sight =
            Sight { enfilade: self.is_elevated(from) && self.is_elevated(to), ..Sight::default() };
        let (mut troops, mut slope, mut flats) = (0, false, i32::from(self.is_flat(to)));
        for hex in from.between(to, lean) {
            let terrain = self.terrain(hex);
            let blocks =
                |letter| is_blocker(blockers, letter, hex.distance(from), hex.distance(to));
            let blocked = match terrain {
                Terrain::Edifice => !self.is_sanctuary(from) && !self.is_sanctuary(to),
                // Houses hide the street behind them from a wall, and the wall from the street.
                Terrain::BuiltUp => {
                    blocks('P')
                        || heights == (1, 0) && hex.distance(to) == 1
                        || heights == (0, 1) && hex.distance(from) == 1
                }
                _ => terrain.is_elevated() && blocks(['W', 'B', 'F'][terrain.height() - 1]),
            };
            if blocked {
                return None;
            }
            let occupied = self.occupant(hex).is_some();
            troops +=
                i32::from(blocks('C') && self.stack(hex).any(|unit| self.class(unit).is_combat()));
            sight.towers += i32::from(self.has_tower(hex));
            sight.indirect |= level && terrain == Terrain::Breach;
            sight.enfilade &= terrain.is_elevated() && !occupied;
            slope |= terrain == Terrain::Slope;
            flats += i32::from(self.is_flat(hex));
        }
        let in_valley = |hex| self.terrain(hex) == Terrain::Valley;
        let hidden_by_crest = level && slope && in_valley(from) != in_valley(to) && flats > 1;
        sight.indirect |= troops == 1;
        (troops <= 1 && !hidden_by_crest).then_some(sight)
    }

    fn is_flat(&self, hex: Hex) -> bool {
        matches!(self.terrain(hex), Terrain::Clear | Terrain::Valley)
    }

    fn is_sanctuary(&self, hex: Hex) -> bool {
        self.terrain(hex) == Terrain::Edifice && self.is_in_temple(hex)
    }
}

/// Reads an entry such as "FBW*", where `*` after a letter means only if nearer the target, and `@`
/// only if nearer the firer.
fn is_blocker(entry: &str, letter: char, from_firer: i32, from_target: i32) -> bool {
    entry.split_once(letter).is_some_and(|(_, rest)| match rest.chars().next() {
        Some('*') => from_target < from_firer,
        Some('@') => from_firer < from_target,
        _ => true,
    })
}

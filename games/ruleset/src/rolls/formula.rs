//! Dice that are not just added up: `10d6>=5`, `4d6kh3`, `4dF`, `d66`, `1d6+1d8`.

use std::fmt;

use super::odds;
use crate::prose;

/// Some dice of one size, as the log has them, and how their faces are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub minus: bool,
    pub count: u32,
    pub sides: u32,
    pub reading: Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Sum,
    /// Three sides, for -1, 0 and +1.
    Fudge,
    /// Six sides, for the tens and the units.
    Digits,
    Highest(u32),
    Lowest(u32),
    /// Each face from the one to the other is a hit.
    Hits(u32, u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    pub terms: Vec<Term>,
    pub add: i64,
}

impl Term {
    /// What Fudge dice need for their faces to add up to their score.
    pub fn shift(&self) -> i64 {
        if self.reading == Reading::Fudge { -2 * i64::from(self.count) } else { 0 }
    }

    /// The faces that count, and those that are dropped.
    fn sorted(&self, faces: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let mut faces = faces.to_vec();
        let kept = match self.reading {
            Reading::Highest(kept) => {
                faces.sort_unstable_by(|a, b| b.cmp(a));
                kept as usize
            }
            Reading::Lowest(kept) => {
                faces.sort_unstable();
                kept as usize
            }
            _ => faces.len(),
        };
        let dropped = faces.split_off(kept.min(faces.len()));
        (faces, dropped)
    }

    /// Before any shift or sign. For digits it is the place on their scale, from 1.
    fn score(&self, faces: &[u32]) -> u64 {
        let faces = self.sorted(faces).0.into_iter();
        match self.reading {
            Reading::Digits => faces.fold(0, |place, face| place * 6 + u64::from(face) - 1) + 1,
            Reading::Hits(least, most) => {
                faces.filter(|face| (least..=most).contains(face)).count() as u64
            }
            _ => faces.map(u64::from).sum(),
        }
    }

    /// The ways to throw each score from 0 up.
    fn ways(&self) -> Option<Vec<u64>> {
        match self.reading {
            Reading::Sum | Reading::Fudge => odds::of_total(self.count, self.sides),
            Reading::Hits(least, most) => {
                let hits = u64::from(most - least + 1);
                let die = [u64::from(self.sides) - hits, hits];
                Some((0..self.count).fold(vec![1], |ways, _| odds::of_both(&ways, &die)))
            }
            _ => odds::of_score(self.count, self.sides, |faces| self.score(faces)),
        }
    }

    fn show(&self, faces: &[u32]) -> String {
        match (self.reading, self.sorted(faces)) {
            (Reading::Digits, _) => join(faces, ""),
            (Reading::Hits(..), _) => join(faces, ", "),
            (Reading::Fudge, _) => {
                faces.iter().map(|&face| ["[-]", "[0]", "[+]"][(face as usize + 2) % 3]).collect()
            }
            (_, (kept, dropped)) if dropped.is_empty() => join(&kept, "+"),
            (_, (kept, dropped)) => {
                format!("{} (dropping {})", join(&kept, "+"), join(&dropped, ", "))
            }
        }
    }
}

impl Formula {
    /// Its one term, if that is all that it has besides a modifier.
    pub fn only(&self) -> Option<Term> {
        if let [term] = self.terms[..] { Some(term) } else { None }
    }

    /// Whether the log's own members say all that there is to say.
    pub fn is_plain(&self) -> bool {
        self.only().is_some_and(|term| term.reading == Reading::Sum)
    }

    /// What the faces of each term come to: "14", "3 hits".
    pub fn result(&self, faces: &[&[u32]]) -> String {
        let scores = self.terms.iter().zip(faces).map(|(term, faces)| {
            (term.score(faces) as i64 + term.shift()) * if term.minus { -1 } else { 1 }
        });
        let (total, first) = (scores.sum::<i64>() + self.add, self.terms[0]);
        match first.reading {
            Reading::Digits => digits_at(total, first.count).to_string(),
            Reading::Hits(..) => prose::count(total, "hit"),
            Reading::Fudge if total > 0 => format!("+{total}"),
            _ => total.to_string(),
        }
    }

    /// The faces and the result: "6+5+3 (dropping 1) = 14".
    pub fn read(&self, faces: &[&[u32]]) -> String {
        let mut shown = String::new();
        for (term, faces) in self.terms.iter().zip(faces) {
            if !shown.is_empty() {
                shown += if term.minus { " - " } else { " + " };
            }
            shown += &match self.terms.len() > 1 && term.count > 1 {
                true => format!("({})", term.show(faces)),
                false => term.show(faces),
            };
        }
        worked(shown, self.add, &self.result(faces))
    }

    /// The chance of that result, as so many throws out of so many.
    pub fn odds(&self, faces: &[&[u32]]) -> Option<(u64, u64)> {
        odds::check(self.terms.iter().map(|term| (term.count, term.sides)))?;
        let (mut all, mut thrown) = (vec![1], 0);
        for (term, faces) in self.terms.iter().zip(faces) {
            let (mut ways, mut score) = (term.ways()?, term.score(faces) as usize);
            if term.minus {
                ways.reverse();
                score = ways.len() - 1 - score;
            }
            (all, thrown) = (odds::of_both(&all, &ways), thrown + score);
        }
        Some((all[thrown], all.iter().sum()))
    }
}

/// The one spelling that a log may carry.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, &Term { minus, count, sides, reading }) in self.terms.iter().enumerate() {
            if place > 0 {
                f.write_str(if minus { "-" } else { "+" })?;
            }
            match reading {
                Reading::Sum => write!(f, "{count}d{sides}"),
                Reading::Fudge => write!(f, "{count}dF"),
                Reading::Digits => write!(f, "d{}", "6".repeat(count as usize)),
                Reading::Highest(kept) => write!(f, "{count}d{sides}kh{kept}"),
                Reading::Lowest(kept) => write!(f, "{count}d{sides}kl{kept}"),
                Reading::Hits(least, most) if most == sides => {
                    write!(f, "{count}d{sides}>={least}")
                }
                Reading::Hits(1, most) => write!(f, "{count}d{sides}<={most}"),
                Reading::Hits(face, _) => write!(f, "{count}d{sides}={face}"),
            }?;
        }
        if self.add == 0 { Ok(()) } else { write!(f, "{:+}", self.add) }
    }
}

pub fn join(faces: &[u32], between: &str) -> String {
    faces.iter().map(u32::to_string).collect::<Vec<_>>().join(between)
}

/// "4", "4+6 = 10" or "4+6 (+1) = 11".
pub fn worked(shown: String, add: i64, result: &str) -> String {
    match add {
        0 if shown == result => shown,
        0 => format!("{shown} = {result}"),
        _ => format!("{shown} ({add:+}) = {result}"),
    }
}

/// What stands at a place on the scale 11 to 16, 21 to 26 and so on, which runs on past both ends.
pub fn digits_at(place: i64, digits: u32) -> i64 {
    if digits == 1 {
        return place;
    }
    let (step, unit) = (6i64.pow(digits - 1), 10i64.pow(digits - 1));
    ((place - 1).div_euclid(step) + 1) * unit
        + digits_at((place - 1).rem_euclid(step) + 1, digits - 1)
}

/// The last place on that scale that reads no higher than `number`.
pub fn place_of(number: i64, digits: u32) -> i64 {
    if digits == 1 {
        return number;
    }
    let (step, unit) = (6i64.pow(digits - 1), 10i64.pow(digits - 1));
    (number.div_euclid(unit) - 1) * step
        + place_of(number.rem_euclid(unit), digits - 1).clamp(0, step)
}

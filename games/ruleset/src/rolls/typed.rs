//! Reading dice sign by sign.

use super::MOST_SIDES;
use super::formula::{Formula, Reading, Term};
use crate::{Refusal, data};

/// Each of a formula's rolls repeats the whole of it in the log.
const MOST_TERMS: usize = 20;

/// Folds away case, and the signs that keyboards and word processors differ on.
pub fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace(['\u{2013}', '\u{2014}', '\u{2212}', ':'], "-");
    text.replace('\u{d7}', "*").replace('\u{2265}', ">=").replace('\u{2264}', "<=")
}

/// What is left to read. Each method takes nothing unless it finds what it looks for.
#[derive(Clone, Copy)]
pub struct Typed<'a>(pub &'a str);

impl Typed<'_> {
    pub fn has_more(&mut self) -> bool {
        self.0 = self.0.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
        !self.0.is_empty()
    }

    pub fn at_word_end(self) -> bool {
        !self.0.starts_with(char::is_alphanumeric)
    }

    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut rest = Self(self.0.trim_start());
        read(&mut rest).inspect(|_| *self = rest)
    }

    fn sign(&mut self, signs: &[char]) -> Option<char> {
        self.attempt(|rest| {
            let sign = rest.0.chars().next()?;
            rest.0 = rest.0.strip_prefix(signs)?;
            Some(sign)
        })
    }

    pub fn number(&mut self) -> Option<u64> {
        self.attempt(|rest| {
            let digits;
            (digits, rest.0) =
                rest.0.split_at(rest.0.bytes().take_while(u8::is_ascii_digit).count());
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(u64::MAX))
        })
    }

    pub fn times(&mut self) -> Option<u64> {
        self.attempt(|rest| rest.number().filter(|_| rest.sign(&['x', '*']).is_some()))
    }

    pub fn dice(&mut self) -> Option<(u32, u32)> {
        self.attempt(|rest| {
            let count = rest.small_number().unwrap_or(1);
            rest.sign(&['d'])?;
            Some((count, rest.small_number().or_else(|| rest.sign(&['%']).map(|_| 100))?))
        })
    }

    /// The sum of the modifiers that come next, and of `add`.
    pub fn modifiers(&mut self, mut add: i64) -> Result<i64, Refusal> {
        while let Some(modifier) = self.attempt(Self::modifier) {
            add = add.saturating_add(modifier);
        }
        data::within("the modifier", add, -1_000_000..=1_000_000).map(|()| add)
    }

    fn modifier(&mut self) -> Option<i64> {
        let sign = if self.sign(&['+', '-'])? == '-' { -1 } else { 1 };
        let size = i64::try_from(self.number()?).unwrap_or(i64::MAX);
        self.at_word_end().then_some(sign * size)
    }

    /// Dice of one kind or more, and their modifiers.
    pub fn formula(&mut self) -> Result<Option<Formula>, Refusal> {
        let Some(first) = self.term(false)? else { return Ok(None) };
        let mut formula = Formula { terms: vec![first], add: 0 };
        loop {
            formula.add = self.modifiers(formula.add)?;
            let mut rest = *self;
            let Some(sign) = rest.sign(&['+', '-']) else { break };
            let Some(term) = rest.term(sign == '-')? else { break };
            formula.terms.push(term);
            data::within("the number of kinds of dice", formula.terms.len(), 1..=MOST_TERMS)?;
            *self = rest;
        }
        let terms = || formula.terms.iter();
        let hits = terms().filter(|term| matches!(term.reading, Reading::Hits(..))).count();
        if hits > 0 && (hits < formula.terms.len() || formula.add != 0) || self.target().is_some() {
            return Err(Refusal::new("hits are counted die by die, with nothing added")
                .hint("Write it like 10d6 5+, and change the 5 for any modifier."));
        }
        if formula.terms.len() > 1 && terms().any(|term| term.reading == Reading::Digits) {
            return Err(Refusal::new("tens and units cannot be added to other dice"));
        }
        Ok(Some(formula))
    }

    fn term(&mut self, minus: bool) -> Result<Option<Term>, Refusal> {
        let term = |count, sides, reading| Ok(Some(Term { minus, count, sides, reading }));
        if let Some(count) = self.attempt(Self::fudge) {
            return term(count, 3, Reading::Fudge);
        }
        let Some((count, sides)) = self.dice() else { return Ok(None) };
        match (count, sides) {
            (1, 66 | 666) => return term(sides.ilog10() + 1, 6, Reading::Digits),
            (_, 66 | 666) => {
                return Err(Refusal::new(format!("a d{sides} is read as digits, one at a time"))
                    .hint(format!("Write {count} x d{sides}.")));
            }
            _ => data::within("the number of sides on a die", sides, 2..=MOST_SIDES)?,
        }
        if let Some((is_high, kept)) = self.keep(count) {
            data::within("the number of dice kept", kept, 1..=count)?;
            let reading = if is_high { Reading::Highest(kept) } else { Reading::Lowest(kept) };
            return term(count, sides, reading);
        }
        let Some((least, most)) = self.target() else { return term(count, sides, Reading::Sum) };
        let (least, most) = (least.max(1), most.min(sides));
        if least > most {
            return Err(Refusal::new(format!("no face of a d{sides} would be a hit"))
                .hint("Hits are counted die by die. For a total, leave out the target."));
        }
        term(count, sides, Reading::Hits(least, most))
    }

    fn fudge(&mut self) -> Option<u32> {
        let count = self.small_number().unwrap_or(1);
        (self.letters("df") && self.at_word_end()).then_some(count)
    }

    /// Whether the highest of `count` dice are kept, and how many: `kh3`, `k3`, `kl`, `dl1`.
    pub fn keep(&mut self, count: u32) -> Option<(bool, u32)> {
        let form = ["kh", "kl", "k", "dh", "dl"].into_iter().find(|form| self.letters(form))?;
        let has_number = self.0.starts_with(|c: char| c.is_ascii_digit());
        let number = if has_number { self.small_number()? } else { 1 };
        let kept = if form.starts_with('d') { count.saturating_sub(number) } else { number };
        Some((!matches!(form, "kl" | "dh"), kept))
    }

    /// The least and the most that hit: `>=5`, `<3`, `=6`, or `5+`, which no shell acts on.
    fn target(&mut self) -> Option<(u32, u32)> {
        self.attempt(|rest| {
            let sign = [">=", "<=", ">", "<", "="].into_iter().find(|sign| rest.letters(sign));
            let face = rest.small_number()?;
            match sign {
                Some(">=") => Some((face, u32::MAX)),
                Some("<=") => Some((1, face)),
                Some(">") => Some((face.saturating_add(1), u32::MAX)),
                Some("<") => Some((1, face.saturating_sub(1))),
                Some(_) => Some((face, face)),
                None => (rest.letters("+") && rest.at_word_end()).then_some((face, u32::MAX)),
            }
        })
    }

    /// Takes `letters` if they come next, with no space before them.
    fn letters(&mut self, letters: &str) -> bool {
        self.0.strip_prefix(letters).map(|rest| self.0 = rest).is_some()
    }

    fn small_number(&mut self) -> Option<u32> {
        self.number().map(|number| number.try_into().unwrap_or(u32::MAX))
    }

    /// The longest of `names` that comes next. A space may stand for a hyphen or an underscore.
    pub fn one_of<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Option<&'n String> {
        self.attempt(|rest| {
            let fits = |name: &'n String| {
                let spelled = plain(name);
                let after = rest
                    .0
                    .strip_prefix(&spelled)
                    .or(rest.0.strip_prefix(&spelled.replace(['-', '_'], " ")))?;
                Self(after).at_word_end().then_some((name, after))
            };
            let name;
            (name, rest.0) =
                names.into_iter().filter_map(fits).min_by_key(|(_, after)| after.len())?;
            Some(name)
        })
    }
}

/// The count and sides of a bare "2d6", as a log has a table's dice: "d66" has 66 sides there.
pub fn parse_dice(text: &str) -> Option<(u32, u32)> {
    let plain = plain(text);
    let mut typed = Typed(&plain);
    typed.dice().filter(|&(count, sides)| count > 0 && sides > 1 && !typed.has_more())
}

/// Dice and their modifiers, with nothing after them.
pub fn parse_formula(text: &str) -> Option<Formula> {
    let plain = plain(text);
    let mut typed = Typed(&plain);
    typed.formula().ok()?.filter(|_| !typed.has_more())
}

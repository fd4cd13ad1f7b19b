//! A roll as its player thinks of it, and the plain rolls that the log has for it.
//!
//! The log knows only totals. Any other reading rides at the end of `for`, as in
//! `attack [read as 10d6>=5]`, and counts only if the dice are just those that it names.

use super::formula::Formula;
use super::typed::parse_formula;
use crate::rolls::Roll;

pub const READ_AS: &str = "[read as ";

/// One roll of an ask, or the several that mixed dice need.
pub struct Handful<'a> {
    /// That of its first roll in the event.
    pub place: usize,
    pub rolls: &'a [Roll],
    pub purpose: &'a str,
    pub formula: Option<Formula>,
}

/// `text` with a note of how to read the dice.
pub fn noted(text: &str, reading: &str) -> String {
    format!("{text}{}{READ_AS}{reading}]", if text.is_empty() { "" } else { " " })
}

/// The text and the formula that [`noted`] put together.
pub fn split_note(noted: &str) -> Option<(&str, Formula)> {
    let (text, reading) = noted.strip_suffix(']')?.rsplit_once(READ_AS)?;
    let formula = parse_formula(reading.strip_suffix(", part 1").unwrap_or(reading))?;
    Some((text.strip_suffix(' ').unwrap_or(text), formula))
}

impl Formula {
    /// A roll for each term. The last has the modifier.
    pub fn rolls(&self, purpose: &str) -> Vec<Roll> {
        let parts = self.terms.len();
        let rolls = (1..).zip(&self.terms).map(|(part, term)| Roll {
            purpose: match parts {
                _ if self.is_plain() && purpose.is_empty() => self.to_string(),
                _ if self.is_plain() => purpose.to_owned(),
                1 => noted(purpose, &self.to_string()),
                _ => noted(purpose, &format!("{self}, part {part}")),
            },
            count: term.count,
            sides: term.sides,
            add: Some(term.shift() + if part == parts { self.add } else { 0 })
                .filter(|&add| add != 0),
            ..Roll::default()
        });
        rolls.collect()
    }
}

/// The rolls of an ask or of its answer, as their player meant them.
pub fn handfuls(rolls: &[Roll]) -> impl Iterator<Item = Handful<'_>> {
    let mut place = 0;
    std::iter::from_fn(move || {
        let rest = rolls.get(place..).filter(|rest| !rest.is_empty())?;
        let handful = Handful { place, ..Handful::first_of(rest) };
        place += handful.rolls.len();
        Some(handful)
    })
}

impl<'a> Handful<'a> {
    fn first_of(rolls: &'a [Roll]) -> Self {
        let first = &rolls[0];
        let noted = split_note(&first.purpose).and_then(|(purpose, formula)| {
            let (rolls, meant) = (rolls.get(..formula.terms.len())?, formula.rolls(purpose));
            let is_meant = |(roll, meant): (&Roll, Roll)| {
                *roll == Roll { seal: first.seal, faces: roll.faces.clone(), ..meant }
            };
            let formula = rolls.iter().zip(meant).all(is_meant).then_some(formula)?;
            Some(Self { place: 0, rolls, purpose, formula: Some(formula) })
        });
        noted.unwrap_or(Self {
            place: 0,
            rolls: &rolls[..1],
            purpose: &first.purpose,
            formula: None,
        })
    }

    /// Those of each roll, unless they are secret.
    pub fn faces(&self) -> Option<Vec<&'a [u32]>> {
        self.rolls.iter().map(|roll| roll.faces.as_deref()).collect()
    }

    fn dice(&self) -> String {
        let roll @ Roll { count, sides, .. } = &self.rolls[0];
        let add =
            roll.add.filter(|&add| add != 0).map(|add| format!("{add:+}")).unwrap_or_default();
        match (&self.formula, &roll.cup, &roll.table) {
            (Some(formula), ..) => formula.to_string(),
            (_, Some(cup), _) if roll.refill == Some(true) => format!("draw from {cup}, refilled"),
            (_, Some(cup), _) => format!("draw from {cup}"),
            (.., Some(table)) if table != self.purpose => {
                format!("{count}d{sides}{add} on {table}")
            }
            _ => format!("{count}d{sides}{add}"),
        }
    }

    /// Whether its purpose adds nothing to its dice, its table or its cup.
    pub fn is_unnamed(&self) -> bool {
        self.says_nothing() || self.rolls[0].table.as_deref() == Some(self.purpose)
    }

    fn says_nothing(&self) -> bool {
        let Self { purpose, rolls, .. } = *self;
        purpose.is_empty() || purpose == self.dice() || rolls[0].cup.as_deref() == Some(purpose)
    }

    /// Its rolls, for another purpose.
    pub fn renamed(&self, purpose: &str) -> Vec<Roll> {
        let seal = self.rolls[0].seal;
        match &self.formula {
            Some(formula) => {
                formula.rolls(purpose).into_iter().map(|roll| Roll { seal, ..roll }).collect()
            }
            None => vec![Roll { purpose: purpose.to_owned(), ..self.rolls[0].clone() }],
        }
    }

    /// Its purpose and its dice: "ice test (2d6+1)". The dice always show, and a purpose that could
    /// pass for a result or turn the line round is quoted and escaped.
    pub fn name(&self) -> String {
        let misleads = |c: char| {
            matches!(c, ':' | '=' | '"' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
                || c.is_control()
        };
        let (purpose, dice) = (self.purpose, self.dice());
        let is_table = self.rolls[0].table.as_deref() == Some(purpose);
        match purpose {
            _ if self.says_nothing() => dice,
            _ if purpose.contains(misleads) && !is_table => format!("{purpose:?} ({dice})"),
            _ => format!("{purpose} ({dice})"),
        }
    }
}

/// What a secret roll's seal is called, given its `for`: the purpose, or else the dice.
pub fn seal_label(purpose: &str) -> String {
    match split_note(purpose) {
        Some(("", formula)) => formula.to_string(),
        Some((purpose, _)) => purpose.to_owned(),
        None => purpose.to_owned(),
    }
}

//! The dice that a ruleset gets while it resolves.

use crate::Working;

/// One roll as it fell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    /// Its place in the `dice` event.
    pub place: usize,
    pub faces: Vec<u32>,
}

impl Throw {
    /// How it was read on `table`. The `odds` are those of this result, as so many in so many.
    pub fn working(
        &self,
        table: impl Into<String>,
        result: impl Into<String>,
        odds: (u64, u64),
    ) -> Working {
        let (table, result) = (table.into(), result.into());
        Working { rolls: vec![self.place], table, result, odds: Some(odds), ..Working::default() }
    }

    pub fn total(&self) -> i32 {
        self.faces.iter().fold(0i32, |sum, &face| sum.saturating_add_unsigned(face))
    }
}

/// Reads as "4+6 = 10", or "4" for one die.
impl std::fmt::Display for Throw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let faces: Vec<String> = self.faces.iter().map(u32::to_string).collect();
        match faces.as_slice() {
            [face] => f.write_str(face),
            _ => write!(f, "{} = {}", faces.join("+"), self.total()),
        }
    }
}

/// A roll that the rules called for.
#[derive(Clone, Debug)]
pub struct Called {
    /// The side whose luck it is.
    pub side: String,
    pub purpose: String,
    pub count: u32,
    pub sides: u32,
    /// Empty for a secret roll.
    pub faces: Vec<u32>,
    /// The label of the secret that hides it.
    pub secret: Option<String>,
}

/// Gives the face of die `d` in roll `r`, of so many sides.
type Faces<'a> = Box<dyn FnMut(usize, u32, u32) -> u32 + 'a>;

/// The rolls of one `dice` event.
pub struct Dice<'a> {
    faces: Faces<'a>,
    called: Vec<Called>,
}

impl<'a> Dice<'a> {
    pub fn new(faces: impl FnMut(usize, u32, u32) -> u32 + 'a) -> Self {
        Self { faces: Box::new(faces), called: Vec::new() }
    }

    /// Rolls for `side`. The `purpose` enters the log, so it is short and never reworded.
    pub fn roll(
        &mut self,
        side: &str,
        purpose: impl Into<String>,
        count: u32,
        sides: u32,
    ) -> Throw {
        let place = self.called.len();
        let faces: Vec<u32> = (0..count).map(|die| (self.faces)(place, die, sides)).collect();
        self.called.push(Called {
            side: side.to_owned(),
            purpose: purpose.into(),
            count,
            sides,
            faces: faces.clone(),
            secret: None,
        });
        Throw { place, faces }
    }

    /// Rolls behind the sealed secret `label`. The faces reach the rules with that secret.
    pub fn roll_in_secret(&mut self, side: &str, label: &str, count: u32, sides: u32) {
        self.called.push(Called {
            side: side.to_owned(),
            purpose: label.to_owned(),
            count,
            sides,
            faces: Vec::new(),
            secret: Some(label.to_owned()),
        });
    }

    pub fn into_called(self) -> Vec<Called> {
        self.called
    }
}

//! What an expression gives, and how two such go together. VASSAL bends Java's rules for that.

use std::cmp::Ordering;

use super::{Flow, Meter, Operator, Stop};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Whole(i32),
    Real(f64),
    Truth(bool),
    Text(String),
    List(Vec<String>),
}

impl Operator {
    /// `None` if it is no comparison.
    pub fn holds(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtMost => order.is_le(),
            Self::AtLeast => order.is_ge(),
            Self::Less => order.is_lt(),
            Self::More => order.is_gt(),
            _ => return None,
        })
    }

    /// Compares two properties, which are numbers only for the sake of their order.
    pub fn compare(self, left: &str, right: &str, meter: &Meter) -> Flow<bool> {
        let numbers = || left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?);
        Ok(match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Matches => meter.matches_whole(left, right)?,
            Self::Mismatches => !meter.matches_whole(left, right)?,
            _ => self.holds(numbers().unwrap_or(left.cmp(right))) == Some(true),
        })
    }
}

impl Value {
    /// What a function makes of a property.
    pub fn wrapped(text: String) -> Self {
        let truth = text.parse().ok().map(Self::Truth);
        truth.or(text.parse().ok().map(Self::Whole)).unwrap_or(Self::Text(text))
    }

    /// What a bare name does.
    pub fn of_property(text: String, meter: &Meter) -> Self {
        let is_all =
            |signs: &[u8]| text.bytes().all(|it| it.is_ascii_digit() || signs.contains(&it));
        if meter.keeps_zeros && text.len() > 1 && text.starts_with('0') && is_all(b"") {
            return Self::Text(text);
        }
        let real = (is_all(b"+-.") && text.contains('.')).then(|| text.parse().ok()).flatten();
        real.map_or_else(|| Self::wrapped(text), Self::Real)
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Whole(number) => number.to_string(),
            Self::Real(number) => format!("{number:?}"),
            Self::Truth(truth) => truth.to_string(),
            Self::Text(text) => text,
            Self::List(items) => items.join(","),
        }
    }

    pub fn text(&self) -> String {
        self.clone().into_text()
    }

    pub fn truth(&self) -> Flow<bool> {
        if let Self::Truth(truth) = self { Ok(*truth) } else { Err(Stop::Mistake) }
    }

    pub fn real(&self) -> Flow<f64> {
        match *self {
            Self::Whole(number) => Ok(number.into()),
            Self::Real(number) => Ok(number),
            _ => Err(Stop::Mistake),
        }
    }

    pub fn whole(&self) -> Flow<i32> {
        if let Self::Whole(number) = self { Ok(*number) } else { Err(Stop::Mistake) }
    }

    pub fn join(self, operator: Operator, other: Self, meter: &Meter) -> Flow<Self> {
        use Operator::{Matches, Minus, Mismatches, Over, Plus, Remainder, Times};
        let (left, right) = match (self, other) {
            (left @ Self::Whole(_), Self::Text(it)) if it.is_empty() => (left, Self::Whole(0)),
            (Self::Text(it), right @ Self::Whole(_)) if it.is_empty() => (Self::Whole(0), right),
            both => both,
        };
        match (&left, &right, left.real().and_then(|a| Ok((a, right.real()?)))) {
            _ if matches!(operator, Matches | Mismatches) => {
                operator.compare(&left.into_text(), &right.into_text(), meter).map(Self::Truth)
            }
            (&Self::Whole(a), &Self::Whole(b), _) => match operator {
                Plus => Some(Self::Whole(a.wrapping_add(b))),
                Minus => Some(Self::Whole(a.wrapping_sub(b))),
                Times => Some(Self::Whole(a.wrapping_mul(b))),
                Over => a.checked_div(b).map(Self::Whole),
                Remainder => a.checked_rem(b).map(Self::Whole),
                _ => operator.holds(a.cmp(&b)).map(Self::Truth),
            }
            .ok_or(Stop::Mistake),
            (.., Ok((a, b))) => Ok(match operator {
                Plus => Self::Real(a + b),
                Minus => Self::Real(a - b),
                Times => Self::Real(a * b),
                Over => Self::Real(a / b),
                Remainder => Self::Real(a % b),
                _ => Self::Truth(a.partial_cmp(&b).and_then(|it| operator.holds(it)) == Some(true)),
            }),
            _ if operator == Plus => {
                let joined = left.into_text() + &right.into_text();
                meter.pay_for(joined.len()).map(|()| Self::Text(joined))
            }
            _ => {
                let order = left.into_text().cmp(&right.into_text());
                operator.holds(order).map(Self::Truth).ok_or(Stop::Mistake)
            }
        }
    }
}

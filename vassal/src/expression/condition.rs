//! A condition on a piece: BeanShell, or the older `Side = Red && Steps > 1`.

use super::{Flow, Operator, Scope, Text};

/// In the order that VASSAL looks for them.
const SIGNS: [(&str, Operator); 8] = [
    ("!=", Operator::Unequal),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    (">", Operator::More),
    ("<", Operator::Less),
    ("=~", Operator::Matches),
    ("=", Operator::Equal),
    ("!~", Operator::Mismatches),
];

/// One with no text always holds.
#[derive(Default)]
pub struct Condition(pub Text);

impl From<&str> for Condition {
    fn from(raw: &str) -> Self {
        Self(raw.trim().into())
    }
}

impl Condition {
    pub fn is_empty(&self) -> bool {
        self.0.raw.is_empty()
    }

    /// As it is put to other pieces, if a `$name$` in it stands for something of the asker's.
    pub fn asked_by(&self, asker: &dyn Scope) -> Flow<Option<Self>> {
        let filled = self.0.has_names().then(|| self.0.filled(asker, |name| name));
        Ok(filled.transpose()?.map(|it| it.as_str().into()))
    }

    pub fn holds(&self, scope: &dyn Scope) -> Flow<bool> {
        if self.is_empty() {
            return Ok(true);
        } else if self.0.braced().is_some() {
            return Ok(self.0.text(scope)? == "true");
        }
        'choices: for choice in self.0.text(scope)?.split("||") {
            for comparison in choice.split("&&") {
                if !compares(comparison, scope)? {
                    continue 'choices;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}

fn compares(comparison: &str, scope: &dyn Scope) -> Flow<bool> {
    scope.meter().spend(1)?;
    let Some(&(sign, operator)) = SIGNS.iter().find(|it| comparison.contains(it.0)) else {
        return Ok(true);
    };
    let mut sides = comparison.split(sign).map(str::trim);
    let [name, wanted] = [(); 2].map(|()| sides.next().unwrap_or_default());
    let value = scope.property(name)?;
    let value = match (value.as_deref(), wanted) {
        (None, "false") if matches!(operator, Operator::Equal | Operator::Unequal) => "false",
        (value, _) => value.unwrap_or("null"),
    };
    operator.compare(value, wanted, scope.meter())
}

//! Scenarios as the first release had them. It refuses a member that it does not know, and it must
//! be able to play a game of format 1.

use std::collections::BTreeSet;

use serde_json::Value;

use super::scenario::{from_toml, overlay};
use crate::{Refusal, Scenario};

const FILES: [(&str, &str); 4] = [
    ("blood-on-the-snow", include_str!("blood-on-the-snow.toml")),
    ("rebellion", include_str!("rebellion.toml")),
    ("delayed-rebellion", include_str!("delayed-rebellion.toml")),
    ("first-assault", include_str!("first-assault.toml")),
];

fn released(name: &str) -> Option<Value> {
    let mut data = from_toml(FILES.iter().find(|(it, _)| *it == name)?.1).ok()?;
    let Some(base) = data.as_object_mut()?.remove("extends") else { return Some(data) };
    let mut base = released(base.as_str()?)?;
    overlay(&mut base, data);
    Some(base)
}

/// The path and value of each member, with nothing for a place in a list.
fn members(value: &Value, path: &str, found: &mut Vec<(String, Value)>) {
    value.as_array().into_iter().flatten().for_each(|item| members(item, path, found));
    for (name, member) in value.as_object().into_iter().flatten() {
        let path = format!("{path}.{name}");
        members(member, &path, found);
        found.push((path, member.clone()));
    }
}

/// Drops each of the `later` members that is as it was shipped, and gives the path of one that is not.
fn drop_later(value: &mut Value, path: &str, later: &[(String, Value)]) -> Result<(), String> {
    if let Value::Array(items) = value {
        return items.iter_mut().try_for_each(|item| drop_later(item, path, later));
    }
    let Value::Object(object) = value else { return Ok(()) };
    for (name, mut member) in std::mem::take(object) {
        let path = format!("{path}.{name}");
        let mut shipped = later.iter().filter(|(it, _)| *it == path).peekable();
        if shipped.peek().is_none() {
            drop_later(&mut member, &path, later)?;
            object.insert(name, member);
        } else if shipped.all(|(_, it)| *it != member) {
            return Err(path);
        }
    }
    Ok(())
}

impl Scenario {
    /// A shipped scenario's first edition; or any other, less what it only inherits from a later one.
    pub(crate) fn for_first_release(mut self) -> Result<Self, Refusal> {
        if let Some(first) = released(self.name())
            && Self::shipped(self.name()).as_ref() == Some(&self)
        {
            return Ok(Self(first));
        }
        let (mut then, mut later) = (Vec::new(), Vec::new());
        for (name, _) in FILES {
            let Some(now) = Self::shipped(name).filter(|it| it.rules() == self.rules()) else {
                continue;
            };
            members(&released(name).unwrap_or_default(), "", &mut then);
            members(&now.0, "", &mut later);
        }
        let known: BTreeSet<_> = then.into_iter().map(|(path, _)| path).collect();
        later.retain(|(path, _)| !known.contains(path));
        drop_later(&mut self.0, "", &later).map(|()| self).map_err(|path| {
            Refusal::new(format!(
                "the first release cannot play a scenario that changes `{}`",
                &path[1..]
            ))
            .hint("Leave that as it is shipped, or start the game in format 2.")
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_file_is_the_edition_that_was_released() {
        for (name, _) in FILES {
            let shipped = crate::rules::shipped().find(|it| it.name == name).unwrap();
            let first = Scenario::shipped(shipped.name).unwrap().for_first_release().unwrap();
            assert_eq!(first.hash(), shipped.hashes[0], "{}", shipped.name);
        }
    }

    #[test]
    fn a_later_member_is_dropped_unless_it_was_changed() {
        let later = [(".troops.halves".to_owned(), json!(2))];
        let mut inherited = json!({"troops": [{"count": 5, "halves": 2}, {"count": 6}]});
        assert_eq!(drop_later(&mut inherited, "", &later), Ok(()));
        assert_eq!(inherited, json!({"troops": [{"count": 5}, {"count": 6}]}));
        let changed = drop_later(&mut json!({"troops": [{"halves": 1}]}), "", &later);
        assert_eq!(changed, Err(".troops.halves".to_owned()));
    }
}

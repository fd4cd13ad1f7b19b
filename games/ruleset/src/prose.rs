//! Small turns of phrase.

use std::fmt::Display;

/// "a", "a and b", "a, b and c".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    join(&mut items.into_iter(), "and")
}

/// "a", "a or b", "a, b or c".
pub fn either<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    join(&mut items.into_iter(), "or")
}

fn join<T: Display>(items: &mut dyn Iterator<Item = T>, word: &str) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    match items.split_last() {
        None => "none".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {word} {last}", rest.join(", ")),
    }
}

/// "1 PIP", "2 PIPs".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// So many out of so many, as "42%".
pub fn percent(part: u64, whole: u64) -> String {
    format!("{}%", (part * 200 + whole) / (whole * 2).max(1))
}

/// The values that share each key, in the order that the keys first come.
pub fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

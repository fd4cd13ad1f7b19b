//! VASSAL's lists: items with one character between them, and a backslash before any in an item.

fn unquoted(item: &str) -> &str {
    item.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(item)
}

pub fn split(list: &str, between: char) -> Vec<String> {
    let (mut items, mut item) = (Vec::new(), String::new());
    let mut parts = list.split(between).peekable();
    while let Some(part) = parts.next() {
        match part.strip_suffix('\\').filter(|_| parts.peek().is_some()) {
            Some(start) => item.extend([start, between.encode_utf8(&mut [0; 4])]),
            None => {
                item.push_str(part);
                items.push(unquoted(&item).to_owned());
                item.clear();
            }
        }
    }
    items
}

fn quoted(item: &str) -> String {
    match item.ends_with('\\') || item.len() > 1 && unquoted(item) != item {
        true => format!("'{item}'"),
        false => item.to_owned(),
    }
}

pub fn join<T: AsRef<str>>(items: impl IntoIterator<Item = T>, between: char) -> String {
    let escaped = |item: T| quoted(item.as_ref()).replace(between, &format!("\\{between}"));
    Vec::from_iter(items.into_iter().map(escaped)).join(between.encode_utf8(&mut [0; 4]))
}

/// What `unnest` reads.
pub fn nest<'t>(items: impl Iterator<Item = &'t str>) -> String {
    let (mut items, mut whole) = (items.enumerate().peekable(), String::new());
    while let Some((depth, item)) = items.next() {
        let tab = |depth: usize| "\\".repeat(depth) + "\t";
        match items.peek() {
            Some(_) => whole.extend([quoted(item).replace('\t', &tab(depth + 1)), tab(depth)]),
            None => whole += &item.replace('\t', &tab(depth)),
        }
    }
    whole
}

/// A list with commas, in which no text is no item.
pub fn list(text: &str) -> Vec<String> {
    if text.is_empty() { Vec::new() } else { split(text, ',') }
}

/// A piece is a trait, a tab, and the piece within it as one item. So the tab after trait `n` has
/// `n` backslashes, and one pass finds them all where unwrapping each would copy all the rest.
pub fn unnest(mut rest: &str) -> Vec<String> {
    let (mut items, mut item) = (Vec::new(), String::new());
    while let Some((part, after)) = rest.split_once('\t') {
        let bare = part.trim_end_matches('\\');
        rest = after;
        if part.len() - bare.len() > items.len() {
            item.extend([&part[..part.len() - items.len() - 1], "\t"]);
        } else {
            item.push_str(bare);
            items.push(unquoted(&item).to_owned());
            item.clear();
            rest = unquoted(rest);
        }
    }
    items.push(item + rest);
    items
}

/// A list whose items go by their places. One that is not there is empty.
pub struct Fields(pub Vec<String>);

impl Fields {
    pub fn of(list: &str, between: char) -> Self {
        Self(split(list, between))
    }

    pub fn text(&self, place: usize) -> &str {
        self.0.get(place).map_or("", String::as_str)
    }

    /// `usual` is for a list that ends before that place, as an older VASSAL's may.
    pub fn or<'a>(&'a self, place: usize, usual: &'a str) -> &'a str {
        self.0.get(place).map_or(usual, String::as_str)
    }

    pub fn is(&self, place: usize) -> bool {
        self.text(place) == "true"
    }

    pub fn number(&self, place: usize) -> Option<i32> {
        number(self.text(place))
    }
}

/// Bounded, so that no sum of a few overflows.
pub fn number(text: &str) -> Option<i32> {
    let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(number.round().clamp(-30_000.0, 30_000.0) as i32)
}

#[cfg(test)]
#[test]
fn escapes_and_quotes_come_off_one_level_at_a_time() {
    assert_eq!(split(r"a\;b;;'c\';d\\;e", ';'), ["a;b", "", r"c\", r"d\;e"]);
    assert_eq!(unnest("a\tb\\\\\tc\\\t\\\\\td"), ["a", "b\tc", "", "d"]);
    assert_eq!(unnest("'a\\'\t'b\\\tc'"), ["a\\", "b", "c"]);
}

#[cfg(test)]
#[test]
fn what_is_joined_comes_apart_again() {
    let items = ["a;b", "", r"c\", "'d'", "e\tf", "g"];
    assert_eq!(split(&join(items, ';'), ';'), items);
    assert_eq!(unnest(&nest(items.into_iter())), items);
}

//! The elements of a `buildFile`, each of which is named for a Java class.

use roxmltree::Node;

use crate::sequence::number;

pub type Element<'a> = Node<'a, 'a>;

pub trait Component<'a>: Sized {
    /// Without its package.
    fn class(self) -> &'a str;
    fn word(self, attribute: &str) -> &'a str;
    fn is(self, attribute: &str) -> bool;
    fn number(self, attribute: &str) -> Option<i32>;
    fn within(self, class: &'static str) -> impl Iterator<Item = Element<'a>>;
}

impl<'a> Component<'a> for Element<'a> {
    fn class(self) -> &'a str {
        self.tag_name().name().rsplit('.').next().unwrap_or_default()
    }

    fn word(self, attribute: &str) -> &'a str {
        self.attribute(attribute).unwrap_or_default()
    }

    fn is(self, attribute: &str) -> bool {
        self.word(attribute) == "true"
    }

    fn number(self, attribute: &str) -> Option<i32> {
        number(self.word(attribute))
    }

    fn within(self, class: &'static str) -> impl Iterator<Item = Element<'a>> {
        self.descendants().filter(move |it| it.is_element() && it.class() == class)
    }
}

/// One line of plain text, with no HTML, and no longer than a scenario allows.
pub fn plain(text: &str) -> String {
    let mut parts = text.split('<');
    let first = parts.next();
    let untagged = parts.map(|part| part.split_once('>').map_or(part, |(_, after)| after));
    let words = first.into_iter().chain(untagged).flat_map(str::split_whitespace);
    let line = words.take(100).collect::<Vec<_>>().join(" ").replace("&nbsp;", " ");
    line.chars().filter(|c| !c.is_control()).take(100).collect::<String>().trim().to_owned()
}

/// A dash between words is only a gap.
pub fn slug(name: &str) -> String {
    pbem_ruleset::names::slug(&name.replace('-', " "))
}

/// "255,0,51" as "#ff0033".
pub fn colour(text: &str) -> Option<String> {
    let parts: Vec<u8> = text.split(',').map_while(|part| part.trim().parse().ok()).collect();
    Some(format!("#{}", hex::encode(parts.get(..3)?)))
}

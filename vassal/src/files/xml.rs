//! The elements of a `buildFile`, each of which is named for a Java class.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::html;
use super::package::parse_xml;
use super::sequence::{Fields, number, split};
use crate::Result;

pub struct Element {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::of(parse_xml(text)?.root_element()))
    }

    fn of(node: Node) -> Self {
        Self {
            tag: node.tag_name().name().to_owned(),
            attributes: node.attributes().map(|it| (it.name().into(), it.value().into())).collect(),
            text: node.text().unwrap_or_default().trim_start().to_owned(),
            children: node.children().filter(Node::is_element).map(Self::of).collect(),
        }
    }

    /// Without its package.
    pub fn class(&self) -> &str {
        self.tag.rsplit('.').next().unwrap_or_default()
    }

    /// The Java classes within it that are not VASSAL's. One may be in no package.
    pub fn own_classes(&self) -> BTreeSet<&str> {
        let is_a_class = |tag: &str| {
            tag.contains('.') || self.tag.contains('.') && tag.starts_with(char::is_uppercase)
        };
        let tags = self.descendants().map(|it| &*it.tag);
        tags.filter(|it| is_a_class(it) && !it.starts_with("VASSAL.")).collect()
    }

    /// The values of all the attributes within it.
    pub fn mentions(&self) -> BTreeSet<&str> {
        self.descendants().flat_map(|it| &it.attributes).map(|it| &*it.1).collect()
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == attribute).map(|it| &*it.1)
    }

    pub fn word(&self, attribute: &str) -> &str {
        self.get(attribute).unwrap_or_default()
    }

    pub fn is(&self, attribute: &str) -> bool {
        self.word(attribute) == "true"
    }

    pub fn number(&self, attribute: &str) -> Option<i32> {
        number(self.word(attribute))
    }

    /// The first of these attributes that has any words.
    pub fn first_of(&self, attributes: &[&str]) -> String {
        let mut words = attributes.iter().map(|it| plain(self.word(it)));
        words.find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Itself, and then all that is in it, as the file lists them.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut open = vec![self];
        std::iter::from_fn(move || open.pop().inspect(|it| open.extend(it.children.iter().rev())))
    }

    pub fn within(&self, class: &'static str) -> impl Iterator<Item = &Self> {
        self.descendants().filter(move |it| it.class() == class)
    }

    /// Where a path such as `a.PieceWindow:Tray/a.ListWidget:Units` leads, as places among children.
    /// Where no name fits, any element of that class will do.
    fn route(&self, steps: &[String]) -> Option<Vec<usize>> {
        let Some((step, rest)) = steps.split_first() else { return Some(Vec::new()) };
        let step = Fields::of(step, ':');
        let is_named = |it: &Self| {
            ["name", "entryName", "mapName"].iter().any(|name| it.get(name) == Some(step.text(1)))
        };
        let alike = self.children.iter().enumerate().filter(|(_, it)| it.tag == step.text(0));
        let mut alike = Vec::from_iter(alike);
        alike.sort_by_key(|(_, it)| !is_named(it));
        alike.into_iter().find_map(|(place, it)| Some([vec![place], it.route(rest)?].concat()))
    }

    fn route_to(&self, path: &str) -> Option<Vec<usize>> {
        self.route(&if path.is_empty() { Vec::new() } else { split(path, '/') })
    }

    pub fn at(&self, path: &str) -> Option<&Self> {
        Some(self.route_to(path)?.into_iter().fold(self, |it, place| &it.children[place]))
    }

    /// Adds what an extension has. Says whether the module had a place for all of it.
    pub fn extend(&mut self, extension: Self) -> bool {
        let mut has_fitted = true;
        for added in extension.children {
            // Extensions could otherwise nest without end.
            let route = self.route_to(added.word("target")).filter(|it| it.len() < 30);
            has_fitted &= route.is_some();
            if let Some(route) = route {
                let target = route.into_iter().fold(&mut *self, |it, at| &mut it.children[at]);
                target.children.extend(added.children);
            }
        }
        has_fitted
    }
}

/// One line, no longer than a scenario allows.
pub fn short(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(100).collect()
}

/// The same with no HTML, and single spaces.
pub fn plain(text: &str) -> String {
    let has_markup = text.contains('>') || text.contains('&') && text.contains(';');
    let text = if has_markup { html::words(text) } else { text.to_owned() };
    short(&text.split_whitespace().take(100).collect::<Vec<_>>().join(" ")).trim().to_owned()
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

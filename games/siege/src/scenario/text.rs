//! Pieces of scenario text that check themselves as they are read.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::Deserialize;

use super::hex::Hex;

/// A word that orders may use.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Words that have their own meaning in an order.
const RESERVED: [&str; 15] = [
    "all", "and", "at", "face", "ladder", "near", "off", "seed", "stand", "to", "toward", "up",
    "via", "with", "yield",
];

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let lettered = name.starts_with(|c: char| c.is_ascii_lowercase());
        if !lettered || name.len() > 24 || !name.chars().all(plain) {
            return Err(
                "a name is 1 to 24 small letters, digits and hyphens, a letter first".into()
            );
        }
        if Hex::parse(&name).is_some() || RESERVED.contains(&name.as_str()) {
            return Err(format!("`{name}` already means something in an order"));
        }
        Ok(Self(name))
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// One line for people to read.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Title(String);

impl TryFrom<String> for Title {
    type Error = &'static str;

    fn try_from(title: String) -> Result<Self, Self::Error> {
        if title.chars().count() > 200 || title.chars().any(char::is_control) {
            return Err("a title is one line of at most 200 characters");
        }
        Ok(Self(title))
    }
}

macro_rules! reads_as_text {
    ($($checked:ty),+) => {$(
        impl Deref for $checked {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $checked {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )+};
}
reads_as_text!(Name, Title);

/// Hexes with spaces between: never none.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Hexes(Vec<Hex>);

impl TryFrom<String> for Hexes {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let hexes = text.split_whitespace().take(501).map(|name| Hex::try_from(name.to_owned()));
        let hexes = hexes.collect::<Result<Vec<_>, _>>()?;
        match hexes.len() {
            1..=500 => Ok(Self(hexes)),
            _ => Err("a list has from 1 to 500 hexes".into()),
        }
    }
}

impl Deref for Hexes {
    type Target = [Hex];

    fn deref(&self) -> &[Hex] {
        &self.0
    }
}

//! A link to a club, found in any text. Finding one calls nobody.

use std::fmt;

use super::scanners::{is_beside_a_link, undone};
use crate::records::Token;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Game,
    SignUp,
    /// The members' link.
    Club,
}

impl Kind {
    /// A mail that invites to a game may give its club's link too, and the game's is the one meant.
    const ALL: [Self; 3] = [Self::Game, Self::SignUp, Self::Club];

    fn mark(self) -> &'static str {
        match self {
            Self::Game => "#game=",
            Self::SignUp => "#sign-up=",
            Self::Club => "#club=",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClubLink {
    /// It ends with a slash.
    pub address: String,
    pub kind: Kind,
    pub token: Token,
}

impl ClubLink {
    pub fn find(text: &str) -> Option<Self> {
        Self::in_plain(&undone(text))
    }

    /// For text whose links are as they were written.
    pub(super) fn in_plain(text: &str) -> Option<Self> {
        Kind::ALL.into_iter().find_map(|kind| {
            tokens(text, kind.mark()).find_map(|(before, token)| {
                // An IPv6 address has brackets.
                let word = before.rsplit(|it| is_beside_a_link(it) && !"[]".contains(it)).next()?;
                let address = word[word.find("http")?..].trim_end_matches('/');
                Some(Self { address: format!("{address}/"), kind, token })
            })
        })
    }
}

impl fmt::Display for ClubLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.address, self.kind.mark(), self.token)
    }
}

/// Whether the text is a club's link and no more, though perhaps cut short.
pub fn is_alone(text: &str) -> bool {
    let text = text.trim().trim_start_matches('<');
    text.starts_with("http") && !text.contains(char::is_whitespace) && {
        let plain = undone(text);
        Kind::ALL.iter().any(|kind| plain.contains(kind.mark()))
    }
}

/// Each token that follows `mark`, with the text before it. A mail program may have broken it over
/// lines, and quoted each.
pub(super) fn tokens<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = (&'a str, Token)> {
    text.split(mark).zip(text.split(mark).skip(1)).filter_map(|(before, after)| {
        let digits = after.bytes().filter(|it| !it.is_ascii_whitespace() && *it != b'>');
        let digits: Vec<u8> = digits.take(2 * size_of::<Token>()).collect();
        Some((before, pbem_core::Hex(hex::FromHex::from_hex(digits).ok()?)))
    })
}

#[cfg(test)]
#[test]
fn a_link_is_found_among_words_and_a_game_s_comes_first() {
    let token = "0123456789abcdef".repeat(2);
    let link = format!("https://club.example/pbem/#game={token}");
    for text in [
        format!("<{link}>."),
        format!("Join us (https://club.example/#club={token}), and then:{link}, please"),
        format!("> {}\r\n> {}\r\n", &link[..50], &link[50..]),
        format!("<a href='{link}'>the game</a>"),
        format!("https://a.example/?url={}&data=1", link.replace('#', "%23")),
    ] {
        assert_eq!(ClubLink::find(&text).unwrap().to_string(), link, "{text}");
    }
    assert!(is_alone(&link[..50]) && ClubLink::find(&link[..50]).is_none());
    assert!(!is_alone(&format!("{link} is the link")));
    let local = format!("http://[::1]:80/#club={token}");
    assert_eq!(ClubLink::find(&local).unwrap().address, "http://[::1]:80/");
}

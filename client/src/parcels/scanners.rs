//! Undoing what a mail scanner does to a link: it puts its own address there, with ours inside.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use percent_encoding::percent_decode_str;

/// A forwarded mail passes several scanners.
const MOST_SCANNERS: usize = 5;

/// Whether a character cannot be part of a link, in plain text or in HTML.
pub(super) fn is_beside_a_link(letter: char) -> bool {
    !letter.is_ascii_graphic() || "<>\"'()[]".contains(letter)
}

/// The text, with each link as it was written. What a link gains by this is ASCII.
pub(super) fn undone(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_beside_a_link) {
        let word = piece.trim_end_matches(is_beside_a_link);
        let (before, link) = word.split_at(word.find("http").unwrap_or(word.len()));
        let links = std::iter::successors(inner(link), |link| inner(link));
        let last = links.take(MOST_SCANNERS).last().filter(|link| link.is_ascii());
        plain.extend([before, last.as_deref().unwrap_or(link), &piece[word.len()..]]);
    }
    plain
}

fn inner(link: &str) -> Option<String> {
    let link = link.strip_prefix("http")?;
    if let Some((_, rest)) = link.split_once("/v3/__") {
        return proofpoint_3(rest);
    }
    // Some leave the fragment where it was.
    let (link, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
    let escaped = match link.split_once("/v2/url?u=") {
        Some((_, rest)) => rest.replace('-', "%").replace('_', "/"),
        None => {
            let mut starts = link.match_indices("http").map(|(at, _)| &link[at..]);
            starts.find(|rest| rest[4..].trim_start_matches('s').starts_with([':', '%']))?.into()
        }
    };
    Some(percent_decode_str(escaped.split('&').next()?).decode_utf8_lossy().into_owned() + fragment)
}

/// `LINK__;LETTERS!…`. In LINK, `*` stands for the next of the letters, and `**A` for two of them.
fn proofpoint_3(rest: &str) -> Option<String> {
    let (link, letters) = rest.rsplit_once("__;")?;
    let letters = letters.split('!').next()?.trim_end_matches('=');
    let mut letters = BASE64_URL_SAFE_NO_PAD.decode(letters).ok()?.into_iter().map(char::from);
    let (mut plain, mut link) = (String::new(), link.chars().peekable());
    while let Some(letter) = link.next() {
        match letter {
            '*' if link.next_if_eq(&'*').is_some() => {
                let run = BASE64_URL_SAFE_NO_PAD.decode(format!("AAA{}", link.next()?)).ok()?;
                plain.extend(letters.by_ref().take(usize::from(*run.last()?) + 2));
            }
            '*' => plain.push(letters.next()?),
            _ => plain.push(letter),
        }
    }
    Some(plain)
}

#[cfg(test)]
#[test]
fn each_scanner_s_link_gives_the_one_that_was_written() {
    for scanned in [
        "https://my-club.example/a_b/#turn=x-_y",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fmy-club.example%2Fa_b%2F%23turn%3Dx-_y&data=05%7C02&reserved=0",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3a%2f%2fmy-club.example%2fa_b%2f&amp;reserved=0#turn=x-_y",
        "https://www.google.com/url?q=https://my-club.example/a_b/%23turn%3Dx-_y&sa=D&usg=AOv",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__my-2Dclub.example_a-5Fb_-23turn-3Dx-2D-5Fy&d=DwMF&e=",
        "https://urldefense.com/v3/__https://my-club.example/a_b/*turn=x-_y__;Iw!!AbC!dEf$",
        "https://urldefense.com/v3/__https://my-club.example/a_b**Aturn=x-_y__;LyM!!AbC!dEf$",
        "https://secure-web.cisco.com/1httpAb/https%3A%2F%2Fmy-club.example%2Fa_b%2F%23turn%3Dx-_y",
        "https://www.google.com/url?q=https%3A%2F%2Fa.example%2F%3Furl%3Dhttps%253A%252F%252Fmy-club.example%252Fa_b%252F%2523turn%253Dx-_y%26data%3D1&sa=D",
    ] {
        let text = format!("Caf\u{e9} <a href=\"{scanned}\">here</a>\n{scanned}");
        assert_eq!(undone(&text), text.replace(scanned, "https://my-club.example/a_b/#turn=x-_y"));
    }
    for odd in ["http", "httphttp", "https://a/v3/__*__;!", "https://a/?u=http://b/%FF%E2%82%AC"] {
        assert_eq!(undone(odd), odd);
    }
}

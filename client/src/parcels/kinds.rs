//! Telling what a file is from its content.

use pbem_core::decode;

use super::containers::{Container, WINMAIL, ZIP, mentions_a_log};
use super::mime::lines;
use super::unread::Hides;

/// How many bytes of a file tell what it is.
pub const START: usize = 4096;
/// How each line of a log starts.
pub const EVENT: &[u8] = b"{\"seq\":";

/// Whether a file that starts so is worth reading in full, when it is merely found in a folder.
pub fn may_hold_a_turn(start: &[u8], size: u64) -> bool {
    const LIKELY_PASTE: u64 = 2 << 20;
    const LIKELY_ZIP: u64 = 10 << 20;
    let text = decode(start);
    match Container::of(start, "") {
        Some(ZIP) => size <= LIKELY_ZIP || mentions_a_log(start),
        Some(other) => {
            other == WINMAIL || other.hides == Hides::PerhapsATurn && mentions_a_log(start)
        }
        None => {
            opens_as_json(start)
                || super::archived::is_ours(start)
                || is_mbox(&text)
                || is_message(without_length(text.trim_ascii_start()))
                || size <= LIKELY_PASTE && !is_binary(&text)
        }
    }
}

/// What a Mac sends beside a file, under much the same name.
pub fn is_resource_fork(file: &[u8]) -> bool {
    file.starts_with(&[0, 5, 0x16, 7])
}

/// Whether the text opens with headers as mail has them. The "From:" and "Subject:" that a person
/// copies off his screen do not count.
pub fn is_message(bytes: &[u8]) -> bool {
    const TELLING: [&str; 5] =
        ["mime-version", "content-type", "message-id", "received", "content-transfer-encoding"];
    let mut names = lines(bytes)
        .take(2000)
        .take_while(|line| !line.trim_ascii().is_empty())
        .filter(|line| !line[0].is_ascii_whitespace())
        .map_while(|line| Some(&line[..line.iter().position(|&byte| byte == b':')?]))
        .take_while(|name| name.iter().all(u8::is_ascii_graphic));
    names.any(|name| TELLING.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes())))
}

pub fn opens_as_json(file: &[u8]) -> bool {
    let start = decode(&file[..file.len().min(START)]);
    let members = start.trim_ascii_start().strip_prefix(b"{");
    members.is_some_and(|members| members.trim_ascii_start().starts_with(b"\""))
}

pub fn opens_as_events(file: &[u8]) -> bool {
    decode(&file[..file.len().min(START)]).trim_ascii_start().starts_with(EVENT)
}

/// Tells a log from other JSON that a player may attach.
pub fn is_log(file: &[u8]) -> bool {
    /// The largest event, in UTF-16.
    const FIRST_EVENT: usize = 8 << 20;
    opens_as_json(file) && {
        let text = decode(&file[..file.len().min(FIRST_EVENT)]);
        let first = lines(text.trim_ascii_start()).next().unwrap_or_default();
        let first = String::from_utf8_lossy(first);
        first.contains("\"pbem_proof\"") || first.contains("\"seq\"") && first.contains("\"kind\"")
    }
}

/// A stray NUL does not make it so.
pub fn is_binary(file: &[u8]) -> bool {
    file.iter().take(START).filter(|&&byte| byte == 0).count() > 4
}

pub fn is_mbox(text: &[u8]) -> bool {
    text.starts_with(b"From ") && is_message(after_first_line(text))
}

/// Apple Mail puts a message's length on a line before it.
pub fn without_length(text: &[u8]) -> &[u8] {
    let rest = after_first_line(text);
    let first = text[..text.len() - rest.len()].trim_ascii();
    if first.iter().all(u8::is_ascii_digit) && is_message(rest) { rest } else { text }
}

fn after_first_line(text: &[u8]) -> &[u8] {
    text.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default()
}

//! Telling what a file is from its content.

use pbem_core::decode;

use super::mime::lines;
use crate::failure::Failure;

/// Whether a file that starts so is worth reading in full, when it is merely found in a folder.
pub fn may_hold_a_turn(start: &[u8], size: u64) -> bool {
    const LIKELY_PASTE: u64 = 2 << 20;
    let text = decode(start);
    opens_as_json(start)
        || is_mbox(&text)
        || is_message(&text)
        || size <= LIKELY_PASTE && !is_binary(&text) && unopenable(start).is_none()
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
    let start = decode(&file[..file.len().min(4096)]);
    let members = start.trim_ascii_start().strip_prefix(b"{");
    members.is_some_and(|members| members.trim_ascii_start().starts_with(b"\""))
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
    file.iter().take(4096).filter(|&&byte| byte == 0).count() > 4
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

/// Wrappers that are recognised but not opened.
pub fn unopenable(file: &[u8]) -> Option<Failure> {
    let (reason, hint) = match file {
        [0x78, 0x9f, 0x3e, 0x22, ..] => (
            "Outlook has wrapped the attachments in winmail.dat",
            "Ask the sender to choose Plain Text or HTML under Format Text and send again, or to paste what `pbem send --text` prints.",
        ),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => (
            "this is an Outlook .msg or a Word file",
            "Open it, and save the attached .pbem file by itself, or the pasted turn as plain text.",
        ),
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => (
            "this is a zip or gzip archive, or a Word file",
            "Unpack the log from it, or save the pasted turn as plain text.",
        ),
        _ => return None,
    };
    Some(Failure::new(reason).hint(hint))
}

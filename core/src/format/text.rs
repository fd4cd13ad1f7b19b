//! From a file's bytes to its lines.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8};

/// The file as UTF-8 with no byte order mark. Damage is not mended with a letter that could have
/// been signed, so that it is found on its own line.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    if encoding == UTF_8 {
        return bytes[mark..].into();
    }
    // A line end may have been added as one byte.
    let is_padded = bytes.len() % 2 == 1 && bytes.last().is_some_and(u8::is_ascii_whitespace);
    let units = &bytes[..bytes.len() - usize::from(is_padded)];
    let (mut decoder, mut text) =
        (encoding.new_decoder(), String::with_capacity(units.len() / 2 * 3 + 16));
    let (result, read) = decoder.decode_to_string_without_replacement(units, &mut text, true);
    if result != DecoderResult::InputEmpty {
        // No line of JSON may have a control character.
        text.push('\u{1a}');
        _ = decoder.decode_to_string(&units[read..], &mut text, true);
    }
    text.into_bytes().into()
}

/// The lines that are not blank, up to any slips.
pub(crate) fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    all_lines(split_slips(text).0)
}

pub(super) fn all_lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let end = line_end(text);
    text.split(move |&byte| byte == end).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn line_end(text: &[u8]) -> u8 {
    if text.trim_ascii().contains(&b'\n') { b'\n' } else { b'\r' }
}

/// Parts the text where its closing run of slips starts.
pub(crate) fn split_slips(text: &[u8]) -> (&[u8], &[u8]) {
    let (end, mut events, mut read) = (line_end(text), text.len(), 0);
    for line in text.rsplit(|&byte| byte == end) {
        read += line.len() + 1;
        match line.trim_ascii_start() {
            [] => {}
            [b'{', rest @ ..] if rest.trim_ascii_start().starts_with(b"\"pbem_slip\"") => {
                events = text.len() + 1 - read
            }
            _ => break,
        }
    }
    text.split_at(events)
}

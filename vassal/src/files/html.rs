//! A module's HTML as plain parts. No tag, style or script of it goes any further.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part<Picture> {
    Heading(String),
    Text(String),
    /// Of a table.
    Row(Vec<String>),
    Picture(Picture),
}

const BLOCKS: [&str; 11] =
    ["p", "div", "br", "li", "ul", "ol", "dt", "dd", "hr", "pre", "blockquote"];

#[derive(Default)]
struct Reader {
    parts: Vec<Part<String>>,
    words: String,
    row: Option<Vec<String>>,
}

impl Reader {
    fn take_words(&mut self) -> String {
        std::mem::take(&mut self.words).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn end_block(&mut self, part: fn(String) -> Part<String>) {
        if self.row.is_some() {
            return self.words.push(' ');
        }
        let words = self.take_words();
        self.parts.extend((!words.is_empty()).then(|| part(words)));
    }

    fn end_cell(&mut self) {
        let words = self.take_words();
        match self.row.as_mut().and_then(|row| row.last_mut()) {
            Some(cell) => *cell = words,
            None => self.words = words,
        }
    }

    fn end_row(&mut self) {
        self.end_cell();
        let row = self.row.take().filter(|row| row.iter().any(|cell| !cell.is_empty()));
        self.parts.extend(row.map(Part::Row));
        self.end_block(Part::Text);
    }

    fn tag(&mut self, name: &str, opens: bool) {
        match (name, opens) {
            ("tr" | "table", _) => self.end_row(),
            ("td" | "th", true) => {
                self.end_cell();
                self.row.get_or_insert_default().push(String::new());
            }
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => {
                self.end_block(if opens { Part::Text } else { Part::Heading })
            }
            _ if BLOCKS.contains(&name) => self.end_block(Part::Text),
            _ => {}
        }
        if (name, opens) == ("li", true) {
            self.words.push_str("\u{2022} ");
        }
    }
}

/// Each picture goes by the address that the text gives it.
pub fn parts(html: &str) -> Vec<Part<String>> {
    let (mut emitter, mut reader, mut is_shown) =
        (DefaultEmitter::default(), Reader::default(), true);
    emitter.naively_switch_states(true);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let name = text(&tag.name);
                is_shown = !matches!(&*name, "script" | "style" | "title");
                reader.tag(&name, true);
                if let Some(source) = tag.attributes.get(&b"src"[..]).filter(|_| name == "img") {
                    reader.end_block(Part::Text);
                    reader.parts.push(Part::Picture(text(&source.value)));
                }
            }
            Token::EndTag(tag) => {
                is_shown = true;
                reader.tag(&text(&tag.name), false);
            }
            Token::String(words) if is_shown => reader.words += &text(&words.value),
            _ => {}
        }
    }
    reader.end_row();
    reader.parts
}

/// A line for each part that has words.
pub fn words(html: &str) -> String {
    let lines = parts(html).into_iter().filter_map(|part| match part {
        Part::Heading(text) | Part::Text(text) => Some(text),
        Part::Row(cells) => Some(cells.join(" | ")),
        Part::Picture(_) => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
#[test]
fn only_words_tables_and_pictures_come_through() {
    let html = "<title>T</title><script>if (a<b) fetch('x')</script><h1>Odds</h1>Roll &amp; <b>read</b>\
        <table><tr><th>Die<td></td><td>1-1<br>up</tr></table><img src=crt.png onerror=go()>";
    let row = ["Die", "", "1-1 up"].map(String::from).into();
    let wanted = [
        Part::Heading("Odds".into()),
        Part::Text("Roll & read".into()),
        Part::Row(row),
        Part::Picture("crt.png".into()),
    ];
    assert_eq!(parts(html), wanted);
}

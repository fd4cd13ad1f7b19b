//! Reading a typed order word by word.

use crate::{OrderError, Refusal};

/// The words of an order, in lower case. Commas and any kind of space divide them.
pub struct Words {
    words: Vec<String>,
    at: usize,
    form: &'static str,
}

impl Words {
    /// `form` is the hint for an order that cannot be read.
    pub fn new(order: &str, form: &'static str) -> Self {
        // Word processors turn hyphens into dashes, and web pages add spaces with no width.
        let dash = |c: char| matches!(c, '\u{2010}'..='\u{2014}' | '\u{2212}');
        let plain = order.to_lowercase().replace(dash, "-").replace(['\u{200b}', '\u{feff}'], "");
        let words = plain
            .trim_end()
            .trim_end_matches('.')
            .split(|c: char| c.is_whitespace() || c == ',')
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        Self { words, at: 0, form }
    }

    /// Narrows the hint, once the kind of order is known.
    pub fn form(&mut self, form: &'static str) {
        self.form = form;
    }

    pub fn peek(&self) -> Option<&str> {
        self.words.get(self.at).map(String::as_str)
    }

    /// Takes the next word if it is `word`.
    pub fn take(&mut self, word: &str) -> bool {
        self.take_as(|next| (next == word).then_some(())).is_some()
    }

    /// Takes the next word if it has a `meaning`.
    pub fn take_as<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        meaning(self.peek()?).inspect(|_| self.at += 1)
    }

    /// The same where it must have one.
    pub fn read<T>(
        &mut self,
        wanted: &str,
        meaning: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, OrderError> {
        self.take_as(meaning).ok_or_else(|| self.unexpected(wanted))
    }

    /// The next word, which should be `wanted`, such as "a hex".
    pub fn word(&mut self, wanted: &str) -> Result<String, OrderError> {
        self.read(wanted, |word| Some(word.to_owned()))
    }

    pub fn number(&mut self, wanted: &str) -> Result<i32, OrderError> {
        self.read(wanted, |word| word.parse().ok())
    }

    /// Refuses words left over.
    pub fn end(&self) -> Result<(), OrderError> {
        self.peek().map_or(Ok(()), |_| Err(self.unexpected("the end of the order")))
    }

    /// The error for a next word that is not `wanted`.
    pub fn unexpected(&self, wanted: &str) -> OrderError {
        let reason = match self.peek() {
            Some(word) => format!("expected {wanted}, found `{word}`"),
            None => format!("expected {wanted}, but the order ends there"),
        };
        OrderError::Syntax(Refusal::new(reason).hint(self.form))
    }
}

#[cfg(test)]
#[test]
fn an_order_from_a_word_processor_reads_as_a_plain_one() {
    let words = Words::new("Move\u{a0}G\u{2011}V3,\u{200b} to K4. ", "");
    assert_eq!(words.words, ["move", "g-v3", "to", "k4"]);
}

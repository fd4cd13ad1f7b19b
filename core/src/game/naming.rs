//! Players' names as they typed them: "Pat O'Neil", for the seat `pat-o-neil`.

use pbem_ruleset::names::slug;
use pbem_ruleset::{Line, Story};

use super::{Game, Seat};

/// Names that our sentences also use as words, and the words after which they are names.
const ALSO_WORDS: [&str; 3] = ["will", "may", "mark"];
const BEFORE_A_NAME: [&str; 8] = ["", "for", "to", "by", "from", "of", "and", "only"];

impl Seat {
    /// Its `display` if that only spells its name, so that nobody can pass for another.
    pub fn typed_name(&self) -> &str {
        let is_spelling = |it: &&str| it.chars().count() <= 64 && slug(it) == self.name;
        self.display.as_deref().filter(is_spelling).unwrap_or(&self.name)
    }
}

/// Each seat whose player spells its name another way, and that spelling.
#[doc(hidden)]
pub struct Names(Vec<(String, String)>);

impl Names {
    /// From each player's name, and how he typed it.
    pub fn of<'a>(typed: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(typed.filter(|it| it.0 != it.1).map(|it| (it.0.to_owned(), it.1.to_owned())).collect())
    }

    /// Respells the names in a sentence. It leaves commands, files' names and quoted words alone.
    pub fn spell(&self, sentence: &str) -> String {
        let is_in_word = |it: char| it.is_alphanumeric() || "-_/\\@=#".contains(it);
        let (mut spelt, mut before, mut is_command, mut is_quoted) =
            (String::new(), "", false, false);
        let mut pieces = sentence.split_inclusive(|it| !is_in_word(it)).peekable();
        while let Some(piece) = pieces.next() {
            let (word, end) = piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len());
            let is_file = end == "." && pieces.peek().is_some_and(|it| it.starts_with(is_in_word));
            let is_word = is_quoted && !word.contains('-')
                || ALSO_WORDS.contains(&word) && end == " " && !BEFORE_A_NAME.contains(&before);
            let typed =
                self.0.iter().find(|it| it.0 == word && !(is_command || is_file || is_word));
            spelt.extend([typed.map_or(word, |it| &it.1), end]);
            (before, is_command, is_quoted) =
                (word, is_command ^ (end == "`"), is_quoted ^ (end == "\""));
        }
        spelt
    }

    pub fn spell_all(&self, sentences: Vec<String>) -> Vec<String> {
        if self.0.is_empty() {
            sentences
        } else {
            sentences.iter().map(|it| self.spell(it)).collect()
        }
    }
}

impl Game {
    #[doc(hidden)]
    pub fn names(&self) -> Names {
        Names::of(self.seats().iter().map(|seat| (&*seat.name, seat.typed_name())))
    }

    /// A story's lines, with the names as typed.
    pub(crate) fn lines_of(&self, story: Story) -> Vec<Line> {
        let mut lines = story.into_lines();
        let names = (!lines.is_empty()).then(|| self.names()).filter(|it| !it.0.is_empty());
        if let Some(names) = names {
            for line in &mut lines {
                line.text = names.spell(&line.text);
                line.detail = line.detail.take().map(|it| names.spell(&it));
            }
        }
        lines
    }
}

//! Keeping the passwords in one of VASSAL's files out of all that is taken from it.

const BLOT: &str = "[password]";

#[derive(Default)]
pub struct Passwords {
    /// Those that no other text could be taken for, the longest first.
    odd: Vec<String>,
    /// Those that are like any word or number, each with whether the game itself may use it so.
    plain: Vec<(String, bool)>,
}

/// Whether it stands there by itself, and not as a part of another word.
fn has_word(text: &str, word: &str) -> bool {
    let text = text.to_lowercase();
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

impl Passwords {
    /// `module` is the text of the game's module.
    pub fn new(passwords: impl Iterator<Item = String>, module: &str) -> Self {
        let mut all = Self::default();
        for password in passwords.filter(|it| !it.trim().is_empty()) {
            let is_a_number = password.parse::<u32>().is_ok();
            let is_a_word = password.len() < 9 && password.chars().all(char::is_alphabetic);
            if password.len() < 5 || is_a_number || is_a_word {
                let word = password.to_lowercase();
                let is_the_games = is_a_number && word.len() < 5 || has_word(module, &word);
                all.plain.push((word, is_the_games));
            } else {
                all.odd.push(password);
            }
        }
        all.odd.sort_by_key(|it| std::cmp::Reverse(it.len()));
        all
    }

    /// Enough for what only the file's owner is shown.
    pub fn blotted(&self, text: &str) -> String {
        self.odd.iter().fold(text.to_owned(), |text, it| text.replace(it, BLOT))
    }

    /// `None` if a plain one is in it: the words around a blot would say what that is.
    pub fn in_talk(&self, words: &str) -> Option<String> {
        (!self.plain.iter().any(|it| has_word(words, &it.0))).then(|| self.blotted(words))
    }

    /// A strength of 3 stays, though someone's password is 3.
    pub fn in_value(&self, value: &str) -> String {
        let has_one = self.plain.iter().any(|it| !it.1 && has_word(value, &it.0));
        if has_one { BLOT.to_owned() } else { self.blotted(value) }
    }
}

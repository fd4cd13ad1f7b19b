//! What a log has in its chat: a player's words, dice, and a module's reports.

use crate::files::html;

/// In characters.
const LONGEST: usize = 4000;
/// What VASSAL puts before a line that it takes back, in each of its languages.
const UNDONE: [&str; 9] = [
    "UNDO",
    "FORTRYD",
    "DESHACER",
    "Annulation",
    "ANNULLA",
    "ONGEDAAN MAKEN",
    "WSTECZ",
    "巻き戻し",
    "撤销",
];

#[derive(Clone)]
pub enum Said {
    Talk { name: String, words: String },
    Dice(String),
    Report(String),
}

pub fn is_an_undo(line: &str) -> bool {
    let rest = line.strip_prefix('*').unwrap_or_default().trim_start();
    let after = UNDONE.iter().find_map(|word| rest.strip_prefix(word));
    after.is_some_and(|it| it.trim_start().starts_with([':', '：']))
}

fn tidy(text: &str) -> String {
    let is_fit = |c: &char| *c == '\n' || !c.is_control();
    text.trim().chars().filter(is_fit).take(LONGEST).collect()
}

impl Said {
    /// `has_dice` is whether its step has set what a die sets.
    pub fn read(line: &str, has_dice: bool) -> Option<Self> {
        let bare = line.replace("&lt;", "<").replace("&gt;", ">");
        if let Some((name, words)) = bare.strip_prefix('<').and_then(|it| it.split_once("> - ")) {
            let (name, words) = (tidy(name), tidy(&words.replace("&amp;", "&")));
            return (!words.is_empty()).then_some(Self::Talk { name, words });
        }
        let is_dice = has_dice || line.starts_with("***") && line.contains(" = ");
        let words = html::words(line.trim_start_matches(['*', '-', ' ', '|', '!', '?', '~', '`']));
        let words = tidy(words.replace("***", "").trim_end_matches(['*', ' ']));
        (!words.is_empty()).then_some(if is_dice { Self::Dice(words) } else { Self::Report(words) })
    }
}

//! The words that directors write in a pairing list: names, sides, scenarios and headings.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use pbem_core::Scenario;

use pbem_ruleset::names::slug;

/// The shipped scenarios' sides, each under its own name first.
const SIDES: [&str; 3] = [
    "romans roman rome rom",
    "judeans judean judaeans judaean judea judaea jews jewish jud",
    "barbarians barbarian barbs barb",
];
const PLAYER: &str = "player players seat opponent p";
/// These say neither that a column has players, nor which side they take.
const FILLER: &str = "name first second third one two three the team commander general army home \
    away vs v of for plays playing as side";
/// The sides of other games. They show that a row is a heading, but not who has the Romans.
const CAMP: &str = "white black red blue attacker defender axis allies allied north south";
const SIDE: &str = "side sides plays playing as faction role";
const OFFICIAL: &str = "gm agm gamemaster master referee ref umpire judge director td arbiter \
    adjudicator marshal moderator official organiser organizer assistant admin";
const DETAIL: &str = "mail email phone discord nickname rating score points vp vps club \
    city town result winner loser won reserve substitute observer bye";
const GAME: &str = "game table board match pairing no";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// "Player1 (Rome)" is `player`, `1` and `rome`.
pub fn words(text: &str) -> Vec<String> {
    /// No name or heading is longer, and a remark shows its drift by then.
    const LONGEST: usize = 2000;
    let ascii = deunicode::deunicode(&format!("{text:.LONGEST$}")).to_lowercase();
    let kind = |byte: &u8| (byte.is_ascii_alphabetic(), byte.is_ascii_digit());
    let runs = ascii.as_bytes().chunk_by(|a, b| kind(a) == kind(b));
    runs.filter(|run| run[0].is_ascii_alphanumeric())
        .map(|run| String::from_utf8_lossy(run).into_owned())
        .collect()
}

/// The side that this one word names.
fn side_of(word: &str) -> Option<&'static str> {
    SIDES.iter().find(|names| is_in(names, word))?.split(' ').next()
}

/// The side that a cell names, with nothing else of weight: "Romans", "the Roman player".
pub fn side(text: &str) -> Option<&'static str> {
    let is_light = |word: &str| word != "opponent" && !is_in("vs v", word) && is_neutral(word);
    match &words(text).into_iter().filter(|word| !is_light(word)).collect::<Vec<_>>()[..] {
        [word] => side_of(word),
        _ => None,
    }
}

pub fn mentions_a_side(text: &str) -> bool {
    let words = words(text);
    words.iter().any(|word| side_of(word).is_some()) || words == ["r"] || words == ["j"]
}

pub fn mentions_a_swap(text: &str) -> bool {
    words(text).iter().any(|word| is_in("swap swapped switch switched reverse reversed", word))
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_neutral(word: &str) -> bool {
    word.len() == 1 || is_number(word) || is_in(PLAYER, word) || is_in(FILLER, word)
}

/// The shipped scenario that a cell gives by its name or its title.
pub fn scenario(text: &str) -> Option<&'static str> {
    fn key(text: &str) -> String {
        words(text).into_iter().filter(|word| word != "the").collect()
    }
    static KEYS: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| {
        let keys = |name| {
            let title = Scenario::shipped(name).map(|shipped| key(shipped.title()));
            [key(name)].into_iter().chain(title).map(move |key| (key, name))
        };
        Scenario::shipped_names().flat_map(keys).chain([(key("open table"), "open")]).collect()
    });
    let typed = key(text);
    KEYS.iter().find(|(key, _)| *key == typed).map(|(_, name)| *name)
}

/// What stands over a column.
pub struct Heading {
    pub text: String,
    words: Vec<String>,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), words: words(text) }
    }

    fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(list, word))
    }

    /// Whether it says nothing of sides, as "Player 1" or no heading at all.
    pub fn is_neutral(&self) -> bool {
        self.words.iter().all(|word| is_neutral(word))
    }

    /// Whether it promises players, whatever is under it.
    pub fn is_players(&self) -> bool {
        side(&self.text).is_some() || self.is_neutral() && self.has(PLAYER) && !self.is_sides()
    }

    /// Whether it could stand over players, and is surely nobody's name.
    pub fn suits_players(&self) -> bool {
        let is_known = |word: &String| is_neutral(word) || is_in(CAMP, word);
        let is_worded = self.words.iter().any(|word| word.len() > 1 && !is_number(word));
        self.is_players() || self.side().is_some() || is_worded && self.words.iter().all(is_known)
    }

    /// The side that it gives to the players under it.
    pub fn side(&self) -> Option<String> {
        let named = || slug(&self.text).strip_prefix("side-").map(str::to_owned);
        side(&self.text).map(str::to_owned).or_else(named)
    }

    pub fn is_sides(&self) -> bool {
        self.has(SIDE)
    }

    pub fn is_officials(&self) -> bool {
        self.has(OFFICIAL)
    }

    pub fn is_details(&self) -> bool {
        self.has(DETAIL)
    }

    pub fn is_games(&self) -> bool {
        is_in(GAME, &slug(&self.text))
    }

    pub fn is_scenarios(&self) -> bool {
        self.has("scenario scenarios")
    }

    /// "Spieler 1" and "Spieler 2" are players' columns in any language.
    pub fn is_numbered_like(&self, other: &Self) -> bool {
        match (self.words.split_last(), other.words.split_last()) {
            (Some((one, stem @ [_, ..])), Some((two, same))) => {
                stem == same && one != two && is_number(one) && is_number(two)
            }
            _ => false,
        }
    }

    /// Whose sides a column of them has: `1` in "Player 1 side", "P1 plays" and "Side 1".
    pub fn whose(&self) -> Vec<&str> {
        let is_mark = |word: &&str| !is_in(SIDE, word) && !is_in("player p s name of for", word);
        self.words.iter().map(String::as_str).filter(is_mark).collect()
    }
}

/// The players' names.
pub struct Roster<'a>(BTreeSet<&'a str>);

impl<'a> Roster<'a> {
    pub fn of(names: &[&'a str]) -> Self {
        Self(names.iter().copied().collect())
    }

    /// The player in a cell, and his side if it has that too: "Ann", "Ann (Romans)", "Romans: Ann".
    pub fn player(&self, cell: &str) -> Option<(&'a str, Option<&'static str>)> {
        let typed = slug(&format!("{cell:.200}"));
        let find = |name: &str| self.0.get(name).copied().filter(|name| !name.is_empty());
        let with_side = |name: &str, word| Some((find(name.trim_matches('-'))?, side_of(word)?));
        let sided = || {
            let ((first, rest), (most, last)) = (typed.split_once('-')?, typed.rsplit_once('-')?);
            // "Ann Roman" is somebody else.
            let is_set_off = cell.contains(['(', '[', ':', '-', '\u{2013}', '/', ',']);
            with_side(most, last).or(with_side(rest, first)).filter(|_| is_set_off)
        };
        find(&typed).map(|name| (name, None)).or_else(|| sided().map(|(name, it)| (name, Some(it))))
    }

    pub fn has(&self, cell: &str) -> bool {
        self.player(cell).is_some()
    }

    /// How many players a text names anywhere in it.
    pub fn mentioned_in(&self, text: &str) -> usize {
        const MOST_WORDS: usize = 4;
        let text = format!("{text:.2000}");
        let typed: Vec<String> =
            text.split(|c: char| !c.is_alphanumeric() && c != '_').map(slug).collect();
        let runs = (1..=MOST_WORDS).flat_map(|length| typed.windows(length));
        runs.filter_map(|run| self.0.get(run.join("-").as_str())).collect::<BTreeSet<_>>().len()
    }
}

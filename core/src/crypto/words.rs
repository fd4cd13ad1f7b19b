//! Thirty-two bytes as BIP 39's English words, which differ in their first four letters.

use bip39::{Language, Mnemonic};
use pbem_ruleset::advice;
use zeroize::Zeroizing;

use crate::{Hint, Refusal};

const BACKUP_WORDS: usize = 24;

pub(super) fn spell(bytes: &[u8; 32]) -> Vec<&'static str> {
    Mnemonic::from_entropy(bytes).expect("32 bytes make 24 words").words().collect()
}

/// Numbers give the order. Without them the words are read across, and then down their columns.
pub(super) fn read_backup(text: &str) -> Result<Zeroizing<[u8; 32]>, Refusal> {
    let text = Zeroizing::new(text.to_lowercase());
    let places = by_number(&text);
    if let Some(numbered) = places.iter().copied().collect::<Option<Vec<_>>>() {
        return read_in_order(&numbered);
    }
    let rows = rows(&text);
    let across = rows.concat();
    if across.len() != BACKUP_WORDS
        && places.iter().flatten().count() > BACKUP_WORDS / 2
        && let Some(gap) = places.iter().position(Option::is_none)
    {
        return Err(Refusal::new(format!(
            "a backup has 24 words, and word {} is missing",
            gap + 1
        ))
        .hint("Check the numbers against the paper."));
    }
    read_in_order(&across).or_else(|refusal| {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        // A list that merely wraps has no columns, and each order tried weakens the checksum.
        let is_grid = across.len() == BACKUP_WORDS && width * rows.len() == BACKUP_WORDS;
        let down = (0..width).flat_map(|column| rows.iter().map(move |row| row[column]));
        is_grid.then(|| read_in_order(&down.collect::<Vec<_>>()).ok()).flatten().ok_or(refusal)
    })
}

/// The word that follows each of the numbers from 1 to 24, however the page is laid out.
fn by_number(text: &str) -> [Option<&str>; BACKUP_WORDS] {
    // A title or a note may have a number in it too, as in "my 24 words". The likeliest line
    // comes last, and so has the say.
    let mut lines: Vec<_> = text.split(['\n', '\r']).collect();
    lines.sort_by_cached_key(|line| words_of(line).iter().all(|word| complete(word).is_some()));
    let mut places = [None; BACKUP_WORDS];
    for (number, word) in lines.into_iter().flat_map(numbered_words) {
        if let Some(place) = number.checked_sub(1).and_then(|at| places.get_mut(at)) {
            *place = Some(word);
        }
    }
    places
}

fn numbered_words(mut line: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    while let Some(start) = line.find(char::is_alphabetic) {
        let (before, rest) = line.split_at(start);
        let (word, rest) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let digits = before.rsplit(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty());
        found.extend(digits.and_then(|it| it.parse().ok()).map(|number| (number, word)));
        line = rest;
    }
    found
}

/// The words of each line. A title or a note is left out, if just 24 words then remain.
fn rows(text: &str) -> Vec<Vec<&str>> {
    let rows: Vec<_> =
        text.split(['\n', '\r']).map(words_of).filter(|row| !row.is_empty()).collect();
    let mut listed = rows.clone();
    listed.retain(|row| row.iter().all(|word| complete(word).is_some()));
    if listed.concat().len() == BACKUP_WORDS { listed } else { rows }
}

fn words_of(line: &str) -> Vec<&str> {
    line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

fn read_in_order(typed: &[&str]) -> Result<Zeroizing<[u8; 32]>, Refusal> {
    if typed.len() != BACKUP_WORDS {
        return Err(Refusal::new(format!("a backup has 24 words, and this has {}", typed.len()))
            .hint(advice!(
                "Use the words from ",
                Hint::BackUpKey,
                ". The eight of a fingerprint are no backup."
            )));
    }
    let whole = typed.iter().enumerate().map(|(place, word)| {
        complete(word).ok_or_else(|| {
            Refusal::new(format!("word {} is not one that backups use", place + 1))
                .hint("Check its spelling. The first four letters are enough.")
        })
    });
    let phrase = Zeroizing::new(whole.collect::<Result<Vec<_>, _>>()?.join(" "));
    let mnemonic = Mnemonic::parse_in_normalized(Language::English, &phrase).map_err(|_| {
        Refusal::new("these words fail their checksum, so one is wrong or out of place")
            .hint("Check each against the paper, in the order of their numbers.")
    })?;
    let entropy = Zeroizing::new(mnemonic.to_entropy_array().0);
    Ok(Zeroizing::new(std::array::from_fn(|i| entropy[i])))
}

fn complete(start: &str) -> Option<&'static str> {
    match Language::English.words_by_prefix(start) {
        [word, ..] if *word == start => Some(word),
        [word] => Some(word),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_spell_as_in_bip_39() {
        assert_eq!(spell(&[0; 32]).join(" "), format!("{}art", "abandon ".repeat(23)));
    }

    #[test]
    fn a_backup_reads_as_people_copy_it() {
        let words = spell(&[0x7f; 32]);
        let numbered =
            words.iter().enumerate().map(|(i, word)| format!("{}. {word:.4},\r\n", i + 1));
        assert_eq!(*read_backup(&numbered.collect::<String>().to_uppercase()).unwrap(), [0x7f; 32]);
    }

    /// A vector of BIP 39's.
    const WORDS: &str = "hamster diagram private dutch cause delay private meat slide toddler razor book \
        happy fancy gospel tennis maple dilemma loan word shrug inflict delay length";
    const SEED: &str = "68a79eaca2324873eacc50cb9c6eca8cc68ea5d936f98787c60c7ebc74e6ce7c";

    fn page(columns: usize, down: bool, cell: fn(usize, &str) -> String) -> String {
        let (words, rows): (Vec<&str>, _) = (WORDS.split(' ').collect(), 24usize.div_ceil(columns));
        let row = |row| {
            let places =
                (0..columns).map(|it| if down { it * rows + row } else { row * columns + it });
            places.filter(|&at| at < 24).map(|at| cell(at + 1, words[at])).collect::<String>()
                + "\r\n"
        };
        (0..rows).map(row).collect()
    }

    #[test]
    fn columns_read_across_or_down_under_any_title() {
        let numbered: [fn(usize, &str) -> String; 3] = [
            |number, word| format!("{number:>2}. {word:10}"),
            |number, word| format!("{number:02}){word:.4} "),
            |number, word| format!("{number},{word},"),
        ];
        let mut pages = Vec::new();
        for down in [false, true] {
            for columns in 1..=8 {
                pages.extend(numbered.map(|cell| page(columns, down, cell)));
            }
            pages.extend([2, 3, 4, 6].map(|it| page(it, down, |_, word| format!("{word}\t"))));
        }
        pages.push(page(2, true, |number, word| format!("{}. {word} ", (number - 1) % 12 + 1)));
        for page in pages {
            let titled = format!("My 24 words, 3 March 2026:\n\n{page}\nKeep 2 copies.");
            for text in [page, titled] {
                assert_eq!(hex::encode(*read_backup(&text).expect(&text)), SEED, "{text}");
            }
        }
    }

    #[test]
    fn a_slip_in_columns_is_named_by_its_number() {
        let page = page(2, true, |number, word| format!("{number}. {word} "));
        let refusal = |from, to| read_backup(&page.replace(from, to)).unwrap_err().reason;
        assert!(refusal("happy", "hapy").contains("word 13 is not"));
        assert!(refusal("14. fancy", "").contains("word 14 is missing"));
    }

    #[test]
    fn slips_are_named() {
        let refusal = |text: String| read_backup(&text).unwrap_err().reason;
        assert!(refusal("abandon ".repeat(8)).contains("this has 8"));
        assert!(refusal("abandon ".repeat(24)).contains("checksum"));
        assert!(refusal(format!("{}xyzzy", "abandon ".repeat(23))).contains("word 24"));
    }
}

//! Thirty-two bytes as BIP 39's English words, which differ in their first four letters.

use bip39::{Language, Mnemonic};
use zeroize::Zeroizing;

use crate::Refusal;

const BACKUP_WORDS: usize = 24;

pub(super) fn spell(bytes: &[u8; 32]) -> Vec<&'static str> {
    Mnemonic::from_entropy(bytes).expect("32 bytes make 24 words").words().collect()
}

pub(super) fn read_backup(text: &str) -> Result<Zeroizing<[u8; 32]>, Refusal> {
    let text = Zeroizing::new(text.to_lowercase());
    let typed: Vec<&str> =
        text.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    if typed.len() != BACKUP_WORDS {
        return Err(Refusal::new(format!("a backup has 24 words, and this has {}", typed.len()))
            .hint(
                "Use the words from `pbem key backup`. The eight of a fingerprint are no backup.",
            ));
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

    #[test]
    fn slips_are_named() {
        let refusal = |text: String| read_backup(&text).unwrap_err().reason;
        assert!(refusal("abandon ".repeat(8)).contains("this has 8"));
        assert!(refusal("abandon ".repeat(24)).contains("checksum"));
        assert!(refusal(format!("{}xyzzy", "abandon ".repeat(23))).contains("word 24"));
    }
}

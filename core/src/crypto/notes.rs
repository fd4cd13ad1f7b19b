//! Signatures on what is no part of a log: a call to a club, its receipts, a director's record.

use super::{Hex, Key, KeyCard, hash};

/// No event or slip is signed under this prefix, so neither can pass for the other.
fn signed_text(purpose: &str, text: &str) -> String {
    format!("pbem/note/{purpose}:{}", hash(text))
}

impl Key {
    #[doc(hidden)]
    pub fn sign_note(&self, purpose: &str, text: &str) -> Hex<64> {
        self.sign_text(&signed_text(purpose, text))
    }
}

impl KeyCard {
    #[doc(hidden)]
    pub fn signed_note(&self, purpose: &str, text: &str, signature: &Hex<64>) -> bool {
        self.signatory().is_some_and(|it| it.signed_text(&signed_text(purpose, text), *signature))
    }
}

//! Making a key, and bringing one from another computer.

use std::path::PathBuf;

use pbem_core::{Hint, Key, KeyCard, advice};

use crate::failure::{Failure, Result};
use crate::records::LockedHome;
use crate::text::slug;

/// What a restored key is called until its first game shows whose it is.
pub(super) const NAMELESS: &str = "me";

impl LockedHome<'_> {
    /// Gives whether the key is new: one serves all a player's games.
    pub fn make_key(&self, name: &str) -> Result<bool> {
        let name = Some(name.trim()).filter(|name| !slug(name).is_empty());
        let name = name.ok_or_else(|| Failure::new("your name needs a letter or a digit"))?;
        Ok(!self.has_key() && self.keep_key(name, &self.key_or_new()?)?)
    }

    /// Gives where an unused key that was here is now kept.
    pub fn restore_key(&self, key: &Key, name: Option<&str>) -> Result<Option<PathBuf>> {
        let held = self.identity().ok().flatten();
        let aside = self.make_way_for(key.card())?;
        let name =
            name.filter(|name| !slug(name).is_empty()).or(held.as_ref().map(|it| it.typed_name()));
        self.store_key(name.unwrap_or(NAMELESS), key, None)?;
        self.note_words_kept().map(|()| aside)
    }

    /// Sets any other key aside, unless it has games.
    pub(super) fn make_way_for(&self, card: KeyCard) -> Result<Option<PathBuf>> {
        let other = self.identity().ok().flatten().filter(|held| held.card != card);
        if let Some(other) = other.as_ref().filter(|_| self.has_games()) {
            let words = other.card.words();
            return Err(Failure::new(format!("there are games here under another key ({words})"))
                .hint(advice!(
                    "A second key needs a place of its own: use ",
                    Hint::AnotherHome,
                    "."
                )));
        }
        other.map(|other| self.set_key_aside(&other)).transpose()
    }
}

//! Card files: a player's name and public keys, as he hands them to a friend or a director.

use std::collections::BTreeMap;
use std::path::Path;

use pbem_core::{Hint, KeyCard, advice};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Home;
use crate::failure::{Failure, Result};
use crate::records::LockedHome;
use crate::text::{portable, slug};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedCard {
    pbem_card: u8,
    pub name: String,
    pub card: KeyCard,
    /// The name as it was typed, if that is another spelling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    display: Option<String>,
}

impl NamedCard {
    pub fn new(typed: &str, card: KeyCard) -> Self {
        let (name, typed) = (slug(typed), typed.trim());
        Self { pbem_card: 1, display: (name != typed).then(|| typed.to_owned()), name, card }
    }

    pub fn typed_name(&self) -> &str {
        self.display.as_deref().filter(|it| slug(it) == self.name).unwrap_or(&self.name)
    }

    /// Also takes a bare card, as a log has it, and names it after its file.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let refuse = |reason: &str| {
            Failure::new(format!("{} {reason}", path.display())).hint(advice!(
                "A player saves his calling card with ",
                Hint::ExportCard.with("FILE"),
                "."
            ))
        };
        super::versions::check(text.as_bytes()).map_err(|it| it.about(path.display()))?;
        let file: Value = serde_json::from_str(text).map_err(|_| refuse("is not a card"))?;
        if file.get("pbem_key").is_some() {
            return Err(refuse("is a secret key, not a card, and should not be passed around"));
        }
        let card = KeyCard::deserialize(file.get("card").unwrap_or(&file))
            .map_err(|_| refuse("is not a card"))?;
        card.check().map_err(|refusal| Failure::from(refusal).about(path.display()))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let display = file["display"].as_str().map(str::to_owned);
        Ok(Self { display, ..Self::new(file["name"].as_str().unwrap_or(&stem), card) })
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}

/// The card under `name`, which must not be in doubt.
pub fn named(roster: &[NamedCard], name: &str) -> Result<Option<KeyCard>> {
    let mut cards = roster.iter().filter(|listed| listed.name == name).map(|listed| listed.card);
    let first = cards.next();
    if cards.any(|other| Some(other) != first) {
        return Err(Failure::new(format!("two different cards are named {name}"))
            .hint("Take the old one out of the folder, or change the name in one."));
    }
    Ok(first)
}

impl Home {
    pub(super) fn card_in(&self, file: &str) -> Result<NamedCard> {
        let bytes = self.read(file)?.unwrap_or_default();
        NamedCard::parse(&String::from_utf8_lossy(&pbem_core::decode(&bytes)), &self.place(file))
    }

    /// The cards that the player has imported. A sync tool's copy of one is passed over.
    pub fn friends(&self) -> Result<Vec<NamedCard>> {
        let mut files = self.list("keys/cards");
        files.sort_by_key(String::len);
        let mut friends = BTreeMap::new();
        for file in &files {
            match self.card_in(file) {
                Ok(card) => _ = friends.entry(card.name.clone()).or_insert(card),
                Err(failure) if file.ends_with(".card") => return Err(failure),
                Err(_) => {}
            }
        }
        Ok(friends.into_values().collect())
    }
}

impl LockedHome<'_> {
    pub fn store_friend(&self, card: &NamedCard) -> Result<()> {
        self.write(&format!("keys/cards/{}.card", portable(&card.name)), card.text().as_bytes())
    }
}

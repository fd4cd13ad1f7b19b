//! Card files: a player's name and public keys, as he hands them to a friend or a director.

use std::path::Path;

use pbem_core::Card;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Home, files};
use crate::failure::{Failure, Result};
use crate::input;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedCard {
    pbem_card: u8,
    pub name: String,
    pub card: Card,
}

impl NamedCard {
    pub fn new(name: &str, card: Card) -> Self {
        Self { pbem_card: 1, name: name.to_owned(), card }
    }

    /// Also takes a bare card, as a log has it, and names it after its file.
    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |reason: &str| {
            Failure::new(format!("{} {reason}", path.display()))
                .hint("A player writes his card with `pbem key export FILE`.")
        };
        let file: Value =
            serde_json::from_str(&input::read_text(path)?).map_err(|_| refuse("is not a card"))?;
        if file.get("pbem_key").is_some() {
            return Err(refuse("is a secret key, not a card, and should not be passed around"));
        }
        let card = Card::deserialize(file.get("card").unwrap_or(&file))
            .map_err(|_| refuse("is not a card"))?;
        card.check().map_err(|refusal| Failure::from(refusal).about(path.display()))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self::new(&input::slug(file["name"].as_str().unwrap_or(&stem)), card))
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}

/// Every card in a folder. Other files are passed over, unless their names say that they are cards.
pub fn roster(folder: &Path) -> Result<Vec<NamedCard>> {
    let read = |path: &Path| match NamedCard::read(path) {
        Err(_) if path.extension().is_none_or(|extension| extension != "card") => None,
        card => Some(card),
    };
    input::files_in(folder)?.iter().filter_map(|path| read(path)).collect()
}

/// A roster to check games against, which an empty folder is surely not meant to be.
pub fn full_roster(folder: &Path) -> Result<Vec<NamedCard>> {
    Some(roster(folder)?).filter(|roster| !roster.is_empty()).ok_or_else(|| {
        Failure::new(format!("{} has no cards", folder.display()))
            .hint("Each player writes his with `pbem key export FILE`.")
    })
}

/// The card under `name`, which must not be in doubt.
pub fn named(roster: &[NamedCard], name: &str) -> Result<Option<Card>> {
    let mut cards = roster.iter().filter(|listed| listed.name == name).map(|listed| listed.card);
    let first = cards.next();
    if cards.any(|other| Some(other) != first) {
        return Err(Failure::new(format!("two different cards are named {name}"))
            .hint("Take the old one out of the folder, or change the name in one."));
    }
    Ok(first)
}

impl Home {
    /// The cards that the player has imported.
    pub fn friends(&self) -> Result<Vec<NamedCard>> {
        let folder = self.root.join("keys").join("cards");
        if folder.is_dir() { roster(&folder) } else { Ok(Vec::new()) }
    }

    pub fn store_friend(&self, card: &NamedCard) -> Result<()> {
        let path = self
            .root
            .join("keys")
            .join("cards")
            .join(format!("{}.card", files::portable(&card.name)));
        files::store(&path, card.text().as_bytes())
    }
}

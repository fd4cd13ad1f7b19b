//! A whole home as one zip, to take to another computer or browser.
//!
//! It has no mail account, whose settings can name a program to run, and no cache, which is trusted.

use std::sync::Arc;

use super::club::BERTHS;
use super::keys::{CARD, KEY};
use super::versions::MARKER;
use super::{Home, LockedHome, MyGame, zips};
use crate::failure::{Failure, Result};
use crate::host::{Memory, Store};
use crate::text::portable;

impl Home {
    pub(crate) fn bot_home(&self, seat: &str) -> Self {
        self.within(&format!("bots/{}/", portable(seat)))
    }

    pub fn export(&self) -> Result<Vec<u8>> {
        self.me()?;
        let (names, mut total) = (self.files(), MARKER.1.len() as u64);
        let mut files = vec![(MARKER.0.to_owned(), MARKER.1.to_vec())];
        for name in &names {
            let bytes = self.store.read(name)?.unwrap_or_default();
            total += bytes.len() as u64;
            zips::check_limits(names.len() + 1, total).map_err(|failure| {
                failure.about("the home cannot be exported, since no import would take it").hint(
                    "To move it to another computer, copy the home's folder itself. Or first move old attachments out of its `files`.",
                )
            })?;
            files.push((name.clone(), bytes));
        }
        zips::pack(files, 0o600)
    }

    fn files(&self) -> Vec<String> {
        let games = self.all_game_names();
        let own =
            games.iter().flat_map(|game| [format!("files/{game}"), format!("evidence/{game}")]);
        let folders = [
            "keys",
            "keys/cards",
            "logs",
            "games",
            "drafts",
            "mail/addresses",
            "club",
            BERTHS,
            "club/receipts",
            "tournaments",
            "vassal",
        ]
        .map(str::to_owned);
        let files = folders.into_iter().chain(own).flat_map(|folder| self.list(&folder));
        let bots = self.bots().into_iter().flat_map(|seat| self.bot_home(&seat).files());
        files.map(|file| self.name(&file)).chain(bots).collect()
    }

    /// The seats that have a bot's home in this one.
    pub fn bots(&self) -> std::collections::BTreeSet<String> {
        let games = self.all_game_names().into_iter().filter(|_| self.folder.is_empty());
        let seats = games
            .filter_map(|name| self.game(&name).ok())
            .flat_map(|it| it.log.game().seats().to_vec());
        seats.map(|seat| seat.name).filter(|seat| self.bot_home(seat).has_key()).collect()
    }

    /// An exported home, opened in memory. Nothing in it is trusted yet.
    pub fn unpacked(zip: &[u8]) -> Result<Self> {
        let again =
            "Export the games again, and choose that zip file as it is, without unpacking it.";
        let host = Arc::new(Memory::new(""));
        for (name, bytes) in zips::unpack(zip).map_err(|failure| failure.hint(again))? {
            if !matches!(
                Vec::from_iter(name.split('/'))[..],
                ["cache", ..] | ["bots", _, "cache", ..]
            ) {
                host.cache(&name, &bytes);
            }
        }
        let home = Self::on(host);
        super::versions::check(&home.read(MARKER.0)?.unwrap_or_default())?;
        match home.has_key() {
            true => Ok(home),
            false => Err(Failure::new("it is not a file of exported games").hint(again)),
        }
    }

    /// The files in a folder of a home that is not trusted, whose names are safe on any disk.
    fn plain_files(&self, folder: &str) -> impl Iterator<Item = String> + use<> {
        let is_plain = |name: &str| {
            name.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(&it))
                && !name.is_empty()
                && !name.starts_with('.')
        };
        self.list(folder).into_iter().filter(move |file| file.split('/').all(is_plain))
    }
}

impl LockedHome<'_> {
    /// Takes another home's key, still under its passphrase if it has one.
    pub(crate) fn copy_key(&self, theirs: &Home) -> Result<()> {
        let me = theirs.me()?;
        if !theirs.has_passphrase() {
            return self.store_key(me.typed_name(), theirs.key()?, None);
        }
        let (card, key) = (me.text(), theirs.read(KEY)?);
        self.commit([(CARD.to_owned(), Some(card.as_bytes())), (KEY.to_owned(), key.as_deref())])
    }

    /// Takes another home's club and its games' berths, where this one has none.
    pub(crate) fn copy_clubs(&self, theirs: &Home) -> Result<()> {
        let files = ["club", BERTHS, "club/receipts"]
            .into_iter()
            .flat_map(|folder| theirs.plain_files(folder));
        files
            .filter(|file| !self.has(file))
            .try_for_each(|file| self.write(&file, &theirs.read(&file)?.unwrap_or_default()))
    }

    /// Takes what another home keeps beside its copy of `game`, where this one has none of its own.
    pub(crate) fn copy_papers(&self, game: &MyGame, theirs: &Home, copy: &MyGame) -> Result<()> {
        for folder in ["files", "evidence"] {
            for file in theirs.plain_files(&format!("{folder}/{}", copy.name)) {
                let name = format!(
                    "{folder}/{}/{}",
                    game.name,
                    file.rsplit('/').next().unwrap_or_default()
                );
                self.write(&name, &theirs.read(&file)?.unwrap_or_default())?;
            }
        }
        self.copy_vassal_notes(game, theirs)?;
        let mut addresses = theirs.addresses(&copy.name)?;
        if !addresses.is_empty() {
            addresses.extend(self.addresses(&game.name)?);
            self.store_addresses(&game.name, &addresses)?;
        }
        let words = theirs.words_set_aside(copy)?;
        if !words.is_empty() && self.words_set_aside(game)?.is_empty() {
            self.store_words_set_aside(game, &words)?;
        }
        let is_drafting = self.drafted(game)?.is_some();
        let draft =
            theirs.draft(copy)?.filter(|draft| !is_drafting && draft.on() == game.log.head());
        draft.map_or(Ok(()), |draft| self.store_draft(game, &draft))
    }
}

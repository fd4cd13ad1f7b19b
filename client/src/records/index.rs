//! Which games a home has. It takes reading every record, so it is kept for the next question.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use pbem_core::{Hash, Skim};

use super::games::{game_of, log_of, record_of};
use super::{Home, MyGame, Record};
use crate::failure::Result;
use crate::kept;

#[derive(Clone, Default)]
pub(super) struct Index {
    /// The lock that it was made under. While that is held, no other program can add a game.
    tenure: Weak<()>,
    /// A sync tool's copy of a record has a longer name than the first, and is left out.
    names: BTreeMap<Hash, String>,
    /// The games that have a log, each with whether it has been put away. The log is stored last, so
    /// a record without one may be from a start that never happened.
    games: BTreeMap<String, bool>,
    /// The logs that no record of their own name claims: a sync tool's, or one whose record is gone.
    strays: Vec<String>,
    /// The records and logs of the sound games.
    claimed: BTreeSet<String>,
}

impl Home {
    fn index(&self) -> Arc<Index> {
        let known = kept(&self.index).clone();
        known.unwrap_or_else(|| self.index_afresh())
    }

    fn index_afresh(&self) -> Arc<Index> {
        let tenure = kept(&self.tenure).clone();
        let (records, logs) = (self.list("games"), BTreeSet::from_iter(self.list("logs")));
        let mut names: Vec<_> = records.iter().filter_map(|it| game_of(it, record_of)).collect();
        names.sort_by_cached_key(|name| (!logs.contains(&log_of(name)), name.len()));
        let mut index = Index { tenure, ..Index::default() };
        for name in names {
            let record = self.record(&name).ok();
            if let Some(record) = &record {
                if index.names.contains_key(&record.game) {
                    continue;
                }
                index.names.insert(record.game, name.clone());
            }
            if logs.contains(&log_of(&name)) {
                index.claimed.extend(record.iter().flat_map(|_| [log_of(&name), record_of(&name)]));
                index.games.insert(name, record.is_some_and(|it| it.away));
            }
        }
        let is_stray = |file: &String| file.ends_with(".pbem") && !index.claimed.contains(file);
        index.strays = logs.into_iter().filter(is_stray).collect();
        kept(&self.index).insert(index.into()).clone()
    }

    /// Drops the index if that change could add a game or take one away.
    pub(super) fn note_change(&self, file: &str, is_removal: bool) {
        if file.starts_with("games/") || file.starts_with("logs/") {
            kept(&self.index).take_if(|index| is_removal || !index.claimed.contains(file));
        }
    }

    /// Has `store` store a game. If that is all new, the index takes it in and is not made again.
    pub(super) fn indexing(&self, game: &MyGame, store: impl FnOnce() -> Result<()>) -> Result<()> {
        let (name, id) = (&game.name, game.record.game);
        let is_new = |index: &mut Arc<Index>| {
            !index.names.contains_key(&id)
                && !self.has(&record_of(name))
                && !self.has(&log_of(name))
        };
        let index = kept(&self.index).take_if(is_new);
        store()?;
        if let Some(mut index) = index.map(Arc::unwrap_or_clone) {
            index.names.insert(id, name.clone());
            index.games.insert(name.clone(), game.record.away);
            index.claimed.extend([log_of(name), record_of(name)]);
            *kept(&self.index) = Some(index.into());
        }
        Ok(())
    }

    /// Those that have been put away count too.
    pub(crate) fn has_games(&self) -> bool {
        !self.index_afresh().games.is_empty()
    }

    /// Those that have been put away too.
    pub fn all_game_names(&self) -> Vec<String> {
        self.index_afresh().games.keys().cloned().collect()
    }

    /// The games that have not been put away.
    pub fn game_names(&self) -> Vec<String> {
        let index = self.index_afresh();
        index.games.iter().filter(|(_, away)| !**away).map(|(name, _)| name.clone()).collect()
    }

    pub fn games_put_away(&self) -> Vec<String> {
        self.index().games.iter().filter(|(_, away)| **away).map(|(name, _)| name.clone()).collect()
    }

    /// The name of a game, even one that has been put away.
    pub fn game_with_id(&self, id: Hash) -> Option<String> {
        self.record_with_id(id).map(|(name, _)| name).filter(|name| self.has(&log_of(name)))
    }

    /// `None` for one that is damaged, too.
    pub(crate) fn game_by_id(&self, id: Hash) -> Option<MyGame> {
        self.game(&self.game_with_id(id)?).ok()
    }

    /// The names of them all at once.
    pub fn names_by_id(&self) -> BTreeMap<Hash, String> {
        let index = self.index_afresh();
        index.names.clone().into_iter().filter(|(_, name)| index.games.contains_key(name)).collect()
    }

    /// Another program may have changed the home, so only the record itself is believed.
    pub(super) fn record_with_id(&self, id: Hash) -> Option<(String, Record)> {
        let find = |index: Arc<Index>| {
            let name = index.names.get(&id)?;
            Some((name.clone(), self.record(name).ok().filter(|it| it.game == id)?))
        };
        let known = kept(&self.index).clone();
        if known
            .as_ref()
            .is_some_and(|it| it.tenure.strong_count() > 0 && !it.names.contains_key(&id))
        {
            return None;
        }
        known.and_then(find).or_else(|| find(self.index_afresh()))
    }

    /// The stray copies of a game. They may have what the player signed.
    pub(super) fn strays(&self, id: Hash) -> Vec<(String, Vec<u8>)> {
        (self.index().strays.iter())
            .filter_map(|file| Some((file.clone(), self.read(file).ok()??)))
            .filter(|(_, bytes)| Skim::of(bytes).is_some_and(|skim| skim.game == id))
            .collect()
    }
}

//! The games in a home.

use std::path::PathBuf;

use pbem_core::{Draft, Hash, Hint, Log, Relation, Skim, advice, compare};
use rayon::prelude::*;

use super::{Home, MyGame, Record, json};
use crate::failure::{Failure, Result};
use crate::kept;
use crate::records::LockedHome;
use crate::text::{portable, slug};

pub(super) fn log_of(game: &str) -> String {
    format!("logs/{game}.pbem")
}

pub(super) fn record_of(game: &str) -> String {
    format!("games/{game}.json")
}

fn evidence_of(game: &str, head: Hash) -> String {
    format!("evidence/{game}/{head:.16}.pbem")
}

fn set_aside_of(game: &str) -> String {
    format!("drafts/{game}.words.json")
}

fn draft_of(game: &str) -> String {
    format!("drafts/{game}.json")
}

/// The game that a file is named for, if the home itself could have named it so.
pub(super) fn game_of(file: &str, named: fn(&str) -> String) -> Option<String> {
    let (name, _) = file.split_once('/')?.1.rsplit_once('.')?;
    Some(slug(name)).filter(|name| named(name) == file)
}

/// A log, and the very bytes that it was made from.
pub(super) struct Restored {
    file: Vec<u8>,
    cache: Vec<u8>,
    log: Log,
}

impl Home {
    pub fn log_place(&self, name: &str) -> PathBuf {
        self.place(&log_of(name))
    }

    /// A game's log as it is stored, unverified.
    pub fn log_file(&self, name: &str) -> Result<Vec<u8>> {
        self.read(&log_of(name))?.ok_or_else(|| no_game(name))
    }

    /// The game that the player means: the one named, or his only one, or his only unfinished one.
    pub fn pick(&self, typed: Option<&str>) -> Result<String> {
        let mut names = self.game_names();
        let listed = format!("Your games are: {}.", names.join(", "));
        if names.is_empty() {
            return Err(Failure::new("you have no games yet").hint(advice!(
                "Start one with ",
                Hint::Start,
                ", or join one with ",
                Hint::Join.with("FILE"),
                "."
            )));
        }
        if let Some(typed) = typed {
            let name = portable(&slug(typed));
            return names.contains(&name).then_some(name).ok_or_else(|| {
                Failure::new(format!("you have no game called `{typed}`")).hint(listed)
            });
        }
        if names.len() > 1 {
            names.retain(|name| {
                self.game(name)
                    .is_ok_and(|game| game.log.game().next().is_some() || game.has_unsent())
            });
        }
        match <[String; 1]>::try_from(names) {
            Ok([only]) => Ok(only),
            Err(_) => Err(Failure::new("you have more than one game")
                .hint(advice!("Say which with ", Hint::Game.with("NAME"), "."))
                .hint(listed)),
        }
    }

    /// A name for a new game, numbered if the wanted one is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let slug = slug(wanted);
        let slug = portable(
            Some(slug.trim_start_matches('-')).filter(|slug| !slug.is_empty()).unwrap_or("game"),
        );
        self.name_for(&slug, log_of)
    }

    /// The wanted name, numbered if need be, whose file is not yet there.
    pub(crate) fn name_for(&self, wanted: &str, file_of: fn(&str) -> String) -> String {
        let numbered = (2..).map(|number| format!("{wanted:.58}-{number}"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        names.find(|name| !self.has(&file_of(name))).unwrap_or_default()
    }

    /// A seat at a game that the home does not list, with whatever it still has of that game.
    pub(crate) fn sit(&self, name: &str, seat: &str, log: Log) -> MyGame {
        let id = log.game().id();
        let (name, record) = match self.record_with_id(id) {
            Some((name, record)) if record.seat == seat => (name, Record { away: false, ..record }),
            _ => (self.free_name(name), Record::new(id, seat)),
        };
        let left = (self.strays(id).into_iter())
            .find_map(|(file, bytes)| Some((game_of(&file, log_of)?, Log::told(&bytes).ok()?)));
        let (name, log) = left.unwrap_or((name, log));
        self.caught_up(MyGame { name, record, log, berth: self.berth(id).ok().flatten() })
    }

    fn caught_up(&self, mut game: MyGame) -> MyGame {
        for (_, file) in self.strays(game.record.game) {
            let is_longer = Skim::of(&file).is_some_and(|it| it.events > game.log.entries().len());
            let copy = is_longer.then(|| game.log.verify_copy(&file).ok()).flatten();
            if let Some(copy) = copy.filter(|copy| compare(copy, &game.log) == Relation::Ahead) {
                game.log = copy;
            }
        }
        game
    }

    pub(super) fn record(&self, name: &str) -> Result<Record> {
        let remedy =
            advice!("Delete it, and open the game's latest turn with ", Hint::Receive, ".");
        self.read_json(&record_of(name), remedy)?.ok_or_else(|| no_game(name))
    }

    /// Loads a game, with the story since the player's last turn.
    pub fn game(&self, name: &str) -> Result<MyGame> {
        let (record, file) = (self.record(name)?, self.log_file(name)?);
        let berth = self.berth(record.game)?;
        let cache = self.read(&format!("cache/{name}")).ok().flatten().unwrap_or_default();
        if let Some(log) = self.restore(&file, cache) {
            return Ok(self.caught_up(MyGame { name: name.to_owned(), record, log, berth }));
        }
        let log = Log::told(&file).map_err(|fault| {
            Failure::new(format!(
                "your own copy, {}, is damaged", self.log_place(name).display()
))
.hint(advice!("Move it out of that folder. Then open the latest turn, which may be one that you sent, with ", Hint::Receive, "."))
.details(fault.to_string())
        })?;
        let game = MyGame { name: name.to_owned(), record, log, berth };
        self.cache(&game);
        Ok(self.caught_up(game))
    }

    /// Those of these games that are here, loaded side by side.
    pub(crate) fn games_by_id(&self, ids: impl Iterator<Item = Hash>) -> Result<Vec<MyGame>> {
        let names = self.names_by_id();
        let names = Vec::from_iter(ids.filter_map(|id| names.get(&id)));
        let games: Vec<_> = names.par_iter().map(|name| self.game(name)).collect();
        games.into_iter().collect()
    }

    fn restore(&self, file: &[u8], cache: Vec<u8>) -> Option<Log> {
        let restore = |cache| Log::from_snapshot(file, &self.host.build(), cache);
        let Some(last) = self.restored.as_deref() else { return restore(&cache) };
        if let Some(last) = kept(last).as_ref().filter(|it| it.file == file && it.cache == cache) {
            return Some(last.log.clone());
        }
        let log = restore(&cache)?;
        *kept(last) = Some(Restored { file: file.to_vec(), cache, log: log.clone() });
        Some(log)
    }

    /// A cache that is missing or half written fails its own check.
    fn cache(&self, game: &MyGame) {
        let snapshot = game.log.snapshot(&self.host.build(), game.since_last_turn());
        self.store.cache(&self.name(&format!("cache/{}", game.name)), &snapshot);
    }

    /// The draft on the game's present position. One on an earlier position has been sent.
    pub fn draft(&self, game: &MyGame) -> Result<Option<Draft>> {
        let remedy = "Delete it, and give this turn's orders again.";
        let draft = self.read_json(&draft_of(&game.name), remedy)?;
        Ok(draft.filter(|draft: &Draft| draft.on() == game.log.head()))
    }

    /// The same, if it has any steps that have not been undone.
    pub fn drafted(&self, game: &MyGame) -> Result<Option<Draft>> {
        Ok(self.draft(game)?.filter(|draft| !draft.steps().is_empty()))
    }

    /// What the player had typed for turns that others overtook, until he sends his next.
    pub fn words_set_aside(&self, game: &MyGame) -> Result<Vec<String>> {
        Ok(self.read_json(&set_aside_of(&game.name), "Delete it.")?.unwrap_or_default())
    }

    pub(crate) fn has_evidence(&self, name: &str, log: &[u8]) -> bool {
        Skim::of(log).and_then(|it| it.head).is_some_and(|head| self.has(&evidence_of(name, head)))
    }

    /// The sound branches that are kept as evidence.
    pub fn branches(&self, name: &str) -> Vec<Log> {
        let files = self.list(&format!("evidence/{name}"));
        files.iter().filter_map(|file| Log::told(&self.read(file).ok()??).ok()).collect()
    }

    pub fn has_branches(&self, name: &str) -> bool {
        !self.list(&format!("evidence/{name}")).is_empty()
    }
}

impl LockedHome<'_> {
    /// Stores a game, and drops a draft that it has left behind. Until the log is stored the home is
    /// as it was.
    pub fn store(&self, game: &MyGame) -> Result<()> {
        let (name, record, log) = (&game.name, json(&game.marked_record()), game.log.text());
        let kept = [(record_of(name), Some(&record[..])), (log_of(name), Some(log.as_bytes()))];
        let is_spent = matches!(self.draft(game), Ok(None));
        let changes = kept.into_iter().chain(is_spent.then(|| (draft_of(name), None)));
        self.indexing(game, || self.commit(changes))?;
        self.cache(game);
        Ok(())
    }

    pub(crate) fn store_record(&self, game: &MyGame) -> Result<()> {
        self.write_json(&record_of(&game.name), &game.marked_record())
    }

    pub(crate) fn store_draft(&self, game: &MyGame, draft: &Draft) -> Result<()> {
        self.write_json(&draft_of(&game.name), draft)
    }

    pub(crate) fn store_words_set_aside(&self, game: &MyGame, words: &[String]) -> Result<()> {
        match (set_aside_of(&game.name), words) {
            (file, []) if self.has(&file) => self.remove([file]),
            (_, []) => Ok(()),
            (file, _) => self.write_json(&file, &words),
        }
    }

    /// Stores the slips that a draft has become, and drops that draft, though the log is as it was.
    pub fn store_slips(&self, game: &MyGame) -> Result<()> {
        let record = json(&game.marked_record());
        self.commit([(record_of(&game.name), Some(&record[..])), (draft_of(&game.name), None)])
    }

    /// Puts a game away, whatever the state of its log.
    pub(crate) fn put_away(&self, name: &str) -> Result<()> {
        self.write_json(&record_of(name), &Record { away: true, ..self.record(name)? })
    }

    /// Removes a game in which the player has signed nothing. Another may take its name.
    pub(crate) fn remove_game(&self, name: &str) -> Result<()> {
        self.remove(
            [log_of, record_of, draft_of, set_aside_of, super::mail::addresses_of]
                .map(|of| of(name)),
        )
    }

    /// Keeps a log that will not be played on, under the id of its last event.
    pub(crate) fn keep_evidence(&self, name: &str, head: Hash, log: &[u8]) -> Result<PathBuf> {
        let file = evidence_of(name, head);
        self.write(&file, log).map(|()| self.place(&file))
    }
}

fn no_game(name: &str) -> Failure {
    Failure::new(format!("you have no game called `{name}`"))
}

#[cfg(test)]
#[test]
fn a_log_that_was_just_loaded_is_read_again_once_its_file_changes() {
    use pbem_core::{Invitation, Invited, Scenario};

    let home = Home::on(std::sync::Arc::new(crate::host::Memory::new("alice"))).remembering();
    let (locked, seats) = (home.lock().unwrap(), ["alice", "bob"].map(Invited::new));
    let game =
        locked.start("ice", Invitation::new("Ice", Scenario::bare(), seats.into())).unwrap().game;
    locked.write("cache/ice", &game.log.snapshot(&home.host.build(), 0)).unwrap();
    assert_eq!(home.game("ice").unwrap().log.head(), game.log.head());
    assert!(kept(home.restored.as_ref().unwrap()).is_some());
    locked.write("logs/ice.pbem", game.log.text().replace("Ice", "Fog").as_bytes()).unwrap();
    assert!(home.again().game("ice").is_err_and(|it| it.reason.contains("is damaged")));
}

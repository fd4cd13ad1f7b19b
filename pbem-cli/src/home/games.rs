//! The games in a home.

use std::path::PathBuf;

use pbem_core::{Draft, Dropped, Hash, Log, Remark, Replay};
use serde::{Deserialize, Serialize};

use super::{Home, Lock, files};
use crate::failure::{Failure, Result};
use crate::input;

/// What a home knows about a game that its log does not say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub game: Hash,
    pub seat: String,
    /// The name to show when joining.
    #[serde(default)]
    pub display: Option<String>,
    /// How many events the others are known to have been given.
    #[serde(default)]
    pub sent: usize,
    /// The foul secret that ended the game, if one did.
    #[serde(default)]
    pub foul: Option<String>,
    /// Whether the seat has passed to a substitute.
    #[serde(default)]
    pub replaced: bool,
    /// For a referee, the branch of a race that his next ruling must drop.
    #[serde(default)]
    pub dropped: Option<Dropped>,
}

/// The player's seat at one game.
#[derive(Clone)]
pub struct Sitting {
    /// What this home calls the game.
    pub name: String,
    pub record: Record,
    pub log: Log,
}

impl Sitting {
    pub fn has_move(&self) -> bool {
        self.record.foul.is_none()
            && !self.record.replaced
            && self.log.game().next() == Some(&self.record.seat)
    }

    /// The race that the player, as referee, has yet to settle by ruling again.
    pub fn unsettled_race(&self) -> Option<&Dropped> {
        let is_settled =
            |race: &Dropped| {
                self.log.game().remarks().iter().any(
                    |remark| matches!(remark, Remark::Dropped { branch, .. } if branch == race),
                )
            };
        self.record.dropped.as_ref().filter(|race| !is_settled(race))
    }

    /// The first event after the player's last turn. Answering for dice is not a turn.
    pub fn since_last_turn(&self) -> usize {
        let mut entries = self.log.entries().iter();
        entries
            .rfind(|entry| entry.by == self.record.seat && entry.kind != "dice")
            .map_or(0, |entry| entry.seq + 1)
    }

    /// Whether the player has signed something that he has not handed on.
    pub fn has_unsent(&self) -> bool {
        self.log.last_by(&self.record.seat).is_some_and(|entry| entry.seq >= self.record.sent)
    }
}

impl Home {
    pub fn log_path(&self, name: &str) -> PathBuf {
        self.root.join("logs").join(format!("{name}.pbem"))
    }

    fn path(&self, folder: &str, name: &str) -> PathBuf {
        self.root.join(folder).join(format!("{name}.json"))
    }

    pub fn game_names(&self) -> Vec<String> {
        let records = input::files_in(&self.root.join("games")).unwrap_or_default();
        let names =
            records.iter().filter_map(|path| path.file_name()?.to_str()?.strip_suffix(".json"));
        // The log is stored last, so a record without one is from a start that never happened.
        names.filter(|name| self.log_path(name).exists()).map(str::to_owned).collect()
    }

    /// The game that the player means: the one named, or his only one, or his only unfinished one.
    pub fn pick(&self, typed: Option<&str>) -> Result<String> {
        let mut names = self.game_names();
        let listed = format!("Your games are: {}.", names.join(", "));
        if names.is_empty() {
            return Err(Failure::new("you have no games yet")
                .hint("Start one with `pbem new`, or join one with `pbem join FILE`."));
        }
        if let Some(typed) = typed {
            let name = files::portable(&input::slug(typed));
            return names.contains(&name).then_some(name).ok_or_else(|| {
                Failure::new(format!("you have no game called `{typed}`")).hint(listed)
            });
        }
        if names.len() > 1 {
            names.retain(|name| {
                self.sitting(name)
                    .is_ok_and(|game| game.log.game().next().is_some() || game.has_unsent())
            });
        }
        match <[String; 1]>::try_from(names) {
            Ok([only]) => Ok(only),
            Err(_) => Err(Failure::new("you have more than one game")
                .hint("Say which with `--game NAME`.")
                .hint(listed)),
        }
    }

    /// A name for a new game, numbered if the wanted one is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let slug = input::slug(wanted);
        let slug = files::portable(
            Some(slug.trim_start_matches('-')).filter(|slug| !slug.is_empty()).unwrap_or("game"),
        );
        let numbered = (2..).map(|number| format!("{slug:.58}-{number}"));
        std::iter::once(slug.clone())
            .chain(numbered)
            .find(|name| !self.log_path(name).exists())
            .unwrap_or_default()
    }

    pub fn game_with_id(&self, id: Hash) -> Option<String> {
        self.game_names()
            .into_iter()
            .find(|name| self.record(name).is_ok_and(|record| record.game == id))
    }

    fn record(&self, name: &str) -> Result<Record> {
        let record = files::load_json(
            &self.path("games", name),
            "Delete it, and `pbem receive` the game's latest log.",
        )?;
        record.ok_or_else(|| Failure::new(format!("you have no game called `{name}`")))
    }

    /// Loads a game, with the story since the player's last turn.
    pub fn sitting(&self, name: &str) -> Result<Sitting> {
        let (record, path) = (self.record(name)?, self.log_path(name));
        let file = input::read(&path)?;
        let cache = std::fs::read(self.cache_path(name)).unwrap_or_default();
        if let Some(log) = Log::from_snapshot(&file, &this_build(), &cache) {
            return Ok(Sitting { name: name.to_owned(), record, log });
        }
        let log = Replay::default().telling_from(0).read(&file).map_err(|fault| {
            Failure::new(format!("your own copy, {}, is damaged: {fault}", path.display()))
                .hint("Move it out of that folder, and `pbem receive` the latest log, which may be one that you sent.")
        })?;
        let game = Sitting { name: name.to_owned(), record, log };
        self.cache(&game);
        Ok(game)
    }

    /// Stores a game. The log goes last, so that until then the home is as it was.
    pub fn store(&self, lock: &Lock, game: &Sitting) -> Result<()> {
        self.store_record(lock, game)?;
        files::store(&self.log_path(&game.name), game.log.text().as_bytes())?;
        self.cache(game);
        Ok(())
    }

    pub fn store_record(&self, _: &Lock, game: &Sitting) -> Result<()> {
        files::store_json(&self.path("games", &game.name), &game.record)
    }

    fn cache_path(&self, name: &str) -> PathBuf {
        self.root.join("cache").join(name)
    }

    /// A cache that is missing or half written fails its own check, so errors do not matter here.
    fn cache(&self, game: &Sitting) {
        _ = files::make_folder(&self.root.join("cache"));
        _ = std::fs::write(
            self.cache_path(&game.name),
            game.log.snapshot(&this_build(), game.since_last_turn()),
        );
    }

    /// The draft on the game's present position. One on an earlier position has been sent.
    pub fn draft(&self, game: &Sitting) -> Result<Option<Draft>> {
        let draft = files::load_json(
            &self.path("drafts", &game.name),
            "Delete it, and give this turn's orders again.",
        )?;
        Ok(draft.filter(|draft: &Draft| draft.on() == game.log.head()))
    }

    pub fn store_draft(&self, _: &Lock, game: &Sitting, draft: Option<&Draft>) -> Result<()> {
        let path = self.path("drafts", &game.name);
        draft.map_or_else(|| files::remove(&path), |draft| files::store_json(&path, draft))
    }

    fn evidence_folder(&self, name: &str) -> PathBuf {
        self.root.join("evidence").join(name)
    }

    /// Keeps a log that will not be played on, under the id of its last event.
    pub fn keep_evidence(&self, _: &Lock, name: &str, head: Hash, file: &[u8]) -> Result<PathBuf> {
        let path = self.evidence_folder(name).join(format!("{head:.16}.pbem"));
        files::store(&path, file).map(|()| path)
    }

    /// The sound branches that are kept as evidence.
    pub fn branches(&self, name: &str) -> Vec<Log> {
        let paths = input::files_in(&self.evidence_folder(name)).unwrap_or_default();
        let replay = Replay::default().telling_from(0);
        paths.iter().filter_map(|path| replay.read(&input::read(path).ok()?).ok()).collect()
    }
}

/// Tells this program from any other build, whose snapshots may mean something else.
fn this_build() -> String {
    let program = std::env::current_exe().and_then(std::fs::metadata).ok();
    format!(
        "{} {:?}",
        env!("CARGO_PKG_VERSION"),
        program.map(|file| (file.len(), file.modified().ok()))
    )
}

//! The club's one file. A change is on the disk before anyone hears of it.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};

use pbem_client::failure::{Failure, Result};
use pbem_client::kept;
use pbem_client::records::versions::too_new;

use rusqlite::types::FromSql;
use rusqlite::{Connection, MAIN_DB, Params, Row};

use crate::World;
use crate::system::{make_private_folder, owner_only};

pub const FILE: &str = "club.sqlite";
/// The file's version is how many of these it has been through. A released step is never changed.
const STEPS: [&str; 2] = [include_str!("schema/1.sql"), include_str!("schema/2.sql")];

pub struct Store {
    connection: Mutex<Connection>,
    /// Two clubs on one folder would each trust a memory that the other had outdated.
    _only_one: Option<File>,
    world: Arc<dyn World>,
}

/// The store, within one transaction.
pub struct Tables<'a> {
    connection: &'a Connection,
    pub now: i64,
}

fn failed(error: rusqlite::Error) -> Failure {
    Failure::new(format!("its store has failed: {error}"))
        .hint("Check that the club's disk has room.")
}

impl Store {
    pub fn open(folder: &Path, world: Arc<dyn World>) -> Result<Self> {
        let lock = make_private_folder(folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(Failure::io("write in", folder))?;
        lock.try_lock().map_err(|_| {
            Failure::new(format!("another club is being served from {}", folder.display()))
        })?;
        let file = folder.join(FILE);
        owner_only().create(true).open(&file).map_err(Failure::io("write", &file))?;
        let open = || {
            let store = Self::new(Connection::open(&file).map_err(failed)?, Some(lock), world)?;
            // A backup, by any release, differs from a file that has been served in having no such journal.
            let journal =
                store.transact(|tables| tables.one::<String>("PRAGMA journal_mode", ()))?;
            if journal.as_deref() != Some("wal") {
                store.note_restored()?;
            }
            let set_up = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
            kept(&store.connection).execute_batch(set_up).map_err(failed)?;
            Ok(store)
        };
        open().map_err(|failure: Failure| failure.about(file.display()))
    }

    pub fn in_memory(file: Option<&[u8]>, world: Arc<dyn World>) -> Result<Self> {
        let mut connection = Connection::open_in_memory().map_err(failed)?;
        if let Some(file) = file {
            connection.deserialize_read_exact(MAIN_DB, file, file.len(), false).map_err(failed)?;
        }
        Self::new(connection, None, world)
    }

    /// Brings the file up to this program's version, or else leaves it as it was.
    fn new(connection: Connection, lock: Option<File>, world: Arc<dyn World>) -> Result<Self> {
        connection.set_prepared_statement_cache_capacity(64);
        let store = Self { connection: Mutex::new(connection), _only_one: lock, world };
        store.transact(|tables| {
            let version = tables.one::<usize>("PRAGMA user_version", ())?.unwrap_or(0);
            for (step, version) in
                STEPS.get(version..).ok_or_else(too_new)?.iter().zip(version + 1..)
            {
                let step = format!("{step} PRAGMA user_version = {version};");
                tables.connection.execute_batch(&step).map_err(failed)?;
            }
            Ok(())
        })?;
        Ok(store)
    }

    /// However new the copy is, the next start is then taken to end an outage.
    pub fn note_restored(&self) -> Result<()> {
        self.transact(|tables| tables.run("UPDATE club SET alive = 0", ()).map(drop))
    }

    pub fn file(&self) -> Result<Vec<u8>> {
        kept(&self.connection).serialize(MAIN_DB).map(|data| data.to_vec()).map_err(failed)
    }

    /// All of the work is done, or none.
    pub fn transact<T>(&self, work: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        let mut connection = kept(&self.connection);
        let transaction = connection.transaction().map_err(failed)?;
        let done = work(&Tables { connection: &transaction, now: self.world.now() })?;
        transaction.commit().map(|()| done).map_err(failed)
    }
}

impl Tables<'_> {
    /// Gives whether it changed anything.
    pub fn run(&self, sql: &str, values: impl Params) -> Result<bool> {
        self.connection
            .prepare_cached(sql)
            .and_then(|mut it| it.execute(values))
            .map(|rows| rows > 0)
            .map_err(failed)
    }

    pub fn all<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.connection
            .prepare_cached(sql)
            .and_then(|mut it| it.query_map(values, read)?.collect())
            .map_err(failed)
    }

    pub fn column<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        self.all(sql, values, |row| row.get(0))
    }

    /// `None` for no row, and for NULL.
    pub fn one<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        Ok(self.column::<Option<T>>(sql, values)?.pop().flatten())
    }
}

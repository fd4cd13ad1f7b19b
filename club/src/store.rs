//! The club's one file. A change is on the disk before anyone hears of it.

use std::path::Path;
use std::sync::{Arc, Mutex};

use pbem_client::club::wire::Token;
use pbem_client::failure::{Failure, Result};
use pbem_core::Hex;
use rusqlite::types::FromSql;
use rusqlite::{Connection, MAIN_DB, OpenFlags, Params, Row};

use crate::{World, held};

const FILE: &str = "club.sqlite";

pub struct Store {
    connection: Mutex<Connection>,
    /// Two clubs on one folder would each trust a memory that the other had outdated.
    _only_one: Option<std::fs::File>,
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
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let lock = builder
            .recursive(true)
            .create(folder)
            .and_then(|()| std::fs::File::create(folder.join("lock")));
        let lock = lock.map_err(Failure::io("write in", folder))?;
        lock.try_lock().map_err(|_| {
            Failure::new(format!("another club is being served from {}", folder.display()))
        })?;
        let connection = Connection::open(folder.join(FILE)).map_err(failed)?;
        let set_up = concat!(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;",
            include_str!("schema.sql")
        );
        connection
            .execute_batch(set_up)
            .map_err(|error| failed(error).about(folder.join(FILE).display()))?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self { connection: Mutex::new(connection), _only_one: Some(lock), world })
    }

    pub fn in_memory(file: Option<&[u8]>, world: Arc<dyn World>) -> Result<Self> {
        let mut connection = Connection::open_in_memory().map_err(failed)?;
        if let Some(file) = file {
            connection.deserialize_read_exact(MAIN_DB, file, file.len(), false).map_err(failed)?;
        }
        connection.execute_batch(include_str!("schema.sql")).map_err(failed)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self { connection: Mutex::new(connection), _only_one: None, world })
    }

    pub fn file(&self) -> Result<Vec<u8>> {
        held(&self.connection).serialize(MAIN_DB).map(|data| data.to_vec()).map_err(failed)
    }

    /// All of the work is done, or none.
    pub fn transact<T>(&self, work: impl FnOnce(&Tables) -> Result<T>) -> Result<T> {
        let mut connection = held(&self.connection);
        let transaction = connection.transaction().map_err(failed)?;
        let done = work(&Tables { connection: &transaction, now: self.world.now() })?;
        transaction.commit().map(|()| done).map_err(failed)
    }

    /// The club's seed and code, which are these if it is new.
    pub fn secrets(&self, seed: Hex<32>, code: Token) -> Result<(Hex<32>, Token)> {
        self.transact(|tables| {
            tables.run("INSERT OR IGNORE INTO club VALUES (1, ?, ?)", (seed.0, code.0))?;
            Ok(tables.all("SELECT seed, code FROM club", (), |row| {
                Ok((Hex(row.get(0)?), Hex(row.get(1)?)))
            })?[0])
        })
    }

    pub fn set_code(&self, code: Token) -> Result<()> {
        self.transact(|tables| tables.run("UPDATE club SET code = ?", [code.0]).map(drop))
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

/// Copies a club, even while it is being served.
pub fn back_up(folder: &Path, to: &Path) -> Result<()> {
    let copy = Connection::open_with_flags(folder.join(FILE), OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|connection| connection.execute("VACUUM INTO ?", [to.to_string_lossy()]));
    copy.map(drop).map_err(|error| {
        Failure::new(format!(
            "cannot copy the club in {} to {}: {error}",
            folder.display(),
            to.display()
        ))
        .hint("Name the folder that it is served from, and a file that does not exist yet.")
    })
}

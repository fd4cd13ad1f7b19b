//! A copy of the club. It has the key that signs receipts, and no deputy's.

use std::path::Path;

use pbem_client::failure::{Failure, Result};
use rusqlite::{Connection, OpenFlags};

use crate::Club;
use crate::run::drop_deputies;
use crate::store::{FILE, Store};
use crate::system::owner_only;

/// Copies a club, even while it is being served.
pub fn back_up(folder: &Path, to: &Path) -> Result<()> {
    let failed = |error: &dyn std::fmt::Display| {
        let (folder, to) = (folder.display(), to.display());
        Failure::new(format!("cannot copy the club in {folder} to {to}: {error}"))
            .hint("Name the folder that it is served from, and a file that does not exist yet.")
    };
    owner_only().create_new(true).open(to).map_err(|error| failed(&error))?;
    let copy = || {
        Connection::open_with_flags(folder.join(FILE), OpenFlags::SQLITE_OPEN_READ_ONLY)?
            .execute("VACUUM INTO ?", [to.to_string_lossy()])?;
        // The journal would be a second file with the keys, and freed space would keep them too.
        Connection::open(to)?.execute_batch(
            "PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON; UPDATE seats SET deputy = NULL; VACUUM",
        )
    };
    copy().map_err(|error| {
        _ = std::fs::remove_file(to);
        failed(&error)
    })
}

impl Club {
    /// What [`back_up`] would write, for [`Self::in_memory`].
    pub fn backup(&self) -> Result<Vec<u8>> {
        let copy = Store::in_memory(Some(&self.store.file()?), self.world.clone())?;
        copy.transact(drop_deputies)?;
        copy.note_restored()?;
        copy.file()
    }
}

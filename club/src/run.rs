//! What the club has learnt since it started. Turns may have gone by mail while it was down, and its
//! file may be an old one, so it is sure of nothing from before.

use std::collections::HashSet;
use std::sync::Mutex;

use pbem_client::failure::Result;
use pbem_client::kept;
use pbem_core::{Hash, Hex, Log, spell_time};

use crate::store::Tables;
use crate::turns::restart_the_clock;

/// How often a running club notes that it is, in seconds.
pub const PULSE: u64 = 60;
/// A stop of more than so many seconds is an outage.
const LONGEST_STOP: i64 = 300;

pub struct Run {
    /// It is added to every version, so that none comes round again after a restore.
    pub id: i64,
    started: i64,
    /// The games that a seat has vouched for, or extended.
    vouched: Mutex<HashSet<[u8; 32]>>,
    /// By game, the keys that have no cause to think that the club is down or will not take their turns.
    served: Mutex<HashSet<([u8; 32], [u8; 32])>>,
}

pub fn note_alive(tables: &Tables) -> Result<()> {
    tables.run("UPDATE club SET alive = ?", [tables.now]).map(drop)
}

/// A deputy that has missed something could answer a second version of an ask. Each player's program
/// gives the keys again, with the log as he has it.
pub fn drop_deputies(tables: &Tables) -> Result<()> {
    tables.run("UPDATE seats SET deputy = NULL WHERE deputy NOT NULL", ()).map(drop)
}

impl Run {
    pub fn start(tables: &Tables, random: [u8; 8]) -> Result<Self> {
        let alive = tables.one::<i64>("SELECT alive FROM club", ())?;
        if alive.is_some_and(|alive| tables.now - alive > LONGEST_STOP) {
            drop_deputies(tables)?;
            let open = tables.column("SELECT game FROM turns WHERE passed IS NULL", ())?;
            open.into_iter().try_for_each(|game| restart_the_clock(tables, Hex(game)))?;
        }
        note_alive(tables)?;
        Ok(Self {
            // Any reader of JSON keeps 53 bits.
            id: (u64::from_le_bytes(random) >> 12).cast_signed(),
            started: tables.now,
            vouched: Mutex::default(),
            served: Mutex::default(),
        })
    }

    /// Whether the game began during this run. An older one that the club lacks may have been lost.
    pub fn saw_begin(&self, log: &Log) -> bool {
        log.entries()[0].at >= spell_time(self.started)
    }

    pub fn vouch(&self, game: Hash) {
        kept(&self.vouched).insert(game.0);
    }

    pub fn is_vouched(&self, game: Hash) -> bool {
        kept(&self.vouched).contains(&game.0)
    }

    pub fn note_served(&self, game: Hash, key: Hash) {
        kept(&self.served).insert((game.0, key.0));
    }

    pub fn note_refused(&self, game: Hash, key: Hash) {
        kept(&self.served).remove(&(game.0, key.0));
    }

    /// For a call that was turned away unread, and may have been anyone's.
    pub fn note_all_refused(&self) {
        kept(&self.served).clear();
    }

    pub fn has_served(&self, game: Hash, key: Hash) -> bool {
        kept(&self.served).contains(&(game.0, key.0))
    }
}

//! The club: a post box for logs, a deputy for dice, and a clock. It is internal to pbem.
//!
//! It has no key that can give an order or read a secret, and every player holds the whole log.
//!
//! | File | Job |
//! |---|---|
//! | `world`, `store` | The time and randomness; SQLite |
//! | `logs` | Verified logs, kept in memory |
//! | `writing`, `turns`, `reading` | One game of a call |
//! | `calls`, `door` | A whole call; who may make one, and who waits |
//! | `notices`, `sheets` | Mail; signing up for tournaments |
//! | `server` | HTTP |

mod calls;
mod door;
mod logs;
mod notices;
mod reading;
mod server;
mod sheets;
mod store;
mod turns;
mod world;
mod writing;

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pbem_client::club::wire::Token;
use pbem_client::failure::Result;
use pbem_core::{Hex, Key};

pub use notices::Office;
use store::Store;
pub use store::back_up;
pub use world::World;

/// Of a game's log, and again of each branch that is kept beside it.
const LARGEST_LOG: usize = 16 << 20;
const MOST_BRANCHES: usize = 4;
const MOST_SLIPS: usize = 256;
const LARGEST_SLIP: usize = 256 << 10;
const MOST_MEMBERS: usize = 10_000;
/// That one member may store, and that one call may name.
const MOST_GAMES: usize = 500;
const MOST_BYTES_A_MEMBER: usize = 256 << 20;

pub struct Club {
    world: Arc<dyn World>,
    store: Store,
    logs: logs::Logs,
    door: door::Door,
    /// The games that a seat has vouched for, or extended, since the start.
    vouched: Mutex<HashSet<[u8; 32]>>,
    /// It signs receipts.
    key: Key,
    code: Token,
    /// Drawn at each start, and added to every version, so that none comes round again after a restore.
    run: i64,
    /// Where members find it. It ends with a slash.
    address: String,
    office: Option<Office>,
    page: Option<String>,
}

impl Club {
    /// Makes the folder, and a new club in it, if need be.
    pub fn open(
        folder: &Path,
        address: &str,
        page: Option<String>,
        office: Option<Office>,
    ) -> Result<Self> {
        let world = Arc::new(world::System);
        // Nothing else is served from here, so the page need not ask for a passphrase.
        let page = page.map(|page| {
            page.replacen(" data-pbem=\"page\"", " data-pbem=\"page\" data-origin=\"own\"", 1)
        });
        Ok(Self {
            page,
            office,
            ..Self::start(Store::open(folder, world.clone())?, world, address)?
        })
    }

    /// One with no disk, page or mail. It is new, or starts from a [`Self::file`] or a [`Self::backup`].
    pub fn in_memory(world: Arc<dyn World>, address: &str, file: Option<&[u8]>) -> Result<Self> {
        Self::start(Store::in_memory(file, world.clone())?, world, address)
    }

    fn start(store: Store, world: Arc<dyn World>, address: &str) -> Result<Self> {
        let (seed, code) = store.secrets(Hex(world.random()?), token(&*world)?)?;
        Ok(Self {
            store,
            logs: logs::Logs::default(),
            door: door::Door::default(),
            key: Key::from_seed(seed),
            code,
            vouched: Mutex::default(),
            run: i64::from_le_bytes(std::array::from_fn({
                let random = world.random()?;
                move |at| random[at]
            })) & ((1 << 52) - 1),
            world,
            address: format!("{}/", address.trim_end_matches('/')),
            office: None,
            page: None,
        })
    }

    /// What `club.sqlite` would hold if the club stopped now.
    pub fn file(&self) -> Result<Vec<u8>> {
        self.store.file()
    }

    /// What [`back_up`] would write.
    pub fn backup(&self) -> Result<Vec<u8>> {
        self.store.file()
    }

    /// Lets nobody else in by the old link. Those who are members stay so.
    pub fn change_code(&mut self) -> Result<()> {
        self.code = token(&*self.world)?;
        self.store.set_code(self.code)
    }

    pub fn members_link(&self) -> String {
        format!("{}#club={}", self.address, self.code)
    }

    pub fn words(&self) -> String {
        self.key.card().words()
    }
}

fn token(world: &dyn World) -> Result<Token> {
    world.random().map(|random| Hex(std::array::from_fn(|at| random[at])))
}

/// What a lock guards is replaced whole or rolled back, so a panic cannot have spoilt it.
fn held<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The club: a post box for logs, a deputy for dice, and a clock. It is internal to pbem.
//!
//! It has no key that can give an order or read a secret, and every player holds the whole log.
//!
//! | File | Job |
//! |---|---|
//! | `world`, `store`, `backup` | The time and randomness; SQLite; a copy of it |
//! | `run`, `logs` | What it has learnt since it started; verified logs, kept in memory |
//! | `writing`, `reading` | One game of a call |
//! | `limits`, `slips`, `seats`, `turns` | The parts of a write |
//! | `calls`, `door` | A whole call; who may make one, and who waits |
//! | `notices`, `sheets` | Mail; signing up for tournaments |
//! | `server`, `page`, `system` | HTTP; private files |

mod backup;
mod calls;
mod door;
mod limits;
mod logs;
mod notices;
mod page;
mod reading;
mod run;
mod seats;
mod server;
mod sheets;
mod slips;
mod store;
pub mod system;
mod turns;
mod world;
mod writing;

use std::path::Path;
use std::sync::Arc;

use pbem_client::club::wire::Token;
use pbem_client::failure::Result;
use pbem_core::{Hex, Key};

pub use backup::back_up;
pub use limits::Limits;
pub use notices::Office;
use store::Store;
pub use world::{System, World};

pub struct Club {
    world: Arc<dyn World>,
    store: Store,
    run: run::Run,
    logs: logs::Logs,
    door: door::Door,
    limits: Limits,
    /// It signs receipts.
    key: Key,
    code: Token,
    /// Where members find it. It ends with a slash.
    address: String,
    office: Option<Office>,
    page: Option<page::Page>,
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
        let page = page.map(|page| page::Page::new(&page, address));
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

    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn start(store: Store, world: Arc<dyn World>, address: &str) -> Result<Self> {
        let (seed, code) = store.transact(|tables| {
            let sql = "INSERT OR IGNORE INTO club (one, seed, code) VALUES (1, ?, ?)";
            tables.run(sql, (world.random()?, random::<16>(&*world)?))?;
            Ok(tables.all("SELECT seed, code FROM club", (), |row| row.try_into())?[0])
        })?;
        let run = store.transact(|tables| run::Run::start(tables, random(&*world)?))?;
        Ok(Self {
            world,
            store,
            run,
            logs: logs::Logs::default(),
            door: door::Door::default(),
            limits: Limits::default(),
            key: Key::from_seed(Hex(seed)),
            code: Hex(code),
            address: format!("{}/", address.trim_end_matches('/')),
            office: None,
            page: None,
        })
    }

    /// What `club.sqlite` would hold if the club stopped now.
    pub fn file(&self) -> Result<Vec<u8>> {
        self.store.transact(run::note_alive)?;
        self.store.file()
    }

    /// Lets nobody else in by the old link. Those who are members stay so.
    pub fn change_code(&mut self) -> Result<()> {
        self.code = Hex(random(&*self.world)?);
        self.store
            .transact(|tables| tables.run("UPDATE club SET code = ?", [self.code.0]).map(drop))
    }

    pub fn members_link(&self) -> String {
        format!("{}#club={}", self.address, self.code)
    }

    pub fn words(&self) -> String {
        self.key.card().words()
    }
}

/// At most 32 bytes.
fn random<const N: usize>(world: &dyn World) -> Result<[u8; N]> {
    world.random().map(|random| std::array::from_fn(|at| random[at]))
}

//! The client's host in memory, with a line to the clubs and a store that can be searched.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use pbem_client::failure::Result;
use pbem_client::host::{Change, Host, Lock, Memory, Store};

use crate::network::Network;
use crate::world::Seat;

pub struct Computer {
    pub memory: Memory,
    owner: Seat,
    network: Arc<Network>,
    /// Every file that has been committed. A cache is not among them.
    names: Mutex<BTreeSet<String>>,
    has_changed: AtomicBool,
}

impl Computer {
    pub fn new(owner: Seat, seed: &str, network: Arc<Network>) -> Self {
        let (names, has_changed) = Default::default();
        Self { memory: Memory::new(seed), owner, network, names, has_changed }
    }

    pub fn copy(&self, seed: &str) -> Self {
        Self {
            memory: self.memory.copy(seed),
            names: Mutex::new(self.names()),
            has_changed: true.into(),
            ..Self::new(self.owner, seed, self.network.clone())
        }
    }

    pub fn names(&self) -> BTreeSet<String> {
        self.names.lock().unwrap().clone()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name).unwrap().unwrap_or_default()).unwrap_or_default()
    }

    /// Since this was last asked.
    pub fn has_changed(&self) -> bool {
        self.has_changed.swap(false, Relaxed)
    }
}

impl Store for Computer {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.memory.read(name)
    }

    fn has(&self, name: &str) -> bool {
        self.memory.has(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.memory.list(folder)
    }

    fn commit(&self, changes: &[Change]) -> Result<()> {
        self.memory.commit(changes)?;
        self.names.lock().unwrap().extend(changes.iter().map(|(name, _)| name.clone()));
        self.has_changed.store(true, Relaxed);
        Ok(())
    }

    fn cache(&self, name: &str, bytes: &[u8]) {
        self.memory.cache(name, bytes);
    }
}

impl Host for Computer {
    fn lock(&self, folder: &str) -> Result<Lock> {
        self.memory.lock(folder)
    }

    fn place(&self, name: &str) -> PathBuf {
        self.memory.place(name)
    }

    fn build(&self) -> String {
        self.memory.build()
    }

    fn now(&self) -> i64 {
        self.network.clock.now()
    }

    fn randomness(&self) -> Result<[u8; 32]> {
        self.memory.randomness()
    }

    fn passphrase(&self) -> Result<zeroize::Zeroizing<String>> {
        self.memory.passphrase()
    }

    fn call(&self, address: &str, body: &str, _: u32) -> std::result::Result<String, String> {
        self.network.call(self.owner, address, body)
    }
}

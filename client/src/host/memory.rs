//! A host in memory, for the demo, the tests, and a home that is being imported.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::{Change, Host, Lock, Store};
use crate::failure::{Failure, Result};

/// Its keys and nonces follow from a seed, so anyone could foresee its dice. It serves one thread
/// at a time, and its clock stands where it is set.
pub struct Memory(Mutex<State>);

#[derive(Clone, Default)]
struct State {
    files: BTreeMap<String, Vec<u8>>,
    seed: String,
    draws: u64,
    now: i64,
    /// How many more commits succeed, if not all.
    commits_left: Option<usize>,
}

impl Memory {
    pub fn new(seed: &str) -> Self {
        Self(Mutex::new(State { seed: seed.to_owned(), ..State::default() }))
    }

    /// The same files with other randomness, as a backup or a second computer has them.
    pub fn copy(&self, seed: &str) -> Self {
        Self(Mutex::new(State { seed: seed.to_owned(), ..self.state().clone() }))
    }

    pub fn names(&self) -> Vec<String> {
        self.state().files.keys().cloned().collect()
    }

    pub fn set_time(&self, now: i64) {
        self.state().now = now;
    }

    /// Has every commit after the next so many fail, as on a full disk. `None` mends that.
    pub fn fail_after(&self, commits: Option<usize>) {
        self.state().commits_left = commits;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        crate::kept(&self.0)
    }
}

impl Store for Memory {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.state().files.get(name).cloned())
    }

    fn has(&self, name: &str) -> bool {
        self.state().files.contains_key(name)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let state = self.state();
        let within = state.files.keys().filter_map(|it| it.strip_prefix(folder)?.strip_prefix('/'));
        within.filter(|name| !name.contains('/')).map(str::to_owned).collect()
    }

    fn commit(&self, changes: &[Change]) -> Result<()> {
        let mut state = self.state();
        if let Some(left) = &mut state.commits_left {
            *left = left.checked_sub(1).ok_or_else(|| Failure::new("the store is full"))?;
        }
        for (name, bytes) in changes {
            match bytes {
                Some(bytes) => state.files.insert(name.clone(), bytes.to_vec()),
                None => state.files.remove(name),
            };
        }
        Ok(())
    }

    fn cache(&self, name: &str, bytes: &[u8]) {
        self.state().files.insert(name.to_owned(), bytes.to_vec());
    }
}

impl Host for Memory {
    fn lock(&self, _: &str) -> Result<Lock> {
        Ok(Box::new(()))
    }

    fn place(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn build(&self) -> String {
        String::new()
    }

    fn now(&self) -> i64 {
        self.state().now
    }

    fn randomness(&self) -> Result<[u8; 32]> {
        let mut state = self.state();
        state.draws += 1;
        Ok(Sha256::digest(format!("{}/{}", state.seed, state.draws - 1)).into())
    }

    fn passphrase(&self) -> Result<Zeroizing<String>> {
        Err(Failure::new("your games are locked"))
    }
}

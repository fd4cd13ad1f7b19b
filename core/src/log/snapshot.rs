//! A cache of a replay, so that a player's own commands need not verify his own log again.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Entry, Log, Replay, text};
use crate::game::Saved;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    entries: Vec<Entry>,
    game: Saved,
    size: usize,
}

/// Ties a snapshot to its log and its program, and shows damage to any of them.
fn check(program: &str, file: &[u8], snapshot: &[u8]) -> [u8; 32] {
    Sha256::new().chain_update(program).chain_update(file).chain_update(snapshot).finalize().into()
}

impl Log {
    /// The replayed game, with the story from event `told_from` on. Its form is not promised, so
    /// `program` should name the very build that takes it.
    pub fn snapshot(&self, program: &str, told_from: usize) -> Vec<u8> {
        let mut entries = self.entries.clone();
        entries.iter_mut().take(told_from).for_each(|entry| entry.lines.clear());
        let snapshot = Snapshot { entries, game: self.game.save(), size: self.size };
        let bytes = serde_json::to_vec(&snapshot).unwrap_or_default();
        [&check(program, self.text().as_bytes(), &bytes)[..], &bytes].concat()
    }

    /// The log in `file`, if `snapshot` was taken of just that. It checks no event but the first,
    /// so the snapshot must be one's own.
    pub fn from_snapshot(file: &[u8], program: &str, snapshot: &[u8]) -> Option<Self> {
        let (stated, bytes) = snapshot.split_first_chunk()?;
        if *stated != check(program, file, bytes) {
            return None;
        }
        let Snapshot { mut entries, game, size } = serde_json::from_slice(bytes).ok()?;
        for (entry, line) in entries.iter_mut().zip(text::lines(file)) {
            entry.line = str::from_utf8(line).ok()?.into();
        }
        let started = Replay::default().until(0).read(file).ok()?;
        Some(Self { entries, game: started.game.restore(game)?, size })
    }
}

//! The games last written to, verified, so that an ask costs one event and not a replay.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use lru::LruCache;
use pbem_client::failure::{Failure, Result};
use pbem_client::kept;
use pbem_core::{Hash, Log};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// What they may take in memory, by [`weight`].
const ROOM: usize = 200 << 20;
/// Text longer than this is verified on one thread apart, one log after another.
const HEAVY: usize = 128 << 10;
const MOST_HEAVY_WAITING: usize = 8;

/// Whoever holds its lock is the game's one writer. It is empty until the log is needed.
pub type Slot = Arc<Mutex<Option<Log>>>;

/// By game, with each one's weight.
type Slots = LruCache<[u8; 32], (Slot, usize)>;

pub struct Logs {
    /// With the sum of their weights.
    slots: Mutex<(Slots, usize)>,
    /// It is started when it is first needed.
    apart: LazyLock<std::result::Result<ThreadPool, ThreadPoolBuildError>>,
    waiting: AtomicUsize,
}

/// A replayed log takes about this much, for its bytes of text.
fn weight(bytes: usize) -> usize {
    8_000 + 4 * bytes
}

impl Default for Logs {
    fn default() -> Self {
        let slots = Mutex::new((LruCache::unbounded(), 0));
        let start: fn() -> _ = || ThreadPoolBuilder::new().num_threads(1).build();
        Self { slots, apart: LazyLock::new(start), waiting: AtomicUsize::new(0) }
    }
}

impl Logs {
    /// A game may lose its slot while it is written to. The store then refuses the second writer.
    pub fn slot(&self, game: Hash, bytes: usize) -> Slot {
        let (slots, total) = &mut *kept(&self.slots);
        let (slot, was) = slots.pop(&game.0).unwrap_or_default();
        *total = *total - was + weight(bytes);
        while *total > ROOM
            && let Some((_, (_, freed))) = slots.pop_lru()
        {
            *total -= freed;
        }
        slots.put(game.0, (slot.clone(), weight(bytes)));
        slot
    }

    /// Verifies so many bytes, where a large log cannot hold up the small ones.
    pub fn verifying<T: Send>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        if bytes < HEAVY {
            return work();
        }
        let done = match (self.waiting.fetch_add(1, Relaxed) < MOST_HEAVY_WAITING, &*self.apart) {
            (true, Ok(apart)) => apart.install(work),
            (true, Err(error)) => Err(Failure::new(format!("cannot start a thread: {error}"))),
            _ => Err(Failure::new("it is busy with other long games; try again in a minute")),
        };
        self.waiting.fetch_sub(1, Relaxed);
        done
    }
}

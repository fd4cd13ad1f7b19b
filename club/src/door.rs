//! How often each caller may call, and who is waiting for what.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use pbem_client::kept;
use pbem_core::Hash;
use tokio::sync::Notify;

pub const MOST_CALLS: u32 = 200;
pub const IN_SECONDS: i64 = 10;

/// Keys cost nothing to make, so all whom the club does not know share one allowance.
#[derive(PartialEq, Eq, Hash)]
pub enum Caller {
    /// A member's or a seat's key, or a game whose link he has.
    Known([u8; 32]),
    Invited,
    Stranger,
}

#[derive(Default)]
pub struct Door {
    /// The present span of time, and the calls in it.
    calls: Mutex<(i64, HashMap<Caller, u32>)>,
    waiting: Mutex<HashMap<[u8; 32], Vec<Weak<Notify>>>>,
}

impl Door {
    pub fn admits(&self, caller: Caller, now: i64) -> bool {
        let (span, calls) = &mut *kept(&self.calls);
        if std::mem::replace(span, now / IN_SECONDS) != *span {
            calls.clear();
            kept(&self.waiting).retain(|_, bells| {
                bells.retain(|bell| bell.strong_count() > 0);
                !bells.is_empty()
            });
        }
        let made = calls.entry(caller).or_default();
        *made += 1;
        *made <= MOST_CALLS
    }

    /// Has `bell` rung at the next news of a game, or of a key.
    pub fn listen(&self, of: Hash, bell: &Arc<Notify>) {
        kept(&self.waiting).entry(of.0).or_default().push(Arc::downgrade(bell));
    }

    pub fn ring(&self, of: Hash) {
        let bells = kept(&self.waiting).remove(&of.0).unwrap_or_default();
        bells.iter().filter_map(Weak::upgrade).for_each(|bell| bell.notify_one());
    }
}

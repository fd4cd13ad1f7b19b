//! A file as it came, and with its wrapping off.

use std::collections::BTreeMap;

use pbem_core::{Hash, Skim};

use super::wrapping::{self, Contents};

/// A file that may be a log, or hold one.
pub struct Parcel {
    /// What to call it in a message.
    pub label: String,
    pub bytes: Vec<u8>,
    /// Whether the player pointed at it. What is merely found in a folder is passed over quietly
    /// when it is old, or none of his business.
    pub named: bool,
}

impl Parcel {
    pub fn named(label: &str, bytes: Vec<u8>) -> Self {
        Self { label: label.to_owned(), bytes, named: true }
    }
}

/// A [`Parcel`] with its wrapping off.
pub struct Unwrapped {
    pub label: String,
    pub named: bool,
    pub contents: Contents,
}

impl From<Parcel> for Unwrapped {
    fn from(Parcel { label, bytes, named }: Parcel) -> Self {
        let mut contents = wrapping::unwrap(bytes);
        if !named {
            contents.set_aside_broken_logs();
        }
        Self { label, named, contents }
    }
}

impl Unwrapped {
    /// Of a thread or a mailbox, the player points only at each game's latest log. The rest are like
    /// old downloads in a folder.
    pub(crate) fn take_logs(&mut self) -> Vec<Parcel> {
        let logs = std::mem::take(&mut self.contents.logs);
        let parcel = |bytes, named| Parcel { label: self.label.clone(), bytes, named };
        if logs.len() < 2 {
            return logs.into_iter().map(|log| parcel(log, self.named)).collect();
        }
        let skims: Vec<_> = logs.iter().map(|log| Skim::of(log)).collect();
        let mut longest = BTreeMap::<Hash, usize>::new();
        for skim in skims.iter().flatten() {
            let events = longest.entry(skim.game).or_default();
            *events = skim.events.max(*events);
        }
        let is_meant = |skim: Option<Skim>| {
            skim.is_none_or(|skim| longest.len() == 1 && longest[&skim.game] == skim.events)
        };
        logs.into_iter()
            .zip(skims)
            .map(|(log, skim)| parcel(log, self.named && is_meant(skim)))
            .collect()
    }
}

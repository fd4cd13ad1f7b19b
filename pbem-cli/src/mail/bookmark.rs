//! How far `fetch` has read. Without it, `fetch` just looks at old mail again.

use std::collections::BTreeMap;

use pbem_core::Hash;
use serde::{Deserialize, Serialize};

/// In seconds. A server's search may find a message before an earlier one, or find nothing for a
/// while, so the bookmark stays this far behind.
const LAG: i64 = 24 * 3600;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The hash of the account, the search and the mailbox's numbering that it holds for.
    pub scope: Hash,
    /// Nothing up to this message is searched again.
    pub uid: u32,
    /// What has been found past it, by UID.
    #[serde(default)]
    found: BTreeMap<u32, Message>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Message {
    at: i64,
    read: bool,
}

impl Bookmark {
    pub fn new(scope: Hash) -> Self {
        Self { scope, uid: 0, found: BTreeMap::new() }
    }

    /// Notes what a search has found, and gives the messages that have yet to be read.
    pub fn unread(&mut self, uids: impl IntoIterator<Item = u32>, now: i64) -> Vec<u32> {
        let mut earlier = std::mem::take(&mut self.found);
        for uid in uids {
            self.found
                .insert(uid, earlier.remove(&uid).unwrap_or(Message { at: now, read: false }));
        }
        // One that could not be read, and is found no more, has been deleted.
        self.found
            .extend(earlier.into_iter().filter(|(_, found)| found.read || !found.is_old(now)));
        self.found.iter().filter(|(_, found)| !found.read).map(|(uid, _)| *uid).collect()
    }

    pub fn mark_read(&mut self, uid: u32) {
        self.found.entry(uid).and_modify(|found| found.read = true);
    }

    /// Whether a message that was found within the day is still unread.
    pub fn lacks_new_mail(&self, now: i64) -> bool {
        self.found.values().any(|found| !found.read && !found.is_old(now))
    }

    /// Moves up past old mail, as far as the first message that is unread.
    pub fn advance(&mut self, now: i64) {
        while let Some(first) = self.found.first_entry()
            && first.get().read
            && first.get().is_old(now)
        {
            self.uid = first.remove_entry().0;
        }
    }
}

impl Message {
    fn is_old(&self, now: i64) -> bool {
        now.saturating_sub(self.at) > LAG
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_a_day_behind_and_passes_nothing_unread() {
        let mut mark = Bookmark::new(pbem_core::Hex([0; 32]));
        assert_eq!(mark.unread([4, 9], 0), [4, 9]);
        [4, 9].into_iter().for_each(|uid| mark.mark_read(uid));
        mark.advance(0);
        assert_eq!((mark.uid, mark.unread([4, 7, 9], 2)), (0, vec![7]));
        assert!(mark.lacks_new_mail(2));

        let next_week = 7 * LAG;
        assert_eq!(mark.unread([4, 7, 9], next_week), [7]);
        mark.advance(next_week);
        assert_eq!((mark.uid, mark.lacks_new_mail(next_week)), (4, false));

        assert!(mark.unread([9], next_week).is_empty(), "7 has been deleted");
        mark.advance(next_week);
        assert_eq!((mark.uid, mark.found.len()), (9, 0));
    }
}

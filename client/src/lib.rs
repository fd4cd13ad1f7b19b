//! All that a pbem player does, over a [`host::Host`]. It has no files, network, clock or
//! terminal of its own, so that it runs in a browser as it does in the `pbem` program.
//!
//! It is internal, and changes with every version: other programs use `pbem-core`.
//!
//! Each folder uses only those above it.
//!
//! | Folder | Job |
//! |---|---|
//! | [`host`] | A store, the time, randomness and a passphrase |
//! | [`records`] | Keys, games, drafts and addresses, kept in that store |
//! | [`views`] | A game's status, story and position |
//! | [`parcels`] | Bytes to logs and back: files, mail and pasted text |
//! | [`actions`] | Start, join, draft, send, receive and settle |
//! | [`club`] | Calls to a club, through the host |
//! | [`judging`] | Many games at once: folders, archives and tournaments |

pub mod actions;
pub mod club;
pub mod delivery;
pub mod failure;
pub mod host;
pub mod judging;
pub mod page;
pub mod parcels;
pub mod records;
pub mod text;
pub mod views;

/// What is kept is only ever replaced whole or rolled back, so nothing that failed can have spoilt it.
pub fn kept<T>(cache: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

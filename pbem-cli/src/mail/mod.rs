//! Carrying turns through the player's own mail account.
//!
//! Only a watch prints. Nothing here asks for a password, or holds the home's lock while it waits on
//! the network.
//!
//! | To | Call |
//! |---|---|
//! | set up an account | [`Settings::for_address`], [`Login::new`], then [`set_up`] |
//! | mail what is in the outbox | [`send_outbox`] |
//! | take in the others' turns | [`fetch`], [`wait_for_dice`] or [`watch`] |

mod account;
mod bookmark;
mod error;
mod fetching;
mod imap;
mod invitations;
mod login;
mod providers;
mod sending;
mod server;
mod settings;
mod smtp;
mod trust;
mod watching;
mod wire;

pub use account::{set_up, test};
pub use fetching::fetch;
pub use invitations::{SavedInvitation, invitations};
pub use login::{Login, PASSWORD_VARIABLE};
pub use sending::{deliver_to, send_outbox};
pub use server::Server;
pub use settings::Settings;
pub use watching::{wait_for_dice, watch};

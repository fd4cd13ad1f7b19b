//! The board in the player's browser: the client's page and API, served to this computer alone.

mod desktop;
mod server;

pub use server::serve;

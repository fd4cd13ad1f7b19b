//! The board in the player's browser: the client's page and API, served to this computer alone.

mod desktop;
mod server;

use pbem_client::api::Api;
use pbem_client::failure::Result;
use pbem_client::records::Home;

pub use server::Server;

/// A passphrase is asked for on the page, unless the environment gives it.
pub fn api(home: Home) -> Result<Api> {
    if home.has_passphrase() && std::env::var_os("PBEM_PASSPHRASE").is_some() {
        home.key()?;
    }
    Ok(Api::new(home, Some(Box::new(desktop::Board::default()))))
}

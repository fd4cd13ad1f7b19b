//! `pbem watch`

use std::collections::BTreeSet;
use std::time::Duration;

use super::{fetch, receive};
use crate::failure::{Exit, Result};
use crate::home::Home;
use crate::mail::{self, News, Settings};
use crate::report::standing;

/// Stay connected: take in turns as they come, and send the dice that you owe
#[derive(clap::Args)]
#[command(
    after_help = "It never joins a game or plays for you. Stop it with Ctrl-C at any time. Run it on one computer only.\n\n\
    Example:\n  pbem watch"
)]
pub struct Watch {
    /// How often to look, if the server cannot announce new mail
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u16).range(1..))]
    poll: u16,
}

impl Watch {
    pub fn run(self) -> Result<Exit> {
        let home = Home::find()?;
        let login = super::mail::login(Settings::required(&home)?)?;
        // Whatever has to be typed is asked for now, while somebody is there.
        if home.has_passphrase() {
            home.key()?;
        }
        let mut announced = BTreeSet::new();
        let mut tell = |news| match news {
            News::Connected => note!("Watching {}. Ctrl-C stops.", login.settings.address),
            News::Fetched(mut post) => {
                post.arrivals.retain(|arrival| arrival.fresh);
                if !(post.arrivals.is_empty() && post.failures.is_empty() && post.notes.is_empty())
                {
                    _ = receive::report(&home, &post, false).map_err(|failure| failure.report());
                }
                let invitations = mail::invitations(&home).unwrap_or_default();
                let new = invitations.iter().filter(|it| announced.insert(it.path.clone()));
                new.for_each(fetch::announce);
            }
            News::Mailed(game) => {
                out!("{}: mailed. {}", game.name, standing::state(game.log.game()))
            }
            News::Trouble(failure) => _ = failure.report(),
        };
        Err(mail::watch(&home, &login, Duration::from_secs(self.poll.into()), &mut tell))
    }
}

//! `pbem watch`

use std::collections::BTreeSet;
use std::time::Duration;

use pbem_client::actions::Received;
use pbem_client::club::Errand;
use pbem_client::club::wire::LONGEST_WAIT;
use pbem_client::failure::{Exit, Result};
use pbem_client::records::Home;

use super::{club, fetch, receive};
use crate::mail;
use crate::{console, disk};

/// Stay connected: take in turns as they come, and send the dice that you owe
#[derive(clap::Args)]
#[command(
    after_help = "It never joins a game or plays for you. For a director at a club, it seats the players and forfeits the late. Stop it with Ctrl-C at any time. Run it on one computer only.\n\n\
    Example:\n  pbem watch"
)]
pub struct Watch {
    /// How often to look, if the server cannot announce new mail
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u16).range(1..))]
    poll: u16,
}

impl Watch {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        let login = super::mail::login_unless_at_a_club(&home)?;
        // Whatever has to be typed is asked for now, while somebody is there.
        if home.has_passphrase() {
            home.key()?;
        }
        let Some(login) = login else { watch_the_club(&home) };
        if home.uses_a_club() {
            let home = home.again();
            std::thread::spawn(move || watch_the_club(&home));
        }
        let mut announced = BTreeSet::new();
        let mut tell = |received| {
            tell_of(&home, received);
            let invitations = mail::invitations(&home).unwrap_or_default();
            let new = invitations.iter().filter(|it| announced.insert(it.path.clone()));
            new.for_each(fetch::announce);
        };
        Err(mail::watch(&home, &login, Duration::from_secs(self.poll.into()), &mut tell))
    }
}

fn tell_of(home: &Home, mut received: Received) {
    received.arrivals.retain(|arrival| arrival.fresh);
    if !(received.arrivals.is_empty() && received.failures.is_empty() && received.notes.is_empty())
    {
        _ = receive::report(home, &received, false).map_err(|failure| console::report(&failure));
    }
}

fn watch_the_club(home: &Home) -> ! {
    note!("Watching the club. Ctrl-C stops.");
    let (mut invitations, mut troubles, mut pause) = (Vec::new(), BTreeSet::new(), 1);
    loop {
        let (forfeits, failures) = home.referee_unattended();
        forfeits.iter().for_each(|forfeit| out!("{forfeit}"));
        // A game's trouble lasts until the director mends it, and is told once.
        let new = failures.iter().filter(|failure| troubles.insert(failure.reason.clone()));
        new.for_each(|failure| _ = console::report(failure));
        let received = hear_from_the_club(home)
            .unwrap_or_else(|failure| Received { failures: vec![failure], ..Received::default() });
        pause = if received.failures.is_empty() { 1 } else { (2 * pause).min(120) };
        tell_of(home, received);
        if std::mem::replace(&mut invitations, home.club_invitations()) != invitations {
            club::announce_invitations(home);
        }
        std::thread::sleep(Duration::from_secs(pause));
    }
}

fn hear_from_the_club(home: &Home) -> Result<Received> {
    let mut received = home.sync(Errand { wait: LONGEST_WAIT, ..Errand::default() })?;
    // Dice that have just been answered go back at once.
    if received.arrivals.iter().any(|it| it.game.has_unsent()) {
        received.absorb(home.sync(Errand::default())?);
    }
    Ok(received)
}

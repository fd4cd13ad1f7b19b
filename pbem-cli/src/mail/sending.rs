//! Mailing a turn. It is signed and stored, then put in the outbox, and only then offered to the
//! server, so whatever goes wrong the same bytes go next time.

use pbem_core::Entry;

use super::letter::Letter;
use super::login::Login;
use super::smtp::Smtp;
use super::snag::Snag;
use super::{Address, Settings};
use crate::desk::Desk;
use crate::failure::{Failure, Result};
use crate::home::{Home, Sitting, files};

/// Whether a game's turns can go by mail.
pub enum Route {
    NotSetUp,
    /// These seats have no address.
    Unaddressed(Vec<String>),
    Mail(Box<Settings>),
}

pub fn route(home: &Home, game: &Sitting) -> Result<Route> {
    let Some(settings) = Settings::load(home)? else { return Ok(Route::NotSetUp) };
    Ok(match home.unaddressed(game)? {
        seats if seats.is_empty() => Route::Mail(Box::new(settings)),
        seats => Route::Unaddressed(seats),
    })
}

#[derive(Clone, Copy, Default)]
pub struct Sending<'a> {
    /// At the open table, who has the move next.
    pub to: Option<&'a str>,
    /// Sign nothing, and mail the log as it is even if it has gone before.
    pub again: bool,
    /// See [`Letter::from`].
    pub from: Option<usize>,
}

pub struct Mailed {
    pub game: Sitting,
    /// The events signed just now.
    pub signed: Vec<Entry>,
    /// Whom it went to: nobody if there was nothing to send, or it is still in the outbox.
    pub reached: Vec<Address>,
    pub notes: Vec<String>,
    /// Why it is still in the outbox, or did not reach everyone.
    pub failure: Option<Failure>,
}

/// Signs the turn that is due in the game `name`, and mails all that the others lack. An error
/// means that nothing was put in the outbox.
pub fn send(home: &Home, login: &Login, name: &str, sending: Sending) -> Result<Mailed> {
    let desk = Desk::open(home)?;
    let mut game = desk.sitting(name)?;
    home.check_addressed(&game)?;
    let before = game.log.entries().len();
    if !sending.again {
        game = desk.sign(game, sending.to)?;
    }
    let mut notes = Vec::new();
    if sending.again || game.has_unsent() {
        let letter = Letter { from: sending.from, again: !game.has_unsent(), ..Letter::default() };
        notes = desk.post(&game, letter, &login.settings.address)?;
    }
    let waiting = !home.outbox(&game).is_empty();
    drop(desk);
    let (refused, failure) = match flush(home, login, name) {
        Ok(refused) => (refused.iter().map(|(to, _)| to.clone()).collect(), refusal(&refused)),
        Err(snag) => (recipients(home, &game)?, Some(snag.failure.hint(KEPT))),
    };
    let mut reached = recipients(home, &game)?;
    reached.retain(|address| waiting && !refused.contains(address));
    let signed = game.log.entries()[before..].to_vec();
    Ok(Mailed { game: home.sitting(name)?, signed, reached, notes, failure })
}

const KEPT: &str = "Your turn is signed and waits in the outbox. `pbem send` sends the very same message again, and `pbem send --file` writes the log for you to attach.";

pub(super) fn refusal(refused: &[(Address, String)]) -> Option<Failure> {
    let each: Vec<_> = refused.iter().map(|(to, why)| format!("{to} ({why})")).collect();
    (!each.is_empty()).then(|| {
        Failure::new(format!("the server will not take mail for {}", each.join(", ")))
            .hint("Correct it with `pbem mail address SEAT ADDRESS`, then run `pbem send --again`.")
    })
}

/// From the home, never from a message: so correcting an address redirects what is waiting.
fn recipients(home: &Home, game: &Sitting) -> Result<Vec<Address>> {
    let mut addresses = home.addresses(&game.name)?;
    addresses.remove(&game.record.seat);
    let mut addresses: Vec<_> = addresses.into_values().collect();
    addresses.sort();
    addresses.dedup();
    Ok(addresses)
}

/// Sends what waits in one game's outbox, oldest first. Gives the addresses that were refused.
pub(super) fn flush(
    home: &Home,
    login: &Login,
    name: &str,
) -> std::result::Result<Vec<(Address, String)>, Snag> {
    let _only_sender = home.lock_outbox()?;
    let game = home.sitting(name)?;
    let (waiting, to) = (home.outbox(&game), recipients(home, &game)?);
    let mut refused = Vec::new();
    if waiting.is_empty() || to.is_empty() {
        return Ok(refused);
    }
    let mut smtp = Smtp::open(login)?;
    for message in waiting {
        let Some(bytes) = files::load(&message.path)? else { continue };
        refused = smtp.send(&to, &bytes)?;
        if let Some(failure) = refusal(&refused).filter(|_| refused.len() == to.len()) {
            return Err(failure.into());
        }
        Desk::open(home)?.mark_mailed(name, &message)?;
    }
    Ok(refused)
}

//! Offering the outbox to the server. Whatever goes wrong, the same bytes go next time.

use pbem_client::delivery::Mailed;
use pbem_client::failure::{Failure, Result};
use pbem_client::records::{Address, Home, MyGame};
use pbem_core::{Hint, advice};

use super::error::{Cause, MailError};
use super::login::Login;
use super::smtp::{Recipients, Smtp};

/// Mails what waits in a game's outbox.
pub fn send_outbox(home: &Home, login: &Login, name: &str) -> Mailed {
    let (error, reached) = match flush(home, login, name) {
        Ok(delivery) => (shortfall(&delivery), delivery.reached),
        Err(error) => (Some(error), Vec::new()),
    };
    let is_kept = || home.game(name).is_ok_and(|game| !home.outbox(&game).is_empty());
    let failure = error.map(|MailError { failure, .. }| match is_kept() {
        true => failure.hint(advice!(
            "Your turn is signed and waits in the outbox. ",
            Hint::Send,
            " sends the very same message again, and ",
            Hint::Send.with("--file"),
            " writes the log for you to attach."
        )),
        false => failure,
    });
    Mailed { reached, failure }
}

/// Mails one message that need not be kept if it fails.
pub fn deliver_to(login: &Login, to: &Address, message: &[u8]) -> Result<()> {
    let delivery =
        Smtp::open(login).and_then(|mut smtp| smtp.send(std::slice::from_ref(to), message));
    delivery.and_then(|it| shortfall(&it).map_or(Ok(()), Err)).map_err(|error| error.failure)
}

/// Whom a message did not reach, and why.
pub(super) fn shortfall(Recipients { deferred, refused, .. }: &Recipients) -> Option<MailError> {
    let listed = |verdict, missed: &[String]| {
        (!missed.is_empty()).then(|| format!("{verdict} for {}", missed.join(", ")))
    };
    let reasons = [listed("will not take mail", refused), listed("cannot yet take mail", deferred)];
    let reasons = Vec::from_iter(reasons.into_iter().flatten());
    let mut failure = Failure::new(format!("the server {}", reasons.join(", and ")));
    if !refused.is_empty() {
        let give = Hint::GiveAddress.with("SEAT ADDRESS");
        failure =
            failure.hint(advice!("Correct it with ", give, ", then run ", Hint::SendAgain, "."));
    }
    if !deferred.is_empty() {
        failure = failure.hint("Send again in a while. It will go only to those who lack it.");
    }
    let cause = if deferred.is_empty() { Cause::Lasting } else { Cause::Passing };
    (!reasons.is_empty()).then_some(MailError { failure, cause })
}

/// From the home, never from a message: so correcting an address redirects what is waiting.
fn recipients(home: &Home, game: &MyGame) -> Result<Vec<Address>> {
    let mut addresses = home.addresses(&game.name)?;
    addresses.retain(|name, _| game.writes_to(name));
    let mut addresses: Vec<_> = addresses.into_values().collect();
    addresses.sort();
    addresses.dedup();
    Ok(addresses)
}

/// Sends what waits in one game's outbox, oldest first, to those who lack it. A message stays there
/// while anyone is deferred, or nobody has it. Gives what became of the last.
pub(super) fn flush(
    home: &Home,
    login: &Login,
    name: &str,
) -> std::result::Result<Recipients, MailError> {
    // Two commands must not both send one message, yet the player can draft while a server is slow.
    let mail = home.within("mail/");
    let _only_sender = mail.lock()?;
    let game = home.game(name)?;
    let (waiting, to) = (home.outbox(&game), recipients(home, &game)?);
    let mut latest = Recipients::default();
    if waiting.is_empty() || to.is_empty() {
        return Ok(latest);
    }
    let mut smtp = Smtp::open(login)?;
    for message in waiting {
        let Some(bytes) = home.read(&message.file)? else { continue };
        let mut reached = home.reached(&message);
        let lacking: Vec<_> = to.iter().filter(|it| !reached.contains(it)).cloned().collect();
        let delivery = smtp.send(&lacking, &bytes)?;
        reached.extend(delivery.reached.iter().cloned());
        match delivery.deferred.is_empty() && !reached.is_empty() {
            true => home.lock()?.mark_mailed(name, &message)?,
            false => home.lock()?.write_json(&message.reached_file(), &reached)?,
        }
        latest = delivery;
    }
    Ok(latest)
}

//! Staying connected: to answer for dice as the asks come, or to wait for one's own.

use std::time::{Duration, Instant};

use pbem_client::actions::{Arrival, Received};
use pbem_client::failure::Failure;
use pbem_client::parcels::letter::Letter;
use pbem_client::records::{Home, MyGame};
use pbem_client::views::status;
use pbem_core::Kind;

use super::error::{Cause, MailError};
use super::fetching::collect;
use super::imap::Mailbox;
use super::login::Login;
use super::sending::{flush, shortfall};
use crate::console;

/// Routers forget a silent connection, some within five minutes.
const LONGEST_IDLE: Duration = Duration::from_secs(240);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const SLOWEST_RETRY: Duration = Duration::from_secs(120);

/// Takes in mail as it comes, and mails the dice that the player owes. It signs nothing else, and
/// writes only to the addresses in the home. It returns only when trying again would do harm or no
/// good. `poll` is how often to look if the server cannot announce mail, and `tell` is given
/// what each look brings.
pub fn watch(
    home: &Home,
    login: &Login,
    poll: Duration,
    tell: &mut dyn FnMut(Received),
) -> Failure {
    let mut watch = Watcher { home, login, poll, tell, retry: FIRST_RETRY, has_worked: false };
    loop {
        let Err(error) = watch.stay_connected();
        // Once it has worked, even a bad certificate is likely to be a hotel's network.
        if error.cause == Cause::Login || error.cause == Cause::Lasting && !watch.has_worked {
            return error.failure;
        }
        let pause = watch.back_off();
        let again = format!("Connecting again in {} s.", pause.as_secs());
        console::report(&Failure::new(error.failure.reason).hint(again));
        std::thread::sleep(pause);
    }
}

struct Watcher<'a> {
    home: &'a Home,
    login: &'a Login,
    poll: Duration,
    tell: &'a mut dyn FnMut(Received),
    retry: Duration,
    has_worked: bool,
}

impl Watcher<'_> {
    fn back_off(&mut self) -> Duration {
        let pause = self.retry;
        self.retry = SLOWEST_RETRY.min(pause * 2);
        pause
    }

    fn stay_connected(&mut self) -> Result<std::convert::Infallible, MailError> {
        let mut mailbox = Mailbox::open(self.login)?;
        mailbox.examine()?;
        self.has_worked = true;
        note!("Watching {}. Ctrl-C stops.", self.login.settings.address);
        let (mut due, mut sent, mut all_sent) = (Instant::now(), Instant::now(), true);
        loop {
            let received = collect(self.home, &self.login.settings, &mut mailbox, false)?;
            let is_fresh = received.arrivals.iter().any(|arrival| arrival.fresh);
            (self.tell)(received);
            // A second look at the same mail is no reason to trouble the outgoing server again.
            if is_fresh || mailbox.changed > sent || due <= Instant::now() {
                all_sent = self.send_dice()?;
                sent = Instant::now();
                due = sent + if all_sent { LONGEST_IDLE } else { self.back_off() };
            }
            mailbox.wait(due.saturating_duration_since(Instant::now()), self.poll)?;
            if all_sent {
                self.retry = FIRST_RETRY;
            }
        }
    }

    /// Whether nothing is left that is worth trying again soon.
    fn send_dice(&mut self) -> Result<bool, MailError> {
        let mut all_sent = true;
        for name in self.home.game_names() {
            match self.send_dice_in(&name) {
                Ok(()) => {}
                Err(error) if error.cause == Cause::Login => return Err(error),
                Err(error) => {
                    all_sent &= error.cause != Cause::Passing;
                    console::report(&error.failure.about(&name));
                }
            }
        }
        Ok(all_sent)
    }

    fn send_dice_in(&mut self, name: &str) -> Result<(), MailError> {
        let (home, locked) = (self.home, self.home.lock()?);
        let game = locked.game_to_play(name)?;
        let mut unsent = game.log.entries().iter().skip(game.record.sent);
        if game.has_unsent() && unsent.all(|it| it.by != game.record.seat || it.kind == Kind::Dice)
        {
            let letter = Letter { automatic: true, ..Letter::default() };
            locked.put_in_outbox(&game, letter, Some(&self.login.settings.address))?;
        }
        drop(locked);
        if home.outbox(&game).is_empty() {
            return Ok(());
        }
        let delivery = flush(home, self.login, name)?;
        if !delivery.reached.is_empty() {
            out!("{name}: mailed. {}", status::state(game.log.game()));
        }
        shortfall(&delivery).map_or(Ok(()), Err)
    }
}

/// Fetches until `game` has moved on, or `patience` runs out. If it has, it is among the arrivals,
/// and fresh.
pub fn wait_for_dice(home: &Home, login: &Login, game: &MyGame, patience: Duration) -> Received {
    let deadline = Instant::now() + patience;
    let left = || deadline.saturating_duration_since(Instant::now());
    let mut received = Received::default();
    let mut listen = || -> Result<(), MailError> {
        let mut mailbox = Mailbox::open(login)?;
        loop {
            received.absorb(collect(home, &login.settings, &mut mailbox, false)?);
            // The player's own watch may have been the one to take it in.
            let now = home.game(&game.name)?;
            let fresh = now.log.head() != game.log.head();
            if fresh {
                received.add(Arrival { game: now, fresh });
            }
            if fresh || left().is_zero() {
                mailbox.close();
                return Ok(());
            }
            mailbox.wait(left().min(LONGEST_IDLE), Duration::from_secs(2))?;
        }
    };
    while let Err(error) = listen() {
        if error.cause != Cause::Passing || left().is_zero() {
            received.fail(error.failure);
            break;
        }
        std::thread::sleep(left().min(Duration::from_secs(2)));
    }
    received
}

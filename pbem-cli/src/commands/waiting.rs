//! `pbem send --wait`

use std::time::{Duration, Instant};

use pbem_client::actions::{Arrival, Received};
use pbem_client::club::Errand;
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::{Home, MyGame};
use pbem_client::views::status;
use pbem_core::Awaited;

use super::receive;
use crate::console::print_lines;
use crate::mail::{self, Login};

/// An opponent who has not made the club his deputy answers from his own computer.
pub fn at_club(home: &Home, asked: &MyGame, seconds: u32, received: &mut Received) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(seconds.into());
    while awaits_dice(asked) && received.failures.is_empty() {
        let game = home.game(&asked.name)?;
        if game.log.head() != asked.log.head() {
            received.add(Arrival { game, fresh: true });
            break;
        }

        match deadline.saturating_duration_since(Instant::now()).as_secs() as u32 {
            0 => received.fail(no_dice(asked, seconds)),
            wait => received.absorb(home.sync(Errand { wait, ..Errand::about(game.record.game) })?),
        }
    }
    Ok(())
}

pub fn by_mail(home: &Home, login: &Login, game: &MyGame, seconds: u32) -> Result<Exit> {
    if game.has_move() {
        // The player's own watch can take the dice in before this looks.
        print_lines(&status::news(game, &home.viewer(game.log.game(), &game.record.seat)?));
    }
    if !awaits_dice(game) {
        note!("No dice are awaited, so there is nothing to wait for.");
        return Ok(Exit::Fine);
    }
    let mut received = mail::wait_for_dice(home, login, game, Duration::from_secs(seconds.into()));
    if !received.arrivals.iter().any(|arrival| arrival.fresh && arrival.game.name == game.name) {
        received.fail(no_dice(game, seconds));
    }
    receive::report(home, &received, false)
}

fn awaits_dice(game: &MyGame) -> bool {
    matches!(game.log.game().awaited(), Awaited::Dice { .. })
}

fn no_dice(game: &MyGame, seconds: u32) -> Failure {
    let next = game.log.game().next().unwrap_or_default();
    Failure::new(format!("your dice did not come back in {seconds} s")).hint(format!(
        "Your turn has gone. Perhaps {next} is not running `pbem watch`: run `pbem fetch` later."
    ))
}

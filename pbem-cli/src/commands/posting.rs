//! `pbem send`, for a game that is at a club.

use std::time::{Duration, Instant};

use pbem_client::actions::{Arrival, Carrier, Received, Sending, Sent};
use pbem_client::club::Errand;
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::{Home, MyGame};
use pbem_client::views::{status, story};
use pbem_core::Awaited;

use super::receive;
use crate::console::print_lines;

pub struct Posting<'a> {
    pub home: &'a Home,
    /// How many seconds to wait for dice that do not come at once.
    pub wait: Option<u32>,
    /// Whether standard output is kept for the turn itself.
    pub is_quiet: bool,
    /// A club that has just failed to answer is not waited for again.
    pub is_down: bool,
}

impl Posting<'_> {
    /// Refuses if the club had news, which the player should see before he signs.
    pub fn catch_up(&mut self, game: MyGame) -> Result<MyGame> {
        let received = self.home.catch_up(Some(game.record.game))?;
        self.is_down = received.is_club_down;
        let now = self.home.game(&game.name)?;
        if now.log.head() == game.log.head()
            && received.failures.iter().all(|it| it.exit != Exit::Evidence)
        {
            receive::report_trouble(&received);
            return Ok(now);
        }
        receive::report(self.home, &received, false)?;
        Err(Failure::new("there is news of the game, so nothing was signed")
            .hint("Look at what has happened, and then send again."))
    }

    /// Signs and posts. Gives `None` if the turn must also go some other way.
    pub fn send(&self, game: &MyGame, sending: Sending) -> Result<Option<Exit>> {
        let (home, errand) =
            (self.home, Errand { game: Some(game.record.game), ..Errand::default() });
        let Sent { game, first, notes, .. } = {
            let locked = home.lock()?;
            locked.send(locked.game_to_play(&game.name)?, Carrier::Club, sending, &mut |_, _| {
                Ok(())
            })?
        };
        if !self.is_quiet {
            print_lines(&story::numbered(&game.log.entries()[first..]));
        }
        notes.iter().for_each(|line| note!("{line}"));
        if self.is_down {
            note!("Not posted. The same turn goes by mail.");
            return Ok(None);
        }
        let mut received = home.sync(errand)?;
        // The club's copy may run on past what was signed, with the dice.
        let answered = home.game(&game.name)?;
        let post = home.post(game.record.game)?.filter(|post| post.has_all_of(&answered));
        let Some(post) = post else {
            received.failures.iter().for_each(|failure| {
                note!("Not posted: {}. The same turn goes by mail.", failure.reason)
            });
            return Ok(None);
        };
        let absent = post.absent(&game).join(" and ");
        if let Some(link) = post.address().filter(|_| !absent.is_empty()) {
            note!(
                "Posted to the club, but {absent} cannot get it there yet. Pass on the turn, or this link: {link}"
            );
        }
        if let Some(seconds) = self.wait.filter(|_| absent.is_empty()) {
            self.wait_for_dice(&game, seconds, &mut received)?;
        }
        received.arrivals.retain(|arrival| arrival.fresh && !self.is_quiet);
        let exit = match received.arrivals.is_empty() {
            true => receive::report_trouble(&received),
            false => receive::report(home, &received, false)?,
        };
        if absent.is_empty() && received.arrivals.is_empty() && !self.is_quiet {
            out!("Posted to the club. {}", status::state(game.log.game()));
        }
        Ok(absent.is_empty().then_some(exit))
    }

    /// An opponent who has not made the club his deputy answers from his own computer.
    fn wait_for_dice(&self, asked: &MyGame, seconds: u32, received: &mut Received) -> Result<()> {
        let deadline = Instant::now() + Duration::from_secs(seconds.into());
        while matches!(asked.log.game().awaited(), Awaited::Dice { .. })
            && received.failures.is_empty()
        {
            let game = self.home.game(&asked.name)?;
            if game.log.head() != asked.log.head() {
                received.absorb(Received {
                    arrivals: vec![Arrival { game, fresh: true }],
                    ..Received::default()
                });
                break;
            }
            match deadline.saturating_duration_since(Instant::now()).as_secs() as u32 {
                0 => received.failures.push(
                    Failure::new(format!("your dice did not come back in {seconds} s"))
                        .hint("Your turn has gone. Run `pbem fetch` later."),
                ),
                wait => received.absorb(self.home.sync(Errand {
                    game: Some(game.record.game),
                    wait,
                    ..Errand::default()
                })?),
            }
        }
        Ok(())
    }
}

//! The one door for the page, whether it is served or stands alone.
//!
//! The page holds no rules and no key. It sends a [`Request`], and shows the [`Response`]. A
//! change reads the home afresh and locks it no longer than it must, so commands can run alongside.

mod club;
mod deputies;
mod desktop;
mod inspection;
mod keys;
mod lobby;
mod messages;
mod modules;
mod play;
mod receiving;
mod review;
mod sending;
mod steps;
mod tournaments;
#[cfg(test)]
mod types;
#[cfg(test)]
mod vault_tests;
mod wording;

use std::sync::Mutex;

pub use desktop::{Account, AccountRequest, Desktop};
pub use messages::{Request, Response, Upload};

use crate::failure::{Failure, Result};
use crate::kept;
use crate::records::Home;

pub struct Api {
    home: Home,
    desktop: Option<Box<dyn Desktop>>,
    /// The turn last shown, so that pointing at it costs no replay.
    in_hand: Mutex<Option<play::InHand>>,
    reviewed: Mutex<Option<review::Reviewed>>,
    /// A log that the player is only looking at.
    inspected: Mutex<Option<review::Reviewed>>,
}

impl Api {
    /// With no `desktop`, the page stands alone.
    pub fn new(home: Home, desktop: Option<Box<dyn Desktop>>) -> Self {
        let (in_hand, reviewed, inspected) = Default::default();
        Self { home: home.remembering(), desktop, in_hand, reviewed, inspected }
    }

    /// A refusal is an answer like any other, which keeps it out of the browser's list of errors.
    pub fn answer_json(&self, request: &[u8]) -> String {
        let request = serde_json::from_slice(request).map_err(|error| {
            Failure::new(format!("the page asked for something unknown: {error}"))
                .hint("Reload the page.")
        });
        let answer = |messages::Envelope { drawing, request }| {
            self.answer(request).map(|answer| if drawing { answer } else { answer.in_parts() })
        };
        request.and_then(answer).unwrap_or_else(Response::from).json()
    }

    pub fn answer(&self, request: Request) -> Result<Response> {
        self.home.check_version()?;
        match request {
            Request::Home => self.lobby(),
            Request::Unlock { passphrase } => self.unlock(passphrase),
            Request::Key(request) => self.manage_key(request),
            Request::Account(request) => self.desktop()?.manage_account(&self.home()?, request),
            Request::Club(request) => self.use_club(request),
            Request::Tournament(request) => self.direct(request),
            Request::Fetch => self.fetch(),
            Request::Seating { scenario, players } => {
                lobby::seating(&self.home()?, &scenario, players)
            }
            Request::Module { files } => modules::import(&self.home()?, files),
            Request::Art { hashes } => Ok(modules::art(&self.home, &hashes)),
            Request::Start(start) => start.run(&self.home()?),
            Request::Join { file, seat } => receiving::join(&self.home()?, &file, &seat),
            Request::Forget { game } => lobby::forget(&self.home()?, &game),
            Request::Receive { files, settle } => {
                tournaments::receive(&self.home()?, &files, settle)
            }
            Request::Settle { game } => receiving::settle(&self.home()?, &game),
            Request::LostSeats => Ok(receiving::lost_seats(&self.home()?)),
            // The zip has the key in it, and a served page is never sent that.
            Request::Export if self.desktop.is_some() => {
                Err(Failure::new("this page cannot be given your key")
                    .hint("Run: pbem home export FILE"))
            }
            Request::Export => receiving::export(&self.home()?),
            Request::Import { file } => receiving::import(&self.home()?, &file),
            Request::Enclosure { game, sha256 } => {
                receiving::enclosure(&self.home()?, &game, sha256)
            }
            Request::Inspect { file } => self.inspect(&file),
            Request::Game { game } => self.open(&game).map(Response::Game),
            Request::Stamp { game } => self.present_stamp(&game),
            Request::Handle { on, hand } => self.handle(&on, &hand),
            Request::Aim { on, hand, pointer } => {
                self.point(&on, |turn| Ok(Response::Aim(turn.point(&hand, &pointer)?)))
            }
            Request::Step { on, step } => self.step(&on, step),
            Request::Undo { on, steps } => self.redraft(&on, |home, game| home.undo(game, steps)),
            Request::Redo { on, steps } => self.redraft(&on, |home, game| home.redo(game, steps)),
            Request::Deputy { on, what } => self.depute(&on, what),
            Request::Send(dispatch) => self.send(dispatch),
            Request::Story { game } => self.story(&game),
            Request::Position { game, at, view } => self.position(&game, at, view),
            Request::Explain { game, at } => self.explain(&game, at),
        }
    }

    fn desktop(&self) -> Result<&dyn Desktop> {
        self.desktop.as_deref().ok_or_else(|| Failure::new("only the pbem program can do that"))
    }

    fn account(&self, home: &Home) -> Option<Account> {
        self.desktop.as_ref()?.account(home)
    }
}

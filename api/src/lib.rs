//! The one door for the page, whether it is served or stands alone.
//!
//! The page holds no rules and no key. It sends a `Request`, and shows the [`Response`]. A
//! change reads the home afresh and locks it no longer than it must, so commands can run alongside.

mod charts;
mod club;
mod deputies;
mod desktop;
mod frames;
mod inspection;
mod keys;
mod learning;
mod lobby;
mod messages;
mod modules;
mod play;
mod practice;
mod receiving;
mod review;
mod sending;
mod steps;
mod tournaments;
#[cfg(test)]
mod types;
mod vassal;
#[cfg(test)]
mod vault_tests;
mod wording;

use std::sync::Mutex;

use pbem_core::Hash;
use serde::Deserialize;

pub use desktop::{Account, AccountRequest, Desktop};
use messages::Request;
pub use messages::{Response, Upload};

use pbem_client::failure::{Failure, Result};
use pbem_client::kept;
use pbem_client::records::Home;
use pbem_client::views::parts::Part;

pub struct Api {
    home: Home,
    desktop: Option<Box<dyn Desktop>>,
    /// The same again for the practice home, unless this is that.
    practice: Option<Box<Api>>,
    /// The turn last shown, so that pointing at it costs no replay.
    in_hand: Mutex<Option<play::InHand>>,
    reviewed: Mutex<Option<review::Reviewed>>,
    /// The logs that the player is only looking at.
    inspected: Mutex<inspection::OnTheDesk>,
    last_frame: Mutex<Option<(Hash, Vec<Part>)>>,
    memory: Mutex<play::Memory>,
}

#[derive(Deserialize)]
struct Envelope {
    /// The last frame that the page was sent.
    has: Option<Hash>,
    #[serde(flatten)]
    request: Request,
}

impl Api {
    /// With no `desktop`, the page stands alone.
    pub fn new(home: Home, desktop: Option<Box<dyn Desktop>>) -> Self {
        let practice = Some(Box::new(Self::on(home.practice())));
        Self { desktop, practice, ..Self::on(home) }
    }

    fn on(home: Home) -> Self {
        let (desktop, practice) = (None, None);
        let (in_hand, reviewed, inspected, last_frame, memory) = Default::default();
        Self {
            home: home.remembering(),
            desktop,
            practice,
            in_hand,
            reviewed,
            inspected,
            last_frame,
            memory,
        }
    }

    /// A refusal is an answer like any other, which keeps it out of the browser's list of errors.
    pub fn answer_json(&self, request: &[u8]) -> String {
        let request = serde_json::from_slice(request).map_err(|error| {
            Failure::new(format!("the page asked for something unknown: {error}"))
                .hint("Reload the page.")
        });
        let answer = |Envelope { has, request }| {
            self.home.check_version()?;
            let keeper = self.keeper_of(&request)?;
            let mut response = Request::answer(request, keeper)?;
            self.cut_frame(&mut response, has).map(|()| response)
        };
        request.and_then(answer).unwrap_or_else(Response::from).json()
    }

    fn desktop(&self) -> Result<&dyn Desktop> {
        self.desktop.as_deref().ok_or_else(|| Failure::new("only the pbem program can do that"))
    }

    fn account(&self, home: &Home) -> Option<Account> {
        self.desktop.as_ref()?.account(home)
    }
}

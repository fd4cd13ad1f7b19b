//! The one door for the page, whether it is served or stands alone.
//!
//! The page holds no rules and no key. It sends a `Request`, and shows the [`Response`]. A
//! change reads the home afresh and locks it no longer than it must, so commands can run alongside.

mod club;
mod deputies;
mod desktop;
mod frames;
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

use pbem_core::Hash;
use serde::Deserialize;

pub use desktop::{Account, AccountRequest, Desktop};
use messages::Request;
pub use messages::{Response, Upload};

use crate::failure::{Failure, Result};
use crate::kept;
use crate::records::Home;
use crate::views::parts::Part;

pub struct Api {
    home: Home,
    desktop: Option<Box<dyn Desktop>>,
    /// The turn last shown, so that pointing at it costs no replay.
    in_hand: Mutex<Option<play::InHand>>,
    reviewed: Mutex<Option<review::Reviewed>>,
    /// A log that the player is only looking at.
    inspected: Mutex<Option<review::Reviewed>>,
    last_frame: Mutex<Option<(Hash, Vec<Part>)>>,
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
        let (in_hand, reviewed, inspected, last_frame) = Default::default();
        Self { home: home.remembering(), desktop, in_hand, reviewed, inspected, last_frame }
    }

    /// A refusal is an answer like any other, which keeps it out of the browser's list of errors.
    pub fn answer_json(&self, request: &[u8]) -> String {
        let request = serde_json::from_slice(request).map_err(|error| {
            Failure::new(format!("the page asked for something unknown: {error}"))
                .hint("Reload the page.")
        });
        let answer = |Envelope { has, request }| {
            let mut response = self.answer(request)?;
            self.cut_frame(&mut response, has).map(|()| response)
        };
        request.and_then(answer).unwrap_or_else(Response::from).json()
    }

    fn answer(&self, request: Request) -> Result<Response> {
        use {Request as Ask, Response as Give};
        self.home.check_version()?;
        let home = || self.home();
        Ok(match request {
            Ask::Home => Give::Home(self.lobby()?),
            Ask::Unlock { passphrase } => self.unlock(passphrase).map(Give::Unlock)?,
            Ask::Key(request) => self.manage_key(request).map(Give::Key)?,
            Ask::KeyCard => Give::KeyCard(self.key_card()?),
            Ask::KeyWords => Give::KeyWords(self.key_words()?),
            Ask::BackUp { folder } => Give::BackUp(self.back_up(&folder)?),
            Ask::Account(it) => Give::Account(self.desktop()?.manage_account(&home()?, it)?),
            Ask::MailAdvice { address } => {
                Give::MailAdvice(self.desktop()?.mail_advice(address.parse()?))
            }
            Ask::Fetch => Give::Fetch(self.fetch()?),
            Ask::Club(request) => Give::Club(club::call(&home()?, request)?),
            Ask::Listen { wait } => Give::Listen(club::listen(&home()?, wait)?),
            Ask::Receipts { game } => Give::Receipts(club::receipts_of(&home()?, &game)?),
            Ask::Tournament(request) => Give::Tournament(self.direct(request)?),
            Ask::OwedFiles { tournament } => {
                Give::OwedFiles(tournaments::owed_files(&home()?, &tournament)?)
            }
            Ask::Publish { tournament } => {
                Give::Publish(tournaments::publish(&home()?, &tournament)?)
            }
            Ask::Seating { scenario, players } => {
                Give::Seating(lobby::seating(&home()?, &scenario, players)?)
            }
            Ask::Module { files } => Give::Module(modules::import(&home()?, files)?),
            Ask::Art { hashes } => Give::Art(self.home.addresses_of_art(hashes.into_iter())),
            Ask::Start(start) => Give::Start(start.run(&home()?)?),
            Ask::Join { file, seat } => Give::Join(receiving::join(&home()?, &file, &seat)?),
            Ask::Forget { game } => Give::Forget(lobby::forget(&home()?, &game)?),
            Ask::Receive { files, settle } => {
                Give::Receive(tournaments::receive(&home()?, &files, settle)?)
            }
            Ask::Settle { game } => Give::Settle(receiving::settle(&home()?, &game)?),
            Ask::LostSeats => Give::LostSeats(receiving::lost_seats(&home()?)),
            // The zip has the key in it, and a served page is never sent that.
            Ask::Export if self.desktop.is_some() => {
                return Err(Failure::new("this page cannot be given your key")
                    .hint("Run: pbem home export FILE"));
            }
            Ask::Export => Give::Export(receiving::export(&home()?)?),
            Ask::Import { file } => Give::Import(receiving::import(&home()?, &file)?),
            Ask::Enclosure { game, sha256 } => {
                Give::Enclosure(receiving::enclosure(&home()?, &game, sha256)?)
            }
            Ask::Inspect { file } => Give::Inspect(self.inspect(&file)?),
            Ask::Game { game } => Give::Game(self.open(&game)?),
            Ask::Stamp { game } => Give::Stamp(self.present_stamp(&game)?),
            Ask::Handle { on, selection } => Give::Handle(self.handle(&on, &selection)?),
            Ask::Aim { on, selection, pointer } => {
                Give::Aim(self.point(&on, |turn| Ok(turn.point(&selection, &pointer)?))?)
            }
            Ask::Step { on, step } => Give::Step(self.step(&on, step)?),
            Ask::Undo { on, steps } => Give::Undo(self.redraft(&on, |it, of| it.undo(of, steps))?),
            Ask::Redo { on, steps } => Give::Redo(self.redraft(&on, |it, of| it.redo(of, steps))?),
            Ask::Deputy { on, what } => Give::Deputy(self.depute(&on, what)?),
            Ask::DeputyFile { on } => Give::DeputyFile(self.deputy_file(&on)?),
            Ask::Send(request) => Give::Send(self.send(request)?),
            Ask::Story { game } => Give::Story(self.story(&game)?),
            Ask::Position { game, at, view } => Give::Position(self.position(&game, at, view)?),
            Ask::Explain { game, at } => Give::Explain(self.explain(&game, at)?),
        })
    }

    fn desktop(&self) -> Result<&dyn Desktop> {
        self.desktop.as_deref().ok_or_else(|| Failure::new("only the pbem program can do that"))
    }

    fn account(&self, home: &Home) -> Option<Account> {
        self.desktop.as_ref()?.account(home)
    }
}

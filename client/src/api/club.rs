//! The page's dealings with a club.

use serde::{Deserialize, Serialize};

use super::{Api, Response, Upload, receiving};
use crate::actions::Received;
use crate::club::{Errand, receipts};
use crate::failure::Result;
use crate::records::{Home, MyGame};
use crate::views::clock::DAY;

#[derive(Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum ClubRequest {
    /// Posts whatever is signed and takes in what is new, in one game or in all.
    Sync {
        game: Option<String>,
        wait: u32,
    },
    Notify {
        address: String,
    },
    Holiday {
        game: String,
        days: u16,
    },
    Receipts {
        game: String,
    },
    SignUp {
        link: String,
    },
    /// The player trusts the club behind this link with his dice.
    Use {
        link: String,
    },
    /// In one game, or in all.
    Leave {
        game: Option<String>,
    },
}

/// A game's berth at its club.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownPost {
    link: Option<String>,
    /// Whether the club has all that the player has signed.
    is_posted: bool,
    /// The seats that do not look there for their turns.
    absent: Vec<String>,
    /// Whether it would answer for the player's dice, if he chose it.
    can_choose: bool,
    lines: Vec<String>,
}

impl ShownPost {
    pub fn of(home: &Home, game: &MyGame) -> Result<Option<Self>> {
        let Some(berth) = game.berth.as_ref().filter(|_| !home.is_solo(game)) else {
            return Ok(None);
        };
        let has_ended_it = game.deputy().is_none() && !berth.is_chosen && !game.is_joining();
        Ok(Some(Self {
            link: berth.address(),
            is_posted: berth.has_all_of(game),
            absent: berth.absent(game),
            can_choose: berth.club.is_private() && (has_ended_it || !home.trusts_club_of(game)?),
            lines: receipts::standing(home, game, berth)?,
        }))
    }
}

impl Api {
    pub(super) fn use_club(&self, request: ClubRequest) -> Result<Response> {
        let home = self.home()?;
        let load = |name: &str| home.game(&home.pick(Some(name))?);
        let id = |name: &str| load(name).map(|game| Some(game.record.game));
        let received = match request {
            ClubRequest::Sync { wait: 1.., .. } if !home.uses_a_club() => {
                return Ok(Response::Done {});
            }
            ClubRequest::Sync { game, wait } => {
                let game = game.as_deref().map(id).transpose()?.flatten();
                home.sync(Errand { game, wait, ..Errand::default() })?
            }
            ClubRequest::Notify { address } => {
                home.sync(Errand { notify: Some(address.trim()), ..Errand::default() })?
            }
            ClubRequest::Holiday { game, days } => {
                let holiday = Some(home.now() + i64::from(days) * DAY);
                home.sync(Errand { game: id(&game)?, holiday, ..Errand::default() })?
            }
            ClubRequest::Receipts { game } => {
                let game = load(&game)?;
                let file = home.latest_receipts(&game)?;
                return Ok(Response::File(Upload::of(
                    &format!("{}-receipts.json", game.name),
                    file.as_bytes(),
                )));
            }
            ClubRequest::SignUp { link } => {
                let note = format!(
                    "You have signed up for \"{:.200}\". Its invitations will appear here.",
                    home.sign_up(&link)?
                );
                Received { notes: vec![note.into()], ..Received::default() }
            }
            ClubRequest::Use { link } => Received {
                notes: vec![home.choose_club(&link)?.welcome().into()],
                ..Received::default()
            },
            ClubRequest::Leave { game } => {
                home.leave_club(game.as_deref().map(id).transpose()?.flatten())?
            }
        };
        Ok(receiving::arrivals(received, Vec::new()))
    }
}

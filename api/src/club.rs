//! The page's dealings with a club.

use serde::{Deserialize, Serialize};

use super::Upload;
use super::receiving::Arrivals;
use pbem_client::actions::Received;
use pbem_client::club::{Errand, receipts};
use pbem_client::failure::Result;
use pbem_client::records::{Home, MyGame};
use pbem_client::views::clock::DAY;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum ClubRequest {
    /// Posts whatever is signed and takes in what is new.
    Sync {
        game: String,
    },
    Notify {
        address: String,
    },
    Holiday {
        game: String,
        days: u16,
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
pub struct ShownBerth {
    link: Option<String>,
    /// Whether the club has all that the player has signed.
    is_posted: bool,
    /// The seats that do not look there for their turns.
    absent: Vec<String>,
    /// Whether it would answer for the player's dice, if he chose it.
    can_choose: bool,
    lines: Vec<String>,
}

impl ShownBerth {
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

pub fn call(home: &Home, request: ClubRequest) -> Result<Arrivals> {
    let id = |name: &str| home.game(&home.pick(Some(name))?).map(|game| Some(game.record.game));
    let noted = |note: String| Received { notes: vec![note.into()], ..Received::default() };
    Ok(Arrivals::from(match request {
        ClubRequest::Sync { game } => {
            home.sync(Errand { game: id(&game)?, ..Errand::default() })?
        }
        ClubRequest::Notify { address } => {
            home.sync(Errand { notify: Some(address.trim()), ..Errand::default() })?
        }
        ClubRequest::Holiday { game, days } => {
            let holiday = Some(home.now() + i64::from(days) * DAY);
            home.sync(Errand { game: id(&game)?, holiday, ..Errand::default() })?
        }
        ClubRequest::SignUp { link } => {
            let title = home.sign_up(&link)?;
            noted(format!(
                "You have signed up for \"{title:.200}\". Its invitations will appear here."
            ))
        }
        ClubRequest::Use { link } => noted(home.choose_club(&link)?.welcome()),
        ClubRequest::Leave { game } => {
            home.leave_club(game.as_deref().map(id).transpose()?.flatten())?
        }
    }))
}

pub fn listen(home: &Home, wait: u32) -> Result<Option<Arrivals>> {
    let sync = || home.sync(Errand { wait, ..Errand::default() }).map(Arrivals::from);
    (wait == 0 || home.uses_a_club()).then(sync).transpose()
}

pub fn receipts_of(home: &Home, name: &str) -> Result<Upload> {
    let game = home.game(&home.pick(Some(name))?)?;
    let file = home.latest_receipts(&game)?;
    Ok(Upload::of(&format!("{}-receipts.json", game.name), file.as_bytes()))
}

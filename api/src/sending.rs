//! The Send button.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Api;
use super::messages::Seen;
use super::play::ShownGame;
use super::wording::Trouble;
use pbem_client::delivery::{Carrier, Delivery, Dispatch, Mailed, Packet, Went};
use pbem_client::failure::Result;
use pbem_client::parcels::letter::first_own;
use pbem_client::records::{Address, LockedHome, MyGame};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SendRequest {
    pub(super) on: Seen,
    by: Carrier,
    /// Without it, the log goes again as it is.
    signs: bool,
    /// At the open table, who has the move next.
    to: Option<String>,
    addresses: BTreeMap<String, String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sent {
    parcel: Option<Handover>,
    signed: usize,
    /// Where the player's own run of events starts.
    first: usize,
    notes: Vec<String>,
    pub(super) game: Box<ShownGame>,
}

/// What became of a turn that is signed, so that even a failure is news and not a refusal.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Handover {
    ByHand(Packet),
    Mailed { mailed: Vec<Address> },
    Failed { trouble: Trouble },
}

impl Api {
    pub(super) fn send(&self, request: SendRequest) -> Result<Sent> {
        let (home, SendRequest { on, by, signs, to, .. }) = (self.home()?, &request);
        if *by == Carrier::Mail {
            self.desktop()?.check_login(&home)?;
        }
        let game = home.game(&home.pick(Some(&on.game))?)?.record.game;
        let unchecked = if *signs { home.catch_up(Some(game))?.notes } else { Vec::new() };
        let me = self.account(&home).map(|account| account.address);
        let mailer =
            |name: &str| self.desktop().map_or_else(Mailed::from, |it| it.mail(&home, name));
        let dispatch = Dispatch {
            by: Some(*by),
            to: to.as_deref(),
            again: !signs,
            from: None,
            posts_later: true,
            has_asked_deputies: false,
            me: me.as_ref(),
            mailer: Some(&mailer),
        };
        let (locked, game) = on.load(&home)?;
        request.note_addresses(&locked, &game)?;
        let Delivery { game, went, mut notes, .. } = locked.deliver(game, dispatch)?;
        notes.extend(unchecked.iter().map(super::wording::worded_note));
        let parcel = match went {
            Went::ToClub => None,
            Went::ByMail(Mailed { failure: Some(failure), .. }) => {
                Some(Handover::Failed { trouble: Trouble::from(&failure) })
            }
            Went::ByMail(mailed) => Some(Handover::Mailed { mailed: mailed.reached }),
            Went::ByHand(packet) => {
                home.note_handed_over(&game)?;
                // Bots take the turn from the home, when the game is next opened.
                (!signs || !home.is_solo(&game)).then_some(Handover::ByHand(packet))
            }
        };
        let (signed, first) = (game.log.entries().len(), first_own(&game));
        Ok(Sent { parcel, signed, notes, first, game: self.open(&game.name)? })
    }
}

impl SendRequest {
    /// A slip in an address is found before anything is signed.
    fn note_addresses(&self, home: &LockedHome, game: &MyGame) -> Result<()> {
        let typed = self.addresses.iter().filter(|(_, typed)| !typed.trim().is_empty());
        let read = typed.map(|(seat, typed)| Ok((seat.clone(), Some(typed.parse()?))));
        let addresses = read.collect::<Result<Vec<_>>>()?;
        if addresses.is_empty() { Ok(()) } else { home.note_addresses(game, addresses) }
    }
}

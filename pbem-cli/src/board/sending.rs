//! Signing a turn, and handing it on.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Board, Seen, lobby, wording};
use crate::desk::Desk;
use crate::failure::Result;
use crate::home::{Home, Sitting};
use crate::mail::letter::{self, Letter};
use crate::mail::{self, Login, Mailed, Sending, Settings, block};

#[derive(Deserialize)]
pub struct Dispatch {
    on: Seen,
    by: Carrier,
    /// Without it, the log goes again as it is.
    signs: bool,
    /// At the open table, who has the move next.
    to: Option<String>,
    /// Whether pasted text is to start from event 0.
    #[serde(default)]
    whole: bool,
    #[serde(default)]
    addresses: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Carrier {
    Mail,
    File,
    Eml,
    Text,
}

impl Board {
    pub(super) fn send(&self, dispatch: Dispatch) -> Result<Value> {
        let home = self.home()?;
        let login = (dispatch.by == Carrier::Mail).then(|| self.login(&home)).transpose()?;
        let (game, signed, mut parcel) = self.change(&dispatch.on, |desk, game| {
            let mut game = dispatch.sign(desk, game)?;
            let signed = game.log.entries().len();
            let parcel = if dispatch.signs && lobby::is_solo(desk, &game) {
                game = lobby::let_bots_play(desk, game)?;
                desk.mark_sent(&mut game).map(|()| Value::Null)?
            } else {
                dispatch.hand_over(desk, &mut game)?
            };
            Ok((game, signed, parcel))
        })?;
        // The home is free again before the network is waited on.
        if let Some(login) = login {
            parcel = post(&home, &login, &game);
        }
        Ok(json!({"parcel": parcel, "signed": signed, "game": self.open(&game.name)?}))
    }
}

impl Dispatch {
    /// A slip in an address is found before anything is signed.
    fn sign(&self, desk: &Desk, game: Sitting) -> Result<Sitting> {
        let typed = self.addresses.iter().filter(|(_, typed)| !typed.trim().is_empty());
        let read = typed.map(|(seat, typed)| Ok((seat.clone(), Some(typed.parse()?))));
        let addresses = read.collect::<Result<Vec<_>>>()?;
        if !addresses.is_empty() {
            desk.note_addresses(&game, addresses)?;
        }
        if self.by == Carrier::Mail {
            desk.home.check_addressed(&game)?;
        }
        if self.signs { desk.sign(game, self.to.as_deref()) } else { Ok(game) }
    }

    fn hand_over(&self, desk: &Desk, game: &mut Sitting) -> Result<Value> {
        let name = |extension| format!("{}.{extension}", game.file_stem());
        let parcel = match self.by {
            Carrier::Mail => return Ok(Value::Null),
            Carrier::File => json!({"name": name("pbem"), "text": game.log.text()}),
            Carrier::Text => {
                let from = if self.whole { 0 } else { letter::first_new(game) };
                json!({"text": block::write(&game.log, from)})
            }
            Carrier::Eml => {
                let me = Settings::load(desk.home).ok().flatten().map(|settings| settings.address);
                let letter = Letter { draft: true, again: !game.has_unsent(), ..Letter::default() };
                let bytes = letter.write(desk.home, game, me.as_ref())?.bytes;
                json!({"name": name("eml"), "text": String::from_utf8_lossy(&bytes)})
            }
        };
        desk.mark_sent(game)?;
        desk.empty_outbox(&game.name).map(|()| parcel)
    }
}

/// Mails a log that is already signed, so a failure is news and not a refusal.
fn post(home: &Home, login: &Login, game: &Sitting) -> Value {
    let mailed = mail::send(home, login, &game.name, Sending { again: true, ..Sending::default() });
    match mailed {
        Ok(Mailed { failure: None, reached, notes, .. }) => {
            json!({"mailed": reached, "notes": notes})
        }
        Ok(Mailed { failure: Some(failure), .. }) | Err(failure) => {
            json!({"trouble": wording::failure(&failure)})
        }
    }
}

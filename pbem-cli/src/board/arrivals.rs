//! Taking in turns, invitations and cards.

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_core::Log;
use serde_json::{Value, json};

use super::{Board, Upload, lobby, wording};
use crate::desk::{Desk, Parcel, Post};
use crate::failure::{Exit, Failure, Result};
use crate::home::Home;
use crate::home::cards::NamedCard;
use crate::input;
use crate::mail::{self, carrier};
use crate::report::position;

impl Board {
    pub(super) fn fetch(&self) -> Result<Value> {
        let home = self.home()?;
        let post = mail::fetch(&home, &self.login(&home)?, false)?;
        let mut invitations = Vec::new();
        for found in mail::invitations(&home)? {
            let base64 = BASE64_STANDARD.encode(input::read(&found.path)?);
            invitations.extend(invitation(&home, &Upload { name: found.title, base64 })?);
        }
        Ok(spell(&post, invitations))
    }
}

/// Takes in turns and cards. An invitation is only described, for the player to decide on.
pub fn receive(home: &Home, files: &[Upload], settle: bool) -> Result<Value> {
    let (mut parcels, mut invitations, mut cards) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        let bytes = file.bytes()?;
        if let Some(card) = card_in(&bytes) {
            cards.push(card);
        } else if let Some(invitation) = invitation(home, file)? {
            invitations.push(invitation);
        } else {
            parcels.push(Parcel::named(&file.name, bytes));
        }
    }
    let desk = Desk::open(home)?;
    let mut post = desk.receive(parcels, settle && files.len() == 1);
    for card in cards {
        home.store_friend(&card)?;
        let words = card.card.words();
        post.notes
            .push(format!("Kept the card of {}. Check these words by phone: {words}.", card.name));
    }
    Ok(spell(&post, invitations))
}

fn card_in(file: &[u8]) -> Option<NamedCard> {
    let mut card: NamedCard = serde_json::from_slice(&pbem_core::decode(file)).ok()?;
    card.name = input::slug(&card.name);
    (card.card.check().is_ok() && !card.name.is_empty()).then_some(card)
}

/// Describes the file, if it is a game that the home lacks and the player could join.
fn invitation(home: &Home, file: &Upload) -> Result<Option<Value>> {
    let Ok(carried) = carrier::one_log(file.bytes()?, None, |_| true) else { return Ok(None) };
    let is_new =
        pbem_core::Skim::of(&carried.log).is_some_and(|it| home.game_with_id(it.game).is_none());
    let Some(log) = is_new.then(|| Log::verify(&carried.log).ok()).flatten() else {
        return Ok(None);
    };
    let (seats, me) = (log.game().seats(), home.identity()?.map(|me| me.card));
    let mine = seats.iter().find(|seat| me.is_some() && seat.card == me);
    let open: Vec<&str> = match mine {
        Some(seat) if seat.joined => Vec::new(),
        Some(seat) => vec![&seat.name],
        None => seats.iter().filter(|it| it.card.is_none()).map(|it| it.name.as_str()).collect(),
    };
    Ok((!open.is_empty()).then(|| {
        json!({
            "file": file,
            "heading": position::heading(log.game()),
            "seats": lobby::seats(log.game()),
            "open": open,
        })
    }))
}

pub fn join(home: &Home, file: &Upload, seat: &str) -> Result<Value> {
    let carried = carrier::one_log(file.bytes()?, None, |_| true)?;
    let desk = Desk::open(home)?;
    let game = desk.join(&carried.log, Some(seat), None)?.game;
    desk.learn_addresses(&game, &carried)?;
    desk.keep_enclosed(&game, &carried.files.iter().collect::<Vec<_>>())?;
    Ok(json!({"game": game.name}))
}

fn spell(post: &Post, invitations: Vec<Value>) -> Value {
    let arrivals = post.arrivals.iter().map(|it| {
        json!({"game": it.game.name, "title": it.game.log.game().title(), "isFresh": it.fresh})
    });
    let failure = |failure: &Failure| {
        let mut spelt = wording::failure(failure);
        let offers = failure.hints.iter().any(|hint| hint.contains("--settle"));
        spelt["canSettle"] = json!(offers && failure.exit == Exit::Evidence);
        spelt
    };
    json!({
        "arrivals": arrivals.collect::<Vec<_>>(),
        "invitations": invitations,
        "notes": post.notes.iter().map(|note| wording::for_the_page(note)).collect::<Vec<_>>(),
        "failures": post.failures.iter().map(failure).collect::<Vec<_>>(),
    })
}

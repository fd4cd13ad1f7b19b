//! Taking in turns, invitations and cards.

use pbem_core::{Advice, Hash, Hint, Log, Timeline, advice};
use serde::Serialize;

use super::lobby::{self, ShownSeat};
use super::wording::Trouble;
use super::{Api, Upload};
use pbem_client::actions::{Received, Taken};
use pbem_client::club::{self, Linked};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::parcels::club_link::{ClubLink, Kind};
use pbem_client::parcels::{Parcel, request, wrapping};
use pbem_client::records::cards::NamedCard;
use pbem_client::records::{Home, versions};
use pbem_client::text::{file_name, slug};
use pbem_client::views::position;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Arrivals {
    arrivals: Vec<Arrived>,
    invitations: Vec<ShownInvitation>,
    /// The links of clubs that the player could choose.
    clubs: Vec<String>,
    /// The links that are to sign up for tournaments.
    sign_ups: Vec<String>,
    /// What to mail back, for each game of which the player lacks part.
    requests: Vec<String>,
    /// The games whose whole log another player asks for.
    asked_for: Vec<String>,
    /// Whether it was a finished game of other people's, which is now there to be inspected.
    looks_on: bool,
    notes: Vec<Trouble>,
    failures: Vec<Rejection>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Rejection {
    #[serde(flatten)]
    trouble: Trouble,
    /// Whether the player may choose to play on from the file all the same.
    can_settle: bool,
    /// Whether it is a card that could take the place of another.
    can_replace: bool,
    /// Whether it is a game of other people's, which he can only look at.
    can_inspect: bool,
    /// Whether it is only that a club or the home could not be reached just now.
    is_passing: bool,
    /// Whether he can take another seat, since a rival has his.
    can_change_seat: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Arrived {
    game: String,
    title: String,
    is_fresh: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct ShownInvitation {
    file: Upload,
    introduction: Vec<String>,
    cautions: Vec<String>,
    heading: Vec<String>,
    seats: Vec<ShownSeat>,
    /// The seats that the player could take.
    open: Vec<String>,
    /// The seat that he had chosen, if another got it first.
    lost: Option<String>,
    /// The module that it needs, if its art is not here.
    #[serde(rename = "missingArt")]
    missing_art: Option<String>,
    /// For the meaning of its terms.
    manual: Option<String>,
}

impl Api {
    pub(super) fn export(&self) -> Result<Upload> {
        // The zip has the key in it, and a served page is never sent that.
        if self.desktop.is_some() {
            return Err(Failure::new("this page cannot be given your key")
                .hint("Run: pbem home export FILE"));
        }
        let home = self.home()?;
        let zip = home.lock()?.export()?;
        Ok(Upload::of(&format!("pbem-home-{}.zip", home.me()?.name), &zip))
    }

    pub(super) fn fetch(&self) -> Result<Arrivals> {
        let home = self.home()?;
        let (received, mails) = self.desktop()?.fetch(&home)?;
        let invited = |mail: &Upload| invitation(&home, mail, mail.bytes.clone());
        let invitations = mails.iter().filter_map(|mail| invited(mail).transpose());
        Ok(Arrivals { invitations: invitations.collect::<Result<_>>()?, ..received.into() })
    }
}

/// Takes in turns and cards. An invitation is only described, for the player to decide on.
pub fn receive(api: &Api, files: &[Upload], settle: bool) -> Result<Arrivals> {
    let home: &Home = &api.home()?;
    let (mut parcels, mut invitations, mut cards) = (Vec::new(), Vec::new(), Vec::new());
    let (mut links, mut clubs, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let mut sign_ups = Vec::new();
    for file in files {
        let bytes = file.bytes.clone();
        versions::check(&bytes).map_err(|failure| failure.about(&file.name))?;
        let link = link_in(&bytes);
        let kind = link.as_deref().and_then(ClubLink::find).map(|it| it.kind);
        match link.as_deref() {
            // One that is only found in a mail chooses nothing.
            Some(link) if link.as_bytes() == bytes.trim_ascii() && home.is_served_by(link) => {
                notes.push(home.choose_club(link)?.welcome())
            }
            Some(link) if kind == Some(Kind::SignUp) => sign_ups.push(link.to_owned()),
            Some(link) if kind == Some(Kind::Club) => clubs.push(link.trim().to_owned()),
            Some(link) => {
                let linked = home.follow(link)?;
                match invitation(home, file, linked.log())? {
                    Some(invitation) => invitations.push(invitation),
                    None if settle => parcels.push(Parcel::named(&file.name, linked.log())),
                    None => links.push(linked),
                }
            }
            None if let Some(card) = card_in(&bytes) => cards.push(card),
            None => {
                if let Some((log, game)) = new_game(home, bytes.clone()) {
                    if let Some(invitation) = invitation_to(home, file, game.log())? {
                        invitations.push(invitation);
                        continue;
                    }
                    let is_history = files.len() == 1 && is_others_and_over(home, game.log())?;
                    if is_history && api.lay_out_verified(file, &log, game) {
                        return Ok(Arrivals { looks_on: true, ..Arrivals::default() });
                    }
                }
                parcels.push(Parcel::named(&file.name, bytes));
            }
        }
    }
    let mut received = home.take_in(links, |it| it.receive(parcels, settle && files.len() == 1))?;
    received.notes.extend(notes.into_iter().map(Into::into));
    let locked = home.lock()?;
    let mut friends = if cards.is_empty() { Vec::new() } else { home.friends()? };
    for card in cards {
        let (name, typed, words) = (&card.name, card.typed_name(), card.card.words());
        let old = friends.iter().find(|old| old.name == *name && old.card != card.card);
        if let Some(old) = old.filter(|_| !settle) {
            let old = old.card.words();
            received.failures.push(
                Failure::new(format!("you already have another calling card for {typed}"))
.hint(advice!(format!("If {typed} tells you by phone that the new check words are \"{words}\", use "), Hint::ImportCard, "."))
.details(format!("Those of the old one are \"{old}\".")),
            );
            continue;
        }
        locked.store_friend(&card)?;
        received
            .note(format!("Kept the calling card of {typed}. To be sure who sent it, compare these check words by phone: {words}."));
        friends.push(card);
    }
    let requests = received.lacking.iter().map(|game| request::link(home, *game)).collect();
    Ok(Arrivals { clubs, sign_ups, requests, invitations, ..received.into() })
}

/// A club's link, by itself or in a mail that has no turn.
pub(super) fn link_in(file: &[u8]) -> Option<String> {
    let cut_short = || str::from_utf8(file).ok().filter(|it| club::is_link(it)).map(str::to_owned);
    wrapping::club_link(file).map(|link| link.to_string()).or_else(cut_short)
}

/// The player says that play goes on from his own copy, though a later one has been sent.
pub fn settle(home: &Home, name: &str) -> Result<Arrivals> {
    let own = Parcel::named("your copy", home.log_file(&home.pick(Some(name))?)?);
    Ok(home.lock()?.receive(vec![own], true).into())
}

/// An invitation to each game in which another player has taken the player's seat.
pub fn lost_seats(home: &Home) -> Arrivals {
    let invitation = |Taken { file, log, seat, open }| ShownInvitation {
        lost: Some(seat),
        ..ShownInvitation::to(home, &log, Upload::of("the game", &file), open)
    };
    let lost = home.lost_seats().into_iter().filter(|it| !it.open.is_empty());
    Arrivals { invitations: lost.map(invitation).collect(), ..Arrivals::default() }
}

fn card_in(file: &[u8]) -> Option<NamedCard> {
    let mut card: NamedCard = serde_json::from_slice(&pbem_core::decode(file)).ok()?;
    card.name = slug(&card.name);
    (card.card.check().is_ok() && !card.name.is_empty()).then_some(card)
}

/// The log that a file carries, and its replay, if that is a sound game which the home lacks.
fn new_game(home: &Home, file: Vec<u8>) -> Option<(Vec<u8>, Timeline)> {
    let log = wrapping::one_log(file, None, &|_| true).ok()?.log;
    let is_new = home.game_with_id(pbem_core::Skim::of(&log)?.game).is_none();
    let game = is_new.then(|| Timeline::read(&log))?.ok()?;
    Some((log, game))
}

fn is_others_and_over(home: &Home, log: &Log) -> Result<bool> {
    let is_seated = |me: NamedCard| log.game().seats().iter().any(|it| it.card == Some(me.card));
    Ok(log.game().next().is_none() && !home.identity()?.is_some_and(is_seated))
}

/// Describes the file, if it is a game that the home lacks and the player could join.
fn invitation(home: &Home, file: &Upload, bytes: Vec<u8>) -> Result<Option<ShownInvitation>> {
    new_game(home, bytes).map_or(Ok(None), |(_, game)| invitation_to(home, file, game.log()))
}

fn invitation_to(home: &Home, file: &Upload, log: &Log) -> Result<Option<ShownInvitation>> {
    let (seats, me) = (log.game().seats(), home.identity()?.map(|me| me.card));
    let mine = seats.iter().find(|seat| me.is_some() && seat.card == me);
    let open = match mine {
        Some(seat) if seat.joined => Vec::new(),
        Some(seat) => vec![seat.name.clone()],
        None => seats
            .iter()
            .filter(|it| it.card.is_none() && it.is_awaited())
            .map(|it| it.name.clone())
            .collect(),
    };
    Ok((!open.is_empty()).then(|| ShownInvitation::to(home, log, file.clone(), open)))
}

impl ShownInvitation {
    fn to(home: &Home, log: &Log, file: Upload, open: Vec<String>) -> Self {
        let (introduction, cautions) =
            (position::introduction(log), position::cautions(log.game()));
        let (seats, missing_art) =
            (lobby::seats(log.game()), home.missing_art(log.game().scenario()));
        Self {
            file,
            introduction,
            cautions,
            heading: position::heading(log.game()),
            seats,
            open,
            lost: None,
            missing_art,
            manual: super::learning::manual_of(log.game().scenario()),
        }
    }
}

pub fn join(home: &Home, file: &Upload, seat: &str) -> Result<String> {
    let bytes = file.bytes.clone();
    let linked = link_in(&bytes).map(|link| home.follow(&link)).transpose()?;
    let carried = wrapping::one_log(linked.as_ref().map_or(bytes, Linked::log), None, &|_| true)?;
    let locked = home.lock()?;
    linked.iter().try_for_each(|linked| locked.keep_link(linked))?;
    let game = locked.join(&carried.log, Some(seat), None)?.game;
    locked.learn_addresses(&game, &carried)?;
    locked.keep_enclosed(&game, &carried.files.iter().collect::<Vec<_>>())?;
    Ok(game.name)
}

pub fn import(home: &Home, file: &Upload) -> Result<Arrivals> {
    let theirs = Home::unpacked(&file.bytes).map_err(|failure| failure.about(&file.name))?;
    Ok(home.lock()?.import(&theirs)?.into())
}

pub fn enclosure(home: &Home, name: &str, sha256: Hash) -> Result<Upload> {
    let game = home.game(&home.pick(Some(name))?)?;
    let file = game.log.attachments().map(|(_, file)| file).find(|file| file.sha256 == sha256);
    let copy = file.and_then(|file| {
        Some(Upload::of(&file_name(&file.name), &home.enclosure(&game.name, &file, usize::MAX)?))
    });
    copy.ok_or_else(|| Failure::new("that file is not here"))
}

impl From<Received> for Arrivals {
    fn from(received: Received) -> Self {
        let arrivals = received.arrivals.into_iter().map(|arrival| Arrived {
            title: arrival.game.log.game().title().to_owned(),
            game: arrival.game.name,
            is_fresh: arrival.fresh,
        });
        let rejection = |failure: &Failure| {
            let offers = |step| failure.hints.iter().any(|it| it.offers(step));
            Rejection {
                trouble: failure.into(),
                can_settle: failure.exit == Exit::Evidence && offers(Hint::Settle),
                can_change_seat: offers(Hint::Join) && offers(Hint::ImportCard),
                can_replace: failure
                    .hints
                    .iter()
                    .flat_map(Advice::hints)
                    .any(|it| it == (Hint::ImportCard, "")),
                can_inspect: offers(Hint::Verify),
                is_passing: received.unfinished && failure.exit != Exit::Evidence,
            }
        };
        Self {
            arrivals: arrivals.collect(),

            asked_for: received.asked_for.iter().cloned().collect(),
            notes: received.notes.iter().map(Trouble::of_note).collect(),
            failures: received.failures.iter().map(rejection).collect(),
            ..Self::default()
        }
    }
}

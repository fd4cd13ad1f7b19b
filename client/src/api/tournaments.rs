//! The director's page.

use pbem_core::{Hint, advice};
use serde::{Deserialize, Serialize};

use super::Upload;
use super::receiving::{self, Arrivals};
use crate::actions::Received;
use crate::club::Errand;
use crate::delivery::{Carrier, Dispatch, Packet, Went};
use crate::failure::{Exit, Failure, Result};
use crate::judging::tournament::progress::Progress;
use crate::judging::tournament::standings::Placed;
use crate::judging::tournament::{Decision, Papers, Remains, System, Terms, Wishes};
use crate::records::cards::NamedCard;
use crate::records::{Home, zips};
use crate::views::shown::camel_case;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum Direction {
    Show,
    TakeEntries,
    Enter { player: String },
    Withdraw { player: String },
    Award { game: String, winner: Option<String>, why: String },
    Next { wishes: Wishes },
    Sign,
}

/// The players and the assistant are named by their cards, which the director has been given.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    title: String,
    scenario: String,
    system: System,
    rounds: Option<usize>,
    days: Option<u16>,
    both_sides: bool,
    players: Vec<String>,
    assistant: Option<String>,
    signs_up: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownTournament {
    name: String,
    title: String,
    round: usize,
    sign_up: Option<String>,
    #[serde(serialize_with = "camel_case")]
    standings: Vec<Placed>,
    #[serde(serialize_with = "camel_case")]
    games: Vec<Progress>,
    byes: Vec<String>,
    notes: Vec<String>,
}

fn card_of(home: &Home, name: &str) -> Result<NamedCard> {
    let card = home.friends()?.into_iter().chain(home.identity()?).find(|it| it.name == name);
    card.ok_or_else(|| Failure::new(format!("you have no card for {name:.64}")))
}

pub fn owed_files(home: &Home, name: &str) -> Result<Upload> {
    zip(name, send_all(home, &home.take_up_tournament(Some(name))?, Carrier::File)?)
}

pub fn publish(home: &Home, name: &str) -> Result<Upload> {
    let name = home.take_up_tournament(Some(name))?;
    zip(&format!("{name}-site"), home.lock()?.publish(&name, None)?)
}

/// Gives the tournament's name.
pub fn open(home: &Home, opening: Opening) -> Result<String> {
    let Opening { title, scenario, system, rounds, days, both_sides, .. } = opening;
    let assistant = opening.assistant.map(|name| card_of(home, &name)).transpose()?;
    let as_printed = Vec::new();
    let terms = Terms { title, system, rounds, days, both_sides, scenario, as_printed, assistant };
    let roster = opening.players.iter().map(|name| card_of(home, name));
    let sign_up = opening.signs_up.then(|| home.new_token()).transpose()?;
    let papers = Papers { sign_up, ..Papers::default() };
    home.lock()?.open_tournament(terms, roster.collect::<Result<_>>()?, &papers)
}

pub fn direct(home: &Home, name: &str, direction: Direction) -> Result<Box<ShownTournament>> {
    let (name, mut notes) = (home.take_up_tournament(Some(name))?, Vec::new());
    let decide = |decision| home.lock()?.decide(&name, decision).map(drop);
    match direction {
        Direction::Show => {}
        Direction::TakeEntries => {
            notes = home.take_entries(&name)?;
            notes.extend(home.sync(Errand::default())?.failures.into_iter().map(|it| it.reason));
        }
        Direction::Enter { player } => decide(Decision::Enter(card_of(home, &player)?))?,
        Direction::Withdraw { player } => decide(Decision::Withdraw(player))?,
        Direction::Award { game, winner, why } => {
            let game = home.pick_game_of(&home.tournament(&name)?, Some(&game))?;
            decide(Decision::Award { game, winner, why })?
        }
        Direction::Next { wishes } => {
            let locked = home.lock()?;
            locked.start_round(&name, &wishes)?;
            // From here the page shows each invitation as owed.
            locked.note_round_sent(&name)?
        }
        Direction::Sign => _ = send_all(home, &name, Carrier::Club)?,
    }
    let tournament = home.tournament(&name)?;
    let games = home.games_of(&tournament)?;
    Ok(Box::new(ShownTournament {
        title: tournament.terms.title.clone(),
        round: tournament.rounds.len(),
        sign_up: home.sign_up_link(home.papers(&name)?.sign_up)?,
        standings: tournament.standings(&tournament.meetings_in(&games)),
        games: home.progress(&tournament, &games)?,
        byes: tournament.rounds.last().map(|round| round.byes.clone()).unwrap_or_default(),
        name,
        notes,
    }))
}

/// Takes in whatever is dropped on the page, which may be the director's own record or site.
pub fn receive(home: &Home, files: &[Upload], settle: bool) -> Result<Arrivals> {
    let named = files.iter().map(|file| Ok((file.name.clone(), file.bytes()?)));
    let named = named.collect::<Result<Vec<_>>>()?;
    let has_record = named.iter().any(|(_, bytes)| Remains::are_in(bytes));
    let remains = has_record.then(|| Remains::of(named)).transpose()?;
    let received = match remains {
        Some(remains) if !remains.are_anothers(home)? => {
            home.lock()?.restore_tournaments(remains, settle)
        }
        _ => return receiving::receive(home, files, settle),
    };
    let received = match received {
        Ok((_, received)) => Received { arrivals: Vec::new(), ..received },
        Err(parted) if parted.exit == Exit::Evidence => Received {
            failures: vec![parted.hint(advice!(Hint::Settle, " takes the other."))],
            ..Received::default()
        },
        Err(failure) => return Err(failure),
    };
    Ok(received.into())
}

fn send_all(home: &Home, name: &str, by: Carrier) -> Result<Vec<(String, Vec<u8>)>> {
    let again = by == Carrier::File;
    let dispatch = Dispatch { by: Some(by), again, posts_later: true, ..Dispatch::default() };
    let mut files = Vec::new();
    for game in home.games_of(&home.tournament(name)?)? {
        if home.owes_as_referee(&game)? {
            let delivery = home.deliver(&game.name, dispatch)?;
            if let Went::ByHand(Packet::File { name, text }) = delivery.went {
                files.push((name, text.into_bytes()));
                home.note_handed_over(&delivery.game)?;
            }
        }
    }
    home.lock()?.note_round_sent(name).map(|()| files)
}

fn zip(name: &str, files: Vec<(String, Vec<u8>)>) -> Result<Upload> {
    Ok(Upload::of(&format!("{name}.zip"), &zips::pack(files, 0o644)?))
}

//! The director's page.

use pbem_core::{Hint, advice};
use serde::{Deserialize, Serialize};

use super::receiving::{self, Arrivals};
use super::{Api, Upload};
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
#[serde(tag = "what", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum TournamentRequest {
    /// The players and the assistant are named by their cards, which the director has been given.
    Open {
        title: String,
        scenario: String,
        system: System,
        rounds: Option<usize>,
        days: Option<u16>,
        both_sides: bool,
        players: Vec<String>,
        assistant: Option<String>,
        signs_up: bool,
    },
    Show {
        name: String,
    },
    /// Asks the club who has signed up.
    TakeEntries {
        name: String,
    },
    Enter {
        name: String,
        player: String,
    },
    Withdraw {
        name: String,
        player: String,
    },
    Award {
        name: String,
        game: String,
        winner: Option<String>,
        why: String,
    },
    Next {
        name: String,
        wishes: Wishes,
    },
    /// Signs what the director owes in every game.
    Sign {
        name: String,
    },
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

impl Api {
    pub(super) fn direct(&self, request: TournamentRequest) -> Result<Box<ShownTournament>> {
        let (home, mut notes) = (self.home()?, Vec::new());
        let pick = |name: &str| home.take_up_tournament(Some(name));
        let decide = |name: &str, decision| {
            let name = pick(name)?;
            home.lock()?.decide(&name, decision).map(|_| name)
        };
        let name = match request {
            TournamentRequest::Open {
                title,
                scenario,
                system,
                rounds,
                days,
                both_sides,
                players,
                assistant,
                signs_up,
            } => {
                let assistant = assistant.map(|name| card_of(&home, &name)).transpose()?;
                let terms = Terms {
                    title,
                    system,
                    rounds,
                    days,
                    both_sides,
                    scenario,
                    as_printed: Vec::new(),
                    assistant,
                };
                let roster =
                    players.iter().map(|name| card_of(&home, name)).collect::<Result<_>>()?;
                let sign_up = signs_up.then(|| home.new_token()).transpose()?;
                let papers = Papers { sign_up, ..Papers::default() };
                home.lock()?.open_tournament(terms, roster, &papers)?
            }
            TournamentRequest::Show { name } => pick(&name)?,
            TournamentRequest::TakeEntries { name } => {
                notes = home.take_entries(&pick(&name)?)?;
                let heard = home.sync(Errand::default())?;
                notes.extend(heard.failures.into_iter().map(|failure| failure.reason));
                pick(&name)?
            }
            TournamentRequest::Enter { name, player } => {
                decide(&name, Decision::Enter(card_of(&home, &player)?))?
            }
            TournamentRequest::Withdraw { name, player } => {
                decide(&name, Decision::Withdraw(player))?
            }
            TournamentRequest::Award { name, game, winner, why } => {
                let game = home.pick_game_of(&home.tournament(&pick(&name)?)?, Some(&game))?;
                decide(&name, Decision::Award { game, winner, why })?
            }
            TournamentRequest::Next { name, wishes } => {
                let (name, locked) = (pick(&name)?, home.lock()?);
                locked.start_round(&name, &wishes)?;
                // From here the page shows each invitation as owed.
                locked.note_round_sent(&name).map(|()| name)?
            }
            TournamentRequest::Sign { name } => {
                send_all(&home, &pick(&name)?, Carrier::Club).and_then(|_| pick(&name))?
            }
        };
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

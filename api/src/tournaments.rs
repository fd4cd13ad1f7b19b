//! The director's page.

use std::collections::BTreeMap;

use pbem_core::{Hint, advice};
use serde::{Deserialize, Serialize};

use super::lobby::Source;
use super::receiving::{self, Arrivals};
use super::{Api, Upload};
use pbem_client::actions::Received;
use pbem_client::club::Errand;
use pbem_client::delivery::{Carrier, Dispatch, Packet, Went};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::judging::archive::Site;
use pbem_client::judging::archive::checking::Checker;
use pbem_client::judging::tournament::progress::Progress;
use pbem_client::judging::tournament::roster::Sheet;
use pbem_client::judging::tournament::standings::Placed;
use pbem_client::judging::tournament::{
    Award, Bids, Decision, Entry, Papers, Remains, System, Terms, Wishes, end_of_day,
};
use pbem_client::records::cards::NamedCard;
use pbem_client::records::zips::{self, Files};
use pbem_client::records::{Home, MyGame};
use pbem_client::views::shown::camel_case;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Direction {
    Show,
    TakeEntries,
    Enter {
        player: String,
        rating: Option<i32>,
    },
    Withdraw {
        player: String,
    },
    /// `card` is the file of his new one.
    Rekey {
        player: String,
        card: Upload,
    },
    Closes {
        date: String,
    },
    Award {
        game: String,
        winner: Option<String>,
        is_draw: bool,
        is_report: bool,
        why: String,
    },
    Next {
        wishes: Wishes,
        list: Option<Upload>,
        scenario: Option<Source>,
    },
    Sign,
}

/// A file for the director to download.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "WantedFile"))]
#[serde(tag = "what", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Wanted {
    /// A zip of what the players still lack, which then counts as sent.
    Owed,
    /// One game's, again.
    Game {
        game: String,
    },
    Results,
    /// A page that stands alone gives its own `checker`.
    Site {
        checker: Option<String>,
        has_art: bool,
    },
}

/// The players and the assistant are named by their cards, which the director has been given.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    title: String,
    scenario: Source,
    #[cfg_attr(test, ts(type = "'swiss' | 'round-robin' | 'knockout' | 'double-elimination'"))]
    system: System,
    rounds: Option<usize>,
    days: Option<u16>,
    both_sides: bool,
    bids: Option<Bids>,
    draws_to: Option<String>,
    as_printed: Vec<(String, bool)>,
    players: Vec<String>,
    /// A spreadsheet of their ratings and addresses.
    sheet: Option<Upload>,
    assistant: Option<String>,
    signs_up: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownTournament {
    name: String,
    title: String,
    terms: String,
    /// Who has won, once it is over.
    ending: Option<String>,
    /// What to say of each round, and its byes.
    rounds: Vec<(String, Vec<String>)>,
    sign_up: Option<String>,
    #[serde(serialize_with = "camel_case")]
    standings: Vec<Placed>,
    #[serde(serialize_with = "camel_case")]
    games: Vec<Progress>,
    addresses: BTreeMap<String, String>,
    notes: Vec<String>,
}

fn card_of(home: &Home, name: &str) -> Result<NamedCard> {
    let card = home.friends()?.into_iter().chain(home.identity()?).find(|it| it.name == name);
    card.ok_or_else(|| Failure::new(format!("you have no calling card for {name:.64}")))
}

fn read<T>(file: &Upload, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read(&file.text()?).map_err(|it| it.about(&file.name))
}

impl Api {
    pub(super) fn tournament_file(&self, name: &str, wanted: Wanted) -> Result<Upload> {
        let home = self.home()?;
        let name = home.take_up_tournament(Some(name))?;
        match wanted {
            Wanted::Owed => zip(&name, send_all(&home, &name, Carrier::File)?),
            Wanted::Game { game } => {
                let game = home.game(&home.pick(Some(&game))?)?;
                Ok(Upload::of(&addressed(&game), game.text_from(0).as_bytes()))
            }
            Wanted::Results => {
                let (tournament, meetings) = home.tournament_with_meetings(&name)?;
                Ok(Upload::of(&format!("{name}-results.csv"), &tournament.results_csv(&meetings)))
            }
            Wanted::Site { checker, has_art } => {
                let page = self.desktop.as_ref().map_or(Ok(checker), |it| it.page())?;
                let site =
                    Site::new(page.as_deref().and_then(Checker::in_page), has_art.then_some(&home));
                zip(&format!("{name}-site"), home.lock()?.publish(&name, &site)?)
            }
        }
    }
}

/// Gives the tournament's name, and whatever in the spreadsheet was passed over.
pub fn open(home: &Home, opening: Opening) -> Result<(String, Vec<String>)> {
    let Opening { title, system, rounds, days, both_sides, bids, draws_to, as_printed, .. } =
        opening;
    let (people, mut sheet) = (opening.players.iter().chain(&opening.assistant), Sheet::default());
    let people = Vec::from_iter(people.map(String::as_str));
    opening.sheet.iter().try_for_each(|file| read(file, |text| sheet.read(text, &people)))?;
    let assistant = opening.assistant.as_ref().map(|name| card_of(home, name)).transpose()?;
    let scenario = opening.scenario.text(home)?;
    let terms = Terms {
        title,
        system,
        rounds,
        days,
        both_sides,
        scenario,
        as_printed,
        assistant,
        bids,
        draws_to,
    };
    let friends = home.friends()?;
    let card = |name: &String| match friends.iter().find(|it| it.name == *name) {
        Some(friend) => Ok(friend.clone()),
        None => card_of(home, name),
    };
    let roster = opening.players.iter().map(|name| card(name).map(|it| sheet.entry(it)));
    let roster = roster.collect::<Result<_>>()?;
    let sign_up = opening.signs_up.then(|| home.new_token()).transpose()?;
    let papers = Papers { sign_up, addresses: sheet.addresses };
    Ok((home.lock()?.open_tournament(terms, roster, &papers)?, sheet.unknown))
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
        Direction::Enter { player, rating } => {
            decide(Decision::Enter(Entry { player: card_of(home, &player)?, rating }))?
        }
        Direction::Withdraw { player } => decide(Decision::Withdraw(player))?,
        Direction::Rekey { player, card } => {
            let card = NamedCard::parse(&card.text()?, card.name.as_ref())?.card;
            decide(Decision::Key(NamedCard::new(&player, card)))?;
            notes.push(format!(
                "{player} now has the key \"{}\". Check those words with him before you send.",
                card.words()
            ));
        }
        Direction::Closes { date } => decide(Decision::Closes(end_of_day(&date)?))?,
        Direction::Award { game, winner, is_draw, is_report, why } => {
            let game = home.pick_game_of(&home.tournament(&name)?, Some(&game))?;
            decide(Decision::Award(Award { game, winner, is_draw, is_report, why }))?
        }
        Direction::Next { mut wishes, list, scenario } => {
            wishes.scenario = scenario.map(|it| it.text(home)).transpose()?;
            if let Some(list) = list {
                notes = read(&list, |text| home.tournament(&name)?.read_list(text, &mut wishes))?;
            }
            let locked = home.lock()?;
            locked.start_round(&name, &wishes)?;
            // From here the page shows each invitation as owed.
            locked.note_round_sent(&name)?
        }
        Direction::Sign => {
            notes = home.lock()?.follow_up(&name)?;
            send_all(home, &name, Carrier::Club)?;
        }
    }
    show(home, name, notes)
}

fn show(home: &Home, name: String, notes: Vec<String>) -> Result<Box<ShownTournament>> {
    let (tournament, papers) = (home.tournament(&name)?, home.papers(&name)?);
    let games = home.games_of(&tournament)?;
    let (meetings, byes) =
        (tournament.meetings_in(&games), tournament.rounds.iter().map(|it| it.byes.clone()));
    let (spelling, mut progress) = (tournament.spelling(), home.progress(&tournament, &games)?);
    for Progress { state, unscored, notes, .. } in &mut progress {
        notes.iter_mut().chain(unscored).chain([state]).for_each(|it| *it = spelling.spell(it));
    }
    Ok(Box::new(ShownTournament {
        title: tournament.terms.title.clone(),
        terms: tournament.terms.words(),
        ending: tournament.ending(&meetings).map(|it| it.text),
        rounds: tournament.about_rounds(&games).into_iter().zip(byes).collect(),
        sign_up: home.sign_up_link(papers.sign_up)?,
        standings: tournament.standings(&meetings),
        games: progress,
        addresses: papers.addresses.into_iter().map(|(name, it)| (name, it.to_string())).collect(),
        name,
        notes: spelling.spell_all(notes),
    }))
}

/// Takes in whatever is dropped on the page, which may be the director's own record or site.
pub fn receive(api: &Api, files: &[Upload], settle: bool) -> Result<Arrivals> {
    let home: &Home = &api.home()?;
    let named = Upload::named_bytes(files.to_vec());
    let has_record = named.iter().any(|(_, bytes)| Remains::are_in(bytes));
    let remains = has_record.then(|| Remains::of(named)).transpose()?;
    let received = match remains {
        Some(remains) if !remains.are_a_players(home)? => {
            home.lock()?.restore_tournaments(remains, settle)
        }
        _ => return receiving::receive(api, files, settle),
    };
    let received = match received {
        Ok((_, received)) => Received { arrivals: Vec::new(), ..received },
        Err(parted) if parted.exit == Exit::Evidence => Received {
            failures: vec![parted.hint(advice!(Hint::Settle, " takes the other."))],
            ..Received::default()
        },
        Err(failure) => Received { failures: vec![failure], ..Received::default() },
    };
    Ok(received.into())
}

fn send_all(home: &Home, name: &str, by: Carrier) -> Result<Files> {
    let again = by == Carrier::File;
    let dispatch = Dispatch { by: Some(by), again, posts_later: true, ..Dispatch::default() };
    let mut files = Vec::new();
    for game in home.games_of(&home.tournament(name)?)? {
        if home.owes_as_referee(&game)? {
            let delivery = home.deliver(&game.name, dispatch)?;
            if let Went::ByHand(Packet::File { text, .. }) = delivery.went {
                files.push((addressed(&game), text.into_bytes()));
                home.note_handed_over(&delivery.game)?;
            }
        }
    }
    home.lock()?.note_round_sent(name).map(|()| files)
}

/// A name for a game's file that says whom it goes to.
fn addressed(game: &MyGame) -> String {
    let players = Vec::from_iter(game.others().map(|seat| &*seat.name));
    format!("{}-for-{}.pbem", game.name, players.join("-and-"))
}

fn zip(name: &str, files: Files) -> Result<Upload> {
    Ok(Upload::of(&format!("{name}.zip"), &zips::pack(files, 0o644)?))
}

//! Checking a published tournament, with nothing but its files.

use serde::Serialize;

use super::Tournament;
use super::record::hash;
pub use super::site::FRONT;
use super::standings::{Games, Meeting, Placed};
use crate::judging::summary::Summary;
use crate::judging::survey::Survey;

#[derive(Serialize)]
pub struct Finding {
    pub title: String,
    /// His key's words.
    pub director: String,
    pub players: Vec<Placed>,
    /// What does not agree with the record.
    pub faults: Vec<String>,
    /// What the director decided by himself, and the results that rest on a secret still sealed.
    pub remarks: Vec<String>,
    #[serde(skip)]
    pub meetings: Vec<Meeting>,
}

/// `front` is the text of the site's front page.
pub fn check(tournament: &Tournament, survey: Option<&Survey>, front: &str) -> Finding {
    let games: Games = survey
        .iter()
        .flat_map(|it| &it.games)
        .map(|group| (group.latest.game, &group.latest))
        .collect();
    let (mut faults, mut remarks) = (Vec::new(), Vec::new());
    let edition = tournament.edition.as_ref();
    faults.extend(edition.is_none().then(|| {
        "The record does not end where the site was published, so it has been cut short.".to_owned()
    }));
    for (number, round) in (1..).zip(&tournament.rounds) {
        for (id, players) in &round.games {
            let (game, head) = (games.get(id), edition.and_then(|it| it.heads.get(id)));
            let fault = match game {
                // The director had lost it, and said so by signing for no page of it.
                None if head.is_none() && tournament.awards.contains_key(id) => None,
                None => Some("has been left out"),
                Some(game) if !is_between(tournament, game, players) => {
                    Some("is not between those players' keys, with the right referee")
                }
                Some(game) if edition.is_some() && game.ids.last() != head.map(|it| &it.0) => {
                    Some("has been replaced by another copy than was published")
                }
                Some(_) => None,
            };
            let named = format!("Round {number}, {}", players.join(" v "));
            faults.extend(fault.map(|fault| format!("{named}, {fault}.")));
            let award = tournament.awards.get(id);
            remarks.extend(award.map(|(winner, why)| {
                format!(
                    "{named}, was awarded to {}: {why:.300}",
                    winner.as_deref().unwrap_or("nobody")
                )
            }));
        }
        remarks.extend((!round.chosen.is_empty()).then(|| {
            format!("In round {number} the director himself paired {}.", round.chosen.join(", "))
        }));
    }
    let added = games.values().filter(|game| tournament.games().all(|(id, _)| *id != game.game));
    faults.extend(added.map(|game| {
        format!("{} has been added: it is no game of this tournament.", game.file.display())
    }));
    let meetings = tournament.meetings(&games);
    let mut published = meetings.clone();
    for meeting in &mut published {
        let Some((halves, scorer)) = meeting.unchecked else { continue };
        let why = match edition.is_some_and(|it| it.counts_unchecked) {
            true => {
                meeting.halves = Some(halves);
                let name = &tournament.entrants[scorer].name;
                format!(
                    "{name} has a secret still sealed. An earlier pbem published this, and scored the game unchecked."
                )
            }
            false => tournament.why_unscored(meeting).unwrap_or_default(),
        };
        let players = meeting.players.map(|player| tournament.entrants[player].name.as_str());
        remarks.push(format!("Round {}, {}: {why}", meeting.round, players.join(" v ")));
    }
    let players = tournament.standings(&published);
    let worked_out: Vec<_> =
        players.iter().map(|it| (it.name.clone(), it.points.to_string())).collect();
    if cells(front, "name").into_iter().zip(cells(front, "points")).ne(worked_out) {
        faults.push(format!("The standings in {FRONT} are not those that the games give."));
    } else if edition.is_some_and(|it| it.page != hash(front)) {
        faults.push(format!("{FRONT} has been changed since the director published it."));
    }
    Finding {
        title: tournament.terms.title.clone(),
        director: tournament.director.words(),
        players,
        faults,
        remarks,
        meetings,
    }
}

fn cells(page: &str, class: &str) -> Vec<String> {
    let opening = format!("<td class=\"{class}\">");
    page.split(&opening)
        .skip(1)
        .filter_map(|rest| rest.split('<').next())
        .map(str::to_owned)
        .collect()
}

/// As the game began: a ruling may have seated a substitute since.
fn is_between(tournament: &Tournament, game: &Summary, players: &[String; 2]) -> bool {
    let referees =
        [Some(tournament.director), tournament.terms.assistant.as_ref().map(|it| it.card)];
    let is_right = |seat: &pbem_core::Seat| match seat.card_at(0) {
        card @ Some(_) if seat.is_referee() => referees.contains(&card),
        card => {
            players.contains(&seat.name)
                && tournament
                    .place_of(&seat.name)
                    .is_ok_and(|it| Some(tournament.entrants[it].card) == card)
        }
    };
    game.seats.len() == 3
        && game.seats.iter().filter(|seat| seat.is_referee()).count() == 1
        && game.seats.iter().all(is_right)
}

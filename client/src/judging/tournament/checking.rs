//! Checking a published tournament, with nothing but its files.

use maud::html;
use pbem_core::{Hash, Seat};
use serde::Serialize;

use super::decisions::Edition;
use super::record::hash;
pub use super::site::FRONT;
use super::site::RESULTS;
use super::standings::{self, Ending, Games, Meeting, Placed};
use super::{Decision, RECORD, Tournament};
use crate::failure::{Exit, Result};
use crate::judging::archive::checking::{CHECKER, FORMAT};
use crate::judging::archive::{ART, is_its_art};
use crate::judging::summary::Summary;
use crate::judging::survey::Survey;

/// What a web host or a file manager adds to a folder, besides hidden files.
const LITTER: [&str; 3] = ["CNAME", "Thumbs.db", "desktop.ini"];

/// A site's files, by their names within it.
pub struct Published<'a> {
    pub names: Vec<String>,
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

#[derive(Serialize)]
pub struct Finding {
    pub title: String,
    /// His key's words.
    pub director: String,
    pub players: Vec<Placed>,
    pub ending: Option<Ending>,
    /// What does not agree with the record.
    pub faults: Vec<String>,
    /// What the director decided by himself, and what could not be checked.
    pub remarks: Vec<String>,
    #[serde(skip)]
    pub meetings: Vec<Meeting>,
}

/// Whether a site's file is worth searching for a log.
pub fn may_hold_a_game(path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    let (name, folder) = (parts.next().unwrap_or_default(), parts.next());
    ![FRONT, RECORD, RESULTS, CHECKER, FORMAT].contains(&name) && folder != Some(ART)
}

impl Finding {
    /// `survey` is of the files that may hold a game, if any does.
    pub fn of(tournament: &Tournament, survey: Option<&Survey>, site: &Published) -> Result<Self> {
        survey.iter().try_for_each(|survey| survey.check_version())?;
        let groups = survey.iter().flat_map(|it| &it.games);
        let games: Games = groups.map(|group| (group.latest.game, &group.latest)).collect();
        let mut finding = Self {
            title: tournament.terms.title.clone(),
            director: tournament.director.words(),
            players: Vec::new(),
            ending: None,
            faults: Vec::new(),
            remarks: tournament.overrides.clone(),
            meetings: tournament.meetings(&games),
        };
        finding.check_games(tournament, &games);
        finding.check_pairings(tournament, &games)?;
        finding.score(tournament);
        finding.check_files(tournament.edition.as_ref(), site);
        finding.faults.extend(survey.iter().flat_map(|survey| survey.troubles()));
        finding.remarks = tournament.spelling().spell_all(finding.remarks);
        Ok(finding)
    }

    pub fn exit(&self) -> Exit {
        if self.faults.is_empty() { Exit::Fine } else { Exit::Evidence }
    }

    pub fn verdict(&self) -> &'static str {
        match self.faults.is_empty() {
            true => "Sound: the site is as the director signed it.",
            false => "The site is NOT as the director signed it, or not as his record gives it.",
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { title, director, players, faults, remarks, .. } = self;
        let heading = format!(
            "\"{title}\", directed with the key \"{director}\". Its games give these standings:"
        );
        let ending = Vec::from_iter(self.ending.iter().map(|it| it.text.clone()));
        let table = standings::lines(players);
        [&[heading], &table[..], &ending, remarks, faults, &[self.verdict().into()]].concat()
    }

    fn check_games(&mut self, tournament: &Tournament, games: &Games) {
        let edition = tournament.edition.as_ref();
        let fault_of = |id: &Hash, players: &[String; 2]| {
            let head = edition.and_then(|it| it.heads.get(id));
            match games.get(id) {
                // The director had lost it, and said so by signing for no page of it.
                None if head.is_none() && !tournament.games().any(|it| it.0 == *id) => None,
                None if head.is_none() && tournament.awards.contains_key(id) => None,
                None => Some("has been left out"),
                Some(game) if !is_between(tournament, game, players) => {
                    Some("is not between those players' keys, with the right referee")
                }
                Some(game) if edition.is_some() && game.ids.last() != head.map(|it| &it.0) => {
                    Some("has been replaced by another copy than was published")
                }
                Some(_) => None,
            }
        };
        for meeting in &self.meetings {
            let players = tournament.names(meeting.players);
            let named = format!("Round {}, {}", meeting.round, players.join(" v "));
            self.faults
                .extend(fault_of(&meeting.game, &players).map(|it| format!("{named}, {it}.")));
            let Some(sides) = tournament.sides.get(&meeting.game) else { continue };
            let is_as_bid = |bidding: &&Summary| {
                (0..2).all(|at| {
                    bidding.role(&players[at])
                        == (meeting.sides[at].clone(), sides.bids[at].clone())
                })
            };
            let both = games.get(&sides.bidding).filter(|_| games.contains_key(&meeting.game));
            let unlike = both.filter(|it| !is_as_bid(it)).map(|_| "gave other sides or bids");
            let fault = fault_of(&sides.bidding, &players).or(unlike);
            self.faults.extend(fault.map(|it| format!("{named}: its game of bids {it}.")));
        }
        let added = games.values().filter(|game| tournament.logs().all(|id| id != game.game));
        self.faults.extend(added.map(|game| {
            format!("{} has been added: it is no game of this tournament.", game.file.display())
        }));
    }

    /// Pairs each round again, as the record stood then.
    fn check_pairings(&mut self, tournament: &Tournament, games: &Games) -> Result<()> {
        let mut check = |then: &Tournament, decision: &Decision| {
            let Decision::Round(round) = decision else { return };
            let (number, mut meetings) = (then.rounds.len() + 1, then.meetings(games));
            meetings.iter_mut().for_each(count_unchecked);
            if then.would_pair(&meetings, round) {
                return;
            }
            // A log that was lost, or a foul, may have given a result that no page shows.
            let made = |record: &Tournament, game| record.award_of(game).map(|(_, at)| at);
            let is_unsure = |it: &Meeting| {
                made(then, it.game).is_none()
                    && (!games.contains_key(&it.game) || made(tournament, it.game).is_some())
            };
            match then.has_first_rules || meetings.iter().any(is_unsure) {
                true => self.remarks.push(format!(
                    "The pairings of round {number} could not be worked out again from these games."
                )),
                false => self.faults.push(format!(
                    "Round {number} is not paired as the rules give it, and the director does not say that he chose it."
                )),
            }
        };
        Tournament::read(&tournament.text, &mut check).map(drop)
    }

    fn score(&mut self, tournament: &Tournament) {
        let mut published = self.meetings.clone();
        for meeting in &mut published {
            let mut remarks = tournament.remarks_on(meeting);
            match meeting.unchecked {
                Some((_, scorer))
                    if tournament.edition.as_ref().is_some_and(|it| it.is_version_1) =>
                {
                    count_unchecked(meeting);
                    remarks.push(format!(
                        "{} has a secret still sealed. An earlier pbem published this, and scored the game unchecked.",
                        tournament.entrants[scorer].name
                    ));
                }
                _ => remarks.extend(tournament.why_unscored(meeting)),
            }
            let players = tournament.names(meeting.players).join(" v ");
            let named = |remark| format!("Round {}, {players}: {remark}", meeting.round);
            self.remarks.extend(remarks.into_iter().map(named));
        }
        (self.players, self.ending) =
            (tournament.standings(&published), tournament.ending(&published));
    }

    fn check_files(&mut self, edition: Option<&Edition>, Published { names, read }: &Published) {
        let text = |name: &str| read(name).map(|it| String::from_utf8_lossy(&it).into_owned());
        let front = text(FRONT).unwrap_or_default();
        let row = |it: &Placed| (html! { (it.typed_name) }.into_string(), it.points.to_string());
        let worked_out = self.players.iter().map(row);
        if front.is_empty() {
            self.faults
                .push(format!("{FRONT} is missing. Give the whole site: its folder, or its zip."));
        } else if cells(&front, "name").zip(cells(&front, "points")).ne(worked_out) {
            self.faults
                .push(format!("The standings in {FRONT} are not those that the games give."));
        } else if edition.is_some_and(|it| it.page != hash(&front)) {
            self.faults.push(format!("{FRONT} has been changed since the director published it."));
        }
        let Some(edition) = edition else {
            let cut =
                "The record does not end where the site was published, so it has been cut short.";
            return self.faults.push(cut.to_owned());
        };
        if edition.is_version_1 {
            let unsigned = "An earlier pbem published this, and signed only the front page and the logs. Whatever else a game's page shows is unchecked.";
            return self.remarks.push(unsigned.to_owned());
        }
        for (name, signed) in &edition.files {
            let fault = match text(name).filter(|_| names.contains(name)) {
                None => "is missing",
                Some(text) if hash(&text) != *signed => {
                    "has been changed since the director published it"
                }
                Some(_) => continue,
            };
            self.faults.push(format!("{name} {fault}."));
        }
        let is_known = |name: &String| {
            edition.files.contains_key(name)
                || [FRONT, RECORD].contains(&&**name)
                || name.split('/').any(|it| it.starts_with('.') || LITTER.contains(&it))
                || read(name).is_some_and(|file| is_its_art(name, &file))
        };
        let unsigned = names.iter().filter(|name| !is_known(name));
        self.faults.extend(
            unsigned.map(|name| format!("{name} is not a file that the director published.")),
        );
    }
}

fn count_unchecked(meeting: &mut Meeting) {
    meeting.halves = meeting.halves.or(meeting.unchecked.map(|(halves, _)| halves));
}

fn cells<'a>(page: &'a str, class: &str) -> impl Iterator<Item = String> + use<'a> {
    let cells = Vec::from_iter(page.split(&format!("<td class=\"{class}\">")).skip(1));
    cells.into_iter().filter_map(|rest| rest.split('<').next()).map(str::to_owned)
}

/// As the game began: a ruling may have seated a substitute since.
fn is_between(tournament: &Tournament, game: &Summary, players: &[String; 2]) -> bool {
    let referees =
        [Some(tournament.director), tournament.terms.assistant.as_ref().map(|it| it.card)];
    let is_right = |seat: &Seat| match (seat.card_at(0), tournament.place_of(&seat.name)) {
        (card @ Some(_), _) if seat.is_referee() => referees.contains(&card),
        (Some(card), Ok(place)) => {
            players.contains(&seat.name) && tournament.entrants[place].cards.contains(&card)
        }
        _ => false,
    };
    game.seats.len() == 3
        && game.seats.iter().filter(|seat| seat.is_referee()).count() == 1
        && game.seats.iter().all(is_right)
}

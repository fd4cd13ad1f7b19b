//! A tournament's published site: its front page, the record, and a page for each game.

use std::collections::BTreeMap;

use maud::{Markup, html};
use pbem_core::{Hash, Hex};

use super::progress::score;
use super::record::{Edition, hash};
use super::standings::Meeting;
use super::{Decision, RECORD, Tournament};
use crate::failure::{Failure, Result};
use crate::judging::archive::checking::Checker;
use crate::judging::archive::{self, page};
use crate::parcels::archived::Papers;
use crate::records::LockedHome;

pub const FRONT: &str = "index.html";

impl LockedHome<'_> {
    /// Signs what the site holds, and gives its files by name.
    pub fn publish(&self, name: &str, checker: Option<&Checker>) -> Result<Vec<(String, Vec<u8>)>> {
        let mut tournament = self.tournament(name)?;
        let games = self.games_of(&tournament)?;
        let pages: BTreeMap<_, _> =
            games.iter().map(|game| (game.record.game, archive::page_name(&game.log))).collect();
        let is_lacking = |id: &Hash| !pages.contains_key(id) && !tournament.awards.contains_key(id);
        if let Some((title, _)) = tournament.titles().find(|(_, id)| is_lacking(id)) {
            return Err(Failure::new(format!(
                "the log of {title} is not here, so the site would leave it out"
            ))
            .hint(
                "Ask one of its players for it, and take it in. If nobody has it, award the game.",
            ));
        }
        let meetings = tournament.meetings_in(&games);
        // A page holds only sound events, so the record must say how a foul ended a game.
        for game in games.iter().filter(|game| game.record.fouler.is_some()) {
            let (id, why) = (game.record.game, game.record.foul.clone().unwrap_or_default());
            let meeting = meetings.iter().find(|it| it.game == id);
            if let Some(winner) = meeting.and_then(Meeting::winner)
                && !tournament.awards.contains_key(&id)
            {
                let winner = Some(tournament.entrants[winner].name.clone());
                tournament = self.decide(name, Decision::Award { game: id, winner, why })?;
            }
        }
        let front = front_page(&tournament, &meetings, &pages);
        let heads = games
            .iter()
            .map(|game| (game.record.game, Hex(std::array::from_fn(|at| game.log.head().0[at]))));
        let edition =
            Edition { heads: heads.collect(), page: hash(&front), counts_unchecked: false };
        if tournament.edition.as_ref() != Some(&edition) {
            tournament = self.decide(name, Decision::Publish(edition))?;
        }
        let mut files = vec![(FRONT.to_owned(), front), (RECORD.to_owned(), tournament.text)];
        files.extend(
            checker
                .iter()
                .flat_map(|it| it.files())
                .map(|(name, text)| (name.to_owned(), text.to_owned())),
        );
        for game in &games {
            let attached = game
                .log
                .attachments()
                .filter_map(|(_, file)| self.enclosure(&game.name, &file, usize::MAX));
            let papers = Papers { files: attached.collect(), roster: None };
            let page = checker.map_or_else(
                || page::write(&game.log, true),
                |it| Ok(it.page(&game.log, &papers)),
            )?;
            files.push((pages[&game.record.game].clone(), page));
        }
        Ok(files.into_iter().map(|(name, text)| (name, text.into_bytes())).collect())
    }
}

fn front_page(
    tournament: &Tournament,
    meetings: &[Meeting],
    pages: &BTreeMap<Hash, String>,
) -> String {
    let (table, name) =
        (tournament.standings(meetings), |player: usize| &tournament.entrants[player].name);
    let linked = |meeting: &Meeting, text: String| -> Markup {
        html! { @if let Some(page) = pages.get(&meeting.game) { a href={ "./" (page) } { (text) } } @else { (text) } }
    };
    let cell = |player: usize, meeting: &Meeting| {
        let side = meeting.players.iter().position(|it| *it == player)?;
        let result = meeting.halves.map_or("\u{2026}", |halves| score(halves[side]));
        Some(linked(
            meeting,
            format!(
                "{result}{} v {}",
                if meeting.is_unplayed { "*" } else { "" },
                name(meeting.players[1 - side])
            ),
        ))
    };
    let rounds = || (1..).zip(&tournament.rounds);
    archive::plain_page(
        &tournament.terms.title,
        "",
        html! {
            header.bar { h1 { (tournament.terms.title) } }
            main.tournament {
                h2 { "Standings and cross-table" }
                .wide { table {
                    thead { tr {
                        @for heading in ["", "Player", "Points", "Buchholz", "S-B", "Head to head"] { th { (heading) } }
                        @for (number, _) in rounds() { th { "Round " (number) } }
                    } }
                    tbody { @for row in &table { tr {
                        td { (row.place) } td.name { (row.name) } td.points { (row.points) }
                        td { (row.buchholz) } td { (row.sonneborn_berger) } td { (row.head_to_head) }
                        @for (number, round) in rounds() { td {
                            @for game in meetings.iter().filter(|it| it.round == number).filter_map(|it| cell(row.entrant, it)) { div { (game) } }
                            @if round.byes.contains(&row.name) { "bye" }
                        } }
                    } } }
                } }
                p.quiet { "* By a forfeit, or the director's award. " @for row in table.iter().filter(|it| it.withdrawn) { (row.name) " has withdrawn. " } }
                @for (number, round) in rounds() {
                    h3 { "Round " (number) }
                    @for meeting in meetings.iter().filter(|it| it.round == number) { p {
                        (name(meeting.players[0])) " v " (name(meeting.players[1])) ": "
                        (linked(meeting, meeting.halves.map_or(if meeting.unchecked.is_some() { "ended" } else { "being played" }.to_owned(), |halves| halves.map(score).join("-"))))
                        @if let Some(why) = tournament.why_unscored(meeting) { ". " (why) }
                        @if let Some((_, why)) = tournament.awards.get(&meeting.game) { ", awarded by the director: " q { (why) } }
                    } }
                    @if !round.byes.is_empty() { p { "Bye: " (round.byes.join(", ")) } }
                    @if !round.chosen.is_empty() { p.quiet { "The director himself paired " (round.chosen.join(", ")) "." } }
                }
                h3 { "Checking it" }
                p { "Anyone can edit a page. Save this site, and " code { "pbem verify FOLDER" } " works the standings out again from the games and "
                    a href=(RECORD) { "the director's signed record" } ". His key is: " (tournament.director.words()) "." }
            }
        },
    )
}

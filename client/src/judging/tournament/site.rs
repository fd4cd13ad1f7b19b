//! A tournament's published site: its front page, the record, the results, and a page for each game.

use std::collections::BTreeMap;

use maud::{Markup, html};
use pbem_core::{Hash, Hex, Names};
use rayon::prelude::*;

use super::decisions::Edition;
use super::record::hash;
use super::standings::{Basis, Meeting, score};
use super::{Bids, Decision, RECORD, System, Terms, Tournament};
use crate::failure::{Failure, Result};
use crate::judging::archive::{self, Site};
use crate::parcels::archived::Papers;
use crate::records::zips::Files;
use crate::records::{Home, LockedHome, MyGame};
use crate::text::count;

pub const FRONT: &str = "index.html";
pub const RESULTS: &str = "results.csv";

impl LockedHome<'_> {
    /// Signs what the site holds, and gives its files by name.
    pub fn publish(&self, name: &str, site: &Site) -> Result<Files> {
        let (mut tournament, games) = self.learn_from_games(name)?;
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
        let (meetings, home): (_, &Home) = (tournament.meetings_in(&games), self);
        let _work = self.begin_work();
        let page = |game: &MyGame| {
            home.advance("Writing the games' pages", games.len())?;
            let attached = game.log.attachments();
            let files =
                attached.filter_map(|(_, file)| home.enclosure(&game.name, &file, usize::MAX));
            let page = site.page(&game.log, &Papers { files: files.collect(), roster: None })?;
            Ok((pages[&game.record.game].clone(), page.into_bytes()))
        };
        let mut files = games.par_iter().map(page).collect::<Result<Files>>()?;
        files.extend(site.own_files().map(|(name, text)| (name.to_owned(), text.into())));
        files.push((RESULTS.to_owned(), tournament.results_csv(&meetings)));
        let front = Front {
            tournament: &tournament,
            meetings: &meetings,
            pages: &pages,
            spelling: tournament.spelling(),
        };
        let front = front.page(&tournament.about_rounds(&games));
        let head = |game: &MyGame| Hex(std::array::from_fn(|at| game.log.head().0[at]));
        let hashes =
            files.iter().map(|(name, it)| (name.clone(), hash(&String::from_utf8_lossy(it))));
        let edition = Edition {
            heads: games.iter().map(|game| (game.record.game, head(game))).collect(),
            page: hash(&front),
            files: hashes.collect(),
            is_version_1: false,
        };
        if tournament.edition.as_ref() != Some(&edition) {
            tournament = self.decide(name, Decision::Publish(edition))?;
        }
        games.iter().for_each(|game| files.extend(site.new_art(&game.log)));
        files.extend([
            (FRONT.to_owned(), front.into()),
            (RECORD.to_owned(), tournament.text.into()),
        ]);
        Ok(files)
    }
}

impl Terms {
    /// How it is played, in a few sentences.
    pub fn words(&self) -> String {
        let system = match self.system {
            System::Swiss => "A Swiss.",
            System::RoundRobin => "A round robin.",
            System::Knockout => "A knockout.",
            System::DoubleElimination => "A double elimination.",
        };
        let bids = self.bids.map(|bids| match bids {
            Bids::Open => "The players bid openly for sides.",
            Bids::Sealed => "The players make sealed bids for sides.",
        });
        let both = self.both_sides.then_some("Each pairing is two games, with the sides swapped.");
        let draws = self.draws_to.as_ref().map(|side| format!("A draw counts for {side}."));
        let days = self.days.map(|days| format!("Each move is allowed {}.", count(days, "day")));
        let sentences = [Some(system), bids, both, draws.as_deref(), days.as_deref()];
        Vec::from_iter(sentences.into_iter().flatten()).join(" ")
    }
}

struct Front<'a> {
    tournament: &'a Tournament,
    meetings: &'a [Meeting],
    /// The name of each game's page.
    pages: &'a BTreeMap<Hash, String>,
    spelling: Names,
}

impl Front<'_> {
    /// `rounds` has what to say of each.
    fn page(&self, rounds: &[String]) -> String {
        let Self { tournament, meetings, .. } = self;
        let body = html! {
            header.bar { h1 { (tournament.terms.title) } }
            main.tournament {
                @if let Some(ending) = tournament.ending(meetings) { h2 { (ending.text) } }
                p { (tournament.terms.words()) }
                h2 { "Standings and cross-table" }
                (self.cross_table())
                p.quiet { "* By a forfeit, or the director's award. \u{2020} Played elsewhere, on the director's word. The ratings are his word too. "
                    a href=(RESULTS) { "All the results, for a spreadsheet" } "." }
                @for (number, (round, about)) in (1..).zip(tournament.rounds.iter().zip(rounds)) {
                    h3 { "Round " (number) }
                    p.quiet { (about) }
                    @for meeting in meetings.iter().filter(|it| it.round == number) { (self.game(meeting)) }
                    @if !round.byes.is_empty() { p { "Bye: " (self.spelling.spell(&round.byes.join(", "))) } }
                }
                @if !tournament.overrides.is_empty() { h3 { "What the director decided by himself" } }
                @for decided in &tournament.overrides { p { (self.spelling.spell(decided)) } }
                h3 { "Checking it" }
                p { "Anyone can edit a page. Save this site, and give it to Check a game on pbem's own page, or to " code { "pbem verify" } ". That works the pairings and the standings out again from the games and "
                    a href=(RECORD) { "the director's signed record" } ". His key is: " (tournament.director.words()) "." }
            }
        };
        archive::plain_page(&tournament.terms.title, "", body)
    }

    fn cross_table(&self) -> Markup {
        let table = self.tournament.standings(self.meetings);
        let is_seeded = table.iter().any(|row| row.rating.is_some());
        let mut cells: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (meeting, at) in self.meetings.iter().flat_map(|it| [(it, 0), (it, 1)]) {
            cells
                .entry((meeting.players[at], meeting.round))
                .or_default()
                .push(self.cell(meeting, at));
        }
        let rounds = || (1..).zip(&self.tournament.rounds);
        html! { .wide { table {
            thead { tr {
                @for heading in ["", "Player", "Points", "Buchholz", "S-B", "Head to head"] { th { (heading) } }
                @if is_seeded { th { "Rating" } }
                @for (number, _) in rounds() { th { "Round " (number) } }
            } }
            tbody { @for row in &table { tr {
                td { (row.place) }
                td.name { (row.typed_name) @if let Some(fate) = row.fate() { span.quiet { " (" (fate) ")" } } }
                td.points { (row.points) }
                td { (row.buchholz) } td { (row.sonneborn_berger) } td { (row.head_to_head) }
                @if is_seeded { td { @if let Some(rating) = row.rating { (rating) } } }
                @for (number, round) in rounds() { td {
                    @for cell in cells.get(&(row.entrant, number)).into_iter().flatten() { (cell) }
                    @if round.byes.contains(&row.name) { "bye" }
                } }
            } } }
        } } }
    }

    /// A game as one of its players had it.
    fn cell(&self, meeting: &Meeting, at: usize) -> Markup {
        let result = meeting.halves.map_or("\u{2026}", |halves| score(halves[at]));
        let mark = match meeting.basis {
            Basis::Play => "",
            Basis::Forfeit | Basis::Award => "*",
            Basis::Report => "\u{2020}",
        };
        let opponent = &self.tournament.entrants[meeting.players[1 - at]].typed_name;
        let linked = self.link(meeting.game, &format!("{result}{mark} v {opponent}"));
        html! { div { (linked) } div.quiet { (meeting.side_of(at)) } }
    }

    fn game(&self, meeting: &Meeting) -> Markup {
        let tournament = self.tournament;
        let state = if meeting.unchecked.is_some() { "ended" } else { "being played" };
        html! { p {
            (self.spelling.spell(&tournament.names(meeting.players).join(" v "))) ": "
            (self.link(meeting.game, meeting.result().as_deref().unwrap_or(state)))
            @if let Some(sides) = tournament.sides.get(&meeting.game) { ", after " (self.link(sides.bidding, "their bids")) }
            @let award = tournament.award_of(meeting.game).map(|(award, _)| award);
            @if let Some(award) = award { ", " (self.spelling.spell(&award.words())) }
            "."
            @if let Some(award) = award.filter(|it| !it.why.is_empty()) { q { (award.why) } }
            @for remark in tournament.why_unscored(meeting).iter().chain(&tournament.remarks_on(meeting)) { " " (self.spelling.spell(remark)) }
        } }
    }

    fn link(&self, game: Hash, text: &str) -> Markup {
        html! { @if let Some(page) = self.pages.get(&game) { a href={ "./" (page) } { (text) } } @else { (text) } }
    }
}

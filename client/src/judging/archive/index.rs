//! The list of an archive's games.

use maud::html;
use pbem_core::Log;
use serde::{Deserialize, Serialize};

use super::checking::FORMAT;
use super::is_ours;
use crate::page::text;
use crate::parcels::archived::find_data;
use crate::text::count;
use crate::views::{position, status};

pub const LISTING: &str = "pbem-listing";
const UNSIGNED: &str = "Not signed: replayed from VASSAL's logs";

/// A game's line of the index.
#[derive(Serialize, Deserialize)]
pub struct Listing {
    title: String,
    scenario: String,
    players: Vec<String>,
    result: String,
    /// The day of its last event, as that was signed.
    date: String,
    events: usize,
}

impl Listing {
    pub fn of(log: &Log) -> Self {
        let game = log.game();
        let scenario = Some(game.scenario().title()).filter(|title| !title.is_empty());
        let result = match (game.next(), game.outcome()) {
            (None, Some(outcome)) => outcome.text,
            _ => format!("Unfinished. {}", status::state(game)),
        };
        Self {
            title: format!("{:.200}", game.title()),
            scenario: format!("{:.200}", scenario.unwrap_or("The open table")),
            players: game.seats().iter().map(|it| format!("{:.200}", position::seat(it))).collect(),
            result: format!("{result:.400}"),
            date: log.entries().last().map(|last| format!("{:.10}", last.at)).unwrap_or_default(),
            events: log.entries().len(),
        }
    }

    /// For a game that was played in VASSAL.
    pub(super) fn unsigned(title: &str, module: &str, players: Vec<String>, events: usize) -> Self {
        let (title, scenario, result) = (title.to_owned(), module.to_owned(), UNSIGNED.to_owned());
        Self { title, scenario, players, result, date: String::new(), events }
    }

    /// From the first line of a game's page. `None` for any other file.
    pub fn in_page(start: &str) -> Option<Self> {
        serde_json::from_str(find_data(start, LISTING).filter(|_| is_ours(start.as_bytes()))?).ok()
    }
}

/// Lists each game under its page's name, the latest first.
pub fn write(mut listed: Vec<(String, Listing)>, has_format: bool) -> String {
    listed.sort_by(|(_, one), (_, other)| other.date.cmp(&one.date));
    super::plain_page(
        "Archive of games",
        text("archive/search.js"),
        html! {
               header.bar { h1 { "Archive of games" } }
               main.index {
                   input type="search" aria-label="Search" placeholder="Search by title, player, scenario or result";
                   p.quiet role="status" { (count(listed.len(), "game")) }
                   p.quiet { "This list is the archivist's word. Each game's page has its signed log"
        @if listed.iter().any(|it| it.1.result == UNSIGNED) { ", unless it says that it is not signed" } "."
        @if has_format { " Anyone can write a verifier from " a href=(FORMAT) { "the format's specification" } "." } }
                   table {
                       thead { tr { @for name in ["Game", "Scenario", "Players", "Result", "Last move", "Events"] { th { (name) } } } }
                       tbody {
                           @for (file, game) in &listed {
                               tr {
                                   td { a href={ "./" (file) } { @if game.title.is_empty() { "Untitled" } @else { (game.title) } } }
                                   td { (game.scenario) }
                                   td { (game.players.join(", ")) }
                                   td { (game.result) }
                                   td.figure { (game.date) }
                                   td.figure { (game.events) }
                               }
                           }
                       }
                   }
               }
           },
    )
}

//! One game's page.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use maud::html;
use pbem_core::{Kind, Log, Viewer};
use serde::Serialize;

use super::art::Addresses;
use super::frames::Frames;
use super::html::{self, Shell};
use super::story;
use crate::failure::Result;
use crate::page::{bundle, text};
use crate::parcels::archived::LOG;
use crate::records::zips::gzip;
use crate::text::inert;
use crate::views::shown::{
    ShownExplanation, Standpoint, Told, explanation, has_table, standpoints,
};

/// One that stands alone.
pub fn write(log: &Log) -> Result<String> {
    illustrated(log, false, &Addresses::new())
}

pub(super) fn illustrated(log: &Log, has_index: bool, art: &Addresses) -> Result<String> {
    let (replay, log) = replay(log)?;
    let shell = Shell {
        title: log.game().title(),
        style: &["viewer/viewer.css", "viewer/windows.css", "archive/archive.css"]
            .map(text)
            .concat(),
        script: Some(&bundle("archive/replay.js")),
        first: html::opening(&log, art),
        last: html! { (html::data("pbem-replay", &replay)) (html::data(LOG, &log.text())) },
    };
    let caveat = html! {
        "This page does not check itself, and anyone can edit a page. To check the signed log in it, drop it on pbem's own page, or run "
        code { "pbem verify" } " on it."
    };
    Ok(shell.around(story::whole(&log, has_index, art, caveat)))
}

/// All that the page's script shows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Playback {
    has_table: bool,
    views: Vec<Standpoint>,
    events: Vec<Told>,
    explanations: BTreeMap<usize, ShownExplanation>,
    positions: Frames,
}

/// The packed replay, and the log with its story told. A game that is still going is shown only as
/// the public sees it.
fn replay(log: &Log) -> Result<(String, Log)> {
    let game = log.game();
    let views = if game.next().is_none() { standpoints(game) } else { Vec::new() };
    let mut viewers: Vec<Viewer> = views.iter().map(|view| view.viewer(game)).collect();
    viewers.resize(viewers.len().max(1), Viewer::default());
    let (positions, told) = Frames::of(log, &viewers)?;
    let dice = told.entries().iter().filter(|entry| entry.kind == Kind::Dice);
    let explained = dice.filter_map(|entry| Some((entry.seq, explanation(&told, entry.seq).ok()?)));
    let replay = Playback {
        has_table: has_table(game),
        views,
        events: Told::all(&told),
        explanations: explained.collect(),
        positions,
    };
    // JSON has escaped the line breaks, so only what would reorder the text is changed.
    let data = inert(&serde_json::to_string(&replay).unwrap_or_default());
    Ok((BASE64_STANDARD.encode(gzip(data.as_bytes())), told))
}

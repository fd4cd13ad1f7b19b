//! A game as plain HTML, which can be read and cited where no script runs.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};
use pbem_core::{Entry, Game, Log, Seat, Viewer};

use super::art::Addresses;
use crate::views::clock::moment;
use crate::views::{finding, luck, position, status};

/// `log` has its story told. `caveat` says how far the page is to be believed.
pub fn whole(log: &Log, has_index: bool, art: &Addresses, caveat: Markup) -> Markup {
    let game = log.game();
    let is_marked = log.entries().iter().flat_map(|it| &it.lines).any(|it| it.mark.is_some());
    html! {
        header.bar {
            @if has_index { a href="index.html" { "\u{2039} All games" } }
            h1 { (game.title()) }
            .gap {}
            span.result { (status::state(game)) }
        }
        main #whole .index {
            p { (Vec::from_iter(game.seats().iter().map(position::seat)).join(", ")) }
            p.quiet { (caveat) }
            @if let Some(picture) = last_position(game, art) {
                h2 { @if game.has_ended() { "The end" } @else { "The last position" } }
                figure { (PreEscaped(picture)) }
            }
            h2 { "The story" }
            p.quiet { "Each event's number is a link that cites it. Its date is by its player's own clock." }
            @for events in log.entries().chunk_by(|a, b| a.turn == b.turn) {
                @if events[0].turn > 0 && !is_marked { h3 { "Turn " (events[0].turn) } }
                @for entry in events { (event(game, entry)) }
            }
            p { strong { (status::state(game)) } }
            section #verdict .text {
                h3 { "Not checked here" }
                p { (caveat) }
                // Its first line is the verdict, which only a verifier can give.
                @for line in finding::sound(log, None).iter().skip(1) { p.report { (line) } }
                p { (game.scenario().credits()) }
            }
            section #luck .text {
                h3 { "Luck" }
                @for line in luck::lines(&pbem_core::luck(log)) { p.report { (line) } }
            }
        }
    }
}

fn event(game: &Game, entry: &Entry) -> Markup {
    let Entry { seq, by, at, lines, .. } = entry;
    html! { @for mark in lines.iter().filter_map(|it| it.mark.as_ref()) { h3 { (mark) } } article id={ "e" (seq) } {
        small {
            a href={ "#e" (seq) } { (seq) } " " (game.seat(by).map_or(by.as_str(), Seat::typed_name)) ", " time datetime=(at) { (moment(entry.time())) }
            @if game.is_taken_back(*seq) { ", later taken back" }
        }
        @for line in lines {
            p.quiet[line.routine] { (line.text) }
            @if let Some(detail) = &line.detail { p.quiet { (detail) } }
            @if let Some(quote) = &line.quote { q { (quote) } }
        }
    } "\n" }
}

/// As an SVG, in which all words are escaped. Until the game is over, it has what the public sees.
fn last_position(game: &Game, art: &Addresses) -> Option<String> {
    let viewer = if game.next().is_none() { game.hindsight(game, None) } else { Viewer::default() };
    // A scene holds its pictures, so each is given as its address, and that is then linked to.
    let scene =
        game.scene(&viewer)?.with_art(|sha256| Some(("link", art.get(&sha256)?.as_bytes().into())));
    let svg = scene.svg();
    let mut parts = svg.split("\"data:link;base64,");
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |svg, part| {
        let (address, rest) = part.split_once('"')?;
        let address = String::from_utf8(BASE64_STANDARD.decode(address).ok()?).ok()?;
        Some(svg + "\"" + &address + "\"" + rest)
    })
}

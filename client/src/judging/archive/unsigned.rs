//! The page of a game that was played in VASSAL. Nothing in it is signed, and it has no log to check.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::html;
use pbem_ruleset::Outlook;
use pbem_vassal::{Frame, Replay};
use serde_json::{Value, json};

use super::frames::{by_place, in_order};
use super::html::{self, Shell};
use super::index::{LISTING, Listing};
use crate::failure::Result;
use crate::page::{bundle, text};
use crate::records::Home;
use crate::records::zips::gzip;
use crate::text::{count, inert, slug};
use crate::views::parts::{self, Edit, Part, edits};

const CAVEAT: &str = "Nothing here is signed. It is replayed from VASSAL's logs, which anyone can edit, \
    so no move, die or card in it is proved.";

#[derive(Default)]
pub struct Wishes {
    /// Whether it also has a view with the hands, and the masked and invisible pieces.
    pub secrets: bool,
    pub art: bool,
    pub has_index: bool,
}

pub struct Unsigned {
    pub name: String,
    pub page: String,
    /// The logs' names, in the order of play.
    pub order: Vec<String>,
}

/// One view's frames, as in `frames`, and the parts of its last.
type Reel = (Vec<Vec<Edit<usize>>>, Vec<Part>);

/// Each view's frames, and the story.
#[derive(Default)]
struct Film {
    places: HashMap<Part, usize>,
    views: [Reel; 2],
    events: Vec<Value>,
}

impl Film {
    fn shoot(
        &mut self,
        Frame { by, log, lines, tables }: Frame,
        easels: &mut [pbem_core::scene::Easel],
    ) {
        let (seq, outlook) = (self.events.len(), Outlook::default());
        self.events.push(json!({
            "seq": seq, "by": by, "kind": "act", "at": "", "turn": log, "lines": lines,
            "isTakenBack": false, "isSequel": false, "throws": [],
        }));
        for ((table, easel), (frames, last)) in tables.iter().zip(easels).zip(&mut self.views) {
            let mut now = table.drawing(&outlook, easel).map_or(Vec::new(), parts::drawing);
            for section in table.beside_drawing(&outlook) {
                now.push(Part::Section(section.title));
                now.extend(section.lines.into_iter().map(Part::Line));
            }
            frames.push(by_place(&mut self.places, edits(last, &now)));
            *last = now;
        }
    }
}

/// The home must have the logs' module.
pub fn write(home: &Home, files: &[(String, Vec<u8>)], wishes: &Wishes) -> Result<Unsigned> {
    let (replay, mut film) = (Replay::read(home, files)?, Film::default());
    let mut easels = [None, None];
    replay.play(wishes.secrets, &mut |frame| film.shoot(frame, &mut easels))?;
    let (steps, titles) = (film.events.len(), ["As an onlooker saw it", "With all its secrets"]);
    let views = film.views.iter().take(1 + usize::from(wishes.secrets));
    let data = json!({
        "hasTable": true,
        "views": Vec::from_iter(titles.iter().filter(|_| wishes.secrets).map(|it| json!({"title": it}))),
        "events": film.events,
        "explanations": {},
        "positions": {
            "parts": in_order(film.places),
            "views": Vec::from_iter(views.map(|it| json!({"frames": it.0, "secrets": []}))),
        },
    });
    let data = inert(&data.to_string());
    // A picture that no frame has would say what was hidden.
    let words = data.split(|it: char| !it.is_ascii_alphanumeric());
    let hashes = HashSet::<_>::from_iter(words.filter(|it| it.len() == 64));
    let seen =
        replay.pictures().into_iter().filter(|it| wishes.art && hashes.contains(&*it.to_string()));
    let (art, players) = (home.addresses_of_art(seen), replay.players());
    let title = format!("{}, from VASSAL", replay.module());
    let listing = Listing::unsigned(&title, replay.module(), players.clone(), steps);
    let shell = Shell {
        title: &title,
        style: &["viewer/viewer.css", "viewer/windows.css", "archive/archive.css"]
            .map(text)
            .concat(),
        script: Some(&bundle("archive/replay.js")),
        first: html! { (html::data(LISTING, &json!(listing).to_string())) },
        last: html! {
            (html::data("pbem-art", &json!(art).to_string()))
            (html::data("pbem-replay", &BASE64_STANDARD.encode(gzip(data.as_bytes()))))
        },
    };
    let order = Vec::from_iter(replay.files().into_iter().map(str::to_owned));
    let page = shell.around(html! {
        header.bar {
            @if wishes.has_index { a href="index.html" { "\u{2039} All games" } }
            h1 { (title) }
            .gap {}
            span.result { "Not signed" }
        }
        main #whole .index {
            section #verdict .text {
                h3 { "Not signed" }
                p { (CAVEAT) }
                p { (players.join(", ")) }
                p.quiet { (count(order.len(), "log")) ", in this order: " (order.join(", ")) }
            }
        }
    });
    let name = format!("{:.40}-vassal-{}.html", slug(replay.module()), replay.id());
    Ok(Unsigned { name: name.trim_start_matches('-').to_owned(), page, order })
}

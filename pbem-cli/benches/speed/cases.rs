//! The ways in which a player's work grows. `size` is 1 for the usual size, and then 10.

use pbem_client::records::cards::NamedCard;
use pbem_core::{Log, Scenario};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::games::{by_bots, by_hand, key, module, play, start, table, vassal_log};
use crate::stopwatch::{Bench, PASSPHRASE};
use crate::tour::{restore, tour};

pub struct Case {
    pub title: &'static str,
    pub play: fn(&mut Bench, usize),
    pub grows: bool,
}

pub const CASES: [Case; 7] = [
    Case { title: "Long log", play: long_log, grows: true },
    Case { title: "Many games", play: many_games, grows: true },
    Case { title: "Many blocks", play: many_blocks, grows: true },
    Case { title: "Large module", play: large_module, grows: true },
    Case { title: "Large field", play: large_field, grows: true },
    Case { title: "Snow", play: |bench, _| enforced(bench, "blood-on-the-snow"), grows: false },
    Case { title: "Siege", play: |bench, _| enforced(bench, "first-assault"), grows: false },
];

/// What the page sends to start a game.
fn starting(scenario: &str, against_bots: bool) -> Value {
    let seats = ["alice", "bob"].map(|name| json!({"name": name, "side": "", "commands": ""}));
    json!({
        "title": "next", "scenario": scenario, "seats": seats, "againstBots": against_bots,
        "level": "easy", "asPrinted": {}, "refereeRolls": false,
    })
}

fn long_log(bench: &mut Bench, size: usize) {
    let cards = Vec::from_iter((0..50).map(|n| format!("Event {n}")));
    bench.write("war.toml", table(300, &format!("decks.events = {{cards={cards:?},draw=9}}")));
    let (mut steps, mut turns) = (by_hand(1000 * size, 300), 0);
    restore(bench, "alice", "alice");
    tour(bench, "war.toml", |turn, log| {
        turns += 1;
        if (3..5).contains(&turns) {
            turn.order("draw events 8").unwrap();
        }
        steps(turn, log)
    });
    cards_and_offers(bench);
}

/// In homes of their own, since the tour has sent this turn.
fn cards_and_offers(bench: &mut Bench) {
    let late = Log::verify(&bench.read("late.pbem")).unwrap();
    let table = late.game().sight(&late.game().viewer("alice", Some(&key("alice")))).cards.unwrap();
    let hand = table.piles.iter().find(|it| it.owner.as_deref() == Some("alice")).unwrap();
    let [a, b, c, d] = [0, 1, 2, 3].map(|at| hand.cards[at].number);
    bench.time("dealer", "home import | home.zip");
    bench.prepare("dealer", "receive late.pbem");
    let lines = format!(
        "hand
        show-card | #{a}
        play | #{b}
        discard | #{c}
        give | #{d} --to bob
        deal | events 1 --to bob
        turn-up | events
        allow | events 2
        orders | The guard stands fast.
        shuffle | events --with discard
        undo | --all
        take | --random bob
        undo
        resign
        undo
        deputy appoint
        undo
        draw | events 12
        offer | draw
        mail address | bob bob@example.org"
    );
    bench.time("dealer", &lines);
    bench.prepare("dealer", "send --file offer.pbem");
    restore(bench, "bob", "bob");
    bench.prepare("bob", "receive offer.pbem");
    bench.time("bob", "accept\nundo\ndecline\nrefuse\nundo\nunlock\nforget");
}

/// One game in 25 is a bots' game of Blood on the Snow or of the Rebellion.
fn many_games(bench: &mut Bench, size: usize) {
    let scenario = Scenario::parse(&table(50, "")).unwrap();
    (0..50 * size).into_par_iter().for_each(|number| {
        let title = format!("game {number}");
        let shipped = |name| play(start(&title, Scenario::shipped(name).unwrap()), by_bots);
        let log = match number % 50 {
            0 => shipped("blood-on-the-snow"),
            25 => shipped("rebellion"),
            _ => play(start(&title, scenario.clone()), by_hand(100, 50)),
        };
        bench.write(&format!("ALL/{number}.pbem"), log.text());
        if number % 5 == 0 {
            bench.write(&format!("FOLDER/{number}.pbem"), log.text());
        }
    });
    restore(bench, "alice", "alice");
    bench.write("war.toml", table(50, ""));
    let lines = "receive FOLDER
        verify FOLDER
        standings FOLDER
        archive ALL | --out all
        archive ALL --plain | --out all-plain";
    bench.time("alice", lines);
    tour(bench, "war.toml", by_hand(200, 50));
    bench.time("alice", "status\nkey\nkey export | alice.card\nkey backup\nscenarios");
    bench.time("dealer", "home import | home.zip");
    bench.time("guest", "key import | alice.card\nmanual\ncompletions | bash\nkey passphrase");
    bench.time("alice", "page | pbem.html");
    bench.ask("check FOLDER", json!({"files": bench.uploads("FOLDER")}));
    bench.ask("key-card", json!({}));
    bench.ask("key", json!({"what": "words-kept"}));
    bench.ask("back-up", json!({"folder": bench.path("")}));
    bench.ask("account", json!({"what": "status"}));
    bench.ask("mail-advice", json!({"address": "alice@example.org"}));
    bench.ask("start", starting("mill-ford", false));
    bench.ask("forget", json!({"game": "war"}));
    bench.ask("bring-back", json!({"game": "war"}));
    bench.ask("headway", json!({}));
    bench.ask("cancel", json!({}));
    bench.open_board("guest");
    bench.ask("unlock a key", json!({"passphrase": PASSPHRASE}));
}

/// Each block is sealed six times.
fn many_blocks(bench: &mut Bench, size: usize) {
    let (blocks, mut turns) = (40 * size, 0);
    bench.write("war.toml", table(blocks + 1, ""));
    restore(bench, "alice", "alice");
    tour(bench, "war.toml", |turn, log| {
        turns += 1;
        if turns > 12 {
            return turn.resign().unwrap();
        }
        // Bob's blocks are numbered first, as he is the first to conceal his.
        let half = usize::from(log.game().next() == Some("alice")) * blocks / 2;
        for n in half..half + blocks / 2 {
            let order = match turns {
                ..=2 => format!("conceal p{}", n + 2),
                _ => format!("flip p{}", n + blocks + 2),
            };
            turn.order(&order).unwrap();
        }
        turn.roll("2d6", Some("combat"), false, false).unwrap();
    });
}

/// Half of its counters start on the map.
fn large_module(bench: &mut Bench, size: usize) {
    let counters = 800 * size;
    bench.write("large.vmod", module(counters));
    restore(bench, "alice", "alice");
    bench.time("alice", "import | large.vmod\nscenarios");
    tour(bench, "large", by_hand(200, counters / 2));
    bench.time("alice", "chart\nchart | 1 --file chart.png\narchive --art | whole.pbem --out art");
    bench.time("veteran", "home import | home.zip");
    bench.prepare("veteran", "import large.vmod");
    bench.prepare("veteran", "receive late.pbem");
    bench.time("veteran", "export --vlog | theirs.vlog\nexport --vsav | now.vsav");
    bench.write("mine.vlog", vassal_log(bench.read("now.vsav"), 30));
    bench.time("veteran", "do --vlog | mine.vlog\ndo use | p2 Clone");
    bench.time("veteran", "undo | --all\narchive mine.vlog | --out old");
    bench.open_board("veteran");
    let on = json!({"game": "war", "stamp": bench.ask("game", json!({"game": "war"}))["stamp"]});
    for is_a_log in [true, false] {
        bench.ask("vassal-file", json!({"on": on, "isALog": is_a_log, "password": ""}));
    }
    bench.ask("vlog", json!({"on": on, "file": bench.upload("mine.vlog")}));
    bench.ask(
        "replay",
        json!({"files": [bench.upload("mine.vlog")], "secrets": false, "art": true}),
    );
    bench.open_board("alice");
    bench.ask("game", json!({"game": "war"}));
    bench.ask("charts", json!({"game": "war"}));
    bench.ask("chart", json!({"game": "war", "number": 0}));
    let pictures = Log::verify(&bench.read("start.pbem")).unwrap().game().scenario().pictures();
    let hashes = Vec::from_iter(pictures.into_iter().filter_map(|it| it.1).take(100));
    bench.ask("art", json!({"hashes": hashes}));
    bench.ask("seating", json!({"scenario": "large", "players": 2}));
    bench.ask("start", starting("large", false));
    bench.open_board("guest-page");
    bench.ask("join", json!({"file": bench.upload("start.pbem"), "seat": "bob"}));
    bench.ask("module", json!({"files": [bench.upload("large.vmod")]}));
}

/// A Swiss, whose first round is played and whose second is begun.
fn large_field(bench: &mut Bench, size: usize) {
    let names = Vec::from_iter((0..24 * size).map(|n| format!("player-{n}")));
    let card = |name: &str| NamedCard::new(name, key(name).card()).text();
    names.iter().for_each(|name| bench.write(&format!("roster/{name}.card"), card(name)));
    bench.write("late.card", card("late"));
    bench.write("new.card", card("new"));
    bench.write("war.toml", table(50, ""));
    restore(bench, "director", "director");
    bench.time("director", "tournament new | cup --roster roster --scenario war.toml");
    bench.time("director", "tournament next | --out first");
    let invitations = Vec::from_iter(bench.path("first").read_dir().unwrap().flatten());
    invitations.par_iter().enumerate().for_each(|(number, file)| {
        let log = Log::verify(&std::fs::read(file.path()).unwrap()).unwrap();
        bench.write(&format!("played/{number}.pbem"), play(log, by_hand(60, 50)).text());
    });
    let lines = "tournament send | played --out first
        tournament next | --out second
        tournament status
        tournament standings
        tournament results
        tournament ratings
        tournament enter | late.card
        tournament withdraw | late
        tournament closes | 2099-01-01
        tournament award | --game cup-r2-1 --draw --why Time
        tournament result | --game cup-r2-2 --draw
        tournament rekey | new.card --player player-0
        rule | note Friday --game cup-r2-3
        tournament send | --out second
        status
        tournament publish | --out SITE
        verify SITE";
    bench.time("director", lines);
    restore(bench, "again", "director");
    bench.time("again", "tournament restore | SITE");
    bench.open_board("director");
    bench.ask("home", json!({}));
    bench.ask("tournament", json!({"name": "cup", "direction": {"what": "show"}}));
    let wanted = |wanted: Value| json!({"name": "cup", "wanted": wanted});
    bench.ask("tournament-file", wanted(json!({"what": "results"})));
    bench.ask("tournament-file", wanted(json!({"what": "owed"})));
    bench.ask("tournament-file site", wanted(json!({"what": "site", "hasArt": false})));
    bench.ask("receive", json!({"files": bench.uploads("roster"), "settle": false}));
    let opening = json!({
        "title": "plate", "scenario": "rebellion", "system": "swiss", "bothSides": false,
        "asPrinted": [], "players": names, "signsUp": false,
    });
    bench.ask("open-tournament", opening);
    let next = json!({"what": "next", "wishes": {"pairs": [], "byes": []}});
    bench.ask("tournament next", json!({"name": "plate", "direction": next}));
}

/// Bots play it out. A shipped scenario has just its own size.
fn enforced(bench: &mut Bench, scenario: &str) {
    restore(bench, "alice", "alice");
    tour(bench, scenario, by_bots);
    bench.ask("seating", json!({"scenario": scenario, "players": 2}));
    bench.ask("lesson", json!({"scenario": scenario}));
    bench.time("guest", &format!("demo | {scenario} --out demo"));
}

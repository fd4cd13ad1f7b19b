//! Tournaments as real ones are run: bids, lists, awards and new keys; and what a stranger can tell.

use crate::support::{Circle, Player, copy_folder};
use crate::tournament::roster;
use crate::vassal::{BUILD_FILE, module, zip};

fn opened(players: usize, terms: &str) -> (Circle, Player) {
    let circle = Circle::new();
    roster(&circle, players);
    std::fs::create_dir(circle.path("in")).unwrap();
    let director = circle.player("director");
    director.ok(&format!("tournament new cup --roster roster {terms}"));
    (circle, director)
}

/// Seats p01 and p02 in a game whose invitation is in `out`.
fn seat(circle: &Circle, game: &str) -> [Player; 2] {
    let players = ["p01", "p02"].map(|name| circle.player(name));
    for (number, player) in players.iter().enumerate() {
        player.ok(&format!("join out/{game}.pbem"));
        player.ok(&format!("send --game {game} --file in/{game}-{number}.pbem"));
    }
    circle.player("director").ok("tournament send in --out out");
    players.iter().for_each(|player| _ = player.ok(&format!("receive out/{game}.pbem")));
    players
}

#[test]
fn sealed_bids_settle_the_sides_of_a_refereed_scenario_and_the_point_follows_them() {
    let (circle, director) = opened(2, "--scenario rebellion --bids sealed --draws-to romans");
    director.ok("tournament next --out out --pair p01,p02").says("cup-r1-1-bids: p01 v p02");
    let [first, second] = seat(&circle, "cup-r1-1-bids");
    first.ok("log").says("First bid for sides").says("A draw counts for romans");
    first.ok("orders 'romans for 1 VP'");
    first.mail("turn.pbem", &second);
    second.ok("log").never("1 VP");
    second.ok("orders 'romans for 2 VP'");
    second.ok("do 'role romans for 2 VP'");
    second.mail("turn.pbem", &first);
    first.ok("do 'role judeans'");
    first.ok("send --file in/bids.pbem");
    director.ok("tournament send in --out out").says("the sides are settled");
    director.ok("tournament status").says("p02 has romans for 2 VP.");
    seat(&circle, "cup-r1-1");
    director.ok("tournament award --draw --game cup-r1-1 --why 'Time ran out.'");
    director.ok("tournament send --out out").says("p02 has won it");
    director.ok("tournament results").says("p02,romans,2 VP,1,");
    director.ok("tournament publish --out site");
    assert!(circle.read("site/index.html").contains("romans for 2 VP"));
    first.ok("verify site").says("a draw, which counts for romans").says("p02 has won it");
}

#[test]
fn a_game_whose_bids_end_late_is_told_its_own_rounds_closing_date() {
    let (circle, director) = opened(3, "--scenario rebellion --bids open --system round-robin");
    director.ok("tournament next --out out --pair p01,p02 --closes 2099-01-01");
    let [first, second] = seat(&circle, "cup-r1-1-bids");
    director.ok("tournament next --out out --closes 2099-02-02");
    first.ok("do 'role romans for 1 VP'");
    first.mail("turn.pbem", &second);
    second.ok("do 'role judeans'");
    second.ok("send --file in/bids.pbem");
    director.ok("tournament send in --out out").says("the sides are settled");
    seat(&circle, "cup-r1-1");
    first.ok("log --game cup-r1-1").says("closes on 1 January 2099");
}

#[test]
fn at_a_table_the_point_goes_to_whoever_took_the_side_in_play() {
    for (first_takes, second_takes, winner) in [("blue", "red", "p01"), ("red", "blue", "p02")] {
        let (circle, director) = opened(2, "--scenario mill-ford --bids sealed --draws-to blue");
        director.ok("tournament next --out out --pair p01,p02");
        let [first, second] = seat(&circle, "cup-r1-1");
        first.ok("orders 'my bid is 3'");
        first.mail("turn.pbem", &second);
        second.ok("log").never("my bid is 3");
        second.ok("orders 'my bid is 2'");
        second.mail("turn.pbem", &first);
        first.ok(&format!("do 'role {first_takes} for 3'"));
        first.mail("turn.pbem", &second);
        second.ok("log").says("my bid is 3").says("my bid is 2");
        second.ok(&format!("do 'role {second_takes}'"));
        second.ok("send --file in/turn.pbem");
        director.ok("receive in/turn.pbem");
        director.ok("rule result draw --why 'Neither holds the ford.'");
        director.ok("tournament send --out out");
        director.ok("tournament results").says(&format!("p01,{first_takes},3,"));
        director.ok("tournament publish --out site");
        first.ok("verify site").says(&format!("{winner} has won it"));
    }
}

#[test]
fn a_name_is_shown_as_its_player_spells_it() {
    let circle = Circle::new();
    std::fs::create_dir(circle.path("roster")).unwrap();
    for (home, name) in [("pat", "Pat O'Neil & Son"), ("jo", "José")] {
        circle.player(home).ok(&format!("key new \"{name}\""));
        circle.player(home).ok(&format!("key export roster/{home}.card"));
    }
    let director = circle.player("director");
    director.ok("tournament new cup --roster roster");
    director.ok("tournament next --out out");
    director.ok("tournament award jose --game cup-r1-1 --why 'No show.'");
    director.ok("tournament publish --out site");
    assert!(circle.read("site/index.html").contains("v Pat O'Neil &amp; Son"));
    director.ok("verify site").says("awarded to José").says("José has won it");
}

#[test]
fn an_attached_file_is_known_when_it_is_handed_in_with_its_game() {
    let circle = Circle::new();
    let (judge, player) = circle.pair("open");
    circle.write("map.txt", "As it stood.");
    player.ok("say Look. --attach map.txt");
    player.ok("send --file turn.pbem");
    judge.ok("verify map.txt turn.pbem").says("that bob attached in event");
    circle.write("map.txt", "As he would have it.");
    judge.exits(2, "verify map.txt turn.pbem").says("Not read: map.txt");
}

#[test]
fn an_award_reaches_the_game_and_one_against_its_log_is_remarked() {
    let (circle, director) = opened(2, "");
    director
        .ok("tournament next --out out --closes 2020-01-01")
        .says("It closes on 1 January 2020");
    let [player, _] = seat(&circle, "cup-r1-1");
    director.ok("tournament status").says("due for ADJUDICATION").says("players' own clocks");
    director.ok("tournament award p02 --game cup-r1-1 --why 'On time.'").never("overruled");
    director.ok("tournament send --out out").never("ADJUDICATION");
    player.ok("receive out/cup-r1-1.pbem").says("awarded to p02: On time.");
    director
        .ok("tournament award p01 --game cup-r1-1 --why 'I misread.'")
        .says("overruled its log");
    director.ok("tournament publish --out site");
    player.ok("verify site").says("then awarded to p01").says("overruled its log");
}

#[test]
fn a_directors_own_list_scenario_and_reports_are_named_as_his() {
    let (circle, director) = opened(6, "");
    circle.write("list.csv", "Romans,Judeans\nP04,P01\np02,p03\np05,bye\n");
    let next = "tournament next --out out --pairings list.csv --scenario rebellion";
    director.ok(next).says("p05 has a bye").says("not playing: p06").says("revision");
    let seats = director.ok("verify out/cup-r1-1.pbem --json").json()["players"].clone();
    assert!(
        seats.as_array().unwrap().iter().any(|it| it["seat"] == "p04" && it["side"] == "romans")
    );
    director.ok("tournament result p04 --game cup-r1-1 --why 'At the convention.'");
    director.ok("tournament result --draw --game cup-r1-2");
    director.ok("tournament next --out out").says("The open table");
    director.ok("tournament publish --out site");
    assert_eq!(circle.read("site/results.csv").matches(",report,").count(), 2);
    let said = circle.player("stranger").ok("verify site");
    said.says("from his own list").says("won elsewhere by p04, on the director's word");
}

#[test]
fn a_key_that_a_ruling_replaced_carries_to_the_next_round() {
    let (circle, director) = opened(2, "--system double-elimination");
    director.ok("tournament next --out out");
    seat(&circle, "cup-r1-1");
    let found = circle.player("found");
    found.ok("key new p02");
    found.ok("key export new.card");
    director.ok("rule substitute p02 new.card --why 'He lost it.'");
    director.ok("rule forfeit p01 --why Late.");
    director.ok("tournament send --out out");
    director.ok("tournament next --out out");
    found.ok("join out/cup-r2-1.pbem");
    director.exits(2, "tournament rekey new.card --player p01").says("p02 has that key already");
    director.ok("tournament publish --out site");
    found.ok("verify site").says("p02 has had a new key");
}

#[test]
fn every_file_of_a_site_is_covered_and_its_art_is_stored_once() {
    let circle = Circle::new();
    roster(&circle, 4);
    circle.write("east.vmod", module(BUILD_FILE, "#00ff00"));
    let (director, stranger) = (circle.player("director"), circle.player("stranger"));
    director.ok("import east.vmod --out made");
    director.ok("tournament new cup --roster roster --scenario made/late-war.toml");
    circle.write("list.csv", "Table,Russians,Germans\n1,p01,p02\n2,p03,p04\n");
    director.ok("tournament next --out out --pairings list.csv").says("cup-r1-1: p02 v p01");
    director.ok("tournament publish --out site --art");
    stranger.ok("verify site").says("Sound");
    let listed = |folder: &str| {
        let names = circle.path(folder).read_dir().unwrap().map(|it| it.unwrap().file_name());
        Vec::from_iter(names.map(|name| name.into_string().unwrap()))
    };
    let page = listed("site").into_iter().find(|it| it.starts_with("cup-r1-1")).unwrap();
    let picture = format!("art/{}", listed("site/art")[0]);
    let text = circle.read(&format!("site/{page}"));
    assert!(text.contains(&picture) && !text.contains("data:image/"));
    for (number, file) in [&page, &picture, "results.csv", "extra.html"].into_iter().enumerate() {
        copy_folder(&circle.path("site"), &circle.path(&format!("copy{number}")));
        let edited = format!("copy{number}/{file}");
        let old = std::fs::read(circle.path(&edited)).unwrap_or_default();
        circle.write(&edited, [&old[..], b"<p>p01 has won</p>"].concat());
        stranger.exits(1, &format!("verify copy{number}")).says(&format!("{file} ")).says("NOT");
    }
    director.ok("tournament publish --out site");
    assert!(listed("site/art").is_empty());
    stranger.ok("verify site");
}

#[test]
fn two_versions_are_found_however_they_are_handed_in() {
    let circle = Circle::new();
    let (judge, cheat) = circle.pair("open");
    // Joins that were signed a second apart would part before the ask.
    cheat.mail("turn.pbem", &judge);
    judge.ok("say Welcome.");
    judge.mail("turn.pbem", &cheat);
    for (home, file) in [(cheat.twin("twin"), "one.pbem"), (cheat, "two.pbem")] {
        home.ok("roll d6 --for combat");
        home.ok(&format!("send --file {file}"));
    }
    let [one, two] = ["one.pbem", "two.pbem"].map(|file| circle.read(file).into_bytes());
    std::fs::create_dir(circle.path("box")).unwrap();
    circle.write("box/both.zip", zip(&[("a.pbem", &one), ("b.pbem", &two)]));
    judge.ok("archive one.pbem --out pages");
    circle.write("pages/two.pbem", &two);
    judge.exits(1, "compare one.pbem two.pbem --proof proof.pbem");
    for given in [
        "one.pbem two.pbem",
        "box/both.zip",
        "box",
        "pages",
        "pages one.pbem",
        "proof.pbem one.pbem",
    ] {
        judge.exits(1, &format!("verify {given}")).says("Forked").says("bob signed two");
    }
    judge.exits(1, "verify one.pbem two.pbem --report finding.html");
    assert!(circle.read("finding.html").contains("the same request for dice, signed twice"));
    judge.ok("verify one.pbem one.pbem").says("no two disagree");
}

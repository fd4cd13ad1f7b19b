//! A director's bad days: an unchecked winner, a crash, two computers, and a lost home.

use std::collections::BTreeSet;
use std::sync::Arc;

use pbem_api::Upload;
use pbem_client::host::Memory;
use pbem_client::judging::tournament::{Papers, System, Terms, Wishes};
use pbem_client::records::cards::NamedCard;
use pbem_client::records::{Home, zips};
use pbem_core::{Hex, Key};
use serde_json::{Value, json};

use crate::released::released;
use crate::sportsmanship::change_a_block;
use crate::support::{Circle, Player};
use crate::tournament::roster;

fn points(player: &Player, line: &str, name: &str) -> Value {
    let table = player.ok(&format!("{line} --json")).json()["players"].clone();
    table.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["points"].clone()
}

/// The director, the two players, who are seated, and a judge.
fn knockout_begun(circle: &Circle) -> [Player; 4] {
    roster(circle, 2);
    let all = ["director", "p01", "p02", "judge"].map(|it| circle.player(it));
    let [director, first, second, _] = &all;
    director.ok("tournament new cup --roster roster --scenario mill-ford --system knockout");
    director.ok("tournament next --out out --pair p01,p02");
    for (player, file) in [(first, "1.pbem"), (second, "2.pbem")] {
        player.ok("join out/cup-r1-1.pbem");
        player.ok(&format!("send --file {file}"));
    }
    director.ok("tournament send 1.pbem 2.pbem --out out");
    all
}

#[test]
fn his_own_scenario_keeps_its_picture() {
    let (circle, map) = (Circle::new(), crate::vassal::svg(300, 200, "green"));
    roster(&circle, 2);
    circle.write("map.svg", &map);
    let maps = "maps = [{ name = 'Field', picture = 'map.svg' }]";
    circle.write("own.toml", format!("rules = 'table'\nsides = ['red', 'blue']\n{maps}"));
    let director = circle.player("director");
    director.ok("tournament new cup --roster roster --scenario own.toml");
    director.ok("tournament next");
    director.ok("show --picture table.svg");
    assert!(circle.read("table.svg").contains(&data_encoding::BASE64.encode(&map)));
}

#[test]
fn nobody_scores_until_his_seals_are_out_or_waived() {
    let circle = Circle::new();
    let [director, winner, loser, judge] = knockout_begun(&circle);
    winner.ok("receive out/cup-r1-1.pbem");
    winner.ok("do 'place Ambush at Copse hidden'");
    winner.mail("3.pbem", &loser);
    loser.ok("resign");
    loser.mail("4.pbem", &winner);
    let why = "p01 has a secret still sealed";
    director.ok("tournament send 4.pbem --out out").says("1 of 1 games are open").says(why);
    director.ok("tournament publish --out site");
    judge.ok("verify site").says(why).says("Sound");
    assert!(circle.read("site/index.html").contains(why));
    assert_eq!(points(&judge, "verify site", "p01"), 0.0);
    assert_eq!(points(&director, "tournament standings", "p01"), 0.0);

    circle.write("games/4.pbem", circle.read("4.pbem"));
    assert_eq!(points(&judge, "standings games", "p01"), 0.0);

    let lenient = director.twin("lenient");
    for seal in judge.ok("verify 4.pbem --json").json()["secrets"].as_array().unwrap() {
        if seal["by"] == "p01" {
            lenient.ok(&format!("rule waive {} --why 'He has gone.'", seal["seal"]));
        }
    }
    lenient.ok("tournament send --out waived").never(why);
    assert_eq!(points(&lenient, "tournament standings", "p01"), 1.0);

    winner.ok("send --file 5.pbem");
    director.ok("tournament send 5.pbem --out out").says("0 of 1 games are open");
    director.ok("tournament publish --out site");
    assert_eq!(points(&judge, "verify site", "p01"), 1.0);
}

#[test]
fn a_round_that_fails_at_any_write_has_each_game_once() {
    let terms =
        |system| Terms { title: "cup".into(), system, scenario: "open".into(), ..Terms::default() };
    let card = |it: u8| NamedCard::new(&format!("p{it}"), Key::from_seed(Hex([it; 32])).card());
    for system in [System::Swiss, System::RoundRobin] {
        for commits in 0.. {
            let host = Arc::new(Memory::new("director"));
            let home = || Home::on(host.clone());
            let roster = (1..=6).map(|it| card(it).into()).collect();
            home()
                .lock()
                .unwrap()
                .open_tournament(terms(system), roster, &Papers::default())
                .unwrap();
            let next = || {
                let home = home();
                let locked = home.lock()?;
                locked.start_round("cup", &Wishes::default())?;
                locked.note_round_sent("cup")
            };
            let named =
                || BTreeSet::from_iter(home().tournament("cup").unwrap().games().map(|it| it.0));
            let held = || BTreeSet::from_iter(home().names_by_id().into_keys());
            host.fail_after(Some(commits));
            if next().is_ok() {
                assert!(commits > 5, "two files, three games, and the end");
                break;
            }
            host.fail_after(None);
            assert!(held().is_subset(&named()), "a game could go out that is in no round");
            next().unwrap();
            assert_eq!((held().len(), held()), (3, named()), "after {commits} writes");
        }
    }
}

#[test]
fn a_round_that_is_killed_is_sent_out_by_the_same_command() {
    let circle = Circle::new();
    roster(&circle, 12);
    circle.player("director").ok("tournament new cup --roster roster --system round-robin");
    for (twin, sign) in
        [("early", "homes/early/logs/cup-r1-2.pbem"), ("late", "late/cup-r1-2.pbem")]
    {
        let (director, next) =
            (circle.player("director").twin(twin), format!("tournament next --out {twin}"));
        let mut command = director.command(&next);
        let mut running = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        while !circle.path(sign).exists() && running.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        running.kill().unwrap();
        running.wait().unwrap();
        // On a busy computer it may have got to its end first.
        if director.home.join("tournaments/cup.starts").exists() {
            director.ok(&next).says("cut short").says("Round 1 has begun");
        }
        let games = director.ok("status --json").json()["games"].as_array().unwrap().len();
        assert_eq!(games, 6);
        circle.player("judge").ok(&format!("verify {twin}")).says("6 games");
    }
}

#[test]
fn an_import_takes_the_longer_record_and_says_when_two_have_parted() {
    let circle = Circle::new();
    roster(&circle, 4);
    let [desk, laptop] = ["desk", "laptop"].map(|name| circle.player(name));
    desk.ok("tournament new cup --roster roster");
    desk.ok("home export 1.zip");
    laptop.ok("home import 1.zip");
    // Publishing decides nothing, so it parts nothing.
    desk.ok("tournament publish --out site");
    laptop.ok("tournament next --out out");
    laptop.ok("home export 2.zip");
    desk.ok("home import 2.zip").says("`cup` is added or brought up to date");
    desk.ok("home import 1.zip").never("`cup`");
    desk.exits(2, "tournament next --out out").says("round 1 is not over");

    desk.ok("tournament withdraw p01");
    laptop.ok("tournament withdraw p02");
    laptop.ok("tournament publish --out site");
    desk.exits(2, "tournament publish --out site").says("decisions that this home lacks");
    laptop.ok("home export 3.zip");
    let withdrawn = || {
        let table = desk.ok("tournament standings --name cup").out;
        table.lines().find(|it| it.contains("withdrawn")).unwrap().to_owned()
    };
    desk.exits(1, "home import 3.zip").says("have parted");
    assert!(withdrawn().contains("p01"));
    desk.ok("tournament restore --settle 3.zip");
    assert!(withdrawn().contains("p02"));

    // Another tournament of the same name comes in beside it.
    std::fs::remove_file(laptop.home.join("tournaments/cup.jsonl")).unwrap();
    laptop.ok("tournament new cup --roster roster --system knockout");
    laptop.ok("home export 4.zip");
    desk.ok("home import 4.zip").says("`cup-2`");
    assert!(withdrawn().contains("p02"));
}

#[test]
fn a_director_comes_back_from_his_words_and_his_site() {
    let circle = released();
    let (director, before) =
        (circle.player("new"), circle.player("director").ok("tournament status").out);
    director.exits(2, "tournament restore site").says("pbem key restore");
    director.ok("key restore director.words");
    let with_record_alone = director.twin("bare");
    circle.write("members.csv", "ann,ann@club.test\n");
    director
        .ok("tournament restore site --addresses members.csv")
        .says("1 round and 2 of its 2 games");
    assert_eq!(director.ok("tournament status").out, before);
    director.ok("tournament award cy --game cup-r1-2 --why 'Seen.'");
    director.ok("tournament next --out out --pair ann,cy");
    director.ok("show --game cup-r2-1").says("director (referee");
    director.ok("mail address --game cup-r2-1").says("ann@club.test");
    director.ok("tournament publish --out later");
    circle.player("judge").ok("verify later").says("Sound");

    let director = with_record_alone;
    director.ok("tournament restore site/tournament.jsonl").says("0 of its 2 games");
    director.ok("tournament status").says("cup-r1-2: cy v di. Its file is not here");
    director.exits(2, "tournament publish --out bare").says("cup-r1-1 is not here");
    director.ok("tournament send homes/director/logs/cup-r1-1.pbem").says("ann v ben. 1-0");
    director.ok("tournament award di --game cup-r1-2 --why 'Lost.'");
    director.ok("tournament publish --out bare");
    assert_eq!(points(&circle.player("judge"), "verify bare", "di"), 1.0);
}

#[test]
fn a_site_that_is_dropped_on_the_page_gives_its_director_his_tournament_and_a_player_his_game() {
    let circle = released();
    let read = |file: std::fs::DirEntry| {
        (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap())
    };
    let site = circle.path("site").read_dir().unwrap().flatten().map(read).collect();
    let zip = Upload::of("cup-site.zip", &zips::pack(site, 0o644).unwrap());
    let drop = json!({"ask": "receive", "files": [zip], "settle": false});
    let board = |name: &str| circle.player(name).board();

    circle.player("new").ok("key restore director.words");
    let director = board("new");
    assert!(director.ask(&drop)["notes"].to_string().contains("2 of its 2 games"));
    let shown =
        director.ask(&json!({"ask": "tournament", "name": "cup", "direction": {"what": "show"}}));
    assert_eq!(shown["games"][0]["result"], "1-0");
    assert!(shown["games"][1]["unscored"].as_str().unwrap().starts_with("cy has a secret"));
    assert_eq!(board("cy").ask(&drop)["arrivals"][0]["game"], "cup-r1-2");
}

#[test]
fn a_false_secret_loses_the_game_in_a_tournament_as_in_a_folder() {
    let circle = Circle::new();
    let [director, cheat, honest, judge] = knockout_begun(&circle);
    cheat.ok("receive out/cup-r1-1.pbem");
    change_a_block(&cheat, "cup-r1-1");
    cheat.mail("3.pbem", &honest);
    honest.ok("resign");
    honest.mail("4.pbem", &director);
    let told = director.twin("told");
    director.ok("reveal p8/1");
    director.ok("reveal p8/2").says("will be the proof");
    director.ok("send --file out/proof.pbem");
    told.exits(1, "receive out/proof.pbem");
    for (director, site) in [(&director, "site"), (&told, "site-2")] {
        director.ok("tournament status").says("0 of 1 games are open");
        director.ok(&format!("tournament publish --out {site}"));
        judge.ok(&format!("verify {site}")).says("awarded to p02").says("foul by p01");
        for (name, expected) in [("p01", 0.0), ("p02", 1.0)] {
            assert_eq!(points(director, "tournament standings", name), expected);
            assert_eq!(points(&judge, &format!("verify {site}"), name), expected);
            assert_eq!(points(&judge, "standings out", name), expected);
        }
    }
}

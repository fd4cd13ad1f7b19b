//! Whole tournaments, with a director and players at their shells.

use serde_json::{Value, json};

use crate::club::let_days_pass;
use crate::mail::Watch;
use crate::mail::office::Office;
use crate::support::{Circle, Player, copy_folder};

pub fn roster(circle: &Circle, players: usize) -> Vec<String> {
    std::fs::create_dir(circle.path("roster")).unwrap();
    let names: Vec<_> = (1..=players).map(|number| format!("p{number:02}")).collect();
    for name in &names {
        circle.player(name).ok(&format!("key new {name}"));
        circle.player(name).ok(&format!("key export roster/{name}.card"));
    }
    names
}

/// Each game's name, and its players with the lower number first.
fn games_in(round: &Value) -> Vec<(String, [String; 2])> {
    let game = |game: &Value| {
        let mut players: [String; 2] = serde_json::from_value(game["players"].clone()).unwrap();
        players.sort();
        (game["game"].as_str().unwrap().to_owned(), players)
    };
    round["games"].as_array().unwrap().iter().map(game).collect()
}

fn has_move(player: &Player, game: &str) -> bool {
    player.ok(&format!("status --game {game} --json")).json()["games"][0]["your_move"] == true
}

/// The loser resigns, once he has the move. Each turn goes in the director's `inbox`.
fn play_out(circle: &Circle, game: &str, [winner, loser]: &[String; 2], from: &str) {
    let (winner, loser, turn) =
        (circle.player(winner), circle.player(loser), format!("inbox/{game}.pbem"));
    winner.ok(&format!("receive {from}"));
    loser.ok(&format!("receive {from}"));
    if has_move(&winner, game) {
        winner.ok(&format!(
            "send --game {game} --file {turn} --to {}",
            loser.home.file_name().unwrap().display()
        ));
        loser.ok(&format!("receive {turn}"));
    }
    loser.ok(&format!("resign --game {game}"));
    loser.ok(&format!("send --game {game} --file {turn}"));
}

/// Two versions of one ask, which both reach the director.
fn roll_twice(circle: &Circle, game: &str, players: &[String; 2], from: &str) -> String {
    let players = players.each_ref().map(|name| (name, circle.player(name)));
    players.iter().for_each(|(_, player)| _ = player.ok(&format!("receive {from}")));
    let (name, cheat) = players.into_iter().find(|(_, player)| has_move(player, game)).unwrap();
    for (home, purpose) in [(cheat.twin("twin"), "first"), (cheat, "second")] {
        home.ok(&format!("roll d6 --for {purpose} --game {game}"));
        home.ok(&format!("send --game {game} --file inbox/{purpose}.pbem"));
        circle
            .player("director")
            .command(&format!("receive inbox/{purpose}.pbem"))
            .output()
            .unwrap();
    }
    name.clone()
}

#[test]
fn twelve_play_four_swiss_rounds_and_a_stranger_checks_the_site() {
    let (circle, mut points) = (Circle::new(), std::collections::BTreeMap::<String, f64>::new());
    let (director, stranger) = (circle.player("director"), circle.player("stranger"));
    points.extend(roster(&circle, 12).into_iter().map(|name| (name, 0.0)));
    std::fs::create_dir(circle.path("inbox")).unwrap();
    director.ok(
        "tournament new spring --roster roster --scenario open --system swiss --rounds 4 --days 7",
    );
    let mut met = std::collections::BTreeSet::new();
    for number in 1..=4 {
        let round = director.ok("tournament next --out out --json").json();
        assert_eq!((&round["round"], round["bye"].is_null()), (&json!(number), number == 1));
        round["bye"].as_str().into_iter().for_each(|bye| *points.get_mut(bye).unwrap() += 1.0);
        let games = games_in(&round);
        for (game, name) in
            games.iter().flat_map(|(game, players)| players.iter().map(move |name| (game, name)))
        {
            if name != "p12" {
                circle.player(name).ok(&format!("join out/{game}.pbem"));
                circle
                    .player(name)
                    .ok(&format!("send --game {game} --file inbox/{game}-{name}.pbem"));
            }
        }
        let said = director.ok("tournament send inbox --out out");
        director.exits(2, "tournament next --out out").says("is not over");
        for (board, (game, players)) in games.iter().enumerate() {
            assert!(met.insert(players.clone()), "{players:?} meet again");
            let (mut winner, file) = (players[0].clone(), format!("out/{game}.pbem"));
            if players[1] == "p12" {
                said.says("Waiting for p12 to join");
                director.ok(&format!("rule forfeit p12 --game {game} --why 'No reply.'"));
                director.ok("tournament withdraw p12");
            } else if (number, board) == (2, 0) {
                let cheat = roll_twice(&circle, game, players, &file);
                director.ok("tournament status").says(&format!("In DISPUTE: {cheat} has signed"));
                director.ok(&format!(
                    "tournament award {} --game {game} --why 'He asked twice.'",
                    players.iter().find(|it| **it != cheat).unwrap()
                ));
                winner = players.iter().find(|it| **it != cheat).unwrap().clone();
            } else {
                play_out(&circle, game, players, &file);
            }
            *points.get_mut(&winner).unwrap() += 1.0;
        }
        director.ok("tournament send inbox --out out").says("0 of");
        std::fs::remove_dir_all(circle.path("inbox")).unwrap();
        std::fs::create_dir(circle.path("inbox")).unwrap();
    }
    director.exits(2, "tournament next --out out").says("every round has been paired");
    let standings = director.ok("tournament standings --json").json()["players"].clone();
    let found = standings
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["name"].as_str().unwrap().to_owned(), it["points"].as_f64().unwrap()));
    assert_eq!(found.collect::<std::collections::BTreeMap<_, _>>(), points);

    director.ok("tournament publish --out site");
    assert_eq!(stranger.ok("verify site --json").json()["players"], standings);
    let ratings = stranger.ok("tournament ratings site --json").json();
    assert!(
        ratings["players"][0]["rating"].as_i64() > Some(1500)
            && ratings == director.ok("tournament ratings --json").json()
    );
    catches_each_edit(&circle, &stranger);
}

fn catches_each_edit(circle: &Circle, stranger: &Player) {
    let pages = circle
        .path("site")
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let page = pages.filter(|name| name.starts_with("spring-r3-1-")).last().unwrap();
    let record = circle.read("site/tournament.jsonl");
    stranger.ok("new own --me stranger --seat friend");
    let edits: [(&str, Option<String>, &str); 7] = [
        (
            "index.html",
            Some(circle.read("site/index.html").replacen("\"points\">", "\"points\">1", 1)),
            "are not those that the games give",
        ),
        (
            "index.html",
            Some(circle.read("site/index.html").replace("He asked twice.", "A whim.")),
            "has been changed",
        ),
        (&page, None, "has been left out"),
        (&page, Some(circle.read("out/spring-r3-1.pbem")), "has been replaced"),
        ("extra.pbem", Some(stranger.log("own")), "has been added"),
        (
            "tournament.jsonl",
            Some(record.replace("He asked twice.", "A whim.")),
            "not what the director signed",
        ),
        (
            "tournament.jsonl",
            Some(record.trim_end().rsplit_once('\n').unwrap().0.to_owned()),
            "cut short",
        ),
    ];
    for (number, (file, text, finding)) in edits.into_iter().enumerate() {
        copy_folder(&circle.path("site"), &circle.path(&format!("edited{number}")));
        let path = circle.path(&format!("edited{number}/{file}"));
        text.map_or_else(|| std::fs::remove_file(&path), |text| std::fs::write(&path, text))
            .unwrap();
        stranger.exits(1, &format!("verify edited{number}")).says(finding);
    }
}

#[test]
fn invitations_and_reminders_are_mailed_and_a_playing_director_has_an_assistant() {
    let (circle, office) = (Circle::new(), Office::open());
    roster(&circle, 4);
    circle.write(
        "roster/members.csv",
        "Name;Mail\np01;p01@club.test\np02;p02@club.test\np03;p03@club.test\np04;p04@club.test\n",
    );
    let director = office.player(&circle, "p01");
    director.ok("tournament new league --roster roster --scenario rebellion --system round-robin --both-sides --assistant p04").says("3 players, and addresses for 4");
    let round = director.ok("tournament next --out out --pair p02,p01 --json").json();
    assert_eq!(
        (&round["games"][0]["players"], &round["games"][1]["players"], &round["bye"]),
        (&json!(["p02", "p01"]), &json!(["p01", "p02"]), &json!("p03"))
    );
    assert_eq!(["p02", "p03", "p04"].map(|name| office.mailbox(name).len()), [2, 0, 2]);
    director.ok("show league-r1-1").says("p04 (referee").says("p02 (romans");
    director.ok("tournament remind").says("reminded p02");
    assert!(office.mailbox("p02")[2].contains("The director reminds you"));
}

#[test]
fn players_sign_up_at_a_club_and_are_seated_there() {
    let circle = Circle::new();
    let server = circle.serve("0");
    let (director, names) = (circle.player("director"), roster(&circle, 2));
    let opened = director
        .ok(&format!("tournament new cup --roster '{}' --system knockout", server.link))
        .out;
    let link = opened.split_whitespace().find(|word| word.contains("#sign-up=")).unwrap();
    let players: Vec<_> = names.iter().map(|name| circle.player(name)).collect();
    players
        .iter()
        .for_each(|player| _ = player.ok(&format!("club use '{link}'")).says("signed up"));
    director.ok("tournament next --out out").says("p01 has signed up");
    for player in &players {
        player.ok(&format!("join {}", player.ok("fetch --json").json()["invitations"][0]["file"]));
        player.ok("send");
    }
    director.ok("tournament send").says("posted to the club").never("written");
    players.iter().for_each(|player| _ = player.ok("fetch"));
    let first = players.iter().find(|player| has_move(player, "cup-r1-1")).unwrap();
    first.ok("roll d6");
    first.ok("send --wait").says("1d6: ");
    first.ok("resign");
    first.ok("send");
    director.ok("tournament send").says("0 of 1 games are open").says("from the club's receipts");
    director.exits(2, "tournament next").says("every round has been paired");
}

#[test]
fn a_directors_watch_forfeits_the_late_on_the_clubs_receipts_but_never_one_who_mails() {
    let circle = Circle::new();
    let server = circle.serve("0");
    let (director, _) = (circle.player("director"), roster(&circle, 6));
    director.ok(&format!("club use '{}'", server.link));
    director.ok("tournament new cup --roster roster --days 3");
    director.ok("tournament next --out out --pair p01,p02 --pair p03,p04 --pair p05,p06");
    // p02 never comes, p03 comes and never moves, and p05 plays by mail.
    for (name, board) in [("p01", 1), ("p03", 2), ("p04", 2), ("p05", 3), ("p06", 3)] {
        let player = circle.player(name);
        if name != "p05" {
            player.ok(&format!("club use '{}'", server.link));
        }
        player.ok(&format!("join out/cup-r1-{board}.pbem"));
        player.ok(&format!("send --file {name}.pbem"));
    }
    director.ok("tournament send p05.pbem --out out");
    let watch = Watch::start(&director);
    let_days_pass(&circle, 4);
    // Any news ends its wait.
    circle.player("p01").ok("club holiday 0");
    watch.comes_to_say("p02 forfeits");
    watch.comes_to_say("p03 forfeits");
    drop(watch);
    let games = director.ok("tournament status --json").json()["games"].clone();
    assert_eq!(
        [0, 1, 2].map(|board| games[board]["result"].as_str()),
        [Some("1-0"), Some("0-1"), None]
    );
    assert_eq!(games[2]["awaited"], json!(["p05"]));
}

//! What a director's `watch` does unattended.

use serde_json::json;

use super::let_days_pass;
use crate::mail::Watch;
use crate::support::Circle;

#[test]
fn a_watch_forfeits_nobody_whom_a_mishap_may_explain_and_goes_on_past_a_games_trouble() {
    let folder = Circle::new();
    let (server, director) = (folder.serve("0"), folder.player("director"));
    let firsts = ["damaged", "restarted", "refused", "left", "idle"];
    let pairs = firsts.map(|name| [name.to_owned(), format!("{name}-foe")]);
    std::fs::create_dir(folder.path("roster")).unwrap();
    director.ok(&format!("club use '{}'", server.link));
    for name in pairs.as_flattened() {
        let player = folder.player(name);
        player.ok(&format!("key new {name}"));
        player.ok(&format!("key export roster/{name}.card"));
        player.ok(&format!("club use '{}'", server.link));
    }
    director.ok("tournament new cup --roster roster --days 3");
    let pairings = pairs.iter().map(|pair| format!(" --pair {}", pair.join(",")));
    director.ok(&format!("tournament next --out out{}", pairings.collect::<String>()));
    for (pair, board) in pairs.iter().zip(1..) {
        for player in pair.iter().map(|name| folder.player(name)) {
            player.ok(&format!("join out/cup-r1-{board}.pbem"));
            player.ok("send");
        }
    }
    director.ok("tournament send --out out");
    let port = server.port().to_owned();
    drop(server);
    let _server = folder.serve(&port);
    for name in ["refused", "left", "idle"] {
        let player = folder.player(name);
        player.ok("fetch");
        player.ok("say 'I am thinking.'");
        player.ok(&format!("send --to {name}"));
    }
    folder.player("refused").exits(2, "club holiday 400").says("a year at most");
    folder.player("left").ok("club leave");
    let_days_pass(&folder, 4);
    director.ok("fetch");
    let (log, sound) = (director.home.join("logs/cup-r1-1.pbem"), director.log("cup-r1-1"));
    std::fs::write(&log, "damaged").unwrap();

    // It takes the games in order, so by the last it has judged them all.
    let watch = Watch::start(&director);
    watch.comes_to_say("idle forfeits");
    assert!(watch.said().contains("cup-r1-1: "));
    drop(watch);
    std::fs::write(&log, sound).unwrap();
    let games = director.ok("tournament status --json").json()["games"].clone();
    let results: Vec<_> = (0..5).map(|board| games[board]["result"].clone()).collect();
    assert_eq!(json!(results), json!([null, null, null, null, "0-1"]));
}
